"""Played in Blender's window by test_prim_window."""


def play(window):
    import bpy

    def active():
        return window.window.view_layer.objects.active

    def state():
        mesh = active().data
        return round(mesh.prim.hollow, 3), len(mesh.materials), mesh.materials[0].name, mesh.prim_live.stopped

    def run(operator, *arguments, **properties):
        with window.in_view():
            operator(*arguments, **properties)

    run(bpy.ops.ed.undo_push, message="Start")
    run(bpy.ops.mesh.prim_add, "EXEC_DEFAULT", True, size=(3, 3, 3))
    bpy.context.window_manager.prim_face_numbers = True
    yield from window.open_sidebar()
    bpy.context.window_manager.operators[-1].properties.hollow_percent = 30
    run(bpy.ops.ed.undo_redo)
    run(bpy.ops.ed.undo_push, message="Adjusted")
    yield
    assert state() == (0.3, 7, "0 Top", "")
    active().data.prim.hollow = 0
    active().data.prim_faces.color = 1, 0, 0
    run(bpy.ops.ed.undo_push, message="Sliders")
    run(bpy.ops.ed.undo)
    yield
    assert state() == (0.3, 7, "0 Top", "")
    run(bpy.ops.ed.redo)
    yield
    assert state() == (0, 6, "0 Top, #FF0000", "")
    for shape in "SPHERE", "RING":
        active().data.prim.shape = shape
        yield
    assert state() == (0, 3, "0 Inner Cone, #FF0000", "")
    active().data.vertices[0].co.x += 1
    active().data.materials[1] = bpy.data.materials.new("Mine")
    yield
    run(bpy.ops.object.mode_set, mode="EDIT")
    yield
    print("PLAYED")
