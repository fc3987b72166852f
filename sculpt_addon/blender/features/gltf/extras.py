"""What goes into the extras of the exporter's objects, and what must not."""

from typing import Any

from ...model import properties
from . import OPTIONS

_HOLDERS = {"Mesh": "meshes", "Object": "nodes", "Material": "materials", "Scene": "scenes"}


def add_extras(holder: Any, extras: dict[str, Any]) -> None:
    holder.extras = (holder.extras or {}) | extras


def remove_stored_settings(gltf: Any) -> None:
    """With Custom Properties on, the exporter would also write out what the add-on keeps in the file."""
    stored = [(owner.__name__, name) for owner, name, _ in properties.FEATURE.properties]
    for owner, name in [*stored, *(("Scene", name) for name in OPTIONS)]:
        for holder in getattr(gltf, _HOLDERS[owner]) if owner in _HOLDERS else ():
            if holder.extras and name in holder.extras:
                del holder.extras[name]
                holder.extras = holder.extras or None
