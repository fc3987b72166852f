"""Bulk transfer between arrays and Blender's meshes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...errors import ShapeError
from ...geometry.surface import Surface
from .jobs import unbroken
from .surfaces import SURFACE_TYPES

UV_LAYER = "UVMap"
COLOR_LAYER = "Color"

# Data type -> the field that holds it, its width, and the array type that Blender copies without converting.
_DATA_TYPES: dict[str, tuple[str, int, type]] = {
    "BOOLEAN": ("value", 1, np.bool_),
    "INT": ("value", 1, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT": ("value", 1, np.float32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "BYTE_COLOR": ("color_srgb", 4, np.float32),
    "FLOAT_COLOR": ("color_srgb", 4, np.float32),
}


def read_array(items: Any, field: str, width: int = 1, dtype: type = np.float32) -> np.ndarray:
    """(N,) or (N, width): one field of every item of a Blender collection."""
    values: np.ndarray = np.empty(len(items) * width, dtype)
    items.foreach_get(field, values)
    return values if width == 1 else values.reshape(-1, width)


def read_attribute(mesh: bpy.types.Mesh, name: str) -> np.ndarray:
    """(N,) or (N, width). Colours are sRGB."""
    attribute: Any = mesh.attributes[name]
    return read_array(attribute.data, *_DATA_TYPES[attribute.data_type])


def write_attribute(mesh: bpy.types.Mesh, name: str, data_type: Any, domain: Any, values: np.ndarray) -> None:
    """Fill an attribute, which is made if it is missing. Colours are sRGB."""
    attribute: Any = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
    field, _, dtype = _DATA_TYPES[data_type]
    attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype).reshape(-1))


def new_mesh(name: str, surface: Surface) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    write_surface(mesh, surface)
    return mesh


def write_surface(mesh: bpy.types.Mesh, surface: Surface) -> None:
    """Make `mesh` show `surface`, smooth shaded.

    Vertex groups and other attributes stay if the faces are joined up as before, and go if not.
    A mesh that users may have changed goes through `building.show` instead.
    """
    if not has_topology(mesh, surface):
        _write_topology(mesh, surface)
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", surface.positions)
    if surface.uvs is not None:
        write_uvs(mesh, surface.uvs)
    if surface.face_numbers is not None:
        write_attribute(mesh, "material_index", "INT", "FACE", surface.face_numbers)
    if surface.colors is not None:
        write_attribute(mesh, COLOR_LAYER, "BYTE_COLOR", "POINT", surface.colors)
        mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = COLOR_LAYER
    if surface.sharp is not None and (surface.sharp.any() or "sharp_edge" in mesh.attributes):
        sharp_edges = np.zeros(len(mesh.edges), bool)
        sharp_edges[read_attribute(mesh, ".corner_edge")[surface.sharp]] = True
        write_attribute(mesh, "sharp_edge", "BOOLEAN", "EDGE", sharp_edges)
    mesh.update()
    if surface.normals is not None:
        mesh.normals_split_custom_set(surface.normals.tolist())


def write_uvs(mesh: bpy.types.Mesh, uvs: np.ndarray) -> None:
    """Fill the first UV layer from `uvs` (L, 2)."""
    if not mesh.uv_layers:
        mesh.uv_layers.new(name=UV_LAYER, do_init=False)
    write_attribute(mesh, mesh.uv_layers[0].name, "FLOAT2", "CORNER", uvs)


def has_topology(mesh: bpy.types.Mesh, surface: Surface) -> bool:
    """Whether `mesh` has the same vertices, joined into the same faces."""
    counts = len(surface.positions), len(surface.corners), len(surface.face_starts)
    if (len(mesh.vertices), len(mesh.loops), len(mesh.polygons)) != counts:
        return False
    corners, face_starts = read_faces(mesh)
    return np.array_equal(corners, surface.corners) and np.array_equal(face_starts, surface.face_starts)


def _write_topology(mesh: bpy.types.Mesh, surface: Surface) -> None:
    if mesh.vertices:
        mesh.clear_geometry()
    mesh.vertices.add(len(surface.positions))
    if len(surface.corners) == 0:
        return
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.face_starts))
    mesh.polygons.foreach_set("loop_start", np.ascontiguousarray(surface.face_starts, np.int32))
    write_attribute(mesh, ".corner_vert", "INT", "CORNER", surface.corners)
    if surface.edges is None or surface.corner_edges is None:
        mesh.update(calc_edges=True)
    else:
        mesh.edges.add(len(surface.edges))
        write_attribute(mesh, ".edge_verts", "INT32_2D", "EDGE", surface.edges)
        write_attribute(mesh, ".corner_edge", "INT", "CORNER", surface.corner_edges)
    mesh.shade_smooth()


def read_positions(mesh: bpy.types.Mesh) -> np.ndarray:
    """(V, 3) float32."""
    return read_attribute(mesh, "position") if mesh.vertices else np.empty((0, 3), np.float32)


def read_faces(mesh: bpy.types.Mesh) -> tuple[np.ndarray, np.ndarray]:
    """The `corners` and `face_starts` of a Surface."""
    corners = read_attribute(mesh, ".corner_vert") if mesh.loops else np.empty(0, np.int32)
    return corners, read_array(mesh.polygons, "loop_start", dtype=np.int32)


def triangle_count(mesh: bpy.types.Mesh) -> int:
    """Without making Blender work them out."""
    return len(mesh.loops) - 2 * len(mesh.polygons)


def read_triangles(mesh: bpy.types.Mesh) -> np.ndarray:
    """(T, 3) corner indices of the triangles that Blender draws."""
    return read_array(mesh.loop_triangles, "loops", 3, np.int32)


def read_shown_uvs(mesh: bpy.types.Mesh) -> np.ndarray:
    """(L, 2) of the layer that materials use."""
    layer = max(mesh.uv_layers, key=lambda layer: bool(layer.active_render), default=None)
    return read_attribute(mesh, layer.name) if layer else np.zeros((len(mesh.loops), 2), np.float32)


def read_surface(mesh: bpy.types.Mesh) -> Surface:
    """Positions, faces, the first UV layer and the material slots, outside Edit Mode."""
    corners, face_starts = read_faces(mesh)
    uvs = read_attribute(mesh, mesh.uv_layers[0].name) if mesh.uv_layers and mesh.loops else None
    has_slots = "material_index" in mesh.attributes
    slots = read_attribute(mesh, "material_index") if has_slots else np.zeros(len(face_starts), np.int32)
    return Surface(read_positions(mesh), corners, face_starts, uvs, slots)


@contextmanager
def evaluated_mesh(context: bpy.types.Context, obj: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """A passing copy of the object's mesh as shown, with modifiers, shape keys and edits under way."""
    if obj.type not in SURFACE_TYPES:
        raise ShapeError("this object has no surface. Select a mesh")
    with _edits_applied(obj), unbroken():
        evaluated = obj.evaluated_get(context.evaluated_depsgraph_get())
        try:
            mesh = evaluated.to_mesh()
            if mesh is None:
                raise ShapeError("this object has no surface. Select a mesh")
            yield mesh
        finally:
            evaluated.to_mesh_clear()


def plain_copy(mesh: bpy.types.Mesh) -> Any:
    """Without add-ons' properties, or their handlers would take it for one of their meshes."""
    copy = mesh.copy()
    for field in copy.bl_rna.properties:
        if field.is_runtime:
            copy.property_unset(field.identifier)
    return copy


def shown_materials(obj: Object, mesh: bpy.types.Mesh) -> list[Any]:
    """Of the object's evaluated `mesh`. A modifier can bring some, and a slot can be the object's."""
    materials: list[Any] = [material and material.original for material in mesh.materials]
    for index, slot in enumerate(obj.material_slots[: len(materials)]):
        if slot.link == "OBJECT":
            materials[index] = slot.material
    return materials


@contextmanager
def _edits_applied(obj: Object) -> Iterator[None]:
    """Edit Mode hides some modifiers. Sculpt Mode keeps its strokes from the evaluated mesh."""
    with ExitStack() as restore:
        multires: list[Any] = [modifier for modifier in obj.modifiers if modifier.type == "MULTIRES"]
        if (obj.mode == "EDIT" and obj.modifiers) or (obj.mode == "SCULPT" and multires):
            restore.callback(bpy.ops.object.mode_set, mode=obj.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        elif obj.mode == "SCULPT":
            bpy.ops.ed.flush_edits()  # leaving the mode would turn Dyntopo off
            obj.update_tag(refresh={"DATA"})
        for modifier in multires:
            restore.callback(setattr, modifier, "levels", modifier.levels)
            modifier.levels = max(modifier.levels, modifier.sculpt_levels)
        yield


def set_materials(mesh: bpy.types.Mesh, wanted: Sequence[bpy.types.Material | None]) -> None:
    """Only slots that differ are touched: for each, Blender works out all the scene's relations anew."""
    while len(mesh.materials) > len(wanted):
        mesh.materials.pop()
    for number, material in enumerate(wanted):
        if number == len(mesh.materials):
            mesh.materials.append(material)
        elif mesh.materials[number] != material:
            mesh.materials[number] = material
