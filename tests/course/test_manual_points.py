"""`manual` in course.toml: what students and instructors are told of a marker's points."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gamelabs.course.settings import LabSettings, Settings

TOLD = "A marker gives up to 5 more points: 3 for style, 2 for clear names."


@pytest.fixture
def marked(cs, write):
    cs.settings(pig='manual = { style = 3, " clear  names" = 2 }')
    write("work/pig.py", cs.solution)
    return cs


def test_check_tells_of_them_and_qualifies_its_praise(marked, gamelabs):
    said = gamelabs("check", "pig", "--course", "cs", "--path", "work")
    assert TOLD in said
    assert "Full marks on the automatic checks." in said


def test_pytest_tells_of_them(marked):
    options = ["-p", "gamelabs.plugin", "--rootdir", ".", "--submission", "../work"]
    command = [sys.executable, "-m", "pytest", *options, "tests/suites/test_pig.py"]
    run = subprocess.run(command, cwd="cs", capture_output=True, text=True, check=True)
    assert TOLD in run.stdout


def test_a_handout_tells_of_them_and_its_grader_knows_them(marked, gamelabs):
    gamelabs("handout", "out", "--course", "cs", "--lab", "pig")
    assert f"`pig.py`: 2 points. {TOLD}" in Path("out/README.md").read_text("utf-8")
    with zipfile.ZipFile(next(Path("out").rglob("*.whl"))) as wheel:
        stored = Settings.from_json(wheel.read("gamelabs/data/course.json"))
    assert stored.of("pig").manual == {"style": 3, "clear names": 2}


def test_the_instructor_is_told_of_them(marked, gamelabs):
    options = "--course", "cs", "--lab", "pig"
    assert "(2 points, plus 5 from a marker;" in gamelabs("verify", *options)
    said = gamelabs("gradescope", "a.zip", *options)
    assert "points to 2 " in said
    assert "for each of these:\n  pig: style, worth 3\n  pig: clear names, worth 2\n" in said


def test_they_change_nothing_in_the_record(marked, gamelabs):
    command = "check", "pig", "--course", "cs", "--path", "work", "--json"
    with_them = gamelabs(*command)
    marked.settings()
    assert gamelabs(*command) == with_them


def test_settings_that_were_stored_without_them_load():
    stored = json.dumps({"labs": {"pig": {"hidden_points": 3}}})
    assert Settings.from_json(stored.encode()).of("pig").manual == {}


def test_they_follow_the_hidden_points():
    settings = Settings(labs={"pig": LabSettings(manual={"style": 1})})
    assert settings.later_points_in_words("pig", 3) == (
        "Hidden checks are worth 3 more points. They run only once you have handed in. "
        "A marker gives up to 1 more point for style."
    )
    assert settings.later_points_in_words("cards", 0) == ""
