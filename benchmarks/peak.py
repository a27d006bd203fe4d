"""How near the exported runtime comes to the machine's int8 matrix peak.

python benchmarks/peak.py DATA
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from timeit import repeat

import numpy as np
import onnxruntime
from onnx import TensorProto
from workloads import essay_sentences

import emendo
from emendo.models.export.graph import Graph
from emendo.models.export.shortlist import COMMON
from emendo.models.export.sketches import RANK
from emendo.runtime.cores import usable_cores
from emendo.runtime.graphs import Graphs

SIDE = 1536


def peak(threads: int) -> float:
    """Multiply-adds a second of one large product in the runtime's own kernel, on each thread at once."""
    g = Graph({})
    rows = g.input("rows", [SIDE, SIDE], TensorProto.UINT8)
    weights = g.constant(np.random.default_rng(0).integers(-63, 64, (SIDE, SIDE)), np.int8)
    scale = g.constant(1, np.float32)
    g.output("product", g("com.microsoft.MatMulIntegerToFloat", rows, weights, scale, scale))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(g.model("peak").SerializeToString(), options)
    inputs = {"rows": np.ones((SIDE, SIDE), np.uint8)}

    def speed(_: int) -> float:
        return 10 * SIDE**3 / min(repeat(lambda: session.run(None, inputs), number=10))

    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(speed, range(threads)))


def counting(settings: dict, products: list[int]) -> None:
    """Make every call of the graphs add the multiply-adds of its linear layers to `products`."""
    width, layers = settings["d_model"], settings["decoder_layers"]
    attention, forward = 2 * width**2, 2 * width * settings["decoder_ffn_dim"]
    encoded = settings["encoder_layers"] * (2 * attention + forward)
    drafted, doubted = layers * (3 * attention + forward) + width * COMMON, width * settings["vocab_size"]
    sketched = RANK * width * (2 + 2 * layers)

    def count(name: str, for_a_row: int) -> None:
        method = getattr(Graphs, name)

        def counted(graphs, sentences, *others):
            products.append(for_a_row * sum(map(len, sentences)))
            results = method(graphs, sentences, *others)
            if name == "decode":
                products.append(doubted * sum(row is not None for row in results))
            return results

        setattr(Graphs, name, counted)

    count("encode", encoded)
    count("remember", layers * attention)
    count("sketch", sketched)
    count("decode", drafted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    sentences, corrector, products = essay_sentences(parser.parse_args().data)[:1500], emendo.Corrector(), []
    counting(corrector.description.settings, products)
    start = time.perf_counter()
    corrector.correct("\n".join(sentences), "lines")
    reached, most = sum(products) / (time.perf_counter() - start), peak(usable_cores())
    print(f"A learner's sentence takes {sum(products) / len(sentences) / 1e9:.1f} billion multiply-adds.")
    print(f"A file runs at {reached / 1e9:.0f} billion a second: {reached / most:.0%} of {most / 1e9:.0f}.")


if __name__ == "__main__":
    main()
