"""Where the add-on may keep notes of its own. It is apart from `history`, which start-up does not import."""

import os
from pathlib import Path

_given = ""


def give(folder: str) -> None:
    """Blender has one for each installed extension."""
    global _given
    _given = folder


def user_folder() -> Path:
    """Without an installed extension, it is the launcher's cache."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(os.environ.get("PRIMWRIGHT_CACHE") or _given or Path(base) / "primwright")
