"""What a command is given to convert."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..blender.core import scene
from ..blender.features.batch import models
from ..blender.model.exported import LISTENING
from ..blender.model.types import Object
from ..report import Report

Values = dict[str, Any]


class Task(NamedTuple):
    context: Any  # of an empty file
    sources: Sequence[Path]  # more than one only for a command that joins its inputs
    target: Path
    values: Values  # the options that were given
    report: Report
    failures: list[str]  # of parts of the input, which the rest outlives

    @property
    def source(self) -> Path:
        return self.sources[0]


def save(task: Task, objects: Sequence[Object] = ()) -> None:
    """Write the scene, with these objects added, as a model."""
    scene.add_objects(task.context, objects)
    LISTENING.set(task.report)
    task.report.figures |= models.save_model(task.target)
