"""The selection as scripts and pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathutils import Quaternion, Vector

from ...formats.files import replacing
from ...formats.linkset.model import Linkset
from ...formats.lsl.writer import Kit, write_kit
from ..linkset.collect import collect_build


def kit_of(context: Any, stem: str, reuse_keys: bool = False, move: bool = False) -> Kit:
    """For the selected objects, as one linkset. `stem` names the scripts."""
    build = collect_build(context, context.selected_objects)
    notes = build.summary.lines()
    if len(build.linksets) > 1:
        notes.append(f"The {len(build.linksets)} selected builds become one linkset")
    kit = write_kit(_linked(build.linksets), build.assets, stem, reuse_keys, move)
    return replace(kit, warnings=notes + kit.warnings)


def save(kit: Kit, path: Path) -> None:
    """The first script goes to `path`, and everything else beside it."""
    first, *others = kit.scripts
    texts = {path.name: kit.scripts[first], **{name: kit.scripts[name] for name in others}}
    texts[instructions_path(path).name] = kit.instructions.replace(first, path.name)
    with replacing(path) as scratch:
        for name, data in ({name: text.encode() for name, text in texts.items()} | kit.pictures).items():
            scratch.with_name(name).write_bytes(data)


def instructions_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-instructions.txt")


def _linked(linksets: Sequence[Linkset]) -> Linkset:
    """With the first one's root as the root of all."""
    first, *others = linksets
    back = _quaternion(first.rotation).inverted()
    parts = list(first.parts)
    for linkset in others:
        turn = back @ _quaternion(linkset.rotation)
        shift = back @ Vector(
            [there - here for there, here in zip(linkset.position, first.position, strict=True)]
        )
        for part in linkset.parts:
            w, *axis = (turn @ _quaternion(part.rotation))[:]
            parts.append(
                part._replace(position=(shift + turn @ Vector(part.position))[:], rotation=(*axis, w))
            )
    return first._replace(parts=tuple(parts))


def _quaternion(rotation: Sequence[float]) -> Any:
    return Quaternion((rotation[3], *rotation[:3]))
