"""A file is graded as written. Help can only raise its score, and no exercise spoils another."""

import ast

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gamelabs.course.course import installed_course
from gamelabs.engine import grade_lab

course = installed_course()

RIGHT = """
        import random
        names = ["rock", "spock", "paper", "lizard", "scissors"]
        names = dict(enumerate(names, 1))
        def name_to_number(word):
            order = [*names.values()]
            return order.index(word) + 1
        def number_to_name(key):
            return names.get(key) or int("no")
        def computer_choice():
            drawn = random.choice(list(names))
            return drawn
        def rpsls(word):
            drawn = computer_choice()
            step, other = (drawn - name_to_number(word)) % 5, number_to_name(drawn)
            if not step:
                return f"Both players went {word}! Tie game!"
            side = "Human" if step > 2 else "Computer"
            return f"Human went {word}! Computer went {other}! {side} wins!"
"""
TOP_LEVEL = [
    "print(names)",
    "print(rpsls('rock'))",
    "word = number_to_name(2)",
    "drawn = computer_choice()",
    "names = dict(names)",
    "for key in names: print(key)",
    "for order in range(2): side = order",
    "assert name_to_number('rock') == 2",
    "other = input('Yours? ')",
    "max = min = 0",
    "random.seed(1)",
    "rpsls = staticmethod(rpsls).__func__",
]
LOCALS = ["word", "order", "key", "drawn", "step", "other", "side"]
NEW_NAMES = ["names", "random", "list", "rpsls", "number_to_name", "print", "id", "fresh"]


def lost(result):
    return [exercise.name for exercise in result.exercises if exercise.status != "passed"]


@st.composite
def harmless_changes(draw):
    body = ast.parse(f"if 1:{RIGHT}").body[0].body
    head, functions = body[:3], draw(st.permutations(body[3:]))
    for function in functions:
        nodes = [n for n in ast.walk(function) if isinstance(n, ast.Name | ast.arg)]
        field = {node: "id" if isinstance(node, ast.Name) else "arg" for node in nodes}
        for old in LOCALS:
            new = draw(st.sampled_from(NEW_NAMES))
            if draw(st.booleans()) and new not in {getattr(n, field[n]) for n in nodes}:
                for node in [n for n in nodes if getattr(n, field[n]) == old]:
                    setattr(node, field[node], new)
        if draw(st.booleans()) and "print" not in {getattr(n, field[n]) for n in nodes}:
            function.body.insert(0, ast.parse("print('here')").body[0])
    rest = [*map(ast.unparse, functions)]
    for line in draw(st.lists(st.sampled_from(TOP_LEVEL), max_size=6)):
        rest.insert(draw(st.integers(0, len(rest))), line)
    return "\n".join([*map(ast.unparse, head), *rest])


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=HealthCheck,
)
@given(harmless_changes())
def test_harmless_changes_never_cost_a_point(launcher, text):
    suite = course.lab("rpsls")
    assert grade_lab(suite, text, "rpsls.py", launcher=launcher).score == 20


@pytest.fixture
def deck(launcher, submission):
    """Grade only DECK, with this code after its definition or at the end of the file."""
    suite = course.lab("cards")

    def deck(code, last=False):
        parts = [
            "DECK = [v + s for v in VALUES for s in SUITS]",
            "def shuffle(c): return c.clear()",
        ]
        parts.insert(2 if last else 1, code)
        result = grade_lab(suite, "\n".join(parts), "cards.py", launcher=launcher)
        return result.exercises[0].score, " ".join(result.notes)

    return deck


def test_a_print_while_building_is_no_leftover(deck):
    code = "DECK = [[c] for c in DECK]\nfor n in range(52):\n    DECK[n] = DECK[n][0]\n    print(n)"
    points, notes = deck(code)
    assert points == 3
    assert "Take the print() out" in notes
    assert "Delete it" not in notes


@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("print(DECK.pop())", False),
        ("top = DECK.pop()", False),
        ("DECK.pop()", True),
        ("hand = DECK\nhand.pop()\nprint(hand)", True),
        ("def show(cards):\n    while cards: print(cards.pop())\nshow(DECK)", True),
        ("def more(): DECK.append(1)\nprint(more())", False),
        ("def deal(c): pass\nDECK = DECK[:6]\ndeal(DECK)", False),
        ("while DECK:\n    card = DECK.pop()\n    print(card)", False),
        ("DECK = DECK[:5]\nprint(DECK)", True),
        ("shuffle(DECK)", True),
        ("DECK = shuffle(DECK)", True),
        ("def demo(): shuffle(DECK)\ndemo()", True),
    ],
)
def test_trying_things_out_does_not_use_up_an_exercise(deck, code, last):
    points, notes = deck(code, last)
    assert points == 3
    assert "left out for grading" in notes


@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("DECK.pop()", False),
        ("DECK.append('joker')", True),
        ("DECK = DECK[1:]", True),
        ("for card in DECK[:2]:\n    DECK.append(card)\n    print(card)", False),
    ],
)
def test_a_wrong_value_gets_no_help(deck, code, last):
    assert deck(code, last)[0] == 0


@pytest.mark.parametrize(
    "slip",
    [
        "from random import *",
        "import random as r\nr.randint = r.randint(1, 5)",
        "del random",
        "from random import random as computer_choice",
    ],
)
def test_a_library_that_is_spoilt_at_the_top_level(grade, slip):
    result = grade("rpsls", slip)
    assert result.score == 20
    assert "left out for grading" in result.notes[0]


def test_nor_does_a_deliberate_change_to_a_table_or_a_class(toy, score):
    suite = toy("import toy\ndef test_size(): assert toy.Box().size() == 1")
    right = "SIZES = [1]\nclass Box:\n    def size(self): return SIZES[0]\n"
    for change in ("SIZES[0] = 2", "SIZES = [2]\nOTHER = len(SIZES)", "Box.size = lambda self: 2"):
        assert score(suite, right + change).score == 0


def test_a_table_is_built_again_with_the_stand_in(grade):
    code = """
        def index_of(item, items):
            while items[0] != item: pass
            return 0
        PLACE = {v + s: (index_of(v, VALUES), index_of(s, SUITS)) for v in VALUES for s in SUITS}
        def card_lt(a, b):
            return PLACE[a] > PLACE[b]
    """
    result = grade("cards", code)
    assert (lost(result), result.doubts) == (["index_of"], [])


TWO_EXERCISES = """
    import pytest
    @pytest.mark.exercise("first")
    def test_first(lab): assert lab.first() is None
    @pytest.mark.exercise("second")
    def test_second(lab): assert lab.second() == 2
"""


@pytest.mark.parametrize(
    ("spoil", "use"),
    [
        ("global TWO; TWO = 3", "TWO"),
        ("math.floor = 3", "math.floor(2.5)"),
        ("globals()['TWO'] = 3", "TWO"),
        ("setattr(second, 'two', 3)", "getattr(second, 'two', 2)"),
        ("second.__dict__['two'] = 3", "second.__dict__.get('two', 2)"),
        ("del math.floor", "math.floor(2.5)"),
        ("random.choice = None", "random.choice([2])"),
        ("import os; os.path.basename = 0", "int(__import__('os').path.basename('a/2'))"),
    ],
)
def test_no_state_lasts_into_another_exercise(toy, score, any_launcher, spoil, use):
    program = f"import math, random\nTWO = 2\ndef first(): {spoil}\ndef second(): return {use}"
    assert score(toy(TWO_EXERCISES), program, any_launcher).score == 2


@pytest.mark.parametrize(
    ("spoil", "use"),
    [
        (
            "import decimal; decimal.getcontext().prec = 2",
            "30 - __import__('decimal').getcontext().prec",
        ),
        ("open('seen', 'w').close()", "2 + len(__import__('os').listdir())"),
    ],
)
def test_nor_does_state_outside_names(toy, score, spoil, use):
    program = f"def first(): {spoil}\ndef second(): return {use}"
    assert score(toy(TWO_EXERCISES), program).score == 2


def test_a_change_to_a_module_holds_for_the_file_that_made_it(toy, score, any_launcher):
    program = "import math\nmath.two = 2\ndef first(): pass\ndef second(): return math.two"
    assert score(toy(TWO_EXERCISES), program, any_launcher).score == 2


def test_what_a_test_sets_is_gone_in_the_next(toy, score):
    suite = toy("""
        def test_sets(lab):
            lab.set("LIMIT", 1)
            assert lab.limit() == 1
        def test_reads(lab): assert lab.limit() == 9
    """)
    assert score(suite, "LIMIT = 9\ndef limit(): return LIMIT").score == 2


@pytest.mark.parametrize(
    "draw",
    ["random.Random().random()", "random.seed() or random.random()", "secrets.randbelow(10**9)"],
)
def test_all_chance_follows_the_seed(grade, draw):
    code = f"import secrets\ndef computer_choice(): return {draw}"
    assert len({grade("rpsls", code, seed=seed).exercises[2].message for seed in (1, 2, 1)}) == 2
    fair = f"import secrets\ndef computer_choice(): return int(({draw}) * 5 ** 9 // 5 ** 8 % 5) + 1"
    assert grade("rpsls", fair.replace("10**9)", "5) / 5")).score == 20
