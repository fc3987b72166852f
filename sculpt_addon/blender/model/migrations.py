"""Bringing what earlier releases stored up to `stored.VERSION`.

Blocks from a library are migrated in memory, each time that it is read. Version 1 is that of 0.1.0.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy

from ...geometry.prim.face_settings import FaceSettings
from ..core.scene import is_local
from .kinds import has, has_faces, is_loop, is_piece
from .stored import VERSION
from .types import Material, Object


def migrate(data: bpy.types.BlendData) -> None:
    blocks: list[Any] = [*data.materials, *data.meshes, *data.objects]
    if not (outdated := list(filter(is_outdated, blocks))):
        return
    _part_twins([obj for obj in list[Any](data.objects) if _may_part(obj)], outdated)
    for block in outdated:
        if block.prim_version < 2 and isinstance(block, bpy.types.Material):
            _look_as_json(block)  # type: ignore[arg-type]
        if block.prim_version < 2 and is_loop(block):
            _mark_loop(block, data.objects)
        if block.prim_version < 2 and has(block, "linkset", "stored"):
            _take_extra_params(block)
        block.prim_version = VERSION


def is_outdated(block: Any) -> bool:
    if isinstance(block, bpy.types.Object) and block.prim_import and _may_part(block):  # type: ignore[attr-defined, arg-type]
        return True
    return getattr(block, "prim_version", VERSION) < VERSION and bool(
        has_faces(block)
        or is_loop(block)
        or has(block, "prim_face", "look")
        or has(block, "linkset", "stored")
    )


def _may_part(obj: Object) -> bool:
    """A library's twins cannot be edited, nor given local meshes. They part once they are made local."""
    return obj.type == "MESH" and is_local(obj) and is_local(obj.data)


def _part_twins(objects: Iterable[Object], outdated: list[Any]) -> None:
    """An import gave alike prims one mesh, and each a mark. A linked duplicate has its original's mark."""
    users: dict[Any, dict[str, list[Object]]] = defaultdict(lambda: defaultdict(list))
    for obj in objects:
        if has(obj.data, "prim_live", "is_shared"):
            users[obj.data][obj.prim_import].append(obj)
        obj.property_unset("prim_import")
    for mesh, by_mark in users.items():
        for twins in list(by_mark.values())[1:]:
            outdated.append(copy := mesh.copy())
            copy.name = twins[0].name
            for obj in twins:
                obj.data = copy


def _look_as_json(material: Material) -> None:
    """It was a row of eight numbers."""
    from .faces.materials import look_text

    red, green, blue, *rest = map(float, material.prim_face.look.split())
    values: Any = dict(zip(("alpha", "shiny", "fullbright", "bump", "glow"), rest, strict=True))
    material.prim_face.look = look_text(FaceSettings(color=(red, green, blue), **values))


def _take_extra_params(obj: Object) -> None:
    """Lights, projectors and the ids of PBR materials were passed on unread."""
    from ...formats.linkset.extra_params import read_extra_params, read_pbr_ids
    from .faces import store
    from .part.source import source_of
    from .sections import write_section

    data = source_of(obj).extras.extra_params
    params, ids = read_extra_params(data), read_pbr_ids(data)
    for section in ("light", "projector"):
        if record := getattr(params, section):
            write_section(obj, section, record)
            obj.linkset.is_followed = True
    if ids and has_faces(obj.data):
        faces = [face._replace(pbr_id=ids.get(n, "")) for n, face in enumerate(store.faces_of(obj.data))]
        images = {entry.image.name_full: entry.image for entry in obj.data.prim_faces.entries if entry.image}
        store.write_entries(obj.data, store.entries_for(obj.data, faces), images)


def _mark_loop(loop: Object, objects: Iterable[Any]) -> None:
    """Loops had no key, and pieces did not note which of their modifiers came from the source."""
    from .loop import patterns

    settings = loop.prim_loop
    patterns.renew_key(settings)
    for pattern in patterns.patterns_of(settings):
        if pattern.source:
            pattern.dressing = patterns.object_checksum(pattern.source)
        pattern.mesh.prim_loop_member = True
        if settings.is_behind:  # it was saved in the middle of a drag
            pattern.stamp = ""
    for piece in (obj for obj in objects if obj.parent == loop and is_piece(obj)):
        piece.prim_loop_piece.copied = getattr(patterns.pattern_of(piece), "dressing", "")
    settings.property_unset("is_behind")
