"""Adding an upload's objects to the scene."""

import numpy as np
from bpy.types import Context

from ....formats.linkset.model import Summary
from ....geometry.upload.impact import summed
from ....report import Report
from ...core import jobs, scene
from ...core.properties import Options
from ...model.kinds import active
from ...model.linkset.selection import head_of
from ...model.upload.choice import chosen_objects, made_prims
from ...model.upload.objects import create_objects
from .exporting import settings_of, tell_figures


def add_upload(context: Context, options: Options, report: Report) -> None:
    """Of the selection, which it then is."""
    objects = chosen_objects(context, context.selected_objects, summary := Summary())
    first = active(context) if active(context) in objects else objects[0]
    name = f"{head_of(first).name} Upload"
    with jobs.progress(context, name) as show:
        result = made_prims(context, objects, name, settings_of(options), summary, show)
    prims, before, _ = result
    width = np.ptp([prim.upload.high.bounds[:, 0] for prim in prims])
    with scene.rollback():
        made = create_objects(
            context, name, result, options.error, np.array([1.2 * width * options.beside, 0, 0])
        )
    scene.select_only(context, made)
    tell_figures(report, prims, before, summed(prim.impact() for prim in prims))
    report.warn(*summary.lines())
