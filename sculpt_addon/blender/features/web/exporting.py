"""Objects as the files of a web model."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import FileError, ShapeError
from ....formats.export_files import ExportFiles
from ....formats.files import safe_stem
from ....formats.glb import y_up
from ....formats.linkset.model import Summary
from ....formats.web.making import Model, by_linkset, web_model
from ....formats.web.names import without_asset_ids
from ....formats.web.pictures import Packer
from ....formats.web.scene import Scene
from ....report import Report, Show, within
from ...core import jobs
from ...core.frames import world_matrix
from ...core.properties import Options
from ...core.scene import metres_per_unit
from ...model.effects.spin import at_rest
from .choosing import Chosen, choose
from .others import add_others
from .prims import PrimReader


def web_files(
    context: Context, objects: Iterable[Any], path: Path, options: Options, report: Report
) -> ExportFiles:
    """They are yet to be written."""
    if path.suffix.lower() != ".glb":
        raise FileError(f"{path.name}: a web model is one binary glTF file. End the name in .glb")
    summary, files = Summary(), ExportFiles(path)
    packer = Packer(options.texture_size, options.texture_megapixels * 2**20, summary)

    def make(scene: Scene, name: str, origin: np.ndarray, show: Show) -> Model | None:
        return web_model(scene, _root(name, scene, origin), packer, options.ground_error, show)

    with jobs.progress(context, path.name) as show:
        context.view_layer.update()
        chosen = choose(context, objects, summary)
        scene = _read(context, chosen, options.lights, report, within(show, 0, 0.2))
        if options.separate_files:
            models = _add_each(files, scene, chosen, make, within(show, 0.2, 0.8))
        elif models := [*filter(None, [make(scene, path.stem, np.zeros(3), within(show, 0.2, 0.8))])]:
            files.add_named(models[0].data)
    if not models:
        raise ShapeError("Every face of the selection is invisible, or it has none. Select something else")
    _tell(report, models)
    report.warn(*summary.lines(), *files.notes)
    return files


def _read(context: Context, chosen: Chosen, with_lights: bool, report: Report, show: Show) -> Scene:
    scene, linksets = Scene(metres_per_unit()), {obj: head.name for obj, head in chosen.heads.items()}
    with at_rest(context):
        PrimReader(scene, linksets, with_lights).add(context, chosen.prims, show)
    if chosen.others:
        add_others(scene, context, chosen.others, linksets, with_lights, report)
    scene.has_seams = sum(copy.shape.cell > 0 for copy in scene.copies) > 1
    return scene


def _root(name: str, scene: Scene, origin: np.ndarray) -> dict[str, Any]:
    """glTF is in metres."""
    fields = {"name": name} | ({"scale": [scene.metres] * 3} if scene.metres != 1 else {})
    return fields | ({"translation": (-origin).tolist()} if origin.any() else {})


def _add_each(
    files: ExportFiles, scene: Scene, chosen: Chosen, make: Callable[..., Model | None], show: Show
) -> list[Model]:
    heads, scenes = {head.name: head for head in chosen.heads.values()}, by_linkset(scene)
    models, places = [], []
    for done, (name, own) in enumerate(scenes.items()):
        origin = y_up(world_matrix(heads[name])[:3, 3]) * scene.metres + 0.0
        if model := make(own, name, origin, within(show, done / len(scenes), 1 / len(scenes))):
            public = without_asset_ids(name)
            file = files.add(f"{files.named.stem}-{safe_stem(public)}", ".glb", model.data)
            places.append({"name": public, "file": file, "position": origin.round(5).tolist()})
            models.append(model)
    files.add_exactly(f"{files.named.stem}.json", json.dumps(places, indent=1, ensure_ascii=False).encode())
    return models


def _tell(report: Report, models: list[Model]) -> None:
    figures = {name: sum(getattr(each, name) for each in models) for name in Model._fields[1:]}
    size = sum(len(each.data) for each in models)
    report.figures |= {"files": len(models), "bytes": size} | figures
    counts = ", ".join(
        f"{count:,} {name.replace('_', ' ').removesuffix('s' * (count == 1))}"
        for name, count in figures.items()
    )
    report.info(f"{len(models):,} files with " * (len(models) > 1) + f"{counts}, in {size / 1e6:.2f} MB")
