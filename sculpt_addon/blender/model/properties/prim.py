"""`mesh.prim`: the controls, each a view of the stored volume. Assigning one rebuilds the mesh."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ....geometry.prim.tab import SHAPES, Tab
from ....geometry.prim.volume import HOLES
from ...core.properties import mixin
from ...core.scene import users_of
from .. import volumes
from ..controls.prim import HOLLOW_PERCENT, PRIM_CONTROLS
from ..stored import refuse
from ..types import Prim
from .live import may_change, rebuild

_SIZE = PRIM_CONTROLS["size"]
CHOICES = {"shape": list(SHAPES), "hollow_shape": list(HOLES)}
STORES = {"lod": "lod_number", "segments": "segment_count"}  # the controls that are no part of the volume


def _may_change(prim: Prim) -> bool:
    return may_change(prim.id_data, "" if prim.volume_json else "it is not a prim")


def _view(name: str) -> object:
    choices = CHOICES.get(name)

    def read(prim: Prim) -> object:
        value = getattr(volumes.shown_tab(prim.id_data), name)
        return choices.index(value) if choices else value

    def write(prim: Prim, value: Any) -> None:
        if _may_change(prim):
            volumes.ask(prim.id_data, name, choices[value] if choices else value)
            rebuild(prim.id_data)

    # Not animatable: Blender would set them while it evaluates the scene, when a mesh may not be rebuilt.
    return PRIM_CONTROLS[name](get=read, set=write, options=set())


def _detail(name: str) -> object:
    store = STORES[name]

    def write(prim: Prim, value: int) -> None:
        if _may_change(prim):
            setattr(prim, store, value)
            rebuild(prim.id_data)

    return PRIM_CONTROLS[name](get=lambda prim: getattr(prim, store), set=write, options=set())


def _size(prim: Prim) -> object:
    from ...core.frames import world_size

    return next(map(world_size, users_of(prim.id_data)), (1, 1, 1))


def _set_size(prim: Prim, size: tuple[float, float, float]) -> None:
    """Of linked duplicates, the mesh stands for the active one."""
    from ...core.frames import set_world_size

    users = users_of(prim.id_data)
    if len(users) == 1 or bpy.context.object in users:
        set_world_size(users[0], size)
    else:
        refuse(prim.id_data, "each linked duplicate has a size of its own. Set the object's scale")


class PrimGroup(bpy.types.PropertyGroup, mixin({name: _view(name) for name in Tab._fields})):  # type: ignore[misc]
    volume_json: StringProperty(description="The stored shape; empty on any other mesh", options={"HIDDEN"})
    asked_json: StringProperty(description="The controls' values before limits", options={"HIDDEN"})
    lod_number: IntProperty(description="The level of detail, counted from High", options={"HIDDEN"})
    segment_count: IntProperty(description="The segments at Custom detail", default=64, options={"HIDDEN"})
    is_flexible: BoolProperty(description="The mesh has the rings at which it bends", options={"HIDDEN"})

    is_prim: BoolProperty(
        name="Is Prim", description="The mesh is a live prim", get=lambda prim: bool(prim.volume_json)
    )
    size: _SIZE(get=_size, set=_set_size, options=set())
    hollow_percent: HOLLOW_PERCENT(options=set())
    lod: _detail("lod")
    segments: _detail("segments")
