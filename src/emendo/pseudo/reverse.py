"""A reverse model at work: clean sentences in, a learner's versions of them out."""

from collections.abc import Sequence
from functools import partial

import torch

from emendo.models.ensemble import load_ensemble
from emendo.models.generation import generate
from emendo.models.hardware import has_bf16
from emendo.models.sampling import drawn
from emendo.models.search import best
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.degenerate import Dropped, fault
from emendo.text.typography import plain


class ReverseModel:
    def __init__(self, config: PseudoConfig, device: torch.device) -> None:
        self.config, self.device = config, device
        models = load_ensemble(config.models)
        self.tokenizer, self.description = models[0].tokenizer, models[0].description
        dtype = torch.bfloat16 if config.precision == "auto" and has_bf16(device) else torch.float32
        self.networks = [model.network.to(device, dtype) for model in models]

    def __call__(self, sentences: Sequence[str], strength: float, seed: int) -> list[str | Dropped]:
        rng = torch.Generator(self.device).manual_seed(seed)
        if self.config.temperature is None:
            beam, choose = self.config.beam, partial(best, beta=strength, rng=rng)
        else:
            beam, choose = 1, partial(drawn, temperature=strength, rng=rng)
        sources = {
            number: encoding.ids
            for number, encoding in enumerate(self.tokenizer.encode_batch_fast(list(sentences)))
            if len(encoding) <= self.config.max_tokens
        }
        special = self.description.tokens
        hypotheses = generate(self.networks, list(sources.values()), special, beam, choose)

        outputs: list[str | Dropped] = [Dropped.TOO_LONG] * len(sentences)
        for number, (tokens, _) in zip(sources, hypotheses, strict=True):
            text = plain(self.tokenizer.decode(tokens))
            ended = tokens[-1] == special.end
            outputs[number] = (fault(text, sentences[number]) or text) if ended else Dropped.UNFINISHED
        return outputs
