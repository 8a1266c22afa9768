#!/usr/bin/env python3
"""Walks between the markers of levels, and fails if a walk goes through a wall or misses its goal: routes.py BINARY LEVEL..."""
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WALKS_PER_LEVEL = 5


def run(*words: object) -> Any:
    return json.loads(subprocess.run([sys.argv[1], *map(str, words)], capture_output=True, check=False).stdout)


def walk(level: Path, start: str, goal: str, point: list[float], file: Path) -> tuple[bool, str]:
    """Whether the outcome is sound, and what it is. A level may well have no way between two markers."""
    actor = {"name": "a", "model": "builtin:humanoid", "position": f"@{start}", "anchor": "ground"}
    camera = {"keys": [{"pos": f"@{start} + [0, 3, 3]", "look": "a"}]}
    script = [{"who": "a", "go": f"@{goal}"}]
    file.write_text(json.dumps({"set": str(level), "actors": [actor], "camera": camera, "script": script}))
    began = time.monotonic()
    report = run("check", file, "--json")
    took = f"checked in {time.monotonic() - began:.1f} s"
    for found in report["diagnostics"]:
        if found["severity"] == "error" or found["code"] == "through-wall":
            return found["code"] == "no-route", f"{found['message']} ({took})"
    end = report["script"][0]["to"]
    reached = run("pose", file, "--at", end)["actors"][0]["position"]
    miss = math.dist(reached[::2], point[::2])
    return miss < 0.05, f"walks for {end:.0f} s, and ends {miss:.2f} m from the marker ({took})"


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for level in (Path(name).resolve() for name in sys.argv[2:]):
            markers = {marker["name"]: marker["position"] for marker in run("pose", level)["markers"]}
            start, *goals = markers
            for goal in goals[::max(1, len(goals) // WALKS_PER_LEVEL)][:WALKS_PER_LEVEL]:
                is_sound, outcome = walk(level, start, goal, markers[goal], Path(folder) / "walk.json")
                failures += not is_sound
                print(f"{'ok' if is_sound else 'FAILED'} {level.name}, {start} to {goal}: {outcome}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
