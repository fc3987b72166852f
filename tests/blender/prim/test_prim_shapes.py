import json
import math

import bpy
import numpy as np
import pytest
from hypothesis import given, settings

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.faces.store import sides_of
from sculpt_addon.blender.model.volumes import volume_of
from sculpt_addon.geometry.prim.tab import Tab, from_tab, to_tab
from tests.blender.prims import add, positions, slot_names
from tests.prim_reference import (
    DATA,
    assert_same_face,
    cases,
    has_area,
    is_closed_in_world,
    is_watertight,
    partners,
    properties,
    tabs,
)


def drawn_triangles(mesh):
    """(T, 3, 5) positions and UVs as Blender triangulates them, and each triangle's slot."""
    surface = meshes.read_surface(mesh)
    corners = np.hstack([surface.positions[surface.corners], surface.uvs]).astype(float)
    return corners[meshes.read_triangles(mesh)], meshes.read_array(
        mesh.loop_triangles, "material_index", 1, np.int32
    )


def test_every_reference_prim_matches_through_the_operator():
    assert len(cases()) == 350
    for case in cases():
        mesh = add(lod=case["lod"], **properties(case["params"])).data
        assert list(sides_of(mesh)) == [face["role"] for face in case["faces"]], case["name"]
        assert [int(material.name.split()[0]) for material in mesh.materials] == [*range(len(case["faces"]))]
        triangles, numbers = drawn_triangles(mesh)
        for face in case["faces"]:
            assert_same_face(face, triangles[numbers == face["number"]], f"{case['name']} {face['role']}")
        assert not mesh.validate(), case["name"]
        if is_closed_in_world(volume_of(mesh).limited()):
            assert is_watertight(meshes.read_surface(mesh)), case["name"]


@pytest.mark.parametrize(
    "case",
    [it for it in cases()[28:190:3] if "taper" not in it["name"] and "LOW" not in it["lod"]],
    ids=lambda it: it["name"],
)
def test_shading_is_smooth_and_sharp_where_the_viewers_is(case):
    """Corners of one face that meet at a point share a normal exactly if the viewer's do.

    At the low levels it creases the seam of a cylinder by accident, which is not copied.
    """
    mesh = add(lod=case["lod"], **properties(case["params"])).data
    surface, ours = meshes.read_surface(mesh), meshes.read_array(mesh.corner_normals, "vector", 3)
    numbers = np.repeat(surface.face_numbers, surface.face_sizes)
    for face in case["faces"]:
        points, normals = np.reshape(face["positions"], (-1, 3)), np.reshape(face["normals"], (-1, 3))
        triangles = np.reshape(face["triangles"], (-1, 3))
        used = np.unique(triangles[has_area(points[triangles])])
        vertices = np.unique(surface.corners[numbers == face["number"]])
        for vertex, alike in zip(vertices, partners(surface.positions[vertices], points[used]), strict=True):
            if 1 <= alike.sum() <= 2:  # more meet only at a pole, or where a prim passes through itself
                mine = ours[(surface.corners == vertex) & (numbers == face["number"])]
                crease = np.ptp(normals[used][alike], axis=0).max()
                is_one_vertex = partners(surface.positions[[vertex]], surface.positions[vertices]).sum() == 1
                if is_one_vertex and not 0.02 < crease < 0.5:  # its uneven weights bend flat faces less
                    assert (np.ptp(mine, axis=0).max() > 0.02) == (crease > 0.02), face["role"]
    edges = meshes.read_attribute(mesh, ".corner_edge")
    faces_at_edge = np.zeros((len(mesh.edges), 9), bool)
    faces_at_edge[edges, numbers] = True
    assert meshes.read_array(mesh.edges, "use_edge_sharp", 1, bool)[faces_at_edge.sum(axis=1) > 1].all()


@pytest.mark.parametrize(
    ("shape", "lod", "normals"), [("CYLINDER", "HIGH", 2), ("BOX", "HIGH", 1), ("CYLINDER", "CUSTOM", 1)]
)
def test_the_viewer_facets_the_round_hollow_of_a_cylinder(shape, lod, normals):
    mesh = add(shape, hollow=0.5, hollow_shape="CIRCLE", lod=lod).data
    surface = meshes.read_surface(mesh)
    inside = np.repeat(surface.face_numbers, surface.face_sizes) == list(sides_of(mesh)).index("HOLLOW")
    meeting = meshes.read_array(mesh.corner_normals, "vector", 3)[
        inside & (surface.corners == surface.corners[inside][0])
    ]
    assert len(np.unique(meeting.round(3) + 0, axis=0)) == normals


def test_limits_apply_through_the_operator_and_through_assignment():
    for case in json.loads((DATA / "prim-clamps.json").read_text())["cases"]:
        values = properties(case["input"])
        assigned = add(values["shape"]).data
        for name, value in values.items():
            setattr(assigned.prim, name, value)
        for mesh in add(**values).data, assigned:
            drawn = to_tab(volume_of(mesh).limited())
            for mine, wanted in zip(drawn, Tab(**properties(case["stored"])), strict=True):
                assert mine == pytest.approx(wanted, abs=6e-5), case["input"]


@settings(max_examples=60)
@given(tabs)
def test_sliders_in_any_order_reach_the_operators_prim(tab):
    wanted, obj = add(**tab._asdict(), lod="LOW"), add("RING", lod="LOW")
    for name, value in reversed(tab._asdict().items()):
        setattr(obj.data.prim, name, value)
    assert volume_of(obj.data) == volume_of(wanted.data)
    assert volume_of(obj.data) == pytest.approx(from_tab(tab), abs=0.016)
    assert np.array_equal(positions(obj), positions(wanted))
    assert slot_names(obj) == slot_names(wanted)
    assert not obj.data.validate()


def test_a_new_prim_is_unit_size_at_the_cursor():
    bpy.context.scene.cursor.location = 1, 2, 3
    obj = add(size=(2, 3, 4))
    assert obj.select_get()
    assert (obj.location[:], obj.scale[:], obj.data.prim.size[:]) == ((1, 2, 3), (2, 3, 4), (2, 3, 4))
    assert np.ptp(positions(obj), axis=0) == pytest.approx((1, 1, 1), abs=1e-5)
    assert slot_names(obj) == ["0 Top", "1 Side -Y", "2 Side +X", "3 Side +Y", "4 Side -X", "5 Bottom"]


def test_custom_detail_keeps_the_numbering():
    values = {"hollow": 0.5, "path_cut": (0.1, 0.8), "profile_cut": (0.2, 0.9), "twist": (0, math.pi)}
    high, fine = add("TORUS", **values), add("TORUS", segments=96, **values)
    assert slot_names(fine) == slot_names(high)
    assert len(fine.data.vertices) > 12 * len(high.data.vertices)
    fine.data.prim.lod = "HIGH"
    assert np.array_equal(positions(fine), positions(high))
