"""The engine for exported models: int8 ONNX graphs, a key-value cache, and input-guided decoding."""

import os
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Self

from emendo.runtime.batch import RunningBatch
from emendo.runtime.cores import usable_cores
from emendo.runtime.description import Description, damaged, load_description, load_tokenizer
from emendo.runtime.drafts import Decoding, Search
from emendo.runtime.engine import Hypothesis
from emendo.runtime.graphs import MEMORY, Graphs
from emendo.runtime.hints import hints
from emendo.runtime.padded import PaddedGraphs

# With this many tokens for each, threads do better on batches of their own than sharing every product.
# It takes more to be worth loading a second copy of the weights for them.
TOKENS_A_WORKER, TOKENS_A_NEW_WORKER = 150, 600
# Seconds between looks at what the workers have finished.
PATIENCE = 0.05
# With no detector to vouch for them, every token is decoded.
UNAIDED = Search(margin=2)
DEFAULT = UNAIDED._replace(token_cost=0.009, sentence_cost=0.07)
THOROUGH = UNAIDED._replace(copy_weight=0.4)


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
        graphs = partial(Graphs if MEMORY in self.description.checksums else PaddedGraphs, folder)
        self._graphs, self._one_thread_graphs = graphs(self._threads), cache(partial(graphs, 1))
        self._search = DEFAULT if self.description.settings.get("detector") else UNAIDED

    def with_search(self, search: Search) -> Self:
        """The same loaded model, decoding another way."""
        other = copy(self)
        other._search = search
        return other

    def generate(self, sources: Sequence[list[int]]) -> Iterator[Hypothesis]:
        """Each as soon as it is ready, which is soonest if the longest sources come first."""
        special, settings = self.description.tokens, self.description.settings
        longest, opening = settings["max_position_embeddings"], settings.get("bos_token_id")
        decodings = [Decoding(source, special, longest, self._search, opening) for source in sources]
        waiting = deque(sorted(decodings, key=lambda decoding: len(decoding.source), reverse=True))
        tokens = sum(map(len, sources))
        enough = TOKENS_A_WORKER if self._one_thread_graphs.cache_info().currsize else TOKENS_A_NEW_WORKER
        if self._threads == 1 or (share := tokens // self._threads) < enough:
            self._drain(self._graphs, waiting, tokens)
            yield from (decoding.output for decoding in decodings)
            return
        pool, graphs = _workers(self._threads, os.getpid()), self._one_thread_graphs()
        workers = [pool.submit(self._drain, graphs, waiting, share) for _ in range(self._threads)]
        try:
            for decoding in decodings:
                while not decoding.finished:
                    for worker in wait(workers, PATIENCE, FIRST_EXCEPTION).done:
                        worker.result()
                yield decoding.output
        finally:
            waiting.clear()  # On Ctrl-C the workers stop soon.

    def _drain(self, graphs: Graphs, waiting: deque[Decoding], share: int) -> None:
        hinted = partial(hints, self.tokenizer, self.description.language)
        RunningBatch(graphs, self.description.settings, hinted, self.drafts).drain(waiting, share)
