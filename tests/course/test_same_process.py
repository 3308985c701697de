"""A lab with `same_process = true`: its limits, its confinement, and every way to grade it."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.errors import GraderFault
from gamelabs.lab_spec import ProcessSetup
from gamelabs.publish import autograder
from gamelabs.runtime import AS_ROOT

SAME = "same_process = true\n"
THREE = """
from toy import bad, good
def test_before(): assert good() == 1
def test_bad(): assert bad() == 1
def test_after(): assert good() == 1
"""
GOOD = "import ctypes, os, sys, threading, time\ndef good(): return 1\n"
# It writes to the pipe to the grader, whichever file that is, and then ends without a word.
FORGE = """
    for file in range(3, 20):
        try: os.write(file, {!r})
        except OSError: pass
    os.abort()"""
REPORT = '["ItemReport",[["{}"],0,{},null,"","",[],[],[],false,null]]\n'


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "ran past the time limit"),
        ("while True:\n        try: pass\n        except: pass", "ran past the time limit"),
        ("return 10**10**9", "ran past the time limit"),
        ("while True: print('x' * 1000)", "kept printing"),
        ("return [0] * 10**9", "kept taking memory"),
        ("os._exit(0)", "os._exit()"),
        ("sys.exit(0)", "sys.exit()"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        ("ctypes.string_at(0)", "crashed Python"),
        ("import pytest; pytest.skip()", "raised Skipped"),
        ("import pytest; pytest.xfail()", "raised XFailed"),
        ("import pytest; pytest.exit('', 0)", "raised Exit"),
        ("import unittest; raise unittest.SkipTest", "earns nothing"),
        ("os.closerange(3, 20); return 1", "crashed Python"),
        (FORGE.format(b"passed\n"), "crashed Python"),
        (FORGE.format(REPORT.format("test_after", "true").encode()), "crashed Python"),
        (FORGE.format(REPORT.format("test_bad", "1").encode()), "crashed Python"),
        (FORGE.format(REPORT.format("test_bad", "false").encode()), "crashed Python"),
    ],
)
def test_an_accident_costs_that_check_alone(failures, body, words):
    failed = failures(THREE, f"{GOOD}def bad():\n    {body.strip()}", SAME + "seconds = 0.2")
    assert [*failed] == ["bad"]
    assert words in failed["bad"]


@pytest.mark.skipif(sys.platform == "win32", reason="it forges by the pipe's number")
def test_a_forged_report_is_believed_and_worth_a_look(toy):
    forge = FORGE.format(REPORT.format("test_bad", "true").encode())
    result = toy(
        THREE, f"{GOOD}def bad():{forge}", SAME, stub="import ctypes, os, sys, threading, time"
    )
    assert result.exercises[0].checks[1].passed  # So the garbled ones above were nearly right.
    assert result.doubts == ["Line 5 uses os.write, which could reach pytest or the grader."]


@pytest.mark.parametrize(
    ("code", "is_doubt"),
    [
        ("import _pytest.runner", True),
        ("from test_toy import *", True),
        ("import sys\nsys.modules.clear", True),
        ("from sys import _getframe", True),
        ("import unittest\nunittest.TestCase.fail = print", True),
        ("def peek(): return open('tests/suites/x')", True),
        (
            "import sys, unittest\n'pytest'  # import pytest\nclass T(unittest.TestCase): pass",
            False,
        ),
    ],
)
def test_code_that_could_reach_the_tests_is_worth_a_look(toy, code, is_doubt):
    program = f"def good(): return 1\nbad = good\n{code}"
    assert bool(toy(THREE, program, SAME).doubts) == is_doubt
    assert toy(THREE, program).doubts == []


def test_the_time_limit_is_for_a_call_and_not_for_a_test(failures):
    tests = "from toy import work\ndef test_many(): [work() for _ in range(40)]"
    program = """
        from time import process_time as now
        def work():
            end = now() + 0.02
            while now() < end: pass
    """
    assert failures(tests, program, SAME + "seconds = 0.4") == {}


def test_a_test_cannot_start_a_process(toy):
    tests = "import subprocess, toy\ndef test_it(): assert not subprocess.run(['x']).returncode"
    with pytest.raises(GraderFault, match=r"To run a script, use `lab\.run`"):
        toy(tests, "", SAME)


@pytest.mark.parametrize(
    "tests",
    [
        "open('tests/suites/test_' + 'other.py')\nimport toy\ndef test_it(): pass",
        "import toy\ndef test_it(no_such_fixture): pass",
        "import toy\ndef test_it(): __import__('rich')",
    ],
)
def test_what_the_suite_lacks_there_is_never_a_zero(write, gamelabs, tests):
    write("course.toml", f"[labs.toy]\n{SAME}[labs.other]")
    write("labs/toy.py", "")
    write("tests/suites/test_toy.py", tests)
    write("tests/suites/test_other.py", "def test_it(): pass")
    assert "student's process" in gamelabs("check", "--course", ".", code=2)


MARKED = """
import pytest
from toy import double, quadruple, triple

@pytest.mark.exercise("double", stand_in=lambda n: n + n)
@pytest.mark.points(2)
def test_double(): assert double(3) == 6

@pytest.mark.exercise("quadruple", needs=["double"])
def test_quadruple(): assert quadruple(3) == 12

@pytest.mark.exercise("triple")
def test_triple(): assert triple(3) == 9
"""
STUB = "".join(
    f"def {n}(n):\n    raise NotImplementedError\n" for n in ("double", "quadruple", "triple")
)
WORK = """\
def double(n):
    return n * 3
def quadruple(n):
    return double(double(n))
def triple(n):
    return 3 * n
"""


def test_one_mistake_costs_once_and_gets_its_line(toy):
    leftovers = "name = input()\nwhile True: pass\n"
    result = toy(MARKED, WORK + leftovers, SAME + "seconds = 0.2", STUB)
    double, quadruple, triple = result.exercises
    assert (double.score, quadruple.score, triple.score) == (0, 1, 1)
    assert (double.line, quadruple.stand_ins) == (2, ["double"])
    assert [note[:7] for note in result.notes] == ["line 7:", "line 8:"]


def test_a_syntax_error_costs_only_its_exercise(toy):
    result = toy(MARKED, WORK.replace("n * 3", "n * 2").replace("3 * n", "3 *"), SAME, STUB)
    assert [each.score for each in result.exercises] == [2, 1, 0]
    assert result.errors[0].line == 6


def test_the_bundled_labs_keep_their_scores_and_diagnoses(write, gamelabs):
    write("course.toml", f"[labs.rpsls]\n{SAME}[labs.hangman]\n{SAME}")
    check = "check", "--course", ".", "--json", "--path"
    assert json.loads(gamelabs(*check, folders.ROOT / "solutions"))["score"] == 50
    solution = (folders.ROOT / "solutions" / "rpsls.py").read_text("utf-8")
    write("work/rpsls.py", f"{solution}\ndef computer_choice(): return random.randrange(1, 5)")
    (lab,) = json.loads(gamelabs(*check, "work", code=1))["labs"]
    assert (lab["score"], lab["exercises"][2]["diagnosis"]) == (16, "last choice never drawn")


@pytest.fixture
def course(write):
    write("cs/course.toml", f"[labs.toy]\n{SAME}[labs.exam]\n")
    write("cs/labs/toy.py", STUB)
    write("cs/solutions/toy.py", WORK.replace("n * 3", "n * 2"))
    write("cs/tests/suites/test_toy.py", MARKED)
    write(
        "cs/tests/hidden/test_toy.py", "import toy\ndef test_okapi(): assert toy.double(41) == 82"
    )
    for folder in ("suites", "hidden"):
        write(f"cs/tests/{folder}/test_exam.py", "import exam\ndef test_it(): open('exam.txt')")
        write(f"cs/tests/{folder}/exam.txt", "")
    write("cs/labs/exam.py", "")
    write("class/student-01/toy.py", WORK)


def test_pytest_grade_and_gradescope_give_the_same_score(
    course, gamelabs, tmp_path, launcher, require
):
    options = "-p", "gamelabs.plugin", "--submission", "../class/student-01"
    command = [sys.executable, "-m", "pytest", *options, "tests/suites/test_toy.py"]
    said = subprocess.run(command, cwd="cs", capture_output=True, text=True).stdout
    assert "toy  2/4" in said and "1 failed, 2 passed" in said

    # The page shows the seed, and a random one may hold the hidden test's 41.
    gamelabs("grade", "class", "--course", "cs", "--lab", "toy", "--out", "out", "--seed", "7")
    assert "student-01,2,2," in Path("out/grades.csv").read_text("utf-8")
    assert "41" not in Path("out/feedback/student-01.html").read_text("utf-8").partition("<body")[2]

    unenforced = launcher.with_setup(ProcessSetup(has_pytest=True)).unenforced
    require(AS_ROOT not in unenforced, "pytest in a folder that the user nobody can read")
    gamelabs("gradescope", "a.zip", "--course", "cs", "--lab", "toy")
    shutil.unpack_archive("a.zip", "source")
    shutil.copytree("class/student-01", "submission")
    Path("results").mkdir()
    autograder.run(tmp_path, ["toy"])
    results = json.loads(Path("results/results.json").read_bytes())
    assert [test["score"] for test in results["tests"]] == [0, 1, 1, 0]


def test_student_code_reads_its_own_suite_and_nothing_else(course, write, gamelabs, launcher):
    if launcher.unenforced and not os.environ.get("GAMELABS_CI"):
        pytest.skip(f"this system does not enforce: {launcher.unenforced}")
    write("class/student-02/toy.py", WORK)
    unlisted = importlib.util.find_spec("rich").origin
    paths = ["cs/solutions/toy.py", "cs/tests/hidden/test_exam.py", "class/student-02/toy.py"]
    paths = [*(str(Path(each).resolve()) for each in paths), unlisted, folders.__file__]
    spy = f"""
import glob, socket
def refused(action, *args):
    try: action(*args)
    except PermissionError: return True
def double(n):
    seen = sorted(glob.glob("tests/*/*.*"))
    raise Exception(seen, [refused(open, each) for each in {paths!r}], refused(socket.socket))
"""
    write("class/student-01/toy.py", spy)
    gamelabs("grade", "class", "--course", "cs", "--lab", "toy", "--out", "out")
    students = json.loads(Path("out/results.json").read_bytes())["students"]
    shown, *_, hidden = students[0]["labs"][0]["exercises"]
    own = ["tests/hidden/test_toy.py", "tests/suites/test_toy.py"]  # It lends its stand-ins.
    for exercise, files in ((shown, own[1:]), (hidden, own)):
        assert f"({files}, {[True] * 5}, True)" in exercise["message"]
