"""Tune a model's confidence thresholds on the development sets, and write them into its description.

python scripts/tune_thresholds.py MODEL data

A logistic fit gives the chance that an edit is right, from its confidence and its category. It is made on
BEA-dev, on JFLEG dev, whose four references count fewer sound edits as wrong, and on edited prose. A level is
one cut-off on that chance. The default level takes the one with the best F0.5 on the two that leaves nearly
all the prose alone; the thorough level, the one with the best GLEU on JFLEG dev.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

import emendo
from emendo.corpus.m2 import format_m2
from emendo.files import read_lines
from emendo.scoring.errant import Errant
from emendo.scoring.gleu import Gleu
from emendo.studies.judging import Judged, judge
from emendo.text.categories import MESSAGES

CUT_OFFS = {"default": np.arange(0.3, 0.52, 0.02), "thorough": np.arange(0.05, 0.25, 0.05)}
# The default level must not take the dictionary's guesses at what may be jargon.
FLOORS = {"default": 0.25, "thorough": 0}
# How many times an edit counts in the fit, beside one of BEA-dev.
JFLEG_WEIGHT = 3
PROSE_WEIGHTS = {"default": [4, 10, 25], "thorough": [1]}
# The aim is 5%, and another processor rounds a few edits the other way.
MOST_PROSE_CHANGED = 0.048
CATEGORIES = list(MESSAGES)


def fit(judged: list[Judged]) -> np.ndarray:
    """[2, categories]: the slopes on the log-odds of the confidence, and the intercepts."""
    odds = torch.tensor([edit.confidence for edit, _, _ in judged]).logit(1e-4)
    categories = torch.tensor([CATEGORIES.index(edit.category) for edit, _, _ in judged])
    right = torch.tensor([float(right) for _, right, _ in judged])
    shared, own = (torch.zeros(2, size, requires_grad=True) for size in (1, len(CATEGORIES)))
    optimizer = torch.optim.LBFGS([shared, own], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        slopes, intercepts = (shared + own)[:, categories]
        logits = slopes * odds + intercepts
        value = torch.nn.functional.binary_cross_entropy_with_logits(logits, right, reduction="sum")
        # Keeps rare categories near the rest.
        value = value + 40 * own[0].square().sum() + 4 * own[1].square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return (shared + own).detach().numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    corrector, jfleg = emendo.Corrector(args.model), args.data / "jfleg/dev.src"
    references = [jfleg.with_suffix(f".ref{number}") for number in range(4)]
    bea = Errant(args.data / "wi_locness/m2/ABCN.dev.gold.bea19.m2")
    source, *rewrites = ([line.split() for line in read_lines(path)] for path in [jfleg, *references])
    extracted = bea.extractor.extract(source, [(jfleg.name, rewrite) for rewrite in rewrites])
    fluent, gleu = Errant(format_m2(extracted).splitlines(), extractor=bea.extractor), Gleu(jfleg, references)
    prose = read_lines(args.data / "clean/edited-prose.txt")
    eager = corrector.with_options(min_confidence=0)
    judged = judge(eager, bea) + JFLEG_WEIGHT * judge(eager, fluent)
    false_alarms = [Judged(edit, False, "") for r in eager.correct_many(prose, "lines") for edit in r.edits]

    def corrected(errant: Errant, level: str) -> list[str]:
        text = "\n".join(sentence.source for sentence in errant.gold.sentences)
        return corrector.with_options(level=level).correct(text, "tokenized").text.split("\n")

    def merit(level: str) -> float:
        if level == "thorough":
            print(f"GLEU {100 * (score := gleu.score(corrected(fluent, level)).gleu):.2f}")
            return score
        changed = np.mean([bool(result.edits) for result in corrector.correct_many(prose, "lines")])
        if changed > MOST_PROSE_CHANGED:
            print(f"prose changed {changed:.1%}")
            return -changed
        scores = [errant.score(corrected(errant, level)).f for errant in (bea, fluent)]
        print(f"prose changed {changed:.1%}, F0.5", *(f"{100 * score:.2f}" for score in scores))
        return sum(scores)

    thresholds = corrector.description.thresholds
    for level, cut_offs in CUT_OFFS.items():
        trials = []
        for weight in PROSE_WEIGHTS[level]:
            slopes, intercepts = fit(judged + weight * false_alarms)
            for cut_off in cut_offs:
                least = 1 / (1 + np.exp((intercepts - np.log(cut_off / (1 - cut_off))) / slopes))
                least = least.astype(float).clip(FLOORS[level]).round(3)
                thresholds[level] = dict(zip(CATEGORIES, least.tolist(), strict=True))
                print(f"{level} at {cut_off:.3f}, with prose counted {weight}x: ", end="")
                trials.append((merit(level), thresholds[level]))
        thresholds[level] = max(trials, key=lambda trial: trial[0])[1]
    corrector.description.save(args.model)


if __name__ == "__main__":
    main()
