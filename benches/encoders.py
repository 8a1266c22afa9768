#!/usr/bin/env python3
"""Measures the time, size, quality and memory of whole renders, and prints Markdown tables. Every film has 30 frames a second.

1080p     Four films, drawn at 480x270 and written at 1920x1080 by each mp4 encoder.
formats   scenes/walk.json in each format, at its own 640x480.
short     scenes/short at its own size, with `--draft` and with each mp4 encoder.
memory    A tenth of scenes/short and the whole of it, at 1920x1080.

rigreel is timed on everything from loading the scene to closing the file. "x264 alone" is timed only on encoding finished YUV
frames, with `-preset veryfast -crf 18`. Those frames take up to 500 MB in the temporary folder.

PSNR compares every 11th frame with the drawn one, in RGB, from the mean squared error of them all. Memory is the peak resident
size of the largest process, which may be rigreel or the ffmpeg that it starts.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from common import (
    GNU_TIME,
    REPOSITORY,
    Bench,
    Command,
    best_turns,
    cost,
    print_header,
    print_row,
    require,
    seconds,
    section_parser,
)

import scenes

try:
    import numpy as np
except ModuleNotFoundError as error:
    sys.exit(f"this benchmark needs the Python package {error.name}; see benches/README.md")

FPS = 30
WALK_SECONDS = 5
FULL_HD = (1920, 1080)
QUARTER_HD = (480, 270)
SHORT = REPOSITORY / "scenes/short/scene.json"
DIALOGUE = REPOSITORY / "scenes/dialogue/scene.json"
ENCODERS = {"builtin": "built in", "ffmpeg": "with ffmpeg"}
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-xerror", "-y"]
# A prime that divides no usual key-frame interval, so that the samples do not keep landing on key frames, which are better.
SAMPLE_STRIDE = 11


@dataclass
class Film:
    """The start of a scene, at a size that is a whole multiple of its resolution."""

    scene: Path
    frames: int
    size: tuple[int, int]
    resolution: tuple[int, int]


@dataclass
class Route:
    """One way to make a file of a film."""

    name: str
    command: Command
    output: Path


def at_own_size(bench: Bench, scene: Path) -> Film:
    summary = bench.summary(scene)
    frames = bench.frame_count(summary["frames"] / summary["fps"], FPS)
    return Film(scene, frames, tuple(summary["size"]), tuple(summary["resolution"]))


def at_1080p(scene: Path, frames: int) -> Film:
    return Film(scene, frames, FULL_HD, QUARTER_HD)


def dimensions(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"


def render(bench: Bench, film: Film, size: tuple[int, int]) -> Command:
    shape = ["--size", dimensions(size), "--resolution", dimensions(film.resolution)]
    return [bench.binary, "render", film.scene, "--quiet", "--fps", str(FPS), "--to", str(film.frames / FPS), *shape]


def rigreel_route(bench: Bench, film: Film, name: str, file_name: str, *options: str) -> Route:
    output = bench.folder / file_name
    return Route(name, [*render(bench, film, film.size), *options, "-o", output], output)


def mp4_routes(bench: Bench, film: Film) -> list[Route]:
    return [rigreel_route(bench, film, f"mp4, {name}", f"{encoder}.mp4", "--encoder", encoder) for encoder, name in ENCODERS.items()]


def read_frames(command: Command, frame_bytes: int) -> Iterator[bytes]:
    """The raw frames that a command prints, one at a time."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        while frame := process.stdout.read(frame_bytes):
            yield frame
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed")


def drawn_frames(bench: Bench, film: Film) -> Iterator[bytes]:
    """RGBA, before it is enlarged."""
    return read_frames([*render(bench, film, film.resolution), "-o", "-"], 4 * math.prod(film.resolution))


def x264_route(bench: Bench, film: Film) -> Route:
    """Writes the film's finished YUV frames, so that the route has only to encode them."""
    frames = bench.folder / "frames.y4m"
    source = f"-f rawvideo -pix_fmt rgba -s {dimensions(film.resolution)} -r {FPS} -i -".split()
    enlarge = f"scale=s={dimensions(film.size)}:flags=neighbor+accurate_rnd+full_chroma_inp:out_color_matrix=bt709"
    with subprocess.Popen([*FFMPEG, *source, "-vf", enlarge, "-pix_fmt", "yuv420p", frames], stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        ffmpeg.stdin.writelines(drawn_frames(bench, film))
    if ffmpeg.returncode != 0:
        sys.exit(f"ffmpeg could not write {frames}")
    output = bench.folder / "x264.mp4"
    settings = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-colorspace", "bt709", "-color_range", "tv"]
    return Route("x264 alone", [*FFMPEG, "-i", frames, *settings, output], output)


def psnr(bench: Bench, film: Film, video: Path) -> float:
    """In decibels. It holds one frame of each side at a time."""
    first = min(SAMPLE_STRIDE, film.frames) // 2
    sample = ["-vf", rf"select=eq(mod(n\,{SAMPLE_STRIDE})\,{first})", "-fps_mode", "passthrough"]
    to_rgb = ["-sws_flags", "neighbor+accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    decoded = read_frames([*FFMPEG, "-i", video, *sample, *to_rgb], 3 * math.prod(film.size))
    drawn = islice(drawn_frames(bench, film), first, None, SAMPLE_STRIDE)
    width, height = film.resolution
    scale = film.size[0] // width
    errors = []
    for decoded_frame, drawn_frame in zip(decoded, drawn, strict=True):
        # Each drawn row is widened, and then compared with the `scale` rows of the video that show it.
        rows = np.frombuffer(drawn_frame, np.uint8).reshape(height, width, 4)[:, :, :3].repeat(scale, axis=1).reshape(height, 1, -1)
        difference = np.subtract(np.frombuffer(decoded_frame, np.uint8).reshape(height, scale, -1), rows, dtype=np.float32)
        errors.append(float(np.square(difference).mean()))
    mean_error = sum(errors) / len(errors)
    return 10 * math.log10(255**2 / mean_error) if mean_error > 0 else math.inf


def file_size(route: Route) -> str:
    return f"{route.output.stat().st_size / 1e6:.1f} MB"


def walks(bench: Bench) -> dict[str, Film]:
    plain = bench.folder / "walk.json"
    scene = json.loads(plain.read_text())
    scene["camera"]["style"]["preset"] = "ps1"
    ps1 = bench.folder / "ps1.json"
    ps1.write_text(json.dumps(scene))
    frames = bench.frame_count(WALK_SECONDS, FPS)
    return {"`walk`": at_1080p(plain, frames), "`walk` with `ps1`": at_1080p(ps1, frames)}


def print_1080p_rows(bench: Bench, name: str, film: Film, routes: list[Route]) -> None:
    play_seconds = film.frames / FPS
    costs = best_turns(cost, [route.command for route in routes], bench.turns)
    for route, (taken, megabytes) in zip(routes, costs, strict=True):
        print_row(
            f"{name}, {play_seconds:.3g} s" if route is routes[0] else "",
            route.name,
            f"{taken:.2f} s",
            f"{play_seconds / taken:.1f}",
            file_size(route),
            f"{psnr(bench, film, route.output):.1f} dB",
            f"{megabytes:.0f} MB",
        )


def print_1080p(bench: Bench) -> None:
    print_header("Film", "Output", "Time", "Times faster than it plays", "Size", "PSNR", "Memory")
    for name, film in walks(bench).items():
        print_1080p_rows(bench, name, film, [*mp4_routes(bench, film), x264_route(bench, film)])
    for name, scene in (("`scenes/short`", SHORT), ("`scenes/dialogue`", DIALOGUE)):
        film = at_1080p(scene, at_own_size(bench, scene).frames)
        print_1080p_rows(bench, name, film, mp4_routes(bench, film))


def print_formats(bench: Bench) -> None:
    print_header("Output", "Time", "Size", "PSNR")
    film = at_own_size(bench, scenes.WALK)
    others = [rigreel_route(bench, film, "WebM", "film.webm"), rigreel_route(bench, film, "GIF", "film.gif")]
    routes = [*mp4_routes(bench, film), *others, x264_route(bench, film)]
    for route, taken in zip(routes, best_turns(seconds, [route.command for route in routes], bench.turns), strict=True):
        print_row(route.name, f"{taken:.2f} s", file_size(route), f"{psnr(bench, film, route.output):.1f} dB")


def print_short(bench: Bench) -> None:
    film = at_own_size(bench, SHORT)
    output = bench.folder / "draft.mp4"
    # A draft chooses its own size.
    draft = Route("mp4, `--draft`", [bench.binary, "render", SHORT, "--quiet", "--to", str(film.frames / FPS), "--draft", "-o", output], output)
    routes = [draft, *mp4_routes(bench, film)]
    print_header(*(route.name for route in routes))
    times = best_turns(seconds, [route.command for route in routes], bench.turns)
    print_row(*(f"{taken:.1f} s, {file_size(route)}" for route, taken in zip(routes, times, strict=True)))


def print_memory(bench: Bench) -> None:
    print_header("`scenes/short` at 1080p", *(f"Memory, {name}" for name in ENCODERS.values()))
    whole = at_own_size(bench, SHORT).frames
    for frames in (math.ceil(whole / 10), whole):
        routes = mp4_routes(bench, at_1080p(SHORT, frames))
        # A peak hardly depends on how busy the machine is, so one turn is enough.
        print_row(f"{frames / FPS:.3g} s", *(f"{cost(route.command).megabytes:.0f} MB" for route in routes))


SECTIONS = {"1080p": print_1080p, "formats": print_formats, "short": print_short, "memory": print_memory}


def main() -> None:
    arguments = section_parser(__doc__, SECTIONS).parse_intermixed_args()
    require("ffmpeg", GNU_TIME)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.binary, Path(folder), arguments.turns, arguments.seconds)
        scenes.write(bench.folder)
        for name in arguments.sections:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
