"""Face maps and vertex groups in Blender's own glTF exporter and importer, and the preview in a browser."""

from importlib.util import find_spec
from typing import Any

import bpy
from bpy.props import BoolProperty
from bpy.types import Context

from ...core.feature import Feature
from .preview import EXPORT_SCENE_OT_browser_preview

ADDON = __name__.removesuffix(".blender.features.gltf")


def _draw_options(context: Context, layout: Any) -> None:
    header, body = layout.panel("primwright_gltf", default_closed=False)
    header.label(text="Parts (Primwright)")
    if body:
        body.prop(context.scene, "gltf_face_maps")
        body.prop(context.scene, "gltf_vertex_groups")


def _dialog_sections() -> dict[str, Any]:
    if find_spec("io_scene_gltf2") is None:
        return {}
    import io_scene_gltf2

    return getattr(io_scene_gltf2, "exporter_extension_layout_draw", {})


def _add_section() -> None:
    _dialog_sections()[ADDON] = _draw_options


def _remove_section() -> None:
    _dialog_sections().pop(ADDON, None)


_FACE_MAPS = BoolProperty(
    name="Face Maps",
    description="Write each vertex's face map as _FACEMAPS, and the maps' names as extras.facemaps",
    default=True,
    options=set(),
)
_VERTEX_GROUPS = BoolProperty(
    name="Vertex Groups",
    description="Write the weights of each vertex group that is not a bone's as _VG_ and its name",
    default=True,
    options=set(),
)

OPTIONS = {"gltf_face_maps": _FACE_MAPS, "gltf_vertex_groups": _VERTEX_GROUPS}

FEATURE = Feature(
    classes=(EXPORT_SCENE_OT_browser_preview,),
    properties=[(bpy.types.Scene, name, definition) for name, definition in OPTIONS.items()],
    start=_add_section,
    stop=_remove_section,
)
