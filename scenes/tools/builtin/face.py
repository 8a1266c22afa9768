"""The head of `builtin:humanoid-face`.

It is one grid, whose cells are skin, brow, eye or mouth. So no feature lies on another, where snapped vertices would make it flicker.
"""
from __future__ import annotations

from math import cos, pi, sin
from typing import NamedTuple

from .clip import spline
from .shapes import Shape, shaded
from .space import Vec, add, length, mirrored, sub

SKIN, HAIR, TRIM = "#e2a988", "#4a2c1c", "#f0ead8"
# For each letter of the grid, its mesh and its colour.
PAINTS = {".": ("skin", SKIN), "n": ("skin", shaded(SKIN, 0.88)), "l": ("skin", "#d48f76"),
          "b": ("hair", shaded(HAIR, 0.9)), "h": ("hair", shaded(HAIR, 0.8)), "k": ("eyes", "#241c20"), "w": ("eyes", "#fffcf4"),
          "i": ("eyes", "#202838"), "m": ("mouth", "#5a1c20"), "t": ("mouth", "#fffcf4"), "g": ("mouth", "#c8585c")}
# By height: the half width, and the z of the front and of the back.
PROFILE: list[tuple[float, Vec]] = [(1.535, (0.042, 0.088, -0.035)), (1.555, (0.068, 0.101, -0.06)), (1.59, (0.087, 0.108, -0.085)),
                                    (1.63, (0.096, 0.11, -0.1)), (1.7, (0.097, 0.109, -0.105)), (1.762, (0.083, 0.093, -0.09))]
SQUARENESS = 2.7  # the exponent of the face's cross-section
EYE_COLUMNS = (0, 0.018, 0.028, 0.044, 0.051, 0.058, 0.07, 0.087)
MOUTH_Y = 1.588


class Mouth(NamedTuple):
    """Sizes are in metres."""
    half_width: float = 0.032
    above: float = 0.0025
    below: float = 0.0035
    teeth: float = 0
    tongue: float = 0
    smile: float = 0.0055
    pout: float = 0
    brows: float = 0


VOWELS = {"aa": Mouth(0.031, 0.008, 0.029, 0.007, 0.01, 0.001, 0, 0.004), "ih": Mouth(0.034, 0.005, 0.013, 0.006, 0.003, 0.004),
          "ou": Mouth(0.013, 0.007, 0.013, 0, 0, -0.002, 0.011, 0.001), "ee": Mouth(0.041, 0.006, 0.012, 0.009, 0, 0.007, 0, 0.002),
          "oh": Mouth(0.021, 0.01, 0.024, 0.002, 0.007, -0.005, 0.006, 0.004)}
Row = tuple[list[Vec], str]


def row(columns: Vec, heights: Vec, paints: str, forward: Vec = (), drop: float = 0) -> Row:
    """The left half of a loop round the head, from the front, and the paints of the cells under it. `drop` lowers the jaw."""
    points: list[Vec] = []
    for index, x in enumerate(columns):
        y = heights[min(index, len(heights) - 1)]
        wide, front, back = spline(PROFILE, y, "straight")
        z = front * (1 - min(x / wide, 0.96) ** SQUARENESS) ** (1 / SQUARENESS) + (forward[index] if index < len(forward) else 0)
        points.append((x, y - drop * (1 - 0.6 * x / wide), z))
    return [*points, (wide, y, 0.005), (0.72 * wide, y, 0.75 * back), (0, y, back)], paints


def spread(half_width: float) -> Vec:
    return tuple(half_width * share for share in (0, 0.2, 0.36, 0.5, 0.64, 0.78, 0.9, 1))


def eye_rows(brows: float, shut: bool) -> list[Row]:
    def heights(millimetres: Vec, lift: float = 0) -> Vec:
        return tuple(1.6 + lift + height / 1000 for height in millimetres)

    lower_lid = (50, 54, 48, 45, 46, 48, 55, 55)
    lashes = (58, 58, 54, 51, 52, 54, 60, 60) if shut else (70, 68, 81, 85, 84, 82, 70, 70)
    upper_lid = lower_lid if shut else (66, 65, 77, 81, 80, 77, 64, 64)
    return [row(EYE_COLUMNS, heights((107, 106, 110, 112, 112, 110, 104, 104), brows), ".bbbbb..hh"),
            row(EYE_COLUMNS, heights((98, 98, 101, 103, 103, 102, 100, 98), brows), "........hh"),
            row(EYE_COLUMNS, heights(lashes), ".kkkkk..hh"),
            row(EYE_COLUMNS, heights(upper_lid), ".wiwiw..hh"),
            row(EYE_COLUMNS, heights(lower_lid if shut else (60, 61, 69, 71, 71, 69, 61, 61)), ".wiiiw..hh"),
            row(EYE_COLUMNS, heights(lower_lid), ".........h", (0.005,))]


def mouth_rows(mouth: Mouth) -> list[Row]:
    shares = (0, 0.35, 0.65, 0.88, 1)
    columns = (*(mouth.half_width * share for share in shares), 0.052, 0.065, 0.077)

    def line(height: float, paints: str, lip: float = 0) -> Row:
        heights = [MOUTH_Y + mouth.smile * share * share + height * (1 - 0.97 * share * share) ** 0.5 for share in shares]
        cheek = MOUTH_Y + 0.002 + height * 0.1
        return row(columns, (*heights, cheek), paints, (mouth.pout + lip,) * 4 + (0.7 * mouth.pout,))

    jaw = 0.55 * (mouth.below - Mouth().below)
    return [line(mouth.above, "ttt" + "m......"), line(mouth.above - mouth.teeth, "mmmm......"),
            line(mouth.tongue - mouth.below, "ggmm......"), line(-mouth.below, "lll......."),
            line(-mouth.below - 0.005, ".........."),
            row(spread(0.058), (1.556, 1.556, 1.557, 1.558, 1.559, 1.56), "..........", drop=jaw),
            row(spread(0.036), (1.535,), "..........", drop=jaw)]


def grid(mouth: Mouth, shut: bool = False) -> list[Row]:
    nose = (0, 0.013, 0.024, 0.04, 0.051, 0.06, 0.071, 0.085)
    return [row(spread(0.075), (1.762,), "........hh"), *eye_rows(mouth.brows - 0.002 * shut, shut),
            row(nose, (1.624, 1.62, 1.628, 1.63), "n........h", (0.021, 0.005)), row(nose, (1.613, 1.615, 1.614), "..........", (0.003,)),
            *mouth_rows(mouth)]


def loops(rows: list[Row]) -> list[list[Vec]]:
    """Each whole loop, and a last one inside the neck."""
    halves = [points for points, _ in rows]
    last = len(halves[0]) - 1
    halves.append([(0.02 * sin(pi * index / last), 1.535, -0.005 + 0.02 * cos(pi * index / last)) for index in range(last + 1)])
    return [half + [mirrored(point) for point in half[-2:0:-1]] for half in halves]


def add_hair(shape: Shape) -> None:
    """A cap with a parted fringe. Its corners run from the front round by the left."""
    edge = (1.722, 1.742, 1.752, 1.722, 1.648, 1.672, 1.64, 1.595, 1.578, 1.574, 1.578, 1.595, 1.64, 1.672, 1.648, 1.708, 1.716, 1.732)
    angles = (0, 12, 26, 52, 76, 92, 110, 132, 156, 180, 204, 228, 250, 268, 284, 308, 330, 346)

    def ring(heights: Vec, size: float, grow: float | None = None) -> list[Vec]:
        points: list[Vec] = []
        for angle, y in zip(angles, heights):
            across, ahead = sin(angle * pi / 180), cos(angle * pi / 180)
            radius = size / (abs(across) ** SQUARENESS + abs(ahead) ** SQUARENESS) ** (1 / SQUARENESS)
            wide, front, back = (0.107, 0.122, -0.118) if grow is None else add(spline(PROFILE, y, "straight"), (grow, grow, -grow))
            points.append((wide * radius * across, y, (front if ahead > 0 else -back) * radius * ahead))
        return points

    crown = tuple(max(y + 0.012, 1.74 + 0.016 * cos(angle * pi / 180)) for angle, y in zip(angles, edge))
    middle = tuple((y + top) / 2 for y, top in zip(edge, crown))
    rings = [ring((1.792,) * len(edge), 0.42), ring((1.778,) * len(edge), 0.8), ring(crown, 0.98), ring(middle, 1, 0.014), ring(edge, 1, 0.011),
             ring(edge, 1, -0.012)]
    tones = (1.25, 1.15, 1, 0.95, 0.7)
    first = shape.loft(rings, lambda band, side: ("hair", shaded(HAIR, tones[band] * (1.08 if side % 3 == 0 else 1))))
    shape.face(first[0], "hair", shaded(HAIR, 1.25))


def add_ears(shape: Shape) -> None:
    rim: list[Vec] = [(0.09, 1.664, 0.012), (0.112, 1.672, -0.008), (0.114, 1.648, -0.014), (0.102, 1.622, -0.002), (0.088, 1.624, 0.012)]
    for side in (1, -1):
        corners = [shape.vertex((side * x, y, z)) for x, y, z in rim[::side]]
        front, back = shape.vertex((side * 0.098, 1.646, 0.002)), shape.vertex((side * 0.085, 1.646, -0.022))
        for a, b in zip(corners, corners[1:] + corners[:1]):
            shape.face([b, a, front], "skin", shaded(SKIN, 0.95))
            shape.face([a, b, back], "skin", SKIN)


def add_neck(shape: Shape) -> None:
    """The neck, and a collar that meets the top of the shirt."""
    def ring(wide: float, deep: float, y: float, z: float) -> list[Vec]:
        corner = 2 ** 0.5 - 1
        half = [(corner, 1), (1, corner), (1, -corner), (corner, -1)]
        return [(wide * across, y, z + deep * ahead) for across, ahead in half + [(-across, ahead) for across, ahead in half[::-1]]]

    rings = [ring(0.042, 0.04, 1.6, 0), ring(0.046, 0.047, 1.53, -0.005), ring(0.055, 0.055, 1.465, -0.01)]
    shape.loft(rings, lambda *_: ("neck", shaded(SKIN, 0.9)))
    rings = [ring(0.03, 0.03, 1.49, -0.01), ring(0.066, 0.064, 1.497, -0.012), ring(0.095, 0.085, 1.475, -0.01)]
    shape.loft(rings, lambda band, side: ("throat", shaded(SKIN, 0.9)) if band == 0 or side == 7 else ("trim", TRIM))


def model() -> dict[str, object]:
    shape, rows = Shape(), grid(Mouth())
    rest = loops(rows)
    shape.loft(rest, lambda band, side: PAINTS[(rows[band][1] + rows[band][1][::-1])[side]])
    add_hair(shape)
    add_ears(shape)
    add_neck(shape)
    morphs = {}
    for name, moved in {**{name: grid(mouth) for name, mouth in VOWELS.items()}, "blink": grid(Mouth(), shut=True)}.items():
        offsets = (sub(b, a) for before, after in zip(rest, loops(moved)) for a, b in zip(before, after))
        morphs[name] = {str(index): offset for index, offset in enumerate(offsets) if length(offset) > 1e-4}
    # A mesh's `color` is what its faces' colours are shades of, for an actor's `colors` to replace.
    fields: dict[str, dict[str, object]] = {
        "skin": {"bone": "head", "color": SKIN, "shading": "smooth"}, "hair": {"bone": "head", "color": HAIR}, "eyes": {"bone": "head"},
        "mouth": {"bone": "head"}, "neck": {"bone": "neck", "color": SKIN}, "throat": {"bone": "chest", "color": SKIN},
        "trim": {"bone": "chest", "color": TRIM}}
    return {**shape.model(fields), "morphs": morphs}
