"""Turning a trained BART into the int8 ONNX model that the runtime runs."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from emendo.errors import EmendoError
from emendo.files import atomic
from emendo.models.averaging import averaged
from emendo.models.export.bart import decoder_graph, encoder_graph
from emendo.models.export.calibration import input_ranges
from emendo.models.export.suspicion import fit_detector
from emendo.models.export.weights import quantized, write_shards
from emendo.runtime.description import TOKENIZER
from emendo.runtime.graphs import DECODER, ENCODER


def export(source: Path, out: Path, averaged_with: Sequence[Path] = (), sample: Sequence[str] = ()) -> None:
    """Write the model in `source`, or its mean with others, to the new folder `out`, whole or not at all.

    With a `sample` of sentences like those that it will correct, it gets a detector that spares its decoder.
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
    out.parent.mkdir(parents=True, exist_ok=True)
    with atomic(out) as folder:
        folder.mkdir()
        stored = write_shards(tensors, folder)
        (folder / ENCODER).write_bytes(encoder_graph(stored, settings).SerializeToString())
        (folder / DECODER).write_bytes(decoder_graph(stored, settings).SerializeToString())
        (folder / TOKENIZER).write_bytes(model.tokenizer.to_str().encode())
        checksums = {file.name: zlib.crc32(file.read_bytes()) for file in sorted(folder.iterdir())}
        provenance = [*model.description.provenance, {"step": "export"}]
        changes = {"runtime": "onnx", "settings": settings, "checksums": checksums, "provenance": provenance}
        model.description.model_copy(update=changes).save(folder)
