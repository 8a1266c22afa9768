"""Keys the rig's controls, and bakes them to as few spline keys as follow the solved bones."""
from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Callable
from math import radians

from .rig import STANDING, Controls, solve
from .space import IDENTITY, ZERO, Vec, dot, length, near, scaled, sub, unit

Keys = list[tuple[float, Vec]]
# A bone's name, and its keys of rotation and of offset. A key is a tick and then whole numbers.
Track = tuple[str, list[list[int]], list[list[int]]]

TICKS = 60  # in a second
UNITS = 2000  # in a metre, or in a quaternion's length
# How far a baked bone may be from the solved one, in degrees. The legs are held closest, so that feet stay put.
TOLERANCES = {"hips": 0.12, "thigh": 0.15, "shin": 0.2, "foot": 0.35, "spine": 0.25, "chest": 0.25, "neck": 0.3, "head": 0.4, "arm": 0.6}
LOOSEST = 1.0
OFFSET_TOLERANCE = 0.001
# Overlap: the seconds by which each control follows its keys.
LAGS = {"chest": 0.02, "neck": 0.035, "head": 0.05, "arm": 0.015, "forearm": 0.04, "hand": 0.07}


def spline(keys: Keys, t: float, ends: str) -> Vec:
    """rigreel's monotone spline. At its `ends` it may `stop`, `wrap` round, or run `straight` as rigreel's does."""
    last = len(keys) - 2
    if last < 0 or t <= keys[0][0] or t >= keys[-1][0]:
        return keys[0 if t <= keys[0][0] else -1][1]

    def secant(span: int) -> tuple[float, Vec]:
        seconds = keys[span + 1][0] - keys[span][0]
        return seconds, scaled(sub(keys[span + 1][1], keys[span][1]), 1 / seconds)

    def tangent(neighbour: int) -> Vec:
        if not 0 <= neighbour <= last and ends != "wrap":
            return scaled(slope, ends == "straight")
        other_seconds, other = secant(neighbour % (last + 1))
        own, its = 2 * other_seconds + seconds, other_seconds + 2 * seconds
        return tuple((own + its) / (own / a + its / b) if a * b > 0 else 0 for a, b in zip(slope, other))

    span = bisect_right([key[0] for key in keys], t) - 1
    seconds, slope = secant(span)
    u = (t - keys[span][0]) / seconds
    return tuple(start + seconds * (rate * u * u * (3 - 2 * u) + (leaving * (1 - u) - arriving * u) * u * (1 - u))
                 for start, rate, leaving, arriving in zip(keys[span][1], slope, tangent(span - 1), tangent(span + 1)))


def fitted(samples: list[Vec], rest: Vec, tolerance: float, loops: bool) -> list[list[int]]:
    """Adds a key where the spline is furthest from the samples until it is near them all, and then drops those it can spare."""
    whole = [tuple(round(x * UNITS) for x in sample) for sample in samples]
    if len(set(whole)) == 1:
        return [] if whole[0] == scaled(rest, UNITS) else [[0, *whole[0]]]

    def worst(ticks: list[int]) -> tuple[float, int]:
        keys: Keys = [(tick, scaled(whole[tick], 1 / UNITS)) for tick in ticks]
        values = (spline(keys, tick, "wrap" if loops else "straight") for tick in range(len(samples)))
        return max((length(sub(unit(value) if rest == IDENTITY else value, samples[tick])), tick)
                   for tick, value in enumerate(values) if tick not in ticks)

    ticks = [0, len(samples) - 1]
    while (error := worst(ticks))[0] > tolerance:
        insort(ticks, error[1])
    for tick in ticks[1:-1]:
        fewer = [other for other in ticks if other != tick]
        if worst(fewer)[0] <= tolerance:
            ticks = fewer
    return [[tick, *whole[tick]] for tick in ticks]


class Clip:
    """It goes from the pose `start` to `end`, through its keys. A control moves only between the keys that give it."""

    def __init__(self, name: str, seconds: float, start: Controls = STANDING, end: Controls | None = None, loops: bool = False) -> None:
        self.name, self.seconds, self.loops = name, seconds, loops
        end = end or start
        self.curves: dict[str, dict[float, Vec]] = {
            control: {t: pose[control] for t, pose in ((0, start), (seconds, end)) if pose[control]} for control in start}
        self.driver: Callable[[float], Controls] = lambda _: {}

    def key(self, t: float, *poses: Controls, lags: bool = True, **controls: Vec) -> None:
        for pose in (*poses, controls):
            for control, value in pose.items():
                late = t + lags * LAGS.get(control.split("_")[0], 0)
                self.curves[control][late if 0 < t and late < self.seconds else t] = value

    def at(self, t: float) -> Controls:
        ends = "wrap" if self.loops else "stop"
        keyed = {control: spline(sorted(keys.items()), t, ends) if keys else () for control, keys in self.curves.items()}
        return keyed | self.driver(t)

    def baked(self) -> list[Track]:
        poses = [solve(self.at(tick / TICKS)) for tick in range(round(self.seconds * TICKS) + 1)]
        tracks = []
        for bone in poses[0][0]:
            turns = [near(poses[0][0][bone])]
            for pose, _ in poses[1:]:
                turns.append(near(pose[bone], turns[-1]))
                if dot(turns[-1], turns[-2]) < 0.96:
                    raise ValueError(f"`{bone}` flips {len(turns) / TICKS:.2f} s into `{self.name}`")
            tolerance = radians(TOLERANCES.get(bone.split("_")[0], LOOSEST)) / 2
            offsets = [pose.get(bone, ZERO) for _, pose in poses]
            tracks.append((bone, fitted(turns, IDENTITY, tolerance, self.loops), fitted(offsets, ZERO, OFFSET_TOLERANCE, self.loops)))
        return [track for track in tracks if track[1] or track[2]]
