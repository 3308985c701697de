"""A syntax error costs only the definition that it is in, and is the first thing shown."""

import ast
import json
import sys

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.program.portability import syntax_needs
from gamelabs.program.syntax_errors import refusal, set_aside

course = installed_course()

FILE = '''\
"""A lab."""
import random
NAMES = ["rock", "spock", "paper", "lizard", "scissors"]

def name_to_number(name):
    """The number of a name."""
    if name not in NAMES:
        raise ValueError(name)
    return NAMES.index(name) + 1

def number_to_name(number):
    """The name of a number."""
    return {n + 1: name for n, name in enumerate(NAMES)}.get(number) or int("no")

def computer_choice():
    """Any number."""
    return random.randint(1, 5)

def rpsls(name):
    other = computer_choice()
    step, other = (other - name_to_number(name)) % 5, number_to_name(other)
    if not step:
        return f"Both players went {name}! Tie game!"
    winner = "Human" if step > 2 else "Computer"
    return f"Human went {name}! Computer went {other}! {winner} wins!"
'''
BODY = "    if name not in NAMES:\n        raise ValueError(name)\n    return NAMES.index(name) + 1"
SLIPS = {
    "no colon": ("def name_to_number(name):", "def name_to_number(name)", 5),
    "no def": ("def name_to_number", "name_to_number", 5),
    "function": ("def name_to_number", "function name_to_number", 5),
    "indented def": ("def name_to_number", " def name_to_number", 5),
    "open bracket": ("ValueError(name)", "ValueError(name", 8),
    "open quote": ("ValueError(name)", "ValueError('no)", 8),
    "open docstring": ('of a name."""', "of a name.", 6),
    "body at the margin": (BODY, BODY.replace("\n    ", "\n").lstrip(), 7),
    "last line at the margin": ("    return NAMES.index", "return NAMES.index", 9),
    "tab": ("    return NAMES.index", "\treturn NAMES.index", 9),
    "break": ("raise ValueError(name)", "break", 8),
    "nonlocal": ("    if name not", "    nonlocal total\n    if name not", 7),
    "null": ("ValueError(name)", "ValueError(name)\0", 8),
}


@pytest.fixture
def rpsls(launcher):
    suite = course.lab("rpsls")
    return lambda text, launcher=launcher: grade_lab(suite, text, "rpsls.py", launcher=launcher)


def lost(result):
    return [exercise.name for exercise in result.exercises if exercise.status != "passed"]


@pytest.mark.parametrize("slip", SLIPS)
def test_one_slip_costs_one_exercise(rpsls, slip):
    old, new, line = SLIPS[slip]
    result = rpsls(FILE.replace(old, new))
    assert (result.score, lost(result), result.notes) == (16, ["name_to_number"], [])
    assert [error.line for error in result.errors] == [line]
    assert (result.exercises[0].message, result.exercises[0].line) == (result.error, line)
    assert result.exercises[3].stand_ins == ["name_to_number"]


def test_several_errors_and_true_lines(rpsls, any_launcher):
    text = FILE.replace("ValueError(name)", "ValueError(name").replace("choice():", "choice()")
    result = rpsls(text.replace("% 5,", "% 0,"), any_launcher)
    assert [error.line for error in result.errors] == [8, 15]
    assert [exercise.line for exercise in result.exercises] == [8, None, 15, 21]
    assert result.score == 4


@pytest.mark.parametrize(
    "text",
    [
        f"```python\n{FILE}```",
        f"%matplotlib inline\n!pip install numpy\n{FILE}",
        f"{FILE}>>> rpsls('rock')\nHuman went rock! Computer went paper! Computer wins!",
        FILE.replace('"""Any number."""', '"""Any number."""\n    >>> computer_choice()'),
        FILE.replace('"""A lab."""', '"""A lab.'),
        FILE.replace("import random", "Import random"),
        FILE.replace("\ndef computer", "\nHere is my third function:\ndef computer"),
        f"{FILE}print(rpsls('rock')\n",
        f"{FILE}def unused(:\n    pass",
        f"{FILE}if __name__ = '__main__':\n    return",
        f"{FILE}global NAMES",
        f"{FILE}\n  print(computer_choice())",
        f"{FILE}# ---- Cell 2 of the notebook ----\n%%bash\n    ls -l *.py",
        f"{FILE}from __future__ import annotations",
        f'{FILE}"""\ndef rpsls(name):\n    return "old"\n"""\nprint "done"',
        FILE.replace("def rpsls", "def rpsls(name)\n    pass\ndef rpsls"),
    ],
    ids=range(16),
)
def test_lines_of_no_exercise_cost_nothing(rpsls, text):
    result = rpsls(text)
    assert result.score == 20
    assert "syntax error" in result.error


def test_a_broken_definition_replaces_an_earlier_one(rpsls):
    assert lost(rpsls(f"{FILE}def computer_choice()\n    return 3")) == ["computer_choice"]


def test_a_broken_table_is_named_by_those_that_need_it(rpsls):
    result = rpsls(FILE.replace('"scissors"]', '"scissors"'))
    assert lost(result) == ["name_to_number", "number_to_name"]
    assert result.error in result.exercises[1].message
    assert result.exercises[1].line == 3


@pytest.mark.parametrize("given", ["def new_game(", "    def __init__(", "game = Game("])
def test_broken_given_code_is_put_back(launcher, submission, given):
    suite = course.lab("hangman")
    text = submission("hangman").replace(f"\n{given}", f"\n{given}(")
    result = grade_lab(suite, text, "hangman.py", launcher=launcher)
    assert (result.score, len(result.errors)) == (30, 1)


BOX = '''class Box:
    def __init__(self):
        """Given: an empty box."""
        self.items = []
    def top(self):
        top = 1
        return top
    def size(self):
        return len(self.items)
'''


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        ("top(self):", "top(self)", 1),
        ("        top = 1", "top = 1", 1),
        ("        return top", "return top", 1),
        ("    def top", "   def top", 1),
        ("    def top", "def top", 1),
        ("__init__(self):", "__init__(self)", 2),
    ],
)
def test_an_error_in_a_method_costs_that_method_unless_it_is_given(toy, score, old, new, points):
    tests = """
        from toy import Box
        def test_size(): assert Box().size() == 0
        def test_top(): assert Box().top() == 1
    """
    stub = BOX[: BOX.index("    def top")] + "    def top(self): pass\n    def size(self): pass"
    result = score(toy(tests, stub), BOX.replace(old, new))
    assert (result.score, result.exercises[0].checks[0].passed) == (points, True)
    assert result.error


@pytest.mark.parametrize("name", ["rpsls", "hangman"])
def test_no_slip_in_a_definition_takes_another_with_it(name):
    text = read_work(folders.ROOT / "solutions" / f"{name}.py")
    lines, body = text.split("\n"), ast.parse(text).body
    slips = [str.lstrip, " {}".format, "{} (".format, '{} """'.format, lambda line: line[:-1]]
    tried = 0
    for node in [node for node in body if isinstance(node, ast.FunctionDef)]:
        others = {ast.dump(other) for other in body if other is not node}
        for number in range(node.lineno - 1, node.end_lineno, 2):
            slipped = slips[number % len(slips)](lines[number])
            changed = "\n".join([*lines[:number], slipped, *lines[number + 1 :]])
            if refusal(changed):
                sound, flaws = set_aside(changed)
                assert flaws
                assert sound.count("\n") == text.count("\n")
                assert others <= {*map(ast.dump, ast.parse(sound).body)}, slipped
                tried += 1
    assert tried > 10


def test_sound_statements_of_every_shape_are_kept():
    shapes = """
try:
  import a
except ImportError: a = None
else:

# A comment
  b = [
1,
  ]
finally:
  pass
if a: b = 1
elif b: b = \\
2
else: b = "(" + '#'
@decorator(
  1)
@another
async def f(x,
y): return '''
def g():
>>> f('''
class A: pass
match a:
  case _: pass
"""
    for text in [shapes, *map(read_work, (folders.PACKAGE / "sandbox").rglob("*.py"))]:
        assert set_aside(text) == (text, [])


def test_a_file_of_open_brackets_is_given_up_on():
    sound, flaws = set_aside(f"f({'1, ' * 300}\n" * 1000)
    assert (sound.strip(), len(flaws)) == ("", 1)


NEWER = {
    'x = f"{d["key"]}"': (3, 12),
    "x = f'{\"\\n\".join(lines)}'": (3, 12),
    'def f():\n    x = f"{1 +\n    2}"': (3, 12),
    "type Hand = list[str]": (3, 12),
    "def first[T](items: list[T]) -> T: ...": (3, 12),
    "try: pass\nexcept* ValueError: pass": (3, 11),
    "try: pass\nexcept KeyError, ValueError: pass": (3, 14),
    'x = t"{y}"': (3, 14),
}


@pytest.mark.parametrize("code", NEWER)
def test_newer_syntax_is_named_whichever_python_meets_it(rpsls, code):
    result, needs = rpsls(f"{FILE}{code}"), "needs Python {}.{} or newer".format(*NEWER[code])
    assert result.score == 20
    if sys.version_info < NEWER[code]:
        assert needs in result.error
        assert "this is Python {}.{}".format(*sys.version_info) in result.error
    else:
        assert not result.error
        assert any(needs in note for note in result.notes)


@pytest.mark.parametrize(
    "code",
    [
        'x = f"{name wins"',
        'x = f"{a} and {b" + f"{c}"',
        """x = f"{d['key']:>{width}} {{\\n}}" + f'''{d['key']}'''""",
        'x = f"{a}\\n" + "{" + "}"',
        "'''\ntype this = that\n'''",
        '# print(f"{d["key"]}")',
        "try: pass\nexcept ValueError, error: pass",
    ],
)
def test_other_code_is_not_taken_for_newer_syntax(code):
    assert syntax_needs(code) == []


def test_the_error_comes_first_and_there_is_no_praise(run, write):
    path = write("rpsls", "```")
    line = len(path.read_text(encoding="utf-8").splitlines())
    shown = run("check").stdout
    assert shown.splitlines()[0].endswith(f"rpsls.py:{line}")
    assert "20/20" in shown
    assert "Well done" not in shown
    assert "syntax error" in run("hint").stdout
    assert json.loads(run("check", "--json").stdout)["labs"][0]["errors"][0]["line"] == line
