"""The nodes that draw a face, in the arrangements that Blender's glTF exporter understands."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ....formats.files import without_picture_ending
from ....geometry.colors import to_linear
from ....geometry.prim.face_settings import BUMPS, SHINY, FaceSettings
from ...core.images import read_pixels
from ...core.nodes import Tree, building_nodes, connect, feed
from ..types import Image, Material

ALPHA_HINT = "primwright_has_alpha"  # set on an image, it saves decoding the picture to find out
_SHINES = ((1.0, 0.0), (0.5, 0.15), (0.3, 0.35), (0.15, 0.6))  # roughness and metallic
_BUMP_METRES = 0.01
# The viewer's bump pictures are not free to ship, so each has a procedural likeness: the node and its scale.
_PATTERNS = {
    "WOOD": ("Wave", 6),
    "BARK": ("Wave", 3),
    "BRICKS": ("Brick", 2),
    "CHECKER": ("Checker", 8),
    "CONCRETE": ("Noise", 60),
    "TILE": ("Brick", 4),
    "STONE": ("Voronoi", 5),
    "DISKS": ("Voronoi", 8),
    "GRAVEL": ("Voronoi", 30),
    "BLOBS": ("Noise", 10),
    "SIDING": ("Wave", 2),
    "LARGETILE": ("Brick", 1),
    "STUCCO": ("Noise", 25),
    "SUCTION": ("Voronoi", 12),
    "WEAVE": ("Checker", 32),
}


def paint(material: Material, face: FaceSettings, images: Mapping[str, Image]) -> None:
    """Make the material's nodes draw `face`, whose images are among `images`."""
    face, image = _within_limits(face), images.get(face.texture)
    tint = (*to_linear(np.array(face.color)).clip(0, 1).tolist(), 1.0)
    color, alpha, texture = tint, face.alpha, None
    is_unlit = face.fullbright and not face.glow
    with building_nodes(material) as tree:
        if image is not None:
            texture = tree.add("TexImage", (-700, 0), image=image)
            if tree.nodes.active != texture:
                tree.nodes.active = texture
            color = _tinted(tree, texture.outputs["Color"], tint)
            # The exporter drops the texture of an unlit material whose alpha is a mere number.
            if has_alpha(image) or (is_unlit and face.alpha < 1):
                alpha = _faded(tree, texture.outputs["Alpha"], face.alpha)
        output = tree.add("OutputMaterial", (400, 0))
        feed(output, Surface=_unlit(tree, color, alpha) if is_unlit else _lit(tree, face, color, alpha))
        if (height := _height(tree, face, texture)) is not None:
            # Through Displacement, because the exporter would take a Bump node's picture for a normal map.
            bump = tree.add("Displacement", (100, -500), space="WORLD")
            feed(bump, Height=height, Scale=_BUMP_METRES * (-1 if face.bump == BUMPS.index("DARK") else 1))
            feed(output, Displacement=bump.outputs[0])
    material.diffuse_color = (*tint[:3], face.alpha)
    material.roughness, material.metallic = _SHINES[face.shiny]
    material.surface_render_method = "DITHERED"
    material.use_backface_culling = True


def describe(face: FaceSettings) -> str:
    """For a material's name, such as "brick #FF8000 50%"."""
    face = _within_limits(face)
    color = "#" + "".join(f"{round(255 * channel):02X}" for channel in face.color)
    notes = [
        (face.texture, without_picture_ending(face.texture)[:36]),
        (color != "#FFFFFF", color),
        (face.alpha < 1, f"{face.alpha:.0%}"),
        (face.fullbright, "bright"),
        (face.glow, f"glow {face.glow:.0%}"),
        (face.shiny, f"{SHINY[face.shiny].lower()} shine"),
        (0 < face.bump < len(BUMPS), f"{BUMPS[face.bump % len(BUMPS)].lower()} bump"),
    ]
    return " ".join(note for applies, note in notes if applies)


def _within_limits(face: FaceSettings) -> FaceSettings:
    """Files can hold any number, or none."""
    red, green, blue, alpha, glow = (
        min(it, 1) if it > 0 else 0 for it in (*face.color, face.alpha, face.glow)
    )
    return face._replace(color=(red, green, blue), alpha=alpha, glow=glow, shiny=face.shiny % len(SHINY))


def has_alpha(image: Image) -> bool:
    """Whether any of the picture can be seen through."""
    if (hint := image.get(ALPHA_HINT)) is not None:
        return bool(hint)
    if image.alpha_mode == "NONE" or image.depth not in (16, 32, 64, 128) or image.channels < 4:
        return False
    return bool(read_pixels(image)[..., 3].min() < 1)


def _lit(tree: Tree, face: FaceSettings, color: object, alpha: object) -> Any:
    shader = tree.add("BsdfPrincipled", (50, 0))
    roughness, metallic = _SHINES[face.shiny]
    feed(shader, Base_Color=color, Alpha=alpha, Roughness=roughness, Metallic=metallic)
    emitted = (color, face.glow + face.fullbright) if face.glow else ((1, 1, 1, 1), 0)
    feed(shader, Emission_Color=emitted[0], Emission_Strength=emitted[1])
    return shader.outputs[0]


def _unlit(tree: Tree, color: object, alpha: object) -> Any:
    """Unshaded to the camera, yet lighting nothing. This is exported as KHR_materials_unlit."""
    matte, bright = (
        tree.add("BsdfDiffuse", (-100, 0)),
        tree.add("Emission", (-100, -160)),
    )
    for shader in matte, bright:
        feed(shader, Color=color)
    is_seen = tree.add("LightPath", (-100, 380)).outputs["Is Camera Ray"]
    unlit = _mixed(tree, (80, 0), is_seen, matte.outputs[0], bright.outputs[0])
    if alpha == 1:
        return unlit
    return _mixed(tree, (240, 0), alpha, tree.add("BsdfTransparent", (80, 120)).outputs[0], unlit)


def _mixed(tree: Tree, location: tuple[int, int], *inputs: object) -> Any:
    mix = tree.add("MixShader", location)
    for socket, value in zip(mix.inputs, inputs, strict=True):
        connect(socket, value)
    return mix.outputs[0]


def _tinted(tree: Tree, color: object, tint: Sequence[float]) -> Any:
    if tint == (1, 1, 1, 1):
        return color
    mix = tree.add("Mix", (-300, 0), data_type="RGBA", blend_type="MULTIPLY")
    sockets = {socket.identifier: socket for socket in (*mix.inputs, *mix.outputs)}
    for name, value in ("Factor_Float", 1), ("A_Color", color), ("B_Color", tint):
        connect(sockets[name], value)
    return sockets["Result_Color"]


def _faded(tree: Tree, alpha: object, factor: float) -> Any:
    if factor == 1:
        return alpha
    product = tree.add("Math", (-300, -260), operation="MULTIPLY")
    connect(product.inputs[0], alpha)
    connect(product.inputs[1], factor)
    return product.outputs[0]


def _height(tree: Tree, face: FaceSettings, texture: bpy.types.Node | None) -> Any:
    name = BUMPS[face.bump] if face.bump < len(BUMPS) else "NONE"
    if name not in _PATTERNS:
        return texture.outputs["Color"] if texture and name != "NONE" else None
    kind, scale = _PATTERNS[name]
    pattern = tree.add(f"Tex{kind}", (-300, -500))
    feed(pattern, Vector=tree.add("TexCoord", (-700, -500)).outputs["UV"], Scale=scale)
    return pattern.outputs[0]
