"""The scripts that turn boxes into a linkset."""

from collections.abc import Mapping, Sequence

from ...geometry.prim.face_settings import Pbr
from ..linkset.model import Asset, Linkset
from . import pbr, rules, templates
from .rules import Rule
from .scripts import Work, call_text, runs_of, script_texts
from .unseen import Unseen, unseen_rules


def shape_scripts(
    linkset: Linkset, unseen: Sequence[Unseen], names: Mapping[str, str], move: bool
) -> list[str]:
    """As many scripts as the memory limit asks for. Each sets a run of links, and none waits for another."""
    faces = [list(rules.face_rules(part, names)) for part in linkset.parts]
    placed = [[*rules.shape_rules(part, names), *_place(linkset, n)] for n, part in enumerate(linkset.parts)]
    lists = [
        [*own, *(rule for kind in kinds for rule in kind), *rules.effect_rules(part, names), *physics, *rest]
        for own, kinds, part, physics, rest in zip(
            placed,
            faces,
            linkset.parts,
            rules.physics_rules(linkset.parts),
            unseen_rules(linkset.parts, unseen, names),
            strict=True,
        )
    ]
    shared: list[Rule] = []
    if len(runs_of(lists)) > 1:  # say once what every face of every prim has in common
        shared = [
            kind[0][0] for kind in zip(*faces, strict=True) if all(own and own == kind[0][:1] for own in kind)
        ]
        lists = [[rule for rule in own if rule not in shared] for own in lists]
    works = []
    for number, run in enumerate(runs := runs_of(lists), 1):
        calls = [call_text(_link(linkset, n), lists[n]) for n in run]
        if shared:
            calls += [f"    integer link;\n    for (link = {run[0] + 1}; link < {run[-1] + 2}; ++link)"]
            calls += ["    " + call_text("link", shared).replace("\n", "\n    ")]
        if move and number == 1:
            calls.append(f"    llSetRegionPos({rules.vector(linkset.position).text});")
        if linkset.parts[0].physical and len(runs) == 1:  # or it would fall while the others are at work
            calls.append("    llSetStatus(STATUS_PHYSICS, TRUE);")
        own = [rule for n in run for rule in lists[n]]
        works.append(Work(calls, [*own, *shared], _shaping_role(len(lists), number)))
    return script_texts(linkset.name, len(lists), works, names.values())


def material_scripts(linkset: Linkset, assets: Mapping[str, Asset], names: Mapping[Pbr, str]) -> list[str]:
    """These are apart from the others, which then also run on grids that have no PBR."""
    lists = [[*pbr.material_rules(part, assets, names)] for part in linkset.parts]
    role = templates.MATERIALS | (templates.WAITING if len(lists) > 1 else templates.ALONE)
    works = []
    for run in runs_of(lists):
        own = [rule for n in run for rule in lists[n]]
        calls = [call_text(_link(linkset, n), lists[n]) for n in run if lists[n]]
        if len(lists) == 1 and all(rule[0].text == "PRIM_RENDER_MATERIAL" for rule in own):
            # The one way that OpenSimulator has.
            calls = [f"    llSetRenderMaterial({name.text}, {face.text});" for _, face, name in own]
        if calls:
            works.append(Work(calls, own, role))
    return script_texts(linkset.name, len(lists), works, names.values())


def _shaping_role(prims: int, number: int) -> dict[str, str]:
    if prims == 1:
        return templates.SHAPES | templates.ALONE | {"advice": "Put it in a prim."}
    advice = f"Put it in the root of {prims} linked boxes, or in one box that also holds a box to copy."
    return templates.SHAPES | (templates.GATHERING if number == 1 else templates.WAITING) | {"advice": advice}


def _link(linkset: Linkset, index: int) -> str:
    return str(index + 1) if len(linkset.parts) > 1 else "LINK_THIS"


def _place(linkset: Linkset, index: int) -> list[Rule]:
    if index == 0:
        name = "PRIM_ROTATION" if len(linkset.parts) > 1 else "PRIM_ROT_LOCAL"
        return [rules.rule(name, rules.vector(linkset.rotation))]
    part = linkset.parts[index]
    position, rotation = rules.vector(part.position), rules.vector(part.rotation)
    return [rules.rule("PRIM_POS_LOCAL", position), rules.rule("PRIM_ROT_LOCAL", rotation)]
