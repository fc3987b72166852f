"""Making the objects that hold an upload, and making their lower levels again."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....formats.linkset.model import Summary
from ....formats.upload import LEVEL_ENDINGS
from ....formats.upload.prims import MeshPrim
from ....geometry.frames import transform
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.face_settings import BLANK_FACE
from ...core import meshes
from ...core.scene import metres_per_unit
from ...core.text import MAX_NAME_BYTES, shortened
from .. import building, stored
from ..controls.upload import LEVELS
from ..faces.materials import Palette
from ..types import Object
from .choice import Made
from .links import levels_of
from .looks import Looks, Slot, for_slots
from .reading import high_checksum, is_as_made, mesh_checksum, own_frame, read_upload

_ENDINGS = dict(zip(LEVELS, LEVEL_ENDINGS[1:], strict=True))


def create_objects(context: Context, name: str, made: Made, error: float, shift: np.ndarray) -> list[Any]:
    """The high levels, then an Empty that holds them if there are several. `shift` (3,) is in metres."""
    palette, unit, highs, spare = Palette(), metres_per_unit(), [], set[Any]()
    for prim in made.prims:
        to_local = transform(np.eye(3) / unit, -prim.upload.middle / unit)
        mesh: Any = bpy.data.meshes.new(stem := shortened(prim.name, MAX_NAME_BYTES - len("_LOD2.001")))
        spare |= _fill(mesh, prim, prim.upload.high.moved(to_local), made, palette)
        high: Any = bpy.data.objects.new(stem, mesh)
        context.collection.objects.link(high)
        meshes.write_uvs(mesh, for_slots(prim.upload.high, _slots(high)).uvs.reshape(-1, 2))
        high.location, high.prim_version = (prim.upload.middle + shift) / unit, stored.VERSION
        high.mesh_upload.is_high, high.mesh_upload.error = True, error
        _add_levels(context, high, prim, to_local, [*LEVELS])
        highs.append(high)
    bpy.data.batch_remove([material for material in spare if not material.users])
    if len(highs) == 1:
        return highs
    holder: Any = bpy.data.objects.new(name, None)
    context.collection.objects.link(holder)
    holder.location, holder.mesh_upload.is_holder = highs[0].location, True
    for high in highs:
        high.parent, high.location = holder, high.location - holder.location
    return [*highs, holder]


def _fill(mesh: Any, prim: MeshPrim, high: Triangles, made: Made, palette: Palette) -> set[Any]:
    """A face that stands for a material of the user's shows that. Returns ours that are left over."""
    own = [made.own_materials.get(face) for face in prim.faces]
    faces = [
        BLANK_FACE._replace(glow=face.glow, fullbright=face.fullbright) if each else face
        for face, each in zip(prim.faces, own, strict=True)
    ]
    building.build(
        mesh, high.surface(), {f"FACE_{n}": "" for n in range(len(faces))}, faces, (1, 1, 1), palette
    )
    ours = mesh.materials[:]
    meshes.set_materials(mesh, [each or made_here for each, made_here in zip(own, ours, strict=True)])
    return {each for each in ours if not each.users}


def _slots(high: Object) -> list[Slot]:
    return Looks().slots(high, [slot.material for slot in high.material_slots])


def remake_levels(
    context: Context, highs: Sequence[Object], summary: Summary, show: Callable[[float], None]
) -> None:
    """Those that the user edited or chose stay, and get a line in `summary`."""
    plans: list[tuple[Any, MeshPrim, list[str]]] = []
    for high in highs:
        stored.require_editable(high)
        levels = levels_of(high)
        fields = [field for field, level in levels.items() if level is None or is_as_made(level)]
        for field in levels.keys() - fields:
            summary.add("Levels of your own, kept; clear one's field to have it made", levels[field].name)
        prim = read_upload(context, high, lambda _: show(len(plans) / len(highs)), fields)
        plans.append((high, prim, fields))
    for high, prim, fields in plans:
        old = [level for field, level in levels_of(high).items() if level and field in fields]
        for field in fields:
            setattr(high.mesh_upload, field, None)
        _remove_unless_shared(old)
        _add_levels(context, high, prim, np.linalg.inv(own_frame(high)[1]), fields)


def _remove_unless_shared(levels: list[Any]) -> None:
    """A duplicate of the high level may still point at them."""
    unused = [level for level in levels if level.users <= len(level.users_collection)]
    data = [level.data for level in unused]
    bpy.data.batch_remove(unused)
    building.remove_unused(data)


def _add_levels(
    context: Context, high: Any, prim: MeshPrim, to_local: np.ndarray, fields: Sequence[str]
) -> None:
    made: dict[str, Triangles] = dict(zip(LEVELS, (*prim.upload.levels[1:], prim.upload.shape), strict=True))
    made_from = high_checksum(context, high)
    high.mesh_upload.physics = prim.upload.physics
    for field in fields:
        name = shortened(high.name, MAX_NAME_BYTES - len("_LOD2")) + _ENDINGS[field]
        level: Any = bpy.data.objects.new(
            name, meshes.new_mesh(name, for_slots(made[field], _slots(high)).moved(to_local).surface())
        )
        for collection in high.users_collection:
            collection.objects.link(level)
        level.parent, level.hide_render, level.prim_version = high, True, stored.VERSION
        level.mesh_upload.checksum, level.mesh_upload.made_from = mesh_checksum(level), made_from
        setattr(high.mesh_upload, field, level)
        if field != "shape":
            dress(level, high)
        if level.visible_get():
            level.hide_set(True)


def dress(level: Object, high: Object) -> None:
    meshes.set_materials(level.data, [slot.material for slot in high.material_slots])
