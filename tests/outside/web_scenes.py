"""Made in Blender for test_web: each scene as Blender's exporter writes it, and as a web model."""

from tests.outside.job_scenario import MIDDLE, run, running, share, state, until


def write_all(folder, samples):
    import bpy

    scenes = {
        "camp": lambda: bpy.ops.import_scene.linkset(filepath="examples/camp.oar"),
        "panes": panes,
        "robot": lambda: bpy.ops.import_scene.gltf(filepath=f"{samples}/gltf/RobotExpressive.glb"),
    }
    for name in [*scenes][: 3 if samples else 2]:
        bpy.ops.wm.read_homefile(use_empty=True)
        scenes[name]()
        bpy.ops.export_scene.web_model(filepath=f"{folder}/{name}-web.glb", use_selection=False)
        as_posed = {
            "export_rest_position_armature": False,
            "export_optimize_animation_keep_anim_armature": False,
        }
        bpy.ops.export_scene.gltf(filepath=f"{folder}/{name}.glb", export_lights=True, **as_posed)


def panes():
    """Three stacks of tinted glass, made out of order, in more panes than there are draw calls to spare."""
    import bpy

    for number in range(72):
        bpy.ops.mesh.prim_add(size=(2, 0.01, 2))
        bpy.context.object.location = 3 * (number % 3 - 1), 0.1 * (number // 3 * 7 % 24) - 1.2, 0
        color = [float(number // 3 * 7 % 24 % 3 == channel) for channel in range(3)]
        bpy.ops.object.prim_face_set(face=-1, color=color, alpha=0.6, fullbright=True)


def play(window, folder):
    """In a real window: the file browser, progress, and Esc."""
    from pathlib import Path

    import bpy

    def export(name):
        window.window.event_simulate("MOUSEMOVE", "NOTHING", x=MIDDLE[0], y=MIDDLE[1])
        yield
        run(
            window,
            bpy.ops.export_scene.web_model,
            "INVOKE_DEFAULT",
            filepath=f"{folder}/{name}",
            use_selection=False,
            ground_error=0.002,
        )
        yield from until(lambda: len(bpy.context.window_manager.windows) > 1)
        yield
        browser = bpy.context.window_manager.windows[-1]
        with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
            bpy.ops.file.execute()

    run(window, bpy.ops.import_mesh.height_field, filepath="examples/island.png", size=255, z_scale=60)
    run(window, bpy.ops.import_scene.linkset, filepath="examples/island.oar")
    yield from window.open_sidebar()
    before = state(window)
    yield from export("stopped.glb")
    yield from until(share)
    window.press("ESC", *MIDDLE)
    yield from until(lambda: not running())
    yield from export("whole.glb")
    yield from until(lambda: Path(folder, "whole.glb").exists() and not running())
    assert state(window) == before and [each.name for each in Path(folder).iterdir()] == ["whole.glb"]
    print("PLAYED")
