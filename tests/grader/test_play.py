"""`gamelabs play`, and running a lab file by itself."""

import re

import pytest

from gamelabs.course import folders

SOLUTIONS = folders.ROOT / "solutions"
GAMES = {
    "rpsls": ("stone\nRock\n", r"went rock!.* (wins|game)!"),
    "cards": ("", r"(?s)Trick 1: .*Game 5: player \d ends up with every card"),
    "rpssl": ("x\ns\n" + "0\n" * 500, r"(Player|Agent) won!"),
    "hangman": ("", r"Player1 won [\d.]+% of the games"),
}


@pytest.mark.parametrize("name", GAMES)
def test_each_game_plays(run, name):
    typed, ending = GAMES[name]
    by_command = run("play", name, "--path", SOLUTIONS, typed=typed, PYTHONIOENCODING="cp1252")
    by_itself = run(name, module=name, cwd=SOLUTIONS, typed=typed, PYTHONIOENCODING="cp1252")
    for done in (by_command, by_itself):
        assert (done.returncode, done.stderr) == (0, "")
        assert re.search(ending, done.stdout)


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("rpsls", "rpsls"),
        ("cards", "DECK, deal, battle, war"),
        ("rpssl", "main"),
        ("hangman", "player1_maker"),
    ],
)
def test_a_missing_exercise_is_named(run, name, missing):
    done = run("play", name, cwd=folders.ROOT)
    assert done.returncode == 2
    assert f"you still need to write {missing}" in done.stderr


def test_the_end_of_input_ends_the_game_even_under_a_bare_except(run, write):
    code = """
        def main():
            while True:
                try: print('\\x1b[2J\\a', int(input()))
                except: pass
        main()
    """
    write("rpssl", code)
    done = run("play", "rpssl", typed="7\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, "\\x07 7\n\n", "")


def test_an_error_shows_the_students_line(run, write):
    write("rpsls", "def computer_choice():\n    return 1 / 0")
    done = run("play", "rpsls", typed="rock\n")
    assert "ZeroDivisionError" in done.stderr
    assert "in computer_choice: return 1 / 0" in done.stderr
    assert "gamelabs/" not in done.stderr


def test_a_recursive_war_has_room_for_a_long_game(run, tmp_path):
    war = "def war(n, tricks=6000):\n    return war(n, tricks - 1) if tricks else 2\n"
    text = (SOLUTIONS / "cards.py").read_text(encoding="utf-8")
    (tmp_path / "cards.py").write_text(text.replace("if __name__", war + "if __name__"), "utf-8")
    for done in (run("play", "cards"), run(module="cards")):
        assert done.stdout.endswith("Game 5: player 2 ends up with every card.\n")


def test_the_chart_can_be_seen_as_text(run):
    assert (
        "[item is s?] --yes--> [play round]" in run("chart", module="rpssl", cwd=SOLUTIONS).stdout
    )


def test_each_game_is_dealt_anew(run):
    assert len({run("play", "cards", "--path", SOLUTIONS).stdout for _ in range(2)}) == 2


def test_names_imported_from_sys_and_time_are_the_real_ones(run, write):
    code = """
        import io, sys, time
        from sys import stdin, stdout
        from time import sleep
        def main():
            stdin.reconfigure(encoding="utf-8")
            stdout.write(stdin.readline())
            sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
            print(sleep is time.sleep)
    """
    write("rpssl", code)
    assert run("play", "rpssl", typed="hello\n").stdout == "hello\nTrue\n"


def test_own_modules_and_leftovers(run, write):
    code = """
        from table import NUMBERS
        player = input("Name? ")
        def computer_choice(): return max(random.choice(NUMBERS), len(player))
        max = 3
    """
    write("rpsls", code).with_name("table.py").write_text("NUMBERS = [1, 2, 3, 4, 5]")
    assert "20/20" in run("check").stdout
    assert "went rock" in run("play", "rpsls", typed="rock\n").stdout
