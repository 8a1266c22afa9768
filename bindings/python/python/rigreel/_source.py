"""Turns what the caller gave into what the native loader takes."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._types import LoadOptions, SceneSource, StrPath

# What diagnostics call a scene that is not in a file.
DICT_NAME = "<dict>"


@dataclass(frozen=True)
class Source:
    """It does not change with the working folder, nor with the caller's dict."""

    paths: list[Path]
    text: str | None
    options: dict[str, object]

    @classmethod
    def of(cls, scene: SceneSource, options: LoadOptions) -> "Source":
        if unknown := sorted(options.keys() - LoadOptions.__optional_keys__):
            raise TypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(LoadOptions.__annotations__)}")
        clip, root = options.get("clip"), options.get("root")
        native: dict[str, object] = dict(options)
        if isinstance(size := options.get("size"), str) and (sides := re.fullmatch("([0-9]+)x([0-9]+)", size)):
            native["size"] = (int(sides[1]), int(sides[2]))
        native |= {"clip": None if clip is None else str(clip), "root": None if root is None else Path(root).absolute()}
        folder = Path(options.get("folder") or "").absolute()
        if isinstance(scene, Mapping):
            return cls([folder / DICT_NAME], json.dumps(scene, default=plain, ensure_ascii=False), native)
        if isinstance(scene, str) and scene.lstrip().startswith("{"):
            return cls([folder / DICT_NAME], scene, native)
        paths = [scene] if isinstance(scene, str | os.PathLike) else scene
        return cls([absolute(path, folder) for path in paths], None, native)

    def native(self) -> _native.Source:
        return _native.Source(self.paths, self.text, self.options)


def absolute(path: StrPath, folder: Path) -> Path:
    return Path(path) if os.fspath(path).startswith("builtin:") else folder / path


def plain(value: object) -> Any:
    """What `json` can write in place of a value that it cannot."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")
