"""Measure a model as users meet it, and print the model card's tables.

python benchmarks/quality.py data [--model DIR] [--dev-only]

It calls what `emendo correct --tokenized` and `emendo score` call, in one process.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import emendo
from emendo.corpus.m2 import read_m2
from emendo.files import read_lines
from emendo.runtime.description import EMBEDDED
from emendo.runtime.drafts import Search
from emendo.runtime.exported import ExportedEngine
from emendo.scoring.counts import FScore
from emendo.scoring.errant import Errant
from emendo.scoring.gleu import Gleu
from emendo.scoring.m2 import M2
from emendo.studies.judging import judge

ERRANT_TYPES = {
    "agreement": "VERB:SVA",
    "capitalization": "ORTH",
    "conjunction": "CONJ",
    "contraction": "CONTR",
    "determiner": "DET",
    "noun-number": "NOUN:NUM NOUN:INFL",
    "possessive": "NOUN:POSS",
    "preposition": "PREP PART",
    "pronoun": "PRON",
    "punctuation": "PUNCT",
    "spacing": "ORTH",
    "spelling": "SPELL",
    "verb-form": "VERB:FORM VERB:INFL",
    "verb-tense": "VERB:TENSE",
    "word-choice": "OTHER NOUN VERB ADJ ADV",
    "word-form": "MORPH ADJ:FORM",
    "word-order": "WO",
}
BANDS = [(0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)]


def corrected(corrector: emendo.Corrector, lines: list[str]) -> list[str]:
    return corrector.correct("\n".join(lines), "tokenized").text.split("\n")


def share_changed(corrector: emendo.Corrector, lines: list[str], format: str) -> str:
    after = corrector.correct("\n".join(lines), format).text.split("\n")
    return f"{sum(old != new for old, new in zip(lines, after, strict=True)) / len(lines):.1%}"


def shown(score: FScore) -> str:
    return f"{100 * score.f:.1f} (P {100 * score.precision:.1f}, R {100 * score.recall:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--dev-only", action="store_true", help="leave out the test sets and CWEB")
    args = parser.parse_args()
    data, default = args.data, emendo.Corrector(args.model)
    levels = default, default.with_options(level="thorough")

    def row(name: str, cells: list[str]) -> None:
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    def f_row(
        name: str, gold: Path, metric: M2 | Errant, correctors: Sequence[emendo.Corrector] = levels
    ) -> None:
        sources = [sentence.source for sentence in read_m2(gold)]
        row(name, [shown(metric.score(corrected(level, sources))) for level in correctors])

    def gleu_row(part: str) -> None:
        source = data / f"jfleg/{part}.src"
        gleu = Gleu(source, [source.with_suffix(f".ref{number}") for number in range(4)])
        scores = [gleu.score(corrected(level, read_lines(source))).gleu for level in levels]
        row(f"JFLEG {part}, GLEU", [f"{100 * score:.1f}" for score in scores])

    print("| | default | thorough |\n|---|--:|--:|")
    dev = data / "wi_locness/m2/ABCN.dev.gold.bea19.m2"
    f_row("BEA-dev, ERRANT F0.5", dev, errant := Errant(dev))
    gleu_row("dev")
    prose = read_lines(data / "clean/edited-prose.txt")
    row("Edited prose, sentences changed", [share_changed(level, prose, "lines") for level in levels])
    sources = [sentence.source for sentence in read_m2(dev)]
    again = [share_changed(level, corrected(level, sources), "tokenized") for level in levels]
    row("Its own BEA-dev output, sentences changed", again)
    web = {f"CWEB-{part} dev": data / f"cweb/CWEB-{part}.dev.m2" for part in ("" if args.dev_only else "GS")}
    for name, gold in web.items():
        f_row(f"{name}, ERRANT F0.5", gold, Errant(gold))
    if not args.dev_only:
        gold = data / "conll14/official-2014.combined.m2"
        f_row("CoNLL-2014, M² F0.5", gold, M2(gold))
        gleu_row("test")

    print("\n| confidence | edits | right |\n|---|--:|--:|")
    judged = judge(default.with_options(min_confidence=0), errant)
    for low, high in BANDS:
        band = [correct for edit, correct, _ in judged if low < edit.confidence <= high]
        row(f"{low} to {high}", [f"{len(band):,}", f"{sum(band) / max(1, len(band)):.0%}"])
    agreed = [kind in ERRANT_TYPES[edit.category].split() for edit, _, kind in judge(default, errant)]
    print(f"\nThe category agrees with ERRANT's type for {sum(agreed) / len(agreed):.0%} of the edits.")

    if default.description.runtime == "onnx":
        print("\n| | default, without the short cuts |\n|---|--:|")
        unhurried = emendo.Corrector(ExportedEngine(args.model or EMBEDDED).with_search(Search()))
        for name, gold in ({"BEA-dev": dev} | web).items():
            f_row(name, gold, Errant(gold), [unhurried])


if __name__ == "__main__":
    main()
