"""The nodes that draw a face, in the arrangements that Blender's glTF exporter understands."""

from collections.abc import Sequence
from typing import Any

from ...geometry.prim.face_settings import BUMPS, FaceSettings
from ..nodes import add_shader_node, connect, emptied_tree, feed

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


def paint(material: Any, face: FaceSettings, image: Any) -> None:
    """Replace the material's nodes."""
    tree = emptied_tree(material)
    tint = (*map(_linear, face.color), 1.0)
    color, alpha, texture = tint, face.alpha, None
    is_unlit = face.fullbright and not face.glow
    if image is not None:
        texture = add_shader_node(tree, "TexImage", (-700, 0), image=image)
        tree.nodes.active = texture
        color = _tinted(tree, texture.outputs["Color"], tint)
        # The exporter drops the texture of an unlit material whose alpha is a mere number.
        if has_alpha(image) or (is_unlit and face.alpha < 1):
            alpha = _faded(tree, texture.outputs["Alpha"], face.alpha)
    output = add_shader_node(tree, "OutputMaterial", (400, 0))
    feed(output, Surface=_unlit(tree, color, alpha) if is_unlit else _lit(tree, face, color, alpha))
    if (height := _height(tree, face, texture)) is not None:
        # Through Displacement, because the exporter would take a Bump node's picture for a normal map.
        bump = add_shader_node(tree, "Displacement", (100, -500), space="WORLD")
        feed(bump, Height=height, Scale=-_BUMP_METRES if face.bump == BUMPS.index("DARK") else _BUMP_METRES)
        feed(output, Displacement=bump.outputs[0])
    material.diffuse_color = (*tint[:3], face.alpha)
    material.roughness, material.metallic = _SHINES[face.shiny]
    material.surface_render_method = "DITHERED"
    material.use_backface_culling = True


def has_alpha(image: Any) -> bool:
    """Whether any of the picture can be seen through."""
    if ALPHA_HINT in image:
        return bool(image[ALPHA_HINT])
    if image.alpha_mode == "NONE" or image.depth not in (16, 32, 64, 128) or image.channels < 4:
        return False
    from ..images import read_pixels

    return bool(read_pixels(image)[..., 3].min() < 1)


def _lit(tree: Any, face: FaceSettings, color: Any, alpha: Any) -> Any:
    shader = add_shader_node(tree, "BsdfPrincipled", (50, 0))
    roughness, metallic = _SHINES[face.shiny]
    feed(shader, Base_Color=color, Alpha=alpha, Roughness=roughness, Metallic=metallic)
    if face.glow:
        feed(shader, Emission_Color=color, Emission_Strength=face.glow + face.fullbright)
    return shader.outputs[0]


def _unlit(tree: Any, color: Any, alpha: Any) -> Any:
    """Unshaded to the camera, yet lighting nothing. This is exported as KHR_materials_unlit."""
    matte, bright = (
        add_shader_node(tree, "BsdfDiffuse", (-100, 0)),
        add_shader_node(tree, "Emission", (-100, -160)),
    )
    for shader in matte, bright:
        feed(shader, Color=color)
    is_seen = add_shader_node(tree, "LightPath", (-100, 380)).outputs["Is Camera Ray"]
    unlit = _mixed(tree, (80, 0), is_seen, matte.outputs[0], bright.outputs[0])
    if alpha == 1:
        return unlit
    return _mixed(
        tree, (240, 0), alpha, add_shader_node(tree, "BsdfTransparent", (80, 120)).outputs[0], unlit
    )


def _mixed(tree: Any, location: tuple[int, int], *inputs: Any) -> Any:
    mix = add_shader_node(tree, "MixShader", location)
    for socket, value in zip(mix.inputs, inputs, strict=True):
        connect(socket, value)
    return mix.outputs[0]


def _tinted(tree: Any, color: Any, tint: Sequence[float]) -> Any:
    if tint == (1, 1, 1, 1):
        return color
    mix = add_shader_node(tree, "Mix", (-300, 0), data_type="RGBA", blend_type="MULTIPLY")
    sockets = {socket.identifier: socket for socket in (*mix.inputs, *mix.outputs)}
    for name, value in ("Factor_Float", 1), ("A_Color", color), ("B_Color", tint):
        connect(sockets[name], value)
    return sockets["Result_Color"]


def _faded(tree: Any, alpha: Any, factor: float) -> Any:
    if factor == 1:
        return alpha
    product = add_shader_node(tree, "Math", (-300, -260), operation="MULTIPLY")
    connect(product.inputs[0], alpha)
    connect(product.inputs[1], factor)
    return product.outputs[0]


def _height(tree: Any, face: FaceSettings, texture: Any) -> Any:
    name = BUMPS[face.bump] if face.bump < len(BUMPS) else "NONE"
    if name not in _PATTERNS:
        return texture.outputs["Color"] if texture and name != "NONE" else None
    kind, scale = _PATTERNS[name]
    pattern = add_shader_node(tree, f"Tex{kind}", (-300, -500))
    feed(pattern, Vector=add_shader_node(tree, "TexCoord", (-700, -500)).outputs["UV"], Scale=scale)
    return pattern.outputs[0]


def _linear(srgb: float) -> float:
    return srgb / 12.92 if srgb <= 0.04045 else min(((srgb + 0.055) / 1.055) ** 2.4, 1.0)
