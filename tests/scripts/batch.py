#!/usr/bin/env python3
"""batch.py BINARY   Runs the GNU Parallel recipe of docs/batches.md as it is printed, and compares its films with whole renders."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
BINARY = Path(sys.argv[1]).resolve()
RECIPE = re.search(r"```sh\n(parallel .*?)```", (REPOSITORY / "docs/batches.md").read_text(), re.S)[1]


def output(*command):
    return subprocess.check_output(command)


def run_recipe():
    subprocess.run(["bash", "-ec", RECIPE], check=True, env={**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}", "HOSTS": ""})


def checksums(film):
    lines = output("ffmpeg", "-v", "error", "-i", film, "-an", "-f", "framemd5", "-").splitlines()
    return [line.split()[-1] for line in lines if not line.startswith(b"#")]


def thumbnails(*source):
    frames = output("ffmpeg", "-v", "error", *source, "-vf", "scale=96:54:flags=area", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    return np.frombuffer(frames, np.uint8).reshape(-1, 96 * 54).astype(float)


def sound(film):
    return np.frombuffer(output("ffmpeg", "-v", "error", "-i", film, "-ac", "1", "-f", "f32le", "-"), np.float32)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    shutil.copytree(REPOSITORY / "scenes/short/assets", "shots/assets")
    shutil.copy(REPOSITORY / "scenes/short/scene.json", "shots/short.json")
    shutil.copy(REPOSITORY / "scenes/duck.json", "shots")
    shutil.copytree(REPOSITORY / "scenes/parts", "parts")
    run_recipe()
    Path("parts/short/3.mp4").unlink()
    times = {part: part.stat().st_mtime_ns for part in Path("parts").glob("*/*.mp4")}
    run_recipe()
    assert len(times) == 15 and all(part.stat().st_mtime_ns == time for part, time in times.items()), "a part was made again"

    for name in ("duck", "short"):
        film, whole = f"out/{name}.mp4", f"{name}.mp4"
        assert checksums(film) == [frame for part in range(1, 9) for frame in checksums(f"parts/{name}/{part}.mp4")]
        output(BINARY, "render", f"shots/{name}.json", "--quiet", "-o", whole)
        joined, wanted = thumbnails("-i", film), thumbnails("-i", whole)
        assert joined.shape == wanted.shape, (joined.shape, wanted.shape)
        errors = [np.abs(joined - np.roll(wanted, shift, 0)).mean(1) for shift in (0, -1, 1)]
        # Where the picture moves at all, a frame is nearer to the same frame of the whole render than to either neighbour.
        assert errors[0].max() < 1 and (errors[0] <= np.minimum(*errors[1:]) + 0.1).all(), name
        print(f"{name}: {len(joined)} frames in order")
    assert np.array_equal(sound("out/short.mp4"), sound("short.mp4")), "the sound is not that of a whole render"
    print("the sound is that of a whole render, sample for sample")
