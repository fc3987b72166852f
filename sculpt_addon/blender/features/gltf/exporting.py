"""The hooks that add face maps and vertex groups to what Blender's glTF exporter writes."""

import itertools
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....formats import gltf as schema
from ...core import vertex_groups
from ...model.exported import LISTENING, original_of
from ...model.face_maps import legacy, members
from ...model.face_maps.names import map_names
from . import injection
from .extras import add_extras, remove_stored_settings
from .guard import Guard, Settings

_COMPRESSIONS = ("gltf_draco_mesh_compression", "gltf_meshopt_compression")  # these need dense arrays


class Parts(NamedTuple):
    """What one mesh is to carry."""

    face_maps: list[str]
    groups: dict[str, str]  # attribute -> the group's name
    empty_maps: tuple[str, ...] = ()


class ExportHooks:
    """One for each export. Each hook runs under the guard, and checks the work of the one before it."""

    def __init__(self) -> None:
        scene: Any = bpy.context.scene
        self.with_face_maps, self.with_groups = scene.gltf_face_maps, scene.gltf_vertex_groups
        self.face_maps: dict[str, int] = {}  # the file's table: name -> index
        self.groups: dict[str, str] = {}  # the file's table: attribute -> name
        self.injected: Parts | None = None  # for the mesh that is being gathered
        self.by_positions: dict[Any, Parts] = {}  # linked duplicates reuse accessors, with no new injection
        self.by_mesh: dict[Any, Parts] = {}
        self.finished = False
        guard = self.guard = Guard(self.has_parts)
        self.gather_attributes_change = guard.hook(self.inject)
        self.gather_attribute_change = guard.hook(self.convert_colors)
        self.gather_mesh_hook = guard.hook(self.finish_mesh)
        self.gather_node_hook = guard.hook(self.check_node)
        self.gather_gltf_extensions_hook = guard.hook(self.finish_file)

    def parts_of(self, mesh: Any, groups: Any) -> Parts:
        if not isinstance(mesh, bpy.types.Mesh):
            return Parts([], {})
        names = vertex_groups.part_groups(groups.id_data) if groups and self.with_groups else []
        self.groups = schema.group_attributes(names, self.groups) if names else self.groups
        attributes = {name: attribute for attribute, name in self.groups.items()} if names else {}
        return Parts(
            map_names(mesh) if self.with_face_maps else [], {attributes[name]: name for name in names}
        )

    def inject(self, attributes: list[dict[str, Any]], settings: Settings) -> None:
        self.injected = None
        creator = injection.find_creator(attributes)
        if creator is None:
            return  # `finish_mesh` knows whether anything was lost
        mesh, groups = creator.blender_mesh, creator.blender_vertex_groups
        parts = self.parts_of(mesh, groups)
        ours = []
        if parts.face_maps:
            own = members.map_indices(mesh)
            counts = np.bincount(own + 1, minlength=len(parts.face_maps) + 1)[1:]
            parts = parts._replace(empty_maps=tuple(itertools.compress(parts.face_maps, counts == 0)))
            table = [self.face_maps.setdefault(name, len(self.face_maps)) for name in parts.face_maps]
            indices = members.per_corner(mesh, np.array([*table, members.NO_MAP], np.int32)[own])
            ours.append(injection.corner_attribute(creator, schema.FACE_MAPS, indices, self.guard.guarded))
        if parts.groups:
            for attribute, values in self.group_values(groups.id_data, mesh, parts).items():
                ours.append(injection.point_attribute(creator, attribute, values, self.guard.guarded))
        if ours:
            settings["gltf_draco_generic_quantization"] = 0  # indices must come back exact
        self.replace_namesakes(attributes, ours)
        self.injected = parts

    def group_values(self, obj: Any, mesh: Any, parts: Parts) -> dict[str, np.ndarray]:
        """{attribute: (V,) float32}"""
        for attribute, name in parts.groups.items():
            if attribute != schema.GROUP_PREFIX + name:
                self.guard.warn(
                    f'{obj.name}: the vertex group "{name}" is written as {attribute}, '
                    "because three.js ignores case and another group differs from it only in case"
                )
        weights = vertex_groups.read_weights(obj, mesh, list(parts.groups.values()))
        places = {attribute: index for index, attribute in enumerate(self.groups)}
        packed = schema.pack_groups(weights, [places[attribute] for attribute in parts.groups])
        if packed and not parts.face_maps:
            packed = {schema.FACE_MAP_IDS: np.full(len(mesh.vertices), members.NO_MAP, np.float32)} | packed
        return dict(zip(parts.groups, weights, strict=True)) | packed

    def replace_namesakes(self, attributes: list[dict[str, Any]], ours: list[dict[str, Any]]) -> None:
        taken = {attribute["gltf_attribute_name"].lower() for attribute in ours}
        if schema.FACE_MAPS.lower() in taken:
            taken.add(schema.FACE_MAP_IDS.lower())
        for attribute in attributes[:]:
            if (name := attribute["gltf_attribute_name"]).lower() in taken:
                attributes.remove(attribute)
                self.guard.warn(
                    f"The custom attribute {name} is left out, because a part is written under its name"
                )
        attributes += ours

    def convert_colors(self, name: str, data: dict[str, Any], *_: Any) -> None:
        if name == "COLOR_0" and self.injected and self.injected.face_maps:
            injection.colors_to_uint16(data)

    def finish_mesh(self, gltf_mesh: Any, mesh: Any, _object: Any, groups: Any, *_: Any) -> None:
        positions = gltf_mesh.primitives[0].attributes["POSITION"]
        parts = self.by_positions.get(positions) or self.injected or self.parts_of(mesh, groups)
        self.injected = None
        self.by_positions[positions] = self.by_mesh[gltf_mesh] = parts
        if not all(_carries(primitive, parts) for primitive in gltf_mesh.primitives):
            self.guard.fail(f'the exporter did not take the parts of "{gltf_mesh.name}"')
            return
        if parts.empty_maps:
            add_extras(gltf_mesh, {schema.EMPTY_FACE_MAPS: list(parts.empty_maps)})
        is_dense = any(self.guard.settings.get(compression) for compression in _COMPRESSIONS)
        for primitive in gltf_mesh.primitives if any(parts) else ():
            _add_face_map_ids(primitive.attributes, parts)
            for attribute in () if is_dense or not parts.groups else (*parts.groups, *schema.PACKED_GROUPS):
                if attribute in primitive.attributes:
                    injection.make_sparse(primitive.attributes[attribute])

    def check_node(self, node: Any, obj: Any, *_: Any) -> None:
        """Warn of face maps that the user may expect in the file, and that are not."""
        if node.mesh is None or getattr(obj, "type", None) != "MESH" or not self.with_face_maps:
            return
        obj = original_of(obj.original)
        mesh = obj.data
        if old := legacy.candidates(mesh):
            self.guard.warn(
                f"{mesh.name}: what may be face maps from before Blender 4.0 are left out "
                f"({', '.join(old)}). To export them, use Restore Old Face Maps in Object Data > Face Maps"
            )
        if lost := [name for name in map_names(mesh) if name not in self.by_mesh[node.mesh].face_maps]:
            self.guard.warn(
                f"{obj.name}: a modifier drops face maps ({', '.join(lost)}). "
                "Apply the modifier and assign them again"
            )

    def finish_file(self, gltf: Any, *_: Any) -> None:
        """The tables are whole only now, and GPU instancing has replaced some nodes."""
        remove_stored_settings(gltf)
        if not self.guard.failed and (tables := schema.name_tables(list(self.face_maps), self.groups)):
            schema.add_names(gltf, tables, vars)
        self.finished = True

    def has_parts(self) -> bool:
        return any(any(self.parts_of(obj.data, obj.vertex_groups)) for obj in bpy.data.objects)


def check_finished(settings: Settings) -> None:
    """Called just before the file is written."""
    ours = (hooks for hooks in settings.get("gltf_user_extensions", ()) if isinstance(hooks, ExportHooks))
    hooks = next(ours, None) or ExportHooks()
    if not hooks.finished:
        hooks.guard.settings = settings
        hooks.guard.fail_if_file_has_parts("the exporter did not call the add-on")
    if report := LISTENING.get(None):
        report.warn(*(text for level, text in settings["log"].messages() if level == "WARNING"))


def _carries(primitive: Any, parts: Parts) -> bool:
    attributes = primitive.attributes
    if parts.face_maps and primitive.mode in {None, schema.TRIANGLES}:
        colors = attributes.get("COLOR_0")
        if schema.FACE_MAPS not in attributes or (colors and colors.component_type != schema.UNSIGNED_SHORT):
            return False
    return all(attribute in attributes for attribute in parts.groups)


def _add_face_map_ids(attributes: dict[str, Any], parts: Parts) -> None:
    """They come last and in order, because gltfpack keeps 16 attributes and merges these by their places."""
    if parts.face_maps and schema.FACE_MAPS in attributes:
        attributes[schema.FACE_MAP_IDS] = attributes[schema.FACE_MAPS]
    for name in (schema.FACE_MAP_IDS, *schema.PACKED_GROUPS):
        if name in attributes:
            attributes[name] = attributes.pop(name)
