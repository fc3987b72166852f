"""The gallery of fits, and the pictures of Fit's options and panel."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from scripts.benchmarks.harness import in_blender
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window

TILE = 300
GALLERY = ("Suzanne, subdivided", "Figure", "Horn", "Knot", "Prim")
BUDGETS = {"One": 1, "Four": 4, "Eyes": 4, "Figure": 6, "Letter": 0}
PIECE_COLORS = (
    (0.85, 0.55, 0.25),
    (0.2, 0.4, 0.8),
    (0.3, 0.65, 0.3),
    (0.7, 0.2, 0.2),
    (0.6, 0.35, 0.7),
    (0.8, 0.8, 0.3),
)


def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        in_blender(render_gallery, folder)
        _sheet(
            Path(folder),
            [[f"{name} {kind}" for name in GALLERY] for kind in ("source", "sculpt", "grid")],
            "fit-gallery.jpg",
        )
        in_blender(render_options, folder)
        _sheet(Path(folder), [["painted", "carried", "error"]], "fit-colors.jpg")
        in_blender(render_budgets, folder)
        rows = [[f"{name} {kind}" for name in BUDGETS] for kind in ("source", "sculpts", "pieces")]
        _sheet(Path(folder), rows, "fit-budget.jpg")
        in_blender(render_bakes, folder)
        _sheet(Path(folder), [["procedural", "NONE", "OCCLUSION"]], "sculpt-bake.jpg")
    in_window(show_panel, str(IMAGES / "fit-panel.png"), size=(1200, 800))


def _sheet(folder: Path, rows: list[list[str]], name: str) -> None:
    sheet = Image.new("RGB", (TILE * len(rows[0]), TILE * len(rows)))
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            sheet.paste(Image.open(folder / f"{tile}.png"), (TILE * x, TILE * y))
    sheet.save(IMAGES / name, quality=85)


def render_gallery(folder: str) -> None:
    import bpy

    from scripts.fit_shapes import SHAPES
    from scripts.session import start_empty

    for name in GALLERY:
        start_empty()
        if name == "Prim":
            bpy.ops.mesh.prim_add(
                shape="BOX", hollow=0.6, hollow_shape="CIRCLE", path_cut=(0.25, 1), taper=(0.3, 0.3)
            )
        else:
            SHAPES[name]().data.shade_smooth()
        source = bpy.context.object
        _paint(source, (0.6, 0.6, 0.6))
        _render([source], folder, f"{name} source")
        bpy.ops.object.sculpt_fit(map_size="AUTO" if name in {"Horn", "Knot"} else "64x64")
        sculpt = bpy.context.object
        _paint(sculpt, (0.85, 0.55, 0.25))
        _render([sculpt], folder, f"{name} sculpt")
        _draw_grid(sculpt)
        _render([sculpt], folder, f"{name} grid")


def render_options(folder: str) -> None:
    import bpy
    import numpy as np

    from scripts.fit_shapes import closed_suzanne

    source = closed_suzanne(levels=2)
    source.data.shade_smooth()
    picture = bpy.data.images.new("Grid", 512, 512)
    picture.generated_type = "COLOR_GRID"
    positions = np.array([source.data.vertices[loop.vertex_index].co for loop in source.data.loops])
    source.data.uv_layers[0].uv.foreach_set("vector", (positions[:, ::2] / 3 + 0.5).ravel())
    _paint(source, "ShaderNodeTexImage").image = picture
    _render([source], folder, "painted")
    bpy.ops.object.sculpt_fit(transfer_colors=True, show_error=True)
    _render([bpy.context.object], folder, "carried")
    _paint(bpy.context.object, "ShaderNodeVertexColor").layer_name = "Fit Error"
    _render([bpy.context.object], folder, "error")


def render_budgets(folder: str) -> None:
    import bpy

    from scripts import fit_shapes as shapes
    from scripts.session import start_empty

    makers = {"Eyes": shapes.smooth_suzanne, "Figure": shapes.figure, "Letter": lambda: shapes.letter("8")}
    for name, budget in BUDGETS.items():
        start_empty()
        source = makers.get(name, lambda: shapes.closed_suzanne(levels=2))()
        if source.type == "MESH":
            source.data.shade_smooth()
        _paint(source, (0.6, 0.6, 0.6))
        _render([source], folder, f"{name} source")
        bpy.ops.object.sculpt_fit(max_sculpts=budget)
        sculpts = bpy.context.selected_objects
        for kind, colors in ("sculpts", PIECE_COLORS[:1] * 6), ("pieces", PIECE_COLORS):
            for sculpt, color in zip(sculpts, colors, strict=False):
                _paint(sculpt, color)
            _render(sculpts, folder, f"{name} {kind}")


def render_bakes(folder: str) -> None:
    """The bakes are shown unlit, so all their shading is in the texture."""
    import bpy

    from scripts.fit_shapes import closed_suzanne
    from sculpt_addon.blender.model.faces.settings import change_face

    source = closed_suzanne(levels=2)
    source.data.shade_smooth()
    _paint(source, "ShaderNodeTexVoronoi")
    _render([source], folder, "procedural")
    bpy.ops.object.sculpt_fit(max_sculpts=4)
    sculpts = bpy.context.selected_objects
    source.select_set(True)
    for shading in "NONE", "OCCLUSION":
        bpy.ops.object.sculpt_texture_bake(shading=shading)
        for sculpt in sculpts:
            change_face(sculpt.data, 0, fullbright=True)
        _render(sculpts, folder, shading)


def _paint(obj: Any, color: Any) -> Any:
    """`color` is a colour, or the type of a node to take it from, which is returned."""
    import bpy

    material = bpy.data.materials.new("Paint")
    if material.node_tree is None:
        material.use_nodes = True
    for index in range(max(len(obj.data.materials), 1)):
        if obj.data.materials:
            obj.data.materials[index] = material
        else:
            obj.data.materials.append(material)
    base = material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    if not isinstance(color, str):
        base.default_value = (*color, 1)
        return None
    node = material.node_tree.nodes.new(color)
    material.node_tree.links.new(node.outputs["Color"], base)
    return node


def _draw_grid(sculpt: Any) -> None:
    """Lines along the rows and columns, as a texture."""
    import bpy
    import numpy as np

    across, up = (8 * side for side in sculpt.data.sculpt.map.size)
    y, x = np.ogrid[:up, :across]
    is_line = ((x + 1) % 16 < 2) | ((y + 1) % 16 < 2)
    picture = bpy.data.images.new("Lines", across, up)
    picture.pixels = np.where(is_line[..., None], (0.1, 0.1, 0.2, 1), (0.93, 0.8, 0.6, 1)).ravel()
    _paint(sculpt, "ShaderNodeTexImage").image = picture


def _render(shown: list[Any], folder: str, name: str) -> None:
    import bpy

    from scripts.pictures.studio import render

    for obj in bpy.context.scene.objects:
        obj.hide_render = obj not in shown
    render(Path(folder) / f"{name}.png", (TILE, TILE), (0.35, -1, 0.35), samples=16)


def show_panel(window: Window, path: str) -> Iterator[None]:
    import bpy

    with window.in_view():
        bpy.ops.mesh.primitive_monkey_add()
        source = bpy.context.object
        bpy.ops.object.sculpt_fit(show_error=True)
        source.hide_set(True)
        bpy.ops.view3d.view_axis(type="FRONT")
        bpy.ops.view3d.view_selected()
    yield from window.open_sidebar()
    window.press("ESC", 190, 330)
    yield
    with window.in_view():
        bpy.ops.object.sculpt_fit("INVOKE_DEFAULT")
    yield
    yield
    window.photograph(path, window.area())
