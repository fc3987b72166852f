"""Played in Blender's window by test_prim_window."""

from tests.outside.hands import Hands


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


def edit_many(window, archive):
    """With mouse and keys: edit and match many prims of an import, then drag and duplicate a skirt."""
    import bpy

    def run(operator, **properties):
        with window.in_view():
            operator("EXEC_DEFAULT", True, **properties)

    def hollows():
        return [round(obj.data.prim.hollow, 2) for obj in bpy.data.objects if obj.name.startswith("Post")]

    run(bpy.ops.import_scene.linkset, filepath=archive, land=False, lod="LOWEST")
    run(bpy.ops.object.select_pattern, pattern="Post*", extend=False)
    window.window.view_layer.objects.active = bpy.data.objects["Post"]
    yield from window.open_sidebar()
    yield from (hands := Hands(window)).fill("hollow_percent", "50")
    count = len(hollows())
    assert hollows() == [0.5] * count and count > 5, hollows()
    bpy.data.objects["Post"].data.prim.hollow = 0.25
    assert hollows() == [0.25] + [0.5] * (count - 1)
    yield
    yield from hands.push_near("hollow_percent", "hollow_shape", 0.91, 11)
    assert hollows() == [0.25] * count

    def tapers(name):
        return sorted(round(piece.data.prim.taper[1], 2) for piece in bpy.data.objects[name].children)

    run(bpy.ops.object.prim_skirt_add, count=8)
    yield
    yield from hands.find("flare")
    before, (x, y) = tapers("Skirt"), hands.at
    window.window.event_simulate("LEFTMOUSE", "PRESS", x=x, y=y)
    for step in (10, 30, 50):
        window.window.event_simulate("MOUSEMOVE", "NOTHING", x=x + step, y=y)
        yield
    dragged = tapers("Skirt")
    assert dragged != before, "the panels are fitted while the slider is still held"
    window.window.event_simulate("LEFTMOUSE", "RELEASE", x=x + 50, y=y)
    yield
    for redo, expected in (False, before), (True, dragged):
        window.press("Z", 200, 400, ctrl=True, shift=redo)
        yield
        assert tapers("Skirt") == expected
    window.press("D", 200, 400, shift=True)
    window.press("RET", 220, 400)
    yield
    bpy.data.objects["Skirt.001"].children[0].data.prim.hollow = 0.5
    yield
    for name, value in ("Skirt", 0), ("Skirt.001", 0.5):
        assert [piece.data.prim.hollow for piece in bpy.data.objects[name].children] == [value] * 8
    print("PLAYED")
