"""One call of student code, and the ways in which a check can find fault with it."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any, Literal, NoReturn

from gamelabs.remote import active
from gamelabs.remote.run_errors import is_language_error, what_happened
from gamelabs.remote.values import conform, hidden_difference, noun, same, show
from gamelabs.results import Mistake
from gamelabs.text import TERMINAL_CODES
from gamelabs.wire.messages import RunError

# The same call in any run of a test: which of its uses of student code, and which call of that.
CallIndex = tuple[int, int]


@dataclass
class Expected:
    """What a call should have done."""

    kind: Literal["finish", "value", "shape", "error"]
    what: Any = None

    @property
    def example(self) -> Any:
        """The value. Of a matcher such as `exactly`, the one that messages show for it."""
        with suppress(ValueError, SyntaxError, TypeError):
            if type(self.what).__module__ != "builtins":
                return ast.literal_eval(show(self.what))
        return self.what


# One mistake, or several with their symptoms, of which the first that shows is meant.
# A function that gives the several is called only once scores are final, so it may make more calls.
Suspects = Mistake | Mapping[Mistake, object] | Callable[[], Mapping[Mistake, object]] | None


def likeliest(suspects: Suspects) -> Mistake | None:
    if callable(suspects):
        caller = active.caller()
        caller.can_name_mistake = True
        suspects = suspects() if caller.is_diagnosing else None
    if isinstance(suspects, Mapping):
        return next((mistake for mistake, shows in suspects.items() if shows), None)
    return suspects


class Failure(AssertionError):
    """Ends a check with this message for the student. A stand-in may raise it too."""

    expected: Expected | None = None

    def __init__(self, message: str, suspects: Suspects = None, call: "Call | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.mistake: Mistake | None = likeliest(suspects)
        self.call = call


class Call:
    """`value` is what came back, or None if `problem` says why nothing did."""

    problem: RunError | None = None
    when = ""  # The circumstances, for messages: "with 3 typed".
    reading = False  # Not a call at all, but a look at a variable.
    keywords: Mapping[str, Any] = {}
    pieces: Sequence[tuple[str, str]] = ()  # What it printed, each with the stand-in called next.
    changed_args: Any = None  # The arguments after the call, if it changed them.
    state: tuple[Any, ...] = ()  # The variables that were read after it.
    library_calls: Sequence[tuple[str, dict[str, Any]]] = ()
    stopped_by = ""  # The stand-in that ended it, by raising.
    made_at: Sequence[tuple[CodeType, int]] = ()  # The lines of the test that made it.
    index: CallIndex | None = None

    def __init__(self, name: str, args: Sequence[Any], value: Any) -> None:
        self.name = name
        self.args = args
        self.value = value

    def __str__(self) -> str:
        return f"{self.written()}, {self.when}," if self.when else self.written()

    def written(self) -> str:
        named = [f"{name}={show(arg)}" for name, arg in self.keywords.items()]
        args = ", ".join([*map(show, self.args), *named])
        return self.name if self.reading else f"{self.name}({args})"

    def outcome(self) -> str:
        """What it did, as the rest of a sentence."""
        if self.problem:
            return what_happened(self.problem)
        return f"{'is' if self.reading else 'returned'} {show(self.value)}"

    @property
    def printed(self) -> str:
        return "".join(self.printed_between(""))

    def printed_between(self, stand_in: str) -> list[str]:
        """What was printed, without colours, cut at each call of this stand-in or of "input"."""
        texts = [""]
        for text, ended_by in self.pieces:
            texts[-1] += TERMINAL_CODES.sub("", text)
            if ended_by and ended_by == stand_in:
                texts.append("")
        return texts

    @property
    def stand_ins_called(self) -> list[str]:
        """The first 1,000 uses of stand-ins and of "input" during this call, in order."""
        return [ended_by for _, ended_by in self.pieces if ended_by]

    def raised(self, error: type[BaseException]) -> bool:
        return self.problem is not None and self.problem.is_a(error.__name__)

    def fail(self, what: str, suspects: Suspects = None) -> NoReturn:
        """End the check, with this call and then `what` as the message."""
        raise Failure(f"{self} {what}", suspects, self)

    def finishes(self, suspects: Suspects = None) -> Any:
        """Require that the call returned, and give its value."""
        if self.problem:
            raise self.failure(Expected("finish"), suspects)
        return self.value

    def returns(self, expected: Any, suspects: Suspects = None) -> None:
        """Require exactly this value. A tuple or deque will do for a list."""
        if self.problem or not same(self.value, expected):
            raise self.failure(Expected("value", expected), suspects)

    def returns_a(self, shape: Any, suspects: Suspects = None) -> Any:
        """Require a value of a shape such as `int`, `list[str]` or `Callable`, and give it."""
        if not self.problem:
            try:
                return conform(self.value, shape)
            except TypeError:
                pass
        raise self.failure(Expected("shape", shape), suspects)

    def raises(self, error: type[Exception], suspects: Suspects = None) -> str:
        """Require this exception, and give its text."""
        if self.problem and self.raised(error):
            return self.problem.text
        raise self.failure(Expected("error", error.__name__), suspects)

    def failure(self, due: Expected, suspects: Suspects = None) -> Failure:
        """The failure of this call to do what was due."""
        stopped = self.problem is not None and self.problem.kind != "error"
        message = f"{self} {self.outcome()}"
        if due.kind in ("value", "shape"):
            if isinstance(suspects, Mistake) and is_language_error(self.problem):
                suspects = None  # It is meant for a wrong value, and no value came.
            expected = show(due.what) if due.kind == "value" else noun(due.what)
            should = f"should {'be' if self.reading else 'return'} {expected}"
            message += f". It {should}" if self.problem else f", but {should}"
        elif due.kind == "error" and not stopped:
            message += f", but should raise {due.what}"
        where = hidden_difference(self.value, due.what) if due.kind == "value" else ""
        failure = Failure(f"{message}.{where}", None if stopped else suspects, self)
        failure.expected = due
        return failure
