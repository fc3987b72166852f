"""Applying a pasted parameter list to an object."""

import re
from typing import Any

import bpy

from ....formats.linkset.model import NO_ID, SCULPT_VOLUME, Build, Part, Sculpt
from ....formats.lsl.constants import UUID
from ....formats.lsl.reader import Pasted, SculptType
from ....geometry.prim.face_settings import ALL_SIDES, BLANK_FACE, DATA_MAPS
from ....geometry.prim.volume import Volume
from ...core.frames import scale_for
from ...model import edits
from ...model.faces.reading import face_shown
from ...model.faces.settings import change_face
from ...model.faces.store import faces_of
from ...model.kinds import has, has_faces, is_prim
from ...model.part.objects import read_part, write_part
from ...model.part.pictures import ImportedPictures
from ...model.prim import new_prim_mesh
from ...model.types import Object


def new_prim() -> Any:
    """A freshly rezzed box, not yet in the scene."""
    obj = bpy.data.objects.new("Prim", new_prim_mesh("Prim", Volume()))
    obj.scale = (0.5, 0.5, 0.5)
    return obj


def apply(obj: Object, pasted: Pasted) -> list[str]:
    """Change a prim or a sculpt, or raise an error and change nothing. Returns notes for the user."""
    notes, shape, part = list(pasted.notes), pasted.shape, read_part(obj)
    if pasted.size:
        part = part._replace(size=scale_for(obj, [max(side, 0.001) for side in pasted.size]))
    part = part._replace(**pasted.sections)
    if part.projector and "projector" in pasted.sections:
        picture = {field: getattr(part.projector, field) for field in ("texture", "texture_id")}
        picture = _with_images(picture, notes, "projector")
        part = part._replace(projector=part.projector._replace(**picture))
    if shape is not None and not (isinstance(shape, Volume) and is_prim(obj.data)):
        part = part._replace(faces=part.faces[:1] * 9)  # a sculpt has no other face
    if shape is None:
        write_part(obj, part)
    elif isinstance(shape, Volume):
        write_part(obj, part._replace(volume=shape, sculpt=None))
    else:
        _write_sculpt(obj, part, shape, notes)
    for number, values in pasted.faces:
        if values == {"animation": None}:  # which stops it on whichever face
            number = ALL_SIDES
        if ALL_SIDES <= number < len(faces_of(obj.data)):
            change_face(obj.data, number, **_with_images(_with_material(values, notes), notes))
        else:
            notes.append(f"The prim has no face {number}")
    edits.finish(obj.data)
    return list(dict.fromkeys(notes))


def _write_sculpt(obj: Object, part: Part, shape: SculptType, notes: list[str]) -> None:
    key = shape.map.lower() if re.fullmatch(UUID, shape.map) else NO_ID  # so that it goes back as it came
    image = _image_called(shape.map) if key == NO_ID else ImportedPictures(Build()).sculpt_map(key)
    if image is None and (image := has(obj.data, "sculpt", "map") or None):
        notes.append(f"The sculpt map {shape.map} is not in this file, so the sculpt keeps its own")
    elif image is None:
        notes.append(f"The sculpt map {shape.map} is not in this file, so a ball stands in. Choose the map")
    write_part(obj, part._replace(volume=SCULPT_VOLUME, sculpt=Sculpt.of(key, *shape[1:])))
    obj.data.sculpt.map = image


def _with_images(values: dict[str, Any], notes: list[str], owner: str = "face") -> dict[str, Any]:
    """`values` with the script's pictures turned into images of this file."""
    values, build = dict(values), Build()
    for field in [name for name in values if name.endswith("texture")]:
        name, key, kind = values[field], values[f"{field}_id"], field.removesuffix("_texture")
        if key and owner == "face" and kind in ("texture", "pbr_base"):
            values[field] = ImportedPictures(build).texture_name(key)
        elif key:
            values[field] = ImportedPictures(build).map_name(key, kind in DATA_MAPS)
        elif image := _image_called(name):
            values[field] = image.name_full
        elif name:
            notes.append(f'There is no image called "{name}", so the {owner} keeps its texture')
            del values[field], values[f"{field}_id"]
    notes += build.summary.lines()
    return values


def _with_material(values: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """A PBR material is looked for by its UUID among the faces, and by its name among the materials."""
    if not (name := values.get("pbr_id")):
        return values
    if re.fullmatch(UUID, name):
        faces = (face for mesh in list[Any](bpy.data.meshes) if has_faces(mesh) for face in faces_of(mesh))
        known = next((face for face in faces if face.pbr and face.pbr_id == name.lower()), BLANK_FACE)
        if not known.pbr:
            notes.append(f"The material {name} is not in this file, so the face shows its plain texture")
        return {"pbr": known.pbr, "pbr_id": name.lower(), "pbr_override": ""}
    pbr = face_shown(bpy.data.materials.get(name), BLANK_FACE).face.pbr
    if pbr and not pbr.metallic_roughness.channels:
        return {"pbr": pbr, "pbr_id": "", "pbr_override": ""}
    notes.append(f'There is no simple PBR material called "{name}", so the face keeps its own')
    return {}


def _image_called(name: str) -> Any:
    """An inventory name is a file's name without its ending."""
    return next(
        (image for image in bpy.data.images if name in (image.name, image.name.rpartition(".")[0]) and name),
        None,
    )
