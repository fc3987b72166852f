"""What a live mesh remembers, and the kinds of live mesh."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
from bpy.props import BoolProperty, StringProperty


class LiveState(bpy.types.PropertyGroup):
    fingerprint: StringProperty(description="A checksum of the mesh as it was last built")
    stopped: StringProperty(description="Why the mesh does not show its settings; empty if it does")
    is_shared: BoolProperty(description="An import gave this mesh to several objects that were alike")


class Generator(NamedTuple):
    """A kind of live mesh. Its feature calls `add` when it starts and `remove` when it stops."""

    noun: str
    owns: Callable[[Any], bool]
    rebuild: Callable[[Any], object]  # passes the mesh's settings to `build.show`
    forget: Callable[[Any], None]  # makes it an ordinary mesh
    normals: Callable[[Any], Any] | None = (
        None  # (L, 3) for planar mapping, if Blender's are not the viewer's
    )

    def add(self) -> None:
        _GENERATORS.append(self)

    def remove(self) -> None:
        _GENERATORS.remove(self)


_GENERATORS: list[Generator] = []
LISTENERS: list[
    Callable[[Any], None]
] = []  # each is given a mesh whose shape or faces have just been changed


def announce(mesh: Any) -> None:
    for listener in LISTENERS:
        listener(mesh)


def generator_of(data: Any) -> Generator | None:
    """For any object's data."""
    if not isinstance(data, bpy.types.Mesh):
        return None
    return next((generator for generator in _GENERATORS if generator.owns(data)), None)


def is_local(block: bpy.types.ID) -> bool:
    """Whether changes to the data-block are saved with this file."""
    return block.library is None and block.override_library is None
