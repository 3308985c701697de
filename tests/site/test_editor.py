"""Typing in the editor as a beginner does."""

import pytest

# What is typed, with no spaces at the start of a line, and what it should come to.
TYPED = {
    "a missing colon": """\
def f(a):
    if a == 1
        return 1
    elif a == 2:
        return 2
    else:
        return 3""",
    "else after a line that goes on": """\
def f(a):
    if a:
        for b in a:
            print(b)
    else:
        if a == ":":
            print("if")  # And:
        elif a[1:]:
            print("(")
            print(2)""",
    "a return keeps the function": """\
def f(a):
    while a:
        if a > 1: a = 1
        break
    return a
    print(a)""",
    "try": """\
def f(a):
    try:
        b = int(a)
    except ValueError:
        b = 0
    finally:
        print(b)""",
}


@pytest.fixture
def bench(visitor):
    visitor.go_without_python()
    bench = visitor.open("rpsls")
    bench.write("")
    return bench


@pytest.mark.parametrize("code", TYPED.values(), ids=TYPED)
def test_lines_are_indented_by_the_ones_above(bench, code):
    bench.page.keyboard.type("\n".join(map(str.strip, code.splitlines())))
    assert bench.code() == code


def test_a_statement_after_brackets_lines_up_with_their_start(bench):
    bench.page.keyboard.type('def f():\nchart = {\n"a": 1,\n"b": 2,')
    for key in ["ControlOrMeta+End", "Enter", "x"]:
        bench.page.keyboard.press(key)
    assert bench.code() == 'def f():\n    chart = {\n        "a": 1,\n        "b": 2,\n    }\n    x'


@pytest.mark.parametrize("typed", ["[]", "[1, (2)]", "{}", "(1,)", '"a"', "list()"])
def test_what_is_typed_after_write_it_takes_the_place_of_the_empty_value(visitor, typed):
    visitor.go_without_python()
    bench = visitor.read("cards")
    bench.page.locator("[data-write=DECK]").click()
    bench.page.locator(".cm-focused").wait_for()
    bench.page.keyboard.type(typed)
    assert bench.page.locator(".cm-activeLine").inner_text().partition(" = ")[2] == typed


def test_enter_starts_a_new_line_and_accepts_no_completion(bench):
    bench.page.keyboard.type("number_to_name = 1\nx = number", delay=20)
    bench.page.wait_for_timeout(500)  # A list of completions would have come up by now.
    bench.page.keyboard.press("Enter")
    assert bench.code() == "number_to_name = 1\nx = number\n"


def test_a_syntax_error_is_marked_unasked_until_it_is_mended(visitor):
    bench = visitor.open("rpsls")
    bench.page.keyboard.type('if name == "rock"\nreturn 1')
    mark = bench.page.locator(".cm-lintRange-error")
    mark.first.hover()
    assert "colon is missing" in bench.page.locator(".cm-diagnostic").inner_text()
    assert "".join(mark.all_inner_texts()) == 'if name == "rock"'
    for key in ["ArrowUp", "End", ":"]:
        bench.page.keyboard.press(key)
    mark.first.wait_for(state="detached")


def test_the_rest_of_a_wrapped_line_stays_inside_its_block(bench):
    bench.write("def f():\n    return " + "1 + " * 60 + "1")
    edges = bench.page.locator(".cm-line").last.evaluate(
        """(line) => {
            const range = new Range();
            range.selectNodeContents(line);
            const keyword = line.querySelector("span").getBoundingClientRect();
            const rest = [...range.getClientRects()].filter((box) => box.top >= keyword.bottom);
            return [keyword.left, Math.min(...rest.map((box) => box.left)), rest.length];
        }"""
    )
    start, rest, pieces = edges
    assert pieces > 0
    assert rest > start
