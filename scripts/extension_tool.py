"""`blender --command extension ARGS`, in a way that also suits the bpy module."""

import runpy
from pathlib import Path

import bpy

if __name__ == "__main__":
    tool = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core/bl_pkg/cli/blender_ext.py"
    runpy.run_path(str(tool), run_name="__main__")
