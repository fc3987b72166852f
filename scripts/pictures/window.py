"""Driving Blender's real window on a virtual screen (Linux, with Xvfb), and photographing it.

A scenario is a module-level generator function that takes a `Window`. Each `yield` lets Blender redraw,
for half a second or for the time that it gives.
"""

import importlib
import json
import os
import struct
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from scripts import debian
from scripts.host import chosen_blender
from scripts.screen import virtual_screen


def in_window(
    scenario: Callable[..., Iterator[None]], *arguments: Any, size: tuple[int, int] = (1400, 1000)
) -> str:
    """Play `scenario(window, *arguments)` in an empty scene. Returns what Blender printed."""
    blender = chosen_blender()
    if blender.is_module:  # which has no window
        blender = debian.debian_blender(debian.STABLE)
    with tempfile.TemporaryDirectory() as folder, virtual_screen(size, "-fbdir", folder) as display:
        call = [scenario.__module__, scenario.__name__, json.dumps(arguments), folder]
        options = ["--enable-event-simulate", "--window-geometry", "0", "0", *map(str, size)]
        done = subprocess.run(
            blender.module_command("scripts.pictures.window", call, options=options),
            env=os.environ | {"DISPLAY": display, "BLENDER_USER_RESOURCES": folder},
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
    output = done.stdout + done.stderr
    if done.returncode or "Traceback" in output:  # a panel that fails to draw only prints
        raise RuntimeError(output[-4000:])
    return output


class Window:
    def __init__(self, framebuffer: Path) -> None:
        self.framebuffer = framebuffer

    @property
    def window(self) -> Any:
        import bpy

        return bpy.context.window_manager.windows[0]

    def area(self, kind: str = "VIEW_3D") -> Any:
        return next(area for area in self.window.screen.areas if area.type == kind)

    def region(self, kind: str = "WINDOW") -> Any:
        return next(region for region in self.area().regions if region.type == kind)

    def in_view(self) -> Any:
        """A `with` block in which operators run as if called from the 3D view."""
        import bpy

        return bpy.context.temp_override(window=self.window, area=self.area(), region=self.region())

    def open_sidebar(self) -> Iterator[None]:
        """Use with `yield from`."""
        self.area().spaces.active.show_region_ui = True
        yield
        yield
        self.region("UI").active_panel_category = "Prims"
        self.area().tag_redraw()
        yield

    def show_only(self, *names: str) -> None:
        """Open these panels of ours, parents first, and take away the others."""
        import bpy

        ours = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("VIEW3D_PT_")]
        ours = {cls.__name__: cls for cls in ours if getattr(cls, "bl_category", "") == "Prims"}
        for cls in sorted(ours.values(), key=lambda cls: not hasattr(cls, "bl_parent_id")):
            bpy.utils.unregister_class(cls)
        for name in names:
            ours[name].bl_options = set()
            bpy.utils.register_class(ours[name])

    def press(self, key: str, x: int, y: int, **modifiers: bool) -> None:
        """A key or a mouse button, at window pixels counted from the bottom left."""
        self.window.event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
        for value in ("PRESS", "RELEASE"):
            self.window.event_simulate(key, value, x=x, y=y, **modifiers)

    def photograph(self, path: Path | str, part: Any = None) -> None:
        """Save the screen, or only an area or a region. Blender's own screenshots are black under Xvfb."""
        from PIL import Image

        data = self.framebuffer.read_bytes()
        header = struct.unpack_from(">25I", data)
        width, height, stride = header[4], header[5], header[12]
        picture = Image.frombytes("RGB", (width, height), data[-stride * height :], "raw", "BGRX", stride)
        if part is not None:
            picture = picture.crop(
                (part.x, height - part.y - part.height, part.x + part.width, height - part.y)
            )
        picture.save(path, optimize=True)


def _play(module: str, name: str, arguments: str, folder: str) -> None:
    import bpy

    from scripts.session import start_empty

    bpy.context.preferences.view.show_splash = False
    start_empty()
    scenario = getattr(importlib.import_module(module), name)
    steps = scenario(Window(Path(folder) / "Xvfb_screen0"), *json.loads(arguments))

    def step() -> float:
        try:
            pause = next(steps)
        except Exception as error:  # noqa: BLE001  (a timer would swallow it and leave the window open)
            if not isinstance(error, StopIteration):
                traceback.print_exc()
            sys.stdout.flush()
            os._exit(0 if isinstance(error, StopIteration) else 1)
        return pause or 0.5

    bpy.app.timers.register(step, first_interval=1, persistent=True)


if __name__ == "__main__":
    _play(*sys.argv[1:])
