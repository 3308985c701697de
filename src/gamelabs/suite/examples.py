"""Checking `>>>` examples. They run in the student's process, and are judged here as by doctest."""

import ast
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.caller import current_caller
from gamelabs.remote.diffs import diff, near_miss
from gamelabs.remote.requests import Calls
from gamelabs.remote.run_errors import headline
from gamelabs.remote.values import show
from gamelabs.text import shorten
from gamelabs.wire.snapshot import STUDENT_MODULE

if TYPE_CHECKING:
    from doctest import Example

MODULE_PREFIX = re.compile(r"^(\w+\.)+")  # The student's file has another name than a module would.
TRAILING_SPACE = re.compile(r"[ \t]+$", re.M)
SHOWN_BEFORE = 6


def expect_examples(text: str, module: str = "") -> None:
    """Require that the `>>>` examples in `text` hold, in the lab's file or a further `module`."""
    import doctest  # It is slow to import, and most suites have no use for it.

    caller, before = current_caller(), list[str]()
    for example in doctest.DocTestParser().get_examples(text):
        flags = doctest.ELLIPSIS
        for flag, is_on in example.options.items():
            flags = flags | flag if is_on else flags & ~flag
        if flags & doctest.SKIP:
            continue
        source = example.source.strip()
        call = caller.one(Calls("example", source, [(example.source, module, not before)]))
        if failure := _failure(example, call, flags):
            steps = [line for each in before[-SHOWN_BEFORE:] for line in each.split("\n")]
            failure.message += "\nBefore that:" * bool(steps) + "".join(f"\n    {s}" for s in steps)
            raise failure
        before.append(shorten(source, 300))


def _failure(example: "Example", call: Call, flags: int) -> Failure | None:
    import doctest

    matches = doctest.OutputChecker().check_output
    if example.exc_msg:
        wanted = TRAILING_SPACE.sub("", MODULE_PREFIX.sub("", example.exc_msg))
        got = f"{headline(call.problem)}\n" if call.problem and call.problem.kind == "error" else ""
        if flags & doctest.IGNORE_EXCEPTION_DETAIL:
            wanted, got = (re.split("[:\n]", each)[0] for each in (wanted, got))
        is_right = got and matches(wanted, TRAILING_SPACE.sub("", got), flags)
        return None if is_right else call.failure(Expected("error", wanted.strip()))
    if call.problem:
        return call.failure(_expected(example.want) or Expected("finish"))
    got = str(current_caller().operate("shown", None, logged=False))
    got = got.replace(f"<{STUDENT_MODULE}.", f"<{current_caller().spec.name}.")  # In a `repr`.
    got += "\n" * (not got.endswith("\n") and bool(got))
    trimmed = TRAILING_SPACE.sub("", example.want)  # Nobody can see that an editor has left any.
    if matches(example.want, got, flags) or matches(trimmed, got, flags):
        return None
    expected = _expected(example.want)
    is_one_value = expected and not call.printed and _is_an_expression(example.source)
    if expected and is_one_value and show(expected.what) != show(call.value):
        return call.failure(expected)
    wanted = example.want.replace(f"{doctest.BLANKLINE_MARKER}\n", "\n")
    message = f"{call} shows something other than the example does.\n{diff(got, wanted)}"
    return Failure(message, near_miss(got, wanted), call)


def _expected(want: str) -> Expected | None:
    """Return the value that an example shows, if it is one that Python would write just so."""
    with suppress(ValueError, SyntaxError, TypeError):
        if (value := ast.literal_eval(want)) is not None and repr(value) == want.strip():
            return Expected("value", value)
    return None


def _is_an_expression(source: str) -> bool:
    return [type(node) for node in ast.parse(source).body] == [ast.Expr]
