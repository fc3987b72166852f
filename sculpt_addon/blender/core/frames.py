"""Where an object is in the world and how large, also if it is hidden and Blender has not worked that out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from .scene import metres_per_unit

_LEAST_SHEAR = 1e-4  # less is the noise of a 32-bit matrix


def world_matrices(objects: Iterable[Object]) -> np.ndarray:
    """(N, 4, 4) in Blender's units. Its own 32 bits lose a small prim's offset far up in the sky.

    What constraints, bones and animation do to hidden objects is known only while they are `evaluated`.
    """

    def world(obj: Object) -> np.ndarray:
        if _is_steered(obj):
            return _array(obj.matrix_world)
        if (parent := obj.parent) is None:
            return _array(obj.matrix_basis)
        return of_parent(parent) @ _array(obj.matrix_parent_inverse @ obj.matrix_basis)

    of_parent = cache(world)
    return np.array([*map(world, objects)]).reshape(-1, 4, 4)


def world_matrix(obj: Object) -> np.ndarray:
    return world_matrices([obj])[0]


def in_metres(matrix: np.ndarray) -> np.ndarray:
    """Of transforms (..., 4, 4) in Blender's units."""
    return np.diag([*[metres_per_unit()] * 3, 1]) @ matrix


def _array(matrix: Any) -> np.ndarray:
    return np.array((matrix[0][:], matrix[1][:], matrix[2][:], (0, 0, 0, 1)))  # quicker than row by row


def _is_steered(obj: Object) -> bool:
    """Whether more than its own transform and its parent's decides where it is."""
    parent = obj.parent
    is_carried = parent is not None and (obj.parent_type != "OBJECT" or parent.type == "CURVE")
    return is_carried or bool(obj.constraints or obj.rigid_body)


def world_size(obj: Object) -> tuple[float, ...]:
    """In metres, of a mesh of unit size."""
    unit = metres_per_unit()
    if obj.parent is None and not _is_steered(obj):  # with none of a matrix's rounding
        return tuple(
            abs(side * more) * unit for side, more in zip(obj.scale[:], obj.delta_scale[:], strict=True)
        )
    return tuple(axis.length * unit for axis in _rough_world(obj).to_3x3().col)


def _rough_world(obj: Object) -> Matrix:
    """As `world_matrix`, in 32 bits, but quick enough for a handler."""
    if _is_steered(obj):
        return obj.matrix_world
    if obj.parent is None:
        return obj.matrix_basis
    return _rough_world(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def scale_for(obj: Object, size: Sequence[float]) -> tuple[float, ...]:
    """The scale that gives the object this size in the world. A mirrored object stays so."""
    sides = zip(obj.scale[:], size, world_size(obj), strict=True)
    return tuple(side / now * wanted if now else wanted for side, wanted, now in sides)


def set_world_size(obj: Object, size: Sequence[float]) -> None:
    obj.scale = [side or 1 for side in obj.scale[:]]
    obj.scale = scale_for(obj, size)


@contextmanager
def evaluated(context: Context, objects: Iterable[Object]) -> Iterator[None]:
    """For the block, show those hidden objects and parents whose place or shape only Blender can tell."""
    family: set[Any] = set()
    for obj in objects:
        while obj is not None and obj not in family:
            family.add(obj)
            obj = obj.parent  # type: ignore[assignment]
    with ExitStack() as restore:
        if hidden := [obj for obj in family if _needs_evaluating(obj) and not obj.visible_get()]:
            _show(context, hidden, restore)
            context.view_layer.update()
        yield


def _needs_evaluating(obj: Any) -> bool:
    return bool(
        _is_steered(obj)
        or obj.animation_data
        or obj.modifiers
        or obj.is_instancer
        or obj.type == "SURFACE"
        or (obj.type == "MESH" and obj.data.shape_keys)
    )


def _show(context: Context, hidden: list[Object], restore: ExitStack) -> None:
    stage, watcher = bpy.data.collections.new("Hidden"), bpy.data.objects.new("Hidden", None)
    restore.callback(bpy.data.batch_remove, [stage, watcher])
    context.scene.collection.children.link(stage)
    stage.objects.link(watcher)
    for obj in hidden:
        stage.objects.link(obj)
        if obj.hide_viewport:
            restore.callback(setattr, obj, "hide_viewport", True)
            obj.hide_viewport = False
        if obj.animation_data:  # which may hide it again, but Blender places whatever is being watched
            constraint: Any = watcher.constraints.new("COPY_LOCATION")
            constraint.target = obj
            obj.update_tag(refresh={"TIME"})
    for obj in [obj for obj in hidden if obj.hide_get()]:
        restore.callback(obj.hide_set, True)
        obj.hide_set(False)


def signed_scale(obj: Object) -> np.ndarray:
    """(3,): the object's scale in the world, negative on the axes that the user made so."""
    matrix = world_matrix(obj)[:3, :3]
    scale = np.copysign(np.linalg.norm(matrix, axis=0), obj.scale[:])
    if scale.prod() * np.linalg.det(matrix) < 0:  # a parent is mirrored
        scale[0] *= -1
    return scale


def own_axes(obj: Object) -> tuple[np.ndarray, np.ndarray]:
    """Two (3, 3): the object's rotation in the world, and the scale, mirroring and shear before it."""
    matrix, scale = world_matrix(obj)[:3, :3], signed_scale(obj)
    left, _, right = np.linalg.svd(matrix / np.where(scale, scale, 1))
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    turn = left @ right
    stretch = turn.T @ matrix
    is_sheared = (np.abs(stretch - np.diag(scale)) > _LEAST_SHEAR * np.abs(scale)).any()
    return turn, stretch if is_sheared else np.diag(scale)
