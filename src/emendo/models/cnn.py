"""ConvS2S, the convolutional encoder-decoder (Gehring et al. 2017)."""

import math

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.utils.parametrizations import weight_norm

from emendo.models.interface import Memory, State
from emendo.models.scratch import FromScratch, Shape, attend

HALVED_VARIANCE = math.sqrt(0.5)


class CnnShape(Shape):
    hidden: PositiveInt
    """Channels of the convolutions."""
    kernel: PositiveInt = 3


class GatedConvolution(nn.Module):
    """A weight-normalised convolution and a GLU, as one matrix product over windows."""

    def __init__(self, shape: CnnShape) -> None:
        super().__init__()
        self.kernel = shape.kernel
        inputs = shape.kernel * shape.hidden
        # A GLU passes on a quarter of its input's variance.
        self.weight = nn.Parameter(torch.randn(2 * shape.hidden, inputs) * math.sqrt(4 / inputs))
        self.bias = nn.Parameter(torch.zeros(2 * shape.hidden))
        weight_norm(self)

    def windows(self, states: Tensor, before: int) -> Tensor:
        """[batch, length, hidden] -> [batch, length, kernel * hidden], starting `before` each position."""
        padded = F.pad(states, (0, 0, before, self.kernel - 1 - before))
        return torch.cat([padded[:, shift : shift + states.size(1)] for shift in range(self.kernel)], 2)

    def forward(self, windows: Tensor) -> Tensor:
        return F.glu(F.linear(windows, self.weight, self.bias))


class DecoderLayer(nn.Module):
    """Every decoder layer attends to the source."""

    def __init__(self, shape: CnnShape) -> None:
        super().__init__()
        self.convolution = GatedConvolution(shape)
        self.query = nn.Linear(shape.hidden, shape.width)
        self.context = nn.Linear(shape.width, shape.hidden)

    def forward(
        self, windows: Tensor, residual: Tensor, embedded: Tensor, source: dict[str, Tensor]
    ) -> Tensor:
        states = self.convolution(windows)
        queries = (self.query(states) + embedded) * HALVED_VARIANCE
        context = attend(queries[:, None], source["keys"], source["values"], source["mask"]).squeeze(1)
        states = (states + self.context(context)) * HALVED_VARIANCE
        output: Tensor = (states + residual) * HALVED_VARIANCE
        return output


class Cnn(FromScratch):
    shape: CnnShape

    def __init__(self, shape: CnnShape) -> None:
        super().__init__(shape)
        self.encoder_input = nn.Linear(shape.width, shape.hidden)
        self.encoder = nn.ModuleList(GatedConvolution(shape) for _ in range(shape.encoder_layers))
        self.encoder_output = nn.Linear(shape.hidden, shape.width)
        self.decoder_input = nn.Linear(shape.width, shape.hidden)
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.decoder_output = nn.Linear(shape.hidden, shape.width)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.normal_(module.weight, std=module.in_features**-0.5)
                nn.init.zeros_(module.bias)

    def encode(self, embedded: Tensor, mask: Tensor) -> Memory:
        embedded = self.placed(embedded)
        states = self.encoder_input(embedded)
        for convolution in self.encoder:
            assert isinstance(convolution, GatedConvolution)
            # Padding must read as zeros, or a sentence's last words would depend on its batch.
            windows = convolution.windows(self.dropout(states) * mask[..., None], self.shape.kernel // 2)
            states = (convolution(windows) + states) * HALVED_VARIANCE
        keys = self.encoder_output(states)
        return Memory(keys, mask, values=(keys + embedded) * HALVED_VARIANCE)

    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        embedded, source = self.placed(self.embed(previous)), self.begin(memory).shared
        states = self.decoder_input(embedded)
        for layer in self.decoder:
            assert isinstance(layer, DecoderLayer)
            # Padded on the left only, no window sees the future.
            windows = layer.convolution.windows(self.dropout(states), self.shape.kernel - 1)
            states = layer(windows, states, embedded, source)
        hidden: Tensor = self.dropout(self.decoder_output(states))
        return hidden

    def begin(self, memory: Memory) -> State:
        assert memory.values is not None
        keys, values, mask = memory.states[:, None], memory.values[:, None], memory.mask[:, None, None]
        padding = keys.new_zeros(len(keys), 1, (self.shape.kernel - 1) * self.shape.hidden)
        pasts = {f"past{number}": padding for number in range(len(self.decoder))}
        return State({"keys": keys, "values": values, "mask": mask}, pasts)

    def step(self, previous: Tensor, state: State) -> Tensor:
        embedded = self.placed(self.embed(previous), state.position)
        states = self.decoder_input(embedded)
        for number, layer in enumerate(self.decoder):
            windows = torch.cat([state.own[f"past{number}"], self.dropout(states)], 2)
            state.own[f"past{number}"] = windows[..., self.shape.hidden :]
            states = layer(windows, states, embedded, state.shared)
        state.position += 1
        hidden: Tensor = self.dropout(self.decoder_output(states))
        return hidden
