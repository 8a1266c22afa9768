#!/usr/bin/env python3
"""Times drawing, with no encoder, and prints Markdown tables. Each time is of a whole process.

threads   Raw frames of each benchmark scene and of scenes/short, by thread count and SIMD level.
stills    One PNG of scenes/walk.json, and one of a chain of 60 figures that each depend on the one before.
effects   What sun shadows add to a frame of walk and of crowd, and what 5,000 particles add to walk, on one thread.
gpu       Raw frames of each benchmark scene with `--backend gpu`, which needs a build with that feature.

With --against, the two programs take turns. Each row is then followed by the other program's figures, and by how many times
as fast the first program is.
"""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from common import (
    REPOSITORY,
    Bench,
    Command,
    best_turns,
    executable,
    print_header,
    print_row,
    seconds,
    section_parser,
)

import scenes

CHAIN_LENGTH = 60
PARTICLE_COUNT = 5000
# Each keeps PARTICLE_COUNT alive, in front of walk's camera.
EMITTERS: dict[str, scenes.Json] = {
    "raindrops": {"preset": "rain", "rate": PARTICLE_COUNT},
    "sparks": {"preset": "sparks", "rate": PARTICLE_COUNT, "pos": "watchman"},
    "discs of 5 cm": {"rate": PARTICLE_COUNT, "pos": "watchman", "box": 1.5, "size": 0.05, "opacity": 0.5},
}


@dataclass
class Render:
    arguments: Command
    frames: int = 1
    # The value of RIGREEL_SIMD. Without one, rigreel uses the widest level that the processor has.
    simd: str = ""

    def command(self, binary: Path) -> Command:
        render: Command = [binary, "render", "--quiet", *self.arguments]
        return ["env", f"RIGREEL_SIMD={self.simd}", *render] if self.simd else render


def milliseconds(_: Render, taken: float) -> str:
    return f"{1000 * taken:.0f} ms"


def frames_a_second(render: Render, taken: float) -> str:
    return f"{render.frames / taken:.0f} fps"


def print_times(bench: Bench, other: Path | None, name: str, renders: Sequence[Render], cell: Callable[[Render, float], str]) -> None:
    """One row, with a cell for each render."""
    binaries = [bench.binary, other] if other else [bench.binary]
    times = best_turns(seconds, [render.command(binary) for render in renders for binary in binaries], bench.turns)
    ours = times[:: len(binaries)]
    print_row(name, *map(cell, renders, ours))
    if other:
        theirs = times[1::2]
        print_row(f"{name}, the other program", *map(cell, renders, theirs))
        print_row(f"{name}, times as fast", *(f"{their / our:.2f}" for our, their in zip(ours, theirs, strict=True)))


def raw_frames(bench: Bench, scene: Path, *options: str) -> Render:
    summary = bench.summary(scene)
    frames = bench.frame_count(summary["frames"] / summary["fps"], summary["fps"])
    return Render([scene, "--frames", f"0..{frames}", *options, "-o", "-"], frames)


def print_threads(bench: Bench, other: Path | None) -> None:
    print_header("Scene", "Two threads", "With AVX2", "With SSE2", "One thread", "The first frame alone")
    paths = {name: bench.folder / f"{name}.json" for name in scenes.SCENES} | {"scenes/short": REPOSITORY / "scenes/short/scene.json"}
    for name, scene in paths.items():
        two_threads = raw_frames(bench, scene, "--threads", "2")
        renders = [
            two_threads,
            Render(two_threads.arguments, two_threads.frames, "avx2"),
            Render(two_threads.arguments, two_threads.frames, "baseline"),
            raw_frames(bench, scene, "--threads", "1"),
            Render([scene, "--frames", "0..1", "--threads", "2", "-o", "-"]),
        ]
        print_times(bench, other, f"`{name}`", renders, milliseconds)


def chain() -> scenes.Json:
    """Built-in figures, each attached to the hand of the one before and aiming at its head."""
    actors: list[scenes.Json] = [{"name": f"a{index}", "model": "builtin:humanoid", "animation": "walk"} for index in range(CHAIN_LENGTH)]
    for index, actor in enumerate(actors[1:]):
        actor.update(attach=f"a{index}/hand_r", position=[0, -0.8, 0], aim=[{"bone": "head", "at": f"a{index}/head"}])
    return {"duration": 2, "actors": actors}


def print_stills(bench: Bench, other: Path | None) -> None:
    print_header("A still of", "Time")
    chained = bench.folder / "chain.json"
    chained.write_text(json.dumps(chain()))
    for name, scene in (("`scenes/walk.json`", scenes.WALK), (f"{CHAIN_LENGTH} chained figures", chained)):
        print_times(bench, other, name, [Render([scene, "--at", "1", "-o", bench.folder / "still.png"])], milliseconds)


def print_effects(bench: Bench, _: Path | None) -> None:
    print_header("Scene", "Effect", "A frame without it", "With it", "Added", "Times as long")
    changes = [(name, "sun shadows", {"world": scenes.SCENES[name]()["world"] | {"shadows": True}}) for name in ("walk", "crowd")]
    for label, emitter in EMITTERS.items():
        changes.append(("walk", f"{PARTICLE_COUNT:,} {label}", {"particles": [emitter]}))
    for name, effect, fields in changes:
        changed = bench.folder / "effect.json"
        changed.write_text(json.dumps(scenes.SCENES[name]() | fields))
        renders = [raw_frames(bench, scene, "--threads", "1") for scene in (bench.folder / f"{name}.json", changed)]
        load = Render([changed, "--frames", "0..1", "--threads", "1", "-o", "-"])
        *wholes, loading = best_turns(seconds, [render.command(bench.binary) for render in [*renders, load]], bench.turns)
        plain, with_effect = (1000 * (whole - loading) / max(1, renders[0].frames - 1) for whole in wholes)
        times = (f"{taken:.2f} ms" for taken in (plain, with_effect, with_effect - plain))
        print_row(f"`{name}`", effect, *times, f"{with_effect / plain:.2f}")


def print_gpu(bench: Bench, other: Path | None) -> None:
    print_header("Back end", *(f"`{name}`" for name in scenes.SCENES))
    renders = [raw_frames(bench, bench.folder / f"{name}.json", "--backend", "gpu") for name in scenes.SCENES]
    print_times(bench, other, "`gpu`", renders, frames_a_second)


SECTIONS = {"threads": print_threads, "stills": print_stills, "effects": print_effects, "gpu": print_gpu}


def main() -> None:
    parser = section_parser(__doc__, SECTIONS)
    parser.add_argument("--against", type=executable, metavar="OTHER_BINARY", help="another rigreel program to compare with")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.binary, Path(folder), arguments.turns, arguments.seconds)
        scenes.write(bench.folder)
        for name in arguments.sections:
            SECTIONS[name](bench, arguments.against)


if __name__ == "__main__":
    main()
