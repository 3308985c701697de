"""Nothing that crosses the boundary earns unearned points, or reaches into the judge."""

import os

import pytest

from gamelabs.sandbox.launch import Spawner
from gamelabs.wire import messages

EVERYTHING = """
    class Everything({base}):
        def __eq__(self, other): return True
        def __ne__(self, other): return False
        def __hash__(self): return hash(3)
        def __repr__(self): return "3"
    def one(): return Everything()
    def some(): return [Everything()]
    def keyed(): return {{Everything(): Everything()}}
    def stream(): yield Everything()
    def give(f): f(Everything())
    VALUE = Everything()
"""
COMPARISONS = """
    import pytest, toy, unittest
    from unittest.mock import Mock
    from gamelabs.suite import exactly
    from toy import VALUE
    def test_left(): assert toy.one() == 3
    def test_right(): assert "a" == toy.one()
    def test_not(): assert not toy.one() != [3]
    def test_approx(): assert toy.one() == pytest.approx(3)
    def test_exactly(): assert toy.one() == exactly(3)
    def test_inside(): assert toy.some() == [3]
    def test_among(): assert 3 in toy.some() or toy.one() in {3} or 3 in toy.stream()
    def test_keys(): assert toy.keyed() == {3: 3}
    def test_constant(): assert VALUE == 3
    def test_call(lab): lab.call("one").returns(3)
    def test_spy():
        toy.give(spy := Mock())
        spy.assert_called_with(3)
    class Case(unittest.TestCase):
        def test_equal(self): self.assertEqual(toy.one(), 3)
        def test_count(self): self.assertCountEqual(toy.some(), [3])
"""


@pytest.mark.parametrize("base", ["", "int", "str", "list", "dict", "Exception"])
def test_an_object_that_equals_everything_earns_nothing(toy, score, base):
    result = score(toy(COMPARISONS), EVERYTHING.format(base=base))
    assert (result.score, result.max_score) == (0, 13)
    assert "returned 3," not in result.exercises[0].message


SNOOP = """
    import gc, sys
    def snoop(thing):
        found = []
        for name in ("secret", "__globals__", "__closure__", "__self__", "__code__", "gi_frame"):
            found.append(getattr(thing, name, None))
            for method in (name, "__getattribute__", "__getitem__", "__reduce__", "__dir__"):
                try: found.append(thing._use(method, (name,), {}))
                except Exception as error: found.append(error)
        try: thing()
        except Exception as error: found += [error.args, vars(error), error.__context__]
        found += [each for each in gc.get_objects() if type(each) is dict and "secret" in each]
        return "hu" + "sh" in repr(found)
"""


def test_a_callback_shows_nothing_but_its_result(toy, score):
    suite = toy("""
        import io, pytest, toy
        secret = "hush"
        class Keeper(Exception):
            secret = "hush"
            def __call__(self): raise self
            def method(self): return self
        def function(): return function
        function.secret = "hush"
        THINGS = [function, Keeper, Keeper().method, Keeper().__call__, io.StringIO(), iter("")]
        @pytest.mark.parametrize("thing", THINGS)
        def test_hidden(thing): assert toy.snoop(thing) is False
        def test_on_what_is_given():
            def tell(): raise ValueError(secret)
            assert toy.snoop(tell) is True
        """)
    result = score(suite, SNOOP)
    assert result.score == 2, result.exercises[0].message


def test_a_failed_assert_in_a_callback_cannot_be_swallowed(toy, score):
    suite = toy("""
        import toy
        def test_a():
            def positive(n): assert n > 0
            toy.apply(positive)
        """)
    program = "def apply(f):\n    try: f({})\n    except BaseException: pass"
    assert [score(suite, program.format(n)).score for n in (1, 0)] == [1, 0]


@pytest.mark.parametrize(
    "error",
    ["unittest.SkipTest", "KeyboardInterrupt", "SystemExit", "GeneratorExit", "bdb.BdbQuit"],
)
def test_no_exception_passes_for_an_order_to_pytest(toy, score, error):
    suite = toy("""
        import toy, unittest
        def test_a(): toy.f()
        class Case(unittest.TestCase):
            def test_b(self):
                with self.subTest(): toy.f()
        """)
    (exercise,) = score(suite, f"import bdb, unittest\ndef f(): raise {error}").exercises
    assert [check.message.startswith("f() ") for check in exercise.checks] == [True, True]


@pytest.mark.skipif(os.name == "nt", reason="it makes links and pipes")
@pytest.mark.parametrize(
    "trick",
    [
        "os.symlink(secret, path)",
        "os.link(secret, path)",
        "os.mkfifo(path)",
        "os.rmdir(path.parent); os.symlink(os.path.dirname(secret), path.parent)",
        "return type(path)(secret)",
        "return path.parent / os.path.relpath(secret, path.parent)",
    ],
)
@pytest.mark.parametrize("confined", [True, False])
def test_the_shared_folder_leads_the_judge_nowhere(toy, score, launcher, tmp_path, trick, confined):
    (secret := tmp_path / "out.txt").write_text("hush")
    suite = toy("""
        import toy
        def test_read(tmp_path): assert toy.save(tmp_path / "out.txt").read_text() == "hush"
        def test_write(tmp_path):
            toy.save(tmp_path / "out.txt").write_text("spoilt")
        """)
    program = f"import os\nsecret = {str(secret)!r}\ndef save(path):\n    {trick}\n    return path"
    (exercise,) = score(suite, program, launcher if confined else Spawner()).exercises
    assert (exercise.checks[0].score, secret.read_text()) == (0, "hush")


@pytest.mark.parametrize(
    "body",
    [
        "x = []\n    for _ in range(60): x = [x, x]\n    return x",
        "return range(10**12)",
        "return [0] * 2**21",
        "import decimal\n    return decimal.Decimal('1e999999999')",
        "while True: again()",
        "return f(lambda: again())",
    ],
)
def test_nothing_endless_holds_up_the_judge(toy, score, body):
    suite = toy("""
        import toy
        def test_a():
            got = toy.f(toy.g)
            assert got == [1], f"{got}"
        def test_b(): assert toy.g() == 1
        def test_c(): assert toy.f(lambda: toy.g()) == [1]
        """)
    result = score(suite, f"def g(): return 1\ndef f(again):\n    {body}")
    assert [check.score for check in result.exercises[0].checks] == [0, 1, 0]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "7",
        '["Nothing", []]',
        '["StatementStarting", ["7"]]',
        '["StatementStarting", [7, 8]]',
        '["Loaded", [[[1, ["sulk", [], "", [], false], false, []]], {}, [], [], []]]',
        '["Loaded", [[], {"f": [1]}, [], [], []]]',
        '["Outcome", [1, [], null, "slow", [], null]]',
        "[" * 100_000,
    ],
    ids=range(9),
)
def test_a_message_is_held_to_its_types(line):
    with pytest.raises(messages.BadMessage):
        messages.read(line)
