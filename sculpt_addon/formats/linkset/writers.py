"""Writing a build as a region archive, an inventory archive or object XML."""

import io
import tarfile
import time
from base64 import b64encode
from collections.abc import Callable, Iterable
from pathlib import Path

from ...errors import FileError
from ..writing import replacing, write_file
from .assets import Assets, File
from .documents import document_bytes, set_fields
from .groups import Group, Groups
from .inventory_archive import inventory_files
from .materials import read_inline, write_inline
from .model import Build, Vector
from .region_archive import region_files

_ARCHIVES = {".oar": region_files, ".iar": inventory_files}


def write_build(
    build: Build, path: Path, as_scene: bool = False, show: Callable[[float], None] = lambda share: None
) -> None:
    """The name's ending picks the format. As XML, several objects always make a scene."""
    kind = path.suffix.lower()
    groups = Groups(build, holds_assets=kind in _ARCHIVES, is_inventory=kind == ".iar")
    assets = Assets(build, groups)
    _note_missing_contents(build, groups, assets, kind)
    if kind in _ARCHIVES:
        total = (
            len(build.linksets)
            + len(build.assets)
            + sum(len(each.files) for each in build.originals.values())
        )
        _write_tar(
            path, _ARCHIVES[kind](build, groups, assets), lambda done: show(min(done / (total + 1), 1))
        )
    else:
        write_file(path, _object_xml(build, groups, assets, as_scene))


def _write_tar(path: Path, files: Iterable[File], show: Callable[[int], None]) -> None:
    now = int(time.time())
    with (
        replacing(path) as scratch,
        # OpenSimulator understands GNU's long names, but not POSIX's.
        tarfile.open(scratch, "w:gz", compresslevel=4, format=tarfile.GNU_FORMAT, encoding="utf-8") as tar,
    ):
        for done, (name, data) in enumerate(files):
            show(done)
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(data), now
            if name.endswith("/"):
                member.type, member.mode = tarfile.DIRTYPE, 0o755
            tar.addfile(member, io.BytesIO(data))


def _note_missing_contents(build: Build, groups: Groups, assets: Assets, kind: str) -> None:
    left_out = {key for original in build.originals.values() for key in original.left_out}
    for group in groups.all:
        for name, key in groups.contents(group):
            if key in left_out and key not in assets:
                build.summary.add("Contents that were not imported, written by their ids alone", name)
            elif kind not in _ARCHIVES and key in assets:
                build.summary.add(
                    "Contents, of which XML holds only the ids; an .oar or .iar holds all", name
                )


def _object_xml(build: Build, groups: Groups, assets: Assets, as_scene: bool) -> bytes:
    shapes = build.shape_assets()
    for key, asset in build.assets.items():
        if asset.is_new and key in shapes:
            raise FileError(
                f"{asset.name}: a simulator takes no sculpt map from XML, and this one is new. "
                "End the name in .oar or .iar"
            )
        if asset.is_new:
            build.summary.add(
                "New textures, which XML cannot hold; write an .oar to take them along", asset.name
            )
    origin = groups.origin_of_unmoved(".xml")
    if scene := _untouched_scene(groups, origin):
        return scene
    texts = [_with_shapes(groups, group, origin, assets) for group in groups.all]
    return texts[0] if len(texts) == 1 and not as_scene else b"\n".join([b"<scene>", *texts, b"</scene>"])


def _untouched_scene(groups: Groups, origin: Vector) -> bytes:
    """The imported file, if the build is all of its several objects as they were."""
    home = groups.all[0].home if len(groups.all) > 1 else None
    if (
        not home
        or groups.original(home).kind != ".xml"
        or len(groups.document(home).places) != len(groups.all)
    ):
        return b""
    for group in groups.all:
        if not (
            group.home
            and group.home.key == home.key
            and groups.is_unchanged(group, groups.position(group, origin))
        ):
            return b""
    data = groups.file(home)
    return data if data.startswith(b"<scene>") else b""


def _with_shapes(groups: Groups, group: Group, origin: Vector, assets: Assets) -> bytes:
    """Sculpt maps and meshes go inline, for the programs that read them there. So do legacy materials."""
    position, inline, materials = groups.position(group, origin), {}, {}
    for index, part in enumerate(group.linkset.parts):
        is_from_xml = part.origin and groups.original(part.origin).kind == ".xml"
        if part.sculpt and part.sculpt.asset in assets and not is_from_xml:
            inline[index] = b64encode(assets.data(part.sculpt.asset)).decode()
        keys = {face.material_id for face in part.faces if face.material_id}
        if held := {key: data for key in sorted(keys) if (data := groups.materials.legacy_asset(key))}:
            materials[index] = held
    if not (inline or materials):
        return groups.text(group, position)
    element = groups.element(group, position)
    parts = element.findall(".//SceneObjectPart")
    for index, text in inline.items():
        set_fields(parts[index], {"Shape": {"SculptData": text}})
    for index, held in materials.items():
        if held.keys() - read_inline(parts[index]).keys():
            write_inline(parts[index], held)
    return document_bytes(element)
