"""For scripts that run inside Blender."""

import bpy

from primwright_launcher.inside import enable_addon


def start_empty() -> None:
    """Turn the add-on on and remove every object."""
    enable_addon()
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.curves])
