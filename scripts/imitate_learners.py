"""Make text that learners might have written, for a teacher to label and a student to learn from.

python scripts/imitate_learners.py cues ESSAYS.json... --out cues.tsv
python scripts/imitate_learners.py pairs TEXT... --writer DIR --teacher DIR --sample N --out pairs.tsv

Back-translation puts errors into fluent sentences, but learners also phrase things in their own ways. So a
reverse model, the writer, is trained on `cues`: to write a learner's sentence from a few words of its
correction. For `pairs` it is given such cues from any text, and the teacher corrects what it writes.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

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
MOST_TOKENS = 72
TEMPERATURE = 0.95


def cue(sentence: str, rng: Random) -> str:
    """Some of the words, in order. Short ones are mostly left to the writer, who then errs in them."""
    chance = rng.uniform(0.25, 0.9)
    words = WORD.findall(sentence)
    kept = (word for word in words if rng.random() < (chance if len(word) > SHORT_WORD else chance / 3))
    return " ".join([MARK, *kept])


def imitated(cues: Sequence[str], writer: Path, teacher: Path, seed: int) -> Iterator[Pair]:
    device = choose_device()
    models = load(writer), load(teacher)
    for model in models:
        model.network.to(device, torch.bfloat16 if has_bf16(device) else torch.float32)
    choose = partial(drawn, temperature=TEMPERATURE, rng=torch.Generator(device).manual_seed(seed))
    written = rewritten(models[:1], cues, choose=choose, limit=lambda _: MOST_TOKENS)
    sources = list(dict.fromkeys(filter(None, written)))
    for source, target in zip(sources, rewritten(models[1:], sources), strict=True):
        if target and not fault(target, source):
            yield Pair(source, target)


def read(paths: Iterable[str], exclude: str | None) -> Iterator[Pair]:
    for path in paths:
        corpus = CorpusConfig(path=path, clean=not path.endswith(".json"), exclude=exclude)
        yield from read_corpus(corpus, Path(), seed=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["cues", "pairs"])
    parser.add_argument("texts", nargs="+", help="essays as .json, or clean text")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--exclude")
    parser.add_argument("--writer", type=Path)
    parser.add_argument("--teacher", type=Path)
    parser.add_argument("--sample", type=int, default=100_000, help="how many; a sentence may give several")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.job == "pairs" and not (args.writer and args.teacher):
        parser.error("pairs needs --writer and --teacher")
    rng = Random(args.seed)
    usable = [
        pair for pair in read(args.texts, args.exclude) if len(pair.target.split()) < MOST_TOKENS * 2 // 3
    ]
    pairs: Iterable[Pair] = [
        Pair(source, cue(target, rng)) for source, target in rng.choices(usable, k=args.sample)
    ]
    if args.job == "pairs":
        pairs = imitated([pair.target for pair in pairs], args.writer, args.teacher, args.seed)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(args.out, "".join(f"{source}\t{target}\n" for source, target in pairs).encode())


if __name__ == "__main__":
    main()
