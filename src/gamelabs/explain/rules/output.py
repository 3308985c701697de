"""Rules that find the line behind the first wrong part of what a script printed."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.function_runs import StatementRun, TracedCall
from gamelabs.explain.evidence.functions import around, called_name, head, parts
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.text import TERMINAL_CODES

WRONG_TEXT = Mistake("wrong text", "Output must match letter for letter.")
LACKS_TEXT = Mistake(WRONG_TEXT.name, "")
NUMBER_FORM = Mistake("number in another form", "The number is right, but not how it is written.")
EXTRA = Mistake("prints too much", "Should that line print here?")
PROMPT = Mistake(EXTRA.name, "This check counts the text inside `input()` as output too.")
LACKING = Mistake("prints too little", "")
NOT_REACHED = Mistake("the right output is not reached", "")
TOKEN = re.compile(r"-?\d+(?:\.\d+)?|[^\W\d]+|\S")  # A number, a word or a sign.
NUMBER = re.compile(r"-?\d+(\.\d+)?")
PYTHONS_OWN = {*"[](){},'", "True", "False", "None"}  # What print() adds to a value's text.
MOST_TOKENS = 400
ALIKE = 0.5

Printed = list[tuple[str, StatementRun]]  # Tokens, each with the visit that printed it.


@dataclass
class Difference:
    """The first token of the output that is not the one due. Either is "" if its text has ended."""

    got: str
    due: str
    line_due: str  # The whole line that is due there.
    visit: StatementRun | None  # The one that printed there, or None if no more was printed.
    later: Printed  # What other statements printed after that.


def first_difference(traced: TracedCall) -> Difference | None:
    """Compare a script's output with what is due, or return None if that cannot be done."""
    printed = _compared(traced)
    if printed is None or traced.expected is None:
        return None
    lines = traced.expected.what.split("\n")
    due = [(token, n) for n, line in enumerate(lines) for token in TOKEN.findall(line)]
    mine, theirs = [token for token, _ in printed], [token for token, _ in due]
    at = _alike(mine, theirs)
    if at == len(mine) and (traced.is_cut or at == len(theirs)):
        return None
    visit = printed[at][1] if at < len(printed) else None
    line_due = lines[due[at][1]].strip() if at < len(due) else ""
    for n, (_, last) in enumerate(printed[: min(at, len(due) - 1)], 1):
        ends_line = last.printed[-1:] == "\n" and (n == len(printed) or printed[n][1] is not last)
        if ends_line and due[n][1] == due[n - 1][1]:  # That line has ended too soon.
            return Difference("", theirs[n], lines[due[n][1]].strip(), last, [])
    later = [each for each in printed[at:] if visit and each[1].statement is not visit.statement]
    return Difference([*mine, ""][at], [*theirs, ""][at], line_due, visit, later)


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    """Return how many items two sequences have in common at their start."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _compared(traced: TracedCall) -> Printed | None:
    """Return the tokens that the test has compared with what is due."""
    expected = traced.expected
    if expected is None or expected.kind not in ("output", "in output"):
        return None
    texts = [(TERMINAL_CODES.sub("", text), visit) for visit, text in traced.output]
    tokens = [(token, visit) for text, visit in texts for token in TOKEN.findall(text)]
    unprompted = [(token, visit) for token, visit in tokens if not visit.got_input]
    if expected.kind == "in output":
        visits = dict.fromkeys(visit for _, visit in reversed(unprompted[-MOST_TOKENS:]))
        nearest = max(visits, key=lambda v: _likeness(v.printed, expected.what), default=None)
        return [(token, visit) for token, visit in unprompted if visit is nearest]
    compared = "".join(expected.printed.split())
    for each in (tokens, unprompted):
        text = "".join(token for token, _ in each)
        if text == compared or (traced.is_cut and compared.startswith(text)):
            return each
    return None


def _likeness(text: str, other: str) -> float:
    return SequenceMatcher(None, text[:MOST_TOKENS], other[:MOST_TOKENS]).ratio()


def _written_in(statement: ast.stmt) -> set[str]:
    """Return the tokens of the strings in a statement."""
    values = [node.value for node in parts(head(statement)) if isinstance(node, ast.Constant)]
    return {token for value in values if type(value) is str for token in TOKEN.findall(value)}


def _with_due_words(traced: TracedCall, difference: Difference) -> list[ast.stmt]:
    """Return the statements that have the word which is due, in any capitals."""
    statements = (node for node in ast.walk(traced.source.tree) if isinstance(node, ast.stmt))
    word = difference.due.casefold()
    found = [each for each in statements if word in map(str.casefold, _written_in(each))]
    found = [each for each in found if "input" not in map(called_name, parts(head(each)))]
    return found if word.isalpha() and word != difference.got.casefold() else []


def _printed_by(visit: StatementRun) -> str:
    return f"Line {visit.line} printed {show(visit.printed.removesuffix(chr(10)))}"


def wrong_form(traced: TracedCall) -> Iterator[Diagnosis]:
    """Detect a line too many, wrong words in quotes, or a number written in another way."""
    difference = first_difference(traced)
    if not (difference and (visit := difference.visit) and difference.due):
        return
    got, due = difference.got, difference.due
    fact = f"{_printed_by(visit)}, where {show(difference.line_due)} was expected."
    if visit.got_input and "print" not in map(called_name, parts(head(visit.statement))):
        yield Diagnosis(PROMPT, visit.line, fact)
    if NUMBER.fullmatch(got) and NUMBER.fullmatch(due):
        if float(got) == float(due):
            yield Diagnosis(NUMBER_FORM, visit.line, fact, is_symptom=True)
        return
    others, is_written = _with_due_words(traced, difference), got in _written_in(visit.statement)
    is_alike = _likeness(visit.printed.lower(), difference.line_due.lower()) >= ALIKE
    if not (is_written or NUMBER.fullmatch(got) or got in ("", *PYTHONS_OWN)):
        return  # The text was worked out, and is followed back like any other value.
    for token, following in difference.later[:1]:
        if not is_alike and (following.statement in others or token == due):
            yield Diagnosis(EXTRA, visit.line, fact, is_symptom=True)
    # Text in a branch may be right for other input.
    is_chosen = any(isinstance(each, ast.If) for each in around(traced.source.tree, visit.line))
    if not (others or is_alike) and due.isalpha() and due not in traced.call.when:
        fact += f" No `print` has the text {show(due)}."
        yield Diagnosis(LACKS_TEXT, visit.line, fact, is_symptom=True)
    if not others and (is_alike or not (is_written and is_chosen)):
        yield Diagnosis(WRONG_TEXT, visit.line, fact, is_symptom=True)


def wrong_lines(traced: TracedCall) -> Iterator[Diagnosis]:
    """Explain output that is lacking or not due, by the line that did or did not run."""
    if (difference := first_difference(traced)) is None:
        return
    visit, due = difference.visit, show(difference.line_due)
    for other in _with_due_words(traced, difference):
        for guard in filter(None, (run.guard_of(other) for run in traced.runs[::-1])):
            fact = f"Line {other.lineno} has the text for {due}, but did not run."
            yield Diagnosis(NOT_REACHED, guard.line, f"{fact} {facts.of_guard(guard)}")
    if visit and not difference.due:
        fact = f"{_printed_by(visit)}, which is more than was expected."
        yield Diagnosis(EXTRA, visit.line, f"{fact} {facts.of_control(visit)}".strip())
    if visit or not traced.runs:
        return
    script, lacks = traced.runs[0], f"The program ended before it printed {due}."
    for node in script.function.statements:
        is_print = isinstance(node, ast.Expr) and called_name(node.value) == "print"
        if is_print and not _written_in(node) and (test := script.guard_of(node)):
            unrun = f"The print on line {node.lineno} did not run."
            yield Diagnosis(LACKING, test.line, f"{lacks} {unrun} {facts.of_guard(test)}")
    for last in [each for each, _ in traced.output[-1:]] or traced.visits[-1:]:
        yield Diagnosis(LACKING, last.line, f"{lacks} {facts.of_control(last)}".strip())


def place_of_failure(traced: TracedCall) -> Iterator[Diagnosis]:
    """Give the line that printed the first wrong character, even if that is a space."""
    expected = traced.expected
    if expected and expected.kind == "output" and (printed := _compared(traced)):
        right = expected.printed[: _alike(expected.printed, expected.what)]
        at = min(len(TOKEN.findall(right)), len(printed))
        token, visit = printed[max(at - 1, 0)]
        has_finished = right.endswith("\n") or visit.printed.endswith(token)
        visit = printed[at][1] if has_finished and at < len(printed) else visit
        yield Diagnosis(None, visit.line, f"{_printed_by(visit)}.")
