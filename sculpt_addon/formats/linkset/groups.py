"""The XML of a build's objects: what was imported, with the edits made to it."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple
from uuid import uuid4
from xml.etree.ElementTree import Element

from ...errors import FileError
from . import attachment_xml, kept, part_xml, permissions
from .documents import document_bytes, id_in, parse_document, set_fields
from .materials import Materials
from .model import NO_ID, ORIGIN, Attachment, Build, Document, Linkset, Origin, Original, Part, Vector
from .object_xml import ObjectReader, groups_in
from .steadying import LEAST_EDIT, steadied, turn_between

_ASKEW = 0.01  # between quaternions: about a degree

_NOISE = 4e-7  # of a 32-bit number, as a share of it
_PRIM_TAGS = ("SceneObjectPart", "RootPart", "OtherParts")
_STATES = "GroupScriptStates"


class Imported(NamedTuple):
    """An object as its file has it."""

    linkset: Linkset
    parts: dict[int, Part]  # as XML has them, by their order there
    ids: list[str]
    contents: list[list[tuple[str, str]]]  # each item's name and asset


class Group(NamedTuple):
    """An object to write."""

    linkset: Linkset  # in the scene's measures, and with the file's own numbers where nothing was edited
    home: Origin | None  # the imported object whose place in its file this one takes
    imported: Imported | None  # that object
    is_edited: bool  # apart from its position
    attachment: Attachment | None = None  # unless it is that of the imported object
    worn_at: Vector | None = None  # in an inventory, the position of an attachment, wherever the scene has it


class Groups:
    def __init__(self, build: Build, holds_assets: bool = True, is_inventory: bool = False) -> None:
        self.build, self._holds_assets, self._is_inventory = build, holds_assets, is_inventory
        self.reader = ObjectReader(Build())  # whose assets are those that the documents hold inline
        self.kept = {
            key: (original, name)
            for original in build.originals.values()
            for key, name in kept.asset_names(original).items()
        }
        self.materials = Materials(self._material)
        self._read: dict[tuple[str, int], list[Imported]] = {}
        self._taken: set[Origin] = set()
        self._id_owners: dict[str, str] = {}
        self.exact_document = lru_cache(maxsize=16)(self._exact_document)
        self._exact_groups = lru_cache(maxsize=16)(lambda *at: groups_in(self.exact_document(*at)))
        self._exact_parts = lru_cache(maxsize=16)(lambda at: [*self._source(at).iter("SceneObjectPart")])
        self.all = [*map(self._group, build.linksets)]

    def original(self, origin: Origin) -> Original:
        return self.build.originals[origin.key]

    def document(self, origin: Origin) -> Document:
        return self.original(origin).documents[origin.document]

    def file(self, origin: Origin) -> bytes:
        """Of that document, as it was imported."""
        return kept.read(self.original(origin), self.document(origin).name)

    def shift(self, group: Group) -> Vector:
        """What the import added to the position that the object had in its file."""
        assert group.home and group.imported
        place, cursor = self.document(group.home).places[group.home.group], self.original(group.home).cursor
        return tuple(
            a + b - c for a, b, c in zip(place, cursor, group.imported.linkset.position, strict=True)
        )

    def origin_of_unmoved(self, kind: str) -> Vector:
        """The point from which an object that has not been moved has its file's position, or else ORIGIN."""
        shifts = [
            (group, self.shift(group))
            for group in self.all
            if group.home and self.original(group.home).kind == kind
        ]
        folders = {self.document(group.home).folder for group, _ in shifts if group.home}
        for group, shift in shifts if len(folders) == 1 else ():  # several regions' objects would overlap
            if group.imported and self.position(group, shift) == group.imported.linkset.position:
                return shift
        return ORIGIN

    def position(self, group: Group, origin: Sequence[float]) -> Vector:
        """Measured from `origin`. What only rounding has moved is as it was in the file."""
        if group.worn_at:
            return group.worn_at
        position = tuple(at - start for at, start in zip(group.linkset.position, origin, strict=True))
        if not (group.home and group.imported):
            return position
        reach = zip(
            group.imported.linkset.position, position, origin, self.original(group.home).cursor, strict=True
        )
        return tuple(
            old if abs(old - new) < LEAST_EDIT + _NOISE * (abs(new) + abs(start) + abs(cursor)) else new
            for old, new, start, cursor in reach
        )

    def contents(self, group: Group) -> list[tuple[str, str]]:
        origins = [part.origin for part in group.linkset.parts if part.origin]
        return [item for origin in origins for item in self._imported(origin).contents[origin.part]]

    def is_unchanged(self, group: Group, position: Vector) -> bool:
        return bool(group.imported and not group.is_edited and position == group.imported.linkset.position)

    def text(self, group: Group, position: Vector, for_inventory: bool = False) -> bytes:
        """Of its element. Most are untouched and alone in their files, which is many times quicker."""
        if group.home and self.is_unchanged(group, position) and not self.document(group.home).rights:
            data = self.file(group.home)
            if part_xml.is_bare_xml2(data, len(group.linkset.parts)):
                return part_xml.wrapped_for_inventory(data) if for_inventory else data
        return document_bytes(self.element(group, position, for_inventory))

    def element(self, group: Group, position: Vector, for_inventory: bool = False) -> Element:
        parts = part_xml.placed_parts(group.linkset)
        elements = [*map(self._part_element, parts)]
        order = [part.origin for part in parts]
        if group.imported and order == [part.origin for part in group.imported.linkset.parts]:
            if position != group.imported.linkset.position:
                for element in elements:
                    set_fields(element, {"GroupPosition": part_xml.vector(position)})
        else:
            self._relink(parts, elements, position)
        for part, element in zip(parts, elements, strict=True):
            # An inventory item can withhold rights that the prims in its asset give.
            if part.origin and not (for_inventory and group.home and part.origin[:2] == group.home[:2]):
                permissions.restrict(element, self.document(part.origin).rights)
        if group.attachment:
            attachment_xml.write_attachment(elements[0], group.attachment, bool(group.worn_at))
        whole = part_xml.group_element(elements, self._others(parts, elements), for_inventory)
        if root := parts[0].origin:
            whole.attrib |= {key: text for key, text in self._source(root).items() if "offset" not in key}
        return whole

    def _group(self, linkset: Linkset) -> Group:
        attachment = linkset.attachment
        worn = attachment if attachment and attachment.point and self._is_item(linkset) else None
        group = self._placed_group(linkset._replace(rotation=worn.rotation) if worn else linkset)
        old = group.imported.linkset if group.imported else None
        if old and not attachment_xml.is_changed(attachment, old.attachment):
            return group._replace(worn_at=old.position if worn else None)
        if (
            attachment
            and attachment.point
            and not worn
            and turn_between(attachment.rotation, linkset.rotation) > _ASKEW
        ):
            self.build.summary.add(
                "Attachments that will be worn askew; an .iar keeps their rotation", linkset.parts[0].name
            )
        return group._replace(is_edited=True, attachment=attachment, worn_at=worn.position if worn else None)

    def _is_item(self, linkset: Linkset) -> bool:
        """Whether it goes out as an inventory item of its own, and not as one of several in one."""
        origin = linkset.parts[0].origin
        if origin and not (origin.is_copy or origin.part) and origin.key in self.build.originals:
            is_coalesced = self.original(origin).kind == ".iar" and len(self.document(origin).places) > 1
            return self._is_inventory and not is_coalesced
        return self._is_inventory

    def _placed_group(self, linkset: Linkset) -> Group:
        parts = [*map(self._claimed, part_xml.placed_parts(linkset))]
        root = parts[0].origin
        home = root if root and root.part == 0 and not root.is_copy else None
        imported = self._imported(home) if home else None
        is_same = bool(
            imported
            and [part.origin for part in parts] == [part.origin for part in imported.linkset.parts]
            and all(part_xml.is_same(self._old(part), part) for part in parts)
        )
        return Group(
            linkset._replace(parts=tuple(parts), rotation=parts[0].rotation), home, imported, not is_same
        )

    def _claimed(self, part: Part) -> Part:
        """The part without the noise of Blender's numbers. Of several with one id, the first keeps it."""
        origin = part.origin
        if origin and origin.key in self.build.originals:
            self._imported(origin)  # whose prims may hold materials
        part = part._replace(faces=self.materials.packed(part.faces, self._holds_assets))
        if origin is None:
            if part.extras.texture_entry:
                lack = "Prims imported by 0.1.0, which kept no creator, permissions or contents"
                self.build.summary.add(lack, part.name)
            return part
        if origin.key not in self.build.originals:  # and so its permissions are not known
            raise FileError(f"{part.name}: its imported file was removed from this .blend. Import it again")
        key = self._imported(origin).ids[origin.part] or NO_ID
        if origin in self._taken or (
            key != NO_ID and self._id_owners.setdefault(key, origin.key) != origin.key
        ):
            part = part._replace(origin=origin._replace(is_copy=True))
        self._taken.add(origin)
        return steadied(part, self._old(part))

    def _material(self, key: str) -> bytes | None:
        return kept.read(*self.kept[key]) if key in self.kept else self.reader.build.materials.get(key)

    def _old(self, part: Part) -> Part:
        assert part.origin
        return self._imported(part.origin).parts[part.origin.part]

    def _imported(self, origin: Origin) -> Imported:
        if origin[:2] not in self._read:
            root = parse_document(self.file(origin))
            self._read[origin[:2]] = [
                self._read_group(group, Origin(*origin[:2], number))
                for number, (_, group) in enumerate(groups_in(root))
            ]
        return self._read[origin[:2]][origin.group]

    def _read_group(self, group: Element, origin: Origin) -> Imported:
        self.reader.prim_count = 0  # the limit is that of one file
        linkset = self.reader.linkset(group, origin)
        parts = {part.origin.part: part for part in part_xml.placed_parts(linkset) if part.origin}
        elements = list(group.iter("SceneObjectPart"))
        contents = [
            [(item.findtext("Name") or "", id_in(item, "AssetID")) for item in part.iter("TaskInventoryItem")]
            for part in elements
        ]
        return Imported(linkset, parts, [id_in(part, "UUID") for part in elements], contents)

    def _exact_document(self, key: str, number: int) -> Element:
        return parse_document(self.file(Origin(key, number)), exact=True)

    def _source(self, origin: Origin) -> Element:
        return self._exact_groups(*origin[:2])[origin.group][1]

    def _part_element(self, part: Part) -> Element:
        if part.origin is None:
            return part_xml.new_part(part)
        element = deepcopy(self._exact_parts(Origin(*part.origin[:3]))[part.origin.part])
        part_xml.patch_part(element, self._old(part), part)
        if part.origin.is_copy:
            own = [
                id_in(element, "UUID"),
                *(id_in(item, "ItemID") for item in element.iter("TaskInventoryItem")),
            ]
            fresh = {key: str(uuid4()) for key in own if key not in ("", NO_ID)}
            for each in element.iter():
                each.text = each.text and fresh.get(each.text.strip().lower(), each.text)
        return element

    def _relink(self, parts: list[Part], elements: list[Element], position: Vector) -> None:
        """A simulator goes by the root's rights and flags, so the root answers for all that it now holds."""
        part_xml.link(elements, position)
        root = parts[0].origin
        for part, element in zip(parts, elements, strict=True):
            set_fields(element, {"OffsetPosition": part_xml.vector(part.position)})
            if not (part.origin and root and part.origin[:3] == root[:3]):
                part_xml.set_flags(element, parts[0].phantom or bool(part.flexi), parts[0].physical)
            if part.origin and not (root and root[:4] == (*part.origin[:3], 0)):
                former_root = permissions.of_part(next(self._source(part.origin).iter("SceneObjectPart")))
                item = self.document(part.origin).rights
                permissions.restrict(
                    elements[0], permissions.shared(permissions.of_part(element), former_root, item)
                )

    def _others(self, parts: list[Part], elements: list[Element]) -> list[Element]:
        """What the root's object held besides prims. A script's saved state follows its prim, not a copy."""
        root = parts[0].origin
        others = (
            [child for child in self._source(root) if child.tag not in _PRIM_TAGS]
            if root and not root.part
            else []
        )
        origins = {part.origin._replace(part=0) for part in parts if part.origin}
        is_whole = root and not (root.is_copy or root.part) and len(parts) == len(self._imported(root).ids)
        if len(origins) == 1 and is_whole:
            return others
        items = {id_in(item, "ItemID") for element in elements for item in element.iter("TaskInventoryItem")}
        states = Element(_STATES)
        for origin in sorted(origin for origin in origins if not origin.is_copy):
            states.extend(
                state for state in self._source(origin).iterfind(f"{_STATES}/*") if state.get("UUID") in items
            )
        return [child for child in others if child.tag != _STATES] + [states] * (len(states) > 0)
