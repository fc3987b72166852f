import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model import building, live
from sculpt_addon.geometry.surface import Surface

SIDES = {"OUTER_0": "Strip"}


def strip(quads, lift=0.0, **fields):
    positions = np.array([(x, y, lift) for x in range(quads + 1) for y in (0, 1)], float)
    faces = np.array([(2 * x, 2 * x + 2, 2 * x + 3, 2 * x + 1) for x in range(quads)])
    return Surface.from_faces(positions, faces, uvs=positions[faces.ravel(), :2], **fields)


def show(mesh, surface, sides):
    if building.may_rebuild(mesh, surface):
        building.rebuild(mesh, surface, sides)
    return mesh.prim_live.stopped


def built(surface):
    obj = bpy.data.objects.new("Strip", bpy.data.meshes.new("Strip"))
    building.build(obj.data, surface, SIDES, (), (1, 1, 1), None)
    live.mark_as_built(obj.data)
    bpy.context.collection.objects.link(obj)
    return obj


@pytest.mark.parametrize("own_edges", [False, True])
def test_a_surface_becomes_a_valid_smooth_mesh(own_edges):
    edges = dict(zip(("edges", "corner_edges"), strip(3).find_edges(), strict=True)) if own_edges else {}
    mesh = meshes.new_mesh("Strip", strip(3, face_numbers=np.arange(3), sharp=np.arange(12) == 1, **edges))
    assert not mesh.validate()
    assert [tuple(face.vertices) for face in mesh.polygons] == [(0, 2, 3, 1), (2, 4, 5, 3), (4, 6, 7, 5)]
    assert [(face.material_index, face.use_smooth) for face in mesh.polygons] == [(n, True) for n in range(3)]
    assert [set(edge.vertices) for edge in mesh.edges if edge.use_edge_sharp] == [{2, 3}]
    assert tuple(mesh.uv_layers.active.data[6].uv) == (2, 1)


def test_groups_survive_a_rebuild_that_only_moves_vertices():
    obj = built(strip(2))
    obj.vertex_groups.new(name="Tip").add([5], 0.5, "REPLACE")
    reason = show(obj.data, strip(2, lift=1), SIDES)
    assert (reason, obj.data.vertices[5].co.z, obj.vertex_groups["Tip"].weight(5)) == ("", 1, 0.5)
    assert "vertex groups" in show(obj.data, strip(3), SIDES)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda obj: setattr(obj.data.vertices[0].co, "x", 9), "by hand"),
        (lambda obj: setattr(obj.data.uv_layers[0].data[0], "uv", (9, 9)), "by hand"),
        (lambda obj: obj.shape_key_add(), "shape keys"),
        (lambda obj: obj.data.attributes.new("Mine", "BOOLEAN", "FACE"), "attributes"),
    ],
)
def test_a_rebuild_stops_before_losing_work(edit, reason):
    obj = built(strip(2))
    edit(obj)
    assert reason in show(obj.data, strip(3), SIDES)
    assert len(obj.data.polygons) == 2
