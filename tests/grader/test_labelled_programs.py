"""Every labelled program gets what its labels say, and the points that release 0.2 gave it."""

import json
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.publish.labelled import LabelledProgram

course = installed_course()

TESTS = Path(__file__).parents[1]
PROGRAMS = sorted(f"{path.parent.name}/{path.name}" for path in TESTS.glob("programs/*/*.py"))
RELEASED = json.loads((TESTS / "frozen/0.2/scores.json").read_bytes())


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.one_python] if number % 10 else [])
        for number, name in enumerate(PROGRAMS)
    ],
)
def test_a_program_keeps_its_verdict(launcher, name):
    program = LabelledProgram.read(TESTS / "programs" / name)
    suite = course.lab(program.path.parent.name)
    text = program.submission(read_work(folders.ROOT / "solutions" / f"{suite.name}.py"))
    result = grade_lab(suite, text, f"{suite.name}.py", launcher=launcher)
    assert program.mismatches(result, suite) == []
    if name in RELEASED:
        assert [exercise.score for exercise in result.exercises] == RELEASED[name]


def test_no_released_program_is_gone():
    assert RELEASED.keys() <= set(PROGRAMS)
