"""The look of a region's ground: its four textures or PBR materials, blended into pictures of the whole."""

from collections.abc import Sequence

import numpy as np

from ....errors import PrimwrightError
from ....formats.images import encode_image
from ....formats.linkset import textures
from ....formats.linkset.ground import (
    PBR_TILE_METRES,
    PLAIN_COLORS,
    TILE_METRES,
    Layer,
    ground_layers,
    ground_picture,
)
from ....formats.linkset.materials import Materials
from ....formats.linkset.model import BLANK, NO_ID, Build, Region
from ....geometry.colors import to_linear, to_srgb
from ....geometry.prim.face_settings import FaceSettings, Pbr, TextureMap
from ...core import images
from ..part import names

_WHITE, _FLAT, _MATTE = (255, 255, 255), (128, 128, 255), (255, 255, 0)


def ground_face(heights: np.ndarray, region: Region, build: Build) -> FaceSettings:
    """`heights` has rows from the south, one a metre."""
    ground, layers = region.ground, ground_layers(heights, region.ground, region.corner)
    pbrs = [_material(*keys, build) for keys in zip(ground.materials, ground.textures, strict=True)]

    def baked(label: str, pictures: Sequence[Layer], is_data: bool = False) -> TextureMap:
        data = encode_image(ground_picture(layers, max(heights.shape), pictures), "JPEG")
        return TextureMap(
            images.packed_image(names.shown(f"{region.name} {label}"), data, ".jpg", is_data).name
        )

    colors = [
        _base_color(pbr, build) if pbr else (_pixels(key, build, plain), TILE_METRES)
        for pbr, key, plain in zip(pbrs, ground.textures, PLAIN_COLORS, strict=True)
    ]
    base = baked("ground", colors)
    if not any(pbrs):
        return FaceSettings(base.texture)
    normals = [(_pixels(pbr.normal.texture_id if pbr else "", build, _FLAT), PBR_TILE_METRES) for pbr in pbrs]
    surfaces = [(_surface(pbr, build), PBR_TILE_METRES) for pbr in pbrs]
    maps = baked("ground normal", normals, True), baked("ground roughness", surfaces, True)
    return FaceSettings(pbr=Pbr(base, *maps))


def _material(key: str, texture: str, build: Build) -> Pbr | None:
    """None if its picture is not there either, as with those of a simulator's library."""
    pbr = Materials(build.materials.get).pbr(texture if key == NO_ID else key)
    if pbr is None and key in build.materials:
        build.summary.add("Materials that are missing or damaged, drawn as plain textures", key)
    return (
        pbr if pbr and (pbr.base.texture_id in ("", BLANK) or pbr.base.texture_id in build.assets) else None
    )


def _base_color(pbr: Pbr, build: Build) -> Layer:
    linear = to_linear(_pixels(pbr.base.texture_id, build, _WHITE) / 255) * pbr.color
    return np.rint(to_srgb(linear) * 255).astype(np.uint8), PBR_TILE_METRES / (abs(pbr.base.repeats[0]) or 1)


def _surface(pbr: Pbr | None, build: Build) -> np.ndarray:
    if pbr is None:
        return _pixels("", build, _MATTE)
    key = pbr.metallic_roughness.texture_id
    pixels = _pixels(key, build, _WHITE if key in ("", BLANK) else _MATTE)
    return np.rint(pixels * (1, pbr.roughness, pbr.metallic)).astype(np.uint8)


def _pixels(key: str, build: Build, plain: tuple[int, ...]) -> np.ndarray:
    """Most regions use the viewer's own ground textures, which archives leave out."""
    try:
        if key in build.assets:
            return textures.preview(images.readable(build.assets[key].data), 128)[..., :3]
    except PrimwrightError:
        build.summary.add("Ground textures cut short or damaged, drawn in one colour", key)
    return np.array([[plain]], np.uint8)
