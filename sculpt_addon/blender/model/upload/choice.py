"""From a choice of objects to the prims of an upload."""

from collections.abc import Callable, Iterable
from typing import Any

from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import Summary
from ....formats.upload.prims import MeshPrim
from ....geometry.lean.triangles import Triangles
from ....geometry.upload.making import Settings, check_uploadable, make_uploads
from ...core.frames import evaluated, world_matrix
from ...core.nearest import index_triangles
from ..kinds import is_part
from ..linkset.selection import with_parts
from ..types import Object
from .links import is_high, with_highs_for_levels
from .reading import read_upload
from .sources import Gathering, in_metres
from .triangles import SURFACE_TYPES

Show = Callable[[float], None]


def chosen_objects(context: Context, objects: Iterable[Any]) -> list[Object]:
    """An Empty brings what it holds. Hidden prims come along, but no other hidden mesh, such as a cutter."""
    chosen = with_highs_for_levels(with_parts(objects, context), context.scene.objects)
    chosen = [obj for obj in chosen if obj.visible_get() or is_part(obj) or is_high(obj)]
    if not any(obj.type in SURFACE_TYPES or obj.is_instancer for obj in chosen):
        if any(obj.type == "ARMATURE" for obj in chosen):
            raise ShapeError(
                "An armature is selected, and Primwright uploads no rigged mesh. Select a plain one"
            )
        raise ShapeError("No prim, sculpt or mesh is selected. Select what is to be uploaded")
    return sorted(chosen, key=lambda obj: obj.name)


def made_prims(
    context: Context, objects: list[Object], name: str, settings: Settings, summary: Summary, show: Show
) -> tuple[list[MeshPrim], int]:
    """One lean mesh of all the objects, in as many parts as it needs, and the triangles that they had."""
    gathering = Gathering(summary)
    gathering.add_objects(context, objects, lambda share: show(0.1 * share))
    model = gathering.model()
    with naming(objects[0].name if len(objects) == 1 else "The selection"):
        check_uploadable(model.visible())
        uploads = make_uploads(model, settings, index_triangles, lambda share: show(0.1 + 0.9 * share))
    names = [f"{name} {number}" for number in range(1, len(uploads) + 1)] if len(uploads) > 1 else [name]
    return [MeshPrim.of(*each, gathering.looks.faces) for each in zip(names, uploads, strict=True)], len(
        model.mesh
    )


def upload_prims(
    context: Context, objects: list[Object], name: str, settings: Settings, summary: Summary, show: Show
) -> tuple[list[MeshPrim], int]:
    """As `made_prims`, but the uploads among the objects stay as they are."""
    highs, others = [*filter(is_high, objects)], [obj for obj in objects if not is_high(obj)]
    prims, count = list[MeshPrim](), 0
    if any(obj.type in SURFACE_TYPES or obj.is_instancer for obj in others):
        prims, count = made_prims(context, others, name, settings, summary, show)
    context.view_layer.update()
    for high in highs:
        with evaluated(context, [high]):
            prim = read_upload(context, high, summary, show, matrix=in_metres(world_matrix(high)))
        prims.append(MeshPrim.of(prim.name, prim.upload, prim.faces))
        count += len(prim.upload.high)
    if highs:
        with naming(highs[0].name if len(prims) == 1 else "The selection"):
            check_uploadable(Triangles.joined([prim.upload.high for prim in prims]))
    return prims, count
