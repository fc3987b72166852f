"""The node groups that faces' materials share. Each makes Cycles draw what EEVEE and the viewer draw."""

from typing import Any

from ...core.formulas import Nodes, Value, node_group

FRONT, NORMAL_MAP = "Seen from the Front", "Prim Normal Map"


def front_group() -> Any:
    """0 where the camera sees a back, which would show through a clear face and double its tint."""
    return node_group(FRONT, "ShaderNodeTree", {}, "Float", _is_front)


def normal_map_group() -> Any:
    """As a Normal Map node, whose relief Cycles would stretch with the object's scale: a prim's size."""
    return node_group(NORMAL_MAP, "ShaderNodeTree", {"Color": "Color"}, "Vector", _normal)


def _is_front(nodes: Nodes) -> Value:
    is_back = nodes.output("ShaderNodeNewGeometry", "Backfacing")
    return 1 - is_back * nodes.output("ShaderNodeLightPath", "Is Camera Ray")


def _normal(nodes: Nodes, color: Value) -> Value:
    normal = nodes.output("ShaderNodeNewGeometry", "Normal")
    along_u, along_v = (
        nodes.add("ShaderNodeNormalMap", None, flat)[0] for flat in ((1, 0.5, 0.5, 1), (0.5, 1, 0.5, 1))
    )
    across = along_v.math("CROSS_PRODUCT", normal).math("NORMALIZE")
    up = normal.math("CROSS_PRODUCT", across)
    right = across * across.math("DOT_PRODUCT", along_u).math("SIGN")  # the UVs may be mirrored
    x, y, z = (color * (2.0, 2.0, 2.0) - (1.0, 1.0, 1.0)).xyz()
    return (right * x + up * y + normal * z).math("NORMALIZE")
