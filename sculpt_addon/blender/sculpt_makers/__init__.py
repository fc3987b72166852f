from ..feature import Feature
from . import menu

FEATURE = Feature(classes=[menu.VIEW3D_MT_sculpt_add], menus=[("VIEW3D_MT_mesh_add", menu.draw_submenu)])
