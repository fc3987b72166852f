"""The picture of docs/mesh-upload.md."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from scripts.pictures.window import Window, in_window

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main(options: argparse.Namespace) -> None:
    in_window(photograph, str(IMAGES / "mesh-upload.png"), size=(1500, 900))


def photograph(window: Window, path: str) -> Iterator[None]:
    """The hut's four levels and its physics shape, side by side."""
    import bpy
    from mathutils import Euler

    from scripts.upload_shapes import hut

    with window.in_view():
        hut()
        sources = list(bpy.data.objects)
        bpy.ops.object.select_all(action="SELECT")
        bpy.ops.object.mesh_upload_make(beside=False)
        high = bpy.context.object
        high.name = "Hut"
        bpy.data.batch_remove(sources)
        places = {"medium": (8.5, 0, 0), "low": (0, 0, -7), "lowest": (8.5, 0, -7), "shape": (17, 0, -7)}
        for field, place in places.items():
            level = getattr(high.mesh_upload, field)
            level.name = f"Hut_{level.name.rpartition('_')[2]}"
            copy = bpy.data.objects.new("Copy", level.data)
            copy.parent, copy.location = high, place
            bpy.context.collection.objects.link(copy)
        bpy.ops.screen.screen_full_area()
    yield
    view = window.area().spaces.active
    view.overlay.show_overlays = view.show_gizmo = view.show_region_toolbar = False
    view.shading.show_backface_culling = view.shading.show_cavity = True
    view.shading.cavity_type = "BOTH"
    region = view.region_3d
    region.view_perspective, region.view_distance, region.view_location = "ORTHO", 23, (11.6, 0, -0.2)
    region.view_rotation = Euler((1.45, 0, 0.3)).to_quaternion()
    yield from window.open_sidebar()
    yield
    window.photograph(path, window.area())
