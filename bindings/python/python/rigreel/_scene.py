"""A loaded scene, and the check of one that may not load."""

import base64
import json
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, Unpack, cast

from ._errors import SceneWarning, UsageError
from ._picture import Picture
from ._source import Source
from ._types import CheckReport, Diagnostic, LoadOptions, Pixels, Pose, RenderPass, RenderSummary, SceneSource, StrPath

# A notebook keeps its videos inside itself, so it is given only this much of a film.
NOTEBOOK_SECONDS = 20.0


def check(
    scene: SceneSource, *, deny: str | Iterable[str] = (), watch: bool = True, **options: Unpack[LoadOptions]
) -> CheckReport:
    """Reports every problem in a scene and in its film, as `rigreel check --json` does. A mistake in the scene raises nothing.

    `deny` names the faults that make `"ok"` false, or is "all". Without `watch`, the files are only loaded.
    """
    return checked(Source.of(scene, options), deny, watch)


def checked(source: Source, deny: str | Iterable[str], watch: bool) -> CheckReport:
    codes = [deny] if isinstance(deny, str) else list(deny)
    if codes and not watch:
        raise UsageError("`deny` needs `watch`, which is what finds the faults")
    return cast(CheckReport, json.loads(source.native().check(codes, watch)))


class Scene:
    """A loaded scene. It never changes, so threads may share it, and other threads run while it works.

    `scene` is a dict, the text of a JSON object, the path of a scene, a model or a level, or a list of the paths of a scene's parts.
    It raises `SceneError` if the scene has mistakes, and gives a `SceneWarning` if it probably has.
    """

    def __init__(self, scene: SceneSource, **options: Unpack[LoadOptions]) -> None:
        self._source = Source.of(scene, options)
        self._native = self._source.native().load()
        if text := self._native.warnings().strip():
            warnings.warn(text, SceneWarning, stacklevel=2)

    @property
    def duration(self) -> float:
        """The length of the film, in seconds."""
        return self._native.duration

    @property
    def fps(self) -> float:
        """The frames in a second."""
        return self._native.fps

    @property
    def frame_count(self) -> int:
        """The frames in the film. Frame number n is at n / fps seconds."""
        return self._native.frame_count

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the output, in pixels."""
        return self._native.size

    @property
    def resolution(self) -> tuple[int, int]:
        """The width and height at which frames are drawn, before they are scaled to the size."""
        return self._native.resolution

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The warnings and notes of the load."""
        return cast(list[Diagnostic], json.loads(self._native.diagnostics()))

    @property
    def ids(self) -> list[tuple[str, tuple[int, int, int]]]:
        """The name of each actor and prop, with its red, green and blue in the "id" pass."""
        return self._native.ids()

    @cached_property
    def depth_range(self) -> tuple[float, float]:
        """The distances from the camera, in metres, that the "depth" pass draws as white and as black, unless it is given others."""
        return self._native.depth_range()

    def _pass_options(self, render_pass: RenderPass | None, depth_range: tuple[float, float] | None) -> dict[str, object]:
        if render_pass == "depth" and depth_range is None:
            depth_range = self.depth_range
        return {"render_pass": render_pass, "depth_range": depth_range}

    def frame(
        self, t: float = 0.0, *, render_pass: RenderPass | None = None, depth_range: tuple[float, float] | None = None
    ) -> Pixels:
        """Draws the moment at `t` seconds, as RGBA in the shape (height, width, 4), with the top row first."""
        if render_pass is None and depth_range is None:
            return self._native.frame(t)
        return next(self._native.frames({"at": t, **self._pass_options(render_pass, depth_range)}))

    def frames(
        self,
        start: float | None = None,
        end: float | None = None,
        *,
        render_pass: RenderPass | None = None,
        depth_range: tuple[float, float] | None = None,
        threads: int | None = None,
    ) -> Iterator[Pixels]:
        """Yields each frame from `start` seconds up to `end`, as `frame` gives it. All cores draw them, a few frames ahead."""
        options = {"start": start, "end": end, "threads": threads, **self._pass_options(render_pass, depth_range)}
        return self._native.frames(options)

    def pose(self, t: float = 0.0, *, vertices: bool = False) -> Pose:
        """Says where the camera, the actors, their bones and the props are at `t` seconds, as `rigreel pose` does."""
        return cast(Pose, json.loads(self._native.pose(t, vertices)))

    def check(self, *, deny: str | Iterable[str] = (), watch: bool = True) -> CheckReport:
        """Does what `rigreel.check` does. It reads the scene's files again."""
        return checked(self._source, deny, watch)

    def contact(
        self,
        path: StrPath | None = None,
        *,
        at: float | Iterable[float] = (),
        count: int | None = None,
        start: float | None = None,
        end: float | None = None,
        columns: int | None = None,
        width: int | None = None,
        bones: bool = False,
        views: bool = False,
        actor: str | None = None,
        plan: bool = False,
    ) -> Picture:
        """Draws many moments of the film in one labelled picture, as `rigreel contact` does, and writes it to any `path`."""
        times = list(at) if isinstance(at, Iterable) else [at]
        options: dict[str, object] = {"at": times, "count": count, "start": start, "end": end, "columns": columns}
        options |= {"width": width, "bones": bones, "views": views, "actor": actor, "plan": plan}
        return Picture(self._native.contact(options, None if path is None else Path(path).absolute()))

    def render(
        self,
        path: StrPath,
        *,
        at: float | None = None,
        start: float | None = None,
        end: float | None = None,
        render_pass: RenderPass | None = None,
        depth_range: tuple[float, float] | None = None,
        encoder: Literal["auto", "ffmpeg", "builtin"] = "auto",
        crf: int | None = None,
        threads: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> RenderSummary:
        """Writes an .mp4, .gif, .webm or .png file, as `rigreel render` does. It appears only when it is whole.

        `progress` is called often with the share that is done. If it raises, or on Ctrl-C, the render stops and writes
        nothing. Its last call, with 1.0, comes after the file has been written.
        """
        options: dict[str, object] = {"at": at, "start": start, "end": end, "render_pass": render_pass}
        options |= {"depth_range": depth_range, "encoder": encoder, "crf": crf, "threads": threads}
        output = Path(path).absolute()
        return cast(RenderSummary, {"output": str(output), **self._native.render(output, options, progress)})

    def __getstate__(self) -> Source:
        return self._source

    def __setstate__(self, source: Source) -> None:
        self._source = source
        self._native = source.native().load()

    def __repr__(self) -> str:
        width, height = self.size
        return f"<rigreel.Scene of {self.duration:.4g} s, {self.frame_count} frames of {width}x{height}>"

    def _repr_png_(self) -> bytes:
        return self.contact().png()

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.mp4")
            self.render(path, end=min(self.duration, NOTEBOOK_SECONDS), crf=26)
            video = base64.b64encode(path.read_bytes()).decode()
        is_cut = self.duration > NOTEBOOK_SECONDS
        caption = f"<p>The first {NOTEBOOK_SECONDS:g} s of {self.duration:.4g} s.</p>" if is_cut else ""
        return f'<video controls loop style="max-width: 100%" src="data:video/mp4;base64,{video}"></video>{caption}'
