"""The nodes that draw a face, in the arrangements that Blender's glTF exporter understands."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from ....geometry.colors import to_linear
from ....geometry.prim.face_settings import BUMPS, FaceSettings, Pbr, value_of
from ...core.images import read_pixels
from ...core.nodes import Tree, building_nodes, feed, math_node, mixed, times, tinted
from ..controls.faces import PICTURES
from ..types import Image, Material
from .looks import SHARPNESS, alpha_mode_of, opacity_of, shine_of, tint_of, within_limits
from .node_groups import front_group, normal_map_group
from .placing import Placing

ALPHA_HINT = "primwright_has_alpha"  # set on an image, it saves decoding the picture to find out
_NOISE = 1e-6  # a pixel that is exactly at the cutoff stays
_PLAIN_INPUTS = {
    "Normal": (0.0, 0.0, 0.0),
    "Specular_IOR_Level": 0.5,
    "Specular_Tint": (1.0, 1.0, 1.0, 1.0),
    "Emission_Color": (1.0, 1.0, 1.0, 1.0),
    "Emission_Strength": 0.0,
}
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


def paint(material: Material, look: FaceSettings, images: Mapping[str, Image]) -> None:
    """Make the material's nodes draw a face's look, whose images are among `images`."""
    look = within_limits(look)
    with building_nodes(material) as tree:
        painter = _Painter(tree, look, images)
        output = tree.add("OutputMaterial", (600, 0))
        feed(output, Surface=painter.pbr(look.pbr) if look.pbr else painter.legacy())
        if (height := painter.height()) is not None:
            # Through Displacement, because the exporter would take a Bump node's picture for a normal map.
            bump = tree.add("Displacement", (100, -700), space="WORLD")
            feed(bump, Height=height, Scale=_BUMP_METRES * (-1 if look.bump == BUMPS.index("DARK") else 1))
            feed(output, Displacement=bump.outputs[0])
    pbr = look.pbr
    material.diffuse_color = (*tint_of(look), opacity_of(look))
    material.roughness, material.metallic = (pbr.roughness, pbr.metallic) if pbr else shine_of(look)
    material.surface_render_method = "DITHERED"
    sample_emission(material, bool(look.glow) or not (look.fullbright or look.alpha_mode == "EMISSIVE"))
    material.use_backface_culling = not (pbr and pbr.double_sided)


def sample_emission(material: Any, is_a_light: bool) -> None:
    """Cycles would spend its samples on what only looks bright, and leave the real lights grainy."""
    wanted = "AUTO" if is_a_light else "NONE"
    if hasattr(material, "cycles") and material.cycles.emission_sampling != wanted:
        material.cycles.emission_sampling = wanted


def is_see_through(material: Material) -> bool:
    """Of one that we painted."""
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    alphas = (node.inputs["Alpha"] for node in nodes if node.type == "BSDF_PRINCIPLED")
    is_clear = any(alpha.is_linked or alpha.default_value < 1 for alpha in alphas)
    return is_clear or any(node.type == "BSDF_TRANSPARENT" for node in nodes)


def has_alpha(image: Image) -> bool:
    """Whether any of the picture can be seen through."""
    if (hint := image.get(ALPHA_HINT)) is not None:
        return bool(hint)
    if image.alpha_mode == "NONE" or image.depth not in (16, 32, 64, 128) or image.channels < 4:
        return False
    return bool(read_pixels(image)[..., 3].min() < 1)


class _Painter:
    """Nodes are used again, so every input that any face may set is set for each."""

    def __init__(self, tree: Tree, look: FaceSettings, images: Mapping[str, Image]) -> None:
        self.tree, self.look, self.images = tree, look, images
        self.placing, self.mode, self.rows = Placing(tree, look), alpha_mode_of(look), itertools.count()
        self.texture = self._picture("pbr_base" if look.pbr else "")
        if self.texture and tree.nodes.active != self.texture:
            tree.nodes.active = self.texture
        self.color = tinted(tree, (-400, 0), _output(self.texture, "Color"), tint_of(look))

    def legacy(self) -> Any:
        look, tree = self.look, self.tree
        if look.fullbright and not look.glow:
            unlit, alpha = self._unlit(), self._alpha(is_unlit=True)
            if alpha == 1:
                return unlit
            return mixed(tree, (420, 0), alpha, tree.add("BsdfTransparent", (240, 120)).outputs[0], unlit)
        normal, specular = self._picture("normal"), self._picture("specular")
        roughness, metallic = shine_of(look)
        inputs: dict[str, Any] = {"Roughness": roughness, "Metallic": metallic}
        if look.specular:
            tint = to_linear(np.array(look.specular_color)).tolist()
            inputs |= {
                "Specular_IOR_Level": 1.0,
                "Specular_Tint": tinted(tree, (-400, -650), _output(specular, "Color"), tint),
                "Metallic": times(tree, (-400, -880), _alpha_of(specular) if metallic else None, metallic),
                "Roughness": self._roughness(gloss) if (gloss := _alpha_of(normal)) else roughness,
            }
        lit = self._lit(normal, self._glow(look.glow + look.fullbright) | inputs)
        share = self.mode == "EMISSIVE" and _alpha_of(self.texture)
        return mixed(tree, (420, 0), share, lit, self._unlit()) if share else lit

    def pbr(self, pbr: Pbr) -> Any:
        tree, roughness, metallic = self.tree, None, None
        if packed := self._picture("pbr_metallic_roughness"):
            channels = tree.add("SeparateColor", (-600, -650))
            feed(channels, Color=packed.outputs["Color"])
            _, roughness, metallic = channels.outputs
        inputs = self._glow(self.look.glow)
        if any(pbr.emission):
            emitted = tinted(
                tree, (-400, -1050), _output(self._picture("pbr_emissive"), "Color"), pbr.emission
            )
            inputs = {"Emission_Color": emitted, "Emission_Strength": 1 + self.look.glow}
        inputs["Roughness"] = times(tree, (-400, -650), roughness, pbr.roughness)
        inputs["Metallic"] = times(tree, (-400, -850), metallic, pbr.metallic)
        return self._lit(self._picture("pbr_normal"), inputs)

    def height(self) -> Any:
        """A normal map takes the place of bumpiness."""
        look = self.look
        name = BUMPS[look.bump] if look.bump < len(BUMPS) and not look.normal else "NONE"
        if name not in _PATTERNS:
            return _output(self.texture, "Color") if name != "NONE" else None
        kind, scale = _PATTERNS[name]
        pattern = self.tree.add(f"Tex{kind}", (-300, -1100))
        feed(pattern, Vector=self.tree.add("TexCoord", (-700, -1100)).outputs["UV"], Scale=scale)
        return pattern.outputs[0]

    def _picture(self, name: str) -> Any:
        """The Image Texture node for the map with this flat name, or with none for the texture. Or None."""
        field = f"{name}_texture".lstrip("_")
        if (image := self.images.get(value_of(self.look, field))) is None:
            return None
        node = self.tree.add(
            "TexImage", (-700, -300 * next(self.rows)), image=image, label=PICTURES[field][0]
        )
        feed(node, Vector=self.placing.vector(name))
        if name not in ("", "pbr_base") or self.mode in ("NONE", "EMISSIVE"):
            _keep_clear_colors(image)
        return node

    def _glow(self, strength: float) -> dict[str, Any]:
        return {"Emission_Color": self.color, "Emission_Strength": strength} if self.look.glow else {}

    def _lit(self, normal: Any, inputs: dict[str, Any]) -> Any:
        shader = self.tree.add("BsdfPrincipled", (50, 0))
        if normal:
            bent = self.tree.add("Group", (-200, -450), node_tree=normal_map_group())
            feed(bent, Color=normal.outputs["Color"])
            inputs["Normal"] = bent.outputs[0]
        feed(shader, Base_Color=self.color, Alpha=self._alpha(), **_PLAIN_INPUTS | inputs)
        if shader.inputs["Alpha"].is_linked and shader.inputs["Alpha"].default_value != opacity_of(self.look):
            shader.inputs["Alpha"].default_value = opacity_of(self.look)  # for exporters that follow no links
        return shader.outputs[0]

    def _unlit(self) -> Any:
        """Unshaded to the camera, yet lighting nothing. This is exported as KHR_materials_unlit."""
        tree = self.tree
        matte, bright = tree.add("BsdfDiffuse", (50, 300)), tree.add("Emission", (50, 160))
        for shader in matte, bright:
            feed(shader, Color=self.color)
        is_seen = tree.add("LightPath", (50, 680)).outputs["Is Camera Ray"]
        return mixed(tree, (240, 300), is_seen, matte.outputs[0], bright.outputs[0])

    def _alpha(self, is_unlit: bool = False) -> Any:
        look, tree, opacity = self.look, self.tree, opacity_of(self.look)
        if self.mode not in ("BLEND", "MASK"):
            return 1.0
        # The exporter drops the texture of an unlit material whose alpha is a mere number.
        alpha = _output(self.texture, "Alpha") if is_unlit and opacity < 1 else _alpha_of(self.texture)
        cutoff = look.pbr.alpha_cutoff if look.pbr else look.alpha_cutoff / 255
        if self.mode == "MASK" and alpha is None:
            return float(opacity >= cutoff)
        is_clear = alpha is not None or 0 < opacity < 1
        if is_clear and self.mode == "BLEND" and not (look.pbr and look.pbr.double_sided):
            alpha = self._from_the_front(alpha)
        alpha = times(tree, (-400, -260), alpha, opacity)
        if self.mode == "MASK":
            is_cut = math_node(tree, (-250, -260), "LESS_THAN", alpha, cutoff - _NOISE * (cutoff > _NOISE))
            return math_node(tree, (-100, -260), "SUBTRACT", 1.0, is_cut)
        return alpha

    def _from_the_front(self, alpha: Any) -> Any:
        front = self.tree.add("Group", (-700, 160), node_tree=front_group()).outputs[0]
        return front if alpha is None else math_node(self.tree, (-550, 160), "MULTIPLY", alpha, front)

    def _roughness(self, share: Any) -> Any:
        """`shine_of` for a gloss that the normal map's alpha scales."""
        tree, most = self.tree, SHARPNESS * (self.look.gloss / 255) ** 2
        squared = math_node(tree, (-400, -1080), "MULTIPLY", share, share)
        total = math_node(tree, (-250, -1080), "MULTIPLY_ADD", squared, most, 1.0)
        return math_node(tree, (-100, -1080), "POWER", total, -0.25)


def _output(picture: Any, name: str) -> Any:
    return picture and picture.outputs[name]


def _alpha_of(picture: Any) -> Any:
    return picture.outputs["Alpha"] if picture and has_alpha(picture.image) else None


def _keep_clear_colors(image: Image) -> None:
    """Blender would blacken clear pixels, and Solid shading would leave them out."""
    if image.alpha_mode == "STRAIGHT" and not (image.library or image.is_dirty) and has_alpha(image):
        image.alpha_mode = "CHANNEL_PACKED"
