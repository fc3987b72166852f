import io
from collections import Counter
from uuid import UUID
from xml.sax.saxutils import escape

import bpy
import numpy as np
import pytest
from mathutils import kdtree
from PIL import Image

from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.linkset.collect import collect_build
from sculpt_addon.formats.linkset.readers import read_build
from tests.linkset_files import (
    MAP,
    MESH,
    TEXTURE,
    ball_map,
    codestream,
    group,
    members_of,
    mesh_asset,
    noise,
    oar,
    part,
    sculpt_block,
    stored_faces,
    stored_groups,
    stored_values,
    stored_vector,
)

ASSETS = {
    f"{TEXTURE}_texture.jp2": codestream(noise()),
    f"{MAP}_texture.jp2": codestream(ball_map()),
    f"{MESH}_mesh.llmesh": mesh_asset(),
}


def select(*objects):
    for obj in bpy.data.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def world_points():
    bpy.context.view_layer.update()
    return [
        obj.matrix_world @ vertex.co
        for obj in bpy.data.objects
        if is_part(obj)
        for vertex in obj.data.vertices
    ]


def drift_after_reloading(path):
    """The farthest that any vertex is from one of the scene as it was."""
    before = world_points()
    tree = kdtree.KDTree(len(before))
    for index, point in enumerate(before):
        tree.insert(point, index)
    tree.balance()
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.cursor.location = 0, 0, 0
    bpy.ops.import_scene.linkset(filepath=str(path))
    after = world_points()
    assert len(after) == len(before)
    return max(tree.find(point)[2] for point in after)


def described(path):
    def describe(element):
        return repr((element.findtext("Name"), element.findtext("Description") or "", stored_values(element)))

    return Counter(tuple(map(describe, parts)) for parts in stored_groups(path))


@pytest.mark.parametrize("name", ["out.oar", "out.xml"])
def test_everything_stored_comes_back(load, save, tmp_path, name):
    parts = [
        part('"Hut"/日本' + "long" * 30, 1, ProfileHollow=49500, PathShearX=211, PathTaperX=7),
        part("", 2, PCode=255, ProfileCurve=0),
        part("Odd.001", 3, ProfileCurve=9, PathCurve=200),
        part("Odd.001", 4, ExtraParams=sculpt_block(MAP, 7)),
        part(escape("<b>&"), 5, ExtraParams=sculpt_block(MAP, 0x43), ProfileCurve=5),
        part("Lost", 6, ExtraParams=sculpt_block(str(UUID(int=9)), 2)),
        part("Leaf", 7, ExtraParams=sculpt_block(MESH, 0x85), ProfileBegin=12500),
    ]
    load(oar(group(*parts), assets=ASSETS))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kept.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "kept.blend"))
    (before,), (after,) = stored_groups(tmp_path / "build.oar"), stored_groups(save(name))
    for old, new in zip(before, after, strict=True):
        assert new.findtext("Name") == old.findtext("Name")
        assert set(stored_values(old)[0]) == {
            pair for pair in stored_values(new)[0] if pair[1] or old.find(f"Shape/{pair[0]}") is not None
        }
        assert stored_values(old)[1:] == stored_values(new)[1:]
    assets = {key: asset.data for key, asset in read_build(tmp_path / name).assets.items()}
    assert assets == {
        key[:36]: data for key, data in ASSETS.items() if name == "out.oar" or TEXTURE not in key
    }


def test_sample_prims_keep_their_values(samples, save):
    paths = [
        path for kind in ("iar", "oar", "xml", "xml2") for path in (samples / "linksets" / kind).iterdir()
    ]
    for path in paths:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.import_scene.linkset(filepath=str(path))
        written = save("out.iar" if path.suffix == ".iar" else "out.oar")
        assert described(written) == described(path), path.name
        if path.suffix == ".oar":
            terrains = [
                [data for name, data in members_of(one).items() if "terrains/" in name]
                for one in (path, written)
            ]
            assert terrains[0] == terrains[1]


def test_sample_backups_keep_their_values(samples, save):
    for name in ("oxp/supercar-hud-2.1.oxp", "llsd-xml/elevator.xml", "llsd-xml/exec_desk.xml"):
        bpy.ops.import_scene.linkset(filepath=str(samples / "linksets" / name))
        before, after = (read_build(path).linksets[0] for path in (samples / "linksets" / name, save()))
        for old, new in zip(before.parts, after.parts, strict=True):
            assert (new.name, new.volume) == (old.name, old.volume)
            assert np.allclose([*new.position, *new.size], [*old.position, *old.size], atol=1e-6)
            assert abs(np.dot(new.rotation, old.rotation)) == pytest.approx(1)
            for was, now in zip(old.faces, new.faces, strict=False):
                assert (now.texture_id, now.shiny, now.fullbright) == (
                    was.texture_id,
                    was.shiny,
                    was.fullbright,
                )
                assert np.allclose(
                    [*now.repeats, *now.offset, now.rotation],
                    [*was.repeats, *was.offset, was.rotation],
                    atol=2e-4,
                )


def test_a_moved_region_keeps_its_own_measures(load, save):
    bpy.context.scene.cursor.location = 5, 6, 7
    load(oar(group(part()), terrain=np.full((256, 256), 3.25)))
    bpy.data.objects["Isle water"].location.z = 9
    path = save()
    assert stored_vector(stored_groups(path)[0][0], "GroupPosition") == [10, 20, 30]
    assert members_of(path)["terrains/Isle.r32"] == np.full((256, 256), 3.25, "<f4").tobytes()
    assert b"<WaterHeight>9<" in members_of(path)["settings/Isle.xml"]


def test_a_build_made_in_blender(save, notes, tmp_path):
    Image.fromarray(noise(100)).save(tmp_path / "wall.png")
    bpy.context.scene.cursor.location = 50, 60, 30
    bpy.ops.mesh.prim_add(shape="TORUS", hollow=0.3)
    torus = bpy.context.object
    torus.rotation_euler, torus.location.x = (0.3, 0.2, 1), 52
    bpy.ops.mesh.prim_add(shape="BOX", size=(1, 2, 3))
    box = bpy.context.object
    box.rotation_euler = 1, 0, 2
    bpy.ops.object.prim_face_set(face=2, texture=str(tmp_path / "wall.png"))
    select(torus, box)
    before = world_points()
    bpy.ops.object.linkset_link()
    assert np.allclose(world_points(), before, atol=1e-4)
    bpy.context.object.name, bpy.context.object.scale = "Gate", (2, 2, 2)
    path = save()
    ((root, child),) = stored_groups(path)
    assert (root.findtext("Name"), child.findtext("Shape/ProfileHollow"), notes) == ("Gate", "15000", [])
    texture = members_of(path)[f"assets/{UUID(bytes=stored_faces(root)[2][0])}_texture.jp2"]
    assert Image.open(io.BytesIO(texture)).size == (64, 64)
    assert drift_after_reloading(path) < 1e-4


def test_a_loop_is_a_linkset(save):
    bpy.ops.mesh.prim_add(shape="BOX")
    bpy.ops.object.prim_loop_add(count=12)
    assert [len(parts) for parts in stored_groups(save())] == [13]


@pytest.mark.parametrize("width", [2, -2])
def test_a_prim_keeps_its_size_and_place_after_its_transform_is_applied(save, width):
    bpy.ops.mesh.prim_add(shape="PRISM", hollow=0.4, rotation=(0.3, 0.5, 0.7))
    prim = bpy.context.object
    prim.location, prim.scale = (9, 8, 7), (1, width, 3)
    bpy.ops.object.transform_apply()
    prim.scale = 2, 2, 2
    assert drift_after_reloading(save()) < 1e-4


def test_an_edited_sculpt_is_baked_under_a_new_id(load, save):
    load(oar(group(part("Ball", turn=(0.6, 0, 0, 0.8), ExtraParams=sculpt_block(MAP, 1))), assets=ASSETS))
    for vertex in bpy.data.objects["Ball"].data.vertices:
        vertex.co.z += max(vertex.co.z, 0)
    bpy.data.objects["Ball"].data.update()
    path = save()
    assert stored_groups(path)[0][0].findtext("Shape/SculptTexture/UUID") not in (None, MAP)
    assert drift_after_reloading(path) < 0.006


@pytest.mark.parametrize(
    "shape",
    [{"PathShearX": 30}, {"ExtraParams": sculpt_block(MESH, 5)}, {"ExtraParams": sculpt_block(MAP, 1)}],
    ids=["prim", "mesh", "sculpt"],
)
@pytest.mark.parametrize("scale", [(-1, 2, 3), (1, 2, -3), (-1, -2, 3)])
def test_mirrored_pieces_keep_their_shape(load, save, shape, scale):
    load(oar(group(part(turn=(0.6, 0, 0, 0.8), **shape)), assets=ASSETS))
    bpy.data.objects["Box"].scale = scale
    assert drift_after_reloading(save()) < 0.01


def test_a_painted_texture_gets_a_new_id(load):
    load(oar(group(part()), assets=ASSETS))
    bpy.data.images[TEXTURE].pixels[0] = 0.5
    build = collect_build(bpy.context, bpy.context.selected_objects)
    key = build.linksets[0].parts[0].faces[0].texture_id
    assert key != TEXTURE
    assert build.assets[key].is_new


def test_a_reshaped_stand_in_is_no_longer_a_tree(load, save):
    load(group(part(PCode=255)))
    bpy.context.object.data.prim.shape = "TORUS"
    ((prim,),) = stored_groups(save())
    assert (prim.findtext("Shape/PCode"), prim.findtext("Shape/PathCurve")) == ("9", "32")


def test_an_object_can_keep_its_region_position(load, save):
    load(group(part(), part(link=2)), keep_position=True)
    assert stored_vector(stored_groups(save())[0][0], "GroupPosition") == [10, 20, 30]


def test_ticking_flexible_sets_the_path(load, save):
    load(group(part()))
    bpy.context.object.linkset.flexi.enabled = True
    ((prim,),) = stored_groups(save("out.xml"))
    assert (prim.findtext("Shape/PathCurve"), prim.findtext("Shape/FlexiSoftness")) == ("128", "2")


def test_what_is_selected_is_written(load, save, notes):
    load(oar(group(part("Hut", 1), part("Door", 2), part("Roof", 3)), group(part("Stone"))))
    bpy.ops.mesh.primitive_monkey_add()
    objects = bpy.data.objects

    def written(**options):
        return sorted([prim.findtext("Name") for prim in parts] for parts in stored_groups(save(**options)))

    select(objects["Hut"], objects["Suzanne"])
    assert written() == [["Hut", "Door", "Roof"], ["Suzanne"]]
    assert written(name="out.xml") == [["Hut", "Door", "Roof"]]
    assert notes == ["Objects that are neither prims nor sculpts, left out (1): Suzanne"]
    select(objects["Roof"])
    assert written() == [["Roof"]]
    assert written(use_selection=False) == [["Hut", "Door", "Roof"], ["Stone"], ["Suzanne"]]
    bpy.ops.object.linkset_select()
    assert written() == [["Hut", "Door", "Roof"]]


def test_a_failed_export_keeps_the_old_file(save, tmp_path):
    (tmp_path / "out.oar").write_text("old")
    bpy.ops.object.light_add()
    with pytest.raises(RuntimeError, match="No prim"):
        save()
    with pytest.raises(RuntimeError, match=r"\.oar, \.iar or \.xml"):
        save("out.oxp")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.oar", "old")]
