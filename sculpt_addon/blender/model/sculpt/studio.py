"""Baking with Cycles in a passing scene, so that the user's scene and render settings are left alone."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ....errors import ShapeError
from ....geometry.colors import to_srgb
from ....geometry.sculpt.probes import probes
from ...core import images, jobs, meshes
from ...core.calls import call
from ...core.frames import evaluated, world_matrix
from ..types import Object
from .plain_materials import StandIns, Swap, as_chalk, as_color, as_opacity, swapped

_GRID_UVS = "Sculpt Grid"
_COLOR_SAMPLES = 4
_LIGHT_SAMPLES, _SAMPLES_AT_ONCE = 48, 8 * 512**2  # for each pixel, and between two looks at the keys
# As shares of the diagonal of all that is baked.
_SHADOW_REACH = 0.3
_SOURCE_REACH = 0.02  # how far above a sculpt its source is looked for
_SHRINKING = 0.004  # of neighbours, which would blacken the strip where a cut piece runs under the next
_PROBE_REACH = 1e-4
_ROUNDING = 1e-6  # of a place in the world, as a share of its distance from the origin
_FLATTEST = 1e-4  # an object's least scale over its largest. At 0, no ray can be taken into its space


class Studio:
    """Holds copies of the objects as they are shown. `tidy` removes them."""

    def __init__(
        self,
        context: Context,
        sculpts: Sequence[Object],
        sources: Sequence[Object],
        stand_ins: StandIns,
        tidy: ExitStack,
    ) -> None:
        """`sources` give their look to the `sculpts`. With none, each sculpt has its own."""
        self._context, self._stand_ins, self._tidy = context, stand_ins, tidy
        self._scene: Any = cast(Any, bpy.data.scenes.new("Baking"))
        tidy.callback(bpy.data.scenes.remove, self._scene)
        if not hasattr(self._scene, "cycles"):
            raise ShapeError("Baking needs Cycles. Turn it on under Add-ons in the Preferences")
        self._scene.render.engine, self._scene.frame_current = "CYCLES", context.scene.frame_current
        self._scene.cycles.use_adaptive_sampling = self._scene.cycles.use_denoising = False
        with evaluated(context, [*sculpts, *sources]):
            self._copies = {obj: self._copy(obj) for obj in (*sculpts, *sources)}
        self._sources = [self._copies[obj] for obj in sources]
        places = np.concatenate([_world_positions(self._copies[obj]) for obj in sculpts or sources])
        self._diagonal = float(np.linalg.norm(np.ptp(places, axis=0)))
        self._neighbours = {} if sources else {obj: self._shrunken(self._copies[obj]) for obj in sculpts}

    def mesh_of(self, obj: Object) -> bpy.types.Mesh:
        return self._copies[obj].data

    def bake(
        self, obj: Object, uvs: np.ndarray, side: int, shading: str, show: Callable[[float], None]
    ) -> list[np.ndarray]:
        """Without the shading and with it, each (side, side, 4) uint8 in sRGB.

        They are laid out by `uvs` (L, 2) on the corners of `mesh_of(obj)`.
        """
        target = self._copies[obj]
        if target.data.uv_layers.new(name=_GRID_UVS, do_init=False) is None:
            raise ShapeError(
                "it has as many UV maps as Blender allows, and baking needs one more. Remove one"
            )
        meshes.write_attribute(target.data, _GRID_UVS, "FLOAT2", "CORNER", uvs)
        if self._sources:  # the reach is measured in the target's own space
            _apply_transform(target)
        others = [each for other, each in self._neighbours.items() if other != obj]
        rounds = 0 if shading == "NONE" else -(-_LIGHT_SAMPLES * side**2 // _SAMPLES_AT_ONCE)
        reach = _SOURCE_REACH * self._diagonal
        with ExitStack() as tidy:
            canvas = self._set_up([target, *others, *self._lights(shading, tidy)], side, tidy)
            bake = partial(self._pass, target, canvas, margin=max(side // 8, 4), cage_extrusion=reach)
            colors = bake(as_color, "EMIT", _COLOR_SAMPLES)
            show(1 / (rounds + 2))
            opacity = bake(as_opacity, "EMIT", _COLOR_SAMPLES)
            light = np.zeros_like(colors) if rounds else np.ones_like(colors)
            for done in range(rounds):
                show((done + 2) / (rounds + 2))
                self._scene.cycles.seed = done
                kind = "AO" if shading == "OCCLUSION" else "DIFFUSE"
                light += bake(as_chalk, kind, -(-_LIGHT_SAMPLES // rounds)) / rounds
        return [_pixels(each, opacity) for each in (colors, colors * _blurred(light))]

    def colors_at(self, points: np.ndarray, normals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(N, 4) uint8 in sRGB, at `points` (N, 3) in the world, which lie on faces of the sources.

        Also the mask (N,) of those at which no face was found.
        """
        reach = max(_PROBE_REACH * self._diagonal, _ROUNDING * np.abs(points).max())
        middle = points.mean(axis=0)
        surface, side = probes(points - middle, normals, self._diagonal / 100)
        mesh = meshes.new_mesh("Baking", surface)
        mesh.uv_layers[0].name = _GRID_UVS
        mesh.materials.append(None)
        with ExitStack() as tidy:
            target = _new_object(mesh, Matrix.Translation(middle.tolist()), tidy)
            canvas = self._set_up([target], side, tidy)
            rays = {"use_cage": True, "cage_extrusion": reach, "max_ray_distance": 2 * reach}
            colors, opacity = (
                self._pass(target, canvas, swap, "EMIT", 1, margin=0, **rays).reshape(-1, 3)[: len(points)]
                for swap in (as_color, as_opacity)
            )
        return _pixels(colors, opacity), opacity[:, 2] == 1

    def _set_up(self, objects: Sequence[Any], side: int, tidy: ExitStack) -> bpy.types.Image:
        """Put them and the sources in the scene, until `tidy` closes. Returns an image to bake to."""
        for each in (*objects, *self._sources):
            self._scene.collection.objects.link(each)
            tidy.callback(self._scene.collection.objects.unlink, each)
        canvas = bpy.data.images.new("Baking", side, side, float_buffer=True, is_data=True)
        tidy.callback(bpy.data.images.remove, canvas)
        return canvas

    def _lights(self, shading: str, tidy: ExitStack) -> list[Any]:
        shown = self._context.scene
        if shading == "LIGHTS":
            self._scene.world = shown.world
            return [obj for obj in self._context.visible_objects if obj.type == "LIGHT"]
        self._scene.world = world = bpy.data.worlds.new("Baking")
        tidy.callback(bpy.data.worlds.remove, world)
        world.light_settings.distance = _SHADOW_REACH * self._diagonal
        return []

    def _pass(
        self, target: Any, canvas: bpy.types.Image, swap: Swap, kind: str, samples: int, **options: Any
    ) -> np.ndarray:
        """(side, side, 3), linear. `options` are those of Blender's bake."""
        chosen, layer = [target, *self._sources], self._scene.view_layers[0]
        with ExitStack() as tidy, jobs.unbroken():
            for each in chosen:
                slots, paint = each.data.materials, "" if each == target else _paint_of(each.data)
                for index, material in enumerate(slots):
                    slots[index] = swapped(material, swap, canvas, self._stand_ins, paint, tidy)
                    tidy.callback(slots.__setitem__, index, material)
            # Where a ray misses the source, and between a pole's triangles, the pixels stay opaque.
            canvas.generated_color = (1, 1, 1, 1)
            self._scene.cycles.samples = samples
            layer.update()
            objects = {"active_object": target, "object": target, "selected_objects": chosen}
            with self._context.temp_override(scene=self._scene, view_layer=layer, **objects):
                call(
                    "object.bake",
                    type=kind,
                    pass_filter={"DIRECT", "INDIRECT"},
                    margin_type="EXTEND",
                    use_clear=False,
                    use_selected_to_active=bool(self._sources),
                    uv_layer=_GRID_UVS,
                    **options,
                )
        return images.read_pixels(canvas)[..., :3]

    def _copy(self, obj: Object) -> Any:
        with meshes.evaluated_mesh(self._context, obj) as shown:
            mesh = meshes.plain_copy(shown)
        if obj.type == "MESH":  # procedural textures are laid out by the mesh before its modifiers
            mesh.use_auto_texspace = False
            mesh.texspace_location, mesh.texspace_size = obj.data.texspace_location, obj.data.texspace_size
        materials = meshes.shown_materials(obj, mesh) or [None]
        meshes.set_materials(mesh, materials)
        copy = _new_object(mesh, _with_thickness(world_matrix(obj)), self._tidy)
        copy.color, copy.pass_index = obj.color, obj.pass_index
        return copy

    def _shrunken(self, original: Any) -> Any:
        copy = _new_object(meshes.plain_copy(original.data), original.matrix_parent_inverse, self._tidy)
        _apply_transform(copy)
        normals = meshes.read_array(copy.data.vertex_normals, "vector", 3)
        positions = meshes.read_positions(copy.data) - _SHRINKING * self._diagonal * normals
        meshes.write_attribute(copy.data, "position", "FLOAT_VECTOR", "POINT", positions)
        copy.data.update()
        return copy


def _new_object(mesh: bpy.types.Mesh, matrix: Matrix, tidy: ExitStack) -> Any:
    """It is placed through a parent, since an object's own transform cannot hold a shear."""
    obj, parent = bpy.data.objects.new("Baking", mesh), bpy.data.objects.new("Baking", None)
    tidy.callback(bpy.data.batch_remove, [obj, parent, mesh])
    obj.parent, obj.matrix_parent_inverse = parent, matrix
    return obj


def _with_thickness(matrix: np.ndarray) -> Matrix:
    left, scales, right = np.linalg.svd(matrix[:3, :3])
    thick = matrix.copy()
    thick[:3, :3] = left * np.maximum(scales, _FLATTEST * scales[0]) @ right
    return Matrix(thick.tolist())


def _paint_of(mesh: Any) -> str:
    name: str = mesh.color_attributes.active_color_name
    return name if name in mesh.color_attributes else ""


def _pixels(colors: np.ndarray, opacity: np.ndarray) -> np.ndarray:
    """(..., 4) uint8 in sRGB, from the bakes of `as_color` and `as_opacity`."""
    whole = to_srgb(colors / np.maximum(opacity[..., 1:2], 1e-4))
    return np.rint(255 * np.concatenate([whole, opacity[..., :1].clip(0, 1)], axis=-1)).astype(np.uint8)


def _world_positions(obj: Any) -> np.ndarray:
    matrix = np.array(obj.matrix_parent_inverse)
    return meshes.read_positions(obj.data) @ matrix[:3, :3].T + matrix[:3, 3]


def _apply_transform(obj: Any) -> None:
    obj.data.transform(obj.matrix_parent_inverse)
    if obj.matrix_parent_inverse.is_negative:
        obj.data.flip_normals()
    obj.matrix_parent_inverse = Matrix()


def _blurred(light: np.ndarray) -> np.ndarray:
    """Over five pixels each way, which takes out most of the grain."""
    for axis in (0, 1, 0, 1):
        places = np.arange(light.shape[axis])
        before, after = (light.take(places + step, axis, mode="clip") for step in (-1, 1))
        light = (before + light + after) / 3
    return light
