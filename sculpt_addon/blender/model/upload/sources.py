"""Gathering objects into one model."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import PLANT_CODES, Summary
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.volume import Volume
from ....geometry.upload.curves import curved_prim
from ....geometry.upload.levels import Curved
from ....geometry.upload.making import Model, check_count
from ...core.frames import evaluated, world_matrices
from ...core.jobs import unbroken
from ...core.scene import metres_per_unit
from ...core.surfaces import SURFACE_TYPES
from ..controls.part import SECTIONS
from ..effects.spin import at_rest
from ..faces.sizes import shown_size
from ..faces.store import faces_of
from ..kinds import has, is_companion, is_prim
from ..live import is_edited
from ..part.source import source_of
from ..sections import is_on
from ..types import Object
from ..volumes import volume_of
from .links import is_lower
from .looks import Looks, Slot, for_faces
from .triangles import Shown, is_rigged, read_mesh, read_shown

INEXACT_MATERIALS = "Materials that a prim cannot show, written as their nearest colour and picture"
RIGGED = "it is rigged, and Primwright uploads no rigged mesh. Apply or remove its Armature modifier"


class Gathering:
    """Each object, and each instance of one, becomes a piece. Lengths are metres."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.looks = summary, Looks()
        self._pieces: list[Triangles] = []
        self._curved: dict[int, Curved] = {}
        self._passable: set[int] = set()
        self._count = 0

    def model(self) -> Model:
        mesh, looks = Triangles.joined(self._pieces), self.looks
        return Model(mesh, looks.are_visible(), looks.are_opaque(), self._curved, frozenset(self._passable))

    def add_objects(self, context: Context, objects: Sequence[Object], show: Callable[[float], None]) -> None:
        context.view_layer.update()
        with at_rest(context), evaluated(context, objects):
            surfaces = [obj for obj in objects if has_own_surface(obj)]
            for done, (obj, matrix) in enumerate(zip(surfaces, world_matrices(surfaces), strict=True)):
                show(done / len(surfaces))
                with naming(obj.name):
                    self.add(obj, read_shown(context, obj), in_metres(matrix))
            for obj, shown, matrix in instances(context, objects):
                with naming(obj.name):
                    self.add(obj, shown, in_metres(matrix))

    def add(self, obj: Object, shown: Shown, matrix: np.ndarray) -> None:
        if is_rigged(obj):
            raise ShapeError(RIGGED)
        if not np.isfinite(matrix).all():
            raise ShapeError("it is at no real place. Correct its transform")
        if source_of(obj).extras.pcode in PLANT_CODES:
            self.summary.add("Trees and grass, left out", obj.name)
        elif len(shown.mesh):
            self._count += len(shown.mesh)
            check_count(self._count)
            slots, piece = self.looks.slots(obj, shown.materials), len(self._pieces)
            if not all(slot.is_whole for slot in slots):
                self.summary.add(INEXACT_MATERIALS, obj.name)
            if any(is_on(obj, section) for section in SECTIONS):
                self.summary.add(
                    "Lights, hover text, spin and flexing, which one mesh cannot keep for each prim", obj.name
                )
            numbers = np.array([self.looks.number(slot) for slot in slots])
            dress = partial(_dressed, slots=slots, numbers=numbers, piece=piece, matrix=matrix)
            self._pieces.append(dress(shown.mesh))
            if has(obj, "linkset", "physics_shape") == "NONE" or has(obj, "linkset", "is_phantom"):
                self._passable.add(piece)
            if volume := _plain_volume(obj, shown):
                size = np.linalg.norm(matrix[:3, :3], axis=0)
                if curved := curved_prim(
                    volume, faces_of(obj.data), shown_size(obj), size, shown.mesh, dress
                ):
                    self._curved[piece] = curved


def _dressed(
    mesh: Triangles, slots: list[Slot], numbers: np.ndarray, piece: int, matrix: np.ndarray
) -> Triangles:
    mesh = for_faces(mesh, slots)
    return replace(mesh, looks=numbers[mesh.looks], pieces=np.full(len(mesh), piece, np.int64)).moved(matrix)


def _plain_volume(obj: Object, shown: Shown) -> Volume | None:
    """Of a prim that shows its settings and nothing else."""
    mesh = obj.data
    is_plain = is_prim(mesh) and not (obj.modifiers or mesh.shape_keys or mesh.is_editmode or is_edited(mesh))
    return volume_of(mesh) if is_plain else None


def in_metres(matrix: np.ndarray) -> np.ndarray:
    return np.diag([*[metres_per_unit()] * 3, 1]) @ matrix


def has_own_surface(obj: Object) -> bool:
    """Blender lists all that Geometry Nodes make of a curve or a text as its instances."""
    return obj.type == "MESH" or (obj.type in SURFACE_TYPES and not (_has_nodes(obj) or is_companion(obj)))


def _has_nodes(obj: Object) -> bool:
    return any(modifier.type == "NODES" and modifier.show_viewport for modifier in obj.modifiers)


def instances(context: Context, objects: Collection[Object]) -> list[tuple[Object, Shown, np.ndarray]]:
    """What `objects` show besides their own meshes: the object that each is of, its mesh and its place."""
    instancers = {obj for obj in objects if obj.is_instancer or _has_nodes(obj)}
    with unbroken():
        return [*_instances(context, instancers)] if instancers else []


def _instances(context: Context, instancers: set[Any]) -> Iterator[tuple[Object, Shown, np.ndarray]]:
    known: dict[tuple[int, Object], Shown] = {}
    count = 0
    for each in context.evaluated_depsgraph_get().object_instances:
        shown: Any = each.object
        if each.is_instance and shown.type == "MESH" and each.parent.original in instancers:
            key = shown.data.as_pointer(), (source := shown.original)
            if is_companion(source) or is_lower(source):
                continue
            with naming(source.name):
                if key not in known:
                    known[key] = read_mesh(shown, shown.data)
                check_count(count := count + len(known[key].mesh))
            yield source, known[key], np.array(each.matrix_world, float)
