"""Objects as the files of an upload."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bpy.types import Context

from ....formats.export_files import ExportFiles
from ....formats.linkset.model import Build
from ....formats.upload.kit import check_name, kit_files
from ....formats.upload.prims import MeshPrim
from ....geometry.upload.impact import Impact, summed
from ....geometry.upload.making import Settings
from ....report import Report
from ...core import jobs
from ...core.properties import Options
from ...model.part.pictures import ExportedPictures
from ...model.upload.choice import chosen_objects, upload_prims


def settings_of(options: Options) -> Settings:
    return Settings._make(getattr(options, name) for name in Settings._fields)


def upload_files(
    context: Context, objects: Iterable[Any], path: Path, options: Options, report: Report
) -> ExportFiles:
    """They are yet to be written."""
    check_name(path)
    build = Build()
    with jobs.progress(context, path.name) as show:
        chosen = chosen_objects(context, objects, build.summary)
        prims, before, _ = upload_prims(context, chosen, path.stem, settings_of(options), build.summary, show)
    pictures = ExportedPictures(build)
    prims = [prim._replace(faces=tuple(map(pictures.with_ids, prim.faces))) for prim in prims]
    impact = summed(prim.impact() for prim in prims)
    files, instructions = kit_files(path, prims, build.assets, [impact_text(impact), *build.summary.lines()])
    tell_figures(report, prims, before, impact)
    report.info(f"See {instructions}")
    report.warn(*build.summary.lines(), *files.notes)
    return files


def impact_text(impact: Impact) -> str:
    weights = f"download {impact.download:.1f}, physics {impact.physics:.1f}, server {impact.server:.1f}"
    guess = "; the weight of a physics mesh is a rough guess" * impact.is_estimate
    return f"Estimated land impact {impact.total} ({weights}{guess})"


def tell_figures(report: Report, prims: Sequence[MeshPrim], before: int, impact: Impact) -> None:
    counts = [sum(len(prim.upload.levels[level]) for prim in prims) for level in range(4)]
    report.figures |= {
        "parts": len(prims),
        "source_triangles": before,
        "triangles": counts,
        "land_impact": impact.total,
    }
    report.figures |= {
        f"{name}_weight": round(getattr(impact, name), 3) for name in ("download", "physics", "server")
    }
    levels = " / ".join(f"{count:,}" for count in counts)
    parts = f"{len(prims)} part{'s' * (len(prims) > 1)}"
    report.info(f"{parts} with levels of {levels} triangles, from {before:,}. {impact_text(impact)}")
