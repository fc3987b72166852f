"""Long jobs: showing their progress, and stopping them on Esc.

Blender hears no key while an operator runs, and `bpy` may be used from its main thread only. So in a window
a job runs in a greenlet, which is a second call stack on that thread. Now and then the `show` of `progress`
switches back to Blender, which redraws and reads the keys, and a timer switches to the job again.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event

from ...report import Show
from . import scene

# A job works this many times as long as the last redraw took, within these seconds.
_WORK_PER_REDRAW, _SHORTEST_TURN, _LONGEST_TURN = 8, 0.1, 0.5
_INTERRUPTIONS = ("load_pre", "save_pre", "undo_pre", "redo_pre")


class Stopped(BaseException):
    """Raised by `show` after Esc. Like KeyboardInterrupt, it passes every handler of errors."""


@dataclass(eq=False)
class _Bar:
    label: str
    share: float = 0.0


@contextmanager
def progress(context: Context, label: str) -> Iterator[Show]:
    """Give a function to call with the share done. With no window it prints every two seconds.

    In a `Job`, Blender may redraw and update the scene inside that function, and it may raise `Stopped`.
    """
    manager, bar, job = context.window_manager, _Bar(label), Job.running
    last_shown = time.monotonic()

    def show(share: float) -> None:
        nonlocal last_shown
        bar.share = share
        if time.monotonic() - last_shown >= (2 if bpy.app.background else 0.1):
            last_shown = time.monotonic()
            if bpy.app.background:
                print(f"{label}: {share:.0%}", file=sys.stderr, flush=True)
            else:
                manager.progress_update(share)
        if job:
            job.pause_if_due()

    with ExitStack() as finish:
        manager.progress_begin(0, 1)
        finish.callback(manager.progress_end)
        if job:
            job.bars.append(bar)
            finish.callback(job.bars.remove, bar)
        yield show


@contextmanager
def unbroken() -> Iterator[None]:
    """No job pauses in the block. It holds evaluated data, which an update frees, or Blender called it."""
    job = Job.running
    if job:
        job.holds += 1
    try:
        yield
    finally:
        if job:
            job.holds -= 1


class Job:
    """An operator's work, done in turns with the window."""

    running: ClassVar["Job | None"] = None

    def __init__(self, context: Context, operator: bpy.types.Operator, work: Callable[[], set[Any]]) -> None:
        from greenlet import greenlet  # type: ignore[import-untyped]

        self.bars: list[_Bar] = []
        self.holds = 0
        self.was_stopped = False
        self._label = operator.bl_label
        self._stack = greenlet(work)
        self._current = greenlet.getcurrent
        self._due, self._paused_at = 0.0, time.monotonic()
        self._workspace: Any = context.workspace
        self._finish = ExitStack()
        manager = context.window_manager
        manager.modal_handler_add(operator)
        self._finish.callback(
            manager.event_timer_remove, manager.event_timer_add(0.001, window=context.window)
        )
        self._finish.enter_context(_other_windows_waiting(context))
        Job.running = self

    def handle(self, event: Event) -> set[Any]:
        """For `modal`. No event gets past, since an edit could take away what the work holds."""
        if event.type == "ESC" and event.value == "PRESS":
            self.stop()
        if self.was_stopped:
            self._end()
            return {"CANCELLED"}
        return self._take_turn() if event.type == "TIMER" else {"RUNNING_MODAL"}

    def stop(self) -> None:
        """Unwind the work."""
        Job.running, self.was_stopped = None, True
        self.holds += 1
        with suppress(Stopped):
            self._stack.throw(Stopped)

    def abandon(self) -> None:
        """For `cancel`, which Blender calls as it closes the window or the file."""
        try:
            self.stop()
        finally:
            self._end()

    def pause_if_due(self) -> None:
        if not self.holds and time.monotonic() >= self._due and self._current() is self._stack:
            self._stack.parent.switch()

    def _take_turn(self) -> set[Any]:
        now = time.monotonic()
        self._due = now + min(max(_WORK_PER_REDRAW * (now - self._paused_at), _SHORTEST_TURN), _LONGEST_TURN)
        self._watch_for_interruptions(False)
        try:
            result: set[Any] = self._stack.switch()
        finally:
            if self._stack.dead:
                self._end()
        if self._stack.dead:
            return result
        self._watch_for_interruptions(True)
        self._workspace.status_text_set(lambda header, context: self._draw(header.layout))
        self._paused_at = time.monotonic()
        return {"RUNNING_MODAL"}

    def _watch_for_interruptions(self, is_watching: bool) -> None:
        """A script's timer can still undo, and the question on quitting can still save."""
        for handlers in (getattr(bpy.app.handlers, name) for name in _INTERRUPTIONS):
            if is_watching:
                handlers.insert(0, _stop_running_job)
            elif _stop_running_job in handlers:
                handlers.remove(_stop_running_job)

    def _end(self) -> None:
        if Job.running is self:
            Job.running = None
        self._watch_for_interruptions(False)
        self._workspace.status_text_set(None)
        self._finish.close()

    def _draw(self, layout: bpy.types.UILayout) -> None:
        for bar in [bar for bar in self.bars[:-1] if bar.share] + self.bars[-1:] or [_Bar(self._label)]:
            row = layout.row()
            row.ui_units_x = 16
            row.progress(factor=bar.share, text=f"{bar.label}: {bar.share:.0%}", translate=False)
        layout.label(text="Press Esc to stop")
        layout.separator_spacer()


def _stop_running_job(*_: object) -> None:
    if Job.running:
        Job.running.stop()


@contextmanager
def undone_unless_finished(context: Context) -> Iterator[None]:
    """If the block is stopped or fails, remove what it added, and put back the selection and the mode."""
    objects = context.view_layer.objects
    selected, active = objects.selected[:], objects.active
    mode = active.mode if active else "OBJECT"

    def put_back() -> None:
        if set(objects.selected) != set(selected) or objects.active != active:
            scene.select_only(context, selected)
            objects.active = active
        if active and active.mode != mode:
            bpy.ops.object.mode_set(mode=mode)

    with ExitStack() as undo:
        undo.callback(put_back)
        with scene.rollback():
            yield
        undo.pop_all()


class _WM_OT_primwright_wait(bpy.types.Operator):
    """Keep a window from changing the scene while a job runs in another"""

    bl_idname = "wm.primwright_wait"
    bl_label = "Wait"
    bl_options = {"INTERNAL"}

    def execute(self, context: Context) -> set[Any]:
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type == "ESC" and event.value == "PRESS":
            _stop_running_job()
        return {"RUNNING_MODAL"}


@contextmanager
def _other_windows_waiting(context: Context) -> Iterator[None]:
    """A modal operator hears only its own window. Unregistering one ends it."""
    with ExitStack() as finish:
        if others := [window for window in context.window_manager.windows if window != context.window]:
            bpy.utils.register_class(_WM_OT_primwright_wait)
            finish.callback(bpy.utils.unregister_class, _WM_OT_primwright_wait)
        for window in others:
            with context.temp_override(window=window):
                bpy.ops.wm.primwright_wait()  # type: ignore[attr-defined]
        yield
