"""An uploadable prim with its name and its faces."""

from typing import NamedTuple

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.upload.impact import Impact
from ...geometry.upload.model import Upload
from ..linkset.mesh_asset import read_contents
from ..linkset.mesh_writer import write_mesh_asset


class MeshPrim(NamedTuple):
    name: str
    upload: Upload  # whose looks are the face numbers
    faces: tuple[FaceSettings, ...]  # with no placement, which is in the UVs

    @classmethod
    def of(
        cls, name: str, upload: Upload, looks: list[FaceSettings] | tuple[FaceSettings, ...]
    ) -> "MeshPrim":
        """With a face for each of `looks` that `upload` has."""
        upload, used = upload.numbered()
        return cls(name, upload, tuple(looks[look] for look in used))

    def asset(self) -> bytes:
        return write_mesh_asset(self.upload, len(self.faces))

    def impact(self) -> Impact:
        return read_contents(self.asset()).impact(self.upload.size, self.upload.physics_shape)
