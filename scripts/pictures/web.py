"""The island as Blender's exporter writes it and as a web model, both drawn by three.js."""

import argparse
import tempfile
from pathlib import Path

from scripts.benchmarks.harness import in_blender
from scripts.benchmarks.web import export
from scripts.host import ROOT

VIEW = {"from": [165, 55, -68], "to": [126, 29, -131]}


def main(options: argparse.Namespace) -> None:
    from PIL import Image, ImageDraw

    from scripts.three_pictures import draw

    sheet = Image.new("RGB", (1284, 400), "white")
    with tempfile.TemporaryDirectory() as folder:
        files = {"glTF": Path(folder, "plain.glb"), "Web model": Path(folder, "web.glb")}
        for number, file in enumerate(files.values()):
            in_blender(export, str(ROOT / "examples/island.oar"), str(file), bool(number))
        drawings = draw({file: [VIEW] for file in files.values()})
        for number, (name, file) in enumerate(files.items()):
            pictures, calls, triangles = drawings[file]
            sheet.paste(Image.fromarray(pictures[0]), (644 * number, 0))
            text = f"{name}: {calls} draw calls, {triangles:,} triangles, {file.stat().st_size / 1e6:.1f} MB"
            ImageDraw.Draw(sheet).text((644 * number + 12, 10), text, "black", font_size=18)
    sheet.save(ROOT / "docs/images/web-model.jpg", quality=85)
