"""A prim's stored particle system as the list that llLinkParticleSystem takes."""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from ..linkset.model import NO_ID
from . import rules
from .rules import Value

_SOURCE = struct.Struct("<IIB2H2B4HB6H16s16s")
_PARTICLE = struct.Struct("<IH12B")
_SIZE_BYTES = 4  # before each of those two, in a block that has glow or blending
_NEW_ANGLES = 0x2  # of the source's flags
_SCRIPTED, _AIMED, _GLOWING, _BLENDED = 0x7FF, 0xC0, 0x10000, 0x20000  # of the particles' flags


class Particles(NamedTuple):
    values: dict[str, Value]  # by their names in LSL, after PSYS_
    texture: str  # a UUID or empty, as is the target
    target: str


def read_particles(block: bytes) -> Particles | None:
    """None for a block that the viewer does not draw."""
    size = _SIZE_BYTES * (len(block) != _SOURCE.size + _PARTICLE.size)
    start = _SOURCE.size + 2 * size
    if len(block) < start + _PARTICLE.size or (size and block[:size] != struct.pack("<I", _SOURCE.size)):
        return None
    is_on, source_flags, pattern, life, _, inner, outer, *source = _SOURCE.unpack_from(block, size)
    rate, radius, slowest, fastest, count, *motion, texture, target = source
    flags, age, *looks = _PARTICLE.unpack_from(block, start)
    begin, end = ("ANGLE_BEGIN", "ANGLE_END") if source_flags & _NEW_ANGLES else ("INNERANGLE", "OUTERANGLE")
    values = {
        "PART_FLAGS": Value(str(flags & _SCRIPTED)),
        "PART_MAX_AGE": _amount([age], 256),
        "PART_START_COLOR": _amount(looks[0:3], 255),
        "PART_START_ALPHA": _amount(looks[3:4], 255),
        "PART_END_COLOR": _amount(looks[4:7], 255),
        "PART_END_ALPHA": _amount(looks[7:8], 255),
        "PART_START_SCALE": _amount(looks[8:10], 32),
        "PART_END_SCALE": _amount(looks[10:12], 32),
        "SRC_PATTERN": Value(str(pattern)),
        "SRC_MAX_AGE": _amount([life], 256),
        f"SRC_{begin}": _amount([inner], 32),
        f"SRC_{end}": _amount([outer], 32),
        "SRC_BURST_RATE": _amount([rate], 256),
        "SRC_BURST_RADIUS": _amount([radius], 256),
        "SRC_BURST_SPEED_MIN": _amount([slowest], 256),
        "SRC_BURST_SPEED_MAX": _amount([fastest], 256),
        "SRC_BURST_PART_COUNT": Value(str(count)),
        "SRC_OMEGA": _amount([each - 0x8000 for each in motion[:3]], 128),
        "SRC_ACCEL": _amount([each - 0x8000 for each in motion[3:]], 128),
    }
    rest = block[start + _PARTICLE.size :]
    if flags & _GLOWING and len(rest) >= 2:
        values |= {"PART_START_GLOW": _amount(rest[:1], 255), "PART_END_GLOW": _amount(rest[1:2], 255)}
        rest = rest[2:]
    if flags & _BLENDED and len(rest) >= 2:
        values |= {"PART_BLEND_FUNC_SOURCE": Value(str(rest[0])), "PART_BLEND_FUNC_DEST": Value(str(rest[1]))}
    return Particles(values, _key(texture), _key(target) if flags & _AIMED else "") if is_on else None


def particle_list(particles: Particles, names: Mapping[str, str], target_link: str | None) -> Value:
    """`names` gives the inventory name of each asset that will be uploaded."""
    values, items = dict(particles.values), []
    if particles.texture:
        values["SRC_TEXTURE"] = picture = rules.picture(particles.texture, names)
        if particles.texture in names:  # Second Life would look for a name in the emitting prim
            values["SRC_TEXTURE"] = Value(f"llGetInventoryKey({picture.text})", 2 * picture.memory)
            items.append(picture)
    if target_link:
        values["SRC_TARGET_KEY"] = Value(f"llGetLinkKey({target_link})", 4 * Value("").memory)
    lines = ",".join(f"\n        PSYS_{name}, {value.text}" for name, value in values.items())
    memory = sum(Value(name).memory + value.memory for name, value in values.items())
    return Value(f"[{lines}]", memory, tuple(items))


def _amount(counts: Sequence[int], steps: int) -> Value:
    """A simulator rounds down, so each is a hair more than its count of steps."""
    amounts = [count / steps + 1e-6 * bool(count % steps) for count in counts]
    return rules.vector(amounts) if len(amounts) > 1 else rules.number(amounts[0])


def _key(data: bytes) -> str:
    return str(UUID(bytes=data)).replace(NO_ID, "")
