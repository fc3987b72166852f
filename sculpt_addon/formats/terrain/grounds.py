"""From files to grounds: tiles that know their places are joined, and all are cropped."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from ...errors import FileError, LimitError, PrimwrightError
from ...geometry.terrain import mosaic
from ...geometry.terrain.window import Window
from ...report import Show
from . import SIDE_ENDINGS, agreeing, feet, grouping, joining, numbered
from .crop import Crop, extent_text
from .elevation import MAX_SAMPLES, Elevation, Reading, Source
from .entries import MAX_TILES, file_entry, unpacked
from .joining import Tile
from .place import Place
from .readers import open_source

_IN_SAMPLES = Place((0, 0), (1, 0), (0, 1))


@dataclass
class Ground:
    """An elevation that is joined and cropped, with what there is to say about it."""

    name: str  # for its object
    label: str  # for what is said about it
    elevation: Elevation
    window: Window  # what the crop left of a grid of `uncropped` rows and columns
    uncropped: tuple[int, int]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_outlier: bool = False  # it lies too far from the ground before it to be joined to that


class Grounds:
    """Each is read when it is asked for. A file that fails adds to `failures`, and stops no other."""

    def __init__(
        self, paths: Sequence[Path], reading: Reading, crop: Crop | None, joins: bool, show: Show
    ) -> None:
        self.failures: list[str] = []
        self._paths = [path for path in paths if not path.name.lower().endswith(SIDE_ENDINGS)] or paths
        self._reading, self._crop, self._joins, self._show = reading, crop, joins, show
        # What is too large to mesh whole may be small enough once it is cropped.
        self._opening = replace(reading, admit=Reading.admit) if crop else reading
        self._held = 0  # samples, of the tiles that wait for the rest

    def __iter__(self) -> Iterator[Ground]:
        waiting = []
        for source in self._sources():
            if self._joins and (source.place or numbered.numbers_of(source.entry.path)):
                waiting.append(source)
                self._held += source.columns * source.rows if source.held else 0
                if self._held > MAX_SAMPLES or len(waiting) > MAX_TILES:
                    raise LimitError(
                        f"the tiles are past the limit of {MAX_TILES:,} files and {MAX_SAMPLES:,} samples. "
                        "Choose fewer"
                    )
            else:
                yield from self._grounds([source])
        waiting = agreeing.with_one_encoding(waiting, self._opening)
        for family in grouping.families(waiting):
            yield from self._grounds(family)

    @contextmanager
    def trying(self, label: str) -> Iterator[None]:
        try:
            yield
        except PrimwrightError as error:
            self.failures.append(self.said(label, str(error)))

    def said(self, label: str, text: str) -> str:
        """The caller names a single file."""
        if len(self._paths) == 1:
            label = label.removeprefix(self._paths[0].name).removeprefix(": ")
        return (f"{label}: {text}" if label else text).encode(errors="replace").decode()

    def _sources(self) -> Iterator[Source]:
        for done, path in enumerate(dict.fromkeys(self._paths)):
            entries = []
            with self.trying(path.name):
                entries = unpacked(file_entry(path))
            for number, entry in enumerate(entries):
                self._show((done + number / len(entries)) / len(self._paths) / 2)
                label = f"{path.name}: {entry.path.name}" if entries[1:] else path.name
                source = None
                with self.trying(label):
                    source = replace(open_source(entry, self._opening), label=label)
                if source:
                    yield source

    def _grounds(self, family: list[Source]) -> Iterator[Ground]:
        is_located, how = bool(family[0].place), ""
        groups: list[tuple[list[Source], bool]] = []
        with self.trying(_label(family)):
            if not is_located and family[1:]:
                family = agreeing.with_one_byte_order(family, self._opening)
                family, how = numbered.placed(family, self._reading.tile_order)
            family = [replace(source, place=source.place or _IN_SAMPLES) for source in family]
            groups = grouping.groups(family, self._crop) if is_located else [(family, False)]
        for sources, is_outlier in groups:
            ground = None
            with self.trying(_label(sources)):
                ground = self._read(sources, is_located)
                ground.is_outlier = is_outlier
                ground.notes += [f"placed by the numbers in their names, with {how}"] * bool(how)
            if ground:
                yield ground

    def _read(self, sources: list[Source], is_located: bool) -> Ground:
        placed = joining.on_one_grid([*map(feet.with_likely_unit, sources)])
        grid, extent = placed[0].grid, mosaic.around([tile.samples for tile in placed])
        window, warnings = self._window(grid, extent)
        try:
            self._reading.check_size(*mosaic.shape_of(window)[::-1])
        except LimitError as error:  # the crop that would help needs coordinates
            if is_located:
                error.args = (f"{error}. It covers {extent_text(grid, extent, True)}",)
            raise
        if placed[1:]:
            parts = self._parts(placed, window)
            elevation, notes = joining.joined(parts, window), _about(parts)
            sources = [part.tile.source for part in parts]
            warnings += feet.warnings([part.elevation for part in parts])
        else:
            elevation, notes = placed[0].source.read(mosaic.seen_from(extent, window)), []
            warnings += feet.warnings([elevation])
        elevation = elevation.settled(grid.moved(window.west, window.south) if is_located else None)
        window = mosaic.seen_from(extent, window)
        return Ground(
            _name(sources), _label(sources), elevation, window, mosaic.shape_of(extent), notes, warnings
        )

    def _window(self, grid: Place, extent: Window) -> tuple[Window, list[str]]:
        if self._crop is None:
            return extent, []
        wanted = self._crop.window(grid, extent)
        covered = extent_text(grid, extent, self._crop.in_degrees)
        if wanted and min(mosaic.shape_of(wanted)) < 2:
            raise FileError("the crop holds fewer than 2 x 2 samples. Make it larger")
        if wanted is None or (window := mosaic.overlap(wanted, extent)) is None:
            raise FileError(f"the crop is outside it. It covers {covered}")
        is_cut = any(abs(asked - given) > 1 for asked, given in zip(wanted, window, strict=True))
        return window, [f"the crop reaches beyond it, and was cut to it. It covers {covered}"] * is_cut

    def _parts(self, placed: list[Tile], window: Window) -> list[joining.Part]:
        parts = []
        for number, tile in enumerate(placed):
            self._show(0.5 + number / len(placed) / 2)
            if wanted := mosaic.overlap(tile.reach, window):
                with self.trying(tile.source.label):
                    parts.append(joining.read_tile(tile, wanted))
        if any(part.elevation.in_metres for part in parts):
            for part in [part for part in parts if part.elevation.is_colorful]:
                self.failures.append(self.said(part.tile.source.label, "it holds colours, not heights"))
            parts = [part for part in parts if not part.elevation.is_colorful]
        if not parts:
            raise FileError(
                "no tile that can be read has any of that ground. Choose others, or move the crop"
            )
        return parts


def _about(parts: list[joining.Part]) -> list[str]:
    others = sum(not part.tile.is_aligned for part in parts)
    return [f"{len(parts):,} tiles side by side" + f", {others:,} resampled to the finest" * bool(others)]


def _name(sources: list[Source]) -> str:
    """The whole words that the tiles' names start with."""
    words = zip(*(re.split(r"(?=[-_ .])", source.name) for source in sources), strict=False)
    return "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, words)) or "Terrain"


def _label(sources: list[Source]) -> str:
    first = min(source.label for source in sources)
    archive = first.partition(": ")[0]
    if not sources[1:]:
        return first
    is_one_archive = first != archive and all(source.label.startswith(f"{archive}: ") for source in sources)
    return archive if is_one_archive else f"{first} and {len(sources) - 1:,} more"
