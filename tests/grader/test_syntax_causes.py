"""Each syntax error gets its own cause, at the line where the student must act.

In the programs, ☞ marks that line, unless it is the first. A last colon is given a block.
"""

import pkgutil
import re
from importlib import import_module

import pytest

from gamelabs.course import folders
from gamelabs.course.lab_files import read_work
from gamelabs.explain import syntax
from gamelabs.explain.syntax.kinds import SyntaxMistake
from gamelabs.explain.syntax.search import findings
from gamelabs.program.syntax_errors import InvalidFile, set_aside

DOCUMENTED = 'def f():\n    """One.\n\n    >>> f()\n    1\n    """\n    return 1\n\n'
SECOND = 'def g():\n    """It\'s two."""\n    return 2\n'

EVERYDAY = {
    "missing colon": [
        "if x > 1\n    pass",
        "def f(a, b)  # Adds.\n    return a + b",
        "if x:\n    pass\n☞else\n    pass",
        "for c in 'a:b';\n    pass",
        "if (a and\n☞    b)\n    pass",
        "def f(x):\n☞    if x return 1",
        "while (x)\n    pass",
        "class Card\n    pass",
        "if a // b\n    pass",
        "if a: b = 1\n☞else b = 2",
    ],
    "= for ==": ["if x = 1:", "while a == 1 and b = 2:", "if (x = 1):", "if f(n=1) = 2:"],
    "missing comma": [
        "f(a b)",
        'print("Score:" points)',
        "x = [1 2 3]",
        "def f(a b):",
        "a = b = 1\n☞a b = 1, 2",
        'd = {\n    "a": 1,\n☞    "b": 2\n    "c": 3,\n}',
        "x = [\n1,\n☞2\n3]",
    ],
    "missing operator": [
        "y = 2x",
        "print(f(x)lower())",
        "y = 3 * (a b)",
        "if x 5:",
        "y = a b\na = b = 1",
        "x 5",
    ],
    "unclosed bracket": [
        "x = f(1, 2\ny = 3",
        "print(len(x)\nprint(2)",
        "if f(x:\n    y = 1\nelse:\n    y = 2",
        "def f(a:\n    return a",
        "x = [\n    1,\n☞    2,\n\ny = 3",
        "x = [\n☞    f(1,\n    f(2),\n]",
        "x = f(a[1)",
        "for a in b(\n    x = a\n    y = a",
    ],
    "extra bracket": ["print(x))", "x = 1, 2]", "x = f(a])", "def f x):"],
    "mismatched brackets": ["x = [1, 2)", "f(a[1)]"],
    "unclosed quote": ['print("hello)', "x = hello'", 'x = "one\ntwo"', 'x = ["a, "b"]'],
    "mismatched quotes": ["print('hello\")"],
    "apostrophe in a string": ["print('it's a tie')", "x = 'don't say can't'", "f'{name}'s turn'"],
    "quote inside a string": ['print("She said "hello" to me")'],
    "text without quotes": [
        "print(Hello there!)",
        "x = Human wins",
        "raise ValueError(bad name)",
        "input(Your name: )",
    ],
    "backslash in a string": ['open("C:\\Users\\me")', 'x = "C:\\labs\\"', 'x = f"\\x{a}"'],
    "unmatched brace in an f-string": ['x = f"{name wins"', 'print(f"name} wins")'],
    "no value in an f-string's braces": ['x = f"{} wins"', 'x = f"{my name}"'],
    "unclosed triple quote": [
        DOCUMENTED.replace('    1\n    """', "☞    1") + SECOND,
        DOCUMENTED + SECOND.replace('two."""', "two.").replace('    """', '☞    """'),
        '"""A lab.\nimport random\n' + SECOND,
        'def f():\n☞    """One.""\n    return 1\n' + SECOND,
    ],
    "unopened triple quote": [DOCUMENTED.replace('    """One', "☞    Just one") + SECOND],
    "else with a condition": ["if a:\n    pass\n☞else b > 1:", "if a:\n    b\n☞else: b > 1\n    c"],
    "missing condition": ["if a:\n    pass\n☞elif:", "match x:\n☞    case:\n        pass"],
    "keyword as a name": ["class = 1", "def f(from, to):", "for in in x:", "def pass():"],
    "keyword in capitals": ["If x:", "def f():\n☞    Return 1", "x = a AND b", "Import random"],
    "misspelt keyword": [
        "def f():\n☞    retrun 1",
        "whlie x:",
        "deff f():",
        "improt random",
        "de f():",
        "for a tn b:",
    ],
    "missing space": ["deff():", "x = 1\n☞ifx > 1:"],
    "space in a name": ["high score = 1", "def my turn():", "my_turn = 1\n☞f(my turn)"],
    "sign in a name": ["high-score = 1", "2nd = 1", "def is-ace(card):"],
    "assignment to a call": ["f(x) = 1", "len(x) += 1"],
    "assignment the wrong way round": ["a + b = total", "1 = x", '"rock" = name'],
    "assignment in a return": ["def f(x):\n☞    return x = 1", "def f(x):\n☞    return x += 1"],
    "operator written backwards": ["if x =< 1:", "if x => 1:"],
    "space in an operator": ["if x = = 1:", "x + = 1", "if x ! = 1:"],
    "def without brackets": ["def f:", "def f x:"],
    "missing def": ["f(x):\n    return x", "f(x)\n    return x"],
    "missing keyword": ["x > 1:", "i, a in b:"],
    "leading zero": ["day = 07"],
    "two statements on a line": [
        "a = 1, b = 2",
        "a = 1 b = 2",
        "a = 1 and b = 2",
        "for a in b: if a:",
        "if a: b = 1 else: b = 2",
    ],
    "value as a parameter": ['def f("rock"):', "def f(a, 1):"],
    "arguments out of order": ['print(end="", x)'],
    "words of a comparison": ["if x is not in y:", "if x not 1:", "if x equals 1:"],
    "for without in": ["for i range(3):", "for range(3):"],
    "call without brackets": ["n = len items", 'raise ValueError "no"'],
    "comment without #": ["x = 1 start from one"],
    "dictionary without a colon": ['d = {"a" = 1}', 'd = {"a": 1, "b" 2}', 'd = {"a": 1, "b", 2}'],
    "stray colon": ["print(x):\ny = 1", "if x::"],
    "stray sign": [
        "if x: == 1:",
        "count ++= 1",
        "while, x:",
        "> x = 1",
        "d = {\n☞    1:: 2}",
    ],
    "condition over several lines": ["if a > 1\n    and a < 5:"],
    "stray character": ["x = 1?", "x = ♠"],
    "unfinished expression": ["x =", "x = 1 +", "assert", "if a and\n   b:"],
    "missing name": [
        "import",
        "from random import",
        "import a as",
        "import a,",
        "del",
        "def",
        "class:",
    ],
    "missing value": [
        "x = a + * b",
        "if a and or b:",
        "if x == :",
        "x = items[]",
        "f(a,, b)",
        "def (x):",
        "+= 1",
        "a..pop()",
    ],
    "sign after return": [f"def f(x):\n☞    return{sign} x" for sign in (" =", ":", ",")],
    "space after the f": ['print(f "{x} wins")'],
    "syntax error": ["x = 1.2.3", "x = [for]", "lambda", "x, y += 1, 2", "x = [1,\n☞    1.2.3]"],
}
BLOCKS = {
    "body at the margin": [
        "def f(x):\n☞y = x\nreturn y",
        'def f(x):\n    """Doc."""\n☞if x:\n    return 1\nreturn 2',
        "def f(x):\n    y = x\n☞return y",
        "def f(x):\n    y = x\n☞y += 1\n    return y",
    ],
    "block not indented": [
        "class A:\n☞def f(self):",
        "if x:\n☞y = 1",
        "def f(x):\n    for a in x:\n☞    print(a)",
    ],
    "empty block": [
        "def f():\n    # Later.\ndef g():\n    pass",
        "if x:\nelse:\n    pass",
        "def f():\n☞    if x:\n        # Later.\n    return 1",
        "x = 1\n☞def f():  # The end.",
    ],
    "unexpected indent": [" x = 1", "x = 1\n☞    y = 2", "def f():\n    a = 1\n☞     return a"],
    "inconsistent indentation": [
        "def f():\n    a = 1\n☞\treturn a",
        "def f():\n☞\ta = 1\n    b = 2\n    return a",
        "def f():\n    a = 1\n☞   return a",
        "def f():\n☞   a = 1\n    b = 2\n    return a",
        "def f():\n☞     a = 1\n    return a",
    ],
    "else not lined up": [
        "if a:\n    b = 1\n☞    else:\n    b = 2",
        "if a:\n    b\n☞  else:\n    c",
    ],
    "line between if and else": ["if a:\n    b = 1\n☞print(b)\nelse:\n    b = 2"],
    "else without if": ["x = 1\n☞else:", "if a:\n    b\nelse:\n    c\n☞elif d:"],
    "except without try": ["x = 1\n☞except ValueError:"],
    "try without except": [
        "try:\n    x = 1\nprint(x)",
        "try:\n    try:\n        a()\n    except E:\n        b()\n",
    ],
    "case outside match": ["x = 1\n☞case 1:"],
    "return outside a function": ["x = 1\n☞return x", "def f():\n    return 1\n☞return 2"],
    "break outside a loop": ["if x:\n☞    break", "for a in b:\n    def f():\n☞        continue"],
}
MAKER = "def make():\n    wins = 0\n{}    def play():\n{}        wins += 1\n{}    return play"
GAME = "game = Game()\ndef start():\n    game.misses = 0\n"
SCOPES = {
    "nonlocal for a top-level name": [
        GAME + MAKER.format("", "☞        nonlocal wins, game\n", ""),
        GAME + "def guess():\n☞    nonlocal game\n    game.misses += 1",
        "x = 1\ndef f():\n☞    nonlocal x",
    ],
    "declaration without plain names": [
        MAKER.format("", f"☞        nonlocal{rest}\n", "")
        for rest in (" game.misses", " wins, game.word", " wins[0]", "(wins)", ' "wins"', " a b")
    ],
    "nonlocal in the outer function": [MAKER.format("☞    nonlocal wins\n", "", "")],
    "declared after use": [
        MAKER.format("", "", "☞        nonlocal wins\n"),
        "def f():\n    print(x)\n☞    global x",
    ],
    "declaration with a value": [MAKER.format("", "☞        nonlocal wins += 1\n", "")],
    "nonlocal without a variable": [MAKER.format("", "☞        nonlocal win\n", "")],
    "nonlocal with no outer function": ["nonlocal x", "def f():\n☞    nonlocal x\n    x = 1"],
    "parameter declared again": ["def f(x):\n☞    global x"],
    "name given twice": ["def f(a, a):", "f(a=1, a=2)"],
    "case with a bare name": [
        "match x:\n☞    case rock:\n        pass\n    case paper:\n        pass"
    ],
    "import out of place": ["def f():\n☞    from random import *"],
}
HABITS = {
    "else if": [f"if a:\n    pass\n☞{word} b:" for word in ("else if", "elseif", "elsif")]
    + ["if a:\n    pass\n☞else if b = 1\n    pass"],
    "&& or ||": ["if a && b:", "x = a || b || c", "x = (a && b"],
    "! for not": ["if !done:", "x = a and !(b)"],
    "===": ["if a === b:", "if a !== b:"],
    "not equal of another language": ["if a <> b:", "if a ~= b:"],
    "++ or --": ["count++", "x[i]--;"],
    "braces round a block": ["if (x) {\n    y = 1\n}", "def f(x) {\n    return x\n}", "x = 1\n☞}"],
    "comment of another language": ["// It's a note", "/* A note */", "x = 1 // the first one"],
    "declaration of another language": ["var x = 1", "let x = 1;", "int x = 0;", "def f(int x):"],
    "function of another language": [
        "function f(x) {\n    return x;\n}",
        "public static int f(int[] a) {\n    return 1;\n}",
    ],
    "for loop of another language": [
        "for (int i = 0; i < 5; i++) {\n    f(i);\n}",
        "for (x in xs):",
        "for i = 1 to 10:",
    ],
    "?: for a choice": ["x = a > b ? a : b"],
    "arrow function": ["f = (a, b) => a + b", "f(x => x * 2)"],
    "catch or throw": ['throw new Error("no")', "try:\n    f()\n☞catch ValueError:"],
    "new": ["deck = new Deck()"],
    "Scheme": ["(define (f x)\n  (+ x 1))", "y = (+ a b)"],
    "then or end": ["if x then\n    y = 1\nend", "while x do\n    y = 1", "x = 1\n☞end if"],
    "Python 2": ['print "hello"', "print x, y", 'raise ValueError, "no"'],
}
PASTED = {
    "pasted prompt": [
        '"""A\nlab.\n"""\n☞>>> def f():\n    return 1',
        ">>> f(1)\nHuman wins!",
        "def f():\n☞    >>> f()\n    return 1",
        "In [1]: import os",
    ],
    "Markdown fence": ["```python\nx = 1\n```"],
    "a line that is not Python": [
        "%matplotlib inline",
        "!pip install numpy",
        "pip install numpy",
        "PS C:\\labs> gamelabs check",
    ],
    "saved shell session": [
        'Python 3.12.1 (main, Dec  7 2023) [MSC v.1937] on win32\nType "help" for more.\n>>> 1\n1'
    ],
    "saved as rich text": ["{\\rtf1\\ansi\n\\f0 def f():\\\n    return 1}"],
    "merge conflict": ["<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> main"],
    "saved as a web page": ["<!DOCTYPE html>\n<pre>x = 1</pre>"],
    "pasted line numbers": ["1 def f():\n2     x = 1\n3     return x", "x = 1\n☞12 y = 2"],
    "lost indentation": ["def f(x):\n☞if x:\nreturn 1\nreturn 2"],
    "curly quotes": ["x = “rock”", "x = ‘rock’", 'x = "rock”', "print(“it's #1”)"],
    "non-breaking space": ["x =\xa01\ndef f():\n\xa0 pass", "def f():\n☞\xa0\xa0\xa0\xa0return 1"],
    "invisible difference": ["x = 1\u200b", "x = 1\0"],
    "dash for a minus": ["x = a – 1"],
    "maths sign": ["x = a × b", "if a ≤ b:", "x = a²"],
    "full-width punctuation": ["print（x）", "if x：\n    pass", "f(a，b)"],
    "text that is not code": [
        "Here's my third function:\nx = 1",
        "This function returns the number of a name.",
        "Copy code",
        "1. **Loop**: goes through the list.",
        "-----",
    ],
}
SLIPS = EVERYDAY | BLOCKS | SCOPES | HABITS | PASTED


def errors(text):
    return syntax.describe_syntax_errors(set_aside(text)[1])


@pytest.mark.parametrize(("cause", "program"), [(c, p) for c in SLIPS for p in SLIPS[c]])
def test_cause_and_line(cause, program):
    line = program[: max(0, program.find("☞"))].count("\n") + 1
    first = errors(program.replace("☞", "") + "\n    pass" * program.endswith(":"))[0]
    assert (first.diagnosis, first.line) == (cause, line)
    assert "$" not in first.message or "$" in program


@pytest.mark.parametrize("line", ["nonlocal", "global", "nonlocal wins,", "nonlocal  # The count."])
def test_a_declaration_is_asked_for_a_name(line):
    (why,) = errors(MAKER.format("", f"        {line}\n", ""))
    assert (why.diagnosis, why.line) == ("missing name", 4)
    assert "value" not in why.message + why.hint


@pytest.mark.parametrize(
    ("top", "body", "advice"),
    [
        (GAME, "nonlocal wins, game", "Delete that name"),
        (GAME, "nonlocal wins, game; game = start()", "Delete that name"),
        (GAME, "nonlocal wins, start", "Delete that name"),
        ("import random\n", "nonlocal wins, random", "Delete that name"),
        ("total = 0\n", "nonlocal wins, total; total += 1", "move the line that first sets it"),
        (GAME, "nonlocal wins, total; total += 1", "Give it a first value"),
    ],
)
def test_a_name_that_nonlocal_cannot_find_gets_advice_that_works(top, body, advice):
    (why,) = errors(top + MAKER.format("", f"        {body}\n", ""))
    assert advice in why.hint


def all_causes():
    for module in pkgutil.iter_modules(syntax.__path__):
        for value in vars(import_module(f"{syntax.__name__}.{module.name}")).values():
            held = [*value.values()] if isinstance(value, dict) else value
            each = held if isinstance(held, list) else [held]
            yield from (cause for cause in each if isinstance(cause, SyntaxMistake))


def test_every_cause_has_a_program():
    assert {cause.name for cause in all_causes()} == SLIPS.keys()


def test_no_hint_asks_two_questions():
    assert [cause.hint for cause in all_causes() if cause.hint.count("?") > 1] == []


def test_no_cause_is_found_in_a_right_program():
    for path in [*(folders.ROOT / "solutions").glob("*.py"), *folders.PACKAGE.glob("s*/*.py")]:
        text = read_work(path)
        assert findings(InvalidFile(text, text, (range(1, text.count("\n") + 1),))) == {}, path


@pytest.mark.parametrize(
    "right",
    [
        'a = "x && y // z; <br> “it’s” – ≤"',
        "a = b // c + d--e  # if x = 1 {",
        "new, function, var, then, end, match, case = f(key=1, **{1: 2})",
        "a = [x for x in y if x != 1][::2]",
        "a = '\\'' + r'C:\\Users' + f'{{{b!r:>{c}}}}'",
    ],
)
@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ("if x\n    {}", "missing colon"),
        ("f(1 2); {}", "missing comma"),
        ("x = 07; {}", "leading zero"),
    ],
)
def test_right_code_beside_a_slip_is_not_blamed(right, slip, cause):
    told = errors(f"{right}\n{slip.format(right)}")
    assert [(why.diagnosis, why.line) for why in told] == [(cause, 2)]


@pytest.mark.parametrize(
    "cause", ["saved as rich text", "lost indentation", "pasted line numbers", "non-breaking space"]
)
def test_one_cause_of_many_flaws_is_told_once(cause):
    assert len(errors(SLIPS[cause][0].replace("☞", ""))) == 1


def test_each_function_gets_its_own_cause():
    text = 'def a():\n    """One.\n    return 1\ndef b()\n    """Two."""\ndef c():\nreturn 3'
    assert [(why.line, why.diagnosis) for why in errors(text)] == [
        (2, "unclosed triple quote"),
        (4, "missing colon"),
        (7, "body at the margin"),
    ]


@pytest.mark.parametrize(
    "text", ["x = 1.2.3", "x = (1..5)", "if " + "a = " * 9000, "$\n" + "#" * 10**6], ids=range(4)
)
def test_an_unexplained_error_gets_no_guess(text):
    (why,) = errors(text)
    assert (why.diagnosis, why.line) == ("syntax error", 1)
    assert not re.search("colon|comma|bracket|quote|Maybe", why.message + why.hint)
