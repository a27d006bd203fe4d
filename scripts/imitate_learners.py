"""Make text that learners might have written, for a teacher to label and a student to learn from.

python scripts/imitate_learners.py cues ESSAYS.json... --sample N --out cues.tsv
python scripts/imitate_learners.py write TEXT... --model WRITER --sample N --out written.txt
python scripts/imitate_learners.py correct written.txt --model TEACHER --out pairs.tsv

Back-translation puts errors into fluent sentences, but learners also phrase things in their own ways. So a
reverse model, the writer, is trained on `cues`: to write a learner's sentence from a few words of its
correction. To `write`, it is given such cues from any text. The teacher then has to `correct` that.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random
from typing import Any

import regex
import torch

from emendo.corpus.pairs import Pair
from emendo.files import write_bytes
from emendo.models.folder import load
from emendo.models.generation import rewritten
from emendo.models.hardware import choose_device, has_bf16
from emendo.models.sampling import drawn
from emendo.pseudo.degenerate import fault
from emendo.training.config import CorpusConfig
from emendo.training.corpora import read_corpus

WORD = regex.compile(r"\w+(?:['-]\w+)*")
MARK = "~"  # It tells a cue from a whole sentence, which the same model back-translates.
SHORT_WORD = 4
MOST_WORDS, MOST_TOKENS = 48, 72
TEMPERATURE = 0.95
CHUNK = 100_000  # Hypotheses take far more memory than their text.


def cue(sentence: str, rng: Random) -> str:
    """Some of the words, in order. Short ones are mostly left to the writer, who then errs in them."""
    chance = rng.uniform(0.25, 0.9)
    words = WORD.findall(sentence)
    kept = (word for word in words if rng.random() < (chance if len(word) > SHORT_WORD else chance / 3))
    return " ".join([MARK, *kept])


def cued(pairs: Iterable[Pair], count: int, rng: Random) -> list[Pair]:
    usable = [pair for pair in pairs if len(pair.target.split()) < MOST_WORDS]
    return [Pair(source, cue(target, rng)) for source, target in rng.choices(usable, k=count)]


def outputs(folder: Path, texts: Sequence[str], **search: Any) -> Iterator[str | None]:
    model, device = load(folder), choose_device()
    model.network.to(device, torch.bfloat16 if has_bf16(device) else torch.float32)
    for chunk in batched(texts, CHUNK, strict=False):
        yield from rewritten([model], chunk, **search)


def written(writer: Path, cues: Sequence[str], seed: int) -> list[str]:
    choose = partial(drawn, temperature=TEMPERATURE, rng=torch.Generator(choose_device()).manual_seed(seed))
    texts = outputs(writer, cues, choose=choose, limit=lambda _: MOST_TOKENS)
    return list(dict.fromkeys(filter(None, texts)))


def corrected(teacher: Path, sources: Sequence[str]) -> Iterator[Pair]:
    for source, target in zip(sources, outputs(teacher, sources), strict=True):
        if target and not fault(target, source):
            yield Pair(source, target)


def read(paths: Iterable[str], exclude: str | None) -> Iterator[Pair]:
    for path in paths:
        corpus = CorpusConfig(path=path, clean=not path.endswith(".json"), exclude=exclude)
        yield from read_corpus(corpus, Path(), seed=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["cues", "write", "correct"])
    parser.add_argument("texts", nargs="+", help="essays as .json, or a sentence a line")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--exclude")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--sample", type=int, default=100_000, help="how many; a sentence may give several")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.job != "cues" and not args.model:
        parser.error(f"{args.job} needs --model")
    pairs, rng = read(args.texts, args.exclude), Random(args.seed)
    lines: Iterable[str]
    if args.job == "cues":
        lines = map("\t".join, cued(pairs, args.sample, rng))
    elif args.job == "write":
        lines = written(args.model, [pair.target for pair in cued(pairs, args.sample, rng)], args.seed)
    else:
        lines = map("\t".join, corrected(args.model, [pair.source for pair in pairs]))
    args.out.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(args.out, "".join(f"{line}\n" for line in lines).encode())


if __name__ == "__main__":
    main()
