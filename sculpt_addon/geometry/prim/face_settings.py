"""What the Texture tab holds for one face."""

from typing import NamedTuple

ALL_SIDES = -1
MAPPINGS = ("DEFAULT", "PLANAR")
# Both in the order of their in-world numbers.
SHINY = ("NONE", "LOW", "MEDIUM", "HIGH")
BUMPS = (
    *("NONE", "BRIGHT", "DARK", "WOOD", "BARK", "BRICKS", "CHECKER", "CONCRETE", "TILE"),
    *("STONE", "DISKS", "GRAVEL", "BLOBS", "SIDING", "LARGETILE", "STUCCO", "SUCTION", "WEAVE"),
)


class FaceSettings(NamedTuple):
    """Values as scripts and files give them. The default is a blank white face."""

    texture: str = ""  # the name of an image in the .blend file
    mapping: str = "DEFAULT"
    repeats: tuple[float, float] = (1.0, 1.0)  # under PLANAR, half the repeats per metre
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0  # radians
    color: tuple[float, float, float] = (1.0, 1.0, 1.0)  # sRGB, 0 to 1
    alpha: float = 1.0
    shiny: int = 0  # an index of SHINY
    fullbright: bool = False
    bump: int = 0  # an index of BUMPS; files may hold up to 31
    glow: float = 0.0
    # Not drawn, but kept so that a face goes back in-world as it came.
    texture_id: str = ""  # the texture's UUID; choosing another picture clears it
    material_id: str = ""
    media: int = 0  # the media byte without the planar bit, 0x02

    @property
    def placement(self) -> tuple[str, tuple[float, float], tuple[float, float], float]:
        """The values that decide the UVs."""
        return self.mapping, self.repeats, self.offset, self.rotation


BLANK_FACE = FaceSettings()
PLACING = ("mapping", "repeats", "offset", "rotation")
# What a material shows: every field that is not named here, new ones too.
LOOK = tuple(
    field for field in FaceSettings._fields if field not in (*PLACING, "texture_id", "material_id", "media")
)
