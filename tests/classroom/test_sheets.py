"""A sheet holds until it is replaced or dropped, and no row counts twice or after it is gone."""

from pathlib import Path

import pytest


@pytest.fixture
def score(instructor):
    """Grades a class of two with these flags, and gives the first one's score."""
    instructor.put({f"student-0{n}/twice.py": instructor.right for n in (1, 2)})
    return lambda *flags, **status: instructor.grade("class", *flags, **status)["student-01"]


@pytest.fixture
def points(instructor):
    def save(name, *rows):
        return instructor.sheet("adjustments", name, *(f"student-0{row}" for row in rows))

    return save


@pytest.mark.parametrize("flags", [[], ["--update"]])
def test_sheets_that_are_left_out_still_hold(instructor, flags):
    instructor.put({"1-9 - student-01 - Oct 27, 2026 900 AM/twice.py": instructor.wrong})
    sheets = [
        instructor.sheet("teams", "t.csv", "A,1", "A,student-02"),
        instructor.sheet("extensions", "e.csv", "student-02,twice,2026-10-26"),
        instructor.sheet("overrides", "o.csv", "A,twice,7,Nearly"),
        instructor.sheet("adjustments", "a.csv", "1,twice,2,Neat"),
    ]
    assert instructor.grade("class", *sheets) == {"1": 8, "student-02": 6}
    second = instructor.sheet("adjustments", "b.csv", "student-02,twice,1,Tests")
    assert instructor.grade("class", second, *flags) == {"1": 8, "student-02": 7}
    assert (
        "Sheets in use: t.csv (teams, 2 rows); e.csv (extensions, 1 row); "
        "o.csv (overrides, 1 row); a.csv (adjustments, 1 row); b.csv (adjustments, 1 row)."
    ) in instructor.said
    assert instructor.said.partition("changed:\n")[2].startswith(
        "  student-02 (6 to 7): b.csv +1\n"
    )
    assert instructor.grade("class", "--drop-sheet=e.csv", "--drop-sheet=./A.csv", *flags)["1"] == 4
    assert "student-01 (8 to 4): lateness -2, a.csv -2" in instructor.said


@pytest.mark.parametrize("name", ["style.csv", "style (1).csv", "Downloads/Style(2).csv"])
def test_a_sheet_replaces_its_namesake_whole(instructor, score, points, name):
    assert score(points("style.csv", "1,twice,-1,Long", "1,twice,-2,Names", "2,twice,1,")) == 7
    assert score(points(name, "2,twice,1,"), "--update") == 10
    assert "Rows of style.csv were deleted or reworded for: student-01." in instructor.said


def test_a_renamed_sheet_does_not_count_twice(instructor, score, points):
    assert score(points("style.csv", "1,twice,-1,Long", "2,twice,1,")) == 9
    assert score(points("final.csv", "2,twice,+1,", "1,twice,-1.0,Long")) == 9
    assert "final.csv has the same rows as style.csv, and replaces it." in instructor.said


@pytest.mark.parametrize(
    ("name", "rows", "both"),
    [
        ("b.csv", ["1,twice,-3,Long"], 6),
        ("b.csv", ["1,twice,-1,Long", "2,twice,1,"], 8),
        ("style2.csv", ["1,twice,-3,"], 6),
        ("style-v2.csv", ["1,twice,-3,Lengthy"], 6),
    ],
)
def test_what_may_be_an_edited_copy_is_not_guessed_at(instructor, score, points, name, rows, both):
    first, second = points("style.csv", "1,twice,-1,Long"), points(name, *rows)
    assert score(first) == score(second, status=2) == 9
    assert '--drop-sheet "style.csv"' in instructor.said
    assert score(first, second) == both
    assert score("--drop-sheet=style.csv") == both + 1


def test_two_markers_sheets_may_have_one_name(instructor, score, points):
    assert score(points("a/marks.csv", "1,twice,-1,"), points("b/marks.csv", "1,twice,-2,")) == 7
    assert score(points("a/marks.csv", "1,twice,-4,")) == 4
    assert score(points("marks.csv", "1,twice,-4,"), status=2) == 4
    assert "any of b/marks.csv, a/marks.csv" in instructor.said
    assert score("--drop-sheet=b/marks.csv") == 6


def test_two_downloads_of_one_sheet_are_not_two_sheets(instructor, score, points):
    score()
    score(points("m.csv", "1,twice,-1,"), points("m (1).csv", "1,twice,-2,"), status=2)
    assert "Give only the newest" in instructor.said
    score("--drop-sheet=m.csv", status=2)
    assert 'has no sheet called "m.csv"' in instructor.said


def test_a_later_sheets_override_takes_the_place_of_an_earlier_ones(instructor, score):
    assert score(instructor.sheet("overrides", "a.csv", "student-01,twice,3,")) == 3
    assert score(instructor.sheet("overrides", "b.csv", "student-01,twice,5,")) == 5
    assert "b.csv takes the place of a.csv for: student-01." in instructor.said
    assert score("--drop-sheet=b.csv") == 3


def test_an_override_for_an_earlier_file_is_pointed_out_until_it_is_edited(instructor, score):
    score()
    instructor.put({"student-01/twice.py": instructor.wrong})
    for reason, is_outdated in ("Nearly", True), ("Nearly", True), ("Still", False):
        assert score(instructor.sheet("overrides", "o.csv", f"student-01,twice,4,{reason}")) == 4
        assert ("been made before twice changed" in instructor.doubts("student-01")) == is_outdated


def test_a_stored_override_cannot_pass_the_new_points(instructor, score):
    score(instructor.sheet("overrides", "o.csv", "student-01,twice,9,"))
    settings = Path("course.toml").read_text().replace("twice = 10", "twice = 4")
    instructor.put({"course.toml": settings}, ".")
    score(status=2)
    assert "o.csv, row 2: the score of twice must be from 0 to 4. That sheet is" in instructor.said


def test_a_namesake_who_joins_later_takes_no_decision(instructor):
    instructor.put({"Student One_1_assignsubmission_file/twice.py": instructor.right})
    instructor.grade("class", instructor.sheet("adjustments", "a.csv", "Student One,twice,-1,"))
    instructor.put({"Student One_2_assignsubmission_file/twice.py": instructor.right})
    assert instructor.grade() == {"1": 9, "2": 10}


def test_an_update_keeps_a_row_for_someone_still_to_come(instructor, score, points):
    score()
    score(instructor.sheet("adjustments", "a.csv", "studnet-01,twice,1,"), "--update", status=2)
    assert "Did you mean student-01?" in instructor.said
    score(points("a.csv", "3,twice,1,"), "--update")
    assert "ignored, as these students have no submission: student-03." in instructor.said
    instructor.put({"student-03/twice.py": instructor.right})
    assert instructor.grade()["student-03"] == 11


def test_a_guessed_encoding_is_told(instructor, score):
    comment = "İyi çalışma; değişken adları açık"
    text = f"student,lab,points,comment\r\nstudent-01,twice,1,{comment}\r\n"
    instructor.put({"a.csv": text.encode("cp1254")}, ".")
    score("--adjustments=a.csv")
    assert instructor.students["student-01"]["adjustments"][0]["comment"] == comment
    assert "had to be guessed" in instructor.said and "CSV UTF-8" in instructor.said
    instructor.put({"a.csv": text}, ".")
    score("--adjustments=a.csv")
    assert "guessed" not in instructor.said
