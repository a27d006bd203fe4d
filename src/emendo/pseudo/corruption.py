"""Clean sentences to pairs: through the reverse model, then patterns, grammar noise and spelling noise."""

from collections.abc import Callable, Sequence
from random import Random

import torch

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.degenerate import Dropped
from emendo.pseudo.grammar import GrammarNoise
from emendo.pseudo.output import Chunk
from emendo.pseudo.patterns import PatternNoise
from emendo.pseudo.profile import Profile
from emendo.pseudo.reverse import ReverseModel
from emendo.pseudo.spelling import SpellingNoise
from emendo.text.typography import plain


class Corruption:
    def __init__(self, config: PseudoConfig, learner: Sequence[Pair], device: torch.device) -> None:
        self.model = ReverseModel(config, device) if config.models else None
        self.language = config.language or (self.model.language if self.model else "en")
        self.noises: list[Callable[[str, Random], str]] = []
        if config.patterns:
            self.noises.append(PatternNoise(learner, config.patterns))
        if config.grammar:
            if self.language != "en":
                raise EmendoError(f"--grammar knows only English, and the language is '{self.language}'")
            self.noises.append(GrammarNoise(config.grammar))
        if config.spelling:
            self.noises.append(SpellingNoise(config.spelling, self.language))

    def __call__(self, sentences: Sequence[str], strength: float, rng: Random) -> Chunk:
        outputs = self.model(sentences, strength, rng.getrandbits(63)) if self.model else sentences
        pairs = []
        for output, sentence in zip(outputs, sentences, strict=True):
            if isinstance(output, str):
                for noise in self.noises:
                    output = plain(noise(output, rng))
                pairs.append(Pair(output, sentence))
        profile = Profile.of(pairs, self.language)
        profile.dropped.update(output.value for output in outputs if isinstance(output, Dropped))
        return Chunk(pairs=pairs, profile=profile)
