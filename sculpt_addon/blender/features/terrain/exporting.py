"""Writing a mesh as a height file."""

from pathlib import Path

import numpy as np
from bpy.types import Context

from ....errors import FileError, ShapeError, naming
from ....formats.terrain import region
from ....formats.terrain.png import Measures
from ....formats.terrain.writers import EXPORT_EXTENSIONS
from ....formats.terrain.writers.png import encode_png
from ....formats.terrain.writers.region import encode_r32, encode_raw
from ....formats.writing import write_file
from ....report import Report
from ...core.properties import Options
from ...model.kinds import is_terrain
from ...model.terrain.sampling import Sampled, sample_heights
from ...model.types import HeightField, Object

# The sources whose values each kind of file can take back as they were.
_UNSCALED = {"R32": ("REGION", "FRACTIONS"), "RAW": ("REGION",), "PNG": ("REGION",)}


def export_height_field(context: Context, obj: Object, path: Path, options: Options, report: Report) -> None:
    kind = EXPORT_EXTENSIONS.get(path.suffix.lower())
    if kind is None:
        raise FileError(f"{path.name} is no kind of height file. End its name in .r32, .raw or .png")
    record = obj.data.height_field if is_terrain(obj) else None
    unscaled = _UNSCALED[kind] if options.undo_scale else ()
    with naming(obj.name):
        sampled = sample_heights(context, obj, options.columns, options.rows, unscaled)
        data, accuracy = _ENCODERS[kind](sampled, record, options)
    write_file(path, data)
    rows, columns = sampled.heights.shape
    low, high = sampled.heights.min(), sampled.heights.max()
    note = f"{path.name}: {columns:,} x {rows:,} samples, heights {low:,.6g} to {high:,.6g}, {accuracy}"
    if sampled.z_scale != 1:
        note += f"; the import's vertical scale of {sampled.z_scale:.6g} was undone"
    report.info(note)
    report.warn(*_warnings(sampled, kind))


def _warnings(sampled: Sampled, kind: str) -> list[str]:
    warnings = []
    if sampled.missed:
        warnings.append(
            f"{sampled.missed:,} samples have no mesh over them and were filled from their neighbours"
        )
    if kind != "PNG" and any(side % region.REGION_SIDE for side in sampled.heights.shape):
        warnings.append(
            "A region's sides are multiples of 256 samples. To load this in one, set Columns and Rows"
        )
    if sampled.base:
        warnings.append(
            f"Heights count from the object's origin, which is at Z = {sampled.base:g}. To add that, apply it"
        )
    return warnings


def _r32(sampled: Sampled, record: HeightField | None, options: Options) -> tuple[bytes, str]:
    return encode_r32(sampled.heights), "exact"


def _raw(sampled: Sampled, record: HeightField | None, options: Options) -> tuple[bytes, str]:
    _check_range(sampled.heights, 0, region.RAW_HIGHEST, options)
    data, error = encode_raw(sampled.heights, record.water_height if record else region.DEFAULT_WATER)
    return data, f"largest error {error:.4g} m"


def _png(sampled: Sampled, record: HeightField | None, options: Options) -> tuple[bytes, str]:
    """Unless told: a picture keeps its greys, a region gets OpenSimulator's, and the rest use every level."""
    low, high = float(sampled.heights.min()), float(sampled.heights.max())
    source = record.source if record else "NONE"
    labelled = True
    if options.black_height != options.white_height:
        low, high = options.black_height, options.white_height
        _check_range(sampled.heights, min(low, high), max(low, high), options)
    elif record and source in ("PICTURE", "FRACTIONS") and 0 <= low <= high <= record.z_scale:
        low, high, labelled = 0, record.z_scale, False
    elif source == "REGION" and 0 <= low <= high <= region.PICTURE_HIGHEST:
        low, high = 0, region.PICTURE_HIGHEST
    elif low == high:
        high = low + 1
    data, error = encode_png(sampled.heights, Measures(low, high, *sampled.cell), labelled)
    return data, f"black is {low:,.7g} and white {high:,.7g}, largest error {abs(error):.4g}"


def _check_range(heights: np.ndarray, low: float, high: float, options: Options) -> None:
    beyond = np.count_nonzero((heights < low) | (heights > high))
    if beyond and not options.clamp:
        raise ShapeError(
            f"its heights run from {heights.min():,.6g} to {heights.max():,.6g}, and this file holds "
            f"{low:g} to {high:g}. Turn on Clamp to level off the {beyond:,} samples beyond that, "
            "or write a .r32 file"
        )


_ENCODERS = {"R32": _r32, "RAW": _raw, "PNG": _png}
