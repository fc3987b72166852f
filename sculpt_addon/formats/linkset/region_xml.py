"""The two small documents of a region archive: where its regions lie, and each one's settings."""

import itertools
import math
from collections.abc import Sequence
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element

from ...errors import FileError, LimitError
from .documents import add_elements
from .model import REGION_SIDE, Ground, Region
from .object_xml import number

Pair = tuple[int, int]
LARGEST_SIDE = 4096
MAX_REGIONS = 1024
_CORNERS = ("SW", "NW", "SE", "NE")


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
    textures = (settings.findtext(f"GroundTextures/Texture{n}") or usual.textures[0] for n in range(1, 5))
    return height("Terrain/WaterHeight", 20), Ground(
        tuple(texture.strip().lower() for texture in textures),
        tuple(height(f"GroundTextures/ElevationLow{corner}", usual.low[0]) for corner in _CORNERS),
        tuple(height(f"GroundTextures/ElevationHigh{corner}", usual.high[0]) for corner in _CORNERS),
    )


def settings_element(region: Region) -> Element:
    ground = region.ground
    fields = {
        "General": {"AgentLimit": 40, "ObjectBonus": 1},
        "GroundTextures": {
            **{f"Texture{n}": texture for n, texture in enumerate(ground.textures, 1)},
            **{f"ElevationLow{corner}": low for corner, low in zip(_CORNERS, ground.low, strict=True)},
            **{f"ElevationHigh{corner}": high for corner, high in zip(_CORNERS, ground.high, strict=True)},
        },
        "Terrain": {"WaterHeight": 20 if region.water_height is None else region.water_height},
    }
    return add_elements(Element("RegionSettings"), fields)


def control_element(regions: dict[str, Region], time: int, archive_id: str) -> Element:
    """`regions` by folder. With more than one, their corners are multiples of 256 m from the origin."""
    version = (
        {"major_version": "1", "minor_version": "0"}
        if len(regions) > 1
        else {"major_version": "0", "minor_version": "8"}
    )
    control = Element("archive", version)
    add_elements(control, {"creation_info": {"datetime": time, "id": archive_id}, "assets_included": "True"})
    if len(regions) <= 1:
        return add_elements(control, {"region_info": _region_info(next(iter(regions.values()), Region("")))})
    cells = {
        (region.corner[0] // REGION_SIDE, region.corner[1] // REGION_SIDE): folder
        for folder, region in regions.items()
    }
    table = add_elements(control, {"regions": {}})[-1]
    for y in range(max(y for _, y in cells) + 1):
        row = add_elements(table, {"row": {}})[-1]
        for x in range(max(x for x, _ in cells) + 1):
            folder = cells.get((x, y))
            fields = (
                {"id": uuid5(UUID(archive_id), folder), "dir": folder, **_region_info(regions[folder])}
                if folder
                else {}
            )
            add_elements(row, {"region": fields})
    return control


def _region_info(region: Region) -> dict[str, str]:
    return {
        "is_megaregion": "False",
        "size_in_meters": "{},{}".format(*region.size or (REGION_SIDE, REGION_SIDE)),
    }
