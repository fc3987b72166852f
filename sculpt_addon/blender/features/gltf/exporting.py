"""The hooks that Blender's glTF exporter calls."""

import functools
import os
import tempfile
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple

import bpy

from ....formats import gltf as schema
from ....report import Report
from ...core import vertex_groups
from ...model import properties
from ...model.face_maps import legacy, members
from ...model.face_maps.names import map_names
from . import OPTIONS, injection

Settings = dict[str, Any]
LISTENING: ContextVar[Report] = ContextVar(
    "listening"
)  # a caller's, which is to hear the exporter's warnings
_COMPRESSIONS = ("gltf_draco_mesh_compression", "gltf_meshopt_compression")  # these need dense arrays
_HOLDERS = {"Mesh": "meshes", "Object": "nodes", "Material": "materials", "Scene": "scenes"}


class Parts(NamedTuple):
    """What one mesh is to carry."""

    face_maps: list[str]
    groups: dict[str, str]  # attribute -> the group's name


class ExportHooks:
    """One for each export.

    The exporter logs a hook's exception and carries on, so each hook runs under `guarded`, and each later
    hook checks the work of the one before it.
    """

    def __init__(self) -> None:
        scene: Any = bpy.context.scene
        self.with_face_maps, self.with_groups = scene.gltf_face_maps, scene.gltf_vertex_groups
        self.settings: Settings = {}
        self.injected: Parts | None = None  # for the mesh that is being gathered
        self.by_positions: dict[Any, Parts] = {}  # linked duplicates reuse accessors, with no new injection
        self.by_mesh: dict[Any, Parts] = {}
        self.warnings: set[str] = set()
        self.finished = self.failed = False
        self.gather_attributes_change = self.hook(self.inject)
        self.gather_attribute_change = self.hook(self.convert_colors)
        self.gather_mesh_hook = self.hook(self.finish_mesh)
        self.gather_node_hook = self.hook(self.check_node)
        self.gather_gltf_extensions_hook = self.hook(self.finish_file)

    def hook(self, work: Callable[..., None]) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            self.settings = arguments[-1]
            self.guarded(work)(*arguments)

        return call

    def guarded(self, work: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(work)
        def call(*arguments: Any, **options: Any) -> None:
            try:
                work(*arguments, **options)
            except Exception as error:  # noqa: BLE001  (a changed exporter can raise anything)
                self.fail_if_file_has_parts(f"{type(error).__name__}: {error}")

        return call

    def parts_of(self, mesh: Any, groups: Any) -> Parts:
        if not isinstance(mesh, bpy.types.Mesh):
            return Parts([], {})
        names = vertex_groups.part_groups(groups.id_data) if groups and self.with_groups else []
        return Parts(map_names(mesh) if self.with_face_maps else [], schema.group_attributes(names))

    def inject(self, attributes: list[dict[str, Any]], settings: Settings) -> None:
        self.injected = None
        creator = injection.find_creator(attributes)
        if creator is None:
            return  # `finish_mesh` knows whether anything was lost
        mesh, groups = creator.blender_mesh, creator.blender_vertex_groups
        parts = self.parts_of(mesh, groups)
        ours = []
        if parts.face_maps:
            indices = members.per_corner(mesh, members.map_indices(mesh))
            ours.append(injection.corner_attribute(creator, schema.FACE_MAPS, indices, self.guarded))
            settings["gltf_draco_generic_quantization"] = 0  # indices must come back exact
        if parts.groups:
            weights = vertex_groups.read_weights(groups.id_data, mesh, list(parts.groups.values()))
            for (attribute, name), values in zip(parts.groups.items(), weights, strict=True):
                ours.append(injection.point_attribute(creator, attribute, values, self.guarded))
                if attribute != schema.GROUP_PREFIX + name:
                    self.warn(
                        f'{groups.id_data.name}: the vertex group "{name}" is written as {attribute}, '
                        "because three.js ignores case and another group differs from it only in case"
                    )
        self.replace_namesakes(attributes, ours)
        self.injected = parts

    def replace_namesakes(self, attributes: list[dict[str, Any]], ours: list[dict[str, Any]]) -> None:
        taken = {attribute["gltf_attribute_name"].lower() for attribute in ours}
        for attribute in attributes[:]:
            if (name := attribute["gltf_attribute_name"]).lower() in taken:
                attributes.remove(attribute)
                self.warn(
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
            self.fail(f'the exporter did not take the parts of "{gltf_mesh.name}"')
            return
        if parts.face_maps:
            _add_extra(gltf_mesh, schema.FACE_MAP_NAMES, parts.face_maps)
        for primitive in gltf_mesh.primitives if parts.groups else ():
            _add_extra(primitive, schema.GROUP_NAMES, parts.groups)
            if not any(self.settings.get(compression) for compression in _COMPRESSIONS):
                for attribute in parts.groups:
                    injection.make_sparse(primitive.attributes[attribute])

    def check_node(self, node: Any, obj: Any, *_: Any) -> None:
        """Warn of face maps that the user may expect in the file, and that are not."""
        if node.mesh is None or getattr(obj, "type", None) != "MESH" or not self.with_face_maps:
            return
        mesh = obj.original.data
        if old := legacy.candidates(mesh):
            self.warn(
                f"{mesh.name}: what may be face maps from before Blender 4.0 are left out "
                f"({', '.join(old)}). To export them, use Restore Old Face Maps in Object Data > Face Maps"
            )
        if lost := [name for name in map_names(mesh) if name not in self.by_mesh[node.mesh].face_maps]:
            self.warn(
                f"{obj.name}: a modifier drops face maps ({', '.join(lost)}). "
                "Apply the modifier and assign them again"
            )

    def finish_file(self, gltf: Any, *_: Any) -> None:
        """Nodes are named last, because GPU instancing replaces some of them."""
        for node in gltf.nodes:
            if node.mesh is not None and (names := self.by_mesh[gltf.meshes[node.mesh]].face_maps):
                _add_extra(node, schema.FACE_MAP_NAMES, names)
        _remove_stored_settings(gltf)
        self.finished = True

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.add(message)
            self.settings["log"].warning(message, popup=True)

    def fail_if_file_has_parts(self, cause: str) -> None:
        if any(any(self.parts_of(obj.data, obj.vertex_groups)) for obj in bpy.data.objects):
            self.fail(cause)

    def fail(self, cause: str) -> None:
        """Report an error, and let the export run on into Blender's scratch folder.

        An exception would show as a traceback and leave the scene on frame 0.
        """
        if self.failed:
            return
        self.failed = True
        scratch = tempfile.mkdtemp(dir=bpy.app.tempdir) + os.sep
        self.settings.update(
            gltf_filepath=f"{scratch}discarded",
            gltf_filedirectory=scratch,
            gltf_texturedirectory=scratch,
            gltf_use_gltfpack=False,
        )
        self.settings["log"].error(
            f"No file was written: Primwright cannot add face maps and vertex groups with the glTF exporter "
            f"of Blender {bpy.app.version_string} ({cause}). Update Primwright, or untick both under Parts "
            "in the export dialog",
            popup=True,
        )


def check_finished(settings: Settings) -> None:
    """Called just before the file is written."""
    ours = (hooks for hooks in settings.get("gltf_user_extensions", ()) if isinstance(hooks, ExportHooks))
    hooks = next(ours, None) or ExportHooks()
    if not hooks.finished:
        hooks.settings = settings
        hooks.fail_if_file_has_parts("the exporter did not call the add-on")
    if report := LISTENING.get(None):
        report.warn(*(text for level, text in settings["log"].messages() if level == "WARNING"))


def _carries(primitive: Any, parts: Parts) -> bool:
    attributes = primitive.attributes
    if parts.face_maps and primitive.mode in {None, schema.TRIANGLES}:
        colors = attributes.get("COLOR_0")
        if schema.FACE_MAPS not in attributes or (colors and colors.component_type != schema.UNSIGNED_SHORT):
            return False
    return all(attribute in attributes for attribute in parts.groups)


def _add_extra(holder: Any, key: str, value: Any) -> None:
    holder.extras = (holder.extras or {}) | {key: value.copy()}


def _remove_stored_settings(gltf: Any) -> None:
    """With Custom Properties on, the exporter would also write out what the add-on keeps in the file."""
    stored = [(owner.__name__, name) for owner, name, _ in properties.FEATURE.properties]
    for owner, name in [*stored, *(("Scene", name) for name in OPTIONS)]:
        for holder in getattr(gltf, _HOLDERS[owner]) if owner in _HOLDERS else ():
            if holder.extras and name in holder.extras:
                del holder.extras[name]
                holder.extras = holder.extras or None
