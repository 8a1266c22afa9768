"""The MCP server, through the SDK's own client."""

import base64
import json
import sys
from pathlib import Path

import anyio
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client


def call_tools(*calls):
    """Serves the folder `films`, and gives the result of each call of a tool."""

    async def run():
        server = StdioServerParameters(command=str(Path(sys.executable).with_name("rigreel-mcp")), args=["films"])
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            assert {tool.name for tool in (await session.list_tools()).tools} == {"guide", "check", "contact_sheet", "render"}
            return [await session.call_tool(name, arguments) for name, arguments in calls]

    return anyio.run(run)


@pytest.fixture(autouse=True)
def films(in_empty_folder, walk):
    Path("films").mkdir()
    Path("films/walk.json").write_text(json.dumps(walk))


def test_a_model_reads_checks_looks_and_renders(walk):
    guide, wrong, right, sheet, render, failed, misspelt = call_tools(
        ("guide", {}),
        ("check", {"scene": walk | {"fps": "fast"}}),
        ("check", {"scene": "walk.json", "size": "32x32"}),
        ("contact_sheet", {"scene": walk, "count": 3}),
        ("render", {"scene": "walk.json", "output": "out/walk.mp4"}),
        ("render", {"scene": walk | {"fps": "fast"}, "output": "bad.mp4"}),
        ("contact_sheet", {"scene": walk, "cuont": 3}),
    )
    assert guide.content[0].text.startswith("# Writing a scene")
    assert json.loads(wrong.content[0].text)["diagnostics"][0]["pointer"] == "/fps"
    assert json.loads(right.content[0].text)["summary"]["files"] == ["walk.json"]
    assert base64.b64decode(sheet.content[0].data).startswith(b"\x89PNG")
    summary = json.loads(render.content[0].text)
    assert (summary["output"], summary["bytes"]) == ("out/walk.mp4", Path("films/out/walk.mp4").stat().st_size)
    assert misspelt.is_error and "cuont" in misspelt.content[0].text
    assert failed.is_error and "fast" in failed.content[0].text


def test_a_path_outside_the_folder_is_refused(walk):
    Path("secret.json").write_text('{"parts": [{"name": "classified", "box": [1, 1, 1]}]}')
    Path("films/link").symlink_to(Path.cwd())
    Path("films/loop").symlink_to("loop")
    ways = ["../{}", "link/{}", str(Path("{}").absolute())]
    calls = [("check", {"scene": way.format("secret.json")}) for way in ways]
    calls += [("contact_sheet", {"scene": {"props": [{"model": way.format("secret.json")}]}}) for way in ways]
    calls += [("render", {"scene": walk, "output": way.format("film.mp4")}) for way in ways]
    for result in call_tools(*calls):
        assert result.is_error and "outside" in result.content[0].text and "classified" not in result.content[0].text
    assert call_tools(("render", {"scene": walk, "output": "loop/../link/film.mp4"}))[0].is_error
    assert sorted(path.name for path in Path().iterdir()) == ["films", "secret.json"]
