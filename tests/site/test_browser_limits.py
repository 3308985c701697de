"""A limit of the browser is never the student's mistake."""

import pytest

RIGHT = """
import functools, threading

right = number_to_name
def number_to_name(number):
    {work}
    return right(number)

@functools.cache
def cached(n):
    return n and cached(n - 1) + 1

@functools.lru_cache(maxsize=100)
def bounded(n):
    return n and bounded(n - 1) + 1

def mapped(n):
    return n and max(map(mapped, [n - 1])) + 1

def summed(n):
    return n and sum(summed(less) for less in [n - 1]) + 1

def plain(n):
    return n and plain(n - 1) + 1
"""


@pytest.mark.parametrize(
    "call", ["cached(450)", "cached(5_000)", "bounded(3_000)", "mapped(600)", "summed(450)"]
)
def test_a_deep_recursion_that_ends_passes(solved, call):
    bench = solved("rpsls", RIGHT.format(work=f"assert {call}"))
    assert bench.press("check").startswith("Score: 20 of 20.")


def test_the_prompt_goes_as_deep_as_check(solved):
    bench = solved("rpsls", RIGHT.format(work=""))
    assert bench.ask("plain(15_000), cached(5_000), cached.cache_info().misses") == (
        "(15000, 5000, 5001)"
    )


def test_a_cached_recursion_without_end_is_still_a_mistake(solved):
    bench = solved("rpsls", RIGHT.format(work="cached(-1)"))
    assert bench.press("check") == "Score: 16 of 20."
    assert "cached(n - 1)" in bench.page.locator(".result.failed").inner_text()


@pytest.mark.parametrize(
    ("work", "need"),
    [
        ("mapped(9_000)", "a deeper recursion"),
        ("threading.Thread(target=int).start()", "threads"),
        ("import multiprocessing; multiprocessing.Process().start()", "processes"),
    ],
)
def test_what_the_browser_cannot_do_gets_no_score_and_no_hint(solved, work, need):
    bench = solved("rpsls", RIGHT.format(work=work))
    assert bench.press("check") == (
        "This browser cannot check number_to_name, so there is no total. The rest earns 16 of 16."
    )
    row = bench.page.locator(".result.unchecked")
    assert f"needs {need}" in row.inner_text()
    assert "limit of the browser" in row.inner_text()
    assert row.locator(".hint, .score").count() == 0
    assert bench.page.locator("[data-score-of]:visible, .finished").count() == 0
    assert bench.part("earlier").locator("li").first.locator("b").count() == 0
    assert "limit of the browser" in bench.ask("number_to_name(1)")


def test_a_top_level_line_that_goes_too_deep_is_not_blamed(solved):
    code = RIGHT.format(work="assert TABLE") + "TABLE = mapped(9_000)\n"
    bench = solved("rpsls", code)
    assert bench.press("check").startswith("This browser cannot check number_to_name")
    assert "loop" not in bench.part("output").text_content()
    assert "limit of the browser" in bench.press("run")


def test_an_import_that_the_browser_lacks_is_not_blamed(solved):
    bench = solved("rpsls", RIGHT.format(work="tkinter.TkVersion") + "import tkinter\n")
    assert bench.press("check").startswith("This browser cannot check number_to_name")
    assert "needs tkinter" in bench.part("output").inner_text()


def test_a_time_limit_comes_with_a_word_on_the_browsers_speed(solved):
    bench = solved("rpsls", RIGHT.format(work="for _ in range(10**10): pass"))
    bench.press("check")
    assert "slower in a browser" in bench.part("output").inner_text()
