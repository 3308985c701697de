"""Student code ends with its grader, and a killed worker's jobs are done again."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

# A grader that says when the student's function is under way. It has no limit but the child's own.
GRADER = """
import os, sys
from contextlib import contextmanager
from pathlib import Path
from dataclasses import replace
from gamelabs.course.course import course_at
from gamelabs.limits import Limits
from gamelabs.pool import Pool
from gamelabs.engine import grade_lab
from gamelabs.sandbox import launch

HOW, ROOT = sys.argv[1], Path(sys.argv[2])
if HOW == "no seccomp":
    launch.BOOTSTRAP = "import sys; sys.modules['pyseccomp'] = None" + launch.BOOTSTRAP

def grade(_=None):
    suite = replace(course_at(ROOT).lab("toy"), limits=Limits(1000.0, idle_seconds=1000.0))
    with launch.open_launcher() as launcher:
        launcher = launch.Spawner() if HOW == "spawned" else launcher
        grade_lab(suite, (ROOT / "program.py").read_text(), "toy.py", launcher=launcher)

@contextmanager
def setup(number):
    yield grade

if __name__ == "__main__":
    if HOW == "pool":
        with Pool(setup, 2) as pool:
            list(pool.map([1, 2]))
    else:
        grade()
"""
SUITE = """
import os, toy
from pathlib import Path
def test_f(): toy.f(lambda: Path(__file__).with_name(f"running-{os.getpid()}").touch())
"""
IN_C = "tell(); sum(itertools.count())"
ASLEEP = "tell(); threading.Event().wait()"
if os.name == "nt":
    STARTS = "os.spawnl(os.P_NOWAIT, sys.executable, 'python', '-c', 'while(1):0'); " + ASLEEP
else:
    STARTS = "os.fork() or (os.setsid(), threading.Event().wait()); " + ASLEEP


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def is_over(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("how", "body"),
    [
        ("default", IN_C),
        ("spawned", IN_C),
        ("spawned", STARTS),
        ("pool", ASLEEP),
        pytest.param("no seccomp", STARTS, marks=linux),
    ],
    ids=["in C", "spawned, in C", "spawned, with a child", "pool", "no seccomp"],
)
def test_nothing_outlives_a_killed_grader(toy, tmp_path, how, body):
    suite = toy(SUITE)
    root = suite.suite.path.parents[2]
    (root / "program.py").write_text(f"import itertools, os, sys, threading\ndef f(tell): {body}")
    (root / "grader.py").write_text(GRADER)
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    command = [sys.executable, root / "grader.py", how, root]
    with subprocess.Popen(command, env=environment) as grader:
        try:
            due = 2 if how == "pool" else 1
            assert eventually(lambda: len([*suite.suite.path.parent.glob("running-*")]) == due)
            time.sleep(0.1)
        finally:
            family = psutil.Process(grader.pid).children(recursive=True)
            if how == "no seccomp":  # The fork server goes too, and cannot clear up.
                next(p for p in family if "fork_server" in " ".join(p.cmdline())).kill()
            grader.kill()
    try:
        assert family and eventually(lambda: all(map(is_over, family)))
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()


POOL = """
import os, signal
from contextlib import contextmanager
from pathlib import Path
from gamelabs.pool import Pool

def die_once(when):
    if not Path(when).exists():
        Path(when).touch()
        os.kill(os.getpid(), signal.SIGTERM)

def work(number):
    die_once("working")
    return abs(number)

@contextmanager
def setup(number):
    die_once("starting")
    yield work

if __name__ == "__main__":
    with Pool(setup, 1) as pool:
        print(list(pool.map([-1, 0, -2])))
"""


def test_a_worker_that_is_killed_at_its_start_or_in_a_job_is_replaced(run, tmp_path):
    (tmp_path / "driver.py").write_text(POOL)
    assert run(module="driver").stdout == "[1, 0, 2]\n"
    assert (tmp_path / "starting").exists() and (tmp_path / "working").exists()
