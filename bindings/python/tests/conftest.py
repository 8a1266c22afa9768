import os
import shutil
import subprocess

import pytest


@pytest.fixture
def cli():
    """Runs the command line, which is RIGREEL or is on the PATH, and gives its output."""
    program = os.environ.get("RIGREEL") or shutil.which("rigreel")
    if program is None:
        pytest.skip("set RIGREEL to the rigreel program")
    return lambda *words: subprocess.run([program, *map(str, words)], capture_output=True, check=True).stdout


@pytest.fixture
def walk():
    return {"duration": 0.5, "camera": {"size": [64, 48]}, "actors": [{"model": "builtin:humanoid", "animation": "walk"}]}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
