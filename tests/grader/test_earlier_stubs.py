"""A file that was begun from an earlier stub is graded as one from the present stub is."""

import ast
import json
import re

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.program.source import Source

course = installed_course()

SUITES = {suite.name: suite for suite in course.labs()}
EARLIER = [(lab, path) for lab in SUITES for path in folders.earlier_stubs(course.root, lab)]
HELPERS = {"scripted", "is_unwritten", "run_lab"}  # A file that uses these has its own copy.
each_earlier_stub = pytest.mark.parametrize(
    ("lab", "path"), EARLIER, ids=[path.stem for _, path in EARLIER]
)


def filled_in(stub, lab, count):
    """A stub with the solution's code for so many exercises. Its docstrings stay."""
    solution = Source(read_work(folders.ROOT / "solutions" / f"{lab}.py"))
    for exercise in SUITES[lab].exercises[:count]:
        answer = solution.definition(exercise.name)
        if isinstance(answer, ast.FunctionDef):
            code = solution.lines[answer.body[0].end_lineno : answer.end_lineno]
            stub = stub.replace("    raise NotImplementedError", "\n".join(code), 1)
        else:
            stub = stub.replace(" = []\n", f" = {ast.unparse(answer.value)}\n", 1)
    return stub


@pytest.fixture
def verdict(launcher):
    def verdict(lab, text):
        result = grade_lab(SUITES[lab], text, f"{lab}.py", launcher=launcher)
        assert (result.notes, result.doubts) == ([], [])
        return [(each.status, each.score) for each in result.exercises]

    return verdict


def test_every_lab_has_its_released_stub():
    released = {f"{lab}.{version}" for lab in SUITES for version in ("0.1.0", "0.2.0")}
    assert released <= {path.stem for _, path in EARLIER}


@each_earlier_stub
def test_names_and_signatures_are_kept(lab, path):
    def signatures(text):
        functions = [node for node in Source(text).tree.body if isinstance(node, ast.FunctionDef)]
        return {ast.unparse(f).partition("\n")[0] for f in functions if f.name not in HELPERS}

    earlier, present = read_work(path), read_work(course.stub_path(lab))
    assert signatures(earlier) <= signatures(present)
    assert Source(earlier).definitions.keys() - HELPERS <= Source(present).definitions.keys()


@each_earlier_stub
@pytest.mark.parametrize("count", [0, 2, 99], ids=["untouched", "half done", "done"])
def test_the_scores_are_the_same_and_there_is_no_note(verdict, lab, path, count):
    exercises = SUITES[lab].exercises
    due = [("passed", each.points) for each in exercises[:count]]
    due += [("not_started", 0)] * len(exercises[count:])
    for stub in (path, course.stub_path(lab)):
        assert verdict(lab, filled_in(read_work(stub), lab, count)) == due


@each_earlier_stub
def test_it_counts_as_untouched_until_it_is_touched(lab, path):
    assert course.is_stub(lab, read_work(path))
    assert not course.is_stub(lab, filled_in(read_work(path), lab, 1))


@each_earlier_stub
def test_a_finished_file_plays_and_passes_its_own_examples(run, tmp_path, lab, path):
    (tmp_path / f"{lab}.py").write_text(filled_in(read_work(path), lab, 99), encoding="utf-8")
    typed = "rock\ns\n" + "0\n" * 500
    for done in (run("play", lab, typed=typed), run(module=lab, typed=typed)):
        assert (done.returncode, done.stderr) == (0, "")
        assert re.search(r"\bwins\b|\bwon\b|Tie game", done.stdout)
    assert run("-v", f"{lab}.py", module="doctest").stdout.endswith("Test passed.\n")


def test_a_helper_that_it_still_uses_or_has_broken_costs_nothing(launcher):
    text = filled_in(read_work(course.root / "labs/earlier/rpsls.0.2.0.txt"), "rpsls", 99)
    used = text + "print(scripted(rpsls, 'rock', computer_choice=[4]))"
    broken = text.replace("names = globals()", "names = globals(")
    unimported = text.replace("from typing import Any", "from typing import")
    for program in (used, broken, unimported):
        assert program != text
        assert grade_lab(SUITES["rpsls"], program, "rpsls.py", launcher=launcher).score == 20


def test_it_does_not_hide_the_work_in_a_notebook(run, tmp_path):
    stub = read_work(folders.earlier_stubs(course.root, "rpsls")[0])
    cell = {"cell_type": "code", "source": filled_in(stub, "rpsls", 99)}
    (tmp_path / "rpsls.py").write_text(stub, encoding="utf-8")
    (tmp_path / "rpsls.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    assert "20/20" in run("check").stdout


def test_given_code_that_it_never_had_is_not_missed(launcher):
    text = filled_in(read_work(folders.earlier_stubs(course.root, "hangman")[0]), "hangman", 99)
    text = text.replace("game = Game()", "").replace("def get_new_letter", "def other")
    result = grade_lab(SUITES["hangman"], text, "hangman.py", launcher=launcher)
    assert result.exercises[0].message.endswith("given code. It also lacks get_new_letter.")
