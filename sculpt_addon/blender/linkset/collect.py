"""From Blender's objects to a build, for the writers of XML, archives and scripts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...errors import ShapeError, naming
from ...formats.linkset.model import (
    ORIGIN,
    PLANT_CODES,
    PLANT_VOLUME,
    SCULPT_VOLUME,
    UNTURNED,
    Build,
    Extras,
    Flexi,
    Linkset,
    Part,
    Sculpt,
)
from ...formats.linkset.texture_entry import read_faces
from ...formats.sculpt_map import encode_map
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.sweep import prim_surface
from ...geometry.prim.volume import FLEXIBLE, STRAIGHT, Volume
from .. import meshes
from ..faces.materials import draws
from ..faces.settings import faces_of, has_faces
from ..live.build import is_edited
from ..prim.build import volume_of
from ..prim.stored import lod_of
from ..sculpt.baking import bake_object, signed_scale
from ..sculpt.properties import settings_of
from ..terrain.record import is_terrain
from . import names, selection, stored
from .frames import Frame, frame_of
from .pictures import ExportedPictures
from .regions import add_regions

_FLIPS = 1 - 2 * np.eye(3)


def collect_build(
    context: bpy.types.Context,
    objects: Iterable[bpy.types.Object],
    with_terrain: bool = False,
    show: Callable[[float], None] = lambda share: None,
    as_one: bool = False,
) -> Build:
    """An Empty among `objects` brings all its pieces. What cannot go in-world gets a line in the summary.

    With `as_one`, the root of the first linkset becomes the root of all.
    """
    context.view_layer.update()
    collector = _Collector(context)
    build = collector.build
    pieces, terrains = [], []
    for obj in selection.with_pieces(objects, context.scene):
        if selection.is_piece(obj):
            pieces.append(obj)
        elif with_terrain and is_terrain(obj):
            terrains.append(obj)
        elif obj.type not in {"EMPTY", "LIGHT", "CAMERA"} and not obj.linkset.is_water:
            build.summary.add("Objects that are neither prims nor sculpts, left out", obj.name)
    if not pieces and not terrains:
        raise ShapeError(
            "No prim, sculpt or linkset is selected. Select one; Fit Sculpt makes a sculpt of a mesh"
        )
    groups = selection.grouped(pieces)
    if as_one and len(groups) > 1:
        for head in groups:
            build.summary.add("Separate builds, which become one linkset", head.name)
        groups = {next(iter(groups)): [piece for members in groups.values() for piece in members]}
    for done, (head, members) in enumerate(groups.items()):
        show(done / len(groups))
        build.linksets.append(collector.linkset(head, members))
    if terrains:
        add_regions(context, build, terrains)
    return build


class _Collector:
    def __init__(self, context: bpy.types.Context) -> None:
        self.context = context
        self.build = Build()
        self.pictures = ExportedPictures(self.build)
        self._faces: dict[Any, tuple[FaceSettings, ...]] = {}  # these two by mesh
        self._volumes: dict[Any, tuple[Volume, bool, np.ndarray | None]] = {}
        self._draws = cache(draws)

    def linkset(self, head: Any, pieces: list[Any]) -> Linkset:
        parts, frames = zip(*map(self._part, pieces), strict=True)
        root = frames[0]
        placed = [
            part._replace(position=tuple(frame.position.tolist()), rotation=frame.rotation())
            for part, frame in zip(parts, (frame.within(root) for frame in frames), strict=True)
        ]
        placed[0] = placed[0]._replace(position=ORIGIN, rotation=UNTURNED)
        # In-world a linkset goes by its root's name.
        if head.type == "EMPTY" and len(pieces) > 1 and names.is_renamed(head):
            placed[0] = placed[0]._replace(name=names.in_world_name(head))
        return Linkset(tuple(placed), tuple(root.position.tolist()), root.rotation())

    def _part(self, obj: Any) -> tuple[Part, Frame]:
        kept = stored.read_part(obj.linkset.stored)
        shape = self._sculpt if settings_of(obj) else self._prim if obj.data.prim.is_prim else self._upload
        with naming(obj.name):
            part = Part(
                name=names.in_world_name(obj),
                description=obj.linkset.description,
                faces=self._faces_of(obj.data),
                flexi=_flexi(obj.linkset.flexi),
                extras=kept.extras,
            )
            if obj.data.is_editmode and not settings_of(obj):
                raise ShapeError("it is in Edit Mode, where its edits cannot be checked. Leave that first")
            part, frame = shape(obj, part, frame_of(obj), kept)
        if frame.is_sheared:
            self.build.summary.add("Prims sheared by an uneven scale, written square", obj.name)
        shown = zip((slot.material for slot in obj.material_slots), part.faces, strict=False)
        if any(material and not self._draws(material, face) for material, face in shown):
            self.build.summary.add("Materials of your own, written as the Faces panel has them", obj.name)
        return part._replace(size=tuple(frame.size.tolist())), frame.squared()

    def _prim(self, obj: Any, part: Part, frame: Frame, kept: stored.Stored) -> tuple[Part, Frame]:
        if obj.data not in self._volumes:
            edited = is_edited(obj.data)
            self._volumes[obj.data] = volume_of(obj.data), edited, _applied(obj.data) if edited else None
        volume, edited, applied = self._volumes[obj.data]
        if applied is not None:
            frame, edited = frame.holding(applied), False
        if edited or obj.modifiers or obj.data.shape_keys:
            self.build.summary.add("Prims with hand edits or modifiers, written without them", obj.name)
        if bool(part.flexi) != kept.had_flexi and volume.path_curve in (STRAIGHT, FLEXIBLE):
            volume = volume._replace(path_curve=FLEXIBLE if part.flexi else STRAIGHT)
        if kept.extras.pcode in PLANT_CODES and kept.volume:
            if volume == PLANT_VOLUME:
                volume, part = kept.volume, part._replace(faces=read_faces(kept.extras.texture_entry))
            else:  # the stand-in has been made into something else
                part = part._replace(extras=Extras())
        unknown = kept.sculpt if kept.volume is None else None
        return part._replace(volume=volume, sculpt=unknown), self._unmirrored(obj, frame)

    def _unmirrored(self, obj: Any, frame: Frame) -> Frame:
        """A prim cannot be mirrored, but a shape with a plane of symmetry can be turned to look so."""
        if not frame.is_mirrored:
            return frame
        points = _built_positions(obj.data)
        flips = _FLIPS[np.argsort(signed_scale(obj) > 0, kind="stable")]  # the user's own axis first
        for flip in flips:
            if _same_points(points, points * flip):
                self.build.summary.add("Mirrored prims, turned instead; check their textures", obj.name)
                return frame.flipped(flip)
        self.build.summary.add("Mirrored prims that no turn can match, written unmirrored", obj.name)
        return frame.flipped(flips[0])

    def _sculpt(self, obj: Any, part: Part, frame: Frame, kept: stored.Stored) -> tuple[Part, Frame]:
        settings = settings_of(obj)
        part = part._replace(volume=kept.volume or SCULPT_VOLUME, faces=part.faces[:1])
        if settings.map is None:
            if kept.sculpt is None:
                raise ShapeError("this sculpt has no map. Choose one in the Sculpt panel")
            sculpt = Sculpt.of(kept.sculpt.asset, settings.stitching, settings.mirror, settings.invert)
            return _mirrored_by_flag(part, sculpt, frame)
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

    def _upload(self, obj: Any, part: Part, frame: Frame, kept: stored.Stored) -> tuple[Part, Frame]:
        assert kept.sculpt, "is_piece has checked"
        if obj.modifiers or stored.shape_checksum(obj.data) != kept.shape_checksum:
            self.build.summary.add("Meshes with hand edits or modifiers, written without them", obj.name)
        if kept.sculpt.asset not in self.build.assets:
            self.build.assets |= stored.held_assets(obj, is_mesh=True)
        return _mirrored_by_flag(part._replace(volume=kept.volume or Volume()), kept.sculpt, frame)

    def _faces_of(self, data: Any) -> tuple[FaceSettings, ...]:
        if data not in self._faces:
            faces = (
                faces_of(data) if isinstance(data, bpy.types.Mesh) and has_faces(data) else (FaceSettings(),)
            )
            self._faces[data] = tuple(
                face._replace(texture_id=self.pictures.texture_id(face.texture, face.texture_id))
                for face in faces
            )
        return self._faces[data]


def _built_positions(mesh: Any) -> np.ndarray:
    return prim_surface(volume_of(mesh), lod_of(mesh)).positions


def _applied(mesh: Any) -> np.ndarray | None:
    """(3, 4): the transform that has moved all of a prim's vertices, as Apply Scale and Set Origin do."""
    built, now = _built_positions(mesh), meshes.read_positions(mesh)
    if built.shape != now.shape or np.allclose(built, now, 0, 1e-6):
        return None
    built = np.column_stack([built, np.ones(len(built))]).astype(float)
    matrix = np.linalg.lstsq(built, now, rcond=None)[0]
    fits = np.allclose(built @ matrix, now, 1e-6, 1e-5 * np.ptp(now, axis=0).max())
    return matrix.T if fits and np.linalg.matrix_rank(matrix[:3]) == 3 else None


def _flexi(settings: Any) -> Flexi | None:
    if not settings.enabled:
        return None
    return Flexi._make(getattr(settings, name) for name in Flexi._fields)._replace(force=settings.force[:])


def _mirrored_by_flag(part: Part, sculpt: Sculpt, frame: Frame) -> tuple[Part, Frame]:
    if frame.is_mirrored:
        sculpt, frame = sculpt.mirrored(), frame.flipped(_FLIPS[0])
    return part._replace(sculpt=sculpt), frame


def _same_points(first: np.ndarray, second: np.ndarray) -> bool:
    def cells(points: np.ndarray) -> np.ndarray:
        return np.unique(np.rint(points * 997.3), axis=0)  # round values miss the walls of these cells

    return np.array_equal(cells(first), cells(second))
