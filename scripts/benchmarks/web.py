"""Web models, beside Blender's own exporter and `gltf-transform optimize`."""

import argparse
import gzip
import json
import resource
import tempfile
import time
from pathlib import Path
from typing import Any

from scripts import viewer
from scripts.benchmarks.harness import in_blender, peak_megabytes, print_table

OPTIMISE = ("--texture-compress", "webp", "--texture-size", "512", "--simplify", "false")
FAR_AWAY = [
    {"from": [300, 130, 20], "to": [170, 55, -110]},
    {"from": [215, 60, -75], "to": [196, 58, -88]},
    {"from": [215, 58.5, -106], "to": [220, 57, -111]},
    {"from": [170, 60, -85], "to": [190, 62, -105]},
]
INDIA = [{"from": [140, 60, -50], "to": [93, 30, -115]}]


def export(archive: str, path: str, is_web: bool) -> dict[str, float]:
    """Runs in Blender, as the command line does. The time includes the import."""
    import bpy

    start = time.process_time()
    bpy.ops.import_scene.linkset(filepath=archive, linked=True)
    bpy.context.view_layer.update()
    if is_web:
        bpy.ops.export_scene.web_model(filepath=path, use_selection=False)
    else:
        bpy.ops.export_scene.gltf(filepath=path, export_lights=True)
    return {"seconds": time.process_time() - start, "peak": peak_megabytes()}


def optimise(source: Path, target: Path) -> dict[str, float]:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    viewer.run_tool(
        "node", "node_modules/@gltf-transform/cli/bin/cli.js", "optimize", source, target, *OPTIMISE
    )
    return {"seconds": spent() - start}


def counts(data: bytes) -> tuple[int, int]:
    """Draw calls and triangles."""
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    sizes, calls = [each["count"] for each in document["accessors"]], []
    for node in (node for node in document["nodes"] if "mesh" in node):
        instances = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        copies = max((sizes[each] for each in instances.values()), default=1)
        calls += [
            copies * sizes[each["indices"]] // 3 for each in document["meshes"][node["mesh"]]["primitives"]
        ]
    return len(calls), sum(calls)


def compare(archive: Path, views: list[Any], folder: Path) -> None:
    from scripts.three_pictures import draw, share_changed

    plain, web, after_plain, after_web = (folder / f"{number}.glb" for number in range(4))
    runs = {
        "Blender's exporter": (plain, in_blender(export, str(archive), str(plain), False)),
        "Web model": (web, in_blender(export, str(archive), str(web), True)),
    }
    if views:
        runs["Blender's, then optimize"] = after_plain, optimise(plain, after_plain)
        runs["Web model, then optimize"] = after_web, optimise(web, after_web)
    drawings = draw({path: views for path, _ in runs.values()}) if views else {}
    rows = []
    for name, (path, cost) in runs.items():
        data = path.read_bytes()
        sizes = [f"{len(each) / 1e6:.2f}" for each in (data, gzip.compress(data, 6))]
        changed = (
            ", ".join(f"{each:.1%}" for each in share_changed(drawings[plain], drawings[path]))
            if views
            else ""
        )
        peak = f"{cost['peak']:,.0f}" if "peak" in cost else ""
        rows.append(
            [name, *(f"{each:,}" for each in counts(data)), *sizes, f"{cost['seconds']:.1f}", peak, changed]
        )
    header = ["File", "Draw calls", "Triangles", "MB", "Gzipped", "CPU s", "Peak MB", "Pixels changed"]
    print_table(archive.name, header, rows)


def main(options: argparse.Namespace) -> None:
    viewer.install_packages()
    cases = {Path("examples/island.oar"): [{"from": [170, 60, -60], "to": [126, 25, -131]}]}
    if options.samples:
        archives = options.samples / "linksets/oar"
        cases |= {archives / "India.oar": INDIA, archives / "faraway.oar": FAR_AWAY}
    for archive, views in (cases | ({options.region: []} if options.region else {})).items():
        with tempfile.TemporaryDirectory() as folder:
            compare(archive.absolute(), views, Path(folder))
