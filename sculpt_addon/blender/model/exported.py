"""Some objects as Blender's own glTF exporter writes them, with all their parts."""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from ...errors import FileError
from ...formats.metadata import strip_gltf
from ...report import Report
from ..core import jobs
from ..core.calls import call
from ..core.frames import evaluated
from ..core.selection import outside_edit_mode
from .kinds import is_companion
from .shape_keys import apply_to_keys, would_lose_keys
from .types import Object

LISTENING: ContextVar[Report] = ContextVar("listening")  # the report that hears the exporter's warnings
_POSE = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


def exported_glb(context: Context, objects: Iterable[Object], with_lights: bool, report: Report) -> bytes:
    """The scene is left as it was."""
    if "io_scene_gltf2" not in context.preferences.addons:
        raise FileError("Blender's glTF add-on is off. Turn it on in Preferences > Add-ons")
    objects = [obj for obj in dict.fromkeys(objects) if not is_companion(obj)]
    with ExitStack() as restore, jobs.unbroken():
        path = Path(restore.enter_context(tempfile.TemporaryDirectory()), "model.glb")
        restore.enter_context(outside_edit_mode(context))
        restore.enter_context(evaluated(context, objects))
        restore.callback(LISTENING.reset, LISTENING.set(report))
        _keep_poses(restore)
        for obj in filter(would_lose_keys, objects):
            if not apply_to_keys(context, obj, restore):
                report.warn(
                    f"{obj.name}: its shape keys are left out, because its modifiers cannot be applied "
                    "to each of them alike. Turn the modifiers off to keep the keys"
                )
        for tick in ("gltf_face_maps", "gltf_vertex_groups"):
            if not getattr(context.scene, tick):
                restore.callback(setattr, context.scene, tick, False)
                setattr(context.scene, tick, True)
        collection = bpy.data.collections.new("Exporting")
        restore.callback(bpy.data.collections.remove, collection)
        context.scene.collection.children.link(collection)
        for obj in objects:
            collection.objects.link(obj)
        options = {"use_active_scene": True, "export_apply": True, "export_lights": with_lights}
        options |= _as_posed(objects)
        call("export_scene.gltf", filepath=str(path), collection=collection.name, **options)
        strip_gltf(path)
        return path.read_bytes()


def _as_posed(objects: list[Any]) -> dict[str, bool]:
    """A bone that an action has no keys for stays as it is posed, as in Blender, and does not go to rest.

    The exporter cannot tell such a bone from one that a constraint or a driver holds still.
    """
    is_steered = any(
        (obj.animation_data and obj.animation_data.drivers)
        or any(bone.constraints for bone in obj.pose.bones)
        for obj in objects
        if obj.pose
    )
    return {
        "export_rest_position_armature": False,
        "export_optimize_animation_keep_anim_armature": is_steered,
    }


def _keep_poses(restore: ExitStack) -> None:
    """The exporter plays every action, and puts back only what the present one has keys for."""
    animated: list[Any] = [obj for obj in bpy.context.scene.objects if obj.animation_data and not obj.library]
    for holder in [*animated, *(bone for obj in animated if obj.pose for bone in obj.pose.bones)]:
        for name in _POSE:
            restore.callback(_put_back, holder, name, getattr(holder, name)[:])
    for key in (key for key in bpy.data.shape_keys if key.animation_data and not key.library):
        for block in key.key_blocks:
            restore.callback(_put_back, block, "value", block.value)


def _put_back(holder: object, name: str, value: object) -> None:
    now = getattr(holder, name)
    if (now if isinstance(now, float) else now[:]) != value:
        setattr(holder, name, value)
