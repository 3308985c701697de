"""What people are told beside a score, on the pages and on Gradescope."""

import json
import platform
from contextlib import nullcontext

import pytest

from gamelabs import engine
from gamelabs.classroom.checking.worker import open_worker
from gamelabs.classroom.grades import work_out_grade
from gamelabs.classroom.intake.download import read_download
from gamelabs.classroom.newest_work import choose_work
from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.reports.pages import feedback_page
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Person
from gamelabs.course.contents import whole_course
from gamelabs.course.course import installed_course
from gamelabs.explain.lab import ExplainedLab
from gamelabs.publish import autograder
from gamelabs.results import ExerciseResult, Feedback, LabResult

course = installed_course()

RUN = RunSettings(installed_course(), ["rpsls"], ["Lab 1"], 20, 0, "hash")
EXERCISES = ["name_to_number", "number_to_name", "computer_choice", "rpsls"]


@pytest.fixture(scope="module")
def check():
    with open_worker(RUN, 0) as check:
        yield check


@pytest.fixture
def mark(check, tree):
    def run(files, name="class"):
        folder = tree({f"student-01/{path}": text for path, text in files.items()}, name)
        submissions, _ = read_download(course, folder)
        student = Student(Person("student-01", "student-01"), own_work=submissions)
        student.partners.append(student)
        work = choose_work(student, RUN)
        return work_out_grade(RUN, None, student, work, check(work.findings.files))

    return run


def test_no_zero_without_a_word_on_what_was_handed_in(mark, code, zipped, notebook):
    failing = "".join(f"def {name}(*args):\n    return []\n" for name in EXERCISES)
    cases = [
        ({"rpsls.py": ""}, "rpsls.py is empty", True),
        ({"rpsls.py": "# To do\n"}, "rpsls.py is empty of code", True),
        ({"rpsls.ipynb": notebook()}, "rpsls.ipynb is empty", True),
        ({"rpsls.py": code.stub}, "rpsls.py is the untouched stub", True),
        ({"rpsls.py": code.stub, "work.pdf": "%PDF"}, "not graded: work.pdf", True),
        ({"rpsls.py": code.stub + "x = 1\n"}, "is started in rpsls.py", True),
        ({"rpsls.py": failing}, "earns a point in rpsls.py", False),
        ({"work.rar": "Rar!"}, "not a zip or tar", True),
        ({"work.zip": zipped({})}, "not graded: work.zip", True),
        ({"cards.py": code.cards}, "not graded: cards.py", True),
        ({"README.md": ""}, "not graded: README.md", True),
        ({".git/HEAD": ""}, "No file was handed in", True),
    ]
    for number, (files, words, doubt) in enumerate(cases):
        row = mark(files, str(number))
        said = " ".join(remark.text for remark in row.remarks)
        assert (row.total, any(remark.doubt for remark in row.remarks)) == (0, doubt), said
        assert words in said
        assert all(name in said for name in files if name[0] != ".")


def test_right_work_needs_no_remark(mark, code):
    row = mark({"rpsls.py": code.right, "report.pdf": "%PDF"})
    assert (row.total, row.remarks) == (20, [])


def test_a_notebooks_lines_are_told_by_cell(mark, code, notebook):
    last = "# Second try\ndef computer_choice():\n    return 1 / 0\n"
    marked = mark({"rpsls.ipynb": notebook(code.right, last)})
    (lab,) = marked.labs
    assert lab.score == 16
    assert f"line {lab.exercises[2].line} is line 3 of cell 3" in lab.notes[-1]


@pytest.fixture
def gives(monkeypatch):
    """Has the engine give a lab that keeps points, with these errors and doubts."""

    def give(**about):
        def graded(suite, source, filename, modules, **_):
            wrong = {"message": "It returned 7.", "hint": "Count again.", "line": 3}
            exercises = [
                ExerciseResult(name="first", status="passed", score=4, max_score=4),
                ExerciseResult(name="second", status="failed", score=1, max_score=4, **wrong),
            ]
            result = LabResult(name=suite.name, exercises=exercises, notes=[*modules], **about)
            return nullcontext(ExplainedLab(result, {}))

        monkeypatch.setattr(engine, "graded", graded)

    return give


@pytest.fixture
def on_gradescope(tree):
    def run(files):
        root = tree({"results/": ""} | {f"submission/{n}": t for n, t in files.items()}, "root")
        packed = {f"course/{name}": data for name, data in whole_course(course, RUN.labs).items()}
        tree(packed | {autograder.SEED: "0"}, "root/source")
        autograder.run(root, RUN.labs)
        return json.loads((root / "results/results.json").read_bytes())

    return run


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_errors_come_first_and_then_the_exercises(gives, mark, on_gradescope):
    errors = [Feedback(message=f"Fault {n}.", hint=f"Mend {n}.", line=n) for n in (1, 2)]
    gives(errors=errors)
    files = {"rpsls.py": "a\nb\nc\n"}
    marked, results = mark(files), on_gradescope(files)
    assert (marked.total, [remark.doubt for remark in marked.remarks]) == (5, [True])
    parts = ["Mend 1.", 'href="#rpsls-1"', "Fault 2.", "Mend 2.", "<code>first", "Count again."]
    assert in_order(
        feedback_page(RUN, marked), *parts, 'id="rpsls-2" title="error"', 'title="second"'
    )
    assert results["output"].startswith("rpsls.py:1\nFault 1.\nHint: Mend 1.\n\nrpsls.py:2\n")
    assert (results["score"], results["extra_data"]["worth_a_look"]) == (5, True)
    assert "Count again." in results["tests"][1]["output"]


def test_a_doubt_is_worth_a_look(gives, mark, on_gradescope):
    gives(doubts=["A time limit decided this."])
    (remark,) = mark({"rpsls.py": "a"}).remarks
    assert (remark.text, remark.doubt) == ("rpsls.py: A time limit decided this.", True)
    assert remark.text in on_gradescope({"rpsls.py": "a"})["output"]


def test_modules_reach_the_engine_and_the_page(gives, mark, on_gradescope):
    gives()
    files = {"rpsls.py": "import names", "names.py": "ORDER = '<five>'"}
    marked = mark(files)
    assert marked.labs[0].notes == ["names.py"]
    assert in_order(feedback_page(RUN, marked), "Your module: names.py", "&lt;five&gt;")
    assert "Note on rpsls.py, names.py" in on_gradescope(files)["output"]


def test_results_name_the_python(tree, tmp_path, graded, code):
    done = graded(tree({"student-01/rpsls.py": code.right}), tmp_path / "out")
    version = ".".join(platform.python_version_tuple())
    assert (done.results["format"], done.results["python"]) == (1, version)
    assert done.results["students"][0]["python"] == version
    assert f"with Python {version}." in (done.out / "index.html").read_text(encoding="utf-8")
