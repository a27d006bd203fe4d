"""The mean of several stages of one model, which often corrects better than any of them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from emendo.errors import EmendoError
from emendo.models.folder import Model, load


def averaged(folders: Sequence[Path]) -> Model:
    """It has the last one's description. A folder that is named twice counts twice."""
    model = load(folders[-1])
    weights = dict(model.network.named_parameters())
    times = Counter(folders)
    count = times.pop(folders[-1])
    for folder, more in times.items():
        count += more
        other = load(folder)
        shared = [
            (weights[name], value) for name, value in other.network.named_parameters() if name in weights
        ]
        alike = shared and all(ours.shape == theirs.shape for ours, theirs in shared)
        if not alike or other.tokenizer.get_vocab() != model.tokenizer.get_vocab():
            raise EmendoError(f"{folder} and {folders[-1]} cannot be averaged: they are different models")
        for ours, theirs in shared:
            ours.data.lerp_(theirs.data, more / count)
    if len(folders) > 1:
        model.description.provenance.append({"step": "average", "of": [folder.name for folder in folders]})
    return model
