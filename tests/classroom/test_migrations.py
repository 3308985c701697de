"""Folders that earlier releases wrote open whole, and today's format stays as it is."""

import json
import shutil
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from gamelabs.classroom import schema
from gamelabs.classroom.migrations import open_store
from gamelabs.classroom.store import STORE_FILE, Store
from gamelabs.errors import UsageError

TESTS = Path(__file__).parents[1]
ADJUSTMENTS = "student,lab,points,comment\n"
# To change this, raise schema.FORMAT and add a migration.
FORMAT_2 = {
    "Header": "format seed labs strays has_course",
    "Person": "student id platform name section team aliases due",
    "Remark": "text doubt lab",
    "LabFile": "name text modules saved",
    "Address": "platform path file",
    "Submission": "people files other_files remarks time zone upload is_draft address fault "
    "graded_labs runs source is_update is_from_page",
    "Decision": "student lab exercise criterion line points comment due team sheet row person "
    "made_for",
    "Sheet": "kind name decisions guessed_encoding",
    "StoredGradebook": "name data column",
    "TraceLine": "kind text place effects bars",
    "ShortTrace": "exercise rows repeats cut",
    "Result": "seed suites labs traces fault python version files_key grader_key",
    "LastGrade": "person total versions parts comments grader_key",
}


def test_the_stored_keys_are_those_of_format_2():
    records = [each for each in vars(schema).values() if is_dataclass(each)]
    keys = {
        record.__name__: " ".join(each.name for each in fields(record) if each.init)
        for record in records
        if record.__module__ == schema.__name__
    }
    assert (schema.FORMAT, keys) == (2, FORMAT_2)


@pytest.mark.parametrize("text", ["", "x = '♠🦎'\n" * 1000, "half = '\ud83d'\r\n\0"], ids=len)
def test_any_code_is_stored_as_plain_text_and_comes_back_whole(tmp_path, text):
    files = {"cards": schema.LabFile("cards.py", text)}
    Store(submissions=[schema.Submission((), files)]).save(tmp_path / STORE_FILE)
    assert json.dumps(text) in (tmp_path / STORE_FILE).read_text("ascii")
    assert open_store(tmp_path).submissions[0].files["cards"].text == text


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / STORE_FILE).write_text('{"format": 3}\n')
    with pytest.raises(UsageError, match="A newer gamelabs"):
        open_store(tmp_path)


@pytest.fixture
def of_0_1(tmp_path):
    folder = shutil.copytree(TESTS / "classroom/graded-by-0.1", tmp_path / "released")
    students = json.loads((folder / "results/results.json").read_bytes())["students"]
    return folder, {student["id"]: student["score"] for student in students}


@pytest.mark.parametrize("update", [True, False])
def test_a_student_can_be_added_to_results_of_0_1(of_0_1, graded, tree, code, saved, update):
    folder, scores = of_0_1
    work = tree({"student-04/rpsls.py": code.right})
    points = saved(ADJUSTMENTS + "student-02,rpsls,1,")
    done = graded(work, folder / "results", update=update, adjustments=[points], seed=None)
    assert done.scores == scores | {"student-02": scores["student-02"] + 1, "student-04": 20}
    for words in "# &lt;five&gt; &amp; no more", "Shown in class", "the checks gave 0":
        assert words in done.pages["student-01"]
    assert "def rpsls(name)" in done.pages["student-03"]
    assert done.rows["student-01"]["remarks"] == "1 score set by the instructor."
    assert (done.results["seed"], done.results["students"][0]["version"]) == (0, "0.1.0")


@pytest.mark.parametrize("sheets", [[], ["overrides.csv"]])
def test_results_of_0_1_can_be_graded_again(of_0_1, graded, sheets):
    folder, scores = of_0_1
    (folder / "results/feedback.zip").write_bytes(b"mine")
    with (folder / "class/student-02/rpsls.py").open("a") as file:
        file.write("# changed\n")
    done = graded(folder / "class", folder / "results", overrides=[folder / s for s in sheets])
    assert done.scores == scores and (done.out / "feedback.zip").read_bytes() == b"mine"
    outdated = [user for user, row in done.rows.items() if "been made before" in row["remarks"]]
    assert outdated == ["student-02"]


@pytest.fixture
def of_0_2(instructor):
    """The frozen folder as `out`, and its scores."""
    shutil.copytree(TESTS / "frozen/0.2", ".", dirs_exist_ok=True)
    Path("graded").rename("out")
    return {"101": 13, "102": 7.1, "student-03": 8.1, "104": 13.5, "105": 13.05}


@pytest.mark.parametrize("prefix", [None, "", "my-"])
def test_results_of_0_2_keep_their_decisions_and_resubmissions(instructor, of_0_2, prefix):
    """Its sheets are left out, given again, or given under other names."""
    kinds = ["teams", "extensions", "overrides", "adjustments"] if prefix is not None else []
    flags = [f"--{kind}={Path(f'{kind}.csv').rename(f'{prefix}{kind}.csv')}" for kind in kinds]
    for more in flags, []:
        assert instructor.grade("download", "--course=course", *more) == of_0_2
        assert (
            "Scores that changed" not in instructor.said and "New students" not in instructor.said
        )
        assert instructor.said.count(" row)") + instructor.said.count(" rows)") == 4
    assert (
        instructor.grade(
            "download", "--course=course", f"--drop-sheet={prefix or ''}extensions.csv"
        )["104"]
        < 13.5
    )


def test_an_undated_resubmission_of_0_2_outlasts_the_first_download(instructor, of_0_2):
    wrong = next(Path("download").glob("104*/dice.py")).read_text("utf-8")
    instructor.put({"student-05/dice.py": wrong})
    assert instructor.grade("class", "--course=course") == of_0_2
    assert instructor.grade("class", "--course=course", "--update")["105"] < of_0_2["105"]


@pytest.fixture
def restore(instructor):
    return lambda name: shutil.copytree(
        TESTS / "frozen/0.2-classes" / name, ".", dirs_exist_ok=True
    )


def test_a_canvas_class_of_0_2(instructor, restore):
    restore("canvas")
    upload = Path("out/upload.csv").read_bytes()
    for flags in [], ["--update"], ["--teams=pairs.csv", "--adjustments=style (1).csv"]:
        assert instructor.grade("class", *flags) == {"101": 9, "102": 9, "103": 0}
        assert Path("out/upload.csv").read_bytes() == upload
        assert "reworded" not in instructor.said
    assert "pairs.csv (teams, 2 rows); style.csv (adjustments, 1 row)." in instructor.said
    moved = instructor.sheet("teams", "pairs.csv", "Red,102", "Red,103")
    assert instructor.grade("class", moved) == {"101": 10, "102": 0, "103": 0}
    instructor.put({"student01_101_5009_twice-2.py": instructor.wrong + "# Newest"})
    assert instructor.grade()["101"] == 0


def test_a_moodle_class_of_0_2(instructor, restore):
    restore("moodle")
    assert instructor.grade() == {"1": 10, "2": 0, "3": 0}
    assert "This is a draft" in instructor.doubts("1") and "teams.csv" not in instructor.said
    text = Path("worksheet.csv").read_text().replace("02,Submitted,Blue", "02,Submitted,Red")
    text = text.replace("Draft (not submitted)", "Submitted").replace("23 Oct", "26 Oct")
    instructor.put({"worksheet.csv": text}, ".")
    assert instructor.grade("class", "--gradebook=worksheet.csv") == {"1": 8, "2": 8, "3": 0}


def test_a_file_that_0_2_passed_over_is_not_taken_for_a_new_one(instructor, restore):
    restore("folders")
    for path in Path("class").glob("*/*.py"):
        path.touch()
    assert list(instructor.grade().values()) == [10, 10, 0]
    assert list(instructor.grade("class", "--drop-sheet=teams.csv").values()) == [10, 0, 0]
