"""Which files make one ground."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ...geometry.terrain import mosaic
from ...geometry.terrain.window import Window
from . import coordinates, numbered
from .crop import Crop
from .elevation import Source
from .joining import Tile, on_one_grid

_EMPTIEST = 9  # tiles are one ground if the rectangle round them is at most this many times their area
_ALIKE = 0.9  # of two tiles' area: with this much in common, they are two surveys of one place


def families(sources: list[Source]) -> list[list[Source]]:
    """The sets of tiles that can be put on one grid."""
    return [*_by_coordinates(sources), *_by_numbers(sources)]


def groups(family: list[Source], crop: Crop | None) -> list[tuple[list[Source], bool]]:
    """Of tiles with coordinates: those that make one ground each, and whether that is an outlier."""
    if crop and crop.points and family[1:]:
        family = [source for source in family if _is_near(crop, source)] or family
    if not family[1:]:
        return [(family, False)]
    return [
        ([tile.source for tile in cluster], number > 0)
        for layer in _layers(on_one_grid(family))
        for number, cluster in enumerate(_clusters(layer))
    ]


def _by_coordinates(sources: list[Source]) -> list[list[Source]]:
    """Where only some files of a set came with a .prj file, the rest are taken to share it."""
    places = [(source, source.place) for source in sources if source.place]
    systems = {place.crs for _, place in places} - {""}
    usual = systems.pop() if len(systems) == 1 else ""
    usual = "" if coordinates.is_angular(usual) else usual
    families = defaultdict(list)
    for source, place in places:
        crs = place.crs or (usual if places[1:] else "")
        world = coordinates.degrees_for(crs) if coordinates.is_on_globe(crs) else crs
        families[world].append(replace(source, place=place._replace(crs=crs)))
    return list(families.values())


def _by_numbers(sources: list[Source]) -> list[list[Source]]:
    """Two files with the same numbers, from two folders, are of different sets."""
    families: dict[Hashable, list[Source]] = defaultdict(list)
    seen: Counter = Counter()
    for source in sources:
        if not source.place and (numbers := numbered.numbers_of(source.entry.path)):
            families[numbers[0], seen[numbers]].append(source)
            seen[numbers] += 1
    return list(families.values())


def _is_near(crop: Crop, source: Source) -> bool:
    """With a sample to spare, for the ground between two tiles."""
    assert source.place
    wanted = crop.window(source.place, source.window)
    return bool(wanted and mosaic.overlap(wanted, Window(-1, -1, source.columns, source.rows)))


def _layers(placed: list[Tile]) -> list[list[Tile]]:
    """Two surveys of one place, such as the treetops and the bare ground, are two grounds."""
    placed = sorted(placed, key=lambda tile: str(tile.source.entry.path))
    boxes = _boxes(placed)
    areas = np.prod(boxes[:, 2:] - boxes[:, :2], axis=1)
    depths = np.zeros(len(placed), np.int64)
    for number, box in enumerate(boxes):
        sides = np.minimum(boxes[:number, 2:], box[2:]) - np.maximum(boxes[:number, :2], box[:2])
        alike = sides.clip(0).prod(axis=1) > _ALIKE * np.maximum(areas[:number], areas[number])
        depths[number] = np.count_nonzero(alike)
    return [[placed[k] for k in np.flatnonzero(depths == depth)] for depth in np.unique(depths)]


def _clusters(placed: list[Tile]) -> list[list[Tile]]:
    """They are parted at their widest gap until no ground is mostly empty."""
    boxes = _boxes(placed)
    spread = np.prod(boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0))
    if spread <= _EMPTIEST * np.prod(boxes[:, 2:] - boxes[:, :2], axis=1).sum():
        return [placed]
    order = np.argsort(boxes[:, :2], axis=0)
    starts, ends = (np.take_along_axis(sides, order, axis=0) for sides in (boxes[:, :2], boxes[:, 2:]))
    gaps = starts[1:] - np.maximum.accumulate(ends)[:-1]
    at, axis = np.unravel_index(gaps.argmax(), gaps.shape)
    if gaps[at, axis] <= 0:
        return [placed]
    halves = np.split(order[:, axis], [at + 1])
    return [cluster for half in halves for cluster in _clusters([placed[k] for k in half])]


def _boxes(placed: list[Tile]) -> np.ndarray:
    """(N, 4): the west, south, east and north sides of what each covers."""
    return np.add([tile.reach for tile in placed], (0, 0, 1, 1), dtype=np.float64)
