"""Overrides and adjustments are read as they were meant, and add up to the final score."""

import pytest

from gamelabs.classroom.schema import Decision
from gamelabs.errors import UsageError

CLASS = {f"Étudiant 0{n // 2}_10{n}_500{n}_cards.py": "" for n in (1, 2, 3)}
HEADER = "student,lab,points,comment\n"


@pytest.fixture
def decided(plan):
    def read(**flags):
        return {s.person.id: s.decisions for s in plan(CLASS, labs=["cards"], **flags).work}

    return read


@pytest.mark.parametrize(
    ("reason", "encoding"),
    [("Très bien, café", "cp1252"), ("Показано на занятии, всё верно", "cp1251")],
)
def test_overrides_from_a_spreadsheet(saved, decided, reason, encoding):
    text = f"Score;Student ;Exercise;Reason\n2,5;102;cards.war;{reason}\n;;;\n1;999;rpsls;\n"
    found = decided(overrides=[saved(text, encoding)])
    assert found["102"] == [Decision("102", "cards", "war", points=2.5, comment=reason)]


def test_a_name_that_is_not_found_tells_of_a_guessed_encoding(saved, decided):
    text = "student,exercise,score,reason\nRenée Noël,war,1,Très bien\n"
    with pytest.raises(UsageError, match=r"was read as .* CSV UTF-8"):
        decided(overrides=[saved(text, "cp1252")])
    with pytest.raises(UsageError, match=r'Noël"\.$'):
        decided(overrides=[saved(text)])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("999,war,1,", 'row 2: .* with the name or id "999"'),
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
def test_unusable_overrides(saved, decided, rows, message):
    with pytest.raises(UsageError, match=message):
        decided(overrides=[saved(f"student,exercise,score,reason\n{rows}\n")])


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (HEADER + "102,cards,+1.5,Neat", 1.5),
        (HEADER + "102,cards,,Neat\n101,cards,,\n999,rpsls,1,", None),
        (HEADER + "102.0, Cards.py ,'-2,Neat", -2),
        ("Marked by;me;today\n;;\nComment;Points;Lab;Student;Notes\nNeat;−0,5;cards;102;x", -0.5),
    ],
)
def test_adjustments_as_people_save_them(saved, decided, text, points):
    found = decided(adjustments=[saved(text, "utf-16")])
    assert list(found.values()) == [[], [Decision("", "cards", points=points, comment="Neat")], []]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("101,cards,1,\n999,cards,1,", 'row 3: .* with the name or id "999"'),
        (",cards,1,", "cell is empty"),
        ("101,crads,1,", "rpsls"),
        ("101,,1,", "must be one of"),
        ("101,cards,two,", "a number such as"),
        ("101,cards,10%,", "a number such as"),
        ("101,cards,inf,", "a number such as"),
        ("101,cards,#NAME?,", "a number such as"),
        ("101,cards,1,5", "If you mean 1.5"),
        ("101,cards,1,Good, but long", "too many cells"),
        ("Étudinat 00,cards,1,", r"Did you mean Étudiant 00 \[101\]"),
    ],
)
def test_unusable_adjustments(saved, decided, rows, message):
    with pytest.raises(UsageError, match=message):
        decided(adjustments=[saved(HEADER + rows)])


def test_one_sheet_does_not_count_twice(saved, decided):
    copies = [saved(HEADER + "101,cards,1,", name=name) for name in ("a.csv", "b.csv")]
    with pytest.raises(UsageError, match="would count twice"):
        decided(adjustments=copies)


def test_markers_points_add_up_between_zero_and_a_bonus(tree, tmp_path, saved, graded, code):
    work = tree({f"student-0{n}/rpsls.py": code.wrong for n in (1, 2, 3)})
    first = "student-01,rpsls,-1.25,<b>Long</b> lines\nstudent-02,rpsls,-99,Copied\n"
    second = "student-01,rpsls,+0.5,\nstudent-03,rpsls,3,Extra\nstudent-03,rpsls,3,Extra\n"
    sheets = [saved(HEADER + rows, name=f"{n}.csv") for n, rows in enumerate([first, second])]
    done = graded(work, tmp_path / "out", adjustments=sheets)
    assert list(done.scores.values()) == [15.25, 0, 22]
    assert done.rows["student-01"]["rpsls"] == done.rows["student-01"]["total"] == "15.25"
    assert "&lt;b&gt;Long" in done.pages["student-01"] and "Long" not in done.pages["student-02"]
    assert "counts 2 times" in done.rows["student-03"]["remarks"]
