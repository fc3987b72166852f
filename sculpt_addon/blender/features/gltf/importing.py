"""The hooks that Blender's glTF importer calls.

The file's own attributes are hidden from the importer, which is given plain floats in their place. It brings
custom attributes in on vertices. That suits weights, but Merge Vertices would mix the face maps that meet at
a vertex, so their indices ride in on an extra UV layer, which has a value per corner.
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
from .names import Names

MAX_UV_LAYERS = 8  # Blender's limit
MAX_FACE_MAPS = 4096
_DRACO = "KHR_draco_mesh_compression"
_HIDDEN = "primwright:"  # the importer takes the custom attributes that start with an underscore
_IDS = (schema.FACE_MAP_IDS, schema.OBJECT_IDS, *schema.PACKED_GROUPS)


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
    """One for each import."""

    names: Names
    parts: "MeshParts | None" = None  # of the mesh that is being read

    @_reporting
    def gather_import_gltf_before_hook(self, gltf: Any) -> None:
        self.names = Names(gltf.data)

    @_reporting
    def gather_import_mesh_before_hook(self, gltf_mesh: Any, gltf: Any) -> None:
        self.parts = None
        self.parts = MeshParts(gltf, gltf_mesh, self.names)

    @_reporting
    def gather_import_decode_primitive(self, _gltf_mesh: Any, primitive: Any, _skin: Any, _gltf: Any) -> None:
        if self.parts:
            self.parts.decode(primitive)

    @_reporting
    def gather_import_mesh_after_hook(self, _gltf_mesh: Any, mesh: bpy.types.Mesh, _gltf: Any) -> None:
        if self.parts:
            self.parts.restore(mesh)


class MeshParts:
    """One mesh's parts, on their way through the importer."""

    def __init__(self, gltf: Any, gltf_mesh: Any, names: Names) -> None:
        self.gltf, self.gltf_mesh, self.names = gltf, gltf_mesh, names
        self.originals = [(table, table.copy()) for table in _attribute_tables(gltf_mesh)]
        self.face_maps: dict[str, int] = {}  # name -> its value on the carrier, where 0 is no map
        self.carrier = ""  # the glTF name of the extra UV layer
        self.groups: dict[str, str] = {}  # attribute -> group
        self.packed_groups: list[str] = []  # the table that packed weights count in
        self.aliases: dict[str, str] = {}  # a group's name can be too long for an attribute's
        self.add_aliases()
        marked = [primitive for primitive in gltf_mesh.primitives if self.face_map_attribute(primitive)]
        self.marked = {primitive: self.face_map_attribute(primitive) for primitive in marked}
        if marked:
            self.add_carrier()
        hidden = {*self.aliases, *self.marked.values()}
        hidden.update(_IDS if names.is_ours else ())
        for table, original in self.originals:
            table.update({_HIDDEN + name: table.pop(name) for name in original if name in hidden})

    def face_map_attribute(self, primitive: Any) -> str:
        if schema.FACE_MAPS in primitive.attributes:
            return schema.FACE_MAPS
        has_ids = self.names.is_ours and schema.FACE_MAP_IDS in primitive.attributes
        return schema.FACE_MAP_IDS if has_ids and self.names.face_maps(self.gltf_mesh, primitive) else ""

    def add_aliases(self) -> None:
        """Packed weights are rougher, and serve only where gltfpack has dropped the others."""
        primitives, accessors = self.gltf_mesh.primitives, self.gltf.data.accessors
        packed: dict[str, None] = {}
        for primitive in primitives:
            weights = [
                name for name, index in primitive.attributes.items() if _is_weights(name, accessors[index])
            ]
            own = [
                name for name in schema.PACKED_GROUPS if name in primitive.attributes and self.names.is_ours
            ]
            table = self.names.groups(self.gltf_mesh, primitive) if weights or own else {}
            self.groups |= {name: table.get(name, name[len(schema.GROUP_PREFIX) :]) for name in weights}
            if own and table:
                packed |= dict.fromkeys(own)
                self.packed_groups = list(table.values())
        self.aliases = {name: f"_primwright_{number}" for number, name in enumerate(self.groups or packed)}
        for primitive in primitives:
            if own := [alias for name, alias in self.aliases.items() if name in primitive.attributes]:
                primitive.attributes.update(dict.fromkeys(own, self.add_zeros(primitive, 1)))

    def add_carrier(self) -> None:
        used = {name for primitive in self.gltf_mesh.primitives for name in primitive.attributes}
        layer = next(number for number in itertools.count() if f"TEXCOORD_{number}" not in used)
        if layer >= MAX_UV_LAYERS:
            self.gltf.log.warning(f"Face maps are not restored on a mesh with {layer} UV layers", popup=True)
            return
        self.carrier = f"TEXCOORD_{layer}"
        for primitive in self.marked:
            zeros = self.add_zeros(primitive, 2)
            for number in range(layer + 1):  # the importer stops counting at a gap
                primitive.attributes.setdefault(f"TEXCOORD_{number}", zeros)

    def add_zeros(self, primitive: Any, width: int) -> int:
        count = self.gltf.data.accessors[primitive.attributes["POSITION"]].count
        return _add_accessor(self.gltf, np.zeros((count, width)))

    def decode(self, primitive: Any) -> None:
        """Compressed values can be read only now."""
        attributes = primitive.attributes

        def read(name: str) -> np.ndarray:
            return np.nan_to_num(BinaryData.decode_accessor(self.gltf, attributes[_HIDDEN + name])[:, :1])

        for name, alias in self.aliases.items():
            if alias in attributes:
                attributes[alias] = _add_accessor(self.gltf, read(name))
        if self.carrier and primitive in self.marked:
            values = self.carried_values(primitive, read(self.marked[primitive])[:, 0])
            attributes[self.carrier] = _add_accessor(self.gltf, np.column_stack([values, values]))

    def carried_values(self, primitive: Any, indices: np.ndarray) -> np.ndarray:
        table = self.names.face_maps(self.gltf_mesh, primitive)
        # With FACE_MAP_IDS the table is the whole file's. Without, it is the mesh's own, as in Relm's files.
        is_shared = any(name.endswith(schema.FACE_MAP_IDS) for name in primitive.attributes)
        for name in self.names.empty_face_maps(self.gltf_mesh) if is_shared else table:
            self.value_of(name)
        used, places = np.unique(np.rint(indices), return_inverse=True)
        names = (
            table[index] if 0 <= index < len(table) else f"FaceMap {index}"
            for index in map(int, used[used >= 0])
        )
        return np.array([*[0] * np.count_nonzero(used < 0), *map(self.value_of, names)])[places]

    def value_of(self, face_map: str) -> int:
        return self.face_maps.setdefault(face_map, len(self.face_maps) + 1)

    def restore(self, mesh: bpy.types.Mesh) -> None:
        for table, original in self.originals:  # the importer reads a mesh again for each skin
            table.clear()
            table.update(original)
        if self.aliases:
            self.restore_groups(mesh)
        if self.carrier:
            _restore_face_maps(mesh, list(self.face_maps), self.gltf.log)

    def restore_groups(self, mesh: bpy.types.Mesh) -> None:
        def take(alias: str) -> np.ndarray:
            values = meshes.read_attribute(mesh, alias)
            mesh.attributes.remove(mesh.attributes[alias])
            return values

        if self.groups:
            groups = ((self.groups[name], take(alias)) for name, alias in self.aliases.items())
        else:
            unpacked = schema.unpack_groups([take(alias) for alias in self.aliases.values()])
            groups = (
                (name, unpacked[index]) for index, name in enumerate(self.packed_groups) if index in unpacked
            )
        holder = bpy.data.objects.new(
            "Groups", mesh
        )  # a mesh keeps its groups, but only an object can add them
        try:
            for name, weights in groups:
                vertex_groups.add_group(holder, name, weights)
        finally:
            bpy.data.objects.remove(holder)


def _attribute_tables(gltf_mesh: Any) -> Iterator[dict[str, int]]:
    for primitive in gltf_mesh.primitives:
        yield primitive.attributes
        if _DRACO in (primitive.extensions or {}):
            yield primitive.extensions[_DRACO]["attributes"]


def _is_weights(name: str, accessor: Any) -> bool:
    is_fraction = accessor.component_type == schema.FLOAT or accessor.normalized
    return name.upper().startswith(schema.GROUP_PREFIX) and accessor.type == "SCALAR" and bool(is_fraction)


def _add_accessor(gltf: Any, values: np.ndarray) -> int:
    """`values` is (V, 1) or (V, 2)."""
    data, raw = gltf.data, values.astype(np.float32).tobytes()
    buffer = -len(data.accessors)  # negative, because the Draco decoder takes the next free numbers
    gltf.buffers[buffer] = memoryview(raw)
    data.buffer_views.append(gltf2_io.BufferView.from_dict({"buffer": buffer, "byteLength": len(raw)}))
    accessor = {"bufferView": len(data.buffer_views) - 1, "componentType": schema.FLOAT, "count": len(values)}
    data.accessors.append(
        gltf2_io.Accessor.from_dict(accessor | {"type": ("SCALAR", "VEC2")[values.shape[1] - 1]})
    )
    return len(data.accessors) - 1


def _restore_face_maps(mesh: bpy.types.Mesh, names: list[str], log: Any) -> None:
    carrier = mesh.uv_layers[-1].name
    values = meshes.read_attribute(mesh, carrier)[meshes.read_faces(mesh)[1], 0]
    mesh.uv_layers.remove(mesh.uv_layers[carrier])
    if len(names) > MAX_FACE_MAPS:
        log.warning(f"{mesh.name}: face maps are not restored past {MAX_FACE_MAPS:,} on one mesh", popup=True)
        return
    if changed := [name for name in names if name != shortened(name)]:
        log.warning(f"{mesh.name}: names too long for Blender were cut: {', '.join(changed)}", popup=True)
    members.assign_all(mesh, names, np.rint(values).astype(np.int32) - 1)
