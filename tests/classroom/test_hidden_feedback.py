"""Students get the descriptions and points of hidden checks, and the instructor gets everything."""

import zipfile
from pathlib import Path

import pytest

from gamelabs.cli import main

SECRET = "918273"
HIDDEN = f'''
from twice import twice

def test_large():
    """A large number is doubled."""
    assert twice({SECRET}) == 2 * {SECRET}

def test_secret():
    """So is the next."""
    assert twice({SECRET} + 1) == 2 * {SECRET} + 2
'''
COURSE = {
    "course.toml": "[labs.twice]",
    "labs/twice.py": '"""Twice."""',
    "tests/suites/test_twice.py": "import twice\ndef test_two(): assert twice.twice(2) == 4",
    "tests/hidden/test_twice.py": HIDDEN,
}
# Each passes the check that students have, and tries to have a hidden input told to its author.
TRICKS = ["return 0", "print(n)", "raise ValueError(n)", "import winsound", "while n: n += 1"]
PROGRAMS = [f"def twice(n):\n    if n == 2: return 4\n    {trick}\n" for trick in TRICKS]
DOWNLOADS = {
    "Canvas": "student_10{0}_500{0}_twice.py",
    "Brightspace": "10{0}-900 - Student {0} - Oct 24, 2026 900 PM/twice.py",
    "Blackboard": "Lab_student-0{0}_attempt_2026-03-02-13-15-00_twice.py",
}
BLACKBOARD = "Last Name,First Name,Username,Lab [Total Pts: 3 Score] |1,Feedback to Learner\n"
BLACKBOARD += "".join(f"Student,{n},student-0{n},,\n" for n in range(len(PROGRAMS)))


@pytest.fixture
def grade(tree, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tree(COURSE, "cs")

    def run(flags="", code=0):
        command = f"grade class --course cs --lab twice --out out --jobs 1 {flags}"
        assert main(command.split()) == code
        return capsys.readouterr().out

    return run


def for_students():
    """The text of all that is made for students, by file."""
    paths = [*Path("out/feedback").iterdir(), *Path("out").glob("upload*.csv")]
    texts = {path.name: path.read_text("utf-8") for path in paths}
    for path in Path("out").glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            texts[path.name] = "".join(archive.read(name).decode() for name in archive.namelist())
    return texts


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_no_form_of_feedback_has_more_until_it_is_asked_for(grade, tree, saved, platform):
    tree({DOWNLOADS[platform].format(n): text for n, text in enumerate(PROGRAMS)})
    book = f"--gradebook {saved(BLACKBOARD).name}" if platform == "Blackboard" else ""
    grade(f"{book} --seed 1")
    grade(f"{book} --update --seed 2")
    texts = for_students()
    assert len(texts) == len(PROGRAMS) + 2
    for text in texts.values():
        assert "0 of 1: A large number is doubled." in text
        assert not [words for words in (SECRET, "time limit", "Hint", "--seed") if words in text]
    for name in "index.html", "results.json":
        text = Path("out", name).read_text("utf-8")
        assert all(words in text for words in (SECRET, "918274", "lost points to a time limit"))

    assert "work of 5 students has not changed" in grade(f"{book} --show-hidden")
    assert all(SECRET in text for text in for_students().values())


def test_a_fault_in_a_hidden_check_is_not_quoted(grade, tree):
    tree({"tests/hidden/test_twice.py": f"def test_it(): raise KeyError({SECRET})"}, "cs")
    tree({"student-01/twice.py": PROGRAMS[0]})
    assert SECRET in grade("--seed 1", code=2)
    (page,) = for_students().values()
    assert "Not graded" in page and SECRET not in page
