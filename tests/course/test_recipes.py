"""Each recipe of the manual, in each way that it can run: verified, handed out, and failed."""

import importlib.util
import json
import re
import zipfile

import pytest

from gamelabs.course import folders

PAGE = (folders.ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"```\{code-block\} \w+\n:caption: (\S+)\n\n(.*?)```", re.S)
SECTIONS = [dict(BLOCK.findall(section)) for section in PAGE.split("\n## ")]
RECIPES = {re.search(r"labs\.(\w+)", s["course.toml"])[1]: s for s in SECTIONS if s}
BLANK = "raise NotImplementedError"

GREET = (
    "import sys\nfor _ in range(int(input('How often? '))):\n    print(f'Hello, {sys.argv[1]}!')\n"
)
SQUARE = "from turtle import *\nfor _ in range(4):\n    forward(50)\n    left(90)\ndone()\n"
SHOUT = "with open('out.txt', 'a') as out:\n    out.write(open('in.txt').read().upper())\n"
BARS = (
    "table.groupby('team').score.mean().plot.bar()\n    plt.savefig('a.png')\n    return plt.gcf()"
)
# For each file: what replaces the stub's blank, or else the whole script.
RIGHT = {
    "alarm": 'if degrees > 30:\n        phone.send("Too hot")',
    "stats": BARS,
    "greet": GREET,
    "shout": SHOUT,
    "digits": "return sum(int(digit) for digit in str(number))",
    "shop": "return sum(map(price, names))",
    "item": "return len(name)",
    "least": "if not numbers[1:]:\n        return numbers[0]\n"
    "    rest = smallest(numbers[1:])\n    return rest if rest < numbers[0] else numbers[0]",
    "square": SQUARE,
    "signs": 'def sign(number):\n    """Fix the bug: return -1, 0 or 1."""\n'
    "    return (number > 0) - (number < 0)\n",
}
WRONG = {
    "alarm": 'def warn(phone, degrees):\n    if degrees >= 30:\n        phone.send("Too hot")',
    "stats": f"import matplotlib.pyplot as plt\ndef plot_means(table):\n    {BARS}".replace(
        ".mean()", ".sum()"
    ),
    "greet": GREET.replace("range(", "range(1, "),
    "shout": SHOUT.replace(".upper()", ".replace('one', 'ONE')"),
    "digits": 'def digit_sum(number):\n    """\n    >>> 1\n    1\n    """\n    return number % 10',
    "item": "def price(name):\n    return length(name)",
    "least": "def first(numbers):\n    return sorted(numbers)[0]\n"
    "def smallest(numbers):\n    return first(numbers)",
    "square": SQUARE.replace("90", "80"),
    "signs": RECIPES["signs"]["labs/signs.py"],
}
WAYS = [
    pytest.param(lab, line, id=f"{lab}{', same process' * bool(line)}")
    for lab, files in RECIPES.items()
    for line in ("", "same_process = true\n")
    if not (line and "same_process" in files["course.toml"])
]


@pytest.mark.parametrize(("lab", "line"), WAYS)
def test_a_recipe_works_as_shown(write, gamelabs, require, lab, line):
    files = {**RECIPES[lab]}
    require(lab != "stats" or importlib.util.find_spec("pandas"), "pandas: pip install -e '.[dev]'")
    feedback = files.pop("feedback").strip("\n")
    files["course.toml"] += line
    stubs = {name[5:-3]: text for name, text in files.items() if name.startswith("labs/")}
    for name, stub in stubs.items():
        solution = stub.replace(BLANK, RIGHT[name]) if BLANK in stub else RIGHT[name]
        files |= {f"solutions/{name}.py": solution, f"work/{name}.py": WRONG.get(name, solution)}
    for name, text in files.items():
        write(name, text)

    assert f"{lab}: ok" in gamelabs("verify")
    report = json.loads(gamelabs("check", "--course", ".", "--path", "work", "--json", code=1))
    (result,) = report["labs"]
    said = result["exercises"][0]["message"]
    assert feedback in said or (line and feedback.removeprefix("item.") in said)
    assert (result["notes"], result["doubts"]) == ([], [])
    if not line:
        gamelabs("handout", "out.zip")
        with zipfile.ZipFile("out.zip") as handout:
            assert {f"labs/{name}.py" for name in stubs} <= {*handout.namelist()}
            assert f"tests/suites/test_{lab}.py" in handout.namelist()
