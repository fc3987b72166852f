"""One prim as the rules of a parameter list."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...geometry.prim.face_settings import BUMPS, SHINY, FaceSettings, TextureMap
from ...geometry.prim.roles import face_roles
from ...geometry.prim.tab import shape_of
from ...geometry.prim.volume import HOLES, Volume
from ..linkset.face_fields import mode_of, prim_animation
from ..linkset.model import BLANK, NO_ID, PLANT_CODES, Part, Sculpt
from .constants import ANIMATION_BITS, TEXTURE_ANIM, TEXTURES

# Generous sizes under Mono: the code that makes and boxes a value, and the list cell that then holds it.
_SCALAR_BYTES, _COMPONENT_BYTES, _CHARACTER_BYTES = 24, 12, 2
_MOST_TEXT_BYTES = 254
_MATERIAL_RULES = ("PRIM_ALPHA_MODE", "PRIM_NORMAL", "PRIM_SPECULAR")
_KEY_NAMES = {key: name for name, key in TEXTURES.items()} | {NO_ID: "TEXTURE_BLANK"}


class Value(NamedTuple):
    text: str
    memory: int = _SCALAR_BYTES
    items: tuple["Value", ...] = ()  # the inventory names in it, if it is a list


Rule = tuple[Value, ...]  # what has no rule in LSL begins with the name of its function
PHANTOM = Value("PRIM_PHANTOM"), Value("TRUE")


def number(value: float) -> Value:
    """Always a float, since LSL refuses an integer where a rule wants one."""
    text = f"{round(value, 7) + 0.0:.7f}".rstrip("0")
    return Value(text + "0" * text.endswith("."))


def vector(values: Sequence[float]) -> Value:
    """A pair gets a zero for z, and four values make a rotation."""
    padded = [*values, 0.0] if len(values) == 2 else values
    text = ", ".join(number(value).text for value in padded)
    return Value(f"<{text}>", _SCALAR_BYTES + _COMPONENT_BYTES * len(padded))


def string(text: str) -> Value:
    """A literal on one line. LSL has no escapes for control characters, so they become spaces."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    escaped = plain.replace("\\", "\\\\").replace('"', '\\"')
    return Value(f'"{escaped}"', 2 * _SCALAR_BYTES + _CHARACTER_BYTES * len(plain.encode("utf-16")) // 2)


def rule(*values: Value | str) -> Rule:
    return tuple(Value(value) if isinstance(value, str) else value for value in values)


def is_scriptable(part: Part) -> bool:
    """False for an uploaded mesh or a plant, which no script can make."""
    return part.extras.pcode not in PLANT_CODES and (part.sculpt is None or bool(part.sculpt.stitching))


def shown_faces(part: Part) -> list[FaceSettings]:
    count = len(face_roles(part.volume if is_scriptable(part) else Volume()))
    return [*part.faces, *[FaceSettings()] * count][: 1 if part.sculpt and is_scriptable(part) else count]


def shape_rules(part: Part, names: Mapping[str, str]) -> Iterator[Rule]:
    """`names` gives the inventory name of each asset that will be uploaded."""
    if part.sculpt and is_scriptable(part):
        yield _sculpt_rule(part.sculpt, names)
    else:
        volume = part.volume if is_scriptable(part) else Volume()
        yield _type_rule(volume)
        if not volume.is_round:  # after the type, which can reset it
            yield rule("PRIM_SLICE", vector((volume.path_begin, volume.path_end)))
    yield rule("PRIM_SIZE", vector(part.size))
    if flexi := part.flexi:
        amounts = map(number, (flexi.gravity, flexi.drag, flexi.wind, flexi.tension))
        yield rule("PRIM_FLEXIBLE", "TRUE", str(flexi.softness), *amounts, vector(flexi.force))
    yield rule("PRIM_NAME", string(part.name[:63]))
    if part.description:
        yield rule("PRIM_DESC", string(part.description[:127]))


def physics_rules(parts: Sequence[Part]) -> list[list[Rule]]:
    """For each of a linkset's parts. Phantom is for all or none, so a lone phantom child gets no shape."""
    lists: list[list[Rule]] = []
    is_phantom = all(part.phantom for part in parts)
    for part in parts:
        if lists and (part.physics_shape == "NONE" or (part.phantom and not (is_phantom or part.flexi))):
            lists.append([physics_shape("NONE")])
        else:
            lists.append([physics_shape("CONVEX")] * (part.physics_shape == "CONVEX" and is_scriptable(part)))
    lists[0] += [PHANTOM] * is_phantom
    return lists


def physics_shape(name: str) -> Rule:
    return rule("PRIM_PHYSICS_SHAPE_TYPE", f"PRIM_PHYSICS_SHAPE_{name}")


def effect_rules(part: Part, names: Mapping[str, str]) -> Iterator[Rule]:
    if light := part.light:
        yield rule("PRIM_POINT_LIGHT", "TRUE", vector(light.color), *map(number, light[1:]))
    if projector := part.projector:
        yield rule(
            "PRIM_PROJECTOR", picture(projector.texture_id or BLANK, names), *map(number, projector[1:4])
        )
    if text := part.hover_text:
        lines = [*map(string, text.text.encode()[:_MOST_TEXT_BYTES].decode(errors="ignore").split("\n"))]
        literal = '"' + "\\n".join(line.text[1:-1] for line in lines) + '"'
        words = Value(literal, sum(line.memory for line in lines))
        yield rule("PRIM_TEXT", words, vector(text.color), number(text.alpha))
    if part.spin and (rate := math.hypot(*part.spin.velocity)):
        yield rule(
            "PRIM_OMEGA", vector([each / rate for each in part.spin.velocity]), number(rate), number(1)
        )
    face, animation = prim_animation(shown_faces(part))
    if animation:
        mode = " | ".join(name for name, bit in ANIMATION_BITS.items() if mode_of(animation) & bit)
        counts = (str(int(count)) for count in (animation.columns, animation.rows))
        yield rule(
            TEXTURE_ANIM, mode, "ALL_SIDES" if face < 0 else str(face), *counts, *map(number, animation[-3:])
        )


def _type_rule(volume: Volume) -> Rule:
    shape = shape_of(volume)
    hole = next((name for name, code in HOLES.items() if code == volume.hole), "DEFAULT")
    profile = vector((volume.profile_begin, volume.profile_end))
    scale, shear = vector((volume.scale_x, volume.scale_y)), vector((volume.shear_x, volume.shear_y))
    if not volume.is_round:
        rest = [scale, shear]
    elif shape == "SPHERE":
        rest = [profile]
    else:
        amounts = volume.revolutions, volume.radius_offset, volume.skew
        rest = [scale, shear, profile, vector((volume.taper_x, volume.taper_y)), *map(number, amounts)]
    cut = vector((volume.path_begin, volume.path_end)) if volume.is_round else profile
    twist = vector((volume.twist_begin, volume.twist_end))
    return rule(
        "PRIM_TYPE", f"PRIM_TYPE_{shape}", f"PRIM_HOLE_{hole}", cut, number(volume.hollow), twist, *rest
    )


def _sculpt_rule(sculpt: Sculpt, names: Mapping[str, str]) -> Rule:
    flags = [f"PRIM_SCULPT_TYPE_{sculpt.stitching}"]
    flags += ["PRIM_SCULPT_FLAG_MIRROR"] * sculpt.mirror + ["PRIM_SCULPT_FLAG_INVERT"] * sculpt.invert
    return rule("PRIM_TYPE", "PRIM_TYPE_SCULPT", picture(sculpt.asset, names), " | ".join(flags))


def picture(asset: str, names: Mapping[str, str]) -> Value:
    literal = string(names.get(asset, asset))
    return literal._replace(text=_KEY_NAMES.get(asset, literal.text))


def placing(record: FaceSettings | TextureMap) -> Rule:
    offset = [shift if abs(shift) <= 1 else shift - round(shift) for shift in record.offset]
    return vector(record.repeats), vector(offset), number(record.rotation)


def _map_values(each: TextureMap | None, names: Mapping[str, str]) -> Rule:
    if each and each.texture_id:
        return picture(each.texture_id, names), *placing(each)
    return rule("NULL_KEY", *placing(TextureMap()))


def face_rules(part: Part, names: Mapping[str, str]) -> Iterator[list[Rule]]:
    """For each kind of setting, its commonest value for ALL_SIDES and then the faces that differ."""
    kinds: dict[str, Callable[[FaceSettings], Rule]] = {
        "PRIM_TEXTURE": lambda face: rule(picture(face.texture_id or BLANK, names), *placing(face)),
        "PRIM_TEXGEN": lambda face: rule(f"PRIM_TEXGEN_{face.mapping}"),
        "PRIM_COLOR": lambda face: rule(vector(face.color), number(face.alpha)),
        "PRIM_BUMP_SHINY": lambda face: rule(
            f"PRIM_SHINY_{SHINY[face.shiny]}",
            f"PRIM_BUMP_{BUMPS[face.bump]}" if face.bump < len(BUMPS) else str(face.bump),
        ),
        "PRIM_FULLBRIGHT": lambda face: rule("TRUE" if face.fullbright else "FALSE"),
        "PRIM_GLOW": lambda face: rule(number(face.glow)),
        "PRIM_ALPHA_MODE": lambda face: rule(f"PRIM_ALPHA_MODE_{face.alpha_mode}", str(face.alpha_cutoff)),
        "PRIM_NORMAL": lambda face: _map_values(face.normal, names),
        "PRIM_SPECULAR": lambda face: rule(
            *_map_values(face.specular, names),
            vector(face.specular_color),
            str(face.gloss),
            str(face.environment),
        ),
    }
    faces = shown_faces(part)
    for name, values_of in kinds.items():
        values = list(map(values_of, faces))
        if name in _MATERIAL_RULES and set(values) == {values_of(FaceSettings())}:
            yield []  # as on a new box
            continue
        usual = Counter(values).most_common(1)[0][0]
        if name == "PRIM_FULLBRIGHT" and rule("FALSE") in values:
            usual = rule("FALSE")  # OpenSimulator cannot turn it off for one face once it is on for all
        others = [rule(name, str(face), *own) for face, own in enumerate(values) if own != usual]
        yield [rule(name, "ALL_SIDES", *usual), *others]
