"""`mesh.prim`: the controls, each a view of the stored volume. Assigning one rebuilds the mesh."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...geometry.prim.tab import SHAPES
from ...geometry.prim.volume import HOLES
from ..live import Generator, sharing
from .controls import declare, hollow_percent

_CHOICES = {"shape": list(SHAPES), "hollow_shape": list(HOLES)}


def _rebuild(mesh: Any) -> None:
    from .build import rebuild_prim

    rebuild_prim(mesh)


def _normals(mesh: Any) -> Any:
    from ...geometry.prim.normals import prim_normals
    from . import stored

    return prim_normals(stored.volume_of(mesh), stored.lod_of(mesh))


def _may_change(prim: Any) -> bool:
    if not prim.is_prim:
        sharing.warn(prim.id_data, "it is not a prim")
    return prim.is_prim and sharing.claim(prim.id_data)


def _control(control: str) -> Any:
    choices = _CHOICES.get(control)

    def read(prim: Any) -> Any:
        from . import stored

        value = getattr(stored.shown_tab(prim.id_data), control)
        return choices.index(value) if choices else value

    def write(prim: Any, value: Any) -> None:
        from . import stored

        if _may_change(prim):
            stored.ask(prim.id_data, control, choices[value] if choices else value)
            _rebuild(prim.id_data)

    # Not animatable: Blender would set them while it evaluates the scene, when a mesh may not be rebuilt.
    return declare(control, get=read, set=write, options=set())


def _detail(control: str, store: str) -> Any:
    def write(prim: Any, value: int) -> None:
        if _may_change(prim):
            setattr(prim, store, value)
            _rebuild(prim.id_data)

    return declare(control, get=lambda prim: getattr(prim, store), set=write, options=set())


def _size(prim: Any) -> Any:
    obj = sharing.meant_user(prim.id_data)
    return obj.scale if obj else (1, 1, 1)


def _set_size(prim: Any, size: Any) -> None:
    if obj := sharing.meant_user(prim.id_data):
        obj.scale = size
    else:
        sharing.warn(prim.id_data, "the size is an object's scale. Set that")


class Prim(bpy.types.PropertyGroup):
    volume_json: StringProperty(description="The stored shape; empty on any other mesh", options={"HIDDEN"})
    asked_json: StringProperty(description="The controls' values before limits", options={"HIDDEN"})
    lod_number: IntProperty(description="The level of detail, counted from High", options={"HIDDEN"})
    segment_count: IntProperty(description="The segments at Custom detail", default=64, options={"HIDDEN"})

    is_prim: BoolProperty(
        name="Is Prim", description="The mesh is a live prim", get=lambda prim: bool(prim.volume_json)
    )
    shape: _control("shape")
    size: declare("size", get=_size, set=_set_size, options=set())
    path_cut: _control("path_cut")
    hollow: _control("hollow")
    hollow_percent: hollow_percent(set())
    hollow_shape: _control("hollow_shape")
    twist: _control("twist")
    taper: _control("taper")
    top_shear: _control("top_shear")
    slice: _control("slice")
    dimple: _control("dimple")
    profile_cut: _control("profile_cut")
    hole_size: _control("hole_size")
    radius_offset: _control("radius_offset")
    revolutions: _control("revolutions")
    skew: _control("skew")
    lod: _detail("lod", "lod_number")
    segments: _detail("segments", "segment_count")


GENERATOR = Generator(
    noun="prim",
    owns=lambda mesh: mesh.is_property_set("prim") and mesh.prim.is_prim,
    rebuild=_rebuild,
    forget=lambda mesh: mesh.property_unset("prim"),
    normals=_normals,
)
