#!/usr/bin/env python3
"""Drags a gizmo in the window, and times each step from the pass that reads the pointer to the pass that holds its picture.

    python3 benches/drag.py target/release/rigreel [MODEL BONE]

It needs Xvfb and xdotool. The model is the built-in figure unless one is named. The window times itself, so the figure covers
patching the text, loading the scene from it and drawing the picture, and not the display's own delay.
"""
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import SCREEN_HEIGHT, SCREEN_WIDTH, require, running, virtual_screen

# The gizmo's X ring, as the screen's file has it: blue, green and red.
RING = bytes([85, 80, 245])
# The rows and columns of the screen that the viewport covers.
ROWS = range(30, 590)
COLUMNS = range(215, 900)
STEPS = 100


def find_ring(screen: Path) -> tuple[int, int]:
    """Waits for the gizmo, and gives the highest point of its X ring."""
    for _ in range(300):
        pixels = screen.read_bytes()[-4 * SCREEN_WIDTH * SCREEN_HEIGHT:]
        for y in ROWS:
            offset = pixels[4 * (y * SCREEN_WIDTH + COLUMNS.start):4 * (y * SCREEN_WIDTH + COLUMNS.stop)].find(RING)
            if offset >= 0:
                return COLUMNS.start + offset // 4, y
        time.sleep(0.2)
    sys.exit("no gizmo showed")


def drag(x: int, y: int, environment: dict[str, str]) -> None:
    steps = " ".join(f"mousemove {x + 10 + step} {y + 10 + step} sleep 0.1" for step in range(STEPS))
    script = f"mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.3 {steps} mouseup 1 sleep 0.5"
    subprocess.run(["xdotool", *script.split()], env=environment, check=True)


def main() -> None:
    if len(sys.argv) not in (2, 4):
        sys.exit(__doc__)
    require("xdotool")
    model, bone = (str(Path(sys.argv[2]).resolve()), sys.argv[3]) if sys.argv[2:] else ("builtin:humanoid", "arm_l")
    with tempfile.TemporaryDirectory() as folder, virtual_screen(folder) as (environment, screen):
        scene = Path(folder, "scene.json")
        scene.write_text(json.dumps({"actors": [{"name": "actor", "model": model}]}))
        environment["RIGREEL_TIME_EDITS"] = "1"
        log = Path(folder, "log")
        with log.open("w") as output:
            window = subprocess.Popen([sys.argv[1], "preview", scene, "--select", f"actor/{bone}"], env=environment, stderr=output)
        with running(window):
            drag(*find_ring(screen), environment)
        times = [float(figure) for figure in re.findall(r"edit shown after ([\d.]+) ms", log.read_text())]
    if not times:
        sys.exit("the drag made no edit")
    print(f"{len(times)} steps: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


main()
