"""The mistakes that can be made in any lab. A suite declares those of its own lab."""

from gamelabs.results import Mistake

# Values

PRINTS_ANSWER = Mistake(
    "prints instead of returning",
    "print() only shows a value. The caller gets None, unless the value is returned.",
)
NO_RETURN = Mistake(
    "no return",
    "A function gives None unless it returns a value. What should this one return?",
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
    "`is` asks whether two values are one and the same object. Equal values need not be.",
)
OR_CONSTANT = Mistake(
    "or with a bare value",
    "Each side of `or` must be a whole comparison of its own.",
)
IGNORES_PARAMETER = Mistake(
    "ignores its parameter",
    "A function gets its values through its parameters, and not from variables outside it.",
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
IN_DOCSTRING = Mistake(
    "code inside the docstring",
    "What stands between the triple quotes is only text. Code goes below the closing quotes.",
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
    "Python knows no such name at that point. A name needs a value before it is used.",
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
    "exits the program", "Exiting ends the whole program. `return` ends only the function."
)

# Limits

ENDLESS_LOOP = Mistake("endless loop", "What has to change for the loop to end?")
ENDLESS_PRINTING = Mistake(
    "endless printing",
    "A loop with a print() in it never ends. What should make it stop?",
)
RUNAWAY_MEMORY = Mistake(
    "runaway memory", "Something keeps growing. Is a loop adding to it with no way to end?"
)
ENDLESS_RECURSION = Mistake(
    "endless recursion", "Each call must get nearer to a case that returns without calling again."
)

# These say little more than the symptom, so they do not count as a cause.
BROAD = {
    *("syntax error", "unknown name", "no return", "variable read before it is set"),
    *("endless loop", "endless printing", "runaway memory", "endless recursion"),
    "inconsistent indentation",
}
