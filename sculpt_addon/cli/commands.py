"""What each command does with one input. They call what the operators call."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..blender.core import scene
from ..blender.core.operators import PICTURE_EXTENSIONS
from ..blender.features.batch import models
from ..blender.features.batch.operators import filled
from ..blender.features.linkset.operators import import_build
from ..blender.features.sculpt.files import bake_map, export_maps, import_map
from ..blender.features.sculpt.operators import BAKEABLE_TYPES
from ..blender.features.sculpt_fit.fitting import add_fitted
from ..blender.features.shape.add_prim import new_prim
from ..blender.features.upload.exporting import upload_files
from ..blender.features.web.exporting import web_files
from ..blender.model.exported import LISTENING
from ..blender.model.face_maps.legacy import adopt_file
from ..blender.model.types import Object
from ..errors import NotAGridError, PrimwrightError, ShapeError
from ..formats import linkset, terrain, upload
from ..formats.sculpt_map import KINDS
from ..formats.terrain.writers import EXPORT_EXTENSIONS
from .task import Task, save
from .terrain import EXPORT, IMPORT, RENAMED, SPLIT, convert_terrain

_MODELS = [*models.WRITERS]


class Command(NamedTuple):
    summary: str
    operators: Sequence[str]  # whose properties are its options
    input_name: str
    reads: Sequence[str]  # the endings that it picks out of a folder; none if its input is not a file
    writes: Sequence[str]  # the first is the default
    convert: Callable[[Task], None]
    withheld: Sequence[str] = ()  # those of the operators' properties that are no options
    renamed: Mapping[tuple[str, str], str] = {}  # options that differ from their operator and property
    joins: bool = False  # several inputs that are given one output file go into it together
    side_endings: tuple[str, ...] = ()  # of the files that are read along with the input of the same name


def _sculpt(task: Task) -> None:
    save(task, [import_map(task.source, filled("import_mesh.sculpt_map", task.values), task.report)()])


def _prim(task: Task) -> None:
    save(
        task,
        [new_prim(filled("mesh.prim_add", task.values | {"shape": task.source.name.upper()}), task.report)],
    )


def _linkset(task: Task) -> None:
    """A model stores a shared mesh once. A .blend file is for editing, so there each prim has its own."""
    is_for_editing = task.target.suffix.lower() == ".blend"
    options = filled("import_scene.linkset", {"linked": not is_for_editing} | task.values)
    save(task, import_build(task.context, task.source, options, task.report, keep=is_for_editing))


def _open(task: Task, with_land: bool) -> None:
    """A model or a build."""
    if task.source.suffix.lower() in models.READERS:
        models.open_model(task.source)
        scene.leave_edit_mode(task.context)
    else:
        options = filled("import_scene.linkset", {"linked": True, "land": with_land})
        scene.add_objects(
            task.context, import_build(task.context, task.source, options, task.report, keep=False)
        )


def _upload(task: Task) -> None:
    _open(task, with_land=False)
    options = filled("export_scene.mesh_upload", task.values)
    upload_files(task.context, task.context.view_layer.objects, task.target, options, task.report).write()


def _web(task: Task) -> None:
    _open(task, with_land=True)
    _prepare_parts(task)
    options = filled("export_scene.web_model", task.values)
    web_files(task.context, task.context.view_layer.objects, task.target, options, task.report).write()


def _gltf(task: Task) -> None:
    models.open_model(task.source)
    _prepare_parts(task)
    task.report.figures |= models.save_model(task.target, **task.values)


def _prepare_parts(task: Task) -> None:
    if adopted := adopt_file():
        task.report.info(f"took over face maps from before Blender 4.0: {', '.join(adopted)}")
    LISTENING.set(task.report)


def _bake(task: Task) -> None:
    models.open_model(task.source)
    context = task.context
    scene.leave_edit_mode(context)
    context.scene.cursor.location = (0, 0, 0)
    objects = [obj for obj in context.visible_objects if obj.type in BAKEABLE_TYPES]
    if not objects:
        raise ShapeError("it has no visible mesh or surface. Check that the file is whole")
    grids: list[Object] = []
    options, baked = filled("export_mesh.sculpt_map", task.values), {}
    for obj in objects:
        names = (obj.name, f"{obj.name}-") if len(objects) > 1 else (task.target.stem, "")
        try:
            with suppress(NotAGridError):
                baked[obj] = bake_map(context, obj, options)
            grids += [obj] if obj in baked else _fit(task, obj, *names)
        except PrimwrightError as error:
            task.failures.append(str(error))
    if not grids:
        raise ShapeError("; ".join(task.failures))
    context.view_layer.update()
    export_maps(context, grids, task.target, options, task.report, baked)


def _fit(task: Task, obj: Object, name: str, prefix: str) -> list[Object]:
    """The largest part's sculpt takes `name`, and the others a number after `prefix`. Their maps follow."""
    parts = add_fitted(task.context, obj, filled("object.sculpt_fit", task.values), task.report)[::-1]
    obj.name = "Source"
    for number, part in enumerate(parts, 1):
        part.name = name if number == 1 else f"{prefix}{number}"
    return parts


COMMANDS = {
    "sculpt": Command(
        "sculpt maps -> models", ["import_mesh.sculpt_map"], "MAP", PICTURE_EXTENSIONS, _MODELS, _sculpt
    ),
    "bake": Command(
        "models -> sculpt maps; whatever is not a grid is fitted",
        ["export_mesh.sculpt_map", "object.sculpt_fit"],
        "MODEL",
        [*models.READERS],
        [*KINDS],
        _bake,
    ),
    "prim": Command("one prim -> a model", ["mesh.prim_add"], "SHAPE", [], _MODELS, _prim),
    "terrain": Command(
        "height data -> models, regions or other height files. Tiles that are given one output are joined",
        [IMPORT, EXPORT, SPLIT],
        "FILE",
        [*terrain.EXTENSIONS],
        [*_MODELS, *EXPORT_EXTENSIONS],
        convert_terrain,
        ["use_selection"],
        RENAMED,
        joins=True,
        side_endings=terrain.SIDE_ENDINGS,
    ),
    "linkset": Command(
        "archives and backups -> models. Alike prims are linked duplicates, except in a .blend",
        ["import_scene.linkset"],
        "FILE",
        linkset.IMPORT_SUFFIXES,
        _MODELS,
        _linkset,
    ),
    "upload": Command(
        "models and builds -> the files for the viewer's mesh uploader",
        ["export_scene.mesh_upload"],
        "MODEL_OR_BUILD",
        [*models.READERS, *linkset.IMPORT_SUFFIXES],
        upload.SUFFIXES,
        _upload,
        ["use_selection"],
    ),
    "web": Command(
        "models, builds and regions -> light glTF for web pages and phones",
        ["export_scene.web_model"],
        "MODEL_OR_BUILD",
        [*models.READERS, *linkset.IMPORT_SUFFIXES],
        [".glb"],
        _web,
        ["use_selection"],
    ),
    "gltf": Command(
        ".blend -> glTF with face maps and vertex groups. The options are those of Blender's exporter, "
        "but modifiers are applied by default, unless that would lose shape keys",
        ["export_scene.gltf"],
        "BLEND",
        [".blend"],
        [".glb", ".gltf"],
        _gltf,
    ),
}
