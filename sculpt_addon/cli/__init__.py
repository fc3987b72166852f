"""The command line. It runs inside Blender."""

import argparse
import io
import math
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..blender.features.batch import models
from ..blender.features.batch.operators import Option, options_of
from ..errors import FileError, PrimwrightError
from ..formats.batch import Job, plan
from ..formats.files import making_folder, replacing
from ..report import Report
from .commands import COMMANDS, Command, Task

EXIT_FAILED, EXIT_INTERRUPTED = 1, 130


def main(arguments: list[str]) -> int:
    mute_blender()
    parser = _parser()
    try:
        parsed = vars(parser.parse_args(arguments))
    except SystemExit as stop:  # `blender -c` wants the code returned
        return int(stop.code or 0)
    command = COMMANDS[parsed.pop("command")]
    inputs, out, ending = [*map(Path, parsed.pop("inputs"))], parsed.pop("out"), parsed.pop("format")
    try:
        jobs = plan(inputs, command.reads, Path(out), command.writes, _ending(ending, out, command))
    except PrimwrightError as error:
        print(f"primwright: {error}", file=sys.stderr)
        return EXIT_FAILED
    return _Batch(command, jobs, parsed).run()


def mute_blender() -> None:
    """From here on only Python's own prints are shown, and not what Blender's C code writes."""
    sys.stdout.flush()
    sys.stdout, sys.stderr = (os.fdopen(os.dup(number), "w", 1, "utf-8", "replace") for number in (1, 2))
    with Path(os.devnull).open("wb") as nowhere:
        for number in (1, 2):
            os.dup2(nowhere.fileno(), number)


def _ending(chosen: str | None, out: str, command: Command) -> str:
    """A closing slash marks a folder as surely as --format does."""
    if chosen:
        return f".{chosen}"
    return command.writes[0] if out.endswith(("/", os.sep)) else ""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="primwright",
        description="Second Life prims, sculpt maps, terrain and face maps, converted by Blender.",
        epilog="`primwright COMMAND --help` lists a command's options.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.summary, description=command.summary)
        options = _options(command)
        if command.reads:
            subparser.add_argument("inputs", nargs="+", metavar=command.input_name, help="files or folders")
        else:
            shapes = [choice.lower() for choice in options.pop(command.input_name.lower()).choices]
            subparser.add_argument(
                "inputs",
                nargs=1,
                type=str.lower,
                choices=shapes,
                metavar=command.input_name,
                help=", ".join(shapes),
            )
        where = f"a file ending in {', '.join(command.writes)}, or a folder"
        subparser.add_argument("-o", "--out", required=True, help=where)
        subparser.add_argument(
            "--format",
            type=lambda text: text.lower().lstrip("."),
            choices=[ending[1:] for ending in command.writes],
            help=f"of the files written to a folder (default: {command.writes[0][1:]})",
        )
        for option in options.values():
            subparser.add_argument(f"--{option.name.replace('_', '-')}", **_argument(option))
    return parser


def _options(command: Command) -> dict[str, Option]:
    options: dict[str, Option] = {}
    for option in (option for operator in command.operators for option in options_of(operator)):
        options.setdefault(option.name, option)
    return options


def _argument(option: Option) -> dict[str, Any]:
    """Options that are left out are not passed, so the operator's own defaults hold."""
    values = option.default if option.length else [option.default]
    default = " ".join(f"{value:.6g}" if option.kind is float else str(value).lower() for value in values)
    text = option.description + (", in degrees" if option.is_angle else "")
    text += f": {', '.join(option.choices).lower()}" if option.choices else ""
    text += f" (default: {default})" if default else ""
    argument: dict[str, Any] = {"default": argparse.SUPPRESS, "help": text.replace("%", "%%")}
    if option.kind is bool and not option.length:
        return argument | {"action": argparse.BooleanOptionalAction}
    metavar = (
        "CHOICE" if option.choices else "FILE" if option.is_path else "TEXT" if option.kind is str else "N"
    )
    return argument | {"type": _reader(option), "nargs": option.length or None, "metavar": metavar}


def _reader(option: Option) -> Callable[[str], Any]:
    def choice(text: str) -> str:
        for each in option.choices:
            if each.lower() == text.lower().replace("-", "_"):
                return each
        raise argparse.ArgumentTypeError(f"choose from {', '.join(option.choices).lower()}")

    def number(text: str) -> float:
        value, (low, high) = float(text) if option.kind is float else int(text), option.limits
        if not low - 1e-6 * abs(low) <= value <= high + 1e-6 * abs(high):  # the limits are 32-bit
            raise argparse.ArgumentTypeError(f"{text} is not between {low:.6g} and {high:.6g}")
        return math.radians(value) if option.is_angle else value

    if option.kind is not str:
        return number
    return choice if option.choices else (lambda text: str(Path(text).absolute())) if option.is_path else str


class _Batch:
    """Runs the jobs in turn. An output appears only when it is whole, so a run may be stopped at any time."""

    def __init__(self, command: Command, jobs: list[Job], values: dict[str, Any]) -> None:
        self.command, self.jobs, self.values = command, jobs, values
        given = [
            values[name] for name, option in _options(command).items() if option.is_path and name in values
        ]
        self.inputs = {path.resolve() for path in [*(job.source for job in jobs), *map(Path, given)]}
        self.written: set[Path] = set()
        self.is_interrupted = False

    def run(self) -> int:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)
        failures = 0
        for index, job in enumerate(self.jobs):
            try:
                failures += not self._attempt(job, f"[{index + 1}/{len(self.jobs)}]")
            except KeyboardInterrupt:
                return EXIT_INTERRUPTED
        print(f"{len(self.jobs) - failures} converted, {failures} failed", flush=True)
        return EXIT_FAILED if failures else 0

    def _interrupt(self, *_: object) -> None:
        if self.is_interrupted:  # a second signal must not cut the tidying short
            return
        print("\nprimwright: stopped. The files written so far are whole.", file=sys.stderr, flush=True)
        self.is_interrupted = True
        # Blender prints a traceback for an exception that passes through an operator.
        sys.stderr = io.StringIO()
        raise KeyboardInterrupt

    def _attempt(self, job: Job, counter: str) -> bool:
        try:
            lines = self._convert(job)
        except PrimwrightError as error:
            if self.is_interrupted:
                raise KeyboardInterrupt from error
            lines = [f"Error: {error}"]
        errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
        for error_line in errors:
            print(
                f"primwright: {job.source}: {error_line.removeprefix(f'{job.source.name}: ')}",
                file=sys.stderr,
            )
        for line in (line for line in lines if not line.startswith("Error: ")):
            print(f"{counter} {line}", flush=True)
        return not errors

    def _convert(self, job: Job) -> list[str]:
        context, report, failures = models.clear(), Report(), list[str]()
        with making_folder(job.target.parent), replacing(job.target.absolute()) as scratch:
            self.command.convert(Task(context, job.source.absolute(), scratch, self.values, report, failures))
            if self.is_interrupted:  # an operator swallowed it
                raise KeyboardInterrupt
            files = [file.relative_to(scratch.parent) for file in scratch.parent.rglob("*") if file.is_file()]
            targets = {(job.target.parent / file).resolve() for file in files}
            if clash := targets & (self.inputs | {file.resolve() for file in models.files_in_use()}):
                raise FileError(f"writing would overwrite the input {clash.pop()}. Choose another output")
            if clash := targets & self.written:
                raise FileError(f"{clash.pop()} was just written for another input. Rename one of them")
        self.written |= targets
        made = job.target if Path(job.target.name) in files else f"{len(files)} files in {job.target.parent}"
        return [
            f"{job.source} -> {made}",
            *(text for _, text in report.lines),
            *(f"Error: {each}" for each in failures),
        ]
