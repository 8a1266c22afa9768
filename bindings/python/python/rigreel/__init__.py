"""Poses skeletal rigs from a JSON scene, draws them at a low resolution, and writes video.

>>> scene = Scene({"actors": [{"model": "builtin:humanoid", "animation": "walk"}], "duration": 2})
>>> scene.frame(0.5).shape
(480, 640, 4)

`guide()` gives the scene format in one page.
"""

import json
from typing import Any

from . import _native
from ._errors import RigreelError, SceneError, SceneWarning, UsageError
from ._picture import Picture
from ._scene import Scene, check
from ._types import CheckReport, Diagnostic, Pose, RenderSummary

__all__ = [
    "CheckReport",
    "Diagnostic",
    "Picture",
    "Pose",
    "RenderSummary",
    "RigreelError",
    "Scene",
    "SceneError",
    "SceneWarning",
    "UsageError",
    "check",
    "guide",
    "schema",
]
__version__: str = _native.VERSION


def guide() -> str:
    """Returns the scene format in one page of Markdown, which is written to be given to a language model."""
    return _native.GUIDE


def schema() -> dict[str, Any]:
    """Returns the JSON Schema of a scene."""
    parsed: dict[str, Any] = json.loads(_native.schema())
    return parsed
