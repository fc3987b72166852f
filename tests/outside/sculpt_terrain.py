"""A scenario for the real window, since Blender sculpts nowhere else."""

from pathlib import Path


def raise_and_export(window, folder):
    import bpy

    with window.in_view():
        bpy.ops.import_mesh.height_field(filepath=str(Path(folder) / "land.r32"))
        bpy.ops.object.mode_set(mode="SCULPT")
    yield
    yield
    if (
        bpy.context.scene.tool_settings.sculpt.brush is None
    ):  # Debian's 4.3 has none, and crashes if it sculpts
        print("NO BRUSHES")
        return
    with window.in_view():
        bpy.ops.transform.translate(value=(0, 0, 2))
    yield
    with window.in_view():
        bpy.ops.export_mesh.height_field(filepath=str(Path(folder) / "sculpted.r32"))
        assert bpy.context.mode == "SCULPT"
