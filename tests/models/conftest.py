import pytest
import torch

from emendo.models.folder import new_model

SENTENCES = [
    "She goes to school every day.",
    "We have lived here for two years.",
    "Yes.",
    "The children were playing in the garden when it began to rain.",
    "I like tea.",
]
PRETRAINED = {
    "bart": {
        "d_model": 32,
        "init_std": 0.3,
        **{f"{side}_layers": 2 for side in ("encoder", "decoder")},
        **{f"{side}_ffn_dim": 32 for side in ("encoder", "decoder")},
        **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
    },
    "t5": {"d_model": 32, "d_ff": 32, "d_kv": 16, "num_layers": 2, "num_heads": 2},
}
SHAPES = {"post-norm": ("transformer-tiny", {"pre_norm": False})}


@pytest.fixture(scope="session")
def sentences():
    return SENTENCES


@pytest.fixture(scope="session")
def random_model():
    """Make a tiny untrained model of a preset or of a pretrained family. All share one vocabulary."""

    def make(kind, seed=0):
        torch.manual_seed(seed)
        preset, shape = SHAPES.get(kind, ("lstm-tiny" if kind in PRETRAINED else kind, {}))
        model = new_model(preset, SENTENCES, 300, shape={"encoder_layers": 2, "decoder_layers": 2, **shape})
        if kind in PRETRAINED:
            from emendo.models.pretrained import Pretrained

            model.description.architecture = "pretrained"
            model.network = Pretrained.build({"model_type": kind, "vocab_size": 300, **PRETRAINED[kind]})
        model.network.eval()
        return model

    return make


@pytest.fixture(
    scope="session", params=["transformer-tiny", "post-norm", "cnn-tiny", "lstm-tiny", "bart", "t5"]
)
def any_model(request, random_model):
    return random_model(request.param)
