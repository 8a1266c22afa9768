"""The clips that a script's verbs play: sitting, sneaking, carrying and talking."""
from __future__ import annotations

from math import cos, pi, sin

from .clip import Clip, spline
from .rig import ANKLE, STANDING, Controls, bent, both, hand, left, reach, right, sided

DOWN_AND_OUT = (0.45, -1, -0.35)  # where a relaxed elbow points
ON_THIGH = hand((0.155, 0.652, -0.235), (0.7, -0.2, -1), (-0.2, -0.2, 1), (-0.25, -1, 0))
NEAR_KNEE = hand((0.15, 0.675, -0.13), (1, 0, -0.8), (-0.25, -0.45, 1), (-0.2, -1, -0.3))
# On a seat 0.45 m high, whose front edge is 0.14 m behind the ankles.
SEATED = (STANDING | {"hips": (0, -0.378, -0.385), "pelvis": (-5, 0, 0), "spine": (6, 0, 0), "chest": (2, 0, 0), "head": (-3, 0, 0)}
          | both(bent((-8, 0, 3), 55), grip=ON_THIGH, hold=(1,), roll=(0, 0, 3)))

SNEAK_CYCLE, SNEAK_STRIDE = 1.5, 0.96  # seconds and metres for two steps
SNEAK_CONTACT = 0.62  # the share of the cycle for which a foot is down


def sit_down() -> Clip:
    clip = Clip("sit_down", 1.3, end=SEATED)
    clip.key(0.16, both(hold=(0,)), hips=(0, -0.022, -0.015), pelvis=(4, 0, 0), spine=(4, 0, 0), head=(8, -6, 0))
    clip.key(0.45, both(bent((-24, 0, 5), 35)), hips=(0, -0.15, -0.19), pelvis=(22, 0, 0), spine=(13, 0, 0), chest=(6, 0, 0), head=(-8, -3, 0))
    clip.key(0.72, both(hold=(1,), grip=NEAR_KNEE), hips=(0, -0.335, -0.325), pelvis=(23, 0, 0), spine=(15, 0, 0), head=(-17, 0, 0))
    clip.key(0.84, hips=(0, -0.386, -0.362), pelvis=(13, 0, 0), chest=(8, 0, 0))
    clip.key(1.08, both(grip=ON_THIGH), hips=(0, -0.378, -0.385), pelvis=(-5, 0, 0), spine=(4.5, 0, 0), chest=(0, 0, 0), head=(-1, 0, 0))
    return clip


def sit() -> Clip:
    clip = Clip("sit", 7.2, SEATED, loops=True)
    for t, breath in ((1.5, 1), (3.5, 0), (5.1, 0.85)):
        clip.key(t, spine=(6 - 1.2 * breath, 0, 0), chest=(2 - 2.4 * breath, 0, 0), neck=(1.5 * breath, 0, 0))
    clip.key(2.2, head=(-2, 4, -1))
    clip.key(3.6, head=(-1, 4.5, -1))
    clip.key(5.6, head=(-3, -3, 1))
    return clip


def stand_up() -> Clip:
    clip = Clip("stand_up", 1.3, SEATED, STANDING)
    clip.key(0.1, pelvis=(-5, 0, 0), spine=(5, 0, 0), head=(0, 0, 0))
    clip.key(0.36, both(grip=NEAR_KNEE), hips=(0, -0.38, -0.345), pelvis=(22, 0, 0), spine=(17, 0, 0), chest=(7, 0, 0), head=(-14, 0, 0))
    clip.key(0.54, both(bent((-22, 0, 6), 45), hold=(1,)), hips=(0, -0.31, -0.25), pelvis=(31, 0, 0), spine=(15, 0, 0), head=(-20, 0, 0))
    clip.key(0.82, hips=(0, -0.1, -0.07), pelvis=(15, 0, 0), spine=(8, 0, 0), chest=(3, 0, 0), head=(-7, -2, 0))
    clip.key(1.04, both(bent((5, 0, 2), 14), hold=(0,)), hips=(0, -0.009, 0.008), pelvis=(0, 0, 0), spine=(0, 0, 0), chest=(-1, 0, 0))
    return clip


def sneaking_foot(phase: float) -> Controls:
    """It feels for the floor with its ball, and is drawn up high behind."""
    z = 0.25 - SNEAK_STRIDE * phase
    pitch = spline([(0, (16,)), (0.14, (0,)), (0.4, (0,)), (SNEAK_CONTACT, (36,)), (0.76, (50,)), (1, (16,))], phase, "wrap")[0]
    swing = max(0, phase - SNEAK_CONTACT) / (1 - SNEAK_CONTACT)
    z += SNEAK_STRIDE * swing * swing * (3 - 2 * swing)
    return {"foot": (0.1, ANKLE + 0.11 * sin(pi * swing) ** 1.5, z), "roll": (pitch, 5, 7)}


def sneak() -> Clip:
    def pose(t: float) -> Controls:
        phase = t / SNEAK_CYCLE % 1

        def wave(peak: float, times: int = 1) -> float:
            return cos(2 * pi * times * (phase - peak))

        controls: Controls = {
            "hips": (0.035 * wave(0.3), -0.17 + 0.024 * wave(0.34, 2), -0.07), "pelvis": (16, -7 * wave(0), 2 * wave(0.3)),
            "spine": (11 + 2 * wave(0.14, 2), 6 * wave(0.03), -2 * wave(0.3)), "chest": (7 + 2 * wave(0.19, 2), 6 * wave(0.06), 0),
            "neck": (-6, 0, 0), "head": (-20 - 3 * wave(0.2, 2), 9 * wave(0.4), 0)}
        for side, late in (("l", 0), ("r", 0.5)):
            arm = bent((-8 + 11 * wave(late + 0.04), -8, 16), 102 - 8 * wave(late + 0.1), (8, -55, -32 - 8 * wave(late + 0.18)))
            controls |= sided(side, sneaking_foot((phase + late) % 1) | arm)
        return controls

    clip = Clip("sneak", SNEAK_CYCLE, loops=True)
    clip.driver = pose
    return clip


def carry() -> Clip:
    def arms(lift: float) -> Controls:
        return both(reach((0.2, 1.135 + lift, 0.255), DOWN_AND_OUT, (-0.15, 0, 1), (-1, 0, 0)))

    clip = Clip("carry", 3.6, STANDING | arms(0), loops=True)
    clip.key(1.6, arms(-0.005), chest=(0.2, 0, 0), head=(0, -3, 0))
    return clip


def gesturing(x: float, y: float, z: float, openness: float, tilt: float = 0) -> Controls:
    """A hand in front of the chest. At an `openness` of 0 its palm faces the other hand, and at 1 it is up."""
    angle = openness * pi / 2
    return reach((x, y, z), DOWN_AND_OUT, (3.2 * (x - 0.19), 0.3 + tilt, 1), (-cos(angle), sin(angle), 0))


def talk() -> Clip:
    rest_l, rest_r = gesturing(0.15, 1.215, 0.27, 0.1), gesturing(0.16, 1.225, 0.27, 0.2)
    clip = Clip("talk", 6.4, STANDING | left(rest_l) | right(rest_r), loops=True)
    for t, *place in ((0.35, 0.17, 1.31, 0.27, 0.2, 0.45), (0.58, 0.23, 1.235, 0.31, 0.6, -0.1), (0.9, 0.22, 1.28, 0.29, 0.5, 0.25),
                      (1.1, 0.25, 1.23, 0.31, 0.7, -0.1), (1.65, 0.245, 1.235, 0.3, 0.65, 0), (2.3, 0.16, 1.22, 0.27, 0.15, 0),
                      (3.35, 0.14, 1.27, 0.25, 0.1, 0.25), (3.75, 0.31, 1.25, 0.27, 0.85, 0), (4.35, 0.3, 1.24, 0.275, 0.8, -0.05),
                      (4.85, 0.16, 1.33, 0.26, 0, 0.6), (5.05, 0.16, 1.245, 0.32, 0.05, -0.1), (5.28, 0.165, 1.29, 0.3, 0.05, 0.3),
                      (5.46, 0.17, 1.235, 0.32, 0.1, -0.1), (5.85, 0.17, 1.235, 0.3, 0.2, 0)):
        clip.key(t, right(gesturing(*place)))
    for t, *place in ((0.7, 0.16, 1.225, 0.275, 0.2, 0), (1.6, 0.15, 1.215, 0.27, 0.1, 0), (1.98, 0.15, 1.3, 0.25, 0.2, 0.45),
                      (2.3, 0.27, 1.24, 0.3, 0.75, -0.05), (2.85, 0.26, 1.235, 0.295, 0.7, 0), (3.4, 0.15, 1.26, 0.255, 0.15, 0.2),
                      (3.82, 0.29, 1.235, 0.28, 0.8, -0.05), (4.4, 0.28, 1.23, 0.28, 0.75, -0.05), (5.1, 0.17, 1.215, 0.27, 0.2, 0)):
        clip.key(t, left(gesturing(*place)))
    for t, chest, head in ((0.33, (0, 2, 0), (-3, -4, 1)), (0.6, (2.5, 3, 0.5), (3, -5, 2)), (0.9, (1.5, 3, 0.5), (-1, -4, 2)),
                           (1.12, (2.5, 3, 0.5), (2, -4, 2)), (1.95, (0.5, 0, 0), (-3, -2, -1)), (2.33, (2, -3, -1), (2, 1, -3)),
                           (3.35, (1.5, 0, 0), (1, -3, 0)), (3.8, (-1, 0, 0.5), (-3, -4, 4)), (4.8, (0, 2, 0), (-3, -5, 1)),
                           (5.07, (3, 3, 0), (3, -6, 0)), (5.28, (2, 3, 0), (0, -6, 0)), (5.48, (3, 3, 0), (3, -6, 0))):
        clip.key(t, chest=chest, head=head)
    clip.key(2.2, hips=(0.012, -0.011, 0), spine=(1, 0, 1))
    clip.key(4.7, hips=(-0.01, -0.011, 0), spine=(1, 0, -0.8))
    return clip


CLIPS = (sit_down, sit, stand_up, sneak, carry, talk)
