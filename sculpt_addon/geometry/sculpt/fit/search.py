"""The whole fit of one part. No one start suits every shape, so several race and the best is finished."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from ....errors import ShapeError
from ..bake import Box
from ..grid import Grid
from .fields import Field
from .knots import pick_grid
from .matching import Finder, Indexer
from .measure import Error, measure, skew
from .mesh import Mesh, length, unit
from .net import Net, make_net
from .parts import Part
from .quantize import choose_bytes
from .relax import Target, relax
from .remesh import even_copy
from .rings import find_rings
from .starts import starting_fields
from .symmetry import Mirrored, mirror_axis, mirrored

Size = tuple[int, int]  # a map's width and height in pixels
# The maps with 1,024 cells whose lower levels of detail keep to their rows and columns.
FULL_SIZES: tuple[Size, ...] = ((64, 64), (32, 128), (128, 32), (16, 256), (256, 16), (8, 512))
MOST_FOLDED = 0.05  # past this share of its area, a grid is a tangle
_BOLD_UNTIL = 0.6  # the stage
_CLOSE = 3e-4  # an RMS error
_BYTE_NOISE = 1.5e-4  # about what rounding to bytes adds, so that smaller errors are not worth a worse look


class _Round(NamedTuple):
    runners: int
    stages: np.ndarray  # see `relax`
    samples: int
    adds_bold: bool = False  # the leader also runs as a bold runner


_THOROUGH = (
    _Round(4, np.linspace(0, 0.2, 4), 2000),
    _Round(2, np.linspace(0, 0.4, 8), 3000, adds_bold=True),
    _Round(1, np.linspace(0.2, 1, 24), 4000),
)
_QUICK = (_Round(2, np.linspace(0, 0.2, 2), 1500), _Round(1, np.linspace(0.2, 1, 8), 2000))


@dataclass(frozen=True)
class Wishes:
    sizes: Sequence[Size] = FULL_SIZES[:1]  # the best of these is chosen
    stitching: str = "AUTO"
    favor_lods: float = 0.0  # 0 to 1
    is_quick: bool = False  # for a minor part
    symmetry: bool = True  # a symmetrical part gets a symmetrical grid


@dataclass(frozen=True, eq=False)
class Fit:
    grid: Grid
    values: np.ndarray  # (R, C, 3) uint8
    box: Box  # the part's own bounding box
    error: Error
    point_errors: np.ndarray  # (R, C): `error.at_points` over the grid
    source: Finder  # the part, centred and scaled to a diagonal of 1


class _Runner(NamedTuple):
    field: Field
    size: Size
    net: Net
    points: np.ndarray  # (P, 3)
    error: Error
    promise: float  # lower is better
    is_bold: bool = False  # it may fold for a while, which lets lines cross sharp edges and leave limbs

    @property
    def score(self) -> float:
        """Also minds folds, which in a start hardly matter because most of them come out."""
        return (
            (1.1 if self.is_bold else 1)
            * self.promise
            * (1 + 10 * self.error.folded + 100 * max(self.error.folded - 0.006, 0))
        )


def fit_part(part: Part, indexer: Indexer, wishes: Wishes, show: Callable[[float], None]) -> Fit:
    """`show` is called with the share done."""
    box = Box.around(part.mesh.positions)
    source = Mesh((part.mesh.positions - box.center) / length(box.size), part.mesh.triangles)
    half = unit(box.size) / 2
    finder, outline = Finder(source, indexer), even_copy(source)
    axis = mirror_axis(finder) if wishes.symmetry else None
    halves = None if axis is None else mirrored(outline, axis)
    target = Target(finder, halves.mesh if halves else outline, indexer, -half, half, wishes.favor_lods)
    show(0.05)
    runners = _line_up(target, part, wishes, halves, lambda share: show(0.15 + 0.15 * share))
    rounds = _QUICK if wishes.is_quick else _THOROUGH
    winner = _race(target, runners, rounds, lambda share: show(0.3 + 0.6 * share))

    values = choose_bytes(target, winner.net, winner.points, 3 * rounds[-1].samples)
    drawn = Mesh((values / 255 - 0.5) * 2 * half, winner.net.triangles)
    error = measure(target.finder, Finder(drawn, indexer), 4 * rounds[-1].samples)
    if error.folded > MOST_FOLDED:
        raise ShapeError(
            f"the shape is too intricate for one sculpt of this size: {error.folded:.0%} of the best grid is "
            "folded. Cut the mesh into simpler parts, or try another map size"
        )
    # PLANE and CYLINDER draw a closed shape too, since the points on its unjoined edges are equal.
    grid = Grid(*winner.size, winner.field.form.stitching if wishes.stitching == "AUTO" else wishes.stitching)
    point_of = winner.net.point_of
    return Fit(grid, values[point_of], box, error, error.at_points[point_of], target.finder)


def _line_up(
    target: Target, part: Part, wishes: Wishes, halves: Mirrored | None, show: Callable[[float], None]
) -> list[_Runner]:
    """Best first: a grid from every field at the first size, and from the best fields at the others."""
    fields = starting_fields(target.outline, part, wishes.stitching, halves)
    runners: list[_Runner] = []
    for field in fields:
        show(len(runners) / len(fields))
        runners.append(_start(target, field, wishes.sizes[0]))
    leaders = sorted(runners, key=lambda runner: runner.promise)[: 1 if wishes.is_quick else 2]
    runners += [_start(target, leader.field, size) for leader in leaders for size in wishes.sizes[1:]]
    return sorted(runners, key=lambda runner: runner.promise)


def _start(target: Target, field: Field, size: Size) -> _Runner:
    net = make_net(field.form, *size, field.symmetry)
    rings = find_rings(target.outline, field, max(160, 5 * len(net.point_of) // 2))
    points = net.free_points(pick_grid(rings, net.point_of.shape, coarse_first=target.favor_lods > 0))
    return _judge(target, field, size, points, 1500)


def _race(
    target: Target, runners: list[_Runner], rounds: Sequence[_Round], show: Callable[[float], None]
) -> _Runner:
    total = sum((each.runners + each.adds_bold) * len(each.stages) for each in rounds)
    steps = count(1)

    def advance(runner: _Runner, stages: np.ndarray, samples: int) -> _Runner:
        if runner.error.worst < 1e-6 and not target.favor_lods:
            return runner
        points = runner.points
        # A grid that is already close would only be pulled away by the stiff stages.
        earliest = np.interp(runner.error.rms, (_CLOSE, 4 * _CLOSE), (0.8, 0))
        for stage, step in zip(np.maximum(stages, earliest), steps, strict=False):
            may_fold = runner.is_bold and stage < _BOLD_UNTIL
            points = relax(target, runner.net, points, stage, samples, step, may_fold)
            show(step / total)
        moved = _judge(target, runner.field, runner.size, points, samples)._replace(is_bold=runner.is_bold)
        # Scores from so few samples are rough, so only a clear loss is undone.
        return moved if moved.score < 1.15 * runner.score else runner

    for each in rounds:
        runners = runners[: each.runners] + [runners[0]._replace(is_bold=True)] * each.adds_bold
        runners = [advance(runner, each.stages, each.samples) for runner in runners]
        runners.sort(key=lambda runner: runner.score)
    return runners[0]


def _judge(target: Target, field: Field, size: Size, points: np.ndarray, samples: int) -> _Runner:
    """Distance alone would reward folds, overlook a lost tip, and not mind how a texture would lie."""
    net = make_net(field.form, *size, field.symmetry)
    error = measure(target.finder, Finder(Mesh(points, net.triangles), target.indexer), samples)
    notches = points[net.doubtful_quads(points / (target.high - target.low))[:, 1::2]].mean(axis=1)
    worst = length(target.finder.nearest(notches).points - notches).max(initial=error.worst)
    distance = np.hypot(error.rms + 0.03 * worst, _BYTE_NOISE)
    if target.favor_lods:
        coarse = Finder(Mesh(points, net.coarser[0]).compact(), target.indexer)
        distance += 0.3 * target.favor_lods * measure(target.finder, coarse, samples // 2).rms
    blemishes = 5 * error.folded + _awkwardness(points[net.point_of]) + 0.1 * (size[0] != size[1])
    return _Runner(field, size, net, points, error, float(distance * (1 + blemishes)))


def _awkwardness(grid: np.ndarray) -> float:
    """0 for a grid (R, C, 3) of square corners that stands upright, with its ends balanced left and right."""
    first, last = grid[0].mean(axis=0), grid[-1].mean(axis=0)
    is_upright = abs(unit(last - first)[2]) > 0.9
    is_balanced = abs(first[0] + last[0]) < 0.02 and min(abs(first[0]), length((last - first)[1:])) < 0.02
    return 0.7 * skew(grid) + 0.08 * (not is_upright) + 0.2 * (not is_balanced)
