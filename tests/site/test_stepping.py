"""Stepping through a failed check or a call, and the path on the chart."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LATE = """
def index_of(item, items):
    position = 0
    for each in items:
        position += 1
        if each == item:
            return position
"""
NO_NEW_READ = """
def menu_flowchart():
    return {
        "start": "show menu", "show menu": "read item", "read item": "item is s?",
        "item is s?": {"yes": "play round", "no": "item is e?"}, "play round": "end",
        "item is e?": {"yes": "end", "no": "show error"}, "show error": "item is s?",
    }
"""


def marked(bench):
    return bench.page.locator(".cm-stepLine").inner_text().strip()


def variables(bench):
    rows = bench.part("moment").locator("tr").all()
    return {row.locator("th").inner_text(): row.locator("td").inner_text() for row in rows}


def test_a_failed_check_goes_forwards_and_backwards_with_its_line_and_variables(solved):
    bench = solved("cards", LATE)
    bench.press("check")
    steps = bench.step_through(bench.page.locator(".result.failed"))
    assert "but should return" in steps[-1]
    assert marked(bench) == "return position"
    position = int(variables(bench)["position"])
    for line, value in [("if each == item:", 0), ("position += 1", 0), ("for each in items:", -1)]:
        bench.part("back").click()
        assert (marked(bench), variables(bench)["position"]) == (line, str(position + value))
    bench.page.keyboard.press("Home")
    assert [*variables(bench)] == ["item", "items"]

    bench.part("leave").click()
    assert bench.page.locator(".result.failed").is_visible()
    assert bench.page.locator(".cm-stepLine").count() == 0


def test_each_failed_check_of_an_exercise_has_its_own_steps(solved):
    wrong = "def read_shape():\n    return int(input())\ndef beats(a, b):\n    return True\n"
    bench = solved("rpssl", wrong + "def needed_syntax():\n    return {'show text': 'if'}\n")
    bench.press("check")
    bench.page.locator(".result").evaluate_all("rows => rows.forEach((row) => row.open = true)")
    row = bench.page.locator(".result", has_text="needed_syntax")
    assert 'does not build "show text"' in bench.step_through(row)[-1]
    bench.part("leave").click()
    assert 'no entry for "decision"' in bench.step_through(row.locator("ul"))[-1]
    bench.part("leave").click()
    last = bench.step_through(bench.page.locator(".result.failed", has_text="read_shape"))[-1]
    assert 'typed: "x"' in last
    assert "raises ValueError" in last


def test_a_check_that_was_held_back_is_not_shown_as_failed(solved):
    bench = solved("rpsls", "def name_to_number(name):\n    raise ValueError\n")
    bench.press("check")
    failed, held_back = bench.page.locator(".result.failed li").all_inner_texts()
    assert failed.startswith("✗")
    assert held_back.startswith("○ Any other word raises ValueError. Not tried until")


def test_a_variable_is_stepped_through_by_the_lines_that_make_it(solved):
    bench = solved("cards", "DECK = []\nfor suit in SUITS:\n    DECK.append('A' + suit)\n")
    bench.press("check")
    bench.step_through(bench.page.locator(".result.failed").first)
    assert variables(bench)["DECK"] == '["A♠", "A♥", "A♦", "A♣"]'


def test_a_call_at_the_prompt_has_the_same_draws_and_each_function_its_own_variables(solved):
    code = "def inner(n):\n    return n + random.randrange(10**9)\n"
    bench = solved("rpsls", code + "def outer(n):\n    m = inner(n + 1)\n    return m\n")
    bench.ask("start = 5")
    result = bench.ask("outer(start)")
    steps = bench.step_through(bench.page.locator(".entry").last)
    assert [re.search(r"\nn\s+(\d)", step)[1] for step in steps] == [*"556655"]
    assert "outer › inner" in steps[2]
    assert f"returns {result}" in steps[-1]


def test_an_example_of_an_earlier_stub_begins_in_the_students_code(benches):
    stub = (ROOT / "labs" / "earlier" / "hangman.0.2.0.txt").read_text(encoding="utf-8")
    bench = benches("hangman", f"{stub}\ndef mine():\n    word = input()\n    return word\n")
    bench.ask("scripted(mine, input=['cat'])")
    first, read, last = bench.step_through(bench.page.locator(".entry").last)
    assert "mine() begins" in first
    assert 'word = "cat"' in read
    assert 'returns "cat"' in last


@pytest.mark.parametrize(
    ("call", "lines", "said"),
    [
        ("mine(2)", ["def mine(n):", "half = helper(n)", "return half"], "prints: halving"),
        ("mine(0)", ["def mine(n):", "half = helper(n)"], "raises ZeroDivisionError"),
        ("helper(2)", ["def helper(n):", "print('halving')", "return 1 / n"], "prints: halving"),
    ],
)
def test_given_code_is_stepped_over_unless_there_is_no_other(benches, call, lines, said):
    helper = "def helper(n):\n    'Given: help.'\n    print('halving')\n    return 1 / n\n"
    bench = benches("rpsls", f"{helper}def mine(n):\n    half = helper(n)\n    return half\n")
    bench.ask(call)
    steps = bench.step_through(bench.page.locator(".entry").last)
    assert [line in step for line, step in zip(lines, steps, strict=True)] == [True] * len(lines)
    assert said in steps[1]


def test_an_endless_call_that_was_stopped_can_be_stepped_through(solved):
    bench = solved("rpsls", "def count():\n    n = 0\n    while n >= 0:\n        n += 1\n")
    bench.part("prompt").press_sequentially("count()\n")
    bench.page.get_by_text("Still running").wait_for()
    bench.press("stop")
    bench.page.locator(".entry").last.get_by_role("button", name="Step through").click()
    bench.wait()
    bench.page.keyboard.press("End")
    assert int(variables(bench)["n"]) > 1000
    assert "The steps stop here" in bench.part("moment").inner_text()


def test_an_edit_ends_the_stepping(solved):
    bench = solved("rpsls")
    bench.ask("number_to_name(2)")
    bench.step_through(bench.page.locator(".entry").last)
    bench.page.locator(".cm-content").press("#")
    assert bench.part("steps").is_hidden()
    assert bench.page.locator(".cm-stepLine").count() == 0


def drawing(bench):
    image = bench.page.locator("img.chart")
    assert image.evaluate("image => image.decode().then(() => image.naturalHeight)") > 0
    return image.evaluate("image => decodeURIComponent(image.src)")


def path_drawn(bench):
    return set(re.findall(r'taken">\s*<title>(.*?)<', drawing(bench).replace("&gt;", ">")))


def test_the_chart_marks_the_path_that_went_wrong(solved):
    bench = solved("rpssl", NO_NEW_READ)
    bench.press("check")
    bench.page.get_by_role("button", name="Show on the chart").click()
    assert "went wrong" in bench.wait()
    assert {"start", "item is e?->show error", "show error->item is s?"} <= path_drawn(bench)
    assert not {"play round", "end", "item is e?->end"} & path_drawn(bench)
    solved("rpssl").press("chart")
    assert path_drawn(bench) == set()


def test_the_path_ends_where_an_arrow_leads_nowhere(solved):
    chart = "{'start': 'show menu', 'show menu': '<b>nap</b>'}"
    bench = solved("rpssl", f"def menu_flowchart():\n    return {chart}\n")
    bench.press("chart")
    assert path_drawn(bench) == {"start", "start->show menu", "show menu"}
    assert "&lt;b&gt;nap" in drawing(bench)
    assert "[<b>nap</b>]" in bench.part("output").text_content()


def test_where_there_is_no_chart_it_says_what_check_says(benches):
    stub = (ROOT / "labs" / "rpssl.py").read_text(encoding="utf-8")
    for body in ["raise NotImplementedError", "chart = {}", "return [1]", "while True: pass"]:
        bench = benches("rpssl", f"{stub}\ndef menu_flowchart():\n    {body}\n")
        bench.press("check")
        message = bench.page.locator(".result pre").first.text_content()
        assert bench.press("chart") == "There is no chart to draw yet."
        assert bench.part("output").locator("pre").first.text_content() == message
