"""Finding the lists in a piece of LSL or chat, and working out their values."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from html.entities import html5
from itertools import pairwise
from typing import Any, NamedTuple

from ...errors import FileError, LimitError
from .constants import CONSTANTS, UUID
from .operators import Unknown, binary, unary, wrapped

MAX_CHARACTERS = 1 << 18  # the longest script that the viewer's editor holds
_MAX_DEPTH = 40
_LOOK_AHEAD = 60  # tokens
_BINARY = ("|| &&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")  # loosest first
_RANKS = {mark: rank for rank, marks in enumerate(_BINARY) for mark in marks.split()}
_ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%="}
_STEPS = ("++", "--")
_TYPES = {"integer", "float", "string", "key", "vector", "rotation", "quaternion", "list"}
_TOKEN = re.compile(
    rf"""(?P<skip>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<string>"(?:[^"\\]|\\.)*+"?|{UUID})
    |(?P<number>0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fF]?)
    |(?P<name>[^\W\d]\w*)
    |(?P<mark>[-+*/%=!]=|\+\+|--(?![\d.])|.)""",
    re.VERBOSE | re.DOTALL,
)
# What web pages and word processors do to code.
_TYPOGRAPHY = str.maketrans(
    {"\u201c": '"', "\u201d": '"', "\u2212": "-", "\u2013": "-", "\ufeff": "", "\u200b": "", "\r": "\n"}
)
_CHAT_PREFIX = re.compile(r"^[ \t]*(?:\[[\d/ :-]*\d:\d\d(?: ?[AP]M)?\][^:\n]*|[^\W\d][^:,<\[\"\n]*): ", re.M)


class Token(NamedTuple):
    kind: str
    text: str
    line: int


class ListError(FileError):
    """The text is not a list that can be read."""


def _reader_of(text: str) -> "_Reader":
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    text = re.sub(r"&#?\w{1,8};", _unescaped, text)
    text = text.replace("\r\n", "\n").translate(_TYPOGRAPHY)
    if "{" not in text:
        text = _CHAT_PREFIX.sub(lambda match: match[0] if match[0].startswith("PRIM_") else "", text)
    return _Reader(_tokens(re.sub(r'\A\s*"([^"<]*<[^"]*)"[\s;]*\Z', r"\1", text)))  # a dump in quotes


def find_calls(text: str, names: Collection[str]) -> Iterator[tuple[str, list[Any]]]:
    """Each call of one of these functions, with as many of its arguments as can be read."""
    reader = _reader_of(text) if any(name in text for name in names) else _Reader(_tokens(""))
    for start, (token, following) in enumerate(pairwise(reader.tokens)):
        if start >= reader.at and token.kind == "name" and token.text in names and following.text == "(":
            yield token.text, reader.arguments(start + 2)


def find_lists(text: str) -> Iterator[list[Any] | ListError]:
    """Every list in `text`, or why it cannot be read. Text with no brackets is one list."""
    reader, found = _reader_of(text), False
    for start in range(len(reader.tokens)):
        if start >= reader.at and (reader.tokens[start].text == "[" or reader.cast_at(start) == "list"):
            found = True
            yield reader.attempt(start, bare=False)
    if not found:
        yield reader.attempt(0, bare=True)


def _unescaped(entity: re.Match[str]) -> str:
    """Only a whole name counts, since `flags &region;` is LSL."""
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def _tokens(text: str) -> list[Token]:
    tokens, line = [], 1
    for match in _TOKEN.finditer(text):
        if match.lastgroup != "skip":
            tokens.append(Token(str(match.lastgroup), match[0], line))
        line += match[0].count("\n")
    return [*tokens, Token("end", "", tokens[-1].line if tokens else 1)]


class _Reader:
    """Constant expressions, by recursive descent."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at, self.depth = tokens, 0, 0
        self.names = dict(CONSTANTS)
        self._learn_variables()
        self.at = 0

    def _learn_variables(self) -> None:
        """A variable that is set where it is declared, and never again, is as good as a constant."""
        texts = [token.text for token in self.tokens] + ["", "", ""]
        changes = Counter(
            name
            for at, name in enumerate(texts[:-3])
            if texts[at + (3 if texts[at + 1] == "." else 1)] in {*_ASSIGNMENTS, *_STEPS}
            or texts[at - 1] in _STEPS
        )
        for at, name in enumerate(texts[:-3]):
            if at >= self.at and texts[at - 1] in _TYPES and texts[at + 1] == "=" and changes[name] == 1:
                self.at, self.depth = at + 2, 0
                try:
                    self.names[name] = _cast(texts[at - 1], self.expression())
                except ListError:
                    continue

    def attempt(self, start: int, bare: bool) -> list[Any] | ListError:
        self.at, self.depth = start, 0
        try:
            return _cast("list", self._bare_list() if bare else self.expression())
        except ListError as error:
            return error

    def arguments(self, start: int) -> list[Any]:
        self.at, self.depth, values = start, 0, list[Any]()
        with suppress(ListError):
            while not values or self._take(","):
                values.append(self.expression())
        return values

    def _bare_list(self) -> list[Any]:
        """Values with commas between them, or as llDumpList2String joins them with any other separator."""
        inside, has_commas = 0, False
        for token in self.tokens:
            inside += (token.text == "<") - (token.text == ">")
            has_commas |= token.text == "," and inside == 0
        values = []
        while self.tokens[self.at].kind != "end":
            values.append(self.expression(self._starts_vector) if has_commas else self._operand())
            while self._take(*",;:|]) " if has_commas else ";:|~^#*/=@$&!"):
                pass
        return values

    def expression(self, is_bracket: Callable[[], bool] = lambda: False) -> Any:
        """`is_bracket` tells whether the next token is a vector's < or >, and so no operator."""
        changed = None
        while self.tokens[self.at].kind == "name":
            texts = [token.text for token in self.tokens[self.at : self.at + 4]] + ["", ""]
            length = 3 if texts[1] == "." else 1
            if texts[length] not in _ASSIGNMENTS:
                break
            if texts[length] != "=":
                changed = Unknown(texts[0])
            self.at += length + 1
        value = self._binary(0, is_bracket)
        return changed or value

    def _binary(self, least_rank: int, is_bracket: Callable[[], bool]) -> Any:
        value = self._operand()
        while not is_bracket():
            # Pairs are joined only here, because a dump may have any of their halves as its separator.
            first, *second = (token.text for token in self.tokens[self.at : self.at + 2])
            mark = pair if (pair := first + "".join(second)) in _RANKS else first
            if _RANKS.get(mark, -1) < least_rank:
                break
            self.at += 1 + (mark != first)
            value = binary(value, mark, self._binary(_RANKS[mark] + 1, is_bracket))
        return value

    def _starts_vector(self) -> bool:
        """Lines of chat may follow each other with no comma."""
        ahead = "".join(token.text for token in self.tokens[self.at : self.at + 14])
        return bool(re.match(r"<[^<>(,]+(,[^<>(,]+){2,3}>", ahead))

    def _ends_vector(self) -> bool:
        """As in LSL, a > before a minus sign ends the vector."""
        if self.tokens[self.at].text != ">":
            return False
        kind, text, _ = self.tokens[self.at + 1]
        is_compared = kind in ("name", "number") or text in ("(", "!", "~", "=", ">", *_STEPS)
        return not (is_compared and self._has_later_end())

    def _has_later_end(self) -> bool:
        """Whether another > is left to end the vector, were this one an operator."""
        depth = commas = 0
        start = self.at + 1 + (self.tokens[self.at + 1].text == ">")
        for token in self.tokens[start : start + _LOOK_AHEAD]:
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            commas += depth == 0 and token.text == ","
            if depth < 0 or commas > 3 or (depth == 0 and token.text in ("<", ">", ";")):
                return token.text == ">"
        return False

    def cast_at(self, at: int) -> str:
        texts = [token.text for token in self.tokens[at : at + 3]]
        return texts[1] if texts[::2] == ["(", ")"] and texts[1] in _TYPES else ""

    def _operand(self) -> Any:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise LimitError(f"Brackets are nested more than {_MAX_DEPTH} deep. Paste a plain list")
        if kind := self.cast_at(self.at):
            self.at += 3
            value = _cast(kind, self._operand())
        elif sign := self._take("-", "+", "!", "~", *_STEPS):
            value = unary(sign, self._operand())
        elif opening := self._take("(", "<", "["):
            value = self._bracketed(opening)
        else:
            value = self._word()
            self._take(*_STEPS)  # its variable counts as one that changes
        self.depth -= 1
        return value

    def _bracketed(self, opening: str) -> Any:
        line = self.tokens[self.at].line
        items = self._items({"(": ")", "<": ">", "[": "]"}[opening])
        if opening == "[":
            return items
        if opening == "(" and len(items) == 1:
            return items[0]
        if opening == "(" or len(items) not in (3, 4):
            raise ListError(
                f"Line {line} has {len(items)} values between {opening} and its partner. "
                "Write vectors as <x, y, z>, with a point in decimals"
            )
        unknown = next((item for item in items if not isinstance(item, int | float)), None)
        if unknown is None:
            return tuple(map(float, items))
        return unknown if isinstance(unknown, Unknown) else Unknown(str(unknown))

    def _items(self, closing: str) -> list[Any]:
        items = []
        while not self._take(closing) and not (closing == "]" and self.tokens[self.at].kind == "end"):
            items.append(self.expression(self._ends_vector) if closing == ">" else self.expression())
            if not self._take(",") and self.tokens[self.at].text not in (closing, ""):
                raise self._unexpected(f"a comma or {closing}")
        return items

    def _word(self) -> Any:
        kind, text, _ = self.tokens[self.at]
        if kind in ("mark", "end"):
            raise self._unexpected("a value")
        self.at += 1
        if kind == "number":
            return _number(text)
        if kind == "string":
            return re.sub(
                r"\\(.)", lambda match: match[1].replace("n", "\n"), text.removeprefix('"').removesuffix('"')
            )
        if self._take("("):
            self._items(")")
            return Unknown(f"{text}()")
        value = self.names.get(text, Unknown(text))
        if self._take("."):
            part = self._take(*"xyzs")
            return (
                value["xyzs".index(part) % len(value)] if type(value) is tuple else Unknown(f"{text}.{part}")
            )
        return value

    def _take(self, *texts: str) -> str:
        text = self.tokens[self.at].text
        if text not in texts:
            return ""
        self.at += 1
        return text

    def _unexpected(self, wanted: str) -> ListError:
        token = self.tokens[self.at]
        found = f"has {token.text[:30]!r}" if token.text else "ends"
        return ListError(f"Line {token.line} {found} where {wanted} should be. Copy the whole list again")


def _number(text: str) -> int | float:
    if text[:2].lower() == "0x":
        return wrapped(int(text, 16))
    return int(text) if text.isdigit() and len(text) < 11 else float(text.rstrip("fF"))


def _cast(kind: str, value: Any) -> Any:
    if kind == "list":
        return value if isinstance(value, list) else [value]
    if isinstance(value, str) and kind not in ("string", "key"):
        reader = _Reader(_tokens(value.replace('"', "")))
        return _cast(kind, reader.expression()) if not re.search(UUID, value) else Unknown(value)
    if isinstance(value, float) and kind == "string":
        return f"{value:.6f}"
    if isinstance(value, int | float) and abs(value) < 2**31:
        return {"integer": int, "float": float}.get(kind, str)(value)
    return value
