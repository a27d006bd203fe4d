"""Turning a trained BART into the int8 ONNX model that the runtime runs."""

import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from torch import Tensor

from emendo.errors import EmendoError
from emendo.files import atomic
from emendo.models.averaging import averaged
from emendo.models.export.bart import decoder_graph, encoder_graph, memory_graph, sketcher_graph
from emendo.models.export.calibration import input_ranges
from emendo.models.export.copying import copying
from emendo.models.export.sketches import SENTENCES, fit_sketcher
from emendo.models.export.suspicion import fit_detector
from emendo.models.export.weights import SHORT_CUTS, quantized, read_shards, write_shards
from emendo.models.folder import Model
from emendo.runtime.cores import usable_cores
from emendo.runtime.description import TOKENIZER, load_description
from emendo.runtime.graphs import DECODER, ENCODER, MEMORY, SKETCHER, Graphs


def export(source: Path, out: Path, averaged_with: Sequence[Path] = (), sample: Sequence[str] = ()) -> None:
    """Write the model in `source`, or its mean with others, to the new folder `out`, whole or not at all.

    With a `sample` of sentences like those that it will correct, it learns which tokens its decoder may skip.
    """
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise EmendoError(f"{out} already exists: choose another --out")
    model = averaged([*averaged_with, source])
    settings = model.description.settings | {"detector": False}
    if settings.get("model_type") != "bart" or settings.get("activation_function") != "gelu":
        raise EmendoError(f"only BART exports; use the model in {source} as it is, with --model")
    kept = {} if averaged_with else _already_rounded(source)
    tensors = quantized(model.network.state_dict(), input_ranges(model), settings, kept)
    if sample:
        with TemporaryDirectory() as unaided:
            _write(Path(unaided), tensors, settings)
            tensors |= _short_cuts(Path(unaided), model, sample)
        settings["detector"] = True
    out.parent.mkdir(parents=True, exist_ok=True)
    with atomic(out) as folder:
        folder.mkdir()
        _write(folder, tensors, settings)
        (folder / TOKENIZER).write_bytes(model.tokenizer.to_str().encode())
        checksums = {file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.iterdir())}
        provenance = [*model.description.provenance, {"step": "export"}]
        changes = {"runtime": "onnx", "settings": settings, "checksums": checksums, "provenance": provenance}
        model.description.model_copy(update=changes).save(folder)


def _already_rounded(source: Path) -> dict[str, Tensor]:
    """Rounding an exported model's weights a second time would add to their error."""
    description = load_description(source)
    stored = read_shards(source, description) if description.runtime == "onnx" else {}
    return {name: value for name, value in stored.items() if not name.startswith(SHORT_CUTS)}


def _write(folder: Path, tensors: dict[str, Tensor], settings: dict[str, Any]) -> None:
    stored = write_shards(tensors, folder)
    graphs = {ENCODER: encoder_graph, MEMORY: memory_graph, DECODER: decoder_graph}
    for name, graph in (graphs | {SKETCHER: sketcher_graph} if settings["detector"] else graphs).items():
        (folder / name).write_bytes(graph(stored, settings).SerializeToString())


def _short_cuts(folder: Path, model: Model, sample: Sequence[str]) -> dict[str, Tensor]:
    """Fitted to the rounded model in `folder`, which is what they will serve, and is quicker than torch."""
    watch = partial(copying, Graphs(folder, usable_cores()), model)
    few = Random(0).sample(sample, min(SENTENCES, len(sample)))
    return fit_detector(watch(sample)) | fit_sketcher(model, watch(few))
