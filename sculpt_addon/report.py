"""What a piece of work has to tell the user. Operators and the command line each show it in their own way."""

from collections.abc import Callable
from typing import Any, Literal

Show = Callable[[float], None]  # is told the share of some work that is done, from 0 to 1


def within(show: Show, start: float, span: float) -> Show:
    """For a step that takes up `span` of the work, from `start` on."""
    return lambda share: show(start + span * share)


class Report:
    def __init__(self) -> None:
        self.lines: list[tuple[Literal["INFO", "WARNING"], str]] = []
        self.figures: dict[str, Any] = {}  # for scripts: numbers and names that the lines also give

    def info(self, *lines: str) -> None:
        self.lines += [("INFO", line) for line in lines]

    def warn(self, *lines: str) -> None:
        self.lines += [("WARNING", line) for line in lines]

    def add(self, kind: str, **figures: object) -> None:
        """The figures of one of several things of a kind."""
        self.figures.setdefault(kind, []).append(figures)

    def texts(self, level: str) -> list[str]:
        return [text for each, text in self.lines if each == level]
