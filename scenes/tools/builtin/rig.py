"""Turns an animator's controls into the rotations of the figure's bones. The legs, and hands that lean on things, are solved by IK.

The controls are these. Those of a limb end in `_l` or `_r`, and both sides are written as if they were the left.

    hips                             the offset of the hips
    pelvis, spine, chest, neck, head angles: forward, to the left, and tilted to the right
    arm, forearm, hand               quaternions, which `reach` makes
    shoulder                         the offset of the shoulder
    grip, hold                       a `Hand` in model space, and how far it overrides the three above, from 0 to 1
    foot                             where the ankle would be if the foot were flat
    roll                             the foot's pitch over its ball or heel, its turn outward, and the knee's
"""
from __future__ import annotations

import json
from math import sqrt
from pathlib import Path

from .space import (
    ZERO,
    Vec,
    X,
    Y,
    about,
    add,
    aligning,
    cross,
    euler,
    inverse,
    length,
    mirrored,
    mix,
    near,
    scaled,
    square_to,
    sub,
    times,
    turned,
    twist,
    unit,
)

Controls = dict[str, Vec]
# The wrist's place, and the directions of the elbow, the fingers and the palm, one after another.
Hand = Vec

FOLDER = Path(__file__).resolve().parents[3] / "src/builtin"
FIGURE = json.loads((FOLDER / "humanoid.json").read_text())
JOINTS: dict[str, Vec] = {bone["name"]: tuple(bone["head"]) for bone in FIGURE["skeleton"]["bones"]}
IDLE: dict[str, dict[str, Vec]] = {bone: {"rot": tuple(keys[0]["rot"]), "pos": tuple(keys[0].get("pos", ZERO))}
                                   for bone, keys in FIGURE["clips"]["idle"]["tracks"].items()}
TRUNK = (("hips", "pelvis"), ("spine", "spine"), ("chest", "chest"), ("neck", "neck"), ("head", "head"))
ARM = ("arm", "forearm", "hand")
ANKLE = JOINTS["foot_l"][1]
BALL, HEEL = JOINTS["toe_l"][2], -0.07
TOE_RELAXED = 0.07  # the height by which a lifted foot's toes have straightened


def bone(start: str, end: str) -> Vec:
    return sub(JOINTS[end], JOINTS[start])


def two_bones(upper: Vec, lower: Vec, to: Vec, hinge: Vec, bend: int) -> tuple[Vec, Vec]:
    """The turns from rest of two bones whose end is at `to`. `bend` is 1 for a knee and -1 for an elbow."""
    a, b, along = length(upper), length(lower), unit(to)
    span = min(length(to), a + b - 1e-4)
    hinge = square_to(hinge, along)
    ahead = (span * span + a * a - b * b) / (2 * span)
    joint = add(scaled(along, ahead), scaled(cross(along, hinge), bend * sqrt(max(0, a * a - ahead * ahead))))
    return aligning(upper, X, joint, hinge), aligning(lower, X, sub(scaled(along, span), joint), hinge)


def hand(wrist: Vec, elbow: Vec, fingers: Vec, palm: Vec) -> Hand:
    return (*wrist, *unit(elbow), *unit(fingers), *unit(palm))


def solve_arm(to: Hand) -> tuple[Vec, ...]:
    """The left arm's three turns. The forearm takes half of the wrist's twist, so that neither joint's skin is wrung."""
    span, forearm = sub(to[:3], JOINTS["arm_l"]), bone("forearm_l", "hand_l")
    upper, lower = two_bones(bone("arm_l", "forearm_l"), forearm, span, cross(span, to[3:6]), -1)
    end = aligning((0, -1, 0), (-1, 0, 0), to[6:9], to[9:])
    lower = times(lower, about(unit(forearm), twist(times(inverse(lower), end), unit(forearm)) / 2))
    return near(upper), near(times(inverse(upper), lower)), near(times(inverse(lower), end))


def reach(wrist: Vec, elbow: Vec, fingers: Vec, palm: Vec) -> Controls:
    """An arm's pose, in the space of the figure at rest. It moves with the chest."""
    return dict(zip(ARM, solve_arm(hand(wrist, elbow, fingers, palm))))


def bent(arm: Vec, elbow: float, wrist: Vec = ZERO) -> Controls:
    """An arm's pose, by its angles."""
    return dict(zip(ARM, (euler(arm), euler((-elbow, 0, -3)), euler(wrist))))


def on_side(side: str, value: Vec) -> Vec:
    return value if side == "l" else mirrored(value)


def arm_turns(controls: Controls, side: str, chest: Vec, chest_at: Vec) -> list[Vec]:
    free = [unit(controls[f"{name}_{side}"]) for name in ARM]
    hold, grip = controls[f"hold_{side}"][0], controls[f"grip_{side}"]
    if hold == 0:
        return free
    back = inverse(on_side(side, chest))
    wrist = sub(add(turned(back, sub(grip[:3], on_side(side, chest_at))), JOINTS["chest"]), controls[f"shoulder_{side}"])
    held = solve_arm(hand(wrist, *(turned(back, grip[i:i + 3]) for i in (3, 6, 9))))
    return [unit(mix(a, near(b, a), hold)) for a, b in zip(free, held)]


def leg_turns(foot: Vec, roll: Vec, hips: Vec, hips_at: Vec) -> list[Vec]:
    """The left thigh, shin, foot and toe."""
    pitch, outward, knee = roll
    pivot = (0, -ANKLE, BALL if pitch > 0 else HEEL)
    sole = times(about(Y, outward), about(X, pitch))
    ankle = sub(add(foot, turned(about(Y, outward), pivot)), turned(sole, pivot))
    span = sub(ankle, add(hips_at, turned(hips, bone("hips", "thigh_l"))))
    hinge = turned(times(hips, about(Y, knee)), X)
    thigh, shin = two_bones(bone("thigh_l", "shin_l"), bone("shin_l", "foot_l"), span, hinge, 1)
    toe = -max(0, pitch) * min(1, max(0, 1 - (foot[1] - ANKLE) / TOE_RELAXED))
    return [times(inverse(hips), thigh), times(inverse(thigh), shin), times(inverse(shin), sole), about(X, toe)]


def solve(controls: Controls) -> tuple[dict[str, Vec], dict[str, Vec]]:
    """Each bone's rotation, and the offsets of those that have one."""
    turns = {name: euler(controls[control]) for name, control in TRUNK}
    offsets = {"hips": controls["hips"]}
    hips, hips_at = turns["hips"], add(JOINTS["hips"], controls["hips"])
    spine = times(hips, turns["spine"])
    chest_at = add(add(hips_at, turned(hips, bone("hips", "spine"))), turned(spine, bone("spine", "chest")))
    for side in "lr":
        arm = arm_turns(controls, side, times(spine, turns["chest"]), chest_at)
        leg = leg_turns(controls[f"foot_{side}"], controls[f"roll_{side}"], on_side(side, hips), on_side(side, hips_at))
        for name, turn in zip((*ARM, "thigh", "shin", "foot", "toe"), arm + leg):
            turns[f"{name}_{side}"] = on_side(side, turn)
        offsets[f"arm_{side}"] = on_side(side, controls[f"shoulder_{side}"])
    return turns, offsets


def sided(side: str, controls: Controls) -> Controls:
    return {f"{name}_{one}": value for name, value in controls.items() for one in side}


def left(pose: Controls | None = None, **controls: Vec) -> Controls:
    return sided("l", (pose or {}) | controls)


def right(pose: Controls | None = None, **controls: Vec) -> Controls:
    return sided("r", (pose or {}) | controls)


def both(pose: Controls | None = None, **controls: Vec) -> Controls:
    return sided("lr", (pose or {}) | controls)


HANGING = {name: euler(IDLE.get(f"{name}_l", {"rot": ZERO})["rot"]) for name in ARM}
FOOT_L: Vec = (0.125, ANKLE, 0.025)
FOOT_R: Vec = (0.125, ANKLE, -0.025)
# The first pose of `idle`.
STANDING: Controls = ({control: IDLE.get(name, {"rot": ZERO})["rot"] for name, control in TRUNK}
                      | {"hips": IDLE["hips"]["pos"], "foot_l": FOOT_L, "foot_r": FOOT_R}
                      | both(HANGING, shoulder=ZERO, roll=ZERO, hold=(0,), grip=()))
