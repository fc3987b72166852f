"""A plain, slow reading of sculpt maps that shares no code with the add-on, and maps to try it on."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

DATA = Path(__file__).parent / "data"
MAPS = DATA / "sculpt-maps"
STITCHINGS = ["SPHERE", "TORUS", "PLANE", "CYLINDER"]


@cache
def reference_grids():
    cases = json.loads((DATA / "sculpt-grids.json").read_text())["cases"]
    return {(case["width"], case["height"], case["lod"]): case for case in cases}


def load(path):
    return np.asarray(Image.open(path).convert("RGBA"))[::-1, :, :3]


def save(pixels, path, **options):
    Image.fromarray(np.ascontiguousarray(pixels[::-1])).save(path, **options)
    return path


def viewer_bytes(pixels, stitching, lod="HIGH"):
    """(R, C, 3), by the viewer's own table of the pixels that it reads."""
    height, width = pixels.shape[:2]
    case = reference_grids()[width, height, lod]
    rows, columns = list(case["pixel_rows"]), list(case["pixel_columns"])
    if stitching != "PLANE":
        columns[-1] = 0
    if stitching == "TORUS":
        rows[-1] = 0
    values = pixels[np.ix_(rows, columns)].astype(int)
    if stitching == "SPHERE":
        values[0], values[-1] = pixels[0, width // 2], pixels[-1, width // 2]
    return values


def viewer_points(path, stitching, lod="HIGH"):
    """(R, C, 3) in metres, by the size and centre in the file's metadata."""
    stored = json.loads(Image.open(path).info["primwright"])
    return (viewer_bytes(load(path), stitching, lod) / 255 - 0.5) * stored["size"] + stored["center"]


def volume(points):
    """Enclosed by the viewer's triangles; negative if they face inward."""
    a, b, k, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return float(np.sum(np.cross(a, k) * d + np.cross(a, b) * k) / 6)


def farthest(points, others):
    """The largest distance from one of `points` to the nearest of `others`, on the worst axis."""
    points, others = (
        np.unique(np.reshape(each, (-1, np.shape(each)[-1])), axis=0) for each in (points, others)
    )
    return max(
        np.abs(chunk[:, None] - others).max(axis=2).min(axis=1).max() for chunk in np.array_split(points, 4)
    )
