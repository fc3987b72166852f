"""For scripts that run inside Blender."""

import bpy

import addon_utils  # isort: skip  (the bpy module puts it on the path)


def start_empty() -> None:
    """Turn the add-on on and remove every object."""

    def fail(error: Exception) -> None:
        raise error

    if "sculpt_addon" not in bpy.context.preferences.addons:
        addon_utils.enable("sculpt_addon", default_set=True, handle_error=fail)
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.curves])
