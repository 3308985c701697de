"""mark.html, used in a browser as a marker would use it."""

import csv
import io
import os

import pytest

from gamelabs.classroom.records import Grade, RunSettings
from gamelabs.classroom.reports.mark_page import write_mark_page
from gamelabs.classroom.schema import Decision, LabFile, Person, Remark, Result, Sheet
from gamelabs.course.course import installed_course
from gamelabs.results import ExerciseResult, LabResult

pytestmark = pytest.mark.one_python

CODE = "import random\n\ndef f():\n    return 1\n"
VERSION = LabFile("rpsls.py", CODE).version
HOSTILE = "</script><img src=x onerror=alert(1)> \"שלום\", 'x'"


def student(number, code=CODE, **fields):
    name = f"student-{number:02}"
    failed = ExerciseResult(
        name="f", status="failed", score=0, max_score=2, message="f() returned 1.", line=4
    )
    return Grade(
        Person(name, name, **fields),
        "",
        Result(0, "", []),
        files={"rpsls": LabFile("rpsls.py", code)} if code else {},
        labs=[LabResult(name="rpsls", exercises=[failed])],
        handed_in=["rpsls"] if code else [],
    )


def read(text, name="marks-a.csv"):
    """Returns the sheet as `grade` would store it."""
    decisions = [
        Decision(
            row["student"],
            row["lab"],
            criterion=row["criterion"],
            line=int(row["line"]) if row["line"] else None,
            points=float(row["points"]) if row["points"] else None,
            comment=row["comment"].removeprefix("'"),
            made_for=row["version"],
        )
        for row in csv.DictReader(io.StringIO(text, newline=""))
    ]
    return Sheet("adjustments", name, decisions)


def mark(name, points, lab="rpsls"):
    return Decision(name, lab, criterion="style", points=points, made_for=VERSION)


def download(page):
    with page.expect_download() as started:
        page.keyboard.press("Control+s")
    assert started.value.suggested_filename == "marks-a.csv"
    data = started.value.path().read_bytes()
    assert data.startswith(b"\xef\xbb\xbfstudent,lab,points,comment,line,criterion,version\r\n")
    return data.decode("utf-8-sig")


def points(page):
    return sorted((row.student, row.points) for row in read(download(page)).decisions)


def shows(page, text):
    page.get_by_text(text).first.wait_for()
    return True


def wait_for_storage(page, text, is_there=True):
    """What one tab stores reaches another a little later."""
    for _ in range(200):
        if (text in page.evaluate("Object.values(localStorage).join()")) == is_there:
            return
        page.wait_for_timeout(50)
    pytest.fail(f"The storage never changed about {text}")


@pytest.fixture
def write(tmp_path):
    """Writes the page, as a run that is later than any before it, and returns its address."""
    times = iter(range(1_000_000, 2_000_000, 60))

    def write(grades, *sheets, folder="out", criterion="style"):
        manual = {"rpsls": {criterion: 5}} if criterion else {}
        for grade in grades:
            names = grade.person.id, grade.person.team
            grade.adjustments = [d for s in sheets for d in s.decisions if d.student in names]
        path = tmp_path / folder / "mark.html"
        path.parent.mkdir(exist_ok=True)
        write_mark_page(
            path.parent,
            RunSettings(installed_course(), ["rpsls"], [""], 7, 0, "", manual=manual),
            grades,
            sheets,
        )
        os.utime(path, (next(times),) * 2)
        return path.as_uri()

    return write


@pytest.fixture
def tab(browser):
    """Opens a page in the sheet marks-a.csv. All tabs share one storage."""
    context = browser.new_context()
    context.set_default_timeout(10_000)
    errors = []

    def open_tab(address, script=""):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(script)
        page.goto(address)
        if (known := page.get_by_role("button", name="marks-a.csv")).count():
            known.click()
        else:
            page.keyboard.type("A\n")
        return page

    yield open_tab
    context.close()
    assert not errors


def test_marking_by_keyboard(write, tab):
    grades = [student(1), student(2, team="red"), student(3, team="red"), student(4, code="")]
    page = tab(write([*grades, student(5)]))
    assert shows(page, "4 of 4 left")
    assert "f() returned 1." in page.locator(".flagged + .finding").inner_text()
    page.keyboard.type("cName it")
    page.keyboard.press("Tab")
    page.keyboard.type("-1,5\n4x\n")
    page.keyboard.type("jcname")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("\n0\n9\n")
    assert shows(page, "Give from 0 to 5 points.")
    page.keyboard.type("2.5pgHalf a senten")
    page.reload()
    assert page.get_by_role("textbox", name="whole lab").input_value() == "Half a senten"
    assert shows(page, "0 of 4 left") and shows(page, "Unsaved work")
    assert download(page).splitlines()[1:] == [
        f"student-01,rpsls,-1.5,Name it,3,,{VERSION}",
        f"student-01,rpsls,4,,,style,{VERSION}",
        f"student-02 + student-03,rpsls,-1.5,Name it,4,,{VERSION}",
        f"student-02 + student-03,rpsls,0,,,style,{VERSION}",
        "student-04,rpsls,,Half a senten,,,none",
        f"student-05,rpsls,2.5,,,style,{VERSION}",
    ]
    assert shows(page, "Nothing unsaved")


def test_a_section_of_a_course_without_criteria(write, tab):
    grades = [student(1, section="A"), student(2, section="B"), student(3, section="A and B")]
    page = tab(write(grades, criterion=""))
    page.get_by_label("Section").select_option("B")
    page.get_by_text("return 1").click()
    page.keyboard.type("Why?")
    assert shows(page, "1 of 2 without a comment")
    assert download(page).splitlines()[1:] == [f"student-02,rpsls,,Why?,4,,{VERSION}"]


def test_saving_writes_the_whole_sheet_and_no_other(write, tab):
    rows = [mark("student-01", 1), mark("student-01", 2, lab="cards"), mark("student-99", 3)]
    own = Sheet("adjustments", "marks-a.csv", rows)
    other = Sheet("adjustments", "marks-b.csv", [mark("student-02", 5)])
    page = tab(write([student(1), student(2), student(3)], own, other))
    assert shows(page, "1 of 3 left")
    page.keyboard.type("4p")
    assert shows(page, "Marked in marks-b.csv") and page.get_by_label("style").is_disabled()
    assert points(page) == [
        ("student-01", 1),
        ("student-01", 2),
        ("student-03", 4),
        ("student-99", 3),
    ]


def test_work_survives_a_regrade_and_is_not_doubled(write, tab):
    grades = [student(1), student(2)]
    page = tab(write(grades))
    page.keyboard.type("g=1+1\n1\n")
    stored = read(download(page))
    page.keyboard.type("2")
    copy = tab(write([student(3), *grades], stored, folder="copy"))
    assert [row.points for row in read(download(copy)).decisions] == [None, 1, 2]
    assert shows(page, "has shown a newer mark.html")
    wait_for_storage(page, "=1+1", is_there=False)
    page.keyboard.type("p5")  # Made without the stored comment, so it must not just replace it.
    wait_for_storage(copy, '"points":"5"')
    copy.reload()
    assert shows(copy, "differs from your work (1)")


def test_a_later_save_stands_when_an_earlier_one_is_graded(write, tab):
    grades = [student(1)]
    page = tab(write(grades))
    page.keyboard.type("1")
    earlier = read(download(page))
    page.keyboard.type("m2")
    download(page)
    write(grades, earlier)
    page.reload()
    assert points(page) == [("student-01", 2)]


def test_a_stored_sheet_that_someone_edited_is_not_undone(write, tab):
    grades = [student(1), student(2), student(3)]
    page = tab(write(grades))
    page.keyboard.type("1\n2\n")
    stored = read(download(page))
    page.keyboard.type("3")
    stored.decisions = [mark("student-01", 5)]
    write(grades, stored)
    page.reload()
    assert shows(page, "differs from your work (2)")
    page.keyboard.press("s")  # It shows the first of them instead.
    page.get_by_role("button", name="Use the stored rows").click()
    assert shows(page, "differs from your work (1)")
    page.get_by_role("button", name="Keep all mine").click()
    assert points(page) == [("student-01", 5), ("student-02", 2), ("student-03", 3)]


def test_tabs_share_their_work_and_classes_do_not(write, tab):
    address = write([student(1), student(2)])
    first, second = tab(address), tab(address)
    first.keyboard.type("1")
    second.keyboard.type("n2")
    assert shows(first, "0 of 2 left")
    assert points(first) == [("student-01", 1), ("student-02", 2)]
    assert points(tab(write([student(1, code="x = 1")], folder="other"))) == []


def test_a_row_keeps_its_version_until_it_is_confirmed(write, tab):
    row = Decision("student-01", "rpsls", comment="Why?", line=9, made_for="vold")
    page = tab(write([student(1)], Sheet("adjustments", "marks-a.csv", [row])))
    assert shows(page, "The file has changed")
    page.keyboard.type("3")
    assert [row.made_for for row in read(download(page)).decisions] == ["vold", VERSION]
    page.get_by_role("button", name="Still applies").click()
    assert [row.made_for for row in read(download(page)).decisions] == [VERSION, VERSION]


def test_a_full_storage_is_reported(write, tab):
    page = tab(write([student(1)]), "Storage.prototype.setItem = () => { throw new Error(); }")
    page.keyboard.type("3")
    assert shows(page, "will not survive a reload")
    assert points(page) == [("student-01", 3)]


def test_text_stays_text(write, tab):
    grade = student(1, code=f"# {HOSTILE}\u202e", name=HOSTILE)
    grade.remarks = [Remark(HOSTILE)]
    page = tab(write([grade], criterion="__proto__"))
    page.keyboard.type("2c")
    page.keyboard.insert_text(f"=1+1\n{HOSTILE}")
    page.reload()
    assert page.locator("img").count() == 0
    assert page.locator(".line code").inner_text() == f"# {HOSTILE}\\u202e"
    assert HOSTILE in page.locator("#who").inner_text()
    rows = list(csv.reader(io.StringIO(download(page), newline="")))
    assert [row[2:6] for row in rows[1:]] == [
        ["2", "", "", "__proto__"],
        ["", f"'=1+1\n{HOSTILE}", "1", ""],
    ]
