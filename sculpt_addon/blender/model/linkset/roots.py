"""What a linkset's head adds to an export: an invisible root, and where the whole is worn."""

import numpy as np

from ....formats.linkset.attachment_xml import FARTHEST
from ....formats.linkset.model import TRANSPARENT, Attachment, Linkset, Part, Spin, Summary
from ....geometry.frames import Frames, quaternions, transform
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.rotations import from_quaternions
from ...core.frames import world_matrix
from ..effects.spin import turned_by
from ..part import names
from ..types import Object
from . import attachments, places

_INVISIBLE = Part("", size=(0.01,) * 3, faces=(FaceSettings(texture_id=TRANSPARENT, alpha=0),) * 6)


def as_exported(
    linkset: Linkset, head: Object, first: Object, matrix: np.ndarray, summary: Summary
) -> Linkset:
    """`matrix` (4, 4) is where the linkset's `first` prim is shown. An instance is not in its place."""
    is_rooted = attachments.has_invisible_root(head) and len(linkset.parts) > 1
    point, nowhere = attachments.point_of(head), Attachment() if attachments.was_chosen(head) else None
    if not (is_rooted or point):
        return linkset._replace(attachment=nowhere)
    frame = places.frame_at(matrix @ np.linalg.pinv(world_matrix(first)) @ world_matrix(head))
    if is_rooted:
        linkset = _with_root(linkset, head, frame, turned_by(first) == head)
    if point is None:
        return linkset._replace(attachment=nowhere)
    offset = attachments.offset_of(head) @ np.linalg.inv(frame) @ _frame_of(linkset)
    if np.linalg.norm(offset[:3, 3]) > FARTHEST:
        summary.add(
            f"Attachments more than {FARTHEST} m from their point, which a viewer pulls in", head.name
        )
    return linkset._replace(attachment=Attachment(point.number, *_place_of(offset.round(9) + 0.0)))


def keep_attachment(head: Object, attachment: Attachment) -> None:
    """For an import, where the head is in its root's place."""
    attachments.keep(head, attachment.point, _frame_of(attachment))


def _with_root(linkset: Linkset, head: Object, frame: np.ndarray, spins_whole: bool) -> Linkset:
    parts, step = linkset.parts, np.linalg.inv(frame) @ _frame_of(linkset)
    within = Frames.of(step @ np.array([*map(_frame_of, parts)]))
    # A root has its spin in the world's frame, and a child in the root's.
    spin, first = (parts[0].spin, parts[0]._replace(spin=None)) if spins_whole else (None, parts[0])
    parts = (_respun(first, frame[:3, :3].T), *(_respun(part, step[:3, :3]) for part in parts[1:]))
    rows = zip(parts, within.positions.tolist(), quaternions(within.axes).tolist(), strict=True)
    root = _INVISIBLE._replace(
        name=names.in_world_name(head),
        phantom=parts[0].phantom,
        physical=parts[0].physical,
        spin=spin,
    )
    children = (part._replace(position=tuple(at), rotation=tuple(turn)) for part, at, turn in rows)
    return Linkset((root, *children), *_place_of(frame))


def _respun(part: Part, turn: np.ndarray) -> Part:
    return part._replace(spin=Spin(tuple((turn @ part.spin.velocity).tolist()))) if part.spin else part


def _frame_of(placed: Linkset | Part | Attachment) -> np.ndarray:
    return transform(from_quaternions([placed.rotation])[0], np.array(placed.position))


def _place_of(frame: np.ndarray) -> tuple[tuple[float, ...], tuple[float, ...]]:
    return tuple(frame[:3, 3].tolist()), tuple(quaternions(frame[None, :3, :3])[0].tolist())
