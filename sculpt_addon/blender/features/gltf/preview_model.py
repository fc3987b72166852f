"""The model in a preview's page: ordinary glTF of what a web model would take, and as fit to hand on."""

from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....formats.glb import Y_UP, Json, node_places
from ....formats.gltf import glb_parts
from ....formats.linkset.model import Summary
from ....formats.metadata import stripped_glb
from ....formats.web.names import with_public_names
from ....report import Report
from ...model.exported import exported_glb
from ...model.scattered import Scattered, scattered
from ...model.web_objects import shown_objects


def preview_glb(context: Context, objects: list[Any], report: Report) -> bytes:
    shown = shown_objects(context, objects, summary := Summary())
    rigs = [rig for obj in shown if (rig := obj.find_armature())]
    with scattered(context, shown) as scatter:
        data = exported_glb(context, [*scatter.plain, *rigs, *scatter.models.values()], report)
        document, binary = glb_parts(data)
        if "meshes" not in document:
            raise ShapeError("The selection has no faces to show. Select something else")
        if scatter.instances:
            _place_instances(document, scatter)
    report.warn(*summary.lines())
    return stripped_glb(with_public_names(document), binary)


def _place_instances(document: Json, scatter: Scattered) -> None:
    """Each model's node gives way to one for each of its instances."""
    (scene,), nodes = document["scenes"], document["nodes"]
    models = {node["name"]: node for node in nodes if node["name"] in scatter.models}
    scene["nodes"] = [index for index in scene["nodes"] if nodes[index]["name"] not in models]
    places = node_places(Y_UP @ np.array([each.matrix for each in scatter.instances]) @ Y_UP.T)
    for each, place in zip(scatter.instances, places, strict=True):
        scene["nodes"].append(len(nodes))
        nodes.append(models[each.mesh.name] | place | {"name": each.instancer.name})
