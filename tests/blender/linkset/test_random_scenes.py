import bpy
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.blender.looks import assert_comes_back, look
from tests.blender.prims import activate, add, picture, set_face

SHAPES = [
    {"shape": "BOX"},
    {"shape": "BOX", "path_cut": (0.125, 0.625), "hollow": 0.4},
    {"shape": "BOX", "twist": (0, 1), "taper": (0.3, 0), "top_shear": (0.2, 0.1), "path_cut": (0.1, 0.8)},
    {"shape": "PRISM", "path_cut": (0.2, 0.9), "top_shear": (0, 0.3)},
    {"shape": "CYLINDER", "hollow": 0.5, "hollow_shape": "TRIANGLE", "slice": (0.2, 0.7)},
    {"shape": "SPHERE", "dimple": (0.1, 0.7), "hollow": 0.3, "path_cut": (0, 0.6)},
    {"shape": "RING", "skew": 0.3, "taper": (0.2, 0.4), "profile_cut": (0.1, 0.8)},
]
FLAT = 2  # so many of the shapes have only flat faces, on which planar mapping can always be matched


def triples(*values):
    return st.tuples(*[st.sampled_from(values)] * 3)


PLACES = st.fixed_dictionaries(
    {
        "location": triples(0, 3, -7, 11),
        "rotation_euler": triples(0, 0.4, -2, 1.5708),
        "signs": triples(1, 1, -1),
        "hiding": st.sampled_from(["", "", "disabled", "excluded", "eye"]),
        "parent": st.integers(0, 5),
    }
)
PRIMS = st.fixed_dictionaries(
    {
        "shape": st.integers(0, len(SHAPES) - 1),
        "size": triples(0.5, 1, 2.5),
        "place": PLACES,
        "is_planar": st.booleans(),
        "edits": st.sets(st.sampled_from(["material", "applied", "array", "mirror", "duplicate", "driven"])),
    }
)
EMPTIES = st.tuples(PLACES, st.sampled_from([1, 0.5, 3]))


def put(obj, place, sides, parents):
    obj.location, obj.rotation_euler = place["location"], place["rotation_euler"]
    obj.scale = [side * sign for side, sign in zip(sides, place["signs"], strict=True)]
    obj.parent = parents[place["parent"] % len(parents)]


def add_prim(prim, parents, folder):
    obj = add(**SHAPES[prim["shape"]])
    is_planar = prim["is_planar"] and prim["shape"] < FLAT
    set_face(mapping="PLANAR" if is_planar else "DEFAULT", repeats=(1.5, -2), offset=(0.2, 0.1))
    set_face(1, texture=picture(folder), rotation=0 if is_planar else 0.5)
    set_face(2, color=(0.1, 0.9, 0.4), alpha=0.5)
    put(obj, prim["place"], prim["size"], parents)
    bpy.context.view_layer.update()
    edits = prim["edits"]
    if "applied" in edits:
        activate(obj)
        bpy.ops.object.transform_apply()
    if "material" in edits:
        obj.material_slots[0].material = mine = obj.material_slots[2].material.copy()
        shader = next(node for node in mine.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        shader.inputs["Base Color"].default_value = 0.7, 0.1, 0.2, 1
    if "array" in edits:
        obj.modifiers.new("Array", "ARRAY").relative_offset_displace = 1.5, 0.5, 0
    if "mirror" in edits:
        mirror = obj.modifiers.new("Mirror", "MIRROR")
        mirror.mirror_object, mirror.use_mirror_merge = parents[-1], False
    if "driven" in edits:
        obj.driver_add("location", 2).driver.expression = "2 + 3"
    if "duplicate" in edits:
        twin = obj.copy()
        twin.location.x, twin.scale = 20, obj.scale * 2
        bpy.context.collection.objects.link(twin)
    return obj


def hide(obj, how):
    if how == "excluded":
        collection = bpy.data.collections.new("Off")
        bpy.context.scene.collection.children.link(collection)
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
        bpy.context.view_layer.layer_collection.children[collection.name].exclude = True
    obj.hide_viewport = how == "disabled"
    if how == "eye":
        obj.hide_set(True)


def add_empty(place, scale, parents):
    empty = bpy.data.objects.new("Empty", None)
    bpy.context.scene.collection.objects.link(empty)
    put(empty, place, [scale] * 3, parents)
    return empty


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(EMPTIES, max_size=3),
    st.lists(PRIMS, min_size=1, max_size=3),
    st.none() | st.tuples(EMPTIES, PRIMS),
    st.sampled_from([1, 1, 0.25]),
)
def test_a_random_scene_looks_the_same_after_export_and_import(tmp_path, empties, prims, instanced, unit):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.unit_settings.scale_length = unit
    parents, hidings = [None], {}
    for place, scale in empties:
        parents.append(add_empty(place, scale, parents))
        hidings[parents[-1]] = place["hiding"]
    for prim in prims:
        hidings[add_prim(prim, parents, tmp_path)] = prim["place"]["hiding"]
    if instanced:
        empty, source = add_empty(*instanced[0], parents), add_prim(instanced[1], [None], tmp_path)
        empty.instance_type, empty.instance_collection = "COLLECTION", bpy.data.collections.new("Kit")
        empty.instance_collection.objects.link(source)
        empty.instance_collection.instance_offset = 1, 2, 3
        hidings[empty] = instanced[0][0]["hiding"]
    before = look()
    for obj, how in hidings.items():
        hide(obj, how)
    # Blender forgets where hidden objects are when it opens a file.
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert not assert_comes_back(before, tmp_path, slack=5e-4).summary.lines()
