"""Web models: the scene as a glTF file that is light to fetch and to draw."""

from ...core.feature import Feature
from .operators import EXPORT_SCENE_OT_web_model

FEATURE = Feature(classes=(EXPORT_SCENE_OT_web_model,))
