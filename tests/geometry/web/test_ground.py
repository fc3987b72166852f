"""A web model's ground, on grids that are whole, sculpted, holed and uneven."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from sculpt_addon.geometry.web.ground import lighter_ground
from sculpt_addon.geometry.web.primitive import FACE_MAP, POSITION, Primitive
from tests.terrains import fractal

LIMIT = 0.3


def ground_of(rows, columns, seed, flaws):
    random = np.random.default_rng(seed)
    north, east = np.indices((rows, columns)).astype(float)
    heights = fractal(rows, columns, seed)
    if "narrow last column" in flaws:
        east[:, -1] -= 0.6
    if "sculpted" in flaws:
        east[3:6, 2:5] += random.uniform(-0.3, 0.3, (3, 3))
    points = np.dstack([1.7 * east + 100.2, heights / np.ptp(heights), -2.3 * north - 5]).reshape(-1, 3)
    start = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].ravel()[:, None]
    triangles = np.vstack(
        [start + np.array([0, 1, columns + 1]), start + np.array([0, columns + 1, columns])]
    )
    if "holes" in flaws:
        triangles = np.delete(triangles, random.choice(len(triangles), 3), axis=0)
    return Primitive({POSITION: points.astype(np.float32)}, triangles, 0)


def tops(ground, plan):
    """(N, T): the height of each triangle over each point, or minus infinity."""
    corners = ground.positions[ground.triangles].astype(float)
    frames = np.linalg.inv(np.dstack([corners[..., [0, 2]], np.ones(corners.shape[:2])]))
    shares = np.einsum("ni,tik->ntk", np.column_stack([plan, np.ones(len(plan))]), frames)
    return np.where(shares.min(axis=2) > -1e-9, (shares * corners[..., 1]).sum(axis=2), -np.inf)


def open_sides(ground):
    corners = ground.positions[ground.triangles].tolist()
    sides = {(tuple(each[n - 1]), tuple(each[n])) for each in corners for n in range(3)}
    return {side for side in sides if side[::-1] not in sides}


@given(
    st.integers(16, 30),
    st.integers(16, 30),
    st.integers(0, 999),
    st.sets(st.sampled_from(["narrow last column", "sculpted", "holes"])),
    st.booleans(),
)
@example(16, 16, 807, {"narrow last column", "sculpted", "holes"}, False)
def test_it_covers_the_same_plan_within_its_bound_with_no_crack(rows, columns, seed, flaws, keeps_rim):
    ground = ground_of(rows, columns, seed, flaws)
    lighter = lighter_ground(ground, LIMIT, keeps_rim, lambda: None)
    assert len(lighter.triangles) < 0.8 * len(ground.triangles)
    samples = ground.positions[np.unique(ground.triangles)]
    assert np.abs(tops(lighter, samples[:, [0, 2]]).max(axis=1) - samples[:, 1]).max() <= LIMIT
    plan = np.random.default_rng(0).uniform(*ground.bounds[:, [0, 2]], (600, 2))
    layers = [np.isfinite(tops(each, plan)).sum(axis=1) for each in (ground, lighter)]
    assert (layers[0] == layers[1]).all()
    if keeps_rim or flaws & {"sculpted"}:
        assert open_sides(lighter) == open_sides(ground)


def test_ground_that_is_divided_into_parts_stays_whole():
    ground = ground_of(20, 20, 0, ()).with_values({FACE_MAP: np.arange(400)[:, None] // 200})
    assert lighter_ground(ground, LIMIT, False, lambda: None) is ground
