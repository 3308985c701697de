"""The general rules: each fires on a program that has its mistake, and not on a near miss.

A case is a call with what it should give, a program, the diagnosis, and words of the feedback.
The program marks the line that is to be blamed with `#!`. A near miss has "" for the diagnosis,
and marks the line that raised or made the result. The edit search is off.
"""

import importlib
import pkgutil

import pytest

from gamelabs.engine import graded
from gamelabs.explain import rule_list, rules
from gamelabs.explain.rules.missing import OTHER_PYTHON
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.render.feedback import explanation
from gamelabs.suite import Mistake
from gamelabs.tracing import short_trace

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
     "takes an item from an empty sequence", "Line 4, `a.remove(b)`, made `a` []"),
    ("f([5]) == 0", "def f(a):\n for x in a:\n  print(a[x]) #!", "uses an item as a position",
     "position 5"),
    ("f(['x']) == 0", "def f(a):\n for x in a:\n  print(a[x]) #!",
     "no whole number where one is needed", 'Line 2, `for x in a`, gave `x`'),
    ("f([1, 2]) == 0", "def f(a):\n for i in range(len(a)):\n  a[i] + 1 #!\n  a.pop()",
     "index past the end", "made `a` [1], because `a` was [1, 2]. The loop's `range` was worked"),
    ("f([1]) == 0", "def f(a):\n while len(a) >= 0:\n  a.pop() #!",
     "takes an item from an empty sequence", "On line 2, `len(a) >= 0` was True"),
    ("f([1]) == 0", "def f(a):\n for x in list: #!\n  print(a)", "value of the wrong type",
     "the name of a type"),
    ("f([1]) == 0", "def f(lst):\n for x in lst:\n  print(x, ls) #!",
     "name that is never given a value", "whose variables are `lst` and `x`"),
    ("f(1) == 0", "def f(n):\n a = []\n a[0] = n #!", "assigns to a position that is not there",
     "`a` is empty"),
    ("f([1]) == 0", "def f(a):\n while a:\n  for _ in 'ab':\n   a.pop() #!",
     "takes an item from an empty sequence", "`a.pop()` finds `a` empty"),
    ("f('1') == 0", "T = {1: 2}\ndef f(k):\n return T[k] #!", "looks for a value in another form",
     '`T` has no key "1". That is a string, but each item there is a number'),
    ("f('a') == 0", "def f(k):\n return ['A'].index(k) #!", "looks for a value in another form",
     'though it has "A"'),
    ("f('b') == 0", "T = {'a': 2}\ndef f(k):\n return T[k] #!",
     "looks for a value that is not there", '`T` has no key "b"'),
    ("f('b') == 0", "def f(k):\n d = {}\n d[k] += 1 #!", "looks for a value that is not there",
     '`d` has no key "b"'),
    ("f([2, 1]) == 0", "def f(a):\n m = a[0]\n while a:\n  a.remove(m) #!",
     "looks for a value that is not there", "looks for 2 in [1]"),
    ("f([]) == 0", "def f(a):\n return sum(a) / len(a) #!", "divides by zero", "by `len(a)`"),
    ("f('x') == 0", "def f(s):\n return int(s) #!", "converts text that is no number",
     'int() is given "x"'),
    ("f(9) raises", "def f(n):\n return [1][n] #!", "raises another kind of error", "position 9"),
    ("f(9) raises", "def f(n):\n raise Exception(n) #!", "raises another kind of error", ""),
    # Types
    ("f(3) == 0", "def f(n):\n return 'Score ' + n #!", "mixes text and a number",
     "`n` is a number, 3"),
    ("f(3) == 0", "def f(n):\n s = ''\n n += s #!", "mixes text and a number", "`s` is a string"),
    ("f(3) == 0", "def g(): return 1\ndef f(n):\n return str(n) + g() #!",
     "mixes text and a number", "`g()` is a number, 1"),
    ("f(3) == 0", "def f(*args):\n return 100 / args #!", "whole collection in place of an item",
     "`args` is a tuple"),
    ("f([1]) == 0", "def f(a):\n return a + (1,) #!", "joins two kinds of collection", "a list"),
    ("f([1]) == 0", "def f(a):\n for i in len(a): pass #!", "takes a single value for a collection",
     "`len(a)` is"),
    ("f(1) == 0", "def f(n):\n return n[0] #!", "takes a single value for a collection", "`n` is"),
    ("f(1) == 0", "def f(n):\n return len(n) #!", "takes a single value for a collection", "`n`"),
    ("f([1]) == 0", "def f(a):\n return range(a) #!", "no whole number where one is needed", "[1]"),
    ("f('ab') == 0", "def f(a):\n return a[len(a) / 2] #!", "no whole number where one is needed",
     "1.0"),
    ("f('ab') == 0", "def f(s):\n s[0] = 'x' #!", "changes a tuple or a string", '"ab"'),
    ("f([1]) == 0", "def f(a):\n return {1: 2}[a] #!", "value of the wrong type", "`a` is a list"),
    ("f((1, 2, 3)) == 0", "def f(t):\n a, b = t #!", "unpacks the wrong number of values",
     "`t` is a tuple, (1, 2, 3)"),
    # Calls and attributes
    ("f(1) == 0", "def g(): return 1\ndef f(n):\n return n - g #!",
     "function named but not called", "`g` is a function"),
    ("f(1) == 0", "def g(): return 1\ndef f(n):\n x = g\n return n - x #!",
     "function named but not called", "Line 3, `x = g`"),
    ("f(1) == 0", "def g(): return 1\ndef h(x): return x + 1\ndef f(n):\n return h(g) + n #!",
     "function named but not called", "`g`"),
    ("f('a') == 0", "def f(s):\n return s.upper + '!' #!", "function named but not called",
     "`s.upper`"),
    ("f([1]) == 0", "def f(a):\n return len[a] #!", "function named but not called",
     "`len` is a function"),
    ("f([1]) == 0", "def f(a):\n return a(0) #!", "calls what is no function", "`a` is a list"),
    ("f(1) == 0", "def f(a):\n g() #!\n def g(): pass", "used before it is defined",
     "`g` is used before line 3 defines it"),
    ("f([1]) == 0", "def f(a):\n max = 0\n return max(a) #!", "variable hides a function",
     "Line 2 made `max` 0"),
    ("f(1) == 0", "def f(n):\n def g(x): return x + n\n return g() #!", "wrong number of arguments",
     "TypeError: g() missing"),
    ("f(1) == 0", "def g(a, b): pass\ndef f(n):\n g(n) #!", "wrong number of arguments",
     "`g(n)` passes 1 argument, and line 1 has `def g(a, b)`"),
    ("f(1) == 0", "import random\ndef f(n):\n random.randint(n) #!",
     "wrong arguments for one of Python's functions", "passes 1 argument"),
    ("f(1) == 0", "class G: pass\ng = G()\ng.s = set()\ndef f(n):\n g.s.append(n) #!",
     "attribute that is not there", "`g.s` is a set"),
    # None
    ("f([1]) == 0", "def f(a):\n a = a.sort() #!\n return a[0]",
     "uses the None of a change in place", "`a.sort()` gives None"),
    ("f([1]) == 0", "import random\ndef f(a):\n for x in random.shuffle(a): pass #!",
     "uses the None of a change in place", "shuffle"),
    ("f(1) == 0", "def g(n):\n print(n)\ndef f(n):\n return g(n) + 1 #!", "uses None as a value",
     "`g(n)` ended on line 2, `print(n)`, with no `return`"),
    ("f(1) == 0", "def g(n):\n n += 1\ndef f(n):\n x = g(n)\n return x + 1 #!",
     "uses None as a value", "`g(n)` ended on line 2"),
    ("f([]) == 0", "def f(a):\n x = None\n if a: x = a.sort()\n return x[0] #!",
     "uses None as a value", "Line 2 made `x` None"),
    # Names
    ("f(1) == 0", "def f(n):\n total = n\n return totl #!", "name that is never given a value",
     "`totl` is not defined in f"),
    ("f(1) == 0", "def f(date):\n days = 0\n return days + day #!", "ignores its parameter",
     "`date` is never used"),
    ("f([1]) == 0", "def f(a):\n half = len(a) / 2\n return a[:half] #!",
     "no whole number where one is needed", "`half` is a number, 0.5"),
    ("f(1) == 0", "def f(n):\n return n and true #!", "misspelt name", "`True`"),
    ("f(1) == 0", "def f(n):\n return n and tree #!", "name that is never given a value", ""),
    ("f(1) == 0", "def f(n):\n return math.sqrt(n) #!", "missing import", "`math`"),
    ("f([1]) == 0", "def f(a):\n return reduce(max, a) #!", "missing import", "functools"),
    ("f(1) == 0", "import math\ndef f(n):\n return sqrt(n) #!", "module's name left out", "math"),
    ("f(1) == 0", "def f(n):\n return xrange(n) #!", "Python 2", ""),
    ("f('a') == 0", "def f(s):\n return string.upper() + s #!",
     "name that is never given a value", "`string`"),
    ("f(1) == 0", "def f(date):\n return day #!", "ignores its parameter", "`date` is never used"),
    ("f(1, 2) == 0", "def f(date, rows):\n return day #!", "ignores its parameter", "`date` is"),
    ("f(1) == 0", "def g():\n k = 1\ndef f(n):\n return n + k #!", "variable of another function",
     "The `k` in g belongs"),
    ("f(1) == 0", "def f(n):\n def g():\n  n += 1 #!\n g()", "missing nonlocal", "the one in f"),
    ("f(1) == 0", "k = 0\ndef f(n):\n k += n #!", "missing global", "top of the file"),
    ("f([]) == 0", "def f(a):\n for x in a: pass\n return x #!",
     "set only in a loop that never ran", "never ran: `a` had no items"),
    ("f([0]) == 0", "def f(a):\n for x in a:\n  if x: y = 1\n return y #!",
     "set only in a branch that was not taken", "line 3 has not set it"),
    ("f(1) == 0", "def f(n):\n k += n #!", "variable has no starting value", "`k`"),
    # Parameters
    ("f(1) == 1", "def f(n):\n n = 0 #!\n return n", "overwrites its parameter", "replaces `n`"),
    ("f(1) == 1", "k = 2\ndef f(n):\n return k #!", "ignores its parameter", "reads `k`"),
    ("f(1) == 1", "def f(n):\n n = n + 1 #!\n return n", "", ""),
]
RESULTS = [
    # An error was due
    ("f(9) raises", "def f(n):\n if n < 5: return n\n return -1 #!", "lets a bad value through",
     "f has no `raise`"),
    ("f(9) raises", "def f(n):\n if n < 5: return n\n print('No') #!", "lets a bad value through",
     "ended on line 3"),
    ("f(9) raises", "def f(n):\n if n > 5:\n  return ValueError(n) #!\n return n",
     "returns an error instead of raising it", "Line 3"),
    ("f(0) raises", "def f(n):\n return 'ab'[n - 1] #!", "lets a bad value through", "no `raise`"),
    ("f(0) raises", "def f(n):\n if n > 2: #!\n  raise ValueError\n return 'ab'[n - 1]",
     "lets a bad value through", "`n > 2` was False, because `n` was 0"),
    # None came back
    ("f(1) == 1", "def f(n): #!\n 'Doc.'\n return", "function has no code yet", ""),
    ("f(1) == 2", "def f(n):\n print('It is', n + 1) #!", "prints instead of returning", "Line 2"),
    ("f(1) == 2", "def f(n):\n print('here', 12)\n n += 1 #!", "no return", ""),
    ("f([2, 1]) == [1, 2]", "def f(a):\n return a.sort() #!", "uses the None of a change in place",
     "`a.sort()`"),
    ("f(2) == 0", "def f(n):\n if n == 0: return 0\n print(n)\n f(n - 1) #!", "result thrown away",
     "`f(n - 1)`"),
    ("f(2) == 3", "def f(n):\n n + 1 #!", "result thrown away", "`n + 1`"),
    ("f([1]) == 1", "def f(a):\n for x in a: #!\n  if x > 1: return 0", "no return after the loop",
     "`x > 1` was False"),
    ("f([]) == 1", "def f(a):\n for x in a: #!\n  if x > 1: return 0", "no return after the loop",
     "`a` had no items"),
    ("f(0) == 1", "def f(n):\n if n > 0:\n  return 1\n elif n < 0: #!\n  return 2",
     "a path with no return", "After line 4"),
    ("f(0) == 1", "def f(n):\n if n: return 1\n return None #!",
     "returns None in place of an answer", "`return None`"),
    ("f(0) == 1", "def f(n):\n x = None\n while n: x = 1 #!\n return x",
     "keeps its starting value", "still has the None from line 2"),
    ("f([1]) == 1", "def f(a):\n sum = sum(a) #!", "variable hides a function", "`sum` has no"),
    ("f([[1]]) == [1]",
     "def f(a):\n for x in a:\n  if x != 1:\n   f(x) #!\n return []", "result thrown away", "f(x)"),
    ("f(0) == 1", "def f(n):\n return {}.get(n) #!", "", ""),
    # The wrong kind of thing came back
    ("f(1) == 'a 1'", "def f(n):\n return 'a', n #!", "commas make a tuple", ""),
    ("f('a') == 'A'", "def f(s):\n return s.upper #!", "wrong kind of value",
     "The result is a function"),
    ("f('b') == 'a b'", "def f(s):\n return 'a' + s #!", "invisible difference", "missing space"),
    # Loops
    ("f([1, 2])", "def f(a):\n for x in a:\n  if x == 2:\n   return True\n  return False #!",
     "loop always ends on its first pass", "`return False` on line 5"),
    ("f([1, 2])", "def f(a):\n for x in a:\n  while x:\n   break\n  return x == 2 #!",
     "loop always ends on its first pass", "on line 5"),
    ("f([1])", "def f(a):\n for x in a:\n  return x == 2 #!", "", ""),
    ("f([1, 1]) == []", "def f(a):\n for x in a:\n  a.remove(x) #!\n return a",
     "changes a collection while looping over it", "Line 3"),
    ("f([1, 1]) == []", "def f(a):\n for x in a:\n  if x:\n   a.remove(x) #!\n   break\n return a",
     "", ""),
    ("f([2, 1])", "def f(a):\n for x in a:\n  found = x == 2 #!\n return found",
     "replaces the right answer", "made `found` True, which is right"),
    ("f([2, 1]) == 2", "def f(a):\n for x in a:\n  a.count(x)\n return x #!",
     "uses the loop variable after the loop", "`x`"),
    ("f([2, 1]) == 3", "def f(a):\n for x in a:\n  if x: break\n return x #!", "", ""),
    ("f([1]) == [2]", "def f(a):\n for x in a:\n  x = 2 #!\n return a",
     "sets a variable that is never read", "No other line reads `x`"),
    ("f(1) == 0", "def f(n):\n k = 0\n while n > 0: #!\n  k += 1", "loop's condition never changes",
     "`n` stays 1"),
    ("f([1]) == 0", "def f(a):\n i = 0\n while i < len(a): #!\n  if not a:\n   a.pop()",
     "loop's condition never changes", "No line inside the loop changes `i`."),
    ("f(1) == 0", "def f(n):\n while n > 0: #!\n  n += 1", "loop never meets its end",
     "`n` goes 1, 2, 3, 4, 5 and so on"),
    ("f(1) == 0", "def f(n):\n return f(n) #!", "calls itself with the same arguments", "f(1)"),
    ("f(99) == 0", "def f(n):\n return n < 2 or f(n - 1) + f(n - 2) #!", "", ""),
    # Lines without effect
    ("f([2, 1]) == [1, 2]", "def f(a):\n sorted(a) #!\n return a", "result thrown away", "sorted"),
    ("f('1') == 1", "def f(s):\n try:\n  int(s)\n except ValueError: s = 0\n return 2 #!", "", ""),
    ("f([2, 1]) == [1, 2]", "def f(a):\n a.sort #!\n return a", "function named but not called",
     "`a.sort`"),
    ("f('1')", "def f(s):\n return s == 1 #!", "compares values that can never be equal",
     "a string with a number"),
    ("f('1')", "def f(s):\n return s == 1 or s == 'one' #!", "", ""),
    ("f([]) == 0", "def f(a):\n if a == (): return 0 #!\n return 1",
     "compares values that can never be equal", "a list with a tuple"),
    ("f([]) == 0", "def f(a):\n if a == (): return 0\n return a[0] #!",
     "takes an item from an empty sequence", "`a == ()` was False, because `a` was []"),
    ("f((1, 2)) == [(1, 2)]", "def f(t):\n a = []\n a += t #!\n return a", "adds a wrong item",
     "differs from [(1, 2)]"),
    ("f([1, 2]) == 3", "def f(a):\n while a:\n  x = a.pop()\n  return x #!",
     "loop always ends on its first pass", "line 4"),
    ("f([1, 2]) == 2", "def f(a):\n m = 0\n for x in a:\n  if x > m:\n   n = x #!\n return m",
     "sets a variable that is never read", "`n`"),
    ("f(1, [(1, 2)]) == 1", "def f(x, a):\n if x in a[0:]: #!\n  return 1\n return 0",
     "compares values that can never be equal", "a number with a tuple"),
    ("f(1, [2]) == 0", "def f(x, a):\n for x in a: #!\n  a[0] = x\n return x",
     "overwrites its parameter", "`x`"),
    ("f('Al') == 'Hi Al'", "def f(s):\n t = 'Hi {s}' #!\n return t", "f left out before a string",
     "The {s} on line 2"),
    ("f('Al') == 'Hi'", "def f(s):\n return 'Hi {s}'.format(s=s) #!", "", ""),
    ("not f('c')", "def f(s):\n if s == 'a' or 'b': #!\n  return True", "or with a bare value",
     "`'b'` after `or`"),
    ("f('b')", "def f(s):\n return s == ('a' or 'b') #!", "or with a bare value", "just one"),
    ("f((1,)) == 2", "def f(a):\n if a == []: return 0\n return len(a) #!", "", ""),
    # Following a value back
    ("f([-8, -2]) == -2", "def f(a):\n m = 0\n for x in a:\n  if x > m: m = x #!\n return m",
     "keeps its starting value", "`x > m`, was never true: `x` was -8, -2; `m` was 0."),
    ("f([1]) == [1]", "def f(a):\n b = [] #!\n a.append(b)\n return b", "keeps its starting value",
     "no other line changes it"),
    ("f(95) == 'A'", "def f(n):\n if n > 90: g = 'A'\n if n > 80: g = 'B' #!\n return g",
     "replaces the right answer", 'Line 2 made `g` "A", which is right'),
    ("f({1}, {1}) is True", "def f(a, b):\n return a & b #!", "wrong kind of value",
     "The result is a set, but should be True or False."),
    ("f(2) == 0.67", "def f(n):\n part = n / 3 #!\n return part", "rounds wrongly", "is 0.67"),
    ("f([1, 2]) == [1, 4]", "def f(a):\n b = []\n for x in a:\n  b.append(x) #!\n return b",
     "adds a wrong item", "made `b` [1, 2]"),
    ("f('abc') == 'abc'", "def f(s):\n t = ''\n for c in s[:2]:\n  t += c #!\n return t",
     "result stops short", 'values "a", "ab"'),
    ("f(2) == 'even'", "def f(n): #!\n print('even')\n return n % 2",
     "prints one thing and returns another", "something else is returned"),
    ("f(5) == 2", "def f(n):\n if n == 0: #!\n  return 1\n return 1 + f(n - 2)",
     "recursion never meets its base case", "`n` goes 5, 3, 1, -1, -3 and so on, and `n == 0`"),
    ("f(1) == 0", "def f(n):\n while True:\n  n += 2\n  if n == 8: #!\n   break",
     "loop never meets its end", "`n == 8` is always False: `n` goes 3, 5, 7, 9, 11"),
    # What the whole shows
    ("f([(4, 1), (1, 3), (3, 4), (2, 2)]) == [(4, 1), (2, 2), (1, 3), (3, 4)]",
     "def f(a):\n a.sort() #!\n return a", "right items in the wrong order", "in another order"),
    ("f([3, 1, 1]) == [3, 1]", "def f(a):\n a.sort() #!\n a.remove(1)\n return a",
     "right items in the wrong order", "`a.sort()`"),
    ("f([3, 1, 1]) == [3, 1]", "def f(a):\n b = set(a) #!\n return list(b)",
     "right items in the wrong order", "A set keeps no order."),
    ("f([1, 2]) == [2]", "def f(a):\n for x in a:\n  a.remove(x)\n return a.sort() #!",
     "uses the None of a change in place", "`a.sort()` gives None"),
    ("f([3, 1]) == [3]",
     "def f(a):\n b = []\n a.sort()\n for _ in 'x':\n  b.append(a[0]) #!\n return b",
     "adds a wrong item", "Line 3, `a.sort()`, made `a` [1, 3]"),
    ("f(1, 2) == 3", "def f(a, b): #!\n return a + a", "never uses a parameter", "`b`"),
    ("f([1, 3, 2]) == [3, 2, 1]", "def f(a):\n return sorted(a) #!",
     "right items in the wrong order", "in reverse order"),
    ("f([1]) == 1; f([]) == 0; f([2]) == 1", "def f(a):\n return len(a) or 1 #!", "",
     "gave 1, because `len(a)` was 0"),
]
# What is typed, the output that is due, and then the same as above.
SCRIPTS = [
    ("3", "Sum: 6", "n = int(input())\nprint('Sum', n * 2) #!", "wrong text",
     'Line 2 printed "Sum 6", where "Sum: 6" was expected.'),
    ("3", "Yes", "n = int(input())\nprint(n > 1) #!", "wrong text", 'has the text "Yes".'),
    ("4", "2", "n = int(input())\nprint(n / 2) #!", "number in another form", '"2.0"'),
    ("4", "Even", "n = int(input())\nprint('n is', n) #!\nprint('Even')", "prints too much",
     'Line 2 printed "n is 4"'),
    ("1", "0", "n = int(input())\nfor i in range(n + 1):\n print(i) #!", "prints too much",
     "which is more than was expected"),
    ("2", "##\n##", "for _ in range(int(input())):\n print('#') #!", "wrong text",
     'Line 2 printed "#", where "##" was expected.'),
    ("cat sat", "sat cat", "print(input()[::-1]) #!", "", 'printed "tas tac"'),
    ("4", "4", "n = int(input())\nif n > 5: #!\n print(n)", "prints too little",
     "The print on line 3 did not run. On line 2, `n > 5` was False"),
    ("4", "Yes", "n = input()\nif n > '5': #!\n print('Yes')\nelse:\n print('No')",
     "the right output is not reached", 'Line 3 has the text for "Yes", but did not run.'),
    ("4", "4", "def main(): #!\n print(input())", "function is never called", "No line calls main"),
    ("a", "a b", "s = input()\nprint(s, end='')\nprint('  b') #!",
     "output differs only in spacing", 'Line 3 printed "  b".'),
    ("3 5", "8", "n = int(input()) #!", "converts text that is no number", "2 values with spaces"),
    ("3", "1", "n = int(input())\nif n > 5:\n m = 1\nprint(m) #!",
     "set only in a branch that was not taken", "`n > 5` was False"),
    ("3", "9", "n = int(input('n? '))\nm = n + n #!\nprint(m)", "",
     "Line 2, `m = n + n`, made `m` 6, because `n` was 3 (line 1)."),
]
# A call, a program, and words that would be false of it.
FALSE_FACTS = [
    ("f(1) == 5", "t = 0\ndef g(n):\n global t\n t += n\ndef f(n):\n global t\n t = 0\n"
     " g(n)\n return t", "still has"),
    ("f(5) == 1", "def f(n):\n a, b = 0, 1\n for _ in range(n):\n  a, b = b, a + b\n return b",
     "reads `a`"),
    ("f([1, 2]) == 3", "def f(a):\n t = 0\n for x in a:\n  if isinstance(x, int): continue\n"
     "  t += x\n return t", "never true"),
    ("f(1) == 'A'", "def f(n):\n match n:\n  case 7: return 'C'", "`return 'C'`, ran"),
    ("f(['x']) == 1", "def f(a):\n t = 0\n try:\n  t = sum(map(int, a))\n except ValueError:\n"
     "  pass\n return t", "made `t` 0, because"),
    ("f([1, 2]) == 9", "def f(a):\n return a.pop() * len(a)", "`len(a)` was 2"),
    ("f([1]) == 9", "def f(a):\n t = 0\n for x in a:\n  'Add.'\n  t += x\n return t", "no items"),
    ("f(200) == 0", "def f(n):\n k = n\n while k > 0:\n  k -= 1\n while n:\n  k += 1", "`k > 0`"),
    ("f('ab') == 'ba'", "def f(s):\n t = ''\n for c in s:\n  t += c\n t = t[::-2]\n return t",
     "already differs"),
    ("f(0) == 1", "def f(n):\n if __name__ == 'main':\n  return 1\n return 2", "builtins"),
    ("f([1, 2]) == 0", "def f(a):\n for x in a:\n  x[1]", "only the value"),
    ("f([1, 2]) == 0", "def f(a):\n for x in a:\n  x[7]", "7 is a number"),
    ("f([]) == 0", "def f(a):\n a = a.copy\n return len(a)", "`len` is a function"),
    ("f(1) == 0", "def f(n):\n a = []\n a.append[n]", "made `a`"),
    ("f(1) == 0", "def f(n):\n while n:\n  if n > 1:\n   n -= 1", "no longer"),
    ("f([1, 2]) == [1, 2]",
     "def f(a):\n seen = set()\n b = []\n for x in a:\n  b.insert(0, x)\n return b", "A set"),
    ("f(2) == 4", "def f(n):\n t = n * 7\n if n > 9:\n  t *= 2\n return t", "still has"),
    ("f(12) == 3", "def f(n):\n t = 0\n while n > 1:\n  t += n % 10\n  n /= 10\n return t",
     "round"),
    ("f([4]) == 1; f([4, 5]) == 1",
     "def f(a):\n m = 0\n for x in a[1:]:\n  m = x\n return m", "never ran"),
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


@pytest.mark.parametrize("case", SCRIPTS, ids=[case[3] for case in SCRIPTS])
def test_the_cause_in_a_script(toy, score, case):
    typed, due, program, diagnosis, words = case
    suite = toy(f"def test_it(lab): assert lab.run(typed=[{typed!r}]).output.strip() == {due!r}")
    (why,) = score(suite, program, search_steps=0).exercises
    line = program[: program.index("#!")].count("\n") + 1
    assert (why.diagnosis, why.line) == (diagnosis, line), explanation(why)
    assert words in explanation(why)


def test_a_prompt_is_blamed_where_the_check_counts_prompts(toy, score):
    suite = toy("def test_it(lab): assert lab.run(typed=['4', '2']).printed.strip() == 'Pay: 8'")
    program = "a = int(input('Hours? '))\nb = int(input('Rate? '))\nprint('Pay:', a * b)"
    (why,) = score(suite, program).exercises
    assert why.line == 1
    assert why.hint.endswith("This check counts the text inside `input()` as output too.")


@pytest.mark.parametrize(("check", "program", "false"), FALSE_FACTS)
def test_no_false_fact_is_told(feedback, check, program, false):
    why = feedback(check, program)
    assert why.hint
    assert false not in explanation(why)


def test_the_most_telling_failure_is_shown_and_traced(toy_of, launcher):
    program = "def f(a):\n for x in a:\n  return x == 2"
    with graded(toy_of("f([1]); f([1, 2])"), program, "toy.py", launcher=launcher) as lab:
        (why,) = lab.result.exercises
        assert why.diagnosis == "loop always ends on its first pass"
        assert why.message.startswith("f([1, 2]) returned False")
        assert short_trace(lab).call == "f([1, 2])"


def test_code_inside_the_docstring(toy, score):
    stub = 'def f(n):\n    """Double n.\n\n    if n is 2:\n    """\n    raise NotImplementedError\n'
    suite = toy("import pytest, toy\n@pytest.mark.exercise('f')\ndef test_it(): toy.f(1)", stub)
    assert score(suite, stub).exercises[0].status == "not_started"
    (why,) = score(suite, stub.replace(':\n    """\n', ':\n    return n * 2\n    """\n')).exercises
    assert (why.diagnosis, why.line) == ("code inside the docstring", 5)


def test_a_fault_in_a_rule_costs_only_the_hint(feedback, monkeypatch):
    monkeypatch.setattr(rule_list, "FIRST_RULES", (lambda evidence: 1 / 0,))
    with pytest.warns(UserWarning, match="could not work out a hint: ZeroDivisionError"):
        why = feedback("f(1) == 1; f(2) == 3", "def f(n):\n return n")
    assert (why.score, why.message) == (1, "f(2) returned 2, but should return 3.")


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


def test_every_cause_has_a_case_and_at_most_one_question():
    modules = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    values = [v for each in modules for v in vars(importlib.import_module(each.name)).values()]
    known = [each for each in values if isinstance(each, Mistake)]
    names = {each.name for each in known}
    needs_a_lab = {OTHER_PYTHON.name, REFUSED.name}  # See the tests of portability and stand-ins.
    assert names - {case[-2] for case in [*ERRORS, *RESULTS, *SCRIPTS]} == needs_a_lab
    assert [each.hint for each in known if each.hint.count("?") > 1] == []
