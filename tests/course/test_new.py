import subprocess
import sys
from pathlib import Path

import pytest


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_new_course_and_its_new_lab_work_at_once(gamelabs, monkeypatch):
    gamelabs("new", "cs")
    monkeypatch.chdir("cs")
    gamelabs("new", ".", "--lab", "word_game")
    lines = gamelabs("verify").splitlines()
    labs = ["rpsls", "cards", "rpssl", "hangman", "word_game"]
    assert [line.partition(": ok")[0] for line in lines] == labs
    assert "the solution on 1 seed" in lines[-1]
    assert "points to 103" in gamelabs("gradescope", "a.zip")


def test_every_commented_setting_is_sound(gamelabs, write):
    gamelabs("new", ".")
    text = Path("course.toml").read_text("utf-8")
    for start in ("hand_in", "timezone", "[late]", "percent", "grace"):
        text = text.replace(f"# {start}", start)
    of_a_lab = [line[4:].split("  ")[0] for line in text.splitlines() if line.startswith("#   ")]
    write("course.toml", text.replace("[labs.cards]", "\n".join(["[labs.cards]", *of_a_lab])))
    write("labs/scores.txt", "")
    assert "cards: ok (38 points" in gamelabs("verify", "--lab", "cards")


def test_a_bare_pytest_follows_the_course(gamelabs, write):
    gamelabs("new", ".", "--lab", "vowels")
    with Path("course.toml").open("a") as file:
        file.write("points = { count_vowels = 9 }\n")
    write("tests/hidden/test_vowels.py", "import vowels")
    command = [sys.executable, "-m", "pytest", "-p", "gamelabs.plugin", "--submission=solutions"]
    assert "vowels  9/9" in subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['title = "Übung"', "[labs.cards]"])
def test_a_new_lab_joins_the_labs_that_are_there(gamelabs, text, encoding):
    Path("course.toml").write_text(text, encoding)
    gamelabs("new", ".", "--lab", "vowels")
    labs = gamelabs("handout", "out", "--lab", "none", code=2)
    assert "cards" in labs and "vowels" in labs
    assert ("hangman" in labs) == text.startswith("title")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "never overwritten"),
        (["--lab", "other", "--lab", "vowels"], "never overwritten"),
        (["--lab", "cards"], "[labs.cards]"),
        (["--lab", "random"], "already means something"),
        (["--lab", "../Lab 1"], "small letters"),
    ],
)
def test_a_refusal_changes_nothing(gamelabs, options, cause):
    gamelabs("new", "cs", "--lab", "vowels")
    before = files()
    assert cause in gamelabs("new", "cs", *options, code=2)
    assert files() == before
