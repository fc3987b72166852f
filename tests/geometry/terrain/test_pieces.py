import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.terrain.grid import grid_surface
from sculpt_addon.geometry.terrain.seams import seam_normals
from sculpt_addon.geometry.terrain.simplify import simplify, simplify_levels, simplify_pieces
from sculpt_addon.geometry.terrain.window import Window, windows_between
from tests.geometry.terrain.test_simplify import KINDS, assert_whole, ground, measured
from tests.terrains import fractal

LINES = st.lists(st.integers(1, 16), min_size=1, max_size=3).map(
    lambda steps: np.cumsum([0, *steps]).tolist()
)


def inside(mesh, window):
    return mesh._replace(columns=mesh.columns - window.west, rows=mesh.rows - window.south)


def vertices_in(mesh, window):
    places = zip(mesh.columns.tolist(), mesh.rows.tolist(), strict=True)
    return {
        (x, y) for x, y in places if window.west <= x <= window.east and window.south <= y <= window.north
    }


def assert_meet(windows, meshes, others=None):
    """Where two windows touch, their meshes have the very same vertices."""
    for window, mesh in zip(windows, meshes, strict=True):
        for other_window, other in zip(windows, others or meshes, strict=True):
            if window != other_window:
                assert vertices_in(mesh, other_window) == vertices_in(other, window)


def worst_error(heights, windows, meshes):
    for window, mesh in zip(windows, meshes, strict=True):
        assert_whole(window.of(heights), inside(mesh, window))
        worst = measured(window.of(heights), inside(mesh, window)).max()
        assert mesh.error == pytest.approx(worst, rel=1e-6, abs=1e-9)
    return max(mesh.error for mesh in meshes)


@settings(max_examples=80)
@given(
    kind=st.sampled_from(KINDS),
    columns=LINES,
    rows=LINES,
    missing=st.sets(st.integers(0, 8), max_size=4),
    limit=st.sampled_from([1e-6, 1, 7]),
    mode=st.sampled_from(["fast", "default", 20, 90, 400]),
)
def test_pieces_meet_and_keep_the_bound(kind, columns, rows, missing, limit, mode):
    windows = [
        window for number, window in enumerate(windows_between(columns, rows)) if number not in missing
    ]
    assume(windows)
    heights = ground(kind, rows[-1] + 1, columns[-1] + 1, len(missing))
    if isinstance(mode, int):
        meshes = simplify_pieces(heights, windows, max_triangles=mode)
        assert sum(len(mesh.faces) for mesh in meshes) <= mode
        worst_error(heights, windows, meshes)
    else:
        meshes = simplify_pieces(heights, windows, limit, fast=mode == "fast")
        assert worst_error(heights, windows, meshes) <= limit
    assert_meet(windows, meshes)


def test_pieces_of_different_sizes_meet():
    heights, windows = fractal(81), [Window(0, 0, 80, 30), Window(0, 30, 25, 80), Window(25, 30, 70, 60)]
    meshes = simplify_pieces(heights, windows, 20)
    assert worst_error(heights, windows, meshes) <= 20
    assert_meet(windows, meshes)


def test_seams_cost_few_triangles_and_a_budget_goes_where_it_is_needed():
    heights, windows = fractal(257), windows_between([0, 128, 256], [0, 128, 256])
    heights[:, :129] *= 0.05
    whole = len(simplify(heights, 8).faces)
    assert sum(len(mesh.faces) for mesh in simplify_pieces(heights, windows, 8)) < 1.1 * whole
    assert worst_error(heights, windows, simplify_pieces(heights, windows, max_triangles=whole)) < 8 * 1.25


def test_a_budget_too_small_for_the_pieces_says_so():
    with pytest.raises(ShapeError, match="at least 4 triangles"):
        simplify_pieces(fractal(9), windows_between([0, 4, 8], [0, 8]), max_triangles=3)


@pytest.mark.parametrize("quads", [False, True])
def test_shared_vertices_get_the_normal_of_the_whole_ground(quads):
    xs = ys = np.arange(21.0)
    heights, windows = 0.05 * (xs - 10) ** 2 + 0.3 * ys[:, None], windows_between([0, 10, 20], [0, 20])
    pieces = [grid_surface(each.of(heights), xs[each.west : each.east + 1], ys, quads) for each in windows]
    for piece, normals in zip(pieces, seam_normals(pieces), strict=True):
        x, y, _ = piece.positions.T
        assert not normals[x != 10].any()
        assert np.allclose(normals[(x == 10) & (y % 20 > 0)], np.array([0, -0.3, 1]) / 1.09**0.5, atol=1e-3)


@settings(max_examples=40)
@given(
    kind=st.sampled_from(KINDS),
    columns=LINES,
    rows=LINES,
    limit=st.sampled_from([0.3, 2]),
    budget=st.sampled_from([0, 0, 120]),
)
def test_any_level_meets_any_level_of_its_neighbours(kind, columns, rows, limit, budget):
    heights, windows = ground(kind, rows[-1] + 1, columns[-1] + 1, 3), windows_between(columns, rows)
    levels = simplify_levels(heights, windows, limit, budget, [3, 9])
    finest = max(limit, worst_error(heights, windows, levels[0]) if budget else 0)
    for meshes, growth in zip(levels, [1, 3, 9], strict=True):
        assert worst_error(heights, windows, meshes) <= finest * growth * (1 + 1e-6)
        assert_meet(windows, meshes, levels[0])


def test_each_level_of_large_tiles_has_far_fewer_triangles():
    heights, windows = fractal(385), windows_between([0, 192, 384], [0, 192, 384])
    levels = simplify_levels(heights, windows, 5, 0, [2.5, 6.25])
    fine, medium, coarse = (sum(len(mesh.faces) for mesh in meshes) for meshes in levels)
    assert fine > 3 * medium > 6 * coarse
    assert worst_error(heights, windows, levels[2]) <= 31.25
    assert_meet(windows, levels[2], levels[0])
