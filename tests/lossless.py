"""Comparing what was exported with what was imported, by a reader that shares no code with the add-on."""

import re
from xml.etree import ElementTree

from tests.linkset_files import members_of

OBJECTS = re.compile(r"(^|/)objects/.")


def tree(data):
    text = data.decode().strip("\0").removeprefix("\ufeff")
    text = re.sub(r"^<\?xml[^>]*>|(?<=xmlns:)(xmlns:)+", "", text)
    return ElementTree.fromstring(re.sub(r"&#x([0-8BCEF]|1[0-9A-F]);", r"[\1]", text))


def fields(element, path=""):
    """{"Shape/PathBegin": "0", ...}. Elements that repeat are numbered."""
    found, counts = {}, {}
    for child in element:
        counts[child.tag] = counts.get(child.tag, 0) + 1
        name = path + child.tag + (f"[{counts[child.tag]}]" if counts[child.tag] > 1 else "")
        found |= {f"{name}@{key}": value for key, value in child.attrib.items()}
        found |= fields(child, f"{name}/") if len(child) else {name: child.text or ""}
    return found


def documents(path):
    if path.suffix == ".xml":
        return {"": path.read_bytes()}
    pattern = OBJECTS if path.suffix == ".oar" else re.compile(r"_object\.xml$")
    return {name: data for name, data in members_of(path).items() if pattern.search(name)}


def prims(path):
    """The fields of every prim, in a list."""
    return [fields(part) for data in documents(path).values() for part in tree(data).iter("SceneObjectPart")]


def id_of(prim):
    return prim.get("UUID/UUID") or prim.get("UUID/Guid", "")


def changes(before, after):
    """{a prim's name: the fields that differ}. Both files must have the same prims."""
    old, new = (sorted(prims(path), key=lambda prim: (id_of(prim), prim["Name"])) for path in (before, after))
    assert [*map(id_of, old)] == [*map(id_of, new)]
    found = {}
    for a, b in zip(old, new, strict=True):
        if differing := {key for key in a.keys() | b.keys() if a.get(key) != b.get(key)}:
            found.setdefault(a["Name"], set()).update(differing)
    return found


def changed_files(before, after):
    """The names of the files that differ, or that only one archive has."""
    old, new = members_of(before), members_of(after)
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
