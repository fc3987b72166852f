"""Mirroring objects in the scene. A prim becomes the prim that is its mirror image."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....formats.linkset.model import PLANT_CODES, Part, Summary
from ....geometry.frames import Frames, transform
from ....geometry.prim.mirror import FLIP_X
from ...core import meshes
from ...core.frames import evaluated, world_matrices
from ...core.scene import metres_per_unit
from .. import building, live
from ..effects.droop import is_droop
from ..faces import slots
from ..faces.settings import set_faces
from ..faces.store import faces_of
from ..kinds import is_live, is_loop, is_part, is_piece, is_prim, is_terrain, is_water, loop_of
from ..part.mirror import VISIBLE_ERROR, MirrorImage, flagged_image, prim_image
from ..part.objects import read_part, write_part
from ..part.source import keep_source, shape_checksum, source_of
from ..sections import read_section, write_section
from ..stored import refusal
from ..types import Mesh, Object
from . import places, selection
from .attachments import fit_mirrored
from .spinning import spin_kept

_SHAPELESS = ("EMPTY", "LIGHT", "CAMERA", "SPEAKER")
# These do the same to a shape and to its mirror image.
_EVEN_MODIFIERS = ("BEVEL", "SUBSURF", "SOLIDIFY", "WEIGHTED_NORMAL", "EDGE_SPLIT", "WELD", "WIREFRAME")
_NORMALS = ".normals"
_AS_IT_IS = np.eye(3)


def mirror(context: Context, objects: Iterable[Any], axis: int, at: float | None = None) -> Summary:
    """With all below them, in the plane that crosses the world's `axis` at `at`, or else at their middle."""
    family = selection.family([loop_of(obj) or obj for obj in objects], context)
    family = [obj for obj in family if not (is_terrain(obj) or is_water(obj))]
    members = set(family)
    moving = [obj for obj in family if not (is_piece(obj) or _rides_on(obj, members))]
    if not moving:
        raise ShapeError("Land and water are not mirrored. Select what stands on them")
    places.require_free(moving)
    reflection, mirrorer = np.diag(1.0 - 2 * np.eye(4)[axis]), _Mirrorer(axis)
    context.view_layer.update()
    with (
        spin_kept(context, family, members, reflection[:3, :3]),
        evaluated(context, family),
        fit_mirrored(moving, reflection[:3, :3]),
    ):
        worlds = dict(zip(family, world_matrices(family), strict=True))
        reflection[axis, 3] = 2 * (_middle(worlds, axis) if at is None else at)
        flips = {obj: mirrorer.reshape(obj, reflection @ worlds[obj]) for obj in moving}
        roots = {head: parts[0] for head, parts in selection.grouped(filter(is_part, moving)).items()}
        for obj in moving:
            flip = flips[obj]
            # An Empty stays in line with its root, if that needs no other scale.
            if obj in roots and flip is not _AS_IT_IS and np.ptp(np.abs(obj.scale)) < 1e-6:
                flip = flip if (theirs := flips[roots[obj]]) is _AS_IT_IS else theirs
            places.put(obj, reflection @ worlds[obj] @ transform(flip))
    # Read before any is written, since one piece changes its whole loop.
    for obj, flexi in [(obj, read_section(obj, "flexi")) for obj in family]:
        if flexi and flexi.force[axis]:
            write_section(
                obj, "flexi", flexi._replace(force=tuple((reflection[:3, :3] @ flexi.force).tolist()))
            )
    building.remove_unused(mirrorer.replaced)
    return mirrorer.summary


class _Mirrorer:
    def __init__(self, axis: int) -> None:
        self.axis, self.summary = axis, Summary()
        self.replaced: set[Mesh] = set()
        self._meshes: dict[object, Mesh] = {}  # so that linked duplicates stay linked
        self._own: dict[object, dict[int, Any]] = {}  # telling the user's materials from ours is slow

    def reshape(self, obj: Object, target: np.ndarray) -> np.ndarray:
        """Make the object look as it would at `target` (4, 4), once flipped by the (3, 3) returned."""
        frame = Frames.of(target[None])
        own_axis = int(np.abs(frame.axes[0, self.axis]).argmax())
        flip = np.diag(1.0 - 2 * np.eye(3)[own_axis])
        if not frame.are_mirrored[0]:  # it had a negative scale
            return _AS_IT_IS
        if obj.type in _SHAPELESS and not (is_loop(obj) or obj.is_instancer):
            return flip if obj.type == "EMPTY" else FLIP_X  # which still looks along its Z
        if not (is_part(obj) and _can_change(obj)):
            if is_part(obj) or is_loop(obj):
                self.summary.add("Given a negative scale, which an export takes care of", obj.name)
            return _AS_IT_IS
        part, size = read_part(obj), (frame.sizes[0] * metres_per_unit()).tolist()
        image = prim_image(part, own_axis, size) if is_prim(obj.data) else flagged_image(part)
        if image is None:
            if part.extras.pcode in PLANT_CODES:
                return FLIP_X
            kind = "Given a negative scale, since no prim is their mirror image. An archive makes them meshes"
            self.summary.add(kind, obj.name)
            return _AS_IT_IS
        if image.error > VISIBLE_ERROR:
            self.summary.add("Textures that cannot be mirrored exactly, placed as near as they can", obj.name)
        self._write(obj, part, image)
        return image.reflection

    def _write(self, obj: Object, part: Part, image: MirrorImage) -> None:
        old, key = obj.data, (obj.data, image.part.volume, image.part.faces, tuple(image.numbers))
        if (look := (*old.materials, part.faces)) not in self._own:
            self._own[look] = slots.own_materials(old)
        own = self._own[look]
        linked = [*map(slots.object_material, obj.material_slots)]
        is_upload, was_unedited = not is_live(old), _checksum(old) == source_of(obj).shape_checksum
        if key in self._meshes:
            obj.data = self._meshes[key]
        else:
            self._meshes[key] = obj.data = old.copy() if old.users > 1 else old
            if is_upload:
                is_as_built = live.built_checksum(old) and not live.is_edited(old)
                _flip(obj.data)
                set_faces(obj.data, image.part.faces)
                if is_as_built:
                    live.mark_as_built(obj.data)
        self.replaced.add(old)
        if is_upload:
            source = source_of(obj)._replace(sculpt=image.part.sculpt, extras=image.part.extras)
            keep_source(obj, source._replace(shape_checksum=_checksum(obj.data)) if was_unedited else source)
        else:
            write_part(obj, image.part)
        _follow_faces(obj, own, linked, image.numbers)


def _checksum(mesh: Mesh) -> str:
    return shape_checksum(meshes.read_positions(mesh))


def _rides_on(obj: Object, others: set[Object]) -> bool:
    """Whether a bone or a vertex of one of the others carries it."""
    return obj.parent in others and obj.parent_type != "OBJECT"


def _has_even_modifiers(obj: Object) -> bool:
    return all(each.type in _EVEN_MODIFIERS or is_droop(each) for each in obj.modifiers)


def _can_change(obj: Object) -> bool:
    """Without losing the user's work."""
    if obj.type != "MESH" or obj.is_instancer or refusal(obj.data) or not _has_even_modifiers(obj):
        return False
    return not (live.obstacle(obj.data) if is_live(obj.data) else obj.data.shape_keys)


def _flip(mesh: Any) -> None:
    """An uploaded mesh, as its mirror flag would. Its normals go with the corners as they change places."""
    normals = meshes.read_array(mesh.corner_normals, "vector", 3) * (-1, 1, 1)
    meshes.write_attribute(mesh, _NORMALS, "FLOAT_VECTOR", "CORNER", normals)
    meshes.write_attribute(
        mesh, "position", "FLOAT_VECTOR", "POINT", meshes.read_positions(mesh) * (-1, 1, 1)
    )
    mesh.flip_normals()
    mesh.normals_split_custom_set(meshes.read_attribute(mesh, _NORMALS).tolist())
    mesh.attributes.remove(mesh.attributes[_NORMALS])


def _follow_faces(obj: Object, own: dict[int, Any], linked: list[Any], numbers: Sequence[int]) -> None:
    """The user's materials, of the mesh and of the object, go with their faces."""
    mesh = obj.data
    if own:
        slots.repaint((mesh, number, face) for number, face in enumerate(faces_of(mesh)))
        wanted = [own.get(old) or mesh.materials[new] for new, old in enumerate(numbers)]
        meshes.set_materials(mesh, wanted + mesh.materials[len(wanted) :])
    for slot, old in zip(obj.material_slots, numbers, strict=False) if any(linked) else ():
        slots.link_to_object(slot, linked[old] if old < len(linked) else None)


def _middle(worlds: dict[Object, np.ndarray], axis: int) -> float:
    """Of the box round the shapes, or round the origins if there are none."""
    positions_of = cache(meshes.read_positions)
    ends = []
    for obj, world in worlds.items():
        if obj.type not in _SHAPELESS:
            is_plain = obj.type == "MESH" and obj.data.vertices and _has_even_modifiers(obj)
            along = (positions_of(obj.data) if is_plain else np.array(obj.bound_box)) @ world[axis, :3]
            ends += [along.min() + world[axis, 3], along.max() + world[axis, 3]]
    ends = ends or [world[axis, 3] for world in worlds.values()]
    return float(min(ends) + max(ends)) / 2
