"""Writes the files in src/builtin that go with humanoid.json."""
from __future__ import annotations

import json
from collections.abc import Callable

from . import actions, face, gestures, props, verbs
from .clip import TICKS, Clip
from .rig import FOLDER

CLIPS = (*gestures.CLIPS, *actions.CLIPS, *verbs.CLIPS)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def clip_text(clip: Clip) -> str:
    """As src/compile/load/builtin/clips.rs reads it, with a line for each bone."""
    tracks = ",\n".join(map(compact, clip.baked()))
    return f"[{compact(clip.name)},{round(clip.seconds * TICKS)},{compact(clip.loops)},[\n{tracks}]]"


def write_models(to_json: Callable[[object], str]) -> None:
    (FOLDER / "face.json").write_text(to_json(face.model()) + "\n")
    (FOLDER / "props").mkdir(exist_ok=True)
    for make in props.PROPS:
        (FOLDER / f"props/{make.__name__}.json").write_text(to_json({"name": make.__name__, **make()}) + "\n")


def write_clips() -> None:
    (FOLDER / "clips.json").write_text("[" + ",\n".join(clip_text(make()) for make in CLIPS) + "]\n")
