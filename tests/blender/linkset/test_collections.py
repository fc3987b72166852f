import bpy
import numpy as np

from sculpt_addon.blender.features.faces.choosing import textures
from tests.blender.linkset.test_lossless import REGION
from tests.linkset_files import MAP, TEXTURE, group, oar, part, tar


def tree(collection):
    names = sorted(obj.name for obj in collection.objects)
    return {child.name: tree(child) for child in collection.children} | ({"": names} if names else {})


def test_a_region_arrives_in_collections(load):
    hut, cloud = group(part("Hut", 1), part("Door", 2)), group(part("Cloud", at=(5, 5, 1000)))
    load(oar(hut, cloud, group(part("Oak", PCode=255)), group(part("Rock")), terrain=np.zeros((256, 256))))
    assert tree(bpy.context.scene.collection) == {
        "Isle": {
            "Isle land": {"": ["Isle terrain", "Isle water"]},
            "Isle linksets": {"": ["Door", "Hut", "Hut.001"]},
            "Isle single prims": {"": ["Rock"]},
            "Isle plants": {"": ["Oak"]},
            "Isle sky": {"": ["Cloud"]},
        }
    }
    assert len(bpy.context.selected_objects) == 8


def test_objects_alone_take_the_files_name_and_one_object_needs_no_collection(load):
    load(oar(group(part("Rock"))))
    load(group(part("Stone")))
    assert tree(bpy.context.scene.collection) == {"build": {"": ["Rock"]}, "": ["Stone"]}


def test_each_region_of_an_archive_holds_what_stands_on_it(samples):
    bpy.ops.import_scene.linkset(filepath=str(samples / "linksets/simulator-written/three-regions.oar"))
    bpy.context.view_layer.update()
    regions = bpy.context.scene.collection.children
    assert len(regions) == 3 and not bpy.context.scene.collection.objects
    for region in regions:
        corners = {tuple(np.array(obj.location[:2]) // 256) for obj in region.all_objects if not obj.parent}
        assert len(corners) == 1


def test_the_texture_list_has_neither_sculpt_maps_nor_the_imported_file(load):
    load(tar(REGION), land=False)
    bpy.data.images.new("Mine", 4, 4)
    assert f"{MAP} map" in bpy.data.images
    assert [image.name for image in textures()] == ["Mine", TEXTURE]
