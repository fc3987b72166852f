"""An archive files its textures by id. Their names are in the items that stand for them."""

from xml.etree.ElementTree import Element

from .documents import id_in, plain_text
from .model import Build

_TEXTURE_TYPE = "0"
_UNNAMED = ("", "new texture", "texture")


class AssetNames:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def read(self, root: Element) -> None:
        """An inventory item, objects with their contents, or the list of assets in an old archive."""
        if root.tag == "assets":
            for asset in root:
                self._note((asset.findtext("filename") or "")[:36].lower(), asset.findtext("name"))
        for item in [root] if root.tag == "InventoryItem" else root.iter("TaskInventoryItem"):
            if (item.findtext("AssetType") or item.findtext("Type") or "").strip() == _TEXTURE_TYPE:
                self._note(id_in(item, "AssetID"), item.findtext("Name"))

    def give_to(self, build: Build) -> None:
        for key in self._names.keys() & build.assets.keys():
            build.assets[key] = build.assets[key]._replace(name=self._names[key])

    def _note(self, key: str, name: str | None) -> None:
        """Blender would hide a name that starts with a dot."""
        if (name := plain_text((name or "")[:200]).strip().lstrip(".")).casefold() not in _UNNAMED:
            self._names.setdefault(key, name)
