"""Count the words of clean English text, and the pairs of them, for the guards and the dictionary.

python scripts/build_lexicon.py data/mono/*.txt.xz --exclude data/clean/edited-prose.txt
"""

import argparse
import gzip
import json
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from emendo.corpus.parallel import corpus_lines
from emendo.text.english import collocations, lexicon
from emendo.text.typography import plain

WORD = re.compile(r"\b[A-Za-z]+(?:'[a-z]+)?\b")
LEAST_WORD_COUNT = 2
LEAST_NAME_COUNT = 16


def write_words(counts: Counter[str]) -> None:
    bands: list[list[str]] = [[] for _ in range(max(counts.values()).bit_length())]
    for word, count in sorted(counts.items()):
        is_name = word == word.capitalize() and count >= max(LEAST_NAME_COUNT, counts[word.lower()])
        if (is_name or (word.islower() and count >= LEAST_WORD_COUNT)) and not word.endswith("'s"):
            bands[count.bit_length() - 1].append(word)
    stored = {"format_version": 1, "bands": [" ".join(words) for words in bands]}
    lexicon.FILE.write_bytes(gzip.compress(json.dumps(stored).encode(), mtime=0))
    print(f"{sum(map(len, bands))} words, from {counts.total()}")


def write_pairs(counts: Counter[tuple[str, str]]) -> None:
    common = [collocations.bit(*pair) for pair, count in counts.items() if count >= collocations.LEAST_COUNT]
    bits = np.zeros(collocations.BITS, bool)
    bits[common] = True
    np.savez_compressed(collocations.FILE, format_version=1, bits=np.packbits(bits, bitorder="little"))
    print(f"{len(common)} pairs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--exclude", type=Path, required=True, help="sentences kept for measuring")
    args = parser.parse_args()
    excluded = set(corpus_lines(args.exclude))
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for path in args.texts:
        for line in (plain(line) for line in corpus_lines(path) if line not in excluded):
            # The first word's capital says nothing of whether it is a name.
            words.update(WORD.findall(line)[1:])
            pairs.update(pairwise(collocations.tokens(line)))
    write_words(words)
    write_pairs(pairs)


if __name__ == "__main__":
    main()
