"""`builtin:humanoid`: the watchman's body in plain clothes, with clips to idle, walk, run and wave."""
from math import pi, sin

import figure
import gait
from figure import ANKLE_Y, BALL_Z, SKIN
from gait import leg, sampled, turned, wave
from kit import Image, rgb, shade

SHIRT, TRIM, TROUSERS, BELT, SHOES = rgb("2f9c95"), rgb("f0ead8"), rgb("55597a"), rgb("5a3c28"), rgb("c8503c")
SIDES = (("l", 1), ("r", -1))

RUN_CYCLE, RUN_STRIDE = 0.7, 2.24  # seconds and metres for two steps
RUN_TOE_OFF = 0.34  # the share of the cycle for which a foot is down


def texture():
    def torso(x, y):
        off_centre = abs(x - 23.5)
        if y >= 26:
            return TROUSERS
        if y >= 24:
            return rgb("d8c070") if off_centre < 2 else BELT
        neckline = max(0, 7 - y) * 0.9
        if y < 2 or off_centre < neckline:
            return shade(SKIN, 0.9)
        return TRIM if y < 3 or off_centre < neckline + 1.2 * (y < 8) or y in (12, 13) else shade(SHIRT, 1.08 - 0.01 * y)

    image = figure.texture()
    image.paint(*figure.TORSO, torso, 0.025)
    image.paint(*figure.ARM, lambda x, y: SHIRT if y < 22 else TRIM if y < 25 else SKIN, 0.025)
    image.paint(*figure.LEG, lambda x, y: shade(TROUSERS, 0.8 if x in (3, 12) or y > 28 else 1), 0.04)
    image.paint(*figure.BOOT, lambda x, y: TRIM if x < 3 or x > 12 else SHOES, 0.03)
    return image


def regions():
    """Which of an actor's `colors` each texel follows, and how. Its red is the part, from 1 to 5, or 0 for none.

    Its green is the texel's shade of that part's colour, where 128 is the colour itself. Its blue is 255 for trim.
    """
    parts = [(1, SKIN, 0), (2, figure.HAIR, 0), (3, SHIRT, 0), (4, TROUSERS, 0), (5, SHOES, 0)]
    image = texture()

    def region(x, y):
        texel = image.rows[y][x][:3]
        is_shoe = x < 16 and y >= 52
        for part, colour, trim in [*parts, (5 if is_shoe else 3, TRIM, 255)]:
            factor = sum(texel) / sum(colour)
            if 0.65 < factor < 1.15 and max(abs(a - b) for a, b in zip(texel, shade(colour, factor))) < 2:
                return part, round(128 * factor), trim
        # The lips are a darker skin.
        return (1, 72, 0) if texel == rgb("96503f") else (0, 0, 0)

    marked = Image(image.width, image.height)
    marked.paint(0, 0, image.width, image.height, region)
    return marked


def running_foot(phase):
    """The ankle's z and y and the foot's pitch. It lands flat, leaves from the ball, and the heel kicks up behind."""
    pitch = 52 * max(0, min(phase, RUN_TOE_OFF) / RUN_TOE_OFF * 1.7 - 0.7) ** 2
    z, y = turned(-BALL_Z, ANKLE_Y, pitch)
    z += 0.27 - RUN_STRIDE * min(phase, RUN_TOE_OFF) + BALL_Z
    if phase <= RUN_TOE_OFF:
        return z, y, pitch
    knots = [(z, y, pitch), (-0.56, 0.38, 85), (-0.44, 0.52, 105), (-0.17, 0.45, 80), (0.13, 0.33, 32), (0.36, 0.21, -4),
             (0.27, ANKLE_Y, 0)]
    knots = [(z + 0.22, ANKLE_Y, 0), *knots, (0.03, ANKLE_Y, 0)]
    span, u = divmod((phase - RUN_TOE_OFF) / (1 - RUN_TOE_OFF) * (len(knots) - 3), 1)
    # Catmull-Rom.
    return tuple(b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
                 for a, b, c, d in zip(*knots[int(span):int(span) + 4]))


def run(phase):
    twist = -8 * wave(phase, 0.93)
    bones = {"hips": {"pos": [0.012 * wave(phase, 0.17), -0.045 - 0.035 * wave(phase, 0.15, 2), 0], "rot": [0, twist, 0]},
             "spine": {"rot": [10, -1.1 * twist, 1.5 * wave(phase, 0.17)]},
             "chest": {"rot": [3 + 2 * wave(phase, 0.2, 2), -1.3 * twist, 0]},
             "head": {"rot": [-10 - 2 * wave(phase, 0.24, 2), 1.3 * twist, -1.5 * wave(phase, 0.17)]}}
    for side, x in SIDES:
        own = (phase + (x < 0) / 2) % 1
        z, y, pitch = running_foot(own)
        toe = -min(pitch, 52) * max(0, min(1, 1 - (own - RUN_TOE_OFF) / 0.12))
        bones |= leg(side, bones["hips"], (x * 0.07, y, z), pitch, toe)
        bones |= {f"arm_{side}": {"rot": [8 + 38 * wave(own, 0.92), -x * 10, x * 6]},
                  f"forearm_{side}": {"rot": [-92 + 16 * wave(own, 0.98), 0, 0]},
                  f"hand_{side}": {"rot": [-6 + 6 * wave(own, 0.05), 0, -x * 12]}}
    return bones


def standing(sway, breath):
    """On both feet, with the weight shifted to the left by `sway`, from -1 to 1."""
    bones = {"hips": {"pos": [0.02 * sway, -0.008 + 0.003 * breath, 0], "rot": [0, 2 * sway, 0]},
             "spine": {"rot": [1, -sway, 1.8 * sway]},
             "chest": {"rot": [-1.8 * breath, 0, -0.6 * sway]},
             "head": {"rot": [1.2 * breath, 0, -sway]}}
    for side, x in SIDES:
        bones |= leg(side, bones["hips"], (x * 0.125, ANKLE_Y, x * 0.025))
        bones |= {f"arm_{side}": {"rot": [3 + 2 * breath, 0, x * (1 + breath) - sway]},
                  f"forearm_{side}": {"rot": [-14 - 2.5 * breath, 0, -x * 3]}}
    return bones


def idle(phase):
    bones = standing(sin(2 * pi * phase), wave(phase, 0.2, 2))
    bones["head"]["rot"][1] = 9 * wave(phase, 0.35)
    return bones


def greet(phase):
    """The right hand waves twice in each cycle."""
    bones = standing(0.6 + 0.25 * wave(phase, 0.1, 2), wave(phase, 0.2))
    bones["head"]["rot"] = [-3, -4, 4 + wave(phase, 0.2, 2)]
    bones["chest"]["rot"][2] = -4
    return bones | {"arm_r": {"rot": [0, 22, -92 - 5 * wave(phase, 0.96, 2)]},
                    "forearm_r": {"rot": [0, 0, -72 - 24 * wave(phase, 0, 2)]},
                    "hand_r": {"rot": [0, 70, -8 * wave(phase, 0.07, 2)]}}


def actor():
    image = texture()
    body = figure.mesh(image, has_bag=False)
    model = body.model(name="humanoid")
    model["meshes"] = [{"faces": model.pop("faces"), "faceUvs": model.pop("faceUvs"), "texture": image.data_url()}]
    clips = {"idle": sampled(idle, 4.0, 24), "walk": sampled(gait.pose, gait.CYCLE, gait.KEYS),
             "run": sampled(run, RUN_CYCLE, 42), "wave": sampled(greet, 1.2, 24)}
    return {"model": model, "skeleton": {"bones": figure.bones(), "weights": body.weights()}, "clips": clips}
