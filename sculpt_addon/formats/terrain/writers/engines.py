"""What the terrain importers of game engines take, and what must be typed into them."""

from collections.abc import Callable
from typing import NamedTuple

from ....errors import ShapeError
from ..place import Pair
from .levels import Levels

_SLACK = 0.97  # losing so few samples is better than a size twice as large
_UNREAL_SPAN = 512  # centimetres from black to white at a Z scale of 1


class Engine(NamedTuple):
    name: str
    sides: tuple[int, ...]  # in samples, of a square
    endings: tuple[str, ...]
    starts_north: bool  # its first row, and its first row of tiles
    settings: Callable[[int, Pair, Levels], str]  # from a file's side, its cell and its levels

    def side_for(self, samples: int) -> int:
        return next((side for side in self.sides if side >= _SLACK * samples), self.sides[-1])

    def check_side(self, columns: int, rows: int) -> None:
        if columns != rows or columns not in self.sides:
            sides = ", ".join(map(str, self.sides))
            raise ShapeError(f"{self.name} takes squares of {sides} samples. Change Columns and Rows")


def _unity_settings(side: int, cell: Pair, levels: Levels) -> str:
    width, length = (step * (side - 1) for step in cell)
    return (
        f"Depth Bit 16, Resolution {side}, Byte Order Windows, no Flip Vertically, Terrain Size "
        f"X {width:.7g} Y {levels.white - levels.black:.7g} Z {length:.7g}, Position Y {levels.black:.7g}"
    )


def _unreal_settings(side: int, cell: Pair, levels: Levels) -> str:
    """Its heights count from the level 32768, in centimetres."""
    z_scale, middle = 100 * levels.step * 65536 / _UNREAL_SPAN, 100 * (levels.black + 32768 * levels.step)
    return (
        f"{side} x {side} samples, Scale X {100 * cell[0]:.7g} Y {100 * cell[1]:.7g} Z {z_scale:.7g}, "
        f"Location Z {middle:.7g}"
    )


ENGINES = {
    "UNITY": Engine(
        "Unity", (33, 65, 129, 257, 513, 1025, 2049, 4097), (".raw", ".r16"), False, _unity_settings
    ),
    "UNREAL": Engine(
        "Unreal", (127, 253, 505, 1009, 2017, 4033, 8129), (".r16", ".png", ".raw"), True, _unreal_settings
    ),
}
