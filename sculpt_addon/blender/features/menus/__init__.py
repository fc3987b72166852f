"""The ways in and out: the Add and File menus' entries, and the same in the sidebar."""

from typing import Any

import bpy
from bpy.types import Context

from ...core.feature import Feature
from ...core.interface import SidebarPanel

_ADD_MENUS: tuple[tuple[str, Any], ...] = (
    ("VIEW3D_MT_prim_add", "MESH_CUBE"),
    ("VIEW3D_MT_sculpt_add", "SURFACE_NSPHERE"),
    ("VIEW3D_MT_prim_loop_add", "MESH_CIRCLE"),
)
_IMPORTS = (
    ("import_mesh.sculpt_map", "Sculpt Map (.png/.tga/.j2c)"),
    ("import_mesh.height_field", "Height Field (.png/.tif/.r32/.raw/.hgt)"),
    ("import_scene.linkset", "Linkset or Region (.oar/.iar/.oxp/.xml)"),
)
_EXPORTS = (
    ("export_mesh.sculpt_map", "Sculpt Map (.png/.tga)"),
    ("export_mesh.height_field", "Height Field (.r32/.raw/.oar/.r16/.tif)"),
    ("export_scene.linkset", "Linkset or Region (.oar/.iar/.xml)"),
    ("export_scene.mesh_upload", "Mesh Upload (.glb/.dae)"),
    ("export_scene.lsl_script", "LSL Script (.lsl)"),
    ("export_scene.web_model", "Web Model (.glb)"),
)


def _draw_additions(menu: bpy.types.Menu, context: Context) -> None:
    menu.layout.separator()
    for name, icon in _ADD_MENUS:
        menu.layout.menu(name, icon=icon)


def _draw_imports(menu: bpy.types.Menu, context: Context) -> None:
    for operator, text in _IMPORTS:
        menu.layout.operator(operator, text=text)


def _draw_exports(menu: bpy.types.Menu, context: Context) -> None:
    for operator, text in _EXPORTS:
        menu.layout.operator(operator, text=text)


class VIEW3D_MT_prim_import(bpy.types.Menu):
    """Bring in sculpt maps, terrain, builds or regions. You can also drop their files on the 3D view"""

    bl_label = "Import"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        _draw_imports(self, context)
        self.layout.separator()
        self.layout.operator("object.prim_paste_lsl", icon="PASTEDOWN")


class VIEW3D_PT_prim_add(SidebarPanel):
    bl_label = "Add"

    def draw(self, context: Context) -> None:
        grid: Any = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name, icon in (*_ADD_MENUS, (VIEW3D_MT_prim_import.__name__, "IMPORT")):
            grid.menu(name, icon=icon)


FEATURE = Feature(
    classes=(VIEW3D_MT_prim_import, VIEW3D_PT_prim_add),
    menus=(
        ("VIEW3D_MT_mesh_add", _draw_additions),
        ("TOPBAR_MT_file_import", _draw_imports),
        ("TOPBAR_MT_file_export", _draw_exports),
    ),
)
