"""From a scene to the bytes of its web model."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import LimitError
from ...geometry.lean.triangles import members_by
from ...geometry.vectors import length
from ...geometry.web.batches import Batch, batched
from ...geometry.web.blending import back_to_front, split_by_place
from ...geometry.web.buried import rooms_among, solids_of, without_buried
from ...geometry.web.flat import with_flat_faces_merged
from ...geometry.web.primitive import COPY, Copies, Primitive
from ...report import Show, within
from ..glb import Json
from .ground import paint_as_texture, with_lighter_ground
from .looks import Looks, uses_of
from .pictures import Packer, Use
from .scene import Node, Picture, Scene, Shape
from .writer import Calls, Writer

_SORTING_CALLS, _SORTING_CALLS_IF_MOVING = 40, 4  # spent on splitting blended looks
_MOST_TRIANGLES = 10_000_000  # that are stored, with instances counted once
_MOST_SLIDE, _SLIDE_OF_MODEL = 0.02, 1e-3  # metres, and a share of its diagonal
_SMALLEST_ROOM = 2.1  # metres each way, the height of a door


class Model(NamedTuple):
    data: bytes
    draw_calls: int
    triangles: int
    textures: int


def web_model(scene: Scene, root: Json, packer: Packer, ground_error: float, show: Show) -> Model | None:
    """None if nothing in it can be seen. `root` has the fields of the node that holds it all."""
    paint_as_texture(scene)
    numbers = defaultdict(list)
    for number, copy in enumerate(scene.copies):
        numbers[copy.shape].append(number)
    matrices = np.array([copy.matrix for copy in scene.copies])
    shapes = {
        shape: [Copies(each, matrices[own], np.array(own)) for each in shape.primitives]
        for shape, own in numbers.items()
    }
    packed = packer.pack(_uses(scene, shapes), within(show, 0, 0.5))
    looks, groups = Looks(scene.materials, packed), []
    for done, members in enumerate(shapes.values()):
        show(0.5 + 0.1 * done / len(shapes))
        groups += _by_look(members, looks)
    if not groups:
        return None
    groups = with_lighter_ground(groups, scene, ground_error, lambda: show(0.6))
    groups = _flattened(groups, scene, lambda: show(0.65))
    frames = _by_frame(groups, scene)
    writer, draw_calls, triangles = Writer(scene, looks.all, packed, root), 0, 0
    for done, (frame, members) in enumerate(frames.items()):
        step = within(show, 0.7 + 0.3 * done / len(frames), 0.3 / len(frames))
        calls = _calls(frame, members, looks, scene.metres, step)
        writer.add(frame, calls)
        draw_calls, triangles = (
            draw_calls + len(calls.merged) + len(calls.instanced),
            triangles + calls.triangles,
        )
    return Model(writer.finish(), draw_calls, triangles, len(writer.file.lists.get("images", ())))


def check_count(triangles: int) -> None:
    if triangles > _MOST_TRIANGLES:
        raise LimitError(
            f"A web model holds up to {_MOST_TRIANGLES:,} triangles, and this has {triangles:,}. "
            "Select less, or simplify it first"
        )


def _uses(scene: Scene, shapes: dict[Shape, list[Copies]]) -> dict[Picture, Use]:
    uses: dict[Picture, Use] = defaultdict(Use)
    for shape, members in shapes.items():
        for each in members:
            for picture, use in uses_of(scene.materials[each.primitive.look], each.primitive, each.largest):
                uses[picture] = uses[picture].with_other(use._replace(is_ground=shape.cell > 0))
    return dict(uses)


def _by_look(members: list[Copies], looks: Looks) -> list[Copies]:
    """One shape's visible primitives, with those that look alike joined."""
    kinds = defaultdict(list)
    for primitive in filter(None, (looks.dressed(each.primitive) for each in members)):
        kinds[primitive.kind].append(primitive)
    joined = (Primitive.joined(each).welded() for each in kinds.values())
    return [members[0]._replace(primitive=each) for each in joined if len(each.triangles)]


def _flattened(groups: list[Copies], scene: Scene, pause: Callable[[], None]) -> list[Copies]:
    places = np.concatenate(
        [
            each.primitive.bounds @ each.matrices[:, :3, :3].swapaxes(1, 2) + each.matrices[:, None, :3, 3]
            for each in groups
        ]
    )
    size = float(length(np.ptp(places.reshape(-1, 3), axis=0)))
    is_rigid = np.array(
        [not ((copy.frame and copy.frame.is_deformed) or copy.shape.cell) for copy in scene.copies]
    )
    rigid = [each for each in groups if is_rigid[each.numbers].all()]
    lighter = with_flat_faces_merged(rigid, min(_MOST_SLIDE / scene.metres, _SLIDE_OF_MODEL * size), pause)
    return [each._replace(primitive=lighter.get(each.primitive, each.primitive)) for each in groups]


def _by_frame(groups: list[Copies], scene: Scene) -> dict[Node | None, list[Copies]]:
    numbers: dict[Node | None, int] = {}
    labels = np.array([numbers.setdefault(copy.frame, len(numbers)) for copy in scene.copies])
    frames, result = [*numbers], defaultdict(list)
    for each in groups:
        for label, members in members_by(labels[each.numbers]).items():
            result[frames[label]].append(each.only(members))
    return result


def _calls(frame: Node | None, groups: list[Copies], looks: Looks, metres: float, show: Show) -> Calls:
    if frame and frame.is_deformed:
        return Calls([each.primitive.with_values({COPY: each.numbers}) for each in groups], [])
    is_blended, is_opaque, is_two_sided = looks.are_blended(), looks.are_opaque(), looks.are_double_sided()
    batches = batched(groups, is_blended)
    check_count(
        sum(
            len(each.primitive.triangles) * len(each.numbers)
            for batch in batches
            if not batch.is_instanced
            for each in batch.members
        )
    )
    spare = _SORTING_CALLS_IF_MOVING if frame else _SORTING_CALLS
    blended = split_by_place([each for each in batches if is_blended[each.look]], spare)
    batches = [each for each in batches if not is_blended[each.look]] + blended
    clear = [each.numbers for each in groups if not is_opaque[each.primitive.look]]
    rooms = rooms_among(
        [each for each in groups if is_two_sided[each.primitive.look]], _SMALLEST_ROOM / metres
    )
    solids = solids_of(
        [each for each in groups if is_opaque[each.primitive.look]], np.concatenate([rooms, *clear])
    )
    merged = [_merged(each, show) for each in batches if not each.is_instanced]
    merged = without_buried(merged, solids, is_two_sided, lambda: show(0.5))

    def in_order(primitive: Primitive) -> Primitive:
        return back_to_front(primitive) if is_blended[primitive.look] else primitive

    instanced = [each.members[0] for each in batches if each.is_instanced]
    return Calls(
        [in_order(each) for each in merged if len(each.triangles)],
        [each._replace(primitive=in_order(each.primitive)) for each in instanced],
    )


def _merged(batch: Batch, show: Show) -> Primitive:
    show(0.2)
    return Primitive.joined([each.merged() for each in batch.members])


def by_linkset(scene: Scene) -> dict[str, Scene]:
    scenes: dict[str, Scene] = defaultdict(lambda: replace(scene, copies=[], nodes=[]))
    for copy in scene.copies:
        scenes[copy.linkset].copies.append(copy)
    for node in scene.nodes:
        if node.linkset in scenes:
            scenes[node.linkset].nodes.append(node)
    return dict(scenes)
