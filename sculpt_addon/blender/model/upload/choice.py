"""From a choice of objects to the prims of an upload."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.face_fields import has_one_animation
from ....formats.linkset.model import Summary
from ....formats.upload.prims import MeshPrim
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.upload.making import Settings, check_uploadable, make_uploads
from ....geometry.upload.model import LONGEST_MODEL
from ....report import Show
from ...core.frames import evaluated, in_metres, world_matrix
from ...core.nearest import index_triangles
from ...core.scene import metres_per_unit
from ...core.surfaces import SURFACE_TYPES
from ..effects.spin import at_rest
from ..kinds import is_companion, is_part, is_terrain, is_water
from ..linkset.selection import with_parts
from ..types import Material, Object
from .links import is_high, levels_of, with_highs_for_levels
from .reading import read_upload
from .sources import Gathering


class Made(NamedTuple):
    prims: list[MeshPrim]
    source_triangles: int
    own_materials: dict[FaceSettings, Material]  # the user's, by the face that stands for each


def chosen_objects(context: Context, objects: Iterable[Any], summary: Summary) -> list[Object]:
    """An Empty brings what it holds. A click on a loop selects one piece, which brings the rest."""
    chosen = with_parts(objects, context)
    chosen = without_the_unseen(context, chosen, summary)
    land = [
        obj
        for obj in chosen
        if is_water(obj) or (is_terrain(obj) and max(obj.dimensions[:]) * metres_per_unit() > LONGEST_MODEL)
    ]
    if _has_surface(rest := [obj for obj in chosen if obj not in land]):
        chosen = rest
        for obj in land:
            summary.add("Land and water, left out", obj.name)
    if not _has_surface(chosen):
        if any(obj.type == "ARMATURE" for obj in chosen):
            raise ShapeError(
                "An armature is selected, and Primwright uploads no rigged mesh. Select a plain one"
            )
        raise ShapeError("No prim, sculpt or mesh is selected. Select what is to be uploaded")
    return sorted(chosen, key=lambda obj: obj.name)


def _has_surface(objects: list[Object]) -> bool:
    return any(obj.type in SURFACE_TYPES or obj.is_instancer for obj in objects)


def without_the_unseen(context: Context, objects: Iterable[Object], summary: Summary) -> list[Object]:
    """A level stands for its upload. Hidden prims stay, but no other hidden mesh, such as a cutter."""
    kept = []
    for obj in with_highs_for_levels(objects, context.scene.objects):
        is_mesh = obj.type in SURFACE_TYPES and not any(
            is_kind(obj) for is_kind in (is_part, is_terrain, is_water, is_companion)
        )
        family = (obj, *levels_of(obj).values()) if is_high(obj) else (obj,)
        if is_mesh and not any(each and each.visible_get() for each in family):
            summary.add("Hidden meshes, left out", obj.name)
        else:
            kept.append(obj)
    return kept


def made_prims(
    context: Context, objects: list[Object], name: str, settings: Settings, summary: Summary, show: Show
) -> Made:
    """One lean mesh of all the objects, in as many parts as it needs."""
    gathering = Gathering(summary)
    gathering.add_objects(context, objects, lambda share: show(0.1 * share))
    model = gathering.model()
    with naming(objects[0].name if len(objects) == 1 else "The selection"):
        check_uploadable(model.visible(LONGEST_MODEL))
        uploads = make_uploads(model, settings, index_triangles, lambda share: show(0.1 + 0.9 * share))
    names = [f"{name} {number}" for number in range(1, len(uploads) + 1)] if len(uploads) > 1 else [name]
    prims = [MeshPrim.of(*each, gathering.looks.faces) for each in zip(names, uploads, strict=True)]
    return Made(prims, len(model.mesh), gathering.looks.own_materials)


def upload_prims(
    context: Context, objects: list[Object], name: str, settings: Settings, summary: Summary, show: Show
) -> Made:
    """As `made_prims`, but the uploads among the objects stay as they are."""
    highs, others = [*filter(is_high, objects)], [obj for obj in objects if not is_high(obj)]
    prims, count = list[MeshPrim](), 0
    if _has_surface(others):
        prims, count, _ = made_prims(context, others, name, settings, summary, show)
    context.view_layer.update()
    for high in highs:
        with at_rest(context), evaluated(context, [high]):
            prim = read_upload(context, high, show, matrix=in_metres(world_matrix(high)))
        prims.append(MeshPrim.of(prim.name, prim.upload, prim.faces))
        if not has_one_animation(prims[-1].faces):
            summary.add("Uploads with several animated faces; Make Uploadable splits them", prim.name)
        count += len(prim.upload.high)
    if highs:
        with naming(highs[0].name if len(prims) == 1 else "The selection"):
            check_uploadable(Triangles.joined([prim.upload.high for prim in prims]))
    return Made(prims, count, {})
