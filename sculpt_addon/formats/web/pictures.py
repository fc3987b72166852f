"""Textures: how large each may be, and what it becomes."""

import heapq
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ...errors import FileError, naming
from ...geometry.colors import to_linear, to_srgb
from ...report import Show
from .. import images
from ..jpeg2000 import is_jpeg2000
from ..linkset import textures
from ..linkset.model import Summary
from .scene import Picture

_SMALLEST_HALVED, _LOSSLESS_PIXELS = 64, 64 * 64
_COLOR_QUALITY, _DATA_QUALITY, _ALPHA_QUALITY = 80, 90, 80
_FAINT = 24  # of 255
_MOST_SOFT = 0.2  # of a cut-out's pixels that are not clear, the share that are not solid either
_MOST_WAITING = 4

Size = tuple[int, int]


class Use(NamedTuple):
    """All that a file does with one picture."""

    area: float = 0.0  # the most that one repeat of it covers
    has_alpha: bool = False
    is_data: bool = False
    is_exact: bool = False  # such as a palette, whose pixels are each a part's colour
    is_ground: bool = False

    def with_other(self, other: "Use") -> "Use":
        return Use._make(map(max, self, other))


class Packed(NamedTuple):
    webp: bytes
    color: np.ndarray | None  # linear RGBA, if that is all there is to it
    least_alpha: float
    most_alpha: float
    is_cut_out: bool  # with hardly a pixel between clear and solid


class Packer:
    """Keeps its work, for the files of one export."""

    def __init__(self, longest_side: int, most_pixels: float, summary: Summary) -> None:
        self.longest_side, self.most_pixels, self.summary = longest_side, most_pixels, summary
        self._done: dict[tuple[Picture, Size, Use], Future[Packed]] = {}

    def pack(self, uses: Mapping[Picture, Use], show: Show) -> dict[Picture, Packed]:
        """Those that cannot be read are left out."""
        jobs: dict[Picture, Future[Packed]] = {}
        with ThreadPoolExecutor() as threads:  # decoding holds Python's lock, and encoding does not
            for done, (picture, size) in enumerate(self._sizes(uses).items()):
                show(done / len(uses))
                use = uses[picture]._replace(area=0)
                if (key := (picture, size, use)) not in self._done:
                    try:
                        self._done[key] = threads.submit(_packed, _pixels(picture, size), size, picture, use)
                    except FileError:
                        self._miss(picture)
                        continue
                jobs[picture] = self._done[key]
                for job in [*jobs.values()][-_MOST_WAITING - 1 : -_MOST_WAITING]:
                    job.result()
        return {picture: job.result() for picture, job in jobs.items()}

    def _miss(self, picture: Picture) -> None:
        self.summary.add("Textures that are missing or damaged, left out", picture.name)

    def _sizes(self, uses: Mapping[Picture, Use]) -> dict[Picture, Size]:
        """While there are too many pixels, the picture with the smallest ones in the scene is halved."""
        sizes: dict[Picture, Size] = {}
        for picture, use in uses.items():
            try:
                with naming(picture.name):
                    width, height = images.open_image(picture.data).size
                scale = min(self.longest_side * (1 + use.is_ground) / max(width, height), 1)
                sizes[picture] = max(round(width * scale), 1), max(round(height * scale), 1)
            except FileError:
                self._miss(picture)
        pictures, total = [*sizes], sum(width * height for width, height in sizes.values())
        finest = [(uses[each].area / (sizes[each][0] * sizes[each][1]), n) for n, each in enumerate(pictures)]
        heapq.heapify(finest)
        while finest and total > self.most_pixels:
            area, number = heapq.heappop(finest)
            width, height = sizes[picture := pictures[number]]
            if max(width, height) > _SMALLEST_HALVED and not uses[picture].is_exact:
                sizes[picture] = max(width // 2, 1), max(height // 2, 1)
                total -= width * height - sizes[picture][0] * sizes[picture][1]
                heapq.heappush(finest, (4 * area, number))
        return sizes


def _pixels(picture: Picture, size: Size) -> np.ndarray:
    """(H, W, 3 or 4) uint8, no smaller than `size`."""
    return (
        textures.preview(picture.data, min(size))
        if is_jpeg2000(picture.data)
        else images.texture_pixels(picture.data)
    )


def _packed(pixels: np.ndarray, size: Size, picture: Picture, use: Use) -> Packed:
    if pixels.shape[1::-1] != size:
        pixels = images.resample(pixels, *size)
    if picture.is_times_alpha and pixels.shape[2] == 4:
        lit = to_linear(pixels[..., :3] / 255) * (pixels[..., 3:] / 255)
        pixels = np.rint(to_srgb(lit) * 255).astype(np.uint8)
    alpha = pixels[..., 3] if use.has_alpha and pixels.shape[2] == 4 else np.full(1, 255)
    least, most = int(alpha.min()), int(alpha.max())
    pixels = pixels[..., : 3 + (least < 255)]
    is_plain = (pixels[0] == pixels[0, 0]).all() and (pixels == pixels[0]).all()
    seen = np.count_nonzero(alpha > _FAINT)
    soft = seen - np.count_nonzero(alpha >= 255 - _FAINT)
    is_lossless = use.is_exact or size[0] * size[1] <= _LOSSLESS_PIXELS
    quality = _DATA_QUALITY if use.is_data else _COLOR_QUALITY
    # Exact, because the colours of clear pixels show in a texture's smaller levels.
    webp = images.encode_image(
        pixels,
        "WEBP",
        lossless=is_lossless,
        quality=quality,
        alpha_quality=_ALPHA_QUALITY,
        exact=True,
        method=3,
    )
    return Packed(
        webp,
        np.append(to_linear(pixels[0, 0, :3] / 255), least / 255) if is_plain else None,
        least / 255,
        most / 255,
        least == 0 and bool(soft < _MOST_SOFT * seen),
    )
