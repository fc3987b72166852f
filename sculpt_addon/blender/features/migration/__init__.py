"""Migrating old files' data whenever some may have arrived."""

import bpy
from _bpy import data as open_file  # `bpy.data` is hidden while an add-on registers
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...model.migrations import is_outdated, migrate


@persistent
def migrate_file(*_: object) -> None:
    migrate(open_file)


@persistent
def migrate_updated(scene: Scene, depsgraph: Depsgraph) -> None:
    """For Make Local, and for appending in Blender 4.2, neither of which has a handler of its own."""
    if any(is_outdated(update.id.original) for update in depsgraph.updates):
        migrate_file()


_ARRIVALS = [event for event in ("load_post", "blend_import_post") if hasattr(bpy.app.handlers, event)]

FEATURE = Feature(
    handlers=(*((event, migrate_file) for event in _ARRIVALS), ("depsgraph_update_post", migrate_updated)),
    start=migrate_file,
)
