"""Loops: the spacing solver beside bisection, a slider's step, and how well a picture wraps."""

import math
import time
from typing import Any

from scripts.benchmarks.harness import against, in_blender, print_table, seconds

ACCURACY = 1e-5  # the spread of the gaps, as a share of one
FRAME = 0.016
STEPS = 25


def by_bisection(radii: tuple[float, float], count: int) -> list[float]:
    """Bisect for each piece's angle, inside a bisection for the gap. Only half the loop is walked."""
    a, b = radii

    def walk(gap: float) -> list[float]:
        angles = [0.0]
        for _ in range(count // 2):
            x, y = a * math.cos(angles[-1]), b * math.sin(angles[-1])
            low, high = angles[-1], angles[-1] + min(2 * gap / min(radii), math.pi)
            while (high - low) * max(radii) > ACCURACY * gap / 4:
                middle = (low + high) / 2
                is_short = math.hypot(a * math.cos(middle) - x, b * math.sin(middle) - y) < gap
                low, high = (middle, high) if is_short else (low, middle)
            angles.append((low + high) / 2)
        return angles

    low, high = 0.0, math.tau * max(radii) / count
    for _ in range(60):
        gap = (low + high) / 2
        half = walk(gap)
        angles = half + [math.tau - angle for angle in half[(count - 1) // 2 : 0 : -1]]
        if spread(radii, angles) <= ACCURACY:
            break
        is_short = 2 * b * math.sin(half[-1]) > gap * (count % 2) and half[-1] < math.pi
        low, high = (gap, high) if is_short else (low, gap)
    return angles


def spread(radii: tuple[float, float], angles: Any) -> float:
    points = [(radii[0] * math.cos(angle), radii[1] * math.sin(angle)) for angle in angles]
    gaps = list(map(math.dist, points, points[1:] + points[:1]))
    return (max(gaps) - min(gaps)) / max(gaps)


def solver_rows() -> list[list[str]]:
    from sculpt_addon.geometry.loop.spacing import Track, space

    def row(radii: tuple[float, float], count: int) -> list[str]:
        ours = seconds(lambda: space(Track(radii), count), 51, time.process_time)
        plain = seconds(lambda: by_bisection(radii, count), 5, time.process_time)
        spreads = spread(radii, space(Track(radii), count)), spread(radii, by_bisection(radii, count))
        ratio = against(ours / plain, 0.1) if count == 255 else f"{ours / plain:.2f}"
        cells = f"{ours * 1000:.2f}", f"{plain * 1000:.1f}", f"{plain / ours:.0f}", ratio
        return [f"{count} on {radii[0]}:{radii[1]}", *cells, *(f"{value:.0e}" for value in spreads)]

    return [row((2, 1), 48), row((2, 1), 255), row((10, 1), 255)]


def add_skirt(**settings: Any) -> Any:
    import bpy

    from scripts.session import start_empty

    start_empty()
    has_picture = settings.pop("picture", False)
    bpy.ops.object.prim_skirt_add(**settings)
    loop = bpy.context.object
    if has_picture:
        loop.prim_loop.picture = bpy.data.images.new("Picture", 64, 64)
    bpy.context.view_layer.update()
    return loop


def slider_row(label: str, settings: dict[str, Any], slider: str, start: float, step: float) -> list[str]:
    """A step of a slider, or a script's assignment. The scene is evaluated."""
    import bpy

    loop = add_skirt(count=100, **settings)
    values = (start + step * (n if slider != "count" else n % 2) for n in range(1, 1000))

    def slide() -> None:
        setattr(loop.prim_loop, slider, next(values))
        bpy.context.view_layer.update()

    def bare() -> None:
        for piece in children:
            piece.location, piece.rotation_euler = (0, 0, 1), (0, 0, 1)
        bpy.context.view_layer.update()

    whole = seconds(slide, STEPS, time.process_time)
    children = loop.children
    floor = seconds(bare, STEPS, time.process_time)
    return [label, against(whole * 1000, FRAME * 1000), f"{floor * 1000:.1f}"]


def mismatch_rows() -> list[list[str]]:
    cases = {
        "Cloth": {},
        "Cloth, flare 70°, overlap 0.3": {"flare": math.radians(70), "overlap": 0.3},
        "Cloth, back flare 45°": {"back_flare": math.radians(45)},
        "Cloth, bend 3 cm": {"bend": 0.03},
        "Cloth, poof 0.5": {"poof": 0.5},
        "Band": {"wrap": "BAND"},
    }
    return [
        [
            label,
            *(f"{add_skirt(picture=True, count=n, **case).prim_loop.mismatch * 1024:.2f}" for n in (24, 96)),
        ]
        for label, case in cases.items()
    ]


def main(options: Any) -> None:
    header = [
        "Pieces",
        "Solver, ms",
        "Bisection, ms",
        "Times faster",
        "Ratio",
        "Gaps' spread",
        "Bisection's spread",
    ]
    print_table("Equal straight-line gaps", header, in_blender(solver_rows))
    cases = [
        ("Flare, plain pieces", {"fit": False}, "flare", 0.3, 0.01),
        ("Count, plain pieces", {"fit": False}, "count", 100, 1),
        ("Flare, fitted panels", {}, "flare", 0.3, 0.01),
        ("Flare, fitted and wrapped", {"picture": True}, "flare", 0.3, 0.01),
        ("Count, fitted and wrapped", {"picture": True}, "count", 100, 1),
    ]
    header = ["Slider", "A step, ms", "Only moving 100 objects, ms"]
    print_table("A loop of 100 pieces", header, [in_blender(slider_row, *case) for case in cases])
    header = ["The ready skirt", "24 panels", "96 panels"]
    print_table(
        "In-world mismatch of a wrapped picture, in pixels of 1024", header, in_blender(mismatch_rows)
    )
