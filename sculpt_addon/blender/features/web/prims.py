"""Reading prims, and whatever else has only our materials, many times faster than Blender's exporter."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....errors import FileError, ShapeError, naming
from ....formats.glb import Y_UP, node_places, y_up
from ....formats.gltf import hover_extras
from ....formats.web.scene import Channel, Copy, Node, Picture, Scene, Shape
from ....geometry.frames import transform
from ....geometry.lean.triangles import members_by
from ....geometry.rotations import whole_turn
from ....geometry.web.primitive import COLOR, FACE_MAP, NORMAL, POSITION, UV, Primitive
from ....report import Show
from ...core import images, meshes
from ...core.frames import world_matrices, world_matrix
from ...model.effects.lights import gltf_light
from ...model.effects.spin import is_spinning, spin_in_world, turned_by
from ...model.face_maps.members import map_indices, per_corner
from ...model.face_maps.names import map_names
from ...model.kinds import has
from ...model.sections import read_section
from ...model.types import Material, Object
from ...model.upload.triangles import check_place
from .choosing import cell_of
from .materials import gltf_material


class PrimReader:
    """Use it while nothing spins."""

    def __init__(self, scene: Scene, linksets: Mapping[Object, str], with_lights: bool) -> None:
        self.scene, self.linksets, self.with_lights = scene, linksets, with_lights
        self._material, self._picture, self._frame = (
            cache(self._new_material),
            cache(_picture),
            cache(self._new_frame),
        )
        self._shapes: dict[bytes, Shape] = {}
        self._by_mesh: dict[object, Shape] = {}
        self._velocities: dict[Object, np.ndarray] = {}

    def add(self, context: Context, objects: Sequence[Object], show: Show) -> None:
        for obj in list[Any](context.view_layer.objects):  # a root that is left out still turns its linkset
            if spin := read_section(obj, "spin"):
                self._velocities[turned_by(obj)] = y_up(spin_in_world(obj, world_matrix(obj), spin))
        for done, (obj, world) in enumerate(zip(objects, world_matrices(objects), strict=True)):
            show(done / len(objects))
            with naming(obj.name):
                check_place(world)
                frame, origin = self._frame(obj)
                matrix = transform(np.eye(3), -origin) @ Y_UP @ world @ Y_UP.T
                self.scene.copies.append(
                    Copy(self._shape(context, obj), matrix, frame, obj.name, self.linksets[obj])
                )
                self._add_markers(obj, frame, origin)

    def _new_frame(self, obj: Object | None) -> tuple[Node | None, np.ndarray]:
        """The node that spins with the object, and where that is. At rest it has the world's axes."""
        if obj is None:
            return None, np.zeros(3)
        above, start = self._frame(obj.parent)
        if obj not in self._velocities or not is_spinning(obj):
            return above, start
        origin = y_up(world_matrix(obj)[:3, 3])
        node = Node({"name": obj.name, "translation": (origin - start).tolist()}, above, "")
        times, turns = whole_turn(self._velocities[obj])
        self.scene.animations.append((f"{obj.name} spin", [Channel(node, "rotation", times[:, None], turns)]))
        return node, origin

    def _add_markers(self, obj: Object, frame: Node | None, origin: np.ndarray) -> None:
        if text := read_section(obj, "hover_text"):
            fields = {"name": f"{obj.name} text", "extras": hover_extras(text)} | _placing(obj, origin)
            self.scene.nodes.append(Node(fields, frame, self.linksets[obj]))
        light = read_section(obj, "light")
        if self.with_lights and light and (child := has(obj, "linkset", "light_object")):
            values = gltf_light(child.data, light) | {"type": child.data.type.lower()}
            if child.data.type == "SPOT":
                angle = min(child.data.spot_size, math.pi) / 2
                values["spot"] = {
                    "innerConeAngle": angle * (1 - child.data.spot_blend),
                    "outerConeAngle": angle,
                }
            fields = {"name": child.name} | _placing(child, origin)
            self.scene.nodes.append(Node(fields, frame, self.linksets[obj], values))

    def _shape(self, context: Context, obj: Object) -> Shape:
        is_plain = obj.mode == "OBJECT" and not obj.modifiers
        key = obj.data if is_plain else obj, *(slot.material for slot in obj.material_slots)
        if key not in self._by_mesh:
            with nullcontext(obj.data) if is_plain else meshes.evaluated_mesh(context, obj) as mesh:
                self._by_mesh[key] = self._read(mesh, meshes.shown_materials(obj, mesh), cell_of(obj))
        return self._by_mesh[key]

    def _read(self, mesh: bpy.types.Mesh, materials: list[Material], cell: float) -> Shape:
        """Meshes that are equal become one shape, though they are not linked."""
        if not mesh.polygons:
            return Shape([])
        corners = meshes.read_faces(mesh)[0]
        positions, triangles = meshes.read_positions(mesh), meshes.read_triangles(mesh)
        if not np.isfinite(positions).all():
            raise ShapeError("some of its vertices are at no real place. Correct or delete them")
        normals, uvs = meshes.read_array(mesh.corner_normals, "vector", 3), meshes.read_shown_uvs(mesh)
        slots = meshes.read_array(mesh.loop_triangles, "material_index", dtype=np.int32)
        looks = np.array([*map(self._material, materials)]).take(slots, mode="clip")
        maps = self.scene.face_map_indices(map_names(mesh))[map_indices(mesh)]
        arrays = positions, corners, triangles, normals, uvs, looks, maps, np.array(cell)
        if (key := hashlib.sha256(b"".join(each.tobytes() for each in arrays)).digest()) not in self._shapes:
            attributes = {
                POSITION: y_up(positions)[corners],
                NORMAL: y_up(normals),
                UV: uvs * np.array((1, -1), np.float32) + np.array((0, 1), np.float32),
                FACE_MAP: per_corner(mesh, maps.astype(np.int32))[:, None],
            }
            primitives = [
                Primitive(attributes, triangles, look).with_triangles(triangles[members]).welded()
                for look, members in members_by(looks).items()
            ]
            white = {COLOR: np.ones(4, np.float32)}
            self._shapes[key] = Shape(
                [each.with_values(white) for each in primitives if len(each.triangles)], cell
            )
        return self._shapes[key]

    def _new_material(self, material: Material) -> int:
        self.scene.materials.append(gltf_material(material, self._picture))
        return len(self.scene.materials) - 1


def _picture(name: str) -> Picture:
    """One that is missing has no bytes."""
    try:
        return Picture(name, images.readable(images.texture_bytes(images.image_called(name))))
    except FileError:
        return Picture(name, b"")


def _placing(obj: bpy.types.Object, origin: np.ndarray) -> dict[str, list[float]]:
    """A light shines along its -Z in Blender and in glTF alike."""
    (place,) = node_places((transform(np.eye(3), -origin) @ Y_UP @ world_matrix(obj))[None])
    return {key: place[key] for key in ("translation", "rotation")}
