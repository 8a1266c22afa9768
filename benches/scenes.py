#!/usr/bin/env python3
"""benches/scenes.py FOLDER   Writes the four benchmark scenes, which are all made from scenes/walk.json.

walk    One textured, skinned figure in a foggy corridor, at 320x240.
hd      The same at 1920x1080, which measures filling pixels.
dense   The same with the figure cut into 64 times as many triangles, which measures skinning and triangle set-up.
crowd   200 of the figure on an open floor, which measures many small draws.

Each is drawn at its output size, so no time goes to scaling.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from common import REPOSITORY

Json = dict[str, Any]

WALK = REPOSITORY / "scenes/walk.json"
LOW_RESOLUTION = [320, 240]


def corridor(frames: int, size: list[int]) -> Json:
    """The walk, with its frame rate chosen to give this many frames."""
    scene: Json = json.loads(WALK.read_text())
    scene["fps"] = frames / scene["duration"]
    camera = scene["camera"]
    camera.update(size=size, style={"resolution": size})
    # llvmpipe.py does not animate the field of view.
    for key in camera["keys"]:
        key.pop("fov", None)
    return scene


def halfway(a: list[float], b: list[float]) -> list[float]:
    return [round((x + y) / 2, 5) for x, y in zip(a, b, strict=True)]


def split_seams(actor: Json) -> None:
    """Gives the actor's model one UV for each vertex, as a dense model from a modelling tool would have."""
    model = actor["model"]
    skeleton = actor["skeleton"]
    numbers: dict[tuple[int, float, float], int] = {}
    model["faces"] = [
        [numbers.setdefault((vertex, u, v), len(numbers)) for vertex, (u, v) in zip(face, uvs, strict=True)]
        for face, uvs in zip(model["faces"], model.pop("faceUvs"), strict=True)
    ]
    model["vertices"] = [model["vertices"][vertex] for vertex, _, _ in numbers]
    model["uvs"] = [[u, v] for _, u, v in numbers]
    skeleton["weights"] = [skeleton["weights"][vertex] for vertex, _, _ in numbers]


def subdivide(actor: Json) -> None:
    """Cuts each triangle of the actor's model into four, without changing its shape or its texture."""
    model = actor["model"]
    weights = actor["skeleton"]["weights"]
    midpoints: dict[frozenset[int], int] = {}

    def midpoint(a: int, b: int) -> int:
        edge = frozenset((a, b))
        if edge not in midpoints:
            midpoints[edge] = len(weights)
            for values in (model["vertices"], model["uvs"]):
                values.append(halfway(values[a], values[b]))
            summed = Counter(weights[a]) + Counter(weights[b])
            weights.append({bone: round(weight / 2, 4) for bone, weight in summed.most_common(4)})
        return midpoints[edge]

    triangles = []
    for a, *others in model["faces"]:
        for b, c in pairwise(others):
            ab = midpoint(a, b)
            bc = midpoint(b, c)
            ca = midpoint(c, a)
            triangles += [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    model["faces"] = triangles


def dense() -> Json:
    scene = corridor(300, LOW_RESOLUTION)
    figure = scene["actors"][0]
    split_seams(figure)
    for _ in range(3):
        subdivide(figure)
    return scene


def crowd() -> Json:
    """Ten rows of twenty walkers, out of step with each other, who share the files in the scene's folder."""
    scene = corridor(300, LOW_RESOLUTION)
    duration = scene["duration"]
    scene["actors"] = []
    for index in range(200):
        row, column = divmod(index, 20)
        x = 0.9 * (column - 9.5) + 0.45 * (row % 2)
        z = -1.4 * row - 4
        scene["actors"].append(
            {
                "name": f"walker{index}",
                "model": "model.json",
                "skeleton": "skeleton.json",
                "texture": "texture.png",
                "play": [{"clip": "motion.json", "offset": 0.37 * index % 1.1}],
                "path": [{"t": 0, "pos": [x, 0, z]}, {"t": duration, "pos": [x, 0, z + 1.2 * duration]}],
            }
        )
    scene["props"] = [{"name": "floor", "model": {"parts": [{"plane": 80, "color": "#56645c"}]}}]
    scene["world"]["fog"][1:] = [10, 45]
    scene["camera"]["keys"] = [
        {"t": 0, "pos": [-4, 6, 9], "look": [0, 0, -9]},
        {"t": duration, "pos": [4, 4, 18], "look": [0, 0.5, -1]},
    ]
    return scene


SCENES: dict[str, Callable[[], Json]] = {
    "walk": lambda: corridor(600, LOW_RESOLUTION),
    "hd": lambda: corridor(150, [1920, 1080]),
    "dense": dense,
    "crowd": crowd,
}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("model.json", "skeleton.json", "motion.json", "texture.png"):
        (folder / name).write_bytes((WALK.parent / "parts" / name).read_bytes())
    for name, make in SCENES.items():
        (folder / f"{name}.json").write_text(json.dumps(make(), separators=(",", ":")))


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    write(Path(sys.argv[1]))
