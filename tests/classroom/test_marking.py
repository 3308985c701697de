"""A marker's points are part of the maximum, and their comments stand beside the lines."""

import ast
import html
import zipfile
from pathlib import Path

import pytest

CANVAS = "Student,ID,SIS Login ID,Section,Lab (5)\nPoints Possible,,,,{}\n" + "".join(
    f"Student 0{n},10{n},student-0{n},A,\n" for n in (1, 2, 3)
)
COMMENT = '<b>Why</b> "2"?\n=1+1'
QUOTED = '"' + COMMENT.replace('"', '""') + '"'


@pytest.fixture(autouse=True)
def style_points(instructor):
    with Path("course.toml").open("a") as settings:
        settings.write("manual = { style = 5 }\n")


@pytest.fixture
def grade(instructor, saved):
    """Grades two right programs and a stub from Canvas, with a marker's sheet of these rows."""
    texts = [instructor.right, instructor.right, instructor.stub]
    instructor.put({f"s{n}_10{n}_500{n}_twice.py": text for n, text in enumerate(texts, 1)})

    def run(*rows, name="marks.csv", out_of=15, **status):
        flags = ["--lab=twice", f"--gradebook={saved(CANVAS.format(out_of))}"]
        sheet = instructor.sheet("adjustments", name, *rows)
        return instructor.grade("class", *flags, sheet, **status)

    return run


def uploaded():
    rows = [line.split(",") for line in Path("out/upload.csv").read_text().splitlines()[1:]]
    return {row[1]: row[-1] for row in rows}


def returned():
    with zipfile.ZipFile("out/feedback.zip") as archive:
        return {name[3:6]: archive.read(name).decode() for name in archive.namelist()}


def test_who_is_not_yet_marked_is_listed_and_left_out(instructor, grade):
    assert grade("101,twice,3,,,Style", "102,twice,,Later,,style") == {
        "101": 13,
        "102": None,
        "103": 0,
    }
    assert uploaded() == {"101": "13", "103": "0"} and list(returned()) == ["101", "103"]
    assert (
        "out of 15" in instructor.said and "out of the upload: Student 02 [102]." in instructor.said
    )
    assert "s2,102,,,Not yet marked: style in twice." in Path("out/grades.csv").read_text("utf-8")
    assert "Waiting for your marker" in instructor.page("102")
    assert "there is no work to mark" in instructor.page("103")
    assert grade("102,twice,0,,,style", name="second.csv") == {"101": 13, "102": 10, "103": 0}
    assert "Student 02 (blank to 10): now marked" in instructor.said
    (row,) = instructor.students["101"]["adjustments"]
    assert (row["criterion"], row["line"], row["sheet"]) == ("style", None, "marks.csv")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["101,twice,6,,,style"], "row 2: style comes to 6 for 101, but must be from 0 to 5"),
        (["101,twice,3,,,style", "101,twice,3,More,,style"], "row 3: style comes to 6"),
        (["101,twice,-1,,,style"], "comes to -1"),
        (
            ["101,twice,1,,,stlye"],
            'no criterion "stlye" under `manual` in course.toml. It has: style',
        ),
        (["101,twice,1,Hm,two"], 'the line "two" must be one whole number'),
        (["101,twice,1,Hm,0"], 'the line "0"'),
        (["102,twice,4,,,style"], "first.csv marks style for Student 02 [102] too"),
    ],
)
def test_marks_that_cannot_be_right_stop_the_run(instructor, grade, rows, message):
    grade("102,twice,5,,,style", "102,twice,-2,Long,1,style", name="first.csv")
    assert grade(*rows, status=2)["102"] == 13
    assert message in instructor.said


def test_lateness_is_a_share_of_the_whole_maximum(instructor):
    instructor.put(
        {f"{n}-9 - S{n} - Oct 26, 2026 900 AM/twice.py": instructor.wrong for n in (1, 2)}
    )
    sheet = instructor.sheet("adjustments", "m.csv", "1,twice,5,,,style", "2,twice,2,,,style")
    assert instructor.grade("class", sheet) == {"1": 2, "2": 0}
    assert "10% of 15 points" in instructor.page("1")
    assert "That would be 3, but only the 2 earned can be lost." in instructor.page("2")


def test_a_student_is_shown_the_platforms_score_too(instructor, grade):
    grade("101,twice,3,,,style", out_of=20)
    assert uploaded()["101"] == "17.33"
    for text in instructor.page("101"), returned()["101"]:
        assert "out of 15" in text and "In Canvas, that is 17.33 out of 20." in text
    grade("101,twice,3,,,style")
    assert "In Canvas" not in instructor.page("101")


def test_a_comment_stands_beside_its_line_until_the_file_changes(instructor, grade):
    rows = "101,twice,3,,,style", f"101,twice,-1,{QUOTED},2", "101,twice,,Far,99"
    grade(*rows)
    listing = instructor.page("101").partition('<pre class="code">')[2]
    assert listing.index("return 2 * n") < listing.index("&lt;b&gt;Why") and "<b>Why" not in listing
    own_file = returned()["101"]
    assert 'marker: <b>Why</b> "2"?\n# =1+1\n    return 2 * n' in own_file
    assert ast.dump(ast.parse(own_file)) == ast.dump(ast.parse(instructor.right))
    assert (
        instructor.doubts("101")
        == "The comment on line 99 is for a line that the twice file does not have."
    )
    assert "On line 99: " in instructor.page("101")

    instructor.put({"s1_101_5009_twice-1.py": f"# Mended\n{instructor.right}"})
    assert grade(*rows)["101"] == 12
    assert "The comment on line 2 may have been made before twice changed" in instructor.doubts(
        "101"
    )
    assert "The mark for style may have been made before" in instructor.doubts("101")
    assert "On line 2 of an earlier version" in instructor.page("101")
    assert 'class="line-comment"' not in instructor.page("101")
    assert "Line 2 of an earlier version: <b>" in returned()["101"]


def test_a_comment_in_a_gradebooks_cell_quotes_its_line(instructor, saved):
    instructor.put({"Lab_s1_attempt_2026-03-02-13-15-00_twice.py": instructor.right})
    book = saved("Username,Lab [Total Pts: 15 Score] |4,Feedback to Learner\ns1,,\n")
    sheet = instructor.sheet("adjustments", "m.csv", "s1,twice,4,Why <2>?,2,style")
    instructor.grade("class", "--lab=twice", f"--gradebook={book}", sheet)
    cell = Path("out/upload.csv").read_text("utf-8")
    assert "style: 4 of 5.<br>Line 2, `return 2 * n`: Why <2>?" in html.unescape(cell)
    assert "<2>" not in cell


@pytest.mark.one_python
def test_a_sheet_from_the_marking_page_gives_the_grades_in_a_browser(instructor, grade, browser):
    grade()
    page = browser.new_page()
    page.goto(Path("out/mark.html").resolve().as_uri())
    page.keyboard.type("A\nc=Why, é?\n3\n4,5\n")
    for name in "marks-a.csv", "marks-a (1).csv":
        with page.expect_download() as started:
            page.keyboard.press("Control+s")
        started.value.save_as(name)
        assert instructor.grade("class", f"--adjustments={name}") == {
            "101": 13,
            "102": 14.5,
            "103": 0,
        }
        assert "From your marker:</b> =Why, é?</em>" in instructor.page("101")
        assert not instructor.doubts("101")
        page.reload()
        page.get_by_text("0 of 2 left").wait_for()
    page.close()


def test_the_marking_pages_id_means_the_student_and_not_a_numbered_team(instructor, grade):
    teams = instructor.sheet("teams", "teams.csv", "101,102", "101,103")
    grade()
    rows = "student,lab,points,comment,criterion,version\n101,twice,4,,style,v0"
    instructor.put({"marks.csv": rows}, ".")
    scores = instructor.grade("class", teams, "--adjustments=marks.csv")
    assert scores == {"101": 14, "102": None, "103": None}


def test_marks_for_several_students_outlast_their_team(instructor, grade):
    grade()
    teams = instructor.sheet("teams", "teams.csv", "Red,101", "Red,102")
    marks = instructor.sheet("adjustments", "marks.csv", "101 + 102,twice,4,,,style")
    for flags, name in ([teams, marks], '"101 + 102"'), (["--drop-sheet=teams.csv"], '"102"'):
        assert instructor.grade("class", *flags) == {"101": 14, "102": 14, "103": 0}
        assert f'"student":{name}' in Path("out/mark.html").read_text("utf-8")
