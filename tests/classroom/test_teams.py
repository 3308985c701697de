"""Every member gets the score of the team's work, and nobody gets another team's."""

import os

import pytest

from gamelabs.errors import UsageError

ENGLISH = "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
GERMAN = "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n"
GROUPS = {11: "Red_1", 12: "Red_1", 13: "Blue: B", 14: "Blue: B", 15: "Default group", 16: "Grey"}
ROWS = "".join(f"Participant {n},Student {n},Done,{team},,10.00\n" for n, team in GROUPS.items())
FOLDERS = ["Red 1_13", "Blue B_12", "Default group"]


def moodle(folders):
    return {f"{name}_assignsubmission_file/rpsls.py": f"x = {name!r}" for name in folders}


def counted(plan):
    """Whose rpsls counts for each student."""
    return {
        s.person.id: work.versions["rpsls"].first_copy.people[0].student
        for s, work in plan.work.items()
    }


@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
def test_a_groups_number_is_no_students(plan, saved, header):
    found = plan(moodle(FOLDERS), gradebook=saved(header + ROWS))
    teams = ["Red 1", "Red 1", "Blue B", "Blue B", "Default group"]
    assert counted(found) == dict(zip(["11", "12", "13", "14", "15"], teams, strict=True))
    assert [s.person.name for s in found.roster.students if s not in found.work] == ["Student 16"]


def test_a_folder_of_no_known_group_reaches_no_row(plan, saved):
    found = plan(
        moodle(["Red 1_13", "Green_14", "Grey_11", "Grey_12"]), gradebook=saved(ENGLISH + ROWS)
    )
    assert {s.row.id: s.submissions[0].people[0].student for s in found.work if s.row} == {
        "11": "Red 1",
        "12": "Red 1",
    }
    assert [len(who) for who in found.roster.notices.values()] == [3]


@pytest.mark.parametrize("folders", [FOLDERS, FOLDERS[:2]])
def test_a_worksheet_without_its_groups_is_refused(plan, saved, folders):
    with pytest.raises(UsageError, match='no "Group" column'):
        plan(moodle(folders), gradebook=saved(ENGLISH.replace("Group", "Notes") + ROWS))


def test_older_moodle_gives_each_member_a_folder(plan, saved):
    found = plan(
        moodle([f"Red 1-Student {n}_{n}" for n in (11, 12)]), gradebook=saved(ENGLISH + ROWS)
    )
    assert [(s.row.id, s.team) for s in found.work] == [("11", "Red_1"), ("12", "Red_1")]


def test_gradescope_lists_its_teams(plan):
    metadata = """\
submission_1:
  :submitters:
  - :name: Student 01
    :sid: 007
    :email: s1@example.org
  - :name: Student 02
    :sid:
    :email: s2@example.org
  :created_at: 2026-10-25 09:15:00.000000000 Z
  :results: !ruby/object:Anything {}
"""
    files = {"export/submission_1/rpsls.py": "", "export/submission_metadata.yml": metadata}
    found = plan(files)
    assert counted(found) == {"007": "Student 01", "s2@example.org": "Student 01"}
    assert found.given[0].time == "2026-10-25 09:15:00.000000000 Z"
    assert found.store.header.strays == []
    with pytest.raises(UsageError, match="is damaged"):
        plan(files | {"export/submission_metadata.yml": "- ["})


def test_the_newest_work_counts_and_is_named(plan, saved, code):
    files = {
        "a_101_5002_rpsls.py": code.right,
        "b_102_5003_rpsls.py": code.wrong,
        "c_103_5009_rpsls.py": code.stub,
        "d_104_5001_rpsls.py": code.right,
    }
    found = plan(files, teams=[saved("Team;Student\nRed;101\nred;b\nRed;c\nRed;105\nBlue;106")])
    assert counted(found) == {"101": "b", "102": "b", "103": "b", "105": "b", "104": "d"}
    (doubt,) = (
        remark.text for remark in found.work[found.students["102"]].findings.remarks if remark.doubt
    )
    assert doubt == (
        "Of 2 versions of rpsls, the one uploaded last was graded. It is from b, and not from a."
    )


def test_handing_in_the_same_again_makes_nobody_late(plan, saved, code):
    days = {"s1": 24, "s2": 28}
    files = {f"Lab_{s}_attempt_2026-10-{d}-09-00-00_rpsls.py": code.right for s, d in days.items()}
    assert counted(plan(files, teams=[saved("team,student\nA,s1\nA,s2")])) == {
        "s1": "s1",
        "s2": "s1",
    }


def test_a_folder_or_a_row_may_name_the_team(plan, saved):
    found = plan(
        {"Red/rpsls.py": "x = 1"},
        teams=[saved("team,student\nRed,student-01\nRed,student-02")],
        adjustments=[
            saved("student,lab,points,comment\nred,rpsls,1,\nstudent-02,rpsls,2,", name="a")
        ],
    )
    points = {s.person.id: [row.points for row in s.decisions] for s in found.work}
    assert points == {"student-01": [1], "student-02": [1, 2]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,11\nB,Student 11", "row 3: an earlier row puts Student 11 in A"),
        ("A,11\nA,Studnet 12", 'row 3: "Studnet 12" matches no submission and no row'),
        (",11", "both a team and a student"),
        ("-,11", "who work alone"),
    ],
)
def test_unusable_teams(plan, saved, rows, message):
    book, teams = saved(ENGLISH + ROWS), saved(f"team,student\n{rows}", name="teams.csv")
    with pytest.raises(UsageError, match=message):
        plan(moodle(["Student 11_11"]), gradebook=book, teams=[teams])


def test_a_partners_draft_is_no_rival(plan, saved, code):
    header = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
    rows = "Participant 1,A,Submitted,,9,2026-10-05 09:00\n"
    rows += "Participant 2,B,Draft (not submitted),,9,2026-10-08 09:00\n"
    files = dict(zip(moodle(["A_1", "B_2"]), [code.right, code.wrong], strict=True))
    teams = saved("team,student\nT,1\nT,2", name="teams.csv")
    assert counted(plan(files, gradebook=saved(header + rows), teams=[teams])) == {
        "1": "A",
        "2": "A",
    }


def test_a_number_that_is_a_team_and_a_student_is_refused(plan, saved):
    teams = saved("team,student\n1,Student 1\n1,Student 2\n2,Student 3", name="teams.csv")
    points = [saved("student,lab,points,comment\n2,rpsls,-5,")]
    with pytest.raises(UsageError, match="both a student and a team"):
        plan(moodle(f"Student {n}_{n}" for n in (1, 2, 3)), teams=[teams], adjustments=points)


def test_groups_named_after_their_members_are_refused_too(plan, saved):
    book = saved(ENGLISH.replace("Group", "Notes") + ROWS)
    files = moodle(["Students 11 and 12_11", "Students 13 and 14_12"])
    with pytest.raises(UsageError, match='no "Group" column'):
        plan(files, gradebook=book)
    rows = "".join(f"Students {n} and {n + 1},{n + k}\n" for n in (11, 13) for k in (0, 1))
    found = plan(files, gradebook=book, teams=[saved(f"team,student\n{rows}", name="teams.csv")])
    assert counted(found)["12"] == "Students 11 and 12"


@pytest.mark.parametrize("header", [ENGLISH, ENGLISH.replace("Group", "Notes")])
@pytest.mark.parametrize("name", ["Participant", "11 Stüdent", "Student Middle 11"])
def test_a_students_own_folder_need_not_spell_their_name(plan, saved, header, name):
    (student,) = plan(moodle([f"{name}_11"]), gradebook=saved(header + ROWS)).work
    assert (student.row.id, student.remarks) == ("11", [])


def test_real_names_find_canvass_and_a_team_that_matches_nobody_is_told(plan, saved):
    files = dict.fromkeys(["onestudent_101_5001_rpsls.py", "twostudent_102_5002_rpsls.py"], "")
    found = plan(files, teams=[saved('team,student\nA,Student One\nA,"Two, Student"\nB,Nobody')])
    assert [student.team for student in found.work] == ["A", "A"]
    assert [s.person.id for s in found.roster.students if s not in found.work] == ["Nobody"]


def test_a_lab_that_only_one_partner_handed_in_counts_for_both(plan, saved, code):
    files = {"student-01/rpsls.py": code.right, "student-02/cards.py": code.cards}
    teams = saved("team,student\nA,student-01\nA,student-02")
    for work in plan(files, labs=["rpsls", "cards"], teams=[teams]).work.values():
        assert list(work.findings.files) == ["rpsls", "cards"]
        assert not work.findings.remarks


@pytest.mark.parametrize(
    ("folder", "typed"),
    [
        ("student-02", "studnet-02"),
        ("student-02", "student-2"),
        ("student-02", "student02"),
        ("student-02", "student-O2"),
        ("Student Two", "Student Tow"),
        ("Student Two", "Two"),
        ("Étudiant Deux", "Etudiant Deux"),
        ("Étudiant Deux", "Ã‰tudiant Deux"),
        ("Öğrenci İki", "Öðrenci Ýki"),
        ("Öğrenci İki", "Ö?renci ?ki"),
        ("Öğrenci Kırk", "Ogrenci Kirk"),
        ("Første Størrelse", "Foerste Stoerrelse"),
        ("learner1", "learner"),
        ("20261234", "20261243"),
        ("cs1-lab2-student-02", "student-02"),
    ],
)
def test_a_name_that_nearly_matches_makes_no_phantom(plan, saved, folder, typed):
    files = {"student-01/rpsls.py": "", f"{folder}/rpsls.py": ""}
    with pytest.raises(UsageError, match=f"row 3: .*Did you mean {folder}"):
        plan(files, teams=[saved(f"team,student\nA,student-01\nA,{typed}")])


@pytest.mark.parametrize(
    ("alone", "partner"),
    [
        ("student-02", "student-03"),
        ("student-12", "student-21"),
        ("Student One", "Student Two"),
        ("Student A", "Student B"),
        ("20261234", "20261235"),
    ],
)
def test_a_partner_with_a_name_of_their_own_needs_no_submission(plan, saved, alone, partner):
    files = {"first/rpsls.py": "", f"{alone}/rpsls.py": ""}
    found = plan(files, teams=[saved(f"team,student\nA,first\nA,{partner}")])
    assert counted(found) == {"first": "first", partner: "first", alone: alone}


def test_each_labs_own_file_tells_which_partner_saved_last(plan, tree, saved, code):
    labs = {"rpsls": code.right, "cards": code.cards}
    folder = tree({f"{s}/{lab}.py": f"{text}# {s}" for s in "ab" for lab, text in labs.items()})
    for name in "a/rpsls.py", "b/cards.py":
        os.utime(folder / name, (10**9, 10**9))
    found = plan({}, labs=[*labs], teams=[saved("team,student\nT,a\nT,b")])
    files = found.work[found.students["a"]].findings.files
    assert (files["rpsls"].text[-1], files["cards"].text[-1]) == ("b", "a")


def test_a_member_may_have_a_later_extension_than_their_team(policy, plan, saved):
    policy()
    dates = saved("student,lab,due\nT,rpsls,2026-10-26\na,rpsls,2026-10-28", name="dates.csv")
    found = plan({"a/rpsls.py": ""}, teams=[saved("team,student\nT,a\nT,b")], extensions=[dates])
    assert [len(student.decisions) for student in found.work] == [2, 1]
