"""A build's textures and sculpt maps as packed images, and back. The files stay as they came."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import numpy as np

from ....errors import PrimwrightError
from ....formats.images import encode_image, resample
from ....formats.linkset import textures
from ....formats.linkset.materials import content_id
from ....formats.linkset.model import BLANK, NO_ID, Asset, Build
from ....geometry.colors import to_linear
from ....geometry.prim.face_settings import DATA_MAPS, FaceSettings, TextureMap, maps_of, with_values
from ...core import images
from ...core.checksums import checksum
from ..faces.shading import ALPHA_HINT
from ..kinds import has
from ..types import Image
from . import names


class ImportedPictures:
    """Makes each image once, and only if a face or a sculpt needs it."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.by_name: dict[str, Image] = {}  # the textures
        self.tick: Callable[[], None] = lambda: None  # called before each picture is read
        self._made: dict[tuple[str, bool], Image | None] = {}
        self._maps: dict[tuple[str, bool], str] = {}
        self._earlier = {
            (image.linkset.asset_id or image.name, image.colorspace_settings.is_data): image
            for image in list[Any](bpy.data.images)
            if has(image, "linkset", "checksum") and not image.library
        }

    def texture_name(self, key: str) -> str:
        """Of the image for a face, which may be a stand-in; empty for a blank face."""
        if key in ("", BLANK, NO_ID):
            return ""
        if (key, False) not in self._made:
            image = self._made[key, False] = self._image(key, False, is_map=False) or self._stand_in(key)
            self.by_name[image.name] = image
        return self._made[key, False].name

    def named(self, face: FaceSettings) -> FaceSettings:
        """The face with an image for each id of a picture."""
        if not face.texture:
            face = face._replace(texture=self.texture_name(face.texture_id))
        for name, each in maps_of(face).items():
            if each.texture_id and not each.texture:
                find = (
                    self.texture_name
                    if name == "pbr_base"
                    else partial(self.map_name, is_data=name in DATA_MAPS)
                )
                face = with_values(face, {f"{name}_texture": find(each.texture_id)})
        return face

    def map_name(self, key: str, is_data: bool = False) -> str:
        """As `texture_name`, for a picture that is better left out than stood in for."""
        if key in ("", BLANK, NO_ID, textures.FLAT_NORMAL):
            return ""
        if (key, is_data) not in self._maps:
            image = self._made.get((key, is_data)) or self._image(key, is_data, is_map=False)
            if image and image.linkset.asset_id:
                self.by_name[image.name] = self._made[key, is_data] = image
            else:
                self.build.summary.add(f"Maps and projected pictures {self._fault(key)}, left out", key)
            self._maps[key, is_data] = image.name if image and image.linkset.asset_id else ""
        return self._maps[key, is_data]

    def sculpt_map(self, key: str) -> Image | None:
        if (key, True) not in self._made:
            self._made[key, True] = self._image(key, True, is_map=True)
            if self._made[key, True] is None:
                self.build.summary.add(f"Sculpt maps {self._fault(key)}, drawn as balls", key)
        return self._made[key, True]

    def _image(self, key: str, is_data: bool, is_map: bool) -> Image | None:
        earlier, asset = self._untouched(key, is_data), self.build.assets.get(key)
        if asset is None:
            return earlier
        self.tick()
        try:
            data = textures.for_blender(images.readable(asset.data))
            has_alpha = bool(textures.preview(data, 64)[..., 3].min() < 255)
        except PrimwrightError:
            return earlier
        if earlier and _is_as_imported(earlier, data):
            return earlier
        image = _new_image(names.shown(asset.name or key) + " map" * is_map, key, data, is_data)
        image[ALPHA_HINT] = has_alpha
        return image

    def _stand_in(self, key: str) -> Image:
        name = textures.stand_in_name(key)
        if name == textures.MISSING:
            self.build.summary.add(f"Textures {self._fault(key)}, drawn grey", key)
        image = self._untouched(name, False) or _new_image(name, "", textures.stand_in(name), False)
        self._earlier[name, False] = image
        return image

    def _untouched(self, key: str, is_data: bool) -> Any:
        """The image that an earlier import made, unless it has been changed since."""
        image = self._earlier.get((key, is_data))
        return (
            image
            if image and image.packed_file and _is_as_imported(image, images.file_bytes(image))
            else None
        )

    def _fault(self, key: str) -> str:
        return "cut short or damaged" if key in self.build.assets else "missing from the file"


def _new_image(name: str, key: str, data: bytes, is_data: bool) -> Image:
    image: Any = images.packed_image(name, data, textures.suffix_of(data), is_data)
    image.linkset.asset_id, image.linkset.checksum = key, checksum(data)
    return image


def _is_as_imported(image: Image, data: bytes) -> bool:
    return has(image, "linkset", "checksum") == checksum(data)


class ExportedPictures:
    """Puts pictures among a build's assets, and gives their ids."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self._ids: dict[tuple[str, str], str] = {}
        self._packings: dict[object, str] = {}

    def texture_id(self, name: str, face_id: str) -> str:
        """For a face with the image `name` and the UUID `face_id`, either of which may be empty."""
        if (name, face_id) not in self._ids:
            image = images.image_called(name) if name else None
            self._ids[name, face_id] = (image and self._add_texture(image, face_id)) or face_id or BLANK
        return self._ids[name, face_id]

    def with_ids(self, face: FaceSettings) -> FaceSettings:
        face = face._replace(texture_id=self.texture_id(face.texture, face.texture_id))
        for name, each in maps_of(face).items():
            if each.channels:
                face = with_values(face, {name: each._replace(texture_id=self._packed(each), channels=())})
            elif each.texture or not name.startswith(("pbr", "normal")):
                face = with_values(
                    face, {f"{name}_texture_id": self.texture_id(each.texture, each.texture_id)}
                )
        return face

    def _packed(self, each: TextureMap) -> str:
        """The id of a new picture that is made of other images' channels."""
        if each.channels not in self._packings:
            try:
                planes: list[Any] = [
                    name and _plane(images.image_called(name), channel) for name, channel in each.channels
                ]
            except PrimwrightError:
                self.build.summary.add("Textures whose files cannot be read, left out", each.channels[1][0])
                return ""
            height, width = np.max([plane.shape[:2] for plane in planes if len(plane)], axis=0).tolist()
            white = np.full((height, width, 1), 255, np.uint8)
            pixels = np.dstack([resample(plane, width, height) if len(plane) else white for plane in planes])
            name = next(name for name, _ in each.channels if name)
            self._packings[each.channels] = self.add_new(f"{name} packed", encode_image(pixels))
        return self._packings[each.channels]

    def imported_id(self, image: Image) -> str:
        """The image's UUID if it is as it was imported, else empty."""
        data = images.file_bytes(image)
        if not (_is_as_imported(image, data) and image.linkset.asset_id):
            return ""
        self.build.assets[image.linkset.asset_id] = Asset(data, image.name)
        return image.linkset.asset_id

    def add_new(self, name: str, data: bytes) -> str:
        """The same picture always gets the same id, so that loading it twice stores it once."""
        key = content_id(data)
        self.build.assets.setdefault(key, Asset(data, name, is_new=True))
        return key

    def _add_texture(self, image: Image, face_id: str) -> str:
        try:
            data = images.texture_bytes(image)
        except PrimwrightError:
            self.build.summary.add("Textures whose files cannot be read, left out", image.name)
            return ""
        if _is_as_imported(image, data):
            if face_id and face_id != image.linkset.asset_id:
                return face_id
            return self.imported_id(image) or textures.STAND_IN_IDS.get(image.name, "")
        if face_id and not has(image, "linkset", "checksum"):  # the user gave both the picture and its UUID
            self.build.assets.setdefault(face_id, Asset(data, image.name))
            return face_id
        return self.add_new(image.name, data)


def _plane(image: Image, channel: int) -> np.ndarray:
    """(H, W, 1) uint8, as a shader gets it."""
    pixels = images.read_pixels(image)
    values = pixels[..., min(channel, pixels.shape[2] - 1), None]
    if channel < 3 and not (image.is_float or image.colorspace_settings.is_data):
        values = to_linear(values)
    return np.rint(values.clip(0, 1) * 255).astype(np.uint8)
