import os
import re
import shutil
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.publish.drift import answers

course = installed_course()

LITTER = (".*", "*-pytest-*.pyc", "node_modules", "dist", "graded", "frozen", "programs")


@pytest.fixture(scope="session")
def sh():
    """Run a command, and require its exit code. Gives all that it printed."""

    def sh(*command, cwd=None, code=0, typed="", **env):
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            input=typed,
            env={**os.environ, "PYTHONUTF8": "1", "PIP_COMPILE": "0", **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    return sh


@pytest.fixture
def checkout(tmp_path, sh):
    """A copy of the project to change, and a way to run its own gamelabs."""
    root = shutil.copytree(
        folders.ROOT, tmp_path / "checkout", ignore=shutil.ignore_patterns(*LITTER)
    )

    (root / "tests" / "programs").mkdir()

    def run(*args, module="gamelabs", **options):
        return sh(
            sys.executable, "-m", module, *args, cwd=root, PYTHONPATH=str(root / "src"), **options
        )

    return SimpleNamespace(root=root, run=run)


@pytest.fixture
def venv(tmp_path, sh):
    """An empty virtual environment: its folder, and its folder of commands."""
    folder = tmp_path / "venv"
    sh(sys.executable, "-m", "venv", folder)
    return SimpleNamespace(folder=folder, bin=folder / ("Scripts" if os.name == "nt" else "bin"))


@pytest.fixture(scope="session")
def leaks():
    """The files among these, or inside zips among them, that students must not get."""
    solved = [
        re.sub(r"\s", "", code)
        for suite in course.labs()
        for code in answers(
            suite, read_work(folders.ROOT / "solutions" / f"{suite.name}.py")
        ).values()
    ]

    def leaks(files):
        found = []
        for name, data in files.items():
            if zipfile.is_zipfile(BytesIO(data)):
                with zipfile.ZipFile(BytesIO(data)) as archive:
                    found += leaks({inner: archive.read(inner) for inner in archive.namelist()})
            text = re.sub(r"\s", "", data.decode(errors="replace"))
            private = {"solutions", "programs", "examples"} & set(Path(name).parts)
            if private or any(code in text for code in solved):
                found.append(name)
        return found

    assert leaks({"a.py": (folders.ROOT / "solutions" / "cards.py").read_bytes()}) == ["a.py"]
    return leaks
