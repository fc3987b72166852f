"""Spin as glTF animations. Each has its own period, so each is an animation of its own."""

from typing import Any

import numpy as np
from io_scene_gltf2.io.com import gltf2_io
from mathutils import Quaternion

from ....formats.gltf import FLOAT
from ....geometry.rotations import whole_turn
from ...model.effects.spin import is_spinning, turned_by
from ...model.sections import read_section

try:
    from io_scene_gltf2.io.exp.binary_data import BinaryData
except ImportError:  # Blender 4.2
    from io_scene_gltf2.io.exp.gltf2_io_binary_data import BinaryData

_PLAIN = dict.fromkeys(("extensions", "extras"))


class Spins:
    def __init__(self) -> None:
        self._nodes: list[tuple[Any, Any]] = []
        self._velocities: dict[Any, tuple[float, ...]] = {}  # by the object that is turned, in glTF's axes

    def note(self, node: Any, obj: Any, is_y_up: bool) -> None:
        if spin := read_section(obj, "spin"):
            x, y, z = spin.velocity
            self._velocities[turned_by(obj).original] = (x, z, -y) if is_y_up else (x, y, z)
        if is_spinning(obj):
            self._nodes.append((node, obj.original))

    def animations(self, others: list[Any]) -> list[Any]:
        """Not for nodes whose rotation the exporter has baked."""
        targets = [channel.target for each in others for channel in each.channels]
        taken = {id(target.node) for target in targets if target.path == "rotation"}
        return [
            _animation(node, self._velocities[obj])
            for node, obj in self._nodes
            if obj in self._velocities and id(node) not in taken
        ]


def _animation(node: Any, velocity: tuple[float, ...]) -> Any:
    x, y, z, w = node.rotation or (0, 0, 0, 1)
    seconds, quarters = whole_turn(velocity)
    turns = np.array([Quaternion(np.roll(each, 1).tolist()) @ Quaternion((w, x, y, z)) for each in quarters])
    times = seconds.astype(np.float32)
    sampler = gltf2_io.AnimationSampler(
        input=_accessor(times, "SCALAR", [0.0], [float(times[-1])]),
        output=_accessor(np.roll(turns, -1, axis=1), "VEC4"),
        interpolation="LINEAR",
        **_PLAIN,
    )
    target = gltf2_io.AnimationChannelTarget(node=node, path="rotation", **_PLAIN)
    channel = gltf2_io.AnimationChannel(sampler=0, target=target, **_PLAIN)
    return gltf2_io.Animation(channels=[channel], samplers=[sampler], name=f"{node.name} spin", **_PLAIN)


def _accessor(values: np.ndarray, kind: str, least: Any = None, most: Any = None) -> Any:
    unset = dict.fromkeys(("byte_offset", "name", "normalized", "sparse"))
    data = BinaryData(values.astype("<f4").tobytes())
    return gltf2_io.Accessor(
        buffer_view=data,
        component_type=FLOAT,
        count=len(values),
        type=kind,
        min=least,
        max=most,
        **unset,
        **_PLAIN,
    )
