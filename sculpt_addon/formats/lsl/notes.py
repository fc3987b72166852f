"""What will be different in-world from the build that the scripts were written for."""

from collections.abc import Sequence

import numpy as np

from ...geometry.prim.face_settings import has_material
from ...geometry.prim.sizes import LARGEST_SIDE, LINK_SPAN, MOST_LINKED, SMALLEST_SIDE
from ...geometry.prim.tab import has_hidden_values, shape_of
from ...geometry.prim.volume import FLEXIBLE, STRAIGHT
from ..linkset.model import Linkset, Part, Summary
from . import rules

_HAS_MEDIA = 0x01


def differences(linkset: Linkset, scripts: int) -> list[str]:
    """For a build that so many scripts shape."""
    parts = linkset.parts
    is_worn = bool(linkset.attachment and linkset.attachment.point)
    is_solid = not (is_worn or all(part.phantom or part.flexi for part in parts))
    return _broken_limits(parts) + _losses(parts, scripts) + _simulator_changes(parts, is_solid)


def _broken_limits(parts: Sequence[Part]) -> list[str]:
    summary = Summary()
    for part in parts:
        if min(part.size) < SMALLEST_SIDE * 0.9999:
            summary.add(
                f"Second Life's size limit: sides under {SMALLEST_SIDE} m will be enlarged", part.name
            )
        if max(part.size) > LARGEST_SIDE * 1.0001:
            summary.add(f"Second Life's size limit: sides over {LARGEST_SIDE:g} m will be shrunk", part.name)
    lines = summary.lines()
    if len(parts) > MOST_LINKED:
        lines.append(
            f"The build has {len(parts):,} prims, and Second Life's limit is {MOST_LINKED} to a linkset"
        )
    centres = np.array([part.position for part in parts])
    span = max(np.linalg.norm(centres - centre, axis=1).max() for centre in centres)
    if span > LINK_SPAN:
        lines.append(
            f"The prims are {span:.0f} m apart, and Second Life's limit for linking is {LINK_SPAN:g} m"
        )
    return lines


def _losses(parts: Sequence[Part], scripts: int) -> list[str]:
    summary = Summary()
    for part in parts:
        volume = part.volume.limited()
        if volume.path_curve == FLEXIBLE:
            volume = volume._replace(path_curve=STRAIGHT)
        if not rules.is_scriptable(part):
            summary.add("Scripts cannot make meshes or plants, so these become boxes", part.name)
        elif not part.sculpt and has_hidden_values(volume):
            summary.add("Shapes with values that no script can set, which will differ", part.name)
        if any(face.material_id and not has_material(face) for face in rules.shown_faces(part)):
            summary.add("Materials that were missing from the imported file, which are left out", part.name)
        if any(face.media & _HAS_MEDIA for face in rules.shown_faces(part)):
            summary.add("Faces with media, which is left out", part.name)
    root = parts[0]
    if root.physical and scripts > 1:  # none of which can tell that it is the last
        summary.add("Physical, to tick in the Build window once the scripts are done", root.name)
    is_passable = root.physics_shape == "NONE" or (root.phantom and not root.flexi)
    if is_passable and not all(part.phantom for part in parts):
        summary.add("A root cannot be passed through unless its whole linkset is phantom", root.name)
    return summary.lines()


def _simulator_changes(parts: Sequence[Part], is_solid: bool) -> list[str]:
    """As OpenSimulator 0.9.2 runs the scripts. It casts a shear to an unsigned byte, which ARM makes 0."""
    summary = Summary()
    remedy = "Set it again in the Build window"
    for part in parts:
        if any(face.pbr for face in rules.shown_faces(part)):
            summary.add(
                "OpenSimulator's scripts can set few PBR materials or none. Use an .iar there", part.name
            )
    for part in (part for part in parts if not part.sculpt):
        volume = part.volume.limited().rounded()
        if shape_of(volume) != "SPHERE" and volume.radius_offset < 0:
            summary.add(f"OpenSimulator turns a script's negative radius offset into 0. {remedy}", part.name)
        if shape_of(volume) != "SPHERE" and min(volume.shear_x, volume.shear_y) < 0:
            change = "OpenSimulator on an ARM processor turns a script's negative top shear into 0"
            summary.add(f"{change}. {remedy}", part.name)
        if part.flexi and not volume.is_round and is_solid:
            summary.add("OpenSimulator makes the whole linkset phantom, for these flexible prims", part.name)
    return summary.lines()
