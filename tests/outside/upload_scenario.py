"""Played in Blender's window by test_upload."""

from tests.outside.job_scenario import MIDDLE, run, running, share, state, until


def play(window):
    import bpy

    from scripts.upload_shapes import hut, rock

    def confirm(operator, **options):
        window.window.event_simulate("MOUSEMOVE", "NOTHING", x=MIDDLE[0], y=MIDDLE[1])
        yield
        run(window, operator, "INVOKE_DEFAULT", True, **options)
        yield
        window.press("RET", *MIDDLE)

    def active():
        return window.window.view_layer.objects.active

    run(window, hut)
    run(window, bpy.ops.object.select_all, "EXEC_DEFAULT", True, action="SELECT")
    yield from window.open_sidebar()
    before = state(window)
    yield from confirm(bpy.ops.object.mesh_upload_make)
    yield from until(lambda: len(bpy.data.objects) == 21 and not running())
    yield
    made = state(window)
    run(window, bpy.ops.ed.undo)
    yield
    assert state(window) == before
    run(window, bpy.ops.ed.redo)
    yield
    assert state(window) == made
    for level in ("SHAPE", "LOW", "HIGH"):
        run(window, bpy.ops.object.mesh_upload_show, "EXEC_DEFAULT", True, level=level)
        yield
    for mode in ("EDIT", "OBJECT"):
        run(window, bpy.ops.object.mode_set, mode=mode)
        yield
    active().mesh_upload.low = None
    active().mesh_upload.medium.modifiers.new("Decimate", "DECIMATE").ratio = 0.5
    window.area().tag_redraw()
    yield
    run(window, bpy.ops.object.mesh_upload_remake, "INVOKE_DEFAULT", True)
    yield from until(lambda: active().mesh_upload.low and not running())

    run(window, rock, 200)
    before = state(window)
    yield from confirm(bpy.ops.object.mesh_upload_make)
    yield from until(share)
    window.press("ESC", *MIDDLE)
    yield from until(lambda: not running())
    assert state(window) == before
    print("PLAYED")
