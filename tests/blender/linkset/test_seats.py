"""An avatar sits on a mirrored seat as its mirror image would on the original."""

import re

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix, Quaternion, Vector

from tests.blender.linkset.test_export import ASSETS
from tests.blender.linkset.test_wearing import frame
from tests.blender.prims import reload
from tests.linkset_files import MAP, MESH, group, oar, part, sculpt_block, stored_groups, stored_vector
from tests.lossless import changes

SEAT = Matrix.LocRotScale((0.3, -0.2, 0.5), Euler((0.1, -0.4, 0.9)), None)
EYE = (-2, 1, 1.5)
SHAPES = {
    "box": {},
    "cut": {"ProfileBegin": 5000, "PathTwist": 30},
    "sculpt": {"ExtraParams": sculpt_block(MAP, 1)},
    "mesh": {"ExtraParams": sculpt_block(MESH, 5)},
}


def element(name, values):
    numbers = "".join(f"<{axis}>{at}</{axis}>" for axis, at in zip("XYZW", values, strict=False))
    return f"<{name}>{numbers}</{name}>"


def chair(load, seat=SEAT, **shape):
    w, *xyz = seat.to_quaternion()
    fields = element("CameraEyeOffset", EYE) + "".join(
        element(f"SitTargetPosition{twin}", seat.translation)
        + element(f"SitTargetOrientation{twin}", (*xyz, w))
        for twin in ("", "LL")
    )
    prim = part("Chair", at=(10, 20, 30), turn=(0.1, 0.2, 0.3, 0.927362), **shape)
    load(oar(group(prim.replace("</SceneObjectPart>", f"{fields}</SceneObjectPart>")), assets=ASSETS))
    return bpy.data.objects["Chair"]


def in_world(path, twin=""):
    """The sitter's frame and the camera's place."""
    ((prim,),) = stored_groups(path)
    x, y, z, w = stored_vector(prim, f"SitTargetOrientation{twin}")
    seat = Matrix.LocRotScale(stored_vector(prim, f"SitTargetPosition{twin}"), Quaternion((w, x, y, z)), None)
    place = frame(prim, "GroupPosition")
    return place @ seat, place @ Vector(stored_vector(prim, "CameraEyeOffset"))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("steps", ["X", "Z", "XY", "-", "Y-"])
def test_the_sitter_and_the_camera_follow(load, save, tmp_path, shape, steps):
    obj, reflection = chair(load, **SHAPES[shape]), Matrix()
    sitter, eye = in_world(tmp_path / "build.oar")
    for step in steps:
        before = obj.matrix_world.copy()
        if step == "-":
            obj.scale.y *= -1
            bpy.context.view_layer.update()
            reflection = obj.matrix_world @ before.inverted() @ reflection
        else:
            bpy.context.scene.cursor.location = 50, 60, 70
            bpy.ops.object.prim_mirror(axis=step, center="CURSOR")
            centre = Matrix.Translation((50, 60, 70))
            flip = Matrix.Scale(-1, 4, Matrix.Identity(3)["XYZ".index(step)])
            reflection = centre @ flip @ centre.inverted() @ reflection
    reload(tmp_path)
    path, left_for_right = save(), Matrix.Diagonal((1, reflection.determinant(), 1, 1))
    for twin in "", "LL":
        assert np.allclose(in_world(path, twin)[0], reflection @ sitter @ left_for_right, atol=1e-4)
    assert np.allclose(in_world(path)[1], reflection @ eye, atol=1e-4)


def test_a_script_sets_the_same_seat(load, save, tmp_path):
    chair(load)
    bpy.ops.object.prim_mirror(axis="X")
    ((prim,),) = stored_groups(save())
    bpy.ops.export_scene.lsl_script(filepath=str(tmp_path / "chair.lsl"))
    found = re.search(r"PRIM_SIT_TARGET, TRUE, <(.*?)>, <(.*?)>", (tmp_path / "chair.lsl").read_text("utf-8"))
    position, turn = (np.array(each.split(","), float) for each in found.groups())
    assert position == pytest.approx(stored_vector(prim, "SitTargetPosition"), abs=1e-4)
    assert abs(turn @ stored_vector(prim, "SitTargetOrientation")) == pytest.approx(1, abs=1e-4)
    assert not np.allclose(position, SEAT.translation)


def test_a_prim_with_no_seat_gets_none_and_two_mirrors_undo_each_other(load, save, tmp_path):
    chair(load, Matrix())
    bpy.ops.object.prim_mirror(axis="X")
    assert not [field for field in changes(tmp_path / "build.oar", save())["Chair"] if "Sit" in field]
    bpy.ops.object.prim_mirror(axis="X")
    assert not changes(tmp_path / "build.oar", save())
