"""A pattern is what the pieces of one kind are made from, and the only thing that they are made from.

It is read from its source object while it has one. What the user does to a piece is meant for the pattern,
so it is handed to the source, or to the pattern if there is none, and comes back down to all the pieces.
"""

import os
from collections.abc import Iterable
from typing import Any

from mathutils import Matrix, Vector

from ....formats.records import from_json
from ....geometry.prim.face_settings import PLACING
from ...core import meshes
from ...core.checksums import checksum
from ...core.frames import world_matrix
from ...core.modifiers import describe_modifiers
from ...core.scene import is_local, metres_per_unit
from .. import live, stored
from ..controls.part import SECTIONS
from ..face_maps.numbered import portable_attributes
from ..faces.settings import set_faces
from ..faces.store import faces_of
from ..kinds import has, has_faces, is_piece, is_prim
from ..prim import set_volume
from ..sections import read_section
from ..types import Loop, Mesh, Object, Pattern
from ..volumes import volume_of
from .arrangement import PENDANT, Slot, patterns_in_turn, tier_shares, tiers_of, turn_of, width_axis


def patterns_of(settings: Loop) -> list[Pattern]:
    return [pattern for pattern in (*settings.patterns, settings.pendant) if pattern.mesh]


def kinds_of(settings: Loop, slots: Iterable[Slot]) -> dict[Slot, Any]:
    """The pattern of each slot, or None if it has none any more."""
    patterns: list[Any] = patterns_in_turn(settings) or [None]
    pendant = settings.pendant if settings.pendant.mesh else None
    return {slot: pendant if slot == PENDANT else patterns[slot[1] % len(patterns)] for slot in slots}


def pattern_of(piece: Object) -> Pattern:
    slot = piece.prim_loop_piece.tier, piece.prim_loop_piece.column
    return kinds_of(piece.parent.prim_loop, [slot])[slot]


def sections_of(pattern: Pattern) -> dict[str, Any]:
    """As a Part holds them."""
    texts = {section: getattr(pattern, section) for section in SECTIONS}
    return {key: from_json(SECTIONS[key].record, text) if text else None for key, text in texts.items()}


def mesh_checksum(mesh: Mesh) -> str:
    """Changes with any edit to a live mesh's settings, materials or face maps, or to another mesh's shape."""
    if not has_faces(mesh):
        return checksum(meshes.read_positions(mesh))
    looks = "/".join(getattr(material, "name", "") for material in mesh.materials)
    volume = has(mesh, "prim", "volume_json") or ""
    return f"{live.built_checksum(mesh)} {volume} {looks} {portable_attributes(mesh)}"


def origin_checksum(settings: Loop, pattern: Pattern) -> str:
    """While this holds, a piece's own mesh can be refitted. Otherwise it is copied afresh."""
    return mesh_checksum(pattern.mesh) + " wrapped" * bool(settings.picture)


def object_checksum(obj: Object) -> str:
    """Of what pieces copy from the source's object. Its modifiers' names follow, each on a line."""
    linked = [(n, slot.name) for n, slot in enumerate(obj.material_slots) if slot.link == "OBJECT"]
    facts = describe_modifiers(obj), linked, has(obj, "linkset", "stored")
    return "\n".join([checksum(repr(facts).encode()), *obj.modifiers.keys()])


def set_source(pattern: Pattern, obj: Object) -> None:
    """A piece of another loop gives a copy of that loop's pattern instead."""
    for section in SECTIONS:
        stored.write(pattern, section, read_section(obj, section))
    if is_piece(obj):
        other = pattern_of(obj)
        pattern.property_unset("source")
        pattern.mesh, pattern.size, pattern.rotation = other.mesh.copy(), other.size, other.rotation
        return
    obj.prim_loop_piece.is_source = True
    if pattern.source != obj:
        pattern.source = obj
    _note_parents(pattern, obj)
    read_source(pattern)


def read_source(pattern: Pattern) -> bool:
    """Returns whether the pattern changed."""
    if (source := pattern.source) is None:
        return False
    turn = pattern.parent_rotation.to_matrix() @ _own_turn(source)
    size = source.scale * Vector(pattern.parent_scale)
    now = source.data, size[:], turn.to_euler()[:], object_checksum(source)
    if now == (pattern.mesh, pattern.size[:], pattern.rotation[:], pattern.dressing):
        return False
    pattern.mesh, pattern.size, pattern.rotation, pattern.dressing = now
    return True


def renew_key(settings: Loop) -> None:
    settings.key = os.urandom(8).hex()


def part_from_original(loop: Object, loops: Iterable[Object]) -> None:
    """A duplicate starts with the key and the patterns of the loop that it was made from."""
    settings = loop.prim_loop
    older = [
        each for each in loops if each.prim_loop.key == settings.key and each.session_uid < loop.session_uid
    ]
    if not older:
        return
    renew_key(settings)
    theirs = [pattern for each in older for pattern in patterns_of(each.prim_loop)]
    shown = {child.data for child in loop.children}  # a linked duplicate's pieces stay linked
    for pattern in patterns_of(settings):
        if pattern.source in [other.source for other in theirs]:
            pattern.property_unset("source")
        if pattern.mesh in {other.mesh for other in theirs} - shown:
            pattern.mesh = pattern.mesh.copy()


def hand_work(settings: Loop, piece: Object) -> str:
    """What a piece's own mesh holds that remaking it would lose, or ""."""
    reason = live.obstacle(piece.data, same_numbers=True)
    if reason in ("", live.EDITED):
        return reason
    # Vertex groups and the like come with every copy of a pattern that has them.
    return (
        "" if any(live.obstacle(each.mesh, same_numbers=True) for each in patterns_of(settings)) else reason
    )


def take_edits(settings: Loop, pieces: dict[Slot, Object]) -> bool:
    """Hand up what was done to pieces since they were made: one piece's edits for each pattern."""
    edited = {pattern for pattern in patterns_of(settings) if read_source(pattern)}
    kinds = kinds_of(settings, pieces)
    for slot, piece in pieces.items():
        mark, pattern = piece.prim_loop_piece, kinds[slot]
        is_resized = piece.scale[:] != mark.size[:]
        is_changed = bool(mark.stamp) and mark.stamp != mesh_checksum(piece.data)
        if (is_resized or is_changed) and pattern and pattern not in edited:
            edited.add(pattern)
            if pattern.source and not is_local(pattern.source):
                pattern.property_unset("source")
            if is_resized:
                _take_size(settings, pattern, slot, piece)
            if is_changed and not hand_work(settings, piece):  # which an update reports
                _take_mesh(settings, pattern, slot, piece)
    return bool(edited)


def _note_parents(pattern: Pattern, obj: Object) -> None:
    """Pieces look as `obj` does now. Its parents may carry the loop too, so they are not followed."""
    inherited = (
        Matrix(world_matrix(obj.parent).tolist()) @ obj.matrix_parent_inverse if obj.parent else Matrix()
    )
    pattern.parent_rotation = inherited.decompose()[1].to_euler()
    stretch = [(inherited.to_3x3() @ axis).length * metres_per_unit() or 1 for axis in _own_turn(obj).col]
    pattern.parent_scale = [-length if inherited.is_negative else length for length in stretch]


def _own_turn(obj: Object) -> Any:
    """The object's own rotation, whatever its rotation mode and the signs of its scale."""
    unscaled = obj.matrix_basis.to_3x3()
    for axis, scale in enumerate(obj.scale):
        unscaled.col[axis] /= scale or 1
    return unscaled.normalized()


def _take_size(settings: Loop, pattern: Pattern, slot: Slot, piece: Object) -> None:
    turn = turn_of(settings, pattern, slot[1])
    size = piece.scale[:] * tier_shares(turn, 1 if slot == PENDANT else tiers_of(settings))
    for axis in range(3):
        is_fitted = settings.fit and slot != PENDANT and axis == width_axis(turn)
        if piece.scale[axis] != piece.prim_loop_piece.size[axis] and not is_fitted:
            pattern.size[axis] = size[axis]
    if pattern.source:
        pattern.source.scale = [
            side / share for side, share in zip(pattern.size, pattern.parent_scale, strict=True)
        ]
    piece.prim_loop_piece.size = piece.scale


def _take_mesh(settings: Loop, pattern: Pattern, slot: Slot, piece: Object) -> None:
    """A copy of the piece's mesh, less what the loop did to it, replaces the pattern's."""
    old, mesh = pattern.mesh, piece.data.copy()
    if settings.fit and is_prim(mesh) and is_prim(old) and not volume_of(mesh).is_round:
        field = f"scale_{'xy'[width_axis(turn_of(settings, pattern, slot[1])) % 2]}"
        set_volume(mesh, volume_of(mesh)._replace(**{field: getattr(volume_of(old), field)}))
    faces = faces_of(mesh)
    if settings.picture:
        unwrapped = {name: getattr(faces_of(old)[0], name) for name in ("texture", "texture_id", *PLACING)}
        faces = tuple(face._replace(**unwrapped) for face in faces)
    set_faces(mesh, faces, pattern.size[:])
    if is_local(old):
        old.user_remap(mesh)  # for the source, and any linked duplicates of it
        name, old.name = old.name, "Replaced"
        mesh.name = name
    elif pattern.source:
        pattern.source.data = mesh
    pattern.mesh = mesh
    # The piece keeps its own mesh, which a slider may be holding.
    mark = piece.prim_loop_piece
    mark.stamp, mark.origin = mesh_checksum(piece.data), origin_checksum(settings, pattern)
