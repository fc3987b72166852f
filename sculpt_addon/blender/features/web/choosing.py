"""Which objects go into a web model, in which linksets, and who reads each."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from bpy.types import Context

from ....formats.linkset.model import Summary
from ....formats.web.making import check_count
from ...core.meshes import triangle_count
from ...model.effects.droop import is_droop
from ...model.effects.spin import is_spinning
from ...model.faces.materials import is_ours
from ...model.kinds import is_part, is_prim, is_terrain, is_water
from ...model.linkset.selection import head_of
from ...model.poses import TRANSFORM
from ...model.types import Material, Object
from ...model.web_objects import HOLDERS, has_surface, shown_objects

_PLAIN_MODIFIERS = ("ARRAY", "BEVEL", "MIRROR", "SOLIDIFY", "SUBSURF", "MULTIRES", "TRIANGULATE", "DECIMATE")


class Chosen(NamedTuple):
    prims: list[Object]  # and other still meshes that have only our materials
    others: list[Object]  # for Blender's exporter
    heads: dict[Object, Object]  # the object that stands for each one's linkset


def choose(context: Context, objects: Iterable[Any], summary: Summary) -> Chosen:
    shown = shown_objects(context, objects, summary)
    meshes = {obj.data for obj in shown if obj.type == "MESH" and not obj.modifiers}
    check_count(sum(triangle_count(mesh) for mesh in meshes if not is_prim(mesh)))
    shown.sort(key=lambda obj: obj.name)
    is_our_material, is_moving, spinner = (
        cache(_is_our_material),
        cache(_is_moving),
        cache(_outermost_spinner),
    )
    surfaces = [obj for obj in shown if has_surface(obj) or obj.type == "LIGHT"]
    others = {
        obj
        for obj in surfaces
        if not (_is_plain(obj) and all(is_our_material(slot.material) for slot in obj.material_slots))
        or any(map(is_moving, _ancestry(obj)))
    }
    spun = {spinner(obj) for obj in others} - {None}  # what spins together must have one animation
    others |= {obj for obj in surfaces if spun and spinner(obj) in spun}
    prims = [obj for obj in surfaces if obj not in others]
    carriers = {each for obj in others for each in _carriers(obj)}
    parents = others | carriers
    carriers |= {obj for obj in shown if obj.type == "EMPTY" and obj.parent in parents and not obj.children}
    everything = sorted(others | carriers, key=lambda obj: obj.name)
    for obj in filter(_only_follows, shown):
        summary.add("Objects that a constraint or driver moves, which stand still in glTF", obj.name)
    return Chosen(prims, everything, _heads([*prims, *everything]))


def cell_of(obj: Object) -> float:
    """The distance between a terrain's samples, in its own space. 0 for any other object."""
    return obj.data.height_field.width / max(obj.data.height_field.columns - 1, 1) if is_terrain(obj) else 0.0


def _is_our_material(material: Material | None) -> bool:
    return material is not None and is_ours(material)


def _is_plain(obj: Object) -> bool:
    """Whether it has nothing that only Blender's exporter knows how to write."""
    if obj.type != "MESH" or obj.is_instancer or obj.vertex_groups or obj.data.shape_keys:
        return False
    is_simple = all(each.type in _PLAIN_MODIFIERS or is_droop(each) for each in obj.modifiers)
    return is_simple and len(obj.material_slots) > 0


def _is_moving(obj: Object) -> bool:
    """Spin apart."""
    return obj.type == "ARMATURE" or bool(obj.constraints) or _has_keys(obj)


def _only_follows(obj: Any) -> bool:
    """Whether something animated steers it, while it has no keyframes for the exporter to sample."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    targets = [getattr(each, "target", None) for each in obj.constraints if each.enabled]
    is_steered = any(each.data_path in TRANSFORM for each in drivers) or any(
        _has_keys(each) or _has_keys(each.data) for target in targets if target for each in _ancestry(target)
    )
    return is_steered and not _has_keys(obj)


def _has_keys(block: Any) -> bool:
    clips = block and block.animation_data
    return bool(clips and (clips.action or clips.nla_tracks))


def _ancestry(obj: Object) -> list[Any]:
    return [obj, *_ancestry(obj.parent)] if obj.parent else [obj]


def _outermost_spinner(obj: Object) -> Object | None:
    return next(filter(is_spinning, reversed(_ancestry(obj))), None)


def _carriers(obj: Object) -> list[Object]:
    """The Empties and armatures that can move it."""
    rigs = [each.object for each in list[Any](obj.modifiers) if each.type == "ARMATURE" and each.object]
    return [
        each
        for start in (obj, *rigs)
        for each in _ancestry(start)
        if each.type in HOLDERS and not each.is_instancer
    ]


def _heads(objects: list[Object]) -> dict[Object, Object]:
    """A part's is its linkset's. Anything else goes with the linkset or the topmost object above it."""
    linksets = {head_of(obj) for obj in objects if is_part(obj)}
    lines = {obj: _ancestry(obj.find_armature() or obj) for obj in objects}
    passed = _gatherers([_ancestry(obj) for obj in objects if has_surface(obj)], linksets)

    def head(obj: Object) -> Object:
        if is_part(obj) or is_water(obj):
            return head_of(obj)
        line = [each for each in lines[obj] if each not in passed] or [obj]
        return next((each for each in line if each in linksets), line[-1])

    return {obj: head(obj) for obj in objects}


def _gatherers(lines: list[list[Object]], linksets: set[Object]) -> set[Object]:
    """The Empties above everything, which only gather builds. The three.js module passes over them too."""
    found: set[Object] = set()
    while len(tops := {line[-1] for line in lines}) == 1 and max(map(len, lines)) > 2:
        (top,) = tops
        if top.type != "EMPTY" or top.is_instancer or top in linksets:
            break
        found.add(top)
        lines = [line[:-1] for line in lines]
    return found
