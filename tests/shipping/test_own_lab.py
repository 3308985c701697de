"""Follows docs/own-lab.md."""

import re
import shutil
import zipfile

import pytest

from gamelabs import course

GUIDE = (course.ROOT / "docs" / "own-lab.md").read_text("utf-8")
BLOCK = r"(?ms)^(`{3,})\{code-block\} \w+\n:caption: (.*?)\n\n(.*?)^\1$"


@pytest.fixture
def dice(checkout):
    blocks = {caption: code for _, caption, code in re.findall(BLOCK, GUIDE)}
    solution = blocks["labs/dice.py"]
    for name in ("roll", "turn"):
        solution = solution.replace("    raise NotImplementedError\n", blocks.pop(f"in {name}"), 1)
    for name, text in (blocks | {"solutions/dice.py": solution}).items():
        (checkout.root / name).write_text(text, "utf-8")
    return checkout


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_every_command_follows_a_new_lab(dice):
    assert dice.run("verify", "--lab", "dice") in GUIDE
    assert "2 passed" in dice.run("solutions/dice.py", module="pytest")
    assert "0/105" in dice.run("check", code=1)
    assert "You scored" in dice.run("play", "dice", "--path", "solutions")
    assert "Mind the upper bound." in dice.run("hint", "roll")
    (dice.root / "class" / "student-01").mkdir(parents=True)
    shutil.copy(dice.root / "solutions" / "dice.py", dice.root / "class" / "student-01")
    assert "median 5" in dice.run("grade", "class", "--out", "graded")
    edit(course.suite_path("dice", dice.root), "points=1", "points=4")
    assert "8/8" in dice.run("check", "dice", "--path", "solutions")
    assert "points to 8" in dice.run("gradescope", "a.zip", "--lab", "dice")
    dice.run("handout", "out", "--lab", "dice")
    assert (dice.root / "out" / "labs" / "dice.py").exists()
    with zipfile.ZipFile(next(dice.root.glob("out/grader/*.whl"))) as wheel:
        assert b"points=4" in wheel.read("gamelabs/data/tests/suites/test_dice.py")


def test_the_site_follows_a_new_lab(dice):
    pytest.importorskip("sphinx")
    dice.run("-W", "-q", "-c", ".", "docs", "site", module="sphinx")
    assert "labs/dice.html" in (dice.root / "site" / "index.html").read_text("utf-8")
    assert "Mind the upper bound" in (dice.root / "site" / "labs" / "dice.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("solutions/dice.py", "def turn()", "def turn(n=2)", "+def turn(n=2)"),
        ("labs/dice.py", "twice the sum", "thrice the sum", "drifted apart"),
        ("labs/dice.py", "You scored", "Score", '-    print("Score"'),
        ("solutions/dice.py", "(2 if", "(3 if", "should lose nothing, but lost turn"),
        (
            "tests/suites/test_dice.py",
            'expect_fair_draws(lab, "roll", range(1, 7))',
            "pass",
            "it scores 2",
        ),
        ("tests/suites/test_dice.py", '"SIDES": 6', '"SIDES": 8', "SIDES is given"),
        (
            "tests/suites/test_dice.py",
            '"Keep each roll in a variable.", "Then compare the two."',
            "",
            "turn has no hints",
        ),
        (
            "tests/suites/test_dice.py",
            "expect_fair_draws\n",
            "expect_fair_draws, Mistake\nM = Mistake('slip', '')\n",
            "shows the mistake 'slip'",
        ),
    ],
)
def test_verify_finds_what_is_wrong(dice, file, old, new, complaint):
    edit(dice.root / file, old, new)
    assert complaint in dice.run("verify", "--lab", "dice", code=1)


def test_verify_holds_programs_to_their_labels(dice):
    folder = dice.root / "tests" / "programs" / "dice"
    folder.mkdir()
    code = "def turn():\n    return roll() + roll()\n"
    (folder / "passes_for_right.py").write_text(code)
    (folder / "misdiagnosed.py").write_text(f"# loses: turn\n# diagnosis: no return\n{code}")
    (folder / "honest.py").write_text(f"# loses: turn\n# diagnosis: none\n{code}")
    complaints = dice.run("verify", "--lab", "dice", code=1)
    assert re.findall(r"(\w+)\.py should", complaints) == ["misdiagnosed", "passes_for_right"]
