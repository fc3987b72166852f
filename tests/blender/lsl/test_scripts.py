import json

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion
from PIL import Image

from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.volumes import volume_of
from tests.linkset_files import group, oar, part
from tests.lsl_world import World

KEY = "d962089b-2197-993c-9ec9-4993eb0a95f2"


@pytest.fixture
def picture(tmp_path):
    path = tmp_path / "print.png"
    Image.fromarray(np.arange(768, dtype=np.uint8).reshape(16, 16, 3)).save(path)
    return str(path)


def in_world(tmp_path, **options):
    path = tmp_path / "out" / "build.lsl"
    path.parent.mkdir(exist_ok=True)
    assert bpy.ops.export_scene.lsl_script(filepath=str(path), **options) == {"FINISHED"}
    assert "build.lsl" in (path.parent / "build-instructions.txt").read_text(encoding="utf-8")
    return World().drop_folder(path)


def assert_in_place(world, objects):
    def placed(prim, position, scale=(1, 1, 1)):
        return Matrix.LocRotScale(position, Quaternion(np.roll(prim.rotation, 1)), scale)

    root, *children = world.prims
    found = [placed(root, world.position, root.size)]
    found += [placed(root, world.position) @ placed(prim, prim.position, prim.size) for prim in children]
    assert np.allclose(found, [obj.matrix_world for obj in objects], atol=1e-4)


def test_a_wrapped_skirt_is_rebuilt(tmp_path, picture):
    bpy.context.scene.cursor.location = (10, 20, 30)
    bpy.ops.object.prim_skirt_add(count=40, picture=picture, back_flare=0.6)
    pieces = sorted(bpy.context.object.children, key=lambda piece: piece.name)
    bpy.context.object.prim_attachment.invisible_root = False
    world = in_world(tmp_path, move=True)
    assert_in_place(world, pieces)
    for prim, piece in zip(world.prims, pieces, strict=True):
        assert prim.type[5][1] == pytest.approx(1 - piece.data.prim.taper[1])
        for seen, face in zip(prim.faces, faces_of(piece.data), strict=False):
            name, repeats, offset, rotation = seen["texture"]
            assert [*repeats[:2], *offset[:2], rotation] == pytest.approx(
                [*face.repeats, *face.offset, face.rotation], abs=1e-6
            )
            assert seen["texgen"] == [1]
    assert (tmp_path / "out" / f"{name}.png").read_bytes() == (tmp_path / "print.png").read_bytes()


def test_loose_prims_become_one_linkset(tmp_path):
    objects = []
    for index, shape in enumerate(("BOX", "TORUS", "SPHERE")):
        bpy.ops.mesh.prim_add(shape=shape, size=(1, 2, 3 + index))
        objects.append(bpy.context.object)
        objects[-1].name, objects[-1].location = f"Part {index}", (index, 2, -index)
        objects[-1].rotation_euler = (0.3 + index, 1, -index)
    bpy.ops.object.select_all(action="SELECT")
    assert_in_place(in_world(tmp_path, move=True), objects)


def test_a_sculpt_brings_its_map(tmp_path):
    bpy.ops.mesh.sculpt_add()
    sculpt = bpy.context.object
    kind, name, flags = in_world(tmp_path).prims[0].type
    assert (kind, flags) == (7, 1)
    bpy.ops.import_mesh.sculpt_map(filepath=str(tmp_path / "out" / f"{name}.png"), stitching="SPHERE")
    assert np.allclose(*([vertex.co for vertex in obj.data.vertices] for obj in (sculpt, bpy.context.object)))


@pytest.mark.parametrize(
    "name", ["iar/TestObjects.iar", "iar/ElfEars.iar", "xml2/dragonfly.xml", "oxp/supercar-hud-2.1.oxp"]
)
def test_real_builds_go_back(tmp_path, samples, name):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets" / name))
    bpy.ops.object.select_all(action="SELECT")
    sizes = [obj.scale for obj in bpy.data.objects if obj.type == "MESH"]
    found = [prim.size for prim in in_world(tmp_path).prims]
    assert np.allclose(np.sort(found, axis=0), np.sort(sizes, axis=0), atol=1e-5)


def test_nothing_is_written_without_a_prim(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(RuntimeError, match="No prim"):
        bpy.ops.export_scene.lsl_script(filepath=str(tmp_path / "cube.lsl"))
    assert not list(tmp_path.iterdir())


def test_an_exported_prim_is_pasted_back(tmp_path):
    bpy.ops.mesh.prim_add(shape="PRISM", size=(1, 2, 3), hollow=0.4, slice=(0.2, 0.9), taper=(0.3, -0.2))
    bpy.ops.object.prim_face_set(face=2, color=(1, 0.5, 0), glow=0.25, mapping="PLANAR", repeats=(2, 3))
    first = bpy.context.object
    in_world(tmp_path)
    first.select_set(False)
    bpy.ops.object.prim_paste_lsl(text=(tmp_path / "out/build.lsl").read_text())
    second = bpy.context.object
    assert second != first and second.scale == first.scale
    assert (volume_of(second.data), faces_of(second.data)) == (volume_of(first.data), faces_of(first.data))


def test_a_prim_becomes_a_sculpt_and_back(tmp_path):
    bpy.ops.mesh.prim_add(shape="BOX")
    bpy.ops.object.prim_face_set(face=-1, color=(0, 1, 0))
    obj = bpy.context.object
    bpy.ops.object.prim_paste_lsl(text=f'PRIM_TYPE, PRIM_TYPE_SCULPT, "{KEY}", 3 | PRIM_SCULPT_FLAG_MIRROR')
    assert (obj.data.sculpt.stitching, obj.data.sculpt.mirror) == ("PLANE", True)
    assert in_world(tmp_path).prims[0].type == [7, KEY, 131]
    bpy.ops.object.prim_paste_lsl(text="9, 3, 0, <0, 1, 0>, 0, <0, 0, 0>, <0.25, 1, 0>")
    assert obj.data.prim.dimple[:] == (0.25, 1) and len(bpy.data.meshes) == 1
    assert {face.color for face in faces_of(obj.data)} == {(0, 1, 0)}
    assert in_world(tmp_path).prims[0].type[0] == 3


def test_published_lists_set_the_prim(samples):
    bpy.ops.mesh.prim_add(shape="RING")
    obj, shapes = bpy.context.object, []
    for entry in json.loads((samples / "linksets/lsl/prim-type-lists.json").read_text())["lists"]:
        if "cut_amount" in entry["list"]:
            with pytest.raises(RuntimeError, match="cut_amount"):
                bpy.ops.object.prim_paste_lsl(text=entry["list"])
        else:
            bpy.ops.object.prim_paste_lsl(text=entry["list"])
        shapes.append(obj.data.prim.shape if obj.data.prim.is_prim else "SCULPT")
    assert shapes == ["BOX", "BOX", "CYLINDER", "CYLINDER", "SCULPT", "TORUS", "SCULPT", "SPHERE"]


@pytest.mark.parametrize(
    "text", ["9, 3, 0, <0, 1, 0>, 0, <0, 0, 0>, <0, 1, 0>, 7, <9, 9, 9>", f"9, 7, {KEY}, 1"]
)
def test_hand_edits_are_not_pasted_over(text):
    bpy.ops.mesh.prim_add(shape="BOX")
    obj = bpy.context.object
    obj.data.vertices[0].co.x = 3
    with pytest.raises(RuntimeError, match="edited by hand"):
        bpy.ops.object.prim_paste_lsl(text=text)
    assert obj.data.vertices[0].co.x == 3 and obj.scale.x == 0.5


def test_the_instructions_name_the_prims_whose_contents_stay_behind(tmp_path):
    item = f"<TaskInventoryItem><AssetID><UUID>{KEY}</UUID></AssetID><Name>open</Name><Type>10</Type>"
    door = part("Door", 2).replace(
        "<Shape>", f"<TaskInventory>{item}</TaskInventoryItem></TaskInventory><Shape>"
    )
    (tmp_path / "house.oar").write_bytes(oar(group(part("Wall", 1), door), terrain=np.zeros((256, 256))))
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "house.oar"))
    bpy.ops.object.select_all(action="SELECT")
    assert len(in_world(tmp_path).prims) == 2
    assert "an archive carries, left out (1): Door" in (tmp_path / "out/build-instructions.txt").read_text(
        "utf-8"
    )
