"""Giving pieces meshes of their own where fitting or a picture makes them differ."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import ShapeError
from ...geometry.loop.face_fit import fit_faces
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.normals import prim_normals
from ...geometry.prim.placement import planar_uvs
from ...geometry.prim.sweep import prim_surface
from ...geometry.prim.volume import SQUARE, Volume
from .. import meshes, rebuild
from ..checksums import checksum
from ..face_maps.numbered import portable_attributes
from ..faces.settings import faces_of, has_faces, set_faces
from ..live.build import is_edited
from ..live.state import generator_of, is_local
from ..prim.build import set_volume, volume_of
from ..prim.stored import lod_of
from ..sculpt.objects import stored_map
from .layout import PENDANT, Layout
from .pieces import remove_unused

_MOST_FACES = 9


class Cut(NamedTuple):
    """All that tells one piece's mesh from another's."""

    original: Any  # the pattern's mesh
    volume: Volume | None
    faces: tuple[FaceSettings, ...]
    size: tuple[float, ...] | None  # only where planar mapping depends on it


def stamp_of(mesh: Any) -> str:
    """Changes with any edit to a live mesh's settings, materials or face maps, or to another mesh's shape."""
    if not has_faces(mesh):
        return checksum(meshes.read_positions(mesh))
    looks = "/".join(getattr(material, "name", "") for material in mesh.materials)
    return f"{mesh.prim_live.fingerprint} {mesh.prim.volume_json} {looks} {portable_attributes(mesh)}"


def is_tailored(piece: Any) -> bool:
    return bool(piece.prim_loop_piece.stamp)


def check(settings: Any, pieces: Sequence[Any]) -> None:
    """Raise an error if tailoring would lose the user's work, or could not be done."""
    for mesh, piece in {piece.data: piece for piece in pieces if is_tailored(piece)}.items():
        reason = rebuild.obstacle(mesh, mesh.prim_live.fingerprint, same_numbers=True)
        if reason and (is_edited(mesh) or not any(map(_has_extras, settings.patterns))):
            raise ShapeError(f"{piece.name}: {reason}. Undo that, or release the pieces to keep it")
    for mesh in {
        pattern.mesh for pattern in settings.patterns if pattern.mesh and generator_of(pattern.mesh)
    }:
        if settings.picture and not mesh.polygons:
            raise ShapeError(f"{mesh.name} has no faces to show a picture on. Build it as a mesh")
        reason = rebuild.obstacle(mesh, mesh.prim_live.fingerprint, same_numbers=True) if settings.fit else ""
        if reason or (settings.picture and (mesh.is_editmode or is_edited(mesh))):
            reason = reason or "The mesh was edited by hand"
            raise ShapeError(
                f"{mesh.name}: {reason}, so it cannot be fitted or wrapped. Discard the edits first"
            )


def _has_extras(pattern: Any) -> bool:
    """Vertex groups and the like, which every copy of the pattern then has too."""
    return bool(pattern.mesh and rebuild.obstacle(pattern.mesh, "", same_numbers=True))


def cuts_for(settings: Any, layout: Layout) -> tuple[list[Cut | None], float]:
    """What each piece needs, None if its pattern's mesh will do, and the worst mismatch of the picture."""
    originals = [pattern.mesh for pattern in layout.patterns]
    own = {mesh: faces_of(mesh) if generator_of(mesh) and has_faces(mesh) else () for mesh in set(originals)}
    faces, mismatch = [own[mesh] for mesh in originals], 0.0
    wrapped = (
        [n for n, slot in enumerate(layout.slots) if slot != PENDANT and faces[n]] if settings.picture else []
    )
    if wrapped:
        mismatch = _wrap_faces(settings, layout, wrapped, faces)
    planar = {shown: any(face.mapping == "PLANAR" for face in shown) for shown in own.values()}
    cuts: list[Cut | None] = []
    for n, (mesh, volume, size) in enumerate(
        zip(originals, layout.volumes, layout.sizes.tolist(), strict=True)
    ):
        is_wrapped = faces[n] is not own[mesh]
        is_sized = is_wrapped or (planar[own[mesh]] and tuple(size) != layout.patterns[n].size[:])
        cuts.append(
            Cut(mesh, volume, faces[n], tuple(size) if is_sized else None) if volume or is_sized else None
        )
    return cuts, mismatch


def _wrap_faces(settings: Any, layout: Layout, wrapped: list[int], faces: list[Any]) -> float:
    """Put the picture into the `wrapped` entries of `faces`, and return the worst mismatch."""
    keys = [(layout.patterns[n].mesh, layout.volumes[n]) for n in wrapped]
    shapes = {key: _corners(*key) for key in set(keys)}
    positions, normals, uvs, numbers = (np.concatenate([shapes[key][n] for key in keys]) for n in range(4))
    owners = np.repeat(wrapped, [len(shapes[key][0]) for key in keys])
    offsets = np.einsum("nij,nj->ni", layout.rotations[owners], positions * layout.sizes[owners])
    target = layout.wrap(settings).uvs(offsets + layout.locations[owners], owners)
    is_outside = (offsets * layout.panels.axes.reshape(-1, 3, 3)[owners, :, 0]).sum(axis=1) > -1e-7

    starts = {"PLANAR": planar_uvs(positions, normals, np.abs(layout.sizes[owners]))}
    if not all(_is_box(mesh) for mesh, _ in shapes):  # on a curved face, planar mapping jumps as it turns
        starts["DEFAULT"] = uvs
    weights, count = np.where(is_outside, 1, 1e-4), len(faces) * _MOST_FACES
    fits = {
        name: fit_faces(start, target, owners * _MOST_FACES + numbers, weights, count)
        for name, start in starts.items()
    }
    mapping, fit = min(fits.items(), key=lambda item: item[1].errors ** 2 @ weights)
    rows = np.column_stack([fit.repeats, fit.offsets, fit.rotations]).reshape(-1, _MOST_FACES, 5).tolist()
    shared = {"texture": settings.picture.name, "texture_id": "", "mapping": mapping}
    for n in wrapped:
        faces[n] = tuple(
            face._replace(repeats=(row[0], row[1]), offset=(row[2], row[3]), rotation=row[4], **shared)
            for face, row in zip(faces[n], rows[n], strict=False)
        )
    return float(fit.errors[is_outside].max(initial=0))


def _is_box(mesh: Any) -> bool:
    return mesh.prim.is_prim and volume_of(mesh).profile == SQUARE and not volume_of(mesh).is_round


def _corners(mesh: Any, volume: Volume | None) -> tuple[np.ndarray, ...]:
    """The position, normal, unplaced UV and face number at each corner of a prim or sculpt."""
    if mesh.prim.is_prim:
        shape = volume or volume_of(mesh), lod_of(mesh)
        surface, normals = prim_surface(*shape), prim_normals(*shape)
    else:
        surface = stored_map(mesh).drawn(mesh.sculpt.lod)[1]
        normals = meshes.read_array(mesh.corner_normals, "vector", 3)
    numbers = 0 * surface.face_starts if surface.face_numbers is None else surface.face_numbers
    assert surface.uvs is not None
    return surface.positions[surface.corners], normals, surface.uvs, np.repeat(numbers, surface.face_sizes)


def tailor(pieces: Sequence[Any], layout: Layout, cuts: Sequence[Cut | None]) -> None:
    """Pieces with the same cut share a mesh. A piece keeps its mesh if it can: a slider may be holding it."""
    origins = {pattern: stamp_of(pattern.mesh) for pattern in set(layout.patterns)}
    rows = list(zip(pieces, layout.patterns, cuts, strict=True))
    users = Counter(piece.data for piece in pieces if is_tailored(piece))
    reusable = {
        piece.data: pattern.mesh
        for piece, pattern, _ in rows
        if piece.prim_loop_piece.origin == origins[pattern]
        and piece.data.users == users[piece.data]  # and not by a duplicate of the loop
    }
    wanted, made = set(cuts), {}
    for mesh, original in list(reusable.items()):
        present = Cut(original, volume_of(mesh) if mesh.prim.is_prim else None, faces_of(mesh), None)
        if present in wanted and present not in made:
            made[present] = mesh
            del reusable[mesh]
    for piece, pattern, cut in sorted(rows, key=lambda row: row[0].data not in reusable):
        if cut is not None and cut not in made:
            made[cut] = _sew(piece, cut, is_reusable=reusable.pop(piece.data, None) is not None)
        mesh = pattern.mesh if cut is None else made[cut]
        if piece.data != mesh:
            piece.data = mesh
    stamps = {cut: stamp_of(mesh) for cut, mesh in made.items()}
    for piece, pattern, cut in rows:
        mark = piece.prim_loop_piece
        mark.stamp, mark.origin = (stamps[cut], origins[pattern]) if cut else ("", "")
    for pattern, origin in origins.items():
        pattern.stamp = origin
    remove_unused(users)


def _sew(piece: Any, cut: Cut, is_reusable: bool) -> Any:
    if not is_reusable:
        piece.data = cut.original.copy()
        piece.data.prim_loop_member = True
        if is_local(cut.original):
            cut.original.prim_loop_member = True
    mesh = piece.data
    volume = cut.volume or (volume_of(cut.original) if mesh.prim.is_prim else None)
    if volume and volume != volume_of(mesh):
        set_volume(piece, volume)
    if cut.size or cut.faces != faces_of(mesh):
        set_faces(piece, cut.faces)
    return mesh
