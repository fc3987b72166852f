"""Turning the add-on on and off."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

import bpy

from ..formats import user_folder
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
_ADDON = __name__.removesuffix(".blender.registration")
_commands: list[Any] = []


def register(run_command: Callable[[list[str]], int]) -> None:
    if _ADDON.startswith("bl_ext."):
        user_folder.give(bpy.utils.extension_path_user(_ADDON))
    for module in MODULES:
        module.FEATURE.register()
    _commands.append(bpy.utils.register_cli_command("primwright", run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    for module in reversed(MODULES):
        module.FEATURE.unregister()
    _tie_globals_to_modules(import_module(f"{_ADDON}.blender"))


def _tie_globals_to_modules(module: ModuleType) -> None:
    """For one of our packages and all below it. Else a Python that imported the `bpy` wheel crashes at exit.

    The wheel shuts Blender down when the last reference to `bpy` goes. Blender never lets go of property
    callbacks, whose globals hold one, and Python empties only the globals of modules that are still alive.
    """
    vars(module)["_itself"] = module
    for name, each in vars(module).items():
        if isinstance(each, ModuleType) and each.__name__ == f"{module.__name__}.{name}":
            _tie_globals_to_modules(each)
