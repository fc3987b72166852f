"""Spending a number of sculpts on a mesh's parts.

The largest parts get their own. The others are merged into those that they touch, or else dropped. What is
left over is spent on cutting up whichever piece has the most error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from ....errors import ShapeError
from ....report import Show, within
from ...vectors import length
from ..bake import Box
from .dividing import Image, Piece, closer_cuts, sculpt_count, simple_pieces
from .matching import Finder
from .merging import merged, within_reach
from .mesh import Mesh
from .parts import MAX_PARTS, Part, obstacle
from .search import MOST_FOLDED, Fit, Search, Wishes
from .symmetry import lies_on, mirror_signs
from .tools import Tools

_MINOR = 0.1  # a part with less of the area than this is fitted quickly
_ALIKE = 0.01  # parts whose areas are this close, such as two eyes, are kept or given up together
_RESCUES = 2  # with no budget
_MOST_MERGES = 6  # tries for each host
_TRIALS, _LEAST_TRIALS = 9, 3  # of cuts: shared among the spare sculpts, and for each
_CLOSE_ENOUGH = 2e-4  # an RMS error, as a share of the whole diagonal, that is worth no further sculpt
_SLIGHT = 0.1  # nor is a piece with this share of the squared error of one that no cut helps
_DOWN_THE_MIDDLE = 1.5  # counts against a cut along the mirror's plane, where a seam shows most
_HAIR = 4e-5  # of a part's diagonal. Its pieces are set this far apart, so that flat faces do not coincide
_WORTHWHILE = 0.85  # the most that a cut may leave of a piece's squared error


@dataclass
class Outcome:
    fits: list[Fit] = field(default_factory=list)  # the largest first
    merged: int = 0  # parts
    dropped: list[Part] = field(default_factory=list)


@dataclass(eq=False)
class _Entry:
    piece: Piece
    origin: Part  # what it was cut from, or itself
    is_minor: bool = False
    search: Search | None = None
    is_settled: bool = False  # no cut helps it


def fit_parts(parts: Sequence[Part], budget: int, wishes: Wishes, tools: Tools, show: Show) -> Outcome:
    """`parts` come largest first. With a `budget` of 0 all are kept, and cut only as they must be."""
    outcome = Outcome()
    kept = _choose_parts(parts, budget, wishes, tools, outcome, lambda: show(0))
    whole_area = sum(part.mesh.areas.sum() for part in kept)
    entries = [
        _Entry(piece, part, part.mesh.areas.sum() < _MINOR * whole_area)
        for part, pieces in kept.items()
        for piece in pieces
    ]
    entries = _share_alike(entries, tools)
    spare = budget - sculpt_count([entry.piece for entry in entries])
    cutting = 0.6 * spare / (spare + len(entries) / 2) if spare > 0 else 0
    if cutting:
        diagonal = _diagonal([*kept])
        _spend(entries, spare, _CLOSE_ENOUGH * diagonal, wishes, tools, within(show, 0, cutting))

    lengths = np.array([0.3 if entry.is_minor else 1 for entry in entries])
    spans = (1 - cutting) * lengths / lengths.sum()
    for entry, span, end in zip(entries, spans, cutting + np.cumsum(spans), strict=True):
        diagonal = _diagonal([entry.origin])
        rescues = 0 if budget else _RESCUES
        for fit in _finish(entry, diagonal, rescues, wishes, tools, within(show, end - span, span)):
            hairs = (len(outcome.fits) % 5 - 2) * (fit.area != entry.origin.mesh.areas.sum())
            outcome.fits.append(fit.moved(np.ones(3), np.full(3, hairs * _HAIR * diagonal)))
    if len(outcome.fits) > MAX_PARTS:
        raise ShapeError(f"it takes more than the {MAX_PARTS} sculpts that a linkset holds. Set Max Sculpts")
    outcome.fits.sort(key=lambda fit: -round(fit.area / whole_area, 6))
    return outcome


def _diagonal(parts: Sequence[Part]) -> float:
    return float(length(Box.around(np.concatenate([part.mesh.positions for part in parts])).size))


def _choose_parts(
    parts: Sequence[Part],
    budget: int,
    wishes: Wishes,
    tools: Tools,
    outcome: Outcome,
    pause: Callable[[], None],
) -> dict[Part, list[Piece]]:
    """The parts that get sculpts, with what was merged into them, and their pieces."""
    kept: dict[Part, list[Piece]] = {}

    def room() -> int:
        return (budget or MAX_PARTS) - sum(map(sculpt_count, kept.values()))

    def divided(part: Part, most: int) -> list[Piece] | None:
        if wishes.stitching == "TORUS" and not part.handles:
            raise ShapeError(f"{subject(part)} {obstacle(part, 'TORUS')}")
        if most < 1 or (not budget and obstacle(part, wishes.stitching) and not obstacle(part, "AUTO")):
            return None
        return simple_pieces(part, wishes.stitching, wishes.symmetry, most, tools, pause)

    def subject(part: Part) -> str:
        return (
            f"part {parts.index(part) + 1} of {len(parts)}"
            if len(parts) > 1 and part in parts
            else "the mesh"
        )

    for part in parts:
        if pieces := divided(part, room()):
            kept[part] = pieces
        elif not (budget and kept):
            raise ShapeError(f"{subject(part)} {_refusal(part, wishes.stitching, budget)}")
    others = [part for part in parts if part not in kept]
    # Rather none of a set of small, alike parts than some of them.
    for last in [*kept][:0:-1]:
        if not any(_are_alike(last, other) for other in others):
            break
        if last.mesh.areas.sum() > _MINOR * parts[0].mesh.areas.sum() and not within_reach(parts[0], [last]):
            break
        del kept[last]
        others = [part for part in parts if part not in kept]

    for host in list(kept):
        guests = within_reach(host, others)
        for trial in islice(_merge_trials(guests), _MOST_MERGES):
            pause()
            if not (trial := [guest for guest in trial if guest in others]):
                continue
            union, taken = merged(host, trial, tools)
            if taken and (pieces := divided(union, room() + sculpt_count(kept[host]))):
                del kept[host]
                kept[host := union] = pieces
                others = [part for part in others if part not in taken]
                outcome.merged += len(taken)
                if len(trial) == len(guests):
                    break
    outcome.dropped = others
    return kept


def _are_alike(one: Part, other: Part) -> bool:
    return bool(abs(one.mesh.areas.sum() / other.mesh.areas.sum() - 1) < _ALIKE)


def _merge_trials(guests: list[Part]) -> list[list[Part]]:
    """All at once, and in case that makes too many handles, each set of alike ones."""
    sets: list[list[Part]] = []
    for guest in guests:
        if sets and _are_alike(sets[-1][0], guest):
            sets[-1].append(guest)
        else:
            sets.append([guest])
    return [guests, *sets] if len(sets) > 1 else sets


def _refusal(part: Part, stitching: str, budget: int) -> str:
    cause = obstacle(part, stitching)
    if not obstacle(part, "AUTO") and cause:
        return cause
    if budget and budget < MAX_PARTS:
        return f"{cause}. Raise Max Sculpts, or set it to 0 to get as many as that takes"
    if not cause:
        return f"would be past the {MAX_PARTS} sculpts that a linkset holds. Set Max Sculpts"
    return f"{cause}, and no way was found to cut it up. Cut it into simpler parts, or fill some holes"


def _share_alike(entries: list[_Entry], tools: Tools) -> list[_Entry]:
    """One entry for all those that are copies of each other, moved or mirrored."""
    found: list[_Entry] = []
    for entry in entries:
        for earlier in found:
            if image := _image_taking(earlier.piece.part, entry.piece.part, tools):
                images = Piece(earlier.piece.part, (image,)).within(entry.piece).images
                earlier.piece = earlier.piece._replace(images=earlier.piece.images + images)
                break
        else:
            found.append(entry)
    return found


def _image_taking(one: Part, other: Part, tools: Tools) -> Image | None:
    if len(one.mesh.triangles) != len(other.mesh.triangles) or not _are_alike(one, other):
        return None
    start, end = Box.around(one.mesh.positions), Box.around(other.mesh.positions)
    diagonal = length(start.size)
    if np.abs(start.size - end.size).max() > 1e-4 * diagonal:
        return None
    own = Mesh((one.mesh.positions - start.center) / diagonal, one.mesh.triangles)
    finder = Finder(Mesh((other.mesh.positions - end.center) / diagonal, other.mesh.triangles), tools.indexer)
    apart = np.argsort(-np.abs(end.center - start.center), kind="stable").tolist()
    for axis in (apart[0], None, *apart[1:]):
        if lies_on(own, signs := mirror_signs(axis), finder):
            return Image(signs, end.center - start.center * signs)
    return None


def _searched(entry: _Entry, wishes: Wishes, tools: Tools, show: Show) -> Search:
    if entry.search is None:
        has_twin = any(image.is_reflection for image in entry.piece.images)
        own = replace(wishes, is_quick=entry.is_minor, has_twin=has_twin)
        entry.search = Search(entry.piece.part, tools.indexer, own, show)
    return entry.search


def _spend(entries: list[_Entry], spare: int, close: float, wishes: Wishes, tools: Tools, show: Show) -> None:
    """Replace entries by their pieces. `close` is an RMS error that needs no cut."""
    total = spare

    def pause(share: float = 0) -> None:
        show(1 - spare / total)

    def loss(entry: _Entry) -> float:
        return _searched(entry, wishes, tools, pause).loss(pause)

    while able := [each for each in entries if not each.is_settled and len(each.piece.images) <= spare]:
        worst = max(able, key=loss)
        part, copies, search = (
            worst.piece.part,
            len(worst.piece.images),
            _searched(worst, wishes, tools, pause),
        )
        best, least = [], _WORTHWHILE * loss(worst)
        if loss(worst) > max(close**2 * part.mesh.areas.sum(), _SLIGHT * max(map(loss, entries))):
            cuts = closer_cuts(
                search.work, search.needs(), wishes.stitching, 1 + spare // copies, tools, pause
            )
            for pieces in islice(cuts, max(_TRIALS // total, _LEAST_TRIALS)):
                trial = [_Entry(piece.within(worst.piece), worst.origin) for piece in pieces]
                # What the same number of sculpts would leave, if each cut were as good as this one.
                left = sum(loss(entry) * len(entry.piece.images) for entry in trial) / copies
                left *= (sculpt_count(pieces) / 2) ** 1.5
                left *= _DOWN_THE_MIDDLE if len(pieces) == 1 else 1
                if left < least:
                    best, least = trial, left
        worst.is_settled = True
        if best:
            entries.remove(worst)
            entries += best
            spare -= sculpt_count([entry.piece for entry in best]) - copies


def _finish(
    entry: _Entry, diagonal: float, rescues: int, wishes: Wishes, tools: Tools, show: Show
) -> list[Fit]:
    """A piece whose grid is a tangle is cut again, `rescues` deep."""
    search = _searched(entry, wishes, tools, within(show, 0, 0.3))
    fits = search.finish(diagonal, within(show, 0.3, 0.7))
    entry.search = None
    if (folded := max(fit.error.folded for fit in fits)) <= MOST_FOLDED:
        return [fits[-image.is_reflection].moved(*image) for image in entry.piece.images]
    cuts = closer_cuts(search.work, search.needs(), wishes.stitching, 3, tools, lambda: show(1))
    if not rescues or (pieces := next(cuts, None)) is None:
        raise ShapeError(
            f"the shape is too intricate for so few sculpts of this size: {folded:.0%} of the best grid is "
            "folded. Raise Max Sculpts, or try another map size"
        )
    entries = (_Entry(piece.within(entry.piece), entry.origin) for piece in pieces)
    return [
        fit
        for each in entries
        for fit in _finish(each, diagonal, rescues - 1, wishes, tools, within(show, 1, 0))
    ]
