"""A kit's PBR materials: a file to upload for each, and the rules that put them on their faces."""

from collections.abc import Iterable, Iterator, Mapping

from ...errors import naming
from ...geometry.prim.face_settings import PBR_MAPS, FaceSettings, Pbr, TextureMap, placing_of
from ..glb import GlbWriter, Json
from ..linkset.model import Asset, Part
from ..linkset.pbr_material import gltf_document
from . import pictures, rules
from .constants import GLTF_RULES
from .rules import Rule


def material_files(
    faces: Iterable[FaceSettings], uploads: Mapping[str, Asset]
) -> Iterator[tuple[Pbr, str, bytes]]:
    """Each distinct material as it is uploaded, with a label and its file."""
    distinct = dict.fromkeys(_as_uploaded(face.pbr, uploads) for face in faces if face.pbr)
    for number, material in enumerate(distinct, 1):
        yield material, f"material {number}", _material_file(material, uploads)


def _as_uploaded(pbr: Pbr, uploads: Mapping[str, Asset]) -> Pbr:
    """What goes into the file. Rules set the maps' placement, and pictures that the grid has already."""
    keys = (each.texture_id if each.texture_id in uploads else "" for each in pbr[:4])
    return Pbr._make((*(TextureMap(texture_id=key) for key in keys), *pbr[4:]))


def _material_file(pbr: Pbr, uploads: Mapping[str, Asset]) -> bytes:
    """A .glb. Its material has no name, so that the upload takes the file's."""
    file = GlbWriter()

    def embedded(key: str) -> Json:
        with naming(uploads[key].name):
            suffix, data = pictures.texture_file(uploads[key].data)
        return {"bufferView": file.view(data), "mimeType": pictures.MEDIA_TYPES[suffix]}

    document = gltf_document(pbr, embedded)
    if "images" in document:
        stored = file.document()
        document |= {name: stored[name] for name in ("bufferViews", "buffers")}
    return file.glb(document)


def material_rules(part: Part, uploads: Mapping[str, Asset], names: Mapping[Pbr, str]) -> Iterator[Rule]:
    """`names` has the inventory name of each of `material_files`. In a glTF rule, "" changes nothing."""
    faces = rules.shown_faces(part)
    is_alike = len({(face.pbr, face.pbr_id) for face in faces}) == 1
    for number, face in [("ALL_SIDES", faces[0])] if is_alike else enumerate(faces):
        if face.pbr or face.pbr_id:
            name = names[_as_uploaded(face.pbr, uploads)] if face.pbr else face.pbr_id
            yield rules.rule("PRIM_RENDER_MATERIAL", str(number), rules.string(name))
        for field, each in zip(PBR_MAPS, face.pbr[:4] if face.pbr else (), strict=False):
            key = "" if each.texture_id in uploads else each.texture_id
            if key or (each.texture_id and placing_of(each) != placing_of(TextureMap())):
                name, factors = GLTF_RULES[field]
                yield rules.rule(
                    name, str(number), rules.string(key), *rules.placing(each), *['""'] * len(factors)
                )
