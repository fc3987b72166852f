"""The files of an inventory archive (IAR).

A grid never replaces an asset that it has. So an edited object gets a new asset id, and so does each object
that holds it.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from uuid import NAMESPACE_OID, uuid4, uuid5
from xml.etree.ElementTree import Element

from . import kept, permissions
from .archive import OBJECT_TYPE, is_item
from .assets import Assets, File, ascii_stem
from .documents import document_bytes, id_in, indented_bytes, new_element, number, parse_document, set_fields
from .groups import Group, Groups
from .model import NO_ID, ORIGIN, Build, Origin
from .object_xml import groups_in

_SEVERAL_OBJECTS = 0x200000  # an item's flag


def inventory_files(build: Build, groups: Groups, assets: Assets) -> Iterator[File]:
    archive = _Archive(build, groups)
    whole = [each for each in build.originals.values() if each.is_whole and each.kind == ".iar"]
    control = Element("archive", major_version="0", minor_version="3")
    controls = [kept.read(each, "archive.xml") for each in whole if "archive.xml" in each.files]
    files = {"archive.xml": (*controls, indented_bytes(set_fields(control, {"assets_included": "True"})))[0]}
    for original in whole:  # folders come before what they hold
        files |= {name: b"" for name in original.files if name.endswith("/")}
    files |= archive.item_files() | archive.asset_files()
    yield from files.items()
    written = {*files, *(f"assets/{key}_object.xml" for key in archive.new_ids)}
    for original in whole:
        done = written | {document.name for document in original.documents} | archive.object_items
        names = [name for name in original.files if name not in done]
        written.update(names)
        yield from ((name, kept.read(original, name)) for name in names)
    yield from assets.needed_files(files.values(), written)


class _Archive:
    def __init__(self, build: Build, groups: Groups) -> None:
        self.build, self.groups = build, groups
        self.objects: dict[str, bytes] = {}  # by the asset id that they had, or a new one
        self.names: dict[str, str] = {}  # of the imported ones' files
        self.new_ids: dict[str, str] = {}
        self.items: dict[str, bytes] = {}
        self.object_items: set[str] = set()  # the names of the imported ones
        self._without_item: dict[str, Group] = {}  # by asset: those that were inside other objects
        by_document = defaultdict(list)
        for group in groups.all:
            if group.home and groups.original(group.home).kind == ".iar":
                by_document[Origin(*group.home[:2])].append(group)
            else:
                self._add_new(group)
        self._imported_items = self._read_items()
        for origin, members in by_document.items():
            self._add_imported(origin, sorted(members, key=lambda group: group.home or ()))
        holds = {
            key: (kept.text_ids(data) & self.objects.keys()) - {key} for key, data in self.objects.items()
        }
        self._renew_holders(holds)
        held = set().union(*holds.values())
        for key, group in self._without_item.items():
            assert group.home
            rights = groups.document(group.home).rights  # it has some only if something held it
            if not groups.original(group.home).is_whole or (rights and key not in held):
                self.items.update([_new_item(group, key, parse_document(self.objects[key]), rights)])

    def asset_files(self) -> dict[str, bytes]:
        return {
            f"assets/{self.new_ids[key]}_object.xml"
            if key in self.new_ids
            else self.names[key]: self._renewed(data)
            for key, data in self.objects.items()
        }

    def item_files(self) -> dict[str, bytes]:
        return {name: self._renewed(data) for name, data in self.items.items()}

    def _read_items(self) -> Mapping[tuple[str, str], list[File]]:
        """By the original's key and the asset, for those that are objects in the scene."""
        items = defaultdict(list)
        for original in (each for each in self.build.originals.values() if each.kind == ".iar"):
            shown = {kept.asset_id(document.name) for document in original.documents}
            for name in filter(is_item, original.files):
                for key in kept.text_ids(data := kept.read(original, name)) & shown:
                    items[original.key, key].append((name, data))
                    self.object_items.add(name)
        return items

    def _add_new(self, group: Group) -> None:
        origin = self.groups.shift(group) if group.home else ORIGIN
        key = _id_of(data := self.groups.text(group, self.groups.position(group, origin), for_inventory=True))
        self.objects[key], self.new_ids[key] = data, key
        self.items.update([_new_item(group, key, parse_document(data), ())])

    def _add_imported(self, origin: Origin, members: list[Group]) -> None:
        groups, document = self.groups, self.groups.document(origin)
        key, positions = (
            kept.asset_id(document.name),
            [groups.position(each, groups.shift(each)) for each in members],
        )
        if key in self.objects:  # another import has the same asset
            for group in members:
                self._add_new(group._replace(home=None))
            return
        self.names[key] = document.name
        if len(members) == len(document.places) and all(map(groups.is_unchanged, members, positions)):
            self.objects[key] = groups.file(origin)
        else:
            self.objects[key] = document_bytes(self._edited(origin, members, positions))
            self.new_ids[key] = _id_of(self.objects[key])
        items = self._imported_items[origin.key, key]
        self.items.update((name, _renamed(data, members)) for name, data in items)
        if not items:
            self._without_item[key] = members[0]

    def _edited(
        self, origin: Origin, members: list[Group], positions: Sequence[tuple[float, ...]]
    ) -> Element:
        source = self.groups.exact_document(*origin[:2])
        elements = [
            self.groups.element(*each, for_inventory=True) for each in zip(members, positions, strict=True)
        ]
        if source.tag == "SceneObjectGroup":
            return elements[0]
        coalesced, outers = Element(source.tag, source.attrib), groups_in(source)
        for group, position, element in zip(members, positions, elements, strict=True):
            assert group.home and group.imported
            outer, inner = outers[group.home.group]
            wrapper = element if outer is inner else Element(outer.tag)
            wrapper.attrib |= outer.attrib
            wrapper.extend([element] * (outer is not inner))
            for axis, old, new in zip("xyz", group.imported.linkset.position, position, strict=True):
                if old != new:
                    wrapper.set(f"offset{axis}", f"{number(outer.get(f'offset{axis}')) + new - old:.9g}")
            coalesced.append(wrapper)
        return coalesced

    def _renew_holders(self, holds: Mapping[str, set[str]]) -> None:
        """From the inside out, so that each id stands for exactly one content."""
        try:
            order = list(TopologicalSorter(holds).static_order())
        except CycleError:
            order = list(holds)
        for key in (key for key in order if holds[key] & self.new_ids.keys()):
            self.new_ids[key] = _id_of(self._renewed(self.objects[key]))

    def _renewed(self, data: bytes) -> bytes:
        for key in kept.text_ids(data) & self.new_ids.keys():
            data = re.sub(key.encode(), self.new_ids[key].encode(), data, flags=re.IGNORECASE)
        return data


def _id_of(data: bytes) -> str:
    return str(uuid5(NAMESPACE_OID, sha256(data).hexdigest()))


def _renamed(item: bytes, members: list[Group]) -> bytes:
    """A simulator gives a lone object the name and the description of its item."""
    if len(members) > 1 or not members[0].imported:
        return item
    old, new = members[0].imported.linkset.parts[0], members[0].linkset.parts[0]
    texts = {"Name": (old.name, new.name), "Description": (old.description, new.description)}
    changes = {name: now for name, (was, now) in texts.items() if was != now}
    return indented_bytes(set_fields(parse_document(item, exact=True), changes)) if changes else item


def _new_item(group: Group, asset: str, element: Element, rights: Sequence[int]) -> File:
    key, part, root = uuid4(), group.linkset.parts[0], next(element.iter("SceneObjectPart"))
    masks = permissions.shared(permissions.of_object(element), rights)
    fields = {
        "Name": part.name,
        "ID": str(key),
        "InvType": OBJECT_TYPE,
        "CreatorUUID": id_in(root, "CreatorID") or NO_ID,
        "CreatorData": root.findtext("CreatorData") or None,
        "CreationDate": int(time.time()),
        "Owner": id_in(root, "OwnerID") or NO_ID,
        "Description": part.description,
        "AssetType": OBJECT_TYPE,
        "AssetID": asset,
        **dict(zip(permissions.ITEM_MASKS, masks, strict=True)),
        "EveryOnePermissions": 0,
        "Flags": _SEVERAL_OBJECTS * (element.tag == "CoalescedObject"),
    }
    return f"inventory/{ascii_stem(part.name)}__{key}.xml", indented_bytes(
        new_element("InventoryItem", fields)
    )
