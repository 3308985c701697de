"""`expect_code`: what breaks a rule on how, and what only looks as if it did."""

import pytest

HELPERS = {"mine.py": "def order(xs):\n    return sorted(xs)\ndef down(n):\n    return down(n - 1)"}
STUB = '''
def given(xs):
    """Given."""
    return [x for x in sorted(xs)]
def f(xs):
    raise NotImplementedError
def other(xs):
    raise NotImplementedError
'''
CASES = {
    'without=["loops"]': {
        "def f(xs):\n    for x in xs: pass": 2,
        "def f(xs):\n    return sum(x for x in xs)": 2,
        "def f(xs): return g()\ndef g(): return h()\ndef h():\n    while 1: pass": 4,
        "def f(xs):\n    def inner():\n        for x in xs: pass\n    return inner()": 3,
        "def f(xs): return A().go()\nclass A:\n    def go(self):\n        while 1: pass": 4,
        "def f(xs): return 1\ndef unused():\n    for x in []: pass\nfor x in []: f(x)": None,
        "def f(xs): return given(other(xs))\ndef other(xs): return [x for x in xs]": None,
        "def f(xs):\n    while 1: pass\ndef f(xs): return 1": None,
        "def f(xs):\n  class A:\n    def go(self):\n      while 1: pass\n  A().go()": 4,
        "def f(g): return g()\ndef g():\n    while 1: pass": None,
    },
    'without=["sorted", "sort", "max", "math.sqrt"]': {
        "def f(xs):\n    return sorted(xs)": 2,
        "def f(xs):\n    xs.sort()": 2,
        "order = sorted\ndef f(xs): return order(xs)": 1,
        "from builtins import sorted as s\ndef f(xs): return s(xs)": 2,
        "import math as m\ndef f(x): return m.sqrt(x)": 2,
        "from math import *\ndef f(x): return sqrt(x)": 2,
        "def f(x):\n    from math import sqrt\n    return sqrt(x)": 3,
        "import mine\ndef f(xs): return mine.order(xs)": "Line 2 of mine.py",
        "from mine import *\ndef f(xs): return order(xs)": "Line 2 of mine.py",
        "def f(xs):\n    max = sorted = 0  # Not sorted()\n    return max, sorted, 'sorted'": None,
        "def f(xs): return max(xs)\nif __name__ == '__main__':\n    max = f([1])": 1,
        "def sort(xs): return xs\ndef f(xs): return sort(xs)": None,
        "import math\ndef f(box):\n    box.max = math.pi\n    return box.max": None,
    },
    "recursive=True": {
        "def f(xs): return f(xs[1:])": None,
        "def f(xs): return g(xs)\ndef g(xs): return h(xs)\ndef h(xs): return g(xs)": None,
        "def f(xs):\n    def go(n): return go(n - 1)\n    return go(3)": None,
        "from mine import down\nf = lambda xs: down(3)": None,
        "def f(xs):\n    f = 0\n    return f": 1,
        "def f(xs): return xs.f()": 1,
        "def f(xs): return f(xs)\ndef f(xs): return 1": 2,
        "def f(xs): return total\ntotal = 0\ntotal = f([])": 1,
        "def g(): return g()\ndef f(xs): return 1": 2,
        "def f(xs):\n    raise NotImplementedError": "not",
    },
}


@pytest.mark.parametrize(
    ("rule", "program", "place"),
    [(rule, *case) for rule, cases in CASES.items() for case in cases.items()],
)
def test_a_rule_follows_helpers_and_names_the_line(toy, rule, program, place):
    tests = f"from gamelabs.suite import expect_code\ndef test_how(): expect_code('f', {rule})"
    (exercise,) = toy(
        tests, program + STUB.partition("def f")[0], stub=STUB, modules=HELPERS
    ).exercises
    assert exercise.score == (place is None)
    assert place in exercise.message if isinstance(place, str) else exercise.line == place


@pytest.mark.parametrize("way", ["", "same_process = true"])
def test_a_rule_may_be_for_a_method_or_a_whole_script(failures, way):
    tests = """
        from gamelabs.suite import expect_code
        def test_size(): expect_code("Tree.size", recursive=True, without=["loops"])
        def test_show(): expect_code("Tree.show", without=["loops"])
        def test_file(): expect_code(without=["while"])
    """
    program = """\
        class Tree:
            def size(self): return 1 + self.left.size()
            def show(self):
                while self: pass
    """
    assert failures(tests, program, way) == {
        "show": "Tree.show must be written without loops. Line 4 has `while`.",
        "file": "Your program must be written without `while`. Line 4 has `while`.",
    }
