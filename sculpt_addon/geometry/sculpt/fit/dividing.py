"""Choosing the cuts: those that a part needs for its handles and openings, and those that lower its error."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .cutting import cut_up
from .mesh import Mesh
from .parts import Part, Topology, obstacle
from .planes import Cut, Option, options, topology
from .search import Working
from .symmetry import mirror_signs
from .tools import Tools

_TRIES = 12  # real cuts, among the likeliest options
_SEAM_PRICE = 0.06  # for a seam as long as the root of the area, beside 1 for the error before the cut


class Image(NamedTuple):
    """Takes a point p to p * signs + shift."""

    signs: np.ndarray
    shift: np.ndarray

    @property
    def is_reflection(self) -> bool:
        return bool(self.signs.prod() < 0)

    def after(self, first: "Image") -> "Image":
        return Image(self.signs * first.signs, self.signs * first.shift + self.shift)


ITSELF = Image(np.ones(3), np.zeros(3))


class Piece(NamedTuple):
    """A surface that is fitted once, and gives a sculpt for each of its images."""

    part: Part
    images: tuple[Image, ...] = (ITSELF,)

    def within(self, whole: "Piece") -> "Piece":
        """In every place where `whole`, from which it was cut, is."""
        return self._replace(images=tuple(outer.after(own) for outer in whole.images for own in self.images))


def sculpt_count(pieces: list[Piece]) -> int:
    return sum(len(piece.images) for piece in pieces)


def simple_pieces(
    part: Part, stitching: str, symmetry: bool, most: int, tools: Tools, pause: Callable[[], None]
) -> list[Piece] | None:
    """Few pieces that one sculpt each can follow. None if no way to `most` or fewer is found."""
    done: list[Piece] = []
    waiting = [Piece(part)]
    while waiting:
        piece = waiting.pop()
        if not obstacle(piece.part, stitching):
            done.append(piece)
            continue
        room = (most - sculpt_count(done + waiting)) // len(piece.images)
        pieces = None
        if room > 1:
            work = Working.of(piece.part, tools.indexer, symmetry)
            pieces = _simplest_cut(piece.part, work, stitching, room, tools, pause)
        if pieces is None:
            return simple_pieces(part, stitching, False, most, tools, pause) if symmetry else None
        waiting += [each.within(piece) for each in pieces]
    return done if sculpt_count(done) <= most else None


def _simplest_cut(
    part: Part, work: Working, stitching: str, room: int, tools: Tools, pause: Callable[[], None]
) -> list[Piece] | None:
    ranked = []
    for option in options(work.outline, work.axis, 23):
        pause()
        if option.cut.piece_count <= room:
            shapes = [topology(work.outline, inside) for inside in option.pieces]
            # Lids will close a solid's pieces, unless it is hollow where they are cut.
            hope = sum(
                _sculpts_for(handles, openings * bool(part.openings), stitching)
                for handles, openings in shapes
            )
            shares = option.pieces @ work.outline.vertex_areas / work.outline.areas.sum()
            ranked.append((hope, 0.3 * _price(work.outline, option, shares), option.cut))
    ranked.sort(key=lambda entry: entry[0] + entry[1])
    best, least = None, _sculpts_for(part.handles, part.openings, stitching) + 2.0
    for hope, price, cut in ranked[: 5 * _TRIES]:
        pause()
        if hope + price >= least:
            break
        pieces = _pieces(work, cut, stitching, tools) or []
        counts = [_sculpts_for(each.part.handles, each.part.openings, stitching) for each in pieces]
        total = price + sum(count * len(each.images) for count, each in zip(counts, pieces, strict=True))
        if pieces and total < least and max(counts) < _sculpts_for(part.handles, part.openings, stitching):
            best, least = pieces, total
    return best


def _sculpts_for(handles: int, openings: int, stitching: str) -> float:
    """A guess, which falls as a surface gets simpler."""
    if not obstacle(Topology(handles, openings), stitching):
        return 1.0
    return 1.5 + 0.4 * handles + 0.2 * openings


def closer_cuts(
    work: Working, needs: np.ndarray, stitching: str, room: int, tools: Tools, pause: Callable[[], None]
) -> Iterator[list[Piece]]:
    """Ways to share out `needs` (V,), over the even copy, among at most `room` sculpts, best first."""
    mesh = work.outline
    ranked = []
    for option in options(mesh, work.axis, 11):
        pause()
        if option.cut.piece_count <= room:
            ranked.append((_price(mesh, option, option.pieces @ needs / needs.sum()), option))
    stays_open = stitching not in {"SPHERE", "TORUS"}  # lids would only waste cells
    seen: list[np.ndarray] = []
    tries = 0
    for _, option in sorted(ranked, key=lambda entry: entry[0]):
        lump = option.pieces[0]
        if any(abs(np.average(lump == other, weights=mesh.vertex_areas) - 0.5) > 0.35 for other in seen):
            continue
        shapes = [topology(mesh, inside) for inside in option.pieces]
        if any(obstacle(Topology(handles, openings * stays_open), stitching) for handles, openings in shapes):
            continue
        pieces = _pieces(work, option.cut, stitching, tools)
        if pieces and not any(obstacle(piece.part, stitching) for piece in pieces):
            seen += [*option.pieces[: 1 + (option.cut.axis is not None)]]
            yield pieces
        elif (tries := tries + 1) > _TRIES:
            return


def _price(mesh: Mesh, option: Option, shares: np.ndarray) -> float:
    """Squared error grows as the cube of a grid's share. Even shares cost the same, however many."""
    count = len(shares)
    unevenness = (shares**3).sum() * count**2 / 4
    return float(unevenness + _SEAM_PRICE * option.seam / np.sqrt(mesh.areas.sum()))


def _pieces(work: Working, cut: Cut, stitching: str, tools: Tools) -> list[Piece] | None:
    """`cut` is in the space of `work`, and the pieces are in that of its part."""
    found = cut_up(Part.of(work.finder.mesh), cut, stitching, tools)
    if found is None:
        return None
    pieces = [Piece(Part.of(work.restored(each.mesh))) for each in found]
    if cut.axis is not None:
        signs = mirror_signs(cut.axis)
        pieces[0] = pieces[0]._replace(images=(ITSELF, Image(signs, work.box.center * (1 - signs))))
    return pieces
