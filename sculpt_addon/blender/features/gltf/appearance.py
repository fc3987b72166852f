"""Hooks that give Blender's glTF exporter what it cannot tell from a prim's nodes, modifiers and drivers."""

import copy
from typing import Any

import numpy as np
from io_scene_gltf2.io.com import gltf2_io
from io_scene_gltf2.io.com.gltf2_io_extensions import Extension

from ....formats.gltf import hover_extras
from ....formats.images import encode_image
from ....formats.linkset.pbr_material import TRANSFORM
from ....geometry.colors import to_linear, to_srgb
from ....geometry.prim.face_settings import FaceSettings, is_placed_apart
from ...core import images
from ...model.effects.droop import droop_of
from ...model.effects.lights import gltf_light
from ...model.exported import STAGED, original_of
from ...model.faces import looks
from ...model.faces.materials import is_ours
from ...model.faces.reading import gltf_transforms, look_in
from ...model.kinds import is_companion
from ...model.sections import read_section
from ...model.types import Object
from .extras import add_extras, name_linksets
from .guard import Settings
from .injection import turned_over
from .spinning import Spins


class AppearanceHooks:
    """One for each export."""

    def __init__(self) -> None:
        self.applies_modifiers: bool | None = None  # as the user asked
        self.spins = Spins()

    def gather_tree_filter_tag_hook(self, tree: Any, settings: Settings) -> None:
        """A light goes with its prim. Hover text is no mesh, and goes into its prim's extras."""
        staged = STAGED.get(None)
        for node in tree.nodes.values():
            if is_companion(obj := node.blender_object) and node.parent_uuid:
                is_wanted = obj.type == "LIGHT" and settings["gltf_lights"]
                node.keep_tag = bool(is_wanted and tree.nodes[node.parent_uuid].keep_tag)
            elif staged:
                node.keep_tag = node.keep_tag and obj not in staged.left_out
                node.blender_object = staged.stand_ins.get(obj, obj)

    def pre_animation_switch_hook(self, obj: Any, *_: Any) -> None:
        """What an action has no keys for stays as it is posed, as in Blender, and does not go to rest."""
        if staged := STAGED.get(None):
            staged.poses.put_back(obj)

    animation_switch_loop_hook = pre_animation_switch_hook  # since the next object may follow this one

    def gather_scene_hook(self, _exported: Any, _scene: Any, settings: Settings) -> None:
        name_linksets(settings["vtree"])

    def gather_node_mesh_hook(self, _choice: Any, obj: Any, settings: Settings) -> None:
        """The droop is no modifier of the user's, so it is applied whatever they chose."""
        if self.applies_modifiers is None:
            self.applies_modifiers = settings["gltf_apply"]
        droops = getattr(obj, "type", "") == "MESH" and droop_of(obj) and not obj.data.shape_keys
        settings["gltf_apply"] = self.applies_modifiers or bool(droops)

    def gather_node_hook(self, node: Any, obj: Any, settings: Settings) -> None:
        settings["gltf_apply"] = self.applies_modifiers
        if not isinstance(obj, Object):
            return
        if node.skin and STAGED.get(None) and _mirrors_its_rig(obj):
            for primitive in node.mesh.primitives:
                primitive.indices = turned_over(primitive.indices)
        if (original := original_of(obj)) != obj:
            obj, node.name = original, original.name
        if text := read_section(obj, "hover_text"):
            add_extras(node, hover_extras(text))
        if is_companion(obj) and obj.parent and (light := read_section(obj.parent, "light")):
            for each in (node, *node.children):
                _set_light(each, obj.data, light)
        if settings["gltf_animations"]:
            self.spins.note(node, obj, settings["gltf_yup"])

    def gather_gltf_hook(self, _scene: Any, _scenes: Any, animations: list[Any], *_: Any) -> None:
        animations += self.spins.animations(animations)

    def gather_material_hook(self, exported: Any, material: Any, *_: Any) -> None:
        material = getattr(material, "material", material).original  # Blender 5 wraps it
        if (look := look_in(material)) and is_ours(material):
            if look.specular and not look.pbr:  # a map's alpha scales these, which glTF cannot say
                surface = exported.pbr_metallic_roughness
                surface.metallic_roughness_texture = None
                surface.roughness_factor, surface.metallic_factor = looks.shine_of(look)
            if looks.alpha_mode_of(look) == "EMISSIVE" and exported.emissive_texture and not look.glow:
                _emit_by_alpha(exported, images.image_called(look.texture))
            if is_placed_apart(look):
                _place(exported, material, look)
            if look.pbr and (packed := exported.pbr_metallic_roughness.metallic_roughness_texture):
                exported.occlusion_texture = _occlusion(packed)


def _mirrors_its_rig(obj: Any) -> bool:
    """The exporter moves such a mesh's vertices, and leaves its faces inside out."""
    return bool((rig := obj.find_armature()) and rig.matrix_world.is_negative != obj.matrix_world.is_negative)


def _set_light(node: Any, data: Any, light: Any) -> None:
    if (holder := (node.extensions or {}).get("KHR_lights_punctual")) is not None:
        holder.extension["light"].extension.update(gltf_light(data, light))


def _emit_by_alpha(exported: Any, image: Any) -> None:
    pixels = images.read_pixels(image)
    colors = pixels[..., :3] if image.is_float else to_linear(pixels[..., :3])
    data = encode_image(np.rint(to_srgb(colors * pixels[..., 3:]) * 255).astype(np.uint8))
    info = exported.emissive_texture = copy.copy(exported.emissive_texture)
    texture = info.index = copy.copy(info.index)
    if (source := texture.source) is None:  # WebP alone
        return
    source = texture.source = copy.copy(source)
    source.name, source.mime_type, texture.extensions = f"{source.name} emissive", "image/png", None
    if source.buffer_view:
        source.buffer_view = type(source.buffer_view)(data)
    else:
        base, source.uri = source.uri, type(source.uri)(data, source.mime_type, source.name)
        if path := getattr(base, "uri", ""):  # Blender 5 has named its files by now
            source.uri.uri = f"{path.rpartition('.')[0]}-emissive.png"


def _place(exported: Any, material: Any, look: FaceSettings) -> None:
    """The exporter sees only the last of several Mapping nodes."""
    surface, specular = (
        exported.pbr_metallic_roughness,
        (exported.extensions or {}).get("KHR_materials_specular"),
    )
    base = "pbr_base_texture" if look.pbr else "texture"
    infos = [
        (base, surface.base_color_texture),
        ("pbr_normal_texture" if look.pbr else "normal_texture", exported.normal_texture),
        ("pbr_metallic_roughness_texture", surface.metallic_roughness_texture),
        ("pbr_emissive_texture" if look.pbr and any(look.pbr.emission) else base, exported.emissive_texture),
        ("specular_texture", specular and specular.extension.get("specularColorTexture")),
    ]
    transforms = gltf_transforms(material)
    for name, info in infos:
        if info and name in transforms:
            info.extensions = {TRANSFORM: Extension(TRANSFORM, transforms[name])}


def _occlusion(packed: Any) -> Any:
    return gltf2_io.MaterialOcclusionTextureInfoClass(
        extensions=copy.deepcopy(packed.extensions),
        extras=None,
        index=packed.index,
        strength=None,
        tex_coord=packed.tex_coord,
    )
