#!/usr/bin/env python3
"""benches/scale.py BINARY [WHAT...]   How time and memory grow with the frames, actors, triangles, keys and bones.

Prints a Markdown table. Each scene is measured at two sizes, ten times apart; each time is the best of three.
A second table, which WHAT calls `long`, gives the cost of one still from a long film, and of exporting one. It needs ffmpeg.
A third, which WHAT calls `springs`, gives what springs add to a render of 50 actors, and to a still an hour into their film.
"""
import json
import math
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import REPOSITORY, best_cost, cost, print_header, print_row, require, run

Json = dict[str, Any]

FIGURE = REPOSITORY / "src/builtin/humanoid.json"
RUNS = 3


def tube(rings: int, sides: int) -> Json:
    """A tube two metres tall, standing on the origin."""
    turn = 2 * math.pi / sides
    vertices = [[round(0.2 * math.cos(turn * side), 5), round(2 * ring / rings, 5), round(-0.2 * math.sin(turn * side), 5)]
                for ring in range(rings + 1) for side in range(sides)]
    faces = [[ring * sides + side, ring * sides + (side + 1) % sides, (ring + 1) * sides + (side + 1) % sides, (ring + 1) * sides + side]
             for ring in range(rings) for side in range(sides)]
    return {"vertices": vertices, "faces": faces}


def swaying(rings: int = 40, sides: int = 16, bones: int = 8, keys: int = 4) -> Json:
    """An actor that is a tube on a chain of bones."""
    chain = [{"name": f"b{bone}", "parent": f"b{bone - 1}" if bone else None, "head": [0, 2 * bone / bones, 0]} for bone in range(bones)]
    track = [{"t": 10 * key / keys, "rot": [0, 0, round(40 / bones * math.sin(2 * math.pi * key / keys), 6)]} for key in range(keys + 1)]
    weights = [{f"b{min(bones - 1, ring * bones // rings)}": 1} for ring in range(rings + 1) for _ in range(sides)]
    return {"model": tube(rings, sides), "skeleton": {"bones": chain, "weights": weights},
            "animation": {"duration": 10, "tracks": {bone["name"]: track for bone in chain}}}


def film(actors: list[Json], seconds: float = 10, reach: float = 4) -> Json:
    camera = {"size": [320, 240], "keys": [{"t": 0, "pos": [0, 0.6 * reach, reach], "look": [0, 1, 0]}]}
    return {"duration": seconds, "camera": camera, "actors": actors}


def crowd(count: int) -> Json:
    """The actors share one model, and each walks a path of its own."""
    side = math.ceil(math.sqrt(count))
    places = [(index % side - side / 2, index // side - side / 2) for index in range(count)]
    return film([{"name": f"a{index}", "model": "builtin:humanoid", "animation": "walk",
                  "path": [{"t": 0, "pos": [x, 0, z - 5]}, {"t": 10, "pos": [x, 0, z + 5]}]}
                 for index, (x, z) in enumerate(places)], reach=1.5 * side)


SCENES: dict[str, tuple[int, Callable[[int], Json]]] = {
    "frames": (3_000, lambda count: film([{"model": "builtin:humanoid", "animation": "walk"}], count / 30)),
    "actors": (200, crowd),
    "triangles": (100_000, lambda count: film([swaying(rings=count // 400, sides=200)])),
    "keys": (40_000, lambda count: film([swaying(keys=count // 8)])),
    "bones": (400, lambda count: film([swaying(rings=count, sides=4, bones=count)])),
}


def walker(index: int, seconds: int) -> Json:
    """A planted actor that walks up and down a lane of its own."""
    return {"name": f"a{index}", "model": "builtin:humanoid", "plant": True, "play": [{"clip": "walk", "speed": "auto"}],
            "path": [{"t": t, "pos": [index - 25, 0, 12 * (t // 10 % 2)]} for t in range(0, seconds + 1, 10)]}


def long_films() -> dict[str, Json]:
    """They name the sounds `step.wav` and `music.flac`."""
    one = film([walker(25, 600)], 600, 20)
    return {
        "10 minutes of 50 planted actors": film([walker(index, 600) for index in range(50)], 600, 20),
        "10 minutes with 3,000 attached sounds": {**one, "audio": [{"file": "step.wav", "t": i / 5, "attach": "a25"} for i in range(3000)]},
        "10 minutes with 1,500 subtitles": {**one, "subtitles": [{"t": 0.4 * i, "text": f"This is line {i} of the film."} for i in range(1500)]},
        "an hour of music": {**film([walker(25, 10)], 3600, 20), "audio": "music.flac"},
    }


def dressed_figure() -> Json:
    """The built-in figure with a tail, a ponytail and a cape, each of three bones. Each is named as its first bone is."""
    figure: Json = json.loads(FIGURE.read_text())
    model, skeleton = figure["model"], figure["skeleton"]
    for name, parent, (y, z), (down, back), half_width in (("tail", "hips", (0.95, -0.14), (0.04, 0.17), 0.03),
                                                           ("ponytail", "head", (1.74, -0.13), (0.1, 0.04), 0.03),
                                                           ("cape", "chest", (1.45, -0.15), (0.35, 0.01), 0.22)):
        bones = [name, f"{name}1", f"{name}2"]
        first = len(model["vertices"])
        for link, bone in enumerate(bones):
            skeleton["bones"].append({"name": bone, "parent": [parent, *bones][link], "head": [0, y - link * down, z - link * back]})
        for ring, bone in enumerate([parent, *bones]):
            model["vertices"] += [[x, y - ring * down, z - ring * back] for x in (-half_width, half_width)]
            skeleton["weights"] += [{bone: 1}] * 2
        faces = [[corner, corner + 1, corner + 3, corner + 2] for corner in range(first, first + 6, 2)]
        model["meshes"].append({"faces": faces, "color": "firebrick", "doubleSided": True})
    return figure


def print_springs(binary: str, folder: str) -> None:
    """The scenes differ only in `springs`. They take turns, so that a busy machine slows each alike, and the median turn counts."""
    figure = dressed_figure()
    for part, value in (("model", figure["model"]), ("skeleton", figure["skeleton"]), ("walk", figure["clips"]["walk"])):
        Path(folder, f"{part}.json").write_text(json.dumps(value))
    walking = {"model": "model.json", "skeleton": "skeleton.json", "animation": "walk.json"}
    planted = {**walking, "animation": None, "plant": True, "play": [{"clip": "walk.json", "speed": "auto"}]}
    render, to_mp4 = ["-q", "-o", "-"], ["-q", "-o", os.path.join(folder, "springs.mp4")]
    print_header("50 actors", "No springs", "Tails", "Ponytails", "Capes")
    for job, fields, seconds, options, turn_count in (("Walking for 10 s, to mp4", walking, 10, to_mp4, 15),
                                                      ("Walking for 10 s", walking, 10, render, 61),
                                                      ("Planted, for 10 s", planted, 10, render, 11),
                                                      ("A still at 1 s", walking, 3600, ["--at", "1", *render], 21),
                                                      ("A still after an hour", walking, 3600, ["--at", "3595", *render], 21)):
        paths: list[str] = []
        for springs in ([], *([{"bone": bone}] for bone in ("tail", "ponytail", "cape"))):
            scene = {**crowd(50), "duration": seconds}
            scene["actors"] = [{**actor, **fields, "springs": springs} for actor in scene["actors"]]
            paths.append(save(scene, folder, f"springs{len(paths)}.json"))
        turns = [[cost([binary, "render", path, *options]).seconds for path in paths] for _ in range(turn_count)]
        plain = statistics.median(turn[0] for turn in turns)
        ratios = (statistics.median(turn[index] / turn[0] for turn in turns) for index in range(1, len(paths)))
        print_row(job, f"{1000 * plain:.0f} ms", *(f"{ratio - 1:+.0%}" for ratio in ratios))


def save(scene: Json, folder: str, name: str = "scene.json") -> str:
    path = os.path.join(folder, name)
    with open(path, "w") as file:
        json.dump(scene, file)
    return path


def print_growth(binary: str, folder: str, chosen: list[str]) -> None:
    print_header("Scene", "Load", "`check`", "Render", "Render's memory", "`check`'s memory")
    for what in chosen:
        small, make = SCENES[what]
        for count in (small, 10 * small):
            scene = save(make(count), folder)
            load, _ = best_cost([binary, "check", scene, "--no-watch"], RUNS)
            check, check_peak = best_cost([binary, "check", scene], RUNS)
            render, render_peak = best_cost([binary, "render", scene, "-q", "-o", "-"], RUNS)
            print_row(f"{count:,} {what}", f"{load:.3f} s", f"{check:.2f} s", f"{render:.2f} s", f"{render_peak:.0f} MB", f"{check_peak:.0f} MB")


def print_long_films(binary: str, folder: str) -> None:
    require("ffmpeg")
    for name, source in (("step.wav", "sine=d=0.2"), ("music.flac", "anoisesrc=d=3600:r=44100:c=pink")):
        run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-ac", "2", "-sample_fmt", "s16", Path(folder, name)])
    print_header("Job", "Time", "Memory")
    for name, scene in long_films().items():
        late = str(0.9 * scene["duration"])
        seconds, peak = best_cost([binary, "render", save(scene, folder), "--at", late, "-o", Path(folder, "still.png")], RUNS)
        print_row(f"A still from {name}", f"{seconds:.2f} s", f"{peak:.0f} MB")
    walk = save(film([walker(25, 1200)], 1200), folder)
    seconds, peak = cost([binary, "export", walk, "-o", Path(folder, "walk.glb")])
    print_row("The export of a 20-minute planted walk", f"{seconds:.1f} s", f"{peak:.0f} MB")


def main(binary: str, *chosen: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if growing := [what for what in chosen or SCENES if what not in ("long", "springs")]:
            print_growth(binary, folder, growing)
        if not chosen or "long" in chosen:
            print_long_films(binary, folder)
        if not chosen or "springs" in chosen:
            print_springs(binary, folder)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
