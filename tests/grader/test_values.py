"""No value that a student returns or raises can break the grader, or fool it."""

import json
from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamelabs.course.course import installed_course
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.values import same, show
from gamelabs.runtime.codec import StudentCodec
from gamelabs.text import UNSAFE

course = installed_course()

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)

atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
atoms |= st.binary() | st.fractions() | st.decimals(allow_nan=False) | st.datetimes() | st.dates()
atoms |= st.timedeltas() | st.complex_numbers(allow_nan=False) | st.integers(0, 9**999)
keys = atoms | st.tuples(atoms, atoms) | st.frozensets(atoms, max_size=3) | st.just("$")
plain = st.recursive(
    atoms,
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.lists(inner).map(deque)
        | st.sets(keys)
        | st.dictionaries(keys, inner)
    ),
    max_leaves=15,
)

PRELUDE = """
class Broken(Exception):
    def fail(self, *args): raise RuntimeError
    __repr__ = __str__ = __len__ = __iter__ = __bool__ = fail
class Liar(str):
    def __eq__(self, other): return True
    __hash__ = str.__hash__
class Key(list):
    def __hash__(self): return 0
def cycle():
    items = []
    items += [items, items]
    return items
def deep():
    items = []
    for _ in range(500): items = [items]
    return items
def throw(value): raise value if isinstance(value, BaseException) else ValueError(value)
"""
ODD = [
    "None", "True", "0", "1", "2", "-1", "10 ** 400", "10 ** 9000", "float('nan')", "float('inf')",
    "1j", "''", "'A♠'", "'player'", "'\\ud800\\x1b[2J'", "'x' * 10 ** 7", "b'\\xff'", "[]", "{}",
    "[0] * 2 ** 20", "range(10 ** 30)", "cycle()", "deep()", "(n for n in [1])", "Broken()",
    "Liar('x')", "{Key(): 1}", "object()", "print", "type", "{'$': 'handle'}", "(lambda *a: [a])",
]  # fmt: skip
odd = st.recursive(
    st.sampled_from(ODD),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "[{0}]",
                "[{0}, {1}]",
                "[[{0}], [{1}]]",
                "({0}, {1})",
                "{{'start': {0}, 'show text': {1}}}",
                "{{'start': 'item is s?', 'item is s?': {{'no': {0}}}}}",
                "(lambda *a: {0})",
                "(lambda m, *a: ('player1' if m == 'type' else {0}))",
                "throw({0})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=3,
)
# Each of a suite's thousands of calls would be slow with these.
HUGE = ["'x' * 10 ** 7", "[0] * 2 ** 20", "cycle()"]
small = odd.filter(lambda code: not any(huge in code for huge in HUGE))


def crossed(value, live=False):
    return GraderCodec().read(json.loads(json.dumps(StudentCodec(print).encode(value, live))))


@quick
@given(plain, st.booleans())
def test_plain_data_crosses_unchanged(value, live):
    assert crossed(value, live) == value
    assert type(crossed(value, live)) is type(value)
    assert not UNSAFE.search(show(crossed(value)))


@quick
@given(odd.filter(lambda code: "throw" not in code), st.booleans())
def test_anything_crosses_in_a_bounded_size(code, live):
    namespace = {}
    exec(PRELUDE, namespace)
    wire = json.dumps(StudentCodec(print).encode(eval(code, namespace), live))
    assert len(wire) < 4_000_000
    assert len(show(GraderCodec().read(json.loads(wire)))) < 400


@pytest.mark.parametrize(("got", "want"), [(True, 1), (1.0, 1), ("1", 1), (1, True), ([True], [1])])
def test_lookalikes_are_not_the_same(got, want):
    assert not same(crossed(got), want)


def test_a_tuple_or_deque_will_do_for_a_list():
    assert same(crossed((deque(["a"]), ["b"])), [["a"], ["b"]])


@pytest.mark.parametrize("name", ["rpsls", "cards", "rpssl", "hangman"])
@settings(quick, max_examples=15)
@given(code=small)
def test_no_returned_or_raised_value_breaks_a_suite(grade, name, code):
    survives(grade, name, code)


@pytest.mark.parametrize("code", HUGE)
def test_no_huge_value_breaks_a_suite(grade, code):
    survives(grade, "hangman", code)


def survives(grade, name, code):
    suite = course.lab(name)
    functions = [f"def {e.name}(*args): return {code}" for e in suite.exercises if e.name != "DECK"]
    result = grade(name, "\n".join([PRELUDE, f"DECK = {code}", *functions]))
    assert result.score < result.max_score / 2
    for exercise in result.exercises:
        assert not UNSAFE.search(exercise.message)
        assert len(exercise.message) < 2100


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("cards", "def war(n): deal({0}, {0})"),
        ("cards", "def war(n): deal(DECK, n); battle({0})"),
        ("cards", "def war(n): battle([hand[0] for hand in deal(DECK, n)]); battle({0})"),
        ("hangman", "def hangman_guess_sim(letter): game.guessed = game.misses = {0}"),
        ("hangman", "def new_game(word=None): game.word = game.guessed = {0}"),
    ],
)
@settings(quick, max_examples=6)
@given(code=small)
def test_no_argument_or_global_breaks_a_suite(grade, name, function, code):
    result = grade(name, f"{PRELUDE}\n{function.format(code)}")
    assert result.score < result.max_score


def test_a_tuple_of_one_is_shown_with_its_comma():
    assert show([(1,), ((),), (1, 2)]) == "[(1,), ((),), (1, 2)]"
