import io

import bpy
import numpy as np
from PIL import Image

from sculpt_addon.blender.core.images import read_pixels
from tests.blender.sculpt.test_import import bytes_of, imported
from tests.glb import Glb
from tests.linkset_files import MAP, TEXTURE, group, oar, part, sculpt_block
from tests.viewer_sculpts import DATA, load

CUT, WHOLE = (DATA / f"cases/{name}-cone.j2c" for name in ("cut-short", "whole"))


def test_a_builds_cut_short_pictures_are_drawn_and_exported(tmp_path):
    assets = {f"{key}_texture.jp2": CUT.read_bytes() for key in (MAP, TEXTURE)}
    cone = group(part("Cone", ExtraParams=sculpt_block(MAP, 1)))
    (tmp_path / "a.oar").write_bytes(oar(cone, assets=assets))
    bpy.ops.import_scene.linkset(filepath=str(tmp_path / "a.oar"))
    obj = bpy.data.objects["Cone"]
    (image,) = (node.image for node in obj.active_material.node_tree.nodes if node.type == "TEX_IMAGE")
    assert np.abs(read_pixels(image)[..., :3] * 255 - load(WHOLE)).mean() < 1

    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    model = Glb(tmp_path / "a.glb")
    view = model.json["bufferViews"][model.json["images"][0]["bufferView"]]
    file = io.BytesIO(model.binary[view["byteOffset"] :][: view["byteLength"]])
    assert Image.open(file).format == "PNG" and np.abs(load(file).astype(int) - load(WHOLE)).mean() < 1

    assert np.abs(bytes_of(obj) - bytes_of(imported(WHOLE, stitching="SPHERE"))).max() <= 3
