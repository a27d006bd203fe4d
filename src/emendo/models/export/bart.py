"""BART as two ONNX graphs.

The tokens of all the sentences in a batch are one list of rows, so no product is spent on padding. Attention
alone sees a padded grid: `grid` gives the row in each cell of it, and `cells` the cell of each row.
Each row is quantised with a scale of its own, so nothing in a row depends on the rest of the batch.
"""

from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto

from emendo.models.export.graph import Graph
from emendo.models.export.shortlist import COMMON
from emendo.models.export.weights import Stored

FLOAT = TensorProto.FLOAT
POSITION_OFFSET = 2
EPSILON = 1e-5
ZERO = 128
# How far below zero GELU goes.
GELU_DIP = 0.17


def encoder_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """Sources in; each decoder layer's keys and values for them out."""
    bart = _Stack(stored, settings, "encoder")
    g, x = bart.g, bart.embedded()
    mask = g.input("source_mask", ["batch", 1, "queries", "keys"], FLOAT)
    for layer in bart.layers:
        query, key, value = (bart.on_grid(part) for part in bart.split(x, f"{layer}.self_attn.qkv", 3))
        x = bart.attended(x, f"{layer}.self_attn", query, key, value, mask)
        x = bart.fed_forward(x, layer)
    heads = settings["decoder_attention_heads"]
    for number in range(settings["decoder_layers"]):
        parts = bart.split(x, f"decoder.layers.{number}.encoder_attn.kv", 2)
        for name, part in zip(("keys", "values"), parts, strict=True):
            by_head = g("Reshape", bart.on_grid(part), g.constant([0, 0, heads, -1]))
            g.output(f"source_{name}.{number}", g("Transpose", by_head, perm=[0, 2, 1, 3]))
    return g.model("encoder")


def decoder_graph(stored: dict[str, Stored], settings: dict[str, Any]) -> ModelProto:
    """A few more tokens of each output in; out, the grown cache and the doubted guesses' distributions."""
    bart = _Stack(stored, settings, "decoder")
    g, x = bart.g, bart.embedded()
    size = settings["d_model"] // bart.heads
    source_mask = g.input("source_mask", ["batch", 1, "queries", "sources"], FLOAT)
    mask = g.input("mask", ["batch", 1, "queries", "keys"], FLOAT)
    slots = g.input("slots", ["rows", bart.heads, 3])  # (sentence, head, position) in the cache
    for number, layer in enumerate(bart.layers):
        query, *new = bart.split(x, f"{layer}.self_attn.qkv", 3)
        own, source = [], []
        for name, part in zip(("keys", "values"), new, strict=True):
            cache = g.input(f"{name}.{number}", ["batch", bart.heads, "keys", size], FLOAT)
            own.append(g("ScatterND", cache, slots, g("Reshape", part, g.constant([0, bart.heads, size]))))
            source.append(g.input(f"source_{name}.{number}", ["batch", bart.heads, "sources", size], FLOAT))
        x = bart.attended(x, f"{layer}.self_attn", bart.on_grid(query), own[0], own[1], mask)
        g.output(f"new_keys.{number}", own[0])
        g.output(f"new_values.{number}", own[1])
        query = bart.on_grid(bart.linear(x, f"{layer}.encoder_attn.q_proj"))
        x = bart.attended(x, f"{layer}.encoder_attn", query, source[0], source[1], source_mask)
        x = bart.fed_forward(x, layer)
    doubted = bart.doubted(x, g.input("guesses", ["rows"]), g.input("margins", ["rows"], FLOAT))
    g.output("probabilities", g("Softmax", bart.linear(g("Compress", x, doubted, axis=0), "logits")))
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
        self.tokens, self.positions, self.cells = (
            self.g.input(name, ["rows"]) for name in ("tokens", "positions", "cells")
        )
        self.grid = self.g.input("grid", ["batch", "queries"])
        self.common = min(COMMON, settings["vocab_size"])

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

    def split(self, x: str, name: str, parts: int) -> list[str]:
        return self.g.several(parts, "Split", self.linear(x, name), axis=1, num_outputs=parts)

    def on_grid(self, x: str) -> str:
        return self.g("Gather", x, self.grid)  # [batch, queries, width]

    def attended(self, x: str, name: str, query: str, key: str, value: str, mask: str) -> str:
        g = self.g
        mixed = g("com.microsoft.MultiHeadAttention", query, key, value, "", "", mask, num_heads=self.heads)
        rows = g("Gather", g("Reshape", mixed, g.constant([-1, self.width])), self.cells)
        return self._add_and_norm(self.linear(rows, f"{name}.out_proj"), x, f"{name}_layer_norm")

    def fed_forward(self, x: str, layer: str) -> str:
        g = self.g
        inner = g("com.microsoft.BiasGelu", self._product(x, f"{layer}.fc1"), g.weight(f"{layer}.fc1.bias"))
        return self._add_and_norm(self.linear(inner, f"{layer}.fc2"), x, f"{layer}.final_layer_norm")

    def _add_and_norm(self, x: str, residual: str, name: str) -> str:
        g = self.g
        weights = g.weight(f"{name}.weight"), g.weight(f"{name}.bias")
        return g("LayerNormalization", g("Add", x, residual), *weights, epsilon=EPSILON)

    def doubted(self, x: str, guesses: str, margins: str) -> str:
        """[rows]: whether any token on a guess's shortlist comes within the margin of its logit."""
        g, (rounded, scale) = self.g, self._rounded(x, "logits")
        tables = [g.weight(f"logits.{part}") for part in ("weight", "scale", "bias")]
        first, second = g.constant([0]), g.constant([1])

        weight, scales, biases = (g("Slice", table, first, g.constant([self.common])) for table in tables)
        common = g("Add", self._multiplied(rounded, scale, g("Transpose", weight), scales), biases)

        near = g("Cast", g("Gather", g.weight("neighbours"), guesses), to=TensorProto.INT64)
        weight, scales, biases = (g("Gather", table, near) for table in tables)  # [rows, near, ...]
        # Whole numbers this small add up exactly in fp32, so in any order.
        whole = g("Unsqueeze", g("Sub", g("Cast", rounded, to=FLOAT), g.constant(ZERO, np.float32)), second)
        sums = g("ReduceSum", g("Mul", g("Cast", weight, to=FLOAT), whole), g.constant([2]), keepdims=0)
        nearby = g("Add", g("Mul", g("Mul", sums, scales), scale), biases)

        own = g("Slice", nearby, first, second, second)
        logits = g("Concat", nearby, common, axis=1)
        close = g("Cast", g("Greater", logits, g("Sub", own, g("Unsqueeze", margins, second))), to=FLOAT)
        # The guess is close to itself: once, or twice if it is common.
        itself = g("Cast", g("Less", guesses, g.constant(self.common)), to=FLOAT)
        others = g("Sub", g("ReduceSum", close, second, keepdims=0), itself)
        return g("Greater", others, g.constant(1, np.float32))

    def _product(self, x: str, name: str) -> str:
        g, weight = self.g, self.g.weight(f"{name}.weight")
        by_input = g("Transpose", weight) if name == "logits" else weight
        return self._multiplied(*self._rounded(x, name), by_input, g.weight(f"{name}.scale"))

    def _rounded(self, x: str, name: str) -> tuple[str, str]:
        """A layer's input in 8 bits, and its [rows, 1] scales."""
        g = self.g
        if name.endswith("fc2"):
            sizes, floor = x, GELU_DIP
        else:
            x = g("Mul", g("Sub", x, g.weight(f"{name}.centre")), g.weight(f"{name}.gain"))
            sizes, floor = g("Abs", x), 1e-12
        peak = g("Max", g("ReduceMax", sizes, g.constant([1]), keepdims=0), g.constant(floor, np.float32))
        scales = g("Mul", peak, g.constant(1 / 127, np.float32))  # [rows]
        zeros = g("Expand", g.constant(ZERO, np.uint8), g("Shape", scales))
        return g("QuantizeLinear", x, scales, zeros, axis=0), g("Unsqueeze", scales, g.constant([1]))

    def _multiplied(self, rounded: str, scale: str, weight: str, scales: str) -> str:
        zero = self.g.constant(ZERO, np.uint8)
        return self.g("com.microsoft.MatMulIntegerToFloat", rounded, weight, scale, scales, zero)
