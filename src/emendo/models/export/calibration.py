"""Measuring the inputs of each linear layer, whose few huge channels would swamp an 8-bit scale."""

from collections import defaultdict
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from emendo.models.folder import Model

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

    @classmethod
    def of(cls, rows: Tensor) -> Self:
        return cls(rows.mean(0), rows.std(0))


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
        tokens = torch.tensor([[model.description.tokens.start, *model.tokenizer.encode(sentence).ids]])
        source, previous = tokens[:, 1:], tokens[:, :-1]
        memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
        inputs["logits"].append(network.decode(previous, memory)[0])
    for hook in hooks:
        hook.remove()
    return {name: Range.of(torch.cat(parts)) for name, parts in inputs.items()}
