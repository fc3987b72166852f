"""Opening and saving whole scenes in the formats that Blender brings."""

import errno
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from ....errors import FileError
from ....formats.files import open_file, safe_stem, unique_name, without_picture_ending
from ....formats.metadata import strip_gltf
from ....formats.models import check_room, check_whole
from ...core.calls import call
from ...model.faces.textures import plain_file, strip_packed
from ...model.kinds import is_companion

RELEASE, PROGRAM = bpy.app.version_string, bpy.app.binary_path  # the `bpy` wheel has no program
_PATH_BYTES = 1023
READERS = {
    ".blend": "wm.open_mainfile",
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
    ".obj": "wm.obj_import",
    ".stl": "wm.stl_import",
    ".ply": "wm.ply_import",
}
WRITERS: dict[str, tuple[str, dict[str, Any]]] = {
    ".glb": ("export_scene.gltf", {"export_format": "GLB"}),
    ".gltf": ("export_scene.gltf", {"export_format": "GLTF_SEPARATE"}),
    ".obj": ("wm.obj_export", {"path_mode": "RELATIVE", "export_colors": True}),
    ".stl": ("wm.stl_export", {}),
    ".ply": ("wm.ply_export", {}),
    ".blend": ("wm.save_as_mainfile", {"copy": True, "relative_remap": False}),
}


def clear() -> Context:
    """Start an empty file."""
    call("wm.read_homefile", use_empty=True, use_factory_startup=True)
    return bpy.context


def open_model(path: Path) -> None:
    open_file(path).close()  # for our own words about a missing or empty file
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise FileError(f"this kind of file cannot be opened. Give one of {', '.join(READERS)}")
    safely: dict[str, Any] = {"use_scripts": False, "load_ui": False} if reader == "wm.open_mainfile" else {}
    try:
        call(reader, filepath=str(path), **safely)
    except FileError as error:
        cause = str(error).replace(str(path), path.name).split(". ")[0].rstrip(".")
        raise FileError(f"Blender cannot open it ({cause}). Save or fetch it again") from error
    # The readers of these formats make what they can of any bytes at all.
    if path.suffix.lower() in (".obj", ".stl", ".ply") and not any(mesh.polygons for mesh in bpy.data.meshes):
        raise FileError("it holds no faces. Check that the file is whole")
    if reader == "wm.obj_import" and bpy.context.selected_objects:  # which turns Y up to Z up by a rotation
        call("object.transform_apply", location=False, scale=False)


def save_model(path: Path, **values: object) -> dict[str, int]:
    """Returns the scene's counts. Textures that the format cannot hold go in a folder of their own."""
    bpy.context.view_layer.update()  # at which prims get their lights
    writer, settings = WRITERS[path.suffix.lower()]
    textures = f"{path.stem}_textures"
    if writer == "export_scene.gltf":
        settings = settings | {
            "export_texture_dir": textures,
            "export_lights": any(map(is_companion, list[Any](bpy.data.objects))),
            "export_apply": not _applying_loses_shape_keys(),
        }
    elif writer == "wm.obj_export":
        _unpack_textures(path.with_name(textures))
    elif writer == "wm.save_as_mainfile":
        _strip_packed_pictures()
    if writer not in ("export_scene.gltf", "wm.save_as_mainfile"):  # which would make a mesh of hover text
        for text in (obj for obj in list[Any](bpy.data.objects) if obj.type == "FONT" and is_companion(obj)):
            text.data.body = ""
    # In lower case, because some writers add their own ending to any other.
    written = path.with_suffix(path.suffix.lower())
    try:
        call(writer, filepath=str(written), **settings | values)
    except FileError as error:
        check_room(path.parent)
        if written.suffix == ".blend":  # whose writer gives the cause of some earlier error
            raise OSError(errno.ENOSPC, "Blender could not finish it") from error
        raise
    counts = _counts()
    check_whole(written, counts["faces"], counts.pop("corners"))
    if writer == "export_scene.gltf":
        strip_gltf(written)
    written.replace(path)
    return counts


def files_in_use() -> list[Path]:
    """The pictures and libraries on disk that the open model reads."""
    images = [image for image in bpy.data.images if image.filepath and not image.packed_file]
    return [
        Path(bpy.path.abspath(each.filepath, library=each.library))
        for each in list[Any]([*images, *bpy.data.libraries])
    ]


def _counts() -> dict[str, int]:
    shown: list[Any] = [
        obj.data for obj in bpy.context.evaluated_depsgraph_get().objects if obj.type == "MESH"
    ]
    kinds = {"vertices": "vertices", "faces": "polygons", "corners": "loops"}
    return {name: sum(len(getattr(mesh, kind)) for mesh in shown) for name, kind in kinds.items()}


def _applying_loses_shape_keys() -> bool:
    keyed = [obj for obj in bpy.data.objects if getattr(obj.data, "shape_keys", None)]
    return any(modifier.type != "ARMATURE" for obj in keyed for modifier in obj.modifiers)


def _strip_packed_pictures() -> None:
    """A grid's assets must go back to it as they came."""
    for image in list[Any](bpy.data.images):
        if image.packed_file and not image.is_property_set("linkset"):
            strip_packed(image)
        for packed in image.packed_files:
            # Blender saves all of this field's memory, which may have held the start of a picture's file.
            path, packed.filepath = packed.filepath, " " * _PATH_BYTES
            packed.filepath = path


def _unpack_textures(folder: Path) -> None:
    trees = [material.node_tree for material in bpy.data.materials if material.node_tree]
    shown = {getattr(node, "image", None) for tree in trees for node in tree.nodes}
    taken: set[str] = set()
    for image in bpy.data.images:
        if image in shown and image.packed_file:
            ending, data = plain_file(image)
            file = folder / (unique_name(safe_stem(without_picture_ending(image.name)), taken) + ending)
            folder.mkdir(exist_ok=True)
            file.write_bytes(data)
            image.filepath_raw = str(file)
            image.unpack(method="REMOVE")
