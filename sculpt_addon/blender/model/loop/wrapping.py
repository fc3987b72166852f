"""The face settings that lay one picture round a loop's pieces."""

from typing import Any

import numpy as np

from ....geometry.prim.face_fit import fit_faces
from ....geometry.prim.normals import prim_normals
from ....geometry.prim.placement import planar_uvs
from ....geometry.prim.refit import Faces
from ....geometry.prim.sweep import prim_surface
from ....geometry.prim.volume import SQUARE, Volume
from ....geometry.vectors import dot
from ...core import meshes
from ..faces.store import faces_of
from ..kinds import is_live, is_prim
from ..sculpt.objects import stored_map
from ..types import Loop, Mesh
from ..volumes import lod_of, volume_of
from .arrangement import PENDANT, Arrangement

_MOST_FACES = 9


def wrap_faces(settings: Loop, arrangement: Arrangement) -> tuple[list[Faces], float]:
    """Each piece's faces, with its share of any picture, and the worst mismatch of that.

    A piece that is no prim or sculpt has no faces.
    """
    own = {
        pattern: faces_of(pattern.mesh) if is_live(pattern.mesh) else ()
        for pattern in set(arrangement.patterns)
    }
    faces = [own[pattern] for pattern in arrangement.patterns]
    wrapped = [n for n, slot in enumerate(arrangement.slots) if slot != PENDANT and faces[n]]
    if not (settings.picture and wrapped):
        return faces, 0
    keys = [(arrangement.patterns[n].mesh, arrangement.volumes[n]) for n in wrapped]
    shapes = {key: _corners(*key) for key in set(keys)}
    positions, normals, uvs, numbers = (np.concatenate([shapes[key][n] for key in keys]) for n in range(4))
    owners = np.repeat(wrapped, [len(shapes[key][0]) for key in keys])
    offsets = np.einsum("nij,nj->ni", arrangement.rotations[owners], positions * arrangement.sizes[owners])
    target = arrangement.wrap(settings).uvs(offsets + arrangement.locations[owners], owners)
    is_outside = dot(offsets, arrangement.panels.axes.reshape(-1, 3, 3)[owners, :, 0]) > -1e-7

    starts = {"PLANAR": planar_uvs(positions, normals, np.abs(arrangement.sizes[owners]))}
    if not all(_is_box(mesh) for mesh, _ in shapes):  # on a curved face, planar mapping jumps as it turns
        starts["DEFAULT"] = uvs
    weights, count = np.where(is_outside, 1, 1e-4), len(faces) * _MOST_FACES
    fits = {
        name: fit_faces(start, target, owners * _MOST_FACES + numbers, weights, count)
        for name, start in starts.items()
    }
    mapping, fit = min(fits.items(), key=lambda item: item[1].errors ** 2 @ weights)
    rows = np.column_stack([fit.repeats, fit.offsets, fit.rotations]).reshape(-1, _MOST_FACES, 5).tolist()
    shared: dict[str, Any] = {"texture": settings.picture.name_full, "texture_id": "", "mapping": mapping}
    for n in wrapped:
        faces[n] = tuple(
            face._replace(repeats=(row[0], row[1]), offset=(row[2], row[3]), rotation=row[4], **shared)
            for face, row in zip(faces[n], rows[n], strict=False)
        )
    return faces, float(fit.errors[is_outside].max(initial=0))


def _is_box(mesh: Mesh) -> bool:
    return is_prim(mesh) and volume_of(mesh).profile == SQUARE and not volume_of(mesh).is_round


def _corners(mesh: Mesh, volume: Volume | None) -> tuple[np.ndarray, ...]:
    """The position, normal, unplaced UV and face number at each corner of a prim or sculpt."""
    if is_prim(mesh):
        shape = volume or volume_of(mesh), lod_of(mesh)
        surface, normals = prim_surface(*shape), prim_normals(*shape)
    else:
        surface = stored_map(mesh).drawn(mesh.sculpt.lod)[1]
        normals = meshes.read_array(mesh.corner_normals, "vector", 3)
    assert surface.uvs is not None
    return surface.positions[surface.corners], normals, surface.uvs, surface.corner_numbers()
