"""Tiles that are placed only by the numbers in their names, such as land_x0_y1.r16.

Programs differ on whether Y counts north or south, and on whether neighbours repeat their edge. The heights
along the edges tell.
"""

import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ...geometry.terrain.window import Window
from .elevation import Source
from .globe import tile_numbers
from .place import Place

Cell = tuple[int, int]
_NUMBER = r"(-?\d{1,5})"
_NAMES = [re.compile(rf"(?<![a-z]){a}{_NUMBER}[_ -]?{b}{_NUMBER}(?!\d)", re.I) for a, b in ("xy", "yx")]
_PAIRS_COMPARED = 32
_CLEARLY = 0.7  # Y is taken to count north only if the edges fit this much better so
_NO_EVIDENCE = 0.6  # the misfit of level edges


def numbers_of(path: PurePath) -> tuple[Hashable, Cell] | None:
    """What the tiles of one set have in common, and this one's X and Y."""
    for pattern, order in zip(_NAMES, (1, -1), strict=True):
        if found := pattern.search(path.name):
            x, y = (int(number) for number in found.groups()[::order])
            return pattern.sub("", path.name).lower(), (x, y)
    if numbers := tile_numbers(path):
        return (numbers[0], path.suffix.lower()), numbers[1:]
    return None


def placed(family: list[Source], order: str) -> tuple[list[Source], str]:
    """With places that count in samples, and what was taken to be so."""
    tiles = {numbers[1]: tile for tile in family if (numbers := numbers_of(tile.entry.path))}
    eastward = list(_facing(tiles, (1, 0)))
    northward = list(_facing(tiles, (0, 1)))
    southward = list(_facing({(x, -y): tile for (x, y), tile in tiles.items()}, (0, 1)))
    counts_north = _misfit(northward) < _CLEARLY * _misfit(southward) if order == "AUTO" else order == "NORTH"
    if not counts_north:
        tiles = {(x, -y): tile for (x, y), tile in tiles.items()}
    is_odd = all(tile.columns % 2 and tile.rows % 2 for tile in tiles.values())
    shared = int(_repeats_edges(eastward + (northward if counts_north else southward), is_odd))
    across = _starts([(x, tile.columns - shared) for (x, _), tile in tiles.items()])
    along = _starts([(y, tile.rows - shared) for (_, y), tile in tiles.items()])
    sources = []
    for (x, y), tile in tiles.items():
        (west, width), (south, depth) = across[x], along[y]
        east, north = width / (tile.columns - shared), depth / (tile.rows - shared)
        origin = (west, south) if shared else (west + (east - 1) / 2, south + (north - 1) / 2)
        sources.append(replace(tile, place=Place(origin, (east, 0), (0, north))))
    facts = [f"Y counting {'north' if counts_north else 'south'}"] * bool(northward)
    return sources, " and ".join([*facts, "shared edges" if shared else "no shared edge"])


def _starts(lengths: list[tuple[int, int]]) -> dict[int, tuple[int, int]]:
    """Where each line of tiles starts, and how long it is. A coarser tile covers as much as the rest."""
    longest = dict(sorted(lengths))
    usual = max(longest.values())
    found, start, last = {}, 0, min(longest) - 1
    for number, length in longest.items():
        is_remainder = number in (min(longest), max(longest)) and len(set(lengths)) == len(longest)
        start += (number - last - 1) * usual
        found[number] = start, (length if is_remainder or 2 * length > usual else usual)
        start, last = start + found[number][1], number
    return found


def _facing(tiles: dict[Cell, Source], step: Cell) -> Iterator[np.ndarray]:
    """(3, N) for some pairs of neighbours: the first's last two lines and the second's first."""
    pairs = [
        (tile, tiles[x + step[0], y + step[1]])
        for (x, y), tile in tiles.items()
        if (x + step[0], y + step[1]) in tiles
    ]
    for first, second in pairs[:: len(pairs) // _PAIRS_COMPARED + 1]:
        east, north = first.window[2:]
        near = Window((east - 1) * step[0], (north - 1) * step[1], east, north)
        far = second.window._replace(**{"east" if step[0] else "north": 1})
        strips = [tile.read(window).values for tile, window in ((first, near), (second, far))]
        lines = [line for strip in strips for line in (strip.T if step[0] else strip)][:3]
        shares = np.linspace(0, 1, min(map(len, lines)))
        yield np.array([np.interp(shares, np.linspace(0, 1, len(line)), line) for line in lines])


def _steps(seams: list[np.ndarray]) -> tuple[float, float]:
    """The sum of the steps just inside the seams, and of those across them."""
    inside, across = sum((np.nansum(np.abs(np.diff(lines, axis=0)), axis=1) for lines in seams), np.zeros(2))
    return inside, across


def _misfit(seams: list[np.ndarray]) -> float:
    """Near 0 if the two sides rise and fall together, and above 1 if not. An island's sea matches any sea."""
    inside, across = _steps(seams)
    known = [lines[1][np.isfinite(lines[1])] for lines in seams]
    relief = sum(float(np.abs(edge - edge.mean()).sum()) for edge in known if len(edge))
    if relief + across <= 1e-3 * inside or relief + across + inside == 0:
        return _NO_EVIDENCE
    return across / (relief + inside) if relief + inside else math.inf


def _repeats_edges(seams: list[np.ndarray], on_level_ground: bool) -> bool:
    inside, across = _steps(seams)
    return on_level_ground if inside == across == 0 or across > 4 * inside else across < inside / 4
