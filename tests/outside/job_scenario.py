"""Played in Blender's window by test_long_jobs."""

import time
from pathlib import Path

MIDDLE = 400, 300
BLENDERS_OWN = "Render Result", "Viewer Node"


def running():
    from sculpt_addon.blender.core.jobs import Job

    return Job.running


def share():
    return running().bars[-1].share if running() and running().bars else 0


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        yield


def state(window):
    import bpy

    kinds = bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images
    objects = window.window.view_layer.objects
    chosen = objects.active and (objects.active.name, objects.active.mode), objects.selected.keys()
    return [[each.name for each in kind if each.name not in BLENDERS_OWN] for kind in kinds], chosen


def run(window, operator, *arguments, **properties):
    with window.in_view():
        return operator(*arguments, **properties)


def fit(window, folder):
    import bpy
    import numpy as np
    from PIL import Image

    def start(**options):
        window.window.event_simulate("MOUSEMOVE", "NOTHING", x=MIDDLE[0], y=MIDDLE[1])
        yield
        run(window, bpy.ops.object.sculpt_fit, "INVOKE_DEFAULT", True, **options)
        yield
        window.press("RET", *MIDDLE)
        yield from until(share)

    def bar_pixels():
        """The blue ones in the status bar."""
        window.photograph(path := Path(folder) / "screen.png")
        pixels = np.asarray(Image.open(path), int)[-24:]
        return np.count_nonzero(pixels[..., 2] > pixels[..., 0] + 60)

    run(window, bpy.ops.mesh.primitive_monkey_add, "EXEC_DEFAULT", True)
    run(window, bpy.ops.object.mode_set, mode="EDIT")
    before, usual_status = state(window), bpy.types.STATUSBAR_HT_header.draw
    yield from start(transfer_colors=True)
    yield from until(lambda: share() > 0.2)
    assert bar_pixels() > 200
    window.press("ESC", *MIDDLE)
    yield
    assert not running() and state(window) == before
    assert bpy.types.STATUSBAR_HT_header.draw == usual_status

    run(window, bpy.ops.object.mode_set, mode="OBJECT")
    run(window, bpy.ops.object.delete)
    run(window, bpy.ops.mesh.primitive_torus_add, "EXEC_DEFAULT", True)
    before = state(window)
    yield from start(map_size="32x32")
    yield from until(lambda: not running())
    assert state(window)[1] == (("Torus Sculpt", "OBJECT"), ["Torus Sculpt"])
    assert bpy.context.window_manager.operator_properties_last("object.sculpt_fit").map_size == "32x32"
    bpy.context.window_manager.operators[-1].properties.show_error = True
    run(window, bpy.ops.ed.undo_redo)
    assert not running() and state(window)[0][0] == ["Torus", "Torus Sculpt"]
    assert "Fit Error" in bpy.data.objects["Torus Sculpt"].data.attributes
    run(window, bpy.ops.ed.undo_push, message="Adjusted")
    yield
    window.press("Z", *MIDDLE, ctrl=True)
    yield
    assert state(window) == before
    assert run(window, bpy.ops.object.sculpt_fit, map_size="16x16") == {"FINISHED"}, "a script waits"
    print("PLAYED")


def terrain(window, folder):
    import bpy
    import numpy as np

    path = Path(folder) / "hills.r32"
    np.random.default_rng(0).normal(size=(768, 768)).cumsum(0).cumsum(1).astype("<f4").tofile(path)

    def start():
        run(window, bpy.ops.import_mesh.height_field, "INVOKE_DEFAULT", True, max_error=0.5, z_scale=1)
        yield from until(lambda: len(bpy.context.window_manager.windows) > 1)
        yield
        browser = bpy.context.window_manager.windows[1]
        chosen = browser.screen.areas[0].spaces.active.params
        chosen.directory = folder.encode()
        yield
        chosen.filename = path.name
        for value in "NOTHING", "PRESS":
            browser.event_simulate("RET" if value == "PRESS" else "MOUSEMOVE", value, x=400, y=300)
        yield from until(running)

    run(window, bpy.ops.ed.undo_push, message="Start")
    before = state(window)
    yield from start()
    window.press("ESC", *MIDDLE)
    yield
    assert not running() and state(window) == before
    yield from start()
    yield from until(lambda: not running())
    assert state(window)[1] == (("hills", "OBJECT"), ["hills"])
    assert bpy.context.window_manager.operators[-1].bl_idname == "IMPORT_MESH_OT_height_field"
    window.press("Z", *MIDDLE, ctrl=True)
    yield
    assert state(window) == before
    print("PLAYED")


def interruptions(window, folder):
    import bpy

    from sculpt_addon.blender.core import jobs
    from sculpt_addon.blender.core.operators import LongJob, Operator
    from sculpt_addon.errors import ShapeError

    class TEST_OT_endless(LongJob, Operator):
        bl_idname, bl_label = "test.endless", "Endless"

        def run(self, context):
            bpy.ops.mesh.prim_add()
            with jobs.progress(context, "Waiting") as show:
                while not endings:
                    time.sleep(0.01)
                    show(0.5)
            raise endings.pop()

    def start():
        assert run(window, bpy.ops.test.endless, "INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
        yield from until(share)
        assert len(bpy.data.objects) == 2

    def hide_in(target):
        for key, value in ("MOUSEMOVE", "NOTHING"), ("H", "PRESS"), ("H", "RELEASE"):
            target.event_simulate(key, value, x=MIDDLE[0], y=MIDDLE[1])

    endings = []
    bpy.utils.register_class(TEST_OT_endless)
    run(window, bpy.ops.mesh.primitive_cube_add, "EXEC_DEFAULT", True)
    run(window, bpy.ops.ed.undo_push, message="Again")
    before = state(window)

    yield from start()
    run(window, bpy.ops.ed.undo)
    yield
    assert not running() and state(window) == before

    yield from start()
    run(window, bpy.ops.wm.save_as_mainfile, filepath=(saved := f"{folder}/saved.blend"))
    yield
    assert not running() and state(window) == before

    yield from start()
    endings.append(ShapeError("it went wrong"))
    yield from until(lambda: not running())
    window.press("ESC", *MIDDLE)  # closes the message
    yield
    assert state(window) == before

    run(window, bpy.ops.wm.window_new)
    yield
    other = bpy.context.window_manager.windows[1]
    yield from start()
    for target in window.window, other:
        hide_in(target)
    yield
    yield
    assert all(obj.visible_get() for obj in bpy.data.objects)
    other.event_simulate("ESC", "PRESS", x=MIDDLE[0], y=MIDDLE[1])
    yield
    assert not running() and state(window) == before
    hide_in(other)
    yield
    assert not bpy.data.objects["Cube"].visible_get()

    yield from start()
    bpy.ops.wm.open_mainfile(filepath=saved)
    yield
    assert not running() and state(window) == before
    print("PLAYED")


def paint_and_bake(window):
    import bpy

    from sculpt_addon.blender.core.images import read_pixels
    from sculpt_addon.blender.features.sculpt.textures import texture_of
    from sculpt_addon.blender.model.faces.settings import change_face

    def pixels():
        return read_pixels(texture_of(window.window.view_layer.objects.active))[..., :3]

    def bake(size):
        run(window, bpy.ops.object.sculpt_texture_bake, "INVOKE_DEFAULT", True, texture_size=size)
        yield
        window.press("RET", *MIDDLE)
        yield

    run(window, bpy.ops.mesh.sculpt_add, "EXEC_DEFAULT", True)
    sculpt = window.window.view_layer.objects.active
    sculpt.scale = 8, 8, 8
    change_face(sculpt.data, 0, color=(0, 0, 1))
    run(window, bpy.ops.object.sculpt_texture_add, "INVOKE_DEFAULT", True, texture_size="128")
    yield from until(lambda: not running())
    yield
    assert sculpt.mode == "TEXTURE_PAINT" and pixels()[..., 0].max() == 0
    stroke = (
        ("MOUSEMOVE", "NOTHING"),
        ("LEFTMOUSE", "PRESS"),
        ("MOUSEMOVE", "NOTHING"),
        ("LEFTMOUSE", "RELEASE"),
    )
    for step, event in enumerate(stroke):
        window.window.event_simulate(*event, x=MIDDLE[0] - 40 + 10 * step, y=MIDDLE[1])
        yield
    painted = pixels()
    assert sculpt.active_material.texture_paint_images[:] == [texture_of(sculpt)]
    if bpy.context.tool_settings.image_paint.brush:  # Debian's Blender 4.3 has none
        assert painted[..., 2].min() < 0.5 or painted[..., 0].max() > 0.5

    before = state(window), bpy.data.scenes.keys()
    yield from bake("1024")
    yield from until(share)
    window.press("ESC", *MIDDLE)
    yield from until(lambda: not running())
    assert (state(window), bpy.data.scenes.keys()) == before and (pixels() == painted).all()
    yield from bake("128")
    yield from until(lambda: not running())
    assert len(state(window)[0][3]) == 3 and abs(pixels() - painted).mean() < 0.02
    window.press("Z", *MIDDLE, ctrl=True)
    yield
    assert (pixels() == painted).all()
    print("PLAYED")
