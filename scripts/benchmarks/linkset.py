"""Importing and exporting a region of 30,000 prims, and refusing bad files."""

import gzip
import io
import math
import os
import re
import struct
import tarfile
import tempfile
import time
import zlib
from pathlib import Path
from typing import Any

from .harness import against, in_blender, peak_megabytes, print_table, seconds

EXAMPLE = Path(__file__).parents[2] / "examples" / "island.oar"
PRIMS = 29_500


def main(options: Any) -> None:
    source = options.samples / "linksets/oar/faraway.oar" if options.samples else EXAMPLE
    with tempfile.TemporaryDirectory() as folder:
        region = Path(folder) / "region.oar"
        copies = multiply(source, region)
        own, linked = (in_blender(import_and_export, str(region), linked) for linked in (False, True))
        bare = in_blender(bare_objects, own["objects"])
        rows = [
            [
                "As many bare objects, sharing one mesh",
                f"{bare['seconds']:.1f}",
                "",
                f"{bare['peak']:,.0f}",
                *[""] * 4,
            ]
        ]
        for label, run in ("Import", own), ("Import with `linked`", linked):
            ratio, peak = against(run["seconds"] / bare["seconds"], 4), f"{run['peak']:,.0f} (target 3,000)"
            rest = f"{run['meshes']:,}", f"{run['undo']:.2f}", f"{run['file']:,.0f} / {run['packed']:,.0f}"
            export = f"{run['export']:.1f}; {against(run['export'] / run['seconds'], 1)} of the import"
            rows.append([label, f"{run['seconds']:.1f}", ratio, peak, *rest, export])
        counts = "{prims:,} prims, {objects:,} objects, {materials:,} materials".format(**own)
        header = ["With the first scene update", "CPU seconds", "Ratio", "Peak MB", "Meshes", "Undo step, s"]
        header += [".blend, plain / compressed, MB", "Export to OAR, s"]
        print_table(f"The objects of {source.name}, {copies} times over: {counts}", header, rows)
        rows = [
            keeping("That region", region),
            keeping("With 300 MB of contents", with_contents(source, Path(folder))),
        ]
        header = ["Archive", "MB unpacked", "Import, CPU s", "Time", "Added memory", "Added .blend size"]
        print_table(
            "Keeping everything, beside an import that keeps nothing; sizes are shares of the bytes kept",
            header,
            rows,
        )
        print_table("Refusing bad files", ["File", "CPU seconds", "Peak MB"], refusals(source, Path(folder)))


def multiply(source: Path, target: Path) -> int:
    """Repeat the archive's objects, each time a little higher, until there are enough prims."""
    with tarfile.open(source) as archive:
        members = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    objects = {name: members.pop(name) for name in list(members) if name.startswith("objects/")}
    copies = math.ceil(PRIMS / sum(data.count(b"</SceneObjectPart>") for data in objects.values()))
    height = re.compile(rb"(<GroupPosition>.*?<Z>)([^<]+)")
    for copy in range(copies):
        for name, data in objects.items():
            raised = height.sub(lambda found, by=40 * copy: found[1] + b"%g" % (float(found[2]) + by), data)
            members[f"{name[:-4]}{copy}.xml"] = raised
    with tarfile.open(target, "w:gz", compresslevel=6, format=tarfile.GNU_FORMAT) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return copies


def with_contents(source: Path, folder: Path) -> Path:
    """The archive with sounds that cannot be compressed, and nothing else to save on."""
    with (
        tarfile.open(source) as old,
        tarfile.open(path := folder / "full.oar", "w:gz", compresslevel=1) as new,
    ):
        for member in old:
            new.addfile(member, old.extractfile(member))
        for number in range(3000):
            member = tarfile.TarInfo(f"assets/00000000-0000-0000-0001-{number:012}_sound.ogg")
            member.size = 100 << 10
            new.addfile(member, io.BytesIO(os.urandom(member.size)))
    return path


def keeping(label: str, path: Path) -> list[str]:
    with tarfile.open(path) as archive:
        kept = sum(member.size for member in archive) / 2**20
    bare, full = (in_blender(import_keeping, str(path), keep) for keep in (False, True))
    added = (against((full[name] - bare[name]) / kept, 1.2) for name in ("peak", "file"))
    times = (
        f"{bare['seconds']:.1f} and {full['seconds']:.1f}",
        against(full["seconds"] / bare["seconds"], 1.3),
    )
    return [label, f"{kept:,.0f}", *times, *added]


def import_keeping(path: str, keep: bool) -> dict[str, float]:
    import bpy

    from sculpt_addon.blender.core.scene import add_objects
    from sculpt_addon.blender.features.batch.operators import filled
    from sculpt_addon.blender.features.linkset.operators import import_build
    from sculpt_addon.report import Report

    start = time.process_time()
    add_objects(
        bpy.context, import_build(bpy.context, Path(path), filled("import_scene.linkset", {}), Report(), keep)
    )
    bpy.context.view_layer.update()
    figures = {"seconds": time.process_time() - start, "peak": peak_megabytes()}
    bpy.ops.wm.save_as_mainfile(filepath=f"{path}.blend", compress=False)
    return figures | {"file": Path(f"{path}.blend").stat().st_size / 2**20}


def refusals(source: Path, folder: Path) -> list[list[str]]:
    def member(name: str, size: int) -> bytes:
        header = tarfile.TarInfo(name)
        header.size = size
        return gzip.compress(header.tobuf())

    zeros = gzip.compress(bytes(16 << 20))
    asset = "assets/00000000-0000-0000-0000-{:012}_texture.jp2"
    files = {
        f"{source.name}, cut in half": source.read_bytes()[: source.stat().st_size // 2],
        "Archive with one 4 GB member": member("objects/a.xml", 4 << 30) + zeros * 256,
        "Archive with 4 GB of empty textures": b"".join(
            member(asset.format(n), 16 << 20) + zeros for n in range(256)
        ),
        "Backup of 50 million values": zlib.compress(
            b"[" + struct.pack(">i", 50_000_000) + b"!" * 50_000_000
        ),
        "XML nested a million deep": b"<scene>" + b"<a>" * 1_000_000,
    }
    rows = []
    for label, data in files.items():
        (folder / "bad.oar").write_bytes(data)
        taken, peak = in_blender(refuse, str(folder / "bad.oar"))
        rows.append([label, f"{taken:.2f}", f"{peak:,.0f}"])
    return rows


def bare_objects(count: int) -> dict[str, float]:
    import bpy

    bpy.ops.mesh.primitive_cube_add()
    mesh, collection = bpy.context.object.data, bpy.context.collection
    start = time.process_time()
    for number in range(count):
        collection.objects.link(bpy.data.objects.new(f"Object {number}", mesh))
    bpy.context.view_layer.update()
    return {"seconds": time.process_time() - start, "peak": peak_megabytes()}


def import_and_export(path: str, linked: bool) -> dict[str, float]:
    import bpy

    from sculpt_addon.blender.model.kinds import is_part

    start = time.process_time()
    bpy.ops.import_scene.linkset(filepath=path, linked=linked)
    bpy.context.view_layer.update()
    figures = {"seconds": time.process_time() - start, "peak": peak_megabytes()}
    figures["export"] = seconds(
        lambda: bpy.ops.export_scene.linkset(filepath=f"{path}.oar"), 1, time.process_time
    )
    bpy.ops.ed.undo_push()
    figures["undo"] = seconds(
        bpy.ops.ed.undo_push, 3, time.process_time
    )  # what Blender stores after each edit
    for name, compress in ("file", False), ("packed", True):
        bpy.ops.wm.save_as_mainfile(filepath=f"{path}.blend", compress=compress, copy=True)
        figures[name] = Path(f"{path}.blend").stat().st_size / 2**20
    figures["prims"] = sum(map(is_part, bpy.data.objects))
    return figures | {kind: len(getattr(bpy.data, kind)) for kind in ("objects", "meshes", "materials")}


def refuse(path: str) -> tuple[float, float]:
    import bpy

    start = time.process_time()
    try:
        bpy.ops.import_scene.linkset(filepath=path)
    except RuntimeError:
        return time.process_time() - start, peak_megabytes()
    raise AssertionError("the file was accepted")
