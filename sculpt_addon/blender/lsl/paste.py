"""Applying a pasted parameter list to an object."""

import re
from typing import Any

import bpy

from ...errors import ShapeError
from ...formats.linkset.model import NO_ID, Build, Sculpt
from ...formats.lsl.constants import UUID
from ...formats.lsl.reader import Pasted, SculptType
from ...geometry.prim.face_settings import ALL_SIDES
from ...geometry.prim.volume import Volume
from .. import rebuild
from ..faces.settings import change_face, faces_of, has_faces
from ..linkset import stored
from ..linkset.pictures import ImportedPictures
from ..live import sharing
from ..live.state import generator_of, is_local
from ..prim.build import new_prim_mesh, set_volume
from ..sculpt import objects as sculpts


def can_take(obj: Any) -> bool:
    return (
        obj is not None and obj.type == "MESH" and generator_of(obj.data) is not None and has_faces(obj.data)
    )


def new_prim() -> Any:
    """A freshly rezzed box, not yet in the scene."""
    obj = bpy.data.objects.new("Prim", new_prim_mesh("Prim", Volume()))
    obj.scale = (0.5, 0.5, 0.5)
    return obj


def apply(obj: Any, pasted: Pasted) -> list[str]:
    """Change a prim or a sculpt, or raise an error and change nothing. Returns notes for the user."""
    notes = list(pasted.notes)
    if isinstance(pasted.shape, Volume) and obj.data.prim.is_prim:
        set_volume(obj, pasted.shape)
    else:
        _replace_mesh(obj, pasted.shape, notes)
    if pasted.size:
        obj.scale = [max(side, 0.001) for side in pasted.size]
    for number, values in pasted.faces:
        if ALL_SIDES <= number < len(faces_of(obj.data)):
            change_face(obj, number, **_with_image(values, notes))
        else:
            notes.append(f"The prim has no face {number}")
    return list(dict.fromkeys(notes))


def _replace_mesh(obj: Any, shape: Volume | SculptType, notes: list[str]) -> None:
    """Every face keeps the look of face 0, since a sculpt has no other."""
    old = obj.data
    if not is_local(old):
        raise ShapeError(f"{obj.name} is linked from another file. Make its mesh local first")
    if reason := rebuild.obstacle(old, old.prim_live.fingerprint):
        raise ShapeError(f"{obj.name}: {reason}. Choose Discard Edits in its panel, or use another prim")
    faces = faces_of(old)[:1]
    if isinstance(shape, Volume):
        mesh = new_prim_mesh(old.name, shape, faces * 9, obj.scale[:])
        _remember(obj, None)
    else:
        mesh = _sculpt_mesh(obj, shape, faces, notes)
    sharing.separate(obj)
    name = old.name
    old.user_remap(mesh)
    bpy.data.meshes.remove(old)
    mesh.name = name


def _sculpt_mesh(obj: Any, shape: SculptType, faces: Any, notes: list[str]) -> Any:
    is_key = bool(re.fullmatch(UUID, shape.map))
    image = ImportedPictures(Build()).sculpt_map(shape.map.lower()) if is_key else _image_called(shape.map)
    if image is None and obj.data.sculpt.is_sculpt and obj.data.sculpt.map:
        image = obj.data.sculpt.map
        notes.append(f"The sculpt map {shape.map} is not in this file, so the sculpt keeps its own")
    elif image is None:
        notes.append(f"The sculpt map {shape.map} is not in this file, so a ball stands in. Choose the map")
    if is_key or image is None:  # so that it goes back in-world as it came
        _remember(obj, Sculpt.of(shape.map.lower() if is_key else NO_ID, *shape[1:]))
    mesh = sculpts.new_sculpt_data(obj.data.name, sculpts.missing_map(*shape[1:]), None, faces=faces)
    mesh.sculpt.map = image
    return mesh


def _remember(obj: Any, sculpt: Sculpt | None) -> None:
    obj.linkset.stored = stored.part_json(
        stored.read_part(obj.linkset.stored)._replace(sculpt=sculpt, volume=None)
    )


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
        return values | {"texture": image.name}
    notes.append(f'There is no image called "{values["texture"]}", so the face keeps its texture')
    return {name: value for name, value in values.items() if not name.startswith("texture")}


def _image_called(name: str) -> Any:
    """An inventory name is a file's name without its ending."""
    return next(
        (image for image in bpy.data.images if name in (image.name, image.name.rpartition(".")[0]) and name),
        None,
    )
