import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import LimitError, ShapeError
from sculpt_addon.geometry.terrain import simplify as module
from sculpt_addon.geometry.terrain.simplify import simplify
from tests.terrains import fractal, heights_of, open_edges


def ground(kind, rows, columns, seed):
    y, x = np.mgrid[:rows, :columns]
    random = np.random.default_rng(seed)
    spike = np.zeros((rows, columns))
    spike[random.integers(rows), random.integers(columns)] = 100
    kinds = {
        "fractal": fractal(rows, columns, seed) / 10,
        "noise": random.uniform(-50, 50, (rows, columns)),
        "levels": random.integers(3, size=(rows, columns)),
        "cliff": 40.0 * (np.hypot(x - columns / 2, y - rows / 3) < rows / 3),
        "waves": 20 * np.sin(x / 3),
        "plane": 3 * x - 2 * y + 8000,
        "flat": 0 * x,
        "spike": spike,
    }
    return kinds[kind].astype(np.float32)


KINDS = ["fractal", "noise", "levels", "cliff", "waves", "plane", "flat", "spike"]
SIDES = st.integers(2, 36)


def measured(heights, mesh):
    points = np.stack([mesh.columns, mesh.rows, heights[mesh.rows, mesh.columns]], axis=1)
    return np.abs(heights_of(points, mesh.faces, heights.shape) - heights)


def assert_whole(heights, mesh):
    """Every open edge is on the border, so there are no cracks, and the border is gone round once."""
    rows, columns = heights.shape
    x, y, length = mesh.columns, mesh.rows, 0
    for a, b in open_edges(mesh.faces.tolist()):
        assert x[a] == x[b] in (0, columns - 1) or y[a] == y[b] in (0, rows - 1)
        length += abs(x[a] - x[b]) + abs(y[a] - y[b])
    assert length == 2 * (rows + columns - 2)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(
    rows=SIDES,
    columns=SIDES,
    seed=st.integers(0, 999),
    limit=st.sampled_from([1e-6, 0.5, 1, 7]),
    fast=st.booleans(),
)
def test_the_bound_holds_at_every_sample(kind, rows, columns, seed, limit, fast):
    heights = ground(kind, rows, columns, seed)
    mesh = simplify(heights, limit, fast=fast)
    worst = measured(heights, mesh).max()
    assert worst <= limit
    assert mesh.error == pytest.approx(worst, rel=1e-6, abs=1e-9)
    assert_whole(heights, mesh)


@pytest.mark.parametrize("shape", [(400, 300), (2, 3000), (3000, 3)])
@pytest.mark.parametrize("kind", ["fractal", "spike", "cliff"])
def test_large_triangles_are_searched_to_the_last_sample(kind, shape):
    heights = ground(kind, *shape, 5)
    mesh = simplify(heights, 3)
    assert measured(heights, mesh).max() <= 3
    assert_whole(heights, mesh)


def test_a_wide_grid_is_refined_to_a_delaunay_mesh():
    """The test for a circle needs more than 32 bits once a triangle spans some 200 samples."""
    y, x = np.mgrid[:700, :700] / 700
    mesh = simplify(np.sin(5 * x) * np.cos(4 * y + x), 0.1, fast=True)
    points = np.stack([mesh.columns, mesh.rows], axis=1).astype(float)
    arms = points[mesh.faces] - points[:, None, None]
    lifted = np.concatenate([arms, (arms**2).sum(axis=-1, keepdims=True)], axis=-1)
    assert np.linalg.det(lifted).max() < 0.5


def test_the_tallest_grid_keeps_its_rows():
    heights = ground("spike", 65536, 2, 5)
    mesh = simplify(heights, 3)
    assert (mesh.rows.min(), mesh.rows.max()) == (0, 65535)
    assert measured(heights, mesh).max() <= 3


def test_triangles_against_delatin():
    heights, delatin = fractal(1025), 5290  # pydelatin 0.4.0 at this error
    assert len(simplify(heights, 20).faces) <= 0.55 * delatin
    assert len(simplify(heights, 20, fast=True).faces) <= 1.05 * delatin


@given(kind=st.sampled_from(KINDS), rows=SIDES, columns=SIDES, budget=st.integers(2, 900))
def test_a_budget_is_kept_and_its_error_is_true(kind, rows, columns, budget):
    heights = ground(kind, rows, columns, budget)
    mesh = simplify(heights, max_triangles=budget)
    assert len(mesh.faces) <= budget
    assert mesh.error == pytest.approx(measured(heights, mesh).max(), rel=1e-6, abs=1e-9)
    assert_whole(heights, mesh)


def test_a_budget_is_spent_about_as_well_as_an_error_bound_spends_it():
    heights = fractal(200)
    budget = len(simplify(heights, 15).faces)
    mesh = simplify(heights, max_triangles=budget)
    assert len(mesh.faces) >= budget - 2
    assert mesh.error < 15 * 1.15
    assert simplify(heights, 15, max_triangles=2 * budget).error <= 15


@given(rows=st.integers(12, 40), columns=st.integers(12, 40), seed=st.integers(0, 999), fast=st.booleans())
def test_holes_are_left_open_and_the_rest_is_covered(rows, columns, seed, fast):
    heights = ground("fractal", rows, columns, seed)
    void = fractal(rows, columns, seed + 1) > 750
    errors = measured(heights, simplify(heights, 10, fast=fast, void=void))
    whole_cells = np.pad(~(void[1:, 1:] | void[1:, :-1] | void[:-1, 1:] | void[:-1, :-1]), 1)
    needed = whole_cells[1:, 1:] | whole_cells[1:, :-1] | whole_cells[:-1, 1:] | whole_cells[:-1, :-1]
    assert np.isnan(errors[void]).all()
    assert (errors[needed] <= 10).all()


def test_a_budget_too_small_for_the_holes_says_so():
    with pytest.raises(ShapeError, match="outlines of its holes"):
        simplify(fractal(40), max_triangles=10, void=fractal(40, seed=2) > 700)


def test_an_error_that_needs_too_many_triangles_is_refused(monkeypatch):
    monkeypatch.setattr(module, "MAX_TRIANGLES", 500)
    with pytest.raises(LimitError, match="Raise Max Error"):
        simplify(fractal(60), 0.01)


@pytest.mark.parametrize("limit", [1, 12], ids=["dense", "sparse"])
def test_merged_vertices_leave_a_whole_mesh_within_the_bound(limit):
    heights = fractal(260)
    mesh = simplify(heights, limit)
    inserted = simplify(heights, limit, fast=True)
    assert set(zip(mesh.columns, mesh.rows, strict=True)) - set(
        zip(inserted.columns, inserted.rows, strict=True)
    )
    assert measured(heights, mesh).max() <= limit
    assert_whole(heights, mesh)


def test_slivers_do_not_stand_up_as_walls():
    heights = fractal(300)
    mesh = simplify(heights, 12)
    a, b, c = np.stack([mesh.columns, mesh.rows, heights[mesh.rows, mesh.columns]], axis=1)[mesh.faces.T]
    normals = np.cross(b - a, c - a)
    inland = ((np.stack([a, b, c])[..., :2] % 299) > 0).all(axis=(0, 2))
    slopes = (np.hypot(normals[:, 0], normals[:, 1]) / normals[:, 2])[inland]
    assert slopes.max() < 1.5 * np.hypot(*np.gradient(heights)).max()
