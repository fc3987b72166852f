"""The whole fit of one part. No one start suits every shape, so several race and the best is finished."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from ...nearest import Indexer
from ...vectors import length, unit
from ..bake import Box
from ..grid import Grid
from .fields import Field
from .knots import pick_grid
from .matching import Finder
from .measure import Error, measure, skew
from .mesh import Mesh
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
_TRIAL = (_Round(2, np.linspace(0, 0.3, 2), 1500), _Round(1, np.linspace(0.4, 0.8, 3), 2000))
_QUICK = (_Round(2, np.linspace(0, 0.2, 2), 1500), _Round(1, np.linspace(0.2, 1, 8), 2000))


@dataclass(frozen=True)
class Wishes:
    sizes: Sequence[Size] = FULL_SIZES[:1]  # the best of these is chosen
    stitching: str = "AUTO"
    favor_lods: float = 0.0  # 0 to 1
    is_quick: bool = False  # for a minor part
    symmetry: bool = True  # a symmetrical part gets a symmetrical grid
    has_twin: bool = False  # its mirror image will be drawn too


@dataclass(frozen=True, eq=False)
class Fit:
    grid: Grid
    values: np.ndarray  # (R, C, 3) uint8
    box: Box  # the part's own bounding box
    error: Error  # its `at_points` are (R, C)
    area: float  # of the part
    is_symmetrical: bool
    source: Finder  # the part, centred, scaled to a diagonal of 1 and multiplied by `signs`
    signs: np.ndarray  # (3,)

    def moved(self, signs: np.ndarray, shift: np.ndarray) -> "Fit":
        """With each point p at p * signs + shift, and still facing outward."""
        way = int(signs.prod())
        corners = np.array([self.box.low, self.box.high]) * signs + shift
        return replace(
            self,
            values=np.where(signs < 0, 255 - self.values, self.values)[:, ::way],
            box=Box(corners.min(axis=0), corners.max(axis=0)),
            error=self.error._replace(at_points=self.error.at_points[:, ::way]),
            signs=self.signs * signs,
        )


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


class Working(NamedTuple):
    """A part, centred and scaled to a diagonal of 1."""

    box: Box  # its own bounding box
    finder: Finder
    outline: Mesh  # its even copy
    halves: Mirrored | None  # the same, if it is symmetrical

    @classmethod
    def of(cls, part: Part, indexer: Indexer, symmetry: bool) -> "Working":
        box = Box.around(part.mesh.positions)
        source = Mesh((part.mesh.positions - box.center) / length(box.size), part.mesh.triangles)
        finder, outline = Finder(source, indexer), even_copy(source)
        axis = mirror_axis(finder) if symmetry else None
        halves = None if axis is None else mirrored(outline, axis)
        return cls(box, finder, halves.mesh if halves else outline, halves)

    @property
    def axis(self) -> int | None:
        return self.halves.axis if self.halves else None

    def restored(self, mesh: Mesh) -> Mesh:
        return Mesh(mesh.positions * length(self.box.size) + self.box.center, mesh.triangles)


class Search:
    """The starts for one part's grid. It can guess how close they will come, or run the race."""

    def __init__(self, part: Part, indexer: Indexer, wishes: Wishes, show: Callable[[float], None]) -> None:
        self.work = work = Working.of(part, indexer, wishes.symmetry)
        half = unit(work.box.size) / 2
        self._wishes, self._area = wishes, float(part.mesh.areas.sum())
        self._target = Target(work.finder, work.outline, indexer, -half, half, wishes.favor_lods)
        show(0.2)
        self._runners = _line_up(self._target, part, wishes, work.halves, lambda share: show(0.5 + share / 2))
        self._trial: _Runner | None = None

    def _tried(self, show: Callable[[float], None]) -> _Runner:
        self._trial = self._trial or _race(self._target, self._runners, _TRIAL, show)
        return self._trial

    def loss(self, show: Callable[[float], None]) -> float:
        """About the squared error, summed over the part's area. A lost feature and folds count too."""
        error = self._tried(show).error
        distance = (error.rms + 0.1 * error.worst) * (1 + 10 * error.folded) * length(self.work.box.size)
        return float(distance**2 * self._area)

    def needs(self) -> np.ndarray:
        """(V,): how many of the grid's cells each vertex of the even copy deserves, in any unit."""
        trial, outline = self._tried(lambda share: None), self.work.outline
        grid = Finder(Mesh(trial.points, trial.net.triangles), self._target.indexer)
        gaps = length(grid.nearest(outline.positions).points - outline.positions)
        return outline.vertex_areas * (gaps + 0.1 * trial.error.rms + 1e-9)

    def finish(self, diagonal: float, show: Callable[[float], None]) -> list[Fit]:
        """The fit, with its error as shares of `diagonal`. Then, if it differs, that for a mirror image."""
        target, box, wishes = self._target, self.work.box, self._wishes
        rounds = _QUICK if wishes.is_quick else _THOROUGH
        winner = _race(target, self._runners, rounds, lambda share: show(0.85 * share))
        values = choose_bytes(target, winner.net, winner.points, 3 * rounds[-1].samples)
        points = (values / 255 - 0.5) * (target.high - target.low)
        # PLANE and CYLINDER draw a closed shape too, since the points on its unjoined edges are equal.
        stitching = winner.field.form.stitching if wishes.stitching == "AUTO" else wishes.stitching
        grid, point_of, scale = (
            Grid(*winner.size, stitching),
            winner.net.point_of,
            length(box.size) / diagonal,
        )
        fits = []
        for triangles in np.split(winner.net.triangles, 1 + winner.net.has_twin):
            show(0.95)
            error = measure(
                target.finder, Finder(Mesh(points, triangles), target.indexer), 4 * rounds[-1].samples
            )
            error = Error(
                error.rms * scale, error.worst * scale, error.folded, error.at_points[point_of] * scale
            )
            is_symmetrical = winner.field.symmetry is not None
            fits.append(
                Fit(grid, values[point_of], box, error, self._area, is_symmetrical, target.finder, np.ones(3))
            )
        return fits


def _line_up(
    target: Target, part: Part, wishes: Wishes, halves: Mirrored | None, show: Callable[[float], None]
) -> list[_Runner]:
    """Best first: a grid from every field at the first size, and from the best fields at the others."""
    fields = starting_fields(target.outline, part, wishes.stitching, halves)
    runners: list[_Runner] = []
    for field in fields:
        show(len(runners) / len(fields))
        runners.append(_start(target, field, wishes.sizes[0], wishes.has_twin))
    leaders = sorted(runners, key=lambda runner: runner.promise)[: 1 if wishes.is_quick else 2]
    runners += [
        _start(target, leader.field, size, wishes.has_twin) for leader in leaders for size in wishes.sizes[1:]
    ]
    return sorted(runners, key=lambda runner: runner.promise)


def _start(target: Target, field: Field, size: Size, has_twin: bool) -> _Runner:
    net = make_net(field.form, *size, field.symmetry, has_twin and not field.symmetry)
    rings = find_rings(target.outline, field, max(160, 5 * len(net.point_of) // 2))
    points = net.free_points(pick_grid(rings, net.point_of.shape, coarse_first=target.favor_lods > 0))
    return _judge(target, field, size, net, points, 1500)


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
        moved = _judge(target, runner.field, runner.size, runner.net, points, samples)._replace(
            is_bold=runner.is_bold
        )
        # Scores from so few samples are rough, so only a clear loss is undone.
        return moved if moved.score < 1.15 * runner.score else runner

    for each in rounds:
        runners = runners[: each.runners] + [runners[0]._replace(is_bold=True)] * each.adds_bold
        runners = [advance(runner, each.stages, each.samples) for runner in runners]
        runners.sort(key=lambda runner: runner.score)
    return runners[0]


def _judge(target: Target, field: Field, size: Size, net: Net, points: np.ndarray, samples: int) -> _Runner:
    """Distance alone would reward folds, overlook a lost tip, and not mind how a texture would lie."""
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
