"""Played in Blender's window by test_linkset_window."""

from pathlib import Path

from tests.outside.hands import Hands
from tests.outside.job_scenario import MIDDLE, run, running, state, until


def tools(window, folder):
    import bpy
    import numpy as np
    from PIL import Image

    def keys(*names, **modifiers):
        for name in names:
            window.press(name, *MIDDLE, **modifiers)
            yield

    def light_pixels():
        window.photograph(path := Path(folder) / "screen.png", window.region())
        return np.count_nonzero(np.asarray(Image.open(path)).min(axis=2) > 100)

    for _ in range(2):
        run(window, bpy.ops.mesh.prim_add, "EXEC_DEFAULT", True)
    yield from keys("A")
    run(window, bpy.ops.object.linkset_link, "INVOKE_DEFAULT", True)
    yield from keys("D", shift=True)
    yield from keys("RET")
    assert [len(obj.children) for obj in bpy.data.objects if obj.type == "EMPTY"] == [2, 2]

    bpy.data.images.new("Bricks", 4, 4)
    head = bpy.context.view_layer.objects.active
    bpy.context.view_layer.objects.active = box = head.children[0]
    run(window, bpy.ops.object.prim_texture_choose, "INVOKE_DEFAULT", True)
    yield
    for key in "DOWN_ARROW", "RET":
        window.window.event_simulate(key, "PRESS", x=MIDDLE[0], y=MIDDLE[1])
        yield
    assert box.data.prim_faces.texture == "Bricks"

    before = state(window)
    run(window, bpy.ops.object.linkset_duplicate_move, "INVOKE_DEFAULT", True)
    for key, text in ("X", "x"), ("THREE", "3"), ("RET", ""):
        window.window.event_simulate(
            key, "PRESS", x=MIDDLE[0], y=MIDDLE[1], **({"unicode": text} if text else {})
        )
        yield
    assert [round(obj.matrix_world.translation.x, 3) for obj in bpy.context.view_layer.objects.selected] == [
        3
    ] * 3
    yield from keys("Z", ctrl=True)
    assert state(window) == before

    yield from keys("A")
    yield from keys("DEL")
    view = window.area().spaces.active.region_3d
    view.view_location, view.view_distance = (0, 0, 1), 2.5
    yield
    bare = light_pixels()
    run(window, bpy.ops.object.prim_mannequin_add, "INVOKE_DEFAULT", True)
    yield
    yield
    assert light_pixels() > bare + 3000
    yield from keys("Z", ctrl=True)
    yield
    assert light_pixels() < bare + 500
    yield from keys("Z", ctrl=True, shift=True)
    run(window, bpy.ops.object.prim_skirt_add, "INVOKE_DEFAULT", True, flexible=True)
    window.show_only("VIEW3D_PT_linkset", "VIEW3D_PT_prim_attachment", "VIEW3D_PT_prim_mannequin")
    yield from window.open_sidebar()
    for operator in bpy.ops.object.prim_take_off, bpy.ops.object.prim_wear, bpy.ops.object.linkset_unlink:
        assert run(window, operator, "INVOKE_DEFAULT", True) == {"FINISHED"}
        yield
    yield from keys("Z", ctrl=True)
    skirt = bpy.data.objects["Skirt"]
    assert skirt.prim_loop.is_loop and len(skirt.children) == 24 and round(skirt.location.z, 3) == 0.87
    run(window, bpy.ops.wm.call_menu, name="VIEW3D_MT_linkset")
    yield
    print("PLAYED")


def dragging(window):
    import bpy
    import numpy as np

    def drag(keys, *way):
        """With the mouse, through places that are all still on the mannequin."""
        yield from hands.point_at(start := np.array(bpy.data.objects["Skirt"].location))
        yield from hands.type(keys)
        for share in np.linspace(0.05, 1, 20):
            yield from hands.point_at(start + share * np.array(way))
        yield from hands.press("LEFTMOUSE")

    def fit():
        with window.in_view():
            return np.array(bpy.data.objects["Skirt"].prim_attachment.position)

    hands, view = Hands(window), window.area().spaces.active.region_3d
    view.view_location, view.view_distance = (0, 0, 1), 8
    run(window, bpy.ops.object.prim_mannequin_add, "INVOKE_DEFAULT", True)
    run(window, bpy.ops.object.prim_skirt_add, "INVOKE_DEFAULT", True, count=4)
    yield
    first = fit()
    yield from drag("gz", 0, 0, 0.15)
    fitted = fit()
    assert np.allclose(fitted - first, (0, 0, 0.15), atol=0.03), fitted - first
    for _ in range(2):
        yield from drag("gy", 0, 2, 0)
        assert bpy.data.objects["Skirt"].location.y > 1.5 and np.allclose(fit(), fitted, atol=1e-5), fit()
        yield from hands.press("Z", ctrl=True)
        assert bpy.data.objects["Skirt"].location.y == 0
    print("PLAYED")


def region(window, source):
    import bpy

    def start(operator, path):
        """Given a path, an import asks in a dialog and an export in the file browser."""
        window.window.event_simulate("MOUSEMOVE", "NOTHING", x=MIDDLE[0], y=MIDDLE[1])
        yield
        run(window, operator, "INVOKE_DEFAULT", True, filepath=str(path))
        yield
        yield
        asking = bpy.context.window_manager.windows[-1]
        asking.event_simulate("MOUSEMOVE", "NOTHING", x=MIDDLE[0], y=MIDDLE[1])
        asking.event_simulate("RET", "PRESS", x=MIDDLE[0], y=MIDDLE[1])
        yield from until(running)

    def stop():
        assert running(), "the job ended before it could be stopped"
        window.press("ESC", *MIDDLE)
        yield from until(lambda: not running())

    def scene():
        return state(window), bpy.data.collections.keys()

    target, before = Path(source).with_name("out.oar"), scene()
    yield from start(bpy.ops.import_scene.linkset, source)
    yield from stop()
    assert scene() == before
    yield from start(bpy.ops.import_scene.linkset, source)
    yield from until(lambda: not running())
    assert len(bpy.data.collections) == len(before[1]) + 1
    target.write_bytes(b"older")
    before = scene()
    yield from start(bpy.ops.export_scene.linkset, target)
    yield from stop()
    assert scene() == before and target.read_bytes() == b"older" and len([*target.parent.iterdir()]) == 2
    yield from start(bpy.ops.export_scene.linkset, target)
    yield from until(lambda: not running())
    print("PLAYED")
