"""In an update, what was handed in and decided before holds its own against what is new."""

import shutil
import zipfile

import pytest

from gamelabs import course
from gamelabs.classroom.checking.assembly import handed_in
from gamelabs.classroom.plan import Options, planned
from gamelabs.course.choosing import chosen
from gamelabs.errors import UsageError

ON_TIME, LATE = '"24 October 2026, 9:00 AM"', '"27 October 2026, 9:00 AM"'
ADJUSTMENTS = "student,lab,points,comment\n"


def worksheet(*rows):
    header = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission)\n"
    lines = [f"Participant {n},Student {n},,{group},,20,{time}\n" for n, group, time in rows]
    return header + "".join(lines)


def moodle(name, number, lab="rpsls"):
    return f"{name}_{number}_assignsubmission_file/{lab}.py"


def brightspace(number, day, lab="rpsls"):
    return f"{number}-900 - Student {number} - Oct {day}, 2026 900 AM/{lab}.py"


@pytest.fixture
def run(tree, tmp_path, graded):
    """Grades files into one folder: first as a class, and from then on as updates."""

    def grade(files, **flags):
        is_first = not (tmp_path / "out").exists()
        shutil.rmtree(tmp_path / "class", ignore_errors=True)
        flags = ({"labs": ["rpsls"]} if is_first else {"update": True}) | flags
        return graded(tree(files), tmp_path / "out", **flags)

    return grade


def test_earlier_work_keeps_its_place_and_its_time(run, saved, tree, tmp_path, code):
    work = {brightspace(1, 24): code.right, brightspace(1, 24, "cards"): code.cards}
    teams = saved("team,student\nA,Student 1\nA,Student 2")
    run(work | {brightspace(3, 24): code.right}, labs=[], teams=teams)
    cases = [
        ({brightspace(2, 27): code.stub}, code.right, 24),
        ({brightspace(2, 23): code.wrong}, code.right, 24),
        ({brightspace(2, 27): code.right}, code.right, 24),
        ({brightspace(2, 27): code.wrong}, code.wrong, 27),
        ({brightspace(3, 27): code.stub, brightspace(3, 27, "cards"): code.cards}, code.right, 24),
        ({brightspace(3, 27): code.stub}, code.stub, 27),
        ({"Student 3/rpsls.py": code.right}, code.right, 24),
    ]
    for number, (files, text, day) in enumerate(cases):
        with planned(tree(files, f"{number}"), tmp_path / "out", Options(update=True)) as plan:
            found = [handed_in(member, member.counted) for member in plan.members if member.counted]
            assert len(plan.members) == 3 and len(found) == (2 if number < 4 else 1)
        for findings, times in found:
            assert findings.files["rpsls"].text == text, number
            assert times["rpsls"].moment(None).day == day, number


def test_those_who_had_not_handed_in_keep_their_team_and_extension(policy, run, saved, code):
    policy()
    run(
        {moodle("Student 1", 1): code.right},
        gradebook=saved(worksheet((1, "", ON_TIME), (2, "", "-"), (3, "", "-"))),
        extensions=saved("student,lab,due\n2,rpsls,2026-10-28", name="extensions.csv"),
        teams=saved("team,student\nA,2\nA,3", name="teams.csv"),
    )
    book = saved(worksheet((1, "", ON_TIME), (2, "", LATE), (3, "", "-")))
    done = run({moodle("Student 2", 2): code.right}, gradebook=book)
    assert done.scores == {"1": 20, "2": 20, "3": 14}
    whole, news = ((done.out / f"upload{x}.csv").read_text("utf-8") for x in ("", "-update"))
    assert news == whole.replace("Participant 1,20,-\n", "") != whole
    with zipfile.ZipFile(done.out / "feedback-update.zip") as archive:
        assert [name[:9] for name in archive.namelist()] == ["Student 2", "Student 3"]
    course.use(None)
    with pytest.raises(UsageError, match="made with a late policy"):
        run({moodle("Student 2", 2): code.right})


def test_a_groups_number_updates_no_student(run, saved, code):
    book = saved(worksheet((11, "Red", "-"), (12, "Red", "-"), (13, "Blue", "-")))
    run({moodle("Red", 13): code.right, moodle("Blue", 11): code.wrong})
    done = run({moodle("Red", 13): code.right}, gradebook=book)
    assert done.scores == {"11": 20, "12": 20, "13": 16}
    with zipfile.ZipFile(done.out / "feedback.zip") as archive:
        assert [name[:13] for name in archive.namelist()] == [
            f"Student {n}_{n}" for n in done.scores
        ]
    with pytest.raises(UsageError, match="may be a group's"):
        run({moodle("Green", 12): code.wrong})


def test_one_markers_sheet_leaves_anothers_points(run, saved, code, capsys):
    work = {"One Two/rpsls.py": code.right}
    run(work, adjustments=[saved(ADJUSTMENTS + "One Two,rpsls,-3,", name="a.csv")])
    for points, score in (1, 18), (2, 19):
        sheet = saved(f"{ADJUSTMENTS}One Two,rpsls,{points},", name="b.csv")
        assert run(work, adjustments=[sheet]).scores == {"One Two": score}
    assert "from a.csv, which was not given again, still count" in capsys.readouterr().out
    assert run({"Two One/rpsls.py": code.wrong}).scores == {"One Two": 19, "Two One": 16}


def test_a_kept_override_cannot_pass_the_new_points(run, saved, code, tmp_path):
    work = {"student-01/rpsls.py": code.wrong}
    run(work, overrides=saved("student,exercise,score,reason\nstudent-01,computer_choice,4,"))
    points = "[labs.rpsls]\npoints = { computer_choice = 1, number_to_name = 7 }"
    saved(points, name="course.toml")
    with chosen(tmp_path), pytest.raises(UsageError, match=r"from 0 to 1\. Give --overrides"):
        run(work)


def test_a_resubmission_is_not_lost_to_the_first_download(run, code, capsys):
    run({"student-01/rpsls.py": code.wrong})
    run({"student-01/rpsls.py": code.right})
    done = run({"student-01/rpsls.py": code.wrong}, update=False)
    assert "replaces work that an update had graded: student-01" in capsys.readouterr().out
    assert b"student-01,20," in (done.out / "earlier-1/grades.csv").read_bytes()


def test_a_gradescope_team_lasts_for_one_submission(run, code):
    def export(number, text, *ids):
        people = "".join(f"  - :name: Student\n    :sid: {n}\n" for n in ids)
        metadata = f"submission_{number}:\n  :submitters:\n{people}"
        return {f"submission_{number}/rpsls.py": text, "submission_metadata.yml": metadata}

    run(export(1, code.right, 1, 2))
    assert run(export(2, code.wrong, 2)).scores == {"1": 20, "2": 16}


def test_two_markers_sheets_may_have_one_name(run, tree, code):
    work = {"student-01/rpsls.py": code.right}
    sheets = {f"{n}/marks.csv": f"{ADJUSTMENTS}student-01,rpsls,-{n}," for n in (1, 2)}
    first, second = (tree(sheets, "sheets") / name for name in sheets)
    run(work, adjustments=[first, second])
    first.write_text(f"{ADJUSTMENTS}student-01,rpsls,-4,")
    assert run(work, adjustments=[first]).scores == {"student-01": 14}
