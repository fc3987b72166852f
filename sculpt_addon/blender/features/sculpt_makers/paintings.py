"""Inflate: from a painting to textured sculpt objects."""

from pathlib import Path

import numpy as np
from PIL import ImageOps

from ....formats import images as pictures
from ....formats.files import read_file
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.sculpt.bake import bake_points
from ....geometry.sculpt.makers import inflate
from ....geometry.sculpt.makers.painting import read_painting
from ....geometry.sculpt.makers.projection import project
from ...core import images
from ...model.sculpt.objects import MADE_FROM, new_sculpt
from ...model.types import Object

_WORKING_SIDE = 1024  # also the largest texture that every route uploads


def inflate_painting(
    path: Path,
    map_size: tuple[int, int] | None = None,
    size: float = 1.0,
    thickness: float = 1.0,
    hole: str = "AUTO",
) -> tuple[list[Object], list[str]]:
    """An unlinked sculpt for each painted shape, and warnings. Together they are `size` metres long."""
    painting = read_painting(_read_pixels(path))
    everything = np.vstack(painting.outlines)
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    metres = size / np.ptp(everything, axis=0).max()
    is_open = hole == "OPEN" or (hole == "AUTO" and painting.is_clear)
    objects = []
    for outline, holes in zip(painting.outlines, painting.holes, strict=True):
        rims = (outline - middle) * metres, (holes[0] - middle) * metres if holes and is_open else None
        grid = inflate.choose_grid(*rims, map_size)
        sculpt = bake_points(inflate.inflate(*rims, grid, thickness), grid)
        # From the rounded points, so that the paint stays put when the vertices move to whole bytes.
        places = (sculpt.points() * sculpt.size + sculpt.center)[..., ::2] / metres + middle
        side = _WORKING_SIDE if np.ptp(outline, axis=0).max() > 200 else _WORKING_SIDE // 2
        texture = pictures.encode_image(project(painting.colors, places, grid, side))
        image = images.packed_image(f"{path.stem} Texture", texture)
        image[MADE_FROM] = str(path)
        objects.append(new_sculpt(f"{path.stem} Sculpt", sculpt, faces=[FaceSettings(texture=image.name)]))
    most = max(map(len, painting.holes))
    if is_open and most > 1:
        return objects, ["a sculpt can have one hole, so all but the largest were filled"]
    if most and hole == "AUTO" and not is_open:
        return objects, ["background inside the shape was taken for paint. Set Hole to Open if it is a hole"]
    return objects, []


def _read_pixels(path: Path) -> np.ndarray:
    """(H, W, 4) uint8, upright as a picture viewer shows it, and no larger than is of use."""
    image = pictures.open_image(images.readable(read_file(path, pictures.MAX_FILE_BYTES)))
    with pictures.decoding():
        ImageOps.exif_transpose(image, in_place=True)
    pixels = pictures.rgba_pixels(image)
    shrink = _WORKING_SIDE / max(image.size)
    if shrink >= 1:
        return pixels
    return pictures.resample(pixels, *(max(round(side * shrink), 1) for side in image.size))
