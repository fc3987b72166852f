"""From Blender's objects to a build, for the writers of XML, archives and scripts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import (
    ORIGIN,
    UNTURNED,
    Build,
    Linkset,
    Part,
    Sculpt,
)
from ....formats.sculpt_map import encode_map
from ....geometry.frames import Frame, applied_transform, same_points
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.prim.sweep import prim_surface
from ...core import meshes
from ...core.frames import frame_of, quaternion, signed_scale
from ..faces.materials import draws
from ..faces.store import faces_of
from ..kinds import has_faces, is_part, is_prim, is_sculpt, is_terrain, is_water
from ..live import is_edited
from ..part import names
from ..part.objects import read_part
from ..part.pictures import ExportedPictures
from ..part.source import held_assets, shape_checksum, source_of
from ..sculpt.baking import bake_object
from ..types import Mesh, Object
from ..volumes import lod_of, volume_of
from . import selection
from .regions import add_regions

_FLIPS = 1 - 2 * np.eye(3)


def collect_build(
    context: Context,
    objects: Iterable[Any],
    with_terrain: bool = False,
    show: Callable[[float], None] = lambda share: None,
    as_one: bool = False,
) -> Build:
    """An Empty among `objects` brings all its parts. What cannot go in-world gets a line in the summary.

    With `as_one`, the root of the first linkset becomes the root of all.
    """
    context.view_layer.update()
    collector = _Collector(context)
    build = collector.build
    members, terrains = [], []
    for obj in selection.with_parts(objects, context):
        if is_part(obj):
            members.append(obj)
        elif with_terrain and is_terrain(obj):
            terrains.append(obj)
        elif obj.type not in {"EMPTY", "LIGHT", "CAMERA"} and not is_water(obj):
            build.summary.add("Objects that are neither prims nor sculpts, left out", obj.name)
    if not members and not terrains:
        raise ShapeError(
            "No prim, sculpt or linkset is selected. Select one; Fit Sculpt makes a sculpt of a mesh"
        )
    groups = selection.grouped(members)
    if as_one and len(groups) > 1:
        for head in groups:
            build.summary.add("Separate builds, which become one linkset", head.name)
        groups = {next(iter(groups)): [member for group in groups.values() for member in group]}
    for done, (head, members) in enumerate(groups.items()):
        show(done / len(groups))
        build.linksets.append(collector.linkset(head, members))
    if terrains:
        add_regions(context, build, terrains)
    return build


class _Collector:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.build = Build()
        self.pictures = ExportedPictures(self.build)
        self._draws, self._with_ids = cache(draws), cache(self._texture_ids)

    def linkset(self, head: Object, members: list[Object]) -> Linkset:
        parts, frames = zip(*map(self._part, members), strict=True)
        root = frames[0]
        placed = [
            part._replace(position=tuple(frame.position.tolist()), rotation=quaternion(frame))
            for part, frame in zip(parts, (frame.within(root) for frame in frames), strict=True)
        ]
        placed[0] = placed[0]._replace(position=ORIGIN, rotation=UNTURNED)
        # In-world a linkset goes by its root's name.
        if head.type == "EMPTY" and len(members) > 1 and names.is_renamed(head):
            placed[0] = placed[0]._replace(name=names.in_world_name(head))
        return Linkset(tuple(placed), tuple(root.position.tolist()), quaternion(root))

    def _part(self, obj: Object) -> tuple[Part, Frame]:
        """`read_part`, with what the scene shows besides, and with its assets put in the build."""
        shape = self._sculpt if is_sculpt(obj.data) else self._prim if is_prim(obj.data) else self._upload
        with naming(obj.name):
            if obj.data.is_editmode and not is_sculpt(obj.data):
                raise ShapeError("it is in Edit Mode, where its edits cannot be checked. Leave that first")
            part, frame = shape(obj, read_part(obj), frame_of(obj))
        if frame.is_sheared:
            self.build.summary.add("Prims sheared by an uneven scale, written square", obj.name)
        faces = faces_of(obj.data) if has_faces(obj.data) else part.faces
        shown = zip((slot.material for slot in obj.material_slots), faces, strict=False)
        if any(material and not self._draws(material, face) for material, face in shown):
            self.build.summary.add("Materials of your own, written as the Faces panel has them", obj.name)
        return part._replace(
            size=tuple(frame.size.tolist()), faces=self._with_ids(part.faces)
        ), frame.squared()

    def _prim(self, obj: Object, part: Part, frame: Frame) -> tuple[Part, Frame]:
        edited = is_edited(obj.data)
        applied = (
            applied_transform(_built_positions(obj.data), meshes.read_positions(obj.data)) if edited else None
        )
        if applied is not None:
            frame, edited = frame.holding(applied), False
        if edited or obj.modifiers or obj.data.shape_keys:
            self.build.summary.add("Prims with hand edits or modifiers, written without them", obj.name)
        return part, self._unmirrored(obj, frame)

    def _unmirrored(self, obj: Object, frame: Frame) -> Frame:
        """A prim cannot be mirrored, but a shape with a plane of symmetry can be turned to look so."""
        if not frame.is_mirrored:
            return frame
        points = _built_positions(obj.data)
        flips = _FLIPS[np.argsort(signed_scale(obj) > 0, kind="stable")]  # the user's own axis first
        for flip in flips:
            if same_points(points, points * flip):
                self.build.summary.add("Mirrored prims, turned instead; check their textures", obj.name)
                return frame.flipped(flip)
        self.build.summary.add("Mirrored prims that no turn can match, written unmirrored", obj.name)
        return frame.flipped(flips[0])

    def _sculpt(self, obj: Object, part: Part, frame: Frame) -> tuple[Part, Frame]:
        settings = obj.data.sculpt
        if settings.map is None:
            if not (part.sculpt and part.sculpt.asset):
                raise ShapeError("this sculpt has no map. Choose one in the Sculpt panel")
            return _mirrored_by_flag(part, part.sculpt, frame)
        baked = bake_object(self.context, obj)
        for note in baked.notes:
            self.build.summary.add(f"Sculpts of which {note}", obj.name)
        made = baked.sculpt
        key = self.pictures.imported_id(settings.map) if baked.is_unedited else ""
        key = key or self.pictures.add_new(
            settings.map.name, encode_map(replace(made, size=(1, 1, 1), center=ORIGIN))
        )
        frame = frame.flipped(np.sign(signed_scale(obj))).squared()  # the map holds any mirroring and shear
        part = part._replace(sculpt=Sculpt.of(key, made.stitching, made.mirror, made.invert))
        return part, Frame(frame.position + frame.axes @ made.center, frame.axes, np.array(made.size))

    def _upload(self, obj: Object, part: Part, frame: Frame) -> tuple[Part, Frame]:
        assert part.sculpt, "is_part has checked"
        if obj.modifiers or shape_checksum(meshes.read_positions(obj.data)) != source_of(obj).shape_checksum:
            self.build.summary.add("Meshes with hand edits or modifiers, written without them", obj.name)
        if part.sculpt.asset not in self.build.assets:
            self.build.assets |= held_assets(obj, is_mesh=True)
        return _mirrored_by_flag(part, part.sculpt, frame)

    def _texture_ids(self, faces: tuple[FaceSettings, ...]) -> tuple[FaceSettings, ...]:
        return tuple(
            face._replace(texture_id=self.pictures.texture_id(face.texture, face.texture_id))
            for face in faces
        )


def _built_positions(mesh: Mesh) -> np.ndarray:
    return prim_surface(volume_of(mesh), lod_of(mesh)).positions


def _mirrored_by_flag(part: Part, sculpt: Sculpt, frame: Frame) -> tuple[Part, Frame]:
    if frame.is_mirrored:
        sculpt, frame = sculpt.mirrored(), frame.flipped(_FLIPS[0])
    return part._replace(sculpt=sculpt), frame
