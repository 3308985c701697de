"""The class report and the feedback pages, on a screen and on paper."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from gamelabs.classroom.remarks import Remark
from gamelabs.classroom.reports.class_report import misconceptions, write_index
from gamelabs.classroom.reports.pages import render, with_code
from gamelabs.classroom.rows import (
    Absent,
    Adjustment,
    Lateness,
    LookAlike,
    Outcome,
    Overview,
    Row,
    Run,
)
from gamelabs.records import CheckResult, ExerciseResult, LabResult

MARKUP = "<img src=x onerror=alert(1)>"
LABS = ["rpsls", "cards", "hangman", "yahtzee"]
RUN = Run(LABS, [lab.title() for lab in LABS], 120, seed=0, suites="0a1b")
LONG_NAME = "Student" + "0" * 90
PHONE, DESK, A4 = 390, 1280, 688  # Widths in pixels, the last within the margins.
NARROWEST_TABLE = 1185  # At which the large class still has columns.


def student(number, outcomes=(), **fields):
    """A student with full marks, but for `fields`."""
    name = f"student-{number:02}"
    row = Row(name, name, f"feedback/{name}.html", [], total=120, scores=dict.fromkeys(LABS, 30))
    return replace(row, **{"handed_in": LABS, "exercises": list(outcomes), **fields})


def mistake(name, hint="Count `n` again.", code="    return n + 1"):
    return Outcome("cards", "deal", "failed", name, hint, "deal(1) returned `2`.", 7, code)


def large_class():
    """300 students, with something in every part of the report."""
    rows = []
    for n in range(1, 301):
        outcomes = [mistake(f"slip {n % 3}" if n % 10 else f"rare slip {n}")]
        outcomes += [Outcome(lab, f"play_{lab}", "passed" if n % 7 else "failed") for lab in LABS]
        row = student(n, outcomes, name=f"Student {n}", id=f"{700000 + n}")
        row.section, row.team = f"Section {'ABC'[n % 3]}", f"Team {n // 2}"
        if n % 5 == 0:
            row.remarks = [Remark(f"Python cannot run cards-{n}.py. Line {n} is not Python.", True)]
        if n % 11 == 0:
            row.handed_in, row.scores["hangman"] = ["rpsls", "cards", "yahtzee"], 0
        if n % 13 == 0:
            row.late, row.scores["cards"] = [Lateness("cards", 7.5, "2 days late.", 2)], 22.5
        if n % 17 == 0:
            row.adjustments, row.scores["rpsls"] = [Adjustment("rpsls", 2.25, "Neat.")], 32.25
        row.total = sum(row.scores.values())
        rows.append(row)
    rows[4] = replace(rows[4], name=LONG_NAME, id=LONG_NAME, team=LONG_NAME, section=LONG_NAME)
    passage = "def deal(cards, n):\n    return [cards[start::n] for start in range(n)]"
    return rows, Overview(
        notices={"Not in the gradebook": [row.called for row in rows], "No due date is set": []},
        absent=[Absent(f"Student {n}", "Section A") for n in range(301, 321)],
        changed=[(row, 100) for row in rows[:40]],
        similar=[
            LookAlike("cards", (rows[n], rows[n + 1]), [(passage, passage.replace("cards", "c"))])
            for n in range(3, 23, 2)
        ],
        next_steps=["Upload `gradebook.csv`.", "Release the grades."],
    )


def failed_lab(line=None, check_line=40, **feedback):
    """A lab worth 10 of 30, whose second check fails in a way of its own."""
    checks = [
        CheckResult(name="a", description="Deals `n` hands.", score=0, max_score=10, message="A."),
        CheckResult(
            name="b", description="Is fair.", score=0, max_score=10, message="B.", line=check_line
        ),
    ]
    feedback = {"message": "A.", "line": line, "checks": checks, **feedback}
    deal = ExerciseResult(name="deal", status="failed", score=10, max_score=30, **feedback)
    return LabResult(name="cards", file="cards.py", exercises=[deal])


def feedback_page(lab, row=None, text="pass\n" * 200):
    files = {"cards": SimpleNamespace(name="cards.py", text=text, modules={})} if text else {}
    run, row = Run(["cards"], ["Cards"], 30, 0, ""), row or student(1, scores={"cards": 10})
    shown = {"files": files, "overrides": [], "traces": {}, "next_step": None}
    return render("feedback", run=run, row=row, labs=[lab], **shown)


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html.partition("<main>")[2] or html).split())


@pytest.fixture
def index(tmp_path):
    """Makes the HTML of a class report."""

    def make(rows, **overview):
        write_index(tmp_path, RUN, rows, Overview(**overview))
        return (tmp_path / "index.html").read_text("utf-8")

    return make


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    write_index(folder, RUN, *large_class())
    (folder / "feedback").mkdir()
    (folder / "feedback/student-03.html").write_text("A page to come back from.")
    return (folder / "index.html").as_uri()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


# ---- The class report ----


def test_what_needs_a_look_comes_first(index):
    text = words(index([student(1, [mistake("slip")])], next_steps=["Upload it."]))
    after_the_links = text.partition("Students")[2]
    headings = ["Worth a look Nothing.", "Upload it.", "common mistakes", "Pass rate", "Spread"]
    assert sorted(headings, key=after_the_links.index) == headings


def test_missing_work_is_worth_a_look(index):
    fault = student(4, total=None, scores={}, handed_in=[])
    rows = [student(1), student(2, handed_in=LABS[1:]), student(3, handed_in=[]), fault]
    assert (
        "Worth a look Missing work No submission (1): Student 05 "
        "A submission, but no work on any lab (1): student-03 No work on rpsls (1): student-02 Most"
    ) in words(index(rows, absent=[Absent("Student 05")]))


def test_doubts_are_told_once_and_blank_scores_first(index):
    rows = [student(n, remarks=[Remark("Empty.", True), Remark("Aside.")]) for n in (1, 2)]
    rows.append(student(3, remarks=[Remark("A fault.", True)], total=None, scores={}))
    assert (
        "3 students student-03 (no score): A fault. 2 students: Empty. student-01; student-02"
    ) in words(index(rows))


def test_notices_and_changed_scores(index):
    rows = [student(1), student(2, total=7.5)]
    notices = {"No due date is set": [], "Strays": ["a.txt", "b.txt"]}
    text = words(index(rows, notices=notices, changed=[(rows[0], None), (rows[1], 0)]))
    assert "No due date is set. Strays (2): a.txt; b.txt" in text
    assert "student-01: no score → 120 student-02: 0 → 7.5" in text.replace("&nbsp;", " ")


def test_pass_rates_count_those_who_handed_in(index):
    rows = [
        student(1, [Outcome("cards", "deal", "passed")], handed_in=["cards"]),
        student(2, [Outcome("cards", "deal", "failed")], handed_in=["cards"]),
        student(3, [Outcome("cards", "deal", "not_started")], handed_in=["rpsls"]),
        student(4, [Outcome("cards", "deal", "passed")], handed_in=[]),  # By an override.
    ]
    text = words(index(rows))
    assert "cards 2 handed in deal 50% hangman nobody handed in" in text
    assert "only the students who handed in" in text


def test_one_failure_in_a_large_class_is_not_rounded_away(index):
    rows = [student(n, [Outcome("cards", "deal", "passed" if n else "failed")]) for n in range(300)]
    assert "deal 99%" in words(index(rows))


def test_a_common_mistake_has_its_usual_hint_and_an_example(index):
    slips = [mistake("slip", "Line 9?"), mistake("slip", code=""), mistake("slip")]
    rows = [student(n, [slip, slip]) for n, slip in enumerate(slips, 1)]
    assert misconceptions(rows) == [("slip", ["deal"], rows)]
    html = index(rows)
    assert (
        "3 students slip deal Hint: Count n again. "
        "For example, student-03, line 7: return n + 1 deal(1) returned `2`."
    ) in words(html)
    assert "Count <code>n</code> again." in html
    assert 'href="feedback/student-03.html#cards"' in html


def test_the_table_is_in_order_of_the_names_shown(index):
    names = ["Student 10", "student 9", "Étudiant 01", "Student 02"]
    rows = [student(n, name=name) for n, name in enumerate(names)]
    table = index(rows, absent=[Absent("Student 03")]).partition("<tbody>")[2]
    in_order = ["Étudiant 01", "Student 02", "Student 03", "student 9", "Student 10"]
    assert re.findall("<bdi>(.*?)</bdi>", table) == in_order


def test_the_table_shows_lateness_adjustments_and_teams(index):
    late = [Lateness("rpsls", 3, "Late.", 1), Lateness("cards", 0, "An extension.")]
    adjustments = [Adjustment("cards", points, "") for points in (2, None, -0.5)]
    adjustments.append(Adjustment("hangman", None, "Neat."))
    row = student(1, late=late, adjustments=adjustments, team="Team 1", handed_in=LABS[:3])
    text = words(index([row]))
    assert "120 30 late −3" in text and "30 marker +1.5" in text and text.count("late −") == 1
    assert "30 comment" in text and "30 missing" in text and "Team 1" in text


def test_everyones_text_stays_text(index):
    text = f'"{MARKUP}`{MARKUP}`</script>'
    outcome = Outcome("cards", "deal", "failed", text, text, text, 1, text)
    row = student(1, [outcome], name=text, id=text, section=text, team=text)
    row.remarks, row.late = [Remark(text, True)], [Lateness("cards", 1, text, 1)]
    row.adjustments = [Adjustment("cards", 1, text)]
    report = index(
        [row, student(2)],
        notices={text: [text]},
        absent=[Absent(text, text)],
        changed=[(row, 1)],
        similar=[LookAlike("cards", (row, row), [(text, text)])],
        next_steps=[text],
    )
    lab = replace(failed_lab(message=text, hint=text, printed=text), notes=[text])
    feedback = feedback_page(lab, row, text)
    assert "<img" not in report + feedback and '""&lt;' not in report + feedback
    assert (report.count("</script>"), feedback.count("script>")) == (1, 0)
    assert "default-src 'none'" in report and "default-src 'none'" in feedback


def test_a_graded_class_in_a_browser(page, tree, tmp_path, code, graded):
    work = {
        "Student 01_701": ("rpsls.py", code.right),
        "学生 #02_702": ("rpsls.py", code.wrong),
        "Student 03_703": ("report.pdf", "%PDF"),
        "Student 03_704": ("work.zip", "PK"),
    }
    files = {f"{who}_assignsubmission_file/{name}": text for who, (name, text) in work.items()}
    overrides = tmp_path / "overrides.csv"
    overrides.write_text(f"student,exercise,score,reason\n703,rpsls,7.5,Seen on paper {MARKUP}\n")
    done = graded(tree(files | {"rubric.txt": ""}), tmp_path / "out", overrides=overrides)

    page.goto((done.out / "index.html").as_uri())
    totals = page.locator("#students .total")
    page.get_by_role("button", name="Total").click()
    assert totals.all_inner_texts() == ["0", "7.5", "16", "20"]
    page.get_by_role("button", name="Total").press("Enter")
    assert totals.all_inner_texts() == ["20", "16", "7.5", "0"]
    assert "rubric.txt" in page.inner_text("#doubts")

    page.locator("#misconceptions .example").get_by_role("link", name="学生 #02").click()
    assert "computer_choice" in page.locator("mark").get_attribute("title")
    page.go_back()
    page.locator("#students").get_by_role("link", name="Student 03 [703]").click()
    assert f"(the checks gave 0): Seen on paper {MARKUP}" in page.inner_text("main")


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
    folded = ["rare slip 90", "cards-300.py", "Student 320", "c[start::n]", "Student 40: 100"]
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


# ---- A feedback page ----


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Use `a < b` or `c`.", "Use <code>a &lt; b</code> or <code>c</code>."),
        ("A ` alone <b>", "A ` alone &lt;b&gt;"),
        ("The list's `a` isn't `b`", "The list's <code>a</code> isn't <code>b</code>"),
        ('`x` is "a `b` c"', '<code>x</code> is "a `b` c"'),
        ('It is "a\\"`", not `x`', 'It is "a\\"`", not <code>x</code>'),
        ("`x == 'a`b'` is `True`", "<code>x == 'a`b'</code> is <code>True</code>"),
        ('`f("a ...` is `None`', '<code>f("a ...</code> is <code>None</code>'),
    ],
)
def test_backticks_become_code_outside_a_students_strings(text, html):
    assert str(with_code(text)).replace("&#34;", '"').replace("&#39;", "'") == html


def test_only_the_graders_own_words_lose_their_backticks():
    lab = failed_lab(message="Gave `a`.", printed="`b`", hint="Try `c`.")
    row = student(1, adjustments=[Adjustment("cards", None, "See `d`.")])
    html = feedback_page(replace(lab, notes=["Use `elif`."]), row, "# `e`")
    assert re.findall("`(.*?)`", html.partition("<main>")[2]) == ["d", "a", "b", "e"]
    assert all(f"<code>{code}</code>" in html for code in ("c", "n", "elif"))


@pytest.mark.parametrize(
    ("late", "adjustments", "score", "column"),
    [
        (3, [], 7, ["10", "−3", "7"]),
        (0, [None], 10, ["10", "0", "", "10"]),
        (3, [2, -0.5], 8.5, ["10", "−3", "+2", "−0.5", "8.5"]),
        (15, [2], 2, ["10", "−15", "+5", "+2", "2"]),
        (3, [-9], 0, ["10", "−3", "−9", "+2", "0"]),
        (0, [25], 35, ["10", "0", "+25", "35"]),
        (9.7, [-0.1, -0.2], 0, ["10", "−9.7", "−0.1", "−0.2", "0"]),
    ],
)
def test_a_student_can_add_up_their_score(late, adjustments, score, column):
    row = student(1, scores={"cards": score}, total=score)
    row.late = [Lateness("cards", late, "For this reason."), Lateness("rpsls", 1, "Another lab.")]
    row.adjustments = [Adjustment("cards", points, "One.\nTwo.") for points in adjustments]
    html = feedback_page(failed_lab(), row)
    assert re.findall(r'<td class="number.*?>(.*?)<', html) == column
    assert f"{score} / 30Cards" in words(html) and "For this reason." in html
    assert html.count("One.\nTwo.") == len(adjustments)
    assert ("bonus" in html) == (score > 30)


def test_a_page_has_the_gradebooks_name():
    row = student(1, name="Student 01", section="A", team="B")
    text = words(feedback_page(failed_lab(), row))
    assert text.startswith("Student 01 student-01 Section: A · Team: B")


@pytest.mark.parametrize(
    ("text", "line", "is_listed"),
    [("a\n\n\n", 3, True), ("", 1, False), ("a\n", 9, False), ("a\n" * 5001, 5001, False)],
    ids=["a blank last line", "no file", "past the end", "past the listing"],
)
def test_only_a_line_that_is_listed_has_a_link(text, line, is_listed):
    html = feedback_page(failed_lab(check_line=line), text=text)
    assert f"Line {line}" in html
    assert (f'href="#cards-{line}"' in html, f'id="cards-{line}"' in html) == (is_listed,) * 2


@pytest.mark.parametrize("line", [None, 2])
def test_a_checks_link_leads_to_a_marked_line_in_a_browser(page, tmp_path, line):
    (tmp_path / "page.html").write_text(feedback_page(failed_lab(line)), "utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.is_visible("pre.code")
    page.get_by_text("Every check").click()
    page.get_by_role("link", name="Line 40").click()
    assert page.evaluate("document.querySelector('mark:target')?.title") == "deal"
    assert 0 < page.locator(":target").bounding_box()["y"] < page.viewport_size["height"]


def test_a_feedback_page_prints_unfolded_in_a_browser(page):
    row = student(1, name=LONG_NAME, adjustments=[Adjustment("cards", 1, f"One.\n{LONG_NAME}")])
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.set_content(feedback_page(failed_lab(check_line=None, printed="Dealing!"), row))
    folded = ["Is fair.", "Dealing!", "pass\npass"]
    assert [text for text in folded if text in page.inner_text("main")] == []
    assert f"One.\n{LONG_NAME}" in page.inner_text(".sum")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    page.emulate_media(media="print")
    assert [text for text in folded if text not in page.inner_text("main")] == []
