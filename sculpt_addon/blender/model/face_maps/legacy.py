"""Face maps from before Blender 4.0, which later releases load as plain boolean face attributes."""

import bpy

from .names import PREFIX, is_face_flag, unused_name

_BLENDERS_OWN = {"sharp_face", "freestyle_face"}
_FIRST_WITHOUT_FACE_MAPS = (4, 0, 0)


def candidates(mesh: bpy.types.Mesh) -> list[str]:
    """The attributes that may once have been face maps."""
    flags = (attribute.name for attribute in mesh.attributes if is_face_flag(attribute))
    return [name for name in flags if name not in _BLENDERS_OWN and not name.startswith((".", PREFIX))]


def adopt(mesh: bpy.types.Mesh) -> list[str]:
    """Turn the candidates into face maps and return their names. One that overlaps a map is left alone."""
    from ...core import meshes
    from . import members

    adopted = []
    taken = members.map_indices(mesh) != members.NO_MAP
    for candidate in candidates(mesh):
        faces = meshes.read_attribute(mesh, candidate)
        if not (faces & taken).any():
            taken |= faces
            adopted.append(unused_name(mesh, candidate))
            mesh.attributes[candidate].name = PREFIX + adopted[-1]
            mesh.update_tag()
    return adopted


def adopt_file() -> list[str]:
    """Adopt on every mesh that comes from an old file. Newer ones may need their attributes as they are."""
    if bpy.context.mode == "EDIT_MESH":
        bpy.ops.object.mode_set(mode="OBJECT")
    return [name for mesh in bpy.data.meshes if _is_old(mesh) for name in adopt(mesh)]


def _is_old(mesh: bpy.types.Mesh) -> bool:
    source = mesh.library or bpy.data
    if source.filepath and tuple(source.version) < _FIRST_WITHOUT_FACE_MAPS:
        return True
    return "face_maps" in mesh.attributes  # the old numbering, which some releases keep and save again
