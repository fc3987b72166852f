"""Finding the painted shapes in a picture. Pixel (x, y) covers the unit square from (x, y), y up."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ....errors import LimitError, ShapeError
from .. import polygons

MAX_SHAPES = 16
_SPECK = 0.03  # a patch smaller than this share of the largest is dirt
_LEAST_HOLE, _MOST_HOLE = 0.015, 0.8  # as shares of the shape
_LEAST_PIXELS = 24
_LEAST_CONTRAST = 8  # in bytes
_PLAIN = 40  # bytes by which a plain background may vary
_NOTHING = "no painted shape was found. Paint one that stands out from a clear or plain background"


@dataclass(frozen=True, eq=False)
class Painting:
    outlines: list[np.ndarray]  # each (N, 2) in pixels and anticlockwise, the largest first
    holes: list[list[np.ndarray]]  # the same for the patches of background inside each outline
    colors: np.ndarray  # (H, W, 3) float, 0 to 255, with the paint spread over the background
    is_clear: bool  # the background is transparent


def read_painting(pixels: np.ndarray) -> Painting:
    """From (H, W, 4) uint8."""
    is_clear = bool((_border(pixels[..., 3]) < 128).mean() > 0.1)
    strength, floor = (pixels[..., 3].astype(np.float32), 0.0) if is_clear else _contrast(pixels[..., :3])
    strength, floor = _box(strength, 1, np.add) / 9, max(floor, _LEAST_CONTRAST)
    if not (strength > floor).any():
        raise ShapeError(_NOTHING)
    is_paint = strength > max(floor, 0.1 * np.percentile(strength[strength > floor], 90))
    is_faint = strength < 0.5 * _box(strength, 3, np.maximum)

    rough = _outlines(is_paint)
    mask = _trimmed(_fill(rough, strength.shape), is_faint)
    hair = round(np.ptp(rough[0], axis=0).max() / 350)
    outlines = _outlines(_box(_box(mask, hair, np.minimum), hair, np.maximum))
    if len(outlines) > MAX_SHAPES:
        raise LimitError(f"it has {len(outlines)} shapes, and the limit is {MAX_SHAPES}. Split the picture")

    mask, solid = _fill(outlines, mask.shape), _trimmed(is_paint, is_faint)
    pure = _box(mask & solid, 1, np.minimum) if is_clear else _box(mask, 2, np.minimum)
    colors = _spread_colors(pixels[..., :3].astype(np.float32), pure if pure.any() else mask)
    gaps = sorted((loop[::-1] for loop in _trace(solid)), key=polygons.area, reverse=True)
    holes = [_holes(outline, gaps) for outline in outlines]
    return Painting([_smoothed(outline) for outline in outlines], holes, colors, is_clear)


def _trimmed(mask: np.ndarray, is_faint: np.ndarray) -> np.ndarray:
    """Anti-aliasing and compression smear an edge. It lies where the paint has half its strength."""
    for _ in range(3):
        mask = mask & (~is_faint | _box(mask, 1, np.minimum))
    return mask


def _holes(outline: np.ndarray, gaps: list[np.ndarray]) -> list[np.ndarray]:
    """Gaps that take up nearly all of the shape are the inside of a line drawing, and no holes."""
    whole = polygons.area(outline)
    large = takewhile(lambda gap: polygons.area(gap) > max(_LEAST_HOLE * whole, _LEAST_PIXELS), gaps)
    inside = [gap for gap in large if polygons.contains(outline, gap[:: 1 + len(gap) // 16] + 1e-3).all()]
    return [_smoothed(gap) for gap in inside] if sum(map(polygons.area, inside)) < _MOST_HOLE * whole else []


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
        (x, y), following = loop.astype(np.int64).T, np.roll(loop[:, 1], -1).astype(np.int64)
        np.add.at(entering, (np.minimum(y, following), x), y - following)
    return entering.cumsum(axis=1)[:-1, :-1] > 0


def _smoothed(loop: np.ndarray) -> np.ndarray:
    """Without the pixels' staircase, and with at most about 1,500 points."""
    width = max(1.2, len(loop) / 1100)
    spectrum = np.fft.fft(loop @ [1, 1j]) * np.exp(-2 * (np.pi * width * np.fft.fftfreq(len(loop))) ** 2)
    smooth = np.fft.ifft(spectrum)[:: 1 + len(loop) // 1500]
    return np.stack([smooth.real, smooth.imag], axis=1)


def _spread_colors(colors: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Keep `colors` where `known` (H, W) holds, and take the rest from ever coarser averages of those."""
    height, width = known.shape
    if known.all():
        return colors
    weighted = np.dstack([colors * known[..., None], known]).astype(np.float32)
    for _ in range(2):  # halve each side; the sums overlap, so that paint reaches past the edge of its block
        weighted = np.pad(weighted, ((1, 2 + len(weighted) % 2), (0, 0), (0, 0)))
        weighted = (weighted[:-3:2] + weighted[1:-2:2] + weighted[2:-1:2] + weighted[3::2]).swapaxes(0, 1)
    coarse = _spread_colors(weighted[..., :3] / np.maximum(weighted[..., 3:], 1), weighted[..., 3] > 0)
    return np.where(known[..., None], colors, coarse.repeat(2, axis=0).repeat(2, axis=1)[:height, :width])
