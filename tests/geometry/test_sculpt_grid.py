import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.geometry.sculpt.bake import bake_points, choose_box, paint_map, resized
from sculpt_addon.geometry.sculpt.grid import Grid, layout
from sculpt_addon.geometry.sculpt.sampling import Sheet
from sculpt_addon.geometry.sculpt.sculpt_map import SculptMap, lossless_size, upload_side
from sculpt_addon.geometry.sculpt.stitching import guess_stitching
from tests.viewer_sculpts import DATA, MAPS, STITCHINGS, load, viewer_bytes

sides = st.sampled_from([8, 16, 32, 64, 128, 256, 512])
grids = st.builds(Grid, sides, sides, st.sampled_from(STITCHINGS), mirror=st.booleans(), invert=st.booleans())
seeds = st.integers(0, 2**32)


def noise(grid, seed):
    return np.random.default_rng(seed).integers(0, 256, (grid.height, grid.width, 3), np.uint8)


@given(grids, seeds)
def test_painted_bytes_are_the_ones_the_viewer_reads(grid, seed):
    values = viewer_bytes(noise(grid, seed), grid.stitching)
    np.testing.assert_array_equal(viewer_bytes(paint_map(values, grid), grid.stitching), values)


@given(grids, seeds)
def test_shrinking_to_a_lossless_size_keeps_full_detail(grid, seed):
    sculpt = SculptMap(noise(grid, seed), grid.stitching)
    small = resized(sculpt, *lossless_size(grid.width, grid.height))
    assert small.pixels[..., 0].size <= 16384
    np.testing.assert_array_equal(*(viewer_bytes(each.pixels, grid.stitching) for each in (small, sculpt)))


@given(grids, seeds, st.sampled_from(["FIT", "PROPORTIONS", "CENTER"]), st.floats(1e-3, 1e3), st.booleans())
def test_no_point_moves_more_than_half_a_step(grid, seed, mode, scale, is_flat):
    points = grid.read(np.random.default_rng(seed).normal(1, 1, (grid.height, grid.width, 3))) * (
        scale,
        1,
        not is_flat,
    )
    sculpt = bake_points(points, grid, choose_box(points, mode))
    error = np.abs(sculpt.points() * sculpt.size + sculpt.center - points)
    assert (error <= np.array(sculpt.size) / 509.99).all()


@given(grids, seeds)
def test_sampling_a_grid_gives_its_points_whatever_the_order_of_its_triangles(grid, seed):
    points, welded = grid.read(noise(grid, seed)) / 255, layout(grid)
    surface = welded.with_points(points)
    triangles = np.random.default_rng(seed).permutation(surface.triangle_corners())
    sheet = Sheet(surface.positions[surface.corners[triangles]], welded.coordinates[triangles, :2])
    sheet.check()
    np.testing.assert_allclose(sheet.sample(*grid.shape), points, atol=1e-6)


def test_upload_sizes():
    sides = {1: 4, 7: 4, 8: 8, 100: 64, 112: 64, 113: 128, 120: 128, 2048: 2048, 5000: 2048}
    assert {side: upload_side(side) for side in sides} == sides


@pytest.mark.parametrize("quality", [None, 75])
@pytest.mark.parametrize(
    ("name", "stitching"),
    [
        ("blob-128x32", "SPHERE"),
        ("blob-16x64", "SPHERE"),
        ("doughnut-128x128", "TORUS"),
        ("doughnut-16x256", "TORUS"),
        ("sheet-16x16", "PLANE"),
        ("sheet-256x16", "PLANE"),
        ("vase-32x32", "CYLINDER"),
        ("vase-8x512", "CYLINDER"),
    ],
)
def test_stitching_is_judged_through_lossy_compression(name, stitching, quality):
    file = io.BytesIO()
    Image.open(MAPS / f"{name}.png").save(file, "JPEG" if quality else "PNG", quality=quality)
    assert guess_stitching(load(file)) == stitching


def test_a_post_whose_columns_repeat_its_corners_is_closed():
    assert guess_stitching(load(DATA / "cases/square-post.png")) == "SPHERE"


@pytest.mark.parametrize(
    ("corners", "stitching"),
    [
        ([(0, 0), (255, 0), (128, 255)], "CYLINDER"),
        ([(0, 0), (255, 0), (255, 255), (0, 255)], "CYLINDER"),
        ([(64, 0), (191, 0), (255, 128), (191, 255), (64, 255), (0, 128)], "CYLINDER"),
        ([(0, 0), (255, 0)], "PLANE"),
        ([(0, 0), (255, 0), (255, 255)], "PLANE"),
        ([(0, 0), (85, 0), (85, 128), (170, 128), (170, 255), (255, 255)], "PLANE"),
    ],
    ids=["triangle", "square", "hexagon", "wall", "corner", "stairs"],
)
def test_walls_with_sharp_corners_are_closed_only_if_they_come_round(corners, stitching):
    pixels = np.zeros((64, 64, 3), np.uint8)
    pixels[..., :2] = np.array(corners)[np.arange(64) * len(corners) // 64]
    pixels[..., 2] = np.arange(64)[:, None] * 4
    assert guess_stitching(pixels) == stitching
