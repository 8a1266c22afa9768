#!/usr/bin/env python3
"""Measures retargeting and binding on real characters, and fails if a figure passes its limit.

    measure.py BINARY FOLDER

FOLDER holds `corpus/` and `conformance/walk/scene.json`. docs/performance.md describes the measures.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

BINARY, SHARED = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
CORPUS = SHARED / "corpus"
HEIGHT = 1.7


def limbs(arm, leg, sides):
    return [chain.replace("@", side).split() for side in sides for chain in (arm, leg)]


MIXAMO = limbs("@Arm @ForeArm @Hand", "@UpLeg @Leg @Foot", ["Left", "Right"])
TAKES = {
    "cmu_12_01_walk": MIXAMO,
    "cmu_102_01_max": limbs("@Shoulder @Elbow @Wrist", "@Hip @Knee @Ankle", ["Left", "Right"]),
    "cmu_05_20_dance_daz": limbs("@Shldr @ForeArm @Hand", "@Thigh @Shin @Foot", "lr"),
    "fair_zombie_zup": MIXAMO,
}
WALKER = json.loads((SHARED / "conformance/walk/scene.json").read_text())["actors"][0]
HELD = "1H_Sword 1H_Sword_Offhand 2H_Sword Badge_Shield Rectangle_Shield Round_Shield Spike_Shield Knight_Cape".split()
CHARACTERS = {
    "knight": ({"model": str(CORPUS / "gltf/KayKit_Knight.glb"), "hide": HELD},
               limbs("upperarm.@ lowerarm.@ wrist.@", "upperleg.@ lowerleg.@ foot.@", "lr")),
    "woman": ({"model": str(CORPUS / "fbx/Quaternius_Female_Casual.fbx")},
              limbs("UpperArm.@ LowerArm.@ Palm.@", "UpperLeg.@ LowerLeg.@ Foot.@", "LR")),
    "walker": ({"model": WALKER["model"], "skeleton": WALKER["skeleton"]},
               limbs("arm_@ forearm_@ hand_@", "thigh_@ shin_@ foot_@", "lr")),
}
# Each with its walk, and the figure for Blender 3.4's automatic weights.
SKINS = [("gltf/Fox.glb", "Walk", 0.39), ("gltf/CesiumMan.glb", 0, 0.20),
         ("gltf/kenney_soldier/character-soldier.glb", "walk", 2.25)]


def run(*arguments):
    return json.loads(subprocess.run([BINARY, *map(str, arguments)], capture_output=True, check=True).stdout)


def poses(actors, shares):
    """The actors at each of these shares of the scene's length."""
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.json")
        scene.write_text(json.dumps({"actors": actors}))
        duration = run("check", scene, "--json")["summary"]["duration"]
        return [run("pose", scene, "--vertices", "--at", duration * share)["actors"] for share in shares]


def directions(actor, chains):
    heads = {bone["name"]: np.array(bone["position"]) for bone in actor["bones"]}
    steps = np.array([heads[end] - heads[start] for chain in chains for start, end in zip(chain, chain[1:])])
    return steps / np.linalg.norm(steps, axis=1, keepdims=True)


def retargeting():
    for take, chains in TAKES.items():
        file = str(CORPUS / f"bvh/{take}.bvh")
        actors = [{**actor, "height": HEIGHT, "animation": file} for actor, _ in CHARACTERS.values()]
        moments = poses([{"model": file, "animation": 0}, *actors], (np.arange(24) + 0.5) / 24)
        for index, (name, (_, target_chains)) in enumerate(CHARACTERS.items(), 1):
            cosines = [(directions(actors_now[0], chains) * directions(actors_now[index], target_chains)).sum(1) for actors_now in moments]
            angles = np.degrees(np.arccos(np.minimum(cosines, 1))).mean(0)
            lowest = [min(y for _, y, _ in actors_now[index]["vertices"]) for actors_now in moments]
            print(f"{take} on {name}: {angles.mean():.1f} degrees, worst limb {angles.max():.1f}; "
                  f"lowest point {min(lowest):.3f} m, median {np.median(lowest):.3f}")
            yield angles.max() < 10 and min(lowest) > -0.03 and np.median(lowest) < 0.03


def binding():
    for file, clip, blender in SKINS:
        actors = [{"model": str(CORPUS / file), "animation": clip, "bind": bind} for bind in (None, "nearest", "heat")]
        skins = np.array([[actor["vertices"] for actor in actors_now] for actors_now in poses(actors, np.arange(12) / 12)])
        sizes = np.ptp(skins[:, 0], axis=1).max(1)
        _, nearest, heat = 100 * (np.linalg.norm(skins - skins[:, :1], axis=3).mean(2) / sizes[:, None]).mean(0)
        print(f"{file}: heat {heat:.2f}%, nearest {nearest:.2f}%, Blender {blender:.2f}%")
        yield heat <= blender


sys.exit(0 if all([*retargeting(), *binding()]) else "a figure is over its limit")
