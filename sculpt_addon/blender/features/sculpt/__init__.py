"""Sculpt maps in and out, and sculpts' textures."""

from ...core.feature import Feature
from .operators import EXPORT_MESH_OT_sculpt_map, IMPORT_MESH_OT_sculpt_map, IO_FH_sculpt_map
from .texture_operators import (
    OBJECT_OT_sculpt_texture_add,
    OBJECT_OT_sculpt_texture_bake,
    pack_painted_textures,
)

FEATURE = Feature(
    classes=(
        IMPORT_MESH_OT_sculpt_map,
        EXPORT_MESH_OT_sculpt_map,
        IO_FH_sculpt_map,
        OBJECT_OT_sculpt_texture_add,
        OBJECT_OT_sculpt_texture_bake,
    ),
    handlers=(("save_pre", pack_painted_textures),),
)
