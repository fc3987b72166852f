"""The viewer's formulas for how a build looks, written plainly. They share no code with the add-on."""

import math

import numpy as np
from mathutils import Quaternion, Vector


def placed(uv, repeats=(1, 1), offset=(0, 0), rotation=0):
    u, v = uv[0] - 0.5, uv[1] - 0.5
    u, v = u * math.cos(rotation) + v * math.sin(rotation), v * math.cos(rotation) - u * math.sin(rotation)
    return u * repeats[0] + offset[0] + 0.5, v * repeats[1] + offset[1] + 0.5


def placed_in_pbr(uv, repeats=(1, 1), offset=(0, 0), rotation=0):
    u, v = uv[0] * repeats[0], (1 - uv[1]) * repeats[1]
    u, v = u * math.cos(rotation) + v * math.sin(rotation), v * math.cos(rotation) - u * math.sin(rotation)
    return u + offset[0], 1 - (v + offset[1])


def animated(placing, seconds, kind, loop, reverse, ping_pong, smooth, columns, rows, start, length, rate):
    """The face's repeats, offset and rotation after so many seconds."""
    count = length or max(1, columns * rows)
    period = count
    if ping_pong:
        period = max(2 * count if smooth else 2 * count - 2 if loop else 2 * count - 1, 1)
    c = math.fmod(seconds * rate, period) if loop else min(seconds * rate, period - 1)
    if not smooth:
        c = min(math.floor(c + 0.01), period - 1)
    if ping_pong and c >= count:
        c = 2 * count - c - (0 if smooth else 2)
    if reverse:
        c = count - c - (0 if smooth else 1)
    c = c + start if smooth else math.floor(c + start + 0.5)
    if kind != "FRAMES":
        return placing | ({"rotation": c} if kind == "ROTATE" else {"repeats": (c, c)})
    if not (columns and rows):
        return placing | {"offset": (c, 0)}
    offset = (math.fmod(c, columns) + 0.5) / columns - 0.5, 0.5 - (math.trunc(c / columns) + 0.5) / rows
    return placing | {"repeats": (1 / columns, 1 / rows), "offset": offset}


def lit(distance, radius, falloff):
    """What a light of intensity 1 makes of a white matte face that looks at it."""
    return 2 * (max(0, 1 - distance / (1.5 * radius)) / (1 + falloff / 2)) ** 2


def hanging_rings(centre, turn, length, softness, gravity, tension, force=(0, 0, 0)):
    """The place and the turn of each of a flexible prim's nine rings, at rest."""
    count = 2**softness
    step, k = length / count, min(0.1 * tension * (1 - 0.85**0.5), 0.99)
    directions, turns = [turn @ Vector((0, 0, 1))], [turn]
    places, frames = [Vector(centre) - directions[0] * length / 2], [turn]
    for i in range(1, count + 1):
        aim = k * directions[max(i - 2, 0)] + (1 - k) / 60 * (Vector(force) - Vector((0, 0, gravity)))
        axis = directions[-1].cross(aim)
        angle = math.atan2(axis.length, directions[-1].dot(aim))
        bend = Quaternion(axis.normalized(), min(angle, math.atan(2 * step)))
        directions.append(bend @ directions[-1])
        places.append(places[-1] + step * directions[-1])
        turns.append(bend @ turns[-1])
        if i > 1:
            frames[-1] = Quaternion(axis.normalized(), angle / 2) @ frames[-1]
        frames.append(turns[-1])
    points = np.array(places)
    slopes = np.gradient(points, axis=0)
    for ring in range(9):
        i = min(ring * count // 8, count - 1)
        t = ring * count / 8 - i
        weights = 2 * t**3 - 3 * t**2 + 1, t**3 - 2 * t**2 + t, 3 * t**2 - 2 * t**3, t**3 - t**2
        yield (
            np.dot(weights, [points[i], slopes[i], points[i + 1], slopes[i + 1]]),
            frames[i].slerp(frames[i + 1], t),
        )
