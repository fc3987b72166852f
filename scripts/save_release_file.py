"""Save one of everything that the add-on stores, for the tests of later releases to open."""

import sys
import tomllib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.blenders import oldest_blender
from scripts.host import ROOT


def save() -> None:
    import bpy

    from scripts.session import start_empty

    start_empty()
    maps = ROOT / "examples/sculpt-maps"
    bpy.ops.mesh.prim_add(shape="TUBE", hollow=0.4, path_cut=(0.1, 0.8), lod="LOW")
    bpy.ops.object.prim_face_set(face=1, texture=str(maps / "vase.png"), mapping="PLANAR", repeats=(2, 3))
    bpy.ops.object.prim_face_set(face=2, color=(1, 0.5, 0), shiny="HIGH")
    bpy.ops.import_mesh.sculpt_map(filepath=str(maps / "knot.png"), mirror=True, lod="MEDIUM")
    bpy.ops.import_mesh.sculpt_map(filepath=str(maps / "pumpkin.png"), build="NURBS", lod="LOW")
    bpy.ops.object.prim_skirt_add(count=6, picture=str(maps / "pumpkin.png"))
    bpy.context.object.name = "Skirt"
    bpy.ops.import_mesh.height_field(filepath=str(ROOT / "examples/island.png"), step=32, color_mode="NONE")
    bpy.ops.import_scene.linkset(filepath=str(ROOT / "examples/island.oar"), lod="LOWEST", land=False)
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.face_map_add(name="Whole")
    bpy.ops.object.face_map_assign()
    for image in bpy.data.images:
        image.filepath_raw = f"//{Path(image.filepath).name}"
    version = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))["version"]
    # Not save_as_mainfile, which records the window, the user's folders and this file's path.
    bpy.data.libraries.write(
        str(ROOT / f"tests/data/releases/{version}.blend"), {bpy.context.scene}, compress=True
    )


if __name__ == "__main__":
    if "--inside" in sys.argv:
        save()
    else:
        sys.exit(oldest_blender().run("scripts.save_release_file", ["--inside"]))
