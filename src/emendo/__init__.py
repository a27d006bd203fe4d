"""Emendo: a grammar corrector that runs on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from emendo.errors import EmendoError
from emendo.text.edits import Correction, Edit

if TYPE_CHECKING:
    from emendo.corrector import Corrector, correct

__version__ = "0.1.0"
__all__ = ["Correction", "Corrector", "Edit", "EmendoError", "correct"]


def __getattr__(name: str) -> Any:
    # On demand, so that the commands that run no model do not wait for ONNX Runtime to load.
    if name in __all__:
        return getattr(import_module("emendo.corrector"), name)
    raise AttributeError(f"module 'emendo' has no attribute '{name}'")
