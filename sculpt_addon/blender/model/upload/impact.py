"""The land impact of objects in the scene. All of it is quick enough for a panel, and writes nothing."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....errors import PrimwrightError
from ....formats.linkset import kept
from ....formats.linkset.mesh_asset import read_contents
from ....formats.linkset.mesh_writer import write_mesh_asset
from ....geometry.prim.face_settings import FaceSettings, has_material
from ....geometry.upload.impact import SERVER_WEIGHT, Contents, Impact, summed
from ....geometry.upload.levels import given_level
from ....geometry.upload.model import Upload
from ....geometry.upload.physics import given_shape
from ....geometry.upload.prim_impact import prim_impact, sculpt_impact
from ...core.frames import world_size
from ...core.surfaces import SURFACE_TYPES
from ..faces.store import faces_of
from ..kinds import has, has_faces, is_companion, is_prim, is_sculpt
from ..linkset import originals
from ..part.source import held_assets, source_of
from ..types import Object
from ..volumes import volume_of
from .kept_figures import recalled
from .links import is_high, levels_of
from .reading import read_levels, stale_levels

_UNKNOWN = Impact(0, 0, SERVER_WEIGHT, True)


class Figures(NamedTuple):
    """Of an upload, measured in its high level's own space."""

    # Of the four levels and the physics shape; None for one that is yet to be made.
    triangles: list[int | None]
    size: np.ndarray
    physics_shape: str
    contents: Contents
    is_stale: bool


def land_impact(objects: Iterable[Object]) -> Impact:
    """Of the parts of one linkset. An ordinary mesh has no asset yet, so it counts as the least."""
    parts = [obj for obj in objects if obj.type in SURFACE_TYPES and not is_companion(obj)]
    levels = {level for obj in filter(is_high, parts) for level in levels_of(obj).values()}
    parts = [obj for obj in parts if obj not in levels]
    if all(map(_is_counted_singly, parts)):
        return Impact(0, 0, len(parts))
    return summed(map(_impact_of, parts))


def _is_counted_singly(obj: Object) -> bool:
    """Prims and sculpts count 1 each until their linkset has a mesh, a material or another shape type."""
    if not (is_prim(obj.data) or is_sculpt(obj.data)) or _physics_shape(obj) != "PRIM":
        return False
    return not (has_faces(obj.data) and any(map(_has_material, faces_of(obj.data))))


def _has_material(face: FaceSettings) -> bool:
    return bool(face.material_id or face.pbr or face.pbr_id or has_material(face))


def _physics_shape(obj: Object) -> str:
    return has(obj, "linkset", "physics_shape") or "PRIM"


def _impact_of(obj: Object) -> Impact:
    size = world_size(obj)
    if is_prim(obj.data):
        return prim_impact(volume_of(obj.data), size, _physics_shape(obj))
    if is_sculpt(obj.data):
        return sculpt_impact(size, _physics_shape(obj))
    if is_high(obj) and isinstance(figures := figures_of(obj), Figures):
        impact = figures.contents.impact(figures.size * size, figures.physics_shape)
        return impact._replace(is_estimate=True) if None in figures.triangles else impact
    sculpt = source_of(obj).sculpt
    contents = sculpt and recalled(sculpt.asset, (), lambda: _asset_contents(obj, sculpt.asset))
    return contents.impact(size, _physics_shape(obj)) if contents else _UNKNOWN


def _asset_contents(obj: Object, key: str) -> Contents | None:
    with suppress(PrimwrightError, KeyError):
        if not obj.linkset.original:
            return read_contents(held_assets(obj, is_mesh=True)[key].data)
        original = originals.load(obj.linkset.original)
        return read_contents(kept.read(original, kept.asset_names(original)[key]))
    return None


def figures_of(high: Any) -> Figures | str:
    """Or why there are none."""
    levels = levels_of(high)
    objects = [high, *filter(None, levels.values())]
    if any(obj.mode != "OBJECT" for obj in objects):
        return "Switch to Object Mode for the figures"

    def measure() -> Figures | str:
        try:
            return _measured(high, levels)
        except PrimwrightError as error:
            return str(error)

    blocks = [*objects, *(obj.data for obj in objects)]
    key = *(block.session_uid for block in blocks), *map(bool, levels.values()), high.mesh_upload.physics
    return recalled(key, blocks, measure)


def _measured(high: Any, levels: dict[str, Any]) -> Figures:
    """A level that is lacking counts as the one above it, and a shape as a box."""
    scale = np.array(world_size(high))
    mesh, faces, given = read_levels(bpy.context, high, levels, np.diag([*scale, 1]))
    *lower, shape = given
    meshes = [mesh]
    for level in lower:
        meshes.append(given_level(level, mesh) if level else meshes[-1])
    kind = high.mesh_upload.physics if shape or high.mesh_upload.physics == "NONE" else "BOX"
    upload = Upload(tuple(meshes), kind, given_shape(kind, shape or mesh, mesh))
    counts = [
        len(made) if own else None for own, made in zip((mesh, *given), (*meshes, upload.shape), strict=True)
    ]
    contents = read_contents(write_mesh_asset(upload, len(faces)))
    return Figures(
        counts, upload.size / scale, upload.physics_shape, contents, bool(stale_levels(bpy.context, high))
    )
