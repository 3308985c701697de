"""Stand-ins that are made from a table or a property, so that a suite need hold no answer."""

import inspect
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from inspect import Parameter
from typing import Any

Function = Callable[..., Any]


def from_table(table: Mapping[Any, Any]) -> Function:
    """Return a stand-in that looks up its argument, or its arguments if the keys are tuples."""
    rows = {key if type(key) is tuple else (key,): value for key, value in table.items()}

    def stand_in(*args: Any) -> Any:
        if args not in rows:
            raise _no_answer(args)
        return rows[args]

    return _taking(len(next(iter(rows))), stand_in)


def first_that(fits: Function, among: Sequence[Any]) -> Function:
    """Return a stand-in that gives the first answer for which `fits(answer, *args)` is true."""

    def stand_in(*args: Any) -> Any:
        with suppress(IndexError):  # The positions have run out.
            for answer in among:
                if fits(answer, *args):
                    return answer
        raise _no_answer(args)

    return _taking(len(inspect.signature(fits).parameters) - 1, stand_in)


def any_of(choices: Sequence[Any]) -> Function:
    return lambda: random.choice(choices)


def any_order() -> Function:
    def stand_in(items: Iterable[Any]) -> list[Any]:
        random.shuffle(mixed := list(items))
        return mixed

    return stand_in


def _no_answer(args: Sequence[Any]) -> ValueError:
    return ValueError(f"there is no answer for {', '.join(map(repr, args))}")


def _taking(count: int, function: Function) -> Function:
    """Give `function` a signature with `count` parameters, and return it.

    A stand-in's signature decides which of the student's arguments it is given.
    """
    parameters = [Parameter(f"arg{number}", Parameter.POSITIONAL_ONLY) for number in range(count)]
    vars(function)["__signature__"] = inspect.Signature(parameters)
    return function
