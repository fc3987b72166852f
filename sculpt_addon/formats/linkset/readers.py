"""Choosing the reader for a file. The content decides, because three formats end in .xml."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from ...errors import FileError
from ..files import open_file, quick_digest, read_file
from . import kept, limits, placement
from .archive import read_archive
from .backup import read_llsd_xml, read_oxp
from .documents import parse_document
from .materials import resolve_materials
from .model import Build, Document, Linkset, Origin, Original
from .object_xml import ObjectReader

_NAME = "objects.xml"


def read_build(
    path: Path,
    show: Callable[[float], None] = lambda share: None,
    skip_damaged: bool = False,
    keep_position: bool = False,
    keep: bool = True,
) -> Build:
    """`show` is told the share of the file that has been read. A loose object is moved to the origin.

    With `keep`, the build has one Original, which an export needs.
    """
    original = Original(uuid4().hex[:16], path.name, digest=quick_digest(path))
    with open_file(path) as file:
        kind = _kind(file.read(512))
        file.seek(0)
        size = path.stat().st_size
        readers = {
            "archive": lambda: read_archive(
                file, original, lambda: show(file.tell() / size), skip_damaged, keep
            ),
            "oxp": lambda: read_oxp(read_file(path, limits.MAX_FILE_BYTES), original),
            "xml": lambda: _read_xml(read_file(path, limits.MAX_FILE_BYTES), original),
        }
        build = readers[kind]()
    resolve_materials(build)
    if build.is_loose and not keep_position:
        build.linksets = placement.about_first(build.linksets)
    if keep:
        _note_places(original, build.linksets)
        build.originals[original.key] = original
    if any(build.origin):
        build.linksets = placement.moved(build.linksets, build.origin)
    return build


def _note_places(original: Original, linksets: list[Linkset]) -> None:
    places = defaultdict(list)
    for origin, position in sorted(
        (linkset.parts[0].origin or Origin(), linkset.position) for linkset in linksets
    ):
        places[origin.document].append(position)
    original.documents = [each._replace(places=tuple(places[n])) for n, each in enumerate(original.documents)]


def _kind(head: bytes) -> str:
    if head.startswith(b"\x1f\x8b"):
        return "archive"
    if head[:1] == b"\x78" and int.from_bytes(head[:2], "big") % 31 == 0:
        return "oxp"
    if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<") or head.isspace():
        return "xml"
    if head[257:262] == b"ustar" or b"archive.xml\0" in head[:100]:
        return "archive"
    if head.startswith(b"PK\3\4"):
        raise FileError("this is a zip file. Unzip it, and choose the OAR, IAR, OXP or XML file inside")
    raise FileError(
        "this is not a build, or its start is damaged. Choose an OAR, IAR, OXP or object XML file"
    )


def _read_xml(data: bytes, original: Original) -> Build:
    root = parse_document(data)
    if root.tag == "llsd":
        return read_llsd_xml(root, original)
    if root.tag not in ("SceneObjectGroup", "CoalescedObject", "scene"):
        raise FileError(f"this XML is a <{root.tag:.40}>, not a build. Choose an object or a viewer's backup")
    build = Build(is_loose=root.tag != "scene")
    build.linksets = ObjectReader(build).read(root, Origin(original.key))
    original.documents, original.files = [Document(_NAME)], {_NAME: kept.pack(_NAME, data)}
    return build
