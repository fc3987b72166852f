"""Everything that the add-on registers explains itself, in Blender's style."""

import re

import bpy
import pytest

from sculpt_addon.blender import registration
from sculpt_addon.blender.core.operators import Operator
from sculpt_addon.blender.core.picture_fields import picture_field
from sculpt_addon.blender.features import menus

CLASSES = [cls for module in registration.MODULES for cls in module.FEATURE.classes]
SMALL_WORDS = {"a", "an", "and", "as", "by", "for", "from", "in", "of", "on", "or", "per", "the", "to", "x"}
BRITISH = re.compile("colour|metre|centre|grey|favour|neighbour", re.IGNORECASE)


def classes(*kinds):
    return [cls for cls in CLASSES if issubclass(cls, kinds)]


def operator(idname):
    group, name = idname.split(".")
    return getattr(getattr(bpy.ops, group), name)


def shown_properties():
    types = [operator(cls.bl_idname).get_rna_type() for cls in classes(bpy.types.Operator)]
    types += [cls.bl_rna for cls in classes(bpy.types.PropertyGroup)]
    found = [(rna.identifier, each) for rna in types for each in rna.properties]
    for module in registration.MODULES:
        added = [
            (owner.__name__, owner.bl_rna.properties[name]) for owner, name, _ in module.FEATURE.properties
        ]
        found += [(owner, each) for owner, each in added if each.type not in {"POINTER", "COLLECTION"}]
    return [
        (owner, each)
        for owner, each in found
        if each.is_runtime and not each.is_hidden and each.identifier != "name"
    ]


def enum_items():
    return [(owner, item) for owner, each in shown_properties() for item in getattr(each, "enum_items", ())]


def test_everything_has_a_tooltip():
    tips = {cls.__name__: cls.__doc__ for cls in classes(bpy.types.Operator, bpy.types.Menu)}
    tips |= {f"{owner}.{it.identifier}": it.description for owner, it in shown_properties() + enum_items()}
    assert len(tips) > 400
    assert [name for name, tip in tips.items() if not tip or tip.endswith(".")] == []


def test_labels_are_in_title_case_and_spelt_as_in_blender():
    labels = [cls.bl_label for cls in CLASSES if hasattr(cls, "bl_label")]
    labels += [it.name for _, it in shown_properties() + enum_items() if it.name != it.identifier]
    lower = [
        label
        for label in labels
        if {word for word in label.split() if word.isalpha() and word.islower()} - SMALL_WORDS
    ]
    assert lower + [label for label in labels if BRITISH.search(label)] == []


SCENES = {
    "empty": lambda: None,
    "mesh": lambda: bpy.ops.mesh.primitive_cube_add(),
    "light": lambda: bpy.ops.object.light_add(),
    "curve": lambda: bpy.ops.curve.primitive_bezier_curve_add(),
    "prim": lambda: bpy.ops.mesh.prim_add(),
    "edited prim": lambda: (bpy.ops.mesh.prim_add(), bpy.ops.object.mode_set(mode="EDIT")),
    "sculpt": lambda: bpy.ops.mesh.sculpt_add(),
    "skirt": lambda: bpy.ops.object.prim_skirt_add(count=6),
}


@pytest.mark.parametrize("scene", SCENES)
def test_every_disabled_button_gives_a_reason(scene):
    SCENES[scene]()
    disabled = [cls.bl_idname for cls in classes(bpy.types.Operator) if not operator(cls.bl_idname).poll()]
    assert disabled
    for idname in disabled:
        with pytest.raises(RuntimeError, match=r"poll\(\) (?!failed, context is incorrect)"):
            operator(idname)()


@pytest.mark.parametrize(
    ("scene", "labels"),
    [
        ("empty", []),
        ("mesh", ["Sculpt Tools", "Mesh Upload", "Face Maps"]),
        ("prim", ["Prim", "Faces", "Features", "LSL", "Linkset", "Mesh Upload", "Face Maps"]),
        (
            "sculpt",
            ["Sculpt", "Faces", "Features", "Sculpt Tools", "LSL", "Linkset", "Mesh Upload", "Face Maps"],
        ),
        ("skirt", ["Loop", "Prim", "Faces", "LSL", "Linkset", "Mesh Upload", "Face Maps"]),
    ],
)
def test_the_sidebar_starts_with_add_and_then_shows_what_applies(scene, labels):
    SCENES[scene]()
    panels = [cls for cls in classes(menus.SidebarPanel) if not hasattr(cls, "bl_parent_id")]
    assert [cls.bl_label for cls in panels if not hasattr(cls, "poll") or cls.poll(bpy.context)] == [
        "Add",
        *labels,
    ]


def test_a_picture_field_finds_a_name_in_the_folder_and_takes_any_path(tmp_path):
    seen = []

    class TEST_OT_choose(Operator):
        bl_idname, bl_label = "test.choose", "Choose"
        filepath: bpy.props.StringProperty()
        logo: bpy.props.StringProperty()
        field: picture_field("logo", "Logo")

        def run(self, context):
            for text in ("mark.png", "/elsewhere/other.png", "other.png", ""):
                self.field = text
                seen.append((self.field, self.logo))

    (tmp_path / "mark.png").touch()
    bpy.utils.register_class(TEST_OT_choose)
    try:
        bpy.ops.test.choose(filepath=str(tmp_path / "map.png"))
    finally:
        bpy.utils.unregister_class(TEST_OT_choose)
    other = ("other.png", "/elsewhere/other.png")
    assert seen == [("mark.png", str(tmp_path / "mark.png")), other, other, ("", "")]
