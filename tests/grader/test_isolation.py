"""Nothing that student code has touched reaches another student, or another attempt."""

import gc
import keyword
import os
import textwrap
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamelabs.engine import grade_lab
from gamelabs.errors import GraderFault
from gamelabs.pytest_adapter.collect import collect

RIGHT = "def total(items): return sum(items)"
EMPTIES = "def total(items): return sum(items.pop() for _ in range(len(items)))"

# Each has a `numbers()` that gives the same list for as long as the import lasts.
KEEPERS = {
    "named tuple": """
        import collections
        CASE = collections.namedtuple("Case", "items")([1, 2, 3])
        def numbers(): return CASE.items
        """,
    "cache": """
        import functools
        @functools.cache
        def numbers(): return [1, 2, 3]
        """,
    "slots": """
        class Case: __slots__ = ["items"]
        CASE = Case()
        CASE.items = [1, 2, 3]
        def numbers(): return CASE.items
        """,
    "mock": """
        from unittest import mock
        numbers = mock.Mock(return_value=[1, 2, 3])
        """,
    "keyword default": "def numbers(*, items=[1, 2, 3]): return items",
}
TWO_EXERCISES = """
import pytest
from toy import total
@pytest.mark.exercise("first")
def test_first(): assert total(numbers()) == 6
@pytest.mark.exercise("second")
def test_second(): assert total(numbers()) == 6
"""


@pytest.mark.parametrize("keeper", KEEPERS)
def test_data_is_new_for_each_attempt_and_student(toy, score, keeper):
    suite = toy(textwrap.dedent(KEEPERS[keeper]) + TWO_EXERCISES)
    assert [score(suite, text).score for text in (EMPTIES, RIGHT)] == [2, 2]


def test_the_files_beside_a_suite_are_new_too(toy, score, any_launcher):
    suite = toy(
        """
        from toy import total
        def test_helper():
            from tables import NUMBERS
            assert total(NUMBERS) == 6
        def test_fixtures(kept, from_plugin, generated, pytestconfig):
            for items in (kept, from_plugin, generated, pytestconfig.numbers):
                assert total(items) == 6
            assert pytestconfig.getoption("size") == 3
        """,
        tables="NUMBERS = [1, 2, 3]",
        more="""
        import pytest
        @pytest.fixture(params=[[1, 2, 3]])
        def from_plugin(request): return request.param
        """,
        conftest="""
        import pytest
        pytest_plugins = ["more"]
        KEPT, GENERATED = [1, 2, 3], [1, 2, 3]
        def pytest_addoption(parser): parser.addoption("--size", default=3)
        def pytest_configure(config): config.numbers = [1, 2, 3]
        def pytest_generate_tests(metafunc):
            if "generated" in metafunc.fixturenames: metafunc.parametrize("generated", [GENERATED])
        @pytest.fixture(scope="session")
        def kept(): return KEPT
        """,
    )
    assert [score(suite, text, any_launcher).score for text in (EMPTIES, RIGHT)] == [2, 2]


def test_a_folder_that_is_a_package(toy, score):
    tests = "from .tables import NUMBERS\nimport toy\ndef test_it(): assert toy.total(NUMBERS) == 6"
    suite = toy(tests, tables="NUMBERS = [1, 2, 3]", __init__="# A package.")
    assert [score(suite, text).score for text in (EMPTIES, RIGHT)] == [1, 1]


def test_a_librarys_data_is_as_it_was(toy, score):
    before = keyword.kwlist.copy()
    suite = toy("""
        import keyword, toy
        def test_it():
            toy.flip(keyword.kwlist)
            assert keyword.kwlist[0] == "yield"
        """)
    real, idle = "def flip(items): items.reverse()", "def flip(items): pass"
    assert [score(suite, text).score for text in (real, idle, real)] == [1, 0, 1]
    assert keyword.kwlist == before


@pytest.mark.parametrize("declared", [False, True])
def test_a_stand_in_keeps_nothing(toy, score, declared):
    head = "from gamelabs.suite import Suite\nsuite = Suite('Toy')\n"
    head += "suite.exercise('ticket', hints=['Count.'], stand_in=ticket)\n"
    head += "suite.exercise('first', hints=['Call it.'], needs=['ticket'])\n"
    suite = toy(
        "import itertools, pytest, toy\nNUMBERS = itertools.count(1)\n"
        "def ticket(): return next(NUMBERS)\n"
        f"{head * declared}"
        f"@pytest.mark.exercise('ticket'{', stand_in=ticket' * (not declared)})\n"
        "def test_ticket(): assert toy.ticket() == 1\n"
        "@pytest.mark.exercise('first', needs=['ticket'])\n"
        "def test_first(): assert toy.first() == 1\n"
    )
    program = "def ticket(): return 0\ndef first(): return ticket()"
    assert [score(suite, program).score for _ in range(2)] == [1, 1]


DRAWS = {
    "at the top": "N = random.randint(1, 10**9)",
    "from its own generator": "N = random.Random().randint(1, 10**9)",
    "from the system": "import secrets\nN = secrets.randbelow(10**9)",
    "after seeding with nothing": "random.seed()\nN = random.randint(1, 10**9)",
    "in a helper": "from tables import N",
}


@pytest.mark.parametrize("draw", DRAWS)
def test_what_a_suite_draws_follows_the_seed(toy, launcher, draw):
    tests = f"import pytest, random, toy\n{DRAWS[draw]}\n"
    tests += "@pytest.mark.parametrize('n', (N + random.randint(0, 99) for _ in 'a'))\n"
    tests += "def test_it(n): assert toy.f(n + random.Random().randint(0, 99)) == -1"

    def message(seed):
        suite = toy(tests, tables="import random\nN = random.randint(1, 10**9)")
        result = grade_lab(suite, "def f(n): return 0", "toy.py", launcher=launcher, seed=seed)
        return result.exercises[0].message

    assert message(1) == message(1) != message(2)


def test_a_seed_may_change_how_many_parameters_there_are(toy, launcher):
    suite = toy("""
        import pytest, random, toy
        SIZE = random.randint(1, 40)
        @pytest.mark.parametrize("left", range(SIZE, 0, -1))
        def test_it(left): assert toy.f(left) == left
        """)
    for seed in range(5):
        right, wrong = (
            grade_lab(suite, f"def f(n): return {answer}", "toy.py", launcher=launcher, seed=seed)
            for answer in ("n", "max(n, 2)")
        )
        assert (right.score, wrong.score) == (1, 0)


def test_parameters_that_follow_no_seed_are_a_fault(toy, score, monkeypatch):
    monkeypatch.setenv("SIZE", "2")
    suite = toy("""
        import os, pytest, toy
        @pytest.mark.parametrize("n", range(int(os.environ["SIZE"])))
        def test_it(n): assert toy.f(n) == n
        """)
    for size in "13":
        monkeypatch.setenv("SIZE", size)
        with pytest.raises(GraderFault, match="test_it gets different parameters each time"):
            score(suite, "def f(n): return n")


SORTING = """
    import collections, functools, random, pytest
    from unittest import mock
    from toy import order
    Case = collections.namedtuple("Case", "items due")
    KEY, SEEN = mock.Mock(side_effect=abs), []
    @functools.cache
    def drawn(): return random.sample(range(99), 9)
    @pytest.mark.parametrize("case", [Case([3, 1, 2], [1, 2, 3])])
    def test_parameter(case):
        order(case.items, abs)
        assert case.items == case.due
    def test_cached():
        order(drawn(), abs)
        assert len(drawn()) == 9 and drawn() == sorted(drawn())
    @pytest.mark.exercise("key")
    def test_key():
        SEEN.append(order([2, -1], KEY))
        assert KEY.call_count == 2 and SEEN == [None]
"""
SORTS = [
    f"def order(items, key): {body}"
    for body in (
        "items.sort(key=key)",
        "pass",
        "items.clear()",
        "items.reverse()",
        "items.append(key(1))",
        "return sorted(items, key=key)",
        "items.sort(); raise ValueError",
    )
]


def test_a_class_gets_the_same_results_in_any_order(toy, score):
    alone = {text: score(toy(SORTING), text) for text in SORTS}
    assert [result.score for result in alone.values()] == [3, 0, 0, 0, 0, 0, 0]
    shared = toy(SORTING)

    @settings(derandomize=True, database=None, deadline=None, max_examples=10)
    @given(st.lists(st.sampled_from(SORTS), min_size=2, max_size=5))
    def in_this_order(texts):
        assert [score(shared, text) for text in texts] == [alone[text] for text in texts]

    in_this_order()


TICKET = "n = 0\ndef ticket():\n    global n\n    n += 1\n    return f'Nr {n}'"
DIAGNOSED = {
    "declared": """
        suite = Suite("Toy")
        def test_first(lab): assert lab.ticket() == "No. 1"
        @suite.mistake("wrong prefix", test_first)
        def prefix(lab):
            "Look at the prefix."
            return not lab.ticket().startswith("No.")
        """,
    "on the spot": """
        PREFIX = Mistake("wrong prefix", "Look at the prefix.")
        def test_first(lab):
            lab.call("ticket").returns("No. 1", lambda: {PREFIX: lab.ticket()[:3] != "No."})
        """,
}


@pytest.mark.parametrize("way", DIAGNOSED)
def test_a_diagnosis_changes_no_score(toy, score, way):
    second = "def test_second(lab): assert lab.ticket().endswith('2')"
    head = "from gamelabs.suite import Mistake, Suite"
    (exercise,) = score(toy(head + textwrap.dedent(DIAGNOSED[way]) + second), TICKET).exercises
    assert (exercise.score, exercise.diagnosis) == (1, "wrong prefix")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace a process")
def test_a_suites_sets_have_one_order(toy, run, tmp_path):
    suite = toy("""
        import random, string, toy
        def test_it(): assert toy.f("".join(random.sample(list(set(string.ascii_letters)), 9)))
        """)
    (tmp_path / "toy.py").write_text("def f(text): return False")
    first, second = (
        run("check", "--course", suite.suite.root, PYTHONHASHSEED=n).stdout for n in "12"
    )
    assert "returned False" in first and first == second


def test_a_stand_in_has_the_classes_of_the_tests(toy, score):
    suite = toy("""
        import enum, pytest, toy
        Colour = enum.Enum("Colour", "RED GREEN")
        @pytest.mark.exercise("is_red", stand_in=lambda colour: colour is Colour.RED)
        def test_is_red(): assert toy.is_red(Colour.RED)
        @pytest.mark.exercise("stops", needs=["is_red"])
        def test_stops(): assert toy.stops(Colour.RED)
        """)
    program = "def is_red(colour): return False\ndef stops(colour): return is_red(colour)"
    assert score(suite, program).score == 1


def test_a_conftests_hooks_see_the_whole_collection(toy, score):
    suite = toy(
        """
        import pytest, random, toy
        DRAWN = random.random()
        @pytest.mark.exercise("first")
        def test_first(pytestconfig): assert toy.f() == pytestconfig.count
        @pytest.mark.exercise("second")
        def test_second(): assert toy.f() == 2 and DRAWN == random.Random(5).random()
        """,
        conftest="""
        import pytest, random
        random.seed(5)
        def pytest_itemcollected(item): item.add_marker(pytest.mark.points(3))
        def pytest_collection_modifyitems(items): {i.name: i for i in items}["test_second"]
        def pytest_collection_finish(session): session.config.count = len(session.items)
        """,
    )
    assert score(suite, "def f(): return 2").score == 6


def test_an_old_import_is_not_kept(toy):
    path = toy("def test_it(): pass", conftest="def kept(): pass").suite
    kept = weakref.ref(collect(path, seed=0).modules.by_name["conftest"].kept)
    collect(path, seed=0)
    gc.collect()
    assert kept() is None
