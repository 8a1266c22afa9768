"""A walk cycle for the figure. The feet are placed on the ground and the legs are solved, so nothing slides."""
from math import acos, atan2, cos, degrees, hypot, pi, radians, sin

from figure import ANKLE_Y, BALL_Z, HEEL_Z, HIP_X, HIP_Y, KNEE_Y

CYCLE = 1.1  # seconds for two steps
STRIDE = 1.32  # metres in that time
SPEED = STRIDE / CYCLE
KEYS = 33  # one for each frame at 30 fps

# Shares of the cycle, from the left heel's strike.
FLAT, HEEL_OFF, TOE_OFF = 0.1, 0.3, 0.6
# The foot's pitch in degrees, toes down, when it lands and when it leaves.
STRIKE_PITCH, PUSH_PITCH = -18, 58
LEAD = 0.33  # how far ahead of the hip the ankle would be, were the foot flat when it lands


def turned(z, y, pitch):
    return z * cos(radians(pitch)) + y * sin(radians(pitch)), y * cos(radians(pitch)) - z * sin(radians(pitch))


def planted(phase):
    """The ankle's z and y and the foot's pitch, as the foot rolls over its heel and then its ball."""
    if phase < FLAT:
        pivot, pitch = HEEL_Z, STRIKE_PITCH * (1 - phase / FLAT) ** 1.5
    else:
        pivot, pitch = BALL_Z, PUSH_PITCH * (max(0, phase - HEEL_OFF) / (TOE_OFF - HEEL_OFF)) ** 2
    z, y = turned(-pivot, ANKLE_Y, pitch)
    return LEAD - STRIDE * phase + pivot + z, y, pitch


def swinging(phase):
    """A cubic that leaves and meets the planted foot at its own speed, lifted to clear the toes."""
    u, span, step = (phase - TOE_OFF) / (1 - TOE_OFF), 1 - TOE_OFF, 1e-4
    blend = 2 * u ** 3 - 3 * u * u + 1, u ** 3 - 2 * u * u + u, 3 * u * u - 2 * u ** 3, u ** 3 - u * u
    channels = zip(planted(TOE_OFF - step), planted(TOE_OFF), planted(0), planted(step), (1, 0.6, 0.2), (0.6, 0, 0))
    z, y, pitch = (blend[0] * start + blend[1] * (start - before) / step * span * leave
                   + blend[2] * end + blend[3] * (after - end) / step * span * meet
                   for before, start, end, after, leave, meet in channels)
    return z, y + 0.42 * u * u * (1 - u) ** 2 + 0.45 * u * (1 - u) ** 3, pitch


def wave(phase, peak, times=1):
    return cos(2 * pi * times * (phase - peak))


def leg(side, hips, ankle, pitch=0, toe=0):
    """The turns that put an ankle at this point, under hips that are shifted and twisted about Y."""
    (sway, drop, _), twist, (x, y, z) = hips["pos"], hips["rot"][1], ankle
    upper, lower = HIP_Y - KNEE_Y, KNEE_Y - ANKLE_Y
    # From the hip joint to the ankle, in the frame of the twisted hips.
    across, down = x - sway, HIP_Y + drop - y
    c, s = cos(radians(twist)), sin(radians(twist))
    across, ahead = across * c - z * s - (HIP_X if side == "l" else -HIP_X), across * s + z * c
    reach = min(hypot(across, down, ahead), upper + lower - 1e-4)
    bend = acos((reach ** 2 - upper ** 2 - lower ** 2) / (2 * upper * lower))
    lift = acos((reach ** 2 + upper ** 2 - lower ** 2) / (2 * reach * upper))
    thigh, roll = -degrees(atan2(ahead, down) + lift), degrees(atan2(across, hypot(down, ahead)))
    return {f"thigh_{side}": {"rot": [thigh, 0, roll]},
            f"shin_{side}": {"rot": [degrees(bend), 0, 0]},
            f"foot_{side}": {"rot": [pitch - thigh - degrees(bend), -twist, -roll]},
            f"toe_{side}": {"rot": [toe, 0, 0]}}


def pose(phase):
    sway, drop, twist = 0.018 * wave(phase, 0.3), -0.02 + 0.016 * wave(phase, 0.27, 2), -6 * wave(phase, 0)
    bones = {"hips": {"pos": [sway, drop, 0], "rot": [0, twist, 0]},
             "spine": {"rot": [3, -0.9 * twist, 1.5 * wave(phase, 0.3)]},
             "chest": {"rot": [1.5 + wave(phase, 0.1, 2), -1.1 * twist, -0.5 * wave(phase, 0.3)]},
             "head": {"rot": [-3 - wave(phase, 0.15, 2), 0.9 * twist, -wave(phase, 0.3)]}}
    for side, x, own in (("l", 1, phase), ("r", -1, (phase + 0.5) % 1)):
        z, y, pitch = planted(own) if own < TOE_OFF else swinging(own)
        toe = -max(0, pitch) * max(0, min(1, 1 - (own - TOE_OFF) / 0.16))
        bones |= leg(side, bones["hips"], (x * 0.085, y, z), pitch, toe)
        bones |= {f"arm_{side}": {"rot": [6 + 19 * wave(own, 0.02), 0, x * 1.5]},
                  f"forearm_{side}": {"rot": [-23 + 11 * wave(own, 0.08), 0, -x * 3]},
                  f"hand_{side}": {"rot": [-4 + 7 * wave(own, 0.16), 0, 0]}}
    return bones


def sampled(pose, duration, keys):
    """A looping motion, from a function of the share of its cycle."""
    tracks = {}
    for key in range(keys + 1):
        for bone, channels in pose(key / keys % 1).items():
            channels = {name: [round(float(x), 1 if name == "rot" else 4) for x in value] for name, value in channels.items()}
            tracks.setdefault(bone, []).append({"t": duration * key / keys, **channels})
    return {"duration": duration, "ease": "linear", "tracks": tracks}


def motion():
    return {"name": "walk", **sampled(pose, CYCLE, KEYS)}
