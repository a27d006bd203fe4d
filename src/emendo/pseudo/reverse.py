"""A reverse model at work: clean sentences in, a learner's versions of them out."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import torch

from emendo.models.ensemble import load_ensemble
from emendo.models.generation import rewritten
from emendo.models.hardware import has_bf16
from emendo.models.sampling import drawn
from emendo.models.search import best
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.degenerate import Dropped, fault


class ReverseModel:
    def __init__(self, config: PseudoConfig, device: torch.device) -> None:
        self.config, self.device = config, device
        self.models = load_ensemble(config.models)
        self.language = self.models[0].description.language
        dtype = torch.bfloat16 if config.precision == "auto" and has_bf16(device) else torch.float32
        for model in self.models:
            model.network.to(device, dtype)

    def __call__(self, sentences: Sequence[str], strength: float, seed: int) -> list[str | Dropped]:
        rng = torch.Generator(self.device).manual_seed(seed)
        if self.config.temperature is None:
            beam, choose = self.config.beam, partial(best, beta=strength, rng=rng)
        else:
            beam, choose = 1, partial(drawn, temperature=strength, rng=rng)
        encodings = self.models[0].tokenizer.encode_batch_fast(list(sentences))
        fits = [len(encoding) <= self.config.max_tokens for encoding in encodings]
        texts = iter(rewritten(self.models, list(compress(sentences, fits)), beam=beam, choose=choose))
        return [
            _checked(next(texts), sentence) if fit else Dropped.TOO_LONG
            for sentence, fit in zip(sentences, fits, strict=True)
        ]


def _checked(text: str | None, sentence: str) -> str | Dropped:
    return Dropped.UNFINISHED if text is None else fault(text, sentence) or text
