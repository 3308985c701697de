"""Rules that need only the outcome of the failed call: its value, its error or its limit."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_origin

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.remote.call import Expected, first_true
from gamelabs.remote.run_errors import headline
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.remote.values import same, show
from gamelabs.results import Mistake
from gamelabs.text import is_invisible
from gamelabs.wire import plain
from gamelabs.wire.messages import RunError

MISSING_SPACE = Mistake(
    mistakes.INVISIBLE.name, "The text is right but for a missing space or line break."
)
RETURNS_OTHER = Mistake(
    "prints one thing and returns another",
    "The right answer is printed, but something else is returned. The caller gets only that.",
)
OTHER_ERROR = Mistake(
    "raises another kind of error", "Which kind of error does the exercise ask for?"
)
# A trace of the call may give these a line, or a more exact cause.
VAGUE = (
    mistakes.NO_RETURN,
    mistakes.PRINTS_ANSWER,
    mistakes.RETURNS_ERROR,
    mistakes.ENDLESS_LOOP,
    mistakes.ENDLESS_PRINTING,
    mistakes.RUNAWAY_MEMORY,
    mistakes.ENDLESS_RECURSION,
)
KINDS = {
    "time": mistakes.ENDLESS_LOOP,
    "endless": mistakes.ENDLESS_LOOP,
    "output": mistakes.ENDLESS_PRINTING,
    "memory": mistakes.RUNAWAY_MEMORY,
    "os._exit": mistakes.EXITS,
    "input": mistakes.ASKS_FOR_INPUT,
}
CLASSES = {"SystemExit": mistakes.EXITS, "RecursionError": mistakes.ENDLESS_RECURSION}
# A pattern for "Type: text", and the mistake that it points to.
ERRORS = {
    r"NotImplementedError": mistakes.UNFINISHED,
    r"UnboundLocalError": mistakes.UNBOUND_LOCAL,
    rf"NameError: name '({'|'.join(mistakes.PYTHON_2_NAMES)})'": mistakes.PYTHON_2,
    r"NameError": mistakes.UNKNOWN_NAME,
    r"ModuleNotFoundError": mistakes.OUTSIDE_IMPORT,
    r"TypeError: .*\(\) (takes|missing) .*positional argument": mistakes.WRONG_PARAMETERS,
}


def refused_arguments(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect that a stand-in has raised, because of what it was passed."""
    if (problem := evidence.failure.problem) and problem.refusal:
        is_count = behind_problem(problem) is mistakes.WRONG_PARAMETERS
        yield Diagnosis(mistakes.WRONG_PARAMETERS if is_count else REFUSED, is_symptom=True)


def is_other_error(site: RaiseSite) -> bool:
    """Whether an error was expected, and the code did reject the value, but with another kind."""
    is_expected = site.expected is not None and site.expected.kind == "error"
    has_rejected = isinstance(site.statement, ast.Raise) or site.problem.is_a("LookupError")
    return is_expected and has_rejected


def other_error(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect code that rejects a bad value with the wrong kind of exception."""
    if (site := evidence.raise_site) and is_other_error(site):
        yield Diagnosis(OTHER_ERROR, site.line)


def returns_other(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a call that prints the text which it should return, and returns something else."""
    call, expected = evidence.call, evidence.failure.expected
    if call and expected and expected.kind == "value" and call.value is not None:
        last_line = call.printed.strip().rpartition("\n")[2]
        if last_line and type(expected.example) is str and last_line == expected.example:
            yield Diagnosis(RETURNS_OTHER)


def from_outcome(evidence: Evidence) -> Iterator[Diagnosis]:
    """Name the mistake that the call's outcome shows, unless it is one of the `VAGUE` ones."""
    if (mistake := behind_failure(evidence)) and mistake not in VAGUE:
        yield Diagnosis(mistake, is_symptom=True)


def last_resort(evidence: Evidence) -> Iterator[Diagnosis]:
    """Name the mistake that the call's outcome shows, as a last resort after the other rules."""
    mistake, problem = behind_failure(evidence), evidence.failure.problem
    # A recursion that branches is slow without being endless.
    is_in_no_loop = problem and problem.kind == "time" and problem.frames and not evidence.frames
    if mistake and not is_in_no_loop:
        yield Diagnosis(mistake, is_symptom=True)


def behind_problem(problem: RunError) -> Mistake | None:
    """Return the mistake that an exception or an exceeded limit points to, if any."""
    if problem.kind != "error":
        return KINDS.get(problem.kind)
    by_class = {mistake: problem.is_a(name) for name, mistake in CLASSES.items()}
    by_text = {
        mistake: True for text, mistake in ERRORS.items() if re.match(text, headline(problem))
    }
    return first_true(by_class) or first_true(by_text)


def behind_failure(evidence: Evidence) -> Mistake | None:
    """Return the mistake that the failed call's error or value points to, if any."""
    call, expected = evidence.call, evidence.failure.expected
    if call is None or expected is None:
        return None
    if call.problem or call.operation == "run":
        return behind_problem(call.problem) if call.problem else None
    value = call.value
    if expected.kind == "error":
        return mistakes.RETURNS_ERROR if is_an_error(value) else None
    if value is None and not call.reading:
        function = evidence.called_function
        return first_true(
            {
                mistakes.PRINTS_ANSWER: is_the_answer(call.printed_between("input")[-1], expected),
                mistakes.NO_RETURN: function and not function.gives_a_value,
            }
        )
    if expected.kind == "value":
        return _near_miss(value, expected.what)
    if type(value) is str:
        return mistakes.TEXT_FOR_VALUE if _is_literal(value, expected.what) else None
    is_whole = type(value) is bool or (type(value) is float and value.is_integer())
    is_truth = type(value) in (int, float) and value in (0, 1)
    is_right = is_whole if expected.what is int else is_truth and expected.what is bool
    return mistakes.WRONG_TYPE if is_right else None


def is_the_answer(printed: str, expected: Expected | None) -> bool:
    """Whether the printed text ends with the expected value, or with one of its type."""
    printed = printed.strip()
    last = printed.rpartition("\n")[2]
    if expected is None or not printed:
        return False
    if expected.kind == "shape":
        is_list = (get_origin(expected.what) or expected.what) is list and last.startswith("[")
        return expected.what is str or is_list or _is_literal(last.split()[-1], expected.what)
    if plain.base_of(expected.what) is None:  # Such as `pytest.approx`, which decides for itself.
        with suppress(Exception):
            return same(last, expected.what)
        return False
    answer = re.escape(str(expected.what).strip())
    return bool(answer and re.search(rf"(?<![\w.-]){answer}\W?$", printed[-2000:]))


def is_an_error(value: Any) -> bool:
    """Whether a value is an exception, an exception class, or a string with "error" in it."""
    kind = value if isinstance(value, type) else type(value)
    return issubclass(kind, BaseException) or (kind is str and "error" in str(value).lower())


def _near_miss(got: Any, want: Any) -> Mistake | None:
    """Return the mistake, if `got` differs from `want` only in spacing, capitals or type."""
    if type(got) is str and type(want) is str:
        return first_true(
            {
                mistakes.INVISIBLE: _visible(got) == _visible(want) and len(got) >= len(want),
                MISSING_SPACE: _visible(got) == _visible(want),
                mistakes.WRONG_CASE: got.casefold() == want.casefold(),
            }
        )
    numbers = {type(got), type(want)} <= {bool, int, float}
    return first_true(
        {
            mistakes.TEXT_FOR_VALUE: type(got) is str and got.lower() == show(want).lower(),
            mistakes.WRONG_TYPE: numbers and type(got) is not type(want) and got == want,
        }
    )


def _visible(text: str) -> str:
    return "".join(character for character in text if not is_invisible(character))


def _is_literal(text: str, kind: Any) -> bool:
    """Whether this text spells a value of this type."""
    if kind is bool:
        return text.lower() in ("true", "false")
    return kind in (int, float) and bool(re.fullmatch(r"-?\d+(\.\d+)? ?%?", text))
