"""Scripts, doctests, turtles, several files and starters, beyond what their recipes show."""

import json
from pathlib import Path

import pytest

from gamelabs.errors import UsageError

both_ways = pytest.mark.parametrize("way", ["", "same_process = true"])


def script_tests(*bodies):
    head = "from gamelabs.suite import drawing, student_folder\n"
    return head + "".join(f"def test_{n}(lab):\n    {body}\n" for n, body in enumerate(bodies))


@both_ways
def test_a_scripts_arguments_prompts_and_long_output(failures, way):
    program = """
        from sys import argv
        print("Ready", argv, end=" ")
        for _ in range(int(input("How\\nmany? "))):
            print(input("> ") * 30)
    """
    tests = script_tests(
        """assert lab.run(args=["a b", 1], typed=["0"]).output[6:] == "['toy.py', 'a b', '1'] " """,
        """assert lab.run(typed=["0"]).printed == "Ready ['toy.py'] How\\nmany? " """,
        'assert lab.run(typed=["1500", *"x" * 1500]).output[17:] == ("x" * 30 + "\\n") * 1500',
        """lab.set("sys.argv", ["", "c"]); assert "'c'" in lab.run(typed=["0"]).output""",
    )
    assert failures(tests, program, way) == {}


@both_ways
def test_a_scripts_failure_never_shows_the_tests_code(failures, way):
    said = {
        'assert lab.run().output == "One\\ntwo\\n"': '- "two"\n    + "two "',
        'assert ["One", "2"] == lab.run().output.split()': "- 2\n    + two",
        'assert lab.run().output == "One\\ntwo "': "has a line break too many",
        'assert "three" in lab.run().output.lower()': 'python toy.py never printed "three".',
        "assert lab.run().value == 1": "ended with the status 0, but should with 1.",
        "assert len(lab.run().output) == 1": "The check found 9 where it expects 1.",
        'assert lab.run().output.isupper(), "Shout."': "did not do what the check expects. Shout.",
    }
    failed = failures(script_tests(*said), "print('One')\nprint('two ')", way)
    for message, words in zip(failed.values(), said.values(), strict=True):
        assert words in message and "lab." not in message


EXAMPLES = '''
def half(n):
    """Given a number, return half of it.

    >>> n = half(8)
    >>> half(n)
    2
    >>> half(1)
    Traceback (most recent call last):
    toy.Odd: 1 is odd
    >>> half(0)  # doctest: +SKIP
    """
    raise NotImplementedError

def shown():
    """Given.

    >>> shown()
    """

class Box:
    def show(self):
        """
        >>> Box().show()
        top
        <BLANKLINE>
        'done ...'
        """
        raise NotImplementedError
'''
ANSWERS = """
import sys
class Odd(Exception): pass
def half(n):
    if n % 2:
        raise Odd(f"{n} is odd")
    return n // 2
class Box:
    def show(self):
        print("No example sees this.", file=sys.stderr)
        print("top\\n")
        return "done now"
"""


@both_ways
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("n // 2", "n // 2", ""),
        (
            "n // 2",
            "n / 2",
            "half(n) returned 2.0, but should return 2.\nBefore that:\n    n = half(8)",
        ),
        ("is odd", "is bad", "half(1) raised Odd: 1 is bad, but should raise Odd: 1 is odd."),
        ('"top', '"Top', "- top\n    + Top"),
    ],
)
def test_doctests_alone(toy, way, old, new, words):
    result = toy("", ANSWERS.replace(old, new), way, EXAMPLES)
    assert [each.name for each in result.exercises] == ["half", "Box"]
    assert result.score == 2 - bool(words)
    assert words in "".join(each.message for each in result.exercises)


def test_given_code_may_read_the_students_file(write, toy):
    write("labs/bans.py", "def has(path, word): return word in open(path).read()")
    stub = """def f(): '>>> from bans import has; has(__file__, "while")\\nFalse'\n"""
    for program, score in (("def f(): pass", 1), ("def f():\n    while 0: pass", 0)):
        assert toy("", program, 'files = ["bans.py"]', stub).score == score


def test_trailing_spaces_in_the_stub_cost_nothing(toy):
    assert toy("", ANSWERS, stub=EXAMPLES.replace("\n", "  \n")).score == 2


@pytest.mark.parametrize(
    ("docstring", "words"),
    [
        ("Nothing.", "has no checks"),
        (">>>f()", "lacks blank"),
        (">>> f(", "example of f cannot be"),
    ],
)
def test_a_stub_without_sound_examples_is_refused(toy, docstring, words):
    with pytest.raises(UsageError, match=words):
        toy("", "", stub=f"def f():\n    {docstring!r}")


PICTURE = """
import turtle
def star(pen, size):
    pen.color("red", (0, 0, 1))
    pen.begin_fill()
    for _ in range(5):
        pen.forward(size)
        pen.right(144)
    pen.end_fill()

screen = turtle.Screen()
screen.setup(300, 200)
screen.title(screen.textinput("", "Title? "))
pen = turtle.Turtle("turtle")
pen.speed(1)
pen.dot(8)
pen.goto(0, 0)
star(pen, 50)
pen.up()
pen.goto(10, 20)
pen.write("Hi")
pen.down()
pen.forward(5)
pen.undo()
for _ in range(2000):
    pen.left(1)
screen.exitonclick()
turtle.bye()
"""


@both_ways
def test_a_test_sees_what_a_turtle_has_drawn(failures, way):
    run = "lab.run(typed=['x']).finishes(); "
    tests = script_tests(
        f"{run * 2}assert [(l.length, l.color) for l in drawing().lines] == [(50, 'red')] * 5",
        f"{run}assert drawing().texts == [('Hi', (10, 20))]",
        f"{run}assert [(f.points[1], f.color) for f in drawing().fills] == [((50, 0), '#0000ff')]",
        f"{run}assert drawing().dots[0] == ((0, 0), 'black', 8)",
        "assert drawing().lines == []",
    )
    assert failures(tests, PICTURE, way) == {}


@both_ways
def test_each_test_of_a_function_starts_on_an_empty_screen(failures, way):
    tests = script_tests(*["lab.step(); assert [l.length for l in drawing().lines] == [7]"] * 2)
    assert failures(tests, "from turtle import *\ndef step(): forward(7)", way) == {}


def test_a_course_may_give_its_own_turtle(write, failures):
    write("labs/turtle.py", "forward = print")
    tests = script_tests("assert lab.run().output == '5\\n'")
    for way in ("", "same_process = true"):
        settings = f'files = ["turtle.py"]\n{way}'
        assert failures(tests, "import turtle\nturtle.forward(5)", settings) == {}


@both_ways
def test_a_helper_may_be_named_like_a_suite(write, failures, way):
    write("tests/suites/test_utils.py", "TWO = 2")
    tests = "import toy\nfrom test_utils import TWO\ndef test_it(): assert toy.f() == TWO"
    assert failures(tests, "def f(): return 2", way) == {}


ITEM = "def price(name):\n    raise NotImplementedError\n"


@both_ways
def test_several_files_in_a_class(write, gamelabs, way):
    write("course.toml", f'[labs.shop]\nmodules = ["item.py"]\n{way}')
    write("labs/shop.py", ITEM.replace("price", "total"))
    write("labs/item.py", ITEM)
    tests = """
        import pytest, shop
        from item import price
        def test_total(): assert shop.total("ab") == 2
        def test_price(): assert price("tea") == 3
        def test_refusal():
            with pytest.raises(Exception): price(None)
    """
    write("tests/suites/test_shop.py", tests)
    total, price = "def total(name): return 2", "name = input()\ndef price(name): return len(name)"
    work = {
        "student-01": {"shop.py": total, "item (1).py": price},
        "student-02": {"shop.py": total, "item.py": "def prize(name): pass"},
        "student-03": {"shop.py": total},
        "student-04": {"shop.py": ITEM.replace("price", "total"), "item.py": price},
    }
    for student, files in work.items():
        for name, text in files.items():
            write(f"class/{student}/{name}", text)
    assert "Worth a look: student-03.\n" in gamelabs("grade", "class", "--out", "out")
    students = json.loads(Path("out/results.json").read_bytes())["students"]
    assert [each["score"] for each in students] == [3, 1, 2, 2]


def test_a_further_stub_is_held_to_its_solution(write, gamelabs):
    write("course.toml", '[labs.shop]\nmodules = ["item.py"]')
    write(
        "tests/suites/test_shop.py", "from item import price\ndef test_it(): assert price('a') == 1"
    )
    for path in ("labs/shop.py", "solutions/shop.py", "labs/item.py"):
        write(path, ITEM)
    assert "solutions/item.py is missing" in gamelabs("verify", code=1)
    answer = "return sum(1 for letter in name if letter.isalpha())"
    write("solutions/item.py", f"def price(name):\n    {answer}")
    write("labs/item.py", f"{ITEM}OLD = {answer!r}")
    said = gamelabs("handout", "out.zip", code=2)
    assert "drifted apart" in said and "labs/item.py holds the solution's code for price" in said


@pytest.mark.parametrize(
    ("files", "score"),
    [(["main.py"], 1), (["Week 1.py", "notes.txt", "test_mine.py"], 1), (["a.py", "b.py"], 0)],
)
def test_the_only_python_file_is_the_lab(write, gamelabs, files, score):
    write("course.toml", "[labs.rpsls]\n[labs.hi]")
    write("labs/hi.py", "# Say hi.")
    write("tests/suites/test_hi.py", script_tests("assert lab.run().output == 'hi\\n'"))
    for name in ["../student-02/hi.py", *files]:
        write(f"class/student-01/{name}", "print('hi')\ndef test_it(): pass")
    gamelabs("grade", "class", "--out", "out", "--lab", "hi")
    assert json.loads(Path("out/results.json").read_bytes())["students"][0]["score"] == score


def test_a_file_with_none_of_a_labs_functions_is_not_taken_for_it(write, gamelabs):
    write("course.toml", "[labs.rpsls]")
    write("class/student-01/main.py", "def name_to_number(name): return 1")
    write("class/student-02/main.py", "def helper(): pass")
    gamelabs("grade", "class", "--out", "out")
    students = json.loads(Path("out/results.json").read_bytes())["students"]
    assert [each["labs"][0]["file"] for each in students] == ["main.py", ""]


TWO = "def one():\n    {}\ndef two():\n    {}\n"
BLANK = "raise NotImplementedError"


@pytest.mark.parametrize(
    ("bodies", "words"),
    [
        (("return 1", "return 3"), ""),
        (("pass", "pass"), ""),
        (("return 1", BLANK), "already passes every check of one, so students would get 2 points"),
        ((BLANK, BLANK), "already passes test_weak, so students would get 1 point for no work"),
        (("return 1", "return 2"), "already passes every check."),
    ],
)
def test_a_starter_may_earn_points_but_an_answer_is_not_handed_out(write, gamelabs, bodies, words):
    write("course.toml", "[labs.toy]")
    write(
        "labs/toy.py", TWO.format(*bodies) + f"def optional():\n    {BLANK}\n" * (BLANK in bodies)
    )
    write(
        "solutions/toy.py", TWO.format("return 1", "return 2") + "def optional():\n    return 3\n"
    )
    tests = """
        import pytest, toy
        @pytest.mark.exercise("one")
        def test_one(): assert toy.one() == 1
        @pytest.mark.exercise("one")
        def test_weak(): assert toy.one
        @pytest.mark.exercise("two")
        def test_two(): assert toy.two() == 2
    """
    write("tests/suites/test_toy.py", tests)
    said = gamelabs("handout", "out.zip", code=2 if words else 0)
    assert (words or "as it is handed out") in said and "drifted" not in said


def test_a_lab_on_syntax_errors_can_be_handed_out(write, gamelabs):
    write("course.toml", "[labs.hi]")
    write("labs/hi.py", "print('hi'")
    write("solutions/hi.py", "print('hi')")
    write("tests/suites/test_hi.py", script_tests("assert lab.run().output == 'hi\\n'"))
    assert "is handed out with this: There is a syntax error" in gamelabs("handout", "out.zip")
