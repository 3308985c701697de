"""Whatever a test does with a student's objects has the effect that it would in one process."""

import textwrap

import pytest

# Each case is a program, and tests that plain pytest passes on it.
CASES = {
    "instances": (
        """
        import dataclasses, enum
        class Shape:
            "A base."
            made = 0
        class Square(Shape):
            def __init__(self, side, *, unit="cm"):
                self.side, self.unit, self.marks = side, unit, []
                Shape.made += 1
            @property
            def area(self): return self.side ** 2
            @classmethod
            def unit_square(cls): return cls(1)
            def grown(self, by): return Square(self.side + by)
            def itself(self): return self
            def __repr__(self): return f"Square({self.side})"
        @dataclasses.dataclass(frozen=True, order=True)
        class Point:
            x: int
            y: int
            def __add__(self, other): return Point(self.x + other.x, self.y + other.y)
            def __rmul__(self, n): return Point(n * self.x, n * self.y)
        class Colour(enum.Enum):
            RED, BLUE = 1, 2
        def favourite(): return Colour.BLUE
        def corners(): return {Point(0, 0): "a", Point(0, 1): "b"}
        """,
        """
        import copy, dataclasses, pytest
        from toy import Colour, Point, Shape, Square, corners, favourite
        ORIGIN = Point(0, 0)
        def test_attributes():
            square = Square(2, unit="m")
            square.side = 3
            square.marks.append("x")
            assert (square.area, square.unit, square.marks) == (9, "m", ["x"])
            assert square.itself() is square and square.grown(1) is not square
            assert not hasattr(square, "colour") and vars(square)["side"] == 3
            assert f"{square!r}" == str(square) == "Square(3)"
            assert copy.deepcopy(square).marks is not square.marks
        def test_classes():
            before = Shape.made
            assert type(Square.unit_square()) is Square and issubclass(Square, Shape)
            assert isinstance(Square(1), Shape) and not isinstance(ORIGIN, Shape)
            assert (Shape.made, Shape.__doc__) == (before + 2, "A base.")
        @pytest.mark.parametrize(("a", "b"), [(Point(1, 2), Point(2, 4)), (ORIGIN, 3 * ORIGIN)])
        def test_operators(a, b):
            assert a + a == 2 * a == b and a <= b and a != Point(9, 9)
            assert corners()[ORIGIN] == "a" and {a, Point(a.x, a.y)} == {a}
            with pytest.raises(TypeError): a - b
            with pytest.raises(dataclasses.FrozenInstanceError): a.x = 1
        def test_enums():
            assert favourite() is Colour.BLUE is Colour(2) is Colour["BLUE"]
            assert [colour.name for colour in Colour] == ["RED", "BLUE"]
        """,
    ),
    "extended data": (
        """
        import collections, enum
        class Stack(list):
            def push(self, item): self.append(item)
            def __str__(self): return "stack"
        Pair = collections.namedtuple("Pair", "a b")
        class Size(enum.IntEnum):
            BIG = 3
        def count(text): return collections.Counter(text)
        def keys(table): return table.keys()
        def first(pair): return pair.left
        def factorial(n): return n * factorial(n - 1) if n else 1
        """,
        """
        import collections, json, math, toy
        def test_a_list():
            stack = toy.Stack([1])
            stack.push(2)
            stack.append(3)
            stack[0] = 0
            assert stack == [0, 2, 3] and stack.pop() == 3 and len(stack) == 2
            assert (str(stack), json.dumps(stack)) == ("stack", "[0, 2]")
        def test_the_rest():
            assert toy.Pair(1, 2) == (1, 2) and toy.Pair(1, 2).b == 2
            assert toy.Size.BIG == 3 and toy.Size.BIG.name == "BIG"
            assert toy.count("aab").most_common(1) == [("a", 2)]
            assert toy.keys({1: 2}) == {1}
            assert toy.first(collections.namedtuple("Ours", "left right")(4, 5)) == 4
            assert toy.factorial(500) == math.factorial(500)
        """,
    ),
    "generators": (
        """
        def naturals():
            n = 0
            while True:
                n += 1
                n = (yield n) or n
        def evens(numbers):
            return (n for n in numbers if n % 2 == 0)
        """,
        """
        import inspect, itertools, pytest, toy
        def test_laziness():
            numbers = toy.naturals()
            assert inspect.isgenerator(numbers) and inspect.isgeneratorfunction(toy.naturals)
            assert (next(numbers), numbers.send(10), next(numbers)) == (1, 11, 12)
            assert list(itertools.islice(toy.evens(itertools.count(1)), 2)) == [2, 4]
            assert next(toy.evens(toy.naturals())) == 2
        def test_the_end():
            with pytest.raises(StopIteration): next(toy.evens([1]))
        """,
    ),
    "callbacks": (
        """
        import functools
        def fold(combine, start, items):
            for item in items: start = combine(start, item)
            return start
        def compose(f, g): return lambda *args, **named: f(g(*args, **named))
        def memoise(f): return functools.wraps(f)(functools.cache(f))
        def attempt(action, on):
            try: action()
            except on as error: return error
        class Box:
            def __init__(self, n): self.n = n
        """,
        """
        import operator, pytest
        from unittest.mock import Mock
        from toy import Box, attempt, compose, fold, memoise
        class Ours(ValueError): pass
        def test_functions():
            assert fold(operator.add, 0, range(5)) == 10
            assert compose(str, lambda a, b=0: a - b)(5, b=2) == "3"
            assert fold(lambda a, b: Box(a.n + b), Box(1), [2, 3]).n == 6
            spy = Mock(return_value=7)
            assert fold(spy, "a", "b") == 7
            spy.assert_called_once_with("a", "b")
        def test_a_callback_changes_its_argument():
            assert fold(lambda kept, item: kept.append(item) or kept, [], "ab") == ["a", "b"]
        def test_calls_within_calls():
            fib = memoise(lambda n: n if n < 2 else fib(n - 1) + fib(n - 2))
            assert fib(100) == 354224848179261915075
        def test_a_decorated_method():
            class Twice:
                method = compose(lambda n: 2 * n, lambda self, n: n)
            assert Twice().method(2) == 4
        def test_errors_pass_through():
            error = Ours("no")
            assert attempt(Mock(side_effect=error), Ours) is error
            assert type(attempt(lambda: 1 / 0, ArithmeticError)) is ZeroDivisionError
            with pytest.raises(Ours): attempt(Mock(side_effect=error), KeyError)
        def test_any_object_can_be_handed_back():
            thing = type("Thing", (), {"size": 3})()
            assert Box(thing).n is thing
        """,
    ),
    "exceptions": (
        """
        import json, sys
        class Overdrawn(ValueError):
            def __init__(self, short):
                super().__init__(f"short by {short}")
                self.short = short
        def withdraw(n): raise Overdrawn(n)
        def parse(text): return json.loads(text)
        def convert(text):
            try: return int(text)
            except ValueError as error: raise KeyError(text) from error
        def leave(): sys.exit(3)
        def insist(): assert False, "never"
        class Guard:
            def __enter__(self): return "in"
            def __exit__(self, kind, error, trace): return kind is KeyError
        """,
        """
        import json, pytest, toy, unittest
        from toy import Overdrawn
        def test_their_own():
            with pytest.raises(Overdrawn, match="short by 5") as caught: toy.withdraw(5)
            assert caught.value.short == 5 and isinstance(caught.value, ValueError)
        def test_the_librarys():
            with pytest.raises(json.JSONDecodeError): toy.parse("{")
            with pytest.raises(SystemExit) as ending: toy.leave()
            with pytest.raises(AssertionError, match="never"): toy.insist()
            assert ending.value.code == 3
        def test_with():
            with toy.Guard() as entered: raise KeyError
            assert entered == "in"
        class Errors(unittest.TestCase):
            def test_built_in(self):
                with self.assertRaises(KeyError) as caught: toy.convert("x")
                self.assertIs(type(caught.exception), KeyError)
                self.assertEqual(caught.exception.args, ("x",))
                self.assertIsInstance(caught.exception.__cause__, ValueError)
        """,
    ),
    "changed arguments": (
        """
        SCORES = {}
        def record(name): SCORES[name] = 1
        def sort_rows(grid):
            for row in grid: row.sort()
            return grid
        def grid(n): return [[0]] * n
        def half_done(items):
            items.clear()
            raise ValueError
        class Log:
            def __init__(self, lines): self.lines = lines
            def add(self, line): self.lines.append(line)
        """,
        """
        import pytest, toy
        from toy import SCORES
        def test_in_place():
            row = [2, 1]
            grid = [row]
            assert toy.sort_rows(grid) is grid and row == [1, 2] and grid[0] is row
            with pytest.raises(ValueError): toy.half_done(row)
            assert row == []
        def test_shared_rows_stay_shared():
            first, second = toy.grid(2)
            assert first is second
        def test_later_changes():
            lines = []
            log = toy.Log(lines)
            log.add("a")
            lines.append("b")
            assert lines == log.lines == ["a", "b"]
        def test_a_global():
            toy.record("a")
            assert SCORES == {"a": 1}
            SCORES.clear()
            toy.record("b")
            assert toy.SCORES == {"b": 1}
        """,
    ),
    "the console and patches": (
        """
        import random, sys, time
        LIMIT = 1
        def greet():
            print("Hello,", input("Name? "))
            print("done", file=sys.stderr)
        def total(): return sum(map(int, sys.stdin))
        def roll(): return random.randint(1, 1000)
        def twice(): return roll() + roll() + LIMIT
        def now(): return time.time()
        def chatter(): print("x" * 50_000)
        class Clock:
            def hour(self): return 3
        """,
        """
        import contextlib, io, random, toy
        from unittest import mock
        def test_capsys(capsys, monkeypatch):
            monkeypatch.setattr("builtins.input", lambda prompt: prompt[:4])
            toy.greet()
            assert tuple(capsys.readouterr()) == ("Hello, Name\\n", "done\\n")
            toy.chatter()
            assert len(capsys.readouterr().out) == 50_001
        def test_streams(monkeypatch):
            monkeypatch.setattr("sys.stdin", io.StringIO("you\\n"))
            with contextlib.redirect_stdout(io.StringIO()) as out: toy.greet()
            assert out.getvalue() == "Name? Hello, you\\n"
            monkeypatch.setattr("sys.stdin", io.StringIO("1\\n2\\n"))
            assert toy.total() == 3
        def test_patching_the_lab(monkeypatch):
            monkeypatch.setattr(toy, "roll", lambda: 2)
            monkeypatch.setattr("toy.LIMIT", 10)
            monkeypatch.setattr(toy.Clock, "hour", lambda self: 4)
            assert (toy.twice(), toy.Clock().hour()) == (14, 4)
        def test_patches_are_undone():
            with mock.patch("toy.roll", return_value=0): assert toy.twice() == 1
            assert toy.twice() > 2 and toy.Clock().hour() == 3
        def test_patching_the_library():
            with mock.patch("toy.random.randint", return_value=0): assert toy.roll() == 0
            with mock.patch("time.time", return_value=5): assert toy.now() == 5
            assert toy.roll() > 0
        def test_seeding():
            def rolls():
                random.seed(1)
                return [toy.roll() for _ in range(5)]
            assert rolls() == rolls()
            random.seed(1)
            assert toy.roll() == random.Random(1).randint(1, 1000)
        """,
    ),
    "files": (
        """
        from pathlib import Path
        def shout(source, target):
            with open(target, "a") as file: file.write(Path(source).read_text().upper())
            return Path(target)
        def longest(file):
            with file: return max(file, key=len)
        def first_line(name):
            with open(name) as file: return file.readline()
        """,
        """
        import io, os, tempfile, toy
        from unittest import mock
        def test_tmp_path(tmp_path):
            (tmp_path / "in").mkdir()
            (tmp_path / "in" / "a.txt").write_text("hi")
            (tmp_path / "b.txt").write_text("> ")
            assert toy.shout(tmp_path / "in" / "a.txt", tmp_path / "b.txt").read_text() == "> HI"
        def test_the_current_folder(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            (tmp_path / "a.txt").write_text("hi")
            toy.shout("a.txt", "b.txt")
            assert (tmp_path / "b.txt").read_text() == "HI"
        def test_tempfile():
            with tempfile.TemporaryDirectory() as folder:
                with open(name := os.path.join(folder, "a.txt"), "w") as file: file.write("a")
                assert toy.first_line(name) == "a"
        def test_open_files():
            file = io.StringIO("a\\nbcd\\nef")
            assert toy.longest(file) == "bcd\\n" and file.closed
            with mock.patch("builtins.open", mock.mock_open(read_data="x\\ny")):
                assert toy.first_line("nowhere") == "x\\n"
        """,
    ),
    "fixtures and classes": (
        """
        class Counter:
            n = 0
            def add(self, by):
                self.n += by
                return self.n / 3
        """,
        """
        import pytest, unittest
        from toy import Counter
        @pytest.fixture(scope="module")
        def shared(): return Counter()
        @pytest.fixture(params=[1, 2])
        def step(request): yield request.param
        def test_first(shared): assert shared.add(1) == pytest.approx(0.333, abs=0.001)
        def test_second(shared): assert shared.add(2) == 1
        class TestSteps:
            def test_each(self, step, subtests):
                assert not hasattr(self, "ran")
                self.ran = True
                with subtests.test(): assert Counter().add(step) == step / 3
        class Subtests(unittest.TestCase):
            @classmethod
            def setUpClass(cls): cls.counter = Counter()
            def test_each(self):
                for n in (1, 2):
                    with self.subTest(n=n): self.assertAlmostEqual(self.counter.add(3), n)
        """,
    ),
}


def failures(result):
    return {c.name: c.message for e in result.exercises for c in e.checks if not c.passed}


@pytest.mark.parametrize("case", CASES)
def test_a_right_program_passes_each_time_and_an_empty_file_never(toy, score, any_launcher, case):
    program, tests = CASES[case]
    suite = toy(tests)
    for text in (program, "", program):
        result = score(suite, text, any_launcher)
        assert failures(result) == {} or not text
        assert result.score == (suite.max_score if text else 0)


@pytest.mark.parametrize("case", CASES)
def test_plain_pytest_agrees(run, tmp_path, case):
    for name, text in zip(("toy.py", "test_toy.py"), CASES[case], strict=True):
        (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
    done = run("-q", "-p", "no:cacheprovider", module="pytest", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert done.returncode == 0, done.stdout


def test_a_whole_script(toy, score, any_launcher):
    suite = toy("""
        def test_greets(lab):
            call = lab.run(typed=["you", "2"])
            assert call.printed == "Name? Times? hi you\\nhi you\\n"
            assert call.value == 0
        """)
    program = """
        name = input("Name? ")
        if __name__ == "__main__":
            for _ in range(int(input("Times? "))): print("hi", name)
            quit()
    """
    result = score(suite, program, any_launcher)
    assert (result.score, result.notes) == (1, [])
    (exercise,) = score(suite, program.replace("range(int(", "range(("), any_launcher).exercises
    assert exercise.message.startswith('python toy.py, with "you" then "2" typed, raised TypeError')
    assert exercise.line == 4


def test_a_script_may_read_to_the_end_but_not_ask_for_more(toy, score):
    suite = toy("def test_sum(lab): assert lab.run(typed=['1', '2']).printed == '3\\n'")
    assert score(suite, "import sys\nprint(sum(map(int, sys.stdin)))").score == 1
    for asks in ("while True: input()", "while True:\n try: input()\n except EOFError: pass"):
        assert score(suite, asks).exercises[0].diagnosis == "keeps asking"


def test_calling_a_callback_very_often_is_no_endless_loop(toy, score):
    suite = toy("import toy\ndef test_a(): assert toy.count(lambda: 1) == 15_000")
    assert score(suite, "def count(f): return sum(f() for _ in range(15_000))").score == 1


def test_the_lab_fixture_offers_the_same(toy, score):
    suite = toy("""
        import pytest
        from unittest import mock
        def test_all(lab, monkeypatch):
            with pytest.raises(lab.Empty): lab.Bag(size=0).take()
            lab.call("third", n=1).returns(pytest.approx(0.3333, abs=0.001))
            assert lab.SIZE == 3 and lab.apply(lab.third, 3) == 1
            assert lab.third.__doc__ == "A third."
            with mock.patch.object(lab, "third", return_value=0): assert lab.sixth(1) == 0
            with monkeypatch.context() as patch:
                patch.setattr(lab, "third", lambda n: 4)
                assert lab.sixth(1) == 2
            assert lab.sixth(6) == 1
        """)
    program = """
        SIZE = 3
        class Empty(Exception): pass
        class Bag:
            def __init__(self, size): pass
            def take(self): raise Empty
        def third(n):
            "A third."
            return n / 3
        def sixth(n): return third(n) / 2
        def apply(f, x): return f(x)
    """
    assert failures(score(suite, program)) == {}
