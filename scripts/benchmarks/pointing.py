"""Finding the part under the pointer in the viewer's page, on the web model of a real region."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from scripts import viewer
from scripts.benchmarks.harness import in_blender, print_table


def export_with_parts(archive: str, target: str) -> None:
    """Runs in Blender."""
    import bpy

    bpy.ops.import_scene.linkset(filepath=archive)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.face_map_from_materials()
    bpy.ops.export_scene.web_model(filepath=target)


def main(options: argparse.Namespace) -> None:
    if not options.samples:
        print("\nThe pointing benchmark needs --samples.")
        return
    viewer.install_packages()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "region.glb")
        in_blender(export_with_parts, str(options.samples.resolve() / "linksets/oar/faraway.oar"), str(model))
        chromium = shutil.which("chromium") or "chromium"
        rows = json.loads(viewer.run_tool("node", "test/pointing.js", chromium, model))
    print_table("Pointing at faraway.oar", list(rows[0]), [list(row.values()) for row in rows])
