"""Gathering objects into one model."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import PLANT_CODES, Summary
from ....formats.lsl.unseen import note_left_out, read_unseen
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.volume import Volume
from ....geometry.upload.curves import curved_prim
from ....geometry.upload.levels import Curved
from ....geometry.upload.making import Model, check_count
from ...core.frames import evaluated, in_metres, world_matrices
from ...core.jobs import unbroken
from ..controls.part import SECTIONS
from ..effects.spin import at_rest
from ..faces.sizes import shown_size
from ..faces.store import faces_of
from ..kinds import has, is_prim
from ..linkset import originals
from ..live import is_edited
from ..part.source import origin_of, source_of
from ..sections import is_on
from ..types import Object
from ..volumes import volume_of
from .instances import Instance, has_nodes, has_own_surface, instances
from .looks import Looks, Slot, for_faces
from .triangles import Shown, check_place, is_rigged, read_mesh, read_shown

INEXACT_MATERIALS = "Materials that a prim cannot show, written as their nearest colour and picture"
_FEATURES = "Lights, hover text, spin and flexing, which no upload holds; an LSL script keeps such prims"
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
        animations = {look: face.animation for look, face in enumerate(looks.faces) if face.animation}
        return Model(
            mesh, looks.are_visible(), looks.are_opaque(), self._curved, frozenset(self._passable), animations
        )

    def add_objects(self, context: Context, objects: Sequence[Object], show: Callable[[float], None]) -> None:
        context.view_layer.update()
        with at_rest(context), evaluated(context, objects):
            surfaces = [obj for obj in objects if has_own_surface(obj)]
            for done, (obj, matrix) in enumerate(zip(surfaces, world_matrices(surfaces), strict=True)):
                show(done / len(surfaces))
                with naming(obj.name):
                    self.add(obj, read_shown(context, obj), in_metres(matrix))
            for _, obj, shown, matrix in _instanced(context, objects):
                with naming(obj.name):
                    self.add(obj, shown, in_metres(matrix))
                surfaces.append(obj)
        self._note_unseen([*dict.fromkeys(surfaces)])

    def _note_unseen(self, objects: list[Object]) -> None:
        files = {original.key: original for original in originals.of_objects(objects)}
        for obj, unseen in zip(objects, read_unseen([*map(origin_of, objects)], files), strict=True):
            note_left_out(self.summary, unseen.kinds(), obj.name)

    def add(self, obj: Object, shown: Shown, matrix: np.ndarray) -> None:
        if is_rigged(obj):
            raise ShapeError(RIGGED)
        check_place(matrix)
        if source_of(obj).extras.pcode in PLANT_CODES:
            self.summary.add("Trees and grass, left out", obj.name)
        elif len(shown.mesh):
            self._count += len(shown.mesh)
            check_count(self._count)
            slots, piece = self.looks.slots(obj, shown.materials), len(self._pieces)
            if not all(slot.is_whole for slot in slots):
                self.summary.add(INEXACT_MATERIALS, obj.name)
            if any(is_on(obj, section) for section in SECTIONS):
                self.summary.add(_FEATURES, obj.name)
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


def _instanced(context: Context, objects: Collection[Object]) -> list[Instance[Shown]]:
    instancers, found, count = {obj for obj in objects if obj.is_instancer or has_nodes(obj)}, [], 0
    with unbroken():
        for each in instances(context, instancers, lambda shown: read_mesh(shown, shown.data)):
            with naming(each.source.name):
                check_count(count := count + len(each.mesh.mesh))
            found.append(each)
    return found
