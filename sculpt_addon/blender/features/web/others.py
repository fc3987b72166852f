"""Reading rigs, animation and the user's own materials through Blender's exporter."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.types import Context

from ....formats.web.reader import Source, add_exported
from ....formats.web.scene import Copy, Scene
from ....report import Report
from ...core import meshes
from ...core.jobs import unbroken
from ...model.exported import exported_glb
from ...model.types import Object
from ...model.upload.instances import has_nodes, has_own_surface, instances
from .choosing import cell_of
from .prims import Y_UP


def add_others(
    scene: Scene,
    context: Context,
    objects: Sequence[Object],
    linksets: Mapping[Object, str],
    with_lights: bool,
    report: Report,
) -> None:
    """The exporter leaves out what Geometry Nodes instance. It is given a stand-in for each such mesh."""
    with ExitStack() as restore, unbroken():
        made: list[Any] = []
        restore.callback(bpy.data.batch_remove, made)

        def stand_in(shown: Object) -> Any:
            made.append(mesh := meshes.plain_copy(shown.data))
            meshes.set_materials(mesh, meshes.shown_materials(shown, shown.data))
            made.append(bpy.data.objects.new("Instance", mesh))
            return made[-1]

        scattered = [
            *instances(context, {obj for obj in objects if has_nodes(obj) and not obj.is_instancer}, stand_in)
        ]
        stand_ins = {each.mesh.name: each.mesh for each in scattered}
        plain = [obj for obj in objects if has_own_surface(obj) or not has_nodes(obj)]
        data = exported_glb(context, [*plain, *stand_ins.values()], with_lights, report)
        first = len(scene.copies)
        add_exported(
            scene, data, {obj.name: Source(linksets[obj], cell_of(obj), obj.is_instancer) for obj in plain}
        )
        shapes = {copy.name: copy.shape for copy in scene.copies[first:] if copy.name in stand_ins}
        scene.copies[first:] = [copy for copy in scene.copies[first:] if copy.name not in stand_ins]
        scene.nodes = [node for node in scene.nodes if node.linkset not in stand_ins]
        scene.copies += [
            Copy(shapes[mesh.name], Y_UP @ matrix @ Y_UP.T, None, instancer.name, linksets[instancer])
            for instancer, _, mesh, matrix in scattered
            if mesh.name in shapes
        ]
