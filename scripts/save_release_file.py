"""Save what this release stores and what its manual promises, for the tests of later releases."""

import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.blenders import oldest_blender
from scripts.host import ROOT

EXAMPLES, MAPS = ROOT / "examples", ROOT / "examples/sculpt-maps"
VERSION = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))["version"]
STEM = f"{ROOT}/tests/data/releases/{VERSION}"
HILL = "ncols 3\nnrows 2\nxllcorner 400000\nyllcorner 5100000\ncellsize 30\n1 2 3\n4 9 6\n"


def examples_of(pages: Mapping[str, str]) -> str:
    """The pages' code blocks, under their names."""
    blocks = {
        name: re.findall(r"^```(?:python|sh|lsl|js)\n.*?^```\n", text, re.M | re.S)
        for name, text in pages.items()
    }
    return "\n".join(f"## {name}\n\n" + "\n".join(found) for name, found in blocks.items() if found)


def add_shapes() -> None:
    import bpy

    bpy.ops.mesh.prim_add(shape="TUBE", hollow=0.4, path_cut=(0.1, 0.8), lod="LOW")
    bpy.ops.object.prim_face_set(face=1, texture=str(MAPS / "vase.png"), mapping="PLANAR", repeats=(2, 3))
    bpy.ops.object.prim_face_set(face=2, color=(1, 0.5, 0), shiny="HIGH")
    bpy.ops.import_mesh.sculpt_map(filepath=str(MAPS / "knot.png"), mirror=True, lod="MEDIUM")
    bpy.ops.import_mesh.sculpt_map(filepath=str(MAPS / "pumpkin.png"), build="NURBS", lod="LOW")
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.face_map_add(name="Whole")
    bpy.ops.object.face_map_assign()
    bpy.ops.mesh.primitive_cone_add(vertices=12)
    bpy.ops.object.mesh_upload_make(error=6, physics="BOX")
    bpy.context.object.name = "Upload"


def add_builds() -> None:
    import bpy

    bpy.ops.import_scene.linkset(filepath=str(EXAMPLES / "island.oar"), lod="LOWEST", land=False)
    bpy.ops.import_scene.linkset(
        filepath=shutil.copy(EXAMPLES / "camp.oar", f"{STEM}.oar"), lod="LOWEST", land=False
    )
    bpy.context.scene["camp"] = [obj.name for obj in bpy.context.selected_objects]
    bpy.ops.object.prim_mannequin_add()
    bpy.ops.object.prim_skirt_add(count=6, picture=str(MAPS / "pumpkin.png"), flexible=True)
    bpy.context.object.name = "Skirt"


def add_terrains(folder: Path) -> None:
    import bpy
    from rasterio import CRS

    bpy.ops.import_mesh.height_field(filepath=str(EXAMPLES / "island.png"), step=32, color_mode="NONE")
    (folder / "hill.asc").write_text(HILL, "ascii")
    (folder / "hill.prj").write_text(CRS.from_epsg(32632).to_wkt(), "ascii")
    bpy.ops.import_mesh.height_field(filepath=str(folder / "hill.asc"))
    (folder / "unity.raw").write_bytes(
        b"".join((60 * sample).to_bytes(2, "little") for sample in range(33 * 33))
    )
    bpy.ops.import_mesh.height_field(filepath=str(folder / "unity.raw"))


def save() -> None:
    import bpy

    from scripts.session import start_empty

    start_empty()
    bpy.ops.import_mesh.sculpt_map(filepath=str(MAPS / "knot.png"), mirror=True)
    knot = bpy.context.object
    knot.scale, knot.location, knot.rotation_euler = (1, 2, 3), (4, 5, 6), (0, 0, 0.5)
    bpy.ops.export_mesh.sculpt_map(filepath=f"{STEM}.png")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    add_shapes()
    add_builds()
    with tempfile.TemporaryDirectory() as folder:
        add_terrains(Path(folder))
    bpy.context.view_layer.update()
    for image in bpy.data.images:
        image.filepath_raw = f"//{Path(image.filepath).name}"
        for packed in image.packed_files:  # Blender saves all of this field's memory
            packed.filepath = " " * 1023
            packed.filepath = image.filepath_raw
    # Not save_as_mainfile, which records the window, the user's folders and this file's path.
    bpy.data.libraries.write(f"{STEM}.blend", {bpy.context.scene}, compress=True)
    pages = sorted(ROOT.glob("docs/**/*.md"))
    texts = {page.relative_to(ROOT).as_posix(): page.read_text("utf-8") for page in pages}
    Path(f"{STEM}-manual.md").write_text(examples_of(texts), "utf-8")


if __name__ == "__main__":
    if Path(f"{STEM}.blend").exists():
        sys.exit(f"The files of {VERSION} are saved already, and must never change.")
    if "--inside" in sys.argv:
        save()
    else:
        sys.exit(oldest_blender().run("scripts.save_release_file", ["--inside"]))
