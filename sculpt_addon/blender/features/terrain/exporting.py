"""Writing ground as height files."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ....errors import FileError, naming
from ....formats.export_files import ExportFiles
from ....formats.linkset.model import Build
from ....formats.linkset.writers import write_build
from ....formats.terrain import REGION_SIDE
from ....formats.terrain.writers import EXPORT_EXTENSIONS
from ....geometry.terrain.voids import value_range
from ....report import Report, Show
from ...core.properties import Options
from ...model.terrain.fitting import Regions
from ...model.terrain.land import Land
from .encoding import ENCODINGS, Encoding
from .sheets import REGION_KINDS, Sheet, is_for_region, lay_out

# The sources whose values each kind of file can take back as they were, besides a region's.
_UNSCALED = {"R32": ("FRACTIONS",), "OWN_RAW": ("FRACTIONS",), "EXR": ("FRACTIONS", "PICTURE")}


def export_height_field(land: Land, path: Path, options: Options, report: Report, show: Show) -> list[Path]:
    """Returns the files beside `path` that are now the export's own."""
    kind = _kind(land, path, options)
    with naming(land.name) if land.name else nullcontext():
        land = _unscaled(land, kind, options) if options.undo_scale else land
        sheet = lay_out(land, kind, path.suffix.lower(), options)
        encoding = ENCODINGS[kind](sheet, options)
        files = ExportFiles(path)
        if kind != "OAR":
            _add_tiles(files, sheet, encoding, show)
    if sheet.regions and kind == "OAR":
        write_build(_archive(sheet.regions, land, path.stem), path, show=show)
    names = list(files.contents) or [path.name]
    notes = [_result(sheet, encoding, names), *sheet.notes]
    if land.divisor != 1:
        notes.append(f"the import's vertical scale of {land.divisor:.6g} was undone")
    if sheet.engine and encoding.levels:
        notes.append(_add_settings(files, sheet, encoding))
    written = files.write()
    report.info("; ".join(notes))
    report.warn(*files.notes, *encoding.warnings, *_warnings(sheet, kind))
    report.figures["written"] = _figures(sheet, encoding)
    return written


def _kind(land: Land, path: Path, options: Options) -> str:
    """A .raw file is an engine's, or laid out as the terrain's own was, or else Second Life's."""
    kind = EXPORT_EXTENSIONS.get(path.suffix.lower())
    if kind is None:
        endings = ", ".join(EXPORT_EXTENSIONS)
        raise FileError(f"{path.name} is no kind of height file. End its name in one of {endings}")
    if kind != "RAW" or is_for_region(options):
        return kind
    if options.target in ("UNITY", "UNREAL"):
        return "R16"
    return "OWN_RAW" if land.layout and land.layout.samples != "CHANNELS" else "RAW"


def _unscaled(land: Land, kind: str, options: Options) -> Land:
    """A place on the globe goes with its true heights, however small it is shown."""
    if is_for_region(options):
        return land.unscaled(("REGION",))
    if kind == "TIF" and land.place and land.source == "ELEVATION":
        return replace(land, divisor=land.import_scales[1] * land.resizing[0])
    return land.unscaled(("REGION", *_UNSCALED.get(kind, ())))


def _archive(made: Regions, land: Land, name: str) -> Build:
    """A region that goes back as it is takes its water from where that is shown."""
    regions = made.for_archive(name)
    if land.shown_water is not None and made.water == land.water and not made.figures:
        for region in regions:
            region.water_height = round(land.shown_water, 3)
    return Build(regions=regions)


def _add_tiles(files: ExportFiles, sheet: Sheet, encoding: Encoding, show: Show) -> None:
    """Rows of tiles count from the north, as OpenSimulator's and Unreal's do, except for Unity."""
    if len(sheet.windows) == 1:
        files.add_named(encoding.encode(sheet.windows[0, 0]))
        return
    last = max(y for _, y in sheet.windows)
    from_north = not sheet.engine or sheet.engine.starts_north
    for number, (x, y) in enumerate(sorted(sheet.windows)):
        show(number / len(sheet.windows))
        data = encoding.encode(sheet.windows[x, last - y if from_north else y])
        files.add_exactly(f"{files.named.stem}_x{x}_y{y}{files.named.suffix}", data)


def _add_settings(files: ExportFiles, sheet: Sheet, encoding: Encoding) -> str:
    """They are kept in a file too, since the height files cannot be used without them."""
    assert sheet.engine and encoding.levels
    settings = sheet.engine.settings(sheet.file_size[0], sheet.cell, encoding.levels)
    lines = [f"Settings for importing {', '.join(files.contents)} into {sheet.engine.name}:", "", settings]
    if len(sheet.windows) > 1:
        start = "north" if sheet.engine.starts_north else "south"
        lines += ["", f"Every tile takes the same settings. x counts from the west and y from the {start}."]
    name = files.add(f"{files.named.stem}_{sheet.engine.name}", ".txt", "\n".join([*lines, ""]).encode())
    return f"in {sheet.engine.name} set {settings}, as {name} says"


def _result(sheet: Sheet, encoding: Encoding, names: list[str]) -> str:
    columns, rows = sheet.file_size
    size = f"{columns:,} x {rows:,} samples"
    if len(sheet.windows) > 1:
        east, north = (last + 1 for last in max(sheet.windows))
        size = f"{east} x {north} {'regions' if sheet.regions else 'tiles'} of {size}"
    if not sheet.regions and max(abs(step - 1) for step in sheet.cell) > 1e-4:
        size += f", {sheet.cell[0]:,.6g} x {sheet.cell[1]:,.6g} m apart"
    heights = "heights {:,.6g} to {:,.6g}".format(*value_range(sheet.heights))
    written = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
    return f"{written}: {', '.join(filter(None, [size, heights, encoding.accuracy]))}"


def _warnings(sheet: Sheet, kind: str) -> list[str]:
    warnings = [*sheet.regions.warnings] if sheet.regions else []
    if sheet.missed:
        warnings.append(f"{sheet.missed:,} samples have no ground and were filled from their neighbours")
    columns, rows = sheet.file_size
    if kind in REGION_KINDS and (columns % REGION_SIDE or columns != rows):
        warnings.append(
            f"A region is a square of a multiple of {REGION_SIDE} m. To load this in one, set Region Size"
        )
    if base := sheet.land.corner[2]:
        warnings.append(
            f"Heights count from the object's origin, which is at Z = {base:g}. To add that, apply it"
        )
    return warnings


def _figures(sheet: Sheet, encoding: Encoding) -> dict[str, object]:
    (columns, rows), (lowest, highest) = sheet.file_size, value_range(sheet.heights)
    figures: dict[str, object] = {
        "columns": columns,
        "rows": rows,
        "tiles": [last + 1 for last in max(sheet.windows)],
        "cell": sheet.cell,
        "lowest": lowest,
        "highest": highest,
        "error": encoding.error,
    }
    if encoding.levels:
        figures |= {"black": encoding.levels.black, "white": encoding.levels.white}
    return {**figures, **(sheet.regions.figures if sheet.regions else {})}
