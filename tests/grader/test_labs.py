"""The four labs keep their contract."""

import importlib.util
import inspect
import math
import random
import re
from collections import deque
from fractions import Fraction
from functools import cache

import pytest

from gamelabs.course import folders
from gamelabs.course.contents import package_files
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.explain import mistakes
from gamelabs.publish.drift import drift
from gamelabs.publish.labelled import read_programs
from gamelabs.publish.verify import solution_problems, stub_problems
from gamelabs.pytest_adapter import assemble
from gamelabs.pytest_adapter.collect import collect
from gamelabs.remote import callbacks
from gamelabs.suite import draws

course = installed_course()

READ_THE_KEYBOARD = ("read_shape", "play_round", "main")  # They show a conversation instead.
POINTS = {
    "rpsls": {"name_to_number": 4, "number_to_name": 4, "computer_choice": 4, "rpsls": 8},
    "cards": {
        "DECK": 3,
        "index_of": 2,
        "card_lt": 5,
        "shuffle": 6,
        "deal": 5,
        "battle": 3,
        "war": 6,
    },
    "rpssl": {
        "menu_flowchart": 4,
        "needed_syntax": 2,
        "beats": 3,
        "agent_choice": 1,
        "read_shape": 3,
        "play_round": 4,
        "main": 3,
    },
    "hangman": {"player1_maker": 12, "player2_maker": 12, "hangman_guess_sim": 6},
}


def module(folder, name):
    spec = importlib.util.spec_from_file_location(name, folders.ROOT / folder / f"{name}.py")
    loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def test_exercises_points_and_order():
    suites = course.labs(list(POINTS))
    found = [(suite.name, [(e.name, e.points) for e in suite.exercises]) for suite in suites]
    assert found == [(name, list(points.items())) for name, points in POINTS.items()]
    assert all(len(e.hints) in (2, 3) for suite in suites for e in suite.exercises)


@pytest.mark.parametrize("name", POINTS)
def test_stub_and_solution_agree(name):
    suite = course.lab(name)
    texts = [read_work(folders.ROOT / folder / f"{name}.py") for folder in ("labs", "solutions")]
    assert drift(suite, texts[1]) == ""
    stub, solution = module("labs", name), module("solutions", name)
    for exercise in POINTS[name].keys() - {"DECK"}:
        ours, theirs = getattr(stub, exercise), getattr(solution, exercise)
        assert inspect.signature(ours) == inspect.signature(theirs)
        assert theirs.__doc__.startswith(ours.__doc__)  # It may have further examples.
        assert (">>>" in ours.__doc__) != (exercise in READ_THE_KEYBOARD)


@pytest.mark.parametrize("name", POINTS)
def test_the_stub_scores_nothing_and_the_solution_everything(launcher, name):
    suite = course.lab(name)
    assert stub_problems(course, suite, launcher) + solution_problems(course, suite, launcher) == []
    assert suite.given.keys() <= suite.stub.definitions.keys()


@pytest.mark.parametrize("name", POINTS)
def test_every_mistake_of_a_lab_has_a_program(name):
    suite = course.lab(name)
    shown = {program.labels.get("diagnosis") for program in read_programs(folders.ROOT, name)}
    assert {mistake.name for mistake in assemble.declared_mistakes(suite)} - shown == set()


def test_the_grader_names_no_game():
    for name, data in package_files(course, course.labs()).items():
        if "/data/" not in name:
            assert not re.search(r"rpsls|rpssl|hangman|card_lt|DECK", data.decode()), name


def test_every_general_mistake_has_a_program():
    programs = [p for name in POINTS for p in read_programs(folders.ROOT, name)]
    shown = [program.labels.get("diagnosis") for program in programs]
    known = [*vars(mistakes).values(), *vars(draws).values(), *vars(callbacks).values()]
    assert [m.name for m in known if isinstance(m, mistakes.Mistake) and m.name not in shown] == []
    assert shown.count(None) >= 40
    assert len(shown) - shown.count(None) >= 80


def test_the_sentences():
    lab = module("solutions", "rpsls")
    lab.computer_choice = iter([4, 4, 1]).__next__
    assert [lab.rpsls(name) for name in ("scissors", "paper", "rock")] == [
        "Human went scissors! Computer went lizard! Human wins!",
        "Human went paper! Computer went lizard! Computer wins!",
        "Both players went rock! Tie game!",
    ]


def test_the_console_transcript(capsys):
    lab = module("solutions", "rpssl")
    typed = iter(["s", "90", "0", "0", "12", "1", "1", "1", "1", "1"])
    lab.input = lambda prompt: (print(prompt + (entry := next(typed))), entry)[1]
    lab.agent_choice = iter([2, 2, 0, 0, 0, 0, 0]).__next__
    lab.main()
    ask = "\nSelect a shape:\n0🪨  || 1🦎  || 2✂️  || 3🗒️  || 4🖖 : "
    printed = capsys.readouterr().out
    assert printed.startswith(
        "Welcome to 🪨  ✂️  🗒️  🖖  🦎 !\n(s) Single player\n(e) Exit\nSelect an item: s\n"
        f"Starting game 🎉\n{ask}90\n❌ Shape key 9 does not exist. Try again.\n"
        f"{ask}0\nAgent: 2\n👫:🤖  1:0\n"
    )
    assert "❌ Shape key 12 does not exist. Try again." in printed
    assert printed.endswith(f"{ask}1\nAgent: 0\n👫:🤖  2:5\n🤖 Agent won!\n")


def test_the_simulation_agrees_with_the_exact_odds(capsys):
    @cache
    def odds(hidden, lives):
        if not hidden or not lives:
            return Fraction(not hidden)
        hit = Fraction(hidden, 26)
        return hit * odds(hidden - 1, lives) + (1 - hit) * odds(hidden, lives - 1)

    lab, games = module("solutions", "hangman"), 60_000
    exact = float(sum(odds(len(set(word)), 6) for word in lab.WORDS) / len(lab.WORDS))
    random.seed(1)
    lab.sim(games)
    pattern = r"Player1 won (\d+\.\d)% of the games\. Player2 won (\d+\.\d)% of the games\.\n"
    first, second = map(float, re.fullmatch(pattern, capsys.readouterr().out).groups())
    margin = 500 * math.sqrt(exact * (1 - exact) / games) + 0.05
    assert second == pytest.approx(100 * exact, abs=margin)
    assert first + second == pytest.approx(100, abs=0.11)


def test_the_deals_of_war_end_quickly_in_every_fair_order():
    suite = vars(collect(course.lab("cards").suite, seed=0).module)
    place, chance = suite["PLACE"].get, random.Random(0)

    def tricks(hands, pick_up):
        hands = [deque(hand) for hand in hands]
        for count in range(1000):
            playing = [hand for hand in hands if hand]
            if len(playing) == 1:
                return count
            trick = [hand.popleft() for hand in playing]
            best = min(trick, key=place)
            playing[trick.index(best)].extend(pick_up(trick, best))
        return math.inf

    fair = [
        lambda trick, best: sorted(trick, key=place),
        lambda trick, best: sorted(trick, key=place, reverse=True),
        lambda trick, best: sorted(trick, key=best.__ne__),
        lambda trick, best: sorted(trick, key=best.__eq__),
        *[lambda trick, best: chance.sample(trick, len(trick))] * 100,
    ]
    circling = [hand.split() for hand in suite["CIRCLING"]]
    quick = [suite["favouring"](*table) for table in [(0, 2), (1, 2), *suite["TABLES"]]]
    for hands in [*quick, circling, circling[::-1]]:
        assert sorted(card for hand in hands for card in hand) == sorted(suite["CARDS"])
        assert max(map(len, hands)) - min(map(len, hands)) <= 1
        assert max(tricks(hands, pick_up) for pick_up in fair) < 500
    assert tricks(circling, lambda trick, best: trick) == math.inf
    assert max(tricks(hands, lambda trick, best: trick) for hands in quick) < 50
