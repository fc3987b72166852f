"""A build as scripts that make it again in-world, with the pictures that they need."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import naming
from ...geometry.prim.sizes import LARGEST_SIDE, LINK_SPAN, MOST_LINKED, SMALLEST_SIDE
from ...geometry.prim.tab import has_hidden_values
from ...geometry.prim.volume import FLEXIBLE, STRAIGHT
from .. import images
from ..files import safe_stem, unique_name
from ..linkset.model import NO_ID, Asset, Linkset, Part, Summary
from . import rules, templates
from .constants import TEXTURES
from .rules import Rule

# Of a script's 64 KB, what its lists may take. The rest is for its own code and the list being run.
LIST_MEMORY = 44_000
LIST_TEXT = 56_000  # older viewers cut a script's text at 64 KB
_CALL_MEMORY = 60
_UPLOADABLE = {"PNG": ".png", "JPEG": ".jpg"}


@dataclass(frozen=True)
class Kit:
    """Everything that goes in-world, by file name."""

    scripts: dict[str, str]
    pictures: dict[str, bytes]
    instructions: str
    warnings: list[str]


def write_kit(
    linkset: Linkset, assets: Mapping[str, Asset], stem: str, reuse_keys: bool = False, move: bool = False
) -> Kit:
    """`stem` names the scripts. Pictures are named after the build.

    With `reuse_keys`, pictures that came from a grid are named by their UUIDs and not uploaded again.
    With `move`, the build goes to its position in the region instead of staying where it is rezzed.
    """
    wanted = dict.fromkeys(asset for part in linkset.parts for asset in _assets_of(part))
    maps = {part.sculpt.asset for part in linkset.parts if part.sculpt}
    names: dict[str, str] = {}
    files: dict[str, str] = {}
    pictures: dict[str, bytes] = {}
    taken: set[str] = set()
    for key in wanted:
        if key in assets and key not in TEXTURES.values() and (assets[key].is_new or not reuse_keys):
            names[key] = unique_name(_inventory_name(linkset.name, assets[key].name or key[:8]), taken)
            with naming(assets[key].name):
                suffix, data = _uploadable(assets[key].data, key in maps)
            files[key] = names[key] + suffix
            pictures[files[key]] = data
    texts = write_scripts(linkset, names, move)
    scripts = {f"{stem}{f'-{n}' if n > 1 else ''}.lsl": text for n, text in enumerate(texts, 1)}
    warnings = _broken_limits(linkset.parts) + _losses(linkset.parts)
    map_files = [file for key, file in files.items() if key in maps]
    steps = _steps(
        len(linkset.parts), map_files, [file for file in pictures if file not in map_files], scripts
    )
    title = f"To rebuild {rules.string(linkset.name).text} in-world"
    paragraphs = [
        title,
        *(f"{n}. {step}" for n, step in enumerate(steps, 1)),
        *(f"Note: {w}." for w in warnings),
    ]
    return Kit(scripts, pictures, "\n\n".join(paragraphs) + "\n", warnings)


def write_scripts(linkset: Linkset, names: Mapping[str, str], move: bool = False) -> list[str]:
    """As many scripts as the memory limit asks for. Each sets a run of links, and none waits for another."""
    faces = [list(rules.face_rules(part, names)) for part in linkset.parts]
    placed = [[*rules.shape_rules(part, names), *_place(linkset, n)] for n, part in enumerate(linkset.parts)]
    lists = [
        own + [rule for kind in kinds for rule in kind] for own, kinds in zip(placed, faces, strict=True)
    ]
    shared: list[Rule] = []
    if len(_runs(lists)) > 1:  # say once what every face of every prim has in common
        shared = [kind[0][0] for kind in zip(*faces, strict=True) if all(own == kind[0][:1] for own in kind)]
        lists = [[rule for rule in own if rule not in shared] for own in lists]
    runs = _runs(lists)
    scripts = []
    for number, run in enumerate(runs, 1):
        calls = [_call(str(n + 1) if len(lists) > 1 else "LINK_THIS", lists[n]) for n in run]
        if shared:
            calls += [f"    integer link;\n    for (link = {run[0] + 1}; link < {run[-1] + 2}; ++link)"]
            calls += ["    " + _call("link", shared).replace("\n", "\n    ")]
        if move and number == 1:
            calls.append(f"    llSetRegionPos({rules.vector(linkset.position).text});")
        used = dict.fromkeys(names[key] for n in run for key in _assets_of(linkset.parts[n]) if key in names)
        scripts.append(_script(linkset, number, len(runs), list(used), calls))
    return scripts


def _place(linkset: Linkset, index: int) -> list[Rule]:
    if index == 0:
        name = "PRIM_ROTATION" if len(linkset.parts) > 1 else "PRIM_ROT_LOCAL"
        return [rules.rule(name, rules.vector(linkset.rotation))]
    part = linkset.parts[index]
    position, rotation = rules.vector(part.position), rules.vector(part.rotation)
    return [rules.rule("PRIM_POS_LOCAL", position), rules.rule("PRIM_ROT_LOCAL", rotation)]


def _runs(lists: Sequence[Sequence[Rule]]) -> list[range]:
    """The links that each script takes."""
    starts, used = [0], np.zeros(2)
    for index, own in enumerate(lists):
        # A picture's name may stand once more, in the script's list of what to wait for.
        pictures = {rule[2] for rule in own if rule[0].text in ("PRIM_TYPE", "PRIM_TEXTURE")}
        counted = [*own, tuple(value for value in pictures if value.text.startswith('"'))]
        memory = _CALL_MEMORY + sum(value.memory for rule in counted for value in rule)
        needed = memory, len(_call("link", counted).encode())
        used += needed
        if (used > (LIST_MEMORY, LIST_TEXT)).any():
            starts.append(index)
            used[:] = needed
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(lists)], strict=True)]


def _call(link: str, own: Sequence[Rule]) -> str:
    lines = ",\n".join("        " + ", ".join(value.text for value in rule) for rule in own)
    return f"    llSetLinkPrimitiveParamsFast({link}, [\n{lines}]);"


def _script(linkset: Linkset, number: int, total: int, pictures: list[str], calls: list[str]) -> str:
    prims = len(linkset.parts)
    if prims == 1:
        role, advice = templates.ALONE, "Put it in a prim."
    else:
        role = templates.GATHERING if number == 1 else templates.WAITING
        advice = f"Put it in the root of {prims} linked boxes, or in one box that also holds a box to copy."
    return templates.SCRIPT.substitute(
        role,
        name=rules.string(linkset.name[:63]).text,
        number=number,
        total=total,
        advice=advice,
        prims=prims,
        pictures=", ".join(rules.string(name).text for name in pictures),
        calls="\n".join(calls),
    )


def _steps(prims: int, maps: list[str], textures: list[str], scripts: Mapping[str, str]) -> Iterator[str]:
    for step, files in ((templates.UPLOAD_MAPS, maps), (templates.UPLOAD_TEXTURES, textures)):
        if files:
            yield "\n     ".join([step, *files])
    yield f"{templates.REZ} {templates.DROP_PICTURES}" if maps or textures else templates.REZ
    if prims > 1:
        yield templates.DROP_BOX.substitute(prims=prims)
    yield "\n     ".join([templates.DROP_SCRIPTS, *scripts])


def _assets_of(part: Part) -> Iterator[str]:
    if part.sculpt and rules.is_scriptable(part):
        yield part.sculpt.asset
    yield from (face.texture_id for face in rules.shown_faces(part))


def _inventory_name(build: str, name: str) -> str:
    """An upload takes its file's name, up to 63 characters of ASCII. The ending spares the original file."""
    name = re.sub(r"\.(png|jpe?g|tga|bmp|tiff?|webp|gif|j2c|jp2|exr)$", "", name, flags=re.IGNORECASE)
    plain = unicodedata.normalize("NFKD", f"{build[:20]}-{name}").encode("ascii", "ignore").decode()
    return safe_stem((re.sub(r"[^\w ()-]", "_", plain)[:49].strip(" -") or "picture") + "-upload")


def _uploadable(data: bytes, is_map: bool) -> tuple[str, bytes]:
    """A file that the viewer takes. Maps are always written afresh, since it would apply a gamma tag."""
    suffix = _UPLOADABLE.get(images.open_image(data).format or "")
    return (suffix, data) if suffix and not is_map else (".png", images.as_png(data))


def _broken_limits(parts: Sequence[Part]) -> list[str]:
    summary = Summary()
    for part in parts:
        if min(part.size) < SMALLEST_SIDE * 0.9999:
            summary.add(
                f"Second Life's size limit: sides under {SMALLEST_SIDE} m will be enlarged", part.name
            )
        if max(part.size) > LARGEST_SIDE * 1.0001:
            summary.add(f"Second Life's size limit: sides over {LARGEST_SIDE:g} m will be shrunk", part.name)
    lines = summary.lines()
    if len(parts) > MOST_LINKED:
        lines.append(
            f"The build has {len(parts):,} prims, and Second Life's limit is {MOST_LINKED} to a linkset"
        )
    centres = np.array([part.position for part in parts])
    span = max(np.linalg.norm(centres - centre, axis=1).max() for centre in centres)
    if span > LINK_SPAN:
        lines.append(
            f"The prims are {span:.0f} m apart, and Second Life's limit for linking is {LINK_SPAN:g} m"
        )
    return lines


def _losses(parts: Sequence[Part]) -> list[str]:
    summary = Summary()
    for part in parts:
        volume = part.volume.limited()
        if volume.path_curve == FLEXIBLE:
            volume = volume._replace(path_curve=STRAIGHT)
        if not rules.is_scriptable(part):
            summary.add("Scripts cannot make meshes, so these become boxes", part.name)
        elif not part.sculpt and has_hidden_values(volume):
            summary.add("Shapes with values that no script can set, which will differ", part.name)
        if any(face.material_id not in ("", NO_ID) for face in rules.shown_faces(part)):
            summary.add("Normal and specular maps, which are left out", part.name)
    return summary.lines()
