"""The examples of today's manual, and of each release's."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def released_pages():
    """{"0.1.0 docs/prims.md": its code blocks}"""
    return {
        f"{path.name.removesuffix('-manual.md')} {name}": text
        for path in sorted(ROOT.glob("tests/data/releases/*-manual.md"))
        for name, text in re.findall(
            r"^## (docs/\S+)\n(.*?)(?=^## docs/|\Z)", path.read_text("utf-8"), re.M | re.S
        )
    }


def examples(language):
    """{page: its code blocks}. A released page whose blocks are still today's is not listed twice."""
    today = {page.relative_to(ROOT).as_posix(): page.read_text("utf-8") for page in PAGES}
    found = {}
    for name, text in (today | released_pages()).items():
        blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
        if blocks and blocks not in found.values():
            found[name] = blocks
    return found
