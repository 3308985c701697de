"""The causes of syntax errors."""

from gamelabs.suite import Mistake

NOT_PYTHON = Mistake(
    "a line that is not Python",
    "It belongs to a web page, a notebook or Python's >>> prompt, and not in a file. Delete it.",
)
CURLY_QUOTES = Mistake(
    "curly quotes",
    "Those quotes are curly ones, which come with text pasted from a page or a word processor. "
    "Delete them, and type plain ones.",
)
SYNTAX_ERROR = Mistake(
    "syntax error",
    "Look at that line and the one above it for a missing colon, bracket or quote.",
)
INDENTATION = Mistake(
    "inconsistent indentation",
    "The lines of a block must be indented alike. Use four spaces a level, and no tabs among them.",
)
PYTHON_2 = Mistake("Python 2", "That is Python 2. Python 3 has print(...), with brackets.")
INVISIBLE = Mistake(
    "invisible difference",
    "This line has a character that cannot be seen. Those come with text pasted from a web page.",
)
