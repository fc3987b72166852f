"""Terrain: simplification beside Delatin and Decimate, tiles, regions, and grids beside Grid + Displace."""

import argparse
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from scripts.benchmarks.harness import against, in_blender, peak_megabytes, print_table, seconds
from tests.terrains import fractal, heights_of

MEGAPIXEL = 1_000_000
LARGE_SIDE, LARGE_GIGABYTES = 6500, 12


def main(options: argparse.Namespace) -> None:
    grounds = {"Fractal 513": fractal(513), "Fractal 1025": fractal(1025), "Fractal 2049": fractal(2049)}
    cases = [("Fractal 1025", error) for error in (20, 5, 2)] + [
        ("Fractal 2049", error) for error in (20, 5, 2)
    ]
    small = [("Fractal 513", 10)]
    if options.samples:
        rgb = np.asarray(Image.open(options.samples / "terrain/rgb-tiles/fuji.png"))[::-1, :, :3]
        grounds["Fuji 512"] = (rgb @ (6553.6, 25.6, 0.1) - 10000).astype(np.float32)
        cases = [("Fuji 512", error) for error in (50, 20, 5)] + cases
        small.insert(0, ("Fuji 512", 20))
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: str(Path(folder) / f"{name}.r32") for name in grounds}
        for name, heights in grounds.items():
            heights.astype("<f4").tofile(paths[name])
        print_table(
            "Simplified terrain beside Delatin (CPU time; ours includes the import, Delatin's does not)",
            [
                "Ground",
                "Max error",
                "Delatin triangles",
                "Seconds",
                "Mode",
                "Triangles",
                "Time",
                "Measured error",
            ],
            [
                row
                for name, error in cases
                for row in _beside_delatin(name, grounds[name], paths[name], error)
            ],
        )
        print_table(
            "Simplified terrain beside Decimate, at the same number of triangles",
            ["Ground", "Triangles", "Method", "CPU seconds", "Worst error", "RMS error"],
            [
                [name, *row]
                for name, error in small
                for row in in_blender(beside_decimate, paths[name], error)
            ],
        )
        print_table(
            "Tiles and regions of Fractal 1025, beside the same work on the whole ground",
            ["Work", "CPU seconds", "Triangles"],
            in_blender(tiles_and_regions, paths["Fractal 1025"]),
        )
        _full_grids(Path(folder), grounds["Fractal 2049"])


def _beside_delatin(name: str, heights: np.ndarray, path: str, error: float) -> list[list[object]]:
    from pydelatin import Delatin

    theirs = len(Delatin(heights, max_error=error).triangles)
    their_time = seconds(lambda: Delatin(heights, max_error=error), 3, time.process_time)
    rows = []
    for mode, most, slowest in (("default", 0.6, 7), ("fast", 1.05, 5)):
        count, spent, worst = in_blender(simplified, path, error, mode == "fast")
        ratio = spent / their_time
        timing = against(ratio, slowest) if heights.size >= MEGAPIXEL else f"{ratio:.2f}"
        measured = f"{worst:.4f}"
        rows.append(
            [
                name,
                error,
                f"{theirs:,}",
                f"{their_time:.3f}",
                mode,
                against(count / theirs, most),
                timing,
                measured,
            ]
        )
    return rows


def _import(path: str, **options: Any) -> Any:
    import bpy

    bpy.ops.import_mesh.height_field(filepath=path, **options)
    return bpy.context.active_object


def _square(path: str) -> np.ndarray:
    heights = np.fromfile(path, "<f4")
    return heights.reshape(round(heights.size**0.5), -1)


def simplified(path: str, error: float, fast: bool) -> tuple[int, float, float]:
    import bpy

    from sculpt_addon.blender.core import meshes

    spent = seconds(lambda: _import(path, max_error=error, fast=fast), 3, time.process_time)
    surface, heights = meshes.read_surface(bpy.context.active_object.data), _square(path)
    faces = surface.corners.reshape(-1, 3)
    return (
        len(faces),
        spent,
        float(np.abs(heights_of(surface.positions, faces, heights.shape) - heights).max()),
    )


def beside_decimate(path: str, error: float) -> list[list[str]]:
    """Both at 60 m a sample, since Decimate's result depends on the proportions."""
    import bpy

    heights = _square(path)
    proportions = {"size": 60 * (len(heights) - 1), "z_scale": 1}
    our_time = seconds(lambda: _import(path, max_error=error, **proportions), 3, time.process_time)
    ours, theirs = bpy.context.active_object, _import(path, **proportions)
    theirs.modifiers.new("Decimate", "DECIMATE").ratio = len(ours.data.polygons) / len(theirs.data.polygons)
    their_time = seconds(lambda: bpy.ops.object.modifier_apply(modifier="Decimate"), 1, time.process_time)
    rows = []
    for method, obj, spent in (("Primwright", ours, our_time), ("Decimate", theirs, their_time)):
        inner = range(1, len(heights) - 1)
        hits = (
            (obj.ray_cast((60 * x, 60 * y, 4000), (0, 0, -1)), heights[y, x]) for y in inner for x in inner
        )
        errors = np.abs([hit[1].z - height for hit, height in hits if hit[0]])
        rms = np.sqrt(np.mean(errors**2))
        rows.append(
            [f"{len(obj.data.polygons):,}", method, f"{spent:.2f}", f"{errors.max():.1f}", f"{rms:.1f}"]
        )
    return rows


def tiles_and_regions(path: str) -> list[list[str]]:
    import bpy

    def split(tiles: int, levels: int) -> list[str]:
        _import(path, color_mode="NONE")
        options = {"split": (tiles, tiles), "levels": levels, "max_error": 5}
        spent = seconds(lambda: bpy.ops.object.terrain_split(**options), 1, time.process_time)
        made = [obj for obj in bpy.context.collection.objects if obj.data]
        counts = [
            sum(len(obj.data.polygons) for obj in made if levels == 1 or obj.name.endswith(f"LOD{level}"))
            for level in range(levels)
        ]
        bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
        work = f"Split into {tiles} x {tiles} within 5 m, {levels} level{'s' * (levels > 1)}"
        return [work, f"{spent:.2f}", " / ".join(f"{count:,}" for count in counts)]

    def export(work: str, **options: Any) -> list[str]:
        call = partial(bpy.ops.export_mesh.height_field, filepath=f"{path}.r32", **options)
        return [work, f"{seconds(call, 3, time.process_time):.2f}", ""]

    rows = [split(1, 1), split(4, 1), split(4, 3), split(16, 3)]
    _import(path, color_mode="NONE")
    return [*rows, export("Export as it is"), export("Export as a region of 256 m", region_size=256)]


def _full_grids(folder: Path, heights: np.ndarray) -> None:
    path = str(folder / "grid.png")
    Image.fromarray((heights * 65).astype(np.uint16)).save(path)
    their_time, their_peak = in_blender(grid_and_displace, path)
    rows = [["2,049", "Grid + Displace, applied", f"{their_time:.2f}", "", f"{their_peak:,.0f}", ""]]
    for faces in ("triangles", "quads"):
        spent, peak = sorted(in_blender(full_grid, path, faces == "quads") for _ in range(3))[1]
        shares = against(spent / their_time, 0.2), against(peak / their_peak, 1 / 3)
        rows.append(["2,049", f"Primwright, {faces}", f"{spent:.2f}", shares[0], f"{peak:,.0f}", shares[1]])
    if _gigabytes() >= LARGE_GIGABYTES:
        large = np.asarray(
            Image.fromarray(heights).resize((LARGE_SIDE, LARGE_SIDE), Image.Resampling.BILINEAR)
        )
        Image.fromarray((large * 65).astype(np.uint16)).save(path, compress_level=1)
        spent, peak = in_blender(full_grid, path, False)
        rows.append([f"{LARGE_SIDE:,}", "Primwright, triangles", f"{spent:.2f}", "", f"{peak:,.0f}", ""])
    header = ["Samples a side", "Method", "Seconds", "Share of the time", "Peak MB", "Share of the memory"]
    print_table("A full grid from a 16-bit PNG", header, rows)


def _gigabytes() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30


def full_grid(path: str, quads: bool) -> tuple[float, float]:
    return seconds(lambda: _import(path, quads=quads)), peak_megabytes()


def grid_and_displace(path: str) -> tuple[float, float]:
    import bpy

    def build() -> None:
        texture = bpy.data.textures.new("Heights", "IMAGE")
        texture.image = bpy.data.images.load(path)
        texture.image.colorspace_settings.name = "Non-Color"
        columns, rows = texture.image.size
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=columns - 1, y_subdivisions=rows - 1)
        displace = bpy.context.active_object.modifiers.new("Displace", "DISPLACE")
        displace.texture, displace.texture_coords = texture, "UV"
        bpy.ops.object.modifier_apply(modifier="Displace")

    return seconds(build), peak_megabytes()
