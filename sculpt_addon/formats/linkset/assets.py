"""The assets that go with an export: the files that were imported, and pictures from Blender."""

from collections.abc import Iterable, Iterator

from ...errors import naming
from ..files import safe_stem
from . import kept
from .groups import Groups
from .materials import file_ending
from .model import Asset, Build
from .textures import as_jpeg2000

File = tuple[str, bytes]  # a member of an archive


class Assets:
    def __init__(self, build: Build, groups: Groups) -> None:
        self._shapes = build.shape_assets()
        self._made = groups.reader.build.assets | build.assets
        self._kept, self._materials = groups.kept, groups.reader.build.materials | groups.materials.new

    def __contains__(self, key: str) -> bool:
        return key in self._kept or key in self._made

    def data(self, key: str) -> bytes:
        if key not in self._kept:
            return self._materials.get(key) or _encoded(self._made[key], key in self._shapes)
        return kept.read(*self._kept[key])

    def needed_files(self, users: Iterable[bytes], written: Iterable[str]) -> Iterator[File]:
        """What the files `users` need, less the assets that are among the names `written`."""
        names = {key: f"assets/{key}_{_ending(asset)}" for key, asset in self._made.items()}
        names |= {key: f"assets/{key}_{file_ending(data)}" for key, data in self._materials.items()}
        names |= {key: f"assets/{name.rpartition('/')[2]}" for key, (_, name) in self._kept.items()}
        for key in sorted(kept.needed(users, names, self.data) - {*map(kept.asset_id, written)}):
            if data := self.data(key):  # real archives have empty assets
                yield names[key], data


def _ending(asset: Asset) -> str:
    return "mesh.llmesh" if asset.is_mesh else "texture.jp2"


def _encoded(asset: Asset, lossless: bool) -> bytes:
    with naming(asset.name):
        return asset.data if asset.is_mesh else as_jpeg2000(asset.data, lossless)


def ascii_stem(name: str) -> str:
    """OpenSimulator reads the names in a tar file as ASCII."""
    return safe_stem(name.encode("ascii", "replace").decode()[:40])
