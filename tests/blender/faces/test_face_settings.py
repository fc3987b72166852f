import math

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Matrix, Vector

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.features.faces.anchors import visible_anchors
from sculpt_addon.blender.model import building
from sculpt_addon.blender.model.faces.materials import Palette, material_for
from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.prim import new_prim_mesh
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.volume import Volume
from tests.blender.prims import activate, add, corners_of, picture, reload, set_face, slot_names


def test_only_what_is_passed_changes():
    mesh = add().data
    set_face(2, color=(1, 0, 0), repeats=(2, 3), shiny="HIGH")
    set_face(2, alpha=0.5, bump="BRICKS")
    set_face(glow=0.25)
    wanted = [FaceSettings(glow=0.25)] * 6
    wanted[2] = FaceSettings(color=(1, 0, 0), repeats=(2, 3), shiny=3, alpha=0.5, bump=5, glow=0.25)
    assert list(faces_of(mesh)) == wanted


@pytest.mark.parametrize("number", [6, -2])
def test_a_face_that_does_not_exist(number, tmp_path):
    add()
    with pytest.raises(RuntimeError, match=f"no face {number}. Choose from 0 to 5"):
        set_face(number, texture=picture(tmp_path))
    assert not bpy.data.images


@pytest.mark.parametrize("content", [None, b"", b"no picture"])
def test_a_bad_picture_changes_nothing(tmp_path, content):
    mesh = add().data
    if content is not None:
        (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(RuntimeError, match=r"bad\.png: "):
        set_face(0, texture=str(tmp_path / "bad.png"), alpha=0.5)
    assert faces_of(mesh)[0] == FaceSettings()
    assert not bpy.data.images


def test_a_texture_is_packed_shared_and_never_stale(tmp_path):
    first = add()
    set_face(0, texture=picture(tmp_path))
    set_face(1, texture=picture(tmp_path))
    assert len(bpy.data.images) == 1
    set_face(2, texture=picture(tmp_path, color=(0, 0, 255)))
    bpy.data.images[faces_of(first.data)[0].texture].name = "Renamed"
    (tmp_path / "picture.png").unlink()
    reload(tmp_path)
    faces = faces_of(bpy.data.meshes["Box"])
    assert [round(255 * bpy.data.images[face.texture].pixels[2]) for face in faces[:3]] == [50, 50, 255]
    set_face(0, texture="")
    assert slot_names(bpy.context.object)[0] == "0 Top"


def test_default_placement_is_baked_and_outlasts_a_rebuild():
    obj = add()
    set_face(1, repeats=(7, 0))
    set_face(1, repeats=(2, 3), offset=(0.25, -0.5), rotation=math.pi / 2)
    for hollow in 0, 0.5:
        obj.data.prim.hollow = hollow
        x, _, z, u, v = corners_of(obj, 1).T
        assert u == pytest.approx(0.75 + 2 * z, abs=1e-5)
        assert v == pytest.approx(-3 * x, abs=1e-5)
        assert np.ptp(corners_of(obj, 2)[:, 3:], axis=0) == pytest.approx((1, 1))
    assert obj.data.uv_layers.keys() == ["UVMap"]
    assert len(obj.material_slots) == 7


def test_planar_mapping_follows_the_size():
    obj = add(size=(2, 3, 4))
    set_face(mapping="PLANAR")
    for size in (2, 3, 4), (0.5, 1, 6):
        obj.scale = size
        bpy.context.view_layer.update()
        for hollow in 0, 0.5:
            obj.data.prim.hollow = hollow
            _, y, z, u, v = corners_of(obj, 2).T
            assert u == pytest.approx(0.5 + 2 * size[1] * y, abs=1e-5)
            assert v == pytest.approx(0.5 + 2 * size[2] * z, abs=1e-5)
    set_face(mapping="DEFAULT")
    assert np.ptp(corners_of(obj, 2)[:, 3:], axis=0) == pytest.approx((1, 1))


def test_applying_the_scale_leaves_a_planar_texture_where_it_was():
    obj = add(size=(2, 3, 4))
    set_face(mapping="PLANAR")
    before = corners_of(obj, 2)[:, 3:]
    bpy.ops.object.transform_apply()
    bpy.context.view_layer.update()
    assert corners_of(obj, 2)[:, 3:] == pytest.approx(before, abs=1e-5)


def test_placement_carries_hand_edited_uvs_along():
    obj = add()
    set_face(repeats=(2, 2))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    obj.data.uv_layers[0].uv[0].vector = 9.5, 4.5
    before = meshes.read_surface(obj.data).uvs
    set_face(repeats=(4, 1))
    assert meshes.read_surface(obj.data).uvs == pytest.approx(0.5 + (before - 0.5) * (2, 0.5), abs=1e-5)
    obj.data.prim.hollow = 0.5
    assert obj.data.prim_live.stopped == "The mesh was edited by hand"


def test_settings_and_own_materials_stay_with_their_side(tmp_path):
    obj = add(hollow=0.5)
    set_face(6, color=(0, 0, 1), repeats=(3, 3))
    set_face(1, color=(1, 0, 0))
    obj.data.materials[5] = bpy.data.materials.new("Lining")
    obj.material_slots[2].link = "OBJECT"
    obj.material_slots[2].material = bpy.data.materials.new("Plaque")
    before = slot_names(obj)
    obj.data.prim.hollow = 0
    obj.data.prim.path_cut = 0.25, 1
    assert slot_names(obj) == [
        *("0 Top", "Plaque", "2 Side +Y", "3 Side -X", "4 Bottom, #0000FF", "5 Cut Begin", "6 Cut End")
    ]
    assert np.ptp(corners_of(obj, 4)[:, 3]) == pytest.approx(3)
    obj.data.prim.shape = "SPHERE"
    reload(tmp_path)
    obj = bpy.data.objects["Box"]
    obj.data.prim.shape, obj.data.prim.path_cut, obj.data.prim.hollow = "BOX", (0, 1), 0.5
    assert slot_names(obj) == before


def test_all_sides_reaches_faces_that_appear_later():
    obj = add()
    set_face(color=(0, 1, 0))
    obj.data.prim.hollow = 0.5
    assert slot_names(obj)[5] == "5 Hollow, #00FF00"


def test_changing_a_face_never_changes_another_prim():
    first = add()
    set_face(color=(1, 0, 0))
    bpy.ops.object.duplicate()
    set_face(color=(0, 0, 1), repeats=(2, 2))
    assert {material.diffuse_color[:] for material in first.data.materials} == {(1, 0, 0, 1)}
    assert corners_of(first, 0)[:, 3].max() == pytest.approx(1)


def test_a_material_changed_by_hand_is_the_users():
    first = add()
    mine = first.data.materials[5]
    next(it for it in mine.node_tree.nodes if it.type == "BSDF_PRINCIPLED").inputs[
        "Metallic"
    ].default_value = 1
    assert add().data.materials[5] != mine
    first.data.prim.hollow = 0.5
    activate(first)
    set_face(repeats=(2, 2))
    bpy.ops.object.prim_faces_color()
    assert first.data.materials[6] == mine
    bpy.ops.object.prim_face_restore(face=6)
    assert slot_names(first)[6] == "6 Bottom"


def test_dragging_a_colour_in_the_panel_leaves_no_materials_behind():
    obj = add()
    obj.data.prim_faces.face = "3"
    for step in range(20):
        obj.data.prim_faces.color = step / 20, 0, 0
    obj.data.prim_faces.transparency = 25
    assert len(bpy.data.materials) == 6
    assert slot_names(obj)[3] == "3 Side +Y, #F20000 75%"


def test_each_number_gets_its_own_colour():
    mesh = add(hollow=0.5, path_cut=(0.1, 0.9)).data
    bpy.ops.object.prim_faces_color()
    assert len({material.diffuse_color[:] for material in mesh.materials}) == 9


def test_imported_values_come_back_exactly():
    odd = FaceSettings(
        "",
        "PLANAR",
        (1e30, -0.1),
        (1 / 32767, -1),
        6.2,
        (1 / 255, 0, 1),
        0.2,
        2,
        True,
        31,
        0.1,
        texture_id="id",
        material_id="other",
        media=1,
    )
    faces = (odd, FaceSettings(), odd, odd._replace(repeats=(0, 0)), FaceSettings(), odd)
    mesh = new_prim_mesh("Odd", Volume(), faces, palette=Palette())
    assert faces_of(mesh) == faces
    assert len(bpy.data.materials) == 2
    assert np.isfinite(meshes.read_surface(mesh).uvs).all()


@pytest.mark.parametrize("wild", [math.nan, math.inf, -1e300])
def test_absurd_values_from_a_file_are_drawn(wild):
    face = FaceSettings("", "PLANAR", (wild, 1), (wild, 0), wild, (wild, 2, -1), wild, glow=wild)
    mesh = new_prim_mesh("Wild", Volume(), [face] * 6)
    mesh.prim.hollow = 0.5
    assert np.isfinite(meshes.read_surface(mesh).uvs).all()
    assert mesh.materials[5].diffuse_color[1:3] == (1, 0)


def test_numbers_are_drawn_on_the_faces_that_show():
    obj = add(size=(1, 2, 3), hollow=0.5)
    eye = Matrix.Translation((6, -6, 8)) @ Vector((6, -6, 8)).to_track_quat("Z", "Y").to_matrix().to_4x4()
    for is_perspective in False, True:
        anchors = visible_anchors(
            obj.evaluated_get(bpy.context.evaluated_depsgraph_get()), eye, is_perspective, 44
        )
        assert list(anchors) == [0, 1, 2, 5]
        assert (anchors[0].z, anchors[1].y, anchors[2].x) == pytest.approx((1.5, -1, 0.5), abs=1e-4)


def test_a_sculpt_keeps_the_settings_of_its_one_face():
    bpy.ops.mesh.sculpt_add(shape="PLANE")
    obj = bpy.context.object
    set_face(0, color=(1, 0, 0), repeats=(2, 3))
    fine = len(obj.data.vertices)
    obj.data.sculpt.lod = "LOW"
    assert len(obj.data.vertices) < fine
    assert slot_names(obj) == ["0 Sculpt, #FF0000"]
    assert np.ptp(corners_of(obj, 0)[:, 3:], axis=0) == pytest.approx((2, 3))


def test_a_mesh_asset_has_numbered_faces():
    bpy.ops.mesh.primitive_plane_add(size=1)
    obj = bpy.context.object
    obj.data.polygons[0].material_index = 1
    faces = [FaceSettings(), FaceSettings(repeats=(2, 4), texture_id="id")]
    building.build(
        obj.data, meshes.read_surface(obj.data), {"FACE_0": "", "FACE_1": ""}, faces, (1, 1, 1), None
    )
    assert slot_names(obj) == ["Face 0", "Face 1"]
    assert np.ptp(corners_of(obj, 1)[:, 3:], axis=0) == pytest.approx((2, 4))
    set_face(1, mapping="PLANAR")
    obj.scale = 3, 1, 1
    bpy.context.view_layer.update()
    assert np.ptp(corners_of(obj, 1)[:, 3:], axis=0) == pytest.approx((12, 8))
    assert faces_of(obj.data)[1].texture_id == "id"


LOOKS = st.fixed_dictionaries(
    {
        "color": st.sampled_from([(1, 1, 1), (1, 0.5, 0)]),
        "alpha": st.sampled_from([1, 0.5]),
        "glow": st.sampled_from([0, 0.3]),
        "fullbright": st.booleans(),
        "bump": st.sampled_from([0, 1, 2, 3, 5]),
        "shiny": st.sampled_from([0, 2]),
        "texture": st.sampled_from(["", "Solid", "Clear"]),
    }
)


def node_graph(socket):
    """All that reaches a socket."""
    if not socket.is_linked:
        return np.array(getattr(socket, "default_value", 0)).tolist()
    link = socket.links[0]
    inputs = [node_graph(each) for each in link.from_node.inputs if each.enabled]
    return link.from_node.type, link.from_socket.name, getattr(link.from_node, "image", None), inputs


@given(LOOKS, LOOKS)
def test_a_material_changed_where_it_is_equals_one_made_afresh(first, second):
    bpy.data.batch_remove([*bpy.data.materials, *bpy.data.images])
    bpy.data.images.new("Solid", 2, 2)
    bpy.data.images.new("Clear", 2, 2, alpha=True).pixels = [0.5] * 16
    reused = material_for(
        "Reused", FaceSettings(**second), spare=material_for("Reused", FaceSettings(**first))
    )
    afresh = material_for("Afresh", FaceSettings(**second))
    graphs = [[*map(node_graph, each.node_tree.get_output_node("ALL").inputs)] for each in (reused, afresh)]
    assert graphs[0] == graphs[1] and len(reused.node_tree.nodes) == len(afresh.node_tree.nodes)
    assert len(bpy.data.materials) == 2


def test_a_librarys_picture_is_told_from_a_local_one_of_its_name(tmp_path):
    add()
    set_face(0, texture=picture(tmp_path, color=(255, 0, 0)))
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {bpy.context.object})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, here):
        here.meshes = ["Box"]
    add()
    set_face(0, texture=picture(tmp_path, color=(0, 0, 255)))
    mesh = here.meshes[0].make_local()
    mesh.prim_faces.color = 0.5, 0.5, 0.5
    assert mesh.materials[0].node_tree.nodes["Image Texture"].image.pixels[:3] == (1, 0, 0)
