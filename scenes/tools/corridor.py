"""A service tunnel along Z. Pools of lamplight are painted into the textures, which span one bay each."""
from math import hypot

from kit import Image, Mesh, noise, rgb, ring, shade

HALF_WIDTH, HEIGHT, BAY, BAYS = 1.5, 2.8, 4, range(-4, 4)
LAMPLIGHT, GLOOM = (1.3, 1.18, 0.92), (0.42, 0.56, 0.62)


def lit(colour, distance, reach):
    """In steps, like a hand-made palette."""
    share = round(max(0, 1 - distance / reach) ** 1.2 * 9) / 9
    return shade([c * (dim + (bright - dim) * share) for c, bright, dim in zip(colour, LAMPLIGHT, GLOOM)], 1)


def floor_texture(lit=lit):
    def texel(x, y):
        tile = rgb("a09c8c") if (x // 16 + y // 16) % 2 else rgb("70766f")
        colour = shade(tile, 0.6 if x % 16 == 0 or y % 16 == 0 else 0.92 + 0.16 * noise(x // 16, y // 16, 1))
        return lit(colour, hypot(x - 48, y - 64) / 32 + 0.2 * noise(x, y, 2), 2.7)

    image = Image(96, 128)
    image.paint(0, 0, 96, 128, texel)
    return image


def wall_texture(lit=lit):
    def texel(x, y):
        if y < 50:
            course = x + 6 * (y // 5 % 2)
            colour = shade(rgb("b4b09c"), 0.74 if y % 5 == 0 or course % 13 == 0 else 0.9 + 0.14 * noise(course // 13, y // 5))
            colour = shade(colour, 0.82 if y < 30 * noise(x // 2, 0, 3) ** 3 else 1)
        elif y < 53:
            colour = rgb("a8402c")
        elif y < 85:
            colour = shade(rgb("4c8478"), 0.72 if x % 8 == 0 or (y - 53) % 8 == 0 else 0.9 + 0.2 * noise(x // 8, (y - 53) // 8, 4))
        else:
            colour = rgb("3a403c")
        return lit(colour, hypot(x - 64, (y - 26) * 0.8) / 32 + 0.2 * noise(x, y, 5), 2.5)

    image = Image(128, 90)
    image.paint(0, 0, 128, 90, texel)
    return image


def door_texture():
    image = Image(28, 60)
    image.paint(0, 0, 28, 60, rgb("30383c"))
    image.paint(2, 2, 24, 58, lambda x, y: shade(rgb("8a4434"), 0.7 if y > 44 and y % 3 == 0 and 3 < x < 20 else 1.15 - y / 130), 0.04)
    image.paint(8, 8, 12, 13, rgb("30383c"))
    image.paint(9, 9, 10, 11, lambda x, y: shade(rgb("9fd8c8"), 0.7 if (x + y) % 4 == 0 else 1))
    image.paint(20, 31, 4, 2, rgb("d8d0b0"))
    return image


def crate_texture():
    def texel(x, y):
        is_frame = min(x, y, 23 - x, 23 - y) < 3 or abs(x - y) < 2
        return shade(rgb("a07c4c"), 1 if is_frame else 0.5 if y % 6 == 0 else 0.74)

    image = Image(24, 24)
    image.paint(0, 0, 24, 24, texel, 0.06)
    return image


def sheet(mesh, corner, along, up, uv_size=(1, 1), cuts=(1, 1), colour=None):
    """A rectangle that faces along x up, cut into a grid."""
    for i in range(cuts[0]):
        for j in range(cuts[1]):
            shares = [((i + a) / cuts[0], (j + b) / cuts[1]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
            corners = [mesh.vertex([c + s * x + t * y for c, x, y in zip(corner, along, up)]) for s, t in shares]
            mesh.face(corners, None if colour else [[s * uv_size[0], t * uv_size[1]] for s, t in shares], colour)


def box(mesh, least, size, colour=None):
    (x, y, z), (w, h, d) = least, size
    for side in (((x, y, z + d), (w, 0, 0), (0, h, 0)), ((x + w, y, z), (-w, 0, 0), (0, h, 0)),
                 ((x + w, y, z + d), (0, 0, -d), (0, h, 0)), ((x, y, z), (0, 0, d), (0, h, 0)),
                 ((x, y + h, z + d), (w, 0, 0), (0, 0, -d)), ((x, y, z), (w, 0, 0), (0, 0, d))):
        sheet(mesh, *side, colour=colour)


def pipe(mesh, x, y, radius, colour):
    for bay in BAYS:
        ends = [[mesh.vertex((x + radius * ring(6, i)[0], y + radius * ring(6, i)[1], z * BAY)) for i in range(6)]
                for z in (bay, bay + 1)]
        for i in range(6):
            mesh.face([ends[0][i], ends[1][i], ends[1][(i + 1) % 6], ends[0][(i + 1) % 6]], colour=colour)


def props():
    back, length, bays, wide = BAYS[0] * BAY, len(BAYS) * BAY, len(BAYS), 2 * HALF_WIDTH
    floor, walls, fittings, doors, crates = (Mesh() for _ in range(5))
    sheet(floor, (-HALF_WIDTH, 0, back + length), (wide, 0, 0), (0, 0, -length), (1, bays), (2, 2 * bays))
    sheet(walls, (HALF_WIDTH, 0, back), (0, 0, length), (0, HEIGHT, 0), (bays, 1), (2 * bays, 1))
    sheet(walls, (-HALF_WIDTH, 0, back + length), (0, 0, -length), (0, HEIGHT, 0), (bays, 1), (2 * bays, 1))
    sheet(fittings, (-HALF_WIDTH, HEIGHT, back), (wide, 0, 0), (0, 0, length), cuts=(1, 2 * bays), colour="#3c4644")
    for bay in BAYS:
        z = bay * BAY
        for x in (-HALF_WIDTH, HALF_WIDTH - 0.16):
            box(fittings, (x, 0, z - 0.15), (0.16, HEIGHT - 0.24, 0.3), "#44565a")
        box(fittings, (-HALF_WIDTH, HEIGHT - 0.24, z - 0.15), (wide, 0.24, 0.3), "#44565a")
        box(fittings, (-0.45, HEIGHT - 0.2, z + 1.86), (0.9, 0.2, 0.28), "#2c3434")
        box(fittings, (-0.4, HEIGHT - 0.3, z + 1.9), (0.8, 0.1, 0.2), "#fff6d0")
        side = 1 if bay % 2 else -1
        sheet(doors, (side * (HALF_WIDTH - 0.04), 0, z + 2 - side * 0.48), (0, 0, side * 0.96), (0, 2.05, 0))
    pipe(fittings, -1.3, 2.36, 0.075, "#8c5a3c")
    pipe(fittings, -1.36, 2.19, 0.04, "#6c7c80")
    pipe(fittings, 1.32, 2.38, 0.055, "#6c7c80")
    for least, side in (((0.72, 0, -3.6), 0.7), ((0.86, 0.7, -3.5), 0.5), ((0.9, 0, -2.85), 0.5), ((-1.42, 0, -0.95), 0.62)):
        box(crates, least, (side,) * 3)

    def textured(name, mesh, image, **fields):
        return {"name": name, "model": mesh.model(**fields), "texture": image.data_url()}

    return [textured("floor", floor, floor_texture(), repeat=True), textured("walls", walls, wall_texture(), repeat=True),
            textured("doors", doors, door_texture()), textured("crates", crates, crate_texture()),
            {"name": "fittings", "model": fittings.model()}]


def shadow():
    """A dark oval with holes that thin it toward its edge."""
    image, mesh = Image(32, 40), Mesh()
    order = [[0, 2], [3, 1]]
    image.paint(0, 0, 32, 40, lambda x, y: rgb("1c2426") if hypot((x - 15.5) / 16, (y - 19.5) / 20) < 1 - 0.2 * order[y % 2][x % 2] else None)
    sheet(mesh, (-0.34, 0.02, 0.46), (0.68, 0, 0), (0, 0, -0.92))
    return {"name": "shadow", "model": mesh.model(), "texture": image.data_url()}
