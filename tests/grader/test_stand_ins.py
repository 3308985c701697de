"""What feedback says of the functions and values that were replaced."""

import pytest

from gamelabs.render.feedback import explanation

SUITE = """
    import pytest
    from gamelabs.suite import from_table
    def secret(word):
        if word != "a":
            raise KeyError("the suite's own words")
        return 1
    @pytest.mark.exercise("LIMIT", stand_in=2)
    def test_limit(lab): assert lab.LIMIT == 2
    @pytest.mark.exercise("code", stand_in=secret)
    def test_code(lab): assert lab.code("a") == 1
    @pytest.mark.exercise("half", stand_in=from_table({4: 2}))
    def test_half(lab): assert lab.half(4) == 2
    @pytest.mark.exercise("use", needs=["LIMIT", "code", "half"])
    def test_use(lab): assert lab.use() == 2
    @pytest.mark.exercise("each", needs=["code"])
    def test_each(lab):
        for call in lab.call_each("each", ["a", "b", "c"]):
            call.returns(1)
    @pytest.mark.exercise("scripted")
    def test_scripted(lab):
        lab.stand_in("code", secret)
        assert lab.scripted() == 1
"""
BROKEN = "LIMIT = 0\ndef code(word): return 0\ndef half(n): return 0\n"


@pytest.fixture
def result_of(toy, score):
    def result_of(program, name="use"):
        exercises = score(toy(SUITE), BROKEN + program).exercises
        return next(exercise for exercise in exercises if exercise.name == name)

    return result_of


@pytest.mark.parametrize(
    ("program", "used", "points"),
    [
        ("def use(): return 3", [], 0),
        ("def use(): return half(4)", ["half"], 1),
        ("def use(): return half(4) + code('a')", ["code", "half"], 0),
        ("def use(): return 3 if True else half(4)", [], 0),
        ("def use(): return LIMIT", ["LIMIT"], 1),
        ("def use(LIMIT=3): return LIMIT", [], 0),
        ("def helper(): return LIMIT\ndef use(): return helper()", ["LIMIT"], 1),
        ("def half(n): return LIMIT\ndef use(): return half(4)", ["half"], 1),
        ("TABLE = [half(4)]\ndef use(): return TABLE[0]", ["half"], 1),
        ("print(half(4), LIMIT)\ndef use(): return 3 if True else half(4)", [], 0),
    ],
)
def test_only_what_was_used_is_named(result_of, program, used, points):
    result = result_of(program)
    assert (result.stand_ins, result.score) == (used, points)
    assert ("in place of yours" in explanation(result)) == bool(used)
    assert "stand" not in explanation(result)


def test_the_words_for_one_and_for_several(result_of):
    one, several = map(result_of, ["def use(): return LIMIT", "use = lambda: code('a') - half(4)"])
    assert "with a working version of LIMIT in place of yours" in explanation(one)
    assert "with working versions of code and half in place of yours" in explanation(several)


@pytest.mark.parametrize(
    ("name", "program", "said"),
    [
        ("use", "def use(): return code('b')", 'called code("b"), and code does not accept that'),
        ("use", "def use(): return half(None)", "called half(None), and half does not accept"),
        ("use", "def use(): return half(4, 5)", "called half(4, 5), and half takes 1 argument."),
        ("use", "class C: pass\ndef use(): return code(C())", "called code(<C object>)"),
        ("use", "TABLE = [half(5)]\ndef use(): return TABLE[0]", "called half(5), and half does"),
        (
            "each",
            "def each(word): return code(word)",
            'each("b") raised KeyError, because it called code("b")',
        ),
        (
            "scripted",
            "def scripted(): return code('z')",
            'scripted() called code("z"), and code does',
        ),
        (
            "use",
            "def use():\n try: code('b')\n except KeyError as e: print(e); raise ValueError(e)",
            "code does not accept what it was given",
        ),
    ],
)
def test_an_error_of_a_stand_in_is_told_as_what_was_passed(result_of, name, program, said):
    shown = explanation(result_of(program, name))
    assert said in shown
    assert not any(ours in shown for ours in ("own words", "no answer", "positional", "test_toy"))


def test_student_code_may_catch_it_and_its_own_errors_stay_its_own(result_of):
    catches = "def use():\n try: code('b')\n except KeyError: return {}"
    assert result_of(catches.format(2)).status == "passed"
    assert "raised KeyError: 'b'" in result_of(catches.format("{}['b']")).message


DIAGNOSES = """
    from gamelabs.suite import Mistake, Suite
    suite = Suite("Toy")
    first = suite.exercise("first", hints=["Look."])
    second = suite.exercise("second", hints=["Look."])
    @first.check()
    def test_first(lab): assert lab.first([]) == 0
    @second.check()
    def test_second(lab): lab.call("second").returns(0, Mistake("on the spot", "Look."))
    @first.mistake("about the error")
    def about_it(call):
        "Look."
        return call.raised(AttributeError)
    @first.mistake("forgets the empty list")
    def whatever_happened(call):
        "Look."
        return call.args[0] == []
"""


@pytest.mark.parametrize(
    ("value", "due"),
    [
        ("1", ["forgets the empty list", "on the spot"]),
        ("[][0]", ["forgets the empty list", "on the spot"]),
        ("[].size", ["about the error"]),
        ("zero", []),
        ("'a' + 1", []),
    ],
)
def test_a_suite_does_not_speak_over_a_slip_of_the_language(toy, score, value, due):
    program = f"def first(items): return {value}\ndef second(): return {value}"
    found = [exercise.diagnosis for exercise in score(toy(DIAGNOSES), program).exercises]
    ours = ("about the error", "forgets the empty list", "on the spot")
    assert [name for name in found if name in ours] == due
