"""The scripts that give an uploaded mesh what the upload left out."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from ...geometry.prim.face_settings import BLANK_FACE, Pbr, placing_of
from ..linkset.mesh_writer import volume_for
from ..linkset.model import BLANK, Asset, Part
from ..lsl import pbr, rules, templates
from ..lsl.rules import Rule, rule
from ..lsl.scripts import Work, call_text, runs_of, script_texts
from .prims import MeshPrim

_FINISHING = templates.SHAPES | {
    "verb": "Finishes the uploaded mesh",
    "advice": "Put it in the mesh's contents. It sets what an upload leaves out.",
    "change": "changes",
}
_COUNT_CHECK = """\
    if (llGetObjectPrimCount(llGetKey()) != PRIMS)
    {
        llOwnerSay("This script needs the upload's " + (string)PRIMS + " part(s), and nothing else linked.");
        return;
    }
"""
_FINDER = """
vector place(integer link)
{
    if (link == 1) return ZERO_VECTOR;
    return llList2Vector(llGetLinkPrimitiveParams(link, [PRIM_POS_LOCAL]), 0);
}

// An upload keeps neither the names nor the order of its parts.
integer find(vector size, vector at, integer sides)
{
    integer link;
    for (link = 1; link < PRIMS + 1; ++link) at += place(link) / PRIMS;
    integer best;
    float least = 1000000.0;
    for (link = 1; link < PRIMS + 1; ++link)
    {
        float miss = llVecDist(size, llList2Vector(llGetLinkPrimitiveParams(link, [PRIM_SIZE]), 0));
        miss += llVecDist(at, place(link)) + 0.01 * llAbs(sides - llGetLinkNumberOfSides(link));
        if (miss < least)
        {
            least = miss;
            best = link;
        }
    }
    return best;
}
"""
_PASSABLE = """\
    if (link > 1) llSetLinkPrimitiveParamsFast(link, [PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_NONE]);
    else llOwnerSay("Make another part the root, and give the present root the physics shape None.");"""


def finishing_scripts(
    name: str, prims: Sequence[MeshPrim], uploaded: Collection[str], names: Mapping[str, str]
) -> list[str]:
    """`uploaded` has the ids of the model's own textures, and `names` the inventory name of each map."""
    is_phantom = all(prim.upload.physics == "NONE" for prim in prims)
    lists = [[*_face_rules(prim, uploaded, names)] for prim in prims]
    for prim, own in zip(prims, lists, strict=True):
        if prim.upload.physics != "NONE":
            own.append(rules.physics_shape(prim.upload.physics_shape))
        elif is_phantom:
            own.append(rules.PHANTOM)
    passable = [prim.upload.physics == "NONE" and not is_phantom for prim in prims]
    return _scripts(name, _FINISHING, prims, lists, [*names.values()], passable)


def material_scripts(
    name: str, prims: Sequence[MeshPrim], assets: Mapping[str, Asset], names: Mapping[Pbr, str]
) -> list[str]:
    """These are apart from the others, which then also run on grids that have no PBR."""
    lists = [[*pbr.material_rules(_part(prim), assets, names)] for prim in prims]
    return _scripts(name, templates.MATERIALS, prims, lists, [*names.values()], [False] * len(prims))


def _part(prim: MeshPrim) -> Part:
    """A prim with the same faces."""
    return Part(prim.name, volume=volume_for(len(prim.faces)), faces=prim.faces)


def _face_rules(prim: MeshPrim, uploaded: Collection[str], names: Mapping[str, str]) -> Iterator[Rule]:
    for number, face in enumerate(prim.faces):
        if face.texture_id not in (*uploaded, BLANK, "") or placing_of(face) != placing_of(BLANK_FACE):
            picture = rules.picture(face.texture_id or BLANK, {})
            if face.texture_id in uploaded:  # and so has an id that only the object knows
                text = f"llList2String(llGetLinkPrimitiveParams(link, [PRIM_TEXTURE, {number}]), 0)"
                picture = rules.Value(text, 4 * picture.memory)
            yield rule("PRIM_TEXTURE", str(number), picture, *rules.placing(face))
    blank = rules.face_rules(Part(""), {})
    for own, usual in zip(rules.face_rules(_part(prim), names), blank, strict=True):
        if own and own != usual and own[0][0].text != "PRIM_TEXTURE":
            yield from own
    yield from rules.effect_rules(_part(prim), names)


def _scripts(
    name: str,
    words: dict[str, str],
    prims: Sequence[MeshPrim],
    lists: list[list[Rule]],
    items: list[str],
    passable: list[bool],
) -> list[str]:
    middles = np.array([prim.upload.middle for prim in prims])
    finds = [
        rule(rules.vector(prim.upload.size.tolist()), rules.vector(place), str(len(prim.faces)))
        for prim, place in zip(prims, (middles - middles.mean(axis=0)).tolist(), strict=True)
    ]
    is_linked = len(prims) > 1
    role = words | templates.ALONE | {"count_check": _COUNT_CHECK, "finder": _FINDER * is_linked}
    works = []
    for run in runs_of([[*own, find] for own, find in zip(lists, finds, strict=True)]):
        calls = []
        for n in (n for n in run if lists[n] or passable[n]):
            calls += [f"    link = find({', '.join(value.text for value in finds[n])});"] * is_linked
            calls += [call_text("link", lists[n])] * bool(lists[n]) + [_PASSABLE] * passable[n]
        if calls:
            own = [each for n in run for each in lists[n]]
            works.append(Work(["    integer link = LINK_THIS;", *calls], own, role))
    return script_texts(name, len(prims), works, items)
