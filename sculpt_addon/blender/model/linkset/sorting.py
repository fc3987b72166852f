"""Sorting what an import brings into collections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import bpy
from bpy.types import Collection

from ....formats.linkset.model import PLANT_CODES, Build, Linkset, Region
from ....formats.terrain import REGION_SIDE
from ..part import names
from ..types import Object

_KINDS = _LAND, _LINKSETS, _PRIMS, _PLANTS, _SKY = "land", "linksets", "single prims", "plants", "sky"
_SKY_HEIGHT = 400  # metres. The viewer's land tools reach 255, and towers stand on that
_MOST_LOOSE = 10  # linksets of a file that is no region
_UNNAMED = Region("Region").name


def in_collections(
    stem: str, build: Build, regions: Sequence[Region], objects: Sequence[Object]
) -> Iterator[Collection]:
    """One for each region, with one inside for each kind of thing. `objects` are from `create_objects`."""
    if not regions and len(build.linksets) <= _MOST_LOOSE:
        return
    sorted_: dict[int, dict[str, list[Object]]] = defaultdict(lambda: defaultdict(list))
    counts = [len(linkset.parts) + (len(linkset.parts) > 1) for linkset in build.linksets]
    remaining = iter(objects)
    for obj in islice(remaining, len(objects) - sum(counts)):
        sorted_[_region_at((obj.parent or obj).location[:], regions)][_LAND].append(obj)
    for linkset, count in zip(build.linksets, counts, strict=True):
        sorted_[_region_at(linkset.position, regions)][_kind(linkset)] += islice(remaining, count)
    for number, kinds in sorted(sorted_.items()):
        name = regions[number].name if regions and regions[number].name != _UNNAMED else stem
        yield (whole := bpy.data.collections.new(names.shown(name)))
        for kind in filter(kinds.get, _KINDS):
            part = whole
            if len(kinds) > 1:
                whole.children.link(part := bpy.data.collections.new(f"{names.shown(name, 20)} {kind}"))
            for obj in kinds[kind]:
                part.objects.link(obj)


def _kind(linkset: Linkset) -> str:
    if linkset.position[2] > _SKY_HEIGHT:
        return _SKY
    if linkset.parts[0].extras.pcode in PLANT_CODES:
        return _PLANTS
    return _LINKSETS if len(linkset.parts) > 1 else _PRIMS


def _region_at(position: Sequence[float], regions: Sequence[Region]) -> int:
    """The number of the region that the point is in, or nearest to."""

    def distance(number: int) -> float:
        region = regions[number]
        sides = zip(position, region.corner, region.size or (REGION_SIDE,) * 2, strict=False)
        return sum(max(low - at, at - low - side + 1e-3, 0) for at, low, side in sides)

    return min(range(len(regions)), key=distance) if len(regions) > 1 else 0
