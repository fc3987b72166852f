"""Mesh upload, beside meshoptimizer, which is the simplifier of the viewer's uploader."""

import argparse
import json
import os
import pickle
import tempfile
import time
from pathlib import Path
from typing import Any

from scripts import viewer
from scripts.benchmarks.harness import against, in_blender, peak_megabytes, print_table

SAMPLES = ["llsd-xml/exec_desk.xml", "oar/India.oar", "xml/old-well.xml", "xml/potted-mushrooms.xml"]
BUILDS, MESHES = ["hut", "temple"], ["monkey", "rock"]


def main(options: argparse.Namespace) -> None:
    viewer.install_packages()
    files = (
        [str(options.samples.absolute() / "linksets" / name) for name in SAMPLES] if options.samples else []
    )
    results = [*map(_measure, (*files, *BUILDS, *MESHES))]
    print_table("Lean mesh", ["Model", "Triangles", "Lean", "Share kept"], [each["lean"] for each in results])
    header = ["Model", "Level", "Error, % of radius", "Triangles", "meshoptimizer at that error", "Ratio"]
    print_table("Lower levels", header, [row for each in results for row in each["levels"]])
    header = [
        "Model",
        "Download weight",
        "meshoptimizer at equal error",
        "Ratio",
        "Uploader's thirds",
        "Their errors, %",
    ]
    print_table("Download weight of the largest part", header, [each["weight"] for each in results])
    header = ["Model", "Triangles", "CPU s", "Peak MB", "Blender's glTF export, s", "Load"]
    print_table(
        "Export of an upload", header, [in_blender(export, "temple", 10), in_blender(export, "rock", 20)]
    )


def _load(name: str) -> None:
    import bpy

    from scripts import upload_shapes

    if name in BUILDS + MESHES:
        getattr(upload_shapes, name)()
    else:
        bpy.ops.import_scene.linkset(filepath=name, land=False)
    bpy.ops.object.select_all(action="SELECT")


def _measure(name: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        lean = in_blender(make, name, folder)
        for given in Path(folder).glob("*.json"):
            viewer.run_tool("node", "test/simplify.js", given, given.with_suffix(".made"))
        return in_blender(compare, name, folder) | {"lean": lean}


def make(name: str, folder: str) -> list[str]:
    """Leaves the largest part in the folder, and its high level in the forms that meshoptimizer is given."""
    import bpy

    from sculpt_addon.blender.model.upload.choice import chosen_objects, made_prims
    from sculpt_addon.formats.linkset.model import Summary
    from sculpt_addon.geometry.upload.making import Settings

    _load(name)
    objects = chosen_objects(bpy.context, bpy.context.selected_objects, Summary())
    prims, before, _ = made_prims(
        bpy.context, objects, name, Settings(physics="BOX"), Summary(), lambda share: None
    )
    prim = max(prims, key=lambda prim: len(prim.upload.high))
    Path(folder, "prim").write_bytes(pickle.dumps(prim))
    high = prim.upload.high
    ladder = sorted({max(round(len(high) * 0.87**step), 2) for step in range(70)}, reverse=True)
    for form, targets in {"split": ladder, "welded": ladder, "thirds": _thirds(high)}.items():
        corners, triangles = _vertices(high, form)
        positions = (high.positions.reshape(-1, 3)[corners] - high.bounds.mean(axis=0)).round(6)
        mesh = {
            "positions": positions.ravel().tolist(),
            "indices": triangles.ravel().tolist(),
            "targets": targets,
        }
        Path(folder, f"{form}.json").write_text(json.dumps(mesh))
    lean = sum(len(prim.upload.high) for prim in prims)
    has_target = name.endswith(("exec_desk.xml", "India.oar"))
    return [
        Path(name).name,
        f"{before:,}",
        f"{lean:,}",
        against(lean / before, 0.45) if has_target else f"{lean / before:.2f}",
    ]


def _thirds(high: Any) -> list[int]:
    return [max(len(high) // 3**step, 2) for step in (1, 2, 3)]


def _vertices(high: Any, form: str) -> tuple[Any, Any]:
    """The uploader has them split at seams. Welded, they lose their UVs but are easier to simplify."""
    import numpy as np

    if form != "welded":
        return high.indexed()
    triangles = high.welded(across_pieces=True)[1]
    return np.unique(triangles, return_index=True)[1], triangles


def compare(name: str, folder: str) -> dict[str, Any]:
    label, prim = Path(name).name, pickle.loads(Path(folder, "prim").read_bytes())
    high, *lower = prim.upload.levels
    rivals, rows, matched = _Rivals(high, folder), [], []
    for title, level in zip(("Medium", "Low", "Lowest"), lower, strict=True):
        error = rivals.error(level)
        matched.append(rivals.lightest(error, "split"))
        fewest = min(len(matched[-1]), len(rivals.lightest(error, "welded")))
        ratio = against(len(level) / fewest, 1.25 if name in MESHES else 1)
        rows.append([label, title, f"{100 * error:.1f}", f"{len(level):,}", f"{fewest:,}", ratio])
    thirds = rivals.thirds()
    own, equal, plain = (
        prim._replace(upload=prim.upload._replace(levels=(high, *levels))).impact().download
        for levels in (lower, matched, thirds)
    )
    errors = " / ".join(f"{100 * rivals.error(level):.1f}" for level in thirds)
    weight = [label, f"{own:.1f}", f"{equal:.1f}", against(own / equal, 1), f"{plain:.1f}", errors]
    return {"levels": rows, "weight": weight}


class _Rivals:
    """What meshoptimizer made of a high level."""

    def __init__(self, high: Any, folder: str) -> None:
        self.high, self.folder, self._errors = high, folder, dict[object, float]()
        self._ladders = {form: self._read(form) for form in ("split", "welded")}

    def error(self, level: Any) -> float:
        """The greatest distance either way, as a share of the radius."""
        from scripts.fit_judge import judge

        if level not in self._errors:
            self._errors[level] = (
                judge(self.high.positions, level.positions, 10_000).worst / 50 if level.areas.sum() else 1
            )
        return self._errors[level]

    def lightest(self, error: float, form: str) -> Any:
        best = self.high
        for ladder in self._ladders[form]:
            low, high = -1, len(ladder)
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if self.error(ladder[middle]) <= error else (low, middle)
            passing = [level for level in ladder[max(low, 0) : low + 4] if self.error(level) <= error]
            best = min([best, *passing], key=len)
        return best

    def thirds(self) -> list[Any]:
        """For each level, the way with the least error among those that come near its count."""
        options = zip(*self._read("thirds"), strict=True)
        return [
            min(levels, key=lambda level: (not 0 < len(level) <= 1.2 * target, self.error(level)))
            for levels, target in zip(options, _thirds(self.high), strict=True)
        ]

    def _read(self, form: str) -> list[list[Any]]:
        import numpy as np

        from sculpt_addon.geometry.lean.triangles import Triangles

        high, corners = self.high, _vertices(self.high, form)[0]
        values = [
            each.reshape(3 * len(high), -1)[corners] for each in (high.positions, high.normals, high.uvs)
        ]
        ladders = json.loads(Path(self.folder, f"{form}.made").read_text())

        def level(indices: list[int]) -> Any:
            chosen = np.array(indices, np.int64).reshape(-1, 3)
            looks = high.looks[corners[chosen[:, 0]] // 3]
            return Triangles(*(each[chosen] for each in values), looks, np.zeros_like(looks))

        return [[*map(level, ladder)] for ladder in ladders]


def export(name: str, most_seconds: float) -> list[str]:
    import bpy

    _load(name)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    count = sum(len(obj.evaluated_get(depsgraph).data.loop_triangles) for obj in bpy.data.objects)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PRIMWRIGHT_CACHE"] = folder
        start = time.process_time()
        bpy.ops.export_scene.mesh_upload(filepath=f"{folder}/upload.glb")
        middle, peak = time.process_time(), peak_megabytes()
        bpy.ops.export_scene.gltf(filepath=f"{folder}/plain.glb", export_apply=True)
        plain = time.process_time() - middle
    return [
        name,
        f"{count:,}",
        against(middle - start, most_seconds),
        f"{peak:.0f} (target 1,024{'' if peak <= 1024 else ', MISSED'})",
        f"{plain:.1f}",
        f"{os.getloadavg()[0]:.1f}",
    ]
