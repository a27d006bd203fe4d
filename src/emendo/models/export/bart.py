"""BART as ONNX graphs.

The tokens of all the sentences in a batch are one list of rows, so no product is spent on padding. Attention
takes the sentences one by one, and finds a sentence's rows, or its cells of the pool, by a list of indices.
Each row is quantised with a scale of its own, so nothing in a row depends on the rest of the batch.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto

from emendo.models.export.graph import Graph
from emendo.models.export.shortlist import COMMON
from emendo.models.export.weights import SKETCH, Stored, is_smoothed
from emendo.runtime.graphs import HIDDEN

FLOAT, HALF, INDEX = TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT64
POSITION_OFFSET = 2
EPSILON = 1e-5
ZERO = 128
# How far below zero GELU goes.
GELU_DIP = 0.17


def encoder_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """Sources in; out, their tokens' states, and how suspect each is."""
    bart = _Stack(stored, settings, "encoder")
    g, x = bart.g, bart.embedded()
    rows, lengths = g.input("rows", ["rows"]), g.input("rows.counts", ["batch"])
    # A row's query, key and value lie side by side.
    places = [g("Add", g("Mul", rows, g.constant(3)), g.constant(part)) for part in range(3)]
    lists = {g("SplitToSequence", some, lengths): INDEX for some in places}

    def attend(joint: str, *indices: str) -> str:
        return bart.attention(*(g("Gather", joint, some) for some in indices))

    for layer in bart.layers:
        joint = bart.by_head(bart.linear(x, f"{layer}.self_attn.qkv"))
        x = bart.attended(x, f"{layer}.self_attn", bart.joined(g.each(partial(attend, joint), lists)))
        x = bart.fed_forward(x, layer)
    x = g.output("states", x)
    if settings["detector"]:
        g.output("suspicion", g("Sigmoid", bart.two_layers(x, "detector")))
    return g.model("encoder")


def memory_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """The encoder's states in; out, the pool with every decoder layer's keys and values for them."""
    bart = _Stack(stored, settings, "decoder")
    g, x = bart.g, bart.g.input("states", ["rows", bart.width], FLOAT)
    for number, layer in enumerate(bart.layers):
        bart.pooled(number, *bart.parts(bart.linear(x, f"{layer}.encoder_attn.kv"), 2))
    return g.model("memory")


def sketcher_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """Copied tokens and their encoder states in; out, every layer's keys and values, roughly."""
    bart = _Stack(stored, settings, "decoder")
    g = bart.g
    x = g("Concat", bart.embedded(), g.input("states", ["rows", bart.width], FLOAT), axis=1)
    sketches = bart.linear(bart.linear(x, f"{SKETCH}.down"), f"{SKETCH}.up")
    g.output("sketches", g("Cast", sketches, to=HALF), HALF)
    return g.model("sketcher")


def decoder_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """A few more tokens of each output in; out, the grown pool and the doubted guesses' distributions."""
    bart = _Stack(stored, settings, "decoder")
    g, x = bart.g, bart.embedded()
    queries, own, source = (
        g("SplitToSequence", g.input(name, [name]), g.input(f"{name}.counts", ["batch"]))
        for name in ("queries", "own", "source")
    )
    answers = g.input("answers", ["rows"])
    masks = g.each(bart.causal_mask, {queries: INDEX, own: INDEX})

    def attended(x: str, name: str, query: str, pool: list[str], lists: dict[str, int]) -> str:
        def attend(rows: str, cells: str, *mask: str) -> str:
            key, value = (g("Cast", g("Gather", tensor, cells), to=FLOAT) for tensor in pool)
            return bart.attention(g("Gather", query, rows), key, value, *mask)

        found = bart.joined(g.each(attend, {queries: INDEX} | lists))
        return bart.attended(x, name, g("Gather", found, answers))

    for number, layer in enumerate(bart.layers):
        query, key, value = bart.parts(bart.linear(x, f"{layer}.self_attn.qkv"), 3)
        pool = bart.pooled(number, key, value)
        x = attended(x, f"{layer}.self_attn", query, pool, {own: INDEX, masks: FLOAT})
        query = bart.by_head(bart.linear(x, f"{layer}.encoder_attn.q_proj"))
        x = attended(x, f"{layer}.encoder_attn", query, pool, {source: INDEX})
        x = bart.fed_forward(x, layer)
    states = bart.rounded(x, "logits")
    doubted = bart.doubted(*states, g.input("guesses", ["rows"]), g.input("margins", ["rows"], FLOAT))
    rounded, scale = (g("Compress", part, doubted, axis=0) for part in states)
    g.output("probabilities", g("Softmax", bart.logits(rounded, scale, bart.table())))
    g.output("doubted", g("Cast", doubted, to=FLOAT))
    return g.model("decoder")


class _Stack:
    """The parts that the encoder and the decoder share. Values are [rows, width] unless noted."""

    def __init__(self, stored: dict[str, Stored], settings: dict[str, Any], side: str) -> None:
        self.g, self.side = Graph(stored), side
        self.heads = settings[f"{side}_attention_heads"]
        self.width = settings["d_model"]
        self.head_size = self.width // self.heads
        self.embedding_scale = self.width**0.5 if settings["scale_embedding"] else 1.0
        self.layers = [f"{side}.layers.{number}" for number in range(settings[f"{side}_layers"])]
        self.common = min(COMMON, settings["vocab_size"])

    @cached_property
    def positions(self) -> str:
        return self.g.input("positions", ["rows"])

    @cached_property
    def new_cells(self) -> str:
        return self.g.input("new_cells", ["rows", 1])

    def embedded(self) -> str:
        g, tokens = self.g, self.g.input("tokens", ["rows"])
        rounded = g("Cast", g("Gather", g.weight("logits.weight"), tokens), to=FLOAT)
        scales = g("Unsqueeze", g("Gather", g.weight("logits.scale"), tokens), g.constant([1]))
        gain = g("Mul", g.weight("logits.gain"), g.constant(self.embedding_scale, np.float32))
        positions = g("Add", self.positions, g.constant(POSITION_OFFSET))
        placed = g("Cast", g("Gather", g.weight(f"{self.side}.embed_positions.weight"), positions), to=FLOAT)
        return self._add_and_norm(
            g("Mul", g("Mul", rounded, scales), gain), placed, f"{self.side}.layernorm_embedding"
        )

    def linear(self, x: str, name: str) -> str:
        return self.g("Add", self._product(x, name), self.g.weight(f"{name}.bias"))

    def by_head(self, x: str) -> str:
        return self.g("Reshape", x, self.g.constant([-1, self.heads, self.head_size]))

    def parts(self, x: str, count: int) -> list[str]:
        """Those that lie side by side in `x`, by head."""
        return [*map(self.by_head, self.g.several(count, "Split", x, axis=1, num_outputs=count))]

    def pooled(self, layer: int, key: str, value: str) -> list[str]:
        """A layer's two tensors of the pool, with these rows in their new cells."""
        g, shape = self.g, ("cells", self.heads, self.head_size)

        def written(name: str, rows: str) -> str:
            old = g.input(name, [*shape], HALF)
            return g.output(
                f"new_{name}", g("ScatterND", old, self.new_cells, g("Cast", rows, to=HALF)), HALF
            )

        return [written(f"keys.{layer}", key), written(f"values.{layer}", value)]

    def attention(self, query: str, key: str, value: str, mask: str = "") -> str:
        """One sentence's [tokens, heads, size] in, and [heads, queries, size] out."""
        g, product = self.g, partial(self.g, "com.microsoft.FusedMatMul", transBatchB=1)
        scores = product(query, key, transBatchA=1, transB=1, alpha=self.head_size**-0.5)
        return product(g("Softmax", g("Add", scores, mask) if mask else scores), value)

    def causal_mask(self, rows: str, cells: str) -> str:
        """[queries, keys] to add to one sentence's attention scores."""
        g = self.g
        keys = g("Range", g.constant(0), g("Size", cells), g.constant(1))
        later = g("Greater", keys, g("Unsqueeze", g("Gather", self.positions, rows), g.constant([1])))
        return g("Where", later, g.constant(HIDDEN, np.float32), g.constant(0, np.float32))

    def joined(self, answers: str) -> str:
        """The sequence of the sentences' attention, as rows."""
        g = self.g
        return g("Flatten", g("Transpose", g("ConcatFromSequence", answers, axis=1), perm=[1, 0, 2]))

    def attended(self, x: str, name: str, answers: str) -> str:
        return self._add_and_norm(self.linear(answers, f"{name}.out_proj"), x, f"{name}_layer_norm")

    def fed_forward(self, x: str, layer: str) -> str:
        return self._add_and_norm(self.two_layers(x, layer), x, f"{layer}.final_layer_norm")

    def two_layers(self, x: str, name: str) -> str:
        g = self.g
        # The tanh form is quicker, and differs by far less than the rounding that follows.
        inner = g("com.microsoft.FastGelu", self._product(x, f"{name}.fc1"), g.weight(f"{name}.fc1.bias"))
        return self.linear(inner, f"{name}.fc2")

    def _add_and_norm(self, x: str, residual: str, name: str) -> str:
        g = self.g
        weights = g.weight(f"{name}.weight"), g.weight(f"{name}.bias")
        return g("LayerNormalization", g("Add", x, residual), *weights, epsilon=EPSILON)

    def table(self) -> list[str]:
        """The output layer, with a row for each token."""
        return [self.g.weight(f"logits.{part}") for part in ("weight", "scale", "bias")]

    def logits(self, rounded: str, scale: str, table: Iterable[str]) -> str:
        weight, scales, biases = table
        return self.g("Add", self._multiplied(rounded, scale, self.g("Transpose", weight), scales), biases)

    def doubted(self, rounded: str, scale: str, guesses: str, margins: str) -> str:
        """[rows]: whether any token on a guess's shortlist comes within the margin of its logit."""
        g = self.g
        first, second, stop = (g.constant([number]) for number in (0, 1, self.common))
        common = self.logits(rounded, scale, (g("Slice", part, first, stop) for part in self.table()))

        near = g("Cast", g("Gather", g.weight("neighbours"), guesses), to=INDEX)
        weight, scales, biases = (g("Gather", part, near) for part in self.table())  # [rows, near, ...]
        # Whole numbers this small add up exactly in fp32, so in any order.
        whole = g("Unsqueeze", g("Sub", g("Cast", rounded, to=FLOAT), g.constant(ZERO, np.float32)), second)
        sums = g("com.microsoft.FusedMatMul", whole, g("Cast", weight, to=FLOAT), transB=1)
        nearby = g("Add", g("Mul", g("Mul", g("Squeeze", sums, second), scales), scale), biases)

        own = g("Slice", nearby, first, second, second)
        logits = g("Concat", nearby, common, axis=1)
        close = g("Cast", g("Greater", logits, g("Sub", own, g("Unsqueeze", margins, second))), to=FLOAT)
        # The guess is close to itself: once, or twice if it is common.
        itself = g("Cast", g("Less", guesses, g.constant(self.common)), to=FLOAT)
        others = g("Sub", g("ReduceSum", close, second, keepdims=0), itself)
        return g("Greater", others, g.constant(1, np.float32))

    def _product(self, x: str, name: str) -> str:
        weight, scales = self.g.weight(f"{name}.weight"), self.g.weight(f"{name}.scale")
        return self._multiplied(*self.rounded(x, name), weight, scales)

    def rounded(self, x: str, name: str) -> tuple[str, str]:
        """A layer's input in 8 bits, and its [rows, 1] scales."""
        g = self.g
        if is_smoothed(name):
            x = g("Mul", g("Sub", x, g.weight(f"{name}.centre")), g.weight(f"{name}.gain"))
            sizes, floor = g("Abs", x), 1e-12
        else:
            sizes, floor = x, GELU_DIP
        peak = g("Max", g("ReduceMax", sizes, g.constant([1]), keepdims=0), g.constant(floor, np.float32))
        scales = g("Mul", peak, g.constant(1 / 127, np.float32))  # [rows]
        zeros = g("Expand", g.constant(ZERO, np.uint8), g("Shape", scales))
        return g("QuantizeLinear", x, scales, zeros, axis=0), g("Unsqueeze", scales, g.constant([1]))

    def _multiplied(self, rounded: str, scale: str, weight: str, scales: str) -> str:
        zero = self.g.constant(ZERO, np.uint8)
        return self.g("com.microsoft.MatMulIntegerToFloat", rounded, weight, scale, scales, zero)
