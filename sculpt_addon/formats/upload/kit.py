"""All the files of one upload."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ...errors import FileError, naming
from ...geometry.lean.triangles import members_by
from ...geometry.prim.face_settings import FaceSettings, Pbr
from ..export_files import ExportFiles
from ..files import unique_name
from ..linkset.model import Asset
from ..lsl import pbr
from ..lsl.constants import TEXTURES
from ..lsl.pictures import inventory_name, texture_file, uploaded_names
from . import LEVEL_ENDINGS, SUFFIXES
from .dae import write_dae
from .glb import write_glb
from .instructions import Further, instructions
from .prims import MeshPrim
from .scene import Face, Material, Node, Picture
from .script import finishing_scripts, material_scripts


def check_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(f"{path.name}: an upload is written as glTF or Collada. End the name in .glb or .dae")
    if path.stem.upper().endswith(LEVEL_ENDINGS[1:]):
        raise FileError(f"{path.name} is the name of a lower level or a physics shape. Leave off that ending")


def kit_files(
    path: Path, prims: Sequence[MeshPrim], assets: Mapping[str, Asset], notes: Sequence[str]
) -> tuple[ExportFiles, str]:
    """The files, and the name of the instructions, which `notes` go into.

    The high level goes to `path`, and `assets` has the pictures.
    """
    kit = _Kit(path, {key: asset for key, asset in assets.items() if key not in TEXTURES.values()})
    prims = [prim._replace(faces=tuple(map(_without_idle_pbr, prim.faces))) for prim in prims]
    faces = [face for prim in prims for face in prim.faces]
    textures = kit.add_models(prims, [face.texture_id for face in faces])
    maps = kit.add_pictures(
        each.texture_id for face in faces for each in (face.normal, face.specular) if each
    )
    materials = kit.add_materials(faces)
    scripts = [
        [kit.files.add(f"{path.stem}-{ending}", ".lsl", text.encode()) for text in texts]
        for ending, texts in (
            ("finish", finishing_scripts(path.stem, prims, textures, uploaded_names(maps))),
            ("materials", material_scripts(path.stem, prims, kit.assets, uploaded_names(materials))),
        )
    ]
    further = Further(bool(textures), [*maps.values()], scripts[0], [*materials.values()], scripts[1])
    text = instructions(path.name, prims, further, [*notes, *kit.files.notes])
    return kit.files, kit.files.add(f"{path.stem}-instructions", ".txt", text.encode())


def _without_idle_pbr(face: FaceSettings) -> FaceSettings:
    """A material is a further upload, with its own fee, so one that a plain face can show is left out."""
    if not (own := face.pbr) or face.pbr_id:
        return face
    has_more = own.metallic or any(own.emission) or any(each.is_set for each in own[1:4])
    return face if has_more or own.base.texture != face.texture else face._replace(pbr=None)


class _Kit:
    def __init__(self, path: Path, assets: Mapping[str, Asset]) -> None:
        self.path, self.assets, self.files = path, assets, ExportFiles(path)

    def add_models(self, prims: Sequence[MeshPrim], keys: Iterable[str]) -> dict[str, Picture]:
        """Returns the pictures that go with them, of those with these ids."""
        path, is_collada, taken = self.path, self.path.suffix.lower() == ".dae", set[str]()
        pictures = {
            key: Picture(
                self.files.add(stem, suffix, data) if is_collada else unique_name(stem, taken) + suffix, data
            )
            for key, stem, suffix, data in self._pictures(keys)
        }
        labels = _labels(prims)
        for level, ending in enumerate(LEVEL_ENDINGS):
            nodes = [
                Node(
                    label + ending, prim.upload.middle, _faces(prim, number, level, {} if level else pictures)
                )
                for number, (prim, label) in enumerate(zip(prims, labels, strict=True))
            ]
            data = write_dae(nodes) if is_collada else write_glb(nodes)
            if level:
                self.files.add_exactly(path.stem + ending + path.suffix, data)
            else:
                self.files.add_named(data)
        return pictures

    def add_pictures(self, keys: Iterable[str]) -> dict[str, str]:
        return {key: self.files.add(stem, suffix, data) for key, stem, suffix, data in self._pictures(keys)}

    def add_materials(self, faces: Iterable[FaceSettings]) -> dict[Pbr, str]:
        return {
            material: self.files.add(self._stem(label), ".glb", data)
            for material, label, data in pbr.material_files(faces, self.assets)
        }

    def _pictures(self, keys: Iterable[str]) -> Iterator[tuple[str, str, str, bytes]]:
        """Each one's id, and the stem, the ending and the bytes of its file."""
        for key in (key for key in dict.fromkeys(keys) if key in self.assets):
            with naming((asset := self.assets[key]).name):
                yield key, self._stem(asset.name), *texture_file(asset.data)

    def _stem(self, name: str) -> str:
        return inventory_name(self.path.stem, name).replace(" ", "_")


def _labels(prims: Sequence[MeshPrim]) -> list[str]:
    """The uploader pairs the levels by these, and would cut one at _LOD or _PHYS."""
    plain = (unicodedata.normalize("NFKD", prim.name).encode("ascii", "ignore").decode() for prim in prims)
    taken: set[str] = set()
    return [unique_name("-".join(re.findall("[A-Za-z0-9]+", name))[:40] or "Part", taken) for name in plain]


def _faces(prim: MeshPrim, number: int, level: int, pictures: Mapping[str, Picture]) -> list[Face]:
    mesh = (*prim.upload.levels, prim.upload.shape)[level]
    faces = []
    for look, members in members_by(mesh.looks).items():
        face = prim.faces[look]
        color = tuple(np.nan_to_num([*face.color, face.alpha]).clip(0, 1).tolist())
        material = Material(f"Part{number + 1}-Face{look}", color, pictures.get(face.texture_id))
        faces.append(Face.of(mesh[members], prim.upload.middle, material))
    return faces
