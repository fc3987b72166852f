"""A build as every reader gives it and every writer takes it. Lengths are metres, and Z is up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.volume import CIRCLE, ROUND, Volume

Vector = tuple[float, ...]  # x, y, z
Rotation = tuple[float, ...]  # a unit quaternion: x, y, z, w
ORIGIN: Vector = (0.0, 0.0, 0.0)
UNTURNED: Rotation = (0.0, 0.0, 0.0, 1.0)

NO_ID = "00000000-0000-0000-0000-000000000000"
# Textures that every viewer has, and that archives may therefore leave out.
BLANK = "5748decc-f629-461c-9a36-a35a221fe21f"
PLYWOOD = "89556747-24cb-43ed-920b-47caed15465f"
TRANSPARENT = "8dcd4a48-2d37-4909-9f78-f7a9eb4ef903"
BLANK_PBR = "968cbad0-4dad-d64e-71b5-72bf13ad051a"  # and their PBR material with every default

SCULPT_VOLUME = Volume(
    profile_curve=CIRCLE, path_curve=ROUND, scale_y=0.5
)  # what the Build tab gives sculpts
PRIM_CODE = 9
PLANT_CODES = (95, 111, 255)  # grass, and two for trees
PLANT_VOLUME = Volume(profile_curve=CIRCLE, scale_x=0, scale_y=0)  # the cone that stands in for them
PHYSICS_SHAPES = ("PRIM", "NONE", "CONVEX")  # in the order of their in-world numbers
_STITCHINGS = {1: "SPHERE", 2: "TORUS", 3: "PLANE", 4: "CYLINDER", 0: "PLANE"}
_MESH, _INVERT, _MIRROR = 5, 0x40, 0x80


class Sculpt(NamedTuple):
    """The sculpt map or uploaded mesh that a prim shows in place of its volume."""

    asset: str
    type_byte: int  # as in files and in PRIM_TYPE_SCULPT

    @classmethod
    def of(cls, asset: str, stitching: str, mirror: bool = False, invert: bool = False) -> "Sculpt":
        kind = next(number for number, name in _STITCHINGS.items() if name == stitching)
        return cls(asset, kind | mirror * _MIRROR | invert * _INVERT)

    @classmethod
    def of_mesh(cls, asset: str) -> "Sculpt":
        return cls(asset, _MESH)

    def mirrored(self) -> "Sculpt":
        return self._replace(type_byte=self.type_byte ^ _MIRROR)

    @property
    def stitching(self) -> str:
        """Empty for a mesh or an unknown kind."""
        return _STITCHINGS.get(self.type_byte & 7, "")

    @property
    def is_mesh(self) -> bool:
        return self.type_byte & 7 == _MESH

    @property
    def mirror(self) -> bool:
        return bool(self.type_byte & _MIRROR)

    @property
    def invert(self) -> bool:
        return bool(self.type_byte & _INVERT)


class Flexi(NamedTuple):
    """In the order of PRIM_FLEXIBLE."""

    softness: int = 2
    gravity: float = 0.3
    drag: float = 2.0
    wind: float = 0.0
    tension: float = 1.0
    force: Vector = ORIGIN


class Light(NamedTuple):
    """In the order of PRIM_POINT_LIGHT."""

    color: Vector = (1.0, 1.0, 1.0)  # linear
    intensity: float = 1.0
    radius: float = 10.0
    falloff: float = 0.75


class Projector(NamedTuple):
    """A picture that the prim's light throws along its -Z."""

    texture: str = ""  # the name of an image in the .blend file
    field_of_view: float = math.pi / 2
    focus: float = 0.0
    ambiance: float = 0.0
    texture_id: str = ""


class HoverText(NamedTuple):
    text: str = ""
    color: Vector = (1.0, 1.0, 1.0)  # sRGB
    alpha: float = 1.0


class Spin(NamedTuple):
    velocity: Vector = (0.0, 0.0, 1.0)  # the axis times radians a second; in the root's frame for a child


class Extras(NamedTuple):
    """What is not drawn, but goes back out as it came in."""

    texture_entry: bytes = b""  # also has the faces that a cut or a hollow would uncover
    extra_params: bytes = b""  # also has the blocks that we do not read
    pcode: int = PRIM_CODE
    state: int = 0  # a plant's species, or an attachment point
    material: int = 3  # wood
    reflection: tuple[float, ...] = ()  # 3 x 3, from the axes that its file has to those of its mirror image


class Origin(NamedTuple):
    """Which prim, or which region, of an Original this is."""

    key: str = ""
    document: int = 0  # or the region's number
    group: int = 0  # -1 for a region
    part: int = 0  # in the document's order
    is_copy: bool = False  # a duplicate, which gets ids of its own


class Part(NamedTuple):
    name: str
    position: Vector = ORIGIN  # in the root's frame, not scaled
    rotation: Rotation = UNTURNED  # in the root's frame
    size: Vector = (0.5, 0.5, 0.5)
    volume: Volume = Volume()
    faces: tuple[FaceSettings, ...] = ()  # by face number; a reader may give more than the shape has
    sculpt: Sculpt | None = None
    flexi: Flexi | None = None
    description: str = ""
    extras: Extras = Extras()
    phantom: bool = False
    physical: bool = False
    physics_shape: str = "PRIM"
    origin: Origin | None = None
    light: Light | None = None
    projector: Projector | None = None
    hover_text: HoverText | None = None
    spin: Spin | None = None
    sides: tuple[str, ...] = ()  # of a mirror image: the role that each face had before


class Attachment(NamedTuple):
    """Where an object is worn."""

    point: int = 0  # a number of `geometry.avatar.points`, or 0 for nowhere
    position: Vector = ORIGIN  # of the root, in the point's frame
    rotation: Rotation = UNTURNED


class Linkset(NamedTuple):
    parts: tuple[Part, ...]  # in link order; the root is first, at the origin and unturned
    position: Vector = ORIGIN  # of the root
    rotation: Rotation = UNTURNED
    attachment: Attachment | None = None  # None leaves an imported object's as it is

    @property
    def name(self) -> str:
        return self.parts[0].name


class Asset(NamedTuple):
    data: bytes  # a picture file of any kind, or a mesh asset
    name: str = ""
    is_mesh: bool = False
    is_new: bool = False  # made in Blender, so no grid knows its id


class Ground(NamedTuple):
    """A region's four ground textures, low to high, and their heights at the SW, NW, SE and NE corners."""

    textures: tuple[str, ...] = (NO_ID,) * 4
    low: tuple[float, ...] = (10.0,) * 4
    high: tuple[float, ...] = (60.0,) * 4  # which the viewer takes for a range
    materials: tuple[str, ...] = (NO_ID,) * 4  # PBR ones, which take the textures' place


@dataclass
class Region:
    name: str
    corner: tuple[int, int] = (0, 0)  # south-west
    size: tuple[int, int] | None = None
    terrain: bytes = b""  # a height file
    terrain_suffix: str = ".r32"
    water_height: float | None = None
    ground: Ground = field(default_factory=Ground)
    origin: Origin | None = field(default=None, compare=False)
    is_as_imported: bool = False  # its terrain


class Document(NamedTuple):
    """A file of object XML."""

    name: str
    places: tuple[Vector, ...] = ()  # where each of its objects was put, from the Original's `cursor`
    folder: str = ""  # its region's
    rights: tuple[int, ...] = ()  # the base, owner and next-owner masks of the inventory items for it


class Plot(NamedTuple):
    """Where a region lies, in an archive and on its grid."""

    folder: str  # "" in an archive of one region
    corner: tuple[int, int] = (0, 0)
    size: tuple[int, int] | None = None


@dataclass
class Original:
    """An imported file, kept so that all that is not edited goes back out as it came."""

    key: str  # new for each import
    name: str = ""
    kind: str = ".xml"  # or ".oar", ".iar" or "backup"
    files: Mapping[str, bytes] = field(default_factory=dict)  # as `kept.pack` gives them
    documents: list[Document] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    cursor: Vector = ORIGIN  # where in the scene the documents' places are measured from
    left_out: list[str] = field(default_factory=list)  # the ids of contents that were not imported
    digest: str = ""  # from `files.quick_digest`
    is_whole: bool = False  # for an export: all of it that is in the scene goes out


class Summary:
    """What the user should know, gathered by kind so that a thousand cases make one line."""

    def __init__(self) -> None:
        self.cases: dict[str, list[str]] = {}

    def add(self, kind: str, subject: str) -> None:
        self.cases.setdefault(kind, []).append(subject)

    def lines(self) -> list[str]:
        lines = []
        for kind, subjects in self.cases.items():
            names = [" ".join(name[:40].split()) for name in dict.fromkeys(subjects)]
            lines.append(
                f"{kind} ({len(subjects):,}): {', '.join(names[:3])}{' and others' * (len(names) > 3)}"
            )
        return lines


@dataclass
class Build:
    linksets: list[Linkset] = field(default_factory=list)
    assets: dict[str, Asset] = field(default_factory=dict)  # by UUID, in lower case
    materials: dict[str, bytes] = field(default_factory=dict)  # the assets of both kinds, by UUID
    regions: list[Region] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    origin: Vector = ORIGIN  # the south-west corner of its regions
    originals: dict[str, Original] = field(default_factory=dict)  # by key
    may_move: bool = False  # for an export: its origin may be changed, so that it lies in its region
    is_loose: bool = False  # saved on its own, so that its position is only where it last stood

    @property
    def prim_count(self) -> int:
        return sum(len(linkset.parts) for linkset in self.linksets)

    def shape_assets(self) -> set[str]:
        """The ids of the sculpt maps and meshes in use."""
        return {part.sculpt.asset for linkset in self.linksets for part in linkset.parts if part.sculpt}

    def contents(self) -> str:
        """Such as "1 object, 21 prims"."""
        counts = {"object": len(self.linksets), "prim": self.prim_count, "region": len(self.regions)}
        phrases = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        return ", ".join(phrases) or "nothing"
