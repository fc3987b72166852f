"""The Face Maps panel and the viewer's page."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts import viewer
from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window

FACE_MAPS = ["ears", "eyes", "fur", "muzzle"]


def add_monkey() -> None:
    import bpy
    import numpy as np

    from sculpt_addon.blender.core import meshes, vertex_groups
    from sculpt_addon.blender.model.face_maps import members

    bpy.ops.mesh.primitive_monkey_add()
    obj: Any = bpy.context.object
    x, y, z = meshes.read_array(obj.data.polygons, "center", 3).T
    eyes = np.arange(len(x)) < 64
    indices = np.select([eyes, abs(x) > 0.86, (y < -0.55) & (z < -0.2)], [1, 0, 3], 2)
    members.assign_all(obj.data, FACE_MAPS, indices)
    vertex_groups.add_group(obj, "Crown", (meshes.read_positions(obj.data)[:, 2] * 2.5 - 1.4).clip(0, 1))
    obj.modifiers.new("Subdivision", "SUBSURF").levels = 2
    obj.data.shade_smooth()


def panel(window: Window, path: str) -> Iterator[None]:
    import bpy
    from mathutils import Euler

    with window.in_view():
        add_monkey()
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="DESELECT")
    view = window.area().spaces.active.region_3d
    view.view_rotation, view.view_distance = Euler((1.4, 0, 0.4)).to_quaternion(), 5
    bpy.context.window_manager.show_face_maps = True
    for name in dir(bpy.types):  # Blender's own panels, which would push ours out of the picture
        if name.startswith("DATA_PT_") and name not in {"DATA_PT_face_maps", "DATA_PT_context_mesh"}:
            bpy.utils.unregister_class(getattr(bpy.types, name))
    yield
    window.area("PROPERTIES").spaces.active.context = "DATA"
    yield
    yield
    window.photograph(path)


def write_preview(path: str) -> None:
    import bpy

    bpy.ops.import_scene.linkset(filepath=str(ROOT / "examples/island.oar"))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.face_map_from_materials()
    bpy.ops.export_scene.browser_preview(filepath=path, open_browser=False)


def picture_the_page() -> None:
    viewer.build_page()
    with tempfile.TemporaryDirectory() as folder, viewer.open_browser() as browser:
        page = Path(folder, "preview.html")
        in_blender(write_preview, str(page))
        browser.resize(1150, 680)
        browser.visit(page)
        browser.opened()
        browser.paste({"Roof.001/Face 1": ["#c8402a", 1], "Roof.001/Face 2": ["#c8402a", 0.6]})
        browser.type("/cottage roof")
        browser.keys("Enter", "Enter")
        browser.scroll(300, 380, 750)
        browser.click(345, 345)
        browser.point(1000, 5)
        browser.photograph(IMAGES / "viewer.png", True)


def main(options: argparse.Namespace) -> None:
    in_window(panel, str(IMAGES / "face-maps.jpg"), size=(1400, 700))
    picture_the_page()
