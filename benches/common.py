"""What the benchmarks share: running and timing programs, a screen for the window, choosing sections, and printing Markdown tables."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Command = Sequence[str | Path]
Job = TypeVar("Job")

REPOSITORY = Path(__file__).resolve().parents[1]
GNU_TIME = "/usr/bin/time"
SCREEN_WIDTH = 1280
SCREEN_HEIGHT = 880


def require(*programs: str | Path) -> None:
    """Stops before any time is spent if a program is missing."""
    for program in programs:
        if not shutil.which(program):
            sys.exit(f"this benchmark needs the program {program}; see benches/README.md")


def run(command: Command, output: int = subprocess.DEVNULL) -> subprocess.CompletedProcess[bytes]:
    """If the command fails, this stops with the command's own message."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"`{' '.join(map(str, command))}` failed: {done.stderr.decode(errors='replace').strip()}")
    return done


def seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


@contextmanager
def running(process: "subprocess.Popen[Any]") -> Iterator[None]:
    try:
        yield
    finally:
        process.terminate()
        process.wait()


@contextmanager
def virtual_screen(folder: str) -> Iterator[tuple[dict[str, str], Path]]:
    """Gives the environment of a program that is to use it, and the file that ends with its pixels, as blue, green, red and a spare."""
    require("Xvfb")
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{SCREEN_WIDTH}x{SCREEN_HEIGHT}x24",
                               "-fbdir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert server.stdout is not None
    with running(server):
        display = {"DISPLAY": ":" + server.stdout.readline().strip(), "WAYLAND_DISPLAY": "", "WINIT_X11_SCALE_FACTOR": "1"}
        yield {**os.environ, **display}, Path(folder, "Xvfb_screen0")


class Cost(NamedTuple):
    seconds: float
    # The peak resident size of the command or of one of its children, whichever is larger.
    megabytes: float


def cost(command: Command) -> Cost:
    require(GNU_TIME)
    start = time.perf_counter()
    # GNU time reports the child's own peak. `wait4` would count the memory that it shared with this process.
    said = run([GNU_TIME, "--quiet", "--format", "%M", *command]).stderr
    return Cost(time.perf_counter() - start, int(said.split()[-1]) * 1024 / 1e6)


Result = TypeVar("Result", float, Cost)


def best_turns(measure: Callable[[Job], Result], rivals: Sequence[Job], turns: int) -> list[Result]:
    """Each rival's quickest turn. They take turns, so that a busy machine slows each alike."""
    results = [[measure(rival) for rival in rivals] for _ in range(turns)]
    return [min(turn[index] for turn in results) for index in range(len(rivals))]


def best_cost(command: Command, runs: int) -> Cost:
    return min(cost(command) for _ in range(runs))


def print_header(*headings: str) -> None:
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|", flush=True)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


@dataclass
class Bench:
    """The settings of one run of a script that has sections."""

    binary: Path
    # A temporary folder, which holds the scenes of scenes.py.
    folder: Path
    turns: int
    longest_seconds: float

    def summary(self, scene: Path) -> Any:
        return json.loads(run([self.binary, "check", scene, "--no-watch", "--json"], subprocess.PIPE).stdout)["summary"]

    def frame_count(self, play_seconds: float, fps: float) -> int:
        """The frames of a film of this length, once `--seconds` has cut it."""
        return max(1, round(min(play_seconds, self.longest_seconds) * fps))


def section_parser(description: str | None, sections: Collection[str]) -> argparse.ArgumentParser:
    def section(name: str) -> str:
        if name not in sections:
            raise argparse.ArgumentTypeError(f"`{name}` is not one of {', '.join(sections)}")
        return name

    def count(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("it must be at least 1")
        return int(text)

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=executable, help="the rigreel program, built with --release")
    parser.add_argument("sections", nargs="*", type=section, default=list(sections), help="the tables to print (default: all)")
    parser.add_argument("--turns", type=count, default=3, metavar="N", help="how many times each job runs; the best counts (default: 3)")
    parser.add_argument("--seconds", type=float, default=math.inf, metavar="T", help="cut every film to this length, to try the script out")
    return parser


def executable(text: str) -> Path:
    """An argument that is the path of a program."""
    path = Path(text).resolve()
    if not shutil.which(path):
        raise argparse.ArgumentTypeError(f"there is no program at {text}")
    return path
