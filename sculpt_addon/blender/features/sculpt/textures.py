"""A sculpt's one texture: finding it, making one to paint on, and baking one."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Context

from ....errors import NotAGridError, ShapeError, naming
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings, TextureMap, placing_of
from ....report import Report, within
from ...core import images, jobs, meshes
from ...model.controls.sculpt import TEXTURE_SIDES
from ...model.faces import slots, store
from ...model.faces.looks import alpha_mode_of
from ...model.faces.materials import is_ours
from ...model.faces.reading import face_shown
from ...model.faces.settings import set_faces
from ...model.kinds import has_faces, is_sculpt
from ...model.sculpt.objects import GRID_ATTRIBUTE, MADE_FROM, stored_map, texture_image
from ...model.sculpt.studio import Studio
from ...model.stored import require_editable
from ...model.types import Object
from . import unshaded

_USUAL_SIDE = 512


def shown_face(obj: Object) -> FaceSettings:
    """Of a sculpt, whether its material is ours or the user's."""
    if obj.type == "SURFACE":
        image = obj.data.sculpt.nurbs_texture
        return face_shown(_material(obj), FaceSettings(texture=image.name_full if image else "")).face
    return face_shown(_material(obj), store.faces_of(obj.data)[0] if has_faces(obj.data) else BLANK_FACE).face


def texture_of(obj: Object) -> Any:
    """A sculpt's image, or on another grid only one that we made. Else None."""
    face = shown_face(obj) if obj.type == "MESH" or is_sculpt(obj.data) else BLANK_FACE
    name = face.pbr.base.texture if face.pbr and face.pbr.base.texture else face.texture
    image = images.image_called(name) if name else None
    return image if image and (is_sculpt(obj.data) or MADE_FROM in image) else None


def _material(obj: Object) -> Any:
    return obj.material_slots[0].material if obj.material_slots else None


def textures_to_paint(
    context: Context, sculpts: Sequence[Object], side: int | None, report: Report
) -> list[bpy.types.Image]:
    """Give a new texture to each sculpt that has none of its own to paint on yet."""
    bare = [obj for obj in sculpts if not _has_canvas(obj, side)]
    return make_textures(context, bare, [], side or side_for(sculpts), "NONE", report, keeps_shading=True)


def side_for(sculpts: Sequence[Object]) -> int:
    """One at which their pictures keep their detail."""
    sides = [max(image.size) for obj in sculpts if (image := texture_of(obj))]
    return min(1 << (max([_USUAL_SIDE, *sides]) - 1).bit_length(), TEXTURE_SIDES[-1])


def needs_baking(obj: Object) -> bool:
    """Whether it is a sculpt whose material is more than a picture and a colour, as a procedural one is."""
    is_mesh = obj.type == "MESH" and is_sculpt(obj.data) and obj.data.sculpt.build == "MESH"
    return is_mesh and not face_shown(_material(obj), store.faces_of(obj.data)[0]).is_whole


def baked_colors(context: Context, obj: Object) -> np.ndarray:
    """(H, W, 4) uint8 of the sculpt's material with no shading. Nothing in the scene changes."""
    with ExitStack() as tidy:
        studio = Studio(context, [obj], [], {}, tidy)
        uvs = _grid_uvs(obj, studio.mesh_of(obj))
        return studio.bake(obj, uvs, side_for([obj]), "NONE", lambda share: None)[0]


def _has_canvas(obj: Object, side: int | None) -> bool:
    """Whether it shows a texture of ours just as it is, on which paint would reach no other sculpt."""
    image, face, material = texture_of(obj), shown_face(obj), _material(obj)
    if not (image and MADE_FROM in image and not image.library and is_ours(material)):
        return False
    if face != _showing(face, image)._replace(texture_id=face.texture_id) or side not in (
        None,
        image.size[0],
    ):
        return False
    materials = cast(Any, bpy.data).user_map(subset=[image], value_types={"MATERIAL"})[image]
    return not any(
        mesh.users and mesh != obj.data and not materials.isdisjoint(mesh.materials)
        for mesh in bpy.data.meshes
    )


def make_textures(
    context: Context,
    sculpts: Sequence[Object],
    sources: Sequence[Object],
    side: int,
    shading: str,
    report: Report,
    keeps_shading: bool = False,
) -> list[bpy.types.Image]:
    """Give each sculpt a new texture of how it looks, or of how `sources` look where it lies on them.

    The shading of an earlier bake is taken out first, unless `keeps_shading`.
    """
    owners = {obj.data: obj for obj in reversed(sculpts)}  # linked duplicates share a texture
    for obj in owners.values():
        with naming(obj.name):
            _check(obj)
    pictures = {}
    with ExitStack() as tidy, jobs.progress(context, "Baking") as show:
        studio = None
        stand_ins: dict[bpy.types.Image, bpy.types.Image] = {}
        for image in () if keeps_shading else {texture_of(obj) for obj in owners.values()}:
            stand_ins |= unshaded.stand_in(image, tidy)
        for done, obj in enumerate(owners.values()):
            step = within(show, done / len(owners), 1 / len(owners))
            step(0)
            if shading == "NONE" and not sources and (color := _plain_color(obj)):
                pictures[obj] = [np.full((side, side, 4), np.rint(np.multiply(color, 255)), np.uint8)] * 2
                continue
            studio = studio or Studio(context, sculpts, sources, stand_ins, tidy)
            with naming(obj.name):
                uvs = _grid_uvs(obj, studio.mesh_of(obj))
                pictures[obj] = studio.bake(obj, uvs, side, shading, step)
    return [_put_on(obj, plain, shaded, report) for obj, (plain, shaded) in pictures.items()]


def _check(obj: Object) -> None:
    require_editable(obj.data)
    if shown_face(obj).animation:
        raise ShapeError("its texture is animated, and the new one would stand still. Turn the animation off")
    uvs, placed = _grid_uvs(obj, obj.data), meshes.read_surface(obj.data).uvs
    is_unplaced = store.faces_of(obj.data)[0].placement == BLANK_FACE.placement
    if placed is None or (is_unplaced and not np.allclose(uvs, placed, atol=0.01)):
        raise ShapeError(
            "its UVs were changed, but in-world a sculpt has only its grid's. Discard the edits first"
        )


def _plain_color(obj: Object) -> tuple[float, ...] | None:
    """In sRGB, with alpha."""
    face, material = shown_face(obj), _material(obj)
    is_plain = material is not None and is_ours(material) and not face.texture and not face.pbr
    return (*face.color, face.alpha) if is_plain else None


def _grid_uvs(obj: Object, mesh: bpy.types.Mesh) -> np.ndarray:
    """(L, 2): those that the viewer gives the sculpt, before any repeats."""
    if GRID_ATTRIBUTE not in mesh.attributes or not mesh.polygons:
        raise NotAGridError("its faces have been deleted or replaced, as by remeshing")
    grid = stored_map(obj.data).grid(obj.data.sculpt.lod)
    places = meshes.read_attribute(mesh, GRID_ATTRIBUTE)[:, :2]
    stretch = (np.subtract(grid.shape, 1) / grid.cells)[::-1]
    flip = np.array([grid.is_reversed, False])
    uvs = np.minimum(np.where(flip, 1 - places, places) * stretch, 1)
    return np.where(flip, 1 - uvs, uvs)


def _showing(face: FaceSettings, image: bpy.types.Image) -> FaceSettings:
    """`face` with `image` laid once over the grid, and no tint."""
    pbr = face.pbr and face.pbr._replace(base=TextureMap(image.name), color=BLANK_FACE.color, alpha=1.0)
    face = face._replace(**placing_of(BLANK_FACE), mapping="DEFAULT", animation=None)
    face = face._replace(texture=image.name, texture_id="", color=BLANK_FACE.color, alpha=1.0)
    return face._replace(pbr=pbr, pbr_id="", pbr_override="")


def _put_on(obj: Object, plain: np.ndarray, pixels: np.ndarray, report: Report) -> bpy.types.Image:
    """In place of the colour, the picture and its placement, which are all in `pixels` (H, W, 4) now."""
    image = texture_image(obj.name, pixels)
    unshaded.keep(image, plain, pixels)
    material, before = _material(obj), texture_of(obj)
    replaced = [before, material if material and not is_ours(material) else None]
    face = store.faces_of(obj.data)[0]
    if material and not is_ours(material):
        face = face._replace(pbr=None, alpha_mode="BLEND")
    elif not face.pbr:  # the face's own transparency made it blend, and that is in the picture now
        face = face._replace(alpha_mode=alpha_mode_of(face))
    for slot in obj.material_slots[:1]:
        slots.link_to_object(slot, None)
    set_faces(obj.data, [_showing(face, image)])
    # Looked for, because Blender 4.2 counts users that have gone.
    # An editor, or a paint slot of the sculpt's material, may still hold it but will soon let go.
    holders = {"MATERIAL", "MESH", "CURVE", "OBJECT"}
    found = cast(Any, bpy.data).user_map(subset=[*filter(None, replaced)], value_types=holders)
    for block, users in found.items():
        if not (users - {_material(obj)} or block.library or block.use_fake_user):
            block.use_fake_user = True
            report.info(f"{block.name} is kept in the file")
    return image
