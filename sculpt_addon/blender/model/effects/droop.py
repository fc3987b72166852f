"""A flexible prim's resting shape, as a Geometry Nodes modifier on the unbent mesh.

The viewer steps a chain of segments through time. At rest it lies in the plane of the prim's Z and the pull
on it, so one angle tells each segment's direction. Shapes here have that plane as their X and Z.
"""

import math
from typing import Any

from ....formats.linkset.model import Flexi
from ....geometry.prim.volume import FLEXIBLE, STRAIGHT
from ...core.formulas import Nodes, Value, is_group, node_group, set_inputs
from ...core.scene import metres_per_unit, users_of
from .. import live
from ..kinds import has, is_prim
from ..prim import rebuild_prim
from ..stored import refusal
from ..types import Object
from ..volumes import volume_of

_NAME = "Flexible"
_INPUTS = {"Geometry": "Geometry", "Segments": "Int", "Tension": "Float", "Pull": "Vector", "Metres": "Float"}
_STEP = 1 / 60  # seconds; the viewer's frame rate matters slightly
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def droop_of(obj: Object) -> Any:
    """The modifier, or None."""
    return next((each for each in list[Any](obj.modifiers) if is_droop(each)), None)


def is_droop(modifier: Any) -> bool:
    return modifier.type == "NODES" and is_group(modifier.node_group, _NAME)


def show_droop(obj: Object, flexi: Flexi | None) -> None:
    modifier: Any = droop_of(obj)
    mesh = obj.data
    if flexi and is_prim(mesh) and not mesh.prim.is_flexible:
        _set_rings(mesh, True)
    if not (flexi and is_prim(mesh) and volume_of(mesh).path_curve in (STRAIGHT, FLEXIBLE)):
        if modifier:
            obj.modifiers.remove(modifier)
        is_marked = not flexi and has(mesh, "prim", "is_flexible")
        if is_marked and not (mesh.users > 1 and any(map(droop_of, users_of(mesh)))):
            _set_rings(mesh, False)
        return
    if modifier is None:
        modifier = obj.modifiers.new(_NAME, "NODES")
        modifier.node_group = node_group(_NAME, "GeometryNodeTree", _INPUTS, "Geometry", _bent)
        modifier.show_in_editmode = modifier.show_expanded = False
        obj.modifiers.move(len(obj.modifiers) - 1, 0)  # so that an Array copies the bent prim
    tension = min(0.1 * flexi.tension * (1 - 0.85 ** (30 * _STEP)), 0.99)
    x, y, z = flexi.force
    pull = [(1 - tension) * _STEP * amount for amount in (x, y, z - flexi.gravity)]
    set_inputs(modifier, 2**flexi.softness, tension, pull, metres_per_unit())


def _set_rings(mesh: Any, is_flexible: bool) -> None:
    """A mesh with the user's work on it bends at the rings that it has."""
    if not (refusal(mesh) or live.obstacle(mesh, same_numbers=True)):
        mesh.prim.is_flexible = is_flexible
        rebuild_prim(mesh)


def _bent(nodes: Nodes, geometry: Value, count: Value, tension: Value, pull: Value, metres: Value) -> Value:
    itself = nodes.add("GeometryNodeSelfObject")[0]
    matrix = nodes.output("GeometryNodeObjectInfo", "Transform", itself)
    axes = [nodes.add("FunctionNodeTransformDirection", axis, matrix)[0] for axis in (_X, _Y, _Z)]
    lengths = [axis.math("LENGTH") for axis in axes]
    x, y, along = (
        pull.math("DOT_PRODUCT", axis) / length for axis, length in zip(axes, lengths, strict=True)
    )
    sideways = nodes.vector(x + 1e-9, y, 0)  # a prim that is pulled exactly backwards falls towards its X
    # The mesh is of unit size, unless the user has applied its scale.
    bottom, top = (corner.xyz()[2] for corner in nodes.add("GeometryNodeBoundBox", geometry)[1:3])
    side, step = (sideways * 1e6).math("NORMALIZE"), (top - bottom) * lengths[2] / count
    most = (step * metres * 2).math("ARCTANGENT")
    angles, frames = _chain(nodes, count, tension, (side.math("DOT_PRODUCT", sideways), along), most)

    size = nodes.vector(*lengths)
    position = nodes.add("GeometryNodeInputPosition")[0]
    reach = (position.xyz()[2] - bottom) / (top - bottom) * count
    centre, angle = _along_chain(nodes, count, angles, frames, reach)
    out, _, up = (centre * step).xyz()
    hinge = nodes.vector(*_Z).math("CROSS_PRODUCT", side)
    ring = nodes.add("ShaderNodeVectorRotate", position * size * (1.0, 1.0, 0.0), None, hinge, angle)[0]
    bent = ring + side * out + nodes.vector(0, 0, up + lengths[2] * bottom)
    return nodes.add("GeometryNodeSetPosition", geometry, None, bent / size)[0]


def _chain(
    nodes: Nodes, count: Value, tension: Value, pull: tuple[Value, Value], most: Value
) -> tuple[Value, Value]:
    """Two fields by joint: the angle of the segment that ends there, and that of the joint's ring."""
    start, end = (nodes.tree.nodes.new(f"GeometryNodeRepeat{name}") for name in ("Input", "Output"))
    start.pair_with_output(end)
    end.repeat_items.clear()
    for name in ("Joint", "Last", "Earlier", "Angles", "Frames"):
        end.repeat_items.new("FLOAT", name)
    joint, last, earlier, angles, frames = nodes.feed(start, count)[-6:-1]
    sine, cosine = earlier.math("SINE") * tension + pull[0], earlier.math("COSINE") * tension + pull[1]
    wanted = (sine.math("ARCTAN2", cosine) - last).math("WRAP", math.pi + 1e-4, 1e-4 - math.pi)
    angle = last + wanted.clamped(most * -1, most)
    index = nodes.add("GeometryNodeInputIndex")[0]
    here = index.math("COMPARE", joint + 1, 0.1) * angle
    before = index.math("COMPARE", joint, 0.1) * joint.math("MINIMUM", 1) * wanted * 0.5
    angles, frames = nodes.feed(end, joint + 1, angle, last, angles + here, frames + here + before)[3:5]
    return angles, frames


def _along_chain(
    nodes: Nodes, count: Value, angles: Value, frames: Value, reach: Value
) -> tuple[Value, Value]:
    """The place, in segments, and the ring's angle at `reach` segments from the anchor: a Hermite curve."""
    joints = nodes.add("GeometryNodePoints", count + 1)[0]

    def at(field: Value, joint: Value, kind: str = "FLOAT_VECTOR") -> Value:
        return nodes.add("GeometryNodeSampleIndex", joints, field, joint, data_type=kind, clamp=True)[0]

    directions = nodes.vector(angles.math("SINE"), 0, angles.math("COSINE"))
    places = nodes.add("GeometryNodeAccumulateField", directions, data_type="FLOAT_VECTOR")[0] - _Z
    joint = reach.math("FLOOR").clamped(0, count - 1)
    beyond = reach - joint
    share = beyond.clamped(0, 1)
    rest = 1 - share
    before, own, after = (at(directions, each) for each in (joint.math("MAXIMUM", 1), joint + 1, joint + 2))
    bow = ((before - own) * rest - (after - own) * share) * (share * rest * 0.5)
    angle = at(frames, joint, "FLOAT") * rest + at(frames, joint + 1, "FLOAT") * share
    return at(places, joint) + own * beyond + bow, angle
