"""A fit that was made by dragging outlasts the next drag, which may take the linkset off the mannequin.

Blender does not tell when a drag ends. So a place counts as a fit when the next drag starts from it.
"""

import time
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ..effects.spin import is_spinning
from . import attachments, places

_PAUSE = 1.5  # seconds. A slider has no operator, so only a pause parts one of its drags from the next


class Drags:
    def __init__(self) -> None:
        self._operators: list[int] = []
        self._time = 0.0
        self._under_way: set[int] = set()  # the heads that this drag has moved

    def before_update(self, context: Context) -> None:
        """`matrix_world` is then still where the objects were last shown."""
        if self._starts(context):
            self._under_way.clear()
        for head in attachments.worn_heads(context.scene):
            was, now = np.array(head.matrix_world), places.resting_matrix(head)
            is_unknown = np.array_equal(was, np.eye(4)) or not head.visible_get()  # as after loading, or undo
            if is_unknown or head.session_uid in self._under_way:
                continue
            if is_spinning(head):
                was[:3, :3] = now[:3, :3]
            if not np.allclose(was, now, 1e-6, 1e-5):
                self._under_way.add(head.session_uid)
                attachments.keep_fit_at(head, was)
        attachments.JUST_KEPT.clear()

    def _starts(self, context: Any) -> bool:
        running = [each for window in context.window_manager.windows for each in window.modal_operators]
        operators = [each.as_pointer() for each in running if each.bl_idname.startswith("TRANSFORM_OT")]
        has_paused = not operators and time.monotonic() - self._time > _PAUSE
        starts = bpy.app.background or operators != self._operators or has_paused
        self._operators, self._time = operators, time.monotonic()
        return starts


DRAGS = Drags()
