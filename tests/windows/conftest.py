"""A handout on Windows Python. `.ci/windows` prepares Wine's drive C, and runs these tests."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course

course = installed_course()

FOLDER = "mes labs été 実験"
PATIENCE = 600


@pytest.fixture(scope="session")
def drive():
    if "WINEPREFIX" not in os.environ:
        pytest.fail("Run these tests with .ci/windows.")
    return Path(os.environ["WINEPREFIX"], "drive_c")


@pytest.fixture(scope="session")
def start(drive):
    """Start a Windows program, with none of this system's settings for Python or pip."""
    kept = ("WINE", "PATH", "HOME", "TMPDIR", "LC_ALL")
    env = {name: value for name, value in os.environ.items() if name.startswith(kept)}
    env |= {"PIP_NO_INDEX": "1", "PIP_COMPILE": "0", "PIP_FIND_LINKS": r"C:\wheels"}

    def start(*command, cwd=drive):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            ["wine", *map(str, command)], cwd=cwd, env=env, encoding="utf-8", **pipes
        )

    return start


@pytest.fixture(scope="session")
def run(start):
    """Run a Windows program, and require its exit code. Gives all that it printed."""

    def run(*command, code=0, typed="", **options):
        process = start(*command, **options)
        said, _ = process.communicate(typed, timeout=PATIENCE)
        assert process.returncode == code, said
        return said

    return run


@pytest.fixture(scope="session")
def installed(drive, run):
    """The handout after its first check, made as IDLE would make it, from another folder."""
    home = drive / FOLDER
    shutil.copytree(drive / "handout", home)
    (home / "random.py").write_text("raise SystemExit('hijacked')")
    script = rf"C:\{FOLDER}\check.py"
    said = run(r"C:\python\pythonw.exe", script, typed="\n", code=1)
    return SimpleNamespace(home=home, script=script, first_words=said)


@pytest.fixture
def handout(installed, run):
    """With fresh stubs, a way to write a lab, and a way to run a command of its `.venv`."""
    labs = installed.home / "labs"
    for lab in course.lab_names():
        shutil.copy(course.stub_path(lab), labs)

    def write(lab, changes=""):
        solution = (folders.ROOT / "solutions" / f"{lab}.py").read_text("utf-8")
        (labs / f"{lab}.py").write_text(f"{solution}\n{changes}", "utf-8", newline="\r\n")

    def command(name, *arguments, **options):
        return run(rf".venv\Scripts\{name}.exe", *arguments, cwd=installed.home, **options)

    return SimpleNamespace(**vars(installed), write=write, command=command)


@pytest.fixture
def console(start):
    """Run a command on a console. Gives a function that waits for a text, and gives the screen."""

    @contextmanager
    def console(*command, **options):
        helper = Path(__file__).with_name("on_a_console.py")
        process = start(r"C:\python\python.exe", f"Z:{helper}", *command, **options)
        with process, ThreadPoolExecutor(1) as reader:

            def screen_with(text):
                print(text, file=process.stdin, flush=True)
                line = reader.submit(process.stdout.readline).result(PATIENCE)
                assert line.startswith('"'), line + process.stdout.read()
                return json.loads(line)

            try:
                yield screen_with
                process.stdin.close()
                assert process.wait(PATIENCE) == 0, process.stdout.read()
            finally:
                process.kill()

    return console
