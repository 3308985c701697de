"""`Call`, the record of one use of student code, and `Failure`, which a check raises about one."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any, Literal, NoReturn

from gamelabs.remote.run_errors import is_language_error, what_happened
from gamelabs.remote.values import Namer, conform, hidden_difference, noun, same, show
from gamelabs.results import Mistake
from gamelabs.text import TERMINAL_CODES
from gamelabs.wire.messages import OPERATIONS, Piece, RunError

# Finds the same call in any run of a test: the number of its request, and its number within that.
CallIndex = tuple[int, int]

# One mistake, or several with their symptoms, of which the first true one is meant.
# A function that gives the several is called only once scores are final, so it may make more calls.
Mistakes = Mistake | Mapping[Mistake, object] | Callable[[], Mapping[Mistake, object]] | None

# The other operations only look at a value.
CALLING = ("invoke", "__call__", "__next__", "run", "evaluate", "example", "pytest")


def first_true(mistakes: Mapping[Mistake, object]) -> Mistake | None:
    return next((mistake for mistake, shows in mistakes.items() if shows), None)


@dataclass(frozen=True)
class Expected:
    """What a call should have done: just finish, give a value or one of a shape, raise or print."""

    kind: Literal["finish", "value", "shape", "error", "output", "in output"]
    what: Any = None
    printed: str = ""  # For "output": the part of what was printed that the test looked at.

    @property
    def example(self) -> Any:
        """The value. For a matcher such as `exactly`, it is the one that its `repr` spells."""
        with suppress(ValueError, SyntaxError, TypeError):
            if type(self.what).__module__ != "builtins":
                return ast.literal_eval(repr(self.what))
        return self.what


class Failure(AssertionError):
    """Ends a check with this message for the student. A stand-in may raise it too."""

    def __init__(
        self,
        message: str,
        mistakes: Mistakes = None,
        call: "Call | None" = None,
        expected: Expected | None = None,
        line: int = 0,
    ) -> None:
        super().__init__(message)
        self.message, self.call, self.expected, self.line = message, call, expected, line
        self.mistakes = first_true(mistakes) if isinstance(mistakes, Mapping) else mistakes

    def add_remark(self, remark: str) -> None:
        """Put the test's own words after the message's first line, and above any diff."""
        head, line_break, rest = self.message.partition("\n")
        self.message = f"{head} {remark}".rstrip() + line_break + rest


class Call:
    """One call of student code. `value` is its result, or None if `problem` says why it has none.

    A check may make thousands, so the class holds the usual value of most attributes.
    """

    operation = "invoke"  # One of `OPERATIONS`.
    problem: RunError | None = None
    when = ""  # The circumstances, for messages: "with 3 typed".
    keywords: Mapping[str, Any] = {}
    pieces: Sequence[Piece] = ()  # What it printed.
    changed_args: Any = None  # The arguments after the call, if it changed them.
    state: tuple[Any, ...] = ()  # The variables that were read after it.
    library_calls: Sequence[tuple[str, dict[str, Any]]] = ()
    stopped_by = ""  # The stand-in that ended it, by raising.
    made_at: Sequence[tuple[CodeType, int]] = ()  # The lines of the test that made it.
    index: CallIndex | None = None

    # A live call is one on a proxy or an imported name. Only it has the attributes below.
    is_live = False
    target: Any = None  # The proxy that it was made on, or None for the file.
    live_args: Sequence[Any] = ()  # The arguments themselves, of which `args` are earlier copies.
    subjects: frozenset[int] = frozenset()  # The ids of the student's objects that it is about.
    name_of: Namer = staticmethod(lambda value: "")  # Gives the names that those objects go by.

    def __init__(self, name: str, args: Sequence[Any], value: Any) -> None:
        self.name = name
        self.args = args
        self.value = value

    def __str__(self) -> str:
        return f"{self.written()}, {self.when}," if self.when else self.written()

    @property
    def reading(self) -> bool:
        """Whether it only looks at a value, as reading a variable or an item does."""
        return self.operation not in CALLING

    def written(self) -> str:
        """Return the call as code that the student could type."""
        args = [show(arg, self.name_of) for arg in self.args]
        args += [f"{name}={show(arg, self.name_of)}" for name, arg in self.keywords.items()]
        target = "" if self.target is None else show(self.target, self.name_of)
        listed = {"all": ", ".join([target, *args]), "args": ", ".join(args)}
        template = OPERATIONS[self.operation]
        if self.target is None:
            template = template.replace("{0}.", "")
        return template.format(target, *args, name=self.name, **listed)

    def outcome(self) -> str:
        """Return what the call did, as the rest of a sentence."""
        if self.problem:
            return what_happened(self.problem)
        if self.operation == "run":
            return f"ended with the status {self.value}" if self.value else "ran to its end"
        return f"{'is' if self.reading else 'returned'} {show(self.value)}"

    @property
    def printed(self) -> str:
        return TERMINAL_CODES.sub("", "".join([text for text, _, _ in self.pieces]))

    @property
    def output(self) -> str:
        """What it printed, without the prompts of `input()`."""
        texts = [text[: len(text) - prompt] for text, _, prompt in self.pieces]
        return TERMINAL_CODES.sub("", "".join(texts))

    def printed_between(self, stand_in: str) -> list[str]:
        """Return what was printed, without colours, cut at each use of a stand-in or of "input"."""
        texts = [""]
        for text, ended_by, _ in self.pieces:
            texts[-1] += text
            if ended_by and ended_by == stand_in:
                texts.append("")
        return [TERMINAL_CODES.sub("", text) for text in texts]

    @property
    def stand_ins_called(self) -> list[str]:
        """The first 1,000 uses of stand-ins and of "input" during this call, in order."""
        return [ended_by for _, ended_by, _ in self.pieces if ended_by]

    def raised(self, error: type[BaseException]) -> bool:
        return self.problem is not None and self.problem.is_a(error.__name__)

    def fail(self, what: str, mistakes: Mistakes = None) -> NoReturn:
        """End the check, with this call and then `what` as the message."""
        raise Failure(f"{self} {what}", mistakes, self)

    def finishes(self, mistakes: Mistakes = None) -> Any:
        """Require that the call returned, and return its value."""
        if self.problem:
            raise self.failure(Expected("finish"), mistakes)
        return self.value

    def returns(self, expected: Any, mistakes: Mistakes = None) -> None:
        """Require exactly this value. A tuple or deque will do for a list."""
        if self.problem or not same(self.value, expected):
            raise self.failure(Expected("value", expected), mistakes)

    def returns_a(self, shape: Any, mistakes: Mistakes = None) -> Any:
        """Require a value of a shape such as `int`, `list[str]` or `Callable`, and return it."""
        if not self.problem:
            try:
                return conform(self.value, shape)
            except TypeError:
                pass
        raise self.failure(Expected("shape", shape), mistakes)

    def raises(self, error: type[Exception], mistakes: Mistakes = None) -> str:
        """Require this exception, and return its text."""
        if self.problem and self.raised(error):
            return self.problem.text
        raise self.failure(Expected("error", error.__name__), mistakes)

    def failure(self, expected: Expected, mistakes: Mistakes = None) -> Failure:
        """Return the failure of this call to do what was expected."""
        was_stopped = self.problem is not None and self.problem.kind != "error"
        message = f"{self} {self.outcome()}"
        if expected.kind in ("value", "shape"):
            if isinstance(mistakes, Mistake) and is_language_error(self.problem):
                mistakes = None  # It is meant for a wrong value, and no value came.
            wanted = show(expected.what) if expected.kind == "value" else noun(expected.what)
            should = f"should {'be' if self.reading else 'return'} {wanted}"
            message += f". It {should}" if self.problem else f", but {should}"
        elif expected.kind == "error" and not was_stopped:
            message += f", but should raise {expected.what}"
        where = hidden_difference(self.value, expected.what) if expected.kind == "value" else ""
        return Failure(f"{message}.{where}", None if was_stopped else mistakes, self, expected)
