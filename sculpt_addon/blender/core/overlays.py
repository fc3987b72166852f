"""Drawing over the 3D view."""

from collections.abc import Callable
from typing import Any

import bpy


class Overlay:
    """Calls `draw` at `stage` while the view's overlays and `switch` are on.

    That is the name of a property of the window manager, or a function of the context.
    """

    def __init__(self, switch: str | Callable[[Any], bool], stage: str, draw: Callable[[Any], None]) -> None:
        self._switch, self._stage, self._draw = switch, stage, draw
        self._handle: Any = None

    def start(self) -> None:
        self._handle = bpy.types.SpaceView3D.draw_handler_add(self._draw_if_on, (), "WINDOW", self._stage)

    def stop(self) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._handle, "WINDOW")

    def _draw_if_on(self) -> None:
        context: Any = bpy.context
        switch = self._switch
        is_on = getattr(context.window_manager, switch) if isinstance(switch, str) else switch(context)
        if is_on and context.space_data.overlay.show_overlays:
            self._draw(context)


def redraw(manager: bpy.types.WindowManager, _context: bpy.types.Context) -> None:
    """The update function of an overlay's switch."""
    for window in manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
