"""Explains the syntax errors in a student's file. Nothing here changes a score."""

import re

from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.syntax.kinds import UNKNOWN, SyntaxFinding, SyntaxMistake
from gamelabs.program.portability import syntax_needs
from gamelabs.program.syntax_errors import SyntaxProblem
from gamelabs.results import PYTHON, Feedback, Mistake
from gamelabs.text import reveal, shorten

MOST_ERRORS = 20
# Python's own suggestions are not shown: the search has tried them, and they did not fix the line.
GUESS = re.compile("Perhaps|Maybe|Did you mean|expected ':'")
NEWER_SYNTAX = SyntaxMistake(
    "syntax of a newer Python",
    f"$what needs $version or newer, and this is Python {PYTHON}",
    "Write it in an older way. In an f-string, put what is in the braces into a variable first.",
)


def describe_syntax_errors(errors: list[SyntaxProblem]) -> list[Feedback]:
    """Return feedback on each error. A mistake that causes several errors is reported once."""
    diagnoses = dict.fromkeys(map(diagnose_syntax_error, errors[:MOST_ERRORS]))
    return [*map(as_feedback, diagnoses)]


def describe_syntax_error(error: SyntaxProblem, whole: str = "the file") -> Feedback:
    return as_feedback(diagnose_syntax_error(error, whole))


def diagnose_syntax_error(error: SyntaxProblem, whole: str = "the file") -> Diagnosis:
    finding = _finding(error)
    line, cause = finding.line, finding.cause
    where = f"line {line} of {error.module}" if error.module else f"line {line}"
    code = error.file.written.split("\n")[line - 1].strip(" \t")
    message = f"There is a syntax error on {where}, so Python cannot run {whole}: {finding.said}"
    message = f"{message}\n    {reveal(shorten(code, 200))}".rstrip()
    return Diagnosis(
        Mistake(cause.name, cause.hint), None if error.module else line, message=message
    )


def _finding(error: SyntaxProblem) -> SyntaxFinding:
    from gamelabs.explain.syntax.search import findings  # Only invalid files need its tables.

    if needs := syntax_needs(error.statement):
        return NEWER_SYNTAX.at(error.line, what=needs[-1].what, version=needs[-1].needs)
    found = findings(error.file).get(error.lines)
    if found and found.cause is not UNKNOWN:
        return found
    if found and not found.line <= error.line <= max(found.line, found.last):
        return found  # Python stopped in another statement.
    if GUESS.search(error.text):
        return UNKNOWN.at(error.line)
    return SyntaxFinding(UNKNOWN, error.line, error.text)
