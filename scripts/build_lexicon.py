"""Count the words of clean English text into the lexicon that the guards and categories use.

python scripts/build_lexicon.py data/mono/*.txt.xz --exclude data/clean/edited-prose.txt
"""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

from emendo.corpus.parallel import corpus_lines
from emendo.text.english.lexicon import FILE
from emendo.text.typography import plain

WORD = re.compile(r"\b[A-Za-z]+(?:'[a-z]+)?\b")
LEAST_WORD_COUNT = 2
LEAST_NAME_COUNT = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--exclude", type=Path, required=True, help="sentences kept for measuring")
    args = parser.parse_args()
    excluded = set(corpus_lines(args.exclude))
    counts: Counter[str] = Counter()
    for path in args.texts:
        for line in corpus_lines(path):
            if line not in excluded:
                # The first word's capital says nothing of whether it is a name.
                counts.update(WORD.findall(plain(line))[1:])
    bands: list[list[str]] = [[] for _ in range(max(counts.values()).bit_length())]
    for word, count in sorted(counts.items()):
        is_name = word == word.capitalize() and count >= max(LEAST_NAME_COUNT, counts[word.lower()])
        if (is_name or (word.islower() and count >= LEAST_WORD_COUNT)) and not word.endswith("'s"):
            bands[count.bit_length() - 1].append(word)
    lexicon = {"format_version": 1, "bands": [" ".join(words) for words in bands]}
    FILE.write_bytes(gzip.compress(json.dumps(lexicon).encode(), mtime=0))
    print(f"{sum(map(len, bands))} words, from {counts.total()}")


if __name__ == "__main__":
    main()
