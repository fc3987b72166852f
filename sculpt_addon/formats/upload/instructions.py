"""The page that goes with an upload's files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..lsl.instructions import DROP_LAST, DROP_PICTURES, UPLOAD_MATERIALS, UPLOAD_TEXTURES, page, with_files
from .prims import MeshPrim

_RUN = """\
Edit the object and open its Content tab. For each file below, press New Script, replace the script's text
   with the file's, and save. The script sets what the upload left out, then removes itself."""
_OPENS = "\n   Do not skip this: until then Second Life treats the object as one solid lump, with no way in."
_ANALYZE = "On the Physics tab, press Analyze, so that the shape is taken as hulls."
_DO_NOT_ANALYZE = "Do not press Analyze on the Physics tab. The shape is meant to stay a mesh."


class Further(NamedTuple):
    """What goes with the five models. The lists have the names of files."""

    has_textures: bool
    maps: list[str]
    scripts: list[str]
    materials: list[str]
    material_scripts: list[str]


def instructions(name: str, prims: Sequence[MeshPrim], further: Further, notes: Sequence[str]) -> str:
    steps = _steps(name, {prim.upload.physics for prim in prims}, further)
    return page(f"To upload {name}", steps, notes)


def _steps(name: str, physics: set[str], further: Further) -> Iterator[str]:
    yield (
        f"In the viewer, choose Build > Upload > Model, and open {name}. Its three lower levels and its\n"
        "   physics shape load with it, as long as they keep their names and stay in the same folder."
    )
    if has_openings := bool(physics & {"HULLS", "MESH"}):
        yield _DO_NOT_ANALYZE if "MESH" in physics else _ANALYZE
    if further.has_textures:
        yield 'On the "Upload options" tab, tick "Include textures".'
    yield 'Leave the scale at 1. Press "Calculate weights & fee", then Upload, and rez the object.'
    yield from with_files(
        (f"{UPLOAD_TEXTURES}\n   {DROP_PICTURES}", further.maps),
        (_RUN + _OPENS * has_openings, further.scripts),
        (f"{UPLOAD_MATERIALS}\n   {DROP_PICTURES}", further.materials),
        (DROP_LAST, further.material_scripts),
    )
