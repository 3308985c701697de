"""A submission never brings its own course or suite."""

import json
from pathlib import Path

import pytest

from gamelabs.course.course import installed_course

course = installed_course()


@pytest.fixture
def planted(write, tmp_path):
    """A student's folder that looks like a course, in which the stub would get full marks."""
    mark = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    for top in ("class/student-01", "class/student-01/labs", "class/student-01/course"):
        write(f"{top}/course.toml", "[labs.rpsls]\npoints = { rpsls = 99 }")
        write(f"{top}/course.json", "{}")
        for folder in ("suites", "hidden"):
            write(f"{top}/tests/{folder}/test_rpsls.py", f"{mark}def test_free(): pass")
            write(f"{top}/tests/{folder}/conftest.py", mark)
    write("class/student-01/labs/rpsls.py", course.stub_path("rpsls").read_text("utf-8"))
    yield tmp_path / "class" / "student-01"
    assert not (tmp_path / "ran").exists()


def test_a_students_commands_load_no_course_unasked(planted, gamelabs, monkeypatch):
    assert "0/20" in gamelabs("check", "--path", planted, code=1)
    monkeypatch.chdir(planted)
    said = gamelabs("check", code=1)
    assert "0/20" in said
    assert "add --course ." in said
    assert "name_to_number" in gamelabs("hint")
    assert "name_to_number" in gamelabs("trace", "rpsls")
    assert "need to write" in gamelabs("play", "rpsls", code=2)


def test_grade_takes_no_course_from_the_submissions(planted, gamelabs, monkeypatch, tmp_path):
    gamelabs("grade", "class", "--out", "graded")
    (student,) = json.loads(Path("graded/results.json").read_text("utf-8"))["students"]
    assert (student["score"], student["max_score"]) == (0, 20)
    monkeypatch.chdir(planted)
    for source in (".", ".."):
        assert "among the submissions" in gamelabs("grade", source, "--out", tmp_path / "b", code=2)
