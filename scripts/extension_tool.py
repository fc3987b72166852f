"""`blender --command extension ARGS`, for a launched Blender. The bpy module has no command line of its own."""

import runpy
from pathlib import Path

import bpy

if __name__ == "__main__":
    tool = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core/bl_pkg/cli/blender_ext.py"
    runpy.run_path(str(tool), run_name="__main__")
