"""Which of the scene's objects an export takes, and whether they are all of an imported file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context

from ....errors import FileError, naming
from ....formats.files import quick_digest
from ....formats.linkset.model import Original
from ...core import meshes
from ...core.frames import world_matrix
from ..kinds import has, has_faces, is_terrain
from ..types import Object
from . import attachments, originals, selection


class Scope(NamedTuple):
    objects: list[Object]
    left_behind: list[Object]
    starting_cubes: list[Object]  # which are in neither
    files: list[Original]  # that the scene's objects came from; `is_whole` if none is left behind
    regions: list[Original]  # those of them that are region archives, and of which something is taken


def scope_of(context: Context, use_selection: bool, whole_linksets: bool) -> Scope:
    everything: list[Any] = list(context.scene.objects)
    if use_selection:
        chosen: list[Any] = list(context.selected_objects)
    else:  # unticking a collection gets it out of the way, and must not take it out of its region
        imported = [obj for obj in everything if has(obj, "linkset", "original")]
        chosen = [*context.view_layer.objects, *imported]
    if whole_linksets:
        heads = {selection.head_of(obj) for obj in chosen if selection.can_link(obj)}
        chosen += [obj for obj in everything if selection.head_of(obj) in heads and selection.can_link(obj)]
    objects = selection.with_parts(chosen, context)
    taken = set(objects)
    left_behind = [obj for obj in everything if obj not in taken]
    files, in_part = originals.of_objects(everything), originals.keys_of(left_behind)
    for each in files:
        each.is_whole = each.key not in in_part
    keys = originals.keys_of(objects)
    regions = [each for each in files if each.kind == ".oar" and each.key in keys]
    cubes = [*filter(_is_starting_cube, objects)] if regions or any(map(is_terrain, objects)) else []
    return Scope([obj for obj in objects if obj not in cubes], left_behind, cubes, files, regions)


def _is_starting_cube(obj: Object) -> bool:
    """Untouched, it lies unseen under a region's south-west corner."""
    if obj.type != "MESH" or len(obj.data.vertices) != 8:
        return False
    is_plain = not (obj.parent or obj.modifiers or has_faces(obj.data) or has(obj, "linkset", "origin"))
    return (
        is_plain
        and np.array_equal(world_matrix(obj), np.eye(4))
        and bool((np.abs(meshes.read_array(obj.data.vertices, "co", 3)) == 1).all())
    )


def suited_to(scope: Scope, path: Path) -> Path:
    """A name to suggest in place of `path`. A simulator's console would end it at a space."""
    heads = {selection.head_of(obj) for obj in scope.objects if selection.can_link(obj) or is_terrain(obj)}
    if len(scope.regions) == 1 and scope.regions[0].is_whole:
        path = path.with_name(f"{Path(scope.regions[0].name).stem}-edited.oar")
    elif heads and not scope.regions and all(map(attachments.point_of, heads)):
        path = path.with_suffix(".iar")  # the one format that holds all of how a thing is worn
    return path.with_name(path.name.replace(" ", "_"))


def require_nothing_lost(path: Path, files: Sequence[Original]) -> None:
    """An imported file is replaced only by the whole of it, also if it has been renamed or copied."""
    if not (files and path.is_file() and path.stat().st_size):
        return
    with naming(path.name):
        digest = quick_digest(path)
    named = [each for each in files if each.name.casefold() == path.name.casefold() or each.digest == digest]
    if not named:
        return
    if not any(each.is_whole for each in named):
        raise FileError(
            f"{path.name} holds objects or land that are not selected, and they would be lost. "
            "Turn off Selected Only, or choose another name"
        )
    if all(each.left_out for each in named):
        raise FileError(
            f"{path.name} was imported without Contents, and they would be lost. Choose another name"
        )
