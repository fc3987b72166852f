"""Making, changing and removing a loop's objects."""

from collections.abc import Sequence
from typing import Any

import bpy

from ....geometry.prim.refit import Faces
from ....geometry.rotations import euler_angles
from ...core.modifiers import copy_modifiers
from ...core.scene import is_local
from .. import building
from ..faces.slots import link_to_object, object_material
from ..kinds import has, is_part, is_piece, is_prim
from ..part.objects import read_part, write_part
from ..part.source import copy_source
from ..types import Loop, Object, Pattern
from ..volumes import volume_of
from . import patterns, placing
from .arrangement import PENDANT, Arrangement, Slot


def pieces_of(loop: Object) -> dict[Slot, Object]:
    """By tier and column. A duplicate that the user made is an ordinary child from then on."""
    found: dict[Slot, Object] = {}
    for child in sorted(filter(is_piece, loop.children), key=lambda child: child.session_uid):
        mark = child.prim_loop_piece
        if found.setdefault((mark.tier, mark.column), child) != child:
            child.property_unset("prim_loop_piece")
    return found


def supply(loop: Object, existing: dict[Slot, Object], arrangement: Arrangement) -> list[Object]:
    """An object for each piece, with its pattern's modifiers. Those of `existing` stay if they can."""
    models = {pattern: _model(pattern, existing) for pattern in set(arrangement.patterns)}
    pieces = [
        existing.get(slot) or _new_piece(loop, slot, pattern, models[pattern])
        for slot, pattern in zip(arrangement.slots, arrangement.patterns, strict=True)
    ]
    behind = [row for row in zip(pieces, arrangement.patterns, strict=True) if _is_behind(*row)]
    # A model that is about to become another kind of piece must first serve the others.
    for piece, pattern in sorted(behind, key=lambda row: row[0] in models.values()):
        _copy_object_settings(models[pattern], piece, pattern)
    for slot in existing.keys() - set(arrangement.slots):
        _drop(existing[slot])
    return pieces


def write(settings: Loop, pieces: Sequence[Object], arrangement: Arrangement, faces: Sequence[Faces]) -> None:
    """A piece shows its pattern's mesh, unless fitting, a picture or planar mapping makes it differ."""
    kinds = {
        pattern: (patterns.origin_checksum(settings, pattern), patterns.sections_of(pattern))
        for pattern in set(arrangement.patterns)
    }
    places, turns = arrangement.locations.tolist(), euler_angles(arrangement.rotations).tolist()
    sizes = [tuple(size) for size in arrangement.sizes.astype("f").tolist()]
    # In order of shape, so that each is worked out once.
    for n in sorted(range(len(pieces)), key=lambda n: arrangement.volumes[n] or ()):
        piece, pattern, volume = pieces[n], arrangement.patterns[n], arrangement.volumes[n]
        mesh, mark, (origin, sections) = pattern.mesh, piece.prim_loop_piece, kinds[pattern]
        is_wrapped = settings.picture and arrangement.slots[n] != PENDANT
        is_resized = has(mesh, "prim_faces", "has_planar") and sizes[n] != pattern.size[:]
        changes: dict[str, Any] = {}
        if volume or (faces[n] and (is_wrapped or is_resized)):
            changes = {"faces": faces[n]} | ({"volume": volume or volume_of(mesh)} if is_prim(mesh) else {})
            if mark.origin != origin or piece.data.users > 1:
                piece.data = mesh.copy()
                piece.data.prim_loop_member = True
        elif piece.data != mesh:
            piece.data = mesh
        if is_part(piece) and piece.type == "MESH":
            write_part(piece, read_part(piece)._replace(size=sizes[n], **changes, **sections))
        placing.put(piece, places[n], turns[n])
        piece.scale = mark.size = sizes[n]
        mark.stamp, mark.origin = (patterns.mesh_checksum(piece.data), origin) if changes else ("", "")
    for pattern in kinds:
        pattern.stamp = patterns.mesh_checksum(pattern.mesh)
        if is_local(pattern.mesh):
            pattern.mesh.prim_loop_member = True


def remove_leftovers() -> None:
    """Free the pieces and meshes that updates have dropped. Never in a handler: later ones would crash."""
    objects: list[Any] = [obj for obj in bpy.data.objects if not obj.users]
    if dropped := [obj for obj in objects if obj.is_property_set("prim_loop_piece") and obj.parent is None]:
        bpy.data.batch_remove([obj for obj in dropped if obj.prim_loop_piece.tier >= 0])
    building.remove_unused(mesh for mesh in list[Any](bpy.data.meshes) if mesh.prim_loop_member)


def _model(pattern: Pattern, existing: dict[Slot, Object]) -> Object | None:
    """An object that has the pattern's modifiers and object-linked materials."""
    return pattern.source or next((each for each in existing.values() if not _is_behind(each, pattern)), None)


def _is_behind(piece: Object, pattern: Pattern) -> bool:
    return piece.prim_loop_piece.copied != pattern.dressing


def _new_piece(loop: Object, slot: Slot, pattern: Pattern, model: Object | None) -> Object:
    piece: Any = model.copy() if model else bpy.data.objects.new("", pattern.mesh)
    piece.animation_data_clear()
    piece.constraints.clear()
    piece.data, piece.rotation_mode, piece.parent = pattern.mesh, "XYZ", loop
    piece.matrix_parent_inverse.identity()
    piece.delta_location = piece.delta_rotation_euler = (0, 0, 0)
    piece.hide_viewport, piece.hide_render = loop.hide_viewport, loop.hide_render
    piece.linkset.link_number = 0
    if model != pattern.source:
        piece.linkset.description = ""
    piece.property_unset("prim_loop_piece")
    mark = piece.prim_loop_piece
    (mark.tier, mark.column), mark.size, mark.copied = slot, piece.scale, pattern.dressing
    label = "Pendant" if slot == PENDANT else f"{slot[1] + 1:03}" + (f"-{slot[0] + 1}" if slot[0] else "")
    piece.name = f"{loop.name[:40]} {label}"
    for collection in loop.users_collection:
        collection.objects.link(piece)
    return piece


def _copy_object_settings(model: Object | None, piece: Object, pattern: Pattern) -> None:
    mark = piece.prim_loop_piece
    copy_modifiers(model, piece, earlier=mark.copied.split("\n")[1:])
    copy_source(model, piece)
    if len(piece.material_slots) != len(pattern.mesh.materials):  # it was of another kind
        piece.data, mark.origin = pattern.mesh, ""
    theirs = model.material_slots[:] if model else []
    for number, slot in enumerate(piece.material_slots):
        link_to_object(slot, object_material(theirs[number]) if number < len(theirs) else None)
    mark.copied = pattern.dressing


def _drop(piece: Object) -> None:
    layer = bpy.context.view_layer
    if layer.objects.active == piece and piece.parent.name in layer.objects:
        layer.objects.active = piece.parent  # or the panel would vanish under the pointer
    collections, piece.parent = piece.users_collection, None
    for collection in collections:
        collection.objects.unlink(piece)
