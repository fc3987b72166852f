"""One object as the scene shows it, in the terms of a prim."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....formats.linkset.face_fields import has_one_animation
from ....formats.linkset.model import ORIGIN, PLANT_CODES, Build, Part, Sculpt
from ....formats.sculpt_map import encode_map
from ....geometry.frames import Frames, fitted_transforms, transform
from ....geometry.prim.mirror import FLIP_X
from ....geometry.prim.refit import Corners, Faces, Refit, corner_order, refitted, resized
from ....geometry.prim.sweep import prim_surface
from ....geometry.sculpt.rounding import Baked
from ...core import meshes
from ..effects.droop import droop_of
from ..faces.reading import face_shown
from ..faces.sizes import is_same_size, resized_mesh, shown_size
from ..kinds import is_prim, is_sculpt
from ..live import built_checksum, is_edited
from ..part.mirror import VISIBLE_ERROR, flagged_image, prim_image
from ..part.objects import read_part
from ..part.pictures import ExportedPictures
from ..part.source import held_assets, shape_checksum, source_of
from ..sculpt.baking import bake_object, faces_on_map
from ..types import Object
from ..volumes import lod_of, volume_of
from .copies import Copies, has_other_modifiers, without

_FLIP_X = transform(FLIP_X)
# What no prim can show, and how it is written where a mesh cannot take the prim's place.
_SLANTED = "Prims slanted by an uneven scale", "square"
_UNMATCHED = "Mirrored prims that no prim can match", "unmirrored"
_MISPLACED = "Prims that cannot place their textures as they are shown", "as near as they can"


class Shown(NamedTuple):
    """An object, or one copy of it."""

    obj: Object
    copies: Copies | None  # what its modifiers make, if it has any
    matrix: np.ndarray  # (4, 4) in metres
    size: tuple[float, ...]
    is_mirrored: bool
    is_sheared: bool

    def holding(self, inner: np.ndarray) -> "Shown":
        """For what the transform `inner` (4, 4) places in it."""
        frames = Frames.of((matrix := self.matrix @ inner)[None])
        size, is_mirrored, is_sheared = (
            frames.sizes[0].tolist(),
            frames.are_mirrored[0],
            frames.are_sheared[0],
        )
        return Shown(self.obj, self.copies, matrix, tuple(size), bool(is_mirrored), bool(is_sheared))


class NeedsMesh(Exception):
    """The object shows what its settings or its asset cannot."""


class PartReader:
    """Puts the parts' assets in the build, and what cannot go in-world in its summary."""

    def __init__(self, context: Context, build: Build, may_make_meshes: bool = False) -> None:
        self.context, self.build, self.may_make_meshes = context, build, may_make_meshes
        self.pictures = ExportedPictures(build)
        self._bakes: dict[object, tuple[Baked, str]] = {}
        self._face_shown, self._with_ids = cache(face_shown), cache(self._texture_ids)
        self._resized = cache(resized)

    def read(self, shown: Shown) -> tuple[Part, Shown]:
        """`read_part`, with what the scene shows besides, and the unmirrored place where it then belongs."""
        obj, data = shown.obj, shown.obj.data
        shape = self._prim if is_prim(data) else self._sculpt if is_sculpt(data) else self._upload
        if data.is_editmode and not is_sculpt(data):
            raise ShapeError("it is in Edit Mode, where its edits cannot be checked. Leave that first")
        part, shown = shape(shown, read_part(obj))
        if shown.is_sheared:
            self._fall_short(_SLANTED, obj, part)
        # A matrix's rounding is no reason to change a size.
        size = part.size if is_same_size(part.size, shown.size, 1e-6) else shown.size
        return self.with_ids(part._replace(size=size), obj), shown

    def with_ids(self, part: Part, obj: Object) -> Part:
        """For its pictures."""
        if projector := part.projector:
            key = self.pictures.texture_id(projector.texture, projector.texture_id)
            part = part._replace(projector=projector._replace(texture_id=key))
        if not has_one_animation(part.faces):
            self._note("Prims with several animated faces, of which only all or one can be", obj)
        return part._replace(faces=self._with_ids(part.faces))

    def _prim(self, shown: Shown, part: Part) -> tuple[Part, Shown]:
        obj, mesh = shown.obj, shown.obj.data
        is_plant = part.extras.pcode in PLANT_CODES  # whose faces are not those of its stand-in
        faces, error, is_lost = part.faces, 0.0, False
        if is_edited(mesh):
            shown, (faces, error), is_lost = self._edited(shown, faces)
        elif not is_plant:
            if _has_planar(faces) and not is_same_size(mapped := shown_size(obj), shown.size):
                faces, error = self._resized(part.volume, faces, mapped, shown.size)
            faces = self._with_materials(obj, faces)
        if is_lost or mesh.shape_keys or (shown.copies and has_other_modifiers(obj, shown.copies)):
            if self.may_make_meshes and not is_plant:
                raise NeedsMesh
            self._note("Prims with hand edits or modifiers, written without them", obj)
        if not is_plant:
            part = part._replace(faces=faces)
        if shown.is_mirrored:
            axis = int(np.argmin(np.sign(obj.scale)))  # the user's own, so that it is turned as they see it
            if image := prim_image(part, axis, shown.size):
                part, error = image.part, max(error, image.error)
            elif not is_plant:  # which the viewer grows afresh
                self._fall_short(_UNMATCHED, obj, part)
            shown = shown.holding(transform(image.reflection) if image else _FLIP_X)
        if error > VISIBLE_ERROR:
            self._fall_short(_MISPLACED, obj, part)
        return part, shown

    def _edited(self, shown: Shown, faces: Faces) -> tuple[Shown, Refit, bool]:
        """Takes an applied transform, moved UVs and reassigned materials. Tells whether more was done."""
        obj, mesh = shown.obj, shown.obj.data
        shape = volume_of(mesh), lod_of(mesh)
        built, now = prim_surface(*shape), meshes.read_surface(mesh)
        moves = fitted_transforms(built.positions, now.positions)
        if moves is None or len(moves) != 1:
            return shown, Refit(self._with_materials(obj, faces)), True
        shown = shown.holding(moves[0])
        order = corner_order(built, now)
        if order is None or now.uvs is None:
            return shown, Refit(self._with_materials(obj, faces)), True
        corners, slots = Corners.of(*shape), now.corner_numbers()[order]
        faces, error = refitted(corners, faces, shown.size, now.uvs[order])
        counts = [np.bincount(slots[corners.numbers == n], minlength=1) for n in range(len(faces))]
        is_split = any(np.count_nonzero(each) > 1 for each in counts)
        faces = self._with_materials(obj, faces, [int(each.argmax()) for each in counts])
        return shown, Refit(faces, error), is_split

    def _sculpt(self, shown: Shown, part: Part) -> tuple[Part, Shown]:
        if shown.obj.data.sculpt.map is None:
            if not (part.sculpt and part.sculpt.asset):
                raise ShapeError("this sculpt has no map. Choose one in the Sculpt panel")
            return self._mirrored_by_flag(shown, part)
        stretch = np.diag(shown.size)
        if shown.is_sheared:  # which the map can hold
            stretch = Frames.of(shown.matrix[None]).squared().axes[0].T @ shown.matrix[:3, :3]
        baked, key = self._baked(shown, stretch)
        made, box = baked.sculpt, None
        for note in baked.notes:
            self._note(f"Sculpts of which {note}", shown.obj)
        if not baked.is_unedited:
            box = np.linalg.pinv(transform(stretch)) @ transform(np.diag(made.size), np.array(made.center))
        part = part._replace(sculpt=Sculpt.of(key, made.stitching, made.mirror, made.invert))
        part, shown = self._mirrored_by_flag(shown, part, box)
        return part._replace(faces=faces_on_map(baked, part.faces)), shown

    def _baked(self, shown: Shown, stretch: np.ndarray) -> tuple[Baked, str]:
        """With the map's id. Sculpts that show one map as it is are baked once, whatever their sizes."""
        obj, data, settings = shown.obj, shown.obj.data, shown.obj.data.sculpt
        own = obj, stretch.round(6).tobytes()
        shared: object = own
        if obj.type == "MESH" and obj.mode == "OBJECT" and not (shown.is_sheared or shown.copies):
            flags = settings.stitching, settings.mirror, settings.invert, settings.lod
            if built_checksum(data) and not (data.shape_keys or data.is_editmode or is_edited(data)):
                shared = built_checksum(data), settings.map, flags
        if known := self._bakes.get(shared) or self._bakes.get(own):
            return known
        with without(shown.copies.makers if shown.copies else []):
            baked = bake_object(self.context, obj, stretch=stretch)
        key = self.pictures.imported_id(settings.map) if baked.is_unedited else ""
        key = key or self.pictures.add_new(
            settings.map.name, encode_map(replace(baked.sculpt, size=(1, 1, 1), center=ORIGIN))
        )
        self._bakes[shared if baked.is_unedited else own] = baked, key
        return baked, key

    def _upload(self, shown: Shown, part: Part) -> tuple[Part, Shown]:
        assert part.sculpt, "is_part has checked"
        obj = shown.obj
        is_modified = (
            obj.data.shape_keys
            or is_edited(obj.data)
            or (shown.copies and has_other_modifiers(obj, shown.copies))
        )
        if is_modified or shape_checksum(meshes.read_positions(obj.data)) != source_of(obj).shape_checksum:
            if self.may_make_meshes:
                raise NeedsMesh
            self._note("Meshes with hand edits or modifiers, written without them", obj)
        if part.sculpt.asset not in self.build.assets:
            self.build.assets |= held_assets(obj, is_mesh=True)
        return self._mirrored_by_flag(shown, part)

    def _mirrored_by_flag(
        self, shown: Shown, part: Part, box: np.ndarray | None = None
    ) -> tuple[Part, Shown]:
        """Finish a sculpt or a mesh. `box` (4, 4) places a new map's unit cube among the vertices."""
        assert part.sculpt
        obj, faces = shown.obj, part.faces
        shown = shown if box is None else shown.holding(box)
        if _has_planar(faces) and (box is not None or not is_same_size(shown_size(obj), shown.size)):
            faces, error = resized_mesh(obj.data, faces, shown_size(obj), shown.size, box)
            if error > VISIBLE_ERROR:
                self._note("Planar textures of sculpts and meshes, placed as near as they can", obj)
        faces = self._with_materials(obj, faces)
        part = part._replace(faces=faces)
        return (flagged_image(part).part, shown.holding(_FLIP_X)) if shown.is_mirrored else (part, shown)

    def _with_materials(self, obj: Object, faces: Faces, slots: Sequence[int] = ()) -> Faces:
        """`slots` has each face's material slot, if that is not its number."""
        materials = [slot.material for slot in obj.material_slots]
        if not materials:
            return faces
        materials += materials[-1:] * (max(len(faces), *slots, 0) + 1 - len(materials))  # as Blender draws it
        chosen = [materials[slot] for slot in slots] or materials
        shown, are_whole = zip(*map(self._face_shown, chosen, faces), strict=True)
        if not all(are_whole):
            self._note("Materials that a prim cannot show, written as their nearest colour and picture", obj)
        return shown

    def _fall_short(self, shortfall: tuple[str, str], obj: Object, part: Part) -> None:
        """Ask for a mesh, unless that would lose more than it gains."""
        kind, otherwise = shortfall
        if self.may_make_meshes and not (droop_of(obj) or _is_stand_in(obj, part)):
            self._note(f"{kind}, written as meshes", obj)
            raise NeedsMesh
        self._note(f"{kind}, written {otherwise}", obj)

    def _texture_ids(self, faces: Faces) -> Faces:
        return tuple(map(self.pictures.with_ids, faces))

    def _note(self, kind: str, obj: Object) -> None:
        self.build.summary.add(kind, obj.name)


def _is_stand_in(obj: Object, part: Part) -> bool:
    """For a plant, or for an asset that the imported file lacked and a grid may have."""
    if is_sculpt(obj.data):
        return obj.data.sculpt.map is None
    if is_prim(obj.data):
        return part.extras.pcode in PLANT_CODES
    return meshes.triangle_count(obj.data) > len(obj.data.polygons)  # a mesh asset has only triangles


def _has_planar(faces: Faces) -> bool:
    return "PLANAR" in [face.mapping for face in faces]
