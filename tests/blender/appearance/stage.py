"""Prims to look at from above, and small renders of them in linear colour."""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

# EEVEE takes a graphics card, or the software one that comes with a Linux distribution's Blender.
HAS_EEVEE = sys.platform == "linux" and bool(bpy.app.binary_path)
ENGINES = ["CYCLES", pytest.param("EEVEE", marks=pytest.mark.skipif(not HAS_EEVEE, reason="needs OpenGL"))]
TOP = 0  # a box's face


def linear(values):
    values = np.asarray(values, float)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def picture(folder, name, rows):
    """The path of a PNG. `rows` of RGBA cells run from the top, and each cell is 16 pixels wide."""
    pixels = np.array(rows, np.uint8).repeat(16, axis=0).repeat(16, axis=1)
    Image.fromarray(pixels).save(folder / f"{name}.png")
    return str(folder / f"{name}.png")


def box(at=(0, 0, 0), size=(1, 1, 0.01), **face):
    bpy.ops.mesh.prim_add(size=size)
    obj = bpy.context.object
    obj.location = at
    if face:
        bpy.ops.object.prim_face_set(**face)
    return obj


def section(obj, name, **values):
    group = getattr(obj.linkset, name)
    for field, value in (values | {"enabled": True}).items():
        setattr(group, field, value)
    bpy.context.view_layer.update()


def sun(direction=(0, 0, 1)):
    """One that shows a matte face's own colour, from this direction."""
    from mathutils import Vector

    obj = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    obj.data.energy, obj.data.angle, obj.data.use_shadow = np.pi, 0, False
    obj.rotation_euler = Vector(direction).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(obj)
    return obj


class View:
    """A render from straight above, of the square of `width` about `centre`."""

    def __init__(self, engine="CYCLES", centre=(0, 0), width=1, side=16, sky=(0, 0, 0), height=5, samples=16):
        scene = bpy.context.scene
        self.centre, self.width = np.array(centre), width
        scene.world = bpy.data.worlds.new("Sky")
        if scene.world.node_tree is None:
            scene.world.use_nodes = True
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*sky, 1)
        camera = scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        camera.data.type, camera.data.ortho_scale, camera.location = "ORTHO", width, (*centre, height)
        camera.data.clip_end = 2 * height + 10
        scene.collection.objects.link(camera)
        is_next = engine == "EEVEE" and bpy.app.version < (5, 0, 0)
        scene.render.engine = "CYCLES" if engine == "CYCLES" else "BLENDER_EEVEE" + "_NEXT" * is_next
        scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = samples, False, 0.5
        scene.eevee.taa_render_samples, scene.eevee.use_shadows, scene.render.filter_size = (
            samples,
            False,
            0.5,
        )
        scene.render.resolution_x = scene.render.resolution_y = side
        scene.render.image_settings.file_format = "OPEN_EXR"
        with tempfile.TemporaryDirectory() as folder:
            scene.render.filepath = str(Path(folder, "view.exr"))
            bpy.ops.render.render(write_still=True)
            image = bpy.data.images.load(scene.render.filepath)
            self.pixels = np.array(image.pixels[:]).reshape(side, side, 4)[..., :3]
        bpy.data.batch_remove([image, camera])

    def at(self, x, y, reach=0):
        """The mean colour within `reach` pixels of a place."""
        column, row = (((x, y) - self.centre) / self.width * len(self.pixels) + len(self.pixels) / 2).astype(
            int
        )
        return self.pixels[row - reach : row + reach + 1, column - reach : column + reach + 1].mean(
            axis=(0, 1)
        )


def shown_points(obj):
    """(V, 3) in the world."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def reopen(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "saved.blend"))
