"""The example region, and the pictures of it for the page on linksets."""

import math
from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from sculpt_addon.formats.images import encode_image
from sculpt_addon.formats.linkset.model import (
    PLYWOOD,
    SCULPT_VOLUME,
    Asset,
    Build,
    Flexi,
    Ground,
    Linkset,
    Part,
    Region,
    Sculpt,
)
from sculpt_addon.formats.linkset.placement import linked
from sculpt_addon.formats.linkset.writers import write_build
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.volume import CIRCLE, FLEXIBLE, ROUND, Volume

from . import IMAGES
from .window import Window, in_window

EXAMPLE = ROOT / "examples/island.oar"
STRIPES, ROCK = str(UUID(int=1)), str(UUID(int=2))
CYLINDER, CONE = Volume(CIRCLE), Volume(CIRCLE, scale_x=0, scale_y=0)
RING = Volume(CIRCLE, path_curve=ROUND, scale_y=0.05)
FLAT = (0, 0.5**0.5, 0, 0.5**0.5)  # lays a torus down
SEA = 20


def main(options: Any) -> None:
    write_build(island(), EXAMPLE)
    in_blender(render)
    in_window(panel, size=(1300, 960))


def height(x: Any, y: Any) -> Any:
    hills = ((128, 132, 30, 9.5), (106, 120, 15, 4), (148, 142, 13, 5))
    total = sum(
        rise * np.exp(-(((x - at_x) ** 2 + (y - at_y) ** 2) / reach**2)) for at_x, at_y, reach, rise in hills
    )
    return 15 + total


def on_ground(x: float, y: float, parts: list[Part]) -> Linkset:
    return linked(parts)._replace(position=(x, y, float(height(x, y))))


def paint(*color: float, **more: Any) -> tuple[FaceSettings, ...]:
    return (FaceSettings(color=color or (1, 1, 1), **more),) * 9


def lighthouse() -> list[Part]:
    dark, tower = paint(0.2, 0.22, 0.26, shiny=1), paint(texture_id=STRIPES, repeats=(1, 3))
    posts = [(2.5 * math.cos(turn), 2.5 * math.sin(turn), 15.8) for turn in np.arange(12) * math.pi / 6]
    return [
        Part("Lighthouse", size=(8, 8, 3), volume=CYLINDER, faces=paint(0.7, 0.68, 0.62)),
        Part(
            "Tower", (0, 0, 8), size=(6, 6, 14), volume=Volume(CIRCLE, scale_x=0.6, scale_y=0.6), faces=tower
        ),
        Part("Gallery", (0, 0, 15.1), size=(5.4, 5.4, 0.3), volume=CYLINDER, faces=dark),
        Part("Rail", (0, 0, 16.4), FLAT, (0.2, 5.3, 5.3), RING, dark),
        *(Part("Post", at, size=(0.12, 0.12, 1.2), volume=CYLINDER, faces=dark) for at in posts),
        Part(
            "Lantern",
            (0, 0, 16.5),
            size=(2.6, 2.6, 2.6),
            volume=CYLINDER,
            faces=paint(1, 0.9, 0.5, fullbright=True),
        ),
        Part("Roof", (0, 0, 18.7), size=(3.8, 3.8, 1.8), volume=CONE, faces=paint(0.7, 0.15, 0.12)),
        Part(
            "Flag",
            (0, 1.1, 20.6),
            (-(0.5**0.5), 0, 0, 0.5**0.5),
            (0.02, 1.1, 2.2),
            Volume(path_curve=FLEXIBLE, scale_y=0),
            paint(1, 0.8, 0.1),
            flexi=Flexi(wind=4),
        ),
        Part("Pole", (0, 0, 20.2), size=(0.1, 0.1, 2), volume=CYLINDER, faces=dark),
    ]


def cottage() -> list[Part]:
    return [
        Part("Cottage", size=(8, 5, 7), faces=paint(0.95, 0.93, 0.85)),
        Part("Roof", (0, 0, 4.7), size=(8.6, 6, 2.4), volume=Volume(scale_y=0), faces=paint(0.3, 0.36, 0.45)),
        Part("Door", (0, -2.5, 1), size=(1.2, 0.2, 2.8), faces=paint(0.15, 0.35, 0.3)),
        *(
            Part("Window", (x, -2.5, 1.8), size=(1.3, 0.2, 1.2), faces=paint(0.3, 0.5, 0.7, shiny=3))
            for x in (-2.5, 2.5)
        ),
    ]


def jetty() -> Linkset:
    wood = paint(texture_id=PLYWOOD)
    piles = [
        Part("Pile", (x, y, -1.6), size=(0.4, 0.4, 5), volume=CYLINDER, faces=wood)
        for x in (-1.5, 1.5)
        for y in (-7, -2, 3)
    ]
    return Linkset((Part("Jetty", size=(3, 16, 0.3), faces=wood), *piles), (128, 106, SEA + 1))


def fir() -> list[Part]:
    crowns = [
        Part(
            "Crown", (0, 0, 2.6 + 1.5 * n), size=(4 - n, 4 - n, 3), volume=CONE, faces=paint(0.16, 0.36, 0.2)
        )
        for n in range(3)
    ]
    return [Part("Fir", size=(0.5, 0.5, 3), volume=CYLINDER, faces=paint(0.4, 0.28, 0.2)), *crowns]


def rock_map() -> np.ndarray:
    down, around = np.meshgrid(np.linspace(np.pi, 0, 32), np.arange(32) * np.pi / 16, indexing="ij")
    ball = np.dstack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)])
    radius = 0.8 + 0.2 * np.sin(4 * ball + (1, 2, 3)).prod(axis=2, keepdims=True)
    return np.rint(127.5 + 127.5 * radius * ball).astype(np.uint8)


def island() -> Build:
    stripes = np.repeat(np.array([[[245, 242, 235]], [[190, 40, 35]]], np.uint8), 32, axis=0).repeat(
        8, axis=1
    )
    rock = Part(
        "Rock", size=(5, 4, 3.5), volume=SCULPT_VOLUME, faces=paint(0.55, 0.54, 0.52), sculpt=Sculpt(ROCK, 1)
    )
    linksets = [
        on_ground(146, 139, lighthouse()),
        on_ground(124, 128, cottage()),
        jetty(),
        *(
            on_ground(x, y, fir())
            for x, y in ((106, 123), (111, 131), (103, 117), (118, 142), (112, 119), (130, 146))
        ),
        *(on_ground(x, y, [rock]) for x, y in ((146, 119), (150, 122), (112, 110))),
    ]
    heights = np.round(height(*np.meshgrid(np.arange(256), np.arange(256))) * 64) / 64
    ground = Ground(low=(19,) * 4, high=(20,) * 4)
    region = Region(
        "Island", size=(256, 256), terrain=heights.astype("<f4").tobytes(), water_height=SEA, ground=ground
    )
    assets = {STRIPES: Asset(encode_image(stripes)), ROCK: Asset(encode_image(rock_map()))}
    return Build(linksets, assets, [region])


def render() -> None:
    import bpy

    from . import studio

    bpy.ops.import_scene.linkset(filepath=str(EXAMPLE))

    def close_in(scene: Any, *_: Any) -> None:
        scene.camera.data.ortho_scale *= 0.25
        scene.camera.data.shift_y = 0.085

    bpy.app.handlers.render_init.append(close_in)
    studio.render(IMAGES / "linkset-island.jpg", (900, 480), (0.35, -1, 0.42), samples=32)


def panel(window: Window) -> Iterator[None]:
    import bpy

    with window.in_view():
        bpy.ops.import_scene.linkset(filepath=str(EXAMPLE))
        bpy.ops.object.select_all(action="DESELECT")
    flag = bpy.data.objects["Flag"]
    flag.select_set(True)
    bpy.context.view_layer.objects.active = flag
    view = window.area().spaces.active.region_3d
    view.view_location, view.view_distance = (146, 143, 39), 26
    window.show_only("VIEW3D_PT_linkset", "VIEW3D_PT_linkset_contents")
    yield from window.open_sidebar()
    yield
    window.photograph(IMAGES / "linkset-panel.jpg", window.area())
