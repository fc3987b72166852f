"""How a file with no header held its samples, so that it can be written back the same way."""

from typing import NamedTuple


class Layout(NamedTuple):
    samples: str  # CHANNELS (Second Life's 13 bytes), 16_BIT (Unity's and Unreal's), 8_BIT or FLOAT
    is_big_endian: bool = False
    is_flipped: bool = False  # its rows ran the other way from what is usual for such samples
    parcels: str = ""  # of `region.packed_parcels`
