"""The example camp, and the pictures of it for the README and the page on looks."""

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
    Asset,
    Build,
    Flexi,
    HoverText,
    Light,
    Linkset,
    Part,
    Spin,
)
from sculpt_addon.formats.linkset.placement import linked
from sculpt_addon.formats.linkset.writers import write_build
from sculpt_addon.geometry.prim.face_settings import Animation, FaceSettings, Pbr, TextureMap
from sculpt_addon.geometry.prim.volume import CIRCLE, FLEXIBLE, HALF_CIRCLE, ROUND, Volume

from . import IMAGES, camp_textures
from .window import Window, in_window

EXAMPLE = ROOT / "examples/camp.oar"
COBBLES, COBBLE_RELIEF, BRICKS, BRICK_RELIEF, FLAMES, LEAVES, WINDOW = (
    str(UUID(int=n)) for n in range(11, 18)
)
CYLINDER, CONE = Volume(CIRCLE), Volume(CIRCLE, scale_x=0, scale_y=0)
BALL = Volume(HALF_CIRCLE, path_curve=ROUND)
CLEAR, WOOD = FaceSettings(alpha=0), FaceSettings(texture_id=PLYWOOD, color=(0.5, 0.38, 0.3))
BRASS = FaceSettings(color=(0.8, 0.6, 0.25), pbr=Pbr(color=(0.9, 0.6, 0.22), roughness=0.28))
CENTRE = (128, 128, 25)


def main(options: Any) -> None:
    write_build(camp(), EXAMPLE)
    in_blender(render)
    in_window(panel, size=(1300, 1080))


def turned(axis: tuple[float, ...], degrees: float) -> tuple[float, ...]:
    half = math.radians(degrees) / 2
    return *(math.sin(half) * share / math.hypot(*axis) for share in axis), math.cos(half)


def prim(
    name: str, at: Any, size: Any, face: FaceSettings, volume: Volume | None = None, **more: Any
) -> Part:
    return Part(name, at, size=size, volume=volume or Volume(), **{"faces": (face,) * 9} | more)


def relief(color: str, normal: str, repeats: float) -> FaceSettings:
    placing: Any = {"repeats": (repeats, repeats)}
    return FaceSettings(
        texture_id=color, mapping="PLANAR", normal=TextureMap(texture_id=normal, **placing), **placing
    )


def cards(name: str, at: Any, size: tuple[float, float], face: FaceSettings, count: int) -> list[Part]:
    """Thin boxes that cross, with the picture on both sides."""
    faces = (CLEAR, face, CLEAR, face, CLEAR, CLEAR)
    turns = (turned((0, 0, 1), 20 + 180 * number / count) for number in range(count))
    return [prim(name, at, (size[0], 0.01, size[1]), face, faces=faces, rotation=turn) for turn in turns]


def mill() -> list[Part]:
    pane = FaceSettings(texture_id=WINDOW, alpha_mode="EMISSIVE")
    slate = FaceSettings(
        color=(0.3, 0.34, 0.42), pbr=Pbr(color=(0.07, 0.09, 0.14), metallic=0, roughness=0.4)
    )
    return [
        prim("Mill", (0, 0, 1.5), (5, 3.6, 3), relief(BRICKS, BRICK_RELIEF, 0.35)),
        prim("Roof", (0, 0, 3.85), (5.6, 4.4, 1.7), slate, Volume(scale_y=0)),
        prim("Door", (0, -1.8, 1.05), (1.05, 0.12, 2.1), WOOD),
        *(prim("Window", (x, -1.8, 1.7), (1, 0.1, 1), pane) for x in (-1.55, 1.55)),
        prim("Spindle", (1.9, 0, 5), (0.05, 0.05, 0.9), BRASS, CYLINDER),
        prim(
            "Vane",
            (1.9, 0, 5.35),
            (0.02, 0.3, 0.9),
            BRASS,
            Volume(scale_y=0),
            rotation=turned((0, 1, 0), 90),
            spin=Spin(),
        ),
    ]


def lamp() -> list[Part]:
    glass = FaceSettings(color=(1, 0.88, 0.6), fullbright=True)
    return [
        prim("Lamp", (0, 0, 1.2), (0.09, 0.09, 2.4), BRASS, CYLINDER),
        prim("Foot", (0, 0, 0.2), (0.36, 0.36, 0.4), BRASS, Volume(CIRCLE, scale_x=0.3, scale_y=0.3)),
        prim("Globe", (0, 0, 2.55), (0.36,) * 3, glass, BALL, light=Light((1, 0.72, 0.4), 0.7, 4.5)),
        prim("Cap", (0, 0, 2.78), (0.5, 0.5, 0.22), BRASS, CONE),
    ]


def fire() -> list[Part]:
    flame = FaceSettings(texture_id=FLAMES, fullbright=True, animation=Animation(rate=12))
    angles = np.arange(9) * math.tau / 9
    stone = FaceSettings(color=(0.5, 0.48, 0.46))
    words = HoverText("Warm your hands", (1, 0.95, 0.8))
    return [
        prim(
            "Campfire",
            (0, 0, 0.7),
            (0.1, 0.1, 1.4),
            CLEAR,
            light=Light((1, 0.42, 0.1), 1, 3.5),
            hover_text=words,
        ),
        *(
            card._replace(faces=tuple(each._replace(animation=flame.animation) for each in card.faces))
            for card in cards("Flame", (0, 0, 0.8), (1.3, 1.5), flame, 3)
        ),
        *(
            prim("Stone", (0.7 * math.cos(a), 0.7 * math.sin(a), 0.08), (0.44, 0.4, 0.3), stone, BALL)
            for a in angles
        ),
        *(
            prim(
                "Log",
                (0, 0, 0.14),
                (0.16, 0.16, 1),
                WOOD,
                CYLINDER,
                rotation=turned((math.cos(a), math.sin(a), 0), 80),
            )
            for a in angles[:6:2]
        ),
    ]


def tree() -> list[Part]:
    crown = FaceSettings(texture_id=LEAVES, alpha_mode="MASK", alpha_cutoff=128)
    trunk = prim("Tree", (0, 0, 1.5), (0.34, 0.34, 3), WOOD, Volume(CIRCLE, scale_x=0.4, scale_y=0.4))
    return [trunk, *cards("Crown", (0, 0, 3.5), (3.6, 3.4), crown, 4)]


def maypole() -> list[Part]:
    colors = (
        (0.9, 0.2, 0.2),
        (1, 0.8, 0.2),
        (0.2, 0.55, 0.9),
        (0.95, 0.95, 0.9),
        (0.3, 0.75, 0.4),
        (0.9, 0.4, 0.7),
    )
    ribbons = []
    for number, color in enumerate(colors):
        x, y, lean = math.cos(number * math.tau / 6), math.sin(number * math.tau / 6), math.radians(62)
        at = 1.3 * x * math.sin(lean), 1.3 * y * math.sin(lean), 3.7 + 1.3 * math.cos(lean)
        flexi = Flexi(softness=3, gravity=0.7, tension=1.6, force=(0.12, 0, 0))
        shape, turn = Volume(CIRCLE, path_curve=FLEXIBLE), turned((-y, x, 0), 62)
        ribbons.append(
            prim(
                "Streamer", at, (0.1, 0.1, 2.6), FaceSettings(color=color), shape, rotation=turn, flexi=flexi
            )
        )
    return [prim("Maypole", (0, 0, 1.85), (0.12, 0.12, 3.7), WOOD, CYLINDER), *ribbons]


def camp() -> Build:
    def placed(x: float, y: float, parts: list[Part]) -> Linkset:
        root, *children = parts
        moved = [
            part._replace(position=tuple(np.subtract(part.position, root.position))) for part in children
        ]
        return linked(
            [root._replace(position=tuple(np.sum([CENTRE, root.position, (x, y, 0)], axis=0))), *moved]
        )

    yard = prim("Yard", (0, 0, -0.2), (14, 10.5, 0.4), relief(COBBLES, COBBLE_RELIEF, 0.25), CYLINDER)
    linksets = [
        placed(0, 0, [yard]),
        placed(0, 1.8, mill()),
        placed(0.6, -2.9, fire()),
        placed(4.6, -0.4, maypole()),
    ]
    linksets += [placed(-3.1, -1.3, lamp()), placed(3, -1.1, lamp()), placed(-4.7, 1, tree())]
    pictures = (*camp_textures.cobbles(), *camp_textures.bricks())
    pictures += camp_textures.flames(), camp_textures.leaves(), camp_textures.window()
    keys = COBBLES, COBBLE_RELIEF, BRICKS, BRICK_RELIEF, FLAMES, LEAVES, WINDOW
    return Build(linksets, {key: Asset(encode_image(each)) for key, each in zip(keys, pictures, strict=True)})


def at_dusk() -> None:
    import bpy
    from mathutils import Vector

    scene = bpy.context.scene
    bpy.ops.import_scene.linkset(filepath=str(EXAMPLE))
    scene.world = bpy.data.worlds.new("Dusk")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = 0.035, 0.06, 0.16, 1
    camera = scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    moon = bpy.data.objects.new("Moon", bpy.data.lights.new("Moon", "SUN"))
    moon.data.energy, moon.data.color, moon.rotation_euler = 0.7, (0.6, 0.72, 1), (0.9, 0, -0.7)
    away = Vector((2, -10.6, 1.3))
    camera.location, camera.data.lens = Vector(CENTRE) + Vector((0.3, 0, 1.9)) + away, 24
    camera.rotation_euler = away.to_track_quat("Z", "Y").to_euler()
    for obj in camera, moon:
        scene.collection.objects.link(obj)
    scene.view_settings.view_transform = "Standard"


def render() -> None:
    import bpy

    at_dusk()
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 96, False
    scene.cycles.max_bounces, scene.cycles.sample_clamp_indirect = 2, 1
    scene.render.resolution_x, scene.render.resolution_y = 1000, 540
    scene.render.image_settings.file_format, scene.render.filepath = "JPEG", str(IMAGES / "looks-camp.jpg")
    bpy.ops.render.render(write_still=True)


def panel(window: Window) -> Iterator[None]:
    import bpy

    with window.in_view():
        at_dusk()
        bpy.ops.object.select_all(action="DESELECT")
    globe = bpy.context.view_layer.objects.active = bpy.data.objects["Globe"]
    globe.select_set(True)
    space = window.area().spaces.active
    space.region_3d.view_perspective, space.region_3d.view_camera_zoom = "CAMERA", 30
    space.shading.type, space.overlay.show_overlays = "RENDERED", False
    bpy.context.scene.eevee.taa_samples, bpy.context.scene.eevee.use_shadows = 4, False
    bpy.utils.unregister_class(bpy.types.VIEW3D_PT_prim)  # which would push ours down
    yield from window.open_sidebar()
    for _ in range(30):
        yield
    window.photograph(IMAGES / "looks-panel.jpg", window.area())
