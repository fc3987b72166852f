"""XML as OpenSimulator writes it, which a strict parser would refuse.

Its 8-bit files say that they are UTF-16, and their text may hold control characters such as NUL.
"""

import json
import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, XMLParser, indent, tostring

from ...errors import FileError, LimitError
from . import limits

_CHUNK = 1 << 14
_LEGACY_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]{1,99}encoding=["']((?:iso|win|cp|latin|shift|euc|gb|big|koi)[\w-]*)""", re.I
)
_REFERENCE = re.compile(r"&#(?:x0*([0-9a-fA-F]{1,4})|0*([0-9]{1,5}));")
_NOT_XML = dict.fromkeys(
    [*range(9), 11, 12, *range(14, 32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd"
)
_DOUBLED_PREFIX = re.compile(
    r"(?<=\sxmlns:)(?:xmlns:)+(?=[^<>]{0,999}>)"
)  # on objects that have crossed between grids
_SPARE = 0x100000  # a plane of private characters, which stand in for those that a parser would not keep
_SPARES = {code: _SPARE + code for code in _NOT_XML}
_SPARE_REFERENCE = re.compile(rb"&#(1[01][0-9]{5});")


def plain_text(text: str) -> str:
    """`text` with a replacement mark for each character that XML and Blender's names cannot hold."""
    return text.translate(_NOT_XML)


def parse_document(data: bytes, exact: bool = False) -> Element:
    """The root element. With `exact`, its text is only fit for `document_bytes`, which gives it back."""
    text = _decode(data).strip("\0 \t\r\n")  # inventory objects end in a NUL
    if exact and "\r" in text:
        text = re.sub(">[^<>]*", lambda run: _keeping_returns(run[0]), text)
    marks: Mapping[int, Any] = _SPARES if exact else _NOT_XML
    text = _REFERENCE.sub(lambda reference: _allowed_reference(reference, marks), text.translate(marks))
    if "xmlns:xmlns:" in text:
        text = _DOUBLED_PREFIX.sub("", text)
    if "<!DOCTYPE" in text:
        raise FileError("its XML has a DOCTYPE, which no build has and which can hide a bomb. Remove it")
    if text.count("<") > limits.MAX_TAGS:
        raise LimitError(f"its XML has more tags than the limit of {limits.MAX_TAGS:,}. Save it as an OAR")
    builder = TreeBuilder()
    holder = builder.start("document", {})  # lets us watch the tree grow
    parser = XMLParser(target=builder)
    try:
        start = 0
        while start < len(text):
            # Chunks end at a tag, because the parser starts a broken-off tag again with each chunk.
            end = text.find("<", start + _CHUNK) % (len(text) + 1)
            parser.feed(text[start:end])
            _check_depth(holder)
            start = end
        parser.close()
    except ParseError as error:
        raise FileError(f"its XML is cut short or damaged ({error}). Save or download it again") from error
    return holder[0]


def set_fields(parent: Element, fields: Mapping[str, Any]) -> Element:
    """Give `parent` a child for each field, or change the one that it has. Returns `parent`.

    A mapping nests, and None removes.
    """
    had = {child.tag: child for child in parent}
    for name, value in fields.items():
        if value is None:
            parent[:] = [child for child in parent if child.tag != name]
            continue
        child = had[name] if name in had else SubElement(parent, name)
        if isinstance(value, dict):
            set_fields(child, value)
        elif isinstance(value, UUID):
            child[:], child.text = [], None
            SubElement(child, "UUID").text = str(value)
        elif isinstance(value, bool):
            child.text = str(value).lower()
        else:
            child.text = f"{value:.9g}" if isinstance(value, float) else plain_text(str(value))
    return parent


def new_element(tag: str, fields: Mapping[str, Any]) -> Element:
    return set_fields(Element(tag), fields)


def id_in(parent: Element, name: str) -> str:
    """The id in a child, however it is wrapped; empty if there is none."""
    child = parent.find(name)
    return "" if child is None else "".join(child.itertext()).strip().lower()


def number(text: str | None) -> float:
    """Old simulators wrote the decimal comma of their machine's language, and never grouped digits."""
    return float(text.replace(",", ".")) if text else 0.0


def document_bytes(root: Element) -> bytes:
    """ASCII with character references, which survives whatever encoding a simulator assumes."""
    return _SPARE_REFERENCE.sub(_as_it_was, tostring(root, encoding="us-ascii").replace(b"\r", b"&#13;"))


def indented_bytes(root: Element) -> bytes:
    """OpenSimulator's readers of anything but objects skip an element that directly follows another."""
    indent(root)
    return document_bytes(root)


def _keeping_returns(run: str) -> str:
    """A parser makes every line end a line feed. That is harmless only between elements."""
    return run.replace("\r", chr(_SPARE + 13)) if run[1:].strip() else run


def _as_it_was(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1]) - _SPARE
    return b"\r" if code == 13 else b"&#x%X;" % code if code in _NOT_XML else reference[0]


def _decode(data: bytes) -> str:
    declared = _LEGACY_ENCODING.match(data, 0, 200)
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise FileError(f"it is not {encoding.upper()} text ({error}). Save it as UTF-8 XML") from error


def _allowed_reference(match: re.Match[str], marks: Mapping[int, Any]) -> str:
    code = int(match[1], 16) if match[1] else int(match[2])
    return chr(code).translate(marks) if code in marks else match[0]


def _check_depth(element: Element) -> None:
    """The elements still open are the last child, its last child and so on."""
    for _ in range(limits.MAX_DEPTH + 1):
        if len(element) == 0:
            return
        element = element[-1]
    raise LimitError(f"its XML is nested more than {limits.MAX_DEPTH} deep, which no build is. Save it again")
