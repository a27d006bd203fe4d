"""Any trained model, or an ensemble, behind the engine protocol."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import torch

from emendo.errors import EmendoError
from emendo.models.ensemble import load_ensemble
from emendo.models.generation import generate
from emendo.models.hardware import choose_device
from emendo.runtime.engine import Hypothesis


class TorchEngine:
    """Beam search in fp32. An ensemble has the language and thresholds of its first model."""

    def __init__(
        self, folders: Sequence[Path], beam: int = 1, device: str = "auto", threads: int | None = None
    ) -> None:
        if beam < 1:
            raise EmendoError(f"the beam must be at least 1, not {beam}")
        if threads:
            torch.set_num_threads(threads)
        chosen = choose_device(device)
        models = load_ensemble(folders)
        self.tokenizer, self.description = models[0].tokenizer, models[0].description
        self._networks = [model.network.to(chosen) for model in models]
        self._beam = beam
        # One search already uses every thread; a second at the same time would only add to the memory.
        self._turn = Lock()

    def generate(self, sources: Sequence[list[int]]) -> list[Hypothesis]:
        with self._turn:
            return generate(self._networks, sources, self.description.tokens, self._beam)
