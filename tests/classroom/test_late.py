"""Late work costs what the policy says, and only on a time that can be trusted."""

from collections import namedtuple

import pytest

from gamelabs.classroom.lateness import capped, lateness
from gamelabs.classroom.schema import Person, Submission
from gamelabs.errors import UsageError
from gamelabs.results import ExerciseResult, LabResult

WORKSHEET = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
ONE = {"student-01/rpsls.py": ""}
Stamp = namedtuple("Stamp", "text zone", defaults=[""])


@pytest.fixture
def late(in_use):
    def late(stamp, platform="", own_dates=()):
        exercise = ExerciseResult(name="all", status="failed", score=15, max_score=20)
        lab = LabResult(name="rpsls", exercises=[exercise])
        work = Submission((Person("a", "1", platform),), {}, time=stamp.text, zone=stamp.zone)
        found = lateness(in_use.course.settings, lab, work, [], own_dates)
        return found and capped(found, 15)

    return late


@pytest.mark.parametrize(
    ("text", "zone", "points"),
    [
        ("Saturday, 24 October 2026, 11:59 PM", "", 0),
        ("Sunday, 25 October 2026, 12:14 AM", "", 0),
        ("Sunday, 25 October 2026, 12:15 AM", "", 2),
        ("Sonntag, 25. Oktober 2026, 00:15", "", 2),
        ("25.10.2026 00:15", "", 2),
        ("10/25/26 0:15", "", 2),
        ("2026-10-24 22:14:00.000000000 Z", "", 0),
        ("2026-10-24 22:14:01.861687000 Z", "", 2),
        ("2026-10-24 15:15:00.861687000 -07:00", "", 2),
        ("2026-10-25 23:59:00", "", 2),  # The clocks went back, so this day has 25 hours.
        ("2026-10-26 00:00:00", "", 4),
        ("2026-10-24 18:00:00", "EDT", 0),
        ("2026-10-24 19:00:00", "EDT", 2),
        ("2026-10-25 05:00:00", "CST", 0),  # China's would be on time.
        ("2027-01-01 00:00:00", "CET", 15),
    ],
)
def test_what_a_time_costs(policy, late, text, zone, points):
    policy()
    found = late(Stamp(text, zone))
    assert (found.points if found else 0) == points
    assert not found or found.handed_in


@pytest.mark.parametrize(
    "stamp",
    [
        *map(
            Stamp, ["", "-", "11/12/2026 09:00", "30 October 2026", "30 October, 09:00", "9 days"]
        ),
        Stamp("2026-10-30 09:00:00", "XYZT"),
    ],
)
def test_no_deduction_without_a_trustworthy_time(policy, late, stamp):
    policy()
    found = late(stamp)
    assert found.points == 0 and "no trustworthy time" in found.reason


def test_a_zone_is_never_guessed(policy, late):
    policy("2026-10-24T23:59:00", timezone="")
    assert late(Stamp("2026-10-25 09:00")).points == 2
    found = late(Stamp("2026-10-30 09:00:00 Z"))
    assert found.points == 0 and "time zone" in found.reason


def test_each_download_tells_its_time(policy, late, plan):
    policy()
    receipt = "Name: Student (s1)\nDate Submitted: Saturday, October 24, 2026 7:00:00 PM EDT\n"
    found = plan(
        {
            "Lab_s1_attempt_2026-10-24-19-00-00.txt": receipt,
            "101-900 - Student 02 - Oct 26, 2026 115 PM/rpsls.py": "",
            "102-900 - Student 03 - 24 octobre 2026 1315/rpsls.py": "",
            "student04_LATE_104_5001_rpsls.py": "",
        }
    )
    costs = {s.people[0].id: late(Stamp(s.time, s.zone), s.people[0].platform) for s in found.given}
    assert {user: cost and cost.points for user, cost in costs.items()} == {
        "s1": 2,
        "101": 4,
        "102": None,
        "104": 0,
    }
    assert "Canvas applies its own" in costs["104"].reason


@pytest.mark.parametrize(
    ("cell", "due"),
    [
        ("2026-10-27", "2026-10-27T23:59:59+01:00"),
        ("2026-10-27T12:00", "2026-10-27T12:00:00+01:00"),
        ("10/27/2026 1:30 PM", "2026-10-27T13:30:00+01:00"),
        ("03.11.2026 12:00", "2026-11-03T12:00:00+01:00"),
        ("27-Oct-26", "2026-10-27T23:59:59+01:00"),
        ("3 Nov 2026", "2026-11-03T23:59:59+01:00"),
        ("2026-11-03 12:00Z", "2026-11-03T12:00:00+00:00"),
    ],
)
def test_extensions_as_people_write_them(policy, plan, saved, cell, due):
    policy()
    (student,) = plan(ONE, extensions=[saved(f"student,lab,due\nstudent-01,rpsls,{cell}")]).work
    assert [row.due for row in student.decisions] == [due]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("student-01,rpsls,11/12/2026", "row 2: .* the day or the month first"),
        ("student-01,rpsls,next Monday", "Write it as"),
        ("student-01,rpsls,27 October", "Write it as"),
        ("student-01,rpsls,46322", "Write it as"),
        ("student-01,rpsls,2026-02-30", "Write it as"),
        ("student-01,rpsls,2026-13-11", "Write it as"),
        ("student-01,rpsls,", "has no date"),
        ("student-01,rpsls,2026-11-03 18:00 CST", "has the zone CST, which could mean"),
        ("student-01,rpsls,2025-10-27", "before rpsls is due"),
        ("student-10,rpsls,2026-10-27", "no submission belongs"),
        ("student-01,rpsls,2026-10-27\nstudent-01,rpsls,2026-10-28", "row 3: an earlier row"),
    ],
)
def test_unusable_extensions(policy, plan, saved, rows, message):
    policy()
    with pytest.raises(UsageError, match=message):
        plan(ONE, extensions=[saved(f"student,lab,due\n{rows}")])


def test_the_final_score_and_why(policy, tree, saved, graded, code, tmp_path, capsys):
    course = policy()
    when = '"Monday, 26 October 2026, 9:15 AM"'
    times = {1: when, 2: when, 3: "-", 4: "-"}
    rows = [f"Participant {n},Student 0{n},,,10,{time}\n" for n, time in times.items()]
    done = graded(
        tree({f"Student 0{n}_{n}_assignsubmission_file/rpsls.py": code.right for n in (1, 2, 3)}),
        tmp_path / "out",
        course,
        labs=["rpsls"],
        gradebook=saved(WORKSHEET + "".join(rows)),
        extensions=[saved("student,lab,due\n2,rpsls,2026-10-26\n4,rpsls,2026-10-30", name="e.csv")],
        adjustments=[saved("student,lab,points,comment\n1,rpsls,1,Neat", name="a.csv")],
    )
    assert done.scores == {"1": 17, "2": 20, "3": 20}
    assert "Participant 1,8.5," in (done.out / "upload.csv").read_text("utf-8")
    assert "26 October 2026 at 09:15 CET" in done.pages["1"] and "2 days late" in done.pages["1"]
    assert "With your extension" in done.pages["2"]
    assert "time of handing in is known: Student 03 [3]." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("file", "has_policy", "notice"),
    [
        ("student01_LATE_101_5001_rpsls.py", True, "here, so set them in Canvas."),
        ("student01_LATE_101_5001_rpsls.py", False, "here, so set them in Canvas."),
        ("student01/rpsls.py", False, "as the course has no [late] policy."),
    ],
)
def test_an_extension_without_effect_is_told(
    policy, tree, saved, graded, code, tmp_path, capsys, file, has_policy, notice
):
    sheet = saved("student,lab,due\nstudent01,rpsls,2026-10-30")
    course = policy() if has_policy else None
    graded(tree({file: code.right}), tmp_path / "out", course, labs=["rpsls"], extensions=[sheet])
    said = capsys.readouterr().out
    assert "The extensions change nothing" in said and notice in said


@pytest.mark.parametrize(("time", "days"), [("19:30", 1), ("20:30", 2)])
def test_a_day_on_which_the_clocks_go_forward_has_23_hours(policy, late, time, days):
    policy("2026-03-28T20:00:00+01:00")
    assert late(Stamp(f"2026-03-29 {time}")).days == days


def test_an_extensions_zone_letters_are_the_courses(policy, plan, saved):
    policy("2026-11-01T23:59:00+05:30", "Asia/Kolkata")
    sheet = saved("student,lab,due\nstudent-01,rpsls,2026-11-03 18:00 IST")
    (student,) = plan(ONE, extensions=[sheet]).work
    assert student.decisions[0].due == "2026-11-03T18:00:00+05:30"


def test_a_capped_deduction_adds_up_as_worded(policy, late):
    policy()
    found = late(Stamp("2026-11-02 12:00"))
    assert found.points == 15
    assert "9 days late, at 10% of 20 points" in found.reason
    assert found.reason.endswith("That would be 18, but only the 15 earned can be lost.")
    assert "would be" not in late(Stamp("2026-10-26 12:00")).reason


@pytest.mark.parametrize(
    ("own_date", "days", "words"),
    [
        ("Monday, 26 October 2026, 11:59 PM", 1, "With your extension"),
        ("Monday, 19 October 2026, 11:59 PM", 3, "It was due on Saturday 24"),
        ("until some day in 2026, 11:59", 0, "cannot be read"),
    ],
)
def test_the_later_of_the_platforms_date_and_the_courses_counts(
    policy, late, own_date, days, words
):
    policy()
    found = late(Stamp("2026-10-27 12:00"), own_dates=[own_date])
    assert found.days == days and words in found.reason


ENGLISH = "Identifier,Full name,Email address,Status,{}Grade,Maximum grade,Grade can be changed,"
ENGLISH += "Last modified (submission),Last modified (grade)"
GERMAN = "ID,Name,E-Mail,Status,{}Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet"


@pytest.mark.parametrize(
    ("header", "status", "dates"),
    [
        (ENGLISH.format(""), "Submitted - Extension granted until: {}", None),
        (GERMAN.format(""), "Abgegeben - 2 Tage zu spät - Verlängert bis: {} -  - ", None),
        (ENGLISH.format("Allow submissions from,Due date,Cut-off date,"), "Submitted", ",{},"),
        (GERMAN.format("Beginn,Fällig,Letzter Termin,"), "Abgegeben", ",{},"),
        (GERMAN.format("Beginn,Fällig,Letzter Termin,"), "Abgegeben", "-,{},1.12.2026 12:00"),
    ],
)
def test_moodles_own_dates_are_read_in_any_language(policy, plan, saved, header, status, dates):
    policy()
    date = "30 October 2026 11:59 PM" if "Grade" in header else "30. Oktober 2026 23:59"
    rows = [
        f"P1,Student 01,s2026.10@example.org,Done,{',,,' if dates else ''},10,Y,-,-",
        f"P2,Student 02,b@example.org,{status},{f'{dates},' if dates else ''},10,Y,-,-".format(
            date
        ),
    ]
    files = {f"Student 0{n}_{n}_assignsubmission_file/rpsls.py": "" for n in (1, 2)}
    found = plan(files, gradebook=saved("\n".join([header, *rows])))
    assert [student.person.due for student in found.work] == ["", date]
