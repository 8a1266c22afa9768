#!/usr/bin/env python3
"""Has Godot 3 load a sprite sheet's SpriteFrames, and compares what it finds with the sheet's JSON. It takes the rigreel program."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# Without the editor, Godot has no importer for a PNG. A texture that already has that path stands in for it.
SCRIPT = """extends SceneTree
func _init():
    var texture = ImageTexture.new()
    texture.take_over_path("res://sheets/figure.png")
    var resource = load("res://sheets/figure.tres")
    var found = {}
    for name in resource.get_animation_names():
        var frames = []
        for index in resource.get_frame_count(name):
            var frame = resource.get_frame(name, index)
            var numbers = []
            for pair in [frame.region.position, frame.region.size, frame.margin.position, frame.get_size()]:
                numbers += [pair.x, pair.y]
            frames.append(numbers if frame.atlas == texture else null)
        found[name] = [resource.get_animation_loop(name), round(1000 * frames.size() / resource.get_animation_speed(name)), frames]
    print("FOUND ", to_json([found, resource.get_meta("pivot").x, resource.get_meta("pivot").y]))
    quit()
"""


def expected(atlas: dict[str, Any]) -> list[Any]:
    animations = {}
    for tag in atlas["meta"]["frameTags"]:
        frames = atlas["frames"][tag["from"] : tag["to"] + 1]
        parts = [("frame", "xywh"), ("spriteSourceSize", "xy"), ("sourceSize", "wh")]
        numbers = [[frame[part][key] for part, keys in parts for key in keys] for frame in frames]
        animations[tag["name"]] = [tag["loop"], sum(frame["duration"] for frame in frames), numbers]
    return [animations, *atlas["meta"]["pivot"].values()]


def main() -> None:
    rigreel = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("aseprite", "godot"):
            options = ["--clips", "walk,fall", "--fps", "10", "--trim", "--format", name, "-o", "sheets/figure.png"]
            subprocess.run([rigreel, "sprites", "builtin:humanoid", *options], cwd=folder, check=True)
        Path(folder, "project.godot").write_text("config_version=4\n")
        Path(folder, "load.gd").write_text(SCRIPT)
        command = ["/usr/bin/godot3-server", "--path", folder, "--script", "load.gd"]
        run = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, env={"HOME": folder})
        wanted = expected(json.loads(Path(folder, "sheets/figure.json").read_text()))
    found = [json.loads(line.removeprefix("FOUND ")) for line in run.stdout.splitlines() if line.startswith("FOUND ")]
    if found != [wanted]:
        sys.exit(f"Godot should find {wanted}, but printed:\n{run.stdout}{run.stderr}")
    print(f"Godot finds every frame of {len(wanted[0])} animations.")


if __name__ == "__main__":
    main()
