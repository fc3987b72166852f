"""What must not grow faster than the scene: importing many textures, and changing one face."""

import itertools
import tempfile
import time
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from .harness import against, in_blender, print_table, seconds


def write_region(path: Path, prims: int, textures: int) -> None:
    """Boxes with small textures, as many of them different as `textures`."""
    import numpy as np

    from sculpt_addon.formats.images import encode_image
    from sculpt_addon.formats.linkset.model import Asset, Build, Linkset, Part
    from sculpt_addon.formats.linkset.writers import write_build
    from sculpt_addon.geometry.prim.face_settings import FaceSettings

    build, random = Build(), np.random.default_rng(1)
    for number in range(prims):
        key = str(uuid5(NAMESPACE_OID, str(number % textures)))
        if key not in build.assets:
            build.assets[key] = Asset(encode_image(random.integers(256, size=(16, 16, 3), dtype=np.uint8)))
        part = Part("Box", faces=(FaceSettings(texture_id=key),) * 6)
        build.linksets.append(Linkset((part,), (number % 200, number // 200, 30)))
    write_build(build, path)


def import_region(path: str, warm_up: str) -> float:
    import bpy

    from scripts.session import start_empty

    bpy.ops.import_scene.linkset(filepath=warm_up)  # so that loading the code does not flatter the ratio
    start_empty()
    return seconds(lambda: bpy.ops.import_scene.linkset(filepath=path), clock=time.process_time)


def change_faces(path: str) -> dict[str, list[float]]:
    """For each kind of change: our own work, the operator with Blender's update, and the same by hand."""
    import bpy

    from sculpt_addon.blender.features.faces.operators import OBJECT_OT_prim_face_set as FaceSet

    bpy.ops.import_scene.linkset(filepath=path)
    mesh, steps, own_times, run = bpy.context.object.data, itertools.count(1), [], FaceSet.run
    FaceSet.run = lambda *arguments: own_times.append(
        seconds(lambda: run(*arguments), clock=time.process_time)
    )

    def measure(ours: Any, theirs: Any) -> list[float]:
        own_times.clear()
        whole = seconds(ours, 3, time.process_time)
        bare = seconds(lambda: (theirs(), bpy.context.view_layer.update()), 3, time.process_time)
        return [sorted(own_times)[1], whole, bare]

    def swap_material() -> None:
        mesh.materials[5] = mesh.materials[5].copy()

    def tint_material() -> None:
        mesh.materials[5].diffuse_color[0] = next(steps) / 100

    face_set, faces = bpy.ops.object.prim_face_set, itertools.count()
    return {
        "Repeats": measure(lambda: face_set(face=0, repeats=(next(steps), 2)), mesh.update),
        "A shared colour": measure(
            lambda: face_set(face=next(faces), color=(next(steps) / 100, 0, 0)), swap_material
        ),
        "That colour again": measure(
            lambda: face_set(face=0, color=(next(steps) / 100, 0, 0)), tint_material
        ),
    }


def main(options: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:

        def region(prims: int, textures: int) -> str:
            write_region(path := Path(folder, f"{prims}-{textures}.oar"), prims, textures)
            return str(path)

        rows = []
        for count in 200, 600:
            few, many = (in_blender(import_region, region(n, n), region(2, 1)) for n in (count, 10 * count))
            rows.append([f"{count} and {10 * count:,}", f"{few:.2f}", f"{many:.2f}", against(many / few, 12)])
        print_table("A different texture on each prim", ["Prims", "Few, CPU s", "Many, CPU s", "Ratio"], rows)
        small, large = (in_blender(change_faces, region(prims, 100)) for prims in (300, 30_000))
        rows = [
            [
                change,
                *(
                    f"{1000 * a:,.1f} / {1000 * b:,.1f}"
                    for a, b in zip(small[change], large[change], strict=True)
                ),
            ]
            for change in small
        ]
        header = [
            "Change",
            "The add-on's work",
            "With Blender's update",
            "Baseline: the like change, with no add-on",
        ]
        print_table("One `prim_face_set` among 300 / 30,000 prims, CPU ms", header, rows)
