"""A build as scripts that make it again in-world, with the pictures that they need."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...errors import naming
from ...geometry.prim.face_settings import Pbr
from ..files import unique_name
from ..linkset.model import Asset, Linkset, Part
from . import notes, pbr, pictures, rules
from .constants import TEXTURES
from .instructions import FileNames, instructions
from .rebuilding import material_scripts, shape_scripts
from .unseen import Unseen, losses

_AS_MAP = " as a map"  # after the id of a picture that is written twice

Namer = Callable[[str, str, bytes], str]  # a file's name, from the stem wanted, its ending and its bytes


@dataclass(frozen=True)
class Kit:
    """Everything that goes in-world, by file name."""

    scripts: dict[str, str]
    pictures: dict[str, bytes]  # and PBR materials
    instructions: str
    warnings: list[str]


def write_kit(
    linkset: Linkset,
    assets: Mapping[str, Asset],
    stem: str,
    reuse_keys: bool = False,
    move: bool = False,
    *,
    name_file: Namer | None = None,
    warnings: Sequence[str] = (),
    unseen: Sequence[Unseen] = (),
) -> Kit:
    """`stem` names the scripts, and pictures are named after the build, unless `name_file` says otherwise.

    With `reuse_keys`, pictures that came from a grid are named by their UUIDs and not uploaded again.
    With `move`, the build goes to its position in the region instead of staying where it is rezzed.
    `warnings` go into the instructions, before the kit's own. `unseen` is empty, or has one for each part.
    """
    unseen = unseen or [Unseen()] * len(linkset.parts)
    name_file = name_file or _distinct_names()
    assets = {
        key: asset
        for key, asset in assets.items()
        if key not in TEXTURES.values() and (asset.is_new or not reuse_keys)
    }
    keys = [key for part in linkset.parts for key in _assets_of(part)]
    keys += [each.particles.texture for each in unseen if each.particles]
    uploads = {key: assets[key] for key in keys if key in assets}
    linkset, uploads = _with_maps_apart(linkset, uploads)
    maps = {part.sculpt.asset: part.sculpt.stitching for part in linkset.parts if part.sculpt}
    files: dict[str, str] = {}
    contents: dict[str, bytes] = {}
    for key, asset in uploads.items():
        with naming(asset.name):
            file = (
                pictures.map_file(asset.data, maps[key]) if key in maps else pictures.texture_file(asset.data)
            )
        files[key] = name_file(pictures.inventory_name(linkset.name, asset.name or key[:8]), *file)
        contents[files[key]] = file[1]
    materials: dict[Pbr, str] = {}
    faces = (face for part in linkset.parts for face in rules.shown_faces(part))
    for material, label, data in pbr.material_files(faces, assets):
        materials[material] = name_file(pictures.inventory_name(linkset.name, label), ".glb", data)
        contents[materials[material]] = data
    first = shape_scripts(linkset, unseen, pictures.uploaded_names(files), move)
    texts = [*first, *material_scripts(linkset, assets, pictures.uploaded_names(materials))]
    scripts = {
        name_file(f"{stem}-{number}" if number > 1 else stem, ".lsl", text.encode()): text
        for number, text in enumerate(texts, 1)
    }
    names = FileNames(
        sculpt_maps=[name for key, name in files.items() if key in maps],
        textures=[name for key, name in files.items() if key not in maps],
        materials=[*materials.values()],
        scripts=[*scripts][: len(first)],
        material_scripts=[*scripts][len(first) :],
    )
    warnings = [*warnings, *notes.differences(linkset, len(first)), *losses(linkset.parts, unseen)]
    return Kit(scripts, contents, instructions(linkset, names, warnings), warnings)


def _distinct_names() -> Namer:
    taken: set[str] = set()
    return lambda stem, suffix, _: unique_name(stem, taken) + suffix


def _with_maps_apart(linkset: Linkset, uploads: dict[str, Asset]) -> tuple[Linkset, dict[str, Asset]]:
    """A large map that is also a texture is written twice, so that the texture keeps its size."""
    textures = {face.texture_id for part in linkset.parts for face in rules.shown_faces(part)}
    parts, uploads = [], dict(uploads)
    for part in linkset.parts:
        parts.append(part)
        if part.sculpt and (key := part.sculpt.asset) in textures and key in uploads:
            with naming(uploads[key].name):
                if pictures.is_shrunk(uploads[key].data):
                    uploads[key + _AS_MAP] = uploads[key]
                    parts[-1] = part._replace(sculpt=part.sculpt._replace(asset=key + _AS_MAP))
    return linkset._replace(parts=tuple(parts)), uploads


def _assets_of(part: Part) -> Iterator[str]:
    if part.sculpt and rules.is_scriptable(part):
        yield part.sculpt.asset
    for face in rules.shown_faces(part):
        yield face.texture_id
        yield from (each.texture_id for each in (face.normal, face.specular) if each)
    if part.projector:
        yield part.projector.texture_id
