"""A later run adds to the store: the newest real work counts, and nobody is lost."""

import shutil
import zipfile
from pathlib import Path

import pytest

from gamelabs.cli import main

WORKSHEET = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission)\n"
CANVAS = "Student,ID,SIS Login ID,Section,Lab (5)\nPoints Possible,,,,20\n" + "".join(
    f"Student 0{n},10{n},student-0{n},A,\n" for n in (1, 2, 3)
)


def brightspace(day, number=1, lab="twice"):
    return f"{number}-900 - Student {number} - Oct {day}, 2026 900 AM/{lab}.py"


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/twice.py"


@pytest.fixture
def worksheet(saved):
    """Saves Moodle's worksheet from rows of a number, a group and a day, and gives its flags."""

    def save(*rows, status=""):
        text = WORKSHEET
        for n, group, day in rows:
            time = f"{day} Oct 2026 09:00" if day else "-"
            text += f"Participant {n},Student {n},{status},{group},,10,{time}\n"
        return "--lab=twice", f"--gradebook={saved(text).name}"

    return save


def test_the_same_run_again_changes_no_byte_and_runs_nothing(instructor, snapshot):
    instructor.put({"student-01/twice.py": instructor.right, "student-02/twice.py": ""})
    sheet = instructor.sheet("adjustments", "style.csv", "student-01,twice,-1,Long,2")
    instructor.grade("class", sheet)
    before = snapshot(Path("out"))
    for flags in [sheet], []:
        instructor.grade("class", *flags)
        assert (snapshot(Path("out")), instructor.checked) == (before, [])
    for flag in "--fresh", "--seed=1":
        instructor.grade("class", flag)
        assert len(instructor.checked) == 2


@pytest.mark.parametrize("flags", [[], ["--update"]])
def test_the_newest_real_work_counts_in_whatever_order_it_comes(instructor, flags):
    right, wrong = instructor.right, instructor.wrong
    instructor.put({brightspace(23): right, brightspace(23, 2): wrong})
    instructor.grade()
    steps = [
        ({brightspace(20): wrong}, 10, "does not count, as it is older"),
        ({brightspace(27): instructor.stub}, 10, "Worth a look: Student 1"),
        ({brightspace(27): ""}, 10, "Worth a look: Student 1"),
        ({brightspace(28): right}, 10, "Keeping 1 other"),
        ({brightspace(26): right + "# Neater\n"}, 10, "does not count"),
        (
            {brightspace(29): right + "# Neatest\n"},
            5,
            "(10 to 5): a different file for twice, lateness -5",
        ),
        ({brightspace(30): right}, 10, "(5 to 10)"),
    ]
    for number, (files, score, words) in enumerate(steps):
        instructor.put(files, f"later-{number}")
        assert instructor.grade(f"later-{number}", *flags) == {"1": score, "2": 0}, number
        assert words in instructor.said, number


def test_each_lab_has_its_own_newest_attempt_and_time(instructor):
    instructor.put(
        {brightspace(23): instructor.right, brightspace(28, lab="half"): instructor.half}
    )
    assert instructor.grade() == {"1": 20}
    assert not instructor.doubts("1")


@pytest.mark.parametrize("flags", [[], ["--update"]])
@pytest.mark.parametrize("name", ["student-01/twice.py", "student_101_500{}_twice.py"])
def test_a_resubmission_is_not_lost_to_the_first_download(instructor, name, flags):
    instructor.put({name.format(1): instructor.wrong})
    instructor.put({name.format(2): instructor.right}, "again")
    instructor.grade()
    instructor.grade("again", "--update")
    shutil.copytree("class", "moved")
    for source in "class", "moved":
        assert list(instructor.grade(source, *flags).values()) == [10]
        assert "The work in this run does not count" in instructor.said


def test_a_file_that_is_edited_in_place_and_put_back_counts_as_it_stands(instructor):
    for text, score in (instructor.wrong, 0), (instructor.right, 10), (instructor.wrong, 0):
        instructor.put({brightspace(23): text})
        assert instructor.grade() == {"1": score}


@pytest.mark.parametrize(
    "name",
    ["student-01.py", "101.py.txt", "Student 01/twice.py", "101.zip", "a_101_5009_twice.py"],
)
def test_one_students_file_folder_or_zip_updates_their_team(instructor, saved, zipped, name):
    instructor.put({f"s{n}_10{n}_500{n}_twice.py": instructor.wrong for n in (1, 3)})
    teams = instructor.sheet("teams", "teams.csv", "Red,101", "Red,102")
    instructor.grade("class", "--lab=twice", f"--gradebook={saved(CANVAS)}", teams)
    is_zip = name.endswith(".zip")
    instructor.put({name: zipped({"a.py": instructor.right}) if is_zip else instructor.right}, ".")
    assert instructor.grade(name.partition("/")[0], "--update") == {"101": 10, "102": 10, "103": 0}
    whole, changed = (Path(f"out/upload{x}.csv").read_text().splitlines() for x in ("", "-update"))
    assert changed == whole[:3] and whole[1].endswith(",20")


def test_only_an_update_leaves_others_with_their_earlier_checks(instructor):
    instructor.put({f"student-0{n}/twice.py": instructor.wrong for n in (1, 2)})
    instructor.put({"student-02/twice.py": instructor.wrong}, "one")
    instructor.grade()
    suite = "from twice import twice\ndef test_it(): assert twice(0) == 0\n"
    instructor.put({"tests/suites/test_twice.py": suite}, ".")
    for _ in range(2):
        assert instructor.grade("one", "--update") == {"student-01": 0, "student-02": 10}
        assert "from earlier checks or an earlier seed: student-01." in instructor.said
    assert instructor.grade("one") == {"student-01": 10, "student-02": 10}
    assert "student-01 (0 to 10): checked again, checks +10" in instructor.said


def test_an_update_after_the_points_have_changed_checks_everyone(instructor):
    instructor.put({f"student-0{n}/twice.py": f"{instructor.right}# {n}" for n in (1, 2)})
    instructor.grade()
    settings = Path("course.toml").read_text().replace("twice = 10", "twice = 4")
    instructor.put({"course.toml": settings}, ".")
    assert instructor.grade("class/student-01", "--update") == {"student-01": 4, "student-02": 4}


def test_a_student_stays_until_they_are_dropped(instructor):
    instructor.put({f"{name}/twice.py": instructor.right for name in ("student-01", "untitled")})
    instructor.grade()
    Path("class/untitled").rename("class/student-02")
    assert len(instructor.grade()) == 3
    assert "not in this download (--drop-student removes one): untitled." in instructor.said
    instructor.grade("class", "--drop-student=untilted", status=2)
    assert "Did you mean untitled?" in instructor.said
    assert list(instructor.grade("class", "--drop-student=untitled")) == [
        "student-01",
        "student-02",
    ]


def test_work_for_another_lab_is_kept_and_gives_nobody_a_zero(instructor):
    instructor.put({"student-01/twice.py": instructor.right, "student-01/half.py": ""})
    instructor.put({"student-02/half.py": instructor.half}, "week-2")
    sheet = instructor.sheet("adjustments", "style.csv", "student-01,twice,1,")
    instructor.grade("class", "--lab=twice", sheet)
    assert instructor.grade("week-2", "--lab=half") == {"student-02": 10}
    assert instructor.grade("week-2") == {"student-01": 11, "student-02": 10}


def test_runs_that_would_give_wrong_grades_change_nothing(instructor, saved, snapshot, capsys):
    instructor.put({"a_101_5001_twice.py": instructor.right})
    instructor.grade("class", "--lab=twice", f"--gradebook={saved(CANVAS)}")
    before = snapshot(Path("out"))
    for flags, words in (["--update"], "cannot change the labs"), ([], "--gradebook again"):
        instructor.grade("class", "--lab=half", *flags, status=2)
        assert words in instructor.said
    assert main(["grade", "class", "--out=empty", "--update"]) == 2
    assert "no results in empty" in capsys.readouterr().err
    Path("course.toml").unlink()
    instructor.grade(status=2)
    assert "Name the course with --course" in instructor.said
    assert snapshot(Path("out")) == before and not Path("empty").exists()


def test_those_who_had_not_handed_in_keep_their_team_and_extension(instructor, worksheet):
    instructor.put({moodle("Student 1", 1): instructor.right})
    instructor.put({moodle("Student 2", 2): instructor.right}, "later")
    sheets = [
        instructor.sheet("extensions", "dates.csv", "3,twice,2026-10-28"),
        instructor.sheet("teams", "teams.csv", "A,2", "A,3"),
    ]
    instructor.grade("class", *worksheet((1, "", 24), (2, "", 0), (3, "", 0)), *sheets)
    flags = worksheet((1, "", 24), (2, "", 27), (3, "", 0))
    assert instructor.grade("later", "--update", *flags) == {"1": 10, "2": 10, "3": 10}
    with zipfile.ZipFile("out/feedback-update.zip") as archive:
        assert [name[:9] for name in archive.namelist()] == ["Student 2", "Student 3"]


def test_a_worksheets_time_is_only_for_the_work_that_came_with_it(instructor, worksheet):
    instructor.put({moodle("Student 1", 1): instructor.wrong})
    instructor.put({moodle("Student 1", 1): instructor.right}, "later")
    instructor.grade("class", *worksheet((1, "", 24)))
    assert instructor.grade("later") == {"1": 10}
    assert "its time of handing in has not" in instructor.doubts("1")
    assert instructor.grade("later", *worksheet((1, "", 26))) == {"1": 8}
    for day in 26, 28:
        assert instructor.grade("class", *worksheet((1, "", day))) == {"1": 8}
    assert instructor.grade("class") == {"1": 8}


def test_a_draft_does_not_replace_what_was_submitted(instructor, worksheet):
    instructor.put({moodle("Student 1", 1): instructor.right})
    instructor.put({moodle("Student 1", 1): instructor.wrong}, "later")
    instructor.grade("class", *worksheet((1, "", 23)))
    flags = worksheet((1, "", 24), status="Draft (not submitted)")
    assert instructor.grade("later", *flags) == instructor.grade("later") == {"1": 10}
    assert "rather than a draft" in instructor.doubts("1")
    assert instructor.grade("later", *worksheet((1, "", 24))) == {"1": 0}


def test_a_groups_decisions_go_to_its_members_and_not_to_its_number(instructor, worksheet):
    instructor.put({moodle("Red", 13): instructor.right, moodle("Blue", 11): instructor.wrong})
    instructor.put({moodle("Green", 13): instructor.right}, "later")
    instructor.grade("class", instructor.sheet("adjustments", "a.csv", "13,twice,-1,"))
    instructor.grade("later", status=2)
    assert "may be a group's" in instructor.said
    flags = worksheet((11, "Red", 24), (12, "Red", 24), (13, "Blue", 24))
    for more in flags, ():
        assert instructor.grade("class", *more) == {"11": 9, "12": 9, "13": 0}
        assert "changed:" not in instructor.said


def test_another_sections_worksheet_takes_nothing_from_the_first(instructor, worksheet):
    instructor.put({moodle("Red", 7): instructor.right})
    instructor.put({moodle("Blue", 8): instructor.right}, "later")
    instructor.grade("class", *worksheet((1, "Red", 26), (2, "Red", 26)))
    assert instructor.grade("later", *worksheet((3, "Blue", 24))) == {"1": 8, "2": 8, "3": 10}
    assert "no row matches: Student 1 [1], Student 2 [2]." in instructor.said


def test_a_gradescope_team_lasts_for_one_submission(instructor):
    for number, text, ids in (1, instructor.right, "12"), (2, instructor.wrong, "2"):
        people = "".join(f"  - :name: Student\n    :sid: {n}\n" for n in ids)
        metadata = f"submission_{number}:\n  :submitters:\n{people}"
        files = {f"submission_{number}/twice.py": text, "submission_metadata.yml": metadata}
        instructor.put(files, f"export-{number}")
        scores = instructor.grade(f"export-{number}")
    assert scores == {"1": 10, "2": 0}


def export(*submissions):
    """Gradescope's files, from pairs of the submitters' ids and their files."""
    files, metadata = {}, ""
    for ids, labs in submissions:
        folder = f"submission_{abs(hash((ids, *labs.values())))}"
        people = "".join(f"  - :name: Student {n}\n    :sid: s{n}\n" for n in ids)
        metadata += f"{folder}:\n  :submitters:\n{people}"
        files |= {f"{folder}/{lab}.py": text for lab, text in labs.items()}
    return files | {"submission_metadata.yml": metadata}


def test_a_former_partners_work_does_not_follow_into_a_new_team(instructor):
    instructor.put(export(("12", {"twice": instructor.right})))
    instructor.put(export(("23", {"half": instructor.half})), "later")
    instructor.grade("class", "--lab=twice", "--lab=half")
    assert instructor.grade("later") == {"s1": 10, "s2": 20, "s3": 10}
    assert instructor.students["s3"]["scores"] == {"half": 10, "twice": 0}
    assert instructor.grade("class", "--drop-student=s2")["s3"] == 10


def test_a_team_that_resubmits_on_gradescope_keeps_its_decisions(instructor):
    instructor.put(export(("12", {"twice": instructor.wrong})))
    instructor.put(export(("12", {"twice": instructor.right})), "later")
    instructor.grade()
    sheet = instructor.sheet(
        "adjustments", "a.csv", f"{instructor.students['s1']['team']},twice,1,"
    )
    instructor.grade("class", sheet)
    assert instructor.grade("later") == instructor.grade("later", sheet) == {"s1": 11, "s2": 11}


def test_a_canvas_group_that_resubmits_sees_nothing_private(instructor, saved):
    instructor.put({"red_101_5001_twice.py": instructor.wrong})
    instructor.put({"red_102_5009_twice.py": instructor.right}, "later")
    teams = instructor.sheet("teams", "t.csv", "Red,101", "Red,102")
    private = instructor.sheet("adjustments", "a.csv", "102,twice,-1,Private")
    instructor.grade("class", "--lab=twice", f"--gradebook={saved(CANVAS)}", teams, private)
    instructor.grade("later", instructor.sheet("adjustments", "b.csv", "Red,twice,,Good"))
    assert "Good" in instructor.page("101")
    assert instructor.grade("later", private) == {"101": 10, "102": 9}
    assert "scores differ: Red" in instructor.said and "reworded" not in instructor.said
    with zipfile.ZipFile("out/feedback.zip") as archive:
        assert archive.namelist() == ["red_102_5009_twice.py"]
        assert b"Private" not in archive.read("red_102_5009_twice.py")


def test_a_corrected_gradebook_takes_back_what_the_wrong_one_said(instructor, saved, worksheet):
    instructor.put({moodle("Red", 7): instructor.right, moodle("Blue", 8): instructor.wrong})
    instructor.grade("class", *worksheet((1, "Red", 24), (2, "Red", 24), (3, "Blue", 24)))
    flags = worksheet((1, "Red", 24), (2, "Grey", 0), (3, "Blue", 24))
    assert instructor.grade("class", *flags) == {"1": 10, "3": 0}
    assert "No longer in the results: Student 2." in instructor.said
    assert instructor.grade("class", "--drop-sheet=sheet.csv") == {"7": 10, "8": 0}


def test_a_worksheet_that_comes_later_tells_of_a_draft(instructor, worksheet):
    instructor.put({moodle("Student 1", 1): instructor.right})
    instructor.grade()
    assert instructor.grade("class", *worksheet((1, "", 26), status="Draft (unsent)")) == {"1": 8}
    assert "This is a draft" in instructor.doubts("1")


def test_two_folders_of_one_download_stay_two_students(instructor):
    instructor.put({"student-01@example.org/twice.py": instructor.right})
    instructor.grade()
    instructor.put({"student-01/twice.py": instructor.wrong})
    for _ in range(2):
        assert instructor.grade() == {"student-01": 0, "student-01@example.org": 10}


def test_a_new_students_own_folders_are_no_students(instructor):
    instructor.put({"student-01/twice.py": instructor.wrong})
    instructor.put({"labs/twice.py": instructor.right}, "student-02")
    instructor.grade()
    assert instructor.grade("student-02", "--update") == {"student-01": 0, "student-02": 10}


def test_work_under_a_teams_name_outlasts_the_team(instructor):
    instructor.put({"Red/twice.py": instructor.right})
    instructor.grade("class", instructor.sheet("teams", "a.csv", "Red,student-01"))
    assert instructor.grade("class", instructor.sheet("teams", "b.csv", "Blue,student-01")) == {
        "Red": 10
    }


def test_a_member_who_hands_in_by_themselves_keeps_their_id(instructor, worksheet):
    instructor.put({moodle("Red", 7): instructor.wrong})
    instructor.put({"Student 2.py": instructor.right}, ".")
    instructor.grade("class", *worksheet((1, "Red", 24), (2, "Red", 24)))
    assert instructor.grade("Student 2.py", "--update") == instructor.grade() == {"1": 10, "2": 10}


def test_a_partner_whom_gradescope_lacks_can_be_added_by_a_sheet(instructor):
    instructor.put(export(("12", {"twice": instructor.right})))
    teams = instructor.sheet("teams", "t.csv", "A,s1", "A,s2", "A,Student 3")
    assert instructor.grade("class", teams) == {"s1": 10, "s2": 10, "Student 3": 10}


def test_a_partner_who_is_swapped_on_gradescope_leaves_the_team(instructor):
    files = export(("12", {"twice": instructor.right}))
    instructor.put(files)
    instructor.grade()
    instructor.put(
        {
            name: text.replace("Student 2\n    :sid: s2", "Student 3\n    :sid: s3")
            for name, text in files.items()
        }
    )
    assert instructor.grade() == {"s1": 10, "s2": 10, "s3": 10}
    assert [bool(student["team"]) for student in instructor.students.values()] == [
        True,
        False,
        True,
    ]


def test_the_labs_and_the_column_hold_for_a_new_export(instructor, saved):
    instructor.put({"a_101_5001_twice.py": instructor.right})
    book = saved(CANVAS.replace("(5)", "(5),Quiz (6)").replace("20", "20,5"))
    for flags in ["--lab=twice", "--column=Lab"], []:
        instructor.grade("class", f"--gradebook={book}", *flags)
        assert Path("out/upload.csv").read_text().endswith("A,20\n")
