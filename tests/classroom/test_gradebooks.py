"""Gradebooks get the right score in the right cell, and an upload changes nothing else."""

import csv
import html
import io

import pytest

from gamelabs.classroom import platforms
from gamelabs.classroom.platforms.comments import as_comment
from gamelabs.classroom.schema import Person, StoredGradebook
from gamelabs.classroom.tables import FORMULA, inert
from gamelabs.errors import UsageError

CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (11),Lab 1 (12),Current Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,10.00,(read only)
Étudiant 01,101,student-01,007,4.50,{},90.00
Étudiant 01,102,student-02,007,,EX,
Étudiant 03,103,student-03,007,,3.00,
Étudiant 04,104,student-04,007,,4.00,
"""
MOODLE = """\
\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Feedback comments
Participant 731,Student 01,Submitted,{},100.00,"Two
lines, one cell"
Participant 73,Student 02,Submitted,,100.00,
"""
GERMAN = """\
ID;Vollständiger Name;Gruppe;Status;Bewertung;Bestwertung;Bewertung kann geändert werden
Teilnehmer/in731;Student 01;;Abgegeben;{};15,00;Ja
Teilnehmer/in732;Student 02;;Abgegeben;;15,00;Ja
"""
WHOLE_GERMAN = """\
ID,Name,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung),Feedback
Teilnehmer/in1,Student 01,Entwurf (nicht abgegeben),"3,00","8,00",Ja,"5. Mai 2026, 09:15",-,Gut
Teilnehmer/in2,Student 02,Abgegeben,,"8,00",Nein,-,-,
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,\
Lab 1 Points Grade <Numeric MaxPoints:10 Weight:10>,End-of-Line Indicator
#0071,#s01,One,Student,4,,#
#0072,#s02,Two,Student,,,#
#0073,#s03,Two,Student,,,#
"""
BLACKBOARD = """\
Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 9 Score] |1\t\
Lab 1 [Total Pts: 100 Score] |4095\tFeedback to Learner\tFeedback Format\tQ [Total Pts: 5 Score] |7
=One\tStudent\ts_01\t3\tNeeds Grading\tSee me.\tSMART_TEXT\t3
Two\tStudent\ts_02\t\t\t\t\t
"""


def read_gradebook(path, column):
    return platforms.read_gradebook(StoredGradebook(path.name, path.read_bytes(), column or ""))


def fill(book, shares, comment=""):
    """The rows of the upload, and by what the platform has to say, of whom."""
    lines, notices = [], {}
    for row in book.rows:
        if row.id in shares:
            share, why_not = shares[row.id], book.why_not_entered(row)
            for why in [why_not] if why_not else book.warnings(row, share):
                notices.setdefault(why, []).append(row.id)
            lines += [] if why_not else [book.enter(row, book.scale(row, share), comment)]
    return list(csv.reader(io.StringIO(book.upload(lines).decode("utf-8"), newline=""))), notices


def ids(book, student, user="", platform="", **more):
    return [row.id for row in book.rows_of(Person(student, user or student, platform, **more))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: "sep=,\n" + text,
        lambda text: text.replace(",ID,", ", ID ,"),
        lambda text: "Spring term,,\n\n" + text + ",,,,,,\n",
    ],
)
def test_canvas_changes_in_one_cell_only(saved, resave, encoding):
    book = read_gradebook(saved(resave(CANVAS.format("")), encoding), "lab 1")
    upload, notices = fill(book, {"101": 2 / 3, "102": 1})
    assert book.table.to_bytes() == resave(CANVAS.format("6.67")).encode(encoding)
    assert list(notices.values()) == [["102"]]
    assert [row[1:] for row in upload] == [
        ["ID", "SIS Login ID", "Section", "Lab 1 (12)"],
        ["101", "student-01", "007", "6.67"],
    ]


@pytest.mark.parametrize("maximum", ['"1,500"', '"1,500.00"', '"1.500,00"', "1500"])
def test_canvas_groups_its_thousands(saved, maximum):
    book = read_gradebook(saved(CANVAS.format("").replace("10.00", maximum)), "Lab 1")
    assert fill(book, {"101": 0.5})[0][1][-1] == "750"


@pytest.mark.parametrize(
    ("sheet", "score"),
    [
        (MOODLE, "50"),
        (GERMAN, "7,5"),
        (MOODLE.replace("100.00", "10.000"), "5"),
        (MOODLE.replace("100.00", "7").replace(",", ";"), "3.5"),
    ],
)
def test_moodle_in_any_language(saved, sheet, score):
    book = read_gradebook(saved(sheet.format("")), None)
    upload, _ = fill(book, {"731": 0.5})
    assert book.table.to_bytes().decode() == sheet.format(score)
    assert score.replace(",", ".") in upload[1]


def test_rounding_never_passes_the_maximum(saved):
    book = read_gradebook(saved(MOODLE.format("").replace("100.00", "6.667")), None)
    assert fill(book, {"731": 1})[0][1][1] == "6.66"


def test_what_moodle_would_skip_is_told(saved):
    book = read_gradebook(saved(MOODLE.format("")), None)
    upload, notices = fill(book, {"731": 1.1, "73": 0})
    assert upload[0] == ["Identifier", "Grade", "Feedback comments", "Last modified (grade)"]
    assert [row[1] for row in upload[1:]] == ["100", "0"]
    told = {who: why for why, (who,) in notices.items()}
    assert "skips a higher grade" in told["731"] and "a grade of 0" in told["73"]


def test_places_tell_the_columns_outside_english(saved):
    book = read_gradebook(saved(WHOLE_GERMAN), None)
    upload, notices = fill(book, {"1": 0.55, "2": 1}, "Ours")
    assert upload == [
        ["ID", "Bewertung", "Geändert (Bewertung)", "Feedback"],
        ["Teilnehmer/in1", "4.4", "-", "OursGut"],
    ]
    assert notices["Left as it was, since the grade is locked in Moodle"] == ["2"]
    assert any("newer records" in why and who == ["1"] for why, who in notices.items())
    assert [(row.is_draft, row.time) for row in book.rows] == [
        (True, "5. Mai 2026, 09:15"),
        (False, ""),
    ]


def test_a_comment_stays_text_and_replaces_only_our_own(saved):
    words = "<script>a & b</script>;=1+1 <=2\n-3"
    sheet = MOODLE.format("").replace("Two\nlines", as_comment("Old") + "Mine")
    cell = fill(read_gradebook(saved(sheet), None), {"731": 1}, as_comment(words))[0][1][2]
    assert "<script" not in cell and "Old" not in cell and not FORMULA.search(cell)
    assert words in html.unescape(cell.replace("<wbr>", "").replace("<br>", "\n"))
    assert cell.endswith("Mine, one cell")


def test_brightspace(saved):
    book = read_gradebook(saved(BRIGHTSPACE), "Lab 1")
    folders = ["Student One", "s02 Student Two", "0073 Two", "Student Two", "s01 Somebody Else"]
    found = [ids(book, folder, "0071", "Brightspace") for folder in folders]
    assert found == [["0071"], ["0072"], ["0073"], ["0072", "0073"], []]
    header, row = fill(book, {"0071": 0.75})[0]
    assert (header[2][:18], header[3:]) == ("Lab 1 Points Grade", ["End-of-Line Indicator"])
    assert row == ["#0071", "#s01", "7.5", "#"]


def test_blackboard(saved):
    book = read_gradebook(saved(BLACKBOARD, "utf-16"), "4095")
    assert ids(book, "Student One", "S_01", "Blackboard") == ["s_01"]
    (header, row), notices = fill(book, {"s_01": 0.75}, "Ours")
    assert header[3:] == [
        "Lab 1 [Total Pts: 100 Score] |4095",
        "Feedback to Learner",
        "Feedback Format",
    ]
    assert (row, notices) == (["'=One", "Student", "s_01", "75", "OursSee me.", "HTML"], {})


def test_a_replaced_score_is_reported(saved, tree, graded, tmp_path, capsys):
    flags = {"labs": ["rpsls"], "gradebook": saved(CANVAS.format("9.00")), "column": "12"}
    graded(tree({"a_101_5001_rpsls.py": ""}), tmp_path / "out", **flags)
    assert "An earlier score was replaced: Étudiant 01 [101] (9.00 to 0)" in capsys.readouterr().out


@pytest.mark.parametrize("title", ["Lab Final Score", "Current Grades", "Override Status 2"])
def test_canvas_gets_a_title_that_it_does_not_drop(saved, title):
    book = read_gradebook(saved(CANVAS.format("").replace("Lab 1", title)), "12")
    uploaded = fill(book, {"101": 1})[0][0][-1]
    assert uploaded != f"{title} (12)" == uploaded.replace("-", " ")
    assert uploaded in book.next_steps("upload.csv")[0]
    assert f"{title} (12)" in book.table.to_bytes().decode()


def test_a_student_whose_assignment_it_is_not_is_left_out(saved):
    upload, notices = fill(read_gradebook(saved(CANVAS.format("N/A")), "12"), {"101": 1, "103": 1})
    assert [row[1] for row in upload[1:]] == ["103"]
    assert [("N/A" in why, who) for why, who in notices.items()] == [(True, ["101"])]


@pytest.mark.parametrize(
    ("folders", "rows"),
    [
        (["cs1-lab-2-student-01", "cs1-lab-2-student-03"], ["101", "103"]),
        (["lab2-student-01", "lab2-student-03", "lab2-unknown", "notes"], ["101", "103", "", ""]),
        (["lab2-STUDENT-04"], ["104"]),
        (["not-student-01", "student-03"], ["", "103"]),
        (["student-04", "team-101", "team-103"], ["104", "", ""]),
    ],
)
def test_cloned_repositories_match_by_their_login(saved, plan, folders, rows):
    files = {f"{name}/rpsls.py": "" for name in folders}
    found = plan(files, gradebook=saved(CANVAS.format("")), column="12").students
    assert [found[name].row.id if found[name].row else "" for name in folders] == rows


def test_folders_match_only_without_doubt(saved, plan):
    sheet = saved(CANVAS.format("").replace("Étudiant 04", '"Four, Student"'))
    folders = ["STUDENT-02", "Étudiant 01", "103", "student-03", "Student Four", "999"]
    found = plan({f"{name}/a.py": "" for name in folders}, gradebook=sheet, column="12")
    assert {s.person.id: s.row.id for s in found.work if s.row} == {
        "STUDENT-02": "102",
        "Student Four": "104",
    }
    assert {why.partition(", as ")[2]: who for why, who in found.roster.notices.items()} == {
        "no row matches": ["999"],
        "several rows match": ["Étudiant 01 (rows 4 and 5)"],
        "several submissions match one row": ["103 (row 6)", "student-03 (row 6)"],
    }


def test_gradescopes_number_and_address_must_agree(saved):
    book = read_gradebook(saved(CANVAS.format("")), "12")
    mine, other = ({"aliases": (f"student-0{n}@example.org",)} for n in (2, 3))
    assert ids(book, "Étudiant 01", "9", "Gradescope", **mine) == ["102"]
    assert ids(book, "Nobody", "student-01", "Gradescope", **other) == ["101", "103"]
    assert ids(book, "Nobody", "101", "Gradescope") == []


def test_blackboards_sheet_tells_where_a_username_starts(saved, plan):
    files = {f"Lab_1_s_0{n}_attempt_2026-10-05-10-00-00_rpsls.py": "" for n in (1, 2)}
    found = plan(files, gradebook=saved(BLACKBOARD), column="Lab 1")
    assert [student.row.id for student in found.work] == ["s_01", "s_02"]


def test_canvass_test_student_is_no_student(saved, plan):
    sheet = saved(CANVAS.format("") + '"Student, Test",199,,007,,,\n')
    files = dict.fromkeys(["a_101_5001_rpsls.py", "studenttest_199_5002_rpsls.py"], "")
    found = plan(files, gradebook=sheet, column="12")
    assert list(found.students) == ["101"]
    assert "199" not in [student.person.id for student in found.roster.students]


def test_anonymous_grading_is_named(saved, plan):
    files = dict.fromkeys(["anon_aB3_5001_rpsls.py", "anon_k7L_text.html"], "")
    assert list(plan(files).students) == ["aB3", "k7L"]
    with pytest.raises(UsageError, match="graded anonymously"):
        plan(files, gradebook=saved(CANVAS.format("")), column="12")


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (CANVAS, None, r"--column:\s+Quiz \(11\)\s+Lab 1 \(12\)$"),
        (CANVAS, "Current Score", "no assignment is called"),
        (CANVAS.replace("10.00", "0.00"), "Lab 1", "no maximum"),
        (BRIGHTSPACE.replace("MaxPoints:10", ""), "Lab 1", "no maximum"),
        (BLACKBOARD.replace(" |4095", ""), "Lab 1", "lost its id"),
        (BLACKBOARD.replace("100 Score", "100 Percentage"), "Lab 1", "not in points"),
        (CANVAS.replace("Points Possible", ""), "Lab 1", "Points Possible"),
        (CANVAS.replace("102", "101"), "Lab 1", "row 5: an earlier row has the same id"),
        (CANVAS.replace("101", "901"), "Lab 1", "no student in this gradebook"),
        (CANVAS.replace("EX", '"EX'), "Lab 1", "row 5: a quotation mark"),
        (MOODLE, None, "from Moodle, but the submissions are from Canvas"),
        ("a,b,c\n1,2,3\n", None, "not a gradebook that"),
        ("", None, "no header"),
        ("PK\x03\x04", None, "as CSV"),
    ],
)
def test_unusable_gradebooks(saved, plan, sheet, column, message):
    with pytest.raises(UsageError, match=message):
        plan({"a_101_5001_rpsls.py": ""}, gradebook=saved(sheet.format("")), column=column)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@A1", " =1"])
def test_no_cell_is_a_formula(cell):
    assert (inert(cell), inert(f"a;{cell}")) == (f"'{cell}", f"a;'{cell}")
