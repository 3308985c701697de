"""What comes to student code from outside during a trace: typed, chosen by the test, or drawn."""

import _random
import random
from collections.abc import Callable
from inspect import CO_VARARGS
from types import FrameType
from typing import Any

from gamelabs.runtime.executor import Executor
from gamelabs.wire.messages import TracedInput
from gamelabs.wire.snapshot import Snapshotter, show

ARGUMENT_WIDTH = 40
QUESTIONS = (Executor.ask.__code__, Executor.use.__code__)
SET_UP = ("seed", "getstate", "setstate")

Finish = Callable[[Any], TracedInput]  # Takes what the call gave.


def begun(frame: FrameType, snapshotter: Snapshotter, *, by_student: bool) -> Finish | None:
    """Return a function that records the input which this frame is about to give student code.

    The frame is the grader's or the library's. Return None if it gives no input.
    """
    if frame.f_code in QUESTIONS:
        return _question(frame, snapshotter)
    name = frame.f_code.co_name
    if by_student and frame.f_globals is vars(random) and name in random.__all__:
        return None if name in SET_UP else _draw(frame, snapshotter)
    return None


def next_fraction(function: Any) -> TracedInput | None:
    """Return the number that `function` is about to draw, if it is `random.random`.

    That is written in C, and Python does not report what it returns. So a copy draws first.
    """
    source = getattr(function, "__self__", None)
    if function.__name__ != "random" or not issubclass(type(source), _random.Random):
        return None
    twin = _random.Random(0)
    twin.setstate(_random.Random.getstate(source))  # type: ignore[arg-type]
    return TracedInput("random", "random.random()", repr(twin.random()))


def _question(frame: FrameType, snapshotter: Snapshotter) -> Finish:
    known = frame.f_locals
    if known.get("name") == "input":
        return lambda line: TracedInput(
            "typed", "input()", "nothing" if line is ... else show(line)
        )
    name = known.get("name") or _name_of_use(known)
    call = _written(name, known["args"], snapshotter)
    return lambda value: TracedInput("test", call, show(snapshotter.take(value)))


def _name_of_use(known: dict[str, Any]) -> str:
    name = known["self"].codec.foreign.objects[known["number"]].__name__
    return str(name if known["method"] == "__call__" else f"{name}.{known['method']}")


def _draw(frame: FrameType, snapshotter: Snapshotter) -> Finish:
    code, known = frame.f_code, frame.f_locals
    function = getattr(random.Random, code.co_name, None)
    defaults = (None,) * code.co_argcount + (getattr(function, "__defaults__", None) or ())
    names = code.co_varnames[1 : code.co_argcount + bool(code.co_flags & CO_VARARGS)]
    args = [known[name] for name in names]
    while args and defaults[len(args) - len(names) - 1] is args[-1]:
        args.pop()
    call = _written(f"random.{code.co_name}", args, snapshotter)
    if code.co_name == "shuffle":  # It returns nothing. The list's new order is the draw.
        return lambda _: TracedInput("random", "random.shuffle(...)", "a new order")
    return lambda value: TracedInput("random", call, show(snapshotter.take(value)))


def _written(name: str, args: Any, snapshotter: Snapshotter) -> str:
    return f"{name}({', '.join(show(snapshotter.take(arg), ARGUMENT_WIDTH) for arg in args)})"
