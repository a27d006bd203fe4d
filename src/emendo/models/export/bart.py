"""BART as ONNX graphs.

The tokens of all the sentences in a batch are one list of rows, so no product is spent on padding. Attention
alone sees a padded grid: `grid` gives the row in each cell of it, and `cells` the cell of each row.
Each row is quantised with a scale of its own, so nothing in a row depends on the rest of the batch.
What is computed from the inputs alone is asked for again in each layer, and ONNX Runtime merges the copies.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto

from emendo.models.export.graph import Graph
from emendo.models.export.shortlist import COMMON
from emendo.models.export.weights import SKETCH, Stored, is_smoothed

FLOAT = TensorProto.FLOAT
POSITION_OFFSET = 2
EPSILON = 1e-5
ZERO = 128
# How far below zero GELU goes.
GELU_DIP = 0.17


def encoder_graph(stored: dict[str, Stored], settings: dict[str, Any], states: bool) -> ModelProto:
    """Sources in; out, each decoder layer's keys and values for them, and what the short cuts need."""
    bart = _Stack(stored, settings, "encoder")
    g, x = bart.g, bart.embedded()
    mask = g.input("source_mask", ["batch", 1, "queries", "keys"], FLOAT)
    for layer in bart.layers:
        query, key, value = bart.on_grid(bart.linear(x, f"{layer}.self_attn.qkv"), 3, bart.heads)
        x = bart.attended(x, f"{layer}.self_attn", query, key, value, mask)
        x = bart.fed_forward(x, layer)
    heads = settings["decoder_attention_heads"]
    for number in range(settings["decoder_layers"]):
        parts = bart.on_grid(bart.linear(x, f"decoder.layers.{number}.encoder_attn.kv"), 2, heads)
        for name, part in zip(("keys", "values"), parts, strict=True):
            g.output(f"source_{name}.{number}", part)
    if settings["detector"]:
        g.output("suspicion", g("Sigmoid", bart.two_layers(x, "detector")))
    if states:
        g.output("source_states", *bart.on_grid(x, 1, heads))
    return g.model("encoder")


def sketcher_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """Copied tokens and their encoder states in; out, every layer's keys and values, roughly."""
    bart = _Stack(stored, settings, "decoder")
    g = bart.g
    x = g("Concat", bart.embedded(), g.input("states", ["rows", bart.width], FLOAT), axis=1)
    g.output("sketches", bart.linear(bart.linear(x, f"{SKETCH}.down"), f"{SKETCH}.up"))
    return g.model("sketcher")


def decoder_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """A few more tokens of each output in; out, the grown cache and the doubted guesses' distributions."""
    bart = _Stack(stored, settings, "decoder")
    g, x = bart.g, bart.embedded()
    size = settings["d_model"] // bart.heads
    source_mask = g.input("source_mask", ["batch", 1, "queries", "sources"], FLOAT)
    mask = g.input("mask", ["batch", 1, "queries", "keys"], FLOAT)
    slots = g.input("slots", ["rows", bart.heads, 3])  # (sentence, head, position) in the cache
    for number, layer in enumerate(bart.layers):
        query, *new = g.several(3, "Split", bart.linear(x, f"{layer}.self_attn.qkv"), axis=1, num_outputs=3)
        (query,) = bart.on_grid(query, 1, bart.heads)
        own, source = [], []
        for name, part in zip(("keys", "values"), new, strict=True):
            cache = g.input(f"{name}.{number}", ["batch", bart.heads, "keys", size], FLOAT)
            own.append(g("ScatterND", cache, slots, g("Reshape", part, g.constant([0, bart.heads, size]))))
            source.append(g.input(f"source_{name}.{number}", ["batch", bart.heads, "sources", size], FLOAT))
        x = bart.attended(x, f"{layer}.self_attn", query, own[0], own[1], mask)
        g.output(f"new_keys.{number}", own[0])
        g.output(f"new_values.{number}", own[1])
        (query,) = bart.on_grid(bart.linear(x, f"{layer}.encoder_attn.q_proj"), 1, bart.heads)
        x = bart.attended(x, f"{layer}.encoder_attn", query, source[0], source[1], source_mask)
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
        self.embedding_scale = self.width**0.5 if settings["scale_embedding"] else 1.0
        self.layers = [f"{side}.layers.{number}" for number in range(settings[f"{side}_layers"])]
        self.tokens, self.positions = (self.g.input(name, ["rows"]) for name in ("tokens", "positions"))
        self.common = min(COMMON, settings["vocab_size"])

    @cached_property
    def grid(self) -> str:
        return self.g.input("grid", ["batch", "queries"])

    @cached_property
    def cells(self) -> str:
        return self.g.input("cells", ["rows"])

    def embedded(self) -> str:
        g = self.g
        rounded = g("Cast", g("Gather", g.weight("logits.weight"), self.tokens), to=FLOAT)
        scales = g("Unsqueeze", g("Gather", g.weight("logits.scale"), self.tokens), g.constant([1]))
        gain = g("Mul", g.weight("logits.gain"), g.constant(self.embedding_scale, np.float32))
        positions = g("Add", self.positions, g.constant(POSITION_OFFSET))
        placed = g("Cast", g("Gather", g.weight(f"{self.side}.embed_positions.weight"), positions), to=FLOAT)
        return self._add_and_norm(
            g("Mul", g("Mul", rounded, scales), gain), placed, f"{self.side}.layernorm_embedding"
        )

    def linear(self, x: str, name: str) -> str:
        return self.g("Add", self._product(x, name), self.g.weight(f"{name}.bias"))

    def on_grid(self, x: str, parts: int, heads: int) -> list[str]:
        """Each of the `parts` that lie side by side in `x`, as [batch, heads, queries, size]."""
        g = self.g
        vectors = g("Reshape", x, g.constant([-1, self.width // heads]))
        firsts = g("Mul", g("Unsqueeze", self.grid, g.constant([1])), g.constant(parts * heads))
        offsets = np.arange(parts * heads).reshape(parts, heads, 1).tolist()
        return [g("Gather", vectors, g("Add", firsts, g.constant(part))) for part in offsets]

    def _off_grid(self, x: str) -> str:
        """[batch, heads, queries, size] back to rows."""
        g, queries = self.g, self.g("Shape", self.grid, start=1)
        cells = g("Unsqueeze", self.cells, g.constant([1]))
        first_heads = g("Mul", g("Div", cells, queries), g.constant(self.heads))
        heads = g("Add", first_heads, g.constant([*range(self.heads)]))
        vectors = g("Reshape", x, g.constant([-1, self.width // self.heads]))
        places = g("Add", g("Mul", heads, queries), g("Mod", cells, queries))
        return g("Flatten", g("Gather", vectors, places))

    def attended(self, x: str, name: str, query: str, key: str, value: str, mask: str) -> str:
        # Spelt out, this is quicker than the runtime's own attention, which transposes.
        g, scale = self.g, (self.width // self.heads) ** -0.5
        scores = g("com.microsoft.FusedMatMul", query, key, transB=1, alpha=scale)
        rows = self._off_grid(g("MatMul", g("Softmax", g("Add", scores, mask)), value))
        return self._add_and_norm(self.linear(rows, f"{name}.out_proj"), x, f"{name}_layer_norm")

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

        near = g("Cast", g("Gather", g.weight("neighbours"), guesses), to=TensorProto.INT64)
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
        zeros = g("Expand", g.constant(ZERO, np.uint8), g("Shape", self.tokens))
        return g("QuantizeLinear", x, scales, zeros, axis=0), g("Unsqueeze", scales, g.constant([1]))

    def _multiplied(self, rounded: str, scale: str, weight: str, scales: str) -> str:
        zero = self.g.constant(ZERO, np.uint8)
        return self.g("com.microsoft.MatMulIntegerToFloat", rounded, weight, scale, scales, zero)
