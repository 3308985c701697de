"""The four suites give nothing away, catch fitted code on any seed, and let slow code pass."""

import ast
import math
import random
import sys
from dataclasses import replace

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.publish.labelled import read_programs
from gamelabs.pytest_adapter.collect import collect
from gamelabs.suite import any_of, any_order, first_that, from_table, tail_chance
from gamelabs.wire.messages import CallRequest

course = installed_course()

LABS = ["rpsls", "cards", "rpssl", "hangman"]

# ---- Pasting ----


def pastes(text, names):
    """For each function in a suite's text, a file with it under each name, and all it may need."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if not isinstance(node, ast.Lambda | ast.FunctionDef):
            continue
        if {"lab", "call", "referee"} & {parameter.arg for parameter in node.args.args}:
            continue  # It works on the grader's own objects.
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        lines = "\n".join(map(ast.unparse, body)).replace("\n", "\n    ")
        pasted = [f"def {name}({ast.unparse(node.args)}):\n    {lines}" for name in names]
        yield lines, "\n".join([*needs(tree, node), *pasted])


def needs(tree, function):
    """The standard library's imports, and the tables and helpers that the function leads to."""
    defined = {node: defined_by(node) for node in tree.body}
    wanted, taken = [function], set()
    for node in wanted:
        used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
        found = {each for each, name in defined.items() if name in used} - taken
        taken |= found
        wanted += found
    return [ast.unparse(node) for node in tree.body if node in taken or is_library_import(node)]


def defined_by(node):
    if isinstance(node, ast.Assign | ast.AugAssign):
        return ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    return node.name if isinstance(node, ast.FunctionDef | ast.ClassDef) else None


def is_library_import(node):
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return False
    return ast.unparse(node).split()[1].partition(".")[0] in sys.stdlib_module_names


def earned_by_pasting(suite, text, launcher):
    names = [exercise.name for exercise in suite.exercises if not exercise.name.isupper()]
    return [
        (exercise.name, pasted)
        for pasted, file in pastes(text, names)
        for exercise in grade_lab(suite, file, "lab.py", launcher=launcher, quick=True).exercises
        if exercise.score
    ]


@pytest.mark.parametrize("name", LABS)
def test_no_function_of_a_suite_earns_a_point(launcher, name):
    suite = course.lab(name)
    text = read_work(suite.suite.path) + read_work(
        suite.suite.path.with_name(f"diagnose_{name}.py")
    )
    assert earned_by_pasting(suite, text, launcher) == []


def test_a_function_that_can_be_pasted_would_be_found(launcher):
    suite = course.lab("rpsls")
    text = read_work(suite.suite.path) + "def named(number):\n    return NAMES[number]\n"
    text += "print(lambda: random.choice(list(NAMES)))"
    found = [name for name, _ in earned_by_pasting(suite, text, launcher)]
    assert found == ["number_to_name", "computer_choice"]


def test_stand_ins_from_tables_and_properties():
    add = from_table({(1, 2): 3})
    find = first_that(lambda position, item, items: items[position] == item, among=range(9))
    assert (add(1, 2), from_table({"a": 1})("a"), find("b", "abb")) == (3, 1, 1)
    for stand_in, args in ((add, (2, 1)), (find, ("c", "abb"))):
        with pytest.raises(ValueError, match="no answer for"):
            stand_in(*args)
    random.seed(0)
    assert {any_of("ab")() for _ in range(50)} == {"a", "b"}
    assert {"".join(any_order()("ab")) for _ in range(50)} == {"ab", "ba"}


def test_a_table_stands_in_for_a_function_with_an_optional_parameter(grade):
    broken = "def name_to_number(name, strict=True): return None"
    assert grade("rpsls", broken).score == 16


# ---- Fitted code ----


@pytest.mark.parametrize("name", LABS)
def test_fitted_programs_lose_on_another_seed_too(grade, name):
    programs = [p for p in read_programs(folders.ROOT, name) if "fitted" in p.path.name]
    assert programs
    for seed, program in enumerate(programs, start=1):
        result = grade(name, program.text, seed=seed)
        assert program.mismatches(result, course.lab(name)) == [], program.path


def test_any_table_that_war_may_draw_is_a_fair_deal_and_soon_won():
    suite = vars(collect(course.lab("cards").suite, seed=0).module)
    place, chance = suite["PLACE"].get, random.Random(0)
    for n in range(2, 53):
        for seat in range(n):
            hands = suite["favouring"](seat, n)
            assert sorted(card for hand in hands for card in hand) == sorted(suite["CARDS"])
            assert max(map(len, hands)) - min(map(len, hands)) <= 1
            for _ in range(50):
                playing = [hand for hand in hands if hand]
                if len(playing) == 1:
                    break
                trick = [hand.pop(0) for hand in playing]
                playing[trick.index(min(trick, key=place))] += chance.sample(trick, len(trick))
            assert len(hands[seat]) == 52, (seat, n)


DIE = """
    from gamelabs.suite import expect_fair_draws
    def test_fair(lab): expect_fair_draws(lab, "roll", range(1, {sides} + 1))
"""


@pytest.mark.parametrize(("sides", "period"), [(2, 2000), (6, 600), (20, 2900)])
def test_a_cycle_with_the_right_rates_is_no_chance(toy, score, sides, period):
    program = f"""
        import itertools, random
        SIDES = [*range(1, {sides} + 1)] * ({period} // {sides})
        random.Random(1).shuffle(SIDES)
        roll = itertools.cycle(SIDES).__next__
    """
    (exercise,) = score(toy(DIE.format(sides=sides)), program).exercises
    assert f"every {period:,} calls" in exercise.message


@pytest.mark.parametrize("sides", [2, 20])
def test_every_right_way_of_drawing_passes(toy, score, sides):
    suite = toy(DIE.format(sides=sides))
    for draw in (
        "random.choice(SIDES)",
        "random.sample(SIDES, 1)[0]",
        "secrets.choice(SIDES)",
        "random.SystemRandom().choice(SIDES)",
        "OWN.choice(SIDES)",
    ):
        head = f"import random, secrets\nSIDES, OWN = range(1, {sides} + 1), random.Random(7)"
        assert score(suite, f"{head}\ndef roll(): return {draw}").score == 1, draw


@pytest.mark.parametrize("count", [0, 10, 30, 50, 70, 110, 250])
def test_the_bound_is_never_below_the_exact_chance(count):
    side = range(count + 1) if count <= 50 else range(count, 251)
    exact = sum(math.comb(250, n) * 0.2**n * 0.8 ** (250 - n) for n in side)
    assert exact * 0.999 <= tail_chance(count, 250, 0.2) <= exact * 50


# ---- Slow code ----


@pytest.fixture
def slow(watched):
    """A launcher in which each call on copies is charged all the time that a call may take."""

    def meddle(request, send):
        is_call = isinstance(request, CallRequest) and request.operation in ("invoke", "__call__")
        if not is_call or request.is_live:
            return send(request)
        reply = send(replace(request, count=1, rows=request.rows[:1]))
        reply.cpu = 1.0
        return reply

    watched.meddle = meddle
    return watched


@pytest.mark.parametrize("name", LABS)
def test_the_slowest_right_program_gets_full_marks(grade, slow, name):
    result = grade(name, limits={"check_seconds": 250}, launcher=slow)
    assert [exercise.message for exercise in result.exercises if exercise.message] == []
    assert result.score == result.max_score
    assert "is so slow" in result.doubts[0]


@pytest.mark.parametrize(
    ("name", "program"),
    [("cards", "wrong_never_the_same"), ("cards", "wrong_ten_swaps"), ("rpsls", "wrong_randrange")],
)
def test_a_slow_wrong_program_still_loses(grade, slow, name, program):
    (wrong,) = [p for p in read_programs(folders.ROOT, name) if p.path.stem == program]
    assert wrong.mismatches(grade(name, wrong.text, launcher=slow)) == []


def test_a_batch_of_slow_calls_stops_once_it_has_enough(toy, score):
    suite = toy("def test_a(lab): assert 20 <= len([*lab.repeat(500, 'work', enough=20)]) < 500")
    program = """
        import time
        def work():
            due = time.process_time() + 0.005
            while time.process_time() < due: pass
    """
    result = score(suite, program, sample_seconds=0.01)
    assert result.score == 1
    assert result.doubts == ["work is so slow that a check made only some of its calls."]


def test_too_few_draws_to_show_every_choice_fail_nobody(toy, score, slow):
    late = "import random\nLATE = iter(random.choices(range(1, 20), k=300))\nroll = LATE.__next__"
    assert score(toy(DIE.format(sides=20)), late, launcher=slow).score == 1


def test_a_call_is_not_charged_for_being_watched(toy, score):
    suite = toy("def test_a(lab): lab.call('work', watch=['random.sample']).finishes()")
    program = """
        import sys
        def work():
            while sys.getprofile(): pass
    """
    assert score(suite, program).score == 1
