"""The hooks that Blender's glTF importer calls.

The importer brings custom attributes in on vertices. That suits weights, but Merge Vertices would mix the
face maps that meet at a vertex, so their indices ride in on an extra UV layer, which has a value per corner.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import bpy
import numpy as np
from io_scene_gltf2.io.com import gltf2_io
from io_scene_gltf2.io.imp.gltf2_io_binary import BinaryData

from ....formats import gltf as schema
from ...core import meshes, vertex_groups
from ...core.text import shortened
from ...model.face_maps import members
from ...model.face_maps.names import map_names

MAX_UV_LAYERS = 8  # Blender's limit
MAX_FACE_MAPS = 4096
_DRACO = "KHR_draco_mesh_compression"


def _reporting(hook: Callable[..., None]) -> Callable[..., None]:
    """The importer would hide a hook's exception from the user."""

    @functools.wraps(hook)
    def call(*arguments: Any) -> None:
        try:
            hook(*arguments)
        except Exception as error:  # noqa: BLE001  (a damaged file or a changed importer can raise anything)
            message = f"Face maps and vertex groups were not restored ({error}). Check the file"
            arguments[-1].log.error(message, popup=True)

    return call


class ImportHooks:
    def __init__(self) -> None:
        self.groups: dict[str, str] = {}  # the short name that an attribute is imported under -> the group
        self.carrier = ""  # the glTF name of the extra UV layer
        self.originals: list[tuple[dict[str, int], dict[str, int]]] = []

    @_reporting
    def gather_import_mesh_before_hook(self, gltf_mesh: Any, gltf: Any) -> None:
        self.groups, self.carrier = {}, ""
        self.originals = [(table, table.copy()) for table in _attribute_tables(gltf_mesh)]
        # A group's name can be too long for an attribute's once it has the prefix.
        for number, (attribute, name) in enumerate(_groups_in(gltf, gltf_mesh).items()):
            self.groups[alias := f"_primwright_{number}"] = name
            for table, _ in self.originals:
                if attribute in table:
                    table[alias] = table.pop(attribute)
        primitives = gltf_mesh.primitives
        if marked := [primitive for primitive in primitives if schema.FACE_MAPS in primitive.attributes]:
            self.add_carrier(gltf, primitives, marked)

    def add_carrier(self, gltf: Any, primitives: list[Any], marked: list[Any]) -> None:
        used = {name for primitive in primitives for name in primitive.attributes}
        layer = next(number for number in itertools.count() if f"TEXCOORD_{number}" not in used)
        if layer >= MAX_UV_LAYERS:
            gltf.log.warning(f"Face maps are not restored on a mesh with {layer} UV layers", popup=True)
            return
        self.carrier = f"TEXCOORD_{layer}"
        for primitive in marked:
            count = gltf.data.accessors[primitive.attributes["POSITION"]].count
            zeros = _add_uv_accessor(gltf, np.zeros(count))
            for number in range(layer + 1):  # the importer stops counting at a gap
                primitive.attributes.setdefault(f"TEXCOORD_{number}", zeros)

    @_reporting
    def gather_import_decode_primitive(self, _gltf_mesh: Any, primitive: Any, _skin: Any, gltf: Any) -> None:
        """Compressed values can be read only now. One is added, since 0 fills other primitives."""
        if self.carrier and schema.FACE_MAPS in primitive.attributes:
            indices = BinaryData.decode_accessor(gltf, primitive.attributes[schema.FACE_MAPS])[:, 0]
            primitive.attributes[self.carrier] = _add_uv_accessor(gltf, indices.astype(np.float32) + 1)

    @_reporting
    def gather_import_mesh_after_hook(self, gltf_mesh: Any, mesh: bpy.types.Mesh, gltf: Any) -> None:
        for table, original in self.originals:  # the importer reads a mesh again for each skin
            table.clear()
            table.update(original)
        if self.groups:
            _restore_groups(mesh, self.groups)
        if self.carrier:
            _restore_face_maps(mesh, _face_map_names(gltf, gltf_mesh), gltf.log)

    @_reporting
    def gather_import_node_after_hook(self, _vnode: Any, _node: Any, obj: Any, _gltf: Any) -> None:
        if obj is not None and obj.type == "MESH" and map_names(obj.data):
            obj.pop(schema.FACE_MAP_NAMES, None)  # the list would go stale


def _attribute_tables(gltf_mesh: Any) -> Iterator[dict[str, int]]:
    for primitive in gltf_mesh.primitives:
        yield primitive.attributes
        if _DRACO in (primitive.extensions or {}):
            yield primitive.extensions[_DRACO]["attributes"]


def _groups_in(gltf: Any, gltf_mesh: Any) -> dict[str, str]:
    """{attribute: group}"""
    groups = {}
    for primitive in gltf_mesh.primitives:
        exact = _extra(primitive, schema.GROUP_NAMES, dict)
        for attribute, index in primitive.attributes.items():
            accessor = gltf.data.accessors[index]
            is_weights = (accessor.type, accessor.component_type) == ("SCALAR", schema.FLOAT)
            if is_weights and attribute.upper().startswith(schema.GROUP_PREFIX):
                groups[attribute] = str(exact.get(attribute, attribute[len(schema.GROUP_PREFIX) :]))
    return groups


def _extra(holder: Any, key: str, kind: type) -> Any:
    value = holder.extras.get(key) if isinstance(holder.extras, dict) else None
    return value if isinstance(value, kind) else kind()


def _face_map_names(gltf: Any, gltf_mesh: Any) -> list[str]:
    """From the mesh, else from the nearest node that has them, climbing as Relm does."""
    if names := _extra(gltf_mesh, schema.FACE_MAP_NAMES, list):
        return [str(name) for name in names]
    nodes = gltf.data.nodes
    level = [node for node in nodes if node.mesh is not None and gltf.data.meshes[node.mesh] is gltf_mesh]
    seen: set[Any] = set()
    while level:
        for node in level:
            if names := _extra(node, schema.FACE_MAP_NAMES, list):
                return [str(name) for name in names]
        seen.update(level)
        unseen = (node for node in nodes if node not in seen)
        level = [node for node in unseen if any(nodes[child] in seen for child in node.children or ())]
    return []


def _add_uv_accessor(gltf: Any, u: np.ndarray) -> int:
    data = gltf.data
    uvs = np.zeros((len(u), 2), np.float32)
    uvs[:, 0] = u
    buffer = -len(data.accessors)  # negative, because the Draco decoder takes the next free numbers
    gltf.buffers[buffer] = memoryview(uvs.tobytes())
    view = {"buffer": buffer, "byteLength": uvs.nbytes}
    accessor = {"bufferView": len(data.buffer_views), "componentType": schema.FLOAT, "type": "VEC2"}
    data.buffer_views.append(gltf2_io.BufferView.from_dict(view))
    data.accessors.append(gltf2_io.Accessor.from_dict(accessor | {"count": len(u)}))
    return len(data.accessors) - 1


def _restore_groups(mesh: bpy.types.Mesh, groups: dict[str, str]) -> None:
    holder = bpy.data.objects.new("Groups", mesh)  # a mesh keeps its groups, but only an object can add them
    try:
        for alias, name in groups.items():
            weights = meshes.read_attribute(mesh, alias)
            mesh.attributes.remove(mesh.attributes[alias])
            vertex_groups.add_group(holder, name, weights)
    finally:
        bpy.data.objects.remove(holder)


def _restore_face_maps(mesh: bpy.types.Mesh, names: list[str], log: Any) -> None:
    carrier = mesh.uv_layers[-1].name
    values = meshes.read_attribute(mesh, carrier)[meshes.read_faces(mesh)[1], 0]
    mesh.uv_layers.remove(mesh.uv_layers[carrier])
    indices = np.rint(np.nan_to_num(values).clip(0, MAX_FACE_MAPS + 1)).astype(np.int32) - 1
    if max(len(names), indices.max(initial=0) + 1) > MAX_FACE_MAPS:
        log.warning(f"{mesh.name}: face maps are not restored past {MAX_FACE_MAPS:,} on one mesh", popup=True)
        return
    if schema.FACE_MAPS in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[schema.FACE_MAPS])
    mesh.pop(schema.FACE_MAP_NAMES, None)
    for unnamed in np.unique(indices[indices >= len(names)]):
        indices[indices == unnamed] = len(names)
        names.append(f"FaceMap {unnamed}")
    if changed := [name for name in names if name != shortened(name)]:
        log.warning(f"{mesh.name}: names too long for Blender were cut: {', '.join(changed)}", popup=True)
    members.assign_all(mesh, names, indices)
