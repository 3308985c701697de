import json
import shutil
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.publish import autograder

CARDS = (folders.ROOT / "solutions" / "cards.py").read_text("utf-8")
SECRET = """
import pytest
from pig import best

@pytest.mark.points(3)
def test_zebra(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scores.txt").write_text("7771")
    assert best() == 7771
"""
OF_BATTLE = """
import pytest
from cards import battle

@pytest.mark.exercise("battle")
def test_high_card():
    assert battle(["2♠", "A♠", "3♠"]) == 1
"""


@pytest.fixture
def hidden(cs, write):
    write("cs/tests/hidden/test_pig.py", SECRET)
    write("class/student-01/pig.py", cs.solution)
    write("class/student-02/pig.py", cs.answering("return 8"))
    write("class/student-03/notes.txt", "")
    return cs


def everything_in(data):
    if not zipfile.is_zipfile(BytesIO(data)):
        return data
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return b"".join(n.encode() + everything_in(archive.read(n)) for n in archive.namelist())


def test_only_grade_runs_them_and_students_know_their_worth(hidden, gamelabs):
    students = hidden.grade().values()
    assert [(s["score"], s["max_score"]) for s in students] == [(5, 5), (2, 5), (0, 5)]
    assert {e["name"] for s in students for e in s["labs"][0]["exercises"]} == {
        "pig",
        "pig (hidden)",
    }
    seen = hidden.check("pig", hidden.answering("return 8"))
    assert (seen["score"], seen["max_score"], seen["hidden_points"]) == (2, 2, 3)
    assert "worth 3 more points" in gamelabs("check", "--course", "cs", "--path", "work")


def test_they_can_be_scaled_and_overridden(hidden, write):
    hidden.settings(pig='points = { "pig (hidden)" = 6 }')
    write("overrides.csv", "student,exercise,score,reason\nstudent-02,pig (hidden),4,Close\n")
    students = hidden.grade("--overrides", "overrides.csv").values()
    assert [student["score"] for student in students] == [8, 6, 0]


def test_no_handout_has_them(hidden, gamelabs):
    gamelabs("handout", "out.zip", "--course", "cs")
    inside = everything_in(Path("out.zip").read_bytes())
    assert b"Hidden checks are worth 3 more points" in inside
    assert b"test_best" in inside
    assert b"zebra" not in inside and b"7771" not in inside


def test_gradescope_shows_nothing_of_them_until_grades_are_published(
    hidden, gamelabs, tmp_path, capsys
):
    assert "points to 5" in gamelabs(
        "gradescope", "a.zip", "--course", "cs", "--lab", "pig", "--seed", 1
    )
    shutil.unpack_archive("a.zip", "source")
    assert b"zebra" not in everything_in(next(Path("source/grader").iterdir()).read_bytes())
    shutil.rmtree("cs")
    Path("results").mkdir()
    told = []
    for student, score in (("student-01", 5), ("student-02", 2)):
        shutil.copytree(f"class/{student}", "submission", dirs_exist_ok=True)
        autograder.run(tmp_path, ["pig"])
        results = json.loads(Path("results/results.json").read_text("utf-8"))
        shown, secret = results["tests"]
        assert (results["score"], secret["visibility"]) == (score, "after_published")
        told.append((results["output"], shown))
    assert told[0] == told[1]
    assert "hidden checks are worth 3 more" in results["output"]
    assert "0 of 3: Zebra." in secret["output"] and "7771" not in json.dumps(results)
    assert "7771" in capsys.readouterr().out and results["stdout_visibility"] == "hidden"


def test_one_mistake_costs_once_in_them_too(cs, write):
    write("cs/tests/hidden/test_cards.py", OF_BATTLE)
    write("class/student-01/cards.py", f"{CARDS}\ndef card_lt(a, b):\n    return False\n")
    write("class/student-02/cards.py", f"{CARDS}\ndef battle(cards):\n    return 0\n")
    lost = [
        [each["name"] for each in student["labs"][0]["exercises"] if each["status"] != "passed"]
        for student in cs.grade().values()
    ]
    assert lost == [["card_lt"], ["battle", "battle (hidden)"]]


def test_verify_holds_the_solution_to_them(hidden, write, gamelabs):
    assert "pig: ok (2 points and 3 hidden" in gamelabs("verify", "--course", "cs", "--lab", "pig")
    write("cs/solutions/pig.py", hidden.answering("return 8"))
    assert "lost pig (hidden)" in gamelabs("verify", "--course", "cs", "--lab", "pig", code=1)


@pytest.mark.parametrize(
    "place",
    [
        "hidden/test_pigs.py",
        "hidden/pig_test.py",
        "Hidden_tests/test_pig.py",
        "suites/h/test_pig.py",
    ],
)
def test_a_misplaced_file_is_neither_passed_over_nor_handed_out(cs, write, gamelabs, place):
    write(f"cs/tests/{place}", SECRET)
    assert "would never be run" in gamelabs("handout", "out", "--course", "cs", code=2)


def test_they_have_the_fixtures_of_both_folders(hidden, write):
    fixture = "import pytest\n@pytest.fixture\ndef {}(): return {}"
    write("cs/tests/suites/conftest.py", fixture.format("three", 3))
    write("cs/tests/hidden/conftest.py", fixture.format("five", 5))
    test = "import pig\ndef test_sum(three, five): assert pig.best() == three + five"
    write("cs/tests/hidden/test_pig.py", test)
    assert hidden.grade()["student-01"]["score"] == 3
