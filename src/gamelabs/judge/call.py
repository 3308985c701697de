"""One call of student code, and the ways in which a check can find fault with it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from gamelabs.judge import mistakes
from gamelabs.judge.mistakes import Mistake, Suspects, likeliest
from gamelabs.judge.problem import Problem
from gamelabs.judge.values import conform, near_miss, noun, same, show
from gamelabs.student.codec import Handle
from gamelabs.text import TERMINAL_CODES


class Failure(AssertionError):
    """Ends a check with this message for the student. A stand-in may raise it too."""

    def __init__(self, message: str, suspects: Suspects = None, call: "Call | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.mistake: Mistake | None = likeliest(suspects)
        self.call = call


class Call:
    """`value` is what came back, or None if `problem` says why nothing did."""

    problem: Problem | None = None
    when = ""  # The circumstances, for messages: "with 3 typed".
    reading = False  # Not a call at all, but a look at a variable.
    stretches: Sequence[tuple[str, str]] = ()
    changed_args: Any = None  # The arguments after the call, if it changed them.
    state: tuple[Any, ...] = ()  # The variables that were read after it.
    library_calls: Sequence[tuple[str, dict[str, Any]]] = ()

    def __init__(self, name: str, args: Sequence[Any], value: Any) -> None:
        self.name = name
        self.args = args
        self.value = value

    def __str__(self) -> str:
        call = self.name if self.reading else f"{self.name}({', '.join(map(show, self.args))})"
        return f"{call}, {self.when}," if self.when else call

    @property
    def printed(self) -> str:
        return "".join(self.printed_between(""))

    def printed_between(self, stand_in: str) -> list[str]:
        """What was printed, without colours, cut at each call of this stand-in or of "input"."""
        pieces = [""]
        for text, ended_by in self.stretches:
            pieces[-1] += TERMINAL_CODES.sub("", text)
            if ended_by and ended_by == stand_in:
                pieces.append("")
        return pieces

    @property
    def stand_ins_called(self) -> list[str]:
        """The first 1,000 uses of stand-ins and of "input" during this call, in order."""
        return [ended_by for _, ended_by in self.stretches if ended_by]

    def raised(self, error: type[BaseException]) -> bool:
        return self.problem is not None and self.problem.is_a(error.__name__)

    def fail(self, what: str, suspects: Suspects = None) -> NoReturn:
        """End the check, with this call and then `what` as the message."""
        raise Failure(f"{self} {what}", suspects, self)

    def finishes(self, suspects: Suspects = None) -> Any:
        """Require that the call returned, and give its value."""
        if self.problem:
            what, usual = self.problem.explain()
            specific = likeliest(suspects) if self.problem.kind == "error" else None
            self.fail(f"{what}.", specific or usual)
        return self.value

    def returns(self, expected: Any, suspects: Suspects = None) -> None:
        """Require exactly this value. A tuple or deque will do for a list."""
        if self.problem or not same(self.value, expected):
            self._wrong(show(expected), suspects, near_miss(self.value, expected))

    def returns_a(self, shape: Any, suspects: Suspects = None) -> Any:
        """Require a value of a shape such as `int`, `list[str]` or `Callable`, and give it."""
        if not self.problem:
            if isinstance(self.value, Handle) and shape is Callable:
                return self.value
            with suppress(TypeError):
                return conform(self.value, shape)
        near = {
            mistakes.TEXT_FOR_VALUE: type(self.value) is str and _is_literal(self.value),
            mistakes.WRONG_TYPE: type(self.value) in (bool, int, float) and shape in (bool, int),
        }
        self._wrong(noun(shape), suspects, likeliest(near))

    def raises(self, error: type[Exception], suspects: Suspects = None) -> str:
        """Require this exception, and give its text."""
        if self.problem and self.raised(error):
            return self.problem.text
        if self.problem and self.problem.kind != "error":
            self.finishes()
        if self.problem:
            what, usual = self.problem.explain()
        else:
            what = f"returned {show(self.value)}"
            returned = "error" in what.lower() or "exception" in what
            usual = mistakes.RETURNS_ERROR if returned else None
        self.fail(f"{what}, but should raise {error.__name__}.", likeliest(suspects) or usual)

    def _wrong(self, expected: str, suspects: Suspects, near: Mistake | None) -> NoReturn:
        verb, should = ("is", "be") if self.reading else ("returned", "return")
        if self.problem:
            try:
                self.finishes(suspects)
            except Failure as failure:
                failure.message += f" It should {should} {expected}."
                raise
        if self.value is None and not self.reading:
            printed = self.printed_between("input")[-1].strip()
            near = mistakes.PRINTS_ANSWER if printed else mistakes.NO_RETURN
        what = f"{verb} {show(self.value)}, but should {should} {expected}."
        self.fail(what, likeliest(suspects) or near)


def _is_literal(text: str) -> bool:
    return text.lower() in ("true", "false") or text.replace(".", "").rstrip("%").isdigit()
