"""The rules of grading, wherever the student's code runs."""

import os
import sys
from dataclasses import asdict

import pytest

from gamelabs.course import folders
from gamelabs.errors import GraderFault
from gamelabs.progress import Progress, Step
from gamelabs.publish.labelled import read_programs
from gamelabs.runtime import timer
from gamelabs.sandbox.in_process import InProcess
from gamelabs.sandbox.launch import Spawner

ACCIDENTS = {
    "while True: pass": "endless loop",
    "while True:\n        try: name = [n for n in range(99)]\n        except: pass": "endless loop",
    "while True: print(name)": "kept printing",
    "return name_to_number(name)": "20,000 calls deep",
    "import os; os._exit(0)": "os._exit()",
    "raise SystemExit(0)": "sys.exit()",
    "raise KeyboardInterrupt": "raised KeyboardInterrupt",
}
FATAL_ACCIDENTS = {
    "hoard = []\n    while True: hoard.append(name * 10**6)": "kept taking memory",
    "hoard = []\n    while sum(range(9_000)): hoard.append(name * 10_000)": "taking memory",
    "return 10 ** 10 ** 9": "endless loop",
    "import os; os.abort()": "crashed Python",
    "babble()": "crashed Python",
}
BABBLE = """
def babble():
    import contextlib, os
    for file in range(3, 10):
        with contextlib.suppress(OSError):
            os.write(file, b'{"values": 7}\\n')
"""


def lost(result):
    return {exercise.name: exercise for exercise in result.exercises if exercise.status != "passed"}


@pytest.mark.parametrize(
    ("where", "accident"),
    [(where, code) for where in ("default", "spawned") for code in ACCIDENTS | FATAL_ACCIDENTS]
    + [("in process", code) for code in ACCIDENTS],
)
def test_an_accident_costs_only_its_exercise(grade, launcher, where, accident):
    launchers = {"default": launcher, "spawned": Spawner(), "in process": InProcess()}
    code = f"def name_to_number(name):\n    {accident}\n{BABBLE}"
    result = grade("rpsls", code, launcher=launchers[where])
    assert (result.score, list(lost(result))) == (16, ["name_to_number"])
    assert (ACCIDENTS | FATAL_ACCIDENTS)[accident] in result.exercises[0].message


@pytest.mark.skipif(sys.version_info < (3, 12), reason="sys.monitoring is new in Python 3.12")
@pytest.mark.parametrize("accident", list(ACCIDENTS)[:3])
def test_loops_are_stopped_without_threads(grade, monkeypatch, accident):
    monkeypatch.setattr(timer, "THREADS", False)
    result = grade("rpsls", f"def name_to_number(name):\n    {accident}", launcher=InProcess())
    assert result.score == 16
    assert ACCIDENTS[accident] in result.exercises[0].message


def test_code_that_waits_for_ever_is_stopped(grade):
    program = "import threading\ndef computer_choice(): threading.Event().wait()"
    result = grade("rpsls", program, limits={"idle_seconds": 1})
    assert result.score == 16
    assert "waited for something" in lost(result)["computer_choice"].message


def test_dependants_do_not_run_an_endless_prerequisite(grade):
    steps = []
    endless = "def index_of(item, items):\n    while True: pass"
    result = grade("cards", endless, progress=Progress(steps.append))
    assert list(lost(result)) == ["index_of"]
    assert result.exercises[2].stand_ins == ["index_of"]
    assert steps.count(Step("exercise", "card_lt")) == len(result.exercises[2].checks)


def test_a_right_exercise_keeps_its_points_over_stubs(grade):
    stubs = [
        f"def {name}(*args): raise NotImplementedError"
        for name in ("index_of", "card_lt", "shuffle", "deal")
    ]
    result = grade("cards", "\n".join(["DECK = []", *stubs]))
    assert result.score == 9
    assert {exercise.status for exercise in lost(result).values()} == {"not_started"}


def test_twenty_thousand_frames_are_allowed(grade):
    code = """
        def name_to_number(name, depth=19_900):
            if depth:
                return name_to_number(name, depth - 1)
            return "rock spock paper lizard scissors".split().index(name) + 1
    """
    assert grade("rpsls", code).score == 20


def test_steps_that_were_fatal_are_not_run_again(grade):
    progress = Progress(fatal=[Step("exercise", "name_to_number")])
    result = grade("rpsls", progress=progress, launcher=InProcess())
    assert (result.score, list(lost(result))) == (16, ["name_to_number"])


def test_the_seed_and_nothing_else_decides_the_draws(grade):
    code = "def computer_choice(): return random.random() + hash('text')"
    messages = [
        grade("rpsls", code, seed=seed, launcher=Spawner()).exercises[2].message for seed in (1, 1)
    ]
    assert messages[0] == messages[1]
    code = "def computer_choice(): return random.random()"
    assert len({grade("rpsls", code, seed=seed).exercises[2].message for seed in (1, 2, 1)}) == 2


@pytest.mark.parametrize("name", ["rpsls", "cards", "rpssl", "hangman"])
def test_every_launcher_gives_the_same_scores(grade, name):
    def summary(result):
        return [(e.score, e.status, e.diagnosis, e.message) for e in result.exercises]

    programs = [p for p in read_programs(folders.ROOT, name) if "blind" in p.path.name]
    for program in programs[::3]:
        expected = summary(grade(name, program.text))
        for other in (Spawner(), InProcess()):
            assert summary(grade(name, program.text, launcher=other)) == expected, program.path


def test_a_runaway_gets_the_same_feedback_every_time(grade):
    code = """
        def step(n): return n
        def name_to_number(name):
            while step(name):
                print(name)
    """
    assert asdict(grade("rpsls", code)) == asdict(grade("rpsls", code))


def test_the_path_that_windows_takes(run, write, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "for name in ('fork', 'killpg', 'setsid'): vars(os).pop(name, None)\n"
        "for name in ('SIGALRM', 'alarm', 'setitimer'): vars(signal).pop(name, None)\n"
        "sys.modules['resource'] = None\n"
    )
    write("rpsls", "def name_to_number(name):\n    while True: pass")
    assert "16/20" in run("check", PYTHONPATH=str(tmp_path)).stdout
    (tmp_path / "class").mkdir()
    (tmp_path / "labs").rename(tmp_path / "class" / "student-01")
    refused = run("grade", "class", "--out", "out", PYTHONPATH=str(tmp_path))
    assert refused.returncode == 2 and not (tmp_path / "out").exists()
    for words in ("read your files", "WSL", "Linux machine", "Gradescope", "--unconfined"):
        assert words in refused.stderr
    done = run("grade", "class", "--out", "out", "--unconfined", PYTHONPATH=str(tmp_path))
    assert "any confinement" in done.stdout
    assert "median 16" in done.stdout


def test_a_process_that_cannot_start_is_a_fault(grade, monkeypatch):
    monkeypatch.setattr(sys, "executable", os.devnull)
    with pytest.raises(GraderFault):
        grade("rpsls", launcher=Spawner())


def test_the_line_is_in_the_exercise_and_not_in_what_it_calls(grade, submission):
    code = "def card_lt(a, b):\n    return index_of(a, VALUES)"
    exercise = grade("cards", code).exercises[2]
    assert exercise.line == len(submission("cards", code).splitlines())
    assert "in index_of" in exercise.traceback[-1]
