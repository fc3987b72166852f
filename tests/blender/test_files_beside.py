"""An export replaces no file that the user did not name, unless an earlier one of that name wrote it."""

import re
from types import SimpleNamespace

import bpy
import pytest
from PIL import Image

from sculpt_addon.blender.core.operators import Exporter
from sculpt_addon.blender.features.batch.models import save_model
from tests.blender.sculpt.test_import import BLOB, imported
from tests.lsl_world import World

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def textured_sculpt(out, color, picture="wood.png"):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    Image.new("RGB", (4, 4), color).save(out.parent / picture)
    obj = imported(BLOB, texture=str(out.parent / picture))
    obj.name = "Box"
    return obj


def export_kit(path):
    assert bpy.ops.export_scene.lsl_script(filepath=str(path)) == {"FINISHED"}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def listed(instructions):
    return re.findall(r"^ {5}(.+)$", instructions.read_text("utf-8"), re.MULTILINE)


def rebuilt(instructions):
    """From the files that the instructions list, and no others."""
    world = World()
    world.drop("Object", "INVENTORY_OBJECT")
    for file in map(instructions.with_name, listed(instructions)):
        if file.suffix == ".lsl":
            world.drop_script(file.read_text("utf-8"))
        else:
            world.drop(file.stem, "INVENTORY_TEXTURE")
    assert not world.scripts, world.said
    return world


def color_of(out, kit):
    name = rebuilt(out / f"{kit}-instructions.txt").prims[0].faces[0]["texture"][0]
    return Image.open(out / f"{name}.png").getpixel((0, 0))


@pytest.mark.parametrize("first_table", [RED, BLUE])
def test_two_kits_in_one_folder_both_stay_right(out, first_table):
    for name, color in ("chair", RED), ("table", first_table):
        textured_sculpt(out, color)
        export_kit(out / f"{name}.lsl")
    assert (color_of(out, "chair"), color_of(out, "table")) == (RED, first_table)
    names = set(contents(out))
    textured_sculpt(out, (0, 255, 0))
    export_kit(out / "chair.lsl")
    export_kit(out / "chair.lsl")
    assert (color_of(out, "chair"), color_of(out, "table")) == ((0, 255, 0), first_table)
    assert set(contents(out)) == names


def test_a_kit_goes_round_the_users_own_files(out):
    own = {"skirt-2.lsl": b"mine", "skirt-instructions.txt": b"mine too"}
    for name, data in (own | {"skirt.lsl": b"named"}).items():
        (out / name).write_bytes(data)
    bpy.ops.object.prim_skirt_add(count=120)
    export_kit(out / "skirt.lsl")
    assert own.items() <= contents(out).items()
    assert all(prim.type for prim in rebuilt(out / "skirt-instructions-2.txt").prims)
    assert listed(out / "skirt-instructions-2.txt")[:2] == ["skirt.lsl", "skirt-2-2.lsl"]


def test_a_texture_beside_a_map_is_replaced_until_the_user_changes_it(out):
    def export(color):
        textured_sculpt(out, color)
        bpy.ops.export_mesh.sculpt_map(filepath=str(out / "ball.png"))
        return {file.name: Image.open(file).getpixel((0, 0)) for file in out.glob("*texture*")}

    assert export(RED) == {"ball-texture.png": RED}
    assert export(BLUE) == {"ball-texture.png": BLUE}
    Image.new("RGB", (4, 4), (9, 9, 9)).save(out / "ball-texture.png")
    assert export(RED) == {"ball-texture.png": (9, 9, 9), "ball-texture-2.png": RED}


def test_the_users_own_copy_serves_and_stays_theirs(out):
    textured_sculpt(out, RED)
    (out / "ball-texture.png").write_bytes(red := (out.parent / "wood.png").read_bytes())
    bpy.ops.export_mesh.sculpt_map(filepath=str(out / "ball.png"))
    assert set(contents(out)) == {"ball.png", "ball-texture.png"}
    textured_sculpt(out, BLUE)
    bpy.ops.export_mesh.sculpt_map(filepath=str(out / "ball.png"))
    assert contents(out)["ball-texture.png"] == red


def test_several_maps_go_round_the_users_own_files(out):
    (out / "set-Lid.png").write_bytes(b"mine")
    for name in "Lid", "Pot":
        imported(BLOB).name = name
    bpy.ops.object.select_all(action="SELECT")
    for _ in range(2):
        bpy.ops.export_mesh.sculpt_map(filepath=str(out / "set.png"))
    assert set(contents(out)) == {"set-Lid.png", "set-Lid-2.png", "set-Pot.png"}
    assert contents(out)["set-Lid.png"] == b"mine"


def test_dotted_names_keep_their_ends(out):
    obj = textured_sculpt(out, RED, "Oak v2.5.png")
    bpy.data.images["Oak v2.5.png"].name = "Oak v2.5"
    bpy.ops.object.prim_face_set(face=0, glow=0.5)
    assert "Oak v2.5 glow" in obj.active_material.name
    export_kit(out / "Beta v1.2024")
    bpy.ops.export_mesh.sculpt_map(filepath=str(out / "Gamma v1.2024"))
    save_model(out / "Delta v1.2.obj")
    assert {file.name for file in out.rglob("*")} >= {
        "Beta v1.2024-instructions.txt",
        "Box-Oak v2.5-upload.png",
        "Gamma v1.2024.png",
        "Gamma v1.2024-texture.png",
        "Oak v2.5.png",
    }


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Beta v1.2024", "Beta v1.2024.png"),
        ("a.b.TGA", "a.b.TGA"),
        ("a.jpg", "a.png"),
        ("a.", "a.png"),
        ("", ""),
    ],
)
def test_the_dialog_adds_the_ending_to_a_typed_name(typed, name):
    dialog = SimpleNamespace(filepath=f"/maps/{typed}", extensions=(".tga",), filename_ext=".png")
    assert Exporter.check(dialog, bpy.context) == (typed != name)
    assert dialog.filepath == f"/maps/{name}"
