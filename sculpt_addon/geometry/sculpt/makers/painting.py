"""Finding the painted shapes in a picture. Pixel (x, y) covers the unit square from (x, y), y up."""

from dataclasses import dataclass

import numpy as np

from ....errors import LimitError, ShapeError
from . import polygons

MAX_SHAPES = 16
_SPECK = 0.03  # a patch smaller than this share of the largest is dirt
_LEAST_PIXELS = 24
_LEAST_CONTRAST = 8  # in bytes
_PLAIN = 40  # bytes by which a plain background may vary
_NOTHING = "no painted shape was found. Paint one that stands out from a clear or plain background"


@dataclass(frozen=True, eq=False)
class Painting:
    outlines: list[np.ndarray]  # each (N, 2) in pixels and anticlockwise, the largest first
    colors: np.ndarray  # (H, W, 3) float, 0 to 255, with the paint spread over the background
    has_holes: bool  # clear holes were filled


def read_painting(pixels: np.ndarray) -> Painting:
    """From (H, W, 4) uint8. Whatever a shape encloses is part of it."""
    is_clear = (_border(pixels[..., 3]) < 128).mean() > 0.1
    strength, floor = (pixels[..., 3].astype(np.float32), 0.0) if is_clear else _contrast(pixels[..., :3])
    strength = _box(strength, 1, np.add) / 9
    painted = strength[strength > max(floor, _LEAST_CONTRAST)]
    if painted.size == 0:
        raise ShapeError(_NOTHING)
    rough = _outlines(strength > max(floor, _LEAST_CONTRAST, 0.1 * np.percentile(painted, 90)))
    mask = _fill(rough, strength.shape)

    # Anti-aliasing and compression smear an edge. It lies where the paint has half its strength.
    is_faint = strength < 0.5 * _box(strength, 3, np.maximum)
    for _ in range(3):
        mask &= ~is_faint | _box(mask, 1, np.minimum)
    hair = round(np.ptp(rough[0], axis=0).max() / 250)
    outlines = _outlines(_box(_box(mask, hair, np.minimum), hair, np.maximum))
    if len(outlines) > MAX_SHAPES:
        raise LimitError(f"it has {len(outlines)} shapes, and the limit is {MAX_SHAPES}. Split the picture")

    mask = _fill(outlines, mask.shape)
    is_gap = mask & (strength < _LEAST_CONTRAST) & is_clear
    pure = _box(mask & ~is_gap, 1 if is_clear else 2, np.minimum)
    colors = _spread_colors(
        pixels[..., :3].astype(np.float32), (pure if pure.any() else mask).astype(np.float32)
    )
    return Painting(
        [_smoothed(outline) for outline in outlines], colors, bool(is_gap.sum() > 0.01 * mask.sum())
    )


def _border(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def _contrast(colors: np.ndarray) -> tuple[np.ndarray, float]:
    """(H, W) how far each pixel is from the background's colour, and how far the background itself strays."""
    border = _border(colors).astype(np.float32)
    candidates = border[:: 1 + len(border) // 200]
    votes = np.abs(border - candidates[:, None]).max(axis=2) < _PLAIN
    if votes.mean(axis=1).max() < 0.4:
        raise ShapeError("the background is neither clear nor one plain colour. Erase it round the shape")
    is_background = votes[np.argmax(votes.sum(axis=1))]
    differences = np.abs(colors - np.median(border[is_background], axis=0))
    strength = np.maximum.reduce(list(np.moveaxis(differences, 2, 0)))
    return strength, 1.5 * float(np.percentile(_border(strength)[is_background], 90))


def _box(values: np.ndarray, radius: int, combine: np.ufunc) -> np.ndarray:
    """Each pixel combined with the others in the square round it."""
    for _ in range(2):
        padded = np.pad(values, ((radius, radius), (0, 0)), mode="edge")
        values = combine.reduce([padded[shift : shift + len(values)] for shift in range(2 * radius + 1)]).T
    return values


def _outlines(mask: np.ndarray) -> list[np.ndarray]:
    """The outer edges of the patches that are neither specks nor inside another, the largest first."""
    loops = sorted(_trace(mask), key=polygons.area, reverse=True)
    if not loops or polygons.area(loops[0]) < _LEAST_PIXELS:
        raise ShapeError(_NOTHING)
    least = max(_SPECK * polygons.area(loops[0]), _LEAST_PIXELS)
    kept: list[np.ndarray] = []
    for loop in loops:
        if polygons.area(loop) < least or len(kept) > 10 * MAX_SHAPES:
            break
        if not any(polygons.contains(outer, loop[:2].mean(axis=0) + 1e-3) for outer in kept):
            kept.append(loop)
    return kept


def _trace(mask: np.ndarray) -> list[np.ndarray]:
    """Every long enough loop of pixel edges that has paint on its left."""
    padded = np.pad(mask, 1)
    width = padded.shape[1]
    # The pixels round each pixel corner, anticlockwise from the upper right.
    around = [np.roll(padded, shift, axis=(0, 1)).ravel() for shift in ((0, 0), (0, 1), (1, 1), (1, 0))]
    steps = (1, width, -1, -width)
    waiting = {
        (corner, way)
        for way in range(4)
        for corner in np.flatnonzero(around[way] & ~around[way - 1]).tolist()
    }
    loops = []
    for corner, way in sorted(waiting):
        loop = []
        while (corner, way) in waiting:
            waiting.remove((corner, way))
            loop.append(corner)
            corner += steps[way]
            # Turning right where it can keeps pixels that touch at a corner in one patch.
            way = (way - 1 if around[way - 1][corner] else way if around[way][corner] else way + 1) % 4
        if len(loop) ** 2 >= 16 * _LEAST_PIXELS:
            loops.append(np.stack(np.divmod(loop, width)[::-1], axis=1) - 1.0)
    return loops


def _fill(loops: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    """The mask of what loops of pixel edges enclose."""
    entering = np.zeros((shape[0] + 1, shape[1] + 1), np.int16)
    for loop in loops:
        (x, y), following = loop.astype(int).T, np.roll(loop[:, 1], -1).astype(int)
        np.add.at(entering, (np.minimum(y, following), x), y - following)
    return entering.cumsum(axis=1)[:-1, :-1] > 0


def _smoothed(loop: np.ndarray) -> np.ndarray:
    """Without the pixels' staircase, and with at most about 1,500 points."""
    width = max(1.2, len(loop) / 700)
    spectrum = np.fft.fft(loop @ [1, 1j]) * np.exp(-2 * (np.pi * width * np.fft.fftfreq(len(loop))) ** 2)
    smooth = np.fft.ifft(spectrum)[:: 1 + len(loop) // 1500]
    return np.stack([smooth.real, smooth.imag], axis=1)


def _spread_colors(colors: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Keep `colors` where `known` (H, W) is 1, and take the rest from ever coarser averages of those."""
    height, width = known.shape
    if known.all() or known.size == 1:
        return colors
    weighted = np.dstack([colors * known[..., None], known])
    weighted = np.pad(weighted, ((0, height % 2), (0, width % 2), (0, 0)))
    sums = weighted[::2, ::2] + weighted[1::2, ::2] + weighted[::2, 1::2] + weighted[1::2, 1::2]
    coarse = _spread_colors(sums[..., :3] / np.maximum(sums[..., 3:], 1), np.minimum(sums[..., 3], 1))
    return np.where(known[..., None] > 0, colors, coarse.repeat(2, axis=0).repeat(2, axis=1)[:height, :width])
