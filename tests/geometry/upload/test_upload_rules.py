import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sculpt_addon.geometry.lean.triangles import Triangles
from sculpt_addon.geometry.prim.volume import Volume
from sculpt_addon.geometry.upload.hulls import hull_of
from sculpt_addon.geometry.upload.impact import Contents, Impact, summed
from sculpt_addon.geometry.upload.model import radius_of, switch_distances
from sculpt_addon.geometry.upload.parts import split
from tests.made_triangles import placed_prim, random_turn
from tests.uploader import area_vectors, areas, volume


@pytest.mark.parametrize(("size", "download", "total"), [((1, 1, 1), 0.463, 1), ((10, 10, 4), 9.781, 10)])
def test_the_weights_are_those_worked_by_hand(size, download, total):
    impact = Contents((16_384, 4_384, 1_184, 464), 8).impact(size, "CONVEX")
    assert (*impact[:3], impact.total) == pytest.approx((download, 0.36, 0.5, total), abs=1e-3)


def test_each_weight_is_summed_before_the_largest_is_taken():
    assert summed([Impact(2, 0.4, 0.5), Impact(0.1, 2, 0.5)]).total == 2
    assert summed([Impact(0, 0, 0.5)] * 5).total == 3


def test_levels_switch_where_the_viewer_switches_them():
    assert switch_distances(radius_of((1, 1, 1))) == pytest.approx([4.8, 18.2, 33.8], abs=0.05)
    for distance, share in zip(switch_distances(0.05), (0.245, 0.065, 0.035), strict=True):
        near = distance * 0.875
        assert 1.25 * 0.05 / (min(near, near**2 / 2.5) * np.pi / 3) == pytest.approx(share)


@given(st.integers(0, 10_000), st.integers(1, 40), st.floats(1, 200))
def test_parts_are_within_the_limits_and_lose_nothing(seed, looks, spread):
    chance = np.random.default_rng(seed)
    pieces = [
        placed_prim(
            Volume(hollow=0.5, profile_begin=0.1),
            chance.uniform(1, spread / 2 + 1, 3),
            chance.uniform(0, spread, 3),
            piece=n,
        )
        for n in range(6)
    ]
    for piece in pieces:
        piece.looks[:] = chance.integers(looks, size=9)[piece.looks]
    mesh = Triangles.joined(pieces)
    parts = split(mesh)
    assert all(len(set(part.looks)) <= 8 and part.size.max() <= 63.901 for part in parts)
    both = Triangles.joined(parts)
    assert np.bincount(both.looks, areas(both.positions)) == pytest.approx(
        np.bincount(mesh.looks, areas(mesh.positions))
    )


def test_prims_stay_whole_and_alike_ones_together():
    boxes = [placed_prim(Volume(), at=(n, 0, 0), piece=n, look=n % 12) for n in range(36)]
    parts = split(Triangles.joined(boxes))
    assert sorted(len(set(part.pieces)) for part in parts) == [12, 24]
    far = [placed_prim(Volume(), (30, 1, 1), (25 * n, 0, 0), piece=n) for n in range(4)]
    assert sorted(sorted(set(part.pieces)) for part in split(Triangles.joined(far))) == [[0, 1], [2, 3]]


def test_a_face_with_too_many_vertices_is_halved():
    mesh = Triangles.plain(np.random.default_rng(0).random((30_000, 3, 3)))
    assert [len(part) for part in split(mesh)] == [15_000, 15_000]
    mesh.looks[::2] = 1
    assert len(split(mesh)) == 1


@example(69, 53, 1, False)
@given(st.integers(0, 10_000), st.integers(1, 60), st.integers(0, 3), st.booleans())
def test_a_hull_is_closed_and_holds_every_point(seed, count, flat_axes, on_grid):
    points = np.random.default_rng(seed).normal(size=(count, 3)) * (np.arange(3) >= flat_axes)
    points = (points.round() if on_grid else points) @ random_turn(seed) + 100
    hull = hull_of(points, 0, 256)
    vectors = area_vectors(hull.corners)
    assert volume(hull.corners) > 0 and vectors.sum(axis=0) == pytest.approx(0, abs=1e-9)
    assert (
        np.einsum("ti,nti->nt", vectors, points[:, None] - hull.corners[:, 0]) <= 1e-3 * areas(hull.corners)
    ).all()


def test_the_hull_of_a_box_is_its_corners_and_others_stop_at_their_limit():
    assert (
        len(
            hull_of(
                placed_prim(Volume(), (5, 4, 0.05), turn=random_turn(3)).positions.reshape(-1, 3), 0.2, 24
            ).points
        )
        == 8
    )
    assert len(hull_of(np.random.default_rng(0).normal(size=(5000, 3)), 0, 24).points) <= 24
