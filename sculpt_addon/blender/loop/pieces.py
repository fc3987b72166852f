"""Making, removing and moving a loop's objects."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ...formats.linkset.model import Flexi
from ...geometry.rotations import euler_angles
from ..faces.materials import is_ours
from .layout import PENDANT, Layout
from .properties import is_piece

Slot = tuple[int, int]


def pieces_of(loop: Any) -> dict[Slot, Any]:
    """By tier and column. A duplicate that the user made is an ordinary child from then on."""
    found: dict[Slot, Any] = {}
    for child in loop.children:
        if is_piece(child):
            mark = child.prim_loop_piece
            if found.setdefault((mark.tier, mark.column), child) != child:
                child.property_unset("prim_loop_piece")
    return found


def kinds_of(settings: Any, slots: Iterable[Slot]) -> dict[Slot, Any]:
    """The pattern of each slot, or None if it has none any more."""
    patterns = [pattern for pattern in settings.patterns if pattern.mesh] or [None]
    pendant = settings.pendant if settings.pendant.mesh else None
    return {slot: pendant if slot == PENDANT else patterns[slot[1] % len(patterns)] for slot in slots}


def supply(loop: Any, existing: dict[Slot, Any], layout: Layout) -> list[Any]:
    """An object for each piece of `layout`. Those of `existing` that it lacks are removed."""
    pieces = [existing.get(slot) for slot in layout.slots]
    if None in pieces:
        models = {pattern: existing[slot] for slot, pattern in kinds_of(loop.prim_loop, existing).items()}
        for index, (slot, pattern) in enumerate(zip(layout.slots, layout.patterns, strict=True)):
            if pieces[index] is None:
                pieces[index] = _new_piece(loop, slot, pattern, models.get(pattern))
    remove(loop, [existing[slot] for slot in existing.keys() - set(layout.slots)])
    return pieces


def _new_piece(loop: Any, slot: Slot, pattern: Any, sibling: Any) -> Any:
    """A copy of a sibling or of the source, so that it has their modifiers and their own materials."""
    model = sibling or pattern.source
    piece = model.copy() if model else bpy.data.objects.new("", pattern.mesh)
    if not sibling:
        piece.animation_data_clear()
        piece.constraints.clear()
        piece.data, piece.scale, piece.rotation_mode = pattern.mesh, pattern.size, "XYZ"
        piece.delta_location = piece.delta_rotation_euler = (0, 0, 0)
        piece.hide_viewport = piece.hide_render = False
        piece.property_unset("prim_loop_piece")
        if piece.is_property_set("linkset"):
            piece.linkset.link_number = 0
        piece.parent = loop
        piece.matrix_parent_inverse.identity()
    set_flexi(piece, pattern.flexi)
    mark = piece.prim_loop_piece
    (mark.tier, mark.column), mark.size = slot, piece.scale
    label = "Pendant" if slot == PENDANT else f"{slot[1] + 1:03}" + (f"-{slot[0] + 1}" if slot[0] else "")
    piece.name = f"{loop.name[:40]} {label}"
    for collection in loop.users_collection:
        collection.objects.link(piece)
    return piece


def remove(loop: Any, pieces: Sequence[Any]) -> None:
    if not pieces:
        return
    layer = bpy.context.view_layer
    if layer.objects.active in pieces and loop.name in layer.objects:
        layer.objects.active = loop  # or the panel would vanish under the pointer
    meshes = {piece.data for piece in pieces}
    bpy.data.batch_remove(pieces)
    remove_unused(meshes)


def remove_unused(meshes: Iterable[Any]) -> None:
    """Those of `meshes` that nothing uses, and the materials that we made for them alone."""
    if unused := [mesh for mesh in meshes if mesh.users == 0]:
        materials = {material for mesh in unused for material in mesh.materials if material}
        bpy.data.batch_remove(unused)
        bpy.data.batch_remove(
            [material for material in materials if material.users == 0 and is_ours(material)]
        )


def flexi_of(obj: Any) -> str:
    """The object's Flexible Path settings as JSON, or "" if it is rigid."""
    if not obj.is_property_set("linkset") or not (flexi := obj.linkset.flexi).enabled:
        return ""
    return json.dumps({name: getattr(flexi, name) for name in Flexi._fields} | {"force": flexi.force[:]})


def set_flexi(obj: Any, text: str) -> None:
    if flexi_of(obj) != text:
        for name, value in (json.loads(text or "{}") | {"enabled": bool(text)}).items():
            setattr(obj.linkset.flexi, name, value)


def move(pieces: Sequence[Any], layout: Layout) -> None:
    for piece, location, angles in zip(
        pieces, layout.locations.tolist(), euler_angles(layout.rotations).tolist(), strict=True
    ):
        piece.location, piece.rotation_euler = location, angles


def resize(pieces: Sequence[Any], layout: Layout) -> None:
    for piece, size in zip(pieces, layout.sizes.astype("f").tolist(), strict=True):
        if piece.scale[:] != tuple(size):
            piece.scale = size
        piece.prim_loop_piece.size = size
