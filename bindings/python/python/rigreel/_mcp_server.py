"""The MCP server's tools. They read and write only within one folder."""

import json
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import anyio.from_thread
import anyio.to_thread
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

import rigreel

from ._types import LoadOptions

INSTRUCTIONS = """rigreel makes retro 3D films from one JSON scene. Read `guide` first. Then write a scene, `check` it until it has no
errors or warnings, look at its `contact_sheet`, and `render` it. Paths are relative to the server's folder, and cannot leave it."""
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False)

SceneArgument = Annotated[
    dict[str, Any] | str, Field(description="The scene as a JSON object, or the path of a scene or a model in the folder.")
]
Seconds = Annotated[float | None, Field(description="In seconds.")]
Size = Annotated[str | None, Field(description="720p, 1080p, 4k, vertical, square or WxH. The default is the scene's.")]
Clip = Annotated[str | None, Field(description="The clip that a bare model plays.")]
Result = TypeVar("Result")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def file(self, name: str) -> Path:
        """The file that `name` means, with its links followed. The message is the same whether or not one outside exists."""
        try:
            path = (self.path / name).resolve()
            # At a loop of links, `resolve` may leave the links after it unfollowed.
            is_final = path.resolve() == path
        except (OSError, RuntimeError, ValueError) as cause:
            raise ToolError(f"{name!r} is not a path that can be followed") from cause
        if not is_final or path == self.path:
            raise ToolError(f"{name!r} is not the path of a file")
        if self.path not in path.parents:
            raise ToolError(f"{name!r} is outside the server's folder; give the path of a file within it")
        return path

    def source(self, scene: dict[str, Any] | str) -> dict[str, Any] | str | Path:
        if isinstance(scene, dict) or scene.lstrip().startswith("{"):
            return scene
        # The library takes what follows a `#` for a clip, so each part before one may be the file.
        for end in (index for index, character in enumerate(scene) if character == "#"):
            self.file(scene[:end])
        return scene if scene.startswith("builtin:") and "/" not in scene and "\\" not in scene else self.file(scene)

    def options(self, size: str | None, clip: str | None) -> LoadOptions:
        return {"root": self.path, "folder": self.path, "size": size, "clip": clip}

    def relative(self, text: str) -> str:
        return text.replace(f"{self.path}/", "")

    def to_json(self, value: object) -> str:
        return self.relative(json.dumps(value, ensure_ascii=False))

    async def run(self, work: Callable[[], Result]) -> Result:
        """Runs it on another thread, so that the server still answers. The model is told what went wrong."""
        try:
            return await anyio.to_thread.run_sync(work)
        except (rigreel.RigreelError, OverflowError) as error:
            raise ToolError(self.relative(str(error))) from error


class StrictServer(MCPServer):
    """The SDK would ignore an argument that a tool does not have."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known.keys())):
                raise ToolError(f"{name} has no argument {unknown[0]!r}; it has {', '.join(known) or 'none'}")
        return await super().call_tool(name, arguments, context)


def server(path: Path) -> MCPServer:
    folder = Folder(path)
    mcp = StrictServer("rigreel", version=rigreel.__version__, instructions=INSTRUCTIONS, log_level="WARNING")
    # The tools' results carry them.
    warnings.simplefilter("ignore", rigreel.SceneWarning)

    @mcp.tool(annotations=READS, structured_output=False)
    def guide() -> str:
        """The scene format in one page, with examples. Read it before you write a scene."""
        return rigreel.guide()

    @mcp.tool(annotations=READS, structured_output=False)
    async def check(scene: SceneArgument, size: Size = None, clip: Clip = None) -> str:
        """Reports every mistake in a scene and every fault in its film, such as an actor that is never seen, as JSON.

        It also lists the bones, clips, meshes and size of each model, so give it a model's path to learn about that model.
        A diagnostic with a `patch` has a certain fix, as a JSON Patch.
        """
        source = folder.source(scene)
        return folder.to_json(await folder.run(lambda: rigreel.check(source, **folder.options(size, clip))))

    @mcp.tool(annotations=READS, structured_output=False)
    async def contact_sheet(
        scene: SceneArgument,
        at: Annotated[list[float] | None, Field(description="Show just these moments, in seconds.")] = None,
        count: Annotated[int | None, Field(description="How many moments to spread over the film.", ge=1, le=48)] = None,
        bones: Annotated[bool, Field(description="Draw the actors' bones.")] = False,
        actor: Annotated[str | None, Field(description="Show this actor from the front, the side and above.")] = None,
        plan: Annotated[bool, Field(description="Show a map of the set, the routes and the cameras.")] = False,
        size: Size = None,
        clip: Clip = None,
    ) -> list[Image | str]:
        """Draws many moments of the film in one labelled picture, so that you can see what it looks like."""
        loaded = await folder.run(partial(rigreel.Scene, folder.source(scene), **folder.options(size, clip)))
        sheet = await folder.run(lambda: loaded.contact(at=at or (), count=count, bones=bones, actor=actor, plan=plan).png())
        return [Image(data=sheet, format="png"), folder.to_json({"duration": loaded.duration, "diagnostics": loaded.diagnostics})]

    @mcp.tool(annotations=WRITES, structured_output=False)
    async def render(
        scene: SceneArgument,
        output: Annotated[str, Field(description="The .mp4, .gif, .webm or .png file to write in the folder. It is replaced.")],
        context: Context,
        at: Annotated[float | None, Field(description="Draw only this moment, in seconds, as a .png needs.")] = None,
        start: Seconds = None,
        end: Seconds = None,
        size: Size = None,
        clip: Clip = None,
        draft: Annotated[bool, Field(description="Render quickly, at a small size.")] = False,
    ) -> str:
        """Renders the film to a file, and reports what was written as JSON."""
        target = folder.file(output)
        if "%" in target.name:
            raise ToolError("the output's name may not have a `%`: this server writes one file at a time")
        options: LoadOptions = {**folder.options(size, clip), "draft": draft}
        loaded = await folder.run(partial(rigreel.Scene, folder.source(scene), **options))
        last_percent = 0

        def report(done: float) -> None:
            nonlocal last_percent
            anyio.from_thread.check_cancelled()
            if int(100 * done) > last_percent:
                last_percent = int(100 * done)
                anyio.from_thread.run(context.report_progress, last_percent, 100)

        summary = await folder.run(lambda: loaded.render(target, at=at, start=start, end=end, progress=report))
        return folder.to_json({**summary, "diagnostics": loaded.diagnostics})

    return mcp
