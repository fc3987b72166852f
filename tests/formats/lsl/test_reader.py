import contextlib
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sculpt_addon.errors import LimitError, PrimwrightError
from sculpt_addon.formats.lsl.reader import SculptType, read_parameters
from sculpt_addon.geometry.prim.volume import Volume
from tests.viewer_sculpts import DATA

NAMED = (
    "PRIM_TYPE, PRIM_TYPE_BOX, PRIM_HOLE_SQUARE, <0.25, 1, 0>, 0.5, <0, -0.5, 0>, <0.75, 1, 0>, ZERO_VECTOR"
)
DUMP = [
    "9",
    "0",
    "32",
    "<0.25000, 1.00000, 0.00000>",
    "0.500000",
    "<0.0, -0.5, 0.0>",
    "<0.75, 1, 0>",
    "<0,0,0>",
]
BOX = Volume(profile_curve=33, profile_begin=0.25, hollow=0.5, twist_end=-0.5, scale_x=0.75)
KEY = "d962089b-2197-993c-9ec9-4993eb0a95f2"

SPELLINGS = [
    NAMED,
    NAMED + ",",
    NAMED + "]);",
    f"[{NAMED}",
    NAMED.replace(" ", ""),
    NAMED.replace(", ", ",\r\n\t"),
    NAMED.replace(", ", ", // a note, <with> [marks]\n"),
    NAMED.replace("0.5,", "/* half */ .5f,"),
    NAMED.replace("0.5,", "5e-1,").replace("PRIM_HOLE_SQUARE", "0x20"),
    NAMED.replace(" 0.5,", " 1.0 / 4 + 0.25,").replace("<0.75, 1, 0>", "<1, 1, 0> - <1., 0, 0> * .25"),
    NAMED.replace("0.5,", '(float)"0.5",').replace("<0.75, 1, 0>", '(vector)"<0.75, 1, 0>"'),
    NAMED.replace("-0.5", "-90 * DEG_TO_RAD / PI"),
    NAMED.replace("<", "&lt;").replace(">", "&gt;"),
    "\ufeff" + NAMED.replace(" ", "\xa0").replace("-", "\u2212"),
    f"llSetPrimitiveParams([{NAMED}]);",
    f"llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_POSITION, llGetPos() + <0, 0, 1>, {NAMED}]);",
    f'[PRIM_TEXT, "PRIM_TYPE, 3]", <1, 1, 1>, 1, PRIM_MATERIAL, PRIM_MATERIAL_WOOD] + [{NAMED}]',
    "(list)" + " + ".join(DUMP),
    f"// [PRIM_TYPE, 3]\nlist was = llGetPrimitiveParams([PRIM_TYPE, PRIM_SIZE]);\nlist now = [{NAMED}];",
    "float hole = 0.5; vector cut = <hole / 2, 1, 0>;\ndefault { touch_start(integer n) { if (n < 2) "
    "llSetPrimitiveParams([9, 0, 32, cut, hole, <0, -hole, 0>, <1 - cut.x, 1, 0>, ZERO_VECTOR]); } }",
    *(
        separator.join(DUMP)
        for separator in (", ", ":", "|", " | ", ";", "\t", " ", "\n", "~", "=", "&&", "||")
    ),
    ", ".join(DUMP[1:]),
    '"' + "|".join(DUMP) + '"',
    "[12:04] Object: " + ", ".join(DUMP[1:]),
    "[2024/05/01 12:04:33]  Box 2 whispers: " + "|".join(DUMP),
    f"[12:04] Object: {', '.join(DUMP[:4])},\n[12:04] Object: {', '.join(DUMP[4:])}",
    "Object: " + ", ".join(DUMP),
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_spellings_give_one_prim(text):
    assert read_parameters(text).shape == BOX


def test_published_lists(samples):
    lists = json.loads((samples / "linksets/lsl/prim-type-lists.json").read_text("utf-8"))["lists"]
    expected = [
        Volume(),
        Volume(scale_x=0.75, scale_y=0.9, shear_y=-0.05),
        Volume(profile_curve=0),
        None,
        SculptType("89556747-24cb-43ed-920b-47caed15465f", "SPHERE", False, False),
        Volume(profile_curve=0, path_curve=32, scale_y=0.5),
        SculptType(KEY, "SPHERE", True, False),
        Volume(profile_curve=5, path_curve=32),
    ]
    for entry, shape in zip(lists, expected, strict=True):
        if shape is None:
            with pytest.raises(PrimwrightError, match="cut_amount"):
                read_parameters(entry["list"])
        else:
            assert read_parameters(entry["list"]).shape == shape


def test_every_value_of_a_round_prim_finds_its_place():
    text = (
        "9, 5, 48, <.1,.9,0>, .3, <-.2,.4,0>, <.6,.3,0>, <.11,-.12,0>, <.2,.7,0>, <.13,-.14,0>, 1.3, .15, -.5"
    )
    assert read_parameters(text).shape == Volume(
        49, 0.2, 0.7, 0.3, 32, 0.1, 0.9, 0.6, 0.3, 0.11, -0.12, -0.2, 0.4, 0.15, 0.13, -0.14, 1.3, -0.5
    )


@pytest.mark.parametrize(
    "flags", ["194", "PRIM_SCULPT_TYPE_TORUS + 64 + 128", "2|0x40|PRIM_SCULPT_FLAG_MIRROR"]
)
@pytest.mark.parametrize("name", [KEY, f'"{KEY}"', f'(key)"{KEY}"', f"\u201c{KEY}\u201d"])
def test_sculpts(name, flags):
    assert read_parameters(f"9, 7, {name}, {flags}").shape == SculptType(KEY, "TORUS", True, True)


def test_rules_beside_the_type():
    pasted = read_parameters(
        f"PRIM_SIZE, <1, 2, 3>, {NAMED}, PRIM_SLICE, <0.1, 0.6, 0>, PRIM_COLOR, ALL_SIDES, <1, 0, 0>, 0.5, "
        'PRIM_TEXTURE, 2, "oak \\"old\\"", <2, 3, 0>, <0.1, 0, 0>, PI, '
        "PRIM_GLOW, 1, brightness, PRIM_PHANTOM, TRUE"
    )
    assert (pasted.size, pasted.shape) == ((1, 2, 3), BOX._replace(path_begin=0.1, path_end=0.6))
    texture = {
        "texture": 'oak "old"',
        "texture_id": "",
        "repeats": (2, 3),
        "offset": (0.1, 0),
        "rotation": math.pi,
    }
    assert pasted.faces == [(-1, {"color": (1, 0, 0), "alpha": 0.5}), (2, texture)]
    assert "brightness" in pasted.notes[0] and "PRIM_PHANTOM" in pasted.notes[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no PRIM_TYPE list"),
        ("Dear diary", "no PRIM_TYPE list"),
        (NAMED.removesuffix(", ZERO_VECTOR"), "ends before its top shear"),
        (NAMED[:-20], "ends where"),
        (NAMED.replace("BOX", "SPHERE"), "one value too many"),
        (NAMED.replace("0.25", "0,25"), "cut should be a vector"),
        (NAMED.replace("0.5,", "0,5,"), "twist should be a vector"),
        (NAMED.replace("0.5,", "1e999,"), "hollow should be a number"),
        (NAMED.replace("0.5,", "llFrand(1),"), r"llFrand\(\)"),
        (NAMED.replace("PRIM_TYPE_BOX", "12"), "no shape 12"),
        (NAMED.replace("PRIM_HOLE_SQUARE", "3"), "not a hole shape"),
        (
            f"float h = 0.1; f() {{ h += 0.1; llSetPrimitiveParams([{NAMED.replace('0.5,', 'h,')}]); }}",
            "uses h,",
        ),
        (f'9, 7, "{KEY}", 5', "stitching"),
    ],
)
def test_faults_are_named(text, words):
    with pytest.raises(PrimwrightError, match=words):
        read_parameters(text)


@pytest.mark.parametrize(
    "text",
    [
        "[" * 5000,
        "1" * 300_000,
        "list a0 = [1];" + "".join(f"list a{n + 1} = a{n} + a{n};" for n in range(60)),
        'string a0 = "a";' + "".join(f"string a{n + 1} = a{n} + a{n};" for n in range(60)),
        "[" + "1 || 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * (" * 99,
    ],
    ids=["deep", "long", "doubling", "doubling text", "deep operators"],
)
def test_limits(text):
    with pytest.raises(LimitError):
        read_parameters(text)


@settings(max_examples=400)
@given(
    st.sampled_from(SPELLINGS),
    st.integers(0, 150),
    st.integers(0, 9),
    st.text('<>[](),."-|/*%&!~=^+019xe\\ a'),
)
def test_damaged_text_is_read_or_refused(text, start, length, insert):
    with contextlib.suppress(PrimwrightError):
        shape = read_parameters(text[:start] + insert + text[start + length :]).shape
        assert isinstance(shape, SculptType) or shape.limited().rounded() == shape


def test_an_operator_in_a_neighbouring_rule_is_passed_over():
    pasted = read_parameters((DATA / "cases/modulo.lsl").read_text())
    assert pasted.shape == Volume(hollow=0.25) and "llList2Vector" in pasted.notes[0]


BINARY = ["+", "-", "*", "/", "%", "<<", ">>", "<", "<=", ">", ">=", "==", "!=", "&", "^", "|", "&&", "||"]
ASSIGNING = ["=", "+=", "-=", "*=", "/=", "%="]


@pytest.mark.parametrize("place", ["{}, <1, 1, 1>", "0, <{}, 1, 1>", "0, <1, 1, {}>", "f({}), <1, 1, 1>"])
@pytest.mark.parametrize(
    "value",
    [*(f"n {mark} m" for mark in BINARY + ASSIGNING), "!n", "~n", "-n", "n++", "--n", "v.x += n", "v.x--"],
)
def test_every_operator_on_unknown_values_leaves_only_its_rule_out(value, place):
    rules = f"PRIM_COLOR, {place.format(value)}, 1.0, {NAMED}, PRIM_SIZE, <1, 2, 3>"
    for text in rules, f"llSetPrimitiveParams([{rules}]);":
        pasted = read_parameters(text)
        assert (pasted.shape, pasted.size, pasted.faces) == (BOX, (1, 2, 3), [])
        assert pasted.notes[0].startswith("Left out: PRIM_COLOR")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-7 % 4", -3),
        ("7 % -4", 3),
        ("-7 / 2", -3),
        ("1 << 2 + 1", 8),
        ("1 << 33", 2),
        ("1 << 31", -(2**31)),
        ("-8 >> 1", -4),
        ("6 & 3 | 8 ^ 9", 3),
        ("2 & 2 == 2", 0),
        ("1 || 0 && 0", 0),
        ("2 && 4", 1),
        ("!5 + ~5", -6),
        ("3 > 2 > 1", 0),
        ("(1 < 1.5) + (2 <= 2) + (2 >= 3)", 2),
        ('"a" + "b" == "ab"', 1),
        ('"v" + (string)1.5 != "v1.500000"', 0),
        ("[1, 2] == [3, 4]", 1),
        ("[1, 2, 3] != [4]", 2),
        ("<1, 2, 3> * <4, 5, 6>", 32),
        ("<1, 2, 3> == <1, 2, 3>", 1),
        ("n = 4", 4),
    ],
)
def test_operators_give_the_numbers_that_lsl_gives(expression, value):
    for text in (
        f"[{NAMED}, PRIM_SIZE, <{expression}, 0, ({expression})>]",
        f"float x = {expression}; f() {{ g([{NAMED}, PRIM_SIZE, <x, 0, x>]); }}",
    ):
        assert read_parameters(text).size == (value, 0, value)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("<1, 2, 3> % <4, 5, 6>", (-3, 6, -3)),
        ("<1, 2, 3> * z90", (-2, 1, 3)),
        ("<1, 2, 3> / z90", (2, -1, 3)),
        ("<1, 2, 3> * (z90 * x90)", (-2, -3, 1)),
        ("<1, 2, 3> * (z90 / x90)", (-2, 3, -1)),
        ("<1, 2, 3> - -<1, 1, 1>", (2, 3, 4)),
        ("<2 > 1, 8 >> 1, 3 > 2>", (1, 4, 1)),
        ("<1 < 2, 1 << 2, 8 >> 2>", (1, 4, 2)),
        ("<1, 1, masked>", (1, 1, 2)),
    ],
)
def test_operators_on_vectors_and_rotations(expression, value):
    known = (
        "rotation z90 = <0, 0, 1 / SQRT2, 1 / SQRT2>; rotation x90 = <1 / SQRT2, 0, 0, 1 / SQRT2>;"
        "integer region = 6; integer masked = 3 &region;"
    )
    assert read_parameters(f"{known} [{NAMED}, PRIM_SIZE, {expression}]").size == pytest.approx(value)


def test_lines_of_chat_need_no_comma_between_them():
    for split in range(2, len(DUMP)):
        assert read_parameters(f"{', '.join(DUMP[:split])}\n{', '.join(DUMP[split:])}").shape == BOX
