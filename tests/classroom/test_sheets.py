"""Gradebooks get the right score in the right cell, and overrides are read as they were meant."""

import pytest

from gamelabs.classroom.intake.download import Submission
from gamelabs.classroom.marking.overrides import Override, read_overrides
from gamelabs.classroom.output.gradebook import read_gradebook
from gamelabs.classroom.sheets import inert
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


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return save


def fill(book, shares, platform):
    rows = book.match([Submission(user, user, platform) for user in shares])
    return book.fill(list(zip(shares, rows, shares.values(), strict=True)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: "sep=,\n" + text,
        lambda text: "Spring term,,\n\n" + text + ",,,,,,\n",
    ],
)
def test_canvas_changes_in_one_cell_only(saved, resave, encoding):
    book = read_gradebook(saved(resave(CANVAS.format("")), encoding), "lab 1")
    notices = fill(book, {"101": 2 / 3, "102": 1, "103": None, "999": 1}, "Canvas")
    assert book.sheet.to_bytes() == resave(CANVAS.format("6.67")).encode(encoding)
    assert [len(who) for who in notices.values()] == [1, 1, 1, 1]
    assert notices["Not entered, as no single row matches"] == ["999"]


@pytest.mark.parametrize(("sheet", "score"), [(MOODLE, "50"), (GERMAN, "7,5")])
def test_moodle_in_any_language(saved, sheet, score):
    book = read_gradebook(saved(sheet.format("")), None)
    fill(book, {"731": 0.5}, "Moodle")
    assert book.sheet.to_bytes().decode() == sheet.format(score)


def test_rounding_never_passes_the_maximum(saved):
    book = read_gradebook(saved(MOODLE.format("").replace("100.00", "6.667")), None)
    fill(book, {"731": 1}, "Moodle")
    assert book.sheet.cell(1, 3) == "6.66"


def test_a_replaced_score_is_reported(saved):
    notices = fill(read_gradebook(saved(CANVAS.format("9.00")), "12"), {"101": 0}, "Canvas")
    assert notices["An earlier score was replaced"] == ["101 (9.00 to 0)"]


def test_folders_match_only_without_doubt(saved):
    book = read_gradebook(saved(CANVAS.format("")), "Lab 1 (12)")
    folders = ["STUDENT-02", "Étudiant 01", "103", "student-03", "étudiant 04"]
    assert book.match([Submission(f, f, "") for f in folders]) == [4, None, None, None, 6]


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (CANVAS, None, r"--column:\s+Quiz \(11\)\s+Lab 1 \(12\)$"),
        (CANVAS, "Current Score", "no assignment is called"),
        (CANVAS.replace("10.00", "0.00"), "Lab 1", "no maximum"),
        (CANVAS.replace("10.00", '"1,000"'), "Lab 1", "no maximum"),
        (CANVAS.replace("Points Possible", ""), "Lab 1", "Points Possible"),
        (CANVAS.replace("102", "101"), "Lab 1", "row 5: an earlier row has the same id"),
        (CANVAS.replace("101", "901"), "Lab 1", "no student in it matches"),
        (CANVAS.replace("EX", '"EX'), "Lab 1", "row 5: a quotation mark"),
        (MOODLE, None, "it is Moodle's, but the work is Canvas's"),
        ("a,b,c\n1,2,3\n", None, "Canvas export or a Moodle"),
        ("", None, "no header"),
        ("PK\x03\x04", None, "as CSV"),
    ],
)
def test_unusable_gradebooks(saved, sheet, column, message):
    with pytest.raises(UsageError, match=message):
        fill(read_gradebook(saved(sheet.format("")), column), {"101": 1}, "Canvas")


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@A1", " =1"])
def test_no_cell_is_a_formula(cell):
    assert (inert(cell), inert(f"a;{cell}")) == (f"'{cell}", f"a;'{cell}")


CLASS = [Submission(f"Étudiant 0{n // 2}", f"10{n}", "Canvas") for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("reason", "encoding"),
    [("Très bien, café", "cp1252"), ("Показано на занятии, всё верно", "cp1251")],
)
def test_overrides_from_a_spreadsheet(saved, reason, encoding):
    text = f"Score;Student ;Exercise;Reason\n2,5;102;cards.war;{reason}\n;;;\n1;999;rpsls;\n"
    found = read_overrides(saved(text, encoding), CLASS, ["cards"])
    assert found == {1: [Override("cards", "war", 2.5, reason)]}


def test_a_name_that_is_not_found_tells_of_a_guessed_encoding(saved):
    text = "student,exercise,score,reason\nRenée Noël,war,1,Très bien\n"
    with pytest.raises(UsageError, match=r"was read as .* CSV UTF-8"):
        read_overrides(saved(text, "cp1252"), CLASS, ["cards"])
    with pytest.raises(UsageError, match=r'Noël"\.$'):
        read_overrides(saved(text), CLASS, ["cards"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("999,war,1,", 'row 2: no submission has the student or id "999"'),
        ("étudiant 01,war,1,", "102 or 103"),
        ("101,wra,1,", "cards.war"),
        ("101,war,7,", "from 0 to 6"),
        ("101,war,-1,", "from 0 to 6"),
        ("101,war,nan,", "from 0 to 6"),
        ("101,war,,", "from 0 to 6"),
        ("101,war,2,5", "If the score is 2.5"),
        ("101,war,2,5,Shown in class", "too many cells"),
        ("101,war,1,\nÉtudiant 00,war,2,", "row 3: an earlier row"),
    ],
)
def test_unusable_overrides(saved, rows, message):
    with pytest.raises(UsageError, match=message):
        read_overrides(saved(f"student,exercise,score,reason\n{rows}\n"), CLASS, ["cards"])
