"""An LSTM encoder-decoder with global attention and input feeding (Luong et al. 2015)."""

import torch
from torch import Tensor, nn

from emendo.models.interface import Memory, State
from emendo.models.scratch import FromScratch, Shape, attend


class BidirectionalLayer(nn.Module):
    """Reversing each sentence within its length keeps padding out, and is quicker than packing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width // 2, batch_first=True)
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.size(1), device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[..., None]
        backwards = self.backwards(states.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.forwards(states)[0], backwards], 2)


class Cell(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.gates = nn.Linear(inputs + width, 4 * width)

    def forward(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        remember, forget, show, news = self.gates(torch.cat([inputs, hidden], 2)).chunk(4, 2)
        cell = (forget + 1).sigmoid() * cell + remember.sigmoid() * news.tanh()
        return show.sigmoid() * cell.tanh(), cell


class Lstm(FromScratch):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        width = shape.width
        self.encoder = nn.ModuleList(BidirectionalLayer(width) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(
            Cell(width if number else 2 * width, width) for number in range(shape.decoder_layers)
        )
        self.bridge = nn.Linear(width, shape.decoder_layers * width)
        self.key = nn.Linear(width, width, bias=False)
        self.attentional = nn.Linear(2 * width, width)

    def encode(self, embedded: Tensor, mask: Tensor) -> Memory:
        states = self.dropout(embedded)
        for layer in self.encoder:
            # Residual sums keep each word in its state, from where the tied output layer can copy it.
            states = states + self.dropout(layer(states, mask))
        return Memory(states, mask)

    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        """Input feeding leaves nothing to do in parallel."""
        state = self.begin(memory)
        return torch.cat([self._advance(word, state) for word in self._words(previous).split(1, 1)], 1)

    def begin(self, memory: Memory) -> State:
        # Luong's "general" score, but scaled: unscaled, it saturates at the rates that Adam is run at.
        keys = self.key(memory.states)
        source = {
            "keys": keys[:, None],
            "values": memory.states.to(keys.dtype)[:, None],
            "mask": memory.mask[:, None, None],
        }
        own = {"fed": torch.zeros_like(keys[:, :1])}
        # At the first word, the backward LSTM has read the whole source.
        for number, cell in enumerate(self.bridge(memory.states[:, :1]).chunk(len(self.decoder), 2)):
            own |= {f"hidden{number}": cell.tanh(), f"cell{number}": cell}
        return State(source, own)

    def step(self, previous: Tensor, state: State) -> Tensor:
        return self._advance(self._words(previous), state)

    def _words(self, previous: Tensor) -> Tensor:
        words: Tensor = self.dropout(self.embed(previous))
        return words

    def _advance(self, word: Tensor, state: State) -> Tensor:
        own, source = state.own, state.shared
        states = torch.cat([word, own["fed"]], 2)  # [batch, beam, 2 * width]
        for number, layer in enumerate(self.decoder):
            hidden, cell = f"hidden{number}", f"cell{number}"
            own[hidden], own[cell] = layer(states, own[hidden], own[cell])
            states = self.dropout(own[hidden]) + (states if number else 0)
        context = attend(states[:, None], source["keys"], source["values"], source["mask"]).squeeze(1)
        own["fed"] = self.dropout(self.attentional(torch.cat([context, states], 2)).tanh())
        state.position += 1
        return own["fed"]
