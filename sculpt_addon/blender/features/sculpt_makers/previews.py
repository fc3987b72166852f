"""Finding the preview of a sculpt's levels of detail."""

from typing import Any

import bpy
from bpy.types import Context

PREVIEW_KEY = "primwright_preview"  # marks a preview's objects, and on the scene names their collection


def preview_collection(context: Context) -> Any:
    scene: Any = context.scene
    return scene.collection.children.get(scene.get(PREVIEW_KEY, ""))


def previews(context: Context) -> list[bpy.types.Object]:
    collection = preview_collection(context)
    return [obj for obj in collection.objects if PREVIEW_KEY in obj] if collection else []
