"""What can be done to the selected prims and linksets as wholes."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context

from ...core import scene
from ...core.operators import Operator
from ...model.kinds import active
from ...model.linkset import selection
from ...model.types import Object


def select_whole(context: Context, heads: Iterable[Object], last: Object) -> None:
    """So that Move, Duplicate and Delete act on the prims, and not on an Empty alone."""
    shown = [obj for obj in selection.family(heads, context) if obj.visible_get()]
    scene.select_only(context, sorted(shown, key=lambda obj: obj == last))


def _is_linkset(obj: Any) -> bool:
    return obj is not None and (obj.type == "EMPTY" or selection.can_link(obj))


class _Tool(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode") and cls.require(
            any(map(_is_linkset, context.selected_objects)), "Select a prim, a mesh or a linkset"
        )


class OBJECT_OT_linkset_link(_Tool):
    """Link the selected prims, sculpts, meshes and linksets into one, with the active prim as its root"""

    bl_idname = "object.linkset_link"
    bl_label = "Link"

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = active(context)
        return (
            super().poll(context)
            and cls.require(_is_linkset(obj) and obj.select_get(), "Select the root prim last")
            and cls.require(len(context.selected_objects) > 1, "Select more than one prim")
        )

    def run(self, context: Context) -> None:
        from ...model.linkset.linking import link

        empty = link(context, active(context), context.selected_objects)
        select_whole(context, [empty], empty)


class OBJECT_OT_linkset_unlink(_Tool):
    """Take the selected prims out of their linksets. A selected Empty stands for all its prims"""

    bl_idname = "object.linkset_unlink"
    bl_label = "Unlink"

    def run(self, context: Context) -> None:
        from ...model.linkset.linking import unlink

        last = context.object
        parts = unlink(context, context.selected_objects)
        select_whole(context, parts, last if last in parts else parts[0])


class OBJECT_OT_linkset_make_root(_Tool):
    """Make the active prim the root of its linkset, which in-world turns about it and takes its name"""

    bl_idname = "object.linkset_make_root"
    bl_label = "Make Root"

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = active(context)
        is_linked = obj and selection.can_link(obj) and selection.head_of(obj) != obj
        return super().poll(context) and cls.require(is_linked, "Select a prim inside a linkset")

    def run(self, context: Context) -> None:
        from ...model.linkset.linking import make_root

        make_root(context, active(context))


class OBJECT_OT_linkset_select(_Tool):
    """Select the whole of each selected prim's linkset"""

    bl_idname = "object.linkset_select"
    bl_label = "Select Linkset"

    def run(self, context: Context) -> None:
        heads = [*map(selection.head_of, list[Any](context.selected_objects))]
        select_whole(context, heads, selection.head_of(active(context)) if context.object else heads[0])


class OBJECT_OT_linkset_duplicate(_Tool):
    """Copy the whole of each selected prim's linkset, with its hidden prims"""

    bl_idname = "object.linkset_duplicate"
    bl_label = "Duplicate Linkset"

    linked: BoolProperty(name="Linked", description="Let the copies share the meshes of the originals")

    def run(self, context: Context) -> None:
        from ...model.linkset.duplicating import duplicate

        last: Any = context.object and selection.head_of(active(context))
        copies = duplicate(context, context.selected_objects, self.linked)
        select_whole(context, copies.values(), copies.get(last) or next(iter(copies.values())))


class OBJECT_OT_linkset_duplicate_move(bpy.types.Macro):
    """Copy the whole of each selected prim's linkset, with its hidden prims, and move the copy"""

    bl_idname = "object.linkset_duplicate_move"
    bl_label = "Duplicate Linkset"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bpy.ops.object.linkset_duplicate.poll()  # type: ignore[attr-defined]


class OBJECT_OT_prim_mirror(_Tool):
    """Turn the selection into its mirror image, made of true prims with positive sizes"""

    bl_idname = "object.prim_mirror"
    bl_label = "Mirror Prims"

    axis: EnumProperty(
        name="Axis",
        description="The axis of the world that is reversed",
        items=[(axis, axis, f"Reverse the world's {axis} axis") for axis in "XYZ"],
    )
    center: EnumProperty(
        name="Center",
        description="Where the mirror stands",
        items=(
            ("BOUNDS", "Selection", "In the middle of the selection, which stays where it is"),
            ("CURSOR", "3D Cursor", "At the 3D cursor"),
        ),
    )

    def run(self, context: Context) -> None:
        from ...model.linkset.mirroring import mirror

        axis = "XYZ".index(self.axis)
        at = context.scene.cursor.location[axis] if self.center == "CURSOR" else None
        if lines := mirror(context, context.selected_objects, axis, at).lines():
            self.report_result("Mirrored", lines)


def define_macro() -> None:
    for step in ("OBJECT_OT_linkset_duplicate", "TRANSFORM_OT_translate"):
        OBJECT_OT_linkset_duplicate_move.define(step)


class VIEW3D_MT_linkset(bpy.types.Menu):
    """Link, unlink, copy and mirror prims"""

    bl_label = "Linkset"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("object.linkset_link", icon="LINKED")
        layout.operator("object.linkset_unlink", icon="UNLINKED")
        layout.operator("object.linkset_make_root")
        layout.separator()
        layout.operator("object.linkset_select", icon="RESTRICT_SELECT_OFF")
        layout.operator("object.linkset_duplicate_move", icon="DUPLICATE")
        layout.separator()
        for axis in "XYZ":
            layout.operator("object.prim_mirror", text=f"Mirror {axis}").axis = axis


def draw_menu(menu: bpy.types.Menu, context: Context) -> None:
    if any(map(_is_linkset, context.selected_objects)):
        menu.layout.separator()
        menu.layout.menu(VIEW3D_MT_linkset.__name__)


CLASSES = (
    OBJECT_OT_linkset_link,
    OBJECT_OT_linkset_unlink,
    OBJECT_OT_linkset_make_root,
    OBJECT_OT_linkset_select,
    OBJECT_OT_linkset_duplicate,
    OBJECT_OT_linkset_duplicate_move,
    OBJECT_OT_prim_mirror,
    VIEW3D_MT_linkset,
)
