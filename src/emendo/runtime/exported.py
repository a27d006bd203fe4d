"""The engine for exported models: int8 ONNX graphs, a key-value cache, and input-guided decoding."""

import os
import zlib
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Self

from emendo.runtime.batch import RunningBatch
from emendo.runtime.cores import usable_cores
from emendo.runtime.description import Description, damaged, load_description, load_tokenizer
from emendo.runtime.drafts import Decoding, Search
from emendo.runtime.engine import Hypothesis
from emendo.runtime.graphs import Graphs
from emendo.runtime.hints import hints

# With this many tokens for each, threads do better on batches of their own than sharing every product.
# It takes more to be worth loading a second copy of the weights for them.
TOKENS_A_WORKER, TOKENS_A_NEW_WORKER = 150, 600
DEFAULT = Search(margin=2, token_cost=0.009)
THOROUGH = Search(margin=2, copy_weight=0.4)


def verify(folder: Path, description: Description) -> None:
    """A flipped byte in a weight would otherwise only show as bad corrections."""
    for name, expected in description.checksums.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        checksum = 0
        with (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        if checksum != expected:
            raise damaged(folder, f"{name} does not match its checksum")


@cache
def _workers(threads: int, process: int) -> ThreadPoolExecutor:
    """Kept, since the allocator holds on to memory for each new thread; but a forked `process` has none."""
    return ThreadPoolExecutor(threads, "emendo-decode")


class ExportedEngine:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.description = load_description(folder)
        self.drafts = True
        """Without them it decodes a token at a time, to the same result."""
        verify(folder, self.description)
        self.tokenizer = load_tokenizer(folder)
        self._threads = threads or usable_cores()
        self._graphs = Graphs(folder, self._threads)
        self._one_thread_graphs = cache(partial(Graphs, folder, 1))
        self._search = DEFAULT

    def with_search(self, search: Search) -> Self:
        """The same loaded model, decoding another way."""
        other = copy(self)
        other._search = search
        return other

    def generate(self, sources: Sequence[list[int]]) -> list[Hypothesis]:
        longest = self.description.settings["max_position_embeddings"]
        special, language = self.description.tokens, self.description.language
        decodings = [
            Decoding(source, hints(self.tokenizer, source, language), special, longest, self._search)
            for source in sources
        ]
        waiting = deque(sorted(decodings, key=lambda decoding: len(decoding.source), reverse=True))
        enough = TOKENS_A_WORKER if self._one_thread_graphs.cache_info().currsize else TOKENS_A_NEW_WORKER
        if self._threads == 1 or sum(map(len, sources)) < self._threads * enough:
            self._drain(self._graphs, waiting)
        else:
            pool, graphs = _workers(self._threads, os.getpid()), self._one_thread_graphs()
            try:
                for worker in [pool.submit(self._drain, graphs, waiting) for _ in range(self._threads)]:
                    worker.result()
            finally:
                waiting.clear()  # On Ctrl-C the workers stop soon.
        return [decoding.output for decoding in decodings]

    def _drain(self, graphs: Graphs, waiting: deque[Decoding]) -> None:
        RunningBatch(graphs, self.description.settings, self.drafts).drain(waiting)
