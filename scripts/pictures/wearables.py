"""The example skirt and necklace in examples/wearables, and the picture of docs/wearables.md."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT

from . import IMAGES
from .window import Window, in_window

EXAMPLES = ROOT / "examples/wearables"


def main(options: Any) -> None:
    shutil.rmtree(EXAMPLES, ignore_errors=True)
    in_blender(write_examples)
    in_window(dressed, size=(1300, 960))


def tartan(path: Path) -> str:
    import numpy as np
    from PIL import Image

    red, navy, green, gold = (150, 25, 35), (25, 35, 75), (25, 80, 55), (225, 190, 90)
    half = np.repeat([red, navy, red, green, navy, gold], [22, 4, 6, 18, 12, 2], axis=0)
    threads = np.concatenate([half, half[::-1]])
    Image.fromarray(((threads[:, None] + threads) // 2).astype(np.uint8)).save(path)
    return str(path)


def write_examples() -> None:
    import bpy

    def export(name: str) -> None:
        (folder := EXAMPLES / name).mkdir(parents=True)
        bpy.ops.export_scene.linkset(filepath=f"{folder}.iar")
        bpy.ops.export_scene.lsl_script(filepath=str(folder / f"{name}.lsl"))

    bpy.ops.object.prim_mannequin_add()
    bpy.ops.object.prim_necklace_add()
    export("necklace")
    with tempfile.TemporaryDirectory() as folder:
        picture = tartan(Path(folder) / "tartan.png")
        bpy.ops.object.prim_skirt_add(
            length=0.55, flare=math.radians(32), flexible=True, picture=picture, picture_repeats=9
        )
        bpy.context.object.name = "Flexible Skirt"
        export("flexible-skirt")
        bpy.data.images["tartan.png"].filepath_raw = "//tartan.png"
        for space in (area.spaces.active for screen in bpy.data.screens for area in screen.areas):
            if space.type == "VIEW_3D":
                face_mannequin(space)
            elif space.type == "FILE_BROWSER":  # which would keep the home folder's name
                space.params.directory = b"/" * 200
                space.params.directory = b"//"
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/wearables.blend", compress=True, relative_remap=False)
        shutil.copy(f"{folder}/wearables.blend", EXAMPLES)


def face_mannequin(space: Any) -> None:
    from mathutils import Euler

    space.shading.color_type, space.overlay.show_relationship_lines = "TEXTURE", False
    view = space.region_3d
    view.view_location, view.view_distance = (0, 0.3, 0.97), 2.3
    view.view_rotation = Euler((math.radians(84), 0, math.radians(70))).to_quaternion()


def dressed(window: Window) -> Iterator[None]:
    import bpy

    bpy.ops.wm.open_mainfile(filepath=str(EXAMPLES / "wearables.blend"), load_ui=False)
    yield
    for obj in bpy.data.objects:
        obj.select_set(obj == bpy.context.view_layer.objects.active)
    face_mannequin(window.area().spaces.active)
    window.show_only("VIEW3D_PT_linkset", "VIEW3D_PT_prim_attachment", "VIEW3D_PT_prim_mannequin")
    yield from window.open_sidebar()
    yield
    window.photograph(IMAGES / "wearables.jpg", window.area())
