"""The command line. It runs inside Blender."""

import os
import signal
import sys
from pathlib import Path

from ..errors import PrimwrightError
from ..formats.batch import PassedOver, plan
from . import workers
from .arguments import command_options, new_parser
from .batch import EXIT_FAILED, Batch, Settings
from .commands import COMMANDS, Command
from .converting import Converter
from .output import Output


def main(arguments: list[str]) -> int:
    _mute_blender()
    if sys.platform != "win32":  # as Python does by itself, so that a limit on size is an error and no crash
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        values = vars(new_parser().parse_args(arguments))
    except SystemExit as stop:  # `blender -c` wants the code returned
        return int(stop.code or 0)
    command = COMMANDS[name := values.pop("command")]
    inputs, out, ending = [*map(Path, values.pop("inputs"))], values.pop("out"), values.pop("format")
    settings, output = Settings._make(map(values.pop, Settings._fields)), Output(values.pop("json"))
    pictures = [
        Path(values[key]) for key, each in command_options(command).items() if each.is_path and key in values
    ]
    converter = Converter(name, values, pictures)
    if workers.is_worker():
        return workers.serve(converter)
    passed: PassedOver = {}
    try:
        ending = _ending(ending, out, command)
        jobs = plan(inputs, command.reads, Path(out), command.writes, ending, passed, command.joins)
    except PrimwrightError as error:
        print(f"primwright: {error}", file=sys.stderr)
        return EXIT_FAILED
    finally:
        output.passed_over(_without_side_files(passed, command))
    return Batch(converter, jobs, settings, output).run()


def _without_side_files(passed: PassedOver, command: Command) -> PassedOver:
    """Those are read, though they are no inputs."""
    left = {
        reason: [path for path in paths if not path.name.lower().endswith(command.side_endings)]
        for reason, paths in passed.items()
    }
    return {reason: paths for reason, paths in left.items() if paths}


def _ending(chosen: str | None, out: str, command: Command) -> str:
    """A closing slash marks a folder as surely as --format does."""
    if chosen:
        return f".{chosen}"
    return command.writes[0] if out.endswith(("/", os.sep)) else ""


def _mute_blender() -> None:
    """From here on only Python's own prints are shown, and not what Blender's C code writes."""
    sys.stdout.flush()
    sys.stdout, sys.stderr = (os.fdopen(os.dup(number), "w", 1, "utf-8", "replace") for number in (1, 2))
    with Path(os.devnull).open("wb") as nowhere:
        for number in (1, 2):
            os.dup2(nowhere.fileno(), number)
