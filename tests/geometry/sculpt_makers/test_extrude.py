import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.sculpt.makers.extrude import Extrusion, extrude, extrude_outline
from sculpt_addon.geometry.sculpt.polygons import with_holes
from tests.made_sculpts import CURVED, LODS, POLYGONS, area_vectors, drawn, polar, shoelace, triangles
from tests.viewer_sculpts import farthest, volume

OUTLINES = POLYGONS | CURVED


def made(points, size=None, **how):
    return extrude(extrude_outline(points), size, Extrusion(**how))


def folded_share(points):
    """Of the caps' area. With none turned over, no face can lie outside the outline either."""
    corners = triangles(points)
    low, high = points[..., 2].min(), points[..., 2].max()
    facing = np.concatenate(
        [
            sign * area_vectors(corners[(corners[..., 2] == z).all(axis=1)])[:, 2]
            for sign, z in ((-1, low), (1, high))
        ]
    )
    return -facing[facing < 0].sum() / facing.sum()


@pytest.mark.parametrize("name", OUTLINES)
@pytest.mark.parametrize(("way", "depth"), [(1, 2), (-1, 2), (1, -0.5)])
def test_caps_neither_fold_nor_spill(name, way, depth):
    points = drawn(made(OUTLINES[name][::way], depth=depth))
    assert volume(points) == pytest.approx(
        shoelace(OUTLINES[name]) * abs(depth), rel=0.12 if name == "spiral" else 0.015
    )
    assert folded_share(points) < 1e-12
    assert sorted([0, depth]) == pytest.approx([points[..., 2].min(), points[..., 2].max()])


@pytest.mark.parametrize(
    ("name", "levels"), [("L", 4), ("U", 3), ("E", 2), ("star", 2), ("gear", 1), ("comb", 1)]
)
def test_every_level_with_room_for_the_corners_has_them_all(name, levels):
    outline = POLYGONS[name]
    sculpt = made(outline)
    corners = [(x, y, z) for x, y in outline for z in (0, 1)]
    for lod in LODS[:levels]:
        assert farthest(corners, drawn(sculpt, lod)) <= 0.501 * max(sculpt.size) / 255
        assert folded_share(drawn(sculpt, lod)) < 1e-12


@settings(max_examples=60)
@given(st.lists(st.floats(0.3, 1), min_size=4, max_size=24), st.floats(0, 2.5), st.floats(0, 7))
def test_random_swirled_outlines(radii, swirl, turn):
    """Swirling a star bends its arms round, out of sight of any one point."""
    radii, steps = np.array(radii), np.linspace(0, 1, 400, endpoint=False)
    radii = np.interp(steps, np.arange(len(radii)) / len(radii), radii, period=1)
    outline = polar(radii, 2 * np.pi * steps + swirl * radii + turn)
    points = drawn(made(outline))
    assert volume(points) == pytest.approx(shoelace(outline), rel=0.05)
    assert folded_share(points) < 1e-3  # in a thin, bent arm, rounding to bytes can turn a sliver over


@pytest.mark.parametrize("size", [(32, 32), (64, 64), (32, 128), (128, 32), (64, 128), (128, 64), (16, 256)])
def test_other_sizes(size):
    points = drawn(made(POLYGONS["U"], size))
    assert volume(points) == pytest.approx(7, rel=0.01)
    assert folded_share(points) < 1e-12


@pytest.mark.parametrize("taper", [-1, 0.5, 1])
def test_taper_makes_a_frustum(taper):
    scale = 1 - taper
    assert volume(drawn(made(POLYGONS["U"], taper=taper))) == pytest.approx(
        7 * (1 + scale + scale**2) / 3, rel=0.015
    )


@pytest.mark.parametrize("twist", [0.5, -np.pi / 2, 2 * np.pi])
def test_twist_turns_the_far_end_anticlockwise(twist):
    star = POLYGONS["star"]
    points = drawn(made(star, depth=3, twist=twist))
    turned = (star @ [1, 1j]) * np.exp(1j * twist)
    assert farthest(np.stack([turned.real, turned.imag, np.full(10, 3)], axis=1), points) < 0.005
    assert volume(points) == pytest.approx(3 * shoelace(star), rel=0.08)


def test_without_caps_it_is_an_open_tube():
    sculpt = made(POLYGONS["L"], caps=False)
    areas = area_vectors(triangles(drawn(sculpt)))
    assert sculpt.stitching == "CYLINDER"
    assert np.linalg.norm(areas, axis=1).sum() == pytest.approx(10, rel=0.01)


def test_holes_stay_open():
    circle = polar(1, np.linspace(0, 2 * np.pi, 200, endpoint=False))
    plate = np.array([(-4, -2), (4, -2), (4, 2), (-4, 2)], float)
    points = drawn(made(with_holes(plate, [circle + np.array([2, 0.3]), circle - np.array([2, 0])])))
    assert volume(points) == pytest.approx(32 - 2 * np.pi, rel=0.015)
    assert folded_share(points) < 1e-12


@pytest.mark.parametrize(
    ("points", "message"),
    [([(0, 0), (2, 1), (2, 0), (0, 2)], "crosses itself"), ([(0, 0), (1, 1), (2, 2)], "encloses nothing")],
)
def test_bad_outlines_are_refused(points, message):
    with pytest.raises(ShapeError, match=message):
        made(np.array(points, float))
