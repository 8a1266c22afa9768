"""The GIL, Ctrl-C, threads and processes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import rigreel

# Long enough never to end by itself.
ENDLESS = 'rigreel.Scene({"duration": 20000, "actors": [{"model": "builtin:humanoid", "animation": "walk"}]})'


@pytest.mark.parametrize(
    "call", [lambda scene: scene.frame(), lambda scene: list(scene.frames()), lambda scene: scene.render("film.gif")]
)
def test_another_thread_runs_while_rigreel_works(walk, call):
    scene = rigreel.Scene(walk, size=(1920, 1080), resolution=(1920, 1080), fps=4)
    call(scene)
    may_run, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(may_run.wait()))
    interval = sys.getswitchinterval()
    # The other thread then gets the GIL only if this one gives it up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        assert not ran
        assert any(call(scene) is None or ran for _ in range(100))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize(
    "work",
    [
        'render("film.mp4", progress=lambda done: done and print("started", flush=True))',
        'frames(); print("started", flush=True); import collections; collections.deque(_, 0)',
    ],
)
def test_ctrl_c_stops_the_work_and_leaves_no_file(work):
    # A test runner in the background would pass on an ignored SIGINT.
    script = f"import rigreel, signal; signal.signal(signal.SIGINT, signal.default_int_handler); _ = {ENDLESS}.{work}"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert list(Path().iterdir()) == []


def test_an_abandoned_iterator_lets_python_end():
    subprocess.run([sys.executable, "-c", f"import rigreel; frames = {ENDLESS}.frames(); next(frames)"], check=True, timeout=60)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_threads_and_processes_draw_the_same_frames(walk, method):
    scene = rigreel.Scene(walk)
    times = [number / scene.fps for number in range(scene.frame_count)]
    frames = list(scene.frames())
    with ThreadPoolExecutor(4) as threads:
        assert np.array_equal(list(threads.map(scene.frame, times)), frames)
    with multiprocessing.get_context(method).Pool(2) as processes:
        assert np.array_equal(processes.map_async(scene.frame, times).get(60), frames)
