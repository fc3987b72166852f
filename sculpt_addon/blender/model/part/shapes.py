"""The mesh for each part of a build."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import bpy

from ....errors import PrimwrightError
from ....formats.linkset.materials import Materials, lost_materials
from ....formats.linkset.mesh_asset import read_mesh_asset
from ....formats.linkset.model import PLANT_CODES, PLANT_VOLUME, PRIM_CODE, Build, Part, Sculpt
from ....geometry.prim.detail import Flexible
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings
from ....geometry.prim.roles import face_roles
from ....geometry.prim.sweep import prim_surface
from ....geometry.prim.volume import Volume
from ....geometry.surface import Surface
from ....geometry.upload.model import MOST_FACES
from ...core.text import blenders_order
from .. import building, live
from ..faces.materials import Palette
from ..prim import new_prim_mesh
from ..sculpt import objects as sculpts
from ..types import Mesh
from . import names
from .pictures import ImportedPictures
from .source import Source, shape_checksum

_LEAVES = (FaceSettings(color=(0.25, 0.45, 0.2)),) * 3
_ANY_SIZE = (1.0, 1.0, 1.0)


class Shape(NamedTuple):
    """All that tells one part's mesh from another's."""

    form: Volume | Sculpt
    faces: tuple[FaceSettings, ...]
    size: tuple[float, ...]  # which matters only to planar mapping
    is_flexible: bool = False


class Drawn(NamedTuple):
    shape: Shape
    source: Source
    note: str = ""  # why it is a stand-in


class Shapes:
    """Builds each shape once, and copies it for further parts."""

    def __init__(self, build: Build, lod: str = "HIGH", by_look: bool = True) -> None:
        self.build, self.lod = build, lod
        self.pictures = ImportedPictures(build)
        self.palette = Palette(by_look, self.pictures.by_name)
        self._named = cache(self.pictures.named)
        self._drawn: dict[tuple[object, ...], Drawn] = {}
        self._ready: dict[str, tuple[Mesh, Source]] = {}
        self._uploads: dict[Sculpt, tuple[Surface, int] | None] = {}

    def prepare(self, parts: Mapping[str, Part], linked: bool, show: Callable[[float], None]) -> None:
        """Make the meshes of the objects that will have these names. With `linked`, alike parts share one.

        Images come first, then materials, meshes and objects: for each, Blender searches the later kinds.
        """
        drawn = {name: self._drawn_as(part) for name, part in parts.items()}
        for name in (name for name in parts if drawn[name].note):
            self.build.summary.add(drawn[name].note, parts[name].name)
        shapes = dict.fromkeys(each.shape for each in drawn.values())
        faces = tuple(dict.fromkeys(face for shape in shapes for face in shape.faces))
        for key in dict.fromkeys(lost_materials(faces, Materials(self.build.materials.get))):
            self.build.summary.add("Materials that are missing or damaged, drawn as plain textures", key)
        self.palette.prepare(faces)
        latest: dict[Shape, tuple[Any, str]] = {}  # a mesh of the shape, and its part's name
        for done, name in enumerate(
            sorted(parts, key=lambda name: blenders_order(names.shown(parts[name].name)))
        ):
            show(done / len(parts))
            (shape, source, _), stem = drawn[name], parts[name].name
            mesh, earlier_stem = latest.get(shape) or (self._new_mesh(names.shown(stem), shape), None)
            if earlier_stem is not None and not linked:
                mesh = mesh.copy()
                if earlier_stem != stem:  # for a new name Blender searches every mesh; a number is free
                    mesh.name = names.shown(stem)
            latest[shape], self._ready[name] = (mesh, stem), (mesh, source)

    def take(self, name: str, part: Part) -> tuple[Mesh, Source]:
        """The mesh for the object called `name`, and what the object is to keep beside it."""
        if name in self._ready:
            return self._ready.pop(name)
        shape, source, _ = self._drawn_as(part)
        return self._new_mesh(name, shape), source

    def _drawn_as(self, part: Part) -> Drawn:
        size = part.size if "PLANAR" in [face.mapping for face in part.faces] else None
        key = part.volume, part.faces, part.sculpt, part.extras, bool(part.flexi), size
        return self._drawn.get(key) or self._drawn.setdefault(key, self._draw(part))

    def _draw(self, part: Part) -> Drawn:
        sculpt, volume = part.sculpt, part.volume
        source = Source(part.extras, volume, sculpt, bool(part.flexi))
        if part.extras.pcode in PLANT_CODES:
            return Drawn(Shape(PLANT_VOLUME, _LEAVES, _ANY_SIZE), source, "Trees and grass, drawn as cones")
        if sculpt and sculpt.is_mesh:
            surface, count = self._upload(sculpt)
            note = "" if self._uploads[sculpt] else "Meshes that are missing or damaged, drawn as boxes"
            source = source._replace(shape_checksum=shape_checksum(surface.positions))
            return Drawn(self._shape(part, sculpt, count), source, note)
        if sculpt and sculpt.stitching:
            self.pictures.sculpt_map(sculpt.asset)
            return Drawn(self._shape(part, sculpt, 1), source)
        limited = volume.limited()
        is_known = (limited.profile_curve, limited.path_curve) == (volume.profile_curve, volume.path_curve)
        is_odd = sculpt or part.extras.pcode != PRIM_CODE or not is_known
        note = "Unknown shapes, drawn as the nearest prim" if is_odd else ""
        shape = self._shape(part, volume, len(face_roles(volume)))._replace(is_flexible=bool(part.flexi))
        return Drawn(shape, source._replace(volume=None), note)

    def _shape(self, part: Part, form: Volume | Sculpt, count: int) -> Shape:
        faces = tuple(map(self._named, (part.faces + (BLANK_FACE,) * count)[:count]))
        return Shape(form, faces, part.size if "PLANAR" in [face.mapping for face in faces] else _ANY_SIZE)

    def _new_mesh(self, name: str, shape: Shape) -> Mesh:
        form, faces, size, is_flexible = shape
        if isinstance(form, Volume):
            lod = Flexible(self.lod) if is_flexible else self.lod
            return new_prim_mesh(name, form, faces, size, lod, self.palette)
        if form.is_mesh:
            mesh: Any = bpy.data.meshes.new(name)
            sides = {f"FACE_{number}": "" for number in range(max(len(faces), 1))}
            building.build(mesh, self._upload(form)[0], sides, faces, size, self.palette)
            live.mark_as_built(mesh)  # so that an export can tell edits to its UVs and faces
            return mesh
        image = self.pictures.sculpt_map(form.asset)
        sculpt = sculpts.missing_map(form.stitching, form.mirror, form.invert)
        sculpt = replace(sculpt, pixels=sculpts.map_pixels(image) if image else sculpt.pixels, size=size)
        return sculpts.new_sculpt_data(name, sculpt, image, self.lod, faces=faces, palette=self.palette)

    def _upload(self, sculpt: Sculpt) -> tuple[Surface, int]:
        """The surface of an uploaded mesh, or of the box that stands in for it, and its count of faces."""
        if sculpt not in self._uploads:
            self._uploads[sculpt] = None
            if asset := self.build.assets.get(sculpt.asset):
                with suppress(PrimwrightError):
                    self._uploads[sculpt] = read_mesh_asset(
                        asset.data, self.lod, sculpt.mirror, sculpt.invert
                    )
        return self._uploads[sculpt] or (prim_surface(Volume()), MOST_FACES)
