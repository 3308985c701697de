import json
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamelabs.cli import main
from gamelabs.course.load import open_course
from gamelabs.engine import grade_lab
from gamelabs.sandbox.launch import open_launcher

STUB = '''\
"""Pig."""

PIPS = 0


def best() -> int:
    """Return the highest number in scores.txt."""
    raise NotImplementedError
'''
ANSWER = 'return max(map(int, open("scores.txt")))'
SOLUTION = STUB.replace("= 0", "= 21").replace("raise NotImplementedError", ANSWER)
SUITE = """
from pig import PIPS, best

def test_pips():
    assert PIPS == 21

def test_best():
    assert best() == 8
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def gamelabs(tmp_path, monkeypatch, capsys):
    """Run a command in the test's folder, and require its exit code. Gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def gamelabs(*args, code=0):
        status = main([*map(str, args)])
        said = capsys.readouterr()
        assert status == code, said.out + said.err
        return said.out if "--json" in args else said.out + said.err

    return gamelabs


@pytest.fixture
def cs(write, gamelabs):
    """A course in `cs/` with cards and a lab of its own, and ways to score work by it."""
    write("cs/labs/pig.py", STUB)
    write("cs/labs/scores.txt", "3\n8\n4\n")
    write("cs/solutions/pig.py", SOLUTION)
    write("cs/tests/suites/test_pig.py", SUITE)

    def settings(cards="", pig=""):
        write("cs/course.toml", f'[labs.pig]\nfiles = ["scores.txt"]\n{pig}\n[labs.cards]\n{cards}')

    def check(lab, text, *options, code=0):
        write(f"work/{lab}.py", text)
        command = "check", lab, "--course", "cs", "--path", "work", "--json", *options
        return json.loads(gamelabs(*command, code=code))["labs"][0]

    def grade(*options):
        usual = "--course", "cs", "--out", "graded", "--jobs", 1, "--seed", 0
        gamelabs("grade", "class", *usual, *options)
        students = json.loads(Path("graded/results.json").read_text("utf-8"))["students"]
        return {student["student"]: student for student in students}

    settings()
    return SimpleNamespace(
        settings=settings,
        check=check,
        grade=grade,
        solution=SOLUTION,
        answering=lambda code: SOLUTION.replace(ANSWER, code),
    )


@pytest.fixture(scope="module")
def launcher():
    with open_launcher() as opened:
        yield opened


@pytest.fixture
def toy(write, tmp_path, launcher):
    """Grade a program for the lab `toy`, in a course that has these tests and settings."""

    def toy(tests, program, settings="", stub='"""Toy."""', modules=None, launcher=launcher):
        write("course.toml", f"[labs.toy]\n{settings}")
        write("labs/toy.py", stub)
        if tests:
            write("tests/suites/test_toy.py", tests)
        with open_course(tmp_path) as course:
            text, spec = textwrap.dedent(program), course.lab("toy")
            return grade_lab(spec, text, "toy.py", launcher=launcher, modules=modules)

    return toy


@pytest.fixture
def failures(toy):
    """As `toy`, and give the message of each check that fails, by its name without `test_`."""

    def failures(*args, **options):
        checks = [check for each in toy(*args, **options).exercises for check in each.checks]
        assert checks
        return {c.name.replace("test_", ""): c.message for c in checks if not c.passed}

    return failures
