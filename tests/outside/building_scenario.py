"""Played in Blender's window by test_prim_window. A script only sets the view and reads the results."""

import math

from tests.outside.hands import Hands

CLICK_FACES, COPY, PASTE = (("rotation", "mapping", across, 175) for across in (0.3, 0.67, 0.75))
FLEXIBLE, LIGHT = (("rotation", "mapping", across, -131) for across in (0.12, 0.58))


def near(values, wanted):
    return all(abs(value - other) < 2e-3 for value, other in zip(values, wanted, strict=True))


def start(window, distance, centre):
    import bpy
    from mathutils import Euler

    view = window.area().spaces.active.region_3d
    view.view_location, view.view_distance = centre, distance
    view.view_rotation = Euler((1.2, 0, 0.45)).to_quaternion()
    preferences = bpy.context.preferences
    preferences.view.show_tooltips, preferences.system.viewport_aa = False, "OFF"
    window.area().spaces.active.overlay.show_floor = False  # all three for a software renderer's sake
    yield from window.open_sidebar()
    with window.in_view():
        bpy.ops.ed.undo_push(message="Start")


def hut(window, picture=""):
    import bpy

    from sculpt_addon.blender.model.faces.store import faces_of
    from sculpt_addon.blender.model.kinds import is_prim
    from sculpt_addon.blender.model.linkset.collect import collect_build

    hands = Hands(window)

    def active():
        return window.window.view_layer.objects.active

    def add(key, size, place):
        yield from hands.add(0, 0, key)
        yield from hands.fill("size[0]", "\t".join(map(str, size)), 0.33)
        yield from hands.keys("g{}\t{}\t{}\n".format(*place))
        assert near(active().dimensions, size) or key != "B", active().dimensions
        assert near(active().location, place), active().location
        return active().name

    yield from start(window, 13, (1, 0, 1.5))
    walls = yield from add("B", (4, 4, 2.4), (0, 0, 1.2))
    yield from hands.fill("hollow_percent", "90")
    yield from hands.fill("path_cut[0]", "0.16\t1", 0.55)
    roof = yield from add("B", (4.6, 4.6, 1.4), (0, 0, 3.1))
    yield from hands.fill("taper[0]", "1\t1", 0.55)
    table = yield from add("C", (1.2, 1.2, 0.1), (3.4, -1, 0.8))
    leg = yield from add("C", (0.2, 0.2, 0.8), (3.4, -1, 0.4))
    stool = yield from add("B", (0.4, 0.4, 0.5), (3.4, -2.2, 0.25))
    lamp = yield from add("S", (0.3, 0.3, 0.3), (3.4, -1, 1))
    yield from hands.push_near(*LIGHT)
    assert [child.type for child in active().children] == ["LIGHT"]
    yield from hands.keys("")
    yield from hands.press("Z", ctrl=True)
    assert not active().linkset.light.enabled and not [obj for obj in bpy.data.objects if obj.type == "LIGHT"]
    yield from hands.press("Z", ctrl=True, shift=True)
    assert [child.type for child in active().children] == ["LIGHT"]
    pennant = yield from add("B", (0.3, 0.02, 1.5), (0, 0, 4.5))
    yield from hands.push_near(*FLEXIBLE)
    yield from hands.keys("ry70\n")
    assert active().linkset.flexi.enabled and near(active().rotation_euler, (0, math.radians(70), 0))
    shown = active().evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert min((shown.matrix_world @ vertex.co).z for vertex in shown.data.vertices) < 4

    def faces(name):
        return faces_of(bpy.data.objects[name].data)

    # Several prims at once, and undo.
    yield from hands.click((3.8, -1.2, 0.85))
    yield from hands.click((3.4, -2.4, 0.3), shift=True)
    yield from hands.fill("hollow_percent", "20")
    hollows = [bpy.data.objects[name].data.prim.hollow for name in (table, stool, leg)]
    assert near(hollows, (0.2, 0.2, 0)), hollows
    yield from hands.keys("")
    yield from hands.press("Z", ctrl=True)
    assert bpy.data.objects[table].data.prim.hollow == 0

    # Faces of different prims.
    yield from hands.push_near(*CLICK_FACES)
    yield from hands.click((0, -1.3, 3))
    yield from hands.click((2, 0.5, 1.5), shift=True)
    yield from hands.fill("repeats[0]", "3\t2", 0.55)
    changed = {
        name: [n for n, face in enumerate(faces(name)) if face.repeats == (3, 2)]
        for name in (roof, walls, table)
    }
    assert changed == {roof: [1], walls: [2], table: []}, changed
    if picture:
        window.photograph(picture, window.area())
    yield from hands.push_near(*COPY)
    yield from hands.click((3.8, -1.2, 0.85))
    yield from hands.push_near(*PASTE)
    assert [face.repeats for face in faces(table)] == [(3, 2), (1, 1), (1, 1)]
    yield from hands.push_near(*CLICK_FACES)

    # One linkset, and a copy of it.
    yield from hands.click((2, 0.5, 1.5))
    yield from hands.keys("a")
    yield from hands.press("F3")
    yield from hands.type("object linkset link")
    yield 0.3
    yield from hands.type("\n")
    yield from hands.press("D", shift=True)
    yield from hands.type("x8\n")
    with window.in_view():
        build = collect_build(bpy.context, bpy.context.scene.objects)
    assert [len(linkset.parts) for linkset in build.linksets] == [7, 7], build.linksets
    assert near(build.linksets[1].position, (8, 0, 1.2)) and not build.summary.lines()
    assert sum(is_prim(obj.data) for obj in bpy.context.scene.objects) == 14
    assert [obj.type for obj in bpy.context.scene.objects].count("LIGHT") == 2
    assert {lamp, pennant} < {obj.name for obj in bpy.data.objects}
    print("PLAYED")


def skirt(window):
    import bpy
    from mathutils import Vector

    from sculpt_addon.blender.model.linkset.collect import collect_build

    hands = Hands(window)

    def heights():
        shown = (piece.evaluated_get(depsgraph) for piece in loop.children)
        levels = [
            (piece.matrix_world @ Vector(vertex.co)).z for piece in shown for vertex in piece.data.vertices
        ]
        return min(levels), max(levels)

    yield from start(window, 3, (0, 0, 0))
    yield from hands.add(1, 0, "S")
    loop, depsgraph = window.window.view_layer.objects.active, bpy.context.evaluated_depsgraph_get()
    yield from hands.fill("length", "0.8")
    yield from hands.fill("flare", "50")
    stiff = heights()
    yield from hands.push("flexible", 0.5)
    hem, waist = heights()
    assert math.isclose(waist, stiff[1], abs_tol=0.02) and hem < stiff[0] - 0.05, (stiff, hem, waist)
    with window.in_view():
        (linkset,) = collect_build(bpy.context, [loop]).linksets
    root, *panels = linkset.parts
    assert (
        root.faces[0].alpha == 0
        and all(panel.flexi for panel in panels)
        and len(panels) == len(loop.children)
    )
    print("PLAYED")
