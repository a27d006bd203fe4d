"""Choosing the sentences of a large corpus that are most like a small one's (Moore and Lewis 2010)."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from statistics import fmean

from emendo.corpus.pairs import Pair

words = re.compile(r"\w+|\S").findall
UNSEEN = 0.1  # The count of a word that the small corpus lacks.


def nearest(read: Callable[[], Iterable[Pair]], model: Iterable[str], size: int) -> list[Pair]:
    """The `size` pairs whose targets' words are, on average, likeliest in `model` against all the pairs.

    `read` gives the pairs, and is called twice: only the counts and the choice are in memory.
    """
    near = Counter(chain.from_iterable(map(words, model)))
    general = Counter(chain.from_iterable(words(pair.target) for pair in read()))
    scale = near.total() / max(1, general.total())
    odds = {
        word: math.log((near[word] + UNSEEN) / (count * scale + UNSEEN)) for word, count in general.items()
    }
    return heapq.nlargest(size, read(), key=lambda pair: fmean([odds[word] for word in words(pair.target)]))
