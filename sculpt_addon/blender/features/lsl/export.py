"""The selection as scripts and pictures."""

from pathlib import Path

from bpy.types import Context

from ....formats import history
from ....formats.export_files import ExportFiles
from ....formats.linkset.model import Summary
from ....formats.lsl.writer import Kit, Namer, write_kit
from ...model.kinds import has, is_part
from ...model.linkset.collect import collect_build
from ...model.linkset.originals import details_of
from ...model.linkset.selection import with_parts


def kit_of(
    context: Context, stem: str, reuse_keys: bool = False, move: bool = False, name_file: Namer | None = None
) -> Kit:
    """For the selected objects, as one linkset. `stem` names the scripts."""
    build = collect_build(context, context.selected_objects, as_one=True)
    _note_contents(context, build.summary)
    linkset, warnings = build.linksets[0], build.summary.lines()
    return write_kit(linkset, build.assets, stem, reuse_keys, move, name_file=name_file, warnings=warnings)


def _note_contents(context: Context, summary: Summary) -> None:
    parts = filter(is_part, with_parts(context.selected_objects, context))
    imported = [obj for obj in parts if has(obj, "linkset", "original") and obj.linkset.origin]
    for obj in sorted(imported, key=lambda obj: obj.linkset.origin):  # so that each document is read once
        if details_of(obj).contents:
            summary.add("Scripts and other contents, which only an archive carries, left out", obj.name)


def export_kit(context: Context, path: Path, reuse_keys: bool, move: bool) -> tuple[str, list[str]]:
    """The first script goes to `path`, and everything else beside it. Returns a result and warnings."""
    files = ExportFiles(path)
    stem = path.stem if path.suffix.lower() in (".lsl", ".txt") else path.name

    def name_file(wanted: str, suffix: str, data: bytes) -> str:
        return (
            files.add_named(data) if (wanted, suffix) == (stem, ".lsl") else files.add(wanted, suffix, data)
        )

    kit = kit_of(context, stem, reuse_keys, move, name_file)
    instructions = files.add(f"{stem}-instructions", ".txt", kit.instructions.encode())
    history.note_written(files.write(), path)
    warnings = [*kit.warnings, *files.notes]
    leftover = path.with_name(f"{stem}-{len(kit.scripts) + 1}.lsl")
    if leftover.name not in kit.scripts and leftover.exists():
        warnings.append(f"{leftover.name} and any after it are not of this export. Leave them out")
    counts = f"{len(kit.scripts)} script(s) and {len(kit.pictures)} file(s) to upload"
    return f"Wrote {counts}. See {instructions}", warnings
