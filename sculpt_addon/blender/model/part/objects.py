"""The one way in and out of the scene: `write_part` and `read_part`.

A part's place and turn are left out, since they are measured within its linkset.
"""

import json

from ....formats.linkset.model import PLANT_CODES, PLANT_VOLUME, SCULPT_VOLUME, Build, Extras, Part, Sculpt
from ....formats.linkset.texture_entry import read_faces
from ....geometry.prim.face_settings import BLANK_FACE
from ....geometry.prim.roles import face_roles
from ....geometry.prim.volume import FLEXIBLE, STRAIGHT, Volume
from .. import building, live
from ..controls.part import SECTIONS
from ..effects.showing import show_section
from ..faces.settings import set_faces
from ..faces.store import faces_of
from ..kinds import has, has_faces, is_part, is_prim, is_sculpt
from ..prim import set_volume
from ..sculpt.objects import rebuild_sculpt
from ..sections import read_sections, write_section
from ..stored import require_editable
from ..types import Object
from ..volumes import volume_of
from . import names
from .shapes import Shapes
from .source import PHYSICS, keep_origin, keep_source, origin_of, source_of


def read_part(obj: Object) -> Part:
    """As its settings have it, whatever was done to the mesh by hand. Textures go by their images' names."""
    data, source = obj.data, source_of(obj)
    part = Part(
        names.in_world_name(obj),
        size=obj.scale[:],
        faces=faces_of(data) if has_faces(data) else (BLANK_FACE,),
        description=has(obj, "linkset", "description") or "",
        extras=source.extras,
        origin=origin_of(obj),
        **{field: value for field, name in PHYSICS.items() if (value := has(obj, "linkset", name))},
        **read_sections(obj),
    )
    if is_sculpt(data):
        settings = data.sculpt
        key = (
            has(settings.map, "linkset", "asset_id")
            if settings.map
            else source.sculpt and source.sculpt.asset
        )
        sculpt = Sculpt.of(key or "", settings.stitching, settings.mirror, settings.invert)
        return part._replace(volume=source.volume or SCULPT_VOLUME, sculpt=sculpt)
    if not is_prim(data):
        return part._replace(volume=source.volume or Volume(), sculpt=source.sculpt)
    volume = volume_of(data)
    if source.extras.pcode in PLANT_CODES and source.volume:
        if volume == PLANT_VOLUME:
            return part._replace(volume=source.volume, faces=read_faces(source.extras.texture_entry))
        part = part._replace(extras=Extras())  # the stand-in has been made into something else
    if bool(part.flexi) != source.had_flexi and volume.path_curve in (STRAIGHT, FLEXIBLE):
        volume = volume._replace(path_curve=FLEXIBLE if part.flexi else STRAIGHT)
    part = part._replace(volume=volume, sculpt=source.sculpt if source.volume is None else None)
    if part.origin and (text := obj.prim_former_sides):
        former = json.loads(text)
        return part._replace(sides=tuple(former.get(role, role) for role in face_roles(volume)))
    return part


def write_part(obj: Object, part: Part, shapes: Shapes | None = None) -> None:
    """Make a mesh object show `part`. What does not differ is left alone, so a side keeps its settings.

    If that would lose the user's work, nothing changes and ShapeError says why. `shapes` has the assets.
    """
    old = read_part(obj) if is_part(obj) else None
    if shapes and (projector := part.projector) and not projector.texture:
        part = part._replace(
            projector=projector._replace(texture=shapes.pictures.map_name(projector.texture_id))
        )
    if old is None or not _is_same_kind(old.sculpt, part.sculpt):
        _replace_mesh(obj, part, shapes, old)
    else:
        _change_mesh(obj, part, old)
    if old is None or old.size != part.size:
        obj.scale = part.size
    if old is None or old.name != part.name:
        obj.linkset.prim_name = part.name
        if names.is_renamed(obj):
            obj.name = names.shown(part.name)
    if part.description != (old.description if old else ""):
        obj.linkset.description = part.description
    before = old or Part("")
    if part.origin != before.origin:
        keep_origin(obj, part.origin)
    if part.origin and part.sides != before.sides:  # by which an export finds each face's media in the file
        moved = {
            role: had for role, had in zip(face_roles(part.volume), part.sides, strict=False) if role != had
        }
        obj.prim_former_sides = json.dumps(moved) if moved else ""
    if old and part.extras.reflection != old.extras.reflection:
        keep_source(obj, source_of(obj)._replace(extras=part.extras))
    for field, name in PHYSICS.items():
        if getattr(part, field) != getattr(before, field):
            setattr(obj.linkset, name, getattr(part, field))
    for section in SECTIONS:
        if getattr(part, section) != getattr(old, section, None):
            write_section(obj, section, getattr(part, section))
    if old and old.flexi and part.flexi and (old.volume, old.sculpt) != (part.volume, part.sculpt):
        show_section(obj, "flexi")  # only a straight path bends


def _is_same_kind(old: Sculpt | None, new: Sculpt | None) -> bool:
    """Both prims, the same uploaded mesh, or sculpts of one map."""
    return old == new or bool(old and new and old.stitching and new.stitching and old.asset == new.asset)


def _replace_mesh(obj: Object, part: Part, shapes: Shapes | None, old: Part | None) -> None:
    before = obj.data
    if old:
        require_editable(before)
        live.require_no_obstacle(before)
    shapes = shapes or Shapes(Build(), by_look=has(before, "prim_faces", "is_named_by_look"))
    mesh, source = shapes.take(obj.name, part)
    if old:
        name = before.name
        before.user_remap(mesh)  # linked duplicates follow
        building.remove_unused([before])
        mesh.name = name
    else:
        obj.data = mesh
    keep_source(obj, source)
    if part.sculpt and part.sculpt.is_mesh:
        obj.linkset.is_upload = True


def _change_mesh(obj: Object, part: Part, old: Part) -> None:
    mesh, faces = obj.data, None if part.faces == old.faces else part.faces
    if part.sculpt and part.sculpt != old.sculpt:
        require_editable(mesh)
        live.require_no_obstacle(mesh)
        settings, sculpt = mesh.sculpt, part.sculpt
        settings.start(
            settings.map, sculpt.stitching, sculpt.mirror, sculpt.invert, settings.lod, settings.build
        )
        rebuild_sculpt(mesh)
    if is_prim(mesh) and part.volume not in (old.volume, volume_of(mesh)):
        set_volume(mesh, part.volume, faces, part.size)
        if (source := source_of(obj)).had_flexi != (is_flexible := part.volume.path_curve == FLEXIBLE):
            keep_source(obj, source._replace(had_flexi=is_flexible))
    elif faces is not None or (
        part.size != old.size and has(mesh, "prim_faces", "has_planar") and mesh.users == 1
    ):
        set_faces(mesh, faces or faces_of(mesh), part.size)
