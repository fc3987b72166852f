"""Reading region archives (OAR) and inventory archives (IAR), whose members come in any order."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import BinaryIO
from xml.etree.ElementTree import Element

from ...errors import FileError, naming
from . import kept, permissions, placement, tar_stream
from .asset_names import AssetNames
from .documents import id_in, parse_document, plain_text
from .model import Asset, Build, Document, Linkset, Origin, Original, Plot, Region
from .object_xml import ObjectReader
from .region_xml import read_layout, read_origin, read_settings

_ASSET = re.compile(r"(?:^|/)assets/([0-9a-f-]{36})_(texture|image|mesh)\.\w+$", re.IGNORECASE)
_MATERIAL = re.compile(r"(?:^|/)assets/([0-9a-f-]{36})_(?:material\.xml|prmat\.dat)$", re.IGNORECASE)
_OBJECT_ASSET = re.compile(r"(?:^|/)assets/([0-9a-f-]{36})_object\.xml$", re.IGNORECASE)
# An object's name, slashes and all, is part of its file's name.
_REGION_FILE = re.compile(r"(?:^|/)(?:regions/([^/]+)/)?(objects|terrains|settings)/")
OBJECT_TYPE = "6"


def read_archive(
    file: BinaryIO, original: Original, tick: Callable[[], None], skip_damaged: bool, keep: bool
) -> Build:
    """`tick` is called for each member. With `keep`, the original gets them all."""
    contents = _Contents(original, skip_damaged)
    files: dict[str, bytes] = {}
    for name, data in tar_stream.members(file, kept.is_media):
        tick()
        while name in files and "objects/" in name:  # a simulator loads both
            name = f"{name.removesuffix('.xml')}_.xml"
        if not (kept.is_leftover(name) or name.endswith("/")):
            contents.add(name, data)
        if keep:
            files[name] = kept.pack(name, data)
    build, top = contents.finish(), contents.top
    # An archive that was packed by hand may have all its files in one folder, where no simulator looks.
    original.files = {name.removeprefix(top): data for name, data in files.items() if name != top}
    original.documents = [each._replace(name=each.name.removeprefix(top)) for each in original.documents]
    return build


def is_item(name: str) -> bool:
    parts = name.split("/")
    return (
        "inventory" in parts[:2] and parts[0] != "objects" and bool(parts[-1]) and not kept.is_leftover(name)
    )


class _Contents:
    def __init__(self, original: Original, skip_damaged: bool) -> None:
        self.original, self.skip_damaged = original, skip_damaged
        self.build = Build()
        self.reader = ObjectReader(self.build)
        self.names = AssetNames()
        self.control: Element | None = None
        self.top = ""  # the folder of archive.xml
        self.regions: dict[str, Region] = {}  # by folder, which is "" in an archive of one region
        self.linksets: dict[str, list[Linkset]] = defaultdict(list)
        self.items: dict[str, str] = {}  # the names of inventory objects, by asset
        self.rights: dict[str, tuple[int, ...]] = {}  # by asset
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
        self.names.give_to(self.build)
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
        elif asset := _MATERIAL.search(name):
            self.build.materials[asset[1].lower()] = data
        elif asset := _OBJECT_ASSET.search(name):
            if not self.is_region():  # a region's are inside its prims, out of sight
                self.objects[asset[1].lower()] = self._objects(name, root := parse_document(data))
                for item in root.iter("TaskInventoryItem"):
                    self._note_rights(item)
        elif is_item(name):
            self.names.read(item := parse_document(data))
            if (item.findtext("AssetType") or "").strip() == OBJECT_TYPE:
                self.items[id_in(item, "AssetID")] = item.findtext("Name") or ""
                self._note_rights(item)
        elif member := _REGION_FILE.search(name):
            self._read_region_file(member[1] or "", member[2], name, data)
        elif path.name == "archive.xml":
            self.control, self.top = parse_document(data), name.removesuffix(path.name)
        elif path.name == "assets.xml":
            with suppress(FileError):  # it holds nothing else that is needed
                self.names.read(parse_document(data))

    def _objects(self, name: str, root: Element, folder: str = "") -> list[Linkset]:
        linksets = self.reader.read(root, Origin(self.original.key, len(self.original.documents)))
        self.names.read(root)
        self.original.documents.append(Document(name, folder=folder))
        return linksets

    def _note_rights(self, item: Element) -> None:
        key = id_in(item, "AssetID")
        self.rights[key] = permissions.shared(
            permissions.of_item(item), self.rights.get(key, permissions.FULL)
        )

    def _read_region_file(self, folder: str, kind: str, name: str, data: bytes) -> None:
        region, path = self.regions.setdefault(folder, Region("Region")), PurePosixPath(name)
        if kind == "objects":
            self.linksets[folder] += self._objects(name, parse_document(data), folder)
            return
        region.name = plain_text(path.stem)
        if kind == "terrains":
            region.terrain, region.terrain_suffix = data, path.suffix.lower()
        else:
            region.water_height, region.ground = read_settings(parse_document(data))

    def _damaged(self, name: str, error: FileError) -> None:
        if not self.skip_damaged:
            raise FileError(f"{plain_text(name)[:150]}: {error}, or turn on Skip Damaged") from error
        self.build.summary.add("Damaged files, left out", plain_text(PurePosixPath(name).name))

    def _place_regions(self) -> None:
        self.original.kind = ".oar"
        with naming("archive.xml"):
            layout = {} if self.control is None else read_layout(self.control)
            has_land = any(each.terrain or each.water_height is not None for each in self.regions.values())
            if self.control is not None and not has_land:
                self.build.origin = read_origin(self.control)
        for folder, region in self.regions.items():
            if folder in layout:
                region.corner, region.size = layout[folder]
            elif folder:
                raise FileError(f"archive.xml does not say where {folder!r:.70} lies. Save the archive again")
            region.origin = Origin(self.original.key, len(self.original.plots), group=-1)
            self.original.plots.append(Plot(folder, region.corner, region.size))
            self.build.regions.append(region)
            self.build.linksets += placement.moved(self.linksets[folder], (*region.corner, 0))

    def _place_items(self) -> None:
        self.original.kind = ".iar"
        self.original.documents = [
            each._replace(rights=self.rights.get(kept.asset_id(each.name), ()))
            for each in self.original.documents
        ]
        for name, error in self.damaged_objects:
            self._damaged(name, error)
        for asset, name in self.items.items():
            if asset not in self.objects:
                self.build.summary.add("Inventory objects that the archive lacks", name)
        found = sorted(filter(None, self.objects.values()), key=lambda item: item[0].name.casefold())
        self.build.linksets = placement.side_by_side(found)
