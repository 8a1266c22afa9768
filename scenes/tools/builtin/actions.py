"""Actions of the whole body."""
from __future__ import annotations

from .clip import Clip
from .rig import (
    ANKLE,
    FOOT_L,
    FOOT_R,
    STANDING,
    Controls,
    bent,
    both,
    hand,
    left,
    reach,
    right,
)
from .space import ZERO, Vec, add
from .verbs import DOWN_AND_OUT

GRAVITY = 9.8
# On its back, with its feet near where it stood.
LYING = (STANDING | {"hips": (0, -0.842, -0.62), "pelvis": (-90, 0, 0), "spine": (1, 0, 0), "chest": (0, 0, 0), "neck": (-3, 0, 0),
                     "head": (-2, 16, 0)}
         | left(bent((6, 0, 24), 4, (0, 30, 0)), foot=(0.17, ANKLE, 0.345), roll=(-62, 18, 14))
         | right(bent((6, 0, 17), 4, (0, 20, 0)), foot=(0.13, ANKLE, 0.33), roll=(-58, 12, 10)))


def planted(lift: float = 0, forward: float = 0) -> Controls:
    """Both feet, moved from where they stand."""
    return {"foot_l": add(FOOT_L, (0, lift, forward)), "foot_r": add(FOOT_R, (0, lift, forward))}


def bow() -> Clip:
    front = right(reach((0.07, 1.16, 0.175), (1, -0.5, 0), (-1, 0.05, 0), (0, 0, -1)))
    clip = Clip("bow", 2.5)
    clip.key(0.25, right(bent((-12, -10, 10), 55)), left(bent((4, 0, 4), 14)), pelvis=ZERO, spine=(-2, 0, 0), chest=(-4, 0, 0),
             head=(-4, -2, 0), hips=(0, -0.007, 0.008))
    clip.key(0.6, front)
    clip.key(0.9, left(bent((16, 0, 20), 16)), pelvis=(31, 0, 0), spine=(15, 0, 0), chest=(8, 0, 0), head=(13, 0, 0), hips=(0, -0.026, -0.085))
    clip.key(1.4, front, left(bent((18, 0, 23), 12)), pelvis=(33, 0, 0), spine=(16, 0, 0), chest=(9, 0, 0), head=(16, 0, 0),
             hips=(0, -0.028, -0.09))
    clip.key(1.75, head=(-3, -1, 0))
    clip.key(2.05, right(bent((-8, -8, 7), 42)), pelvis=(0, 0, 0), spine=(0, 0, 0), chest=(-1.5, 0, 0), hips=(0, -0.009, 0.004))
    return clip


def crouch() -> Clip:
    def low(drop: float, lean: float) -> Controls:
        arm = reach((0.15, 1.2, 0.39), (0.8, -1, 0), (-0.35, -0.25, 1), (-0.7, -1, 0))
        return both(arm, roll=(14, 0, 13)) | {"hips": (0, -drop, -0.17), "pelvis": (22, 0, 0), "spine": (lean, 0, 0), "chest": (9, 0, 0)}

    clip = Clip("crouch", 2.4)
    clip.key(0.1, hips=(0, -0.007, 0), pelvis=ZERO, chest=(-1, 0, 0))
    clip.key(0.3, both(roll=(0, 0, 7)))
    clip.key(0.58, low(0.5, 16), head=(-18, 0, 0))
    clip.key(0.8, low(0.475, 12), head=(-28, 6, 0))
    clip.key(1.4, low(0.485, 13), head=(-27, -10, 0))
    clip.key(1.55, low(0.495, 18))
    clip.key(1.85, both(roll=(0, 0, 6)), hips=(0, -0.17, -0.09), pelvis=(17, 0, 0), head=(-14, -5, 0))
    clip.key(2.12, both(bent((6, 0, 2), 14)), hips=(0, -0.008, 0.005), pelvis=ZERO, spine=(0, 0, 0), chest=(-1, 0, 0))
    return clip


def jump() -> Clip:
    leaves, lands, on_toes = 0.55, 1.05, 0.055

    def flight(t: float) -> Controls:
        if not leaves < t < lands:
            return {}
        rise = GRAVITY / 2 * (t - leaves) * (lands - t)
        tuck = (4 * (t - leaves) * (lands - t) / (lands - leaves) ** 2) ** 2
        return planted(rise + 0.13 * tuck, -0.05 * tuck) | {"hips": (0, on_toes + rise, 0.02)}

    clip = Clip("jump", 1.8)
    clip.driver = flight
    clip.key(0.08, both(bent((-8, 0, 3), 22)), hips=(0, -0.008, 0))
    clip.key(0.34, both(bent((48, 0, 9), 20), roll=(0, 0, 6)), hips=(0, -0.27, -0.12), pelvis=(28, 0, 0), spine=(14, 0, 0), chest=(6, 0, 0),
             head=(-20, 0, 0))
    clip.key(0.47, both(roll=(3, 0, 4)), hips=(0, -0.14, -0.05))
    clip.key(leaves, both(bent((-85, 0, 22), 45), roll=(40, 0, 0), shoulder=(-0.01, 0, 0)), hips=(0, on_toes, 0.02), pelvis=(3, 0, 0),
             spine=(-2, 0, 0), chest=(-5, 0, 0), head=(-8, 0, 0))
    clip.key(0.76, both(bent((-135, 0, 42), 30), shoulder=(-0.03, 0.005, 0)), pelvis=(4, 0, 0), spine=(-3, 0, 0), head=(-4, 0, 0))
    clip.key(lands, both(bent((-55, 0, 32), 35), roll=(38, 0, 2)), hips=(0, on_toes, 0.02), pelvis=(5, 0, 0), spine=(3, 0, 0), chest=ZERO)
    clip.key(1.12, both(roll=(0, 0, 6)), hips=(0, -0.12, -0.04))
    clip.key(1.24, both(bent((-28, 0, 14), 40), shoulder=ZERO), hips=(0, -0.24, -0.11), pelvis=(24, 0, 0), spine=(14, 0, 0),
             chest=(9, 0, 0), head=(-9, 0, 0))
    clip.key(1.58, both(bent((6, 0, 2), 14)), hips=(0, -0.014, 0), pelvis=(1, 0, 0), spine=(0, 0, 0), chest=(0, 0, 0), head=(-3, -4, 0))
    return clip


def punch() -> Clip:
    def guard(x: float, y: float, z: float) -> Controls:
        return reach((x, y, z), (0.3, -1, 0), (-0.25, 1, 0.45), (-0.8, 0, -0.6))

    def trunk(turn: float, lean: float, hips: Vec) -> Controls:
        return {"hips": hips, "pelvis": (0.4 * lean, 0.35 * turn, 0), "spine": (0.5 * lean, 0.3 * turn, 0),
                "chest": (0.2 * lean, 0.35 * turn, 0), "neck": (0, -0.35 * turn, 0), "head": (5 - 0.6 * lean, -0.55 * turn, 0)}

    straight = right(reach((0.44, 1.57, 0.455), (0.9, -0.6, -0.3), (0.45, 0.25, 1), (-0.2, -1, 0)), shoulder=(0, 0.012, 0.035))
    clip = Clip("punch", 1.5)
    clip.key(0.24, both(guard(0.15, 1.38, 0.24)), trunk(-14, 7, (0, -0.05, -0.01)))
    clip.key(0.44, left(guard(0.19, 1.42, 0.32), roll=(0, 0, 16)), right(guard(0.24, 1.36, 0.15), roll=ZERO, shoulder=ZERO),
             trunk(-34, 3, (-0.025, -0.07, -0.045)), lags=False)
    clip.key(0.59, straight, left(guard(0.16, 1.38, 0.19), roll=ZERO), right(roll=(20, 0, 12)), trunk(36, 16, (0.02, -0.065, 0.07)), lags=False)
    clip.key(0.7, straight, right(roll=(22, 0, 12)), trunk(39, 18, (0.024, -0.07, 0.078)), lags=False)
    clip.key(0.95, both(guard(0.16, 1.35, 0.24)), right(roll=ZERO, shoulder=ZERO), trunk(-2, 6, (0, -0.045, 0.005)))
    clip.key(1.27, both(bent((3, 0, 3), 26)))
    return clip


def hit() -> Clip:
    clip = Clip("hit", 1.3)
    clip.key(0.1, left(bent((-30, 0, 20), 40)), right(bent((-20, 0, 26), 30)), spine=(-8, 4, 0), chest=(-12, 7, -3), neck=(-9, 5, 0),
             head=(-17, 18, -8), pelvis=(-3, 3, 0), hips=(0, -0.025, -0.04), lags=False)
    clip.key(0.22, left(bent((-42, 0, 24), 70)), right(bent((-32, 0, 30), 55)), spine=(-9, 6, 0), chest=(-8, 9, -3), head=(-8, 22, -8),
             hips=(0.01, -0.07, -0.1))
    for t, lean in ((0.48, 1), (0.7, 0.85)):
        clip.key(t, left(reach((0.115, 1.43, 0.17), DOWN_AND_OUT, (-0.1, 1, -0.3), (-0.7, 0, -0.7))), right(bent((-10, 0, 14), 45)),
                 pelvis=(8 * lean, 2, 0), spine=(9 * lean, 3, 0), chest=(8 * lean, 3, 0), neck=(6, 0, 0), head=(9, 6 * lean, -4),
                 hips=(0.012, -0.085 * lean, -0.075 * lean))
    clip.key(1.04, both(bent((0, 0, 4), 32)), pelvis=(1, 0, 0), spine=(1, 0, 0), chest=(0, 0, 0), head=(-2, -9, 1), hips=(0, -0.016, -0.006))
    return clip


def fall() -> Clip:
    """Its knees give, it lands on its seat, and its back and then its head follow."""
    clip = Clip("fall", 1.8, end=LYING)
    clip.key(0.14, both(bent((-35, 0, 22), 40)), spine=(-8, 0, 0), chest=(-10, 0, 0), head=(-14, 0, 0), pelvis=(-3, 0, 0), hips=(0, -0.025, -0.05))
    clip.key(0.36, left(bent((-95, 0, 30), 35)), right(bent((-70, 0, 40), 45)), both(roll=ZERO), hips=(0, -0.16, -0.24), pelvis=(-10, 0, 0),
             spine=(2, 0, 0), chest=(0, 0, 0), neck=ZERO, head=(5, 0, 0))
    clip.key(0.54, hips=(0, -0.46, -0.45), pelvis=(-20, 0, 0), spine=(14, 0, 0), chest=(9, 0, 0))
    clip.key(0.68, planted(), both(bent((-60, 0, 38), 35), roll=(-25, 4, 6)), hips=(0, -0.812, -0.56), pelvis=(-42, 0, 0), spine=(17, 0, 0),
             chest=(13, 0, 0), neck=(10, 0, 0), head=(14, 0, 0))
    clip.key(0.78, hips=(0, -0.827, -0.6), pelvis=(-72, 0, 0))
    clip.key(0.92, left(bent((-28, 0, 44), 35), foot=(0.16, 0.36, 0.17), roll=(-60, 10, 8)),
             right(bent((-20, 0, 36), 40), foot=(0.13, 0.27, 0.18), roll=(-55, 8, 8)),
             hips=(0, -0.838, -0.62), pelvis=(-94, 0, 0), spine=(4, 0, 0), chest=(2, 0, 0), neck=(8, 0, 0), head=(8, 0, 0))
    clip.key(1.04, both(bent((5, 0, 28), 6, (0, 20, 0))), neck=(-3, 0, 0), head=(-3, 3, 0), chest=(0, 0, 0))
    clip.key(1.16, both(bent((2, 0, 25), 13, (0, 20, 0))), {name: LYING[name] for name in ("foot_r", "hips", "pelvis", "spine")}, head=(3, 6, 0))
    clip.key(1.24, foot_l=LYING["foot_l"])
    clip.key(1.34, left(foot=add(LYING["foot_l"], (0, 0.018, 0))))
    clip.key(1.45, {name: value for name, value in LYING.items() if value and name != "head"}, head=(-2, 13, 0))
    return clip


def lie() -> Clip:
    clip = Clip("lie", 4.0, LYING, loops=True)
    clip.key(1.7, spine=(3, 0, 0), chest=(-3, 0, 0), neck=(-3, 0, 0), head=(-2, 15, 0))
    return clip


def get_up() -> Clip:
    """It sits up, draws in its feet, and pushes off the floor into a squat."""
    floor = hand((0.3, 0.045, -0.6), (0.4, 0.2, -1), (0.8, -0.12, 0.6), (0, -1, 0))
    clip = Clip("get_up", 3.0, LYING, STANDING)
    clip.key(0.25, {name: LYING[name] for name in ("hips", "pelvis", "foot_l", "foot_r", "roll_l", "roll_r")}, both(hold=(0,), grip=floor),
             spine=(4, 0, 0), chest=(8, 0, 0), neck=(16, 0, 0), head=(14, 2, 0))
    clip.key(0.1, both(bent((3, 0, 24), 14)))
    clip.key(0.34, both(bent((14, 0, 24), 62, (0, -40, 0))))
    clip.key(0.6, both(hold=(1,)), hips=(0, -0.826, -0.6), pelvis=(-70, 0, 0), spine=(20, 0, 0), chest=(16, 0, 0))
    clip.key(0.5, foot_l=LYING["foot_l"], roll_l=LYING["roll_l"])
    clip.key(0.55, foot_r=(0.13, 0.15, 0.14))
    clip.key(0.85, foot_r=FOOT_R, roll_r=(0, 0, 10), foot_l=(0.15, 0.15, 0.17))
    clip.key(0.95, hips=(0, -0.812, -0.56), pelvis=(-36, 0, 0), spine=(20, 0, 0), chest=(14, 0, 0), neck=(4, 0, 0), head=(4, 0, 0))
    clip.key(1.12, foot_l=FOOT_L, roll_l=(0, 0, 12))
    clip.key(1.2, left(hold=(0,)), hips=(0, -0.812, -0.55), pelvis=(-30, 0, 0))
    clip.key(1.3, left(bent((-65, 0, 10), 35)))
    clip.key(1.45, right(bent((10, 0, 22), 12), hold=(1,)), hips=(-0.03, -0.76, -0.41), pelvis=(-8, -6, 0), spine=(19, -5, 6), chest=(13, -6, 6),
             head=(-6, 8, -6))
    clip.key(1.8, left(bent((-80, 0, 10), 25)), right(bent((-50, 0, 16), 30), hold=(0,)), both(roll=(0, 0, 15)), hips=(0, -0.6, -0.22),
             pelvis=(24, 0, 0), spine=(21, 0, 0), chest=(12, 0, 0), neck=ZERO, head=(-22, 0, 0))
    clip.key(2.2, both(bent((-30, 0, 9), 35)), hips=(0, -0.27, -0.13), pelvis=(28, 0, 0), spine=(14, 0, 0), chest=(7, 0, 0), head=(-16, 0, 0))
    clip.key(2.65, both(bent((6, 0, 2), 14)), hips=(0, -0.01, 0.006), pelvis=(1, 0, 0), spine=(0, 0, 0), chest=(-1.5, 0, 0), head=(-2, -3, 0))
    return clip


CLIPS = (bow, crouch, jump, punch, hit, fall, lie, get_up)
