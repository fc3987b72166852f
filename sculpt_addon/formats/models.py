"""What must be known of the model files that Blender reads and writes."""

import errno
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

_PLY_BYTES = {"float": 4, "uchar": 1, "int": 4, "uint": 4}


def check_whole(path: Path, faces: int, corners: int) -> None:
    """Raise OSError if a model with this many faces and face corners was cut short.

    Blender's OBJ, STL and PLY writers pass over a write that fails, and report success.
    """
    check_room(path.parent)
    is_whole = {".obj": _is_whole_obj, ".stl": _is_whole_stl, ".ply": _is_whole_ply}.get(path.suffix.lower())
    if is_whole and not (path.is_file() and is_whole(path, faces, corners)):
        raise OSError(errno.ENOSPC, "it was cut short")


def check_room(folder: Path) -> None:
    """Raise the system's own error if a file in the folder cannot grow. It may then have been cut short."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("ab", buffering=0) as file:
            size = file.tell()
            file.write(b"\0")
            file.truncate(size)


def _is_whole_obj(path: Path, faces: int, corners: int) -> bool:
    found, last = 0, b"\n"
    with path.open("rb") as file:
        while lines := file.readlines(1 << 22):
            found, last = found + (b"\n" + b"".join(lines)).count(b"\nf "), lines[-1]
    return found >= faces and last.endswith(b"\n")


def _is_whole_stl(path: Path, faces: int, corners: int) -> bool:
    with path.open("rb") as file:
        triangles = int.from_bytes(file.read(84)[80:], "little")
    return path.stat().st_size == 84 + 50 * triangles and triangles >= faces


def _is_whole_ply(path: Path, faces: int, corners: int) -> bool:
    with path.open("rb") as file:
        header, ending, _ = file.read(1 << 16).partition(b"end_header\n")
    size, count = len(header + ending), 0
    for kind, *words in map(str.split, header.decode(errors="replace").splitlines() if ending else ()):
        if kind == "element":
            count = int(words[1])
        elif kind == "property":  # of a list, this counts its lengths
            size += count * _PLY_BYTES[words[words[0] == "list"]]
    return bool(ending) and path.stat().st_size >= size + 4 * corners


def companions(path: Path) -> list[Path]:
    """The files that a .gltf or an .obj names: buffers, pictures and material libraries."""
    names = []
    with suppress(OSError, ValueError, AttributeError, TypeError):  # Blender will say what is wrong with it
        if path.suffix.lower() == ".gltf":
            document = json.loads(path.read_bytes())
            uris = [
                entry.get("uri", "") for kind in ("buffers", "images") for entry in document.get(kind, ())
            ]
            names = [unquote(uri) for uri in uris if uri and not uri.startswith("data:")]
        elif path.suffix.lower() == ".obj":
            found = re.findall(rb"^mtllib +(.+?)\s*$", path.read_bytes(), re.MULTILINE)
            names = [*map(os.fsdecode, found), f"{path.stem}.mtl"]
    return [path.parent / name for name in names]
