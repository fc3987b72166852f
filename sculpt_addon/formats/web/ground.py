"""A scene's terrains, made light."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...geometry.colors import to_srgb
from ...geometry.web.ground import grid_of, lighter_ground
from ...geometry.web.primitive import COLOR, UV, Copies, Primitive
from ..images import encode_image
from .looks import BASE, SURFACE, mode_of
from .scene import Picture, Scene, Texture, textures_in

_SHARE_OF_CELL = 0.05


def paint_as_texture(scene: Scene) -> None:
    """A terrain's vertex colours become a picture, so that it no longer needs those vertices."""
    for shape in dict.fromkeys(copy.shape for copy in scene.copies if copy.shape.cell):
        shape.primitives = [_unpainted(each, scene) for each in shape.primitives]


def _unpainted(ground: Primitive, scene: Scene) -> Primitive:
    material, colors = scene.materials[ground.look], ground.attributes[COLOR]
    if (colors == colors[0]).all() or textures_in(material) or mode_of(material) != "OPAQUE":
        return ground
    if (grid := grid_of(ground)) is None or (grid.cells < 0).any():
        return ground
    size = np.array(grid.vertices.shape[::-1])
    picture = encode_image(
        np.rint(to_srgb(colors[grid.vertices, :3]) * 255).astype(np.uint8), compress_level=1
    )
    surface = material.get(SURFACE, {}) | {BASE: {"index": Texture(Picture("Ground", picture))}}
    scene.materials.append(material | {SURFACE: surface})
    low, high = ground.bounds[:, [0, 2]]
    uvs = ((ground.positions[:, [0, 2]] - low) / (high - low) * (size - 1) + 0.5) / size
    return replace(ground.with_values({UV: uvs, COLOR: np.ones(4)}), look=len(scene.materials) - 1)


def with_lighter_ground(
    groups: list[Copies], scene: Scene, error: float, pause: Callable[[], None]
) -> list[Copies]:
    """`error` is in metres. At 0 it follows each terrain's own detail."""

    def lighter(copies: Copies) -> Copies:
        if not (cell := scene.copies[copies.numbers[0]].shape.cell):
            return copies
        across, up, _ = np.linalg.norm(copies.largest[:3, :3], axis=0).clip(1e-9)
        limit = (error / scene.metres or _SHARE_OF_CELL * cell * across) / up
        return copies._replace(primitive=lighter_ground(copies.primitive, limit, scene.has_seams, pause))

    return [*map(lighter, groups)]
