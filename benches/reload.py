#!/usr/bin/env python3
"""Times the preview from a save of scenes/walk.json to the new picture on the screen.

    python3 benches/reload.py target/release/rigreel

It needs Xvfb. The save changes the fog's colour, and the screen is read from Xvfb's frame buffer.
"""
import mmap
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import REPOSITORY, SCREEN_HEIGHT, SCREEN_WIDTH, running, virtual_screen

# The row of the screen, from the top, that is searched for the fog's colour.
ROW = 300
SAVES = 20
SCENE = (REPOSITORY / "scenes/walk.json").read_text()


def time_saves(scene: Path, screen: mmap.mmap) -> Iterator[float]:
    """Yields the milliseconds from each save until its colour is on the screen."""
    start = len(screen) - 4 * SCREEN_WIDTH * (SCREEN_HEIGHT - ROW)
    for save in range(SAVES + 1):
        colour = bytes([250, 3, 10 + save])
        began = time.perf_counter()
        scene.write_text(SCENE.replace("#2b4147", "#" + colour.hex()))
        while colour[::-1] not in screen[start:start + 4 * SCREEN_WIDTH]:
            if time.perf_counter() - began > 30:
                sys.exit("the picture never changed")
            time.sleep(0.001)
        yield 1000 * (time.perf_counter() - began)
        time.sleep(0.5)


with tempfile.TemporaryDirectory() as folder, virtual_screen(folder) as (environment, screen):
    scene = Path(folder, "walk.json")
    scene.write_text(SCENE)
    with running(subprocess.Popen([sys.argv[1], "preview", scene, "--at", "0"], env=environment)), screen.open("rb") as file:
        # The first includes opening the window.
        _, *times = time_saves(scene, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    print(f"{SAVES} saves: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
