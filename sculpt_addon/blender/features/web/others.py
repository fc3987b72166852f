"""Reading rigs, animation and the user's own materials through Blender's exporter."""

from collections.abc import Mapping, Sequence

from bpy.types import Context

from ....formats.glb import Y_UP
from ....formats.web.reader import Source, add_exported
from ....formats.web.scene import Copy, Scene
from ....report import Report
from ...model.exported import exported_glb
from ...model.scattered import scattered
from ...model.types import Object
from .choosing import cell_of


def add_others(
    scene: Scene,
    context: Context,
    objects: Sequence[Object],
    linksets: Mapping[Object, str],
    with_lights: bool,
    report: Report,
) -> None:
    with scattered(context, objects) as (plain, models, instances):
        data = exported_glb(context, [*plain, *models.values()], report, export_lights=with_lights)
        first = len(scene.copies)
        add_exported(
            scene, data, {obj.name: Source(linksets[obj], cell_of(obj), obj.is_instancer) for obj in plain}
        )
        shapes = {copy.name: copy.shape for copy in scene.copies[first:] if copy.name in models}
        scene.copies[first:] = [copy for copy in scene.copies[first:] if copy.name not in models]
        scene.nodes = [node for node in scene.nodes if node.linkset not in models]
        scene.copies += [
            Copy(shapes[mesh.name], Y_UP @ matrix @ Y_UP.T, None, instancer.name, linksets[instancer])
            for instancer, _, mesh, matrix in instances
            if mesh.name in shapes
        ]
