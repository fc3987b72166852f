"""A pasted prim parameter list, as the changes that it makes to one prim."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...geometry.prim.tab import SHAPES, Tab, from_tab
from ...geometry.prim.volume import HOLES, STRAIGHT, Volume
from .constants import INVERT, MIRROR, RULES, STITCHINGS, TEXTURE_ANIM, TYPE_VALUES, TYPES
from .operators import Unknown
from .settings import FACE_RULES, PART_RULES
from .values import ListError, find_calls, find_lists

_NAMES = {number: name for name, (number, _) in RULES.items()}
_KINDS = {"i": "a whole number", "f": "a number", "s": "a string", "v": "a vector", "r": "a rotation"}
_TYPE = RULES["PRIM_TYPE"][0]
_LAYOUTS = {name: kinds for name, (_, kinds) in RULES.items()} | {TEXTURE_ANIM: "iiiifff"}
# Functions that do what a rule does: the rule, and the places of its values among their arguments.
_CALLS = {
    "llSetTextureAnim": (TEXTURE_ANIM, (1, 0, 2, 3, 4, 5, 6)),
    "llSetLinkTextureAnim": (TEXTURE_ANIM, (2, 1, 3, 4, 5, 6, 7)),
    "llSetText": ("PRIM_TEXT", (0, 1, 2)),
    "llTargetOmega": ("PRIM_OMEGA", (0, 1, 2)),
    "llSetRenderMaterial": ("PRIM_RENDER_MATERIAL", (1, 0)),
}


class Rule(NamedTuple):
    name: str
    values: list[Any]


class SculptType(NamedTuple):
    map: str  # a UUID or an inventory name
    stitching: str
    mirror: bool
    invert: bool


@dataclass
class Pasted:
    shape: Volume | SculptType | None
    size: tuple[float, float, float] | None = None
    faces: list[tuple[int, dict[str, Any]]] = field(default_factory=list)  # a face, and values by flat name
    sections: dict[str, Any] = field(default_factory=dict)  # fields of Part
    notes: list[str] = field(default_factory=list)  # what was left out


def read_parameters(text: str) -> Pasted:
    """The first list in `text` that sets PRIM_TYPE, or else a look, with the calls that set one."""
    lists = list(find_lists(text))
    failure: ListError | None = None
    found: list[tuple[list[Rule], list[str]]] = []
    looks: list[tuple[list[Rule], list[str]]] = []
    for values in lists:
        try:
            if isinstance(values, ListError):
                raise values
            rules, notes = _split(_with_type_rule(values) if len(lists) == 1 else values)
        except ListError as error:
            failure = failure or error
            continue
        if any(rule.name == "PRIM_TYPE" for rule in rules) and (rules, notes) not in found:
            found.append((rules, notes))
        elif rules and not notes and all(map(_is_whole, rules)) and any(map(_sets_a_look, rules)):
            looks.append((rules, notes))
    calls = _calls(text, found[0][0] if found else [])
    if not found and failure and ("PRIM_TYPE" in text or (len(lists) == 1 and not calls)):
        raise failure
    if not (found or looks or calls):
        raise ListError("The text has no PRIM_TYPE list, nor one that sets a look. Copy one from a script")
    rules, notes = (found or looks or [([], [])])[0]
    if len(found or looks) > 1:
        kind = "PRIM_TYPE lists" if found else "lists of rules"
        notes.append(f"The text has {len(found or looks)} {kind}, and the first was used")
    return _apply(rules + calls, notes)


def _calls(text: str, rules: list[Rule]) -> list[Rule]:
    """The first of each kind. One for a numbered link is taken only if that is the first link."""
    calls: dict[str, Rule] = {}
    for function, values in find_calls(text, _CALLS):
        name, places = _CALLS[function]
        is_other_link = "Link" in function and values and _fits("i", values[0]) and values[0] > 1
        if not is_other_link and name not in [rule.name for rule in rules]:
            calls.setdefault(name, Rule(name, [values[at] for at in places if at < len(values)]))
    return list(calls.values())


def _sets_a_look(rule: Rule) -> bool:
    return rule.name in FACE_RULES or rule.name in PART_RULES


def _is_whole(rule: Rule) -> bool:
    return not _fault(rule)


def _fault(rule: Rule) -> str:
    kinds, values = _LAYOUTS[rule.name], rule.values
    if rule.name.startswith("PRIM_GLTF"):  # which takes "" for any value but the face
        kinds = kinds[0] + "".join(
            "s" if values[n : n + 1] == [""] else kinds[n] for n in range(1, len(kinds))
        )
    try:
        _check(rule.name, {f"value {n + 1}": kind for n, kind in enumerate(kinds)}, values)
    except ListError as error:
        return str(error)
    return ""


def _with_type_rule(values: list[Any]) -> list[Any]:
    """llGetPrimitiveParams([PRIM_TYPE]) answers without the rule's own number."""
    if len(values) >= 3 and _fits("i", values[0]) and 0 <= values[0] < len(TYPES):
        kinds = list(TYPE_VALUES[TYPES[int(values[0])]].values())[:2]
        if all(map(_fits, kinds, values[1:3])):
            return [_TYPE, *values]
    return values


def _split(values: list[Any]) -> tuple[list[Rule], list[str]]:
    """The rules for the first prim that is given a type, and notes on what could not be read."""
    rules: list[Rule] = []
    notes: list[str] = []
    at, has_type = 0, False
    while at < len(values):
        name = _NAMES.get(values[at], "") if _fits("i", values[at]) else ""
        if not name:
            if has_type and not isinstance(values[at], Unknown) and rules[-1].name == "PRIM_TYPE":
                raise ListError(
                    f"PRIM_TYPE_{TYPES[rules[-1].values[0]]} is followed by {_shown(values[at])}, which is "
                    "one value too many. Check the shape, and write decimals with a point"
                )
            if has_type or not any(isinstance(value, int) and value == _TYPE for value in values[at:]):
                notes.append(f"The list was read as far as {_shown(values[at])}, which is not a known rule")
                break
            raise ListError(f"{_shown(values[at])} is not a known rule. Copy the list from PRIM_TYPE onwards")
        if name == "PRIM_TYPE":
            if len(values) == at + 1 or (at == 0 and _only_rule_numbers(values)):
                break  # a question for llGetPrimitiveParams
            rules.append(_type_rule(values[at + 1 :]))
            at, has_type = at + 1 + len(rules[-1].values), True
            continue
        if name == "PRIM_LINK_TARGET" and has_type:
            notes.append("The list sets several prims, and the first was used")
            break
        kinds = RULES[name][1]
        given, at = values[at + 1 : at + 1 + len(kinds)], at + 1 + len(kinds)
        if name == "PRIM_LINK_TARGET":
            rules.clear()
        else:
            rules.append(Rule(name, given))
    return rules, notes


def _only_rule_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, int) for value in values) and values[1] in _NAMES and values[1] >= 6


def _type_rule(values: list[Any]) -> Rule:
    _check("PRIM_TYPE", {"shape": "i"}, values)
    if not 0 <= values[0] < len(TYPES):
        raise ListError(f"PRIM_TYPE has no shape {values[0]}. Use PRIM_TYPE_BOX (0) to PRIM_TYPE_SCULPT (7)")
    shape = TYPES[int(values[0])]
    given = values[1 : 1 + len(TYPE_VALUES[shape])]
    if shape == "SCULPT" and given and isinstance(given[0], Unknown):
        given[0] = ""  # a map is chosen in Blender in any case
    _check(f"PRIM_TYPE_{shape}", TYPE_VALUES[shape], given)
    return Rule("PRIM_TYPE", [int(values[0]), *given])


def _check(rule: str, wanted: dict[str, str], given: list[Any]) -> None:
    for index, (label, kind) in enumerate(wanted.items()):
        if index >= len(given):
            raise ListError(f"{rule} ends before its {label}. Copy the whole list")
        if isinstance(given[index], Unknown):
            name = given[index].name[:60]
            raise ListError(
                f"{rule}'s {label} uses {name}, whose value is not in the text. Put the value there"
            )
        if not _fits(kind, given[index]):
            raise ListError(
                f"{rule}'s {label} should be {_KINDS[kind]}, not {_shown(given[index])}. Correct it"
            )


def _fits(kind: str, value: Any) -> bool:
    if kind in "vr":
        return (
            type(value) is tuple and len(value) == (3 if kind == "v" else 4) and all(map(_is_number, value))
        )
    if kind == "s":
        return isinstance(value, str)
    return _is_number(value) and (kind == "f" or value == int(value))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and abs(value) < 1e38


def _shown(value: Any) -> str:
    if isinstance(value, Unknown):
        return value.name[:60]
    return f"<{str(value)[1:-1]}>" if isinstance(value, tuple) else repr(value)[:60]


def _apply(rules: list[Rule], notes: list[str]) -> Pasted:
    types = [rule for rule in rules if rule.name == "PRIM_TYPE"]
    pasted = Pasted(_shape(*types[-1].values) if types else None, notes=notes)
    unused = []
    for name, values in rules:
        if name not in (*FACE_RULES, *PART_RULES, "PRIM_SIZE", "PRIM_SLICE"):
            unused += [name] * (name != "PRIM_TYPE")
            continue
        if fault := _fault(Rule(name, values)):
            notes.append(f"Left out: {fault}")
            continue
        if name == "PRIM_SIZE":
            pasted.size = values[0]
        elif name in FACE_RULES:
            pasted.faces.append((int(values[0]), FACE_RULES[name](*values[1:])))
        elif name in PART_RULES:
            section, record_of = PART_RULES[name]
            pasted.sections[section] = record_of(*values)
        elif isinstance(pasted.shape, Volume) and not pasted.shape.is_round:
            sliced = pasted.shape._replace(path_begin=values[0][0], path_end=values[0][1])
            pasted.shape = sliced.limited().rounded()
        elif values[0][:2] != (0, 1):
            unused.append(name)
    if unused:
        notes.append(f"Not applied: {', '.join(dict.fromkeys(unused))}")
    return pasted


def _shape(number: int, *values: Any) -> Volume | SculptType:
    shape = TYPES[number]
    if shape == "SCULPT":
        name, flags = values[0], int(values[1])
        stitching = next((key for key, code in STITCHINGS.items() if code == flags & 7), None)
        if stitching is None:
            raise ListError(f"{flags & 7} is not a sculpt's stitching. Use PRIM_SCULPT_TYPE_SPHERE (1) to 4")
        return SculptType(name, stitching, bool(flags & MIRROR), bool(flags & INVERT))
    pairs: list[Any] = [value[:2] if isinstance(value, tuple) else value for value in values]
    hole, cut, hollow, twist, *rest = pairs
    hollow_shape = next((key for key, code in HOLES.items() if code == hole), None)
    if hollow_shape is None:
        raise ListError(f"{hole} is not a hole shape. Use PRIM_HOLE_DEFAULT (0), 16, 32 or 48")
    is_straight = SHAPES[shape][1] == STRAIGHT
    unit = math.pi if is_straight else math.tau
    controls: tuple[str, ...]
    if is_straight:
        controls, rest[0] = ("taper", "top_shear"), (1 - rest[0][0], 1 - rest[0][1])
    elif shape == "SPHERE":
        controls = ("dimple",)
    else:
        controls = ("hole_size", "top_shear", "profile_cut", "taper", "revolutions", "radius_offset", "skew")
    tab = Tab(shape, cut, hollow, hollow_shape, (twist[0] * unit, twist[1] * unit))
    return from_tab(tab._replace(**dict(zip(controls, rest, strict=True))))
