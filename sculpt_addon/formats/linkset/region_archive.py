"""The files of a region archive (OAR)."""

import time
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from uuid import uuid4

from ..terrain import REGION_SIDE
from . import kept, region_xml
from .assets import Assets, File, ascii_stem
from .documents import document_bytes, id_in, indented_bytes
from .groups import Group, Groups
from .model import Build, Original, Plot, Region, Vector
from .region_bounds import distance_outside, is_inside, on_the_edge, origin_that_holds

_REGION_FOLDERS = ("settings/", "terrains/", "landdata/")


def region_files(build: Build, groups: Groups, assets: Assets) -> Iterator[File]:
    whole = [each for each in build.originals.values() if each.is_whole and each.kind == ".oar"]
    main = next((each for each in whole if _has_layout_of(each, build.regions)), None)
    layout = _Layout(build, groups, main)
    files = {"archive.xml": layout.control()}
    for region in build.regions:
        files |= _land_files(build, region, layout.plot_of(region))
    users = [*files.values()][1:]
    for group in groups.all:
        name, data = layout.object_file(group)
        while name in files:
            name = f"{name.removesuffix('.xml')}_.xml"
        files[name] = data
        if not (group.home and groups.original(group.home) is main and not group.is_edited):
            users.append(data)
    yield from files.items()
    written = set(files)
    for original in whole:
        names = [name for name in _other_names(original, build, original is main) if name not in written]
        written.update(names)
        yield from ((name, kept.read(original, name)) for name in names)
    # A texture that the archive lacked may have come from an earlier import.
    yield from assets.needed_files([*users, " ".join(build.assets).encode()], written)


def _has_layout_of(original: Original, regions: Sequence[Region]) -> bool:
    """Whether the regions are all the original's, and lie to each other as they did."""
    numbers, shifts = set(), set()
    for region in regions:
        if not region.origin or region.origin.key != original.key:
            return False
        plot = original.plots[region.origin.document]
        if not region.is_as_imported and region.size != (plot.size or (REGION_SIDE, REGION_SIDE)):
            return False
        numbers.add(region.origin.document)
        shifts.add((plot.corner[0] - region.corner[0], plot.corner[1] - region.corner[1]))
    return len(numbers) == len(regions) and len(shifts) <= 1


class _Layout:
    """Where the regions and the objects lie in the archive. `main` is the original whose layout it has."""

    def __init__(self, build: Build, groups: Groups, main: Original | None) -> None:
        self.build, self.groups, self.main = build, groups, main
        self.plots = (main and main.plots) or [*map(self.plot_of, build.regions)] or [Plot("")]
        if build.regions:
            first = build.regions[0]
            shift = (*(a - b for a, b in zip(first.corner, self.plot_of(first).corner, strict=True)), 0)
            self.origin = tuple(at + step for at, step in zip(build.origin, shift, strict=True))
        elif main:
            self.origin = main.cursor
        else:
            self._place_loose_objects()

    def _place_loose_objects(self) -> None:
        """Some objects, without land. Those of one region archive are measured from its regions."""
        build, groups = self.build, self.groups
        archives = [each for each in build.originals.values() if each.kind == ".oar"]
        if len(archives) == 1:
            self.origin, self.plots = archives[0].cursor, archives[0].plots
        else:
            self.origin = groups.origin_of_unmoved(".oar")
        homes = [(group, self._nearest(group)) for group in groups.all]
        if len(used := {plot for _, plot in homes}) == 1:
            self.plots = [used.pop()._replace(folder="")]
        fits = all(is_inside(on_the_edge(self._position(*home), home[1]), home[1]) for home in homes)
        if build.may_move and not (fits or any(self._stays(*home) for home in homes)):
            build.origin = origin_that_holds([linkset.position for linkset in build.linksets])
            if any(build.origin):
                self.origin, self.plots = build.origin, [Plot("")]

    def plot_of(self, region: Region) -> Plot:
        if self.main and region.origin:
            return self.main.plots[region.origin.document]
        x, y = (at // REGION_SIDE + 1 for at in region.corner)
        folder = f"{x}_{y}_{ascii_stem(region.name).replace(' ', '_')}"
        return Plot(folder if len(self.build.regions) > 1 else "", region.corner, region.size)

    def control(self) -> bytes:
        if self.main and "archive.xml" in self.main.files:
            return region_xml.loadable(kept.read(self.main, "archive.xml"))
        control = region_xml.control_element(self.plots, int(time.time()), str(uuid4()))
        if any(self.build.origin) and not self.build.regions:
            region_xml.write_origin(control, self.build.origin)
        return indented_bytes(control)

    def object_file(self, group: Group) -> File:
        groups, document = self.groups, group.home and self.groups.document(group.home)
        is_imported, plot = _is_from_region(groups, group), self._nearest(group)
        position, stays = self._position(group, plot), self._stays(group, plot)
        position = position if stays else on_the_edge(position, plot)
        if not (stays or is_inside(position, plot)):
            self.build.summary.add(
                "Objects outside the region, which a simulator drops; X and Y run from 0 to its size",
                group.linkset.name,
            )
        if group.home and document and is_imported and len(document.places) == 1:
            name = _prefix(plot.folder) + document.name.removeprefix(_prefix(document.folder))
            if groups.is_unchanged(group, position):
                return name, groups.file(group.home)
            return name, document_bytes(groups.element(group, position))
        element, place = groups.element(group, position), "-".join(f"{at:03.0f}" for at in position)
        stem = f"{ascii_stem(group.linkset.name)}_{place}__{ascii_stem(id_in(element[0], 'UUID'))}"
        return f"{_prefix(plot.folder)}objects/{stem}.xml", document_bytes(element)

    def _nearest(self, group: Group) -> Plot:
        """An object that its file had outside its region stays with that region."""
        if len(self.plots) == 1:
            return self.plots[0]
        return min(
            self.plots,
            key=lambda plot: (
                not self._stays(group, plot),
                distance_outside(self._position(group, plot), plot),
            ),
        )

    def _stays(self, group: Group, plot: Plot) -> bool:
        """Whether the object has the very place in the plot that it had in its own region."""
        old = group.imported if _is_from_region(self.groups, group) else None
        return bool(old and self._position(group, plot) == old.linkset.position)

    def _position(self, group: Group, plot: Plot) -> Vector:
        corner = [at + step for at, step in zip(self.origin, (*plot.corner, 0), strict=True)]
        return self.groups.position(group, corner)


def _is_from_region(groups: Groups, group: Group) -> bool:
    return bool(group.home and groups.original(group.home).kind == ".oar")


def _land_files(build: Build, region: Region, plot: Plot) -> dict[str, bytes]:
    """Its settings, terrain and parcels: those that were imported, as far as they still hold."""
    original = region.origin and build.originals.get(region.origin.key)
    files = {}
    if original and region.origin:
        prefix = _prefix(original.plots[region.origin.document].folder)
        files = {
            name.removeprefix(prefix): kept.read(original, name) for name in _land_names(original, prefix)
        }
    settings, terrains = ([name for name in files if _is_in(name, folder)] for folder in _REGION_FOLDERS[:2])
    for name in settings:
        files[name] = region_xml.with_water(files[name], region.water_height)
    if not settings and (region.water_height is not None or not original):
        files[f"settings/{ascii_stem(region.name)}.xml"] = indented_bytes(region_xml.settings_element(region))
    if not (terrains and region.is_as_imported):
        stem = PurePosixPath(terrains[-1]).stem if terrains else ascii_stem(region.name)
        files = {name: data for name, data in files.items() if name not in terrains}
        files[f"terrains/{stem}{region.terrain_suffix}"] = region.terrain
    return {_prefix(plot.folder) + name: data for name, data in files.items()}


def _land_names(original: Original, prefix: str) -> list[str]:
    return [
        name for name in original.files if name.startswith(tuple(prefix + each for each in _REGION_FOLDERS))
    ]


def _is_in(name: str, folder: str) -> bool:
    return name.startswith(folder) and not name.endswith("/") and not kept.is_leftover(name)


def _other_names(original: Original, build: Build, is_main: bool) -> list[str]:
    """All but its objects and the land that is in the scene. Land that is not stays only where it lay."""
    in_scene = {region.origin[:2] for region in build.regions if region.origin}
    done = {document.name for document in original.documents}
    for number, plot in enumerate(original.plots):
        if not is_main or (original.key, number) in in_scene:
            done.update(_land_names(original, _prefix(plot.folder)))
    return [
        name
        for name in original.files
        if name not in done and (is_main or not name.startswith(("regions/", "objects/")))
    ]


def _prefix(folder: str) -> str:
    return folder and f"regions/{folder}/"
