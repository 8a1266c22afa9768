"""A night watchman, 1.78 m tall: bones, a lofted mesh and a painted atlas."""
from kit import Image, Mesh, rgb, ring, shade

HIP_X, HIP_Y, KNEE_Y, ANKLE_Y = 0.095, 0.92, 0.5, 0.09
HEEL_Z, BALL_Z, BALL_Y = -0.07, 0.125, 0.0

SKIN, HAIR, COAT, TROUSERS = rgb("e2a988"), rgb("4a2c1c"), rgb("d8862a"), rgb("3c5078")
BOOTS, SHIRT, PACK = rgb("4a3428"), rgb("dfe3dc"), rgb("586a3e")

# Regions of the atlas: x, y, width, height.
HEAD, TORSO, ARM, LEG = (0, 0, 48, 20), (0, 20, 48, 32), (48, 0, 16, 32), (48, 32, 16, 32)
BOOT, BAG, NOSE = (0, 52, 16, 12), (16, 52, 16, 12), (32, 52, 4, 4)


def bones():
    listed = [("hips", None, (0, 0.97, 0)), ("spine", "hips", (0, 1.09, 0)), ("chest", "spine", (0, 1.27, 0)),
              ("neck", "chest", (0, 1.48, -0.01)), ("head", "neck", (0, 1.56, 0))]
    for side, x in (("l", 1), ("r", -1)):
        listed += [(f"arm_{side}", "chest", (0.205 * x, 1.42, -0.005)),
                   (f"forearm_{side}", f"arm_{side}", (0.245 * x, 1.14, -0.015)),
                   (f"hand_{side}", f"forearm_{side}", (0.262 * x, 0.9, 0)),
                   (f"thigh_{side}", "hips", (HIP_X * x, HIP_Y, 0)),
                   (f"shin_{side}", f"thigh_{side}", (HIP_X * x, KNEE_Y, 0)),
                   (f"foot_{side}", f"shin_{side}", (HIP_X * x, ANKLE_Y, 0)),
                   (f"toe_{side}", f"foot_{side}", (HIP_X * x, BALL_Y, BALL_Z))]
    return [{"name": name, "parent": parent, "head": head} for name, parent, head in listed]


def texture():
    image = Image(64, 64)
    image.paint(*HEAD, lambda x, y: HAIR if y < 5 + min(10, max(0, abs(x - 23.5) - 6.5) * 1.1) else SKIN, 0.025)
    image.stamp(14, 4, ["hhhhhhhhhhhhhhhhhhhh",
                        "hhhhh.hhhh.hh...hhhh",
                        "hh................hh",
                        "hh..bbbb....bbbb..hh",
                        "h....wee....eew....h",
                        "h....wee....eew....h",
                        "h..................h",
                        "s........ss........s",
                        "ss................ss",
                        "ss......mmmm......ss",
                        "sss..............sss",
                        "ssss............ssss",
                        "ssssssssssssssssssss"],
                {"h": HAIR, "b": HAIR, "w": rgb("f2eee6"), "e": rgb("202430"), "m": rgb("96503f"), "s": shade(SKIN, 0.88)})
    image.paint(0, 17, 48, 3, shade(SKIN, 0.72))

    def torso(x, y):
        off_centre = abs(x - 23.5)
        if y >= 27:
            return shade(TROUSERS, 0.8 if y == 27 else 1)
        if off_centre < 2 + max(0, 6 - y) * 0.4:
            return rgb("c8b060") if y > 23 and off_centre < 1 else BOOTS if y > 23 else SHIRT
        if 6 < off_centre < 8.1 and 2 < y < 19:
            return shade(PACK, 0.8)
        if y < 3 or y > 24 or off_centre < 3 + max(0, 6 - y) * 0.7:
            return shade(COAT, 0.72)
        if y in (14, 15):
            return rgb("f0e6c0")
        return shade(COAT, 0.65 if y == 20 and 3 < off_centre < 8 else 1.04 - 0.008 * y)

    image.paint(*TORSO, torso, 0.035)
    image.paint(*ARM, lambda x, y: shade(SKIN, 0.9 if y > 28 else 1) if y > 24 else rgb("f0e6c0") if y in (18, 19) else
                shade(COAT, 0.72 if y > 22 else 0.86 if y in (12, 14) and x % 5 < 3 else 1), 0.035)
    image.paint(*LEG, lambda x, y: shade(BOOTS, 1.25 if y == 27 else 1) if y > 26 else
                shade(TROUSERS, 0.8 if x in (3, 12) or y == 26 else 1.2 if 13 < y < 18 and 5 < x < 10 else 1), 0.05)
    image.paint(*BOOT, lambda x, y: shade(BOOTS, 0.5 if x < 3 or x > 12 else 1.15), 0.05)
    image.paint(*BAG, lambda x, y: rgb("c8b060") if y == 5 and x in (0, 15) else
                shade(PACK, 0.6 if y == 4 else 1.15 if y < 4 else 0.95), 0.05)
    image.paint(*NOSE, shade(SKIN, 0.95))
    return image


def loft(mesh, image, region, rings, columns, mirror=1):
    """Joins rings of (points, weights, share of the region's height), listed from the top, and caps both ends."""
    left, top, width, height = region
    loops = [[mesh.vertex((x * mirror, y, z), weights) for x, y, z in points] for points, weights, _ in rings]

    def add(corners):
        corners = corners[::mirror]
        inset = lambda share, size: 0.02 + share * (size - 0.04)
        mesh.face([loops[r][c % len(loops[r])] for r, c in corners],
                  [image.uv(left + inset(columns[c], width), top + inset(rings[r][2], height)) for r, c in corners])

    sides = len(loops[0])
    for r in range(len(rings) - 1):
        for c in range(sides):
            add([(r, c), (r + 1, c), (r + 1, c + 1), (r, c + 1)])
    add([(0, c) for c in range(sides)])
    add([(len(rings) - 1, c) for c in reversed(range(sides))])


def limb(mesh, image, region, sides, rows, mirror=1, columns=None):
    """An upright loft. Each row is (share of the height, centre, half width, half depth, weights)."""
    rings = []
    for share, (x, y, z), wide, deep, weights in rows:
        corners = [ring(sides, i + 1) for i in range(sides)]
        most = [max(abs(corner[axis]) for corner in corners) for axis in (0, 1)]
        rings.append(([(x + wide * s / most[0], y, z + deep * c / most[1]) for s, c in corners], weights, share))
    # The side between the last corner and the first is the middle of the back, and is painted plain.
    loft(mesh, image, region, rings, columns or [(i + 0.5) / sides for i in range(sides)] + [1], mirror)


def mesh(image, has_bag=True):
    body = Mesh()
    head, chest = {"head": 1}, {"chest": 1}
    limb(body, image, HEAD, 8, [
        (0, (0, 1.785, -0.005), 0.055, 0.065, head), (0.18, (0, 1.745, 0), 0.094, 0.108, head),
        (0.42, (0, 1.675, 0), 0.095, 0.108, head), (0.66, (0, 1.6, 0.008), 0.083, 0.096, head),
        (0.85, (0, 1.545, 0.026), 0.052, 0.068, head), (0.9, (0, 1.54, -0.005), 0.048, 0.05, {"head": 0.5, "neck": 0.5}),
        (1, (0, 1.46, -0.01), 0.054, 0.054, {"neck": 1})], columns=[0.03, 0.13, 0.27, 0.41, 0.59, 0.73, 0.87, 0.97, 1])
    bridge, tip, left, right = (body.vertex(point, head) for point in
                                [(0, 1.672, 0.107), (0, 1.628, 0.13), (0.017, 1.62, 0.103), (-0.017, 1.62, 0.103)])
    for corners in ([bridge, tip, left], [bridge, right, tip], [tip, right, left]):
        body.face(corners, [image.uv(NOSE[0] + 2, NOSE[1] + 2)] * 3)
    limb(body, image, TORSO, 8, [
        (0, (0, 1.525, -0.018), 0.078, 0.07, chest), (0.09, (0, 1.475, -0.01), 0.095, 0.085, chest),
        (0.18, (0, 1.435, -0.005), 0.175, 0.1, chest), (0.38, (0, 1.3, 0.008), 0.19, 0.128, chest),
        (0.58, (0, 1.14, 0.004), 0.165, 0.115, {"chest": 0.3, "spine": 0.7}),
        (0.84, (0, 0.95, 0), 0.188, 0.128, {"hips": 0.8, "spine": 0.2}),
        (0.86, (0, 0.95, 0), 0.168, 0.108, {"hips": 1}), (1, (0, 0.83, -0.005), 0.14, 0.085, {"hips": 1})],
         columns=[0.06, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.94, 1])
    if has_bag:
        limb(body, image, BAG, 8, [
            (0, (0, 1.44, -0.145), 0.1, 0.05, chest), (0.3, (0, 1.37, -0.175), 0.135, 0.08, chest),
            (0.9, (0, 1.13, -0.18), 0.14, 0.085, chest), (1, (0, 1.09, -0.16), 0.11, 0.06, chest)])

    for side, mirror in (("l", 1), ("r", -1)):
        arm, forearm, hand, thigh, shin, foot, toe = (
            f"{name}_{side}" for name in ("arm", "forearm", "hand", "thigh", "shin", "foot", "toe"))
        limb(body, image, ARM, 6, [
            (0, (0.185, 1.455, -0.005), 0.035, 0.045, {"chest": 0.7, arm: 0.3}),
            (0.1, (0.212, 1.395, -0.005), 0.064, 0.064, {"chest": 0.2, arm: 0.8}),
            (0.42, (0.245, 1.14, -0.015), 0.052, 0.054, {arm: 0.5, forearm: 0.5}),
            (0.55, (0.252, 1.06, -0.008), 0.053, 0.053, {forearm: 1}),
            (0.77, (0.262, 0.905, 0), 0.043, 0.043, {forearm: 1}),
            (0.8, (0.262, 0.905, 0), 0.026, 0.03, {forearm: 0.5, hand: 0.5}),
            (0.9, (0.264, 0.83, 0.006), 0.027, 0.047, {hand: 1}),
            (1, (0.25, 0.755, 0.004), 0.016, 0.03, {hand: 1})], mirror)
        limb(body, image, LEG, 6, [
            (0, (0.085, 0.96, 0), 0.083, 0.085, {"hips": 0.7, thigh: 0.3}),
            (0.16, (HIP_X, 0.8, 0.004), 0.09, 0.092, {thigh: 1}),
            (0.43, (HIP_X, 0.56, 0.008), 0.07, 0.068, {thigh: 0.9, shin: 0.1}),
            (0.5, (HIP_X, 0.49, 0.01), 0.066, 0.066, {thigh: 0.45, shin: 0.55}),
            (0.63, (HIP_X, 0.37, -0.006), 0.068, 0.068, {shin: 1}),
            (0.84, (HIP_X, 0.2, -0.005), 0.058, 0.056, {shin: 1}),
            (1, (HIP_X, 0.07, -0.008), 0.048, 0.05, {shin: 0.4, foot: 0.6})], mirror)
        # Sections of the boot from toe to heel: z, half width, height, weights.
        sections = [(0.205, 0.033, 0.04, {toe: 1}), (BALL_Z, 0.054, 0.065, {foot: 0.5, toe: 0.5}),
                    (0.04, 0.05, 0.115, {foot: 1}), (HEEL_Z, 0.044, 0.105, {foot: 1})]
        rings = [([(HIP_X + wide * x, high * y, z) for x, y in ((1, 0), (1, 0.65), (0.55, 1), (-0.55, 1), (-1, 0.65), (-1, 0))],
                  weights, i / 3) for i, (z, wide, high, weights) in enumerate(sections)]
        loft(body, image, BOOT, rings, [0.1, 0.35, 0.45, 0.55, 0.65, 0.9, 1], mirror)
    return body
