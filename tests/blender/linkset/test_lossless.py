"""What goes in comes back out."""

import shutil
import struct
import tarfile
import zlib
from base64 import b64decode, b64encode
from pathlib import Path
from uuid import UUID
from xml.sax.saxutils import escape

import bpy
import llsd
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.blender.features.batch.models import save_model
from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.linkset.originals import details_of
from tests import lossless
from tests.blender.linkset.test_export import ASSETS, select
from tests.linkset_files import (
    CONTROL,
    MAP,
    MESH,
    TEXTURE,
    entry,
    group,
    members_of,
    part,
    sculpt_block,
    stored_faces,
    stored_groups,
    tar,
)
from tests.lossless import changed_files, changes, prims

CASES = Path(__file__).parents[2] / "data/cases"
NO_COPY = 0x7FFF7FFF
CREATOR, SCRIPT, NOTE, SOUND, UNUSED, INNER, OUTER = (str(UUID(int=0xA0 + n)) for n in range(7))


def item(name, asset, number, kind=10):
    ids = f"<AssetID><UUID>{asset}</UUID></AssetID><ItemID><UUID>{UUID(int=0x100 + number)}</UUID></ItemID>"
    return f"<TaskInventoryItem>{ids}<Name>{name}</Name><Type>{kind}</Type></TaskInventoryItem>"


def rich(name, number, link=0, items="", mask=0x7FFFFFFF, **values):
    extra = (
        f"<CreatorID><UUID>{CREATOR}</UUID></CreatorID>"
        "<CreatorData>http://grid.example/;Ann Example</CreatorData>"
        f"<UUID><Guid>{UUID(int=number)}</Guid></UUID><TaskInventory>{items}</TaskInventory>"
        f"<Text>a&#x0;b\r\nc&#13;é</Text><Unknown kind='new'><Deep>1</Deep></Unknown>"
        "<Flags>Scripted Phantom</Flags>"
        f"<OwnerMask>{mask}</OwnerMask><NextOwnerMask>{mask}</NextOwnerMask></SceneObjectPart>"
    )
    return part(name, link, **values).replace("</SceneObjectPart>", extra)


STATE = (
    f'<GroupScriptStates><SavedScriptState UUID="{UUID(int=0x101)}">7</SavedScriptState></GroupScriptStates>'
)
AT = (100.123, 77.7, 3000.01)
HOUSE = group(
    rich("Floor", 1, 1, item("door", SCRIPT, 1), turn=(0.1, 0.2, 0.3, 0.927362), at=AT),
    rich("Wall", 2, 2, at=AT, offset=(1.1, 0, 0.3), ProfileShape="Square", HollowShape="Same"),
    rich("Leaf", 3, 3, at=AT, ExtraParams=sculpt_block(MESH, 5)),
).replace("</OtherParts>", f"</OtherParts>{STATE}")
ROCK = group(rich("Rock", 4, 0, item("note", NOTE, 2, 7), NO_COPY, ExtraParams=sculpt_block(MAP, 1)))
CONTENTS = {
    f"assets/{SCRIPT}_script.lsl": f'secret() {{ llPlaySound("{SOUND}", 1); }}',
    f"assets/{SOUND}_sound.ogg": b"OggS\0\1",
    f"assets/{NOTE}_notecard.txt": "a secret",
}
OTHERS = {f"assets/{name}": data for name, data in ASSETS.items()} | CONTENTS
OTHERS |= {f"assets/{UNUSED}_animation.bvh": b"\0\xff", "caf\udce9/read me.txt": "hello"}
REGION = {
    "archive.xml": CONTROL.format(""),
    "settings/Isle.xml": "<RegionSettings>\n<New>1</New>\n"
    "<Terrain><WaterHeight>17.3</WaterHeight></Terrain></RegionSettings>",
    "terrains/Isle.raw": bytes([21, 128] + [7] * 11) * 256 * 256,
    "landdata/parcel.xml": "<LandData/>",
    "objects/House.xml": HOUSE,
    "objects/Rock.xml": ROCK,
} | OTHERS


def inventory_item(name, asset, mask=0x7FFFFFFF):
    fields = f"<Name>{name}</Name><AssetType>6</AssetType><AssetID>{asset}</AssetID>"
    return f"<InventoryItem>{fields}<CurrentPermissions>{mask}</CurrentPermissions></InventoryItem>"


INVENTORY = {
    "archive.xml": '<archive major_version="0" minor_version="3"/>',
    "inventory/Things__1/Crate__2.xml": inventory_item("Crate", OUTER, NO_COPY),
    f"assets/{OUTER}_object.xml": group(rich("Crate", 5, 0, item("house", INNER, 3, 6))),
    f"assets/{INNER}_object.xml": HOUSE,
} | OTHERS


@pytest.fixture
def bring(tmp_path, notes):
    """Imports, then saves and reopens the .blend file with the imported file gone. Returns a copy of that."""

    def bring(source, name="in.oar", **options):
        data = tar(source) if isinstance(source, dict) else source
        (path := tmp_path / name).write_bytes(data)
        bpy.ops.import_scene.linkset(filepath=str(path), **options)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kept.blend"))
        moved = Path(shutil.move(path, tmp_path / f"moved-{name}"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "kept.blend"))
        return moved

    return bring


def named(path, name):
    return [prim for prim in prims(path) if prim["Name"] == name]


@pytest.mark.parametrize("land", [True, False])
@pytest.mark.parametrize("cursor", [(0, 0, 0), (-300.3, 41.7, 5.1)])
def test_an_untouched_region_comes_back_byte_for_byte(bring, save, notes, land, cursor):
    bpy.context.scene.cursor.location = cursor
    assert not changed_files(bring(REGION, land=land), save())
    assert not notes


EDITS = {
    "move": (lambda wall: setattr(wall.location, "y", 0.001), {"OffsetPosition/Y"}),
    "resize": (lambda wall: setattr(wall.scale, "z", 4), {"Scale/Z"}),
    "rename": (lambda wall: setattr(wall, "name", "Zwall"), {"Name"}),
    "hollow": (lambda wall: setattr(wall.data.prim, "hollow", 0.5), {"Shape/ProfileHollow"}),
    "colour": (lambda wall: setattr(wall.data.prim_faces, "glow", 0.5), {"Shape/TextureEntry"}),
    "physics": (lambda wall: setattr(wall.linkset, "physics_shape", "NONE"), {"PhysicsShapeType"}),
    "shape": (
        lambda wall: setattr(wall.data.prim, "shape", "CYLINDER"),
        {"Shape/ProfileCurve", "Shape/ProfileShape"},
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_changes_its_own_fields_and_no_others(bring, save, edit):
    before = bring(REGION)
    EDITS[edit][0](bpy.data.objects["Wall"])
    after = save()
    assert changes(before, after) == {"Wall": EDITS[edit][1]}
    assert changed_files(before, after) == {"objects/House.xml"}
    written = members_of(after)["objects/House.xml"]
    assert STATE.encode() in written and b"a&#x0;b\r\nc&#13;&#233;" in written


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(*[st.floats(-60, 60, width=32)] * 7), min_size=2, max_size=5),
    st.floats(0, 4000),
    st.sampled_from([1, 0.01, 0.3048]),
)
def test_rounding_is_never_taken_for_an_edit(load, save, tmp_path, places, height, unit):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.unit_settings.scale_length = unit
    parts = [
        rich(
            f"P{n}",
            n + 1,
            n + 1,
            at=(9.1, 200.7, height),
            offset=row[:3],
            turn=row[3:],
            size=np.abs(row[2:5]),
        )
        for n, row in enumerate(places)
    ]
    load(tar({"archive.xml": CONTROL.format(""), "objects/a.xml": group(*parts)}))
    assert not changed_files(tmp_path / "build.oar", save())


def test_moving_a_linkset_and_the_water_and_raising_the_ground(bring, save):
    before = bring(REGION)
    bpy.data.objects["Wall"].parent.location.x += 2
    bpy.data.objects["Isle water"].location.z = 19
    bpy.data.objects["Isle terrain"].data.vertices[0].co.z = 30
    after = save()
    assert changes(before, after) == {name: {"GroupPosition/X"} for name in ("Floor", "Wall", "Leaf")}
    assert changed_files(before, after) == {
        "objects/House.xml",
        "settings/Isle.xml",
        "terrains/Isle.raw",
        "terrains/Isle.r32",
    }
    files = members_of(after)
    assert lossless.fields(lossless.tree(files["settings/Isle.xml"])) == {
        "New": "1",
        "Terrain/WaterHeight": "19",
    }
    assert struct.unpack_from("<2f", files["terrains/Isle.r32"]) == (30, 21)


def test_phantom_and_physical_hold_for_the_whole_linkset(bring, save):
    before = bring(REGION)
    settings = bpy.data.objects["Wall"].linkset
    assert (settings.phantom, settings.physical) == (True, False)
    settings.phantom, settings.physical = False, True
    after = save()
    assert changes(before, after) == {name: {"Flags"} for name in ("Floor", "Wall", "Leaf")}
    assert named(after, "Floor")[0]["Flags"] == "Scripted Physics"


@pytest.mark.parametrize("name", ["out.oar", "out.iar"])
def test_a_selection_takes_what_it_needs_and_no_more(bring, save, name):
    bring(REGION)
    select(bpy.data.objects["Wall"].parent)
    files = members_of(save(name))
    assets = {name[7:43] for name in files if name.startswith("assets/") and not name.endswith("object.xml")}
    assert assets == {TEXTURE, MESH, SCRIPT, SOUND}
    assert len(files) == len(assets) + (2 if name == "out.oar" else 3)


@pytest.mark.parametrize("reopen", [False, True])
def test_a_duplicate_has_new_ids_and_the_same_rights(bring, save, tmp_path, reopen):
    before = bring(REGION)
    select(bpy.data.objects["Rock"])
    bpy.ops.object.duplicate()
    bpy.context.object.name = "A copy"  # which a reopened file has first
    if reopen:
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    after = save(use_selection=False)
    assert len(changed_files(before, after)) == 1
    (rock,), (copy,) = named(after, "Rock"), named(after, "A copy")
    differing = {key for key in rock if rock[key] != copy[key]}
    assert differing == {"Name", "UUID/Guid", "TaskInventory/TaskInventoryItem/ItemID/UUID"}


def test_an_archive_imported_twice_has_no_id_twice(bring, save):
    bring(REGION, land=False)
    bring(REGION, land=False)
    assert len({*map(lossless.id_of, prims(save(use_selection=False)))}) == 8


def test_linking_under_a_new_root_gains_no_rights(bring, save):
    bring(REGION)
    bpy.ops.mesh.prim_add()
    select(bpy.data.objects["Rock"], bpy.data.objects["Wall"], bpy.context.object)
    bpy.ops.object.linkset_link()
    root, *children = prims(after := save())
    assert int(root["OwnerMask"]) == int(root["NextOwnerMask"]) == NO_COPY
    assert [child["LinkNum"] for child in children] == ["2", "3", "4", "5"]
    assert {child["ParentID"] for child in children} == {root["LocalId"]}
    assert any(STATE.encode() in data for data in members_of(after).values())


def test_a_deleted_root_hands_over_to_the_next_prim(bring, save):
    bring(REGION)
    place = bpy.data.objects["Wall"].matrix_world.translation.copy()
    bpy.data.objects.remove(bpy.data.objects["Floor.001"])
    (wall,) = named(save(), "Wall")
    assert (wall["UUID/Guid"], wall["LinkNum"], float(wall["OffsetPosition/X"])) == (str(UUID(int=2)), "1", 0)
    assert [float(wall[f"GroupPosition/{axis}"]) for axis in "XYZ"] == pytest.approx(place, abs=1e-3)


def test_contents_can_be_left_out(bring, save, notes, tmp_path):
    before = bring(REGION, contents=False)
    assert changed_files(before, save()) == {*CONTENTS, f"assets/{UNUSED}_animation.bvh"}
    assert notes == ["Contents that were not imported, written by their ids alone (2): door, note"]


def test_contents_reach_no_model_and_no_text(bring, tmp_path):
    bring(REGION, land=False)
    assert not bpy.data.texts
    (folder := tmp_path / "out").mkdir()
    bpy.ops.export_scene.gltf(
        filepath=str(folder / "a.gltf"),
        export_format="GLTF_SEPARATE",
        export_extras=True,
        export_unused_images=True,
    )
    bpy.ops.export_scene.lsl_script(filepath=str(folder / "a.lsl"))
    secrets = [b"secret", zlib.compress(b"a secret", 1), b"OggS"]
    assert not [path for path in folder.rglob("*.*") if any(each in path.read_bytes() for each in secrets)]


def test_contents_are_stored_once_and_all_goes_with_the_last_object(bring, tmp_path):
    bring(REGION)
    assert (
        sum(CONTENTS[f"assets/{SOUND}_sound.ogg"] in image.packed_file.data for image in bpy.data.images) == 1
    )
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.data.orphans_purge(do_recursive=True)
    assert not bpy.data.images


@pytest.mark.parametrize("link", [False, True])
def test_an_object_brings_its_contents_into_another_file(bring, save, tmp_path, link):
    bring(REGION)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "kept.blend/Object"), filename="Rock", link=link)
    assert members_of(save("out.iar", use_selection=False))[f"assets/{NOTE}_notecard.txt"] == b"a secret"


def test_the_panels_details(bring):
    bring(REGION)
    assert details_of(bpy.data.objects["Rock"]) == (
        "Ann Example",
        "Modify, Transfer",
        "Modify, Transfer",
        [("note", 7)],
    )


def test_an_untouched_inventory_comes_back_byte_for_byte(bring, save):
    assert not changed_files(bring(INVENTORY, "in.iar"), save("out.iar"))


def test_an_edited_object_and_its_holder_get_new_asset_ids(bring, save):
    before = bring(INVENTORY, "in.iar")
    bpy.data.objects["Wall"].scale.z = 4
    files = members_of(after := save("out.iar"))
    assert changes(before, after) == {
        "Wall": {"Scale/Z"},
        "Crate": {"TaskInventory/TaskInventoryItem/AssetID/UUID"},
    }
    outer = lossless.tree(files["inventory/Things__1/Crate__2.xml"]).findtext("AssetID")
    inner = lossless.tree(files[f"assets/{outer}_object.xml"]).findtext(".//AssetID/UUID")
    assert b"Wall" in files[f"assets/{inner}_object.xml"] and not {outer, inner} & {OUTER, INNER}
    assert len(changed_files(before, after)) == 5


def test_an_items_rights_follow_its_object_into_a_region(bring, save):
    bring(INVENTORY, "in.iar")
    assert int(named(save(), "Crate")[0]["OwnerMask"]) == NO_COPY


def test_a_new_item_gives_only_the_rights_of_its_prims(bring, save):
    bring(REGION)
    items = {
        (item := lossless.tree(data)).findtext("Name"): int(item.findtext("NextPermissions"))
        for name, data in members_of(save("out.iar")).items()
        if name.startswith("inventory/")
    }
    assert items == {"Floor": 0x7FFFFFFF, "Rock": NO_COPY}


def test_object_xml_comes_back_with_one_edit(bring, save):
    before = bring(HOUSE.encode(), "in.xml")
    bpy.data.objects["Wall"].scale.z = 4
    assert changes(before, save("out.xml")) == {"Wall": {"Scale/Z"}}


def test_xml_refuses_a_new_sculpt_map(save, tmp_path):
    bpy.ops.mesh.sculpt_add()
    with pytest.raises(RuntimeError, match=r"\.oar or \.iar"):
        save("out.xml")
    assert not list(tmp_path.iterdir())


def test_a_backup_keeps_its_lights_rights_and_contents(bring, save):
    key, script = UUID(int=1), UUID(int=2)
    prim = {
        "scale": [1, 1, 1],
        "texture": [
            dict.fromkeys(("scales", "scalet", "offsets", "offsett", "imagerot"), 1.0)
            | {"colors": [1] * 4, "imageid": UUID(TEXTURE)}
        ],
        "creator_id": UUID(CREATOR),
        "next_owner_mask": b"\0\x08\x20\0",
        "flags": b"\x10\0\x04\0",
        "light": {"color": [1, 0.5, 0, 0.8], "radius": 12.0, "cutoff": 0.0, "falloff": 0.5},
        "light_texture": {"texture": UUID(MAP), "params": [1.0, 2.0, 0.0]},
        "particle": {"LL_PART_SRC_PATTERN_EXPLODE": 1, "BurstPartCount": 7, "PartImageID": UUID(TEXTURE)},
        "materials": [{"DiffuseAlphaMode": 2}],
        "ExtraPhysics": {"PhysicsShapeType": 2, "Restitution": 0.25},
        "content": [script],
    }
    backup = {
        "linkset": [[key]],
        "prim": {str(key): prim},
        "inventory": {
            str(script): {"asset_id": UUID(SCRIPT), "item_id": script, "name": "door", "type": "lsltext"}
        },
        "asset": {SCRIPT: {"type": "lsltext", "data": b"default {}"}},
    }
    bring(zlib.compress(llsd.format_binary(backup)), "in.oxp")
    (written,), files = prims(after := save()), members_of(after)
    assert written.items() >= {
        ("UUID/UUID", str(key)),
        ("CreatorID/UUID", CREATOR),
        ("NextOwnerMask", "532480"),
        ("Flags", "Phantom"),
        ("PhysicsShapeType", "2"),
        ("Bounce", "0.25"),
        ("TaskInventory/TaskInventoryItem/Name", "door"),
    }
    light = b"\x20\0\x10\0\0\0\xff\x80\0\xcc" + struct.pack("<3f", 12, 0, 0.5)
    projector = b"\x40\0\x1c\0\0\0" + UUID(MAP).bytes + struct.pack("<3f", 1, 2, 0)
    assert b64decode(written["Shape/ExtraParams"]) == b"\2" + light + projector
    particles = b64decode(written["ParticleSystem"])
    assert (len(particles), particles[8], particles[23], particles[36:52]) == (86, 2, 7, UUID(TEXTURE).bytes)
    assert files[f"assets/{SCRIPT}_script.lsl"] == b"default {}"
    assert [llsd.parse(data) for name, data in files.items() if "material" in name] == prim["materials"]


def test_doubled_namespaces(bring, save):
    before = bring((CASES / "doubled-xmlns.xml").read_bytes(), "in.xml")
    assert len(bpy.data.objects) == 1
    assert not changes(before, save("out.xml"))


def test_sculpt_type_0_is_a_plane_and_stays_0(bring, save):
    before = bring((CASES / "sculpt-type-0.oar").read_bytes())
    (obj,) = filter(is_part, bpy.data.objects)
    assert len(obj.data.vertices) == 1089
    obj.scale.x *= 2
    after = save()
    assert list(changes(before, after).values()) == [{"Scale/X"}]
    assert not [name for name in changed_files(before, after) if name.startswith("assets/")]


SAMPLES = (
    *(
        "oar/India.oar",
        "oar/varregion-512.oar",
        "iar/ElfEars.iar",
        "iar/TestObjects.iar",
        "iar/diva-objects.iar",
    ),
    *(f"simulator-written/{name}" for name in ("coalesced.iar", "every-field.oar", "pbr-override.oar")),
    *(f"simulator-written/{name}.oar" for name in ("three-regions", "five-regions-mixed-sizes")),
)


@pytest.mark.parametrize("name", SAMPLES)
def test_real_archives_come_back(samples, bring, save, name):
    suffix = Path(name).suffix
    before = bring((samples / "linksets" / name).read_bytes(), f"in{suffix}")
    parts = list(filter(is_part, bpy.data.objects))
    assert len(parts) == len(prims(before))
    after = save(f"out{suffix}")
    assert not changed_files(before, after)
    with tarfile.open(before) as old, tarfile.open(after) as new:
        assert sorted(old.getnames()) == sorted(new.getnames())
    for obj in parts:
        obj.linkset.description += "!"
    differing = set().union(*changes(before, save(f"out{suffix}")).values())
    assert {field for field in differing if "AssetID" not in field} <= {"Description"}


def test_a_region_without_some_of_its_objects_says_so(bring, save, notes):
    bring(REGION)
    bpy.data.objects["Rock"].hide_set(True)
    assert f"assets/{NOTE}_notecard.txt" not in members_of(save())
    assert notes[0].endswith("left out (1): Rock")


def test_without_its_imported_file_a_prim_gains_no_rights(bring, save):
    bring(REGION)
    bpy.data.images.remove(bpy.data.objects["Rock"].linkset.original)
    with pytest.raises(RuntimeError, match="Import it again"):
        save()


def paint(image, folder):
    image.pixels[:4] = (1, 0, 0, 1)


def paint_and_pack(image, folder):
    paint(image, folder)
    image.pack()


def replace(image, folder):
    Image.new("RGB", (8, 8), "red").save(folder / "red.png")
    image.unpack(method="REMOVE")
    image.filepath = str(folder / "red.png")
    image.reload()


def unpack_and_edit(image, folder):
    image.unpack(method="WRITE_LOCAL")
    Image.new("RGB", (8, 8), "red").save(bpy.path.abspath(image.filepath), "PNG")
    image.reload()


def delete(image, folder):
    bpy.data.images.remove(image)


@pytest.mark.parametrize("change", [paint_and_pack, paint, replace, unpack_and_edit, delete])
def test_nothing_done_to_a_shown_texture_loses_the_imported_one(bring, save, notes, tmp_path, change):
    before = bring(REGION)
    change(bpy.data.images[TEXTURE], tmp_path)
    if change is not paint:
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.revert_mainfile()
    after = save()
    name = f"assets/{TEXTURE}_texture.jp2"
    assert members_of(after)[name] == REGION[name]
    assert changes(before, after).get("Wall") == (None if change is delete else {"Shape/TextureEntry"})
    new = [name for name in changed_files(before, after) if name.startswith("assets/")]
    assert len(new) == (change is not delete)
    assert not notes


def test_moving_an_object_into_the_next_region(samples, bring, save):
    before = bring((samples / "linksets/simulator-written/three-regions.oar").read_bytes())
    bpy.data.objects["Cylinder"].location.x += 256
    assert {name[:23] for name in changed_files(before, save())} == {
        f"regions/{each}/objects/C" for each in ("1_1_A", "2_1_B")
    }


def test_the_command_lines_blend_file_keeps_everything(bring, save, tmp_path):
    before = bring(REGION)
    save_model(tmp_path / "model.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "model.blend"))
    assert not changed_files(before, save())


@pytest.mark.parametrize("edit", ["hollow", "mirror"])
def test_pbr_materials_media_and_animation_stay_on_their_side(bring, save, edit):
    red, media = b"\0\xff\xff\0", "<map><key>a</key><array></array></map>"
    pbr = b"\1\x80\0\x12\0\0\0\1%c" + UUID(NOTE).bytes
    face = 5 if edit == "hollow" else 2
    box = part(
        TextureEntry=entry(exceptions=bytes([1 << face]) + red),
        ExtraParams=b64encode(pbr.replace(b"%c", bytes([face]))).decode(),
        MatOvrd=b64encode(b"\1%c\2\0{}" % face).decode(),
        Media=escape(f"<llsd><array>{'<undef />' * face}{media}</array></llsd>"),
    ).replace(
        "<Name>",
        f"<TextureAnimation>{b64encode(bytes([1, face, 1, 1] + [0] * 12)).decode()}</TextureAnimation><Name>",
    )
    bring(group(box).encode(), "in.xml")
    obj = bpy.data.objects["Box"]
    setattr(*((obj.data.prim, "hollow", 0.5) if edit == "hollow" else (obj.scale, "x", -1)))
    ((element,),) = stored_groups(save("out.xml"))
    now = [stored[1] for stored in stored_faces(element)].index(red)
    assert now != face
    assert b64decode(element.findtext("Shape/ExtraParams")) == pbr.replace(b"%c", bytes([now]))
    assert (
        b64decode(element.findtext("Shape/MatOvrd"))[1]
        == b64decode(element.findtext("TextureAnimation"))[1]
        == now
    )
    assert [entry.tag for entry in lossless.tree(element.findtext("Shape/Media").encode())[0]].index(
        "map"
    ) == now


def test_edited_land_goes_out_in_metres_whatever_the_scenes_units(bring, save):
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.context.scene.cursor.location = 500, 0, 70
    before = bring(REGION)
    assert not changed_files(before, save())
    bpy.data.objects["Isle terrain"].data.vertices[0].co.z = 30
    assert struct.unpack_from("<2f", members_of(save())["terrains/Isle.r32"]) == pytest.approx((30, 21))


@pytest.mark.parametrize("name", ["out.iar", "out.xml"])
def test_a_regions_objects_keep_their_fields_in_the_other_formats(bring, save, name):
    before = bring(REGION)
    after = save(name)
    assert set().union(*changes(before, after).values()) == (
        {"Shape/SculptData"} if name == "out.xml" else set()
    )
    for data in lossless.documents(after).values() if name == "out.iar" else ():
        root = lossless.tree(data)
        assert len(root.findall("RootPart/*") + root.findall("OtherParts/Part/*")) == data.count(b"<Shape>")


def test_an_untouched_scene_of_xml_comes_back_byte_for_byte(bring, save):
    before = bring(f"<scene>\r\n{HOUSE}{ROCK}</scene>".encode(), "in.xml")
    assert save("out.xml").read_bytes() == before.read_bytes()


def test_an_object_whose_holder_was_deleted_gets_an_item(bring, save):
    bring(INVENTORY, "in.iar")
    bpy.data.objects.remove(bpy.data.objects["Crate"])
    items = [data for name, data in members_of(save("out.iar")).items() if name.startswith("inventory/")]
    assert [lossless.tree(item).findtext("AssetID") for item in items] == [INNER]
