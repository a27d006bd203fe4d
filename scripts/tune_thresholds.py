"""Tune a model's confidence thresholds on the development sets, and write them into its description.

python scripts/tune_thresholds.py MODEL data

A logistic fit on BEA-dev and edited prose gives the chance that an edit is right, from its confidence and its
category. A level is one cut-off on that chance. The default level takes the one with the best BEA-dev F0.5
that leaves nearly all edited prose alone; the thorough level, the one with the best JFLEG-dev GLEU.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

import emendo
from emendo.corpus.m2 import read_m2
from emendo.files import read_lines, read_text
from emendo.scoring.errant import Errant
from emendo.scoring.gleu import Gleu
from emendo.studies.judging import Judged, judge
from emendo.text.categories import MESSAGES

CUT_OFFS = {"default": np.arange(0.36, 0.6, 0.02), "thorough": np.arange(0.05, 0.4, 0.05)}
MOST_PROSE_CHANGED = 0.05
CATEGORIES = list(MESSAGES)


def fit(judged: list[Judged]) -> tuple[float, np.ndarray]:
    """The slope on the log-odds of the confidence, and each category's intercept."""
    odds = torch.tensor([edit.confidence for edit, _, _ in judged]).logit(1e-4)
    categories = torch.tensor([CATEGORIES.index(edit.category) for edit, _, _ in judged])
    right = torch.tensor([float(right) for _, right, _ in judged])
    slope, shared, own = (torch.zeros(size, requires_grad=True) for size in (1, 1, len(CATEGORIES)))
    optimizer = torch.optim.LBFGS([slope, shared, own], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = slope * odds + shared + own[categories]
        value = torch.nn.functional.binary_cross_entropy_with_logits(logits, right, reduction="sum")
        value = value + 4 * own.square().sum()  # Keeps rare categories near the rest.
        value.backward()
        return value

    optimizer.step(loss)
    return slope.item(), (shared + own).detach().numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    corrector = emendo.Corrector(args.model)
    gold = args.data / "wi_locness/m2/ABCN.dev.gold.bea19.m2"
    sources, errant = [sentence.source for sentence in read_m2(gold)], Errant(gold)
    jfleg = args.data / "jfleg"
    gleu = Gleu(jfleg / "dev.src", [jfleg / f"dev.ref{number}" for number in range(4)])
    prose = read_lines(args.data / "clean/edited-prose.txt")
    eager = corrector.with_options(min_confidence=0)
    false_alarms = [Judged(edit, False, "") for r in eager.correct_many(prose, "lines") for edit in r.edits]
    slope, intercepts = fit(judge(eager, errant) + false_alarms)

    def default_merit() -> float:
        f = errant.score(corrector.correct("\n".join(sources), "tokenized").text.split("\n")).f
        changed = np.mean([bool(result.edits) for result in corrector.correct_many(prose, "lines")])
        print(f"F0.5 {100 * f:.2f}, prose changed {changed:.1%}")
        return f if changed <= MOST_PROSE_CHANGED else -changed

    def thorough_merit() -> float:
        text = (
            corrector.with_options(level="thorough").correct(read_text(jfleg / "dev.src"), "tokenized").text
        )
        print(f"GLEU {100 * (score := gleu.score(text.splitlines()).gleu):.2f}")
        return score

    thresholds = corrector.description.thresholds
    for level, merit in {"default": default_merit, "thorough": thorough_merit}.items():
        trials = []
        for cut_off in CUT_OFFS[level]:
            least = 1 / (1 + np.exp((intercepts - np.log(cut_off / (1 - cut_off))) / slope))
            thresholds[level] = {name: round(float(p), 3) for name, p in zip(CATEGORIES, least, strict=True)}
            print(f"{level} at {cut_off:.2f}: ", end="")
            trials.append((merit(), thresholds[level]))
        thresholds[level] = max(trials, key=lambda trial: trial[0])[1]
    corrector.description.save(args.model)


if __name__ == "__main__":
    main()
