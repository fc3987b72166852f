"""Turning the add-on on and off."""

import sys
from collections.abc import Callable
from typing import Any

import bpy

from .features import (
    effects,
    face_maps,
    faces,
    gltf,
    linkset,
    loop,
    lsl,
    menus,
    migration,
    sculpt,
    sculpt_fit,
    sculpt_makers,
    shape,
    terrain,
    upload,
    web,
)
from .features.upload import result_panel
from .model import properties

# In the order of their panels: what can be added, what the selection is, and what can be done with it.
# Handlers run in this order too, and a loop must see a resized piece before planar mapping follows it.
MODULES = (
    *(properties, migration, menus, loop, shape, sculpt, terrain, result_panel, faces, effects),
    *(sculpt_makers, sculpt_fit, lsl, linkset, upload, face_maps, gltf, web),
)
_commands: list[Any] = []


def register(run_command: Callable[[list[str]], int]) -> None:
    for module in MODULES:
        module.FEATURE.register()
    _commands.append(bpy.utils.register_cli_command("primwright", run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    for module in reversed(MODULES):
        module.FEATURE.unregister()
    _tie_globals_to_modules()


def _tie_globals_to_modules() -> None:
    """Without this, a Python that has imported the `bpy` wheel crashes as it exits.

    The wheel shuts Blender down when the last reference to `bpy` goes. Blender never lets go of property
    callbacks, whose globals hold one, and Python empties only the globals of modules that are still alive.
    """
    addon = __name__.removesuffix("blender.registration")
    for name, module in sys.modules.copy().items():
        if name.startswith(addon):
            vars(module)["_itself"] = module
