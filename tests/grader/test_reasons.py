"""The general rules: each fires on a program that has its mistake, and not on a near miss.

A case is a call with what it should give, a program, the diagnosis, and words of the feedback.
The program marks the line that is to be blamed with `#!`. A near miss has "" for the diagnosis
and the words, and marks the line that raises, or else the `def`. The edit search is off.
"""

import importlib
import pkgutil

import pytest

from gamelabs.explain import rules
from gamelabs.explain.rules.missing import OTHER_PYTHON
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.render.feedback import explanation
from gamelabs.suite import Mistake

# fmt: off
ERRORS = [
    ("f(0, 0) == 0", "def f(a, b):\n return divmod(1, a)[0] + b #!", "", ""),
    ("f(0) == 0", "def f(a):\n return 1 / a**2 #!", "divides by zero", "`a ** 2`, which is 0"),
    # Items and keys
    ("f([1, 2]) == 0", "def f(a):\n i = 1\n return a[0] + a[i + 1] #!", "index past the end",
     "`a[i + 1]` asks for position 2, but `a` has 2 items: [1, 2]"),
    ("f([]) == 0", "def f(a):\n return (a and a[0]) or a[-1] #!",
     "takes an item from an empty sequence", "`a[-1]` asks for position -1, but `a` is empty"),
    ("f([]) == 0", "def f(a):\n return max(a) #!", "takes an item from an empty sequence",
     "`max(a)` finds `a` empty"),
    ("f([1, 2]) == 0", "def f(a):\n while True:\n  b = max(a) #!\n  a.remove(b)",
     "takes more items than there are", "Line 4 takes items out of it"),
    ("f([5]) == 0", "def f(a):\n for x in a:\n  print(a[x]) #!", "uses an item as a position",
     "position 5"),
    ("f(['x']) == 0", "def f(a):\n for x in a:\n  print(a[x]) #!", "uses an item as a position",
     '`x` is a string, "x"'),
    ("f([1, 2]) == 0", "def f(a):\n for i in range(len(a)):\n  a[i] + 1\n  a.pop() #!",
     "changes a collection while looping over it", "Line 4 takes items out"),
    ("f({1: 2}) == 0", "def f(d):\n for k in d: #!\n  d[k + 1] = 0",
     "changes a collection while looping over it", "the loop is over `d`"),
    ("f(1) == 0", "def f(n):\n a = []\n a[0] = n #!", "assigns to a position that is not there",
     "`a` is empty"),
    ("f([1]) == 0", "def f(a):\n while a:\n  for _ in 'ab':\n   a.pop() #!",
     "takes more items than there are", "`a.pop()` finds `a` empty"),
    ("f('1') == 0", "T = {1: 2}\ndef f(k):\n return T[k] #!", "looks for a value in another form",
     '`T` has no key "1". That is a string, and each there is a number'),
    ("f('a') == 0", "def f(k):\n return ['A'].index(k) #!", "looks for a value in another form",
     'though it has "A"'),
    ("f('b') == 0", "T = {'a': 2}\ndef f(k):\n return T[k] #!", "", '`T` has no key "b"'),
    ("f('b') == 0", "def f(k):\n d = {}\n d[k] += 1 #!", "updates a key that is not there yet",
     '`d` has no key "b"'),
    ("f([2, 1]) == 0", "def f(a):\n m = a[0]\n while a:\n  a.remove(m) #!",
     "removes an item that is already gone", "looks for 2 in [1]"),
    ("f([]) == 0", "def f(a):\n return sum(a) / len(a) #!", "divides by zero", "by `len(a)`"),
    ("f('x') == 0", "def f(s):\n return int(s) #!", "", '`int(s)` is given "x"'),
    ("f(9) raises", "def f(n):\n return [1][n] #!", "raises another kind of error", "position 9"),
    ("f(9) raises", "def f(n):\n raise Exception(n) #!", "raises another kind of error", ""),
    # Types
    ("f(3) == 0", "def f(n):\n return 'Score ' + n #!", "mixes text and a number",
     "`n` is a number, 3"),
    ("f(3) == 0", "def f(n):\n s = ''\n n += s #!", "mixes text and a number", "`s` is a string"),
    ("f(3) == 0", "def g(): return 1\ndef f(n):\n return str(n) + g() #!",
     "mixes text and a number", "adds a string and a number"),
    ("f(3) == 0", "def f(*args):\n return 100 / args #!", "whole collection in place of an item",
     "`args` is a tuple"),
    ("f([1]) == 0", "def f(a):\n return a + (1,) #!", "joins two kinds of collection", "a list"),
    ("f([1]) == 0", "def f(a):\n for i in len(a): pass #!", "loops over a number", "`len(a)` is"),
    ("f(1) == 0", "def f(n):\n return n[0] #!", "takes a single value for a collection", "`n` is"),
    ("f(1) == 0", "def f(n):\n return len(n) #!", "takes a single value for a collection", "`n`"),
    ("f([1]) == 0", "def f(a):\n return range(a) #!", "no whole number where one is needed", "[1]"),
    ("f('ab') == 0", "def f(a):\n return a[len(a) / 2] #!", "no whole number where one is needed",
     "1.0"),
    ("f('ab') == 0", "def f(s):\n s[0] = 'x' #!", "changes a tuple or a string", '"ab"'),
    ("f([1]) == 0", "def f(a):\n return {1: 2}[a] #!", "list as a key", "`a` is a list"),
    ("f((1, 2, 3)) == 0", "def f(t):\n a, b = t #!", "unpacks the wrong number of values",
     "2 names, but `t` is a tuple, (1, 2, 3)"),
    ("f(['abc']) == 0", "def f(t):\n for a, b in t: pass #!",
     "unpacks the wrong number of values", "each item"),
    # Calls and attributes
    ("f(1) == 0", "def g(): return 1\ndef f(n):\n return n - g #!",
     "function named but not called", "`g` is a function"),
    ("f(1) == 0", "def g(): return 1\ndef f(n):\n x = g #!\n return n - x",
     "function named but not called", "line 3 does not call `g`"),
    ("f(1) == 0", "def g(): return 1\ndef h(x): return x + 1\ndef f(n):\n return h(g) + n #!",
     "function named but not called", "`g`"),
    ("f('a') == 0", "def f(s):\n return s.upper + '!' #!", "function named but not called",
     "`s.upper`"),
    ("f([1]) == 0", "def f(a):\n return len[a] #!", "function named but not called", "square"),
    ("f([1]) == 0", "def f(a):\n return a(0) #!", "calls what is no function", "`a` is a list"),
    ("f([1]) == 0", "def f(a):\n max = 0 #!\n return max(a)", "variable hides a function",
     "`max` is a number"),
    ("f(1) == 0", "def f(n):\n def g(x): return x + n\n return g() #!",
     "calls a function where it should hand it back", "`g()`"),
    ("f(1) == 0", "def g(a, b): pass\ndef f(n):\n g(n) #!", "wrong number of arguments",
     "`g(n)` passes 1 argument, and line 1 has `def g(a, b)`"),
    ("f(1) == 0", "import random\ndef f(n):\n random.randint(n) #!",
     "wrong arguments for one of Python's functions", "passes 1 argument"),
    ("f(1) == 0", "class G: pass\ng = G()\ng.s = set()\ndef f(n):\n g.s.append(n) #!",
     "method of another type", "`g.s` is a set, set(). `append` is for a list"),
    ("f([]) == 0", "def f(a):\n a.apend(1) #!", "misspelt name", "has `append`"),
    ("f(1) == 0", "import math\ndef f(n):\n math.sqroot(n) #!", "misspelt name", "has `sqrt`"),
    ("f([]) == 0", "def f(a):\n a.push(1) #!", "attribute that is not there", "no `push`"),
    # None
    ("f([1]) == 0", "def f(a):\n a = a.sort() #!\n return a[0]",
     "uses the None of a change in place", "`a.sort()` gives None"),
    ("f([1]) == 0", "import random\ndef f(a):\n for x in random.shuffle(a): pass #!",
     "uses the None of a change in place", "shuffle"),
    ("f(1) == 0", "def g(n):\n print(n) #!\ndef f(n):\n return g(n) + 1",
     "prints instead of returning", "g prints"),
    ("f(1) == 0", "def g(n): #!\n n += 1\ndef f(n):\n x = g(n)\n return x + 1",
     "helper returns nothing", "`x` is None"),
    ("f(1) == 0", "def f(n):\n x = {}.get(n)\n return x + 1 #!", "", "`x` is None"),
    ("f([]) == 0", "def f(a):\n x = None\n if a: x = a.sort()\n return x[0] #!", "", "is None"),
    # Names
    ("f(1) == 0", "def f(n):\n total = n\n return totl #!", "misspelt name", "there is a `total`"),
    ("f(1) == 0", "def f(date):\n days = 0\n return days + day #!", "ignores its parameter",
     "`date` is never used"),
    ("f([1]) == 0", "def f(a):\n half = len(a) / 2\n return a[:half] #!",
     "no whole number where one is needed", "`half` is a number, 0.5"),
    ("f(1) == 0", "def f(n):\n return n and true #!", "misspelt name", "`True`"),
    ("f(1) == 0", "def f(n):\n return n and Flase #!", "misspelt name", "`False`"),
    ("f(1) == 0", "def f(n):\n return n and tree #!", "name that is never given a value", ""),
    ("f(1) == 0", "def f(n):\n import randon #!", "misspelt name", "`random`"),
    ("f(1) == 0", "def f(n):\n return math.sqrt(n) #!", "missing import", "`math`"),
    ("f([1]) == 0", "def f(a):\n return reduce(max, a) #!", "missing import", "functools"),
    ("f(1) == 0", "import math\ndef f(n):\n return sqrt(n) #!", "module's name left out", "math"),
    ("f(1) == 0", "def f(n):\n return xrange(n) #!", "Python 2", ""),
    ("f('a') == 0", "def f(s):\n return string.upper() + s #!",
     "name that is never given a value", "`string`"),
    ("f(1) == 0", "def f(date):\n return day #!", "ignores its parameter", "`date` is never used"),
    ("f(1, 2) == 0", "def f(date, rows):\n return day #!", "ignores its parameter", "`date` is"),
    ("f(1) == 0", "def g():\n k = 1\ndef f(n):\n return n + k #!", "variable of another function",
     "g has its own"),
    ("f('red') == 0", "def f(s):\n return s == red #!", "text without quotes", '"red"'),
    ("f(1) == 0", "def f(n):\n return tally(n) #!", "calls a function that is not there", "tally"),
    ("f(1) == 0", "class A:\n k = 1\n def m(self): return k #!\ndef f(n): return A().m() + n",
     "self left out", "`k`"),
    ("f(1) == 0", "def f(n):\n def g():\n  n += 1 #!\n g()", "missing nonlocal", "the one in f"),
    ("f(1) == 0", "k = 0\ndef f(n):\n k += n #!", "missing global", "top of the file"),
    ("f(1) == 0", "def g(): pass\ndef f(n):\n g = g() + n #!", "variable hides a function",
     "line 3"),
    ("f([]) == 0", "def f(a):\n for x in a: pass\n return x #!",
     "set only in a loop that never ran", "`a` is empty"),
    ("f([0]) == 0", "def f(a):\n for x in a:\n  if x: y = 1\n return y #!",
     "set only in a branch that was not taken", "line 3, which sets it, did not run"),
    ("f(1) == 0", "def f(n):\n k += n #!", "variable has no starting value", "`k`"),
    # Parameters
    ("f(1) == 1", "def f(n):\n n = 0 #!\n return n", "overwrites its parameter", "replaces `n`"),
    ("f(1) == 1", "k = 2\ndef f(n):\n return k #!", "ignores its parameter", "reads `k`"),
    ("f(1) == 1", "def f(n): #!\n n = n + 1\n return n", "", ""),
]
RESULTS = [
    # An error was due
    ("f(9) raises", "def f(n):\n if n < 5: return n\n return -1 #!",
     "returns a value where it should raise", "Line 3 returns -1."),
    ("f(9) raises", "def f(n):\n if n < 5: return n\n print('No') #!",
     "prints where it should raise", "Line 3"),
    ("f(9) raises", "def f(n):\n if n > 5:\n  return ValueError(n) #!\n return n",
     "returns an error instead of raising it", "Line 3"),
    ("f(9) raises", "def f(n):\n if n > 5:\n  ValueError(n) #!\n return n",
     "returns an error instead of raising it", "never raised"),
    ("f(0) raises", "def f(n):\n return 'ab'[n - 1] #!", "lets a bad value through", "no `raise`"),
    ("f(0) raises", "def f(n):\n if n > 2: #!\n  raise ValueError\n return 'ab'[n - 1]",
     "lets a bad value through", "got past `n > 2`"),
    # None came back
    ("f(1) == 1", "def f(n): #!\n 'Doc.'\n return", "function has no code yet", ""),
    ("f(1) == 2", "def f(n):\n print('It is', n + 1) #!", "prints instead of returning", "Line 2"),
    ("f(1) == 2", "def f(n): #!\n print('here', 12)\n n += 1", "no return", ""),
    ("f(1) == 2", "def f(n):\n return print(n) #!", "uses the result of print", ""),
    ("f([2, 1]) == [1, 2]", "def f(a):\n return a.sort() #!", "uses the None of a change in place",
     "`a.sort()`"),
    ("f(2) == 0", "def f(n):\n if n == 0: return 0\n print(n)\n f(n - 1) #!",
     "drops the result of a call", "`f(n - 1)`"),
    ("f(2) == 3", "def f(n):\n n + 1 #!", "result not returned", "`n + 1`"),
    ("f([1]) == 1", "def f(a):\n for x in a: #!\n  if x > 1: return 0", "no return after the loop",
     "came to its end"),
    ("f([]) == 1", "def f(a):\n for x in a: #!\n  if x > 1: return 0", "no return after the loop",
     "ran no pass"),
    ("f(0) == 1", "def f(n):\n if n > 0:\n  return 1\n elif n < 0: #!\n  return 2",
     "a path with no return", "After line 4"),
    ("f(0) == 1", "def f(n):\n if n: return 1\n return None #!",
     "returns None in place of an answer", "`return None`"),
    ("f(0) == 1", "def f(n):\n x = None\n if n: x = 1\n return x #!",
     "returns None in place of an answer", "from line 2"),
    ("f(0) == 1", "def f(n): #!\n return {}.get(n)", "", ""),
    # The wrong kind of thing came back
    ("f(1) == 'a 1'", "def f(n):\n return 'a', n #!", "commas make a tuple", ""),
    ("f('a') == 'A'", "def f(s):\n return s.upper #!", "function named but not called", "itself"),
    ("f('b') == 'a b'", "def f(s): #!\n return 'a' + s", "invisible difference", "missing space"),
    # Loops
    ("f([1, 2])", "def f(a):\n for x in a:\n  if x == 2:\n   return True\n  return False #!",
     "loop always ends on its first pass", "here at line 5"),
    ("f([1, 2])", "def f(a):\n for x in a:\n  while x:\n   break\n  return x == 2 #!",
     "loop always ends on its first pass", "here at line 5"),
    ("f([1])", "def f(a): #!\n for x in a:\n  return x == 2", "", ""),
    ("f([1, 1]) == []", "def f(a):\n for x in a:\n  a.remove(x) #!\n return a",
     "changes a collection while looping over it", "Line 3"),
    ("f([1, 1]) == []", "def f(a): #!\n for x in a:\n  if x:\n   a.remove(x)\n   break\n return a",
     "", ""),
    ("f([2, 1])", "def f(a):\n for x in a:\n  found = x == 2 #!\n return found",
     "only the last pass counts", "`found`"),
    ("f([2, 1]) == 2", "def f(a):\n for x in a:\n  a.count(x)\n return x #!",
     "uses the loop variable after the loop", "`x`"),
    ("f([2, 1]) == 3", "def f(a): #!\n for x in a:\n  if x: break\n return x", "", ""),
    ("f([1]) == [2]", "def f(a):\n for x in a:\n  x = 2 #!\n return a",
     "assigns to the loop variable in vain", "line 3"),
    ("f(1) == 0", "def f(n):\n k = 0\n while n > 0: #!\n  k += 1", "loop's condition never changes",
     "`n` unchanged"),
    ("f(1) == 0", "def f(n):\n while n > 0: #!\n  n += 1", "endless loop", ""),
    ("f(1) == 0", "def f(n):\n return f(n) #!", "calls itself with the same arguments", "f(1)"),
    ("f(99) == 0", "def f(n): #!\n return n < 2 or f(n - 1) + f(n - 2)", "", ""),
    # Lines without effect
    ("f([2, 1]) == [1, 2]", "def f(a):\n sorted(a) #!\n return a", "result thrown away", "sorted"),
    ("f('1') == 1", "def f(s): #!\n try:\n  int(s)\n except ValueError: s = 0\n return 2", "", ""),
    ("f([2, 1]) == [1, 2]", "def f(a):\n a.sort #!\n return a", "function named but not called",
     "`a.sort`"),
    ("f('1')", "def f(s):\n return s == 1 #!", "compares values that can never be equal",
     'compares "1" with 1'),
    ("f('1')", "def f(s): #!\n return s == 1 or s == 'one'", "", ""),
    ("f(1)", "def g(): return 1\ndef f(n):\n return g == n #!", "function named but not called",
     "compares the function"),
    ("f([]) == 0", "def f(a):\n if a == (): return 0 #!\n return 1",
     "compares with one kind of empty", "[] with ()"),
    ("f([]) == 0", "def f(a):\n if a == (): return 0 #!\n return a[0]",
     "compares with one kind of empty", "does not catch"),
    ("f((1, 2)) == [(1, 2)]", "def f(t):\n a = []\n a += t #!\n return a",
     "adds an item's parts in place of the item", "(1, 2)"),
    ("f([1, 2]) == 3", "def f(a):\n while a:\n  x = a.pop()\n  return x #!",
     "loop always ends on its first pass", "line 4"),
    ("f([1, 2]) == 2", "def f(a):\n m = 0\n for x in a:\n  if x > m:\n   n = x #!\n return m",
     "sets a variable that is never read", "`n`"),
    ("f(1, [(1, 2)]) == 1", "def f(x, a):\n if x in a[0:]: #!\n  return 1\n return 0",
     "compares values that can never be equal", "items like (1, 2)"),
    ("f(1, [2]) == 0", "def f(x, a):\n for x in a: #!\n  a[0] = x\n return x",
     "overwrites its parameter", "`x`"),
    # What the whole shows
    ("f([(4, 1), (1, 3), (3, 4), (2, 2)]) == [(4, 1), (2, 2), (1, 3), (3, 4)]",
     "def f(a):\n a.sort() #!\n return a", "orders by the wrong part of each item", ""),
    ("f(1, [1]); not f(1, [1, 1]); not f(2, [1])", "def f(x, a):\n return a.count(x) < 2 #!",
     "fails only when the value is not there", "Here 2 is not."),
    ("f(1, [1]); not f(1, [1, 1]); f(3, [1]); not f(2, [1])",
     "def f(x, a): #!\n return a.count(x) < 2", "", ""),
    ("f(1, 2) == 3", "def f(a, b): #!\n return a + a", "never uses a parameter", "`b`"),
    ("f([1, 3, 2]) == [3, 2, 1]", "def f(a):\n return sorted(a) #!", "right items in reverse order",
     ""),
    ("f([1]) == 1; f([]) == 0; f([2]) == 1", "def f(a):\n return len(a) or 1 #!",
     "fails only on an empty sequence", ""),
    ("f([1]) == 1; f([2]) == 1; f([]) == 0; f([3]) == 0", "def f(a): #!\n return len(a) or 1", "",
     ""),
    ("f(1) == [1]; f(2) == [2]", "def f(n, a=[]): #!\n a.append(n)\n return a[:]",
     "default value shared between calls", "`a`"),
    ("f(1) == 1; f(2) == 2", "k = 0\ndef f(n):\n global k\n k += n #!\n return k",
     "depends on an earlier call", "`k`"),
    ("f(1) == 1; f(2) == 9", "k = 0\ndef f(n): #!\n global k\n k += n\n return k", "", ""),
]
# fmt: on


@pytest.fixture
def feedback(toy_of, score):
    """Without the search by small edits, which has tests of its own."""

    def feedback(check, program, **options):
        options |= {"search_steps": 0, "line_search_steps": 0}
        return score(toy_of(check), program, **options).exercises[0]

    return feedback


@pytest.mark.parametrize(("check", "program", "diagnosis", "words"), [*ERRORS, *RESULTS])
def test_the_cause_at_its_line(feedback, check, program, diagnosis, words):
    why = feedback(check, program)
    line = program[: program.index("#!")].count("\n") + 1
    assert (why.diagnosis, why.line) == (diagnosis, line), explanation(why)
    assert words in explanation(why)


def test_values_are_read_without_running_student_code(feedback, any_launcher):
    program = """
        class Spy:
            def __repr__(self): raise SystemExit
            __eq__ = __dir__ = __repr__
            @property
            def n(self):
                used.append(1)
                return 0
        used = []
        def f(a):
            spies = [Spy()]
            return spies[spies[0].n] and used[len(spies)]
    """
    why = feedback("f(0) == 0", program, launcher=any_launcher)
    assert "asks for position 1, but `used` has 1 item: [1]." in why.message


def test_a_file_is_closed_as_soon_as_its_function_has_raised(toy, score):
    tests = """
        def test_it(lab, tmp_path):
            assert lab.call("f", tmp_path / "log").raised(KeyError)
            assert (tmp_path / "log").read_text() == "hi"
    """
    program = "def f(path):\n file = open(path, 'w')\n file.write('hi')\n {}[0]"
    assert score(toy(tests), program).score == 1


def test_every_cause_has_a_case():
    modules = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    known = [v for each in modules for v in vars(importlib.import_module(each.name)).values()]
    names = {each.name for each in known if isinstance(each, Mistake)}
    needs_a_lab = {OTHER_PYTHON.name, REFUSED.name}  # See the tests of portability and stand-ins.
    assert names - {case[2] for case in [*ERRORS, *RESULTS]} == needs_a_lab
