#!/usr/bin/env python3
"""Compares iterating over a film's frames in Python with reading them from `rigreel render -o -`. Both include the loading."""

import argparse
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rigreel
from common import REPOSITORY, best_turns, executable, print_header, print_row, run

SCENES = ["walk.json", "short/scene.json", "dialogue/scene.json"]


def iterate(scene: Path) -> None:
    for _ in rigreel.Scene(scene).frames():
        pass


def read_pipe(command: list[str | Path]) -> None:
    buffer = bytearray(1 << 20)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        with open(process.stdout.fileno(), "rb", buffering=0, closefd=False) as pipe:
            while pipe.readinto(buffer):
                pass


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=executable, help="the rigreel program, built with --release")
    parser.add_argument("--turns", type=int, default=7, metavar="N", help="how many times each job runs; the best counts")
    arguments = parser.parse_args()
    print_header("Scene", "`frames()`", "`-o -` into a pipe", "`-o -` into /dev/null")
    for name in SCENES:
        scene = REPOSITORY / "scenes" / name
        command: list[str | Path] = [arguments.binary, "render", scene, "-q", "-o", "-"]
        jobs: list[Callable[[], object]] = [partial(iterate, scene), partial(read_pipe, command), partial(run, command)]
        print_row(f"`scenes/{name}`", *(f"{1000 * seconds:.0f} ms" for seconds in best_turns(timed, jobs, arguments.turns)))


if __name__ == "__main__":
    main()
