import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.geometry.frames import transform
from sculpt_addon.geometry.lean.buried import is_buried, is_enclosed
from sculpt_addon.geometry.lean.cutting import cut
from sculpt_addon.geometry.lean.distances import distances_to
from sculpt_addon.geometry.lean.flat import merge_flat
from sculpt_addon.geometry.lean.lean import lean_mesh
from sculpt_addon.geometry.lean.triangles import Triangles, closed_pieces
from sculpt_addon.geometry.prim.volume import CIRCLE, HALF_CIRCLE, ROUND, SQUARE, TRIANGLE, Volume
from tests.made_triangles import placed_prim, random_turn
from tests.uploader import areas, first_hits, volume

seeds = st.integers(0, 10_000)
VOLUMES = st.builds(
    lambda **values: Volume(**values),
    profile_curve=st.sampled_from([CIRCLE, SQUARE, TRIANGLE]),
    profile_begin=st.sampled_from([0, 0.1, 0.375]),
    hollow=st.sampled_from([0, 0.5]),
    scale_x=st.sampled_from([1, 0.5, 0]),
    shear_y=st.sampled_from([0, 0.3]),
    twist_end=st.sampled_from([0, 0, 0.25]),
)


@pytest.mark.parametrize(
    ("shape", "count"),
    [(Volume(), 12), (Volume(TRIANGLE), 8), (Volume(CIRCLE), 92), (Volume(hollow=0.5), 32)],
)
def test_flat_sides_keep_only_their_corners(shape, count):
    prim = placed_prim(shape, (3, 0.1, 2), (100, 50, 2000), random_turn(1))
    assert len(merge_flat(prim.shaded_flat(np.ones((len(prim), 3), bool)))) == count


def test_a_triangle_with_its_corners_in_line_does_not_loosen_a_rim():
    """Blender fills text with such triangles."""
    points = np.array(
        [(0, 0, 0), (3, 0, 0), (3, 1, 0), (2, 1, 0), (1, 1, 0), (1, 3, 0), (0, 3, 0), (1, 2, 0.0)]
    )
    letter = Triangles.plain(points[[(0, 1, 2), (0, 2, 4), (2, 3, 4), (0, 4, 5), (4, 7, 5), (0, 5, 6)], :])
    letter.normals[:] = 0, 0, 1
    assert areas(merge_flat(letter).positions).sum() == pytest.approx(5)


@given(VOLUMES, seeds)
def test_merging_changes_nothing_that_a_ray_meets(shape, seed):
    chance = np.random.default_rng(seed)
    before = placed_prim(shape, chance.uniform(0.2, 2, 3), turn=random_turn(seed)).drawable()
    after = merge_flat(before)
    way = random_turn(seed + 1)[0]
    starts = chance.uniform(-0.6, 0.6, (150, 3)) - 5 * way

    def seen(mesh):
        hit, weights = first_hits(mesh.positions, starts, way)
        values = np.concatenate([mesh.positions, mesh.uvs, mesh.normals], axis=2)[hit]
        return np.column_stack([np.einsum("nk,nki->ni", weights, values), mesh.looks[hit]])[hit >= 0]

    assert len(after) <= len(before)
    assert seen(after)[:, :3] == pytest.approx(seen(before)[:, :3], abs=2e-3)
    assert seen(after)[:, 3:] == pytest.approx(seen(before)[:, 3:], abs=0.03)
    assert volume(after.positions) == pytest.approx(volume(before.positions), rel=1e-4)


def test_a_vertex_that_bends_the_picture_stays():
    box = placed_prim(Volume())
    inner = (np.abs(box.positions - (1 / 6, 1 / 6, 0.5)) < 1e-4).all(axis=2)
    box.uvs[inner] += 0.1
    after = merge_flat(box)
    assert after.uvs[(np.abs(after.positions - (1 / 6, 1 / 6, 0.5)) < 1e-4).all(axis=2)][0] == pytest.approx(
        box.uvs[inner][0]
    )


def lean(*pieces, opaque=True):
    mesh = Triangles.joined(pieces)
    return lean_mesh(mesh, np.ones(9, bool), np.full(9, opaque)).mesh


def test_what_is_inside_an_opaque_prim_goes():
    ball = placed_prim(Volume(HALF_CIRCLE, path_curve=ROUND), (0.5,) * 3, piece=1)
    assert set(lean(placed_prim(Volume()), ball).pieces) == {0}
    assert set(lean(placed_prim(Volume()), ball, opaque=False).pieces) == {0, 1}
    assert set(lean(placed_prim(Volume(hollow=0.8)), ball).pieces) == {0, 1}
    assert set(lean(placed_prim(Volume())[np.arange(100)], ball).pieces) == {0, 1}, (
        "an open box hides nothing"
    )


def test_faces_that_touch_go_and_those_that_coincide_stay():
    assert len(lean(placed_prim(Volume()), placed_prim(Volume(), at=(1, 0, 0), piece=1))) == 20
    assert len(lean(placed_prim(Volume()), placed_prim(Volume(), at=(1.002, 0, 0), piece=1))) == 24
    assert len(lean(placed_prim(Volume()), placed_prim(Volume(), piece=1))) == 24


def test_a_bar_across_a_hollow_stays_although_all_its_corners_are_buried():
    kept = lean(
        placed_prim(Volume(hollow=0.5)), placed_prim(Volume(), (0.8, 0.1, 0.1), (0, 0.05, 0), piece=1)
    )
    assert (kept.pieces == 1).sum() == 8


@given(st.lists(VOLUMES, min_size=2, max_size=4), seeds)
def test_no_ray_from_outside_meets_a_buried_triangle(shapes, seed):
    chance = np.random.default_rng(seed)
    mesh = Triangles.joined(
        [
            placed_prim(
                shape, chance.uniform(0.3, 1.5, 3), chance.uniform(-0.3, 0.3, 3), random_turn(seed + n), n
            )
            for n, shape in enumerate(shapes)
        ]
    )
    buried = is_buried(drawn := mesh.drawable(), mesh[closed_pieces(mesh)])
    way = random_turn(seed)[1]
    hit, _ = first_hits(drawn.positions, chance.uniform(-0.7, 0.7, (200, 3)) - 5 * way, way)
    assert not buried[hit[hit >= 0]].any()


def test_points_in_a_ring_are_enclosed_and_those_in_its_hole_are_not():
    ring = placed_prim(Volume(CIRCLE, path_curve=ROUND, scale_y=0.25))
    assert is_enclosed(np.array([(0, 0.37, 0.01), (0, 0, 0), (0, 0.45, 0.45)]), ring).tolist() == [
        True,
        False,
        False,
    ]


@given(seeds)
def test_a_cut_loses_no_area_and_keeps_the_picture(seed):
    box, normal = placed_prim(Volume()), random_turn(seed)[0]
    box.uvs[:] = box.positions[..., :2] * 3
    behind, before = cut(box, normal, 0.1, 1e-9)
    assert (behind.positions @ normal).max() <= 0.1 + 1e-8 and (before.positions @ normal).min() >= 0.1 - 1e-8
    both = Triangles.joined([behind, before])
    assert (areas(both.positions).sum(), volume(both.positions)) == pytest.approx((6, 1))
    assert both.uvs == pytest.approx(both.positions[..., :2] * 3)


@given(seeds)
def test_the_distance_to_a_triangle_is_that_of_its_nearest_point(seed):
    chance = np.random.default_rng(seed)
    corners, points = chance.normal(size=(1, 3, 3)), chance.normal(size=(20, 3))
    grid = np.array([(a, b, 80 - a - b) for a in range(81) for b in range(81 - a)]) / 80 @ corners[0]
    least = np.linalg.norm(points[:, None] - grid, axis=2).min(axis=1)
    found = distances_to(corners, np.zeros(20, int), points)
    assert (found <= least + 1e-9).all() and found == pytest.approx(least, abs=0.05)


def test_a_mirror_image_faces_outward():
    ball = placed_prim(Volume(HALF_CIRCLE, path_curve=ROUND)).moved(transform(np.diag([-2, 1, 3])))
    assert volume(ball.positions) > 0
    expected = ball.positions / np.array([4, 1, 9])
    expected /= np.linalg.norm(expected, axis=2, keepdims=True)
    assert (ball.normals * expected).sum(axis=2).min() > 0.98
