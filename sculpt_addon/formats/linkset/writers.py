"""Writing OpenSimulator's object XML (the xml2 flavour) and region archives."""

import io
import tarfile
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4
from xml.etree.ElementTree import Element

from ...errors import naming
from ..files import safe_stem
from ..writing import replacing, write_file
from . import placement
from .documents import add_elements, document_bytes
from .extra_params import write_extra_params
from .model import NO_ID, ORIGIN, REGION_SIDE, Asset, Build, Linkset, Part, Region
from .packed_volume import pack_volume
from .region_xml import control_element, settings_element
from .texture_entry import write_faces
from .textures import as_jpeg2000

_ALL_PERMISSIONS = 0x7FFFFFFF


def write_object_xml(build: Build, path: Path, as_scene: bool = False) -> None:
    """Several objects always make a scene. Sculpt maps and meshes go inline; textures have no place."""
    shapes = build.shape_assets()
    inline = {key: _asset_bytes(asset, True) for key, asset in build.assets.items() if key in shapes}
    for key, asset in build.assets.items():
        if asset.is_new and key not in shapes:
            build.summary.add(
                "New textures, which XML cannot hold; write an .oar to take them along", asset.name
            )
    groups = [document_bytes(_group(linkset, uuid4(), inline)) for linkset in build.linksets]
    is_bare = len(groups) == 1 and not as_scene
    write_file(path, groups[0] if is_bare else b"\n".join([b"<scene>", *groups, b"</scene>"]))


def write_region_archive(
    build: Build, path: Path, show: Callable[[float], None] = lambda share: None
) -> None:
    now = int(time.time())
    total = len(build.assets) + len(build.linksets) + 2 * len(build.regions) + 1
    with (
        replacing(path) as scratch,
        # OpenSimulator understands GNU's long names, but not POSIX's.
        tarfile.open(scratch, "w:gz", compresslevel=6, format=tarfile.GNU_FORMAT, encoding="utf-8") as tar,
    ):
        for done, (name, data) in enumerate(_members(build, now)):
            show(done / total)
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), now
            tar.addfile(member, io.BytesIO(data))


def _members(build: Build, now: int) -> Iterator[tuple[str, bytes]]:
    regions = {_folder(region) if len(build.regions) > 1 else "": region for region in build.regions}
    yield "archive.xml", document_bytes(control_element(regions, now, str(uuid4())))
    shapes = build.shape_assets()
    for key, asset in build.assets.items():
        ending = "mesh.llmesh" if asset.is_mesh else "texture.jp2"
        yield f"assets/{key}_{ending}", _asset_bytes(asset, key in shapes)
    for folder, region in regions.items():
        yield f"{_prefix(folder)}settings/{_stem(region.name)}.xml", document_bytes(settings_element(region))
        yield f"{_prefix(folder)}terrains/{_stem(region.name)}{region.terrain_suffix}", region.terrain
    homes = regions or {"": Region("")}
    for linkset in build.linksets:
        folder = min(homes, key=lambda folder: _distance_outside(linkset, homes[folder]))
        if _distance_outside(linkset, homes[folder]):
            build.summary.add("Objects outside the region, which a simulator may move or drop", linkset.name)
        (linkset,) = placement.moved([linkset], [-at for at in (*homes[folder].corner, 0)])
        root_id, place = uuid4(), "-".join(f"{at:03.0f}" for at in linkset.position)
        name = f"{_prefix(folder)}objects/{_stem(linkset.name)}_{place}__{root_id}.xml"
        yield name, document_bytes(_group(linkset, root_id, {}))


def _folder(region: Region) -> str:
    x, y = (at // REGION_SIDE + 1 for at in region.corner)
    return f"{x}_{y}_{_stem(region.name).replace(' ', '_')}"


def _prefix(folder: str) -> str:
    return folder and f"regions/{folder}/"


def _stem(name: str) -> str:
    """OpenSimulator reads the names in a tar file as ASCII."""
    return safe_stem(name.encode("ascii", "replace").decode()[:40])


def _distance_outside(linkset: Linkset, region: Region) -> float:
    size = region.size or (REGION_SIDE, REGION_SIDE)
    spans = zip(linkset.position[:2], region.corner, size, strict=True)
    return sum(max(start - at, at - start - side, 0) for at, start, side in spans)


def _asset_bytes(asset: Asset, lossless: bool) -> bytes:
    with naming(asset.name):
        return asset.data if asset.is_mesh else as_jpeg2000(asset.data, lossless)


def _group(linkset: Linkset, key: UUID, inline: dict[str, bytes]) -> Element:
    root, *children = linkset.parts
    root = root._replace(position=ORIGIN, rotation=linkset.rotation)
    local_id = key.int % 2**30 + 1

    def fields(part: Part, key: UUID, number: int) -> dict[str, Any]:
        identity = {
            "UUID": {"UUID": key},
            "LocalId": local_id + number - 1,
            "LinkNum": number if children else 0,
        }
        place = {"GroupPosition": _vector(linkset.position), "ParentID": local_id if number > 1 else 0}
        return {"SceneObjectPart": identity | place | _part_fields(part, inline)}

    group = add_elements(Element("SceneObjectGroup"), {**fields(root, key, 1), "OtherParts": {}})
    for number, child in enumerate(children, 2):
        add_elements(group[-1], fields(child, uuid4(), number))
    return group


def _part_fields(part: Part, inline: dict[str, bytes]) -> dict[str, Any]:
    """A simulator gives what is left out its default, and an object with no owner to the estate's."""
    return {
        "CreatorID": {"UUID": NO_ID},
        "Name": part.name,
        "Description": part.description,
        "Material": part.extras.material,
        "OffsetPosition": _vector(part.position),
        "RotationOffset": _vector(part.rotation),
        "Shape": _shape_fields(part, inline),
        "Scale": _vector(part.size),
        "OwnerID": {"UUID": NO_ID},
        **dict.fromkeys(("BaseMask", "OwnerMask", "NextOwnerMask"), _ALL_PERMISSIONS),
        "Flags": "Phantom" if part.flexi else "None",  # as in-world, where a flexible prim cannot collide
    }


def _shape_fields(part: Part, inline: dict[str, bytes]) -> dict[str, Any]:
    sculpt, flexi, extras = part.sculpt, part.flexi, part.extras
    fields = {
        **pack_volume(part.volume),
        "TextureEntry": b64encode(write_faces(part.faces, extras.texture_entry)).decode(),
        "ExtraParams": b64encode(write_extra_params(sculpt, flexi, extras.extra_params)).decode(),
        "PCode": extras.pcode,
        "State": extras.state,
        "SculptTexture": {"UUID": sculpt.asset if sculpt else NO_ID},
        "SculptType": sculpt.type_byte if sculpt else 0,
    }
    if sculpt and sculpt.asset in inline:
        fields["SculptData"] = b64encode(inline[sculpt.asset]).decode()
    if flexi:
        fields |= {f"Flexi{name.title()}": getattr(flexi, name) for name in flexi._fields if name != "force"}
        fields |= {f"FlexiForce{axis}": value for axis, value in _vector(flexi.force).items()}
    return fields | {"FlexiEntry": flexi is not None, "SculptEntry": sculpt is not None}


def _vector(values: Sequence[float]) -> dict[str, float]:
    return {axis: float(value) for axis, value in zip("XYZW", values, strict=False)}
