"""The pages follow the stubs and the suites, for our labs and for an instructor's own."""

import html
import re

import pytest

from gamelabs.course.course import installed_course

course = installed_course()

STUB = '''"""Counting pips."""

FACES = []
"""The faces of a die, in order."""


def double(n: int) -> int:
    """Return twice `n`.

    >>> double(2)
    4
    """
    raise NotImplementedError
'''
SUITE = '''
from gamelabs.suite import Suite

suite = Suite("Dice", order=5)
double = suite.exercise("double", hints=["Is n * 2 * 1 <b>bold</b>?", "Try `+`."])


@double.check(points=2.5)
def test_small_numbers(lab):
    """Small numbers are doubled."""
    for n in range(40):
        lab.call("double", n).returns(2 * n)


@suite.exercise("FACES", hints=["Count.", "Count to six."]).check(points=1)
def test_faces(lab):
    """There are six."""
    assert lab.FACES == [1, 2, 3, 4, 5, 6]
'''
ORDINARY = """
import unittest
import pytest
import saver

def test_saves(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "a")
    saver.Saver(tmp_path / "a.txt").save(str.upper)
    assert ((tmp_path / "a.txt").read_text(), capsys.readouterr().out) == ("A", "saved\\n")

class Refusals(unittest.TestCase):
    def test_no_path(self):
        with self.subTest(), pytest.raises(ValueError):
            saver.Saver(None)
"""
SAVER = """
class Saver:
    def __init__(self, path):
        self.path = path
    def save(self, change):
        self.path.write_text(change(input()))
        print("saved")
"""
PAGE = "# Dice\n\n```{exercises} dice\n```\n\n```{workbench} dice\n```\n"
# What is left of Markdown, MyST or reStructuredText that was not understood.
RAW_MARKUP = re.compile(r":::|`|\*\*|\]\(|\{[a-z-]+\}|\|\s*:?---|^#+ |^\.\. \w+::", re.M)
LITERAL = re.compile(r"<(pre|code|script|style|textarea|svg)\b.*?</\1>", re.S)


def words(path):
    return html.unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def fifth_lab(build, copy_checkout):
    checkout = copy_checkout()
    added = {"labs/dice.py": STUB, "tests/suites/test_dice.py": SUITE, "docs/labs/dice.md": PAGE}
    added |= {
        "labs/saver.py": "class Saver:\n    pass\n",
        "tests/suites/test_saver.py": ORDINARY,
        "docs/labs/saver.md": PAGE.replace("dice", "saver").replace("Dice", "Saver"),
    }
    for name, text in added.items():
        (checkout / name).write_text(text, encoding="utf-8")
    site, warnings = build("fifth", checkout)
    assert "dice" not in warnings
    return site


@pytest.mark.parametrize("suite", course.labs(), ids=lambda suite: suite.name)
def test_a_page_shows_every_exercise_once_in_order_with_its_hints(site, suite):
    page = site / "labs" / f"{suite.name}.html"
    sections = page.read_text(encoding="utf-8").split('<section class="exercise"')[1:]
    for section, exercise in zip(sections, suite.exercises, strict=True):
        shown = html.unescape(re.sub(r"<[^>]*>", "", section.partition("</section>")[0]))
        assert f"{exercise.name} {exercise.points:g} point" in shown
        for number, hint in enumerate(exercise.hints, start=1):
            assert f"<details><summary>Hint {number}</summary>" in section
            assert hint.replace("`", "") in shown


def test_no_page_shows_raw_markup(site):
    pages = sorted(site.rglob("*.html"))
    assert site / "grading.html" in pages
    raw = []
    for page in pages:
        prose = re.sub(r"<[^>]*>", "", LITERAL.sub("", page.read_text(encoding="utf-8")))
        raw += [(page.name, line) for line in prose.splitlines() if RAW_MARKUP.search(line)]
    assert raw == []


def test_a_fifth_lab_gets_its_page_and_its_place(fifth_lab):
    index = words(fifth_lab / "index.html")
    assert index.index("hangman.py") < index.index("Dice (dice.py, 3.5 points)")
    page = words(fifth_lab / "labs" / "dice.html")
    for expected in (
        "double 2.5 points",
        "def double(n: int) -> int:",
        ">>> double(2)\n4\n",
        "Small numbers are doubled.",
        "Is n * 2 * 1 <b>bold</b>?",
        "FACES 1 point",
        "The faces of a die, in order.",
    ):
        assert expected in page


def test_a_fifth_lab_is_graded_in_the_workbench(fifth_lab, visitor):
    bench = visitor.open("dice", folder="fifth")
    assert bench.code() == STUB
    bench.write(STUB.replace("raise NotImplementedError", "return n + n"))
    assert bench.press("check") == "Score: 2.5 of 3.5."


def test_an_ordinary_test_file_is_graded_in_the_workbench(fifth_lab, visitor):
    bench = visitor.open("saver", folder="fifth")
    bench.write(SAVER)
    assert bench.press("check") == "Score: 1 of 2."
    assert "but should raise ValueError" in bench.part("output").inner_text()


def test_a_slow_check_is_not_taken_for_a_hung_one(fifth_lab, visitor):
    """Forty calls of 0.3 s each keep within the limits, but outlast the page's patience."""
    bench = visitor.open("dice", folder="fifth")
    bench.write(
        "import time\n"
        "def double(n):\n"
        "    until = time.monotonic() + 0.3\n"
        "    while time.monotonic() < until:\n"
        "        pass\n"
        "    return n + n\n"
    )
    assert bench.press("check") == "Score: 2.5 of 3.5."


def test_without_the_npm_packages_the_site_builds_and_says_how_to_add_them(build, tmp_path):
    site, warnings = build("plain", packages=tmp_path)
    assert "workbench" not in warnings
    page = site / "labs" / "rpsls.html"
    assert "npm ci --prefix workbench" in words(page)
    assert "open.js" not in page.read_text(encoding="utf-8")
    assert not (site / "_static" / "workbench").exists()
