"""Sculpt maps as picture files.

A PNG of ours has a text chunk `primwright` with this JSON, in metres and radians:
{"version": 1, "stitching": "SPHERE", "mirror": false, "invert": false,
 "size": [1, 1, 1], "center": [0, 0, 0], "rotation": [0, 0, 0]}
"""

import json
from typing import Any, NamedTuple

import numpy as np

from ..errors import FileError
from ..geometry.sculpt.sculpt_map import SculptMap, upload_side
from ..geometry.sculpt.stitching import guess_stitching
from . import images, jpeg2000

METADATA_KEY = "primwright"
METADATA_VERSION = 1
STITCHINGS = ("SPHERE", "TORUS", "PLANE", "CYLINDER")
KINDS = {".png": "PNG", ".tga": "TGA"}
_FLAGS = ("mirror", "invert")
_BOX = ("size", "center", "rotation")


class Decoded(NamedTuple):
    sculpt: SculptMap
    guessed: bool  # the stitching was judged from the pixels
    notes: list[str]  # what the user should know about the file
    png: bytes | None  # the file itself, if it is a PNG of just these pixels


def decode_map(data: bytes, stitching: str = "AUTO") -> Decoded:
    """The map that an upload of this picture would give, with our metadata if it has any."""
    whole = jpeg2000.completed(data)
    image = images.open_image(whole)
    pixels = images.rgb_pixels(image)
    notes = [] if whole == data else ["the file is cut short, so the shape is coarser than it was made"]
    size = upload_side(image.width), upload_side(image.height)
    if size != image.size:
        pixels = images.resample(pixels, *size)
        notes.append("{} x {} pixels were scaled to {} x {}, as an upload would".format(*image.size, *size))
    if abs(image.info.get("gamma", 1 / 2.2) - 1 / 2.2) > 0.025:
        notes.append(
            "its gamma tag was ignored, but an upload would apply it. Export it again to drop the tag"
        )
    settings = _read_metadata(image.info[METADATA_KEY]) if METADATA_KEY in image.info else {}
    if settings is None:
        notes.append("its stored stitching and size are damaged, and were ignored")
        settings = {}
    guessed = stitching == "AUTO" and not settings
    if guessed or stitching != "AUTO":
        settings["stitching"] = guess_stitching(pixels) if guessed else stitching
    is_plain = (image.format, image.mode, image.size) == ("PNG", "RGB", size)
    return Decoded(SculptMap(pixels, **settings), guessed, notes, data if is_plain else None)


def _read_metadata(text: str) -> dict[str, Any] | None:
    try:
        stored = json.loads(text)
        box = np.array([stored[name] for name in _BOX], float).reshape(3, 3)
        flags = {name: stored[name] is True for name in _FLAGS}
        is_sound = stored["stitching"] in STITCHINGS and (box[0] > 0).all() and np.abs(box).max() < 1e9
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return None
    vectors = dict(zip(_BOX, map(tuple, box.tolist()), strict=True))
    return {"stitching": stored["stitching"], **flags, **vectors} if is_sound else None


def encode_map(sculpt: SculptMap, suffix: str = ".png", alpha: np.ndarray | None = None) -> bytes:
    """A PNG, with our metadata and no colour tags, or a TGA. `alpha` is (H, W) uint8."""
    if suffix.lower() not in KINDS:
        raise FileError("a sculpt map is written as PNG or TGA. End the name in .png or .tga")
    fields = {name: getattr(sculpt, name) for name in ("stitching", *_FLAGS, *_BOX)}
    metadata = json.dumps({"version": METADATA_VERSION, **fields})
    pixels = sculpt.pixels if alpha is None else np.dstack([sculpt.pixels, alpha])
    return images.encode_image(pixels, KINDS[suffix.lower()], {METADATA_KEY: metadata})
