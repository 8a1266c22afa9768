"""The built-in props. Each stands on the floor at its middle, and faces +Z."""
from __future__ import annotations

from math import cos, pi, sin
from random import Random

from .shapes import Shape, shaded
from .space import ZERO, Vec, add

Model = dict[str, object]

OAK, WALNUT, PINE, BRASS, LINEN = "#b07a48", "#7a4c2c", "#c89c60", "#d0a848", "#f0ead8"


def box(size: Vec, at: Vec, colour: str, **fields: object) -> Model:
    return {"box": size, "at": at, "color": colour, **fields}


def lathe(shape: Shape, mesh: str, sides: int, rows: list[tuple[float, float, str]], at: Vec = ZERO) -> None:
    """Each row, from the top, is a radius, a height and the colour below it. The ends are closed."""
    rings = [[add(at, (radius * sin(2 * pi * (side + 0.5) / sides), y, radius * cos(2 * pi * (side + 0.5) / sides))) for side in range(sides)]
             for radius, y, _ in rows]
    loops = shape.loft(rings, lambda band, _: (mesh, rows[band][2]))
    shape.face(loops[0], mesh, rows[0][2])
    shape.face(loops[-1][::-1], mesh, rows[-1][2])


def chair() -> Model:
    return {"parts": [
        box((0.46, 0.04, 0.44), (0, 0.43, 0), OAK), box((0.38, 0.05, 0.36), (0, 0.385, 0), shaded(WALNUT, 0.85)),
        box((0.034, 0.41, 0.034), (0.195, 0.205, 0.185), WALNUT, taper=1.4, mirror=True),
        box((0.036, 0.45, 0.036), (0.195, 0.225, -0.202), WALNUT, taper=1.2, mirror=True),
        box((0.043, 0.44, 0.036), (0.195, 0.665, -0.221), WALNUT, rotation=(-5, 0, 0), mirror=True),
        box((0.022, 0.026, 0.36), (0.195, 0.17, -0.008), WALNUT, mirror=True), box((0.37, 0.026, 0.022), (0, 0.17, 0), WALNUT),
        box((0.47, 0.095, 0.05), (0, 0.865, -0.239), OAK, rotation=(-5, 0, 0), taper=(0.92, 0.8)),
        box((0.35, 0.04, 0.024), (0, 0.56, -0.212), OAK, rotation=(-5, 0, 0)),
        *(box((0.05, 0.25, 0.016), (x, 0.7, -0.224), shaded(OAK, 0.92), rotation=(-5, 0, 0)) for x in (-0.1, 0, 0.1))]}


def table() -> Model:
    planks = [box((1.2, 0.04, 0.16), (0, 0.73, 0.16 * index - 0.32), shaded(OAK, tone)) for index, tone in enumerate((1, 1.07, 0.96, 1.04, 0.98))]
    return {"parts": [*planks, box((1.04, 0.05, 0.64), (0, 0.685, 0), shaded(WALNUT, 0.9)),
                      *(part for z in (-0.31, 0.31) for part in (
                          box((0.045, 0.58, 0.045), (0.51, 0.29, z), WALNUT, taper=1.55, mirror=True),
                          box((0.08, 0.13, 0.08), (0.51, 0.645, z), WALNUT, mirror=True)))]}


def bed() -> Model:
    blanket = "#4868a0"
    stripes = ((-0.42, -0.22, LINEN), (-0.22, 0.56, blanket), (0.56, 0.62, LINEN), (0.62, 0.74, "#c8503c"), (0.74, 0.8, LINEN), (0.8, 0.98, blanket))
    return {"parts": [
        box((0.98, 0.12, 1.98), (0, 0.22, 0), WALNUT), box((0.94, 0.2, 0.56), (0, 0.38, -0.7), shaded(LINEN, 0.92), taper=(0.96, 1)),
        *(box((1.03, 0.22, end - start), (0, 0.39, (start + end) / 2), colour, taper=(0.9, 1)) for start, end, colour in stripes),
        box((0.62, 0.04, 0.36), (0, 0.5, -0.74), LINEN, taper=1.08), box((0.67, 0.055, 0.39), (0, 0.5475, -0.74), "#fffcf4", taper=0.76),
        box((0.94, 0.56, 0.04), (0, 0.54, -1.01), OAK), box((0.94, 0.09, 0.04), (0, 0.865, -1.01), OAK, taper=(0.5, 1)),
        box((0.94, 0.32, 0.04), (0, 0.36, 1.01), OAK),
        *(part for z, high in ((-1.01, 0.88), (1.01, 0.56)) for part in (
            box((0.07, high, 0.07), (0.5, high / 2, z), WALNUT, mirror=True),
            {"sphere": 0.045, "sides": 6, "at": (0.5, high + 0.035, z), "color": WALNUT, "mirror": True}))]}


def door() -> Model:
    """Its hinge is the Y axis, and the leaf lies along +X."""
    parts = [box((0.12, 2.04, 0.05), (x, 1.02, 0), OAK) for x in (0.06, 0.84)]
    parts += [box((0.66, high, 0.05), (0.45, y, 0), shaded(OAK, 1.05)) for y, high in ((0.11, 0.22), (0.92, 0.16), (1.97, 0.14))]
    for y, high in ((0.53, 0.62), (1.45, 0.9)):
        parts.append(box((0.1, high, 0.05), (0.45, y, 0), OAK))
        for x in (0.26, 0.64):
            for side in (1, -1):
                # A raised panel is a dark bevel with a lighter field.
                taper = (0.2 / 0.28, (high - 0.08) / high)
                parts.append(box((0.28, 0.012, high), (x, y, side * 0.006), WALNUT, rotation=(side * 90, 0, 0), taper=taper))
                parts.append(box((0.2, 0.012, high - 0.08), (x, y, side * 0.018), shaded(OAK, 0.94), rotation=(side * 90, 0, 0)))
    parts.append({"cylinder": (0.013, 0.12), "sides": 6, "at": (0.835, 1, 0), "rotation": (90, 0, 0), "color": BRASS})
    parts += [{"sphere": (0.065, 0.065, 0.05), "sides": 8, "at": (0.835, 1, z), "color": BRASS} for z in (-0.07, 0.07)]
    return {"parts": parts}


def crate() -> Model:
    frame = shaded(PINE, 0.76)
    parts = [box((0.54, 0.125, 0.54), (0, 0.1125 + 0.125 * index, 0), shaded(PINE, tone)) for index, tone in enumerate((0.94, 1.04, 0.92, 1))]
    parts += [box((0.115, 0.05, 0.46), (0.115 * index - 0.1725, 0.575, 0), shaded(PINE, tone)) for index, tone in enumerate((1, 0.92, 1.04, 0.95))]
    for side in (1, -1):
        parts.append(box((0.07, 0.6, 0.07), (0.265, 0.3, side * 0.265), frame, mirror=True))
        y = 0.3 + side * 0.265
        parts.append(box((0.07, 0.07, 0.46), (0.265, y, 0), shaded(frame, 1.08), mirror=True))
        parts += [box((0.46, 0.07, 0.07), (0, y, z), shaded(frame, 1.08)) for z in (-0.265, 0.265)]
        parts.append(box((0.66, 0.07, 0.024), (0, 0.3, side * 0.28), frame, rotation=(0, 0, side * 45)))
        parts.append(box((0.024, 0.07, 0.66), (side * 0.28, 0.3, 0), frame, rotation=(side * 45, 0, 0)))
    return {"parts": parts}


def lamp() -> Model:
    shape = Shape()
    lathe(shape, "stand", 8, [(0.014, 1.32, WALNUT), (0.016, 0.86, BRASS), (0.034, 0.82, BRASS), (0.018, 0.78, WALNUT), (0.022, 0.14, BRASS),
                              (0.05, 0.06, BRASS), (0.16, 0.03, shaded(BRASS, 0.8)), (0.17, 0, WALNUT)])
    lathe(shape, "shade", 10, [(0.02, 1.56, "#fffbe0"), (0.125, 1.62, "#d89850"), (0.134, 1.595, "#f8d488"), (0.17, 1.49, "#ffe4a0"),
                               (0.226, 1.325, "#d89850"), (0.235, 1.3, "#fffbe0"), (0.02, 1.31, "#fffbe0")])
    return shape.model({"shade": {"unlit": True}})


def tree() -> Model:
    shape, random, bark = Shape(), Random(4), "#6c4a30"
    lathe(shape, "trunk", 7, [(0.09, 2.9, bark), (0.14, 1.5, shaded(bark, 1.08)), (0.18, 0.35, shaded(bark, 0.9)), (0.3, 0, bark)])

    def add_leaves(at: Vec, radius: float, colour: str) -> None:
        def corner(band: int, side: int) -> Vec:
            around, down = 2 * pi * (side + band / 2) / 7, pi * (band + 0.6) / 4.2
            size = radius * (0.9 + 0.2 * random.random())
            return add(at, (size * sin(down) * sin(around), 0.8 * size * cos(down), size * sin(down) * cos(around)))

        loops = [[shape.vertex(corner(band, side)) for side in range(7)] for band in range(4)]
        top, bottom = (shape.vertex(add(at, (0, 0.8 * radius * up, 0))) for up in (1, -0.9))
        for a, b in ((side, (side + 1) % 7) for side in range(7)):
            faces = [[top, loops[0][a], loops[0][b]]]
            for upper, lower in (loops[band:band + 2] for band in range(3)):
                faces += [[upper[a], lower[a], upper[b]], [upper[b], lower[a], lower[b]]]
            for index, face in enumerate([*faces, [loops[-1][a], bottom, loops[-1][b]]]):
                shape.face(face, "leaves", shaded(colour, 1.12 - 0.035 * index + 0.08 * random.random()))

    add_leaves((0, 3.45, 0), 1.15, "#5c9c44")
    add_leaves((0.85, 2.8, 0.2), 0.78, "#4c8c40")
    add_leaves((-0.8, 2.85, 0.35), 0.8, "#549440")
    add_leaves((-0.05, 2.8, -0.8), 0.8, "#48843c")
    boughs = [{"cylinder": (0.07, 1), "taper": 0.5, "sides": 5, "at": (x * 0.33, y, 0.1), "rotation": (10, 0, -x * 40), "color": bark}
              for x, y in ((1, 2.05), (-1, 2.2))]
    return {**shape.model(), "parts": boughs}


def cup() -> Model:
    shape, glaze = Shape(), "#c8503c"
    lathe(shape, "cup", 10, [(0.035, 0.075, "#40241a"), (0.036, 0.075, LINEN), (0.038, 0.095, LINEN), (0.044, 0.095, LINEN), (0.043, 0.07, glaze),
                             (0.042, 0.045, LINEN), (0.04, 0.012, shaded(LINEN, 0.85)), (0.031, 0, LINEN)])
    handle = [box((0.034, 0.01, 0.014), (0.054, 0.076, 0), LINEN), box((0.01, 0.04, 0.014), (0.066, 0.055, 0), LINEN),
              box((0.036, 0.01, 0.014), (0.053, 0.03, 0), LINEN, rotation=(0, 0, 20))]
    return {**shape.model(), "parts": handle}


PROPS = (chair, table, bed, door, crate, lamp, tree, cup)
