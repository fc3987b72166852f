"""Where a linkset is worn, and the mannequin that shows it.

An offset is the frame (4, 4) of a linkset's head, in metres from its attachment point. It is measured while
the linkset is on the mannequin, and kept for when it is not.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ....errors import ShapeError
from ....geometry.avatar.body import point_frame
from ....geometry.avatar.points import POINTS, Point, opposite
from ....geometry.frames import transform
from ....geometry.prim.mirror import FLIP_Y
from ....geometry.rotations import euler_angles
from ...core.scene import is_local, metres_per_unit
from ..kinds import has, is_loop
from ..types import Object
from . import places, selection

_REACH = 0.75  # metres. Less than the way from the hips to the floor, where things are put aside
_ASIDE = 2  # metres
_NEXT_DOOR = 0.4  # metres between two places on the same part of the body
JUST_KEPT: set[int] = set()  # the `session_uid` of heads whose offset is newer than their `matrix_world`


def point_of(head: Object) -> Point | None:
    return POINTS.get(has(head, "prim_attachment", "number"))


def was_chosen(head: Object) -> bool:
    """Whether the linkset was given a point, or none, in place of any that its file has."""
    return head.is_property_set("prim_attachment") and _settings(head).is_property_set("number")


def has_invisible_root(head: Object) -> bool:
    return head.type == "EMPTY" and has(head, "prim_attachment", "invisible_root")


def frame_of(head: Object) -> np.ndarray:
    """(4, 4) its place in metres and its turn."""
    return places.frame_at(places.resting_matrix(head))


def offset_of(head: Object) -> np.ndarray:
    measured = _measured(head)
    return _kept(head) if measured is None else measured


def is_on_mannequin(head: Object) -> bool:
    return _measured(head) is not None


def keep(head: Object, number: int, offset: np.ndarray) -> None:
    settings = _settings(head)
    settings.number, settings.kept_position = number, offset[:3, 3]
    settings.kept_rotation = euler_angles(offset[:3, :3])
    JUST_KEPT.add(head.session_uid)


def keep_fit_at(head: Object, world: np.ndarray) -> None:
    """Keep the fit that the head had at `world` (4, 4), if that was a fit and none has been kept since."""
    point = point_of(head)
    if point and point.position and head.session_uid not in JUST_KEPT:
        was = np.linalg.inv(_in_scene(point)) @ places.frame_at(world)
        if _nearness(head, was) < _NEXT_DOOR:
            keep(head, point.number, was)


def keep_place(head: Object, number: int, place: Sequence[float]) -> None:
    """To be worn upright, with the head at `place` on a body that stands at the origin."""
    keep(head, number, np.linalg.inv(_on_body(POINTS[number])) @ transform(np.eye(3), np.array(place)))


def hand_over(old: Object, was: np.ndarray, offset: np.ndarray, new: Object) -> None:
    """The linkset is worn as before, now that its head is `new`. The old one had the frame `was`."""
    if point := point_of(old):
        keep(new, point.number, offset @ np.linalg.inv(was) @ frame_of(new))


@contextmanager
def fit_mirrored(heads: Iterable[Object], reflection: np.ndarray) -> Iterator[None]:
    """The block mirrors the heads by `reflection` (3, 3). What was worn on the left is then on the right."""
    worn = [
        (head, point, frame_of(head), offset_of(head), is_on_mannequin(head))
        for head in heads
        if (point := point_of(head)) and point.position
    ]
    yield
    for head, point, was, offset, was_on in worn:
        now = frame_of(head)
        if was_on:  # then the scene shows it, and it may not have changed sides
            nearer = min(point, opposite(point), key=lambda each: _gap(_in_scene(each), now))
            if _gap(measured := np.linalg.inv(_in_scene(nearer)) @ now, np.eye(4)) < _REACH:
                keep(head, nearer.number, measured)
                continue
        flip = (reflection @ was[:3, :3]).T @ now[:3, :3]
        on_body = transform(FLIP_Y) @ _on_body(point) @ offset @ transform(flip)
        keep(head, opposite(point).number, np.linalg.inv(_on_body(opposite(point))) @ on_body)


def lower(head: Object, drop: float) -> None:
    """Along its own Z and in its own units, both in the scene and as it is worn."""
    if places.is_free(head):
        was, offset = frame_of(head), offset_of(head)
        head.location -= head.matrix_basis.col[2].xyz * drop
        hand_over(head, was, offset, head)


def choose_point(head: Object, number: int) -> None:
    """Nothing moves in the scene. Off the mannequin it will be worn upright on the point."""
    old, new = point_of(head), POINTS.get(number)
    if new is None:
        _settings(head).number = 0
    elif new != old:
        before = old and old.position and new.position and _on_body(old) @ offset_of(head)
        if is_loop(head) and isinstance(before, np.ndarray) and _gap(before, _on_body(new)) < _NEXT_DOOR:
            keep(head, number, np.linalg.inv(_on_body(new)) @ before)
        else:
            keep_place(head, number, new.position or (0, 0, 0))


def shown_offset(head: Object) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """A position and Euler angles."""
    offset = offset_of(head)
    return tuple(offset[:3, 3].tolist()), tuple(euler_angles(offset[:3, :3]).tolist())


def set_offset(head: Object, position: Sequence[float], angles: Sequence[float]) -> None:
    was_on, settings = is_on_mannequin(head), _settings(head)
    settings.kept_position, settings.kept_rotation = position, angles
    JUST_KEPT.add(head.session_uid)
    if was_on:
        move_to_kept(head)


def put_on(head: Object, at_point: bool = False) -> None:
    """Move the linkset to where it is worn on the mannequin, or with `at_point` upright to its very point."""
    point = point_of(head)
    if point is None or point.position is None:
        raise ShapeError(f"{head.name} has no attachment point on the body. Choose one under Attach To")
    places.require_free([head])
    offset = offset_of(head)
    keep(head, point.number, np.linalg.inv(transform(_on_body(point)[:3, :3])) if at_point else offset)
    move_to_kept(head)


def take_off(head: Object) -> None:
    """Put the linkset down beside the mannequin. It goes on being worn as it was there."""
    keep(head, _settings(head).number, offset_of(head))
    world = places.resting_matrix(head)
    world[1, 3] += _ASIDE / metres_per_unit()
    places.put(head, world)


def show_mannequin(scene: Any, is_shown: bool) -> None:
    """What it wore goes on being worn in the same way."""
    _keep_worn(scene)
    scene.prim_mannequin.is_shown = is_shown


def move_mannequin(scene: Any, location: Sequence[float]) -> None:
    worn, mannequin = _keep_worn(scene), scene.prim_mannequin
    step, mannequin.place = Vector(location) - Vector(mannequin.place), location
    for head, world in [(head, places.resting_matrix(head)) for head in worn if places.is_free(head)]:
        world[:3, 3] += step
        places.put(head, world)


def worn_heads(scene: Any) -> list[Object]:
    """Of the linksets that have a point, and can be changed."""
    return [obj for obj in scene.objects if point_of(obj) and is_local(obj) and selection.head_of(obj) == obj]


def _keep_worn(scene: Any) -> list[Object]:
    """Returns the heads of what the mannequin wears, parents first."""
    worn = sorted(filter(is_on_mannequin, worn_heads(scene)), key=selection.depth)
    for head in worn:
        keep(head, _settings(head).number, offset_of(head))
    return worn


def _settings(head: Any) -> Any:
    return head.prim_attachment


def _kept(head: Object) -> np.ndarray:
    if not head.is_property_set("prim_attachment"):
        return np.eye(4)
    settings = _settings(head)
    return transform(np.array(Euler(settings.kept_rotation).to_matrix()), np.array(settings.kept_position))


def _measured(head: Object) -> np.ndarray | None:
    """None unless the linkset is near its point, or near to where it was last worn."""
    point = point_of(head)
    if not (point and point.position and has(bpy.context.scene, "prim_mannequin", "is_shown")):
        return None
    offset = np.linalg.inv(_in_scene(point)) @ frame_of(head)
    return offset if _nearness(head, offset) < _REACH else None


def _nearness(head: Object, offset: np.ndarray) -> float:
    return min(_gap(offset, np.eye(4)), _gap(offset, _kept(head)))


def move_to_kept(head: Object) -> None:
    point, world = point_of(head), places.resting_matrix(head)
    assert point
    frame = _in_scene(point) @ _kept(head)
    frame[:3, 3] /= metres_per_unit()
    places.put(head, frame @ np.linalg.inv(places.unscaled(world)) @ world)


def _on_body(point: Point) -> np.ndarray:
    return point_frame(point) if point.position else np.eye(4)


def _in_scene(point: Point) -> np.ndarray:
    scene: Any = bpy.context.scene
    return transform(np.eye(3), np.array(scene.prim_mannequin.place) * metres_per_unit()) @ _on_body(point)


def _gap(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.linalg.norm(first[:3, 3] - second[:3, 3]))
