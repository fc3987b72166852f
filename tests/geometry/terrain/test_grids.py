import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.geometry.terrain import filters, raster
from sculpt_addon.geometry.terrain.simplify import simplify
from sculpt_addon.geometry.terrain.voids import fill_voids, mark_voids
from tests.terrains import fractal, heights_of

SIDES = st.integers(2, 50)


@given(rows=SIDES, columns=SIDES, share=st.floats(0, 1), seed=st.integers(0, 99))
def test_filling_keeps_what_is_known_and_digs_no_pit(rows, columns, share, seed):
    heights = fractal(rows, columns, seed)
    void = np.random.default_rng(seed).random(heights.shape) < share
    void[-1, 0] = False
    filled = fill_voids(np.where(void, np.nan, heights))
    assert np.array_equal(filled[~void], heights[~void])
    assert heights[~void].min() - 1e-3 <= filled.min() <= filled.max() <= heights[~void].max() + 1e-3


def test_a_wide_void_in_a_slope_is_filled_with_the_slope():
    slope = np.add.outer(np.arange(200.0), 2 * np.arange(300.0)).astype(np.float32)
    holed = slope.copy()
    holed[50:140, 70:200] = np.nan
    assert np.abs(fill_voids(holed) - slope).max() < 0.02 * np.ptp(slope[50:140, 70:200])


@pytest.mark.parametrize(
    "marker", [-32768, -32767, -20000, -9999, -99999, -999, 32767, 65535, 9999, -3.4e38, np.inf]
)
def test_untagged_markers_are_found(marker):
    heights = fractal(20)
    heights[3:5, 7] = marker
    mark_voids(heights)
    assert np.argwhere(np.isnan(heights)).tolist() == [[3, 7], [4, 7]]


def test_a_sea_floor_that_passes_through_a_marker_is_kept():
    depths = -np.arange(11000, dtype=np.float32).reshape(100, 110)
    mark_voids(depths)
    assert not np.isnan(depths).any()


def test_terraces_go_and_cliffs_stay():
    y, x = np.mgrid[:200, :260]
    true = 20 * np.exp(-((x - 100) ** 2 + (y - 90) ** 2) / 6000) + 100 * (x > 230)
    stepped = np.rint(true).astype(np.float32)
    smooth = filters.remove_terraces(stepped, filters.level_step(stepped))
    assert np.abs(smooth - stepped).max() <= 0.5 + 1e-5
    slope_errors = [np.diff((heights - true)[:, :200]).std() for heights in (stepped, smooth)]
    assert slope_errors[1] < slope_errors[0] / 10


@given(rows=SIDES, columns=SIDES, radius=st.integers(1, 70))
def test_a_blur_leaves_a_slope_alone(rows, columns, radius):
    slope = np.add.outer(np.arange(rows), 2 * np.arange(columns)).astype(np.float32)
    assert filters.blur(slope, radius) == pytest.approx(slope, abs=1e-3)


@given(rows=SIDES, columns=SIDES, seed=st.integers(0, 99))
def test_a_mesh_is_measured_from_above(rows, columns, seed):
    heights = fractal(rows, columns, seed)
    mesh = simplify(heights, 60)
    top = np.stack([mesh.columns, mesh.rows, heights[mesh.rows, mesh.columns]], axis=1).astype(float)
    points, faces = np.vstack([top, top - (0, 0, 5)]), np.vstack([mesh.faces, mesh.faces + len(top)])
    expected = heights_of(top, mesh.faces, heights.shape)
    assert raster.top_heights(points, faces, heights.shape) == pytest.approx(expected, abs=1e-6)
