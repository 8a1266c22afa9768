#!/usr/bin/env python3
"""Measures how far planted feet drift on real characters, and fails if one drifts by 5 mm, sinks or hovers.

    drift.py BINARY FOLDER

FOLDER holds `corpus/`. docs/performance.md describes the measure.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

# In metres. A vertex that is lower than TOUCHING is on the floor.
TOUCHING, MAX_DRIFT, MAX_DEPTH = 0.005, 0.005, 0.002
SECONDS, RATE = 3, 30
# A character that hovered would not drift, so it must be on the floor in this share of the poses.
MIN_TOUCHING = 0.4
CMU_WALK = "bvh/cmu_12_01_walk.bvh"
KNIGHT_HOLDS = ("1H_Sword", "1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Round_Shield",
                "Spike_Shield", "Knight_Cape")


class Walk(NamedTuple):
    name: str
    model: str
    clip: str
    # About how fast the path goes, in metres a second.
    speed: float
    height: float = 1.7
    hide: tuple[str, ...] = ()


WALKS = [
    Walk("KayKit knight, its own walk", "gltf/KayKit_Knight.glb", "Walking_A", 0.8, hide=KNIGHT_HOLDS),
    Walk("KayKit knight, CMU walk", "gltf/KayKit_Knight.glb", CMU_WALK, 0.6, hide=KNIGHT_HOLDS),
    Walk("Quaternius woman, CMU walk", "fbx/Quaternius_Female_Casual.fbx", CMU_WALK, 1.1),
    Walk("RobotExpressive, its own walk", "gltf/RobotExpressive.glb", "Walking", 1,
         hide=("Arm.L", "Arm.R", "Hand.L", "Hand.R")),
    Walk("Fox, 0.9 m high, its own walk", "gltf/Fox.glb", "Walk", 0.8, height=0.9),
]


def actor(walk: Walk, corpus: Path) -> dict[str, object]:
    """It turns left by about 45 degrees."""
    path: list[dict[str, object]] = [
        {"t": t, "pos": [x * walk.speed, 0, z * walk.speed], "ease": "spline"}
        for t, x, z in [(0, 0, 0), (SECONDS / 2, 0.3, 1.45), (SECONDS, 1.3, 2.55)]]
    path[0]["rotY"] = "auto"
    clip = str(corpus / walk.clip) if walk.clip == CMU_WALK else walk.clip
    return {"model": str(corpus / walk.model), "height": walk.height, "hide": walk.hide, "plant": True,
            "play": [{"clip": clip, "speed": "auto"}], "path": path}


def vertices(binary: str, scene: Path, t: float) -> list[Points]:
    """Each actor's, in world space."""
    printed = subprocess.run([binary, "pose", scene, "--vertices", "--at", str(t)], capture_output=True, check=True)
    return [np.array(posed["vertices"]) for posed in json.loads(printed.stdout)["actors"]]


def drift(poses: Points) -> float:
    """The furthest that any vertex moves along the floor from where it came down, before it leaves again."""
    furthest = 0.0
    landings = poses[0]
    was_touching = np.zeros(len(landings), dtype=bool)
    for pose in poses:
        is_touching = pose[:, 1] < TOUCHING
        landings = np.where((was_touching & is_touching)[:, None], landings, pose)
        furthest = max(furthest, float(np.linalg.norm((pose - landings)[:, [0, 2]], axis=1).max()))
        was_touching = is_touching
    return furthest


def report(walk: Walk, poses: Points) -> bool:
    lowest = poses[:, :, 1].min(axis=1)
    moved, depth, touching = drift(poses), max(0.0, -float(lowest.min())), float((lowest < TOUCHING).mean())
    print(f"{walk.name}: drifts {1000 * moved:.1f} mm, sinks {1000 * depth:.1f} mm, on the floor in {touching:.0%} of poses")
    return moved < MAX_DRIFT and depth < MAX_DEPTH and touching >= MIN_TOUCHING


def main(binary: str, shared: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.json")
        actors = [actor(walk, Path(shared, "corpus").resolve()) for walk in WALKS]
        # An automatic camera would pose the whole film at each load.
        scene.write_text(json.dumps({"actors": actors, "camera": {"keys": [{"pos": [0, 1, 9], "look": [0, 1, 0]}]}}))
        moments = [vertices(binary, scene, frame / RATE) for frame in range(SECONDS * RATE + 1)]
    passed = [report(walk, np.array([moment[index] for moment in moments])) for index, walk in enumerate(WALKS)]
    if not all(passed):
        sys.exit("a figure is over its limit")


if __name__ == "__main__":
    main(*sys.argv[1:])
