"""Noisy beam search beside fairseq's plain beam search. Prints a Markdown table.

    python benchmarks/fairseq_search.py --fairseq-python FAIRSEQ_VENV/bin/python

Decoding time depends on the output's length, so both sides are held to equal work: one Transformer shape
with random weights, the same sources, five live hypotheses, and outputs exactly as long as their sources.
The fairseq side is this file too, run by its own Python, which is why the imports are inside functions.
"""

import argparse
import json
import platform
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import torch

VOCABULARY, WIDTH, HIDDEN, HEADS, LAYERS = 8000, 256, 1024, 4, 3
BEAM, BETA = 5, 8
LENGTHS, BATCH = (14, 22, 30), 64
END = 2  # in both vocabularies

Sources = list[list[int]]
Search = Callable[[Sources], list[int]]
"""Decodes a batch, and returns the outputs' lengths."""


class Row(NamedTuple):
    system: str
    precision: str
    parameters: int
    wall: float
    """Sentences a second."""
    cpu: float


def measure(system: str, precision: str, network: torch.nn.Module, search: Search, repeats: int) -> Row:
    """Each batch counts with its quickest run, which leaves out the warming of caches."""
    rng = random.Random(0)
    wall = cpu = 0.0
    for length in LENGTHS:
        sources = [[*rng.choices(range(4, VOCABULARY), k=length - 1), END] for _ in range(BATCH)]
        walls, cpus = [], []
        for _ in range(repeats):
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            lengths = search(sources)
            walls.append(time.perf_counter() - wall_start)
            cpus.append(time.process_time() - cpu_start)
            assert lengths == [length] * BATCH, f"{system} did other work: {lengths}"
        wall, cpu = wall + min(walls), cpu + min(cpus)
    # fairseq's encoder layers also hold unused copies, with names such as "fc1_weight".
    used = (weight for name, weight in network.named_parameters() if not name.endswith(("_weight", "_bias")))
    sentences, parameters = BATCH * len(LENGTHS), sum(weight.numel() for weight in used)
    return Row(system, precision, parameters, sentences / wall, sentences / cpu)


def fairseq_rows(precisions: list[str], repeats: int) -> Iterator[Row]:
    from fairseq.data import Dictionary
    from fairseq.models.transformer import TransformerModel
    from fairseq.sequence_generator import SequenceGenerator

    words = Dictionary()
    for number in range(VOCABULARY - len(words)):
        words.add_symbol(str(number))
    sizes = {"layers": LAYERS, "embed_dim": WIDTH, "ffn_embed_dim": HIDDEN, "attention_heads": HEADS}
    shape = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    task = argparse.Namespace(source_dictionary=words, target_dictionary=words)
    network = TransformerModel.build_model(argparse.Namespace(**shape, share_all_embeddings=True), task)
    network.eval().make_generation_fast_(need_attn=False)

    def search(sources: Sources, batch: int) -> list[int]:
        words_out = len(sources[0]) - 1  # It adds the end token in one more step.
        generator = SequenceGenerator([network], words, BEAM, max_len_b=words_out, min_len=words_out)
        lengths = []
        for tokens in torch.tensor(sources).split(batch):
            inputs = {"src_tokens": tokens, "src_lengths": torch.full((len(tokens),), tokens.size(1))}
            lengths += [
                len(found[0]["tokens"]) for found in generator.generate([network], {"net_input": inputs})
            ]
        return lengths

    for batch in (BATCH // 2, BATCH):
        yield measure(
            f"fairseq, plain, batches of {batch}", "fp32", network, partial(search, batch=batch), repeats
        )
    if "bf16" in precisions:
        network.to(torch.bfloat16)
        yield measure(
            f"fairseq, plain, batches of {BATCH}", "bf16", network, partial(search, batch=BATCH), repeats
        )


def emendo_rows(precisions: list[str], repeats: int) -> Iterator[Row]:
    from emendo.models.architectures import build, preset_shape
    from emendo.models.bpe import SPECIAL_TOKENS
    from emendo.models.generation import generate
    from emendo.models.hardware import keep_freed_memory
    from emendo.models.search import best
    from emendo.runtime.description import Description

    keep_freed_memory()
    endless = SPECIAL_TOKENS.model_copy(update={"end": -1})
    common = {"vocabulary": VOCABULARY, "width": WIDTH, "encoder_layers": LAYERS, "decoder_layers": LAYERS}
    systems = {
        "Transformer": preset_shape("transformer-base", common | {"hidden": HIDDEN, "heads": HEADS}),
        "CNN": preset_shape("cnn-base", common | {"hidden": WIDTH}),
        "LSTM": preset_shape("lstm-base", common),
    }

    def search(sources: Sources, network: Any) -> list[int]:
        tokens = BEAM * BATCH * max(LENGTHS)
        found = generate([network], sources, endless, BEAM, partial(best, beta=BETA), tokens, lambda n: n)
        return [len(hypothesis.tokens) for hypothesis in found]

    for name, (architecture, settings) in systems.items():
        network = build(Description(architecture=architecture, settings=settings, tokens=endless)).eval()
        for precision in precisions:
            network.to({"fp32": torch.float32, "bf16": torch.bfloat16}[precision])
            yield measure(
                f"Emendo {name}, noisy", precision, network, partial(search, network=network), repeats
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--fairseq-python", help="the Python of an environment with fairseq 0.12.2")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--as-fairseq", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)
    if options.as_fairseq:
        print(json.dumps(list(fairseq_rows(options.as_fairseq, options.repeats))))
        return

    from emendo.models.hardware import has_bf16

    precisions = ["fp32", "bf16"] if has_bf16(torch.device("cpu")) else ["fp32"]
    rows = []
    if options.fairseq_python:
        flags = [f"--threads={options.threads}", f"--repeats={options.repeats}", "--as-fairseq", *precisions]
        printed = subprocess.check_output([options.fairseq_python, __file__, *flags])
        rows = [Row(*fields) for fields in json.loads(printed.splitlines()[-1])]
    baseline = max((row.wall for row in rows if row.precision == "fp32"), default=None)
    rows += emendo_rows(precisions, options.repeats)

    machine = f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}"
    print(f"Beam {BEAM}, {options.threads} thread(s), {machine}, torch {torch.__version__}\n")
    print("| search | precision | parameters | sentences/s | sentences/CPU s | times fairseq in fp32 |")
    print("|---|---|--:|--:|--:|--:|")
    for system, precision, parameters, wall, cpu in rows:
        ratio = f"{wall / baseline:.2f}" if baseline else ""
        print(f"| {system} | {precision} | {parameters / 1e6:.1f}M | {wall:.1f} | {cpu:.1f} | {ratio} |")


if __name__ == "__main__":
    main()
