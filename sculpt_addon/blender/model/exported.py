"""Some objects as Blender's own glTF exporter writes them, with all their parts."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Context

from ...errors import FileError
from ...report import Report
from ..core import jobs
from ..core.calls import call
from ..core.frames import evaluated
from ..core.properties import set_for_now
from ..core.selection import outside_edit_mode
from ..core.surfaces import SURFACE_TYPES
from .kinds import is_companion
from .poses import Poses
from .shape_keys import with_keys_modified, would_lose_keys
from .upload.instances import instances

_AS_SHOWN = {
    "use_active_scene": True,
    "export_apply": True,
    "export_current_frame": True,
    "export_rest_position_armature": False,
    "export_import_convert_lighting_mode": "COMPAT",  # in which full-bright white is 1, as for a prim's light
}


class Staged(NamedTuple):
    """What the exporter's hooks need, to write the scene as it is shown."""

    left_out: set[Any]
    stand_ins: dict[Any, Any]  # by the object that each is written in place of
    poses: Poses


LISTENING: ContextVar[Report] = ContextVar("listening")  # the report that hears the exporter's warnings
STAGED: ContextVar[Staged] = ContextVar("staged")


def original_of(obj: Any) -> Any:
    """The object that one of the exporter's stands for."""
    stand_ins = staged.stand_ins if (staged := STAGED.get(None)) else {}
    return next((original for original, stand_in in stand_ins.items() if stand_in == obj), obj)


def exported_glb(context: Context, objects: Sequence[Any], report: Report, **options: object) -> bytes:
    """The scene is left as it was. The file still has its pictures' metadata, and the UUIDs in its names."""
    if "io_scene_gltf2" not in context.preferences.addons:
        raise FileError("Blender's glTF add-on is off. Turn it on in Preferences > Add-ons")
    scene, objects = context.scene, [obj for obj in dict.fromkeys(objects) if not is_companion(obj)]
    with ExitStack() as restore, jobs.unbroken():
        path = Path(restore.enter_context(tempfile.TemporaryDirectory()), "model.glb")
        restore.enter_context(outside_edit_mode(context))
        restore.enter_context(evaluated(context, objects))
        restore.callback(LISTENING.reset, LISTENING.set(report))
        instanced = _instanced(objects)
        unseen = _unseen(context, objects, instanced)
        written = [obj for obj in (*objects, *instanced) if obj not in unseen]
        stand_ins, poses = _stand_ins(context, written, restore, report), Poses()
        restore.callback(STAGED.reset, STAGED.set(Staged(unseen | {*stand_ins.values()}, stand_ins, poses)))
        restore.callback(poses.put_all_back)
        restore.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        for tick in ("gltf_face_maps", "gltf_vertex_groups"):
            if not getattr(scene, tick):
                restore.enter_context(set_for_now([scene], tick, True))
        collection = bpy.data.collections.new("Exporting")
        restore.callback(bpy.data.collections.remove, collection)
        scene.collection.children.link(collection)
        for obj in objects:
            collection.objects.link(obj)
        is_steered = any(map(_has_steered_bones, written))
        options |= _AS_SHOWN | {"export_optimize_animation_keep_anim_armature": is_steered}
        call("export_scene.gltf", filepath=str(path), collection=collection.name, **options)
        return path.read_bytes()


def _stand_ins(context: Context, objects: list[Any], restore: ExitStack, report: Report) -> dict[Any, Any]:
    found = {}
    for obj in filter(would_lose_keys, objects):
        if stand_in := with_keys_modified(context, obj, restore):
            found[obj] = stand_in
        else:
            report.warn(
                f"{obj.name}: its shape keys are left out, because its modifiers give each of them "
                "different vertices. Turn those modifiers off to keep the keys"
            )
    return found


def _instanced(objects: list[Any]) -> list[Any]:
    """The further objects in the collections that these have instances of."""
    found, seen = [*objects], set()
    for obj in found:
        if (collection := obj.instance_collection) and collection not in seen:
            seen.add(collection)
            found += collection.all_objects
    return [*dict.fromkeys(found)][len(objects) :]


def _unseen(context: Context, objects: list[Any], instanced: list[Any]) -> set[Any]:
    """The exporter takes a whole collection, with its hidden cutters and an upload's lower levels."""
    instancers = {obj for obj in objects if obj.instance_collection}
    seen = {each.source for each in instances(context, instancers, lambda _: None)}
    return {obj for obj in instanced if obj.type in SURFACE_TYPES and obj not in seen}


def _has_steered_bones(obj: Any) -> bool:
    """The exporter drops a bone's channel if it has no keys and is still, though it may be held elsewhere."""
    is_driven = obj.animation_data and obj.animation_data.drivers
    return bool(obj.pose and (is_driven or any(bone.constraints for bone in obj.pose.bones)))
