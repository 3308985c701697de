"""Where Pythons differ: a note for code that only a new one runs, and no false word on any."""

import sys
from contextlib import nullcontext

import pytest

from gamelabs.program import portability
from gamelabs.program.source import Source
from gamelabs.program.type_hints import broken_hints

# The code, the line of its broken hint, and what is quoted of that.
BROKEN = [
    ("def f(x: Strng): pass", 1, "Strng"),
    ("def f() -> List[int]: pass", 1, "List"),
    ("def f(a,\n  *, b: dict[str, Card] = 0): pass", 2, "Card"),
    ("def f(*a: typing.Any): pass", 1, "typing"),
    ("def f(x: int | none): pass", 1, "none"),
    ("def f(x: string or int): pass", 1, "string"),
    ("def deal(deck: deck): deck = 1", 1, "deck"),
    ("def f(x: Card): pass\nclass Card: pass", 1, "Card"),
    ("def f(x: Hand): pass\nHand = list", 1, "Hand"),
    ("class Card:\n  def beats(self, other: Card): pass", 2, "Card"),
    ("class Node:\n  rest: Node | None = None", 2, "Node"),
    ("DECK: Lst = []", 1, "Lst"),
    ("if True:\n  def f(x: Strng): pass", 2, "Strng"),
    ("def f():\n  def g(x: Strng): pass\nf()", 2, "Strng"),
    ("def f(x: list(str)): pass", 1, "list(str)"),
    ("def f() -> tuple(int, int): pass", 1, "tuple(int, int)"),
    ("def f(x: int[5]): pass", 1, "int[5]"),
    ("def f(x: 'Card' | None): pass", 1, "'Card' | None"),
    ("def f(x: int | 'Card'): pass", 1, "int | 'Card'"),
]
SOUND = [
    "def f(x: str, y: list[int] | None = None) -> tuple[int, ...]: pass",
    "def f(x: 'Card', y: [str], z: (int, int)) -> 'a number': pass",
    "from __future__ import annotations\ndef f(x: Strng): pass",
    "from typing import *\ndef f(x: List[int]): pass",
    "import typing as t\ndef f(x: t.Optional[int] | 'Card'): pass",
    "class Card: pass\ndef f(x: Card): pass",
    "class Game:\n  Hand = list\n  def f(self, x: Hand): pass",
    "def f():\n  x: Strng = 1\n  if x:\n    y: Strng = 2\nf()",
    "def f(kind):\n  def g(x: Card, y: kind): pass\nclass Card: pass\nf(int)",
    "class Card:\n  def f(self):\n    def g(x: Card): pass\nCard().f()",
    "def f(x: int or Strng): pass",
    "def f(x: list(range(3)), y: str(int)): pass",
    "str = {1: 2}\ndef f(x: str[1]): pass",
    "def set_up():\n  global Hand\n  Hand = list\nset_up()\ndef f(x: Hand): pass",
    "try:\n  from typing import Any\nexcept ImportError:\n  pass\ndef f(x: Any): pass",
    "for kind in [int]:\n  def f(x: kind): pass",
    "with memoryview(b'') as view:\n  def f(x: view): pass",
]


def run(code):
    exec(compile(code, "<lab>", "exec", dont_inherit=True), {})


@pytest.mark.parametrize(("code", "line", "quoted"), BROKEN)
def test_a_hint_that_older_pythons_refuse_is_found(code, line, quoted):
    with nullcontext() if sys.version_info >= (3, 14) else pytest.raises((NameError, TypeError)):
        run(code)
    [(found, what)] = broken_hints(Source(code))
    assert (found, what.split("`")[1]) == (line, quoted)


@pytest.mark.parametrize("code", SOUND)
def test_a_hint_that_every_python_accepts_is_left_alone(code):
    run(code)
    assert [*broken_hints(Source(code))] == []


def test_a_broken_hint_is_told_once_whichever_python_meets_it(grade):
    result = grade("rpsls", "def spare(name: Strng): pass")
    [note] = [note for note in result.notes if "Strng" in note]
    assert ("needs Python 3.14" if sys.version_info >= (3, 14) else "NameError") in note


@pytest.mark.parametrize(
    ("code", "version"),
    [("'aa'.replace('a', 'b', count=1)", (3, 13)), ("map(max, [], [], strict=True)", (3, 14))],
)
def test_a_newer_keyword_gets_a_note(grade, code, version):
    with nullcontext() if sys.version_info >= version else pytest.raises(TypeError):
        run(code)
    notes = grade("rpsls", f"def spare(): return {code}").notes
    assert any("needs Python {}.{} or newer".format(*version) in note for note in notes)


@pytest.mark.parametrize(
    "code",
    [
        "count = 1\n'aa'.replace('a', 'b', count)",
        "dataclasses.replace(tally, count=1)",
        "def replace(a, b, count): pass\nreplace(1, 2, count=3)",
        "map(str, zip([], [], strict=True))",
    ],
)
def test_other_calls_get_none(code):
    assert [*portability.keyword_needs(Source(code))] == []


@pytest.mark.parametrize("form", ["[{}]", "{{{}}}", "{{0: {}}}", "list({})"])
def test_a_comprehensions_variable_is_not_taken_for_the_one_that_it_hides(grade, form):
    walk = form.format("items[i] for i in range(len(items) + 1)")
    result = grade("cards", f"def index_of(item, items):\n    i = 99\n    return {walk}")
    [message] = [each.message for each in result.exercises if each.name == "index_of"]
    assert "IndexError" in message
    assert "99" not in message
