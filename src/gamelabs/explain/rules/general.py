"""Which of the mistakes that can be made in any lab a failure points to."""

import re
from contextlib import suppress
from typing import Any, get_origin

from gamelabs.explain import mistakes
from gamelabs.explain.rules.functions import Function
from gamelabs.remote.call import Expected, Failure, likeliest
from gamelabs.remote.run_errors import headline
from gamelabs.remote.values import same, show
from gamelabs.results import Mistake
from gamelabs.text import is_invisible
from gamelabs.wire import plain
from gamelabs.wire.messages import RunError

MISSING_SPACE = Mistake(
    mistakes.INVISIBLE.name, "The text is right but for a missing space or line break."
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


def behind_problem(problem: RunError) -> Mistake | None:
    if problem.kind != "error":
        return KINDS.get(problem.kind)
    by_class = {mistake: problem.is_a(name) for name, mistake in CLASSES.items()}
    by_text = {
        mistake: True for text, mistake in ERRORS.items() if re.match(text, headline(problem))
    }
    return likeliest(by_class) or likeliest(by_text)


def behind_failure(failure: Failure, function: Function | None) -> Mistake | None:
    """`function` is the one that was called, if that is known."""
    call, due = failure.call, failure.expected
    if call is None or due is None:
        return None
    if call.problem:
        return behind_problem(call.problem)
    value = call.value
    if due.kind == "error":
        return mistakes.RETURNS_ERROR if is_an_error(value) else None
    if value is None and not call.reading:
        return likeliest(
            {
                mistakes.PRINTS_ANSWER: is_the_answer(call.printed_between("input")[-1], due),
                mistakes.NO_RETURN: function and not function.gives_a_value,
            }
        )
    if due.kind == "value":
        return _near_miss(value, due.what)
    if type(value) is str:
        return mistakes.TEXT_FOR_VALUE if _is_literal(value, due.what) else None
    is_whole = type(value) is bool or (type(value) is float and value.is_integer())
    is_truth = type(value) in (int, float) and value in (0, 1)
    is_right = is_whole if due.what is int else is_truth and due.what is bool
    return mistakes.WRONG_TYPE if is_right else None


def is_the_answer(printed: str, due: Expected | None) -> bool:
    """Whether what was printed ends with the value that was due, or with one of its shape."""
    printed = printed.strip()
    last = printed.rpartition("\n")[2]
    if due is None or not printed:
        return False
    if due.kind == "shape":
        is_list = (get_origin(due.what) or due.what) is list and last.startswith("[")
        return due.what is str or is_list or _is_literal(last.split()[-1], due.what)
    if plain.base_of(due.what) is None:  # Such as `pytest.approx`, which decides for itself.
        with suppress(Exception):
            return same(last, due.what)
        return False
    answer = re.escape(str(due.what).strip())
    return bool(answer and re.search(rf"(?<![\w.-]){answer}\W?$", printed[-2000:]))


def is_an_error(value: Any) -> bool:
    kind = value if isinstance(value, type) else type(value)
    return issubclass(kind, BaseException) or (kind is str and "error" in str(value).lower())


def _near_miss(got: Any, want: Any) -> Mistake | None:
    """The mistake, if `got` is `want` in all but form."""
    if type(got) is str and type(want) is str:
        return likeliest(
            {
                mistakes.INVISIBLE: _visible(got) == _visible(want) and len(got) >= len(want),
                MISSING_SPACE: _visible(got) == _visible(want),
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


def _is_literal(text: str, kind: Any) -> bool:
    """Whether this text spells a value of this type."""
    if kind is bool:
        return text.lower() in ("true", "false")
    return kind in (int, float) and bool(re.fullmatch(r"-?\d+(\.\d+)? ?%?", text))
