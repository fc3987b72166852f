"""Elevation files: a crop of a huge one and a set of tiles, each beside one file, and every format."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from scripts.benchmarks.harness import against, in_blender, peak_megabytes, print_table, seconds
from sculpt_addon.formats.terrain.gdal import gdal
from tests.elevation_files import SOUTH, UTM, WEST, write_raster, write_zip
from tests.terrains import fractal

HUGE, SIDE, BLOCK = 40_000, 2000, 256
PACKING = {"tiled": True, "blockxsize": BLOCK, "blockysize": BLOCK, "compress": "deflate", "zlevel": 1}


def main(options: argparse.Namespace) -> None:
    ground = (fractal(SIDE) * 4).astype(np.int16)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = write_raster(folder / "small.tif", ground, step=1, **PACKING)
        centre = f"{WEST + 21_000}, {SOUTH + 23_000}"
        crop = {"crop": "CENTER", "crop_coordinates": "FILE", "crop_center": centre, "crop_width": SIDE}
        cases = {
            "One file of that size": ([small], {}),
            f"A crop of {HUGE:,} x {HUGE:,}": ([_write_huge(folder / "huge.tif", ground)], crop),
            "64 tiles, as one ground": (tiles := _write_tiles(folder, ground), {}),
            "64 tiles, as pieces": (tiles, {"tiles": "PIECES"}),
        }
        _compare(cases)
        _formats(folder, ground)


def _write_huge(path: Path, ground: np.ndarray) -> Path:
    """Every block is written. Far from the crop they are level, to spare the disk."""
    with gdal() as rasterio:
        place = {"crs": UTM, "transform": rasterio.Affine(1, 0, WEST, 0, -1, SOUTH + HUGE), "bigtiff": "yes"}
        with rasterio.open(path, "w", "GTiff", HUGE, HUGE, 1, dtype="int16", **place, **PACKING) as file:
            file.write(np.tile(ground[::-1], (3, 3)), 1, window=((14_000, 20_000), (18_000, 24_000)))
    return path


def _write_tiles(folder: Path, ground: np.ndarray) -> list[Path]:
    side = SIDE // 8
    corners = [(x, y) for x in range(0, SIDE, side) for y in range(0, SIDE, side)]
    return [
        write_raster(
            folder / f"{x} {y}.tif", ground[y : y + side, x : x + side], WEST + x, SOUTH + y, 1, **PACKING
        )
        for x, y in corners
    ]


def _compare(cases: dict[str, tuple[list[Path], dict[str, Any]]]) -> None:
    rows = []
    for stage, work in (("Reading", read), ("Whole import", imported)):
        runs = [
            [in_blender(work, list(map(str, paths)), given) for paths, given in cases.values()]
            for _ in range(3)
        ]
        medians = np.median(runs, axis=0)
        for name, (spent, peak), shares in zip(cases, medians, medians / medians[0], strict=True):
            ratios = [against(share, 1.25) if "crop" in name else f"{share:.2f}" for share in shares]
            rows.append([stage, name, f"{spent:.2f}", ratios[0], f"{peak:,.0f}", ratios[1]])
    header = ["Stage", "From", "CPU seconds", "Ratio", "Peak MB", "Ratio"]
    print_table(f"{SIDE:,} x {SIDE:,} samples from tiled GeoTIFFs, with the loading of GDAL", header, rows)


def _formats(folder: Path, ground: np.ndarray) -> None:
    kinds = {"a.tif": "GTiff", "a.bil": "EHdr", "a.img": "HFA", "a.asc": "AAIGrid", "a.xyz": "XYZ"}
    paths = [write_raster(folder / name, ground, driver=driver) for name, driver in kinds.items()]
    paths.append(write_zip(folder / "a.tif.zip", paths[:1]))
    rows = []
    for path in paths:
        ours, theirs = in_blender(beside_rasterio, str(path))
        rows.append([path.name[1:], f"{path.stat().st_size / 1e6:.0f}", f"{ours:.2f}", f"{theirs:.2f}"])
    header = ["File", "MB", "CPU seconds", "rasterio alone"]
    print_table(f"Reading {SIDE:,} x {SIDE:,} samples", header, rows)


def read(paths: list[str], given: dict[str, Any]) -> tuple[float, float]:
    from sculpt_addon.blender.features.batch.operators import filled
    from sculpt_addon.blender.features.terrain.reading import read_height_fields
    from sculpt_addon.report import Report

    def work() -> None:
        (elevation,) = read_height_fields(list(map(Path, paths)), options, Report())
        assert elevation.values.shape == (SIDE, SIDE) and np.ptp(elevation.values) > 0

    options = filled("import_mesh.height_field", given)
    return seconds(work, clock=time.process_time), peak_megabytes()


def imported(paths: list[str], given: dict[str, Any]) -> tuple[float, float]:
    import bpy

    chosen = {"directory": str(Path(paths[0]).parent), "files": [{"name": Path(path).name} for path in paths]}
    spent = seconds(lambda: bpy.ops.import_mesh.height_field(**chosen, **given), clock=time.process_time)
    return spent, peak_megabytes()


def beside_rasterio(path: str) -> tuple[float, float]:
    with gdal() as rasterio:
        address = f"zip://{path}!a.tif" if path.endswith(".zip") else path
        theirs = seconds(lambda: rasterio.open(address).read(1), clock=time.process_time)
    return read([path], {})[0], theirs
