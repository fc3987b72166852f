"""What an export says of where a linkset is worn, read from its XML."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion, Vector

from tests.blender.linkset.test_export import select
from tests.blender.linkset.test_lossless import inventory_item
from tests.blender.looks import exported
from tests.blender.prims import add
from tests.linkset_files import MESH, group, oar, part, stored_faces, stored_groups, stored_vector, tar
from tests.lossless import changed_files, changes
from tests.viewer_sculpts import DATA

OBJECT = bpy.ops.object
EARS = {
    "archive.xml": '<archive major_version="0" minor_version="3"/>',
    "inventory/Ears__2.xml": inventory_item("Ears", MESH),
    f"assets/{MESH}_object.xml": group(
        part("Ears", 1, at=(0.01, 0.02, -0.1), turn=(0.1, 0.2, 0.3, 0.927362), State=2),
        part("Tip", 2, offset=(0.1, 0, 0)),
    ),
}


def frame(element, position):
    x, y, z, w = stored_vector(element, "RotationOffset")
    return Matrix.LocRotScale(Vector(stored_vector(element, position)), Quaternion((w, x, y, z)), None)


def points_of(root):
    return [int(root.findtext(f"Shape/{name}") or 0) for name in ("State", "LastAttachPoint")]


@pytest.mark.parametrize("is_released", [False, True])
def test_a_loop_has_an_invisible_upright_root_at_its_centre(save, is_released):
    bpy.context.scene.cursor.location = 10, 20, 30
    OBJECT.prim_skirt_add(count=6, flexible=True)
    skirt = bpy.context.object
    if is_released:
        OBJECT.prim_loop_release()
    ((root, *panels),) = stored_groups(save())
    assert np.allclose(frame(root, "GroupPosition"), Matrix.Translation((10, 20, 30)), atol=1e-6)
    assert (root.findtext("Name"), stored_vector(root, "Scale")) == ("Skirt", [0.01] * 3)
    assert {face[1][3] for face in stored_faces(root)[:6]} == {255}  # stored as 255 less the alpha
    assert (points_of(root), root.findtext("Shape/FlexiEntry")) == ([0, 10], "false")
    assert stored_vector(root, "AttachedPos") == pytest.approx((0, 0, 1.12 - 0.25 - 0.917), abs=1e-5)
    for panel, piece in zip(panels, skirt.children, strict=True):
        assert np.allclose(frame(panel, "OffsetPosition"), piece.matrix_basis.normalized(), atol=1e-5)


def test_the_root_can_be_left_out_and_one_piece_brings_the_loop():
    OBJECT.prim_necklace_add(count=6, use_pendant=False)
    loop = bpy.context.object
    assert [len(exported(chosen).linksets[0].parts) for chosen in ([loop], loop.children[:1])] == [7, 7]
    loop.prim_attachment.invisible_root = False
    assert len(exported().linksets[0].parts) == 6


def test_spin_stays_as_shown_under_an_invisible_root():
    parts = [add(rotation=(n, 1, 0)) for n in range(2)]
    select(*parts)
    OBJECT.linkset_link()
    empty = bpy.context.object
    for each in parts:
        each.linkset.spin.enabled = True
    (before,) = exported().linksets
    empty.prim_attachment.invisible_root = True
    root, first, second = exported().linksets[0].parts
    assert (root.spin, first.spin) == (before.parts[0].spin, None)
    assert second.spin.velocity == pytest.approx(before.parts[1].spin.velocity, abs=1e-5)


def test_a_loop_of_the_first_release_gets_a_root_only_when_asked():
    bpy.ops.wm.open_mainfile(filepath=str(DATA / "releases/0.1.0.blend"), load_ui=False)
    loop = bpy.data.objects["Skirt"]
    assert len(exported([loop]).linksets[0].parts) == 6
    loop.prim_attachment.invisible_root = True
    (skirt,) = exported([loop]).linksets
    assert ([each.name for each in skirt.parts[:2]], len(skirt.parts)) == (["Skirt", "Skirt 001"], 7)


def test_an_inventory_holds_the_fit_in_the_points_own_axes(save, load, tmp_path):
    bpy.context.scene.cursor.location = 10, 20, 30
    OBJECT.prim_mannequin_add()
    badge = add()
    badge.location += Vector((0.135 + 0.01, 0.02, 1.256 + 0.03))
    badge.prim_attachment.point = "CHEST"
    ((root,),) = stored_groups(path := save("badge.iar"))
    assert points_of(root) == [1, 1]
    assert stored_vector(root, "GroupPosition") == pytest.approx((0.02, 0.03, 0.01), abs=1e-5)
    assert stored_vector(root, "RotationOffset") == pytest.approx((-0.5, -0.5, -0.5, 0.5), abs=1e-5)
    bpy.ops.export_scene.lsl_script(filepath=str(tmp_path / "badge.lsl"))
    steps = (tmp_path / "badge-instructions.txt").read_text("utf-8")
    assert '"Chest"' in steps and "Position to 0.02, 0.03, 0.01 and its Rotation to 270, 0, 270." in steps
    load(path.read_bytes())
    OBJECT.prim_wear()
    assert np.allclose(bpy.context.object.matrix_basis, badge.matrix_basis, atol=1e-5)


def test_an_imported_attachment_changes_only_when_its_fit_does(load, save, tmp_path):
    load(tar(EARS))
    source, ears = tmp_path / "build.oar", bpy.context.object
    source = source.rename(tmp_path / "ears.iar")
    assert ears.prim_attachment.point == "SKULL"
    OBJECT.prim_wear()
    assert not changed_files(source, save("out.iar"))
    ears.location.z += 0.05
    ((root, _),) = stored_groups(save("out.iar"))
    assert stored_vector(root, "GroupPosition") == pytest.approx((0.01, 0.02, -0.05), abs=1e-5)
    ears.prim_attachment.point = "NONE"
    assert points_of(stored_groups(save("out.iar"))[0][0]) == [0, 0]


@pytest.mark.parametrize(
    ("point", "name", "is_told"),
    [("SKULL", "hat.oar", True), ("SKULL", "hat.iar", False), ("PELVIS", "hat.oar", False)],
)
def test_a_format_that_cannot_hold_the_worn_rotation_says_so(point, name, is_told, save, notes):
    bpy.ops.mesh.prim_add()
    bpy.context.object.prim_attachment.point = point
    save(name)
    assert any("askew" in line for line in notes) == is_told


def test_an_object_in_a_region_remembers_its_point(load, save, tmp_path):
    load(oar(group(part("Hat", LastAttachPoint=2, State=0)), group(part("Oak", PCode=255, State=5))))
    hat, oak = bpy.data.objects["Hat"], bpy.data.objects["Oak"]
    assert (hat.prim_attachment.point, oak.prim_attachment.point) == ("SKULL", "NONE")
    assert not changes(tmp_path / "build.oar", save())
    hat.prim_attachment.point = oak.prim_attachment.point = "NOSE"
    offset = {f"AttachedPos/{axis}" for axis in "XYZ"}
    assert changes(tmp_path / "build.oar", save()) == {"Hat": {"Shape/LastAttachPoint", *offset}}


@pytest.mark.parametrize(
    ("file", "name", "point"), [("flexible-skirt", "Flexible Skirt", 10), ("necklace", "Necklace", 39)]
)
def test_the_examples_are_ready_to_wear_and_still_live(save, file, name, point):
    folder = DATA.parents[1] / "examples/wearables"
    (shipped,) = stored_groups(folder / f"{file}.iar")
    assert points_of(shipped[0]) == [point, point]
    bpy.ops.wm.open_mainfile(filepath=str(folder / "wearables.blend"), load_ui=False)
    select(loop := bpy.data.objects[name])
    (fresh,) = stored_groups(save("fresh.iar"))
    for theirs, ours in zip(shipped, fresh, strict=True):
        for position in "GroupPosition", "OffsetPosition":
            assert np.allclose(frame(theirs, position), frame(ours, position), atol=1e-5)
    loop.prim_loop.count += 2
    assert (loop.prim_loop.problem, len(loop.children)) == ("", len(shipped) + 1)
