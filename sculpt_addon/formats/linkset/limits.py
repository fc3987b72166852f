"""What a file may hold. Each limit is checked before the memory is spent."""

from ...errors import LimitError

MAX_PRIMS = 200_000
MAX_MEMBERS = 250_000  # files in an archive
MAX_MEMBER_BYTES = 64 << 20  # one file in an archive
MAX_FILE_BYTES = 256 << 20  # an XML file, or an unpacked backup
MAX_TEXT_BYTES = 256 << 20  # what is kept of the object XML: names, face settings, inline sculpt maps
MAX_ASSET_BYTES = 4 << 30  # an archive, and all its textures, meshes and sounds
MAX_TERRAIN_BYTES = 4 * 4096 * 4096  # of all regions together
MAX_MESH_BYTES = 32 << 20  # one level of a mesh asset, unpacked
MAX_TAGS = 10_000_000  # in one XML document; a prim takes 300 to 500
MAX_DEPTH = 64  # of XML elements; real files reach 12
MAX_VALUES = 5_000_000  # in one backup; a prim takes about 200

# Past the allowance, an archive that unpacks to more than this many times its size is a bomb.
# Object XML shrinks about 30 times, and textures and meshes hardly at all.
ALLOWANCE_BYTES = 128 << 20
MAX_RATIO = 400
MAX_ASSET_RATIO = 10
MAX_MESH_RATIO = 50
MAX_BACKUP_RATIO = 100


def check_prims(count: int) -> None:
    if count > MAX_PRIMS:
        raise LimitError(f"it holds more prims than the limit of {MAX_PRIMS:,}. Save the build in parts")
