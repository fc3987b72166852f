import json
import struct

import bpy
import pytest

import addon_utils  # isort: skip  (the bpy module puts it on the path)

from tests.blender.prims import add, corners_of, picture, reload, set_face, slot_names

TINT = (0.5, 1, 0)
LINEAR_TINT = (0.21404, 1, 0)


def exported_materials(path):
    bpy.ops.export_scene.gltf(filepath=str(path))
    data = path.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    for primitive in document["meshes"][0]["primitives"]:
        assert set(primitive["attributes"]) == {"POSITION", "NORMAL", "TEXCOORD_0"}
    return sorted(document["materials"], key=lambda material: material["name"])


@pytest.mark.parametrize("kind", ["plain", "opaque", "clear"])
def test_face_settings_survive_gltf(tmp_path, exports, kind):
    add()
    if kind != "plain":
        set_face(texture=picture(tmp_path, color=(9, 9, 9, 255 if kind == "opaque" else 99)), repeats=(2, 2))
    set_face(color=TINT)
    set_face(1, alpha=0.25)
    set_face(2, glow=0.5)
    set_face(3, fullbright=True)
    set_face(4, fullbright=True, alpha=0.25)
    set_face(5, shiny="HIGH", bump="BRIGHT")
    materials = exported_materials(exports / f"prim-faces-{kind}.glb")
    for number, material in enumerate(materials):
        surface, alpha = material["pbrMetallicRoughness"], 0.25 if number in (1, 4) else 1
        assert surface["baseColorFactor"] == pytest.approx((*LINEAR_TINT, alpha), abs=1e-4)
        assert ("baseColorTexture" in surface) == (kind != "plain")
        assert material.get("alphaMode", "OPAQUE") == ("BLEND" if alpha < 1 or kind == "clear" else "OPAQUE")
        assert ("KHR_materials_unlit" in material.get("extensions", {})) == (number in (3, 4))
        glow = [0.5 * channel * (number == 2) for channel in LINEAR_TINT]
        assert material.get("emissiveFactor", [0, 0, 0]) == pytest.approx(glow, abs=1e-4)
        assert "normalTexture" not in material
    assert ("emissiveTexture" in materials[2]) == (kind != "plain")
    assert materials[5]["pbrMetallicRoughness"]["roughnessFactor"] < 0.2


def test_a_file_opens_without_the_addon(tmp_path):
    add("CYLINDER", hollow=0.5)
    set_face(1, texture=picture(tmp_path), repeats=(4, 1))
    names = slot_names(bpy.context.object)
    (tmp_path / "picture.png").unlink()
    addon_utils.disable("sculpt_addon", default_set=True)
    try:
        reload(tmp_path)
        obj = bpy.data.objects["Cylinder"]
        assert slot_names(obj) == names
        assert corners_of(obj, 1)[:, 3].max() == pytest.approx(2.5)
        assert obj.data.materials[1].node_tree.nodes["Image Texture"].image.size[:] == (4, 4)
        reload(tmp_path)
    finally:
        addon_utils.enable("sculpt_addon", default_set=True)
    bpy.data.meshes["Cylinder"].prim.hollow = 0
    assert slot_names(bpy.data.objects["Cylinder"]) == [*names[:2], "2 Bottom"]
