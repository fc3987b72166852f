"""The page that goes with a build's scripts, and the steps that an upload's page shares with it."""

from collections.abc import Iterable, Iterator, Sequence
from string import Template
from typing import NamedTuple

import numpy as np

from ...geometry.avatar.points import POINTS
from ...geometry.rotations import euler_angles, from_quaternions
from ..linkset.model import Attachment, Linkset
from . import rules

_UPLOAD_MAPS = """\
Upload these sculpt maps (Build > Upload > Image) with "Use lossless compression" ticked. Keep their names."""
UPLOAD_TEXTURES = "Upload these textures (Build > Upload > Image). Keep their names."
UPLOAD_MATERIALS = "Upload these PBR materials (Build > Upload > Material). Keep their names."
_REZ = "Rez a box on land where scripts may run."
DROP_PICTURES = "Drag the uploaded items into its contents (Edit > Content)."
_DROP_BOX = Template("""\
Rez a second box, take it, and drag it into the first one's contents. It will be copied until there are
   $prims prims; say yes when asked to change links. Or link $prims boxes yourself.""")
DROP_LAST = "When those are done, do the same with these, which put on the PBR materials."
_DROP_SCRIPTS = """\
For each of these, in any order, press New Script in the box's contents, replace the script's text with the
   file's, and save. Each script removes itself when its work is done."""
_WEAR = Template(
    'Take the build, and attach it from your inventory to "$point". Edit it, and in the Object tab set its '
    "Position to $position and its Rotation to $rotation."
)


class FileNames(NamedTuple):
    sculpt_maps: list[str]
    textures: list[str]
    materials: list[str]
    scripts: list[str]
    material_scripts: list[str]


def page(title: str, steps: Iterable[str], notes: Iterable[str]) -> str:
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, 1))
    return "\n\n".join([title, *numbered, *(f"Note: {note}." for note in notes)]) + "\n"


def with_files(*steps: tuple[str, Sequence[str]]) -> Iterator[str]:
    """Each step above the names of its files. One that has none is left out."""
    return ("\n     ".join([step, *files]) for step, files in steps if files)


def instructions(linkset: Linkset, files: FileNames, notes: Iterable[str]) -> str:
    return page(f"To rebuild {rules.string(linkset.name).text} in-world", _steps(linkset, files), notes)


def _steps(linkset: Linkset, files: FileNames) -> Iterator[str]:
    uploads = [
        *with_files(
            (_UPLOAD_MAPS, files.sculpt_maps),
            (UPLOAD_TEXTURES, files.textures),
            (UPLOAD_MATERIALS, files.materials),
        )
    ]
    yield from uploads
    yield f"{_REZ} {DROP_PICTURES}" if uploads else _REZ
    if len(linkset.parts) > 1:
        yield _DROP_BOX.substitute(prims=len(linkset.parts))
    yield from with_files((_DROP_SCRIPTS, files.scripts), (DROP_LAST, files.material_scripts))
    if linkset.attachment and linkset.attachment.point:
        yield _wearing(linkset.attachment)


def _wearing(attachment: Attachment) -> str:
    """The Object tab's angles turn about X, then the turned Y, then the turned Z."""
    degrees = -np.degrees(euler_angles(from_quaternions([attachment.rotation])[0].T))
    position, rotation = (
        ", ".join(f"{value + 0.0:g}" for value in values)
        for values in (np.round(attachment.position, 4), degrees.round(2) % 360)
    )
    return _WEAR.substitute(point=POINTS[attachment.point].name, position=position, rotation=rotation)
