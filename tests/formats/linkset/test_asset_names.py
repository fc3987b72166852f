import pytest

from sculpt_addon.formats.linkset.readers import read_build
from tests.linkset_files import CONTROL, TEXTURE, group, part, tar

FIELDS = f"<AssetID><UUID>{TEXTURE}</UUID></AssetID><Name>{{}}</Name>"


def holder(name, kind=0):
    item = f"<TaskInventoryItem>{FIELDS.format(name)}<Type>{kind}</Type></TaskInventoryItem>"
    return group(part().replace("<Shape>", f"<TaskInventory>{item}</TaskInventory><Shape>"))


@pytest.mark.parametrize(
    ("member", "text", "name"),
    [
        ("objects/a.xml", holder(" .Old Brick"), "Old Brick"),
        ("objects/a.xml", holder("A script", 10), ""),
        (
            "inventory/Oak__1.xml",
            f"<InventoryItem>{FIELDS.format('Oak')}<AssetType>0</AssetType></InventoryItem>",
            "Oak",
        ),
        (
            "assets.xml",
            f"<assets><asset><filename>{TEXTURE}_texture.jp2</filename><name>Tin</name></asset></assets>",
            "Tin",
        ),
        ("assets.xml", "<assets><asset>", ""),
    ],
)
def test_a_texture_is_named_as_the_archive_names_it(tmp_path, member, text, name):
    members = {member: text, "archive.xml": CONTROL.format(""), f"assets/{TEXTURE}_texture.jp2": b"picture"}
    (tmp_path / "in.oar").write_bytes(tar(members))
    assert read_build(tmp_path / "in.oar").assets[TEXTURE].name == name
