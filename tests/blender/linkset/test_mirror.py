"""Mirror, judged by reflecting what Blender drew before it."""

import random
from xml.sax.saxutils import escape

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.kinds import is_part
from sculpt_addon.blender.model.prim import set_volume
from sculpt_addon.geometry.prim.volume import ROUND, SQUARE, Volume
from tests import lossless
from tests.blender.linkset.test_as_shown import ASSETS, new_material
from tests.blender.linkset.test_export import select
from tests.blender.linkset.test_lossless import REGION
from tests.blender.looks import assert_comes_back, assert_looks_like, exported, look
from tests.blender.prims import add, picture, set_face
from tests.linkset_files import MAP, MESH, entry, group, oar, part, sculpt_block, stored_groups, tar

OBJECT = bpy.ops.object


def reflected(corners, axis, at=None):
    corners, along = corners.copy(), corners[:, "XYZ".index(axis)]
    corners[:, "XYZ".index(axis)] = (along.min() + along.max() if at is None else 2 * at) - along
    return corners


def assert_mirrors(axis="X", is_true=True):
    wanted = reflected(look(), axis)
    OBJECT.select_all(action="SELECT")
    assert OBJECT.prim_mirror(axis=axis) == {"FINISHED"}
    assert_looks_like(wanted)
    parts = [obj for obj in bpy.data.objects if is_part(obj)]
    assert all(min(obj.scale) > 0 and not obj.matrix_world.is_negative for obj in parts) == is_true
    return wanted


@pytest.mark.parametrize("seed", range(12))
def test_a_random_linkset_becomes_true_prims_and_exports_so(tmp_path, seed):
    dice = random.Random(seed)

    def triple(low, high):
        return [dice.uniform(low, high) for _ in range(3)]

    for shape in ("BOX", "CYLINDER", "PRISM", "TORUS"):
        obj = add(shape, size=triple(0.3, 2), rotation=triple(-3, 3), hollow=dice.choice([0, 0.4]))
        obj.location, settings = triple(-3, 3), obj.data.prim
        settings.path_cut, settings.twist = (dice.choice([0, 0.25]), 1), (0, dice.choice([0, np.pi / 2]))
        if shape == "BOX":
            settings.twist, settings.top_shear = (0, 0), (0.2, -0.1)
            set_face(1, mapping="PLANAR")
        set_face(texture=picture(tmp_path), repeats=(2, 3), offset=(0.1, 0.2), rotation=0.5)
        for face in range(len(obj.data.materials)):
            set_face(face, color=triple(0, 1))
    obj.scale.y *= dice.choice([1, -1])
    if seed % 3:
        OBJECT.select_all(action="SELECT")
        OBJECT.linkset_link()
        bpy.context.object.scale *= dice.choice([1, 2, -1])
    assert_comes_back(assert_mirrors(dice.choice("XYZ")), tmp_path)


@pytest.mark.parametrize("mapping", ["DEFAULT", "PLANAR"])
@pytest.mark.parametrize("block", [(MAP, 4), (MAP, 0x84), (MESH, 5)])
def test_a_sculpt_or_a_mesh_uses_its_flag(load, tmp_path, block, mapping):
    load(
        oar(
            group(part(turn=(0.6, 0, 0, 0.8), size=(1, 2, 3), ExtraParams=sculpt_block(*block))),
            assets=ASSETS,
        )
    )
    set_face(mapping=mapping, repeats=(2, 1), offset=(0.2, 0), rotation=0.3)
    build = assert_comes_back(assert_mirrors("Y"), tmp_path)
    assert (build.linksets[0].parts[0].sculpt, build.summary.lines()) == ((block[0], block[1] ^ 0x80), [])


def test_twice_gives_an_archive_back(load, save, tmp_path):
    load(tar(REGION))
    for _ in range(2):
        OBJECT.prim_mirror(axis="Y")
    changed = lossless.changes(tmp_path / "build.oar", save())
    assert {name.partition("/")[0] for names in changed.values() for name in names} <= {"GroupPosition"}


def test_media_follows_its_face(load, save):
    pages = "".join(f"<map><key>home_url</key><string>page {n}</string></map>" for n in range(6))
    media = escape(f"<OSMedia><OSData><llsd><array>{pages}</array></llsd></OSData></OSMedia>")
    load(oar(group(part(TextureEntry=entry(media=1), Media=media))))
    OBJECT.prim_mirror(axis="X")
    text = stored_groups(save())[0][0].findtext("Shape/Media")
    assert [int(piece[0]) for piece in text.split("page ")[1:]] == [0, 1, 4, 3, 2, 5]


def test_materials_of_the_users_own_follow_their_faces():
    box = add()
    box.data.materials[2] = first = new_material()
    box.material_slots[4].link = "OBJECT"
    box.material_slots[4].material = second = new_material()
    OBJECT.prim_mirror(axis="X")
    assert [box.material_slots[n].material for n in (4, 2)] == [first, second]
    assert first not in box.data.materials[:4]


def test_linked_duplicates_stay_linked_and_others_stay_as_they_were():
    first = add(path_cut=(0.1, 0.6))
    copies = [first.copy() for _ in range(2)]
    for copy in copies:
        bpy.context.collection.objects.link(copy)
    before = meshes.read_positions(first.data)
    select(*copies)
    OBJECT.prim_mirror()
    assert copies[0].data == copies[1].data != first.data
    assert np.array_equal(meshes.read_positions(first.data), before)


@pytest.mark.parametrize("work", ["vertex", "array", "loop"])
def test_what_would_be_lost_gets_a_negative_scale(notes, tmp_path, work):
    if work == "loop":
        OBJECT.prim_skirt_add(count=6, back_flare=0.6, picture=picture(tmp_path))
    elif work == "array":
        add().modifiers.new("Array", "ARRAY")
    else:
        add().data.vertices[0].co.x -= 1
    wanted = assert_mirrors(is_true=False)
    assert notes[0].startswith("Given a negative scale")
    if work != "vertex":
        assert_comes_back(wanted, tmp_path)


@pytest.mark.parametrize("is_round", [True, False])
def test_a_cut_spring_is_mirrored_as_a_prim_or_else_by_its_scale(notes, tmp_path, is_round):
    prim = add(size=(1, 2, 2 if is_round else 3), rotation=(0.3, 0.2, 0.1))
    set_volume(prim.data, Volume(SQUARE, 0.1, 0.95, path_curve=ROUND, scale_y=0.2, revolutions=1.3))
    wanted = assert_mirrors(is_true=is_round)
    if is_round:
        assert not notes and not assert_comes_back(wanted, tmp_path).summary.lines()
    else:
        assert notes[0].startswith("Given a negative scale, since no prim is their mirror image")


@pytest.mark.parametrize("axis", "XY")
def test_droop_and_spin_are_mirrored_about_the_cursor(axis):
    flag, pole = add(rotation=(1.2, 0.3, 0.4), size=(0.1, 0.5, 2)), add(rotation=(0.3, 0, 1))
    flag.location, flag.linkset.flexi.force, flag.linkset.flexi.enabled = (1, 2, 3), (0.4, -0.2, 0), True
    select(flag, pole)
    OBJECT.linkset_link()
    for obj, velocity in (flag, (1, 0.5, 0)), (pole, (0.1, 0.2, 0.7)):
        obj.linkset.spin.velocity, obj.linkset.spin.enabled = velocity, True
    bpy.context.scene.frame_set(30)
    bpy.context.scene.cursor.location = 5, 5, 5
    wanted = reflected(look(), axis, 5)
    OBJECT.prim_mirror(axis=axis, center="CURSOR")
    bpy.context.scene.frame_set(30)
    assert_looks_like(wanted)
    assert len(exported().linksets) == 1


@pytest.mark.parametrize("way", ["X", "Y", "Z", "on the mannequin"])
@pytest.mark.parametrize("wearable", ["ear", "skirt"])
def test_a_mirrored_attachment_is_worn_on_the_other_side(wearable, way):
    if wearable == "ear":
        add("PRISM", path_cut=(0.1, 0.7), size=(0.1, 0.2, 0.3)).prim_attachment.point = "LEFT_EAR"
    else:
        OBJECT.prim_skirt_add(count=5, back_flare=0.8)
    settings = bpy.context.object.prim_attachment
    settings.position, settings.rotation = (0.01, 0.02, 0.03), (0.1, 0.2, 0.3)
    OBJECT.prim_wear()
    wanted = reflected(look(), "Y", 0)
    if way in "XYZ":
        OBJECT.prim_take_off()
        OBJECT.prim_mirror(axis=way)
    else:
        OBJECT.prim_mirror(axis="Y", center="CURSOR")
    OBJECT.prim_wear()
    assert settings.point == {"ear": "RIGHT_EAR", "skirt": "PELVIS"}[wearable]
    assert_looks_like(wanted)
