"""The `terrain` command: height files to a model, to its tiles, or to other height files."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..blender.core import jobs, scene
from ..blender.features.batch.operators import filled, options_of
from ..blender.features.terrain import making
from ..blender.features.terrain.converting import read_land, separate_grounds
from ..blender.features.terrain.exporting import export_height_field
from ..blender.features.terrain.importing import import_height_fields
from ..blender.features.terrain.sheets import is_for_region
from ..errors import FileError
from ..formats.terrain import EXTENSIONS
from ..formats.terrain.writers import EXPORT_EXTENSIONS
from ..report import Show
from .task import Task, save

IMPORT, EXPORT, SPLIT = "import_mesh.height_field", "export_mesh.height_field", "object.terrain_split"
REGION = "object.terrain_make_region"
RENAMED = {(EXPORT, "columns"): "out_columns", (EXPORT, "rows"): "out_rows"}  # the import has Columns too
_SIMPLIFYING = {"max_error", "max_triangles", "fast"}
_OF_A_MESH = {
    *_SIMPLIFYING,
    "step",
    "quads",
    "solid",
    "base_thickness",
    "color_mode",
    "color_image",
    "no_data",
}
_MAY_LACK_A_HEADER = ("R32", "R16", "RAW", "ZIP", "GZIP")


def convert_terrain(task: Task) -> None:
    with jobs.progress(task.context, task.target.name) as show:
        if task.target.suffix.lower() in EXPORT_EXTENSIONS:
            _height_files(task, show)
        elif is_for_region(filled(EXPORT, task.values)):
            _region_model(task, show)
        elif {"split", "levels"} & task.values.keys():
            _tiles_model(task, show)
        else:
            _note_unused(task, _names(IMPORT))
            save(task, _imported(task))


def _height_files(task: Task, show: Show) -> None:
    is_geotiff = EXPORT_EXTENSIONS[task.target.suffix.lower()] == "TIF"
    keeps_gaps = is_geotiff and not is_for_region(filled(EXPORT, task.values))
    _note_unused(task, _names(IMPORT, EXPORT) - _OF_A_MESH | ({"no_data"} if keeps_gaps else set()))
    kinds = {EXTENSIONS.get(source.suffix.lower()) for source in task.sources}
    if task.values.get("columns") and kinds.isdisjoint(_MAY_LACK_A_HEADER):
        raise FileError("--columns is for reading a file with no header. To resample, give --out-columns")
    land = read_land(task.sources, filled(IMPORT, task.values), task.report, keeps_gaps)
    values = task.values | {name: task.values.get(new, 0) for (_, name), new in RENAMED.items()}
    export_height_field(land, task.target, filled(EXPORT, values), task.report, show)


def _region_model(task: Task, show: Show) -> None:
    _note_unused(task, {"target"} | _names(IMPORT, REGION) - _OF_A_MESH)
    land = read_land(task.sources, filled(IMPORT, task.values), task.report)
    making.add_regions(
        task.context, replace(land, name=task.target.stem), filled(REGION, task.values), task.report, show
    )
    save(task)


def _tiles_model(task: Task, show: Show) -> None:
    """The whole grid is imported, so that each level's error counts from the samples."""
    _note_unused(task, _names(IMPORT, SPLIT) - {"fast", "quads", "solid", "base_thickness"})
    kept = {name: value for name, value in task.values.items() if name not in {*_SIMPLIFYING, "solid"}}
    sources = _imported(task._replace(values=kept | {"quads": True}))
    scene.add_objects(task.context, sources)
    options = filled(SPLIT, {"split": (0, 0)} | task.values)
    tiles = making.add_tiles(task.context, sources, options, task.report, show)
    making.remove(sources)
    task.report.figures |= {
        "triangles": task.report.figures["level_triangles"][0],
        "error": task.report.figures["level_errors"][0],
    }
    if task.target.suffix.lower() == ".blend":
        making.hide([obj for tile in tiles for obj in tile.levels[1:]])
    save(task)


def _imported(task: Task) -> list[Any]:
    options = filled(IMPORT, task.values)
    objects = import_height_fields(task.context, task.sources, options, task.report, task.failures)
    if task.sources[1:] and objects[1:] and options.tiles == "JOIN":
        raise separate_grounds(len(objects))
    return objects


def _names(*operators: str) -> set[str]:
    return {
        RENAMED.get((each, option.name), option.name) for each in operators for option in options_of(each)
    }


def _note_unused(task: Task, used: Iterable[str]) -> None:
    if unused := sorted(task.values.keys() - set(used)):
        names = ", ".join(f"--{name.replace('_', '-')}" for name in unused)
        task.report.warn(f"this output has no use for {names}")
