#!/usr/bin/env python3
"""Times the loading of scripts.

    python3 benches/script.py target/release/rigreel

A load is `rigreel pose --at 0`, which plans every beat, route and shot. Each time is the best of five runs. The script fails if the
example takes 0.3 s, or if 500 beats take 3 s or 200 MB.
"""
import itertools
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import REPOSITORY, best_cost, print_header, print_row

EXAMPLE = REPOSITORY / "scenes/dialogue/scene.json"
RUNS = 5


def long_script(beat_count: int) -> dict[str, Any]:
    """The example's cast and set, with a round of every kind of beat that repeats."""
    lines = [line for line in EXAMPLE.read_text().splitlines() if not line.lstrip().startswith("//")]
    scene: dict[str, Any] = json.loads("\n".join(lines))
    round_of_beats = [
        {"who": "ada", "sit": "her chair"}, {"who": "bo", "take": "cup", "with": True},
        {"say": "I have brought you some tea.", "to": "ada"}, {"give": "cup", "to": "ada"},
        {"who": "ada", "say": "It is cold again, as it always is.", "to": "bo"}, {"who": "bo", "do": "shrug"},
        {"sit": "his chair"}, {"who": "ada", "put": "cup", "on": "table"},
        {"who": "bo", "say": "Then shall we go for a walk?", "to": "ada"}, {"who": "ada", "go": [-3, 0, 2]},
        {"who": "bo", "go": [3, 0, 3], "with": True}, {"point": "table"}, {"who": "ada", "say": "You have left the cup.", "to": "bo"}]
    scene["script"] = list(itertools.islice(itertools.cycle(round_of_beats), beat_count))
    return scene


def main(binary: str) -> int:
    print_header("Script", "Load", "Memory")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        jobs = [("`scenes/dialogue`", EXAMPLE, 0.3, 200)]
        for count, seconds, megabytes in ((500, 3.0, 200), (2000, 12.0, 800)):
            path = Path(folder, f"{count}.json")
            path.write_text(json.dumps(long_script(count)))
            jobs.append((f"{count:,} beats", path, seconds, megabytes))
        for name, path, allowed_seconds, allowed_megabytes in jobs:
            taken, used = best_cost([binary, "pose", path, "--at", "0"], RUNS)
            print_row(name, f"{taken:.2f} s", f"{used:.0f} MB")
            passed = passed and taken < allowed_seconds and used < allowed_megabytes
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
