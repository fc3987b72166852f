"""The texture that an export writes beside a map, and how to set it in-world."""

import numpy as np
from bpy.types import Context

from ....errors import PrimwrightError
from ....formats.export_files import ExportFiles
from ....formats.images import encode_image, texture_pixels
from ....geometry.colors import to_srgb
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings
from ....geometry.sculpt.rounding import Baked
from ....report import Report
from ...core import images
from ...model.faces.looks import opacity_of, tint_of
from ...model.faces.textures import plain_file
from ...model.sculpt.objects import texture_png
from ...model.types import Object
from .textures import baked_colors, needs_baking, shown_face, texture_of


def add_texture(
    context: Context, obj: Object, baked: Baked, stem: str, files: ExportFiles, report: Report
) -> list[str]:
    """Returns what to tell of it. Sculpts that have the same picture share its file."""
    image, is_rendered = texture_of(obj), needs_baking(obj)
    if not (image or is_rendered):
        return []
    face = BLANK_FACE if is_rendered else shown_face(obj)
    is_flipped = baked.is_flipped and face.mapping != "PLANAR"
    try:
        if is_rendered:
            suffix, data = ".png", texture_png(baked_colors(context, obj)[:, :: -1 if is_flipped else 1])
        elif is_flipped:
            pixels = texture_pixels(images.readable(images.texture_bytes(image)))
            suffix, data = ".png", encode_image(pixels[:, ::-1])
        else:
            suffix, data = plain_file(image)
    except PrimwrightError as error:
        report.warn(f"{obj.name}: its texture is left out, because {error}")
        return []
    shared = [name for name, written in files.contents.items() if written == data]
    name = shared[0] if shared else files.add(f"{stem}-texture", suffix, data)
    note = f"Texture {name}" + ", baked from its material" * is_rendered
    if face.placement != BLANK_FACE.placement:
        note += ", with the repeats, offset and rotation of the Faces panel"
    if is_flipped and (face.offset[0] or face.rotation):
        note += ", but the opposite sign for the horizontal offset and the rotation"
    return [note, *_tint_notes(face)]


def _tint_notes(face: FaceSettings) -> list[str]:
    """In the numbers of the viewer's Texture tab."""
    color = np.rint(255 * to_srgb(np.array(tint_of(face)))).astype(int).tolist()
    clearness = round(100 * (1 - opacity_of(face)))
    return ["Color {}, {}, {}".format(*color)] * (min(color) < 255) + [f"Transparency {clearness}%"] * (
        clearness > 0
    )
