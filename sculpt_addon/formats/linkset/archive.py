"""Reading region archives (OAR) and inventory archives (IAR), whose members come in any order."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import BinaryIO
from xml.etree.ElementTree import Element

from ...errors import FileError, naming
from . import placement, tar_stream
from .documents import parse_document, plain_text
from .model import Asset, Build, Linkset, Region
from .object_xml import ObjectReader
from .region_xml import read_layout, read_settings

_ASSET = re.compile(r"(?:^|/)assets/([0-9a-f-]{36})_(texture|image|mesh)\.\w+$", re.IGNORECASE)
_OBJECT_ASSET = re.compile(r"(?:^|/)assets/([0-9a-f-]{36})_object\.xml$", re.IGNORECASE)
# An object's name, slashes and all, is part of its file's name.
_REGION_FILE = re.compile(r"(?:^|/)(?:regions/([^/]+)/)?(objects|terrains|settings)/")
_LEFTOVERS = re.compile(
    r"(?:^|/)(?:\.[^/]*|Thumbs\.db|desktop\.ini)(?<!\.xml)$|(?:^|/)\._[^/]*$"
)  # of packing by hand
_OBJECT_ITEM = "6"


def read_archive(file: BinaryIO, tick: Callable[[], None], skip_damaged: bool = False) -> Build:
    """`tick` is called for each member."""
    contents = _Contents(skip_damaged)
    for name, data in tar_stream.members(file, lambda name: bool(_ASSET.search(name))):
        tick()
        if not _LEFTOVERS.search(name):
            contents.add(name, data)
    return contents.finish()


class _Contents:
    def __init__(self, skip_damaged: bool) -> None:
        self.skip_damaged = skip_damaged
        self.build = Build()
        self.reader = ObjectReader(self.build)
        self.control: Element | None = None
        self.regions: dict[str, Region] = {}  # by folder, which is "" in an archive of one region
        self.linksets: dict[str, list[Linkset]] = defaultdict(list)
        self.items: dict[str, str] = {}  # the names of inventory objects, by asset
        self.objects: dict[str, list[Linkset]] = {}  # by asset
        self.damaged_objects: list[tuple[str, FileError]] = []

    def add(self, name: str, data: bytes) -> None:
        try:
            self._read(name, data)
        except FileError as error:
            if _OBJECT_ASSET.search(name):  # matters only if this turns out to be an inventory
                self.damaged_objects.append((name, FileError(str(error))))
            else:
                self._damaged(name, error)

    def finish(self) -> Build:
        if self.is_region():
            self._place_regions()
        elif self.control is not None or self.objects or self.items:
            self._place_items()
        else:
            raise FileError("the archive holds neither a region nor an inventory. Choose an OAR or IAR file")
        return self.build

    def is_region(self) -> bool:
        if self.regions or self.control is None:
            return bool(self.regions)
        return any(child.tag in ("region_info", "regions") for child in self.control)

    def _read(self, name: str, data: bytes) -> None:
        path = PurePosixPath(name)
        if asset := _ASSET.search(name):
            if data:
                self.build.assets[asset[1].lower()] = Asset(data, is_mesh=asset[2].lower() == "mesh")
        elif asset := _OBJECT_ASSET.search(name):
            if not self.is_region():  # a region's are inside its prims, out of sight
                self.objects[asset[1].lower()] = self.reader.read(parse_document(data))
        elif "inventory" in path.parts[:2] and path.parts[0] != "objects":
            item = parse_document(data)
            if (item.findtext("AssetType") or "").strip() == _OBJECT_ITEM:
                self.items[(item.findtext("AssetID") or "").strip().lower()] = item.findtext("Name") or ""
        elif member := _REGION_FILE.search(name):
            self._read_region_file(member[1] or "", member[2], path, data)
        elif path.name == "archive.xml":
            self.control = parse_document(data)

    def _read_region_file(self, folder: str, kind: str, path: PurePosixPath, data: bytes) -> None:
        region = self.regions.setdefault(folder, Region("Region"))
        if kind == "objects":
            self.linksets[folder] += self.reader.read(parse_document(data))
            return
        region.name = plain_text(path.stem)
        if kind == "terrains":
            region.terrain, region.terrain_suffix = data, path.suffix.lower()
        else:
            region.water_height, region.ground = read_settings(parse_document(data))

    def _damaged(self, name: str, error: FileError) -> None:
        if not self.skip_damaged:
            raise FileError(f"{plain_text(name)[:150]}: {error}, or turn on Skip Damaged Objects") from error
        self.build.summary.add("Damaged files, left out", plain_text(PurePosixPath(name).name))

    def _place_regions(self) -> None:
        with naming("archive.xml"):
            layout = {} if self.control is None else read_layout(self.control)
        for folder, region in self.regions.items():
            if folder in layout:
                region.corner, region.size = layout[folder]
            elif folder:
                raise FileError(f"archive.xml does not say where {folder!r:.70} lies. Save the archive again")
            self.build.regions.append(region)
            self.build.linksets += placement.moved(self.linksets[folder], (*region.corner, 0))

    def _place_items(self) -> None:
        for name, error in self.damaged_objects:
            self._damaged(name, error)
        for asset, name in self.items.items():
            if asset not in self.objects:
                self.build.summary.add("Inventory objects that the archive lacks", name)
        found = sorted(filter(None, self.objects.values()), key=lambda item: item[0].name.casefold())
        self.build.linksets = placement.side_by_side(found)
