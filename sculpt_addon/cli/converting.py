"""Converting one input in this Blender, and what comes of it."""

import hashlib
import io
import json
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..blender.features.batch import models
from ..errors import FileError, PrimwrightError
from ..formats.batch import is_pattern
from ..formats.models import companions
from ..report import Report
from .commands import COMMANDS
from .task import Task, Values


@dataclass
class Result:
    """Of one input. It holds only what JSON can."""

    status: str = "failed"  # or "converted" or "unchanged"
    outputs: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)  # the other files that went into the outputs


@dataclass
class Converter:
    command: str
    values: Values
    pictures: list[Path]  # those named by options

    def __call__(self, sources: Sequence[Path], target: Path) -> Result:
        """Raises OSError if the target cannot be written. Any other failure is in the result."""
        report, failures = Report(), list[str]()
        command, paths = COMMANDS[self.command], [source.absolute() for source in sources]
        try:
            for pattern in (each for each in sources if is_pattern(each) and not os.path.lexists(each)):
                subject = f"the pattern {pattern}" if sources[1:] else "this pattern"
                raise FileError(f"no file matches {subject}. Check its folder and ending")
            with redirect_stderr(
                sys.stderr if sys.stderr.isatty() else io.StringIO()
            ):  # progress is for people
                task = Task(models.clear(), paths, target, self.values, report, failures)
                command.convert(task)
        except PrimwrightError as error:
            return Result(errors=[str(error)])
        except MemoryError:
            return Result(errors=["there is not enough memory for it. Use fewer jobs, or less detail"])
        except OSError:
            raise
        except Exception:  # noqa: BLE001  (a bug must not end the batch, and keeps its traceback)
            return Result(
                errors=[f"this is a fault in Primwright. Please report it\n{traceback.format_exc()}"]
            )
        reads = [*self.pictures, *companions(paths[0]), *paths[1:], *models.files_in_use()]
        reads += [side for path in paths for side in _side_files(path, command.side_endings)]
        figures = json.loads(json.dumps(report.figures, default=lambda number: number.item()))
        notes, warnings = report.texts("INFO"), report.texts("WARNING")
        return Result("converted", [], figures, notes, warnings, failures, sorted(set(map(str, reads))))

    @cached_property
    def recipe(self) -> str:
        """Changes with the options, the add-on's code and the release of Blender."""
        total = hashlib.sha256(repr((self.command, sorted(self.values.items()), models.RELEASE)).encode())
        for path in sorted(Path(__file__).parents[1].rglob("*.py")):
            total.update(path.read_bytes())
        return total.hexdigest()


def _side_files(path: Path, endings: Sequence[str]) -> list[Path]:
    names = [
        stem + each
        for stem in (path.stem, path.name)
        for ending in endings
        for each in (ending, ending.upper())
    ]
    return [*filter(os.path.isfile, map(path.with_name, names))]
