#!/usr/bin/env python3
"""Prints how far `"skeleton": "auto"` puts real characters' joints from their artists': fitting.py BINARY SHARED

Each character loses its bones, and is fitted as it was saved, and with its arms level, sloping and hanging. An error is
the mean distance over 13 joints, in percent of the height. The script fails if one is too large, if a bare humanoid is
refused, or if something else is rigged.
"""
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

BINARY, SHARED = sys.argv[1], Path(sys.argv[2]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name)
JOINTS = ["head"] + [f"{bone}_{side}" for bone in ("arm", "forearm", "hand", "thigh", "shin", "foot") for side in "lr"]
# Degrees down from level.
POSES = {"saved": None, "level": 0, "sloping": 45, "hanging": 80}
WEAPONS = ("1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Round_Shield", "Spike_Shield", "1H_Sword", "2H_Sword")


@dataclass
class Character:
    file: str
    allowed: float
    hide: tuple[str, ...] = ()
    # Lowering the arms of a very wide figure would bury them in it.
    poses: tuple[str, ...] = tuple(POSES)


TUNED_ON = [
    Character("cast/clips/AnimationLibrary_Godot_Standard.gltf", 2),
    Character("corpus/gltf/KayKit_Knight.glb", 3.5, (*WEAPONS, "Knight_Cape"), ("saved", "sloping")),
    Character("corpus/fbx/Quaternius_Female_Casual.fbx", 3.5),
    Character("cast/draco/draco_skater_male.gltf", 3),
    Character("cast/vrm/chill_penguin.vrm", 3, poses=("saved",)),
    Character("corpus/gltf/RobotExpressive.glb", 5, poses=("saved",)),
    Character("corpus/fbx/Quaternius_Skeleton.fbx", 5, poses=("saved",)),
]
# No constant of the fit was chosen with these. Keep it so.
HELD_OUT = [
    Character("cast/meshopt/meshopt_valid_Black_F_1_Casual.glb", 3),
    Character("corpus/gltf/CesiumMan.glb", 3.5),
    Character("cast/vrm/cool_banana.vrm", 3, poses=("saved",)),
    # It was saved crouching, which the fit is not made for.
    Character("cast/posed/q_zombie.fbx", 7),
]
BARE = ["cast/unrigged/*", "cast/vox/*"]
NOT_HUMANOID = ["cast/props/*", "corpus/gltf/Fox.glb", "corpus/gltf/RiggedSimple.glb", "corpus/obj/*/*.obj"]


def run(command: str, actor: dict[str, Any], *options: str) -> Any:
    (OUT / "scene.json").write_text(json.dumps({"actors": [actor]}))
    done = subprocess.run([BINARY, command, str(OUT / "scene.json"), *options], capture_output=True, check=False)
    return json.loads(done.stdout) if done.stdout else None


def bones(actor: dict[str, Any]) -> dict[str, Points]:
    return {bone["name"]: np.array(bone["position"]) for bone in actor["bones"]}


def rotation(start: Points, end: Points) -> Points:
    """The shortest turn from one direction to another."""
    start, end = start / np.linalg.norm(start), end / np.linalg.norm(end)
    cross = np.cross(np.eye(3), np.cross(start, end))
    return np.array(np.eye(3) + cross + cross @ cross / (1 + start @ end))


class Stripped:
    """A character's skin, one unit tall, and where its artist put the joints."""

    def __init__(self, character: Character) -> None:
        file = str(SHARED / character.file)
        actor = {"model": file, "height": 1, "hide": character.hide}
        state = run("pose", actor, "--vertices")["actors"][0]
        report = run("check", {**actor, "animation": "builtin:humanoid#idle"}, "--json", "--no-watch")
        self.names: dict[str, str] = report["summary"]["actors"][0]["boneMap"]
        (OUT / "whole.json").unlink(missing_ok=True)
        subprocess.run([BINARY, "import", file, "-o", str(OUT / "whole.json")], capture_output=True, check=True)
        whole = json.loads((OUT / "whole.json").read_text())["actors"][0]
        meshes = [mesh for mesh in whole["model"]["meshes"] if mesh.get("name") not in character.hide]
        faces = [face for mesh in meshes for face in mesh["faces"]]
        number = {vertex: i for i, vertex in enumerate(sorted({vertex for face in faces for vertex in face}))}
        self.faces = [[number[vertex] for vertex in face] for face in faces]
        self.weights = [dict(whole["skeleton"]["weights"][vertex]) for vertex in number]
        self.parents = {bone["name"]: bone.get("parent") for bone in whole["skeleton"]["bones"]}
        self.vertices = np.array(state["vertices"])
        self.joints = {joint: bones(state)[self.names[joint]] for joint in JOINTS if joint in self.names}

    def shares_of(self, root: str) -> Points:
        """How much each vertex follows a bone or those below it."""
        def is_below(bone: str | None) -> bool:
            return bone is not None and (bone == root or is_below(self.parents[bone]))
        below = set(filter(is_below, self.parents))
        return np.array([sum(w for bone, w in vertex.items() if bone in below) for vertex in self.weights])

    def posed(self, degrees: int | None) -> tuple[Points, dict[str, Points]]:
        vertices, joints = self.vertices.copy(), dict(self.joints)
        if degrees is None:
            return vertices, joints
        for side, other in ("lr", "rl"):
            shoulder = joints[f"arm_{side}"]
            outwards = (shoulder - joints[f"arm_{other}"]) * [1, 0, 1]
            wanted = outwards / np.linalg.norm(outwards) * np.cos(np.radians(degrees)) - [0, np.sin(np.radians(degrees)), 0]
            turn = rotation(joints[f"hand_{side}"] - shoulder, wanted)
            moved = (vertices - shoulder) @ turn.T + shoulder
            vertices += self.shares_of(self.names[f"arm_{side}"])[:, None] * (moved - vertices)
            for joint in (f"forearm_{side}", f"hand_{side}"):
                joints[joint] = turn @ (joints[joint] - shoulder) + shoulder
        return vertices, joints

    def error(self, degrees: int | None) -> float:
        vertices, joints = self.posed(degrees)
        state = run("pose", {"model": {"vertices": vertices.tolist(), "faces": self.faces}, "skeleton": "auto"}, "--vertices")
        if state is None:
            return np.inf
        # Rigging may have turned the skin. The joints are turned back with it, so a wrong facing counts as an error.
        back = np.linalg.lstsq(np.array(state["actors"][0]["vertices"])[:len(vertices)], vertices, rcond=None)[0]
        fitted = bones(state["actors"][0])
        return float(100 * np.mean([np.linalg.norm(fitted[joint] @ back - at) for joint, at in joints.items()]))


def table(title: str, characters: list[Character]) -> list[bool]:
    print(f"{title:44}" + "".join(f"{pose:>9}" for pose in POSES) + "  allowed")
    results = []
    for character in characters:
        stripped = Stripped(character)
        errors = {pose: stripped.error(POSES[pose]) for pose in character.poses}
        results.append(max(errors.values()) <= character.allowed)
        cells = "".join(f"{errors[pose]:9.1f}" if pose in errors else " " * 9 for pose in POSES)
        print(f"  {Path(character.file).name:42}{cells}{character.allowed:9.1f}{'' if results[-1] else '  FAILED'}")
    return results


def verdicts(patterns: list[str], is_humanoid: bool) -> list[bool]:
    results = []
    for file in sorted(file for pattern in patterns for file in SHARED.glob(pattern)):
        report = run("check", {"model": str(file), "skeleton": "auto"}, "--json", "--no-watch")
        causes = [found["message"].split(": ")[-1] for found in report["diagnostics"] if found["code"] == "cannot-rig"]
        results.append(report.get("summary") is not None if is_humanoid else bool(causes))
        print(f"  {file.name:42}{causes[0] if causes else 'rigged'}{'' if results[-1] else '  FAILED'}")
    return results


def main() -> int:
    results = table("Used to choose the constants", TUNED_ON) + table("Held out", HELD_OUT)
    print("Without bones")
    results += verdicts(BARE, True) + verdicts(NOT_HUMANOID, False)
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
