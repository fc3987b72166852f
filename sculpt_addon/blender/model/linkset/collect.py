"""From Blender's objects to a build, for the writers of XML, archives and scripts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context

from ....errors import PrimwrightError, ShapeError, naming
from ....formats.linkset.model import ORIGIN, UNTURNED, Build, Linkset, Part, Spin
from ....geometry.frames import Frames, quaternions
from ...core.frames import evaluated, in_metres, world_matrices
from ..effects.spin import at_rest, spin_in_world
from ..kinds import is_companion, is_part, is_terrain, is_water
from ..part import names
from ..types import Object
from . import attachments, selection
from .copies import Copies, Instance, instances_of, modifier_copies
from .mesh_reader import MeshReader
from .roots import as_exported
from .shown import NeedsMesh, PartReader, Shown
from .shown_regions import add_regions


class _Member(NamedTuple):
    obj: Object
    matrix: np.ndarray  # (4, 4) in the world
    copies: Copies | None = None
    # All that the object shows there. Its modifiers' further copies have none.
    instance: Instance | None = None


class _Group(NamedTuple):
    """What becomes one linkset."""

    head: Object
    members: list[_Member]


def collect_build(
    context: Context,
    objects: Iterable[Any],
    with_terrain: bool = False,
    show: Callable[[float], None] = lambda share: None,
    as_one: bool = False,
    mesh_reader: Callable[[Context, Build], MeshReader] | None = None,
) -> Build:
    """An Empty among `objects` brings all its parts. What cannot go in-world gets a line in the summary.

    With `as_one`, the root of the first linkset becomes the root of all. With a `mesh_reader`, whatever no
    prim can show becomes a mesh.
    """
    build = Build()
    chosen = [
        obj for obj in selection.with_parts(objects, context) if obj.type != "FONT" or not is_companion(obj)
    ]
    context.view_layer.update()
    if meshes := mesh_reader and mesh_reader(context, build):
        chosen = meshes.chosen(chosen)
    with at_rest(context), evaluated(context, chosen):
        instancers = {obj for obj in chosen if obj.is_instancer or obj.modifiers}
        instances = instances_of(context, instancers, build.summary, meshes)
        parts, terrains = [], []
        for obj in chosen:
            if is_part(obj) or (meshes and meshes.takes(obj)):
                parts.append(obj)
            elif with_terrain and is_terrain(obj):
                terrains.append(obj)
            elif obj.type not in {"EMPTY", "LIGHT", "CAMERA"} and not is_water(obj) and obj not in instances:
                build.summary.add("Objects that are neither prims nor sculpts, left out", obj.name)
        groups = _groups(context, parts, instances)
        if as_one and len(groups) > 1:
            for group in groups:
                build.summary.add("Separate builds, which become one linkset", group.head.name)
            groups = [_Group(groups[0].head, [member for group in groups for member in group.members])]
        groups, read = _read(PartReader(context, build, bool(meshes)), meshes, groups, show)
        if not groups and not terrains:
            advice = (
                "Select one" if meshes else "Select one; a mesh can go into an .oar or .iar, or be fitted"
            )
            cause = f"No prim, sculpt{', mesh' * bool(meshes)} or linkset is selected"
            raise ShapeError(". ".join([cause, *build.summary.lines() * bool(meshes), advice]))
        if groups:
            linksets = _linksets(
                groups,
                [part for part, _ in read],
                Frames.of(np.array([place for _, place in read])).squared(),
            )
            for linkset, (head, members) in zip(linksets, groups, strict=True):
                build.linksets.append(
                    as_exported(_with_solid_root(linkset, build), head, *members[0][:2], build.summary)
                )
        if terrains:
            add_regions(context, build, terrains)
    return build


def _groups(
    context: Context, parts: list[Object], instances: dict[Object, list[list[Instance]]]
) -> list[_Group]:
    """The objects' own linksets, then those of instances. A part's instances of itself stay with it."""
    matrices = dict(zip(parts, world_matrices(parts), strict=True))
    groups, of_instances = [], []
    own: dict[Object, list[Instance]] = {}
    for instancer in sorted(instances, key=lambda obj: obj.name):
        for linkset in instances[instancer]:
            if linkset[0].source == instancer and is_part(instancer):
                own.setdefault(instancer, []).extend(linkset)
            else:
                of_instances.append(_Group(selection.head_of(linkset[0].source), _members(context, linkset)))
    for head, members in selection.grouped(parts).items():
        real = [Instance(obj, matrices[obj], False) for obj in members]
        more = [each for obj in members for each in own.get(obj, ())] if own else []
        groups.append(_Group(head, _members(context, real + more)))
    return [group for group in groups + of_instances if group.members]


def _members(context: Context, instances: list[Instance]) -> list[_Member]:
    """What modifiers add comes last, so that the others keep their link numbers."""
    firsts, others = [], []
    for instance in instances:
        obj, matrix, is_bare, mesh = instance
        if mesh or not (obj.modifiers and is_part(obj)):
            firsts.append(_Member(obj, matrix, None, instance))
            continue
        with naming(obj.name):
            copies = Copies(np.eye(4)[None], obj.modifiers[:]) if is_bare else modifier_copies(context, obj)
        members = [_Member(obj, each, copies) for each in matrix @ copies.matrices]
        firsts += [member._replace(instance=instance) for member in members[:1]]
        others += members[1:]
    return firsts + others


def _read(
    reader: PartReader, meshes: MeshReader | None, groups: list[_Group], show: Callable[[float], None]
) -> tuple[list[_Group], list[tuple[Part, np.ndarray]]]:
    """The groups with a member for each prim, as a mesh may give several, and each prim with its place."""
    members = [(number, member) for number, group in enumerate(groups) for member in group.members]
    matrices = in_metres(np.array([member.matrix for _, member in members]).reshape(-1, 4, 4))
    frames = Frames.of(matrices)
    facts = frames.are_real, frames.sizes, frames.are_mirrored, frames.are_sheared
    rows = [*zip(*(each.tolist() for each in facts), strict=True)]
    copies: dict[int, list[int]] = defaultdict(list)  # the members that one object's modifiers make
    for index, (_, member) in enumerate(members):
        copies[id(member.copies or member)].append(index)

    @cache
    def as_prims(key: int) -> dict[int, list[tuple[Part, np.ndarray]]]:
        """None of them, if one copy needs a mesh: that mesh then shows them all."""
        prims = {}
        for index in copies[key]:
            show(share)
            (_, member), (is_real, size, *flags) = members[index], rows[index]
            shown = Shown(member.obj, member.copies, matrices[index], tuple(size), *flags)
            prims[index] = _as_prim(reader, member, shown, is_real)
            if not prims[index]:
                return {}
        return prims

    groups, read = [_Group(group.head, []) for group in groups], []
    for index, (number, member) in enumerate(members):
        share = index / len(members)
        try:
            found = as_prims(id(member.copies or member)).get(index, [])
            if not found and meshes and (whole := member.instance):
                made = meshes.read(member.obj, in_metres(whole.matrix), whole.mesh, partial(show, share))
                found = [(reader.with_ids(part, member.obj), place) for part, place in made]
        except PrimwrightError:
            with naming(member.obj.name):
                raise
        groups[number].members.extend([member] * len(found))
        read += found
    return [group for group in groups if group.members], read


def _as_prim(
    reader: PartReader, member: _Member, shown: Shown, is_real: bool
) -> list[tuple[Part, np.ndarray]]:
    """Nothing, if it takes a new mesh to show it."""
    if not is_part(member.obj) or (member.instance and member.instance.mesh):
        return []
    if not is_real:
        raise ShapeError("its scale is zero, or it is at no real place. Correct that first")
    try:
        part, shown = reader.read(shown)
    except NeedsMesh:
        return []
    return [(part, shown.matrix)]


def _with_solid_root(linkset: Linkset, build: Build) -> Linkset:
    """A root needs a physics shape, so a new mesh that has none gets a hull, or makes the whole phantom."""
    root, *rest = linkset.parts
    asset = root.physics_shape == "NONE" and root.sculpt and build.assets.get(root.sculpt.asset)
    if not (asset and asset.is_new and asset.is_mesh):
        return linkset
    parts = root._replace(physics_shape="CONVEX"), *rest
    if all(part.physics_shape == "NONE" for part in rest):
        return linkset._replace(parts=tuple(part._replace(phantom=True) for part in parts))
    build.summary.add("Roots with no physics shape, which a root must have, given a hull", root.name)
    return linkset._replace(parts=parts)


def _linksets(groups: list[_Group], parts: list[Part], frames: Frames) -> list[Linkset]:
    counts = np.array([len(group.members) for group in groups])
    roots = np.cumsum(counts) - counts
    within = frames.within(np.repeat(roots, counts))
    rows = zip(parts, within.positions.tolist(), quaternions(within.axes).tolist(), strict=True)
    places = zip(frames.positions[roots].tolist(), quaternions(frames.axes[roots]).tolist(), strict=True)
    linksets = []
    for (head, members), (position, rotation), first in zip(groups, places, roots, strict=True):
        root = next(rows)[0]._replace(position=ORIGIN, rotation=UNTURNED)
        # In-world a linkset goes by its root's name.
        is_own_root = head.type == "EMPTY" and len(members) > 1 and not attachments.has_invisible_root(head)
        if is_own_root and names.is_renamed(head):
            root = root._replace(name=names.in_world_name(head))
        rest = [
            part._replace(position=tuple(offset), rotation=tuple(turn))
            for part, offset, turn in islice(rows, len(members) - 1)
        ]
        linked = [root, *rest]
        for number, part in enumerate(linked):
            if part.spin:  # which in-world a child has in its root's frame
                velocity = spin_in_world(members[number].obj, members[number].matrix, part.spin)
                velocity = velocity @ frames.axes[first] if number else velocity
                linked[number] = part._replace(spin=Spin(tuple(velocity.tolist())))
        linksets.append(Linkset(tuple(linked), tuple(position), tuple(rotation)))
    return linksets
