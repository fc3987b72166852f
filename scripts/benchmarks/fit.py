"""Fit, beside Blender's Shrinkwrap modifier, measured on exported and re-imported maps."""

import argparse
import itertools
import time
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import in_blender, peak_megabytes, print_table

MOST_SECONDS, MOST_FOLDED = 10, 1


def main(options: argparse.Namespace) -> None:
    header = ["Shape", "Triangles", "Best shrinkwrap RMS / worst %", "Fit RMS / worst %", "Target"]
    print_table("Fit at 64 x 64", [*header, "Folded %", "CPU s"], in_blender(compare))
    header = ["Shape", "Options", "Map", "High RMS %", "Medium RMS %", "Low RMS %", "Lowest RMS %", "CPU s"]
    print_table("Fit's options", header, in_blender(vary))
    header = [
        "Shape",
        "Max Sculpts",
        "Sculpts",
        "RMS %",
        "Over that of the first",
        "Seen RMS / worst %",
        "Cracks %",
        "CPU s",
    ]
    print_table(
        "Fit on a budget", header, in_blender(spend, options.samples and str(options.samples.resolve()))
    )
    print_table("Fit of a dense mesh", ["Triangles", "RMS %", "CPU s", "Peak MB"], [in_blender(dense)])


def compare() -> list[list[Any]]:
    from scripts.fit_judge import TARGETS, judge, through_file, world_triangles
    from scripts.fit_shapes import SHAPES
    from scripts.session import start_empty

    rows = []
    for name, make in SHAPES.items():
        start_empty()
        source = make()
        triangles = world_triangles(source)
        sculpt, seconds = _fit(source)
        fit = judge(triangles, through_file(sculpt))
        wraps = _shrinkwraps(source, triangles, sculpt.data.sculpt.stitching)
        wrap = judge(
            triangles,
            min(wraps, key=lambda each: judge(triangles, each, 2000)),
        )
        target = "{} / {}".format(*TARGETS[name]) if name in TARGETS else ""
        limits = (*TARGETS.get(name, (100, 100)), MOST_FOLDED, MOST_SECONDS)
        if any(value > limit for value, limit in zip((*fit, seconds), limits, strict=True)):
            target += " MISSED"
        distances = [f"{each.rms:.3f} / {each.worst:.2f}" for each in (wrap, fit)]
        rows.append([name, f"{len(triangles):,}", *distances, target, f"{fit.folded:.2f}", f"{seconds:.1f}"])
    return rows


def vary() -> list[list[Any]]:
    from scripts.fit_judge import judge, through_file, world_triangles
    from scripts.fit_shapes import SHAPES
    from scripts.session import start_empty

    rows = []
    for name, options in itertools.product(
        ("Suzanne, subdivided", "Knot"), ({}, {"favor_lods": 1}, {"map_size": "AUTO"})
    ):
        start_empty()
        source = SHAPES[name]()
        triangles = world_triangles(source)
        sculpt, seconds = _fit(source, **options)
        errors = [
            judge(triangles, through_file(sculpt, lod), 10_000).rms
            for lod in ("HIGH", "MEDIUM", "LOW", "LOWEST")
        ]
        chosen = ", ".join(f"{key}={value}" for key, value in options.items())
        size = "{} x {}".format(*sculpt.data.sculpt.map.size)
        rows.append([name, chosen, size, *(f"{error:.3f}" for error in errors), f"{seconds:.1f}"])
    return rows


def spend(samples: str | None) -> list[list[Any]]:
    import bpy
    import numpy as np

    from scripts import fit_shapes as shapes
    from scripts.fit_judge import as_seen, judge, through_file, world_triangles
    from scripts.session import start_empty

    cases = {
        "Suzanne, plain": (shapes.closed_suzanne, (1, 4)),
        "Suzanne, subdivided": (lambda: shapes.closed_suzanne(levels=2), (1, 4, 8)),
        "Suzanne with eyes": (shapes.suzanne, (1, 4)),
        "Suzanne with eyes, subdivided": (shapes.smooth_suzanne, (1, 4)),
        "Figure": (shapes.figure, (1, 6)),
        "Letter 8": (lambda: shapes.letter("8"), (0,)),
        "Cage": (shapes.cage, (0, 8)),
    }
    if samples:
        cases["Robot's head"] = (lambda: shapes.robot_head(Path(samples)), (0, 5, 8))
    rows = []
    for name, (make, budgets) in cases.items():
        errors = []
        for budget in budgets:
            start_empty()
            triangles = world_triangles(source := make())
            seconds = _fit(source, max_sculpts=budget)[1]
            sculpts = bpy.context.selected_objects
            result = np.concatenate([through_file(sculpt) for sculpt in sculpts])
            errors.append(judge(triangles, result).rms)
            seen = as_seen(triangles, result)
            figures = (
                f"{errors[-1]:.3f}",
                f"{errors[-1] / errors[0]:.2f}",
                f"{seen.rms:.3f} / {seen.worst:.2f}",
            )
            rows.append([name, budget, len(sculpts), *figures, f"{seen.cracks:.2f}", f"{seconds:.1f}"])
    return rows


def dense() -> list[Any]:
    from scripts.fit_judge import judge, through_file, world_triangles
    from scripts.fit_shapes import rock

    source = rock(subdivisions=8)
    sculpt, seconds = _fit(source)
    peak = peak_megabytes()
    triangles = world_triangles(source)
    return [
        f"{len(triangles):,}",
        f"{judge(triangles, through_file(sculpt)).rms:.3f}",
        f"{seconds:.1f}",
        f"{peak:.0f}",
    ]


def _fit(source: Any, **options: Any) -> tuple[Any, float]:
    import bpy

    bpy.context.view_layer.objects.active = source
    start = time.process_time()
    bpy.ops.object.sculpt_fit(**options)
    return bpy.context.object, time.process_time() - start


def _shrinkwraps(source: Any, triangles: Any, stitching: str) -> list[Any]:
    """Six ways to wrap a grid of the same size round `source`, each rounded to bytes."""
    import bpy
    import numpy as np
    from mathutils import Matrix

    from scripts.fit_judge import world_triangles

    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    half = (high - low) / 2
    results = []
    for radii, methods in itertools.product(
        (np.full(3, np.linalg.norm(half)), half * 3**0.5),
        (["NEAREST_SURFACEPOINT"], ["PROJECT"], ["PROJECT", "NEAREST_SURFACEPOINT"]),
    ):
        if stitching == "TORUS":
            bpy.ops.mesh.primitive_torus_add(
                major_segments=32, minor_segments=32, major_radius=0.6, minor_radius=0.4
            )
            bpy.context.object.data.transform(Matrix.Rotation(np.pi / 2 * (half.argmin() == 1), 4, "X"))
        else:
            bpy.ops.mesh.primitive_uv_sphere_add(segments=32, ring_count=32)
        cage = bpy.context.object
        cage.data.transform(Matrix.LocRotScale((low + half).tolist(), None, radii.tolist()))
        for method in methods:
            modifier = cage.modifiers.new("Shrinkwrap", "SHRINKWRAP")
            modifier.target, modifier.wrap_method, modifier.use_negative_direction = source, method, True
        wrapped = world_triangles(cage)
        least, step = wrapped.min(axis=(0, 1)), np.ptp(wrapped, axis=(0, 1)) / 255
        results.append(least + np.rint((wrapped - least) / step) * step)
    return results
