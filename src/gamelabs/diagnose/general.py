"""Which of the mistakes that can be made in any lab a failure points to."""

import re
from typing import Any

from gamelabs.diagnose import mistakes
from gamelabs.sandbox.protocol import Problem
from gamelabs.suite import Failure, Mistake, show
from gamelabs.suite.mistake import likeliest
from gamelabs.suite.problem import headline
from gamelabs.text import is_invisible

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


def behind_problem(problem: Problem) -> Mistake | None:
    if problem.kind != "error":
        return KINDS.get(problem.kind)
    by_class = {mistake: problem.is_a(name) for name, mistake in CLASSES.items()}
    by_text = {
        mistake: True for text, mistake in ERRORS.items() if re.match(text, headline(problem))
    }
    return likeliest(by_class) or likeliest(by_text)


def behind_failure(failure: Failure) -> Mistake | None:
    call, due = failure.call, failure.due
    if call is None or due is None:
        return None
    if call.problem:
        return behind_problem(call.problem)
    value = call.value
    if due.kind == "error":
        returned = isinstance(value, BaseException) or "error" in show(value).lower()
        return mistakes.RETURNS_ERROR if returned else None
    if value is None and not call.reading:
        printed = call.printed_between("input")[-1].strip()
        return mistakes.PRINTS_ANSWER if printed else mistakes.NO_RETURN
    if due.kind == "value":
        return _near_miss(value, due.what)
    return likeliest(
        {
            mistakes.TEXT_FOR_VALUE: type(value) is str and _is_literal(value),
            mistakes.WRONG_TYPE: type(value) in (bool, int, float) and due.what in (bool, int),
        }
    )


def _near_miss(got: Any, want: Any) -> Mistake | None:
    """The mistake, if `got` is `want` in all but form."""
    if type(got) is str and type(want) is str:
        return likeliest(
            {
                mistakes.INVISIBLE: _visible(got) == _visible(want),
                mistakes.WRONG_CASE: got.casefold() == want.casefold(),
            }
        )
    numbers = {type(got), type(want)} <= {bool, int, float}
    return likeliest(
        {
            mistakes.TEXT_FOR_VALUE: type(got) is str and got.lower() == show(want).lower(),
            mistakes.WRONG_TYPE: numbers and type(got) is not type(want) and got == want,
        }
    )


def _visible(text: str) -> str:
    return "".join(character for character in text if not is_invisible(character))


def _is_literal(text: str) -> bool:
    return text.lower() in ("true", "false") or text.replace(".", "").rstrip("%").isdigit()
