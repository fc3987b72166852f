"""Texture animation as formulas in time, of the simple kind that Blender's drivers run without Python."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .face_settings import Animation, FaceSettings


class Formula(NamedTuple):
    text: str
    first: float  # its value at the start

    def scaled(self, factor: float, shift: float) -> "Formula":
        return Formula(f"{self.text}*{factor:.9g}{shift:+.9g}", self.first * factor + shift)


Amount = Formula | float


def counter(animation: Animation, seconds: str) -> Formula:
    """The frame, angle or scale that has been reached."""
    count, step = animation.length or max(animation.columns * animation.rows, 1), int(not animation.smooth)
    period = max(2 * count - step * (1 + animation.loop), 1) if animation.ping_pong else count
    text = f"{seconds}*{animation.rate:.9g}"
    text = f"fmod({text},{period:.9g})" if animation.loop else f"min({text},{period - 1:.9g})"
    if step:
        text = f"min(floor({text}+0.01),{period - 1:.9g})"
    first = 0 if animation.loop and not step else min(0, period - 1)
    if animation.ping_pong:
        last = max(count - step, 0)
        text = f"({last:.9g}-abs({text}-{last:.9g}))"
    shift = animation.start + (count - step) * animation.reverse + step / 2
    text = f"({shift:.9g}{'-' if animation.reverse else '+'}{text})"
    first = shift + (-first if animation.reverse else first)
    return Formula(f"floor{text}", math.floor(first)) if step else Formula(text, first)


def scale_and_shift(face: FaceSettings, count: Formula) -> tuple[list[Amount], list[Amount]]:
    """For each axis, what takes the face's placed UVs to the animated ones. Not for ROTATE."""
    animation, (_, repeats, offset, _) = face.animation, face.placement
    assert animation
    middles = [(0.5 + shift) / repeat for shift, repeat in zip(offset, repeats, strict=True)]
    if animation.kind == "SCALE":
        return (
            [count.scaled(1 / repeat, 0) for repeat in repeats],
            [count.scaled(-middle, 0.5 + shift) for middle, shift in zip(middles, offset, strict=True)],
        )
    columns, rows = animation.columns, animation.rows
    if not (columns and rows):
        return [1.0, 1.0], [count.scaled(1, -offset[0]), -offset[1]]
    column = Formula(f"fmod({count.text},{columns})", math.fmod(count.first, columns))
    row = Formula(f"trunc({count.text}/{columns})", math.trunc(count.first / columns))
    return [1 / (columns * repeats[0]), 1 / (rows * repeats[1])], [
        column.scaled(1 / columns, (0.5 - middles[0]) / columns),
        row.scaled(-1 / rows, 1 - (0.5 + middles[1]) / rows),
    ]


def fit_one_prim(animations: Sequence[object]) -> bool:
    """Whether a prim can show these, one or None for each face. It has one animation, on one face or all."""
    running = [each for each in animations if each]
    return len(running) < 2 or running == running[:1] * len(animations)
