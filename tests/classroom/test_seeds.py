"""A class is graded with a seed that no student could know, and that every regrade keeps."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from gamelabs.cli import main

SUITE = """
import random
from twice import twice

def test_any_number():
    number = random.randrange(10**9)
    assert twice(number) == 2 * number
"""
COURSE = {
    "course.toml": "[labs.twice]",
    "labs/twice.py": '"""Twice."""',
    "tests/suites/test_twice.py": SUITE,
}


@pytest.fixture
def gamelabs(tree, tmp_path, monkeypatch, capsys):
    """Runs a command on a course of one lab, and gives what it printed."""
    tree(COURSE, "cs")
    tree({"a_101_5001_twice.py": "def twice(n): return 0"})
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main([*command.split(), "--course", "cs"]) in (0, 1)
        return capsys.readouterr().out

    return run


@pytest.fixture
def grade(gamelabs):
    def run(flags="", out="out"):
        gamelabs(f"grade class --out {out} --jobs 1 {flags}")
        return json.loads(Path(out, "results.json").read_bytes())

    return run


def test_it_is_drawn_once_for_each_folder(grade):
    seed = grade()["seed"]
    assert seed > 10**9
    assert [grade(flags)["seed"] for flags in ("", "--update", "--fresh")] == [seed] * 3
    assert grade(out="other")["seed"] != seed


def test_one_that_is_given_is_kept(grade):
    grade()
    assert [grade(flags)["seed"] for flags in ("--seed 0", "")] == [0, 0]


def test_a_program_fitted_to_check_fails(gamelabs, grade, tree):
    tree({"twice.py": "def twice(n): return 0"}, "labs")
    (answer,) = re.findall(r"should return (\d+)", gamelabs("check"))
    fitted = f"def twice(n): return {answer}"
    tree({"twice.py": fitted}, "labs")
    tree({"a_101_5001_twice.py": fitted})
    assert "Full marks" in gamelabs("check")
    assert grade()["students"][0]["score"] == 0


def test_feedback_has_the_command_that_repeats_a_failure(gamelabs, grade, tree):
    tree({"b_102_5002_twice.py": "def twice(n): return n + n"})
    wrong, right = grade()["students"]
    page = Path("out", wrong["feedback"]).read_text("utf-8")
    (command,) = re.findall(r"<code>gamelabs (check .*?)</code>", page)
    tree({"twice.py": "def twice(n): return 0"}, "labs")
    assert wrong["labs"][0]["exercises"][0]["message"] in gamelabs(command)
    with zipfile.ZipFile("out/feedback.zip") as archive:
        assert command in archive.read("a_101_5001_twice.py").decode()
    assert "gamelabs check" not in Path("out", right["feedback"]).read_text("utf-8")


def test_student_code_cannot_find_it_in_its_own_process(grade, tree):
    searching = """
import random
def twice(n):
    kept = [getattr(cell.cell_contents, "__dict__", {}) for cell in random.seed.__closure__]
    return [text[:20] for each in kept for text in each.values() if type(text) is str]
"""
    tree({"a_101_5001_twice.py": searching})
    results = grade()
    message = results["students"][0]["labs"][0]["exercises"][0]["message"]
    assert re.search(r"returned \[.\w", message) and str(results["seed"]) not in message
