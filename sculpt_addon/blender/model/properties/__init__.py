"""All that the add-on keeps on data-blocks. These names are in users' files, so they never change."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Curve, Image, Material, Mesh, Object, Scene

from ...core.feature import Feature
from . import attachment, face_maps, faces, fit, live, loop, part, prim, sculpt, selection, terrain, upload


def _group(owner: type, name: str, kind: type[bpy.types.PropertyGroup]) -> tuple[type, str, object]:
    return owner, name, PointerProperty(type=kind)


_VERSION = IntProperty(
    description="The version of the add-on's data on this block", default=1, options={"HIDDEN"}
)
_MEMBER = BoolProperty(description="A loop has been made of this mesh, or made it", options={"HIDDEN"})
_TWIN = StringProperty(
    description="Until migrated: tells apart prims that 0.1.0 gave one mesh", options={"HIDDEN"}
)
_FORMER_SIDES = StringProperty(
    description="Of an imported prim that was mirrored: the side that each was in its file",
    options={"HIDDEN"},
)

FEATURE = Feature(
    classes=(
        *(live.LiveState, prim.PrimGroup, sculpt.SculptGroup, terrain.HeightFieldRecord, fit.FitError),
        *(
            *faces.CLASSES,
            *part.CLASSES,
            *loop.CLASSES,
            *attachment.CLASSES,
            upload.MeshUploadGroup,
            selection.SelectedPrims,
            selection.SelectedFaces,
        ),
    ),
    properties=(
        *((owner, "prim_version", _VERSION) for owner in (Mesh, Object, Material)),
        _group(Mesh, "prim_live", live.LiveState),
        _group(Mesh, "prim", prim.PrimGroup),
        _group(Mesh, "sculpt", sculpt.SculptGroup),
        _group(Curve, "sculpt", sculpt.SculptGroup),
        _group(Mesh, "sculpt_fit", fit.FitError),
        _group(Mesh, "prim_faces", faces.FacesGroup),
        _group(Material, "prim_face", faces.MaterialOriginGroup),
        (Object, "prim_materials", CollectionProperty(type=faces.SideMaterialGroup)),
        _group(Mesh, "height_field", terrain.HeightFieldRecord),
        _group(Object, "linkset", part.LinksetObject),
        _group(Image, "linkset", part.LinksetImage),
        _group(Object, "prim_loop", loop.LoopGroup),
        _group(Object, "prim_loop_piece", loop.PieceGroup),
        _group(Scene, "selected_prims", selection.SelectedPrims),
        _group(Scene, "selected_faces", selection.SelectedFaces),
        (Mesh, "prim_loop_member", _MEMBER),
        (Object, "prim_import", _TWIN),
        (Object, "prim_former_sides", _FORMER_SIDES),
        _group(Object, "mesh_upload", upload.MeshUploadGroup),
        *attachment.PROPERTIES,
        *((Mesh, name, definition) for name, definition in face_maps.PROPERTIES.items()),
    ),
)
