"""A course and a graded folder of release 0.2 go on working."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

FROZEN = Path(__file__).parents[1] / "frozen" / "0.2"
SHEETS = [f"--{name}={name}.csv" for name in ("teams", "extensions", "adjustments", "overrides")]


@pytest.fixture(autouse=True)
def frozen(tmp_path):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)


def students(folder="graded"):
    results = json.loads(Path(folder, "results.json").read_bytes())
    return {student["id"]: student for student in results["students"]}


def scores(folder="graded"):
    return {key: student["score"] for key, student in students(folder).items()}


def holds(new, old):
    """Whether `new` has all that `old` has. Keys may be added to a record."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_course_passes_verify(gamelabs):
    said = gamelabs("verify", "--course", "course")
    assert "dice: ok (11.5 points and 3 hidden; " in said
    assert "1 right and 4 wrong programs" in said
    assert "greet: ok (2.5 points; " in said


def test_the_course_makes_a_handout_that_has_its_files(gamelabs):
    gamelabs("handout", "handout.zip", "--course", "course")
    suites = {f"tests/suites/{path.name}" for path in (FROZEN / "course/tests/suites").glob("*.py")}
    labs = {"labs/dice.py", "labs/greet.py", "labs/throws.txt"}
    with zipfile.ZipFile("handout.zip") as handout:
        assert suites | labs <= set(handout.namelist())


def test_the_class_gets_the_same_scores_today(gamelabs):
    gamelabs("grade", "download", "--course=course", "--lab=dice", "--out=new", "--jobs=1", *SHEETS)
    gamelabs("grade", "resubmission", "--course=course", "--out=new", "--jobs=1", "--update")
    assert scores("new") == scores()
    assert scores() == {"101": 13, "102": 7.1, "student-03": 8.1, "104": 13.5, "105": 13.05}


def test_an_update_keeps_all_that_the_folder_held(gamelabs, write):
    before = students()
    solution = Path("course/solutions/dice.py").read_text("utf-8")
    write("more/106-900 - student-06 - Oct 24, 2026 100 PM/dice.py", solution)
    gamelabs("grade", "more", "--course=course", "--out=graded", "--jobs=1", "--update")
    after = students()
    assert after.pop("106")["score"] == 14.5
    assert after.keys() == before.keys()
    for key, student in before.items():
        assert holds(after[key], student), key
    pages = {
        key: Path("graded", each["feedback"]).read_text("utf-8") for key, each in after.items()
    }
    assert "Names such as x are hard to follow." in pages["101"]
    assert "sum(self.sides) // len(self.sides)" in pages["student-03"]
    assert "Only the bound is wrong." in pages["104"]
    assert "# Second try." in pages["105"]
    with (
        zipfile.ZipFile("graded/feedback.zip") as new,
        zipfile.ZipFile(FROZEN / "graded/feedback.zip") as old,
    ):
        assert set(old.namelist()) < set(new.namelist())
