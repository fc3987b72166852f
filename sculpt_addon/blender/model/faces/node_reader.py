"""Following a material's nodes back from its output, as far as they are pictures times factors."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....geometry.prim.uv_matrices import affine, turn
from ...core.formulas import is_group
from .node_groups import FRONT

_MOST_DEPTH = 32  # links can be made to run in a circle
_CHANNELS = {"Red": 0, "Green": 1, "Blue": 2}
ALPHA = 3


class Term(NamedTuple):
    """What feeds a socket."""

    factor: Any  # a number, or (3,) for a colour
    picture: Any = None  # the Image Texture node
    channel: int = 1  # of a number. A grey picture is read in green
    cutoff: float | None = None  # above which the number becomes 1, and below which 0


class NodeReader:
    def __init__(self, material: Any) -> None:
        self.is_whole = True
        self.principled: Any = None
        self.plain = np.array(material.diffuse_color[:3])
        self.color, self.alpha = Term(self.plain), Term(material.diffuse_color[3])
        has_nodes = material.node_tree and (bpy.app.version >= (5, 0, 0) or material.use_nodes)
        if output := material.node_tree.get_output_node("EEVEE") if has_nodes else None:
            self.color, self.alpha = self._shader(output.inputs["Surface"], 0)

    def color_in(self, socket: Any, depth: int = 0) -> Term:
        node, output = feeder_of(socket, depth)
        if node is None or node.type in ("RGB", "VALUE"):
            return Term(np.resize(np.array((output or socket).default_value), 3))
        if node.type == "TEX_IMAGE" and node.image and output.identifier == "Color":
            return Term(np.ones(3), node)
        if node.type in ("MIX", "MIX_RGB") and output.type == "RGBA":
            return self._mixed(node, depth + 1)
        self.is_whole = False  # an adjustment, at best, of what comes into it
        inner = next((each for each in node.inputs if each.type == "RGBA" and each.is_linked), None)
        return self.color_in(inner, depth + 1) if inner else Term(self.plain)

    def number_in(self, socket: Any, depth: int = 0, unknown: float = 1.0) -> Term:
        node, output = feeder_of(socket, depth)
        if node is None or node.type == "VALUE":
            return Term(float((output or socket).default_value))
        if node.type == "TEX_IMAGE" and node.image:
            return Term(1.0, node, ALPHA if output.identifier == "Alpha" else 1)
        if node.type == "SEPARATE_COLOR" and node.mode == "RGB":
            color, channel = self.color_in(node.inputs[0], depth + 1), _CHANNELS[output.identifier]
            return Term(float(color.factor[channel]), color.picture, channel)
        if node.type == "MATH" and (term := self._math(node, depth + 1)):
            return term
        is_ours = node.type == "GROUP" and is_group(node.node_tree, FRONT)
        self.is_whole &= is_ours
        return Term(1.0 if is_ours else unknown)

    def mapping_of(self, picture: Any) -> np.ndarray:
        """(3, 3): what Mapping nodes do to the UVs before the picture gets them."""
        self.is_whole &= picture.projection == "FLAT"
        return self._mapping(picture.inputs["Vector"], 0)

    def _shader(self, socket: Any, depth: int) -> tuple[Term, Term]:
        """The linear colour and the alpha."""
        node, _ = feeder_of(socket, depth)
        if node and node.type == "BSDF_TRANSPARENT":
            return Term(self.plain), Term(0.0)
        if node and node.type == "MIX_SHADER":
            (first, low), (second, high) = (self._shader(each, depth + 1) for each in node.inputs[1:])
            share = Term(1.0) if low.factor == high.factor else self.number_in(node.inputs[0], depth + 1)
            is_alike = np.allclose(first.factor, second.factor) and first.picture == second.picture
            self.is_whole &= not (low.factor and high.factor) or is_alike
            alpha = low.factor + (high.factor - low.factor) * share.factor
            return second if high.factor else first, (share if share.picture else high)._replace(factor=alpha)
        color = node and (node.inputs.get("Base Color") or node.inputs.get("Color"))
        if not color:
            self.is_whole = False
            return Term(self.plain), Term(1.0)
        if node.type == "BSDF_PRINCIPLED":
            self.principled = node
        alpha = node.inputs.get("Alpha")
        return self.color_in(color, depth + 1), self.number_in(alpha, depth + 1) if alpha else Term(1.0)

    def _mixed(self, node: Any, depth: int) -> Term:
        factor, *inputs = (each for each in node.inputs if each.enabled)
        share = min(max(self.number_in(factor, depth).factor, 0), 1)
        if node.blend_type == "MIX" and share in (0, 1) and not factor.is_linked:
            return self.color_in(inputs[int(share)], depth)
        first, second = (self.color_in(each, depth) for each in inputs)
        picture, is_product = self._either(first, second).picture, node.blend_type == "MULTIPLY"
        self.is_whole &= not factor.is_linked and (is_product or (node.blend_type == "MIX" and not picture))
        mixed = first.factor * second.factor if is_product else second.factor
        return Term(first.factor + share * (mixed - first.factor), picture)

    def _math(self, node: Any, depth: int) -> Term | None:
        """A product, or one of the three ways of masking that Blender's glTF add-on knows."""
        operation, inputs = node.operation, node.inputs
        if operation == "ROUND":
            return self.number_in(inputs[0], depth)._replace(cutoff=0.5)
        if operation == "SUBTRACT" and not inputs[0].is_linked and inputs[0].default_value == 1:
            inner, _ = feeder_of(inputs[1], depth)
            if inner and inner.type == "MATH" and inner.operation == "LESS_THAN":
                operation, inputs = "GREATER_THAN", inner.inputs
        if operation not in ("MULTIPLY", "GREATER_THAN"):
            return None
        first, second = (self.number_in(each, depth) for each in inputs[:2])
        if operation == "MULTIPLY":
            return self._either(first, second)._replace(factor=first.factor * second.factor)
        return None if second.picture else first._replace(cutoff=second.factor)

    def _either(self, first: Term, second: Term) -> Term:
        """The one with a picture."""
        self.is_whole &= not (first.picture and second.picture) or first.picture == second.picture
        return first if first.picture else second

    def _mapping(self, socket: Any, depth: int) -> np.ndarray:
        node, output = feeder_of(socket, depth)
        if node is None or node.type != "MAPPING":
            self.is_whole &= node is None or output.identifier == "UV"
            return np.eye(3)
        vector, kind = node.inputs["Vector"], node.vector_type
        self.is_whole &= [each for each in node.inputs if each.is_linked] == [vector]
        shift, angles, scale = (each.default_value for each in node.inputs[1:])
        matrix = affine(turn(angles[2]) * scale[:2], shift[:2] if kind in ("POINT", "TEXTURE") else 0)
        return (np.linalg.pinv(matrix) if kind == "TEXTURE" else matrix) @ self._mapping(vector, depth + 1)


def feeder_of(socket: Any, depth: int = 0) -> tuple[Any, Any]:
    """The node and the output that feed `socket`, past reroutes and muted nodes, or two None."""
    for _ in range(depth, _MOST_DEPTH):
        link = next((link for link in socket.links if link.is_valid and not link.is_muted), None)
        if link is None:
            break
        node, output = link.from_node, link.from_socket
        if node.type != "REROUTE" and not node.mute:
            return node, output
        passing = (each.from_socket for each in node.internal_links if each.to_socket == output)
        if (socket := next(passing, None) if node.mute else node.inputs[0]) is None:
            break
    return None, None
