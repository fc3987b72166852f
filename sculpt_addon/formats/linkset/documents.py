"""XML as OpenSimulator writes it, which a strict parser would refuse.

Its 8-bit files say that they are UTF-16, and their text may hold control characters such as NUL.
"""

import json
import re
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, XMLParser, tostring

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


def plain_text(text: str) -> str:
    """`text` with a replacement mark for each character that XML and Blender's names cannot hold."""
    return text.translate(_NOT_XML)


def parse_document(data: bytes) -> Element:
    """The root element."""
    text = _decode(data).strip("\0 \t\r\n")  # inventory objects end in a NUL
    text = _REFERENCE.sub(_allowed_reference, plain_text(text))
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


def add_elements(parent: Element, fields: Mapping[str, Any]) -> Element:
    """Give `parent` a child for each field; a mapping nests. Returns `parent`."""
    for name, value in fields.items():
        child = SubElement(parent, name)
        if isinstance(value, dict):
            add_elements(child, value)
        elif isinstance(value, bool):
            child.text = str(value).lower()
        else:
            child.text = f"{value:.9g}" if isinstance(value, float) else plain_text(str(value))
    return parent


def document_bytes(root: Element) -> bytes:
    """ASCII with character references, which survives whatever encoding a simulator assumes."""
    return tostring(root, encoding="us-ascii").replace(b"\r", b"&#13;")


def _decode(data: bytes) -> str:
    declared = _LEGACY_ENCODING.match(data, 0, 200)
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise FileError(f"it is not {encoding.upper()} text ({error}). Save it as UTF-8 XML") from error


def _allowed_reference(match: re.Match[str]) -> str:
    return _NOT_XML.get(int(match[1], 16) if match[1] else int(match[2]), match[0])


def _check_depth(element: Element) -> None:
    """The elements still open are the last child, its last child and so on."""
    for _ in range(limits.MAX_DEPTH + 1):
        if len(element) == 0:
            return
        element = element[-1]
    raise LimitError(f"its XML is nested more than {limits.MAX_DEPTH} deep, which no build is. Save it again")
