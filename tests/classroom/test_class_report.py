"""The class report, on a screen and on paper."""

import re
from dataclasses import replace

import pytest

from gamelabs.classroom.records import Change, Grade, Lateness, Overview, Run
from gamelabs.classroom.reports.class_report import common_mistakes, write_index
from gamelabs.classroom.reports.look_alikes import find_look_alikes
from gamelabs.classroom.schema import Decision, LabFile, Person, Remark, Result
from gamelabs.records import ExerciseResult, LabResult

MARKUP = "<img src=x onerror=alert(1)>"
LABS = ["rpsls", "cards", "hangman", "yahtzee"]
RUN = Run(LABS, [lab.title() for lab in LABS], 120, seed=0, suites="0a1b")
LONG_NAME = "Student" + "0" * 90
PHONE, DESK, A4 = 390, 1280, 688  # Widths in pixels, the last within the margins.
NARROWEST_TABLE = 1185  # At which the large class still has columns.


CODE = "\n" * 6 + "    return n + 1\n"  # On line 7.
COPIED = """
def deal(cards, n):
    piles = {seat: [] for seat in range(n)}
    for turn, card in enumerate(reversed(shuffle(cards))):
        piles[turn % n] = piles[turn % n] + [card]
    return [piles[start::n] for start in sorted(piles)]
"""


def person(number, **fields):
    return replace(Person(f"student-{number:02}", f"student-{number:02}"), **fields)


def student(number, outcomes=(), text=CODE, **fields):
    """A student with full marks, but for `fields`, which may be the grade's or the person's."""
    about = {key: fields.pop(key) for key in ("name", "id", "section", "team") if key in fields}
    labs = [
        LabResult(name=name, exercises=[each for lab, each in outcomes if lab == name])
        for name in LABS
    ]
    grade = Grade(
        person(number, **about), f"feedback/student-{number:02}.html", Result(0, "", labs)
    )
    grade.files, grade.labs, grade.handed_in = {"cards": LabFile("cards.py", text)}, labs, LABS
    grade.total, grade.scores = 120, dict.fromkeys(LABS, 30)
    return replace(grade, **fields)


def faulted(number, **fields):
    result = Result(0, "", [], fault="No memory.")
    return student(number, result=result, labs=[], handed_in=[], total=None, scores={}, **fields)


def outcome(lab, name, status, **fields):
    score = 10 if status == "passed" else 0
    return lab, ExerciseResult(name=name, status=status, score=score, max_score=10, **fields)


def mistake(name, hint="Count `n` again.", line=7):
    message = "deal(1) returned `2`."
    return outcome("cards", "deal", "failed", diagnosis=name, hint=hint, message=message, line=line)


def adjustment(lab, points, comment="", **fields):
    return Decision("", lab, points=points, comment=comment, **fields)


def large_class():
    """300 students, with something in every part of the report."""
    grades = []
    for n in range(1, 301):
        outcomes = [mistake(f"slip {n % 3}" if n % 10 else f"rare slip {n}")]
        outcomes += [outcome(lab, f"play_{lab}", "passed" if n % 7 else "failed") for lab in LABS]
        about = {"name": f"Student {n}", "id": f"{700000 + n}", "team": f"Team {n // 2}"}
        about["section"] = f"Section {'ABC'[n % 3]}"
        text = f"{COPIED}# grandma taught me wonderful trick {n // 4}" if 3 < n < 44 else CODE
        text = text.replace("piles", "heaps") if n % 4 > 1 else text
        grade = student(n, outcomes, text, **(dict.fromkeys(about, LONG_NAME) if n == 5 else about))
        if n % 5 == 0:
            grade.remarks = [
                Remark(f"Python cannot run cards-{n}.py. Line {n} is not Python.", True)
            ]
        if n % 11 == 0:
            grade.handed_in, grade.scores["hangman"] = ["rpsls", "cards", "yahtzee"], 0
        if n % 13 == 0:
            grade.late, grade.scores["cards"] = [Lateness("cards", 7.5, "2 days late.", 2)], 22.5
        if n % 17 == 0:
            grade.adjustments, grade.scores["rpsls"] = [adjustment("rpsls", 2.25, "Neat.")], 32.25
        grade.total = sum(grade.scores.values())
        grades.append(grade)
    return grades, Overview(
        notices={
            "Not in the gradebook": [g.person.called for g in grades],
            "No due date is set": [],
        },
        absent=[person(n, name=f"Student {n}", section="Section A") for n in range(301, 321)],
        changes=[Change(grade, 100, "new work on cards") for grade in grades[:40]],
        next_steps=["Upload `gradebook.csv`.", "Release the grades."],
    )


def write(folder, grades, overview, run=RUN):
    write_index(folder, run, grades, overview, find_look_alikes(run.labs, grades))
    return folder / "index.html"


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html.partition("<main>")[2] or html).split())


@pytest.fixture
def index(tmp_path):
    """Makes the HTML of a class report."""

    def make(grades, run=RUN, **overview):
        return write(tmp_path, grades, Overview(**overview), run).read_text("utf-8")

    return make


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    write(folder, *large_class())
    (folder / "feedback").mkdir()
    (folder / "feedback/student-03.html").write_text("A page to come back from.")
    return (folder / "index.html").as_uri()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def test_what_needs_a_look_comes_first(index):
    text = words(index([student(1, [mistake("slip")])], next_steps=["Upload it."]))
    after_the_links = text.partition("Students")[2]
    headings = ["Worth a look Nothing.", "Upload it.", "common mistakes", "Pass rate", "Spread"]
    assert sorted(headings, key=after_the_links.index) == headings


def test_missing_work_is_worth_a_look(index):
    fault = faulted(4)
    grades = [student(1), student(2, handed_in=LABS[1:]), student(3, handed_in=[]), fault]
    assert (
        "Worth a look Missing work No submission (1): Student 05 "
        "A submission, but no work on any lab (1): student-03 No work on rpsls (1): student-02 Most"
    ) in words(index(grades, absent=[person(5, name="Student 05")]))


def test_doubts_are_told_once_and_blank_scores_first(index):
    grades = [student(n, remarks=[Remark("Empty.", True), Remark("Aside.")]) for n in (1, 2)]
    grades.append(faulted(3, remarks=[Remark("A fault.", True)]))
    assert (
        "3 students student-03 (no score): A fault. 2 students: Empty. student-01; student-02"
    ) in words(index(grades))


def test_notices_and_changed_scores(index):
    grades = [student(1), student(2, total=7.5)]
    notices = {"No due date is set": [], "Strays": ["a.txt", "b.txt"]}
    changes = [Change(grades[0], None, ""), Change(grades[1], 0, "")]
    text = words(index(grades, notices=notices, changes=changes))
    assert "No due date is set. Strays (2): a.txt; b.txt" in text
    assert "student-01: no score → 120 student-02: 0 → 7.5" in text.replace("&nbsp;", " ")


def test_pass_rates_count_those_who_handed_in(index):
    grades = [
        student(1, [outcome("cards", "deal", "passed")], handed_in=["cards"]),
        student(2, [outcome("cards", "deal", "failed")], handed_in=["cards"]),
        student(3, [outcome("cards", "deal", "not_started")], handed_in=["rpsls"]),
        student(4, [outcome("cards", "deal", "passed")], handed_in=[]),  # By an override.
    ]
    text = words(index(grades))
    assert "cards 2 handed in deal 50% hangman nobody handed in" in text
    assert "only the students who handed in" in text


def test_one_failure_in_a_large_class_is_not_rounded_away(index):
    grades = [
        student(n, [outcome("cards", "deal", "passed" if n else "failed")]) for n in range(300)
    ]
    assert "deal 99%" in words(index(grades))


def test_a_common_mistake_has_its_usual_hint_and_an_example(index):
    slips = [mistake("slip", "Line 9?"), mistake("slip", line=None), mistake("slip")]
    grades = [student(n, [slip, slip]) for n, slip in enumerate(slips, 1)]
    assert common_mistakes(grades) == [("slip", ["deal"], grades)]
    html = index(grades)
    assert (
        "3 students slip deal Hint: Count n again. "
        "For example, student-03, line 7: return n + 1 deal(1) returned `2`."
    ) in words(html)
    assert "Count <code>n</code> again." in html
    assert 'href="feedback/student-03.html#cards"' in html


def test_the_table_is_in_order_of_the_names_shown(index):
    names = ["Student 10", "student 9", "Étudiant 01", "Student 02"]
    grades = [student(n, name=name) for n, name in enumerate(names)]
    table = index(grades, absent=[person(3, name="Student 03")]).partition("<tbody>")[2]
    in_order = ["Étudiant 01", "Student 02", "Student 03", "student 9", "Student 10"]
    assert re.findall("<bdi>(.*?)</bdi>", table) == in_order


def test_the_table_shows_lateness_adjustments_and_teams(index):
    late = [Lateness("rpsls", 3, "Late.", 1), Lateness("cards", 0, "An extension.")]
    adjustments = [adjustment("cards", points, "") for points in (2, None, -0.5)]
    adjustments.append(adjustment("hangman", None, "Neat."))
    grade = student(1, late=late, adjustments=adjustments, team="Team 1", handed_in=LABS[:3])
    text = words(index([grade]))
    assert "120 30 late −3" in text and "30 marker +1.5" in text and text.count("late −") == 1
    assert "30 comment" in text and "30 missing" in text and "Team 1" in text


def test_everyones_text_stays_text(index):
    text = f'"{MARKUP}`{MARKUP}`</script>'
    failure = outcome("cards", "deal", "failed", diagnosis=text, hint=text, message=text, line=1)
    code = f"# {text} as grandma taught me{COPIED}"
    grade = student(1, [failure], code, name=text, id=text, section=text, team=text)
    grade.remarks, grade.late = [Remark(text, True)], [Lateness("cards", 1, text, 1)]
    grade.adjustments = [adjustment("cards", 1, text)]
    report = index(
        [grade, student(2, text=f"{code}# {text}")],
        notices={text: [text]},
        absent=[person(3, name=text, section=text)],
        changes=[Change(grade, 1, text)],
        sheets=[text],
        next_steps=[text],
    )
    assert "grandma" in report
    assert "<img" not in report and '""&lt;' not in report
    assert report.count("</script>") == 1
    assert "default-src 'none'" in report


@pytest.mark.parametrize(
    ("media", "width"),
    [("screen", PHONE), ("screen", NARROWEST_TABLE), ("screen", DESK), ("print", A4)],
)
def test_no_score_is_cut_off_in_a_browser(page, large, media, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto(large)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    cells = "[...document.querySelectorAll('#students td')]"
    assert (
        page.evaluate(f"Math.max(...{cells}.map((c) => c.getBoundingClientRect().right))") <= width
    )
    assert page.evaluate(f"{cells}.every((cell) => cell.scrollWidth <= cell.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_long_lists_are_folded_on_screen_and_open_on_paper_in_a_browser(page, large):
    folded = ["rare slip 90", "cards-300.py", "Student 320", "heaps[start::n]", "Student 40: 100"]
    page.goto(large)
    shown = page.inner_text("#doubts") + page.inner_text("#misconceptions")
    assert [text for text in folded if text in shown] == []
    assert "no proof" in shown and "changes no score" in shown
    assert page.locator("#doubts").bounding_box()["height"] < 1200

    page.get_by_text("30 rarer mistakes").click()
    assert "rare slip 90" in page.inner_text("#misconceptions")

    page.goto(large)
    page.emulate_media(media="print", color_scheme="dark")
    shown = page.inner_text("#doubts") + page.inner_text("#misconceptions")
    assert [text for text in folded if text not in shown] == []
    assert " more" not in shown
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(29, 35, 48)"
    left, right = (page.locator("#similar pre").nth(n).bounding_box() for n in (0, 1))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]


@pytest.mark.parametrize("width", [PHONE, DESK])
def test_the_section_filter_in_a_browser(page, large, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(large)
    shown = page.locator("#students tbody tr:visible")
    page.select_option("#section", "Section A")
    page.get_by_role("button", name="cards").click()
    assert shown.count() == 120
    assert "22.5" in shown.nth(20).inner_text()  # After those with no submission.

    page.locator("#students a[href$='student-03.html']").click()
    page.go_back()
    page.get_by_text("only the section “Section A”: 120 of 320").wait_for(timeout=5000)
    page.emulate_media(media="print")
    assert shown.count() == 120 and page.is_visible("#filtered")

    page.emulate_media(media="screen")
    page.select_option("#section", label="All")
    assert (shown.count(), page.inner_text("#filtered")) == (320, "")
