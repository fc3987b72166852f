"""The selection as scripts and pictures."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from bpy.types import Context

from ....errors import PrimwrightError
from ....formats import history
from ....formats.export_files import ExportFiles
from ....formats.linkset import kept, textures
from ....formats.linkset.model import Asset, Original
from ....formats.lsl.unseen import Unseen, read_unseen
from ....formats.lsl.writer import Kit, Namer, write_kit
from ...core import images
from ...model.linkset import originals
from ...model.linkset.collect import collect_build


def kit_of(
    context: Context, stem: str, reuse_keys: bool = False, move: bool = False, name_file: Namer | None = None
) -> Kit:
    """For the selected objects, as one linkset. `stem` names the scripts."""
    build = collect_build(context, context.selected_objects, as_one=True)
    originals.add_to(build, left_behind=[])
    linkset, warnings = build.linksets[0], build.summary.lines()
    unseen = read_unseen([part.origin for part in linkset.parts], build.originals)
    assets = _particle_pictures(unseen, build.originals.values()) | build.assets
    return write_kit(
        linkset, assets, stem, reuse_keys, move, name_file=name_file, warnings=warnings, unseen=unseen
    )


def _particle_pictures(unseen: list[Unseen], files: Iterable[Original]) -> dict[str, Asset]:
    """By id. One that the files lack, or that is damaged, goes by its UUID."""
    keys, pictures = {each.particles.texture for each in unseen if each.particles}, {}
    for original in files if keys else ():
        names = kept.asset_names(original)
        for key in keys & names.keys():
            with suppress(PrimwrightError):
                data = textures.for_blender(images.readable(kept.read(original, names[key])))
                textures.preview(data, 64)  # which finds any damage
                pictures[key] = Asset(data, "particle")
    return pictures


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
