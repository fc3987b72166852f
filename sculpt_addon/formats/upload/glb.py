"""Binary glTF for the uploader, with no extension and nothing that it does not read."""

from collections.abc import Sequence

import numpy as np

from ..glb import GlbWriter, Json, extremes, y_up
from ..lsl.pictures import MEDIA_TYPES
from .scene import Face, Material, Node, Picture


def write_glb(nodes: Sequence[Node]) -> bytes:
    file = GlbWriter()
    for node in nodes:
        mesh = file.add("meshes", name=node.label, primitives=[_primitive(file, face) for face in node.faces])
        file.add("nodes", name=node.label, mesh=mesh, translation=y_up(node.position).tolist())
    file.add("scenes", nodes=[*range(len(nodes))])
    return file.glb(file.document())


def _primitive(file: GlbWriter, face: Face) -> Json:
    positions = y_up(face.positions).astype(np.float32)
    attributes = {
        "POSITION": file.vertices(positions, **extremes(positions)),
        "NORMAL": file.vertices(y_up(face.normals).astype(np.float32)),
        "TEXCOORD_0": file.vertices((face.uvs * (1, -1) + (0, 1)).astype(np.float32)),
    }
    indices = file.triangles(face.triangles)
    return {"attributes": attributes, "indices": indices, "material": _material(file, face.material)}


def _material(file: GlbWriter, material: Material) -> int:
    """glTF's colour is linear, but the uploader takes it for the face's sRGB tint."""
    surface: Json = {"baseColorFactor": material.color, "metallicFactor": 0}
    if material.picture:
        surface["baseColorTexture"] = {"index": _texture(file, material.picture)}
    mode = "BLEND" if material.color[3] < 1 else "OPAQUE"
    return file.add("materials", name=material.name, pbrMetallicRoughness=surface, alphaMode=mode)


def _texture(file: GlbWriter, picture: Picture) -> int:
    stem, _, ending = picture.name.rpartition(".")
    kind = MEDIA_TYPES[f".{ending}"]
    image = file.add_once("images", name=stem, mimeType=kind, bufferView=file.view(picture.data, stem))
    return file.add_once("textures", source=image)
