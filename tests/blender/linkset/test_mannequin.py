import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree

from sculpt_addon.geometry.avatar.body import body
from tests.blender.prims import activate, add, reload

OBJECT = bpy.ops.object


def mannequin(at=(0, 0, 0)):
    bpy.context.scene.cursor.location = at
    OBJECT.prim_mannequin_add()
    return bpy.context.scene.prim_mannequin


def test_the_mannequin_is_nothing_that_an_exporter_could_find(tmp_path):
    mannequin((1, 2, 3))
    reload(tmp_path)
    assert bpy.context.scene.prim_mannequin.show
    assert not (bpy.data.objects[:] or bpy.data.meshes[:] or bpy.data.collections[:])


@pytest.mark.parametrize("unit", [1, 0.01])
@pytest.mark.parametrize(("wearable", "top"), [("skirt", 1.12), ("necklace", 1.62)])
def test_a_new_wearable_lies_on_the_body(wearable, top, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    mannequin(at := np.array([3, 4, 5]))
    getattr(OBJECT, f"prim_{wearable}_add")()
    bpy.context.view_layer.update()
    pieces = bpy.context.object.children
    points = (np.array([each.matrix_world @ v.co for each in pieces for v in each.data.vertices]) - at) * unit
    skin = BVHTree.FromPolygons(body()[0].tolist(), body()[2].tolist())
    gaps = [np.dot(each - near, normal) for each in points for near, normal, *_ in [skin.find_nearest(each)]]
    assert points[:, 2].max() == pytest.approx(top, abs=0.01)
    assert 0 < min(gaps) < 0.02


def test_what_is_fitted_on_it_stays_fitted(tmp_path):
    stand = mannequin()
    hat = add()
    hat.location = 0, 0, 1.9
    settings = hat.prim_attachment
    settings.point = "SKULL"
    fitted = (0, -0.025, 0.067, 0, 0, -np.pi / 2)  # the skull's X is the avatar's left
    assert (*settings.position, *settings.rotation) == pytest.approx(fitted, abs=1e-5)
    stand.location = 5, 0, 1
    assert hat.location[:] == pytest.approx((5, 0, 2.9))
    stand.show = False
    hat.location, hat.rotation_euler = (9, 9, 9), (1, 1, 1)
    assert (*settings.position, *settings.rotation) == pytest.approx(fitted, abs=1e-5)
    OBJECT.prim_wear()
    assert stand.show
    assert (*hat.location, *hat.rotation_euler) == pytest.approx((5, 0, 2.9, 0, 0, 0), abs=1e-5)
    settings.position.z = 0.1
    assert hat.location.z == pytest.approx(2.933)
    hat.location.z += 0.1
    OBJECT.prim_take_off()
    assert (hat.location.y, settings.position.z) == pytest.approx((2, 0.2), abs=1e-5)
    OBJECT.prim_wear(at_point=True)
    assert (*hat.location, *hat.rotation_euler) == pytest.approx((4.975, 0, 2.833, 0, 0, 0), abs=1e-5)


def drag(*step):
    bpy.ops.transform.translate(value=step)


@pytest.mark.parametrize("between", ["", "reopen", "select another"])
def test_a_dragged_fit_outlasts_a_drag_off_the_mannequin(tmp_path, between):
    mannequin()
    OBJECT.prim_skirt_add(count=4)
    before = bpy.context.object.prim_attachment.position[:]
    drag(0, 0, 0.05)
    drag(0.02, 0, 0)
    bpy.ops.transform.rotate(value=0.3, orient_axis="Z")
    angles = bpy.context.object.prim_attachment.rotation[:]
    if between == "reopen":
        reload(tmp_path)
    elif between:
        add()
        activate(bpy.data.objects["Skirt"])
    drag(2, 0, -1)
    drag(0, 1, 0)
    settings = bpy.data.objects["Skirt"].prim_attachment
    assert settings.position[:] == pytest.approx(np.add(before, (0.02, 0, 0.05)), abs=1e-5)
    assert settings.rotation[:] == pytest.approx(angles, abs=1e-5)
    assert abs(angles[2]) == pytest.approx(0.3)


def test_so_it_does_when_its_parent_is_dragged():
    mannequin()
    OBJECT.prim_skirt_add(count=4)
    skirt = bpy.context.object
    drag(0, 0, 0.05)
    fitted = skirt.prim_attachment.position[:]
    OBJECT.empty_add()
    skirt.parent = bpy.context.object
    drag(0, 2, 0)
    assert skirt.prim_attachment.position[:] == pytest.approx(fitted, abs=1e-5)


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_shoe_that_was_put_aside_keeps_its_fit_in_a_reopened_file(tmp_path, capfd, is_hidden):
    """Until Blender has placed an object, it seems to be at the origin, which is near a foot."""
    mannequin()
    shoe = add()
    shoe.name, shoe.location.x, shoe.prim_attachment.point = "Shoe", 3, "LEFT_FOOT"
    shoe.prim_attachment.position, shoe.hide_viewport = (0.05, 0, 0), is_hidden
    bpy.data.objects.remove(add())
    bpy.context.view_layer.update()
    reload(tmp_path)
    bpy.data.objects["Shoe"].location.y = 1
    bpy.context.view_layer.update()
    assert bpy.data.objects["Shoe"].prim_attachment.position[:] == pytest.approx((0.05, 0, 0))
    assert "Traceback" not in capfd.readouterr().err


def test_a_stop_on_the_way_off_is_no_fit():
    mannequin()
    OBJECT.prim_skirt_add(count=4)
    settings = bpy.context.object.prim_attachment
    before = settings.position[:]
    for _ in range(4):
        drag(0, 0.5, 0)
    assert settings.position[:] == pytest.approx(before, abs=1e-5)


def test_a_typed_fit_is_newer_than_the_place_last_shown():
    mannequin()
    OBJECT.prim_skirt_add(count=4)
    skirt = bpy.context.object
    drag(0, 0, 0.05)
    skirt.prim_attachment.position = 0, 0, 0.2
    skirt.location.x = 3
    bpy.context.view_layer.update()
    assert skirt.prim_attachment.position[:] == pytest.approx((0, 0, 0.2))


def test_a_skirt_on_the_floor_is_still_worn_at_the_waist():
    OBJECT.prim_skirt_add()
    skirt = bpy.context.object
    mannequin()
    skirt.prim_attachment.point = "AVATAR_CENTER"
    OBJECT.prim_wear()
    assert skirt.location[:] == pytest.approx((0, 0, 1.12 - 0.25))


def test_linking_and_a_new_root_do_not_change_how_it_is_worn():
    blade, hilt = add(rotation=(1, 0, 2)), add(rotation=(0, 1, 0))
    blade.location.z = 0.4
    hilt.prim_attachment.point = "RIGHT_HAND"
    blade.select_set(True)
    OBJECT.linkset_link()
    activate(blade)
    OBJECT.linkset_make_root()
    OBJECT.prim_wear()
    bpy.context.view_layer.update()
    assert hilt.matrix_world.translation[:] == pytest.approx((-0.036, -0.697, 1.501), abs=1e-5)
    assert hilt.matrix_world.to_euler()[:] == pytest.approx((0, 0, 0), abs=1e-5)
