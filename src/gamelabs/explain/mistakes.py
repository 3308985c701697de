"""The mistakes that can be made in any lab. A suite declares those of its own lab."""

from gamelabs.results import Mistake

# Values

PRINTS_ANSWER = Mistake(
    "prints instead of returning",
    "print() shows a value to a person, but the caller gets None. Which statement hands it back?",
)
NO_RETURN = Mistake(
    "no return",
    "A function gives None unless a `return` hands back a value. Which value should that be?",
)
TEXT_FOR_VALUE = Mistake(
    "text in place of a value",
    'Quotes make a string: "False" is not False, and "1" is not 1.',
)
WRONG_TYPE = Mistake(
    "right value, wrong type",
    "True, 1 and 1.0 are three different values here. Which type does the docstring ask for?",
)
INVISIBLE = Mistake(
    "invisible difference",
    "The text looks right, but has a stray space or a character that cannot be seen. "
    "Those often come with text pasted from a web page.",
)
WRONG_CASE = Mistake("wrong capitals", "To Python, a capital and a small letter are different.")
RETURNS_ERROR = Mistake(
    "returns an error instead of raising it",
    "Returning an exception or a message does not stop the caller. Look up the `raise` statement.",
)

# Conditions and parameters

IS_FOR_EQUALS = Mistake(
    "compares with is",
    "`is` asks whether two things are the very same object, and equal strings need not be. "
    "Which operator compares their contents?",
)
OR_CONSTANT = Mistake(
    "or with a bare value",
    'Each side of `or` is a condition by itself. What does Python make of bool("b")?',
)
IGNORES_PARAMETER = Mistake(
    "ignores its parameter",
    "The function never looks at what it is given. Does it use a variable from outside instead?",
)
WRONG_PARAMETERS = Mistake(
    "wrong number of arguments",
    "A call and its `def` disagree about the parameters. Compare both with the docstring.",
)

# Definitions

MISSING = Mistake(
    "missing definition",
    "Put it back under exactly this name, at the left margin of the file.",
)
MISSPELT = Mistake("misspelt name", "The name must match letter for letter, capitals too.")
NESTED = Mistake(
    "indented definition",
    "An indented `def` belongs to the block above it, and cannot be seen from outside.",
)
DEFINED_TWICE = Mistake(
    "defined twice", "When a name has two definitions, the later one replaces the earlier."
)
IMPORTED = Mistake(
    "imported, not written",
    "An import has put a library's function under this name. `from ... import *` brings in "
    "every name that a module has, and replaces yours.",
)
UNFINISHED = Mistake(
    "reaches NotImplementedError",
    "`raise NotImplementedError` marks code still to be written. Write it, and delete that line.",
)
ABANDONED = Mistake(
    "relies on an abandoned line",
    "Your functions need what that top-level line sets, so it must run to its end without asking "
    "for anything. Mend it first.",
)
UNDER_MAIN_GUARD = Mistake(
    "set up under the main guard",
    "Code under that line runs only when the file is played, and not when it is checked. "
    "Move what your functions need above it, to the left margin.",
)
GIVEN_DELETED = Mistake(
    "given code deleted",
    "Get a fresh copy of the lab file, from your handout or the course site, and keep yours too. "
    "Copy its given code back into your file, above your own.",
)

# Errors

PYTHON_2 = Mistake(
    "Python 2",
    "That is Python 2. Python 3 has print(...), input(), range() and str.",
)
PYTHON_2_NAMES = ("raw_input", "xrange", "unicode", "basestring", "unichr")
UNKNOWN_NAME = Mistake(
    "unknown name",
    "Python has not met this name. Is it misspelt, not imported, or text that needs quotes?",
)
UNBOUND_LOCAL = Mistake(
    "variable read before it is set",
    "Does every path through the function give it a value before this line?",
)
OUTSIDE_IMPORT = Mistake(
    "imports from outside the standard library",
    "Your lab can import only the modules that come with Python, and your own files beside it. "
    "If this is a file of yours, keep it in the same folder, and hand it in too.",
)
ASKS_FOR_INPUT = Mistake(
    "asks for input",
    "This function gets what it needs from its parameters and from the functions it calls.",
)
EXITS = Mistake(
    "exits the program", "Exiting ends the caller too. Which statement ends only the function?"
)

# Limits

ENDLESS_LOOP = Mistake(
    "endless loop", "What has to change for the loop to end? Does every pass change it?"
)
ENDLESS_PRINTING = Mistake(
    "endless printing",
    "A loop with a print() in it never ends. What should make it stop, "
    "and is that read or changed inside the loop?",
)
RUNAWAY_MEMORY = Mistake(
    "runaway memory", "Something keeps growing. Is a loop adding to it with no way to end?"
)
ENDLESS_RECURSION = Mistake(
    "endless recursion", "Each call must get nearer to a case that returns without calling again."
)

# These say little more than the symptom, so the edit search tries harder after them.
BROAD = {
    *("syntax error", "unknown name", "no return", "variable read before it is set"),
    *("endless loop", "endless printing", "runaway memory", "endless recursion"),
    "inconsistent indentation",
}
