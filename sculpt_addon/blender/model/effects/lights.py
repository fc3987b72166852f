"""A prim's light as one of Blender's, as bright as the viewer's on a matte wall at half the radius."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from ....errors import FileError
from ....formats.linkset.model import Light, Projector
from ....geometry.colors import to_linear
from ...core import images
from ...core.formulas import Nodes, Value
from ...core.scene import metres_per_unit
from ..types import Object

_REACH = 1.5  # radii, where the viewer's light ends
# In radii. The viewer's light has no hot spot, and one this wide fades much as it does.
_WIDTH = 0.5
_WATTS = 4 * math.pi**2  # that make a white wall white from one unit away
_FADE_AT_HALF = (1 - (0.5 / _REACH) ** 4) ** 2  # of `_fade`
_LEAST_ANGLE, _MOST_ANGLE = 0.02, 3.0


def new_light(name: str) -> Any:
    return bpy.data.lights.new(name, "POINT")


def brightness(light: Light) -> float:
    """Of a white matte wall at half the radius."""
    return 2 * light.intensity * ((1 - 0.5 / _REACH) / (1 + max(light.falloff, 0) / 2)) ** 2


def reach_of(light: Light) -> float:
    """In metres."""
    return _REACH * min(max(light.radius, 0.001), 20)


def gltf_light(data: bpy.types.Light, light: Light) -> dict[str, Any]:
    """The strength of the light that `data` draws. A full-bright white is 1 in glTF, and is the measure."""
    return {
        "color": [min(channel, 1.0) for channel in data.color[:]],
        "intensity": math.pi * brightness(light) * (data.cutoff_distance / 3) ** 2,
        "range": data.cutoff_distance,
    }


def show_light(child: Object, light: Light, projector: Projector | None, size: Sequence[float]) -> None:
    """`size` is the prim's, in metres."""
    unit, radius = metres_per_unit(), reach_of(light) / _REACH
    across, deep, high = (side or 1 for side in size)
    child.data.type = "SPOT" if projector else "POINT"
    data, behind, width = child.data, 0.0, _WIDTH * radius
    child.scale = unit / across, unit / deep, unit / high
    if projector:
        data.spot_size = min(max(projector.field_of_view, _LEAST_ANGLE), _MOST_ANGLE)
        data.spot_blend, child.scale.x = 0.1, unit / deep
        behind, width = deep / 2 / math.tan(data.spot_size / 2) - high / 2, 0
    child.location = 0, 0, behind / high
    distance = max(radius / 2 + behind, radius / 10)
    data.energy = _WATTS * brightness(light) / _FADE_AT_HALF * (distance**2 + width**2) / unit**2
    data.shadow_soft_size, data.use_soft_falloff, data.use_shadow = width / unit, True, False
    data.use_custom_distance, data.cutoff_distance = True, _REACH * 2 * distance / unit
    if hasattr(data, "cycles"):  # or the prim, which blocks the rays that look for the light, would dim it
        data.cycles.use_multiple_importance_sampling = False
    image = images.image_called(projector.texture) if projector and projector.texture else None
    average = _average(image) if image else np.ones(3)
    data.color = light.color * average
    _write_nodes(data, image, average)


def _average(image: Any) -> np.ndarray:
    """EEVEE throws no picture, only this colour."""
    with suppress(FileError):
        pixels = images.read_pixels(image)
        pixels = pixels[:: len(pixels) // 64 + 1, :: pixels.shape[1] // 64 + 1]
        colors = pixels[..., :3] if image.is_float else to_linear(pixels[..., :3]) * pixels[..., -1:]
        return colors.mean(axis=(0, 1)).clip(1e-4) * np.ones(3)
    return np.ones(3)


def _write_nodes(data: Any, image: Any, average: np.ndarray) -> None:
    nodes, color = Nodes.afresh(data), (1.0, 1.0, 1.0, 1.0)
    if image:
        uvs = nodes.output("ShaderNodeTexCoord", "UV")
        picture, alpha = nodes.add("ShaderNodeTexImage", uvs, image=image, extension="EXTEND")
        color = picture * tuple(1 / average) * alpha  # type: ignore[assignment]
    emission = nodes.add("ShaderNodeEmission", color, _fade(nodes, data.cutoff_distance))[0]
    nodes.add("ShaderNodeOutputLight", emission)


def _fade(nodes: Nodes, reach: float) -> Value:
    """For Cycles: what EEVEE does towards a light's Custom Distance."""
    share = nodes.output("ShaderNodeLightPath", "Ray Length") / reach
    return (1 - share.math("POWER", 4)).math("MAXIMUM", 0).math("POWER", 2)
