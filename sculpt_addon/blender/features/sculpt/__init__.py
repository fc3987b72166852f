"""Sculpt maps in and out."""

from ...core.feature import Feature
from .operators import EXPORT_MESH_OT_sculpt_map, IMPORT_MESH_OT_sculpt_map, IO_FH_sculpt_map

FEATURE = Feature(classes=(IMPORT_MESH_OT_sculpt_map, EXPORT_MESH_OT_sculpt_map, IO_FH_sculpt_map))
