"""Turning a trained BART into the int8 ONNX model that the runtime runs."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from emendo.errors import EmendoError
from emendo.files import atomic
from emendo.models.averaging import averaged
from emendo.models.export.bart import decoder_graph, encoder_graph, sketcher_graph
from emendo.models.export.calibration import input_ranges
from emendo.models.export.sketches import fit_sketcher
from emendo.models.export.suspicion import fit_detector
from emendo.models.export.weights import SHORT_CUTS, quantized, read_shards, write_shards
from emendo.runtime.description import TOKENIZER, load_description
from emendo.runtime.graphs import DECODER, ENCODER, SKETCHER


def export(source: Path, out: Path, averaged_with: Sequence[Path] = (), sample: Sequence[str] = ()) -> None:
    """Write the model in `source`, or its mean with others, to the new folder `out`, whole or not at all.

    With a `sample` of sentences like those that it will correct, it learns which tokens its decoder may skip.
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise EmendoError(f"{out} already exists: choose another --out")
    model = averaged([*averaged_with, source])
    settings = model.description.settings | {"detector": bool(sample)}
    if settings.get("model_type") != "bart" or settings.get("activation_function") != "gelu":
        raise EmendoError(f"only BART exports; use the model in {source} as it is, with --model")
    if sample:
        fit_detector(model, sample)
    tensors = quantized(model.network.state_dict(), input_ranges(model), settings)
    if not averaged_with and (before := load_description(source)).runtime == "onnx":
        # Rounding them a second time would add to their error.
        tensors |= {
            n: value for n, value in read_shards(source, before).items() if not n.startswith(SHORT_CUTS)
        }
    graphs = {ENCODER: encoder_graph, DECODER: decoder_graph}
    if sample:
        tensors |= fit_sketcher(model, sample)
        graphs[SKETCHER] = sketcher_graph
    out.parent.mkdir(parents=True, exist_ok=True)
    with atomic(out) as folder:
        folder.mkdir()
        stored = write_shards(tensors, folder)
        for name, graph in graphs.items():
            (folder / name).write_bytes(graph(stored, settings).SerializeToString())
        (folder / TOKENIZER).write_bytes(model.tokenizer.to_str().encode())
        checksums = {file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.iterdir())}
        provenance = [*model.description.provenance, {"step": "export"}]
        changes = {"runtime": "onnx", "settings": settings, "checksums": checksums, "provenance": provenance}
        model.description.model_copy(update=changes).save(folder)
