"""What goes into the extras of the exporter's objects, and what must not."""

from typing import Any

from ....formats.gltf import LINKSET_NAME
from ...model import properties
from ...model.exported import original_of
from ...model.kinds import is_part
from ...model.linkset.selection import head_of
from ...model.types import Object
from . import OPTIONS

_HOLDERS = {"Mesh": "meshes", "Object": "nodes", "Material": "materials", "Scene": "scenes"}


def add_extras(holder: Any, extras: dict[str, Any]) -> None:
    holder.extras = (holder.extras or {}) | extras


def name_linksets(tree: Any) -> None:
    """The nodes alone do not tell which Empty is a linkset. Those of an instance go by its name instead."""

    def is_instanced(node: Any) -> bool:
        parent = tree.nodes.get(node.parent_uuid)
        return bool(
            parent and (getattr(parent.blender_object, "is_instancer", False) or is_instanced(parent))
        )

    written = [
        (original_of(node.blender_object), node.node)
        for node in tree.nodes.values()
        if node.node
        and isinstance(node.blender_object, Object)
        and not (node.blender_bone or is_instanced(node))
    ]
    heads = {obj: head_of(obj) for obj, _ in written if obj.parent and is_part(obj)}
    heads |= {head: head for head in heads.values()}
    for obj, node in written:
        if obj in heads:
            add_extras(node, {LINKSET_NAME: heads[obj].name})


def remove_stored_settings(gltf: Any) -> None:
    """With Custom Properties on, the exporter would also write out what the add-on keeps in the file."""
    stored = [(owner.__name__, name) for owner, name, _ in properties.FEATURE.properties]
    for owner, name in [*stored, *(("Scene", name) for name in OPTIONS)]:
        for holder in getattr(gltf, _HOLDERS[owner]) if owner in _HOLDERS else ():
            if holder.extras and name in holder.extras:
                del holder.extras[name]
                holder.extras = holder.extras or None
