"""The handout's `check.py`, for a student who has no terminal."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gamelabs.course import folders

HIJACKERS = ("random", "re", "subprocess", "types", "typing", "venv", "pip", "gamelabs")
# As an editor runs a file: in its own process, with streams that are no files.
EDITOR = """
import io, os, sys
script, screen = sys.argv.pop(), io.StringIO()
sys.path.insert(0, os.path.dirname(script))
sys.stdin, sys.stdout = io.StringIO(sys.stdin.read()), screen
try:
    exec(open(script, "rb").read(), {"__name__": "__main__", "__file__": script})
finally:
    sys.__stdout__.write("In the window: " + screen.getvalue())
"""


@pytest.fixture(scope="module")
def archive(sh, tmp_path_factory):
    path = tmp_path_factory.mktemp("zip") / "week.zip"
    sh(sys.executable, "-m", "gamelabs", "handout", path, "--lab", "rpsls", "--lab", "cards")
    return path


@pytest.fixture
def home(archive, tmp_path):
    folder = tmp_path / "mes labs été"
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(folder)
    for name in HIJACKERS:
        (folder / f"{name}.py").write_text("raise SystemExit('hijacked')")
    return folder


@pytest.fixture(scope="module")
def old_python():
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    for python in [*versions.glob("3.9.*/bin/python"), shutil.which("python3.9")]:
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    pytest.skip("needs Python 3.9")


def test_from_the_first_run_in_an_editor_to_handing_in(sh, home, tmp_path):
    def press_run(typed, code):
        said = sh(
            sys.executable, "-c", EDITOR, home / "check.py", cwd=tmp_path, typed=typed, code=code
        )
        assert said.startswith("In the window: ")
        return said

    said = press_run("\nh\n", 1)
    assert "Install it now?" in said
    assert "0/50" in said.split()
    assert "Hint 1 of 3 for name_to_number" in said
    assert "gamelabs " not in said  # There is no terminal to type a command into.
    for lab in ("rpsls", "cards"):
        shutil.copy(folders.ROOT / "solutions" / f"{lab}.py", home / "labs")
    said = press_run("", 0)
    assert "Install it now?" not in said
    assert f"Hand in labs{os.sep}rpsls.py, labs{os.sep}cards.py" in said

    # All of the folder is handed in, with the grader in it.
    shutil.make_archive(tmp_path / "class" / "student-01", "zip", home)
    grade = ("grade", "class", "--out", "graded", "--lab", "rpsls", "--lab", "cards")
    grade += ("--unconfined",)  # For Windows.
    said = sh(sys.executable, "-m", "gamelabs", *grade, cwd=tmp_path)
    assert "median 50" in said
    assert "Worth a look" not in said

    # The next handout is unzipped over this one.
    listing = home / "requirements.txt"
    (wheel,) = (home / "grader").iterdir()
    shutil.copy(wheel, wheel.with_name(wheel.name.replace("+h", "+next")))
    listing.write_text(listing.read_text().replace("+h", "+next"))
    said = press_run("n\n", 2)
    assert "Install it now?" in said
    assert "/50" not in said


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_nothing_is_installed_without_a_yes(sh, home, typed):
    said = sh(sys.executable, home / "check.py", typed=typed, code=2)
    assert "Nothing was installed" in said
    assert not (home / ".venv").exists()


@pytest.mark.parametrize("lost", ["requirements.txt", "grader"])
def test_half_a_handout_is_named_as_the_cause(sh, home, lost):
    (home / lost).rename(home / "elsewhere")
    assert "Unzip the whole handout" in sh(sys.executable, home / "check.py", code=2)


def test_a_failed_install_gives_its_cause(sh, home):
    (wheel,) = (home / "grader").iterdir()
    wheel.write_bytes(b"cut short")
    said = sh(sys.executable, home / "check.py", "--install", code=2)
    assert wheel.name in said
    assert "The grader could not be installed" in said


@pytest.mark.parametrize("arguments", [[], ["--install"]])
def test_an_old_python_is_told_what_to_install(sh, home, old_python, arguments):
    said = sh(old_python, home / "check.py", *arguments, code=2)
    assert "This is Python 3.9, and the labs need Python 3.10 or newer" in said
    assert "https://www.python.org/downloads/" in said
    assert not (home / ".venv").exists()


def test_the_readme_s_steps_get_past_an_old_venv_and_keep_what_is_in_it(sh, home, old_python):
    sh(old_python, "-m", "venv", "--without-pip", home / ".venv")
    (home / ".venv" / "mine.py").write_text("my work")
    (home / ".venv-old-1").write_text("mine too")
    lines = (home / "README.md").read_text("utf-8").splitlines()
    (steps,) = [line for line in lines if line.startswith("    python3 ")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = f"{steps} && command -v gamelabs && gamelabs check"
    said = sh("sh", "-c", commands, cwd=home, code=1, PATH=path)
    assert str(home / ".venv" / "bin" / "gamelabs") in said
    assert "0/50" in said.split()
    assert (home / ".venv-old-2" / "mine.py").read_text() == "my work"
    assert (home / ".venv-old-1").read_text() == "mine too"
