"""Loading, drawing and reporting, against the command line."""

import base64
import doctest
import json
import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
import rigreel

REPOSITORY = Path(__file__).resolve().parents[3]


@pytest.mark.parametrize("name", ["walk.json", "short/scene.json", "campfire/scene.json"])
def test_frames_equal_the_command_lines(cli, name):
    path = REPOSITORY / "scenes" / name
    scene = rigreel.Scene(path)
    frames = list(scene.frames(2, 2.5))
    assert b"".join(frame.tobytes() for frame in frames) == cli("render", path, "--from", 2, "--to", 2.5, "-o", "-")
    assert frames[0].shape == (scene.size[1], scene.size[0], 4)
    assert np.array_equal(scene.frame(2), frames[0])


def test_poses_checks_passes_and_files_equal_the_command_lines(cli, walk):
    path = Path("walk.json").absolute()
    path.write_text(json.dumps(walk))
    scene = rigreel.Scene("walk.json", scale=2)
    assert scene.pose(0.3) == json.loads(cli("pose", path, "--at", 0.3, "--scale", 2))
    assert scene.check() == json.loads(cli("check", path, "--json", "--scale", 2))
    for name in ("depth", "id", "normal"):
        assert scene.frame(0.3, render_pass=name).tobytes() == cli("render", path, "--scale=2", "--at=0.3", "--pass", name, "-o-")
    report = json.loads(cli("render", path, "--scale=2", "--at=0", "--pass=depth", "--json", "-o", "depth.png"))
    assert list(scene.depth_range) == report["depthRange"]
    assert scene.ids[0][1] in {tuple(pixel) for pixel in scene.frame(render_pass="id")[..., :3].reshape(-1, 3)}

    summary = scene.render("ours.mp4", encoder="builtin")
    cli("render", path, "--scale", 2, "--encoder", "builtin", "-o", "theirs.mp4")
    assert Path("ours.mp4").read_bytes() == Path("theirs.mp4").read_bytes()
    assert (summary["frames"], summary["bytes"]) == (15, Path("ours.mp4").stat().st_size)

    sheet = scene.contact("ours.png", at=[0, 0.2], bones=True)
    cli("contact", path, "--scale", 2, "--at", "0,0.2", "--bones", "-o", "theirs.png")
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes()
    assert np.asarray(sheet).shape[2] == 4


def test_a_dict_may_hold_numpy_values_and_name_files_in_a_folder(walk):
    Path("parts").mkdir()
    Path("parts/box.json").write_text('{"parts": [{"box": [1, 1, 1]}]}')
    prop = {"model": Path("box.json"), "position": np.array([1.5, 0, 2], np.float32), "scale": np.int64(2)}
    scene = rigreel.Scene(walk | {"props": [prop]}, folder="parts")
    assert scene.pose()["props"][0]["position"] == [1.5, 0, 2]
    with pytest.raises(rigreel.SceneError, match="box.json"):
        rigreel.Scene(walk | {"props": [prop]})


def test_an_error_carries_the_diagnostics_even_through_pickle(walk):
    walk["actors"][0]["animation"] = "wlak"
    with pytest.raises(rigreel.SceneError, match="did you mean `walk`") as raised:
        rigreel.Scene(walk)
    [diagnostic] = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (diagnostic["code"], diagnostic["pointer"]) == ("unknown-clip", "/actors/0/animation")
    assert rigreel.check(walk)["diagnostics"] == [diagnostic]


def test_a_warning_is_a_python_warning_or_with_strict_an_error(walk):
    walk["duraton"] = 1
    with pytest.warns(rigreel.SceneWarning, match="duraton"):
        assert rigreel.Scene(walk).diagnostics[0]["code"] == "unknown-field"
    with pytest.raises(rigreel.SceneError):
        rigreel.Scene(walk, strict=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda scene: scene.frame(float("nan")),
        lambda scene: scene.pose(float("inf")),
        lambda scene: scene.frame(render_pass="shiny"),
        lambda scene: scene.frames(0.4, 0.1),
        lambda scene: scene.render("film.xyz"),
        lambda scene: scene.render("film.mp4", crf=99),
        lambda scene: scene.render("film.png", at=0, start=0),
        lambda scene: scene.contact(count=0),
        lambda scene: scene.contact(count=-1),
        lambda scene: scene.contact(at=0.1, count=2),
        lambda scene: rigreel.Scene("builtin:humanoid", scale=2.5),
        lambda scene: scene.check(deny="nothing"),
    ],
)
def test_a_wrong_argument_is_a_usage_error(walk, call):
    with pytest.raises(rigreel.UsageError):
        call(rigreel.Scene(walk))
    assert list(Path().iterdir()) == []


def test_a_notebook_is_given_a_video_and_pictures(walk):
    scene = rigreel.Scene(walk)
    assert base64.b64decode(re.search('base64,(.*?)"', scene._repr_html_())[1])[4:8] == b"ftyp"
    assert scene._repr_png_().startswith(b"\x89PNG") and scene.contact()._repr_png_().startswith(b"\x89PNG")


def test_the_manuals_examples_run():
    examples = re.findall("```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(), re.DOTALL)
    for example in examples:
        Path("example.py").write_text(example)
        runpy.run_path("example.py")
    assert Path("race.mp4").exists()
    assert doctest.testmod(rigreel) == (0, 2)
    assert rigreel.guide() == (REPOSITORY / "docs/guide.md").read_text() and "actors" in rigreel.schema()["properties"]
