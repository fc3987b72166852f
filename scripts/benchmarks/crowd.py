"""The three.js module with many tinted copies, beside untinted ones and ones with cloned materials."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from scripts import viewer
from scripts.benchmarks.harness import in_blender, print_table


def export_robot(source: str, target: str) -> None:
    """Runs in Blender. Each material becomes a face map."""
    import bpy

    from sculpt_addon.blender.core import meshes
    from sculpt_addon.blender.model.face_maps import members

    bpy.ops.import_scene.gltf(filepath=source)
    for mesh in list[Any](bpy.data.meshes):
        if names := [material.name for material in mesh.materials]:
            members.assign_all(mesh, names, meshes.read_array(mesh.polygons, "material_index", dtype="i4"))
    bpy.ops.export_scene.gltf(filepath=target, export_animations=False)


def main(options: argparse.Namespace) -> None:
    if not options.samples:
        print("\nThe crowd benchmark needs --samples.")
        return
    viewer.install_packages()
    with tempfile.TemporaryDirectory() as folder:
        robot = Path(folder, "robot.glb")
        in_blender(export_robot, str(options.samples.resolve() / "gltf/RobotExpressive.glb"), str(robot))
        tables = viewer.run_tool(
            "node", "test/module/bench.js", shutil.which("chromium") or "chromium", robot
        )
    for title, rows in json.loads(tables).items():
        print_table(title, list(rows[0]), [list(row.values()) for row in rows])
