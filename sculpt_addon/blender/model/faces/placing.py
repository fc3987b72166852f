"""The nodes that move a picture away from the face's UVs: for a map that lies apart, and for animation."""

from typing import Any

import numpy as np

from ....geometry.prim import animation
from ....geometry.prim.animation import Amount, Formula
from ....geometry.prim.face_settings import FaceSettings, is_placed_apart, maps_of
from ....geometry.prim.uv_matrices import (
    affine,
    face_matrix,
    map_matrix,
    texture_matrix,
    turn,
    turn_and_scale,
)
from ...core.drivers import SECONDS, drive
from ...core.nodes import Tree, feed

UNMOVED = (0.0, 0.0, 0.0)  # in an unlinked Vector input, which then takes the UVs
_NOISE = 1e-5


class Placing:
    def __init__(self, tree: Tree, look: FaceSettings) -> None:
        self.tree, self.look = tree, look
        self._uvs: Any = None
        self._vectors: dict[bytes, Any] = {}
        self._count = 0
        self._start = self._animated() if look.animation else None

    def vector(self, name: str) -> Any:
        """For the map with this flat name, or for the face's texture if it is empty."""
        look, is_pbr = self.look, name.startswith("pbr")
        if look.animation:  # which moves every map with the texture
            matrix = map_matrix(name, maps_of(look)[name]) if is_pbr else np.eye(3)
        elif name and is_placed_apart(look):
            matrix = map_matrix(name, maps_of(look)[name]) @ np.linalg.pinv(face_matrix(look))
        else:
            return UNMOVED
        if (key := matrix.tobytes()) not in self._vectors:
            self._vectors[key] = self._fixed(self._start, matrix) or UNMOVED
        return self._vectors[key]

    def _animated(self) -> Any:
        look = self.look
        assert look.animation
        count = animation.counter(look.animation, SECONDS)
        if look.animation.kind != "ROTATE":
            return self._mapping(None, *animation.scale_and_shift(look, count), 0.0)
        centring = affine(np.eye(2), (-0.5, -0.5))
        centred = self._fixed(None, centring @ np.linalg.pinv(face_matrix(look)))
        turned = self._mapping(centred, (1.0, 1.0), (0.0, 0.0), count.scaled(-1, 0))
        return self._fixed(turned, texture_matrix(look.repeats, look.offset, 0) @ np.linalg.inv(centring))

    def _fixed(self, vector: Any, matrix: np.ndarray) -> Any:
        """A Mapping node scales and then turns. Where that leaves shear, another turns first."""
        linear = matrix[:2, :2]
        if not np.isfinite(matrix).all() or np.abs(matrix - np.eye(3)).max() < _NOISE:
            return vector
        angle, scale = turn_and_scale(linear)
        if np.abs(turn(angle) * scale - linear).max() > _NOISE * np.abs(linear).max():
            across = np.linalg.svd(linear)[2][0]
            first = -float(np.arctan2(across[1], across[0]))
            vector = self._mapping(vector, (1.0, 1.0), (0.0, 0.0), first)
            angle, scale = turn_and_scale(linear @ turn(-first))
        return self._mapping(vector, scale.tolist(), matrix[:2, 2].tolist(), angle)

    def _mapping(self, vector: Any, scale: Any, shift: Any, angle: Amount) -> Any:
        self._uvs = self._uvs or self.tree.add("TexCoord", (-1500, 0)).outputs["UV"]
        node = self.tree.add("Mapping", (-1250 + 180 * (self._count % 3), -400 * (self._count // 3)))
        self._count += 1
        feed(node, Vector=vector or self._uvs)
        for name, amounts in (
            ("Scale", (*scale, 1.0)),
            ("Location", (*shift, 0.0)),
            ("Rotation", (0, 0, angle)),
        ):
            feed(node, **{name: tuple(each.first if isinstance(each, Formula) else each for each in amounts)})
            for index, amount in enumerate(amounts):
                if isinstance(amount, Formula):
                    drive(node.inputs[name], "default_value", index, amount.text)
        return node.outputs[0]
