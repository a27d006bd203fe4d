"""Measuring the inputs of each linear layer, whose few huge channels would swamp an 8-bit scale."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from emendo.models.folder import Model
from emendo.models.hardware import has_bf16

BATCH_TOKENS, LONGEST = 1024, 128
# The huge channels are the same ones whatever the text, so a little of it finds them.
SENTENCES = [
    "Yesterday me and my friends goes to the cinema, but the film was very bored.",
    "In my opinion, goverments should to spend more money for public transport.",
    "The committee published its findings in March 1998, three years after the inquiry began.",
    "Could you tell me what time does the train leave?",
    "Dear Ms Okafor, I am writting to ask about the job which you advertised.",
    '"We can\'t stay here," she said, "because it\'s getting dark."',
    "Although enzymes speed up a reaction, they are not consumed by it.",
    "Thanks a lot!",
    "There is many reason why peoples prefer live in big city (for example, work).",
    "He has been learning Portuguese since two years and he dont find it dificult.",
    "When the river floods, the fields on both banks disappear under brown water for weeks.",
    "i think that technology change our lifes every day however not always in good way",
]


class Range(NamedTuple):
    """For each input channel, its mean and its root mean square about that."""

    mean: Tensor
    spread: Tensor


def reading(model: Model, sentences: Iterable[str]) -> Iterator[Tensor]:
    """Batches of sources of one length. Until the last, the model runs in bf16 where that is quicker."""
    longest = min(LONGEST, model.description.settings["max_position_embeddings"])
    sources = (model.tokenizer.encode(sentence).ids for sentence in dict.fromkeys(sentences))
    with torch.autocast("cpu", enabled=has_bf16(torch.device("cpu"))):
        for length, alike in groupby(sorted((ids for ids in sources if len(ids) <= longest), key=len), len):
            yield from torch.tensor(list(alike)).split(BATCH_TOKENS // length)


def copying(model: Model, source: Tensor) -> tuple[Tensor, Tensor]:
    """The encoder's and the decoder's states while the model is made to copy sources of one length."""
    network = model.network
    memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
    previous = F.pad(source[:, :-1], (1, 0), value=model.description.tokens.start)
    return memory.states, network.decode(previous, memory)


@torch.no_grad()
def input_ranges(model: Model) -> dict[str, Range]:
    """By the layer's name; the output layer's is "logits"."""
    network = model.network
    inputs: dict[str, list[Tensor]] = defaultdict(list)
    hooks = [
        module.register_forward_pre_hook(lambda _, args, name=name: inputs[name].append(args[0][0]))
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear)
    ]
    for sentence in SENTENCES:
        encoded, decoded = copying(model, torch.tensor([model.tokenizer.encode(sentence).ids]))
        if network.detector:
            network.detector(encoded)
        inputs["logits"].append(decoded[0])
    for hook in hooks:
        hook.remove()
    rows = {name: torch.cat(parts) for name, parts in inputs.items()}
    return {name: Range(values.mean(0), values.std(0)) for name, values in rows.items()}
