import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sculpt_addon.geometry.prim.normals import prim_normals
from sculpt_addon.geometry.prim.roles import face_roles
from sculpt_addon.geometry.prim.sweep import prim_surface
from sculpt_addon.geometry.prim.tab import Tab, from_tab
from sculpt_addon.geometry.prim.volume import Volume
from tests.prim_reference import (
    LODS,
    cases,
    crosses,
    has_area,
    is_closed_in_world,
    is_watertight,
    partners,
    properties,
    tabs,
)


def enclosed(surface):
    triangles = surface.positions[surface.corners[surface.triangle_corners()]].astype(float)
    return (crosses(triangles) * triangles[:, 0]).sum() / 6


def test_normals_are_the_viewers():
    for case in cases()[::3]:
        volume = from_tab(Tab(**properties(case["params"])))
        surface, normals = prim_surface(volume, case["lod"]), prim_normals(volume, case["lod"])
        corners = np.hstack([surface.positions[surface.corners], surface.uvs])
        triangles, numbers = (
            surface.triangle_corners(),
            np.repeat(surface.face_numbers, surface.face_sizes - 2),
        )
        for face in case["faces"]:
            own = triangles[numbers == face["number"]]
            own = np.unique(own[has_area(corners[own][..., :3])])
            if len(own) and "CAP" not in face["role"]:
                theirs = np.hstack([np.reshape(face["positions"], (-1, 3)), np.reshape(face["uvs"], (-1, 2))])
                apart = np.linalg.norm(normals[own, None] - np.reshape(face["normals"], (-1, 3)), axis=2)
                nearest = np.where(partners(corners[own], theirs), apart, 2).min(axis=1)
                assert nearest.max() < math.radians(1), (case["name"], face["role"])


@settings(max_examples=600)
@given(tabs, LODS)
def test_a_closed_prim_is_watertight(tab, lod):
    volume = from_tab(tab)
    surface = prim_surface(volume, lod)
    assert np.array_equal(np.unique(surface.corners), np.arange(len(surface.positions)))
    assert surface.face_numbers.max() < len(face_roles(volume)) <= 9
    assert is_watertight(surface) or not is_closed_in_world(volume.limited())


@settings(max_examples=300)
@given(
    st.builds(Volume, *[st.integers(0, 255) if "curve" in name else st.floats() for name in Volume._fields])
)
def test_any_stored_values_can_be_drawn(volume):
    surface = prim_surface(volume, "LOW")
    assert np.isfinite(surface.positions).all()
    assert np.isfinite(surface.uvs).all()
    assert np.isfinite(prim_normals(volume, "LOW")).all()


@pytest.mark.parametrize(
    ("tab", "true_volume"),
    [
        (Tab("SPHERE"), math.pi / 6),
        (Tab("CYLINDER", hollow=0.5), math.pi / 4 * 0.75),
        (Tab("CYLINDER", taper=(1, 1)), math.pi / 12),
        (Tab("TORUS"), 2 * math.pi * 0.375 * math.pi * 0.5 * 0.125),
        (Tab("BOX", twist=(0, math.pi)), 1),
    ],
)
def test_custom_detail_nears_the_true_solid(tab, true_volume):
    volume = from_tab(tab)
    coarse, fine = (abs(enclosed(prim_surface(volume, lod)) / true_volume - 1) for lod in ("HIGH", 192))
    assert fine < coarse / 8
    assert fine < 0.004


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        (Volume(profile_curve=2), Volume(profile_curve=3)),
        (Volume(profile_curve=4), Volume(profile_curve=3)),
        (Volume(path_curve=128), Volume(profile_curve=0x21)),
        (Volume(taper_x=0.5, skew=0.6, radius_offset=0.3), Volume()),
        (Volume(profile_curve=9, path_curve=200), Volume()),
    ],
)
def test_values_that_the_viewer_ignores(odd, plain):
    assert np.array_equal(prim_surface(odd).positions, prim_surface(plain).positions)


def test_a_sphere_keeps_its_hole_size():
    points = prim_surface(Volume(profile_curve=5, path_curve=32, scale_x=0.4)).positions
    assert np.ptp(points, axis=0) == pytest.approx((0.4, 1, 1), abs=1e-6)


def test_the_second_circle_path_zigzags():
    points = prim_surface(Volume(profile_curve=0, path_curve=48, scale_x=0.2, scale_y=0.25)).positions
    assert points[:, 0].reshape(24, 24).mean(axis=1) == pytest.approx([0.5, -0.5] * 12, abs=1e-6)


def test_the_test_path_bends_about_x():
    surface = prim_surface(Volume(path_curve=64, twist_end=0.5, scale_x=0.5, scale_y=0.5))
    top = surface.positions[surface.corners[np.repeat(surface.face_numbers, surface.face_sizes) == 0]]
    assert top.min(axis=0) == pytest.approx((-0.25, -0.5, -0.25), abs=1e-6)
    assert top.max(axis=0) == pytest.approx((0.25, -0.5, 0.25), abs=1e-6)
