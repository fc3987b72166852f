"""Choosing a picture in an operator's options, from where Blender cannot open a second file browser."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from .operators import PICTURE_EXTENSIONS, absolute_path


def picture_field(target: str, name: str) -> Any:
    """A property to draw in place of the path `target`. It lists the pictures at hand, and takes any path."""

    def shown(operator: Any) -> str:
        return Path(getattr(operator, target)).name

    def choose(operator: Any, text: str) -> None:
        if text != shown(operator):
            setattr(operator, target, _pictures(operator).get(text, text))

    def search(operator: Any, context: Context, text: str) -> list[str]:
        return list(_pictures(operator))

    return StringProperty(
        name=name,
        description="Pick a picture from this folder or one that is open in Blender, or paste a path",
        get=shown,
        set=choose,
        search=search,
        options={"HIDDEN", "SKIP_SAVE"},
    )


def _pictures(operator: Any) -> dict[str, str]:
    """Paths by name: those in the folder on show, then those of the open images."""
    space: Any = bpy.context.space_data
    if space and space.type == "FILE_BROWSER":
        folder = absolute_path(space.params.directory.decode(errors="surrogateescape"))
    else:
        folder = absolute_path(operator.filepath).parent
    paths: list[Path] = []
    with suppress(OSError):  # a folder that is gone or locked has nothing to offer
        paths += sorted(path for path in folder.iterdir() if path.suffix.lower() in PICTURE_EXTENSIONS)
    opened = [absolute_path(image.filepath) for image in bpy.data.images if image.filepath]
    found: dict[str, str] = {}
    for path in [*paths, *filter(Path.is_file, opened)]:
        found.setdefault(path.name, str(path))
    return found
