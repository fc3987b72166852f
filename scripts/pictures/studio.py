"""Rendering whatever is in the scene, evenly lit and framed. Runs inside Blender."""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

BACKGROUND = (0.82, 0.88, 1.0, 1)


def render(
    path: Path | str,
    size: tuple[int, int] = (800, 500),
    view_from: Sequence[float] = (0.6, -1, 0.6),
    samples: int = 24,
) -> None:
    """Render with Cycles through an orthographic camera that looks from the direction `view_from`."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 3, False
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.resolution_percentage = 100
    scene.render.image_settings.file_format = "JPEG" if str(path).endswith(".jpg") else "PNG"
    scene.render.image_settings.color_mode = "RGB"
    scene.render.image_settings.compression = 100
    scene.render.dither_intensity = 0
    scene.render.filepath = str(path)
    scene.view_settings.view_transform = "Standard"
    scene.world = _world()
    scene.camera = _camera(Vector(view_from).normalized(), size)
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle = 2.0, 0.3
    sun.rotation_euler = (
        (scene.camera.rotation_euler.to_matrix() @ Vector((-0.6, 0.7, 0.8)))
        .to_track_quat("Z", "Y")
        .to_euler()
    )
    scene.collection.objects.link(sun)
    bpy.ops.render.render(write_still=True)
    bpy.data.batch_remove([sun, scene.camera])


def _world() -> bpy.types.World:
    """Dark to the camera, brighter as a light."""
    world = bpy.data.worlds.new("Studio")
    if world.node_tree is None:
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    strength = nodes.new("ShaderNodeMapRange")
    strength.inputs["To Min"].default_value = 0.4
    strength.inputs["To Max"].default_value = 0.05
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Camera Ray"], strength.inputs["Value"])
    links.new(strength.outputs[0], nodes["Background"].inputs["Strength"])
    nodes["Background"].inputs["Color"].default_value = BACKGROUND
    return world


def _camera(direction: Vector, size: tuple[int, int]) -> bpy.types.Object:
    turn = direction.to_track_quat("Z", "Y")
    bpy.context.view_layer.update()
    shown = [obj for obj in bpy.context.scene.objects if obj.data and not obj.hide_render]
    corners = [
        turn.inverted() @ (obj.matrix_world @ Vector(corner)) for obj in shown for corner in obj.bound_box
    ]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    width, height, depth = high - low
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.data.type, camera.data.sensor_fit = "ORTHO", "HORIZONTAL"
    camera.data.ortho_scale = 1.04 * max(width, height * size[0] / size[1])
    distance = depth + width
    camera.data.clip_start, camera.data.clip_end = distance / 100, distance * 3
    camera.location = turn @ Vector((low + high) / 2) + direction * distance
    camera.rotation_euler = turn.to_euler()
    bpy.context.scene.collection.objects.link(camera)
    return camera
