#!/usr/bin/env python3
"""Times rigging and binding a bare mesh.

    python3 benches/rigging.py target/release/rigreel [--triangles N]

The mesh is a figure of tubes in an A-pose. Each time is the best of five runs of `rigreel pose`, and the cost of rigging is what
`"skeleton": "auto"` adds to that. The script fails if 20,000 triangles take a second.
"""
import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

from common import executable, seconds

Point = tuple[float, float]

RUNS = 5
TARGET_TRIANGLES = 20_000
TARGET_SECONDS = 1.0
# The two ends of each tube as seen from the front, its radius, and how far its far end is forward.
TRUNK: list[tuple[Point, Point, float, float]] = [((0, 0.85), (0, 1.52), 0.16, 0), ((0, 1.45), (0, 1.6), 0.05, 0), ((0, 1.55), (0, 1.8), 0.1, 0)]
LIMBS: list[tuple[Point, Point, float, float]] = [
    ((0.14, 1.46), (0.68, 0.95), 0.05, 0), ((0.09, 0.98), (0.13, 0.02), 0.07, 0), ((0.13, 0.06), (0.13, 0.02), 0.04, 0.2)]


def figure(triangles: int) -> str:
    """The text of an OBJ file with about this many triangles."""
    tubes = TRUNK + [((side * a[0], a[1]), (side * b[0], b[1]), radius, forward) for a, b, radius, forward in LIMBS for side in (1, -1)]
    steps = math.ceil(math.sqrt(triangles / len(tubes) / 2))
    lines = []
    for number, (start, end, radius, forward) in enumerate(tubes):
        axis = (end[0] - start[0], end[1] - start[1], forward)
        flat = math.hypot(axis[0], axis[1])
        length = math.hypot(flat, forward)
        across = (axis[1] / flat, -axis[0] / flat, 0)
        deep = (forward * axis[0] / flat / length, forward * axis[1] / flat / length, -flat / length)
        for ring in range(steps + 1):
            share = ring / steps
            width = radius * (1 - (2 * share - 1) ** 8) ** 0.5
            for side in range(steps):
                angle = 2 * math.pi * side / steps
                point = [base + share * along + width * (math.cos(angle) * u + math.sin(angle) * v)
                         for base, along, u, v in zip((*start, 0), axis, across, deep, strict=True)]
                lines.append("v {:.6f} {:.6f} {:.6f}".format(*point))
        for ring in range(steps):
            first = 1 + (number * (steps + 1) + ring) * steps
            for side in range(steps):
                a, b = first + side, first + (side + 1) % steps
                lines.append(f"f {a} {b} {b + steps} {a + steps}")
    return "\n".join(lines) + "\n"


def pose_seconds(binary: Path, scene: Path, actors: list[dict[str, str]]) -> float:
    scene.write_text(json.dumps({"actors": actors}))
    return min(seconds([binary, "pose", scene]) for _ in range(RUNS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable, help="the rigreel program")
    parser.add_argument("--triangles", type=int, default=TARGET_TRIANGLES)
    arguments = parser.parse_args()
    binary = arguments.binary
    with tempfile.TemporaryDirectory() as folder:
        text = figure(arguments.triangles)
        Path(folder, "figure.obj").write_text(text)
        scene = Path(folder, "scene.json")
        actor = {"model": "figure.obj", "skeleton": "auto"}
        bare = pose_seconds(binary, scene, [{"model": "figure.obj"}])
        one = pose_seconds(binary, scene, [actor]) - bare
        crowd = pose_seconds(binary, scene, [actor] * 50) - bare
    print(f"{2 * text.count('f '):,} triangles: loading {bare:.3f} s; rigging and binding add {one:.3f} s, or {crowd:.3f} s for 50 actors")
    if arguments.triangles <= TARGET_TRIANGLES and one >= TARGET_SECONDS:
        sys.exit(f"that is over the target of {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
