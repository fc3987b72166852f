"""The selection as scripts and pictures."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Context

from ....formats.lsl.writer import Kit, write_kit
from ....formats.writing import replacing
from ...model.linkset.collect import collect_build


def kit_of(context: Context, stem: str, reuse_keys: bool = False, move: bool = False) -> Kit:
    """For the selected objects, as one linkset. `stem` names the scripts."""
    build = collect_build(context, context.selected_objects, as_one=True)
    kit = write_kit(build.linksets[0], build.assets, stem, reuse_keys, move)
    return replace(kit, warnings=build.summary.lines() + kit.warnings)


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
