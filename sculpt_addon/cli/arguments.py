"""The commands' arguments. Most are the operators' own properties."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..blender.features.batch.operators import Option, options_of
from .commands import COMMANDS, Command

_MOST_JOBS = 64


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="primwright",
        description="Second Life prims, sculpt maps, terrain and face maps, converted by Blender.",
        epilog="`primwright COMMAND --help` lists a command's options.",
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.summary, description=command.summary)
        options = command_options(command)
        if command.reads:
            subparser.add_argument(
                "inputs",
                nargs="+",
                metavar=command.input_name,
                help="files, folders or patterns such as *.png",
            )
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
        _add_batch_options(subparser)
        for option in options.values():
            subparser.add_argument(f"--{option.name.replace('_', '-')}", **_argument(option))
    return parser


def _add_batch_options(parser: argparse.ArgumentParser) -> None:
    def count(text: str) -> int:
        if not 1 <= int(text) <= _MOST_JOBS:
            raise argparse.ArgumentTypeError(f"{text} is not between 1 and {_MOST_JOBS}")
        return int(text)

    parser.add_argument(
        "--jobs", type=count, default=1, metavar="N", help="convert this many inputs side by side"
    )
    for name, text in (
        ("json", "print a line of JSON for each input, with its outputs, figures and warnings"),
        (
            "skip-unchanged",
            "leave an input alone if it, the options and its outputs are as an earlier run left them",
        ),
        ("overwrite", "also replace files that no earlier run wrote. An input is never replaced"),
    ):
        parser.add_argument(f"--{name}", action="store_true", help=text)


def command_options(command: Command) -> dict[str, Option]:
    options: dict[str, Option] = {}
    for operator in command.operators:
        for option in options_of(operator):
            name = command.renamed.get((operator, option.name), option.name)
            if name not in command.withheld:
                options.setdefault(name, option._replace(name=name))
    return options


def _argument(option: Option) -> dict[str, Any]:
    """Options that are left out are not passed, so the operator's own defaults hold."""
    values = option.default if option.length else [option.default]
    default = " ".join(f"{value:.6g}" if option.kind is float else str(value).lower() for value in values)
    text = option.description + (", in degrees" if option.is_angle else "")
    text += f": {', '.join(option.choices).lower()}" if option.choices else ""
    default = "true, except for a .blend" if option.name == "linked" else default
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
