"""Small build files spelled out by hand, and a reader of prim values that shares no code with the add-on."""

import base64
import gzip
import io
import re
import struct
import tarfile
import zlib
from uuid import UUID
from xml.etree import ElementTree

import llsd
import numpy as np
from PIL import Image

TEXTURE, MAP, MESH = (str(UUID(int=number)) for number in (0xA, 0xB, 0xC))
CONTROL = '<?xml version="1.0" encoding="utf-16"?>\n<archive major_version="0" minor_version="8">{}</archive>'
BOX = {"ProfileCurve": 1, "PathCurve": 16, "PathScaleX": 100, "PathScaleY": 100, "PCode": 9}
FIELD_SIZES = (16, 4, 4, 4, 2, 2, 2, 1, 1, 1, 16)


def entry(texture=TEXTURE, color=b"\0\0\0\0", media=0, exceptions=b""):
    """A TextureEntry with no material field. `exceptions` are masks and values of the colour."""
    one = struct.pack("<f", 1)
    fields = [
        UUID(texture).bytes,
        color + exceptions,
        one,
        one,
        b"\0\0",
        b"\0\0",
        b"\0\0",
        b"\0",
        bytes([media]),
        b"\0",
    ]
    return base64.b64encode(b"\0".join(fields)).decode()


def sculpt_block(asset, type_byte):
    return base64.b64encode(b"\x01\x30\0\x11\0\0\0" + UUID(asset).bytes + bytes([type_byte])).decode()


def part(name="Box", link=0, at=(10, 20, 30), offset=(0, 0, 0), turn=(0, 0, 0, 1), size=(1, 1, 1), **shape):
    def vector(tag, values):
        return f"<{tag}>{''.join(f'<{a}>{v}</{a}>' for a, v in zip('XYZW', values, strict=False))}</{tag}>"

    fields = "".join(
        f"<{tag}>{value}</{tag}>" for tag, value in (BOX | {"TextureEntry": entry()} | shape).items()
    )
    place = vector("GroupPosition", at) + vector("OffsetPosition", offset) + vector("RotationOffset", turn)
    return (
        f"<SceneObjectPart><Name>{name}</Name>{place}<LinkNum>{link}</LinkNum>\n"
        f"<Shape>{fields}</Shape>{vector('Scale', size)}</SceneObjectPart>\n"
    )


def group(root, *children, attributes=""):
    return (
        f"<SceneObjectGroup{attributes}>{root}<OtherParts>{''.join(children)}</OtherParts></SceneObjectGroup>"
    )


def tar(members, zipped=True):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(file.getvalue(), 6) if zipped else file.getvalue()


def oar(*groups, zipped=True, assets=None, terrain=None):
    members = {"archive.xml": CONTROL.format("")} | {
        f"assets/{name}": data for name, data in (assets or {}).items()
    }
    if terrain is not None:
        members["terrains/Isle.r32"] = terrain.astype("<f4").tobytes()
        members["settings/Isle.xml"] = (
            "<RegionSettings><Terrain><WaterHeight>17.5</WaterHeight></Terrain></RegionSettings>"
        )
    return tar(members | {f"objects/{number}.xml": text for number, text in enumerate(groups)}, zipped)


def codestream(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG2000", no_jp2=True)
    return file.getvalue()


def noise(side=128):
    return np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8)


def ball_map():
    down, around = np.meshgrid(np.linspace(0, np.pi, 64), np.arange(64) * np.pi / 32, indexing="ij")
    points = np.dstack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)])
    return np.rint(127.5 + 127.5 * points).astype(np.uint8)


def binary(value):
    return llsd.format_binary(value).partition(b"\n")[2]


def mesh_asset():
    """An empty face 0, then one triangle that faces up. There is no level but the highest."""
    face = {
        "Position": struct.pack("<9H", 0, 0, 0, 65535, 0, 0, 0, 65535, 0),
        "PositionDomain": {"Min": [-0.25, -0.5, 0.0], "Max": [0.5, 0.5, 0.0]},
        "Normal": struct.pack("<3H", 32768, 32768, 65535) * 3,
        "TexCoord0": struct.pack("<6H", 0, 0, 65535, 0, 0, 65535),
        "TexCoord0Domain": {"Min": [0.0, 0.0], "Max": [2.0, 1.0]},
        "TriangleList": struct.pack("<3H", 0, 1, 2),
    }
    level = zlib.compress(binary([{"NoGeometry": True}, face]))
    return binary({"high_lod": {"offset": 0, "size": len(level)}}) + level


def members_of(path):
    with tarfile.open(path) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}


def stored_groups(path):
    """For each object of an XML file or an archive, its SceneObjectPart elements in link order."""
    if path.suffix == ".xml":
        documents = [path.read_bytes()]
    else:
        documents = [
            data for name, data in members_of(path).items() if re.search("objects/|_object.xml", name)
        ]
    groups = []
    for document in documents:
        for element in ElementTree.fromstring(document.strip(b"\0").replace(b"&#x0;", b"")).iter(
            "SceneObjectGroup"
        ):
            root, *children = element.iter("SceneObjectPart")
            groups.append([root, *sorted(children, key=lambda child: int(child.findtext("LinkNum")))])
    return groups


def stored_faces(element):
    """For each of nine faces, the bytes of each field."""
    stream = io.BytesIO(base64.b64decode(element.findtext("Shape/TextureEntry")))
    columns = []
    for size in FIELD_SIZES:
        columns.append([stream.read(size).ljust(size, b"\0")] * 9)
        mask = 0
        while (byte := stream.read(1)) and (mask or byte != b"\0"):
            mask = mask * 128 + byte[0] % 128
            if byte[0] < 128:
                value = stream.read(size)
                columns[-1] = [value if mask & 2**face else old for face, old in enumerate(columns[-1])]
                mask = 0
    return list(zip(*columns, strict=True))


def stored_values(element):
    """All that decides how a prim looks, but for its place and size."""
    shape = element.find("Shape")
    numbers = {e.tag: int(e.text) for e in shape if re.fullmatch("Path.*|Profile(?!Shape).*|PCode", e.tag)}
    return (
        sorted(numbers.items()),
        base64.b64decode(shape.findtext("ExtraParams") or "AA=="),
        stored_faces(element),
    )


def stored_vector(element, tag):
    return [float(axis.text) for axis in element.find(tag)]
