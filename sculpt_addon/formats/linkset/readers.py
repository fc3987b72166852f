"""Choosing the reader for a file. The content decides, because three formats end in .xml."""

from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element

from ...errors import FileError
from ..files import open_file, read_file
from . import limits, placement
from .archive import read_archive
from .backup import read_llsd_xml, read_oxp
from .documents import parse_document
from .model import Build
from .object_xml import ObjectReader


def read_build(
    path: Path,
    show: Callable[[float], None] = lambda share: None,
    skip_damaged: bool = False,
    keep_position: bool = False,
) -> Build:
    """`show` is told the share of the file that has been read. A loose object is moved to the origin."""
    with open_file(path) as file:
        kind = _kind(file.read(512))
        file.seek(0)
        size = path.stat().st_size
        readers = {
            "archive": lambda: read_archive(file, lambda: show(file.tell() / size), skip_damaged),
            "oxp": lambda: read_oxp(read_file(path, limits.MAX_FILE_BYTES)),
            "xml": lambda: _read_xml(read_file(path, limits.MAX_FILE_BYTES)),
        }
        build = readers[kind]()
    if build.is_loose and not keep_position:
        build.linksets = placement.about_first(build.linksets)
    return build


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


def _read_xml(data: bytes) -> Build:
    root = parse_document(data)
    if root.tag not in _XML_READERS:
        raise FileError(f"this XML is a <{root.tag:.40}>, not a build. Choose an object or a viewer's backup")
    return _XML_READERS[root.tag](root)


def _read_objects(root: Element) -> Build:
    build = Build(is_loose=root.tag != "scene")
    build.linksets = ObjectReader(build).read(root)
    return build


_XML_READERS = {
    "SceneObjectGroup": _read_objects,
    "CoalescedObject": _read_objects,
    "scene": _read_objects,
    "llsd": read_llsd_xml,
}
