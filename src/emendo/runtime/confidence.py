"""How likely a model's change is to be right, which is not how likely the model was to write it.

A model is as sure of a loose rewording as of a correction that editors make every day. A logistic fit to a
change's traits tells them apart. `scripts/calibrate.py` makes it.
"""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from emendo.runtime.changes import Written
from emendo.runtime.description import Calibration
from emendo.text.alignment import TOKEN

# In nats. More doubt than this says no more.
MOST_DOUBT = 2
SMALL = 1e-4


def precedent(original: str, replacement: str) -> str:
    """What a change is listed under."""
    return ">".join(" ".join(TOKEN.findall(side.lower())) for side in (original, replacement))


def calibrated(
    calibration: Calibration, sentence: str, every: Sequence[Written], written: Written, category: str
) -> float:
    own = traits(calibration, sentence, every, written, category)
    return 1 / (1 + math.exp(-sum(calibration.weights.get(name, 0) * value for name, value in own.items())))


def traits(
    calibration: Calibration, sentence: str, every: Sequence[Written], written: Written, category: str
) -> dict[str, float]:
    """Of one `written` change among `every` one to a sentence."""
    (start, end, replacement), probability = written.scored
    original = sentence[start:end]
    odds = math.log((probability + SMALL) / (1 - probability + SMALL))
    band = calibration.bands.get(precedent(original, replacement), 0)
    return {
        "any change": 1,
        "log-odds": odds,
        category: 1,
        # Scaled down, so that the fit keeps the categories' slopes close together.
        f"log-odds for {category}": odds / 4,
        "doubt beyond its weakest token": min(min(written.own) - sum(written.own), MOST_DOUBT),
        "doubt before it": min(-sum(written.before), MOST_DOUBT),
        "doubt after it": min(-sum(written.after), MOST_DOUBT),
        "other changes": math.log1p(sum(other.scored[1] for other in every) - probability),
        "length of the sentence": math.log(len(sentence) / 100),
        "opens the sentence": start == 0,
        "ends the sentence": end == len(sentence),
        "tokens replaced": min(len(TOKEN.findall(original)), 4),
        "inserts": not original,
        "deletes": not replacement,
        "likeness": Indel.normalized_similarity(original.lower(), replacement.lower()),
        "has a precedent": band > 0,
        "band of its precedents": band / 2,
        "word-choice with a precedent": band > 0 and category == "word-choice",
    }
