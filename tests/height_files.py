"""Readers of the files that an export writes, which share nothing with the add-on."""

import struct
import tarfile
import zlib
from xml.etree import ElementTree

import numpy as np


def square(path, kind="<f4"):
    samples = np.fromfile(path, kind)
    return samples.reshape(round(samples.size**0.5), -1)


def exr_channels(data):
    """By name, top row first. For 32-bit scan lines that are packed with zlib, or not at all."""
    at, header = 8, {}
    while data[at]:
        name, kind, _ = data[at : at + 600].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size = int.from_bytes(data[at - 4 : at], "little")
        header[name], at = data[at : at + size], at + size
    names, listed = [], header[b"channels"]
    while listed[0]:
        name, listed = listed.split(b"\0", 1)
        assert listed[0] == 2
        names, listed = [*names, name.decode()], listed[16:]
    columns, rows = np.add(struct.unpack("<4i", header[b"dataWindow"])[2:], 1)
    lines, blocks = {0: 1, 2: 1, 3: 16}[header[b"compression"][0]], []
    for start in np.frombuffer(data, "<u8", -(-rows // lines), at + 1).tolist():
        row, size = struct.unpack_from("<2i", data, start)
        block = data[start + 8 : start + 8 + size]
        if size < min(lines, rows - row) * columns * 4 * len(names):
            steps = np.frombuffer(zlib.decompress(block), np.uint8).astype(np.int64) - 128
            block = (np.cumsum(steps) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
        blocks.append(block)
    samples = np.frombuffer(b"".join(blocks), "<f4").reshape(rows, len(names), columns)
    return dict(zip(names, samples.swapaxes(0, 1), strict=True))


def archive_ground(path):
    """The heights of all the regions side by side, and the set of their water heights."""
    with tarfile.open(path) as tar:
        files = {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}

    def one(prefix):
        (data,) = (data for name, data in files.items() if name.startswith(prefix))
        return data

    def heights(prefix):
        samples = np.frombuffer(one(f"{prefix}terrains/"), "<f4")
        return samples.reshape(round(samples.size**0.5), -1)

    rows = ElementTree.fromstring(files["archive.xml"]).findall("regions/row")
    prefixes = [[f"regions/{folder.text}/" for folder in row.iter("dir")] for row in rows] or [[""]]
    settings = [ElementTree.fromstring(one(f"{prefix}settings/")) for row in prefixes for prefix in row]
    waters = {float(each.findtext("Terrain/WaterHeight")) for each in settings}
    return np.block([[*map(heights, row)] for row in prefixes if row]), waters
