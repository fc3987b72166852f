"""A build as scripts that make it again in-world, with the pictures that they need."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import naming
from ...geometry.avatar.points import POINTS
from ...geometry.prim.face_settings import Pbr
from ...geometry.rotations import euler_angles, from_quaternions
from ..files import unique_name
from ..linkset.model import Asset, Attachment, Linkset, Part
from . import notes, pbr, pictures, rules, templates
from .constants import TEXTURE_ANIM, TEXTURES
from .rules import Rule

# Of a script's 64 KB, what its lists may take. The rest is for its own code and the list being run.
LIST_MEMORY = 44_000
LIST_TEXT = 56_000  # older viewers cut a script's text at 64 KB
_CALL_MEMORY = 60
_WORDS = ("PRIM_NAME", "PRIM_DESC", "PRIM_TEXT")  # the rules whose strings name no picture
_AS_MAP = " as a map"  # after the id of a picture that is written twice

Namer = Callable[[str, str, bytes], str]  # a file's name, from the stem wanted, its ending and its bytes


@dataclass(frozen=True)
class Kit:
    """Everything that goes in-world, by file name."""

    scripts: dict[str, str]
    pictures: dict[str, bytes]  # and PBR materials
    instructions: str
    warnings: list[str]


def write_kit(
    linkset: Linkset,
    assets: Mapping[str, Asset],
    stem: str,
    reuse_keys: bool = False,
    move: bool = False,
    *,
    name_file: Namer | None = None,
    warnings: Sequence[str] = (),
) -> Kit:
    """`stem` names the scripts, and pictures are named after the build, unless `name_file` says otherwise.

    With `reuse_keys`, pictures that came from a grid are named by their UUIDs and not uploaded again.
    With `move`, the build goes to its position in the region instead of staying where it is rezzed.
    `warnings` go into the instructions, before the kit's own.
    """
    name_file = name_file or _distinct_names()
    assets = {
        key: asset
        for key, asset in assets.items()
        if key not in TEXTURES.values() and (asset.is_new or not reuse_keys)
    }
    uploads = {key: assets[key] for part in linkset.parts for key in _assets_of(part) if key in assets}
    linkset, uploads = _with_maps_apart(linkset, uploads)
    maps = {part.sculpt.asset: part.sculpt.stitching for part in linkset.parts if part.sculpt}
    files: dict[str, str] = {}
    contents: dict[str, bytes] = {}
    for key, asset in uploads.items():
        with naming(asset.name):
            file = (
                pictures.map_file(asset.data, maps[key]) if key in maps else pictures.texture_file(asset.data)
            )
        files[key] = name_file(pictures.inventory_name(linkset.name, asset.name or key[:8]), *file)
        contents[files[key]] = file[1]
    texts = write_scripts(linkset, {key: name.rpartition(".")[0] for key, name in files.items()}, move)
    texture_files = [name for key, name in files.items() if key not in maps]
    materials: dict[Pbr, str] = {}
    for face in (face for part in linkset.parts for face in rules.shown_faces(part)):
        if face.pbr and (material := pbr.as_uploaded(face.pbr, assets)) not in materials:
            data = pbr.material_file(material, assets)
            label = pictures.inventory_name(linkset.name, f"material {len(materials) + 1}")
            materials[material] = name_file(label, ".glb", data)
            contents[materials[material]] = data
    texts += _material_scripts(
        linkset, assets, {key: name.rpartition(".")[0] for key, name in materials.items()}
    )
    scripts = {
        name_file(f"{stem}-{number}" if number > 1 else stem, ".lsl", text.encode()): text
        for number, text in enumerate(texts, 1)
    }
    warnings = [*warnings, *notes.differences(linkset.parts)]
    map_files = [name for key, name in files.items() if key in maps]
    steps = [*_steps(len(linkset.parts), (map_files, texture_files, [*materials.values()]), scripts)]
    steps += _wearing(linkset.attachment)
    paragraphs = [
        f"To rebuild {rules.string(linkset.name).text} in-world",
        *(f"{n}. {step}" for n, step in enumerate(steps, 1)),
        *(f"Note: {w}." for w in warnings),
    ]
    return Kit(scripts, contents, "\n\n".join(paragraphs) + "\n", warnings)


def _distinct_names() -> Namer:
    taken: set[str] = set()
    return lambda stem, suffix, _: unique_name(stem, taken) + suffix


def _with_maps_apart(linkset: Linkset, uploads: dict[str, Asset]) -> tuple[Linkset, dict[str, Asset]]:
    """A large map that is also a texture is written twice, so that the texture keeps its size."""
    textures = {face.texture_id for part in linkset.parts for face in rules.shown_faces(part)}
    parts, uploads = [], dict(uploads)
    for part in linkset.parts:
        parts.append(part)
        if part.sculpt and (key := part.sculpt.asset) in textures and key in uploads:
            with naming(uploads[key].name):
                if pictures.is_shrunk(uploads[key].data):
                    uploads[key + _AS_MAP] = uploads[key]
                    parts[-1] = part._replace(sculpt=part.sculpt._replace(asset=key + _AS_MAP))
    return linkset._replace(parts=tuple(parts)), uploads


def write_scripts(linkset: Linkset, names: Mapping[str, str], move: bool = False) -> list[str]:
    """As many scripts as the memory limit asks for. Each sets a run of links, and none waits for another."""
    faces = [list(rules.face_rules(part, names)) for part in linkset.parts]
    placed = [[*rules.shape_rules(part, names), *_place(linkset, n)] for n, part in enumerate(linkset.parts)]
    lists = [
        [*own, *(rule for kind in kinds for rule in kind), *rules.effect_rules(part, names)]
        for own, kinds, part in zip(placed, faces, linkset.parts, strict=True)
    ]
    shared: list[Rule] = []
    if len(runs_of(lists)) > 1:  # say once what every face of every prim has in common
        shared = [
            kind[0][0] for kind in zip(*faces, strict=True) if all(own and own == kind[0][:1] for own in kind)
        ]
        lists = [[rule for rule in own if rule not in shared] for own in lists]
    runs = runs_of(lists)
    scripts = []
    for number, run in enumerate(runs, 1):
        calls = [call_text(str(n + 1) if len(lists) > 1 else "LINK_THIS", lists[n]) for n in run]
        if shared:
            calls += [f"    integer link;\n    for (link = {run[0] + 1}; link < {run[-1] + 2}; ++link)"]
            calls += ["    " + call_text("link", shared).replace("\n", "\n    ")]
        if move and number == 1:
            calls.append(f"    llSetRegionPos({rules.vector(linkset.position).text});")
        used = dict.fromkeys(names[key] for n in run for key in _assets_of(linkset.parts[n]) if key in names)
        scripts.append(_script(linkset, number, len(runs), list(used), calls))
    return scripts


def _material_scripts(linkset: Linkset, assets: Mapping[str, Asset], names: Mapping[Pbr, str]) -> list[str]:
    """These are apart from the others, which then also run on grids that have no PBR."""
    lists = [[*pbr.material_rules(part, assets, names)] for part in linkset.parts]
    runs = [run for run in runs_of(lists) if any(lists[n] for n in run)]
    scripts = []
    for number, run in enumerate(runs, 1):
        calls = [call_text(str(n + 1) if len(lists) > 1 else "LINK_THIS", lists[n]) for n in run if lists[n]]
        if len(lists) == 1 and all(each[0].text == "PRIM_RENDER_MATERIAL" for each in lists[0]):
            # The one way that OpenSimulator has.
            calls = [f"    llSetRenderMaterial({name.text}, {face.text});" for _, face, name in lists[0]]
        used = {value.text for n in run for each in lists[n] for value in each}
        awaited = [name for name in names.values() if rules.string(name).text in used]
        role = templates.MATERIALS | (templates.WAITING if len(lists) > 1 else templates.ALONE)
        scripts.append(_filled(role, linkset, number, len(runs), awaited, calls))
    return scripts


def _place(linkset: Linkset, index: int) -> list[Rule]:
    if index == 0:
        name = "PRIM_ROTATION" if len(linkset.parts) > 1 else "PRIM_ROT_LOCAL"
        return [rules.rule(name, rules.vector(linkset.rotation))]
    part = linkset.parts[index]
    position, rotation = rules.vector(part.position), rules.vector(part.rotation)
    return [rules.rule("PRIM_POS_LOCAL", position), rules.rule("PRIM_ROT_LOCAL", rotation)]


def runs_of(lists: Sequence[Sequence[Rule]]) -> list[range]:
    """The links that each script takes."""
    starts, used = [0], np.zeros(2)
    for index, own in enumerate(lists):
        # A picture's name may stand once more, in the script's list of what to wait for.
        named = {value for rule in own if rule[0].text not in _WORDS for value in rule}
        counted = [*own, tuple(value for value in named if value.text.startswith('"'))]
        memory = _CALL_MEMORY + sum(value.memory for rule in counted for value in rule)
        needed = memory, len(call_text("link", counted).encode())
        used += needed
        if (used > (LIST_MEMORY, LIST_TEXT)).any():
            starts.append(index)
            used[:] = needed
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(lists)], strict=True)]


def call_text(link: str, own: Sequence[Rule]) -> str:
    def listed(values: Sequence[rules.Value]) -> str:
        return ", ".join(value.text for value in values)

    animations = [rule for rule in own if rule and rule[0].text == TEXTURE_ANIM]
    lines = ",\n".join(f"        {listed(rule)}" for rule in own if rule not in animations)
    later = "".join(f"\n    llSetLinkTextureAnim({link}, {listed(rule[1:])});" for rule in animations)
    return f"    llSetLinkPrimitiveParamsFast({link}, [\n{lines}]);{later}"


def _script(linkset: Linkset, number: int, total: int, awaited: list[str], calls: list[str]) -> str:
    prims = len(linkset.parts)
    if prims == 1:
        role, advice = templates.ALONE, "Put it in a prim."
    else:
        role = templates.GATHERING if number == 1 else templates.WAITING
        advice = f"Put it in the root of {prims} linked boxes, or in one box that also holds a box to copy."
    return _filled(templates.SHAPES | role | {"advice": advice}, linkset, number, total, awaited, calls)


def _filled(
    role: Mapping[str, str], linkset: Linkset, number: int, total: int, awaited: list[str], calls: list[str]
) -> str:
    return templates.SCRIPT.substitute(
        role,
        name=rules.string(linkset.name[:63]).text,
        number=number,
        total=total,
        prims=len(linkset.parts),
        pictures=", ".join(rules.string(name).text for name in awaited),
        calls="\n".join(calls),
    )


def _steps(prims: int, uploads: Sequence[list[str]], scripts: Mapping[str, str]) -> Iterator[str]:
    """`uploads` has the files of sculpt maps, of textures and of materials."""
    for step, files in zip(templates.UPLOADS, uploads, strict=True):
        if files:
            yield "\n     ".join([step, *files])
    yield f"{templates.REZ} {templates.DROP_PICTURES}" if any(uploads) else templates.REZ
    if prims > 1:
        yield templates.DROP_BOX.substitute(prims=prims)
    last = [name for name, text in scripts.items() if templates.MATERIALS["advice"] in text.split("\n")[1]]
    yield "\n     ".join([templates.DROP_SCRIPTS, *(name for name in scripts if name not in last)])
    if last:
        yield "\n     ".join([templates.DROP_LAST, *last])


def _wearing(attachment: Attachment | None) -> list[str]:
    """The Object tab's angles turn about X, then the turned Y, then the turned Z."""
    if not (attachment and attachment.point):
        return []
    degrees = -np.degrees(euler_angles(from_quaternions([attachment.rotation])[0].T))
    position, rotation = (
        ", ".join(f"{value + 0.0:g}" for value in values)
        for values in (np.round(attachment.position, 4), degrees.round(2) % 360)
    )
    return [
        templates.WEAR.substitute(point=POINTS[attachment.point].name, position=position, rotation=rotation)
    ]


def _assets_of(part: Part) -> Iterator[str]:
    if part.sculpt and rules.is_scriptable(part):
        yield part.sculpt.asset
    for face in rules.shown_faces(part):
        yield face.texture_id
        yield from (each.texture_id for each in (face.normal, face.specular) if each)
    if part.projector:
        yield part.projector.texture_id
