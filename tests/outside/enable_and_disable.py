"""Run in a fresh Blender by test_start."""

import os
import sys
import warnings

import bpy

import addon_utils  # isort: skip  (the bpy module puts it on the path)


def traces():
    types = [kind for name in dir(bpy.types) if isinstance(kind := getattr(bpy.types, name), type)]
    return {
        "types": dir(bpy.types),
        "properties": [kind.bl_rna.properties.keys() for kind in types if issubclass(kind, bpy.types.ID)],
        "menus": [getattr(getattr(kind, "draw", None), "_draw_funcs", [0])[1:] for kind in types],
        "handlers": [list(entry) for entry in bpy.app.handlers if isinstance(entry, list)],
    }


def fail(error):
    raise error


warnings.simplefilter("error")
before, modules = traces(), set(sys.modules)
os.dup2(1, 2)
print("BEGIN", flush=True)
for _ in range(2):
    addon_utils.enable("sculpt_addon", default_set=True, handle_error=fail)
    assert traces() != before
    addon_utils.disable("sculpt_addon", default_set=True, handle_error=fail)
    assert traces() == before
print("END", flush=True)
heavy = {"numpy", "PIL", "llsd", "collada"} & (set(sys.modules) - modules)
assert not heavy, f"enabling the add-on imported {heavy}"
