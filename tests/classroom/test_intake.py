"""Each file of a download goes to the right student."""

import random
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamelabs.classroom.intake import archives
from gamelabs.classroom.intake import download as download_module
from gamelabs.classroom.intake.download import read_download
from gamelabs.classroom.newest_work import newest_submission
from gamelabs.classroom.schema import Person
from gamelabs.course.course import course_at
from gamelabs.errors import UsageError

# None of its labs is in these downloads, so that every file is among the `other_files`.
OTHER_COURSE = course_at(Path(__file__).parents[1] / "frozen" / "0.2" / "course")


@pytest.fixture(params=["folder", "zip", "tar"])
def sort(request, tree, zipped, tarred, tmp_path):
    def run(files, roster=()):
        files = files if isinstance(files, dict) else dict.fromkeys(files, "")
        source = tmp_path / f"download.{request.param}"
        source.write_bytes((tarred if request.param == "tar" else zipped)(files))
        known = [Person(user, user) for user in roster]
        return read(tree(files) if request.param == "folder" else source, known)

    return run


def read(source, known=()):
    submissions, strays = read_download(OTHER_COURSE, source, known)
    return SimpleNamespace(submissions=submissions, strays=strays)


def who(download):
    return [each.people[0].key for each in download.submissions]


def names_in(download):
    return [name for name, _ in who(download)]


@pytest.mark.parametrize(
    ("name", "student", "user"),
    [
        ("student01_101_5001_cards.py", "student01", "101"),
        ("student_01_101_5001_cards.py", "student_01", "101"),
        ("student_12_101_5001_cards.py", "student_12", "101"),
        ("student_2024_LATE_101_5001_cards.py", "student_2024", "101"),
        ("student01_late_101_5001_cards.py", "student01", "101"),
        ("学生01_101_5001_cards.py", "学生01", "101"),
        ("LATE_anon_x7Kp2_5001_cards.py", "anon_x7Kp2", "x7Kp2"),
        ("Student 01_731_assignsubmission_file/cards.py", "Student 01", "731"),
        ("Student_01 + é_731_assignsubmission_file_/cards.py", "Student_01 + é", "731"),
        ("Студент 01_731_assignsubmission_file_cards.py", "Студент 01", "731"),
        (". Student-01_731_assignsubmission_file/cards.py", ". Student-01", "731"),
        ("Lab_2_student01_attempt_2026-03-02-13-15-00_cards.py", "student01", "student01"),
        ("101-900 - Student - 01 - Mar 2, 2026 115 PM/cards.py", "Student - 01", "101"),
        ("101-900 - Student-01 - Mar 2, 2026 1115 AM - cards.py", "Student-01", "101"),
        ("101-900 - Student-01 - 2 March, 2026 1315 - cards.py", "Student-01", "101"),
        ("student-01/cards.py", "student-01", "student-01"),
    ],
)
def test_names(sort, name, student, user):
    download = sort([name])
    assert who(download) == [(student, user)]
    assert download.submissions[0].other_files == ["cards.py"]
    assert ("late" in name.lower()) == ("late" in str(download.submissions[0].remarks))


def test_canvas_file_names_that_start_with_numbers(sort):
    (student,) = sort(["student01_101_5001_20260302_cards.py"]).submissions
    assert (student.people[0].id, student.remarks[0].doubt) == ("101", True)


def test_the_roster_settles_an_ambiguous_canvas_name(sort):
    (student,) = sort(["student_2026_101_5001_cards.py"], roster={"101"}).submissions
    assert (*student.people[0].key, student.remarks) == ("student_2026", "101", [])


def test_namesakes_and_text_entries_get_rows(sort):
    names = [
        "student01_101_5001_cards.py",
        "student01_102_5002_cards.py",
        "student02_103_text.html",
    ]
    assert who(sort(names)) == [("student01", "101"), ("student01", "102"), ("student02", "103")]


def test_blackboard_receipts_tell_usernames(sort):
    files = {}
    for n in "01", "02":
        stem = f"Lab_2_student_{n}_attempt_2026-03-02-13-15-00"
        files |= {f"{stem}.txt": f"Name: Student {n} (student_{n})\r\n", f"{stem}_cards.py": ""}
    download = sort(files)
    assert who(download) == [("Student 01", "student_01"), ("Student 02", "student_02")]
    assert download.submissions[0].other_files == ["cards.py"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Mar 2, 2026 115 PM", "Mar 2, 2026 1005 PM"),
        ("Mar 2, 2026 1215 AM", "Mar 2, 2026 115 AM"),
        ("Mar 2, 2026 1215 PM", "Mar 2, 2026 115 PM"),
        ("Mar 9, 2026 115 PM", "Mar 10, 2026 115 PM"),
        ("Mar 31, 2026 115 PM", "Apr 1, 2026 115 PM"),
        ("Dec 31, 2025 115 PM", "Jan 1, 2026 115 PM"),
    ],
)
def test_brightspace_dates(sort, earlier, later):
    stem = "101-900 - Student 01 - "
    download = sort([f"{stem}{earlier}/a.py", f"{stem}{later}/b.py", "index.html"])
    for attempts in download.submissions, download.submissions[::-1]:
        assert newest_submission(OTHER_COURSE, attempts, "cards").other_files == ["b.py"]
    assert download.strays == []


def test_nobody_vanishes_and_strays_are_listed(sort):
    names = ["student-01/", "student-02/.git/HEAD", "student-03.zip", "student-04.tar.gz"]
    download = sort([*names, "cards.py", "notes_2026_03_a.txt", ".DS_Store", "__MACOSX/._a.zip"])
    assert names_in(download) == [f"student-0{n}" for n in range(1, 5)]
    assert download.strays == ["cards.py", "notes_2026_03_a.txt"]


def test_a_folder_added_to_a_download_is_a_student(sort):
    download = sort(["student01_101_5001_cards.py", "student-02/cards.py"])
    assert who(download) == [("student-02", "student-02"), ("student01", "101")]


@pytest.mark.parametrize("wrapper", ["week 2/", "term/week 2/"])
def test_a_wrapping_folder_is_not_a_student(sort, wrapper):
    download = sort([f"{wrapper}student-01/cards.py", f"{wrapper}student-02/cards.py", "list.csv"])
    assert names_in(download) == ["student-01", "student-02"]


def test_a_download_alone_in_a_folder(sort, zipped):
    download = sort({"submissions.zip": zipped({"student01_101_5001_cards.py": ""})})
    assert who(download) == [("student01", "101")]


def test_the_folders_of_a_lone_student_are_not_students(sort):
    download = sort(["student-01/labs/cards.py", "student-01/tests/a.py", "student-01/vendor/a.py"])
    assert who(download) == [("student-01", "student-01")]


def test_folders_named_after_labs_are_not_students(sort):
    download = sort(["student-01/dice/dice.py", "student-01/Greet/greet.py"])
    assert who(download) == [("student-01", "student-01")]


def test_paths_that_lead_out_belong_to_nobody(tmp_path, zipped):
    source = tmp_path / "class.zip"
    source.write_bytes(zipped({"../cards.py": "", "student-01\\cards.py": ""}))
    download = read(source)
    assert download.strays == ["../cards.py"]
    assert download.submissions[0].other_files == ["cards.py"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent", "no folder"),
        ("cards.py", "is a single program"),
        ("notes.pdf", "not a zip"),
        ("", "No students"),
    ],
)
def test_unusable_sources(tree, name, message):
    with pytest.raises(UsageError, match=message):
        read(tree({"cards.py": "", "notes.pdf": "%PDF"}, "class") / name)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp932", ["十川", "十河", "山田"]), ("cp437", ["Grün", "Weiß"]), ("utf-8", ["é", "学生"])],
)
def test_names_that_a_zip_does_not_mark_as_unicode(tmp_path, zipped, encoding, names):
    raw = {letter * len(n.encode(encoding)): n for letter, n in zip("QXZ", names, strict=False)}
    data = zipped({f"{stand_in}/cards.py": "" for stand_in in raw})
    for stand_in, name in raw.items():
        data = data.replace(f"{stand_in}/".encode(), f"{name}/".encode(encoding))
    (tmp_path / "class.zip").write_bytes(data)
    assert sorted(names_in(read(tmp_path / "class.zip"))) == sorted(names)


def test_a_dot_hides_no_student(sort):
    hidden = [".github/ci.yml", ".venv/lib/a.py", ".ipynb_checkpoints/a.ipynb"]
    download = sort([".student-01/cards.py", "student-02/cards.py", *hidden])
    assert (names_in(download), download.strays) == (
        [".student-01", "student-02"],
        [],
    )


def test_a_download_in_a_folder_is_not_held_to_one_students_limit(sort, zipped, monkeypatch):
    for module in archives, download_module:
        monkeypatch.setattr(module, "ARCHIVE_BYTES", 1000)
    inner = zipped({f"student-{n:02}/cards.py": random.Random(n).randbytes(99) for n in range(20)})
    assert len(sort({"submissions.zip": inner}).submissions) == 20
