"""What an export needs in order to write meshes. `upload.mesh_parts` supplies it."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ....formats.linkset.model import Part
from ..types import Object


class MeshReader(Protocol):
    def chosen(self, objects: list[Object]) -> list[Object]:
        """With each upload in the place of its levels, and without hidden meshes."""

    def takes(self, obj: Object) -> bool:
        """Whether the object, which is no part, goes out as a mesh."""

    def instanced(self, shown: Any, instancer: Object) -> Any:
        """The mesh of an instance's evaluated object, for `read`. None if it is not to be exported."""

    def read(
        self, obj: Object, matrix: np.ndarray, instanced: Any, pause: Callable[[], None]
    ) -> list[tuple[Part, np.ndarray]]:
        """The prims for the object or its instance at `matrix` (4, 4), each with its own, in metres."""
