"""Dropping a long traceback or a long linked structure must not take the browser's Python down."""

from pathlib import Path

import pytest

SOLUTION = (Path(__file__).parents[2] / "solutions" / "rpsls.py").read_text(encoding="utf-8")
HELPERS = """
import contextlib

def endless():
    endless()

def handling(depth):
    try:
        raise KeyError(depth)
    except KeyError:
        depth and handling(depth - 1)
        raise

def yielding():
    yield from yielding()

class Node:
    def __init__(self, rest):
        self.rest = rest

def chain(link):
    head = None
    for _ in range(30_000):
        head = link(head)
"""
# Each is harmless in a right answer, and would cost its exercise if Python crashed.
DROPS = {
    "bare except": "try: endless()\n    except: pass",
    "with": "with contextlib.suppress(RecursionError): endless()",
    "chained": "with contextlib.suppress(KeyError): handling(2_000)",
    "generators": "with contextlib.suppress(RecursionError): list(yielding())",
    "objects": "chain(Node)",
    "tuples": "chain(lambda rest: (1, rest))",
    "lists": "chain(lambda rest: [rest])",
    "dicts": "chain(lambda rest: {'rest': rest})",
    "closures": "chain(lambda rest: lambda: rest)",
}


@pytest.fixture(scope="module")
def bench(new_visitor):
    with new_visitor() as visitor:
        yield visitor.open("rpsls")


def check(bench, change):
    bench.write(f"{SOLUTION}\n{HELPERS}\n{change}\n")
    return bench.press("check")


@pytest.mark.parametrize("drop", DROPS)
def test_a_right_answer_may_drop_a_long_chain(bench, drop):
    change = f"""
right, to_do = name_to_number, [True]
def drop():
    {DROPS[drop]}
def name_to_number(name):
    if to_do and to_do.pop():
        drop()
    return right(name)
"""
    assert "Score: 20 of 20." in check(bench, change), bench.part("output").text_content()


@pytest.mark.parametrize(
    "body", ["endless()", "try: endless()\n    except RecursionError: endless()"]
)
def test_endless_recursion_in_a_call_is_named(bench, body):
    assert "Score: 16 of 20." in check(bench, f"def number_to_name(number):\n    {body}")
    assert "recursion" in bench.page.locator(".result.failed").text_content()


def test_endless_recursion_is_put_down_to_the_call_and_not_the_def(bench):
    check(bench, "def number_to_name(number):\n    return number_to_name(number)")
    said = bench.page.locator(".result.failed").text_content()
    assert "in number_to_name: return number_to_name(number)" in said
    assert "in number_to_name: def" not in said


def test_endless_recursion_while_the_file_loads_is_named(bench):
    assert "Score: 20 of 20." in check(bench, "endless()")
    assert "recursion" in bench.page.locator(".workbench .note").text_content()
