"""The copies of a part that the scene shows: those of its modifiers, and instances."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import LimitError
from ....formats.linkset.model import Summary
from ....geometry.frames import fitted_transforms, transform
from ...core import meshes
from ...core.frames import world_matrix
from ...core.properties import set_for_now
from ...core.scene import users_of
from ..effects.droop import is_droop
from ..kinds import has, is_companion, is_part
from ..types import Object
from . import selection
from .mesh_reader import MeshReader

MOST_COPIES = 100_000
_TOO_MANY = f"there are more than {MOST_COPIES:,} copies. Make fewer, or export less at once"
_ONE = np.eye(4)[None]


class Copies(NamedTuple):
    matrices: np.ndarray  # (N, 4, 4) in the object's own space
    makers: list[Any]  # the modifiers that they stand for


def modifier_copies(context: Context, obj: Object) -> Copies:
    """Of Array and Mirror modifiers, and of Geometry Nodes that do nothing but copy the mesh."""
    active: list[Any] = [
        modifier for modifier in obj.modifiers if modifier.show_viewport and not is_droop(modifier)
    ]
    if obj.type != "MESH" or has(obj.data, "sculpt", "build") == "POINTS":
        return Copies(_ONE, [])
    points = meshes.read_array(obj.data.vertices, "co", 3)  # attributes have no data in Edit Mode
    if any(modifier.type == "NODES" for modifier in active) and not obj.data.is_editmode:
        with without([*filter(is_droop, obj.modifiers)]):
            shown = meshes.read_positions(obj.evaluated_get(context.evaluated_depsgraph_get()).data)
        if (matrices := fitted_transforms(points, shown)) is not None:
            return Copies(matrices, active)
    matrices, makers = _ONE, [modifier for modifier in active if modifier.type in ("ARRAY", "MIRROR")]
    for modifier in makers:
        is_array = modifier.type == "ARRAY"
        steps = _array(context, obj, modifier, matrices, points) if is_array else _mirror(obj, modifier)
        matrices = (steps[:, None] @ matrices).reshape(-1, 4, 4)
    return Copies(matrices, makers)


def has_other_modifiers(obj: Object, copies: Copies) -> bool:
    """Whether the modifiers do anything that the copies leave out."""
    return any(
        modifier not in copies.makers or _does_more(modifier)
        for modifier in obj.modifiers
        if modifier.show_viewport and not is_droop(modifier)
    )


def _does_more(modifier: Any) -> bool:
    if modifier.type == "ARRAY":
        return bool(modifier.start_cap or modifier.end_cap or modifier.offset_u or modifier.offset_v)
    is_mirror = modifier.type == "MIRROR"
    return is_mirror and any((*modifier.use_bisect_axis, modifier.use_mirror_u, modifier.use_mirror_v))


def without(modifiers: list[Any]) -> AbstractContextManager[None]:
    """For the block, these are switched off."""
    return set_for_now(modifiers, "show_viewport", False)


def _array(context: Context, obj: Object, array: Any, earlier: np.ndarray, points: np.ndarray) -> np.ndarray:
    step = np.eye(4)
    if array.use_constant_offset:
        step[:3, 3] += array.constant_offset_displace
    if array.use_relative_offset and len(points):
        along = earlier[:, :3, :3] @ points.T + earlier[:, :3, 3:]
        step[:3, 3] += np.ptp(along, axis=(0, 2)) * array.relative_offset_displace
    if array.use_object_offset and array.offset_object:
        step = step @ _seen_from(obj, array.offset_object)
    count = array.count
    if array.fit_type != "FIXED_COUNT":
        length, pace = array.fit_length, float(np.linalg.norm(step[:3, 3]))
        if array.fit_type == "FIT_CURVE" and array.curve:
            splines = array.curve.evaluated_get(context.evaluated_depsgraph_get()).data.splines
            scale = np.linalg.norm(world_matrix(array.curve)[:3, :3].sum(axis=1)) / 3**0.5
            length = splines[0].calc_length() * scale if splines else length
        count = int((length + 1e-6) / pace + 1) if pace > 1e-6 else 1
    if count * len(earlier) > MOST_COPIES:
        raise LimitError(_TOO_MANY)
    return np.array([np.linalg.matrix_power(step, power) for power in range(count)])


def _mirror(obj: Object, mirror: Any) -> np.ndarray:
    plane = _seen_from(obj, mirror.mirror_object) if mirror.mirror_object else np.eye(4)
    steps = _ONE
    for signs in (1 - 2 * np.eye(3))[list(mirror.use_axis)]:
        steps = np.concatenate([steps, plane @ transform(np.diag(signs)) @ np.linalg.pinv(plane) @ steps])
    return steps


def _seen_from(obj: Object, other: Object) -> np.ndarray:
    return np.linalg.pinv(world_matrix(obj)) @ world_matrix(other)


class Instance(NamedTuple):
    source: Object
    matrix: np.ndarray  # (4, 4) in the world
    is_bare: bool  # of the source's mesh, without its modifiers
    mesh: Any = None  # if it is no part's, as a `MeshReader` has read it


def instances_of(
    context: Context, instancers: Collection[Object], summary: Summary, reader: MeshReader | None
) -> dict[Object, list[list[Instance]]]:
    """For each of `instancers` that shows parts or meshes, a list for each copy of a linkset, in order."""
    found: dict[Object, dict[tuple[Object, int], dict[Object, Instance]]] = defaultdict(dict)
    counts: Counter[tuple[Object, Object]] = Counter()
    owners: dict[int, tuple[Object, np.ndarray] | None] = {}
    for total, each in enumerate(_shown_by(context, instancers)):
        instancer, shown, matrix = each.parent.original, each.object, np.array(each.matrix_world, float)
        source, is_bare = shown.original, shown.original == instancer
        if is_bare and shown.type == "MESH":  # Geometry Nodes pass a mesh on without its object
            if (key := shown.data.as_pointer()) not in owners:
                owners[key] = _owner(shown.data, instancer)
            source, inner = owners[key] or (None, _ONE[0])
            matrix = matrix @ inner
        is_mesh = source is None or not is_part(source)
        mesh = reader.instanced(shown, instancer) if is_mesh and reader else None
        source = source or instancer
        if is_mesh and mesh is None:
            # Blender also lists the mesh that it draws for a NURBS surface.
            is_idle = shown.type in {"EMPTY", "LIGHT", "CAMERA"} or instancer.type == "SURFACE"
            if not (reader or is_idle or is_companion(shown.original)):
                summary.add("Instances that are neither prims nor sculpts, left out", shown.name)
        elif total > MOST_COPIES:
            raise LimitError(f"{instancer.name}: {_TOO_MANY}")
        elif abs(np.linalg.det(matrix)) > 0:  # scaling one to nothing is a way of leaving it out
            counts[instancer, source] += 1
            copy = found[instancer].setdefault((selection.head_of(source), counts[instancer, source]), {})
            copy[source] = Instance(source, matrix, is_bare, mesh)
    return {
        instancer: [
            [copy[part] for members in selection.grouped(copy).values() for part in members]
            for copy in linksets.values()
        ]
        for instancer, linksets in found.items()
    }


def _shown_by(context: Context, instancers: Collection[Any]) -> Iterator[Any]:
    """Each is valid only until the next is asked for."""
    for each in context.evaluated_depsgraph_get().object_instances if instancers else ():
        if each.is_instance and each.parent.original in instancers:
            yield each


def _owner(mesh: Any, instancer: Object) -> tuple[Object, np.ndarray] | None:
    """The part whose mesh this is a moved copy of, and the move."""
    points = meshes.read_positions(mesh)
    named = [data for data in bpy.data.meshes if data.name == mesh.name]
    users = [instancer] if instancer.data in named else [obj for data in named for obj in users_of(data)]
    for obj in filter(is_part, [*users, instancer]):
        moves = fitted_transforms(meshes.read_positions(obj.data), points) if obj.type == "MESH" else None
        if moves is not None and len(moves) == 1:
            return obj, moves[0]
    return None
