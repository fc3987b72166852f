"""The Attachment panel, and the operators that add the mannequin and dress it."""

from typing import Any

from bpy.props import BoolProperty
from bpy.types import Context

from ....geometry.avatar.points import POINTS
from ...core.interface import SidebarPanel, draw_properties, draw_wrapped, labelled
from ...core.operators import Operator
from ...model.kinds import active, has
from ...model.linkset import selection


class OBJECT_OT_prim_mannequin_add(Operator):
    """Stand a body of the default avatar's size at the 3D cursor, to fit things on. It is never exported"""

    bl_idname = "object.prim_mannequin_add"
    bl_label = "Add Mannequin"

    def run(self, context: Context) -> None:
        scene: Any = context.scene
        scene.prim_mannequin.location, scene.prim_mannequin.show = scene.cursor.location, True


class OBJECT_OT_prim_wear(Operator):
    """Move the selected linksets to where they are worn on the mannequin"""

    bl_idname = "object.prim_wear"
    bl_label = "Put on Mannequin"

    at_point: BoolProperty(
        name="At the Point",
        description="Start afresh, upright on the attachment point itself",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode") and cls.require(
            _worn_heads(context), "Select a linkset, and choose a point on the body under Attach To"
        )

    def run(self, context: Context) -> None:
        from ...model.linkset import attachments, places

        places.require_free(heads := _worn_heads(context))
        for head in heads:
            attachments.put_on(head, self.at_point)
        scene: Any = context.scene
        scene.prim_mannequin.show = True


class OBJECT_OT_prim_take_off(Operator):
    """Move the selected linksets aside, keeping the fit that they have on the mannequin"""

    bl_idname = "object.prim_take_off"
    bl_label = "Take Off"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(
            context.mode == "OBJECT" and _worn_heads(context), "Select what the mannequin wears"
        )

    def run(self, context: Context) -> None:
        from ...model.linkset import attachments, places

        places.require_free(heads := [*filter(attachments.is_on_mannequin, _worn_heads(context))])
        for head in heads:
            attachments.take_off(head)


def _worn_heads(context: Context) -> list[Any]:
    heads = dict.fromkeys(map(selection.head_of, list[Any](context.selected_objects)))
    return [head for head in heads if _is_on_body(head)]


def _is_on_body(head: Any) -> bool:
    point = POINTS.get(has(head, "prim_attachment", "number"))
    return bool(point and point.position)


class VIEW3D_PT_prim_attachment(SidebarPanel):
    bl_label = "Attachment"
    bl_parent_id = "VIEW3D_PT_linkset"

    def draw(self, context: Context) -> None:
        from ...model.linkset import attachments

        head = selection.head_of(active(context))
        settings, column = head.prim_attachment, labelled(self.layout.column())
        column.prop(settings, "point")
        if head.type == "EMPTY":
            column.prop(settings, "invisible_root")
        if not attachments.point_of(head):
            return
        draw_properties(column, settings, "position", "rotation")
        if attachments.is_on_mannequin(head):
            draw_wrapped(self.layout, context, "It will be worn as it is on the mannequin.", "CHECKMARK")
            row = self.layout.row(align=True)
            row.operator("object.prim_take_off")
            row.operator("object.prim_wear", text="To the Point").at_point = True
        elif _is_on_body(head):
            self.layout.operator("object.prim_wear", icon="USER")


class VIEW3D_PT_prim_mannequin(SidebarPanel):
    bl_label = "Mannequin"

    @classmethod
    def poll(cls, context: Context) -> bool:
        scene: Any = context.scene
        return scene.is_property_set("prim_mannequin") and scene.prim_mannequin.is_property_set("is_shown")

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.scene.prim_mannequin, "show", text="")

    def draw(self, context: Any) -> None:
        mannequin = context.scene.prim_mannequin
        self.layout.active = mannequin.show
        draw_properties(self.layout, mannequin, "location")
        labelled(self.layout.row()).prop(mannequin, "points", expand=True)


CLASSES = (
    OBJECT_OT_prim_mannequin_add,
    OBJECT_OT_prim_wear,
    OBJECT_OT_prim_take_off,
    VIEW3D_PT_prim_attachment,
    VIEW3D_PT_prim_mannequin,
)
