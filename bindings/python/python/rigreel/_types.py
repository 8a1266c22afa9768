"""The shapes of what goes in and comes out. The dicts are the command line's JSON."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
StrPath: TypeAlias = str | PathLike[str]
SceneSource: TypeAlias = Mapping[str, Any] | StrPath | Sequence[StrPath]
RenderPass: TypeAlias = Literal["depth", "id", "normal"]


class LoadOptions(TypedDict, total=False):
    """How a scene is loaded."""

    size: str | tuple[int, int] | None
    """The size of the output in pixels, or "720p", "1080p", "4k", "vertical" or "square"."""
    scale: int | None
    """Makes the size this many times the resolution."""
    resolution: tuple[int, int] | None
    """The size at which frames are drawn."""
    fps: float | None
    clip: str | int | None
    """The clip that a bare model plays."""
    draft: bool
    """Trades looks for speed."""
    strict: bool
    """Makes a warning an error."""
    root: StrPath | None
    """Refuses any file outside this folder that the scene names."""
    folder: StrPath | None
    """Where the files that a dict names are looked for. The default is the working folder."""


Diagnostic = TypedDict(
    "Diagnostic",
    {
        "severity": Literal["error", "warning", "note"],
        "code": str,
        "message": str,
        "file": NotRequired[str],
        "line": NotRequired[int],
        "column": NotRequired[int],
        "pointer": NotRequired[str],
        "actor": NotRequired[str],
        "from": NotRequired[float],
        "to": NotRequired[float],
        "suggestion": NotRequired[str],
        "help": NotRequired[str],
        "patch": NotRequired[list[dict[str, str]]],
        "repeats": NotRequired[int],
    },
)


class CheckReport(TypedDict):
    """What `rigreel check --json` prints."""

    ok: bool
    diagnostics: list[Diagnostic]
    unmatchedBones: list[dict[str, str | None]]
    summary: NotRequired[dict[str, Any]]
    shots: NotRequired[list[dict[str, Any]]]
    script: NotRequired[list[dict[str, Any]]]


class Placed(TypedDict):
    name: str
    position: list[float]
    rotation: list[float]
    """A quaternion, as X, Y, Z and W."""
    screen: list[float] | None
    """In pixels from the top left of a frame. It is None behind the camera."""
    depth: float
    visible: NotRequired[bool]


class PosedActor(Placed):
    bones: list[Placed]
    vertices: list[list[float]]
    morphs: dict[str, float]


class PosedCamera(TypedDict):
    pos: list[float]
    look: list[float]
    fov: float
    rotation: list[float]


class Pose(TypedDict):
    """What `rigreel pose` prints. All is in world space."""

    t: float
    camera: PosedCamera
    actors: list[PosedActor]
    props: list[Placed]
    markers: NotRequired[list[dict[str, Any]]]


class RenderSummary(TypedDict):
    """What a render wrote."""

    output: str
    frames: int
    size: tuple[int, int]
    bytes: int
    encoding: str
    notes: list[str]
    """Each way in which the output differs from what was asked for."""
