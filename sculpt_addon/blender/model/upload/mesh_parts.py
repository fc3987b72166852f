"""Meshes as the prims of a build, with new assets."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context

from ....formats.linkset.materials import content_id
from ....formats.linkset.mesh_writer import volume_for
from ....formats.linkset.model import Asset, Build, Part, Sculpt
from ....formats.upload.prims import MeshPrim
from ....geometry.frames import Frames, transform
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.prim.sizes import SMALLEST_SIDE
from ....geometry.upload.making import SMALLEST, Model, Settings, make_uploads
from ....geometry.upload.model import LONGEST_PART, MOST_FACES
from ...core.checksums import checksum
from ...core.nearest import index_triangles
from ...core.surfaces import SURFACE_TYPES
from ..kinds import has_faces, is_companion, is_part, is_terrain, is_water
from ..part.names import in_world_name
from ..part.objects import read_part
from ..types import Object
from .choice import without_the_unseen
from .instances import has_own_surface
from .links import is_high, is_lower
from .looks import Looks, Slot, for_faces
from .reading import read_upload
from .sources import INEXACT_MATERIALS
from .triangles import Shown, check_place, is_rigged, read_mesh, read_shown

_NOTHING = "Meshes with no faces or no size, left out"


class _Encoded(NamedTuple):
    asset: str
    faces: tuple[FaceSettings, ...]
    physics_shape: str
    middle: np.ndarray  # (3,), as is the size; both for a scale of 1
    size: np.ndarray


class MeshParts:
    """A `MeshReader`, which puts the assets in the build. Copies of about one size share theirs."""

    def __init__(self, context: Context, build: Build) -> None:
        self.context, self.build, self._looks = context, build, Looks()
        self._encoded: dict[object, list[_Encoded]] = {}
        self._instanced: dict[object, Shown] = {}

    def chosen(self, objects: list[Object]) -> list[Object]:
        return without_the_unseen(self.context, objects, self.build.summary)

    def takes(self, obj: Object) -> bool:
        return obj.type in SURFACE_TYPES and not (is_terrain(obj) or is_water(obj) or is_companion(obj))

    def instanced(self, shown: Any, instancer: Object) -> Shown | None:
        source = shown.original
        is_its_own = source == instancer and instancer.type != "MESH" and has_own_surface(instancer)
        if shown.type != "MESH" or is_its_own or is_lower(source) or not self.takes(source):
            return None
        if (key := (shown.data.as_pointer(), source)) not in self._instanced:
            self._instanced[key] = read_mesh(shown, shown.data)
        return self._instanced[key]

    def read(
        self, obj: Object, matrix: np.ndarray, instanced: Shown | None, pause: Callable[[], None]
    ) -> list[tuple[Part, np.ndarray]]:
        if is_rigged(obj):
            self.build.summary.add("Rigged meshes, which Primwright does not export, left out", obj.name)
            return []
        if instanced is None and not has_own_surface(obj):
            return []
        check_place(matrix)
        frames = Frames.of(matrix[None]).squared()
        turn = frames.axes[0] * (-1 if frames.are_mirrored[0] else 1, 1, 1)
        scale = float(frames.sizes.max())
        shown = instanced or read_shown(self.context, obj)
        encoded = self._encode(obj, shown, turn.T @ matrix[:3, :3] / (scale or 1), scale, pause)
        own = (
            read_part(obj)
            if obj.type == "MESH" and not (instanced and is_part(obj))
            else Part(in_world_name(obj))
        )
        if own.flexi and encoded:
            self.build.summary.add(
                "Flexible prims with hand edits or modifiers, written as stiff meshes", obj.name
            )
        parts = []
        for asset, faces, physics_shape, middle, size in encoded:
            size = np.maximum(size * scale, SMALLEST_SIDE)
            part = own._replace(
                size=tuple(size.tolist()), volume=volume_for(len(faces)), faces=faces, flexi=None
            )
            shape = physics_shape if own.physics_shape == "PRIM" else own.physics_shape
            place = transform(turn * size, matrix[:3, 3] + turn @ middle * scale)
            parts.append((part._replace(sculpt=Sculpt.of_mesh(asset), physics_shape=shape), place))
            own = Part(own.name, phantom=own.phantom, physical=own.physical, physics_shape=own.physics_shape)
        return parts

    def _encode(
        self, obj: Object, shown: Shown, stretch: np.ndarray, scale: float, pause: Callable[[], None]
    ) -> list[_Encoded]:
        """`stretch` (3, 3), times `scale`, sizes the mesh."""
        matrix = transform(stretch * scale)
        mesh, slots = shown.mesh, self._looks.slots(obj, shown.materials)
        longest = (np.abs(matrix[:3, :3]) @ mesh.size).max() if len(mesh) else 0
        if longest < SMALLEST:
            if len(mesh) or not obj.modifiers:  # which may have left only instances
                self.build.summary.add(_NOTHING, obj.name)
            return []
        if not all(slot.is_whole for slot in slots):
            self.build.summary.add(INEXACT_MATERIALS, obj.name)
        octave = round(2 * math.log2(scale)) if longest < LONGEST_PART / 1.5 else scale
        content = obj if is_high(obj) else checksum(mesh.positions, mesh.normals, mesh.uvs, mesh.looks)
        key = (
            content,
            *(slot.face for slot in slots),
            *(slot.change.tobytes() for slot in slots),
            *stretch.round(3).flat,
            octave,
        )
        if key not in self._encoded:
            if is_high(obj):
                prims = [read_upload(self.context, obj, lambda _: pause(), matrix=matrix)]
            else:
                prims = self._made(obj, for_faces(mesh, slots).moved(matrix), slots, pause)
            self._encoded[key] = [self._added(prim, scale) for prim in prims]
        return self._encoded[key]

    def _made(
        self, obj: Object, mesh: Triangles, slots: list[Slot], pause: Callable[[], None]
    ) -> list[MeshPrim]:
        """The slots are the faces, if there are few enough. Clear ones stay, since a script may show them."""
        if not len(drawn := mesh.drawable()) or drawn.size.max() < SMALLEST:
            self.build.summary.add(_NOTHING, obj.name)
            return []
        faces = [slot.face for slot in slots]
        if len(slots) > MOST_FACES:
            looks = Looks()
            mesh, faces = replace(mesh, looks=np.array([*map(looks.number, slots)])[mesh.looks]), looks.faces
        model = Model(mesh, np.ones(len(faces), bool), np.zeros(len(faces), bool))
        uploads = make_uploads(model, Settings(), index_triangles, lambda _: pause())
        if has_faces(obj.data) and len(slots) <= MOST_FACES:  # whose numbers its scripts may rely on
            return [MeshPrim(obj.name, upload, tuple(faces)) for upload in uploads]
        return [MeshPrim.of(obj.name, upload, faces) for upload in uploads]

    def _added(self, prim: MeshPrim, scale: float) -> _Encoded:
        upload, data = prim.upload, prim.asset()
        self.build.assets.setdefault(
            key := content_id(data), Asset(data, prim.name, is_mesh=True, is_new=True)
        )
        return _Encoded(key, prim.faces, upload.physics_shape, upload.middle / scale, upload.size / scale)
