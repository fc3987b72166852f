"""What the Texture tab holds for one face."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from operator import attrgetter
from typing import Any, NamedTuple

ALL_SIDES = -1
MAPPINGS = ("DEFAULT", "PLANAR")
# All in the order of their in-world numbers.
SHINY = ("NONE", "LOW", "MEDIUM", "HIGH")
BUMPS = (
    *("NONE", "BRIGHT", "DARK", "WOOD", "BARK", "BRICKS", "CHECKER", "CONCRETE", "TILE"),
    *("STONE", "DISKS", "GRAVEL", "BLOBS", "SIDING", "LARGETILE", "STUCCO", "SUCTION", "WEAVE"),
)
ALPHA_MODES = ("NONE", "BLEND", "MASK", "EMISSIVE")
PBR_ALPHA_MODES = ("OPAQUE", "BLEND", "MASK")
ANIMATIONS = ("FRAMES", "ROTATE", "SCALE")

Pair = tuple[float, float]
Color = tuple[float, float, float]


class TextureMap(NamedTuple):
    """A further picture on a face, with its own placement."""

    texture: str = ""  # the name of an image in the .blend file
    repeats: Pair = (1.0, 1.0)
    offset: Pair = (0.0, 0.0)
    rotation: float = 0.0
    texture_id: str = ""
    # Only in an export: the image and channel from which each channel is yet to be packed. "" gives white.
    channels: tuple[tuple[str, int], ...] = ()

    @property
    def is_set(self) -> bool:
        return bool(self.texture or self.texture_id or self.channels)


class Pbr(NamedTuple):
    """A PBR material with its overrides applied. Values, defaults and placement are those of glTF."""

    base: TextureMap = TextureMap()
    normal: TextureMap = TextureMap()
    metallic_roughness: TextureMap = TextureMap()  # occlusion, roughness and metalness in R, G and B
    emissive: TextureMap = TextureMap()
    color: Color = (1.0, 1.0, 1.0)  # linear
    alpha: float = 1.0
    metallic: float = 1.0
    roughness: float = 1.0
    emission: Color = (0.0, 0.0, 0.0)  # linear
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


class Animation(NamedTuple):
    """As llSetTextureAnim takes it. With no columns or no rows, FRAMES slides the picture sideways."""

    kind: str = "FRAMES"
    loop: bool = True
    reverse: bool = False
    ping_pong: bool = False
    smooth: bool = False
    columns: int = 4
    rows: int = 4
    start: float = 0.0
    length: float = 0.0  # 0 for all the frames
    rate: float = 10.0  # a second


class FaceSettings(NamedTuple):
    """Values as scripts and files give them. The default is a blank white face."""

    texture: str = ""  # the name of an image in the .blend file
    mapping: str = "DEFAULT"
    repeats: Pair = (1.0, 1.0)  # under PLANAR, half the repeats per metre
    offset: Pair = (0.0, 0.0)
    rotation: float = 0.0  # radians
    color: Color = (1.0, 1.0, 1.0)  # sRGB, 0 to 1
    alpha: float = 1.0
    shiny: int = 0  # an index of SHINY
    fullbright: bool = False
    bump: int = 0  # an index of BUMPS; files may hold up to 31
    glow: float = 0.0
    alpha_mode: str = "BLEND"
    alpha_cutoff: int = 0  # of 255, as are gloss and environment
    normal: TextureMap | None = None
    specular: TextureMap | None = None
    specular_color: Color = (1.0, 1.0, 1.0)  # sRGB
    gloss: int = 51
    environment: int = 0
    pbr: Pbr | None = None  # which takes the place of all the above but mapping and glow
    animation: Animation | None = None  # a prim has one, on one face or on all
    # Not drawn, but kept so that a face goes back in-world as it came.
    texture_id: str = ""  # the texture's UUID; choosing another picture clears it
    material_id: str = ""  # of the asset with the alpha mode and the maps
    pbr_id: str = ""
    pbr_override: str = ""  # as files have it
    media: int = 0  # the media byte without the planar bit, 0x02

    @property
    def placement(self) -> tuple[str, Pair, Pair, float]:
        """The values that decide the UVs. Whatever is placed otherwise starts from these UVs."""
        repeats = self.repeats
        if 0 in repeats and is_placed_apart(self):  # from which there must be a way back
            repeats = repeats[0] or 1e-3, repeats[1] or 1e-3
        return self.mapping, repeats, self.offset, self.rotation


BLANK_FACE = FaceSettings()
PLACING = ("mapping", "repeats", "offset", "rotation")
MAP_PLACING = PLACING[1:]
MATERIAL = ("alpha_mode", "alpha_cutoff", "normal", "specular", "specular_color", "gloss", "environment")
_UNDRAWN = ("texture_id", "material_id", "pbr_id", "pbr_override", "media")
# What a material shows: every field that is not named here, new ones too.
LOOK = tuple(field for field in FaceSettings._fields if field not in (*PLACING, *_UNDRAWN))
PBR_MAPS = Pbr._fields[:4]
MAPS = ("normal", "specular", *(f"pbr_{name}" for name in PBR_MAPS))
DATA_MAPS = ("normal", "pbr_normal", "pbr_metallic_roughness")  # whose pixels are no colours
_material_of = attrgetter(*MATERIAL)
_UNSET: dict[str, Any] = {
    "normal": TextureMap(),
    "specular": TextureMap(),
    "pbr": Pbr(),
    "animation": Animation(),
}


def _paths(record: Any, start: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for field, value in record._asdict().items():
        yield (*start, field)
        if hasattr(inner := _UNSET[field] if value is None else value, "_fields"):
            yield from _paths(inner, (*start, field))


# Every value has one flat name, such as pbr_normal_repeats.
_PATHS = {"_".join(path): path for path in _paths(BLANK_FACE)}


def value_of(face: FaceSettings, name: str) -> Any:
    """What is inside a record that the face lacks has its default."""
    first, *rest = _PATHS[name]
    value = getattr(face, first)
    return reduce(getattr, rest, _UNSET[first] if value is None and rest else value)


def with_values(face: FaceSettings, values: Mapping[str, Any]) -> FaceSettings:
    """By their flat names. A value inside a record that the face lacks brings that record."""
    for name, value in values.items():
        face = _replaced(face, _PATHS[name], value)
    return face


def _replaced(record: Any, path: tuple[str, ...], value: Any) -> Any:
    field, rest = path[0], path[1:]
    if rest:
        value = _replaced(getattr(record, field) or _UNSET[field], rest, value)
    return record._replace(**{field: value})


def has_material(face: FaceSettings) -> bool:
    """Whether it takes a legacy material to show the face."""
    return _material_of(face) != _material_of(BLANK_FACE)


def without_stale_ids(old: FaceSettings, new: FaceSettings) -> FaceSettings:
    """Taking a material off takes its id too. An id with no values stands for a missing material."""
    if old.pbr and not new.pbr:
        new = new._replace(pbr_id="", pbr_override="")
    return new._replace(material_id="") if has_material(old) and not has_material(new) else new


def maps_of(face: FaceSettings) -> dict[str, TextureMap]:
    """Those that it has records for, by their flat names."""
    if not (face.normal or face.specular or face.pbr):
        return {}
    maps = face.normal, face.specular, *(face.pbr or ())[:4]
    return {name: each for name, each in zip(MAPS, maps, strict=False) if each}


def textures_of(face: FaceSettings) -> dict[str, str]:
    """The names of its images, by flat names such as "texture" and "normal_texture"."""
    names = {f"{name}_texture": each.texture for name, each in maps_of(face).items() if each.texture}
    return names | {"texture": face.texture} if face.texture else names


def placing_of(record: FaceSettings | TextureMap) -> dict[str, Any]:
    return {field: getattr(record, field) for field in MAP_PLACING}


def is_placed_apart(face: FaceSettings) -> bool:
    """Whether any picture may lie otherwise than the face's texture does."""
    return bool(face.pbr or face.animation) or any(
        each.texture and placing_of(each) != placing_of(face) for each in maps_of(face).values()
    )


@lru_cache(maxsize=4096)
def look_of(face: FaceSettings) -> FaceSettings:
    """The face with only what its material shows. That is its placement too, if a picture lies apart."""
    is_apart = is_placed_apart(face)
    fields = (*(("pbr", "animation", "glow") if face.pbr else LOOK), *(MAP_PLACING if is_apart else ()))
    look = FaceSettings(**{field: getattr(face, field) for field in fields})
    for name, each in maps_of(look).items():
        shown = each._replace(texture_id="") if is_apart and each.texture else TextureMap(each.texture)
        is_idle = name == "normal" and not each.texture  # a specular map with no picture is a white one
        look = with_values(look, {name: None if is_idle else shown._replace(channels=each.channels)})
    return look
