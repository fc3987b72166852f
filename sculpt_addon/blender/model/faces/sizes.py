"""The size that planar mapping is worked out for."""

from collections.abc import Sequence

import numpy as np

from ....geometry.prim.refit import Corners, Faces, Refit, refitted
from ...core import meshes
from ...core.frames import world_size
from ...core.scene import users_of
from ..kinds import is_piece
from ..stored import refusal
from ..types import Mesh, Object
from . import store, uvs


def size_of(obj: Object) -> tuple[float, ...]:
    """In metres. A loop's pieces are mapped in the loop's space, so that its picture grows with it."""
    return tuple(map(abs, obj.scale)) if is_piece(obj) else world_size(obj)


def is_same_size(first: Sequence[float], second: Sequence[float], slack: float = 1e-5) -> bool:
    return all(abs(one - other) <= slack * other for one, other in zip(first, second, strict=True))


def follow(obj: Object, size: Sequence[float]) -> None:
    """Map the object's mesh for `size`, if it can be changed."""
    mesh = obj.data
    mapped = mesh.prim_faces.size[:]
    if is_same_size(size, mapped) or mesh.is_editmode or refusal(mesh):
        return
    # Linked duplicates have one set of UVs, which stays while it is right for any of them.
    if mesh.users == 1 or not any(is_same_size(size_of(each), mapped) for each in users_of(mesh)):
        uvs.move(mesh, store.faces_of(mesh), size)


def shown_size(obj: Object) -> tuple[float, ...]:
    """What the mesh is mapped for, or will be as soon as the hidden object is seen again."""
    mesh = obj.data
    will_follow = mesh.users == 1 and not obj.visible_get() and not refusal(mesh)
    return size_of(obj) if will_follow else mesh.prim_faces.size[:]


def resized_mesh(
    mesh: Mesh, faces: Faces, mapped: Sequence[float], size: Sequence[float], box: np.ndarray | None = None
) -> Refit:
    """As `resized`, for a sculpt or an upload. `box` (4, 4) places a new unit cube among the vertices."""
    surface, normals = meshes.read_surface(mesh), meshes.read_array(mesh.corner_normals, "vector", 3)
    positions = surface.positions[surface.corners]
    # Default mapping takes no notice of the size, so any UVs will do.
    before = after = Corners(positions, normals, np.zeros((len(positions), 2)), surface.corner_numbers())
    if box is not None:
        after = before._replace(positions=(positions - box[:3, 3]) @ np.linalg.pinv(box[:3, :3]).T)
    return refitted(after, faces, size, before.shown(faces, mapped))
