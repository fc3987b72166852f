"""What a feature adds to Blender, declared once so that all of it is taken away again."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy


class Feature(NamedTuple):
    classes: Sequence[type] = ()
    properties: Sequence[tuple[type, str, Any]] = ()  # (bpy.types.Mesh, "prim", PointerProperty(...))
    menus: Sequence[tuple[str, Callable[..., None]]] = ()  # ("TOPBAR_MT_file_import", draw)
    handlers: Sequence[tuple[str, Callable[..., None]]] = ()  # ("load_post", a persistent function)
    start: Callable[[], None] | None = None  # for anything else
    stop: Callable[[], None] | None = None

    def register(self) -> None:
        for cls in self.classes:
            bpy.utils.register_class(cls)
        for owner, name, definition in self.properties:
            setattr(owner, name, definition)
        for menu, draw in self.menus:
            getattr(bpy.types, menu).append(draw)
        for event, handler in self.handlers:
            getattr(bpy.app.handlers, event).append(handler)
        if self.start:
            self.start()

    def unregister(self) -> None:
        if self.stop:
            self.stop()
        for event, handler in self.handlers:
            getattr(bpy.app.handlers, event).remove(handler)
        for menu, draw in self.menus:
            getattr(bpy.types, menu).remove(draw)
        for owner, name, _ in self.properties:
            delattr(owner, name)
        for cls in reversed(self.classes):
            bpy.utils.unregister_class(cls)
