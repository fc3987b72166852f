"""Applying a pasted parameter list to an object."""

import re
from typing import Any

import bpy

from ....formats.linkset.model import NO_ID, SCULPT_VOLUME, Build, Part, Sculpt
from ....formats.lsl.constants import UUID
from ....formats.lsl.reader import Pasted, SculptType
from ....geometry.prim.face_settings import ALL_SIDES
from ....geometry.prim.volume import Volume
from ...core.frames import scale_for
from ...model import edits
from ...model.faces.settings import change_face
from ...model.faces.store import faces_of
from ...model.kinds import has, is_prim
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
    if not (isinstance(shape, Volume) and is_prim(obj.data)):
        part = part._replace(faces=part.faces[:1] * 9)  # a sculpt has no other face
    if isinstance(shape, Volume):
        write_part(obj, part._replace(volume=shape, sculpt=None))
    else:
        _write_sculpt(obj, part, shape, notes)
    for number, values in pasted.faces:
        if ALL_SIDES <= number < len(faces_of(obj.data)):
            change_face(obj.data, number, **_with_image(values, notes))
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


def _with_image(values: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """`values` with the script's texture turned into an image of this file."""
    if key := values.get("texture_id"):
        build = Build()
        name = ImportedPictures(build).texture_name(key)
        notes += build.summary.lines()
        return values | {"texture": name}
    if not values.get("texture"):
        return values
    if image := _image_called(values["texture"]):
        return values | {"texture": image.name_full}
    notes.append(f'There is no image called "{values["texture"]}", so the face keeps its texture')
    return {name: value for name, value in values.items() if not name.startswith("texture")}


def _image_called(name: str) -> Any:
    """An inventory name is a file's name without its ending."""
    return next(
        (image for image in bpy.data.images if name in (image.name, image.name.rpartition(".")[0]) and name),
        None,
    )
