"""`gamelabs examples`: whether a student's own examples are valid, and how thorough they are."""

import json
import random
from importlib import import_module
from itertools import product

import pytest

from gamelabs.cli import main
from gamelabs.course.course import installed_course
from gamelabs.course.folders import ROOT
from gamelabs.publish.wrong_versions import version_problems
from gamelabs.pytest_adapter.collect import collect
from gamelabs.student_examples import judge_lab
from gamelabs.suite.student_tests.versions import versions_of

LABS = {
    "name_to_number": "rpsls",
    "number_to_name": "rpsls",
    "index_of": "cards",
    "card_lt": "cards",
    "battle": "cards",
    "beats": "rpssl",
    "shuffle": "cards",
}
RAISES = "Traceback (most recent call last):\nValueError: in my own words"
NOT_ASKED = "That is not what the lab asks."


def file_with(name, examples, code="raise NotImplementedError"):
    """A file with one function, whose first example is on line 3."""
    body = "".join(f"    {line}\n" for line in ['"""', *examples.split("\n"), '"""', code])
    return f"def {name}(*args):\n{body}"


@pytest.fixture
def judged(launcher):
    def judged(name, examples, more="", **options):
        spec, text = installed_course().lab(LABS[name]), file_with(name, examples, **options) + more
        report = judge_lab(spec, text, "lab.py", launcher=launcher)
        return next(each for each in report.exercises if each.name == name)

    return judged


def caught(verdict):
    return [each.name for each in verdict.wrong_versions if each.caught]


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("card_lt", '>>> card_lt("2♠", "A♣")\nTrue'),
        ("card_lt", '>>> card_lt("2♠", "A♣")\nTrue  '),
        ("card_lt", '>>> card_lt(b="2♠", a="A♣")\nFalse'),
        ("card_lt", '>>> print(card_lt("2♠", "A♣"))\nTrue'),
        ("card_lt", '>>> assert card_lt("2♠", "A♣")'),
        ("card_lt", '>>> all(card_lt(v + "♣", v + "♠") for v in VALUES)\nTrue'),
        ("card_lt", '>>> from cards import card_lt\n>>> card_lt("2♠", "A♣")\nTrue'),
        ("battle", '>>> hand = ["2♠", "A♣"]\n>>> hand[battle(hand)]\n\'A♣\''),
        ("name_to_number", f'>>> name_to_number("x")\n{RAISES}'),
        ("name_to_number", ">>> name_to_number(number_to_name(4))\n4"),
    ],
)
def test_a_true_example_is_valid_whatever_the_code_does(judged, name, examples):
    verdict = judged(name, examples, code="while True: pass")
    assert {each.valid for each in verdict.examples} == {True}
    assert caught(verdict)


@pytest.mark.parametrize(
    ("name", "examples", "said"),
    [
        (
            "card_lt",
            '>>> card_lt("A♠", "2♠")\nTrue',
            f'Line 3 expects `card_lt("A♠", "2♠")` to be True. {NOT_ASKED}',
        ),
        ("card_lt", '>>> card_lt("2♠", "A♠")\n1', f"to be 1. {NOT_ASKED}"),
        ("card_lt", f'>>> card_lt("2♠", "A♠")\n{RAISES}', f"to raise ValueError. {NOT_ASKED}"),
        ("number_to_name", ">>> number_to_name(0)\n'rock'", f"to be 'rock'. {NOT_ASKED}"),
        ("number_to_name", ">>> number_to_name(2)\n'Spock'", f"to be 'Spock'. {NOT_ASKED}"),
        ("number_to_name", ">>> number_to_name(0)", "expects no error"),
        # The student has understood the task, and must not be told otherwise.
        ("number_to_name", '>>> number_to_name(2)\n"spock"', "as Python shows it: `'spock'`"),
        ("number_to_name", ">>> number_to_name(2)\nspock", "as Python shows it: `'spock'`"),
        ("card_lt", '>>> card_lt("2♠", "A♠")\n"True"', "as Python shows it: `True`"),
        ("card_lt", '>>> card_lt("2♠", "A♠") -> True', "belongs on the next line"),
        ("card_lt", '>>> card_lt("2♠", "A♠")\ntrue', "as Python shows it: `True`"),
        ("card_lt", '>>> card_lt("2♠", "A♠")\n    True', "in the same column"),
        ("card_lt", '  >>> card_lt("2♠", "A♠")\nTrue', "in the same column"),
        ("card_lt", '>>> card_lt("2♠", "A♠")\nTrue\nAces are high.', "an empty line must come"),
        ("card_lt", '>>> card_lt("2♠", "A♠")', "does not say what"),
        ("card_lt", '>>>card_lt("2♠", "A♠")\nTrue', "three > signs and a space"),
        ("card_lt", '>> card_lt("2♠", "A♠")\nTrue', "three > signs and a space"),
        ("card_lt", '>>> card_lt("2♠", "A♠"\nTrue', "Python cannot read this example"),
        ("card_lt", '>>> card_lt("2♠")\nTrue', "do not fit card_lt(a, b)"),
        ("name_to_number", ">>> name_to_number(rock)\n1", "name 'rock' is not defined"),
        ("name_to_number", '>>> name_to_number("x")\nValueError', "To expect an error, write"),
        ("card_lt", ">>> while True: pass", "ran past the time limit"),
        ("card_lt", ">>> __import__('os')._exit(0)", "ended the whole program"),
    ],
)
def test_a_false_example_is_explained_and_catches_nothing(judged, name, examples, said):
    verdict = judged(name, examples)
    [example] = verdict.examples
    assert (example.valid, example.line, caught(verdict)) == (False, 3, [])
    assert said in example.message


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("index_of", '>>> index_of("x", ["a"])\n-1'),
        ("index_of", f'>>> index_of("x", ["a"])\n{RAISES}'),
        ("name_to_number", '>>> name_to_number("Rock")\n1'),
        ("name_to_number", f'>>> name_to_number("Rock")\n{RAISES}'),
        ("number_to_name", f">>> number_to_name(2.5)\n{RAISES}"),
        ("card_lt", '>>> card_lt("1♠", "2♠")\nTrue'),
        ("battle", '>>> battle(["A♠", "A♠"])\n1'),
        ("battle", ">>> battle([])\n0"),
        ("battle", ">>> battle(DECK)\n0"),
        ("battle", '>>> hand = shuffle(["A♠", "2♠"])\n>>> battle(hand)\n1'),
        ("battle", ">>> n = battle([])\n>>> n\n0"),
        ("card_lt", '>>> card_lt("2" + random.choice(SUITS), "2♥")\nTrue'),
        ("card_lt", ">>> my_value(\"10♥\")\n'10'"),
        ("shuffle", ">>> shuffle([\"A♠\"])\n['A♠']"),
    ],
)
def test_we_cannot_tell_where_the_lab_has_no_one_answer(judged, name, examples):
    verdict = judged(name, examples, more="def my_value(card):\n    return card[0]\n")
    assert ({each.valid for each in verdict.examples}, caught(verdict)) == ({None}, [])


def test_a_badly_typed_example_hides_no_other(judged):
    examples = 'Split at "\\n".\n>>>beats(0, 1)\nTrue\n>>> beats(1, 1)\nFalse'
    verdict = judged("beats", examples)
    assert [(each.line, each.valid) for each in verdict.examples] == [(4, False), (6, True)]
    assert caught(verdict) == ["lets a shape beat itself"]


def test_a_syntax_error_in_the_code_does_not_cost_its_examples(judged):
    verdict = judged("beats", ">>> beats(1, 1)\nFalse", code="return a ==")
    assert caught(verdict) == ["lets a shape beat itself"]


def test_an_example_that_fails_from_its_second_run_on_catches_nothing(judged):
    counting = ">>> import sys\n>>> sys.runs = getattr(sys, 'runs', 0) + 1\n>>> sys.runs\n1"
    assert caught(judged("beats", counting)) == []


def test_an_example_can_see_that_an_argument_was_changed(judged):
    examples = ">>> hand = [\"2♠\", \"A♣\"]\n>>> position = battle(hand)\n>>> hand\n['2♠', 'A♣']"
    assert caught(judged("battle", examples)) == ["changes its argument"]


def outcome(function, args):
    try:
        return function(*args)
    except ValueError:
        return ValueError


def test_the_right_versions_agree_with_the_solutions(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    deck, chance = import_module("solutions.cards").DECK, random.Random(0)
    hands = [chance.sample(deck, chance.randint(1, 9)) for _ in range(200)]
    inputs = {
        "name_to_number": product(["rock", "spock", "paper", "lizard", "scissors", "", "roc"]),
        "number_to_name": product(range(-7, 9)),
        "index_of": [(hand[-1], hand * 2) for hand in hands],
        "card_lt": product(deck, deck),
        "battle": product(hands),
        "beats": product(range(5), range(5)),
    }
    for spec in installed_course().labs():
        solution = import_module(f"solutions.{spec.name}")
        with collect(spec.suite, 0, only=[]).modules.importable():
            for name, versions in versions_of(spec).items():
                for args in inputs.pop(name):
                    assert outcome(versions.right, args) == outcome(getattr(solution, name), args)
    assert inputs == {}


def test_the_command_gives_json_and_words(tmp_path, capsys):
    examples = '>>> card_lt("A♠", "2♠")\nTrue\n>>> card_lt("2♠", "2♠")\nFalse'
    (tmp_path / "cards.py").write_text(file_with("card_lt", examples), encoding="utf-8")
    command = ["examples", "cards", "--path", str(tmp_path)]

    assert main([*command, "--json"]) == 1
    exercises = {each["name"]: each for each in json.loads(capsys.readouterr().out)["exercises"]}
    assert [*exercises] == ["DECK", "index_of", "card_lt", "shuffle", "deal", "battle", "war"]
    found = [
        (each["source"], each["line"], each["valid"]) for each in exercises["card_lt"]["examples"]
    ]
    assert found == [('card_lt("A♠", "2♠")', 3, False), ('card_lt("2♠", "2♠")', 5, True)]
    versions = exercises["card_lt"]["wrong_versions"]
    assert [each["name"] for each in versions if each["caught"]] == ["puts a card below itself"]

    assert main(command) == 1
    said = capsys.readouterr().out
    assert "Valid examples: 1 of 2. Your examples catch 1 of 6 wrong versions." in said
    assert "We cannot judge examples of DECK, shuffle, deal, war." in said


@pytest.mark.parametrize("lab", ["rpsls", "cards", "rpssl"])
def test_the_solutions_examples_are_thorough_and_the_stubs_are_not(lab, capsys, launcher):
    assert main(["examples", lab, "--path", str(ROOT / "solutions")]) == 0
    assert "valid and thorough" in capsys.readouterr().out
    solution = (ROOT / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
    assert [*version_problems(installed_course().lab(lab), solution, {}, launcher)] == []
