"""The Transformer (Vaswani et al. 2017)."""

from collections.abc import Callable
from functools import partial

import torch
from pydantic import PositiveInt, model_validator
from torch import Tensor, nn

from emendo.models.interface import Memory, State
from emendo.models.scratch import FromScratch, Shape, attend


class TransformerShape(Shape):
    heads: PositiveInt
    hidden: PositiveInt
    """Of the feed-forward layers."""
    pre_norm: bool = True
    """Normalise before each sublayer, which bears higher rates; Vaswani et al. do so after it."""

    @model_validator(mode="after")
    def _whole_heads(self) -> TransformerShape:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class Attention(nn.Module):
    def __init__(self, shape: TransformerShape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = nn.Linear(shape.width, shape.width)
        self.key_value = nn.Linear(shape.width, 2 * shape.width)
        self.output = nn.Linear(shape.width, shape.width)

    def entries(self, states: Tensor) -> Tensor:
        """[batch, length, width] -> keys and values, [batch, heads, 2, length, width / heads]."""
        entries: Tensor = self.key_value(states).unflatten(2, (2, self.heads, -1)).permute(0, 3, 2, 1, 4)
        return entries

    def forward(self, states: Tensor, entries: Tensor, visible: Tensor) -> Tensor:
        queries = self.query(states).unflatten(2, (self.heads, -1)).transpose(1, 2)
        keys, values = entries.unbind(2)
        output: Tensor = self.output(attend(queries, keys, values, visible).transpose(1, 2).flatten(2))
        return output


class Layer(nn.Module):
    def __init__(self, shape: TransformerShape, reads_source: bool) -> None:
        super().__init__()
        self.pre_norm = shape.pre_norm
        self.self_attention = Attention(shape)
        if reads_source:
            self.source_attention = Attention(shape)
        self.feed_forward = nn.Sequential(
            nn.Linear(shape.width, shape.hidden), nn.ReLU(inplace=True), nn.Linear(shape.hidden, shape.width)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(shape.width) for _ in range(2 + reads_source))
        self.dropout = nn.Dropout(0.0)

    def forward(
        self,
        states: Tensor,
        visible: Tensor,
        source: tuple[Tensor, Tensor] | None = None,
        with_past: Callable[[Tensor], Tensor] = lambda entries: entries,
    ) -> Tensor:
        """`source` is the source's entries and its mask; `with_past` puts earlier entries before new ones."""
        attention = self.self_attention
        sublayers: list[Callable[[Tensor], Tensor]] = [
            lambda states: attention(states, with_past(attention.entries(states)), visible)
        ]
        if source:
            sublayers.append(lambda states: self.source_attention(states, *source))
        sublayers.append(self.feed_forward)
        for sublayer, norm in zip(sublayers, self.norms, strict=True):
            if self.pre_norm:
                states = states + self.dropout(sublayer(norm(states)))
            else:
                states = norm(states + self.dropout(sublayer(states)))
        return states


class Transformer(FromScratch):
    def __init__(self, shape: TransformerShape) -> None:
        super().__init__(shape)
        self.encoder = nn.ModuleList(Layer(shape, reads_source=False) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(Layer(shape, reads_source=True) for _ in range(shape.decoder_layers))
        last_norm = nn.LayerNorm if shape.pre_norm else nn.Identity
        self.encoder_norm, self.decoder_norm = last_norm(shape.width), last_norm(shape.width)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                nn.init.zeros_(module.bias)

    def encode(self, embedded: Tensor, mask: Tensor) -> Memory:
        states = self.placed(embedded)
        for layer in self.encoder:
            states = layer(states, mask[:, None, None])
        return Memory(self.encoder_norm(states), mask)

    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        length = previous.size(1)
        earlier = torch.ones(length, length, dtype=torch.bool, device=previous.device).tril()
        states, source = self.placed(self.embed(previous)), self._source(memory)
        for number, layer in enumerate(self.decoder):
            states = layer(states, earlier, (source[f"source{number}"], source["mask"]))
        hidden: Tensor = self.decoder_norm(states)
        return hidden

    def begin(self, memory: Memory) -> State:
        no_ancestors = memory.mask.new_empty(len(memory.mask), 1, 0)
        return State(self._source(memory), {"ancestry": no_ancestors})

    def step(self, previous: Tensor, state: State) -> Tensor:
        """A sentence's hypotheses share one cache, in which each sees only its ancestors' entries.

        Reordering the beam then moves that small mask, and no keys or values.
        """
        batch, beam = previous.shape
        itself = torch.eye(beam, dtype=torch.bool, device=previous.device).expand(batch, -1, -1)
        ancestry = torch.cat([state.own["ancestry"], itself], 2)  # [batch, beam, entries]

        def with_past(name: str, entries: Tensor) -> Tensor:
            cache, end = state.shared.get(name, entries), ancestry.size(2)
            if cache.size(3) < end:
                # Room for as many steps as the source has tokens, or twice as many as so far.
                room = max(2 * end, beam * state.shared["mask"].size(3))
                full, cache = cache, cache.new_empty(*cache.shape[:3], room, cache.size(4))
                cache[:, :, :, : full.size(3)] = full
            cache[:, :, :, end - beam : end] = entries
            state.shared[name] = cache
            return cache[:, :, :, :end]

        states = self.placed(self.embed(previous), state.position)
        for number, layer in enumerate(self.decoder):
            source = state.shared[f"source{number}"], state.shared["mask"]
            states = layer(states, ancestry[:, None], source, partial(with_past, f"target{number}"))
        state.own["ancestry"] = ancestry
        state.position += 1
        hidden: Tensor = self.decoder_norm(states)
        return hidden

    def _source(self, memory: Memory) -> dict[str, Tensor]:
        source = {"mask": memory.mask[:, None, None]}
        for number, layer in enumerate(self.decoder):
            assert isinstance(layer, Layer)
            source[f"source{number}"] = layer.source_attention.entries(memory.states).contiguous()
        return source
