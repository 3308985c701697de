"""A class in, results out."""

from pathlib import Path

import pytest

from gamelabs.classroom.grades import page_path
from gamelabs.classroom.schema import Person
from gamelabs.errors import UsageError

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def moodle(tmp_path_factory, zipped, code, graded):
    folder = tmp_path_factory.mktemp("moodle")
    work = {
        ("Student 01", "rpsls.py"): code.right,
        ("学生 #02", "rpsls.py"): code.wrong + f"# </pre>{MARKUP}\x1b[2J\n",
        (f"={MARKUP}", "rpsls.py"): "def rpsls(name)\n",
        ("Student 04", "report.pdf"): "%PDF",
        ("Student 04", "work.zip"): "PK",
    }
    files = {
        f"{name}_70{n}_assignsubmission_file/{file}": content
        for n, ((name, file), content) in enumerate(work.items(), 1)
    }
    (folder / "class.zip").write_bytes(zipped(files | {"rubric.txt": ""}))
    rows = "".join(f"Participant 70{n},Student 0{n},,50.00\n" for n in (2, 1, 4, 9))
    (folder / "sheet.csv").write_bytes(f"Identifier,Full name,Grade,Maximum grade\n{rows}".encode())
    overrides = f"student,exercise,score,reason\n704,rpsls,7.5,Seen on paper {MARKUP}\n"
    (folder / "overrides.csv").write_bytes(overrides.encode())
    flags = {"gradebook": folder / "sheet.csv", "overrides": [folder / "overrides.csv"]}
    return graded(folder / "class.zip", folder / "out", labs=["rpsls"], **flags)


def test_everyone_has_a_row(moodle):
    totals = {user: row["total"] for user, row in moodle.rows.items()}
    assert totals == {"701": "20", "702": "16", "703": "0", "704": "7.5", "705": "0"}
    assert (moodle.status, moodle.results["strays"]) == (0, ["rubric.txt"])
    assert list(moodle.rows["701"]) == ["student", "id", "rpsls", "total", "remarks"]
    assert moodle.rows["703"]["student"] == f"'={MARKUP}"
    assert "Python cannot run rpsls.py" in moodle.rows["703"]["remarks"]
    assert "report.pdf" in moodle.rows["704"]["remarks"]
    assert "damaged" in moodle.rows["705"]["remarks"]


def test_records_agree_with_the_grades(moodle):
    for student in moodle.results["students"]:
        exercises = student["labs"][0]["exercises"]
        assert student["score"] == float(moodle.rows[student["id"]]["total"])
        assert student["score"] == sum(exercise["score"] for exercise in exercises)


def test_the_gradebook_is_scaled(moodle):
    lines = (moodle.out / "gradebook.csv").read_text(encoding="utf-8").splitlines()
    assert [line.split(",")[2] for line in lines] == ["Grade", "40", "50", "18.75", ""]


def test_users_text_stays_text(moodle):
    pages = [page.read_text(encoding="utf-8") for page in moodle.out.rglob("*.html")]
    assert not any("<img" in page or "\x1b" in page for page in pages)
    assert sum("&lt;img" in page for page in pages) == 4


def test_page_names_never_collide():
    students = [("A", "A"), ("a", "a"), ("a", "1"), ("a-1", "a-1"), ("a/", "a/"), ("nul", "nul")]
    paths = {page_path(Person(*student)).lower() for student in students}
    assert len(paths) == len(students)
    assert "feedback/nul.html" not in paths


def test_the_examples_give_one_result_with_any_number_of_jobs(tmp_path, graded, snapshot, capsys):
    flags = {"overrides": [EXAMPLES / "overrides.csv"]}
    one, two = (graded(EXAMPLES / "class", tmp_path / f"{n}", jobs=n, **flags) for n in (1, 2))
    assert snapshot(one.out) == snapshot(two.out)
    assert [one.rows[f"student-{n}"]["total"] for n in ("01", "09", "12")] == ["50", "16", "0"]
    assert (
        "12 students (a folder or zip each) on rpsls, cards, out of 50" in capsys.readouterr().out
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"gradebook": Path("sheet.csv")}, "needs --lab"),
        ({"column": "Lab 1"}, "needs --gradebook"),
        ({"labs": ["chess"]}, "chess"),
        ({"labs": ["rpsls"], "overrides": [Path("absent.csv")]}, "absent.csv"),
        ({}, "No lab was found"),
    ],
)
def test_bad_input_writes_nothing(tree, tmp_path, graded, flags, message):
    with pytest.raises(UsageError, match=message):
        graded(tree({"student-01/report.pdf": ""}), tmp_path / "out", **flags)
    assert not (tmp_path / "out").exists()


def test_a_page_has_one_trace_and_the_record_none(tree, tmp_path, code, graded):
    wrong = f"def name_to_number(name):\n    tag = {MARKUP!r}\n    return len(tag)\n"
    work = {"ada/rpsls.py": code.wrong + wrong, "ada/cards.py": "def index_of(a, b): return 9"}
    done = graded(tree(work | {"bob/rpsls.py": code.right}), tmp_path / "out")
    ada, bob = ((done.out / f"feedback/{name}.html").read_text("utf-8") for name in ("ada", "bob"))
    assert (ada.count("step by step"), bob.count("step by step")) == (1, 0)
    assert "tag = &#34;&lt;img" in ada and MARKUP not in ada
    assert "steps" not in str(done.results)
