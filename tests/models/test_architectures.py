import subprocess
import sys

import pytest
import torch

from emendo.errors import EmendoError
from emendo.models.architectures import ARCHITECTURES, PRESETS, preset_shape
from emendo.models.folder import load, new_model

LENGTHS = torch.tensor([7, 3, 5])


@pytest.fixture(autouse=True)
def _seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def tokens(*shape):
    return torch.randint(3, 300, shape)


def encoded(network, source, lengths=LENGTHS):
    return network.encode(network.embed(source), torch.arange(source.size(1)) < lengths[:, None])


def close(actual, expected):
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)


def test_cached_steps_equal_the_full_pass_as_beams_reorder_and_sentences_leave(any_model):
    network, source = any_model.network, tokens(3, 7)
    state = network.begin(encoded(network, source))
    sentences, history = torch.arange(3), tokens(3, 1, 1)
    for kept in [0, 1, 2], [0, 1, 2], [0, 2], [0, 1], [0, 1], [1], [0]:
        hidden = network.step(history[..., -1], state)
        rows = sentences.repeat_interleave(history.size(1))
        full = network.decode(history.flatten(0, 1), encoded(network, source[rows], LENGTHS[rows]))
        close(hidden.flatten(0, 1), full[:, -1])

        kept, origins = torch.tensor(kept), torch.randint(history.size(1), (len(kept), 4))
        state.reorder(kept, origins)
        history = torch.cat([history[kept[:, None], origins], tokens(len(kept), 4, 1)], 2)
        sentences = sentences[kept]


def test_neither_padding_nor_later_tokens_change_a_prediction(any_model):
    network, source, previous = any_model.network, tokens(3, 7), tokens(3, 6)
    together = network.decode(previous, encoded(network, source))
    alone = network.decode(previous[1:2, :4], encoded(network, source[1:2, :3], LENGTHS[1:2]))
    close(together[1:2, :4], alone)


def test_training_computes_what_inference_does(any_model):
    network, source, previous = any_model.network, tokens(3, 7), tokens(3, 6)
    with torch.enable_grad():
        trained = network.decode(previous, encoded(network, source))
    close(trained, network.decode(previous, encoded(network, source)))


def test_logits_of_candidates_are_those_of_the_whole_vocabulary(any_model):
    network, candidates = any_model.network, tokens(9)
    hidden = network.decode(tokens(3, 2), encoded(network, tokens(3, 7)))
    close(network.logits(hidden, candidates), network.logits(hidden)[..., candidates])


def test_a_saved_model_loads_as_it_was_and_takes_a_dropout_rate(any_model, tmp_path):
    source, previous = tokens(3, 7), tokens(3, 6)

    def predict(network):
        return network.logits(network.decode(previous, encoded(network, source)))

    any_model.save(tmp_path)
    network, expected = load(tmp_path).network, predict(any_model.network)
    close(predict(network), expected)
    network.train().set_dropout(0.0)
    close(predict(network), expected)
    network.set_dropout(0.5)
    assert not torch.allclose(predict(network), expected)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_builds(preset):
    architecture, sizes = preset_shape(preset, {})
    network, shape = ARCHITECTURES[architecture]
    with torch.device("meta"):
        built = network(shape(**sizes))
    assert built.settings() == sizes
    if preset == "transformer-base":  # The paper's 44M, and a table of 8,000 by 512.
        assert sum(weight.numel() for weight in built.parameters()) == 44_138_496 + 8000 * 512


@pytest.mark.parametrize(
    ("preset", "size", "shape", "cause"),
    [
        ("gru-small", 300, {}, "no preset is called 'gru-small'"),
        ("lstm-tiny", 300, {"heads": 2}, "unknown key 'heads'"),
        ("cnn-tiny", 300, {"width": 33}, "width must be even"),
        ("transformer-tiny", 300, {"heads": 5}, "multiple of heads"),
        ("transformer-tiny", 100, {}, "too small"),
    ],
)
def test_a_bad_request_for_a_model_names_its_cause(preset, size, shape, cause):
    with pytest.raises(EmendoError, match=cause):
        new_model(preset, ["A sentence."], size, "en", shape)


def test_models_from_scratch_do_not_import_transformers():
    program = "import sys, emendo.models.engine; sys.exit('transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
