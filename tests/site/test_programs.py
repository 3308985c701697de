"""Run and Play: a student's program on a screen, in a real browser."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def stub(lab):
    return (ROOT / "labs" / f"{lab}.py").read_text(encoding="utf-8")


def test_run_runs_the_file_as_python_would(benches):
    code = """
import sys
name = input("Name? ")
print(f"Hello, {name}!", __name__, sys.argv, file=sys.stderr)
print(sys.modules["__main__"].name * int(input()))
"""
    bench = benches("rpsls", code)
    assert bench.press("run") == bench.enter("Å") == "Your program is waiting for you."
    assert bench.enter("2") == "Your program has ended."
    assert bench.screen() == "Name? Å\nHello, Å! __main__ ['rpsls.py']\n2\nÅÅ\n"


@pytest.mark.parametrize(
    ("file", "indent"),
    [
        ("labs/rpsls.py", 0),
        ("labs/rpsls.py", 8),
        ("solutions/rpsls.py", 0),
        ("solutions/rpsls.py", 4),
        ("labs/earlier/rpsls.0.1.0.txt", 4),
        ("labs/earlier/hangman.0.2.0.txt", 0),
    ],
)
def test_a_print_at_the_end_of_a_lab_is_shown_without_the_game(benches, file, indent):
    code = (ROOT / file).read_text(encoding="utf-8")
    bench = benches("rpsls", f"{code}{' ' * indent}print('mine')\n")
    assert bench.press("run") == "Your program has ended."
    assert bench.screen() == "mine\n"
    assert "Run skips the game" in bench.part("output").inner_text()


def test_run_starts_the_game_if_only_definitions_follow_it(solved):
    bench = solved("rpsls", "def spare():\n    print('mine')\n")
    assert bench.press("run") == "Your program is waiting for you."
    assert bench.screen().startswith("rock, paper")


def test_run_names_the_next_exercise_again_after_an_edit_is_undone(benches):
    begun = stub("rpsls").replace("    raise NotImplementedError", "    return 3", 1)
    steps = [("name_to_number", stub("rpsls")), ("number_to_name", begun)]
    for exercise, code in [*steps, steps[0]]:
        bench = benches("rpsls", code)
        bench.press("run")
        assert f"Next, write {exercise}." in bench.screen()


@pytest.mark.parametrize(
    ("code", "said", "line"),
    [
        ("def half(n):\n    return n / 0\nhalf(1)\n", "ZeroDivisionError", 2),
        ("total = 1\nprint(totl)\n", "Did you mean total?", 2),
        ("text = '1'\nprint(text + 1)\n", "Text and numbers are different types", 2),
        ("late()\ndef late():\n    pass\n", "is used before line 2 defines it", 1),
        ("def down():\n    down()\ndown()\n", "recursion without end", 2),
        ("x = 1\nif x\n    print(x)\n", "colon is missing", 2),
    ],
    ids=["raised", "misspelt", "types", "order", "recursion", "syntax"],
)
def test_an_error_stops_the_run_and_leads_to_its_line(benches, code, said, line):
    bench = benches("rpsls", code + "print('after')\n")
    assert bench.press("run") == "Your program stopped with an error."
    assert said in bench.part("output").inner_text()
    assert bench.screen() == ""
    assert bench.page.get_by_role("button", name=f"Go to line {line}").is_visible()


def test_a_run_that_prints_nothing_says_so(benches):
    assert benches("rpsls", "x = 1\n").press("run").endswith("It printed nothing.")


def test_a_game_under_way_says_that_it_runs_the_old_code(solved):
    bench = solved("rpssl")
    bench.press("play")
    bench.page.locator(".cm-content").press("#")
    assert "as it was before your edit" in bench.wait()
    assert "as it was before your edit" in bench.enter("s")
    assert bench.press("play") == "The game is waiting for you."


def test_a_right_game_that_prints_a_lot_runs_to_its_end(solved):
    chatty = """
quiet = hangman_guess_sim
def hangman_guess_sim(letter):
    print("guessing", letter)
    return quiet(letter)
"""
    bench = solved("hangman", chatty)
    assert bench.press("play") == "The game has ended."
    assert re.search(r"\n\[\.\.\. [\d,]+ lines are left out here \.\.\.\]\n", bench.screen())
    assert "Player1 won" in bench.screen().splitlines()[-1]


def test_a_game_that_ends_with_a_message_is_headed_by_it(solved):
    leaving = "def main():\n    exit('Goodbye!')\n"
    assert solved("rpssl", leaving).press("play").startswith("Goodbye!")


def test_the_console_game_plays_to_its_end(solved):
    bench = solved("rpssl")
    bench.press("play")
    bench.enter("s")
    status = bench.enter("90")
    assert "90\n❌ Shape key 9 does not exist." in bench.screen()
    while status == "The game is waiting for you.":
        before = bench.screen()
        status = bench.enter("0")
        assert bench.screen().startswith(before + "0\nAgent: ")
    assert status == "The game has ended."
    assert re.search(r"(5:[0-4]\n👫 Player|[0-4]:5\n🤖 Agent) won!\n$", bench.screen())


def test_lines_typed_while_the_program_runs_wait_for_their_turn(benches):
    code = "for _ in range(3):\n    print([input()])\n    sum(range(10**6))\n"
    bench = benches("rpsls", code)
    bench.press("run")
    bench.page.keyboard.type("1\n2\n\nspare\n")
    assert bench.wait() == "Your program has ended."
    assert bench.screen() == "1\n['1']\n2\n['2']\n\n['']\n"


def test_a_game_with_a_bare_except_and_its_own_randomness_can_be_played(solved):
    game = """
import os, secrets, time
def main():
    random.seed()
    for turn in range(2):
        os.system("clear")
        time.sleep(60)
        print(random.random(), secrets.randbelow(10**9), random.Random().random())
        while True:
            try:
                print(int(input("Number? ")) + 1)
                break
            except:
                print("Again.")
"""
    bench = solved("rpssl", game)
    bench.press("play")
    assert bench.enter("x") == bench.enter("1") == "The game is waiting for you."
    assert bench.enter("41") == "The game has ended."
    assert bench.screen().count("Again.") == 1
    assert bench.screen().endswith("Number? 41\n42\n")


@pytest.mark.parametrize(
    ("lab", "ending"), [("cards", r"Game 5: player \d"), ("hangman", r"10,000 games:\nPlayer1")]
)
def test_games_without_input_play(solved, lab, ending):
    bench = solved(lab)
    assert bench.press("play") == "The game has ended."
    assert re.search(ending, bench.screen())


def test_each_game_draws_new_random_numbers(solved):
    bench = solved("rpssl", "def main():\n    print(random.random())\n")
    bench.press("play")
    first = bench.screen()
    bench.press("play")
    assert bench.screen() != first


def test_playing_the_stub_names_the_missing_exercise(benches):
    bench = benches("hangman", stub("hangman"))
    bench.press("play")
    assert "player1_maker" in bench.part("output").inner_text()


def test_a_game_that_prints_for_ever_is_stopped(solved):
    bench = solved("rpssl", "def main():\n    while True: print('again')\n")
    bench.press("play")
    assert "printed too much" in bench.part("output").inner_text()
    assert bench.screen().startswith("again\nagain\n")


def test_the_page_stays_alive_during_an_endless_game_and_stop_ends_it(solved):
    bench = solved("rpssl", "def main():\n    print('thinking')\n    while True: pass\n")
    bench.part("play").click()
    bench.page.get_by_role("log").filter(has_text="thinking").wait_for()
    bench.page.get_by_text("Still running").wait_for()
    assert bench.code().endswith("while True: pass\n")
    assert bench.press("stop") == "Stopped."
