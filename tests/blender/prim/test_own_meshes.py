"""An edit reaches the prim that it was made on, and no other."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.part.objects import read_part, write_part
from tests.blender.prims import activate, add, reload, set_face

ISLAND = str(Path(__file__).parents[3] / "examples/island.oar")


def posts(**options):
    bpy.ops.import_scene.linkset(filepath=ISLAND, land=False, lod="LOWEST", **options)
    return [obj for obj in bpy.data.objects if obj.name.startswith("Post")]


def state(obj):
    mesh = obj.data
    surface = meshes.read_surface(mesh)
    looks = [slot.name for slot in obj.material_slots], [face.use_smooth for face in mesh.polygons]
    return (
        surface.positions.tolist(),
        surface.uvs.tolist(),
        looks,
        bool(mesh.shape_keys),
        obj.vertex_groups.keys(),
    )


def join(obj):
    add("SPHERE")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.join()


def convert(obj):
    obj.modifiers.new("Array", "ARRAY")
    bpy.ops.object.convert(target="MESH")


@pytest.mark.parametrize(
    "edit",
    [
        join,
        convert,
        lambda obj: bpy.ops.object.origin_set(type="ORIGIN_CURSOR"),
        lambda obj: bpy.ops.object.shade_flat(),
        lambda obj: obj.shape_key_add(),
        lambda obj: obj.vertex_groups.new(),
        lambda obj: setattr(obj, "active_material", bpy.data.materials.new("Mine")),
        lambda obj: set_face(color=(1, 0, 0), repeats=(3, 3)),
    ],
)
def test_blenders_own_tools_change_one_imported_prim(edit):
    first, *others = posts()
    before = [*map(state, (first, *others))]
    assert before[0] == before[1]
    activate(first)
    edit(first)
    assert state(first) != before[0] and [*map(state, others)] == before[1:]


def test_a_script_changes_the_mesh_that_it_holds_whatever_is_active():
    a, b, c, d, *_ = posts()
    activate(a)
    mesh = b.data
    mesh.prim.hollow = 0.5
    for mesh in [obj.data for obj in (c, d)]:
        mesh.prim.hollow = 0.25
    (lambda: d)().data.prim.size = 1, 2, 3
    assert [obj.data.prim.hollow for obj in (a, b, c, d)] == [0, 0.5, 0.25, 0.25]
    assert d.scale[:] == (1, 2, 3) != a.scale[:]


def test_every_imported_prim_has_a_mesh_of_its_own_name(samples, tmp_path):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets/xml/old-well.xml"))
    reload(tmp_path)
    parts = [*filter(is_part, bpy.data.objects)]
    assert len(parts) == len(bpy.data.meshes) == 21
    assert all(obj.data.name.split(".")[0] == obj.name.split(".")[0] for obj in parts)


def test_linked_duplicates_are_there_for_the_asking_and_stay_linked(tmp_path):
    names = [obj.name for obj in posts(linked=True)]
    reload(tmp_path)
    first, *others = (bpy.data.objects[name] for name in names)
    first.data.prim.hollow = 0.5
    assert {obj.data for obj in others} == {first.data} and first.data.prim.hollow == 0.5


def test_a_size_that_could_be_any_linked_duplicates_is_refused(capfd):
    first, second, *_ = posts(linked=True)
    add()
    second.data.prim.size = 7, 7, 7
    assert 7 not in (first.scale.x, second.scale.x) and "Set the object's scale" in capfd.readouterr().err


def test_a_part_that_is_read_and_written_gives_the_same_object():
    posts()
    parts = [*filter(is_part, bpy.data.objects)]
    for obj in parts:
        part = read_part(obj)
        copy = bpy.data.objects.new("Copy", bpy.data.meshes.new("Copy"))
        write_part(copy, part)
        assert read_part(copy)._replace(faces=()) == part._replace(faces=())
        if part.extras.pcode == 9:
            assert read_part(copy).faces == part.faces
        np.testing.assert_allclose(copy.scale, obj.scale)
    assert any(read_part(obj).flexi for obj in parts) and any(read_part(obj).sculpt for obj in parts)


def test_changing_one_field_of_a_part_leaves_the_rest_alone():
    obj = add(hollow=0.5)
    set_face(6, color=(0, 0, 1))
    obj.data.materials[0] = mine = bpy.data.materials.new("Mine")
    part = read_part(obj)
    write_part(obj, part._replace(volume=part.volume._replace(hollow=0), description="Solid"))
    assert [slot.name for slot in obj.material_slots][::5] == [mine.name, "5 Bottom, #0000FF"]
    assert (obj.linkset.description, obj.name) == ("Solid", "Box")
