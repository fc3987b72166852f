import json
import math
import re

import bpy
import numpy as np
import pytest
from mathutils import Quaternion, Vector

from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.volumes import volume_of
from sculpt_addon.formats.linkset.model import BLANK, TRANSPARENT
from tests.linkset_files import (
    MAP,
    MESH,
    TEXTURE,
    ball_map,
    codestream,
    entry,
    group,
    mesh_asset,
    noise,
    oar,
    part,
    sculpt_block,
)

KINDS = ("objects", "meshes", "materials", "images", "texts", "collections", "node_groups")


def pieces():
    return [obj for obj in bpy.data.objects if is_part(obj)]


def shown_image(obj, face=0):
    nodes = obj.material_slots[face].material.node_tree.nodes
    return next((node.image for node in nodes if node.type == "TEX_IMAGE"), None)


def test_a_linkset_is_an_empty_with_its_pieces(load):
    bpy.context.scene.cursor.location = 1, 2, 3
    quarter = (0, 0, 0.5**0.5, 0.5**0.5)
    load(
        group(
            part("Hut", 1, turn=quarter, size=(4, 2, 1)), part("Roof", 3, offset=(1, 0, 2)), part("Door", 2)
        )
    )
    empty = bpy.context.active_object
    assert (empty.type, empty.name, empty.scale[:], empty.location[:]) == (
        "EMPTY",
        "Hut",
        (1, 1, 1),
        (1, 2, 3),
    )
    assert {obj.name: obj.linkset.link_number for obj in empty.children} == {
        "Hut.001": 1,
        "Door": 2,
        "Roof": 3,
    }
    assert len(bpy.context.selected_objects) == 4
    roof = bpy.data.objects["Roof"]
    assert np.allclose([roof.matrix_world.translation, roof.dimensions], [(1, 3, 5), (1, 1, 1)], atol=1e-6)


@pytest.mark.parametrize("linked", [False, True])
def test_alike_prims_share_their_materials_and_only_if_asked_their_mesh(load, linked):
    parts = part("A"), part("B", size=(2, 2, 2)), part("C"), part("D", ProfileHollow=9000)
    load(oar(*map(group, parts)), linked=linked)
    a, b, c, d = (bpy.data.objects[name] for name in "ABCD")
    assert (len(bpy.data.meshes), len(bpy.data.materials)) == (2 if linked else 4, 1)
    a.data.prim.hollow = 0.5
    assert [volume_of(obj.data).hollow for obj in (a, b, c, d)] == [0.5, 0.5 * linked, 0.5 * linked, 0.18]
    bpy.ops.object.select_all(action="DESELECT")
    b.select_set(True)
    bpy.context.view_layer.objects.active = b
    bpy.ops.object.prim_face_set(face=0, color=(1, 0, 0))
    assert [faces_of(obj.data)[0].color[1] for obj in (b, c, d)] == [0, not linked, 1]
    assert b.material_slots[0].material != d.material_slots[0].material


def test_planar_faces_follow_each_prims_size(load):
    load(oar(*(group(part(f"{side}", size=(side,) * 3, TextureEntry=entry(media=2))) for side in (1, 3))))
    spans = [np.ptp([corner.uv for corner in bpy.data.objects[name].data.uv_layers[0].data]) for name in "13"]
    assert spans == pytest.approx([2, 6])


def test_textures_sculpts_and_meshes(load):
    assets = {
        f"{TEXTURE}_texture.jp2": codestream(noise()),
        f"{MAP}_texture.jp2": codestream(ball_map()),
        f"{MESH}_mesh.llmesh": mesh_asset(),
    }
    notes = load(
        oar(
            group(part("Ball", size=(2, 2, 4), ExtraParams=sculpt_block(MAP, 0x81))),
            group(part("Leaf", ExtraParams=sculpt_block(MESH, 5))),
            assets=assets,
        )
    )
    ball, leaf = bpy.data.objects["Ball"], bpy.data.objects["Leaf"]
    assert notes == []
    assert (ball.data.sculpt.is_sculpt, ball.data.sculpt.stitching, ball.data.sculpt.mirror) == (
        True,
        "SPHERE",
        True,
    )
    assert np.allclose(ball.dimensions, (2, 2, 4), atol=0.03)
    assert (len(leaf.material_slots), [face.material_index for face in leaf.data.polygons]) == (2, [1])
    pixels = np.reshape(shown_image(leaf, 1).pixels, (128, 128, 4))[::-1, :, :3]
    assert np.array_equal(np.rint(pixels * 255), noise())


def test_stand_ins_never_stop_the_import(load):
    cut = codestream(noise())[:100]
    shapes = {
        "Tree": {"PCode": 255},
        "Odd": {"ProfileCurve": 9, "PathCurve": 200, "TextureEntry": entry(BLANK)},
        "Rock": {"ExtraParams": sculpt_block(TEXTURE, 1), "TextureEntry": entry(MAP)},
        "Chair": {"ExtraParams": sculpt_block(MESH, 5)},
        "Glass": {"TextureEntry": entry(TRANSPARENT)},
    }
    assets = {f"{TEXTURE}_texture.jp2": cut, f"{MESH}_mesh.llmesh": mesh_asset()[:-9]}
    notes = load(oar(*(group(part(name, **shape)) for name, shape in shapes.items()), assets=assets))
    kinds = (
        "Trees",
        "Unknown shapes",
        "Sculpt maps cut short",
        "Textures missing",
        "Textures cut short",
        "Meshes that",
    )
    assert len(notes) == len(kinds)
    assert all(any(note.startswith(kind) for note in notes) for kind in kinds)
    assert all(len(bpy.data.objects[name].data.polygons) for name in shapes)
    assert shown_image(bpy.data.objects["Glass"]).pixels[3] == 0


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_textures_of_any_number_of_channels(load, channels):
    pixels = np.full((301, 263, channels), 51, np.uint8).squeeze()
    assert load(oar(group(part()), assets={f"{TEXTURE}_texture.jp2": codestream(pixels)})) == []
    alpha = 1 if channels % 2 else 0.2
    assert shown_image(bpy.data.objects["Box"]).pixels[:4] == pytest.approx((0.2, 0.2, 0.2, alpha))


def test_a_second_import_reuses_the_textures(load):
    load(oar(group(part("A")), assets={f"{TEXTURE}_texture.jp2": codestream(noise())}))
    assert load(group(part("B"))) == []
    assert shown_image(bpy.data.objects["A"]) == shown_image(bpy.data.objects["B"])


def test_a_region_brings_terrain_and_water(load):
    heights = np.add.outer(np.arange(256) / 8, np.arange(256) / 64)
    load(oar(group(part()), terrain=heights))
    terrain, water = bpy.data.objects["Isle terrain"], bpy.data.objects["Isle water"]
    assert terrain.ray_cast((64, 80, 99), (0, 0, -1))[1].z == pytest.approx(11)
    assert water.matrix_world.translation.z == 17.5
    assert bpy.data.objects["Box"].location[:] == (10, 20, 30)
    ground = np.reshape(shown_image(terrain).pixels, (256, 256, 4))
    assert ground[0, 0, 0] > ground[0, 0, 1], "earth in the low south"
    assert ground[200, 0, 1] > ground[200, 0, 0], "grass higher up"


@pytest.mark.parametrize(
    "data",
    [oar(group(part()))[:-20], oar(group(part()), terrain=np.ones(1001)), b"<scene>" + b"<a>" * 99999],
    ids=["cut", "terrain", "nested"],
)
def test_a_refusal_leaves_the_scene_as_it_was(load, data):
    load(group(part("Mine")))
    before = [getattr(bpy.data, kind).keys() for kind in KINDS]
    with pytest.raises(RuntimeError, match=r"build\.oar: "):
        load(data)
    assert [getattr(bpy.data, kind).keys() for kind in KINDS] == before
    assert bpy.context.selected_objects == [bpy.data.objects["Mine"]]


def test_samples_give_their_expected_values(samples):
    for name, facts in json.loads((samples / "expected.json").read_text())["linksets"].items():
        if "prims" not in facts:
            continue
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.import_scene.linkset(filepath=str(samples / name))
        prims = pieces()
        found = {
            "prims": len(prims),
            "objects": len({obj.parent or obj for obj in prims}),
            "sculpts": sum(obj.data.sculpt.is_sculpt for obj in prims),
            "mesh_prims": sum(obj.linkset.is_upload for obj in prims),
            "flexi_prims": sum(obj.linkset.flexi.enabled for obj in prims),
        }
        assert found == found | {key: facts[key] for key in found if key in facts}, name
        assert not any(mesh.validate() for mesh in bpy.data.meshes), name
        if "sample_prim" in facts:
            assert any(matches(obj, facts["sample_prim"]) for obj in prims), name
        if "terrain" in facts:
            (terrain,) = (obj for obj in bpy.data.objects if obj.name.endswith(" terrain"))
            expected, vertices = facts["terrain"], terrain.data.vertices
            assert vertices[0].co[:] == pytest.approx((0, 0, expected["sw"]), abs=1e-3)
            assert vertices[-1].co[:] == pytest.approx(
                (expected["width"] - 1, expected["height"] - 1, expected["ne"]), abs=1e-3
            )


def matches(obj, prim):
    if re.sub(r"\.\d+$", "", obj.name) != prim["name"] or not np.allclose(obj.scale, prim["scale"]):
        return False
    turn = (obj.parent if obj.linkset.link_number == 1 else obj).rotation_euler.to_quaternion()
    x, y, z, w = prim.get("rotation_xyzw") or prim["rotation"]
    checks = [math.isclose(abs(turn.dot(Quaternion((w, x, y, z)))), 1, abs_tol=1e-5)]
    checks.append(obj.linkset.link_number == prim.get("link", prim.get("index", 0) + 1))
    if obj.parent:
        checks.append((obj.location - Vector(prim.get("offset_position") or prim["position"])).length < 1e-6)
    if "shear" in prim and obj.data.prim.is_prim:
        volume = volume_of(obj.data)
        checks.append(
            np.allclose(
                (volume.shear_x, volume.shear_y, volume.path_curve), (*prim["shear"], prim["path_curve"])
            )
        )
    for number, face in enumerate(faces_of(obj.data) if "faces" in prim else ()):
        values = {
            field: by_face.get(str(number), by_face["default"]) for field, by_face in prim["faces"].items()
        }
        checks.append(face.texture_id == values["texture"])
        checks.append(np.allclose(face.repeats, (values["repeat_u"], values["repeat_v"]), atol=1e-3))
        checks.append(np.allclose(np.multiply((*face.color, face.alpha), 255), values["color"], atol=0.01))
    if "flexi" in prim:
        checks += [
            np.allclose(getattr(obj.linkset.flexi, key), value) for key, value in prim["flexi"].items()
        ]
    return all(checks)


def test_a_region_goes_to_gltf_with_its_textures(load, exports):
    assets = {f"{TEXTURE}_texture.jp2": codestream(noise()), f"{MESH}_mesh.llmesh": mesh_asset()}
    load(
        oar(
            group(part(), part(link=2, ExtraParams=sculpt_block(MESH, 5))),
            assets=assets,
            terrain=np.ones((256, 256)),
        )
    )
    bpy.ops.export_scene.gltf(filepath=str(exports / "region.glb"))
    data = (exports / "region.glb").read_bytes()
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    assert sorted(image["mimeType"] for image in document["images"]) == ["image/jpeg", "image/png"]
