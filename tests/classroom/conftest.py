import contextlib
import csv
import io
import json
import os
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamelabs.classroom.checking import whole_class
from gamelabs.classroom.options import GradeOptions
from gamelabs.classroom.plan import make_plan
from gamelabs.cli import main
from gamelabs.cli.grade import grade
from gamelabs.course.course import Course, installed_course
from gamelabs.course.settings import LabSettings, Settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def code():
    """Lab files. `wrong` loses the 4 points of `computer_choice`, and no others."""
    right = (ROOT / "solutions/rpsls.py").read_text(encoding="utf-8")
    return SimpleNamespace(
        right=right,
        wrong=right.replace("randint(1, 5)", "randrange(1, 5)"),
        stub=(ROOT / "labs/rpsls.py").read_text(encoding="utf-8"),
        cards=(ROOT / "solutions/cards.py").read_text(encoding="utf-8"),
    )


@pytest.fixture(scope="session")
def zipped():
    """Makes the bytes of a zip from names and contents."""

    def make(files, compression=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", compression) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return make


@pytest.fixture(scope="session")
def tarred():
    """Makes the bytes of a tar from names and contents."""

    def make(files, compression="gz"):
        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
            for name, content in files.items():
                info = tarfile.TarInfo(name) if isinstance(name, str) else name
                raw = content.encode() if isinstance(content, str) else content
                info.size = len(raw)
                archive.addfile(info, io.BytesIO(raw))
        return data.getvalue()

    return make


@pytest.fixture(scope="session")
def notebook():
    """Makes a notebook: a cell of prose, and then these code cells, each with this output."""

    def make(*cells, output=""):
        code = [
            {"cell_type": "code", "source": cell.splitlines(True), "outputs": [{"text": output}]}
            for cell in cells
        ]
        prose = {"cell_type": "markdown", "source": "My lab, which isn't Python"}
        return json.dumps({"cells": [prose, *code], "nbformat": 4}, indent=1)

    return make


@pytest.fixture
def tree(tmp_path):
    """Makes a folder from names and contents. A name that ends in "/" is an empty folder."""

    def make(files, name="class"):
        for path, content in files.items():
            file = tmp_path / name / path
            (file if path.endswith("/") else file.parent).mkdir(parents=True, exist_ok=True)
            if not path.endswith("/"):
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return make


@pytest.fixture(scope="session")
def graded():
    """Grades a class, and reads the results."""

    def run(source, out, course=None, **flags):
        status = grade(
            course or installed_course(),
            source,
            out,
            **{"jobs": 1, "unconfined": os.name == "nt", "seed": 0, **flags},
        )
        text = (out / "grades.csv").read_text(encoding="utf-8-sig")
        results = json.loads((out / "results.json").read_bytes())
        return SimpleNamespace(
            status=status,
            out=out,
            rows={row["id"]: row for row in csv.DictReader(io.StringIO(text))},
            results=results,
            scores={student["id"]: student["score"] for student in results["students"]},
            pages={s["id"]: (out / s["feedback"]).read_text("utf-8") for s in results["students"]},
        )

    return run


@pytest.fixture(scope="session")
def snapshot():
    """Reads every file in a folder."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.fixture
def saved(tmp_path):
    """Saves a sheet."""

    def save(text, encoding="utf-8", name="sheet.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def plan(tree, tmp_path, in_use):
    """Reads a class and its sheets as `grade` does, but grades nobody."""

    def read(files, **flags):
        options = GradeOptions(**{"labs": ["rpsls"], **flags})
        found = make_plan(in_use.course, tree(files), tmp_path / "out", options)
        found.students = {student.person.id: student for student in found.work}
        return found

    return read


@pytest.fixture
def in_use():
    """Holds the course that `plan` reads a class for."""
    return SimpleNamespace(course=installed_course())


@pytest.fixture
def policy(in_use):
    """Has the course take 10% a day off rpsls, by default from 24 October 2026, 23:59 in Berlin."""

    def use(due="2026-10-24T23:59:00+02:00", timezone="Europe/Berlin", grace=15):
        settings = Settings("", timezone, "", 10, grace, labs={"rpsls": LabSettings(due)})
        in_use.course = Course(ROOT, settings, ROOT, is_chosen=True)
        return in_use.course

    return use


SMALL_COURSE = {
    "labs/twice.py": "def twice(n):\n    raise NotImplementedError\n",
    "labs/half.py": "def half(n):\n    raise NotImplementedError\n",
    "tests/suites/test_twice.py": "from twice import twice\ndef test_it(): assert twice(3) == 6\n",
    "tests/suites/test_half.py": "from half import half\ndef test_it(): assert half(6) == 3\n",
    "course.toml": """
timezone = "Europe/Berlin"
[late]
percent_per_day = 10
[labs.half]
points = { half = 10 }
[labs.twice]
due = 2026-10-24T23:59:00
points = { twice = 10 }
""",
}
HEADERS = {
    "teams": "team,student",
    "extensions": "student,lab,due",
    "overrides": "student,exercise,score,reason",
    "adjustments": "student,lab,points,comment,line,criterion",
}


class Instructor:
    """Runs `gamelabs grade` again and again into `out`, on two labs of 10 points each."""

    right = "def twice(n):\n    return 2 * n\n"
    wrong = "def twice(n):\n    return n\n"
    stub = SMALL_COURSE["labs/twice.py"]
    half = "def half(n):\n    return n // 2\n"

    def __init__(self, tree, capsys):
        self.put, self._capsys, self.checked = tree, capsys, []
        tree(SMALL_COURSE, ".")

    def grade(self, source="class", *flags, status=0):
        """Returns the scores. `said` and `students` have the rest."""
        self.checked.clear()
        code = main(["grade", source, "--out", "out", "--seed", "0", *flags])
        self.said = "".join(self._capsys.readouterr())
        assert code == status, self.said
        results = json.loads(Path("out/results.json").read_bytes())
        self.students = {student["id"]: student for student in results["students"]}
        return {user: student["score"] for user, student in self.students.items()}

    def sheet(self, kind, name, *rows):
        """Saves a sheet, and returns the flag that gives it."""
        self.put({name: "\n".join([HEADERS[kind], *rows])}, ".")
        return f"--{kind}={name}"

    def page(self, user):
        return Path("out", self.students[user]["feedback"]).read_text("utf-8")

    def doubts(self, user):
        return " ".join(each["text"] for each in self.students[user]["remarks"] if each["doubt"])


@pytest.fixture
def instructor(tree, tmp_path, capsys, monkeypatch):
    """To be quick, no worker is started: this process runs the checks, confined as ever."""

    class OneWorker(contextlib.ExitStack):
        def __init__(self, open_worker, size):
            super().__init__()
            self.check = self.enter_context(open_worker(0)) if size else None

        def map(self, jobs, failed):
            instructor.checked += jobs
            return map(self.check, jobs)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(whole_class, "Pool", OneWorker)
    instructor = Instructor(tree, capsys)
    return instructor
