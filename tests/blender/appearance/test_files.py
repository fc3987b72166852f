"""Materials, lights, animation, hover text and spin, in and out of archives, backups and scripts."""

import hashlib
import io
import json
import struct
import zlib
from base64 import b64decode, b64encode
from pathlib import Path
from uuid import UUID

import bpy
import llsd
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.part.objects import read_part
from sculpt_addon.formats.linkset.materials import Materials
from sculpt_addon.formats.linkset.model import BLANK
from sculpt_addon.geometry.prim.face_settings import FaceSettings, look_of, value_of
from tests.blender.appearance.stage import TOP, View, box, picture, reopen, section, sun
from tests.blender.appearance.test_drawing import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    animations,
    near,
    placings,
    prefixed,
    seeded,
)
from tests.blender.linkset.test_export import select
from tests.glb import Glb
from tests.linkset_files import (
    TEXTURE,
    codestream,
    entry,
    group,
    members_of,
    oar,
    part,
    stored_faces,
    stored_groups,
    tar,
)
from tests.lossless import changed_files, changes
from tests.lsl_world import World

CASES = Path(__file__).parents[2] / "data/cases"
MAP, LEGACY, PBR, LOST = (str(UUID(int=0xABCDEF << 100 | number)) for number in range(4))
MATERIAL = {"DiffuseAlphaMode": 2, "AlphaMaskCutoff": 77, "NormMap": UUID(MAP), "NormRepeatX": 25000}
MATERIAL |= {"SpecMap": UUID(TEXTURE), "SpecRotation": 15708, "SpecColor": [255, 0, 51, 255], "SpecExp": 200}
GLTF = {
    "images": [{"uri": TEXTURE}, {"uri": MAP}],
    "textures": [{"source": 0}, {"source": 1}],
    "materials": [
        {
            "normalTexture": {"index": 1},
            "pbrMetallicRoughness": {
                "baseColorTexture": {"index": 0},
                "metallicFactor": 0,
                "roughnessFactor": 0.4,
            },
        }
    ],
}
OVERRIDE = (
    b"{'bc':[r1,r0.5,r0.25,r1],'tex':[!,uffffffff-ffff-ffff-ffff-ffffffffffff],'ti':[{'s':[r2,r3]}],'x':i1}"
)


def text(data):
    return b64encode(data).decode()


def prmat(document):
    wrapper = {"version": "1.1", "type": "GLTF 2.0", "data": json.dumps(document)}
    return b"<? LLSD/Binary ?>\n" + llsd.format_binary(wrapper).partition(b"\n")[2]


ASSETS = {
    f"{TEXTURE}_texture.jp2": codestream(np.full((8, 8, 3), 200, np.uint8)),
    f"{MAP}_texture.jp2": codestream(np.full((8, 8, 3), (128, 128, 255), np.uint8)),
    f"{LEGACY}_material.xml": llsd.format_xml(MATERIAL),
    f"{PBR}_prmat.dat": prmat(GLTF),
}


def lamp(legacy=LEGACY, pbr=PBR, override=OVERRIDE, more=""):
    """Every face has the legacy material, face 1 the PBR one and face 2 the animation."""
    blocks = {
        0x20: bytes([255, 128, 0, 204]) + struct.pack("<3f", 6, 9, 0.5),
        0x40: UUID(TEXTURE).bytes + struct.pack("<3f", 1.25, 2, 0.5),
        0x80: b"\1\1" + UUID(pbr).bytes,
    }
    params = b"\3" + b"".join(struct.pack("<HI", kind, len(block)) + block for kind, block in blocks.items())
    more += (
        f"<TextureAnimation>{text(struct.pack('<BbBB3f', 1 | 2 | 8, 2, 4, 2, 1, 6, 2.5))}</TextureAnimation>"
    )
    more += "<Text>Mind &amp;\nthe step</Text><Color><R>255</R><G>0</G><B>51</B><A>204</A></Color>"
    more += "<AngularVelocity><X>0.1</X><Y>0</Y><Z>0.7</Z></AngularVelocity>"
    return part(
        "Lamp",
        turn=(0.5, 0.5, 0.5, 0.5),
        TextureEntry=text(b64decode(entry()) + b"\0" + UUID(legacy).bytes),
        ExtraParams=text(params),
        MatOvrd=text(b"\1\1" + struct.pack("<H", len(override)) + override),
    ).replace("<Name>", f"{more}<Name>")


def values(face, *names):
    return [value_of(face, name) for name in names]


def parts():
    return [read_part(obj) for obj in bpy.data.objects if is_part(obj)]


def start_again():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def test_an_archives_values_are_read(load):
    assert load(oar(group(lamp()), assets=ASSETS)) == []
    (prim,) = parts()
    plain, pbr, animated = prim.faces[:3]
    assert values(plain, "alpha_mode", "alpha_cutoff", "normal_repeats", "gloss") == [
        "MASK",
        77,
        (2.5, 1),
        200,
    ]
    assert values(plain, "specular_color", "specular_rotation", "pbr", "animation") == [
        (1, 0, 0.2),
        1.5708,
        None,
        None,
    ]
    assert (
        bpy.data.images[plain.normal.texture].colorspace_settings.is_data
        and plain.specular.texture == plain.texture
    )
    assert values(pbr, "pbr_color", "pbr_roughness", "pbr_base_repeats") == [(1, 0.5, 0.25), 0.4, (2, 3)]
    assert values(pbr, "pbr_base_texture", "pbr_normal_texture") == [plain.texture, ""]
    assert animated.animation == ("FRAMES", True, False, True, False, 4, 2, 1, 6, 2.5)
    assert (*prim.light.color, *prim.light[1:]) == near((1, 128 / 255, 0, 0.8, 6, 0.5), 1e-6)
    assert prim.projector == (plain.texture, 1.25, 2, 0.5, TEXTURE)
    assert prim.hover_text.text == "Mind &\nthe step" and prim.hover_text.color == near((1, 0, 0.2), 1e-6)
    assert sorted(obj.type for obj in bpy.context.scene.objects) == ["FONT", "LIGHT", "MESH"]


EDITS = [
    (lambda obj: None, set()),
    (lambda obj: setattr(obj.linkset.light, "radius", 3), {"Shape/ExtraParams", "Shape/LightRadius"}),
    (lambda obj: setattr(obj.linkset.hover_text, "text", "Gone"), {"Text"}),
    (lambda obj: setattr(obj.linkset.spin, "enabled", False), {"AngularVelocity/X", "AngularVelocity/Z"}),
    (lambda obj: bpy.ops.object.prim_face_set(face=2, animation_rate=5), {"TextureAnimation"}),
    (lambda obj: bpy.ops.object.prim_face_set(face=1, pbr_metallic=0.5), {"Shape/MatOvrd"}),
    (lambda obj: bpy.ops.object.prim_face_set(face=1, pbr=False), {"Shape/MatOvrd", "Shape/ExtraParams"}),
    (lambda obj: bpy.ops.object.prim_face_set(face=3, color=(1, 0, 0)), {"Shape/TextureEntry"}),
]


@pytest.mark.parametrize(("edit", "fields"), EDITS)
def test_only_what_was_edited_changes(load, save, tmp_path, edit, fields):
    load(oar(group(lamp()), assets=ASSETS))
    reopen(tmp_path)
    bpy.context.scene.frame_set(77)
    edit(bpy.data.objects["Lamp"])
    after = save(use_selection=False)
    assert changes(tmp_path / "build.oar", after) == ({"Lamp": fields} if fields else {})
    assert len(changed_files(tmp_path / "build.oar", after)) == bool(fields)


def test_an_edited_material_is_a_new_asset(load, save):
    load(oar(group(lamp()), assets=ASSETS))
    bpy.ops.object.prim_face_set(face=0, gloss=9)
    bpy.ops.object.prim_face_set(
        face=3,
        alpha_mode="BLEND",
        alpha_cutoff=0,
        normal_texture="",
        specular_texture="",
        gloss=51,
        specular_color=(1, 1, 1),
    )
    ((element,),) = stored_groups(path := save())
    keys = [str(UUID(bytes=face[10])) for face in stored_faces(element)]
    assert (keys[1], keys[3]) == (LEGACY, str(UUID(int=0)))
    stored = llsd.parse(members_of(path)[f"assets/{keys[0]}_material.xml"])
    assert {key: stored[key] for key in MATERIAL} == MATERIAL | {"SpecExp": 9}


BAD = [
    b"",
    b"<llsd><array/></llsd>",
    b"<llsd><map><key>SpecExp</key><string>x</string></map></llsd>",
    b"\xff" * 99,
]
BAD += [
    prmat({}),
    prmat(GLTF | {"textures": []}),
    prmat({"materials": [{"emissiveFactor": [float("nan")] * 3}]}),
]


@pytest.mark.parametrize(
    "data",
    [None, *BAD, ASSETS[f"{PBR}_prmat.dat"][:-30]],
    ids=lambda data: hashlib.md5(data or b"").hexdigest()[:4],
)
def test_a_missing_or_damaged_material_gives_the_plain_texture_and_one_line(load, save, tmp_path, data):
    assets = {name: asset for name, asset in ASSETS.items() if "texture" in name}
    assets |= {} if data is None else {f"{LEGACY}_material.xml": data, f"{PBR}_prmat.dat": data}
    (line,) = load(oar(group(lamp()), assets=assets))
    assert line.startswith("Materials that are missing or damaged") and LEGACY in line and PBR in line
    assert {look_of(face._replace(animation=None)) for face in parts()[0].faces} == {
        look_of(parts()[0].faces[0])
    }
    assert not changed_files(tmp_path / "build.oar", save(use_selection=False))


@settings(seeded, max_examples=300)
@given(st.data())
def test_any_damage_to_a_material_is_only_a_lost_material(data):
    def damaged(whole):
        at = data.draw(st.integers(0, len(whole)))
        return whole[:at] + data.draw(st.binary(max_size=2)) + whole[at + data.draw(st.integers(0, 3)) :]

    assets = {LEGACY: damaged(ASSETS[f"{LEGACY}_material.xml"]), PBR: damaged(ASSETS[f"{PBR}_prmat.dat"])}
    face = FaceSettings(material_id=LEGACY, pbr_id=PBR, pbr_override=damaged(OVERRIDE).decode("latin-1"))
    materials = Materials(assets.get)
    assert materials.packed((materials.resolved(face),)) == (face,)


def test_a_white_specular_map_has_gloss_and_one_material(load):
    white = llsd.format_xml({"SpecMap": UUID(BLANK), "SpecExp": 255})
    load(oar(group(lamp()), assets=ASSETS | {f"{LEGACY}_material.xml": white}))
    assert bpy.data.objects["Lamp"].data.materials[0].roughness < 0.35
    assert all(material.users for material in bpy.data.materials)


def test_a_lamp_that_0_1_0_saved_shines_and_keeps_its_pbr_id(save):
    """The file is this module's `lamp`, which 0.1.0 imported."""
    bpy.ops.wm.open_mainfile(filepath=str(CASES.with_name("releases") / "lamp/0.1.0.blend"))
    assert [obj.data.type for obj in bpy.context.scene.objects if obj.type == "LIGHT"] == ["SPOT"]
    ((element,),) = stored_groups(save(use_selection=False))
    assert f"<ExtraParams>{element.findtext('Shape/ExtraParams')}<" in lamp()


def test_a_spin_or_a_colour_that_is_no_number_does_not_stop_an_import(load):
    load(oar(group(lamp().replace("<X>0.1<", "<X>n. def.<").replace("<R>255<", "<R>red<")), assets=ASSETS))
    assert (parts()[0].spin, parts()[0].hover_text.color) == (None, (1, 1, 1))


def test_a_material_inside_an_old_prim_is_read(load):
    stores = {"OpenSim": {"Materials": {"Materials": [{"ID": UUID(LOST), "Material": MATERIAL}]}}}
    inline = llsd.format_xml(stores).decode().partition("?>")[2]
    assert load(oar(group(lamp(LOST, more=f"<DynAttrs>{inline}</DynAttrs>")), assets=ASSETS)) == []
    assert parts()[0].faces[0].alpha_cutoff == 77


def test_a_backups_materials_and_lights_are_read(load):
    face = {
        "imageid": TEXTURE,
        "colors": [1] * 4,
        "scales": 1,
        "scalet": 1,
        "offsets": 0,
        "offsett": 0,
        "imagerot": 0,
    }
    prim = {
        "scale": [1, 1, 1],
        "texture": [face, face | {"gltf_override": json.dumps(GLTF)}],
        "materials": [MATERIAL],
    }
    prim["light"] = {"color": [1, 0, 0, 0.5], "radius": 4, "cutoff": 0, "falloff": 1}
    prim["light_texture"] = {"texture": UUID(TEXTURE), "params": [1, 0, 0]}
    assets = {
        name[:36]: {"type": "texture", "data": data} for name, data in ASSETS.items() if "texture" in name
    }
    backup = llsd.format_binary({"linkset": [[LOST]], "prim": {LOST: prim}, "asset": assets})
    assert load(zlib.compress(backup)) == []
    (found,) = parts()
    assert (found.faces[0].gloss, found.faces[1].pbr.roughness, found.light[1:]) == (200, 0.4, (0.5, 4, 1))
    assert found.projector.texture == found.faces[0].texture


def drawn(prim):
    """What shows, as one flat list. Pictures count only by being there."""

    def flat(value):
        if isinstance(value, tuple):
            names = getattr(value, "_fields", [""] * len(value))
            pairs = [(name, each) for name, each in zip(names, value, strict=True) if "_id" not in name]
            return [item for name, each in pairs for item in flat(bool(each) if name == "texture" else each)]
        return [value]

    return flat(
        (tuple(map(look_of, prim.faces)), prim.light, prim.projector, prim.hover_text, prim.spin, prim.flexi)
    )


def furnished(tmp_path, placing, animation):
    red, green = picture(tmp_path, "red", [[RED]]), picture(tmp_path, "green", [[GREEN]])
    obj = box(size=(1, 1, 1), texture=red, alpha_mode="MASK", alpha_cutoff=9)
    bpy.ops.object.prim_face_set(face=1, normal_texture=green, **prefixed("normal", placing))
    bpy.ops.object.prim_face_set(
        face=2, specular_texture=green, specular_color=(1, 0.2, 0), gloss=7, environment=8
    )
    bpy.ops.object.prim_face_set(face=3, **prefixed("animation", animation))
    bpy.ops.object.prim_face_set(
        face=4,
        pbr_emissive_texture=green,
        pbr_emission=(1, 0.5, 0),
        pbr_double_sided=True,
        **prefixed("pbr_base", placing),
    )
    section(obj, "light", color=(1, 0.2, 0), intensity=0.4, radius=3)
    section(obj, "projector", texture="green.png", focus=2)
    section(obj, "hover_text", text='Say "\\n"\nZoë', color=(0, 0.2, 1), alpha=0.4)
    section(obj, "spin", velocity=(0, 1, 2))
    section(obj, "flexi", gravity=1.5)
    return obj


@settings(seeded, max_examples=10)
@given(placings, animations, st.sampled_from(["out.oar", "out.iar"]))
def test_whatever_is_built_comes_back_from_an_archive(tmp_path, save, placing, animation, name):
    start_again()
    before = drawn(read_part(furnished(tmp_path, placing, animation)))
    path = save(name)
    start_again()
    bpy.ops.import_scene.linkset(filepath=str(path))
    assert drawn(*parts()) == pytest.approx(before, abs=1e-3)


ANIMATION = {"kind": "ROTATE", "smooth": True, "columns": 1, "rows": 1, "length": 6.25, "rate": 0.5}
PLACING = {"repeats": (2, 3), "offset": (0.25, 0), "rotation": 0.5}


def test_object_xml_holds_all_but_the_pictures(tmp_path, save):
    furnished(tmp_path, PLACING, ANIMATION)
    path = save("out.xml")
    start_again()
    bpy.ops.import_scene.linkset(filepath=str(path))
    faces = parts()[0].faces
    assert (faces[0].alpha_mode, faces[1].normal.repeats, faces[2].gloss) == ("MASK", (2, 3), 7)
    assert values(faces[4], "pbr_emission", "pbr_base_offset") == [(1, 0.5, 0), (0.25, 0)]


def test_a_kit_sets_it_all_in_world(tmp_path, exports):
    select(furnished(tmp_path, PLACING, ANIMATION))
    (folder := exports / "kit").mkdir()
    bpy.ops.export_scene.lsl_script(filepath=str(folder / "lamp.lsl"))
    (prim,) = World().drop_folder(folder / "lamp.lsl").prims
    assert prim.light == [1, near((1, 0.2, 0), 1e-6), near(0.4, 1e-6), 3, 0.75]
    assert prim.projector[0] == prim.faces[2]["specular"][0] == "Box-green-upload"
    assert prim.text[0] == 'Say "\\n"\nZoë' and prim.animation == (1 | 2 | 16 | 32, 3, 1, 1, 0, 6.25, 0.5)
    assert np.multiply(*prim.omega[:2]) == near((0, 1, 2), 1e-6) and prim.omega[2]
    assert prim.faces[1]["normal"][1:] == [(2, 3, 0), (0.25, 0, 0), 0.5] and prim.faces[5]["alpha_mode"] == [
        2,
        9,
    ]
    assert prim.faces[4]["gltf_base"][1:4] == [(2, 3, 0), (0.25, 0, 0), 0.5]
    glb = Glb(folder / f"{prim.faces[4]['material'][0]}.glb")
    assert glb.json["materials"][0]["emissiveFactor"] == [1, 0.5, 0] and len(glb.json["images"]) == 2
    assert "GLTF" not in (script := (folder / "lamp.lsl").read_text("utf-8")) and "RENDER" not in script


def test_paste_reads_what_a_kit_wrote(tmp_path):
    obj = furnished(tmp_path, PLACING, ANIMATION)
    bpy.ops.object.prim_face_set(pbr=False)
    before = drawn(read_part(obj))
    bpy.ops.export_scene.lsl_script(filepath=str(tmp_path / "lamp.lsl"))
    start_again()
    for file in tmp_path.glob("*-upload.png"):
        bpy.data.images.load(str(file))
    bpy.ops.object.prim_paste_lsl(text=(tmp_path / "lamp.lsl").read_text("utf-8"))
    assert drawn(*parts()) == pytest.approx(before, abs=1e-5)


def test_paste_takes_looks_and_calls_with_no_shape():
    bpy.ops.mesh.prim_add(shape="CYLINDER")
    bpy.ops.object.prim_paste_lsl(
        text=f"""default {{ state_entry() {{
        llSetPrimitiveParams([PRIM_POINT_LIGHT, TRUE, <1, 0, 0>, 2, 50, 1,
            PRIM_GLTF_BASE_COLOR, 1, "", <2, 2, 0>, "", "", <0, 1, 0>, "",
                PRIM_GLTF_ALPHA_MODE_MASK, 0.25, TRUE,
            PRIM_RENDER_MATERIAL, 2, "{LOST}"]);
        llSetTextureAnim(ANIM_ON | SMOOTH | LOOP, ALL_SIDES, 1, 1, 0, 0, -0.1);
        llSetText("Open", <1, 1, 1>, 1); llTargetOmega(<0, 0, 1>, PI, 1); }} }}"""
    )
    (prim,) = parts()
    assert (bpy.context.object.data.prim.shape, prim.light, prim.hover_text.text) == (
        "CYLINDER",
        ((1, 0, 0), 1, 20, 1),
        "Open",
    )
    assert values(prim.faces[1], "pbr_color", "pbr_base_repeats", "pbr_alpha_mode") == [
        (0, 1, 0),
        (2, 2),
        "MASK",
    ]
    assert prim.faces[2].pbr_id == LOST and {face.animation.rate for face in prim.faces} == {-0.1}
    bpy.ops.object.prim_paste_lsl(
        text="llSetTextureAnim(FALSE, 0, 0, 0, 0, 0, 0); llTargetOmega(<0,0,1>, 1, 0);"
    )
    assert not (parts()[0].spin or any(face.animation for face in parts()[0].faces))


def test_a_prim_has_one_animation():
    mesh = box(face=1, animation_rate=3).data
    bpy.ops.object.prim_face_set(face=2, animation=True)
    assert [face.animation and face.animation.rate for face in faces_of(mesh)] == [
        None,
        None,
        3,
        None,
        None,
        None,
    ]
    mesh.prim_faces.animation_rows = 2
    assert {face.animation[6::3] for face in faces_of(mesh)} == {(2, 3)}


def own_material(obj, tmp_path):
    """A tiled picture, with roughness and metal from two grey pictures of different sizes."""
    material = obj.data.materials[TOP] = bpy.data.materials.new("Brass")
    if material.node_tree is None:
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader, mapping, normal = (
        nodes["Principled BSDF"],
        *map(nodes.new, ("ShaderNodeMapping", "ShaderNodeNormalMap")),
    )
    links.new(nodes.new("ShaderNodeTexCoord").outputs["UV"], mapping.inputs[0])
    links.new(normal.outputs[0], shader.inputs["Normal"])
    mapping.inputs["Scale"].default_value = 2, 1, 1
    for socket, rows in (
        (shader.inputs["Base Color"], [[RED, GREEN], [BLUE, WHITE]]),
        (shader.inputs["Roughness"], [[(200,) * 3 + (255,)]]),
        (shader.inputs["Metallic"], [[(30,) * 3 + (255,)] * 2]),
        (normal.inputs["Color"], [[(160, 128, 250, 255)]]),
    ):
        node = nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(picture(tmp_path, socket.name, rows))
        node.image.colorspace_settings.is_data = socket.name != "Base Color"
        links.new(mapping.outputs[0], node.inputs[0])
        links.new(node.outputs[0], socket)


def test_a_users_material_goes_out_as_pbr_with_a_plain_fallback(tmp_path, save, notes):
    own_material(box(size=(1, 1, 1)), tmp_path)
    sun((0.5, 0, 1))
    before, images = View().pixels, len(bpy.data.images)
    path = save(use_selection=False)
    assert (notes, len(bpy.data.images)) == ([], images)
    ((element,),) = stored_groups(path)
    block, members = b64decode(element.findtext("Shape/ExtraParams")), members_of(path)
    assert block[:9] == b"\1\x80\0\x12\0\0\0\1\0"
    document = json.loads(
        llsd.parse_binary(members[f"assets/{UUID(bytes=block[9:])}_prmat.dat"][18:])["data"]
    )
    surface = document["materials"][0]["pbrMetallicRoughness"]
    base, packed = (
        document["images"][surface[f"{name}Texture"]["index"]]["uri"]
        for name in ("baseColor", "metallicRoughness")
    )
    assert np.array(Image.open(io.BytesIO(members[f"assets/{packed}_texture.jp2"])))[0, 0].tolist() == [
        255,
        200,
        30,
    ]
    fallback = stored_faces(element)[TOP]
    assert (str(UUID(bytes=fallback[0])), struct.unpack("<f", fallback[2])) == (base, (2,))
    start_again()
    bpy.ops.import_scene.linkset(filepath=str(path))
    sun((0.5, 0, 1))
    assert View().pixels == near(before, 0.03)


def test_a_mirrored_prims_maps_are_mirrored_with_its_texture(tmp_path, save):
    sheet = picture(tmp_path, "sheet", [[RED, GREEN], [BLUE, WHITE]])
    obj = box(pbr_emissive_texture=sheet, pbr_emission=(1, 1, 1), **prefixed("pbr_emissive", PLACING))
    obj.scale.x = -1
    before, path = View().pixels, save()
    start_again()
    bpy.ops.import_scene.linkset(filepath=str(path))
    assert View().pixels == near(before, 0.1)


def ground_pixels():
    (image,) = (image for image in bpy.data.images if image.name.endswith("ground"))
    return np.array(Image.open(io.BytesIO(image.packed_file.data)))[::8, ::8] / 255


def test_ground_with_a_negative_range_has_its_first_texture():
    bpy.ops.import_scene.linkset(filepath=str(CASES / "ground-negative-range.oar"))
    assert ground_pixels().mean(axis=(0, 1)).argmax() == 0 and ground_pixels()[..., 2].max() < 0.2


def test_level_ground_is_mottled_by_noise_and_shows_its_pbr_materials(load):
    """At 32.5 m the layer is 1.5, and the noise moves the height by about 3.5 m, a quarter of a layer."""
    tinted = {"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1], "metallicFactor": 0}}]}
    keys = f"<Texture2>{LOST}</Texture2><PBR3>{PBR}</PBR3>"
    document = f"<RegionSettings><GroundTextures>{keys}</GroundTextures></RegionSettings>"
    members = {"settings/Isle.xml": document, "terrains/Isle.r32": np.full(65536, 32.5, "<f4").tobytes()}
    members[f"assets/{LOST}_texture.jp2"] = codestream(np.full((8, 8, 3), (255, 0, 0), np.uint8))
    assert load(tar(members | {f"assets/{PBR}_prmat.dat": prmat(tinted)})) == []
    blue = ground_pixels()[..., 2]
    assert blue.mean() == pytest.approx(0.5, abs=0.12) and min((blue < 0.2).mean(), (blue > 0.8).mean()) > 0.1
    shares = [np.corrcoef(blue[:, :-metres].ravel(), blue[:, metres:].ravel())[0, 1] for metres in (1, 40)]
    assert shares[0] > 0.8 > 0.3 > shares[1]  # patches of some metres, neither grain nor bands
