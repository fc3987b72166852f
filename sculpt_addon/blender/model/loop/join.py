"""A loop as one mesh, with the picture's exact wrap."""

from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context

from ....geometry.prim.face_settings import FaceSettings
from ...core import meshes
from ...core.properties import set_for_now
from ..effects.droop import droop_of
from ..faces.materials import draws, material_for
from ..faces.store import faces_of
from ..kinds import has_faces, is_live
from ..types import Loop, Material, Mesh, Object
from .arrangement import PENDANT, Arrangement, Slot, arrange
from .pieces import pieces_of, remove_leftovers
from .update import update

_OWNER, _UNBENT = ".loop_piece", ".loop_unbent"
_REST = "rest_position"  # Blender's name for where a vertex was before the modifiers
_PASSING = (_OWNER, _UNBENT, _REST, ".prim_", ".sculpt_")
_CUTS = 7  # across and down a panel whose wrap curves
_COARSE = 64  # faces; a piece with more has enough of its own to follow the curve


def joined_object(context: Context, loop: Object) -> Any:
    """The pieces as they are shown, as a new object in the loop's place."""
    update(loop)
    remove_leftovers()
    settings = loop.prim_loop
    arrangement, pieces = arrange(settings), pieces_of(loop)
    with set_for_now(filter(droop_of, pieces.values()), "add_rest_position_attribute", True):
        mesh, groups = _joined_mesh(context, loop, arrangement, pieces)
    if settings.picture and mesh.loops:
        _wrap(mesh, arrangement, settings)
    for name in [name for name in mesh.attributes.keys() if name.startswith(_PASSING)]:  # noqa: SIM118
        mesh.attributes.remove(mesh.attributes[name])
    return _object_of(mesh, loop, groups)


def _joined_mesh(
    context: Context, loop: Object, arrangement: Arrangement, pieces: dict[Slot, Object]
) -> tuple[Any, list[str]]:
    """With the names of its vertex groups."""
    settings, depsgraph = loop.prim_loop, context.evaluated_depsgraph_get()
    is_curved = bool(settings.picture) and (settings.wrap == "BAND" or len(arrangement.panels.tops) > 1)
    whole, materials = bmesh.new(), {}  # type: ignore[var-annotated]
    groups = list(dict.fromkeys(group.name for piece in pieces.values() for group in piece.vertex_groups))
    for index, slot in enumerate(arrangement.slots):
        piece, is_wrapped = pieces[slot], bool(settings.picture) and slot != PENDANT
        shown: list[Any] = [material_slot.material for material_slot in piece.material_slots] or [None]
        if is_wrapped and not is_live(piece.data):
            shown = [material_for("", FaceSettings(texture=settings.picture.name_full))]
        numbers = [
            materials.setdefault(_shared(piece, n, material), len(materials))
            for n, material in enumerate(shown)
        ]
        part = _placed_copy(piece, depsgraph, numbers, index if is_wrapped else -1)
        if is_wrapped and is_curved and len(part.polygons) <= _COARSE:
            _subdivide(part, arrangement.panels.axes.reshape(-1, 3, 3)[index, :, 0].tolist())
        _append(whole, part, [groups.index(group.name) for group in piece.vertex_groups])
        bpy.data.meshes.remove(part)
    mesh: Any = bpy.data.meshes.new(f"{loop.name} Mesh")
    whole.to_mesh(mesh)
    whole.free()
    for material in materials:
        mesh.materials.append(material)
    return mesh, groups


def _append(whole: bmesh.types.BMesh, part: Mesh, groups: list[int]) -> None:
    """`groups` gives each of the part's vertex groups its number in the whole."""
    start = len(whole.verts)
    whole.from_mesh(part)
    if groups != list(range(len(groups))) and (layer := whole.verts.layers.deform.active):
        for vertex in whole.verts[start:]:
            weights = vertex[layer].items()
            vertex[layer].clear()
            for group, weight in weights:
                vertex[layer][groups[group]] = weight


def _object_of(mesh: Mesh, loop: Object, groups: list[str]) -> Any:
    joined = bpy.data.objects.new(mesh.name, mesh)
    joined.matrix_world = loop.matrix_world
    for name in groups:
        joined.vertex_groups.new(name=name)
    return joined


def _shared(piece: Object, number: int, material: Material) -> Any:
    """Faces that look alike get one material, since an uploaded mesh may have only eight."""
    faces = faces_of(piece.data)[number : number + 1] if has_faces(piece.data) else ()
    return material_for("", faces[0]) if faces and material and draws(material, faces[0]) else material


def _placed_copy(piece: Object, depsgraph: bpy.types.Depsgraph, numbers: list[int], owner: int) -> Any:
    part = bpy.data.meshes.new_from_object(piece.evaluated_get(depsgraph))
    # The picture is laid on the straight panels, and droops with them.
    is_bent = droop_of(piece) and _REST in part.attributes
    unbent = meshes.read_attribute(part, _REST) if is_bent else meshes.read_positions(part)
    matrix = np.array(piece.matrix_basis)
    meshes.write_attribute(part, _UNBENT, "FLOAT_VECTOR", "POINT", unbent @ matrix[:3, :3].T + matrix[:3, 3])
    part.transform(piece.matrix_basis)
    if piece.matrix_basis.is_negative:
        part.flip_normals()
    if part.uv_layers:
        part.uv_layers[0].name = meshes.UV_LAYER
    own = meshes.read_array(part.polygons, "material_index", dtype=np.int32)
    meshes.write_attribute(part, "material_index", "INT", "FACE", np.take(numbers, own, mode="clip"))
    meshes.write_attribute(part, _OWNER, "INT", "FACE", np.full(len(own), owner))
    return part


def _subdivide(part: Mesh, out: list[float]) -> None:
    """Every edge but those through the panel's thickness."""
    work = bmesh.new()
    work.from_mesh(part)
    edges = [
        edge for edge in work.edges if abs((edge.verts[0].co - edge.verts[1].co).normalized().dot(out)) < 0.7
    ]
    bmesh.ops.subdivide_edges(work, edges=edges, cuts=_CUTS, use_grid_fill=True)
    work.to_mesh(part)
    work.free()


def _wrap(mesh: Mesh, arrangement: Arrangement, settings: Loop) -> None:
    surface = meshes.read_surface(mesh)
    owners = np.repeat(meshes.read_attribute(mesh, _OWNER), surface.face_sizes)
    uvs = np.zeros((len(owners), 2)) if surface.uvs is None else surface.uvs
    chosen = owners >= 0
    places = meshes.read_attribute(mesh, _UNBENT)[surface.corners[chosen]]
    uvs[chosen] = arrangement.wrap(settings).uvs(places, owners[chosen])
    meshes.write_uvs(mesh, uvs)
