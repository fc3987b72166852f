"""Small paintings, drawn by program, for the gallery and the benchmark."""

import math

from PIL import Image, ImageDraw

_SIDE = 1000  # drawn large and scaled down, which anti-aliases them


def _stroke(pen: ImageDraw.ImageDraw, points: list[tuple[float, float]], width: float, color: str) -> None:
    pen.line(points, color, int(width), joint="curve")
    for x, y in points:
        _dot(pen, x, y, width / 2, color)


def _dot(pen: ImageDraw.ImageDraw, x: float, y: float, radius: float, color: str) -> None:
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), color)


def _ring(radii: list[float], start: float, step: float) -> list[tuple[float, float]]:
    angles = (math.radians(start + step * index) for index in range(len(radii)))
    return [(500 + r * math.sin(a), 510 - r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


def _star(pen: ImageDraw.ImageDraw) -> None:
    pen.polygon(_ring([470, 210] * 5, 0, 36), "#f6b72b")
    for x in (430, 570):
        _dot(pen, x, 460, 26, "#402010")
    pen.arc((410, 460, 590, 610), 20, 160, "#a03020", 20)


def _horseshoe(pen: ImageDraw.ImageDraw) -> None:
    _stroke(pen, _ring([340] * 57, 40, 5), 190, "#6f8fb5")
    for x, y in _ring([340] * 8, 54, 36):
        _dot(pen, x, y, 24, "#203048")


def _figure(pen: ImageDraw.ImageDraw) -> None:
    for limb in ([(150, 330), (400, 400), (600, 400), (860, 470)], [(330, 900), (500, 540), (670, 900)]):
        _stroke(pen, limb, 140, "#b9722f")
    _stroke(pen, [(500, 440), (500, 560)], 270, "#b9722f")
    _dot(pen, 500, 190, 145, "#b9722f")
    for x, y in ((450, 160), (550, 160)):
        _dot(pen, x, y, 22, "white")
    pen.arc((430, 150, 570, 265), 25, 155, "white", 16)
    for y, color in ((410, "#d22"), (500, "#2a4"), (590, "#d22")):
        _dot(pen, 500, y, 28, color)


def _fish(pen: ImageDraw.ImageDraw) -> None:
    pen.polygon([(650, 500), (950, 290), (880, 500), (950, 710)], "#e2502a")
    pen.ellipse((50, 260, 760, 740), "#f58a2e")
    for x in (330, 480):
        pen.arc((x - 150, 290, x + 90, 710), -65, 65, "white", 40)
    _dot(pen, 200, 440, 44, "white")
    _dot(pen, 194, 440, 22, "black")


PAINTERS = {"star": _star, "horseshoe": _horseshoe, "figure": _figure, "fish": _fish}


def paint(name: str, side: int = 400, background: str = "#00000000") -> Image.Image:
    picture = Image.new("RGBA", (_SIDE, _SIDE), background)
    PAINTERS[name](ImageDraw.Draw(picture))
    return picture.resize((side, side), Image.Resampling.LANCZOS)
