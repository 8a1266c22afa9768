"""Vectors and quaternions, as tuples. A quaternion is (x, y, z, w), and angles are in degrees."""
from __future__ import annotations

from math import atan2, cos, degrees, radians, sin, sqrt

Vec = tuple[float, ...]

ZERO: Vec = (0, 0, 0)
X: Vec = (1, 0, 0)
Y: Vec = (0, 1, 0)
Z: Vec = (0, 0, 1)
IDENTITY: Vec = (0, 0, 0, 1)


def add(a: Vec, b: Vec) -> Vec:
    return tuple(x + y for x, y in zip(a, b))


def sub(a: Vec, b: Vec) -> Vec:
    return tuple(x - y for x, y in zip(a, b))


def scaled(a: Vec, factor: float) -> Vec:
    return tuple(x * factor for x in a)


def mix(a: Vec, b: Vec, share: float) -> Vec:
    return tuple(x + (y - x) * share for x, y in zip(a, b))


def dot(a: Vec, b: Vec) -> float:
    return sum(x * y for x, y in zip(a, b))


def length(a: Vec) -> float:
    return sqrt(dot(a, a))


def unit(a: Vec) -> Vec:
    return scaled(a, 1 / length(a))


def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def square_to(a: Vec, axis: Vec) -> Vec:
    """The direction nearest to `a` that is at right angles to a unit `axis`."""
    return unit(sub(a, scaled(axis, dot(a, axis))))


def mirrored(a: Vec) -> Vec:
    """A point or a quaternion, across X."""
    return (-a[0], a[1], a[2]) if len(a) == 3 else (a[0], -a[1], -a[2], a[3])


def about(axis: Vec, angle: float) -> Vec:
    return (*scaled(axis, sin(radians(angle) / 2)), cos(radians(angle) / 2))


def times(*turns: Vec) -> Vec:
    """The product, in which the last turn applies first."""
    a = IDENTITY
    for b in turns:
        a = (*add(add(scaled(b[:3], a[3]), scaled(a[:3], b[3])), cross(a, b)), a[3] * b[3] - dot(a[:3], b[:3]))
    return a


def inverse(turn: Vec) -> Vec:
    return -turn[0], -turn[1], -turn[2], turn[3]


def euler(angles: Vec) -> Vec:
    return times(about(X, angles[0]), about(Y, angles[1]), about(Z, angles[2]))


def turned(turn: Vec, point: Vec) -> Vec:
    twice = scaled(cross(turn, point), 2)
    return add(add(point, scaled(twice, turn[3])), cross(turn, twice))


def near(turn: Vec, other: Vec = IDENTITY) -> Vec:
    """The same turn, with the sign that is nearer to `other`."""
    return turn if dot(turn, other) >= 0 else scaled(turn, -1)


def twist(turn: Vec, axis: Vec) -> float:
    """How much of the turn is about a unit `axis`."""
    turn = near(turn)
    return 2 * degrees(atan2(dot(turn[:3], axis), turn[3]))


def aligning(along: Vec, side: Vec, new_along: Vec, new_side: Vec) -> Vec:
    """The turn that takes `along` to `new_along`, and `side` as near as it can to `new_side`."""
    along, new_along = unit(along), unit(new_along)
    swing = unit((*cross(along, new_along), 1 + dot(along, new_along)))
    side, new_side = square_to(turned(swing, side), new_along), square_to(new_side, new_along)
    return times(about(new_along, degrees(atan2(dot(cross(side, new_side), new_along), dot(side, new_side)))), swing)
