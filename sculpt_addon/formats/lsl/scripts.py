"""From lists of rules to scripts, each of which waits for what it needs, does its work and removes itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from . import rules, templates
from .constants import TEXTURE_ANIM
from .rules import Rule, Value

# Of a script's 64 KB, what its lists may take. The rest is for its own code and the list being run.
LIST_MEMORY = 44_000
LIST_TEXT = 56_000  # older viewers cut a script's text at 64 KB
_CALL_MEMORY = 60
# The rules whose strings name no picture.
_WORDS = ("PRIM_NAME", "PRIM_DESC", "PRIM_TEXT", "llSetSitText", "llSetTouchText")


class Work(NamedTuple):
    """One script's share."""

    calls: list[str]
    rules: list[Rule]  # all that the calls set
    role: Mapping[str, str]  # the words and the code that `templates.SCRIPT` leaves open


def script_texts(name: str, prims: int, works: Sequence[Work], uploads: Iterable[str]) -> list[str]:
    """`uploads` has inventory names. Each script waits for those that its rules use."""
    literals = [*dict.fromkeys(map(rules.string, uploads))]
    texts = []
    for number, work in enumerate(works, 1):
        used = _named_items(work.rules)
        texts.append(
            templates.SCRIPT.substitute(
                work.role,
                name=rules.string(name[:63]).text,
                number=number,
                total=len(works),
                prims=prims,
                pictures=", ".join(each.text for each in literals if each in used),
                calls="\n".join(work.calls),
            )
        )
    return texts


def _named_items(own: Iterable[Rule]) -> set[Value]:
    values = (value for rule in own if rule[0].text not in _WORDS for value in rule)
    return {each for value in values for each in (value, *value.items) if each.text[0] == '"'}


def runs_of(lists: Sequence[Sequence[Rule]]) -> list[range]:
    """The links that each script takes."""
    starts, used = [0], np.zeros(2)
    for index, own in enumerate(lists):
        # A picture's name may stand once more, in the script's list of what to wait for.
        counted = [*own, tuple(_named_items(own))]
        memory = _CALL_MEMORY + sum(value.memory for rule in counted for value in rule)
        needed = memory, len(call_text("link", counted).encode())
        used += needed
        if (used > (LIST_MEMORY, LIST_TEXT)).any():
            starts.append(index)
            used[:] = needed
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(lists)], strict=True)]


def call_text(link: str, own: Sequence[Rule]) -> str:
    lines, calls = [], []
    for name, *values in ([value.text for value in rule] for rule in own if rule):
        if name.startswith("ll"):
            function = name.replace(TEXTURE_ANIM, "llSetLinkTextureAnim")
            calls.append(f"\n    {function}({', '.join([link] * ('Link' in function) + values)});")
        else:
            lines.append(f"\n        {', '.join([name, *values])}")
    return f"    llSetLinkPrimitiveParamsFast({link}, [{','.join(lines)}]);{''.join(calls)}"
