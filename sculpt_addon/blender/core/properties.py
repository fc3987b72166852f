"""Declaring properties from tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

Control = partial[Any]  # call it, with any further options, to declare the property


class Options(Protocol):
    """An operator's properties, which the command line fills in too."""

    def __getattr__(self, name: str) -> Any: ...
    def is_property_set(self, name: str, /) -> bool: ...


def control(kind: Callable[..., Any], name: str, description: str, **options: object) -> Control:
    return partial(kind, name=name, description=description, **options)


def mixin(properties: Mapping[str, object]) -> Any:
    """A base class that gives these properties to an operator or a property group."""
    return type("Properties", (), {"__annotations__": dict(properties)})


@contextmanager
def set_for_now(owners: Iterable[Any], name: str, value: object) -> Iterator[None]:
    """After the block, each has its own value again."""
    with ExitStack() as restore:
        for owner in owners:
            restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield
