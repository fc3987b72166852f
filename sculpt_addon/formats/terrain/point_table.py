"""The columns of an .xyz file, as survey programs and spreadsheets write them."""

import io
import re
from itertools import islice

import numpy as np

from ...errors import FileError

_NUMBER = rb'"?[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"?'
_FIRST_POINT = re.compile(
    rb"^[ \t]*%b(?:[ \t]*[ \t,;|][ \t]*(?:%b|nan)){2}" % (_NUMBER, _NUMBER), re.M | re.I
)
_CELL_ERROR = rb"#(?=N/A|[A-Z/0]+[!?])"  # the mark of a spreadsheet's error, which is no comment
_PART_OF_A_POINT = re.compile(rb"^(?!#).*\d[.,]\d+\"?[ \t,;|]+\"?[-+]?\d+[.,]\d.*\n\Z", re.M)
_HEADINGS = (
    rb"x|x.?coord\w*|lon\w*|lng|east\w*|e",
    rb"y|y.?coord\w*|lat\w*|north\w*|n",
    rb"z|z.?coord\w*|h|alt\w*|elev\w*|height\w*",
)


def read_table(text: bytes) -> np.ndarray:
    """(N, 3): easting, northing and height. A heading above the points may give them another order."""
    text = text.replace(b"\r", b"\n") if b"\n" not in text[:4096] else text
    text = re.sub(_CELL_ERROR, b"\x7f", text.rstrip(b"\x1a"))
    if (first := _FIRST_POINT.search(text, 0, 1 << 16)) is None:
        raise FileError("it has no line of easting, northing and height. Save it as plain text like that")
    start = (_PART_OF_A_POINT.search(text, 0, first.start()) or first).start()  # which is no heading
    separator, heading = _separator(first[0]), text[:start]
    columns = len(text[first.start() : first.start() + 4096].splitlines()[0].split(separator))
    order, text = _order(heading, separator, columns), _tidied(text[start:], separator)
    try:
        table = _numbers(text, separator, order)
    except ValueError as error:
        raise FileError(_fault(text, separator, order, heading.count(b"\n"))) from error
    if not (np.abs(table[:, :2]) < 1e12).all():
        raise FileError("some of its coordinates are missing, or are not numbers. Delete those lines")
    return table


def _separator(point: bytes) -> bytes | None:
    """None stands for any spaces and tabs."""
    if found := re.search(rb"[;|]", point):
        return found[0]
    return None if re.search(rb'[\d"][ \t]+[-+.\d"]', point) else b","


def _order(heading: bytes, separator: bytes | None, columns: int) -> list[int]:
    """By the last line that names the easting and the northing. An unnamed height follows them."""
    for line in reversed(re.sub(rb"[(\[].*?[)\]]", b"", heading).splitlines()):
        cells = line.split(separator or b"\t")
        cells = cells if len(cells) == columns else re.findall(rb"\w+", line)
        x, y, z = (
            next((column for column, cell in enumerate(cells) if _is_called(cell, names)), None)
            for names in _HEADINGS
        )
        if x is not None and y is not None:
            order = [x, y, max(x, y) + 1 if z is None else z]
            if z is not None or order[2] < columns:
                return order
    return [0, 1, 2]


def _is_called(cell: bytes, names: bytes) -> bool:
    return bool(re.fullmatch(rb"\W*(?:point_)?(?:%b)(?:[\W_].*)?" % names, cell, re.I))


def _tidied(text: bytes, separator: bytes | None) -> bytes:
    """With decimal points, nothing on empty rows, and no data in empty cells."""
    if separator:
        mark = re.escape(separator)
        text = re.sub(rb'\n[%b \t\r"]+(?=\n|\Z)' % mark, b"\n", text)
        text = re.sub(rb"%b(?=[ \t]*(?:%b|\r|\n|\Z))" % (mark, mark), separator + b"nan", text)
    return text if separator == b"," else text.replace(b",", b".")


def _numbers(text: bytes, separator: bytes | None, order: list[int]) -> np.ndarray:
    delimiter = separator.decode() if separator else None
    return np.loadtxt(io.BytesIO(text), delimiter=delimiter, quotechar='"', usecols=order, ndmin=2)


def _fault(text: bytes, separator: bytes | None, order: list[int], lines_before: int) -> str:
    def fails(lines: bytes) -> bool:
        try:
            _numbers(lines, separator, order)
        except ValueError:
            return True
        return False

    numbered = enumerate(io.BytesIO(text), lines_before + 1)
    filled = ((number, line) for number, line in numbered if line.partition(b"#")[0].strip())
    while batch := list(islice(filled, 4096)):
        for number, line in batch if fails(b"".join(line for _, line in batch)) else ():
            if fails(line):
                shown = line.strip()[:60].replace(b"\x7f", b"#").decode(errors="replace")
                wanted = "an easting, a northing and a height"
                return f"line {number:,} has {shown!r}, not {wanted}. Mend or delete it"
    return "its lines are not all alike. Save it as easting, northing and height"
