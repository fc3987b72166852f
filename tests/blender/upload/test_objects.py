"""The objects that Make Uploadable adds, and what users do to them."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from scripts.fit_judge import world_triangles
from scripts.upload_shapes import WALL, hut, monkey, prim
from sculpt_addon.blender.model.upload.impact import figures_of, land_impact
from tests.blender.prims import activate, picture, reload
from tests.blender.upload.judging import error, level_of
from tests.blender.upload.materials import tiled_material
from tests.uploader import volume

FIELDS = ("medium", "low", "lowest", "shape")


def make(**options):
    bpy.ops.object.select_all(action="SELECT")
    assert bpy.ops.object.mesh_upload_make(**options) == {"FINISHED"}
    bpy.context.view_layer.update()
    return bpy.context.object


def levels(high):
    return [high, *(getattr(high.mesh_upload, field) for field in FIELDS)]


@pytest.fixture
def high():
    monkey(0)
    return make()


def test_the_objects_are_what_is_exported_also_after_reopening(upload, said, tmp_path):
    hut()
    sources = list(bpy.data.objects)
    before, name = world_triangles(*sources), make().name
    assert np.array_equal(world_triangles(*sources), before) and all(obj.visible_get() for obj in sources)
    reload(tmp_path)
    high = bpy.data.objects[name]
    assert [obj.visible_get() for obj in levels(high)] == [True] + [False] * 4 and len(
        high.material_slots
    ) == 5
    assert world_triangles(high)[..., 0].min() > before[..., 0].max()
    kit = upload(use_selection=True)
    for number, obj in enumerate(levels(high)):
        assert error(world_triangles(obj), level_of(kit, number)) < 1e-4
    assert figures_of(high).triangles == [len(level_of(kit, number)) for number in range(5)]
    assert f"land impact {land_impact([high]).total} (download {land_impact([high]).download:.1f}" in said[0]


def test_each_level_can_be_shown_and_the_upload_is_still_exported_whole(high, upload):
    for field, level in zip(("high", *FIELDS), levels(high), strict=True):
        bpy.ops.object.mesh_upload_show(level=field.upper())
        assert [obj for obj in levels(high) if obj.visible_get()] == bpy.context.selected_objects == [level]
    assert len(level_of(upload(use_selection=True), 0)) == len(high.data.polygons)


def test_a_level_of_the_users_is_stretched_to_the_bounds_and_outlives_a_remake(high, upload, said):
    bpy.ops.mesh.primitive_cube_add(size=7, location=(20, 0, 0))
    cube = high.mesh_upload.lowest = high.mesh_upload.shape = bpy.context.object
    edited = high.mesh_upload.low
    edited.data.vertices[0].co.x += 0.01
    activate(high)
    high.mesh_upload.error, medium = 10, len(high.mesh_upload.medium.data.polygons)
    bpy.ops.object.mesh_upload_remake()
    assert levels(high)[2:] == [edited, cube, cube] and "Levels of your own, kept" in said[1]
    assert len(high.mesh_upload.medium.data.polygons) < medium
    assert high.mesh_upload.medium.name == f"{high.name}_LOD2"
    kit = upload(use_selection=True)
    assert (
        volume(level_of(kit, 3))
        == volume(level_of(kit, 4))
        == pytest.approx(np.prod(high.dimensions), rel=1e-4)
    )


def test_an_edit_shows_in_the_figures_and_the_export(high, upload, said):
    count = figures_of(high).triangles[0]
    assert not figures_of(high).is_stale
    bpy.ops.object.mode_set(mode="EDIT")
    assert "Object Mode" in figures_of(high)
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    assert figures_of(high).triangles[0] == 4 * count and figures_of(high).is_stale
    assert len(level_of(upload(use_selection=True), 0)) == 4 * count and not said[1:]
    bpy.ops.object.mesh_upload_remake()
    bpy.context.view_layer.update()
    assert not figures_of(high).is_stale
    small, high.scale = land_impact([high]).download, (9, 9, 9)
    assert land_impact([high]).download > 5 * small


@pytest.mark.parametrize("change", ["vertices", "modifier"])
def test_an_export_makes_stale_levels_anew(high, upload, change):
    before = levels(high)
    if change == "vertices":
        high.data.transform(Matrix.Rotation(1.5, 4, "X"))
    else:
        high.modifiers.new("Array", "ARRAY").relative_offset_displace = 2, 0, 0
    bpy.context.view_layer.update()
    assert figures_of(high).is_stale
    kit = upload(use_selection=True)
    assert error(level_of(kit, 0), level_of(kit, 1)) < 0.03 and levels(high) == before
    bpy.ops.object.mesh_upload_remake()
    bpy.context.view_layer.update()
    assert not figures_of(high).is_stale


def test_a_deleted_level_is_made_for_the_export(high, upload):
    expected = len(high.mesh_upload.medium.data.polygons)
    bpy.ops.object.mesh_upload_show(level="MEDIUM")
    bpy.ops.object.delete()
    high.hide_set(False)
    activate(high)
    assert figures_of(high).triangles[1] is None
    assert len(level_of(upload(use_selection=True), 1)) == pytest.approx(expected, rel=0.2)


def test_a_turned_and_mirrored_duplicate_shares_the_levels_until_they_are_remade(high, upload):
    bpy.ops.object.duplicate()
    copy, own = bpy.context.object, levels(high)
    copy.location.y, copy.rotation_euler, copy.scale = 5, (1, 0.5, 0), (-2, 1, 3)
    kit = upload(use_selection=True)
    assert error(world_triangles(copy), level_of(kit, 0)) < 1e-4
    assert error(level_of(kit, 0), level_of(kit, 1)) < 0.1 and volume(level_of(kit, 1)) > 0
    bpy.ops.object.mesh_upload_remake()
    bpy.context.view_layer.update()
    assert levels(high) == own and not set(own) & set(levels(copy))
    assert error(world_triangles(copy), world_triangles(copy.mesh_upload.medium)) < 0.024


def test_several_parts_get_an_empty(upload):
    for number in range(10):
        prim("BOX", (2 * number, 0, 0), (1, 1, 1), (number / 10, 0, 0))
    holder = make(beside=False)
    activate(holder)
    assert holder.type == "EMPTY" and len(upload(use_selection=True)) == len(holder.children) == 2
    assert land_impact(holder.children_recursive).server == 1
    bpy.ops.object.mesh_upload_show(level="LOW")
    assert {obj.name[-5:] for obj in holder.children_recursive if obj.visible_get()} == {"_LOD1"}


def test_an_upload_linked_from_a_library_is_exported_but_not_changed(high, upload, tmp_path):
    name, count = high.name, len(high.mesh_upload.low.data.polygons)
    bpy.ops.wm.save_as_mainfile(filepath=str(library := tmp_path / "library.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.objects = [name]
    bpy.context.collection.objects.link(wanted.objects[0])
    activate(wanted.objects[0])
    assert len(level_of(upload(), 2)) == count
    with pytest.raises(RuntimeError, match="linked from another file"):
        bpy.ops.object.mesh_upload_remake()


def test_prims_count_one_each_until_their_linkset_is_weighed():
    boxes = [prim("BOX", (number, 0, 0), (0.5, 0.5, 0.5), WALL) for number in range(6)]
    assert land_impact(boxes).total == 6
    boxes[1].linkset.physics_shape = "CONVEX"
    assert land_impact(boxes).total == 3


def test_the_users_materials_stay_and_give_the_same_files(upload, tmp_path):
    for scale in (1, 3):
        bpy.ops.mesh.primitive_cube_add(location=(3 * scale, 0, 0))
        tiled_material(bpy.context.object, picture(tmp_path), (scale + 1, 2, 1))
    (direct,), own = upload().values(), set(bpy.data.materials)
    high = make(beside=False)
    (kept,) = upload(use_selection=True).values()
    assert len(high.data.materials) == 1 and high.data.materials[0] in own and set(bpy.data.materials) == own
    for before, after in zip(direct[:4], kept[:4], strict=True):
        assert np.sort(after[0].uvs, axis=None) == pytest.approx(np.sort(before[0].uvs, axis=None), abs=1e-4)
