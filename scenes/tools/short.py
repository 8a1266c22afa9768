"""The models, textures and sounds of the short film. Its scene, short/scene.json, is written directly."""
import struct
import wave
from math import exp, pi, sin

import corridor
from corridor import box, pipe, sheet
from figure import limb
from kit import Image, Mesh, noise, rgb, ring, shade, to_json

# The corridor runs from Z = NEAR to the door's wall at END, and the room lies beyond that.
HALF_WIDTH, HEIGHT, NEAR, END, BACK = 1.5, 2.8, 12, -8, -12
DOOR_HALF_WIDTH, DOOR_HEIGHT = 0.5, 2.1


def building():
    """Three models: the floor, the walls, and everything plain."""
    floor, walls, fittings = Mesh(), Mesh(), Mesh()
    length, wide = NEAR - BACK, 2 * HALF_WIDTH
    sheet(floor, (-HALF_WIDTH, 0, NEAR), (wide, 0, 0), (0, 0, -length), (1, length / 4), (3, length))
    sheet(walls, (HALF_WIDTH, 0, BACK), (0, 0, length), (0, HEIGHT, 0), (length / 4, 1), (length, 3))
    sheet(walls, (-HALF_WIDTH, 0, NEAR), (0, 0, -length), (0, HEIGHT, 0), (length / 4, 1), (length, 3))
    sheet(walls, (-HALF_WIDTH, 0, BACK), (wide, 0, 0), (0, HEIGHT, 0), (wide / 4, 1), (3, 3))
    for x in (-HALF_WIDTH - 0.05, DOOR_HALF_WIDTH):
        sheet(walls, (x, 0, END), (1.05, 0, 0), (0, HEIGHT, 0), (0.26, 1), (1, 3))
        sheet(walls, (x + 1.05, 0, END - 0.1), (-1.05, 0, 0), (0, HEIGHT, 0), (0.26, 1), (1, 3))
    sheet(fittings, (-HALF_WIDTH - 0.1, HEIGHT - 0.02, BACK), (wide + 0.2, 0, 0), (0, 0, length), colour="#58605c")
    box(fittings, (-0.6, DOOR_HEIGHT, END - 0.14), (1.2, HEIGHT - DOOR_HEIGHT, 0.2), "#5c6e72")
    for x in (-DOOR_HALF_WIDTH - 0.1, DOOR_HALF_WIDTH):
        box(fittings, (x, 0, END - 0.14), (0.1, DOOR_HEIGHT, 0.2), "#5c6e72")
    for z in range(-4, NEAR, 4):
        for x in (-HALF_WIDTH, HALF_WIDTH - 0.16):
            box(fittings, (x, 0, z - 0.15), (0.16, HEIGHT - 0.24, 0.3), "#5c6e72")
        box(fittings, (-HALF_WIDTH, HEIGHT - 0.24, z - 0.15), (wide, 0.24, 0.3), "#5c6e72")
    pipe(fittings, -1.3, 2.36, 0.075, "#8c5a3c")
    pipe(fittings, 1.32, 2.38, 0.055, "#6c7c80")
    return floor.model(repeat=True), walls.model(repeat=True), fittings.model()


def crates():
    mesh = Mesh()
    for least, side in (((0.75, 0, 1.2), 0.7), ((0.9, 0.7, 1.3), 0.5), ((-1.45, 0, -3.4), 0.62),
                        ((0.6, 0, -11.6), 0.8), ((0.8, 0.8, -11.5), 0.55), ((-1.4, 0, -11.2), 0.7)):
        box(mesh, least, (side,) * 3)
    return mesh.model()


def door():
    """Its hinge is at the origin."""
    mesh = Mesh()
    wide, up = 2 * DOOR_HALF_WIDTH, (0, DOOR_HEIGHT, 0)
    sheet(mesh, (0, 0, 0), (wide, 0, 0), up, cuts=(2, 3))
    # Mirrored, so that the handle is away from the hinge on both sides.
    sheet(mesh, (wide, 0, -0.05), (-wide, 0, 0), up, (-1, 1), (2, 3))
    sheet(mesh, (wide, 0, 0), (0, 0, -0.05), up, (0.05, 1))
    return mesh.model(repeat=True)


def cone(rings, colours=None):
    """Along Z, through rings of (z, radius)."""
    mesh = Mesh()
    loops = [[mesh.vertex((radius * ring(10, i)[0], radius * ring(10, i)[1], z)) for i in range(10)] for z, radius in rings]
    for index, (back, front) in enumerate(zip(loops, loops[1:])):
        for i in range(10):
            mesh.face([back[i], front[i], front[(i + 1) % 10], back[(i + 1) % 10]], colour=colours and colours[index])
    return mesh


def torch():
    body = cone([(-0.06, 0.001), (-0.06, 0.022), (0.1, 0.022), (0.14, 0.04), (0.17, 0.04)], ["#303438"] * 3 + ["#9098a0"]).model()
    first = len(body["vertices"]) - 10
    return {**body, "meshes": [{"name": "lens", "faces": [list(range(first + 9, first - 1, -1))], "color": "#fff8d8", "unlit": True}]}


def bulb():
    mesh = Mesh()
    box(mesh, (-0.25, -0.04, -0.07), (0.5, 0.08, 0.14))
    return mesh.model(unlit=True, color="#d8f0e0")


def visitor():
    """A tall figure in a gown, with no feet. Returns its model, skeleton and texture."""
    image, skin, hair, gown = Image(48, 64), rgb("d8e4e0"), rgb("101418"), rgb("b8c4c8")
    head, body, arm = (0, 0, 48, 24), (0, 24, 32, 40), (32, 24, 16, 40)
    image.paint(*head, lambda x, y: hair if y < 5 or abs(x - 23.5) > 8 + 1.5 * noise(x, 0) else shade(skin, 1.05 - y / 90), 0.03)
    image.stamp(15, 5, ["hhhhh.hhh.hhh.hhhh",
                        "hh..h.......h..hhh",
                        "h................h",
                        "h.sbbbs....sbbbs.h",
                        "h.bbbbb....bbbbb.h",
                        "..bbwbb....bbwbb..",
                        "..sbbbs....sbbbs..",
                        "...sss..ss..sss...",
                        "...s..........s...",
                        "...s...bbbb...s...",
                        "......bbbbbb......",
                        "......bbbbbb......",
                        "......bbbbbb......",
                        ".......bbbb......."], {"h": hair, "b": (0, 0, 0), "w": (255, 255, 255), "s": shade(skin, 0.6)})
    image.paint(*body, lambda x, y: None if y > 33 + 7 * noise(x // 2, 1) else shade(gown, 0.75 + 0.3 * noise(x // 2, 2) - y / 110), 0.04)
    image.paint(*arm, lambda x, y: None if y > 35 and x % 3 == 0 else shade(skin if y > 20 else gown, 0.9), 0.04)

    mesh, on_head, on_chest = Mesh(), {"head": 1}, {"chest": 1}
    limb(mesh, image, head, 8, [(0, (0, 2.04, 0), 0.06, 0.07, on_head), (0.18, (0, 1.99, 0), 0.105, 0.11, on_head),
                                (0.5, (0, 1.88, 0), 0.105, 0.11, on_head), (0.85, (0, 1.74, 0.01), 0.085, 0.085, on_head),
                                (1, (0, 1.66, -0.03), 0.1, 0.05, {"head": 0.5, "chest": 0.5})],
         columns=[0.03, 0.13, 0.27, 0.39, 0.61, 0.73, 0.87, 0.97, 1])
    limb(mesh, image, body, 8, [(0, (0, 1.7, -0.01), 0.06, 0.05, on_chest), (0.08, (0, 1.61, 0), 0.19, 0.09, on_chest),
                                (0.35, (0, 1.2, 0), 0.13, 0.09, {"chest": 0.5, "hips": 0.5}),
                                (0.7, (0, 0.6, 0), 0.2, 0.16, {"hips": 0.6, "hem": 0.4}), (1, (0, 0.05, 0), 0.28, 0.24, {"hem": 1})])
    bones = [("hips", None, (0, 1.1, 0)), ("hem", "hips", (0, 0.9, 0)), ("chest", "hips", (0, 1.3, 0)), ("head", "chest", (0, 1.7, 0))]
    for side, x in (("l", 1), ("r", -1)):
        upper, lower, hand = (f"{name}_{side}" for name in ("arm", "forearm", "hand"))
        bones += [(upper, "chest", (0.2 * x, 1.58, 0)), (lower, upper, (0.24 * x, 1.2, -0.02)), (hand, lower, (0.26 * x, 0.84, 0))]
        limb(mesh, image, arm, 5, [(0, (0.19, 1.62, 0), 0.04, 0.045, {upper: 1}), (0.45, (0.24, 1.2, -0.02), 0.04, 0.04, {upper: 0.5, lower: 0.5}),
                                   (0.75, (0.26, 0.84, 0), 0.02, 0.022, {lower: 0.5, hand: 0.5}),
                                   (0.85, (0.26, 0.74, 0), 0.02, 0.045, {hand: 1}), (1, (0.25, 0.58, 0), 0.012, 0.04, {hand: 1})], x)
    skeleton = {"bones": [{"name": name, "parent": parent, "head": at} for name, parent, at in bones], "weights": mesh.weights()}
    return mesh.model(shading="smooth"), skeleton, image


RATE = 11025


def tone(t, hertz):
    return sin(2 * pi * hertz * t)


def hiss(t, hertz):
    """Noise with nothing much above this pitch."""
    index, share = divmod(t * hertz * 2, 1)
    return 2 * (noise(int(index), 7) * (1 - share) + noise(int(index) + 1, 7) * share) - 1


def thud(t, hertz, decay):
    return (0.7 * tone(t, hertz) + 0.5 * hiss(t, 6 * hertz)) * exp(-t * decay) * min(1, t * 900) if t > 0 else 0


# Each one's length and wave. Every pitch of the drone fits its length, so it loops without a click.
SOUNDS = {
    "drone": (4, lambda t: 0.3 * tone(t, 55) + 0.25 * tone(t, 58.25) + 0.16 * tone(t, 110.25) + 0.1 * tone(t, 155.5) * (1 + tone(t, 0.25))),
    "step": (0.4, lambda t: thud(t, 95, 38) + 0.22 * thud(t - 0.13, 95, 22)),
    "knock": (1.3, lambda t: sum(thud(t - start, 130, 24) + 0.2 * thud(t - start - 0.13, 130, 16) for start in (0, 0.34, 0.68)) * 0.8),
    "creak": (1.8, lambda t: 0.5 * sin(pi * t / 1.8) * exp(-9 * ((48 * t + 26 * t * t + 2 * tone(t, 1.7)) % 1)) * (tone(t, 640) + 0.6 * tone(t, 1130))),
    "sting": (2, lambda t: min(1, t * 30) * exp(-2.4 * t) * (0.25 * hiss(t, 2400) + 0.14 * sum(tone(t + 0.0004 * tone(t, 7), f) for f in (622, 659, 932, 988, 1319)))),
}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    floor, walls, fittings = building()
    model, skeleton, texture = visitor()
    documents = {"floor": floor, "walls": walls, "fittings": fittings, "crates": crates(), "door": door(), "torch": torch(),
                 "beam": cone([(0.17, 0.035), (1.3, 0.36)]).model(unlit=True, color="#fff0c0", opacity=0.05, doubleSided=True),
                 "bulb": bulb(), "visitor": model, "visitor-skeleton": skeleton}
    for name, document in documents.items():
        (folder / f"{name}.json").write_text(to_json(document) + "\n")
    unlit = lambda colour, *_: colour
    images = {"floor": corridor.floor_texture(unlit), "walls": corridor.wall_texture(unlit), "door": corridor.door_texture(),
              "crates": corridor.crate_texture(), "visitor": texture}
    for name, image in images.items():
        (folder / f"{name}.png").write_bytes(image.png())
    for name, (seconds, value) in SOUNDS.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(b"".join(struct.pack("<h", round(32000 * max(-1, min(1, value(i / RATE))))) for i in range(round(seconds * RATE))))
