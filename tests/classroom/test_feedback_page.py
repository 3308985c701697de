"""A student's page, on a screen and on paper."""

import re
from dataclasses import replace

import pytest

from gamelabs.classroom.records import Grade, Lateness, Mark, RunSettings
from gamelabs.classroom.reports import pages
from gamelabs.classroom.reports.pages import with_code
from gamelabs.classroom.schema import Decision, LabFile, Person, Remark, Result
from gamelabs.course.course import installed_course
from gamelabs.results import CheckResult, ExerciseResult, LabResult

MARKUP = "<img src=x onerror=alert(1)>"
LONG_NAME = "Student" + "0" * 90
PHONE = 390  # Pixels.
STUDENT = Person("student-01", "student-01")


def adjustment(points, comment, **more):
    return Decision("student-01", "cards", points=points, comment=comment, **more)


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


def feedback_page(lab, text="pass\n" * 200, person=STUDENT, score=10, **fields):
    files = {"cards": LabFile("cards.py", text)} if text else {}
    grade = Grade(person, "", Result(0, "", [lab]), files, [lab], ["cards"], **fields)
    grade.scores, grade.total = {"cards": score}, score
    return pages.feedback_page(
        RunSettings(installed_course(), ["cards"], ["Cards"], 30, 0, ""), grade
    )


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html.partition("<main>")[2] or html).split())


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def test_everyones_text_stays_text():
    text = f'"{MARKUP}`{MARKUP}`</script>'
    lab = replace(failed_lab(message=text, hint=text, printed=text), notes=[text])
    html = feedback_page(
        lab,
        text,
        Person(text, text, name=text, section=text, team=text),
        remarks=[Remark(text, True)],
        late=[Lateness("cards", 1, text, 1)],
        marks=[Mark("cards", text, 1, 5)],
        adjustments=[adjustment(1, text, line=1), adjustment(1, text, criterion=text)],
    )
    assert "<img" not in html and '""&lt;' not in html and "script>" not in html
    assert "default-src 'none'" in html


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
    done = graded(tree(files | {"rubric.txt": ""}), tmp_path / "out", overrides=[overrides])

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
    rows = [adjustment(None, "See `d`.")]
    html = feedback_page(replace(lab, notes=["Use `elif`."]), "# `e`", adjustments=rows)
    assert re.findall("`(.*?)`", html.partition("<main>")[2]) == ["d", "a", "b", "e"]
    assert all(f"<code>{code}</code>" in html for code in ("c", "n", "elif"))


@pytest.mark.parametrize(
    ("late", "adjustments", "score", "column"),
    [
        (3, [], 7, ["10", "−3", "7"]),
        (0, [None], 10, ["10", "0", "", "10"]),
        (3, [2, -0.5], 8.5, ["10", "−3", "+2", "−0.5", "8.5"]),
        (10, [2], 2, ["10", "−10", "+2", "2"]),
        (3, [-9], 0, ["10", "−3", "−9", "+2", "0"]),
        (0, [25], 35, ["10", "0", "+25", "35"]),
        (9.7, [-0.1, -0.2], 0, ["10", "−9.7", "−0.1", "−0.2", "0"]),
    ],
)
def test_a_student_can_add_up_their_score(late, adjustments, score, column):
    html = feedback_page(
        failed_lab(),
        score=score,
        late=[Lateness("cards", late, "For this reason."), Lateness("rpsls", 1, "Another lab.")],
        adjustments=[adjustment(points, "One.\nTwo.") for points in adjustments],
    )
    assert re.findall(r'<td class="number.*?>(.*?)<', html) == column
    assert f"{score} / 30Cards" in words(html) and "For this reason." in html
    assert html.count("One.\nTwo.") == len(adjustments)
    assert ("bonus" in html) == (score > 30)


def test_a_page_has_the_gradebooks_name():
    person = replace(STUDENT, name="Student 01", section="A", team="B")
    text = words(feedback_page(failed_lab(), person=person))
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
    rows = [adjustment(1, f"One.\n{LONG_NAME}")]
    long = {"person": replace(STUDENT, name=LONG_NAME), "adjustments": rows}
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.set_content(feedback_page(failed_lab(check_line=None, printed="Dealing!"), **long))
    folded = ["Is fair.", "Dealing!", "pass\npass"]
    assert [text for text in folded if text in page.inner_text("main")] == []
    assert f"One.\n{LONG_NAME}" in page.inner_text(".sum")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    page.emulate_media(media="print")
    assert [text for text in folded if text not in page.inner_text("main")] == []
