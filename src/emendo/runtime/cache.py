"""Remembering proposals, so that a sentence is decoded once however often it is checked."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from emendo.runtime.engine import Engine
from emendo.runtime.proposals import propose
from emendo.text.edits import Edit

CAPACITY = 20_000


class CachedProposer:
    """Keeps the sentences used most recently. Safe to share between threads."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._known: OrderedDict[str, list[Edit]] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, sentences: Sequence[str]) -> list[list[Edit]]:
        with self._lock:
            found = {text: self._known[text] for text in sentences if text in self._known}
        if new := [text for text in dict.fromkeys(sentences) if text not in found]:
            found.update(zip(new, propose(self.engine, new), strict=True))
        with self._lock:
            for text, edits in found.items():
                self._known[text] = edits
                self._known.move_to_end(text)
            while len(self._known) > CAPACITY:
                self._known.popitem(last=False)
        return [found[text] for text in sentences]
