import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.sculpt.makers.lathe import best_size, lathe, lathe_profile
from sculpt_addon.geometry.sculpt.makers.shapes import base_shape
from tests.made_sculpts import LODS, area_vectors, drawn, polar, triangles
from tests.viewer_sculpts import farthest, volume

SIDES = [2**power for power in range(3, 11)]
SIZES = [(w, h) for w in SIDES for h in SIDES if w * h <= 128 * 128 or w == h == 256]
STEPPED = np.array([(0, 0), (1, 0), (1, 0.3), (0.4, 0.3), (0.4, 1.5), (0.8, 2), (0, 2)])


def turned_volume(profile):
    r, z = np.transpose(profile)
    return abs(np.pi / 3 * (r[1:] ** 2 + r[1:] * r[:-1] + r[:-1] ** 2) @ np.diff(z))


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("crisp", [True, False])
def test_the_cube_is_exact_at_every_level(size, crisp):
    cube = base_shape("CUBE", size, crisp=crisp)
    for lod in LODS:
        points = drawn(cube, lod)
        assert farthest(list(itertools.product([-0.5, 0.5], repeat=3)), points) < 1e-9
        assert volume(points) == pytest.approx(1)
        assert np.linalg.norm(area_vectors(triangles(points)), axis=1).sum() == pytest.approx(6)


def test_the_cube_is_shaded_flat_close_up():
    """Away from the seam and the poles, each vertex touches faces of one side only."""
    points = drawn(base_shape("CUBE", (64, 64)))
    corners = triangles(np.arange(33 * 33).reshape(33, 33, 1))[..., 0]
    normals = np.zeros((33 * 33, 3))
    np.add.at(normals, corners, area_vectors(triangles(points))[:, None])
    assert (np.count_nonzero(np.abs(normals) > 1e-12, axis=1) <= 1).all()


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_round_shapes_lie_on_their_surfaces_and_face_out(size):
    def torus(x, y, z):
        return np.hypot(np.hypot(x, y) - 0.375, z) - 0.125

    surfaces = {
        "SPHERE": ("SPHERE", lambda x, y, z: np.sqrt(x**2 + y**2 + z**2) - 0.5),
        "HEMISPHERE": ("SPHERE", lambda x, y, z: np.maximum(np.sqrt(x**2 + y**2 + z**2) - 0.5, -z)),
        "CYLINDER": ("CYLINDER", lambda x, y, z: np.hypot(x, y) - 0.5),
        "TORUS": ("TORUS", torus),
    }
    for shape, (stitching, distance) in surfaces.items():
        sculpt = base_shape(shape, size)
        assert sculpt.stitching == stitching
        for lod in LODS:
            assert np.abs(distance(*drawn(sculpt, lod).T)).max() < 0.9 / 255, (shape, lod)
            assert volume(drawn(sculpt, lod)) > 0


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_the_plane_is_whole_and_faces_up(size):
    for lod in LODS:
        areas = area_vectors(triangles(drawn(base_shape("PLANE", size), lod)))
        assert areas.sum(axis=0) == pytest.approx([0, 0, 1])
        assert areas[:, 2].min() >= 0


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("sides", [0, 3, 4, 5, 6, 12, 32])
def test_a_lathe_keeps_its_corners_and_sides(way, sides):
    sculpt = lathe(lathe_profile(STEPPED[::way], closed=False), (64, 64), sides)
    count = sides or 32
    section = count / (2 * np.pi) * np.sin(2 * np.pi / count)
    assert volume(drawn(sculpt)) == pytest.approx(turned_volume(STEPPED) * section, rel=0.015)
    for lod in LODS[:3]:
        points = drawn(sculpt, lod)
        assert (
            farthest(STEPPED, np.dstack([np.hypot(points[..., 0], points[..., 1]), points[..., 2]])) < 0.007
        )


@given(st.lists(st.floats(0.2, 1), min_size=2, max_size=40), st.booleans())
def test_any_turned_polyline_has_its_volume(radii, backwards):
    wall = np.stack([radii, np.linspace(0, 2, len(radii))], axis=1)
    profile = lathe_profile(wall[:: -1 if backwards else 1], closed=False, caps=True)
    expected = turned_volume(wall)
    assert volume(drawn(lathe(profile, best_size(profile)))) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("way", [1, -1])
def test_a_thin_spike_is_kept_and_a_line_along_the_axis_is_not(way):
    drum = [(0, 0), (1, 0), (1, 1)]
    for top, height in (([(0.008, 1), (0.008, 3), (0, 3)], 3), ([(0, 1), (0, 3)], 1)):
        sculpt = lathe(lathe_profile(np.array(drum + top)[::way], closed=False), (64, 64))
        assert sculpt.size[2] == pytest.approx(height)
        assert volume(drawn(sculpt)) == pytest.approx(np.pi, rel=0.02)


@pytest.mark.parametrize("way", [1, -1])
def test_stitching_follows_the_profile(way):
    ring = polar(0.3, np.linspace(0, 2 * np.pi, 200, endpoint=False)) + np.array([1, 0])
    for points, closed, stitching in [
        (ring, True, "TORUS"),
        (STEPPED[1:-1], False, "CYLINDER"),
        (STEPPED[:-1], False, "CYLINDER"),
        (STEPPED + np.array([0.004, 0]), False, "SPHERE"),
        (np.roll(STEPPED, 3, axis=0), True, "SPHERE"),
    ]:
        sculpt = lathe(lathe_profile(points[::way], closed), (64, 64))
        assert sculpt.stitching == stitching
        assert volume(drawn(sculpt)) > 0


@pytest.mark.parametrize("way", [1, -1])
def test_a_flat_ring_faces_up(way):
    sculpt = lathe(lathe_profile(np.array([(0.5, 0), (1, 0)])[::way], closed=False), (64, 64))
    assert area_vectors(triangles(drawn(sculpt)))[:, 2].sum() == pytest.approx(0.75 * np.pi, rel=0.02)


def test_more_sides_than_columns_are_refused():
    with pytest.raises(ShapeError, match="room for 32"):
        lathe(lathe_profile(STEPPED, closed=False), (64, 64), 33)
