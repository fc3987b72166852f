"""`scene.selected_prims` and `scene.selected_faces`: the panels' views of the whole selection."""

from functools import cache
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context

from ....errors import PrimwrightError
from ....geometry.prim.face_settings import ALL_SIDES, BLANK_FACE, FaceSettings, value_of
from ....geometry.prim.tab import CONTROLS, Tab
from ...core.properties import mixin
from .. import selected, volumes
from ..controls.faces import FACE_CONTROLS
from ..controls.prim import HOLLOW_PERCENT, PRIM_CONTROLS
from ..kinds import has_faces, is_prim
from ..linkset.selection import depth
from ..stored import refusal, refuse
from .face_views import face_views
from .prim import CHOICES, STORES

_SIZE = PRIM_CONTROLS["size"]
_PICKED = 100  # the value of that choice, past any face's


def _shape_view(name: str) -> object:
    control = PRIM_CONTROLS[name]
    names = [item[0] for item in control.keywords.get("items", ())]

    def read(_group: Any) -> object:
        if (first := selected.first_selected(bpy.context, is_prim)) is None:
            return 0 if names else control.keywords["default"]
        if name in STORES:
            return getattr(first.data.prim, STORES[name])
        value = getattr(volumes.shown_tab(first.data), name)
        return CHOICES[name].index(value) if names else value

    def write(group: Any, value: Any) -> None:
        from ..edits import rebuild_all

        value_for = selected.changed_parts(read(group), CHOICES[name][value] if name in CHOICES else value)
        objects = [obj for obj in selected.selected(bpy.context, is_prim) if not refusal(obj.data)]
        if name not in ("shape", *STORES):
            objects = [obj for obj in objects if name in CONTROLS[volumes.shown_tab(obj.data).shape]]
        for mesh in dict.fromkeys(obj.data for obj in objects):
            if name in STORES:
                setattr(mesh.prim, STORES[name], value)
            else:
                volumes.ask(mesh, name, value_for(getattr(volumes.shown_tab(mesh), name)))
        rebuild_all(objects)

    return control(get=read, set=write, options=set())


def _size(_group: Any) -> object:
    first = selected.first_selected(bpy.context, is_prim)
    return first.prim_size[:] if first else (1, 1, 1)


def _set_size(group: Any, size: tuple[float, ...]) -> None:
    size_for = selected.changed_parts(_size(group), tuple(size))
    objects: list[Any] = [obj for obj in selected.selected(bpy.context, is_prim) if not refusal(obj)]
    sizes = {obj: size_for(obj.prim_size) for obj in objects}
    for obj in sorted(objects, key=depth):  # a parent's size changes its children's
        obj.prim_size = sizes[obj]


_ShapeViews = mixin({name: _shape_view(name) for name in (*Tab._fields, *STORES)})


class SelectedPrims(bpy.types.PropertyGroup, _ShapeViews):  # type: ignore[misc]
    size: _SIZE(get=_size, set=_set_size, options=set())
    hollow_percent: HOLLOW_PERCENT(options=set())


def _shown_face(_group: Any) -> FaceSettings:
    from ..faces.store import faces_of

    obj, numbers = next(selected.chosen_faces(bpy.context), (None, [0]))
    return faces_of(obj.data)[max(numbers[0], 0)] if obj else BLANK_FACE


def _change_faces(group: Any, field: str, value: Any) -> None:
    from ..edits import change_faces

    is_color = field in FACE_CONTROLS and "COLOR" in FACE_CONTROLS[field].keywords.get("subtype", "")
    value_for = selected.changed_parts(value if is_color else value_of(_shown_face(group), field), value)
    chosen = {
        obj: numbers for obj, numbers in selected.chosen_faces(bpy.context) if selected.is_editable(obj)
    }
    try:
        change_faces(chosen, lambda face: {field: value_for(value_of(face, field))})
    except PrimwrightError as error:
        refuse(next(iter(chosen)), str(error))


def _choice(_group: Any) -> int:
    return _PICKED if selected.picked_faces(bpy.context) else selected.chosen_side(bpy.context)[0] + 1


def _choose(_group: Any, value: int) -> None:
    if value != _PICKED:
        selected.choose_side(bpy.context, value - 1)


@cache  # Blender needs the strings kept alive
def _items(sides: tuple[str, ...], is_picked: bool) -> list[Any]:
    tip = "Change only face {} {}, and that side of the other selected prims"
    faces = [(str(n), str(n), tip.format(n, f"({side})" * bool(side)), n + 1) for n, side in enumerate(sides)]
    clicked = [
        ("PICKED", "", "Change the faces that were clicked", "RESTRICT_SELECT_OFF", _PICKED)
    ] * is_picked
    return [
        ("ALL_SIDES", "All", "Change every face, and any that appears later", ALL_SIDES + 1),
        *faces,
        *clicked,
    ]


def _faces(_group: Any, _context: Context | None) -> list[Any]:
    from ..faces.store import sides_of

    first = selected.first_selected(bpy.context, has_faces)
    return _items(
        tuple(sides_of(first.data).values()) if first else (), bool(selected.picked_faces(bpy.context))
    )


class SelectedFaces(bpy.types.PropertyGroup, face_views(_shown_face, _change_faces)):  # type: ignore[misc]
    side: StringProperty(description="The role of the chosen face; empty for all", options={"HIDDEN"})
    picked: StringProperty(description="The roles that were clicked, by object, as JSON", options={"HIDDEN"})
    face: EnumProperty(
        name="Face", description="The faces to change", items=_faces, get=_choice, set=_choose, options=set()
    )
