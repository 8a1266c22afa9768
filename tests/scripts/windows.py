#!/usr/bin/env python3
"""Tries a Windows build under wine: the goldens, wildcards, paths, pipes, films and Ctrl-C. It takes the path of rigreel.exe."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
WINE = ["wine", str(Path(sys.argv[1]).resolve())]
# No shell expands these.
GOLDEN_SCENES = [r"scenes\*.json", r"scenes\*\scene.json", r"tests\scenes\*.json", r"tests\formats\1-no-defaults\*.json"]


def run(folder: Path, *words: str, status: int = 0, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run([*WINE, *words], cwd=folder, input=stdin, capture_output=True, check=False)
    if done.returncode != status:
        sys.exit(f"`rigreel {' '.join(words)}` exited with {done.returncode}:\n{(done.stdout + done.stderr).decode()[-4000:]}")
    return done


def frame_count(video: Path) -> int:
    options = "-v error -count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0"
    return int(subprocess.check_output(["ffprobe", *options.split(), video]))


def goldens() -> None:
    scenes = json.loads(run(REPOSITORY, "test", "--json", *GOLDEN_SCENES).stdout)["scenes"]
    assert len(scenes) == sum(len(list(REPOSITORY.glob(pattern.replace("\\", "/")))) for pattern in GOLDEN_SCENES)
    print(f"{len(scenes)} scenes pass their goldens.")


def films(folder: Path) -> None:
    scene = r"my scènes\short\scene.json"
    for options in (["--scale", "4"], ["--scale", "1"]):
        run(folder, "render", scene, "--to", "1", "--fps", "24", *options, "-o", r"out\é 100%\film.mp4")
        assert frame_count(folder / "out/é 100%/film.mp4") == 24
    for index in "12":
        run(folder, "render", scene, "--to", "1", "--fps", "24", "--shard", f"{index}/2")
    run(folder, "join", r"out\scene.*-of-2.mp4", "-o", "whole.mp4")
    assert frame_count(folder / "whole.mp4") == 24
    # In text mode, Windows would add a byte before each 10.
    assert len(run(folder, "render", "-", "--at", "0", "-o", "-", stdin=b'{"world": {"background": "#0a0a0a"}}').stdout) == 640 * 480 * 4


def paths(folder: Path) -> None:
    root = ["--root", "my scènes"]
    run(folder, "check", r"my scènes\parts.json", "--no-watch", *root)
    run(folder, "expand", r"my scènes\parts.json", "-o", r"out\deep\plain.json")
    assert "../../my scènes/parts/" in (folder / "out/deep/plain.json").read_text()
    run(folder, "check", r"out\deep\plain.json", "--no-watch")
    for name in (r"..\out\deep\plain.json", r"C:\windows\win.ini", r"\windows\win.ini", "C:win.ini"):
        (folder / "my scènes/stray.json").write_text(json.dumps({"props": [{"model": name}]}))
        assert b"outside-root" in run(folder, "check", r"my scènes\stray.json", *root, status=1).stderr, name
    refused = run(folder, "render", r"my scènes\parts.json", "--at", "0", "-o", r"MY SCÈNES\PARTS\texture.png", status=1)
    assert b"the scene's own files" in refused.stderr


def ctrl_c(folder: Path) -> None:
    (folder / "long.json").write_text('{"duration": 20000, "actors": [{"model": "builtin:humanoid", "animation": "walk"}]}')
    command = [*WINE, "render", "long.json", "-o", r"stopped\film.mp4"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        try:
            while child.poll() is None and not list(folder.glob("stopped/.rigreel-*/*")):
                time.sleep(0.1)
            child.send_signal(signal.SIGINT)
            said = child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert child.returncode == 1 and b"stopped" in said and not (folder / "stopped").exists(), (child.returncode, said)


def main() -> None:
    goldens()
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(REPOSITORY / "scenes", Path(name, "my scènes"))
        for check in (films, paths, ctrl_c):
            check(Path(name))
            print(f"{check.__name__} passes.")


if __name__ == "__main__":
    main()
