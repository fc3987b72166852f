"""The two small documents of a region archive: where its regions lie, and each one's settings."""

import itertools
import math
import re
from collections.abc import Sequence
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element, SubElement

from ...errors import FileError, LimitError
from ..terrain import REGION_SIDE
from .documents import indented_bytes, new_element, number, parse_document, set_fields
from .model import NO_ID, ORIGIN, Ground, Plot, Region, Vector

Pair = tuple[int, int]
LARGEST_SIDE = 4096
MAX_REGIONS = 1024
# How 0.1.0 began these documents, which it wrote in a way that no simulator reads.
_UNINDENTED = re.compile(
    rb"<archive [^>]*><creation_info><datetime>"
    rb"|<RegionSettings><General><AgentLimit>40</AgentLimit><ObjectBonus>1<"
)
_CORNERS = ("SW", "NW", "SE", "NE")
_ORIGIN_TAG = "primwright_origin"  # which a simulator passes over


def read_layout(control: Element) -> dict[str, tuple[Pair, Pair | None]]:
    """Each region's south-west corner and size, by folder."""
    cells = {
        folder.strip(): ((column, row), _size(region))
        for row, line in enumerate(control.iterfind("regions/row"))
        for column, region in enumerate(line.iterfind("region"))
        if (folder := region.findtext("dir"))
    }
    if not cells:
        return {"": ((0, 0), _size(control.find("region_info")))}
    if len(cells) > MAX_REGIONS:
        raise LimitError(f"it lists more regions than the limit of {MAX_REGIONS:,}. Save them in parts")
    pitch_x, pitch_y = _pitch([(cell, size or (REGION_SIDE, REGION_SIDE)) for cell, size in cells.values()])
    return {folder: ((x * pitch_x, y * pitch_y), size) for folder, ((x, y), size) in cells.items()}


def read_origin(control: Element) -> Vector:
    """Where the region's corner lay in the scene, if the export moved a build into the region."""
    text = control.findtext(_ORIGIN_TAG)
    if text is None:
        return ORIGIN
    if not re.fullmatch(r"(-?[0-9]{1,9},){2}-?[0-9]{1,9}", text.strip()):
        raise FileError(f"{_ORIGIN_TAG} is not three whole numbers. Correct it, or remove it")
    return tuple(map(float, text.split(",")))


def write_origin(control: Element, origin: Vector) -> None:
    set_fields(control, {_ORIGIN_TAG: ",".join(str(round(at)) for at in origin)})


def _pitch(cells: Sequence[tuple[Pair, Pair]]) -> Pair:
    """A cell is 256 m, and a larger region is followed by gaps. Where it is not, a cell is a whole region."""
    for (first, first_size), (second, second_size) in itertools.combinations(cells, 2):
        if all(
            -second_size[axis] < (second[axis] - first[axis]) * REGION_SIDE < first_size[axis]
            for axis in (0, 1)
        ):
            return max(size[0] for _, size in cells), max(size[1] for _, size in cells)
    return REGION_SIDE, REGION_SIDE


def _size(region: Element | None) -> Pair | None:
    text = None if region is None else region.findtext("size_in_meters")
    if not text:
        return None
    sides = [int(side) for side in text.split(",") if side.strip().isdecimal() and len(side) < 20]
    if len(sides) != 2 or not all(0 < side <= LARGEST_SIDE for side in sides):
        raise FileError(
            f"the region's size, {text!r:.40}, is not two sides of up to {LARGEST_SIDE:,} m. Correct it"
        )
    return sides[0], sides[1]


def read_settings(settings: Element) -> tuple[float, Ground]:
    """The water's height, and the ground."""

    def height(path: str, default: float) -> float:
        text = settings.findtext(path)
        try:
            value = number(text) if text else default
        except ValueError as error:
            raise FileError(f"{path} is not a number. Save the archive again") from error
        return value if math.isfinite(value) else default

    usual = Ground()
    textures, materials = (
        tuple((settings.findtext(f"GroundTextures/{kind}{n}") or NO_ID).strip().lower() for n in range(1, 5))
        for kind in ("Texture", "PBR")
    )
    return height("Terrain/WaterHeight", 20), Ground(
        textures,
        tuple(height(f"GroundTextures/ElevationLow{corner}", usual.low[0]) for corner in _CORNERS),
        tuple(height(f"GroundTextures/ElevationHigh{corner}", usual.high[0]) for corner in _CORNERS),
        materials,
    )


def settings_element(region: Region) -> Element:
    ground = region.ground
    fields = {
        "General": {"AgentLimit": 40, "ObjectBonus": 1},
        "GroundTextures": {
            **{f"Texture{n}": texture for n, texture in enumerate(ground.textures, 1)},
            **{f"PBR{n}": key for n, key in enumerate(ground.materials, 1) if key != NO_ID},
            **{f"ElevationLow{corner}": low for corner, low in zip(_CORNERS, ground.low, strict=True)},
            **{f"ElevationHigh{corner}": high for corner, high in zip(_CORNERS, ground.high, strict=True)},
        },
        "Terrain": {"WaterHeight": 20 if region.water_height is None else region.water_height},
    }
    return new_element("RegionSettings", fields)


def loadable(data: bytes) -> bytes:
    return indented_bytes(parse_document(data)) if _UNINDENTED.match(data) else data


def with_water(settings: bytes, height: float | None) -> bytes:
    """The document itself, unless the water has been moved."""
    try:
        if height is None or math.isclose(height, read_settings(parse_document(settings))[0], abs_tol=1e-3):
            return loadable(settings)
    except FileError:  # it was skipped as damaged
        return settings
    return indented_bytes(
        set_fields(parse_document(settings, exact=True), {"Terrain": {"WaterHeight": height}})
    )


def control_element(plots: Sequence[Plot], time: int, archive_id: str) -> Element:
    """With more than one plot, their corners are multiples of 256 m from the origin."""
    major, minor = ("1", "0") if len(plots) > 1 else ("0", "8")
    control = Element("archive", major_version=major, minor_version=minor)
    set_fields(control, {"creation_info": {"datetime": time, "id": archive_id}, "assets_included": "True"})
    if len(plots) == 1:
        return set_fields(control, {"region_info": _region_info(plots[0])})
    cells = {(plot.corner[0] // REGION_SIDE, plot.corner[1] // REGION_SIDE): plot for plot in plots}
    table = SubElement(control, "regions")
    for y in range(max(y for _, y in cells) + 1):
        row = SubElement(table, "row")
        for x in range(max(x for x, _ in cells) + 1):
            cell = SubElement(row, "region")
            if plot := cells.get((x, y)):
                key = str(uuid5(UUID(archive_id), plot.folder))
                set_fields(cell, {"id": key, "dir": plot.folder, **_region_info(plot)})
    return control


def _region_info(plot: Plot) -> dict[str, str]:
    return {
        "is_megaregion": "False",
        "size_in_meters": "{},{}".format(*plot.size or (REGION_SIDE, REGION_SIDE)),
    }
