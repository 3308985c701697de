"""The class report, on a screen and on paper."""

import re
from dataclasses import replace

import pytest

from gamelabs.classroom.records import (
    Change,
    Grade,
    Lateness,
    Mark,
    Overview,
    RunSettings,
    UploadedScore,
)
from gamelabs.classroom.reports.class_report import common_mistakes, write_index
from gamelabs.classroom.reports.look_alikes import find_look_alikes
from gamelabs.classroom.reports.sections import split_sections
from gamelabs.classroom.schema import Decision, LabFile, Person, Remark, Result
from gamelabs.course.course import installed_course
from gamelabs.explain.exercise import NOT_TRIED
from gamelabs.results import CheckResult, ExerciseResult, Feedback, LabResult

MARKUP = "<img src=x onerror=alert(1)>"
LABS = ["rpsls", "cards", "hangman", "yahtzee"]
CARDS_RUN = RunSettings(installed_course(), ["cards"], ["Cards"], 30, seed=0, suites="0a1b")
RUN = RunSettings(
    installed_course(), LABS, [lab.title() for lab in LABS], 120, seed=0, suites="0a1b"
)
LONG_NAME = "Student" + "0" * 90
PHONE, DESK, A4 = 390, 1280, 688  # Widths in pixels, the last within the margins.
NARROWEST_TABLE = 1297  # At which the large class still has columns.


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


def failure(lab, name, *checks):
    """An exercise with no diagnosis. Each check is its name and its message, if it failed."""
    results = [
        CheckResult(
            name=check,
            description=f"About {check}.",
            score=0 if why else 5,
            max_score=5,
            message=why,
        )
        for check, why in checks
    ]
    message = next(why for _, why in checks if why)
    return outcome(lab, name, "failed", checks=results, message=message, line=7)


def counts(grades):
    return [(each.name, len(each.students)) for each in common_mistakes(grades)]


def unmarked(number, outcomes, **fields):
    marks, scores = [Mark("cards", "style", None, 5)], dict.fromkeys(LABS, 0) | {"cards": None}
    return student(number, outcomes, marks=marks, scores=scores, total=None, **fields)


def copier(number, name="piles", comment="grandma taught me this wonderful trick", **fields):
    return student(number, text=f"{COPIED.replace('piles', name)}# {comment}", **fields)


def adjustment(lab, points, comment="", **fields):
    return Decision("", lab, points=points, comment=comment, **fields)


def large_class():
    """300 students, with something in every part of the report."""
    grades = []
    for n in range(1, 301):
        outcomes = [mistake(f"slip {n % 3}" if n % 10 else f"rare slip {n}")]
        outcomes += [
            outcome(lab, f"play_{lab}", "passed" if n % 7 else "not_started") for lab in LABS
        ]
        about = {"name": f"Student {n}", "id": f"{700000 + n}", "team": f"Team {n // 2}"}
        about["section"] = f"Section {'ABC'[n % 3]}" + (" and Section A" if n == 1 else "")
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
        grade.uploaded = UploadedScore("Canvas", round(grade.total / 1.2, 2), 100)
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
    write_index(folder, run, grades, overview, find_look_alikes(run, grades))
    return folder / "index.html"


def words(html):
    main = re.sub("</td>|&nbsp;", " ", html.partition("<main>")[2].partition("<script>")[0])
    return " ".join(re.sub(r"<[^>]*>", "", main).split())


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
    text = words(
        index([student(1, [mistake("slip")])], sheets=["style.csv"], next_steps=["Upload it."])
    )
    after_the_links = text.partition("Students")[2]
    headings = [
        "Worth a look Nothing.",
        "style.csv",
        "Upload it.",
        "common mistakes",
        "Pass rate",
        "Spread",
    ]
    assert sorted(headings, key=after_the_links.index) == headings


def test_missing_work_is_worth_a_look(index):
    fault = faulted(4)
    grades = [student(1), student(2, handed_in=LABS[1:]), student(3, handed_in=[]), fault]
    assert (
        "Worth a look Missing work No submission (1): Student 05 "
        "A submission, but no work on any lab (1): student-03 "
        "No work on rpsls (1): student-02 The class"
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
    changes = [Change(grades[0], None, "marked"), Change(grades[1], 0, "late -2")]
    text = words(index(grades, notices=notices, changes=changes))
    assert "No due date is set. Strays (2): a.txt; b.txt" in text
    assert "student-01: no score → 120 (marked) student-02: 0 → 7.5 (late -2)" in text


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
    assert counts(grades) == [("slip", 3)]
    html = index(grades)
    assert (
        "3 students slip cards.deal Hint: Count n again. "
        "For example, student-03, line 7: return n + 1 deal(1) returned `2`."
    ) in words(html)
    assert "Count <code>n</code> again." in html
    assert 'href="feedback/student-03.html#cards"' in html


def test_failures_with_no_diagnosis_are_grouped_by_the_first_failed_check(index):
    checks = [("test_all", ""), ("test_even", "Uneven."), ("test_mixed", NOT_TRIED.message)]
    grades = [student(n, [failure("cards", "deal", *checks)]) for n in (1, 2, 3)]
    grades += [student(n, [failure("rpsls", "deal", *checks)]) for n in (4, 5)]
    grades.append(student(6, [mistake("slip")]))
    assert counts(grades) == [
        ("cards.deal fails test_even", 3),
        ("rpsls.deal fails test_even", 2),
        ("slip", 1),
    ]
    assert (
        "3 students cards.deal fails test_even Check: About test_even. For example, student-01, "
        "line 7: return n + 1 Uneven. Who: student-01; student-02; student-03"
    ) in words(index(grades))


def test_a_file_that_cannot_run_is_one_mistake():
    why = "Loading the file failed."
    grade = student(1, [outcome("cards", name, "failed", message=why) for name in ("deal", "war")])
    grade.labs[1] = replace(grade.labs[1], errors=[Feedback(message=why)])
    assert counts([grade]) == [("Python cannot run the file", 1)]


def test_a_hidden_check_is_a_mistake_only_if_the_open_ones_pass(index):
    hidden = failure("cards", "deal (hidden)", ("test_many", "deal(99) returned None."))
    grades = [student(1, [mistake("slip"), hidden])]
    grades.append(student(2, [outcome("cards", "deal", "passed"), hidden]))
    assert counts(grades) == [("cards.deal (hidden) fails test_many", 1), ("slip", 1)]
    assert index(grades).partition('id="hidden-checks"')[2].count("deal(99) returned None.") == 2


def test_neither_an_override_nor_missing_work_is_a_mistake():
    passed, failed = (student(1, [outcome("cards", "deal", s)]) for s in ("passed", "failed"))
    forgiven = student(2, [mistake("slip")], labs=passed.labs)
    lowered = replace(passed, labs=failed.labs)
    empty = student(3, [mistake("missing definition")], handed_in=[])
    assert counts([forgiven, lowered, empty, faulted(4)]) == []


def test_a_class_that_is_not_yet_marked_is_reported_by_its_checks(index):
    grades = [unmarked(n, [outcome("cards", "deal", "passed")]) for n in (1, 2)]
    grades.append(unmarked(3, [mistake("slip")], remarks=[Remark("Odd.", True)]))
    html = index(grades)
    text = words(html)
    assert "3 of 3 checked" in text
    assert "3 not yet marked. On the checks alone, out of 10: median 10, mean 6.67." in text
    assert "student-03 (not yet marked): Odd." in text
    assert "1 student slip" in text and "deal 67%" in text
    assert "student-01 unmarked 0 checks 10 style ?/5 0 0" in text
    assert 'href="mark.html"' in html


def test_a_criterions_points_are_not_shown_as_an_adjustment_too(index):
    given = [adjustment("cards", 3, criterion="style"), adjustment("cards", -1)]
    grade = student(1, marks=[Mark("cards", "style", 3, 5)], adjustments=given)
    assert "30 style 3/5 marker −1 30" in words(index([grade]))


@pytest.mark.parametrize("grades", [[], [faulted(1)]])
def test_a_class_with_no_score_has_a_report(index, grades):
    assert f"0 of {len(grades)} graded" in words(index(grades))


def test_the_uploaded_score_is_beside_a_total_on_another_scale(index):
    text = words(index([student(1, total=32, uploaded=UploadedScore("Canvas", 8, 30))]))
    assert "Total Canvas, of 30" in text and "student-01 32 8 30" in text
    assert "Canvas" not in index([student(1, uploaded=UploadedScore("Canvas", 120, 120))])


@pytest.mark.parametrize(
    ("cell", "others", "sections"),
    [
        ("A and B", ["B"], {"A", "B"}),
        ("A, B, and C", ["B"], {"A", "B", "C"}),
        ("B and C", ["A", "A and B"], {"B", "C"}),
        ("Tue and Thu", ["Mon and Wed", ""], {"Tue and Thu"}),
        ("Lab and Tue and Thu", ["Tue and Thu"], {"Lab", "Tue and Thu"}),
        ("Lab 10 and Lab 2", ["Lab 1"], {"Lab 10 and Lab 2"}),
        ("", ["A"], {""}),
    ],
)
def test_a_cell_is_cut_round_the_sections_that_others_have(cell, others, sections):
    assert split_sections([cell, *others])[cell] == sections


def test_a_ring_is_one_group_that_says_which_files_are_identical(index):
    ring = [copier(1), copier(2, "heaps"), copier(3), copier(4, "hands")]
    grades = ring + [student(n, text=COPIED) for n in range(5, 13)]
    found = find_look_alikes(CARDS_RUN, grades)
    assert (len(found.pairs), found.too_small) == (6, [])
    assert [set(group.students) for group in found.groups] == [set(ring)]
    text = words(index(grades))
    assert "The files of student-01 and student-03 are identical." in text
    assert text.count("not identical. They differ in 3 lines of 7.") == 2


def test_identical_files_are_called_so_and_listed_once(index):
    text = words(index([copier(1), copier(2)]))
    assert "student-01 and student-02, in cards: identical files" in text
    assert text.count("grandma") == 1


def test_a_difference_past_what_is_compared_is_not_taken_for_none(index):
    text = words(
        index(
            [
                copier(n, comment="my cat sat on my keyboard, honestly" + "\n" * 2000 + f"x = {n}")
                for n in (1, 2)
            ]
        )
    )
    assert "not identical" in text and "only its start is compared" in text
    assert "1993 lines not shown, the same in both" in text


def test_a_teams_work_counts_once_whoever_has_the_file():
    team = [copier(1, team="A", handed_in=[]), copier(2, team="a "), copier(3, team="A")]
    assert find_look_alikes(CARDS_RUN, team).pairs == []
    other = copier(4)
    assert find_look_alikes(CARDS_RUN, [*team, other]).pairs == [("cards", team[1], other)]


def test_a_small_class_is_told_that_its_code_is_not_compared(index):
    grades = [student(n, text=COPIED) for n in range(10)]
    assert "too small to check for copied code in rpsls, hangman, yahtzee:" in words(index(grades))
    assert find_look_alikes(CARDS_RUN, grades[1:]).too_small == ["cards"]


def test_past_the_first_groups_only_the_names_are_given(index):
    grades = [copier(n, comment=f"grandma taught me wonderful trick {n // 2}") for n in range(100)]
    html = index(grades)
    assert (html.count('class="diff"'), html.count("no room here")) == (40, 10)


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
    named = outcome("cards", "deal", "failed", diagnosis=text, hint=text, message=text, line=1)
    unnamed = failure("cards", text, (text, text))
    code = f"# {text} as grandma taught me{COPIED}"
    grade = student(1, [named, unnamed], code, name=text, id=text, section=text, team=text)
    grade.remarks, grade.late = [Remark(text, True)], [Lateness("cards", 1, text, 1)]
    grade.adjustments = [adjustment("cards", 1, text)]
    grade.marks, grade.uploaded = [Mark("cards", text, 1, 2)], UploadedScore(text, 1, 2)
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
    shown = "".join(page.locator("#doubts, #misconceptions, #similar").all_inner_texts())
    assert [text for text in folded if text in shown] == []
    assert "no proof" in shown and "changes no score" in shown
    assert page.locator("#doubts").bounding_box()["height"] < 1200

    page.get_by_text("30 rarer mistakes").click()
    assert "rare slip 90" in page.inner_text("#misconceptions")

    page.goto(large)
    page.emulate_media(media="print", color_scheme="dark")
    shown = "".join(page.locator("#doubts, #misconceptions, #similar").all_inner_texts())
    assert [text for text in folded if text not in shown] == []
    assert " more" not in shown
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(29, 35, 48)"
    assert page.locator("section").last.get_attribute("id") == "similar"
    left, right = (page.locator(".diff .differs td").nth(n).bounding_box() for n in (1, 3))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]


@pytest.mark.parametrize("width", [PHONE, DESK])
def test_sort_and_filter_survive_back_in_a_browser(page, large, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(large)
    shown = page.locator("#students tbody tr:visible")
    page.select_option("#section", "Section A")
    page.get_by_role("button", name="cards").click()
    page.get_by_role("link", name="Students", exact=True).click()
    assert shown.count() == 121
    assert "22.5" in shown.nth(20).inner_text()  # After those with no submission.
    before = page.inner_text("main")

    page.evaluate("window.wasHere = true")
    page.locator("#students a[href$='student-03.html']").click()
    page.go_back()
    assert not page.evaluate("window.wasHere")  # So the page was loaded afresh.
    assert page.inner_text("main") == before
    page.emulate_media(media="print")
    assert shown.count() == 121
    assert "only the section “Section A”: 121 of 320" in page.inner_text("#filtered")

    page.emulate_media(media="screen")
    page.select_option("#section", label="All")
    assert (shown.count(), page.inner_text("#filtered")) == (320, "")


def test_the_filter_counts_mistakes_and_pass_rates_again_in_a_browser(page, tmp_path):
    grades = [student(n, [mistake(f"slip {n // 8}")], section="A") for n in range(24)]
    grades += [student(n, [mistake("rare")], section="B") for n in (24, 25)]
    grades.append(student(26, [mistake("slip 0")], section="A and B"))
    grades.append(student(27, [outcome("cards", "deal", "passed")], section="B"))
    grades.append(student(28, section="C", handed_in=[]))
    page.goto(write(tmp_path, grades, Overview()).as_uri())
    whole_class = page.inner_text("main").split()
    assert page.locator("option").all_inner_texts() == ["All", "A", "B", "C"]

    page.select_option("#section", "B")
    assert page.locator(".how-many:visible").all_inner_texts() == ["2 students", "1 student"]
    assert page.locator(".mistake .names").all_inner_texts() == [
        "Who: student-24; student-25",
        "Who: student-26",
    ]
    assert "student-00 (in another section)" in page.inner_text("#common")
    assert "cards 4 handed in deal 25%" in " ".join(page.inner_text("#pass-rates").split())

    page.select_option("#section", "C")
    assert page.is_visible("#no-mistakes") and "%" not in page.inner_text("#pass-rates")
    page.select_option("#section", label="All")
    assert page.inner_text("main").split() == whole_class
