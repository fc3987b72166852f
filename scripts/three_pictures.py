"""Pictures of glTF files as plain three.js draws them, in headless Chromium."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from scripts import viewer

View = Mapping[str, Any]  # as viewer/test/photograph.js takes it
_VISIBLE = 32  # of 255


class Drawing(NamedTuple):
    pictures: np.ndarray  # (views, height, width, 3)
    calls: int
    triangles: int


def draw(jobs: Mapping[Path, Sequence[View]], size: tuple[int, int] = (640, 400)) -> dict[Path, Drawing]:
    viewer.install_packages()
    request = {"jobs": [{"file": str(file), "views": views} for file, views in jobs.items()], "size": size}
    counts = json.loads(
        viewer.run_tool("node", "test/photograph.js", shutil.which("chromium"), json.dumps(request))
    )
    return {
        file: Drawing(
            np.array([Image.open(f"{file}.{n}.png").convert("RGB") for n in range(len(views))]), **each
        )
        for (file, views), each in zip(jobs.items(), counts, strict=True)
    }


def share_changed(first: Drawing, second: Drawing) -> np.ndarray:
    """For each view, the share of the pixels that plainly differ."""
    return (np.abs(first.pictures.astype(int) - second.pictures).max(axis=3) > _VISIBLE).mean(axis=(1, 2))
