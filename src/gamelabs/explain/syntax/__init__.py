"""Telling a student what Python refuses in their file, and why. Nothing here changes a score."""

import re

from gamelabs.explain.diagnosis import Diagnosis, as_feedback
from gamelabs.explain.syntax.kinds import UNKNOWN, SyntaxFinding, SyntaxMistake
from gamelabs.program.portability import syntax_needs
from gamelabs.program.syntax_errors import SyntaxProblem
from gamelabs.results import PYTHON, Feedback, Mistake
from gamelabs.text import reveal, shorten

MOST_ERRORS = 20
# Python's own guesses. They have been tried, and did not mend the line.
GUESS = re.compile("Perhaps|Maybe|Did you mean|expected ':'")
NEWER_SYNTAX = SyntaxMistake(
    "syntax of a newer Python",
    f"$what needs $version or newer, and this is Python {PYTHON}",
    "This is right on a newer Python. Write it in a way that older ones accept too. "
    "(If it is an f-string, put what is inside the braces into a variable first.)",
)


def describe_syntax_errors(flaws: list[SyntaxProblem]) -> list[Feedback]:
    """Return feedback on each error. One slip can cause several, and is told once."""
    diagnoses = dict.fromkeys(map(diagnose_syntax_error, flaws[:MOST_ERRORS]))
    return [*map(as_feedback, diagnoses)]


def describe_syntax_error(flaw: SyntaxProblem, whole: str = "the file") -> Feedback:
    return as_feedback(diagnose_syntax_error(flaw, whole))


def diagnose_syntax_error(flaw: SyntaxProblem, whole: str = "the file") -> Diagnosis:
    finding = _finding(flaw)
    line, cause = finding.line, finding.cause
    where = f"line {line} of {flaw.module}" if flaw.module else f"line {line}"
    code = flaw.file.written.split("\n")[line - 1].strip(" \t")
    message = f"There is a syntax error on {where}, so Python cannot run {whole}: {finding.said}"
    message = f"{message}\n    {reveal(shorten(code, 200))}".rstrip()
    return Diagnosis(
        Mistake(cause.name, cause.hint), None if flaw.module else line, message=message
    )


def _finding(flaw: SyntaxProblem) -> SyntaxFinding:
    from gamelabs.explain.syntax.search import findings  # A right program needs no such tables.

    if needs := syntax_needs(flaw.statement):
        return NEWER_SYNTAX.at(flaw.line, what=needs[-1].what, version=needs[-1].needs)
    found = findings(flaw.file).get(flaw.lines)
    if found and found.cause is not UNKNOWN:
        return found
    if found and not found.line <= flaw.line <= max(found.line, found.last):
        return found  # Python stopped in another statement.
    if GUESS.search(flaw.text):
        return UNKNOWN.at(flaw.line)
    return SyntaxFinding(UNKNOWN, flaw.line, flaw.text)
