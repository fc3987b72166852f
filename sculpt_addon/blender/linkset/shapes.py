"""The mesh for each part of a build. Parts that look alike get the same one."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ...errors import PrimwrightError
from ...formats.linkset.mesh_asset import MOST_MESH_FACES, read_mesh_asset
from ...formats.linkset.model import PLANT_CODES, PLANT_VOLUME, PRIM_CODE, Build, Part, Sculpt
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.roles import face_roles
from ...geometry.prim.sweep import prim_surface
from ...geometry.prim.volume import Volume
from ...geometry.surface import Surface
from .. import meshes
from ..faces.materials import Palette
from ..faces.settings import dress
from ..prim.build import new_prim_mesh
from ..sculpt import objects as sculpts
from . import names, stored
from .pictures import ImportedPictures

_LEAVES = (FaceSettings(color=(0.25, 0.45, 0.2)),) * 3


class Shape(NamedTuple):
    mesh: bpy.types.Mesh
    stored: str  # for the object
    asset: bpy.types.Text | None = None
    note: str = ""  # why it is a stand-in


class Shapes:
    def __init__(self, build: Build, lod: str) -> None:
        self.build, self.lod = build, lod
        self.pictures = ImportedPictures(build)
        self.palette = Palette()
        self._shapes: dict[Any, Shape] = {}
        self._meshes: dict[Any, bpy.types.Mesh] = {}
        self._uploads: dict[Sculpt, tuple[Surface, int] | None] = {}
        self._texts: dict[str, bpy.types.Text] = {}

    def of(self, part: Part) -> Shape:
        key = (
            part.volume,
            part.faces,
            part.sculpt,
            part.extras,
            bool(part.flexi),
            _planar_size(part, part.faces),
        )
        shape = self._shapes.get(key) or self._shapes.setdefault(key, self._shape(part))
        if shape.note:
            self.build.summary.add(shape.note, part.name)
        return shape

    def _shape(self, part: Part) -> Shape:
        kept = stored.Stored(part.extras, part.volume, part.sculpt, bool(part.flexi))
        sculpt, volume, note = part.sculpt, part.volume, ""
        if part.extras.pcode in PLANT_CODES:
            cone = self._prim(part._replace(volume=PLANT_VOLUME, faces=_LEAVES))
            return Shape(cone, stored.part_json(kept), note="Trees and grass, drawn as cones")
        if sculpt and sculpt.is_mesh:
            return self._upload(part, sculpt, kept)
        if sculpt and sculpt.stitching:
            return Shape(self._sculpt(part, sculpt), stored.part_json(kept))
        drawn = volume.limited()
        is_known = (drawn.profile_curve, drawn.path_curve) == (volume.profile_curve, volume.path_curve)
        if sculpt or part.extras.pcode != PRIM_CODE or not is_known:
            note = "Unknown shapes, drawn as the nearest prim"
        return Shape(self._prim(part), stored.part_json(kept._replace(volume=None)), note=note)

    def _prim(self, part: Part) -> bpy.types.Mesh:
        faces = self._faces(part, len(face_roles(part.volume)))
        key = part.volume, faces, _planar_size(part, faces)
        if key not in self._meshes:
            name = names.shown(part.name)
            self._meshes[key] = new_prim_mesh(name, part.volume, faces, part.size, self.lod, self.palette)
        return self._meshes[key]

    def _sculpt(self, part: Part, sculpt: Sculpt) -> bpy.types.Mesh:
        faces = self._faces(part, 1)
        key = sculpt, faces, _planar_size(part, faces)
        if key not in self._meshes:
            image = self.pictures.sculpt_map(sculpt.asset)
            sculpt_map = sculpts.missing_map(sculpt.stitching, sculpt.mirror, sculpt.invert)
            pixels = sculpts.map_pixels(image) if image else sculpt_map.pixels
            sculpt_map = replace(sculpt_map, pixels=pixels, size=part.size)
            self._meshes[key] = sculpts.new_sculpt_data(
                names.shown(part.name), sculpt_map, image, self.lod, faces=faces, palette=self.palette
            )
        return self._meshes[key]

    def _upload(self, part: Part, sculpt: Sculpt, kept: stored.Stored) -> Shape:
        if sculpt not in self._uploads:
            self._uploads[sculpt] = self._read_upload(sculpt)
        surface, count = self._uploads[sculpt] or (prim_surface(Volume()), MOST_MESH_FACES)
        faces = self._faces(part, count)
        key = sculpt, faces, _planar_size(part, faces)
        if key not in self._meshes:
            self._meshes[key] = meshes.new_mesh(names.shown(part.name), surface)
            dress(self._meshes[key], faces, part.size, palette=self.palette)
        mesh = self._meshes[key]
        text = stored.part_json(kept._replace(shape_checksum=stored.shape_checksum(mesh)))
        if self._uploads[sculpt] is None:
            return Shape(mesh, text, note="Meshes that are missing or damaged, drawn as boxes")
        if sculpt.asset not in self._texts:
            self._texts[sculpt.asset] = stored.asset_text(sculpt.asset, self.build.assets[sculpt.asset].data)
        return Shape(mesh, text, self._texts[sculpt.asset])

    def _read_upload(self, sculpt: Sculpt) -> tuple[Surface, int] | None:
        asset = self.build.assets.get(sculpt.asset)
        try:
            return read_mesh_asset(asset.data, self.lod, sculpt.mirror, sculpt.invert) if asset else None
        except PrimwrightError:
            return None

    def _faces(self, part: Part, count: int) -> tuple[FaceSettings, ...]:
        faces = (part.faces + (FaceSettings(),) * count)[:count]
        return tuple(face._replace(texture=self.pictures.texture_name(face.texture_id)) for face in faces)


def _planar_size(part: Part, faces: tuple[FaceSettings, ...]) -> tuple[float, ...] | None:
    """Planar mapping makes the UVs depend on the size."""
    return part.size if "PLANAR" in [face.mapping for face in faces] else None
