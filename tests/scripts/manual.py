#!/usr/bin/env python3
"""Checks the manual against a rigreel binary.

Every relative link and anchor must resolve. The README's commands run as they are written, in a copy of the scenes.
The tutorial is followed in an empty folder, and its quoted messages and its pictures must be what its commands give.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
README = REPOSITORY / "README.md"
TUTORIAL = REPOSITORY / "docs/tutorial.md"
TUTORIAL_PICTURES = REPOSITORY / "docs/images/tutorial"

CODE_BLOCK = re.compile(r"^```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CODE_SPAN = re.compile(r"`[^`]*`")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
LINK = re.compile(r'\]\(([^)\s]+)\)|(?:src|href)="([^"]+)"')
URL = re.compile(r"[a-z]+:")

CARGO_RUN = "cargo run --release -- "
# These build the program or need a display.
NOT_RUN = ("cargo ", "npm ", "rigreel preview ")


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives the page's headings. A repeated heading gets `-1`, `-2` and so on."""
    found: set[str] = set()
    for heading in HEADING.findall(prose(page)):
        slug = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchor = slug
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page: Path) -> Iterator[str]:
    for match in LINK.finditer(CODE_SPAN.sub("", prose(page))):
        link = match[1] or match[2]
        if URL.match(link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{page.relative_to(REPOSITORY)}: {link}: there is no such file"
        elif anchor and anchor not in anchors(target):
            yield f"{page.relative_to(REPOSITORY)}: {link}: there is no such heading"


def run_commands(block: str, folder: Path) -> str:
    """Runs each line of a shell block in `folder`, and returns all that they print. The first failure ends the script."""
    printed = ""
    for line in block.splitlines():
        command = line.replace(CARGO_RUN, "rigreel ")
        if command.startswith(NOT_RUN):
            continue
        result = subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            sys.exit(f"`{line}` exited with {result.returncode}:\n{result.stdout}{result.stderr}")
        printed += result.stdout + result.stderr
    return printed


def follow_readme(folder: Path) -> None:
    shutil.copytree(REPOSITORY / "scenes", folder / "scenes")
    for language, block in CODE_BLOCK.findall(README.read_text()):
        if language == "sh":
            run_commands(block, folder)


def merge(scene: dict[str, Any], step: dict[str, Any]) -> None:
    """Edits the scene as the tutorial tells its reader to: actors and props are matched by name."""
    for field, value in step.items():
        if field in ("actors", "props"):
            by_name = {entry["name"]: entry for entry in scene[field]}
            for entry in value:
                merge(by_name.setdefault(entry["name"], {}), entry)
            scene[field] = list(by_name.values())
        elif isinstance(value, dict):
            merge(scene.setdefault(field, {}), value)
        else:
            scene[field] = value


def follow_tutorial(folder: Path) -> Iterator[str]:
    """Yields each line that the tutorial quotes but that the commands before it do not print."""
    scene_file = folder / "scene.json"
    printed = ""
    for language, block in CODE_BLOCK.findall(TUTORIAL.read_text()):
        if language == "sh":
            printed = run_commands(block, folder)
        elif language == "json":
            scene = json.loads(re.sub(r"//.*", "", scene_file.read_text()))
            merge(scene, json.loads(block))
            scene_file.write_text(json.dumps(scene, indent=2))
        else:
            for line in block.splitlines():
                if line.strip() not in printed:
                    yield f"docs/tutorial.md: rigreel does not print `{line}`, but:\n{printed}"


def stale_pictures(rendered: Path, update: bool) -> Iterator[str]:
    for picture in sorted(rendered.glob("*.png")):
        stored = TUTORIAL_PICTURES / picture.name
        if update:
            shutil.copyfile(picture, stored)
        elif not stored.exists() or stored.read_bytes() != picture.read_bytes():
            yield f"{stored.relative_to(REPOSITORY)} is not what the tutorial renders; --update replaces it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the rigreel program")
    parser.add_argument("--update", action="store_true", help="store the tutorial's pictures instead of comparing them")
    arguments = parser.parse_args()

    problems: list[str] = []
    with tempfile.TemporaryDirectory() as temporary:
        programs, clone, empty = (Path(temporary, name) for name in ("bin", "clone", "empty"))
        programs.mkdir()
        empty.mkdir()
        (programs / "rigreel").symlink_to(arguments.binary.resolve(strict=True))
        os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
        follow_readme(clone)
        problems += follow_tutorial(empty)
        problems += stale_pictures(empty / "out", arguments.update)

    pages = [README, REPOSITORY / "scenes/README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
    for page in pages:
        problems += broken_links(page)
    if problems:
        sys.exit("\n".join(problems))
    print(f"The README's and the tutorial's commands run, and the links of {len(pages)} pages resolve.")


if __name__ == "__main__":
    main()
