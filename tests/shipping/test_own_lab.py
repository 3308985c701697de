"""Follows docs/own-lab.md."""

import re
import shutil
import zipfile

import pytest

from gamelabs.course import folders

GUIDE = (folders.ROOT / "docs" / "own-lab.md").read_text("utf-8")
BLOCK = r"(?ms)^(`{3,})\{code-block\} \w+\n:caption: (.*?)\n\n(.*?)^\1$"
BLOCKS = {caption: code for _, caption, code in re.findall(BLOCK, GUIDE)}
SUITE, PROGRAM = "tests/suites/test_dice.py", "tests/programs/dice/rounds_down.py"


@pytest.fixture
def dice(checkout):
    """The lab as the guide first has it, with a suite that never mentions gamelabs."""
    files = {name: BLOCKS[name] for name in ("labs/dice.py", SUITE, "docs/labs/dice.md")}
    answers = (BLOCKS[f"in {name}"] for name in ("roll", "add", "throw", "mean"))
    to_do = " +raise NotImplementedError\n"
    files["solutions/dice.py"] = re.sub(to_do, lambda _: next(answers), BLOCKS["labs/dice.py"])
    for name, text in files.items():
        (checkout.root / name).write_text(text, "utf-8")
    return checkout


@pytest.fixture
def marked(dice):
    """The lab as the guide leaves it."""
    first, rest = BLOCKS[SUITE].split("def test_every_side")
    rest = rest.replace("def test_", BLOCKS["above the others"] + "def test_")
    marks, diagnosis = BLOCKS["above test_every_side_comes_up"], BLOCKS["below the tests"]
    (dice.root / SUITE).write_text(f"{first}{marks}def test_every_side{rest}{diagnosis}", "utf-8")
    (dice.root / PROGRAM).parent.mkdir()
    (dice.root / PROGRAM).write_text(BLOCKS[PROGRAM])
    return dice


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_every_command_follows_an_ordinary_test_file(dice):
    assert "gamelabs" not in BLOCKS[SUITE]
    assert dice.run("verify", "--lab", "dice") in GUIDE
    assert "1 passed" in dice.run("solutions/dice.py", module="pytest")
    assert "dice  4/4" in dice.run(SUITE, "--submission", "solutions", module="pytest")
    assert "0/104" in dice.run("check", code=1)
    assert "dice is not started" in dice.run("check", "dice", code=1)
    assert "dice has no hints" in dice.run("hint", "dice")
    assert "You rolled" in dice.run("play", "dice", "--path", "solutions")
    assert "need to write Tally" in dice.run("play", "dice", code=2)
    (student := dice.root / "class" / "student-01").mkdir(parents=True)
    shutil.copy(dice.root / "solutions" / "dice.py", student / "my lab.py")
    assert "median 4" in dice.run("grade", "class", "--out", "graded", "--unconfined")
    edit((student / "my lab.py").rename(student / "dice.py"), " / ", " // ")
    shown = re.search(r"(?s)```text\n(.*?)```", GUIDE)[1]
    said = dice.run("check", "--path", student, code=1)
    assert all(f"  {line}\n" in said for line in shown.splitlines())
    assert "points to 4" in dice.run("gradescope", "a.zip", "--lab", "dice")
    dice.run("handout", "out", "--lab", "dice")
    handed_out = [path.name for path in (dice.root / "out").glob("*/**/*.py")]
    assert sorted(handed_out) == ["dice.py", "test_dice.py"]


def test_marks_and_a_diagnosis(marked):
    assert "dice: ok (5 points" in marked.run("verify", "--lab", "dice")
    assert "Mind the upper bound." in marked.run("hint", "roll", "2")
    assert "· roll  · Tally" in marked.run("check", "dice", code=1)
    edit(marked.root / SUITE, "points(2)", "points(4)")
    assert "7/7" in marked.run("check", "dice", "--path", "solutions")
    marked.run("handout", "out", "--lab", "dice")
    with zipfile.ZipFile(next(marked.root.glob("out/grader/*.whl"))) as wheel:
        assert b"points(4)" in wheel.read("gamelabs/data/tests/suites/test_dice.py")


@pytest.mark.parametrize(("lab", "text"), [("dice", "1 point"), ("marked", "Mind the upper bound")])
def test_the_site_follows_a_new_lab(request, lab, text):
    pytest.importorskip("sphinx")
    dice = request.getfixturevalue(lab)
    dice.run("-W", "-q", "-c", ".", "docs", "site", module="sphinx")
    assert "labs/dice.html" in (dice.root / "site" / "index.html").read_text("utf-8")
    page = (dice.root / "site" / "labs" / "dice.html").read_text("utf-8")
    assert text in page
    assert "Return the mean of the sides" in page


HINTLESS = "\n@suite.exercise('x', hints=[]).check()\ndef test_x(): roll()"
REMEMBERS = """
def test_twice():
    Tally().add(1)
    with open("runs.txt", "a") as file:
        assert file.write("x") == file.tell()
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("solutions/dice.py", "def mean(self)", "def mean(self, n=2)", "+    def mean(self, n=2)"),
        ("labs/dice.py", "Record a side", "Keep a side", "drifted apart"),
        ("labs/dice.py", "list[int] = []", "list[int] = [0]", "-        self.sides"),
        ("solutions/dice.py", " / ", " // ", "should lose nothing, but lost Tally"),
        (
            SUITE,
            "    assert {roll()",
            "    assert True or {roll()",
            "would get 2 points for no work",
        ),
        (SUITE, "order=5", "given={'SIDES': 8}", "SIDES is given"),
        (SUITE, "order=5)", f"order=5){HINTLESS}", "x has no hints"),
        (PROGRAM, "diagnosis: rounds the mean down", "diagnosis: none", "shows the mistake"),
        (SUITE, "from gamelabs", f"{REMEMBERS}from gamelabs", "scores a file differently"),
    ],
)
def test_verify_finds_what_is_wrong(marked, file, old, new, complaint):
    edit(marked.root / file, old, new)
    assert complaint in marked.run("verify", "--lab", "dice", code=1)


def test_a_solution_may_have_helpers_but_no_stub_may_have_its_code(dice):
    helper = "    @property\n    def size(self):\n        return len(self.sides)\n\n    def mean("
    edit(dice.root / "solutions" / "dice.py", "    def mean(", helper)
    assert "dice: ok" in dice.run("verify", "--lab", "dice")
    with (dice.root / SUITE).open("a") as suite:
        suite.write(f"def model(self):\n{BLOCKS['in mean']}")
    assert "the solution's code for Tally.mean" in dice.run("handout", "out", code=2)


def test_verify_holds_programs_to_their_labels(marked):
    folder = (marked.root / PROGRAM).parent
    code = "def roll():\n    return 1\n"
    (folder / "passes_for_right.py").write_text(code)
    (folder / "misdiagnosed.py").write_text(f"# loses: roll\n# diagnosis: no return\n{code}")
    (folder / "honest.py").write_text(f"# loses: roll\n# diagnosis: none\n{code}")
    complaints = marked.run("verify", "--lab", "dice", code=1)
    assert re.findall(r"(\w+)\.py should", complaints) == ["misdiagnosed", "passes_for_right"]
