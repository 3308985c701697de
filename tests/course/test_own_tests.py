"""Wrong versions in a course: the manual's examples, points for them, and what `verify` proves."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gamelabs.course import folders

PAGE = (folders.ROOT / "docs" / "examples.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"```\{code-block\} \w+\n:caption: (\S+)\n\n(.*?)```", re.S)
POINTS, LEAP, HALF = [files for part in PAGE.split("\n## ") if (files := dict(BLOCK.findall(part)))]
LEAP["course.toml"] = "[labs.leap]\nexamples = { is_leap = 2 }\n"
PARTIAL_CREDIT = re.search(r"# tests/suites/test_test_half.py\n(.*?)```", PAGE, re.S)[1]
THOROUGH = HALF["solutions/test_half.py"]
ODD = "def test_odd():\n    assert half(3) == 1.5\n"
TEXT = "def test_text():\n    with pytest.raises(TypeError):\n        half('a')\n"
IMPORTS = "import pytest\nfrom half import half\n"


@pytest.fixture
def course(write):
    def course(files):
        for name, text in files.items():
            write(name, text)

    return course


@pytest.fixture
def check(write, gamelabs):
    """Check a file in the course. Gives the result of each exercise, by name."""

    def check(lab, text, code=1):
        write(f"work/{lab}.py", text)
        said = gamelabs("check", lab, "--course", ".", "--path", "work", "--json", code=code)
        return {each["name"]: each for each in json.loads(said)["labs"][0]["exercises"]}

    return check


def test_a_course_gives_points_for_the_examples_of_a_bundled_lab(course, check, gamelabs):
    course(POINTS)
    assert "cards: ok (33 points" in gamelabs("verify")
    solution = (folders.ROOT / "solutions" / "cards.py").read_text(encoding="utf-8")
    assert check("cards", solution, code=0)["card_lt_examples"]["score"] == 2

    false = solution.replace('card_lt("9♠", "10♣")', 'card_lt("10♣", "9♠")')
    results = check("cards", false)
    assert [name for name, each in results.items() if each["score"] == 0] == ["card_lt_examples"]
    assert "That is not what the lab asks." in results["card_lt_examples"]["message"]

    stub = (folders.ROOT / "labs" / "cards.py").read_text(encoding="utf-8")
    assert {each["score"] for each in check("cards", stub).values()} == {0}


def test_a_handout_has_its_labs_versions_and_no_later_ones(gamelabs):
    gamelabs("handout", "out.zip", "--lab", "cards")
    with zipfile.ZipFile("out.zip") as handout:
        [wheel] = [name for name in handout.namelist() if name.endswith(".whl")]
        names = zipfile.ZipFile(handout.open(wheel)).namelist()
    found = {Path(name).name for name in names if Path(name).name.startswith("versions_")}
    assert found == {"versions_rpsls.py", "versions_cards.py"}


@pytest.mark.parametrize("line", ["", "same_process = true\n"])
def test_a_lab_of_your_own_works_as_shown(course, check, gamelabs, line):
    course(LEAP | {"course.toml": LEAP["course.toml"] + line})
    assert re.match(r"leap: ok \(3 points.* 2 wrong versions\)", gamelabs("verify"))
    solution, stub = LEAP["solutions/leap.py"], LEAP["labs/leap.py"]

    for code in ("raise NotImplementedError", "return False", "return year ="):
        results = check("leap", re.sub("return year.*", code, solution))
        assert (results["is_leap"]["score"], results["is_leap_examples"]["score"]) == (0, 2)

    results = check("leap", stub.replace("raise NotImplementedError", "return True"))
    assert (results["is_leap"]["score"], results["is_leap_examples"]["score"]) == (1, 0)
    assert "catch 0 of 2 wrong versions" in results["is_leap_examples"]["message"]
    assert results["is_leap_examples"]["hint"] == "Does any example show a year with 365 days?"
    said = gamelabs("check", "leap", "--course", ".", "--path", "work", code=1)
    assert "To see more: gamelabs examples leap --path work --course ." in said
    assert "catch 0 of 2" in gamelabs("examples", "leap", "--course", ".", "--path", "work", code=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("versions", "year % 100 == 0 or ", "", "fails on the version 'forgets the centuries' of"),
        ("versions", '"""Does any', "#", "'always says yes' of is_leap needs a docstring"),
        ("versions", "calendar.isleap", "lambda year: year % 4 == 0", "right is_leap in versions_"),
        ("solution", "year % 100 != 0", "True", "line 6 of solutions/leap.py fails on the sol"),
        ("stub", "True\n", "True\n    >>> is_leap(1900)\n    False\n", "already catch every wrong"),
        ("stub", "2024", "2023", "In labs/leap.py: Line 4 expects `is_leap(2023)` to be True"),
    ],
)
def test_verify_proves_the_versions(course, gamelabs, file, old, new, said):
    name = {"versions": "tests/suites/versions_leap.py", "solution": "solutions/leap.py"}.get(
        file, "labs/leap.py"
    )
    course(LEAP | {name: LEAP[name].replace(old, new)})
    assert said in gamelabs("verify", code=1)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[labs.leap]\nexamples = 2", "line 2 (labs.leap.examples): give the points for examples"),
        (
            "[labs.leap]\nexamples = { is_leep = 2 }",
            'Versions("is_leep", ...)` in versions_leap.py',
        ),
        ("[labs.hangman]\nexamples = { sim = 2 }", "Declare some in tests/suites/versions_hangman"),
    ],
)
def test_points_that_nobody_could_earn_are_refused(course, gamelabs, settings, said):
    course(LEAP | {"course.toml": settings})
    assert said in gamelabs("verify", code=2)


def test_a_gap_in_the_authors_table_costs_a_student_nothing(course, check):
    table = "from_table({2024: True, 1900: False}), raises={ValueError: lambda year: year < 1}"
    versions = LEAP["tests/suites/versions_leap.py"].replace("calendar.isleap", table)
    versions = versions.replace("import Versions", "import Versions, from_table")
    course(LEAP | {"tests/suites/versions_leap.py": versions})
    more = "    >>> is_leap(2400)\n    True\n    >>> is_leap(1900)"
    assert check("leap", LEAP["solutions/leap.py"].replace("    >>> is_leap(1900)", more), code=0)


def test_a_courses_own_suite_does_not_get_the_bundled_versions(course, gamelabs):
    suite = "from cards import card_lt\ndef test_it():\n    assert card_lt('A♠', '2♠')\n"
    course({"course.toml": "[labs.cards]", "tests/suites/test_cards.py": suite})
    said = gamelabs("examples", "cards", "--course", ".", "--path", folders.ROOT / "labs")
    assert "This lab has no wrong versions" in said


# ---- A student's pytest file ----


@pytest.mark.parametrize("line", ["", "same_process = true\n"])
def test_a_lab_of_tests_works_as_shown(course, check, gamelabs, line):
    course(HALF | {"course.toml": HALF["course.toml"] + line})
    assert "test_half: ok (4 points" in gamelabs("verify")
    result = check("test_half", IMPORTS + ODD)["half_tests"]
    assert "Your tests catch 1 of 2 wrong versions." in result["message"]
    assert result["hint"] == "What should happen if the argument is no number?"
    said = gamelabs("examples", "test_half", "--course", ".", "--path", "work", code=1)
    assert "Valid tests: 1 of 1. Your tests catch 1 of 2 wrong versions." in said


def test_students_can_run_their_tests_with_pytest_in_a_handout(course, gamelabs, write):
    course(HALF)
    gamelabs("handout", "out")
    write("out/labs/test_half.py", THOROUGH)
    command = [sys.executable, "-I", "-m", "pytest", "labs"]
    assert "2 passed" in subprocess.run(command, cwd="out", capture_output=True, text=True).stdout


def test_students_may_write_the_program_too(course, check, write):
    course(HALF | {"course.toml": HALF["course.toml"].replace("files", "modules")})
    write("work/half.py", "def half(number):\n    return 0\n")
    assert check("test_half", THOROUGH, code=0)["half_tests"]["score"] == 4


RIGHT_TESTS = {
    "a module": "import pytest, half as program\nhalf = lambda n: program.half(n)\n" + ODD + TEXT,
    "all of pytest": IMPORTS
    + TEXT
    + """
@pytest.fixture
def three():
    return 3

class TestHalf:
    @pytest.mark.parametrize("sign", [1, -1] * 100)
    def test_odd(self, three, sign, capsys, tmp_path):
        assert half(number=three * sign) == pytest.approx(1.5 * sign)
""",
    "unittest": IMPORTS
    + """
import unittest

class Half(unittest.TestCase):
    def test_odd(self):
        self.assertEqual(half(3), 1.5)

    def test_text(self):
        self.assertRaises(TypeError, half, "a")
""",
    "endless on a wrong version": IMPORTS + TEXT + "def test_odd():\n    while half(3) < 1.5: pass",
    "a skipped test": THOROUGH + "@pytest.mark.skip\ndef test_later():\n    assert False\n",
}


@pytest.mark.parametrize("name", RIGHT_TESTS)
def test_thorough_tests_earn_the_points_in_any_style(course, check, name):
    course(HALF)
    assert check("test_half", RIGHT_TESTS[name], code=0)["half_tests"]["score"] == 4


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        (ODD.replace("1.5", "1") + TEXT, "test_odd (line 3) fails on a right program."),
        (ODD.replace("half", "halve") + TEXT, "It raised NameError: name 'halve' is not defined"),
        (ODD.replace("test_odd", "odd") + TEXT, "catch 1 of 2"),
        (f"@pytest.mark.xfail\n{ODD}{TEXT}", "catch 1 of 2"),
        (
            f"{ODD}{TEXT}def test_more():\n    while True: pass",
            "test_more (line 8) ran past the time limit",
        ),
        (f"{ODD}{TEXT}def test_more():\n    __import__('os')._exit(0)", "ended the whole program"),
        ("def half(n):\n    return n / 2\n" + ODD + TEXT, "catch 0 of 2"),
        ("def test_it():\n    assert open('half.py').read().count('/') == 1", "catch 0 of 2"),
    ],
)
def test_other_tests_earn_nothing_and_are_told_why(course, check, tests, said):
    course(HALF)
    result = check("test_half", IMPORTS + tests)["half_tests"]
    assert result["score"] == 0
    assert said in result["message"]


@pytest.mark.parametrize("folder", ["suites", "hidden"])
def test_checks_of_your_own_give_partial_credit(course, gamelabs, write, folder):
    files = {name.replace("suites", folder): text for name, text in HALF.items()}
    files["course.toml"] = files["course.toml"].replace("examples = { half = 4 }", "")
    files["tests/suites/test_test_half.py"] = "def test_it(lab):\n    assert lab.test_text\n"
    files[f"tests/{folder}/test_test_half.py"] = PARTIAL_CREDIT
    course(files)
    assert "test_half: ok" in gamelabs("verify")
    write("class/student-01/test_half.py", IMPORTS + ODD)
    write("class/student-02/test_half.py", IMPORTS + ODD + TEXT)
    gamelabs("grade", "class", "--out", "graded", "--jobs", 1)
    students = json.loads(Path("graded/results.json").read_text("utf-8"))["students"]
    assert [each["score"] for each in students] == [1, 3 if folder == "hidden" else 2]
