"""Telling a student what Python refuses in their file."""

import re

from gamelabs.analysis.flaws import Flaw
from gamelabs.analysis.portability import syntax_needs
from gamelabs.diagnose.feedback import feedback
from gamelabs.diagnose.syntax import mistakes
from gamelabs.records import PYTHON, Feedback
from gamelabs.suite import Mistake
from gamelabs.text import reveal, shorten

MOST_ERRORS = 20
# No labelled program can show this, since the newest Python has all the syntax that there is.
NEWER_SYNTAX = Mistake(
    "syntax of a newer Python",
    "This is right on a newer Python. Write it in a way that older ones accept too. "
    "(If it is an f-string, put what is inside the braces into a variable first.)",
)


def of_flaws(flaws: list[Flaw]) -> list[Feedback]:
    return [*map(of_flaw, flaws[:MOST_ERRORS])]


def of_flaw(flaw: Flaw) -> Feedback:
    where = f"line {flaw.line} of {flaw.module}" if flaw.module else f"line {flaw.line}"
    said, mistake = flaw.text, _mistake(flaw)
    if needs := syntax_needs(flaw.statement):
        what, version = needs[-1].what, needs[-1].needs
        said, mistake = (
            f"{what} needs {version} or newer, and this is Python {PYTHON}",
            NEWER_SYNTAX,
        )
    message = f"There is a syntax error on {where}, so Python cannot run the file: {said}"
    message = f"{message}\n    {reveal(shorten(flaw.code, 200))}".rstrip()
    return feedback(message, mistake, None if flaw.module else flaw.line)


def _mistake(flaw: Flaw) -> Mistake:
    if flaw.is_foreign:
        return mistakes.NOT_PYTHON
    if flaw.kind in ("IndentationError", "TabError") or "outside function" in flaw.text:
        return mistakes.INDENTATION
    if "call to 'print'" in flaw.text or re.match(r"print\s+[^\s(=]|except \w+, \w+:", flaw.code):
        return mistakes.PYTHON_2
    if "non-printable" in flaw.text:
        return mistakes.INVISIBLE
    if re.match("invalid character '[\u2018-\u201f\u00ab\u00bb\u00b4\u2032\u2033]", flaw.text):
        return mistakes.CURLY_QUOTES
    return mistakes.SYNTAX_ERROR
