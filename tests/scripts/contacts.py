#!/usr/bin/env python3
"""Measures how contacts carry over in retargeting, on real characters and clips.

    contacts.py BINARY FOLDER [--bodies NAME...] [--sources NAME...] [--each]

FOLDER holds `cast/` and `corpus/`. Each figure plays every clip in turn, and is exported. This script skins the export
itself, so it shares no code with what it measures. docs/performance.md describes the measures.
"""
import argparse
import json
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]

HEIGHT = 1.7
FPS = 24
# In metres: a part of the source this low touches the floor, and a source that goes this deep is not on a floor.
TOUCHING, SUBMERGED = 0.02, -0.1
# A planted sole moves less than this in a frame.
STILL = 0.002
HELD = ["1H_Sword", "1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Round_Shield", "Spike_Shield",
        "Knight_Cape"]
BODIES: dict[str, Json] = {
    "figure": {"model": "builtin:humanoid"},
    "woman": {"model": "corpus/fbx/Quaternius_Female_Casual.fbx"},
    "knight": {"model": "corpus/gltf/KayKit_Knight.glb", "hide": HELD},
    "banana": {"model": "cast/vrm/cool_banana.vrm"},
    "penguin": {"model": "cast/vrm/chill_penguin.vrm"},
}
SOURCES = {
    "library": ["cast/clips/AnimationLibrary_Godot_Standard.gltf"],
    "capture": [f"corpus/bvh/{name}.bvh" for name in ("cmu_12_01_walk", "cmu_102_01_max", "cmu_05_20_dance_daz",
                                                      "fair_zombie_zup")],
    "woman": ["corpus/fbx/Quaternius_Female_Casual.fbx"],
}
# The built-in figure's names for the bones at which parts start. All other skin is the trunk's.
PARTS = [f"{bone}_{side}" for bone in ("forearm", "hand", "shin", "foot") for side in "lr"]
JOINTS = ["head"] + [f"{bone}_{side}" for bone in ("arm", "forearm", "hand", "thigh", "shin", "foot") for side in "lr"]
COLUMNS = ["gap", "sink", "foot", "hand", "knee", "slide", "clasp", "jolt", "flip"]


class Export:
    """The first actor of a GLB that rigreel wrote."""

    def __init__(self, file: Path) -> None:
        data = file.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.gltf: Json = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.nodes: list[Json] = self.gltf["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.curves = {(channel["target"]["node"], channel["target"]["path"]): animation["samplers"][channel["sampler"]]
                       for animation in self.gltf.get("animations", []) for channel in animation["channels"]}

    def read(self, number: int) -> Array:
        accessor = self.gltf["accessors"][number]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        kind = {5121: "u1", 5123: "<u2", 5126: "<f4"}[accessor["componentType"]]
        offset = self.gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return np.frombuffer(self.buffer, kind, accessor["count"] * width, offset).reshape(-1, width)

    def sample(self, node: int, path: str, default: list[int], times: Array) -> Array:
        curve = self.curves.get((node, path))
        if curve is None:
            return np.tile(np.array(self.nodes[node].get(path, default), float), (len(times), 1))
        values = self.read(curve["output"])
        return np.stack([np.interp(times, self.read(curve["input"])[:, 0], column) for column in values.T], 1)

    def pose(self, times: Array) -> dict[int, Array]:
        """Each node's matrix to world space, at each time."""
        world: dict[int, Array] = {}
        pending = list(self.gltf["scenes"][0]["nodes"])
        while pending:
            node = pending.pop()
            quat = self.sample(node, "rotation", [0, 0, 0, 1], times)
            quat /= np.linalg.norm(quat, axis=1, keepdims=True)
            axis, axes = quat[:, None, :3], np.eye(3)[None]
            turned = axes + 2 * np.cross(axis, np.cross(axis, axes) + quat[:, None, 3:] * axes)
            local = np.tile(np.eye(4), (len(times), 1, 1))
            local[:, :3, :3] = turned.transpose(0, 2, 1) * self.sample(node, "scale", [1, 1, 1], times)[:, None]
            local[:, :3, 3] = self.sample(node, "translation", [0, 0, 0], times)
            world[node] = world[self.parents[node]] @ local if node in self.parents else local
            pending += self.nodes[node].get("children", [])
        return world

    def skin(self) -> tuple[dict[int, Array], Array]:
        """For each bone, every vertex in its space times its weight; and each vertex's heaviest bone."""
        pieces: list[dict[int, Array]] = []
        for index, node in enumerate(self.nodes):
            for primitive in self.gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                attributes = primitive["attributes"]
                points, kept = np.unique(self.read(attributes["POSITION"]), axis=0, return_index=True)
                points = np.c_[points, np.ones(len(points))]
                if "skin" not in node:
                    pieces.append({index: points})
                    continue
                skin = self.gltf["skins"][node["skin"]]
                binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                joints, weights = (self.read(attributes[name])[kept] for name in ("JOINTS_0", "WEIGHTS_0"))
                pieces.append({skin["joints"][joint]: points @ binds[joint] * (weights * (joints == joint)).sum(1)[:, None]
                               for joint in np.unique(joints)})
        bones = sorted({bone for piece in pieces for bone in piece})
        weighted = {bone: np.concatenate([piece.get(bone, 0 * next(iter(piece.values()))) for piece in pieces])
                    for bone in bones}
        return weighted, np.array(bones)[np.argmax([weighted[bone][:, 3] for bone in bones], 0)]


@dataclass
class Take:
    """One figure in one clip, frame by frame."""

    joints: dict[str, Array]
    parts: dict[str, Array]

    def lowest(self, *parts: str) -> Array:
        heights: Array = np.min([self.parts[part][:, :, 1].min(1, initial=np.inf) for part in parts or self.parts], 0)
        return heights

    def slips(self, foot: str) -> Array:
        """How far the lowest vertex of the foot moves across the floor from each frame to the next."""
        points = self.parts[foot]
        lowest = (points[1:, :, 1] + points[:-1, :, 1]).argmin(1)
        slips: Array = np.diff(points, axis=0)[np.arange(len(lowest)), lowest][:, ::2]
        return slips

    def between_hands(self, frame: int) -> float:
        left, right = (self.parts[hand][frame] for hand in ("hand_l", "hand_r"))
        left, right = left[::len(left) // 250 + 1], right[::len(right) // 250 + 1]
        return float(np.sqrt(((left[:, None] - right) ** 2).sum(2).min(initial=np.inf)))

    def jolts(self) -> Array:
        """The greatest change of any joint's velocity at each frame, in metres a frame."""
        jolts: Array = np.linalg.norm(np.diff([self.joints[joint] for joint in JOINTS], 2, axis=1), axis=2).max(0)
        return jolts

    def bend_changes(self) -> Array:
        """How far each knee and elbow turns from each frame to the next, in degrees, as its hinge's axis shows."""
        hinges = []
        for limb in (("thigh", "shin", "foot"), ("arm", "forearm", "hand")):
            for side in "lr":
                bones = np.diff([self.joints[f"{bone}_{side}"] for bone in limb], axis=0)
                upper, lower = bones / np.linalg.norm(bones, axis=2, keepdims=True)
                hinges.append(np.cross(upper, lower))
        changes: Array = np.degrees(np.linalg.norm(np.diff(hinges, axis=1), axis=2))
        return changes


class Stage:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder

    def run(self, command: str, scene: Json, *options: str) -> bytes:
        file = self.folder / "scene.json"
        file.write_text(json.dumps(scene))
        return subprocess.run([self.binary, command, file, *options], capture_output=True, check=True).stdout

    def export(self, scene: Json) -> Export:
        self.run("export", scene, "-o", str(self.folder / "scene.glb"))
        return Export(self.folder / "scene.glb")

    def clips(self, file: str) -> dict[str, float]:
        """Each clip of the file, with its length."""
        actor = json.loads(self.run("check", {"actors": [{"model": file}]}, "--json"))["summary"]["actors"][0]
        return {f"{file}#{clip['name']}": clip["duration"] for clip in actor["clipDetails"]}

    def takes(self, actor: Json, clips: dict[str, float]) -> list[Take]:
        actor = {**actor, "height": HEIGHT}
        idle = {"duration": 0.1, "actors": [{**actor, "animation": "builtin:humanoid#idle"}]}
        names = json.loads(self.run("check", idle, "--json"))["summary"]["actors"][0]["boneMap"]
        counts = [max(int(length * FPS), 3) for length in clips.values()]
        starts = np.cumsum([0] + [count + 2 for count in counts])
        play = [{"t": start / FPS, "clip": clip, "loop": False} for start, clip in zip(starts.tolist(), clips)]
        export = self.export({"fps": FPS, "duration": int(starts[-1]) / FPS, "actors": [{**actor, "play": play}]})
        numbers = {node.get("name"): index for index, node in enumerate(export.nodes)}
        nodes = {joint: numbers[names.get(joint, joint)] for joint in JOINTS}
        weighted, heaviest = export.skin()

        def part_of(node: int) -> str:
            found = [part for part in PARTS if nodes[part] == node]
            return found[0] if found else part_of(export.parents[node]) if node in export.parents else "trunk"

        part_names = np.array([part_of(bone) for bone in heaviest])
        takes = []
        for start, count in zip(starts, counts):
            world = export.pose((start + 0.5 + np.arange(count)) / FPS)
            skin = np.zeros((len(heaviest), count * 3), np.float32)
            for bone, points in weighted.items():
                moved = points[:, 3] > 0
                skin[moved] += points[moved] @ world[bone][:, :3].reshape(-1, 4).T
            frames = skin.reshape(-1, count, 3).transpose(1, 0, 2)
            takes.append(Take({joint: world[node][:, :3, 3] for joint, node in nodes.items()},
                              {part: frames[:, part_names == part] for part in [*PARTS, "trunk"]}))
        return takes


def slide(source: Take, actor: Take, floor: float) -> float:
    """The furthest that a sole slides while the source's stays planted."""
    worst = 0.0
    for foot in ("foot_l", "foot_r"):
        is_down = source.lowest(foot) - floor < TOUCHING
        is_planted = is_down[1:] & is_down[:-1] & (np.linalg.norm(source.slips(foot), axis=1) < STILL)
        travel = np.zeros(2)
        for planted, slip, own in zip(is_planted, actor.slips(foot), source.slips(foot)):
            travel = (travel + slip - own) * planted
            worst = max(worst, float(np.linalg.norm(travel)))
    return worst


def measure(source: Take, actor: Take, is_capture: bool) -> dict[str, float]:
    """The worst of each measure in one clip, in centimetres or degrees. One that does not apply is left out."""
    floor = float(np.quantile(source.lowest(), 0.25)) if is_capture else 0.0
    is_on_land = bool(source.lowest().min() - floor > SUBMERGED)

    def gaps(*parts: str) -> Array:
        found: Array = actor.lowest(*parts)[is_on_land & (source.lowest(*parts) - floor < TOUCHING)]
        return found

    def gaps_by_side(*bones: str) -> Array:
        return np.concatenate([gaps(*(f"{bone}_{side}" for bone in bones)) for side in "lr"])

    frames = range(0, len(source.lowest()), 2)
    near = np.linalg.norm(source.joints["hand_l"] - source.joints["hand_r"], axis=1) < 0.35
    lengths = {
        "gap": gaps(), "sink": -actor.lowest() if is_on_land else np.array([]),
        "foot": gaps_by_side("foot"), "hand": gaps_by_side("hand"), "knee": gaps_by_side("shin"),
        "slide": np.array([slide(source, actor, floor)]),
        "clasp": np.array([actor.between_hands(at) for at in frames if near[at] and source.between_hands(at) < TOUCHING]),
        "jolt": np.array([actor.jolts().max() - source.jolts().max()]),
    }
    found = {name: 100 * max(0.0, float(values.max())) for name, values in lengths.items() if values.size}
    return {**found, "flip": max(0.0, float((actor.bend_changes() - source.bend_changes()).max()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bodies", nargs="+", choices=BODIES, default=list(BODIES))
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--each", action="store_true", help="also print a row for each clip")
    options = parser.parse_args()
    shared = options.folder.resolve()
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(options.binary.resolve(), Path(folder))
        for source in options.sources:
            clips: dict[str, float] = {}
            originals: list[Take] = []
            for file in SOURCES[source]:
                of_file = stage.clips(str(shared / file))
                clips |= of_file
                originals += stage.takes({"model": str(shared / file)}, of_file)
            print(f"\n{source}, {len(clips)} clips: the median and the worst clip")
            print(" " * 24 + "".join(f"{column:>12}" for column in COLUMNS))
            for body in (body for body in options.bodies if body != source):
                model = BODIES[body]["model"]
                actor = {**BODIES[body], "model": model if model.startswith("builtin:") else str(shared / model)}
                rows = [measure(*pair, source == "capture") for pair in zip(originals, stage.takes(actor, clips))]
                print_rows(body, dict(zip(clips, rows)), options.each)


def print_rows(body: str, rows: dict[str, dict[str, float]], each: bool) -> None:
    for clip, row in rows.items() if each else ():
        cells = (f"{row[column]:12.1f}" if column in row else " " * 12 for column in COLUMNS)
        print(f"  {clip.split('#')[1][-22:]:22}" + "".join(cells))
    columns = ([row[column] for row in rows.values() if column in row] for column in COLUMNS)
    print(f"{body:24}" + "".join(f"{np.median(values):6.1f}{max(values):6.1f}" if values else " " * 12 for values in columns))


if __name__ == "__main__":
    main()
