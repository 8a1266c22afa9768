"""Gestures. Each reads from the spine up, so that a seated or walking actor can play it."""
from __future__ import annotations

from .clip import Clip
from .rig import HANGING, STANDING, Controls, bent, both, left, reach, right
from .space import Vec, add, scaled
from .verbs import DOWN_AND_OUT

HIPS = STANDING["hips"]


def turning_head(name: str, seconds: float, turns: list[tuple[float, Vec]]) -> Clip:
    clip = Clip(name, seconds)
    for t, turn in turns:
        clip.key(t, neck=scaled(turn, 0.25), head=add(STANDING["head"], scaled(turn, 0.75)))
    return clip


def nod() -> Clip:
    return turning_head("nod", 1.1, [(0.08, (-5, 0, 0)), (0.28, (22, 0, 0)), (0.48, (-1, 0, 0)), (0.66, (14, 0, 0)), (0.88, (-1.5, 0, 0))])


def shake() -> Clip:
    return turning_head("shake", 1.4, [(0.13, (2, 20, 0)), (0.35, (4, -22, 0)), (0.57, (5, 26, 0)), (0.8, (4, -14, 0)), (1.04, (2, 11, 0))])


def shrug() -> Clip:
    def palms_up(spread: float, lift: float) -> Controls:
        arm = reach((0.33 + spread, 1.22 + lift, 0.215), (0, -1, -0.3), (0.9, 0.15, 0.8), (-0.15, 1, 0))
        return both(arm, shoulder=(-0.5 * lift, 1.1 * lift, 0))

    clip = Clip("shrug", 1.7)
    clip.key(0.12, both(bent((4, 0, 0), 22), shoulder=(0, -0.006, 0)), chest=(3.5, 0, 0), head=(2, -5, 0), hips=(0, -0.016, 0))
    clip.key(0.45, palms_up(0.035, 0.05), spine=(-2, 0, -1.5), chest=(-3, 0, -1), neck=(8, 0, 3), head=(-8, -8, 11), hips=(-0.012, -0.007, 0))
    clip.key(0.92, palms_up(0.045, 0.043), spine=(-1.5, 0, -2), chest=(-2, 0, -1), neck=(7, 0, 3), head=(-6, -9, 13))
    clip.key(1.3, both(bent((4, 8, 3), 24), shoulder=(0, -0.008, 0)), chest=(4, 0, 0), neck=(0, 0, 0), head=(2, -5, 1), hips=(-0.004, -0.017, 0))
    return clip


def think() -> Clip:
    def at_chin(tap: float) -> Controls:
        return right(reach((0.07, 1.395 - tap, 0.195 + tap), (0.15, -1, 0.3), (-0.6, 1, -0.55 + 14 * tap), (-0.3, -0.5, -1)))

    across = left(reach((0.02, 1.125, 0.175), (1, -0.7, 0), (-1, 0.1, 0), (0, 0.6, -1)))
    clip = Clip("think", 3.4)
    clip.key(0.15, head=(3, -4, 0), chest=(0, 0, 0))
    clip.key(0.42, right(bent((-18, -12, 4), 95)), left(bent((-14, -15, 8), 55)))
    clip.key(0.75, at_chin(0), across, spine=(2, 0, 1.5), chest=(4, 3, 0), neck=(4, 0, 0), head=(3, 4, 6), hips=(0.025, -0.014, 0))
    for t, tap in ((1.2, 0), (1.36, 0.014), (1.52, 0), (1.68, 0.014), (1.84, 0)):
        clip.key(t, at_chin(tap))
    clip.key(1.3, head=(4, 7, 7))
    clip.key(1.9, neck=(6, 0, 0), head=(-13, 14, -4), chest=(2, 5, 0))
    clip.key(2.5, at_chin(0), across, spine=(2, 0, 2), chest=(2, 5, 0), neck=(6, 0, 0), head=(-14, 17, -5), hips=(0.03, -0.015, 0))
    clip.key(2.85, right(bent((-14, -10, 4), 80)), left(bent((-10, -12, 7), 45)), head=(2, 0, 0))
    clip.key(3.15, both(bent((4, 0, 1), 13)))
    return clip


def laugh() -> Clip:
    belly = reach((0.14, 1.12, 0.165), (1, -0.4, -0.3), (-1, -0.1, 0.12), (0, 0, -1))
    heart = reach((0.13, 1.255, 0.185), (1, -0.8, 0), (-1, 0.5, -0.05), (0, 0, -1))
    clip = Clip("laugh", 2.8)
    clip.key(0.14, spine=(4, 0, 0), chest=(5, 0, 0), head=(6, -4, 0), hips=(0, -0.02, 0))
    clip.key(0.25, both(bent((-14, -10, 10), 70)))
    for t in (0.5, 2.1):
        clip.key(t, left(belly), right(heart))
    # It throws its head back, doubles over, and runs out of breath.
    for beat, (lean, size) in enumerate(((-9, 1), (-11, 1), (-9, 1), (-1, 1), (9, 1), (12, 0.9), (9, 0.7), (4, 0.4))):
        for t, jolt in ((0.42 + 0.23 * beat, -size), (0.53 + 0.23 * beat, size)):
            clip.key(t, both(shoulder=(0, 0.012 * (size - jolt), 0)), spine=(lean + jolt, 0, 0), chest=(0.7 * lean + 2.5 * jolt, 0.4 * lean, 0),
                     head=(lean - 9 + 3 * jolt, -4, 0.4 * lean), hips=(0, -0.024 - 0.005 * jolt, -0.003 * lean))
    clip.key(2.4, both(bent((-6, -8, 7), 48)), spine=(0, 0, 0), chest=(-2, 0, 0), head=(-4, -5, 0))
    return clip


def cry() -> Clip:
    covering = both(reach((0.06, 1.425, 0.205), (0.35, -1, 0.2), (-0.16, 1, -0.2), (-0.2, 0, -1)))
    clip = Clip("cry", 3.6)
    clip.key(0.25, spine=(0, 0, 0), chest=(-3, 0, 0), neck=(0, 0, 0), head=(-5, -3, 0))
    clip.key(0.45, both(bent((-20, -10, 3), 85)))
    for t in (0.8, 2.7):
        clip.key(t, covering, neck=(13, 0, 0), hips=(0, -0.028, -0.02))
    # Sobs come in runs, each a quick catch of the breath and a slower sinking.
    for t, size, sway in ((0.85, 0.7, 0), (1.1, 0.8, 1), (1.36, 1, 2), (1.95, 1.3, -1), (2.24, 0.8, -3), (2.5, 0.6, -2)):
        clip.key(t, both(shoulder=(0, 0, 0.012)), spine=(9, sway, 0), chest=(12, sway, 0), head=(14, sway, 0))
        clip.key(t + 0.09, both(shoulder=(0, 0.024 * size, 0.012)), spine=(9 - 1.5 * size, sway, 0), chest=(12 - 4 * size, sway, 0))
    clip.key(2.78, both(shoulder=(0, 0, 0.008)), spine=(8, 0, 0), chest=(11, 0, 0), head=(14, 0, 0))
    clip.key(3.12, both(bent((-10, -8, 3), 65)), spine=(3, 0, 0), chest=(2, 0, 0), head=(9, -3, 0))
    return clip


def angry() -> Clip:
    def fist(y: float, z: float) -> Controls:
        return reach((0.35, y, z), (0.2, -1, -0.1), (0.1, (y - 1.15) * 4, 0.5), (-0.8, 0.1, -0.6))

    clip = Clip("angry", 2.3)
    clip.key(0.3, both(fist(1.37, 0.21), shoulder=(0, 0.03, 0)), spine=(-4, 0, 0), chest=(-7, 0, 0), neck=(0, 0, 0), head=(-5, 0, 0),
             hips=(0, -0.007, -0.015))
    clip.key(0.38, both(fist(1.4, 0.2)), spine=(-4, 0, 0))
    clip.key(0.55, both(fist(1.17, 0.24), shoulder=(0, 0.005, 0.015)), spine=(11, 0, 0), chest=(8, 0, 0), neck=(12, 0, 0), head=(-20, 0, 0),
             hips=(0, -0.05, -0.02))
    clip.key(0.75, both(fist(1.22, 0.24)), spine=(8, 0, 0), chest=(5, 0, 0), hips=(0, -0.032, -0.015))
    for beat in range(6):
        out = beat % 2
        clip.key(0.98 + 0.125 * beat, right(fist(1.48 - 0.1 * out, 0.24 + 0.12 * out)), chest=(4 + 3.5 * out, 7, 0),
                 head=(-18 + 2 * out, -8 + (3 if beat % 4 < 2 else -3), 0))
    on_hip = left(reach((0.235, 1.075, 0.03), (1, 0, -0.35), (-0.45, -0.8, 0.5), (-1, 0.4, 0)))
    clip.key(1.02, on_hip)
    clip.key(1.6, on_hip, both(shoulder=(0, 0.018, 0.01)), spine=(9, 3, 0), neck=(12, 0, 0), hips=(0, -0.034, -0.01))
    clip.key(1.95, both(bent((4, 0, 8), 30)), spine=(2, 0, 0), chest=(0, 0, 0), head=(0, -5, 0))
    return clip


def surprise() -> Clip:
    def hands_up(x: float, y: float, z: float) -> Controls:
        return reach((x, y, z), (0.2, -1, -0.1), (0.55, 1, 0.2), (-0.45, 0, 1))

    clip = Clip("surprise", 1.9)
    clip.key(0.07, both(bent((2, 0, 2), 24)), spine=(4, 0, 0), chest=(4, 0, 0), head=(5, -4, 0), hips=(0, -0.028, 0))
    clip.key(0.25, left(hands_up(0.42, 1.42, 0.19)), right(hands_up(0.4, 1.38, 0.21)), both(shoulder=(-0.018, 0.036, 0)),
             spine=(-9, 0, 0), chest=(-8, 0, 0), neck=(-6, 0, 0), head=(5, 0, 0), hips=(0, -0.012, -0.055))
    clip.key(0.48, left(hands_up(0.38, 1.35, 0.22)), right(hands_up(0.36, 1.31, 0.24)), spine=(-5, 0, 0), chest=(-5, 0, 0), head=(11, 0, -2),
             hips=(0, -0.04, -0.075))
    clip.key(1.05, left(hands_up(0.37, 1.33, 0.23)), right(hands_up(0.35, 1.29, 0.24)), both(shoulder=(-0.014, 0.024, 0)),
             spine=(-4, 0, 0), chest=(-4, 0, 0), neck=(-3, 0, 0), head=(8, -2, -4), hips=(0, -0.034, -0.065))
    clip.key(1.55, both(bent((2, 0, 3), 26), shoulder=(0, -0.004, 0)), spine=(2, 0, 0), chest=(3.5, 0, 0), head=(-1, -5, 0))
    return clip


def clap() -> Clip:
    def apart(gap: float) -> Controls:
        return both(reach((0.033 + gap, 1.225 + 0.12 * gap, 0.27), (0.8, -1, -0.1), (-0.06 + 2 * gap, 0.55, 0.9), (-1, 0, 0)))

    clip = Clip("clap", 2.6)
    clip.key(0.1, both(HANGING))
    for beat, gap in enumerate((0.14, 0.1, 0.11, 0.1, 0.1, 0.08)):
        t = 0.42 + 0.3 * beat
        clip.key(t, chest=(-1.5, 0, 0), head=(-4, -3, 2), hips=add(HIPS, (0, 0.001, 0)))
        clip.key(t + 0.15, chest=(0.8, 0, 0), head=(-2, -3, 3), hips=add(HIPS, (0, -0.006, 0)))
        # The arm's bones keep time with each other, or the palms would not meet.
        clip.key(t - 0.02, apart(gap), lags=False)
        clip.key(t + 0.13, apart(0), lags=False)
    clip.key(2.25, both(reach((0.17, 1.1, 0.22), DOWN_AND_OUT, (0, 0, 1), (-1, 0, 0))))
    return clip


def cheer() -> Clip:
    def raised(height: float) -> Controls:
        return both(reach((0.48 + 0.1 * height, 1.5 + 0.28 * height, 0.15 - 0.04 * height), (1, -1, 0.1),
                          (0.2 + 0.55 * height, 1, 0.15), (-0.7, 0, 0.7)), shoulder=(-0.02 - 0.025 * height, 0.01 * height, 0))

    clip = Clip("cheer", 2.3)
    clip.key(0.26, both(reach((0.2, 1.27, 0.22), DOWN_AND_OUT, (-0.2, 1, 0.6), (-1, 0, -0.4)), roll=(0, 0, 4)),
             spine=(9, 0, 0), chest=(7, 0, 0), head=(7, -2, 0), hips=(0, -0.085, -0.04))
    for t, height in ((0.52, 1), (0.8, 0.15), (1.02, 0.97), (1.4, 0.9)):
        up = max(0, 2 * height - 1)
        clip.key(t, raised(height), both(roll=(22 * up, 0, 0)), spine=(2 - 6 * height, 0, 0), chest=(-8 * height, 0, 0),
                 head=(-15 * height, 0, 0), hips=(0, -0.045 + 0.07 * up, 0.025 * up))
    clip.key(1.75, both(reach((0.29, 1.27, 0.23), DOWN_AND_OUT, (0, 0.7, 1), (-1, 0, 0)), roll=(0, 0, 0), shoulder=(0, 0, 0)),
             spine=(3, 0, 0), chest=(2, 0, 0), head=(0, -4, 0), hips=(0, -0.03, 0))
    clip.key(2.05, both(bent((5, 0, 2), 15)))
    return clip


CLIPS = (nod, shake, shrug, think, laugh, cry, angry, surprise, clap, cheer)
