"""By default, a test whose verdict could differ from plain pytest's never does so in silence."""

import json
import textwrap
from pathlib import Path

import pytest

from gamelabs.errors import GraderFault
from gamelabs.sandbox.in_process import InProcess

LINE = "add `same_process = true` under [labs.toy] in course.toml"
HEAD = "import doctest, math, os, pathlib, sys, threading, pytest, toy\nfrom unittest import mock\n"


def suite(body, parameters=""):
    return f"{HEAD}def test_it({parameters}):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize(
    ("parameters", "body", "what"),
    [
        ("", "with mock.patch('math.sqrt'): toy.f()", "a patch of math.sqrt"),
        ("", "with mock.patch('statistics.mean'): toy.f()", "a patch of statistics.mean"),
        ("", "for name in ['math.pi']:\n  with mock.patch(name, 3): toy.f()", "a patch of math.pi"),
        ("", "with mock.patch.object(pathlib.Path, 'exists'): toy.f()", "a patch of Path.exists"),
        ("", "usual, math.e = math.e, 3\ntry: toy.f()\nfinally: math.e = usual", "patch of math.e"),
        ("", "with mock.patch.dict(sys.modules, tkinter=mock.Mock()): toy.f()", "module tkinter"),
        ("", "with mock.patch.dict(os.environ, A='1'): toy.f()", "the environment variable A"),
        ("monkeypatch", "monkeypatch.setattr(os.path, 'isfile', 0); toy.f()", "path.isfile"),
        ("monkeypatch", "monkeypatch.setattr(sys, 'argv', []); toy.f()", "lab.run(args="),
        ("", "t = threading.Thread(target=lambda: toy.f()); t.start(); t.join()", "a thread"),
        ("caplog", "toy.f()", "caplog"),
        ("recwarn", "toy.f(); assert not recwarn", "warnings"),
        ("", "with pytest.warns(UserWarning): toy.f()", "warnings"),
        ("", "assert doctest.testmod(toy).failed == 0", "doctest"),
    ],
)
@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_what_cannot_cross_is_a_fault_that_gives_the_line(
    toy, launcher, in_process, parameters, body, what
):
    where, program = (
        InProcess() if in_process else launcher,
        "def f(): pass",
    )
    with pytest.raises(GraderFault) as fault:
        toy(suite(body, parameters), program, launcher=where)
    assert what in str(fault.value) and LINE in str(fault.value)


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ("lab.run(typed='one')", "are lists"),
        ("from gamelabs.suite import expect_good_tests\nexpect_good_tests('f')", "Versions"),
        ("misspelt()", "NameError"),
    ],
)
def test_a_fault_that_the_line_would_not_mend_does_not_give_it(toy, body, what):
    with pytest.raises(GraderFault, match=what) as fault:
        toy(suite(body, "lab"), "def f(): pass")
    assert "same_process" not in str(fault.value)


def test_a_file_in_the_students_folder_is_not_said_to_be_missing(toy):
    with pytest.raises(GraderFault, match="open it as `student_folder"):
        toy(suite("toy.f(); open('out.txt')"), "def f(): open('out.txt', 'w').close()")


def test_a_patch_that_crosses_or_is_over_is_no_fault(failures):
    body = """\
with mock.patch("math.sqrt"): pass
import decimal
with mock.patch("sys.stdout"), mock.patch("time.time", lambda: 1), mock.patch("toy.math.pi", 2):
    assert toy.f() == 3"""
    assert failures(suite(body), "import math, time\ndef f(): return time.time() + math.pi") == {}


def test_threads_may_call_a_function_of_the_test(failures):
    program = """
        from concurrent.futures import ThreadPoolExecutor
        def f(function, items): return list(ThreadPoolExecutor(4).map(function, items))
    """
    assert failures(suite("assert toy.f(abs, range(-50, 0)) == [*range(50, 0, -1)]"), program) == {}


@pytest.fixture
def course(write):
    write("course.toml", "[labs.toy]")
    write("labs/toy.py", "def pair():\n    raise NotImplementedError")
    write("solutions/toy.py", "def pair():\n    return [1, 2]")
    write(
        "tests/suites/test_toy.py", "from toy import pair\ndef test_it(): assert pair() == [1, 2]"
    )


OWN_LIST = "import collections\ndef pair():\n    return collections.UserList([1, 2])"


@pytest.mark.parametrize("path", ["solutions/toy.py", "tests/programs/toy/right_own_list.py"])
def test_verify_fails_where_the_two_ways_differ(course, write, gamelabs, path):
    assert "toy: ok" in gamelabs("verify")
    write(path, OWN_LIST)
    said = gamelabs("verify", code=1)
    assert f"On {path}" in said and "plain pytest passes test_it" in said and LINE in said
    write("course.toml", "[labs.toy]\nsame_process = true")
    assert "toy: ok" in gamelabs("verify")


def test_grade_keeps_its_score_and_asks_for_a_look(course, write, gamelabs):
    write("class/student-01/toy.py", OWN_LIST)
    write(
        "class/student-02/toy.py", "import time\ndef pair():\n    time.sleep(0.01); return [1, 2]"
    )
    write("class/student-03/toy.py", "def pair():\n    return [2, 1]")
    assert "Worth a look: student-01.\n" in gamelabs("grade", "class", "--out", "out")
    students = json.loads(Path("out/results.json").read_bytes())["students"]
    assert [each["score"] for each in students] == [0, 1, 0]
    assert "plain pytest passes test_it" in students[0]["labs"][0]["doubts"][0]
