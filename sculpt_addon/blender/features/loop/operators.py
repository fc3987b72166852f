"""Adding loops, and what can be done with one."""

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context

from ....errors import PrimwrightError, ShapeError
from ...core import scene
from ...core.interface import labelled, show_in_solid_view
from ...core.operators import Operator, PictureChooser, absolute_path
from ...core.properties import mixin
from ...model.controls.attachment import ATTACH_TO, NUMBERS
from ...model.controls.loop import FLEXIBLE, LENGTH, LOOP_CONTROLS
from ...model.kinds import active, has, is_piece, loop_of
from ...model.types import Loop, Object
from .drawing import draw_shape, draw_turns, mismatch_text


class _Picture:
    picture: StringProperty(
        name="Picture", description="A picture file to wrap round the pieces", subtype="FILE_PATH"
    )


class _Adder(Operator):
    def add(
        self: Any, context: Context, name: str, pieces: list[Any], pendant: Any = None, **more: Any
    ) -> Object:
        from ...model.faces.textures import open_texture
        from ...model.loop.build import new_loop

        values = {name: getattr(self, name) for name in LOOP_CONTROLS}
        if not self.properties.is_property_set("use_back_flare"):
            values["use_back_flare"] = self.properties.is_property_set("back_flare")
        scene.leave_edit_mode(context)
        with scene.rollback():
            picture = open_texture(absolute_path(self.picture)) if self.picture else None
            loop = new_loop(context, name, pieces, pendant, picture=picture, **values, **more)
        scene.add_objects(context, [*loop.children, loop])
        if self.gap > 0:
            self.report({"INFO"}, f"That gap takes {loop.prim_loop.count} pieces")
        if picture:
            show_in_solid_view(context, "TEXTURE")
            self.report({"INFO"}, mismatch_text(loop.prim_loop))
        return loop

    def attach(self, context: Context, loop: Object, place: tuple[float, ...] | None = None) -> None:
        """`place` is where on the body it belongs, if not at its point. A mannequin puts it on at once."""
        from ...model.linkset import attachments

        attachments.choose_point(loop, NUMBERS[self.given.attach_to])
        if (point := attachments.point_of(loop)) and point.position:
            attachments.keep_place(loop, point.number, place or point.position)
            if has(context.scene, "prim_mannequin", "is_shown"):
                attachments.move_to_kept(loop)

    def draw(self, context: Context) -> None:
        labelled(self.layout)
        for name in ("use_selected", "length", "flexible", "use_pendant", "attach_to"):
            if hasattr(self, name):
                self.layout.prop(self, name)
        draw_shape(self.layout, self.given)
        draw_turns(self.layout, self.given)


def _controls(**defaults: object) -> Any:
    """A mix-in that gives an operator every control."""
    changes = {name: {"default": value} for name, value in defaults.items()}
    return mixin({name: declare(**changes.get(name, {})) for name, declare in LOOP_CONTROLS.items()})


_OVERLAP = LOOP_CONTROLS["overlap"]
_Plain = _controls()
_Skirt = _controls(count=24, radii=(0.13, 0.17), flare=math.radians(20), fit=True, overlap=0.02)
_Necklace = _controls(count=38, radii=(0.085, 0.07), bend=0.04, alternate_turn=(0, math.pi / 2, 0))


class OBJECT_OT_prim_loop_add(_Adder, _Plain, _Picture):  # type: ignore[misc]
    """Place copies of the active prim, sculpt or mesh evenly round an ellipse"""

    bl_idname = "object.prim_loop_add"
    bl_label = "Add Loop"

    use_selected: BoolProperty(
        name="Selected in Turn", description="Let the other selected objects take turns with the active one"
    )
    pendant: StringProperty(name="Pendant", description="The name of an object to hang from the front")
    attach_to: ATTACH_TO()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.object and context.object.type == "MESH", "Select a prim, sculpt or mesh")

    def run(self, context: Context) -> None:
        pendant = bpy.data.objects.get(self.pendant)
        if self.pendant and (pendant is None or pendant.type != "MESH"):
            raise ShapeError(
                f'There is no mesh object called "{self.pendant}" to be the pendant. Check the name'
            )
        others = [obj for obj in context.selected_objects if obj.type == "MESH"] if self.use_selected else []
        others = sorted(set(others) - {context.object, pendant}, key=lambda obj: obj.name)
        self.attach(context, self.add(context, "Loop", [active(context), *others], pendant))


class OBJECT_OT_prim_skirt_add(_Adder, _Skirt, _Picture):  # type: ignore[misc]
    """Add a skirt of prim panels that meet at waist and hem"""

    bl_idname = "object.prim_skirt_add"
    bl_label = "Add Skirt"

    length: LENGTH(default=0.5)
    flexible: FLEXIBLE()
    attach_to: ATTACH_TO(default="PELVIS")

    def run(self, context: Context) -> None:
        from ...model.loop.build import WAIST_HEIGHT, skirt_panel

        skirt = self.add(context, "Skirt", [skirt_panel(self.length)], flexible=self.flexible)
        self.attach(context, skirt, (0, 0, WAIST_HEIGHT - self.length / 2))


class OBJECT_OT_prim_necklace_add(_Adder, _Necklace, _Picture):  # type: ignore[misc]
    """Add a chain of prim links with a pendant"""

    bl_idname = "object.prim_necklace_add"
    bl_label = "Add Necklace"

    use_pendant: BoolProperty(name="Pendant", description="Hang a stone from the front", default=True)
    attach_to: ATTACH_TO(default="NECK")

    def run(self, context: Context) -> None:
        from ...model.loop.build import COLLAR, LINK, PENDANT

        self.attach(
            context, self.add(context, "Necklace", [LINK], PENDANT if self.use_pendant else None), COLLAR
        )


class _LoopOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(loop_of(active(context)), "Select a loop or one of its pieces") and cls.require(
            context.mode == "OBJECT", "Go to Object Mode"
        )

    def change(self, context: Context, **values: object) -> Loop:
        """Apply `values` to the loop, or none of them if they are refused. Returns its settings."""
        from ...model.loop.pieces import remove_leftovers
        from ...model.loop.update import assign, update

        loop = loop_of(active(context))
        before = {name: getattr(loop.prim_loop, name) for name in values}
        assign(loop.prim_loop, **values)
        try:
            update(loop)
        except PrimwrightError:
            assign(loop.prim_loop, **before)
            raise
        remove_leftovers()
        return loop.prim_loop


class OBJECT_OT_prim_loop_fit(_LoopOperator):
    """Set each panel's width and taper so that neighbours meet at waist and hem, and keep them so"""

    bl_idname = "object.prim_loop_fit"
    bl_label = "Fit Panels"

    overlap: _OVERLAP()

    def run(self, context: Context) -> None:
        self.change(context, fit=True, overlap=self.overlap)


class OBJECT_OT_prim_loop_wrap(PictureChooser, _LoopOperator):
    """Open a picture and wrap it once round the loop"""

    bl_idname = "object.prim_loop_wrap"
    bl_label = "Wrap Picture"

    def run(self, context: Context) -> None:
        from ...model.faces.textures import open_texture

        with scene.rollback():
            settings = self.change(context, picture=open_texture(absolute_path(self.filepath)))
        show_in_solid_view(context, "TEXTURE")
        self.report({"INFO"}, mismatch_text(settings))


class OBJECT_OT_prim_loop_join(_LoopOperator):
    """Add one mesh of all the pieces, with the picture's exact wrap, and hide the loop"""

    bl_idname = "object.prim_loop_join"
    bl_label = "Join to Mesh"

    def run(self, context: Context) -> None:
        from ...model.linkset import attachments
        from ...model.loop.join import joined_object

        loop = loop_of(active(context))
        joined = joined_object(context, loop)
        context.collection.objects.link(joined)
        attachments.hand_over(loop, attachments.frame_of(loop), attachments.offset_of(loop), joined)
        scene.select_only(context, [joined])
        for obj in (loop, *loop.children):
            obj.hide_render = True
            if obj.visible_get():
                obj.hide_set(True)


class OBJECT_OT_prim_loop_release(_LoopOperator):
    """Stop following the settings, so that each piece can be edited by itself"""

    bl_idname = "object.prim_loop_release"
    bl_label = "Release Pieces"

    def run(self, context: Context) -> None:
        from ...model.loop.build import release

        release(loop_of(active(context)))


class OBJECT_OT_prim_loop_put_back(_LoopOperator):
    """Return the selected pieces to where the loop puts them. A selected Empty stands for all its pieces"""

    bl_idname = "object.prim_loop_put_back"
    bl_label = "Put Back"

    def run(self, context: Context) -> None:
        from ...model.linkset.selection import with_children
        from ...model.loop.placing import put_back
        from ...model.stored import require_editable

        pieces = [*filter(is_piece, with_children([active(context), *context.selected_objects], context))]
        for piece in pieces:
            require_editable(piece)
        for piece in pieces:
            put_back(piece)


class OBJECT_OT_prim_loop_piece_add(_LoopOperator):
    """Add another kind of piece, to take turns with the others"""

    bl_idname = "object.prim_loop_piece_add"
    bl_label = "Add Piece"

    def run(self, context: Context) -> None:
        loop_of(active(context)).prim_loop.patterns.add()


class OBJECT_OT_prim_loop_piece_remove(_LoopOperator):
    """Take this kind of piece out of the loop"""

    bl_idname = "object.prim_loop_piece_remove"
    bl_label = "Remove Piece"

    index: IntProperty(name="Index", description="Which kind of piece, from 0; -1 is the pendant", min=-1)

    def run(self, context: Context) -> None:
        from ...model.loop.update import follow_settings

        loop = loop_of(active(context))
        settings = loop.prim_loop
        if self.index < 0:
            settings.pendant.source = None
            return
        kept = [pattern for n, pattern in enumerate(settings.patterns) if n != self.index and pattern.mesh]
        if not kept or self.index >= len(settings.patterns):
            raise ShapeError("A loop needs one kind of piece. Add another before removing this one")
        settings.patterns.remove(self.index)
        follow_settings(loop)


CLASSES = (
    OBJECT_OT_prim_loop_add,
    OBJECT_OT_prim_skirt_add,
    OBJECT_OT_prim_necklace_add,
    OBJECT_OT_prim_loop_fit,
    OBJECT_OT_prim_loop_wrap,
    OBJECT_OT_prim_loop_join,
    OBJECT_OT_prim_loop_release,
    OBJECT_OT_prim_loop_put_back,
    OBJECT_OT_prim_loop_piece_add,
    OBJECT_OT_prim_loop_piece_remove,
)
