"""Each architecture learns, through the one loop, to copy unseen sentences and mend one error in them."""

from random import Random

import pytest

from emendo.models.engine import TorchEngine
from emendo.training.config import TrainConfig
from emendo.training.loop import train

WORDS = ["red", "old", "cat", "dog", "sea", "tea", "teh", "runs", "sees", "near"]


@pytest.mark.parametrize("preset", ["transformer-tiny", "cnn-tiny", "lstm-tiny"])
def test_an_architecture_learns_a_toy_task(preset, tmp_path):
    rng = Random(0)
    sources = list(dict.fromkeys(" ".join(rng.sample(WORDS, rng.randint(3, 6))) for _ in range(3000)))
    unseen, seen = sources[:50], sources[50:]
    (tmp_path / "toy.tsv").write_text("".join(f"{text}\t{text.replace('teh', 'the')}\n" for text in seen))
    config = {
        "data": str(tmp_path),
        "steps": 300,
        "batch_tokens": 192,
        "device": "cpu",
        "threads": 1,
        "model": {"start": preset, "dropout": 0},
        "optimizer": {"rate": 6e-3},
        "train": [{"path": "toy.tsv"}],
    }
    train(TrainConfig.model_validate(config), tmp_path / "model")

    engine = TorchEngine([tmp_path / "model"], beam=3, device="cpu")
    found = engine.generate([engine.tokenizer.encode(text).ids for text in unseen])
    outputs = [engine.tokenizer.decode(hypothesis.tokens).strip() for hypothesis in found]
    assert (
        sum(output == text.replace("teh", "the") for output, text in zip(outputs, unseen, strict=True)) >= 45
    )
