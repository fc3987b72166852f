"""Carrying an edit to one piece, or to the object that was copied, over to its pattern."""

from typing import Any

from mathutils import Matrix, Vector

from ...errors import PrimwrightError
from ..checksums import checksum
from ..faces.settings import faces_of, set_faces
from ..live import sharing
from ..prim.build import set_volume, volume_of
from . import layout
from .layout import PENDANT
from .pieces import Slot, flexi_of, kinds_of, remove_unused, set_flexi
from .properties import is_piece
from .tailoring import is_tailored, stamp_of

_WRAPPED = ("texture", "texture_id", "mapping", "repeats", "offset", "rotation")


def take_after(pattern: Any, obj: Any) -> None:
    """Make `obj` the pattern's source. A piece of another loop gives a copy of that loop's pattern."""
    if is_piece(obj):
        slot = obj.prim_loop_piece.tier, obj.prim_loop_piece.column
        other = kinds_of(obj.parent.prim_loop, [slot])[slot]
        pattern.source, pattern.mesh = None, other.mesh.copy()
        pattern.size, pattern.rotation, pattern.flexi = other.size, other.rotation, other.flexi
        return
    sharing.separate(obj)
    obj.prim_loop_piece.is_source = True
    pattern.source, pattern.flexi, pattern.dressing = obj, flexi_of(obj), _dressing(obj)
    _note_parents(pattern, obj)
    _follow_source(pattern)


def _note_parents(pattern: Any, obj: Any) -> None:
    """Pieces look as `obj` does now. Its parents may carry the loop too, so they are not followed."""
    inherited = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
    pattern.parent_rotation = inherited.decompose()[1].to_euler()
    stretch = [(inherited.to_3x3() @ axis).length or 1 for axis in _turn_of(obj).col]
    pattern.parent_scale = [-length if inherited.is_negative else length for length in stretch]


def _turn_of(obj: Any) -> Any:
    """The object's own rotation, whatever its rotation mode and the signs of its scale."""
    unscaled = obj.matrix_basis.to_3x3()
    for axis, scale in enumerate(obj.scale):
        unscaled.col[axis] /= scale or 1
    return unscaled.normalized()


def gather(settings: Any, pieces: dict[Slot, Any]) -> bool:
    """Bring the patterns up to date with what the user did. Returns whether the loop must follow."""
    patterns = [pattern for pattern in (*settings.patterns, settings.pendant) if pattern.mesh]
    edited = {pattern for pattern in patterns if pattern.source and _follow_source(pattern)}
    stamps = {mesh: stamp_of(mesh) for mesh in {piece.data for piece in pieces.values()}}
    kinds = kinds_of(settings, pieces)
    for pattern in patterns:
        _share_flexi(pattern, [piece for slot, piece in pieces.items() if kinds[slot] == pattern])
    for slot, piece in pieces.items():
        mark = piece.prim_loop_piece
        is_resized = piece.scale[:] != mark.size[:]
        is_changed = is_tailored(piece) and mark.stamp != stamps.get(piece.data, mark.stamp)
        pattern = (is_resized or is_changed) and kinds[slot]
        if pattern and pattern not in edited:
            edited.add(pattern)
            if is_resized:
                _take_size(settings, pattern, slot, piece)
            if is_changed:
                _take_mesh(settings, pattern, slot, piece)
                mark.stamp = stamp_of(piece.data)
            mark.size = piece.scale
    return bool(edited) or any(pattern.stamp != stamp_of(pattern.mesh) for pattern in patterns)


def is_redressed(settings: Any) -> bool:
    """Whether a source's modifiers or object-linked materials have changed since this was last asked."""
    found = False
    for pattern in (*settings.patterns, settings.pendant):
        if pattern.source and pattern.dressing != (dressing := _dressing(pattern.source)):
            pattern.dressing, found = dressing, True
    return found


def _dressing(obj: Any) -> str:
    facts: list[Any] = [(n, slot.name) for n, slot in enumerate(obj.material_slots) if slot.link == "OBJECT"]
    for modifier in obj.modifiers:
        for field in modifier.bl_rna.properties:
            if not field.is_readonly and field.identifier not in ("show_expanded", "is_active"):
                value = getattr(modifier, field.identifier)
                facts.append(
                    value[:]
                    if getattr(field, "is_array", False)
                    else sorted(value)
                    if isinstance(value, set)
                    else value
                )
    return checksum(repr(facts).encode())


def _share_flexi(pattern: Any, pieces: list[Any]) -> None:
    family = [pattern.source, *pieces] if pattern.source else pieces
    changed = set(map(flexi_of, family)) - {pattern.flexi}
    if changed:
        pattern.flexi = max(changed)
        for obj in family:
            set_flexi(obj, pattern.flexi)


def _follow_source(pattern: Any) -> bool:
    source = pattern.source
    turn = pattern.parent_rotation.to_matrix() @ _turn_of(source)
    before = pattern.mesh, pattern.size[:], pattern.rotation[:]
    now = source.data, (source.scale * Vector(pattern.parent_scale))[:], turn.to_euler()[:]
    if now != before:
        pattern.mesh, pattern.size, pattern.rotation = now
    if now[0] != before[0]:
        pattern.stamp = ""
    return now != before


def _take_size(settings: Any, pattern: Any, slot: Slot, piece: Any) -> None:
    turn = layout.turn_of(settings, pattern, slot[1])
    size = piece.scale[:] * layout.tier_shares(turn, 1 if slot == PENDANT else layout.tiers_of(settings))
    for axis in range(3):
        is_fitted = settings.fit and slot != PENDANT and axis == layout.width_axis(turn)
        if piece.scale[axis] != piece.prim_loop_piece.size[axis] and not is_fitted:
            pattern.size[axis] = size[axis]
    if pattern.source:
        pattern.source.scale = [
            side / share for side, share in zip(pattern.size, pattern.parent_scale, strict=True)
        ]


def _take_mesh(settings: Any, pattern: Any, slot: Slot, piece: Any) -> None:
    """The piece's mesh, less what the loop did to it, replaces the pattern's."""
    old, edited = pattern.mesh, piece.data
    piece.data = edited.copy()
    try:
        if settings.fit and piece.data.prim.is_prim and not volume_of(edited).is_round:
            field = f"scale_{'xy'[layout.width_axis(layout.turn_of(settings, pattern, slot[1])) % 2]}"
            set_volume(piece, volume_of(edited)._replace(**{field: getattr(volume_of(old), field)}))
        if settings.picture:
            unwrapped = {name: getattr(faces_of(old)[0], name) for name in _WRAPPED}
            set_faces(piece, [face._replace(**unwrapped) for face in faces_of(edited)])
    except PrimwrightError:
        piece.data, copy = edited, piece.data  # edited by hand as well, which the update will report
        remove_unused([copy])
        return
    pattern.mesh, pattern.stamp, name = piece.data, "", old.name
    piece.data, piece.prim_loop_piece.origin = edited, stamp_of(pattern.mesh)
    if pattern.source:
        pattern.source.data = pattern.mesh
    if old.users == 0:
        remove_unused([old])
        pattern.mesh.name = name
