"""What a test asks of student code, as a `CallRequest`, and the reply, as records of calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gamelabs.remote.call import Call, CallIndex
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.values import show
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.wire.messages import CallRequest, CallResults, RunError

Rows = Sequence[Sequence[Any]]


@dataclass
class Calls:
    """`count` calls, with arguments from `rows` in turn. They may take many requests."""

    operation: str
    name: str  # What is called. With a `target`, it is only for messages.
    rows: Rows = ((),)
    count: int = 1
    target: Any = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    when: str = ""
    watch: Sequence[str] = ()
    read: Sequence[str] = ()
    giving: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    enough: int | None = None  # So many will do, if all would take too long.
    is_live: bool = False
    # If these are given, they have an entry for each row.
    steps: Sequence["Calls"] = ()  # Each row's own operation, target and name.
    typed: Sequence[Sequence[str]] = ()

    @property
    def is_scenario(self) -> bool:
        """Whether the calls differ in more than their arguments."""
        return bool(self.steps or self.typed)

    def step(self, number: int) -> "Calls":
        """Return one call's own step, or `self` if all the calls do the same thing."""
        return self.steps[number] if self.steps else self

    def request(self, codec: GraderCodec, done: int, count: int) -> CallRequest:
        """Return the request for `count` of the calls, after the first `done`."""
        encode, live = codec.encode, self.is_live
        start, end = done % len(self.rows), done + count
        return CallRequest(
            operation=self.operation,
            target=encode(self.target, live),
            name=self.name,
            rows=[
                [arg if type(arg) is str and not live else encode(arg, live) for arg in row]
                for row in self.rows[start : start + count]
            ],
            keywords={name: encode(arg, live) for name, arg in self.keywords.items()},
            count=count,
            is_live=live,
            steps=[(s.operation, encode(s.target), s.name) for s in self.steps[done:end]],
            typed=[encode([*entries]) for entries in self.typed[done:end]],
            giving={name: [*map(encode, each[done:end])] for name, each in self.giving.items()},
            watch=[*self.watch],
            read=[*self.read],
            side_effects=codec.side_effects(),
        )

    def record(self, index: CallIndex | None) -> Call:
        """Return the record of one of the calls, without its outcome."""
        number = index[1] if index else 0
        step = self.step(number)
        call = Call(step.name, self.rows[number % len(self.rows)], None)
        call.index = index
        if step.operation != "invoke" and (self.is_live or step.target is None):
            call.operation = step.operation
        if self.keywords or self.when:
            call.keywords, call.when = self.keywords, self.when
        if self.typed:
            call.when = with_typed(self.typed[number])
        return call


def with_typed(entries: Sequence[str]) -> str:
    """Return the circumstances of a call that has these entries typed, for messages."""
    return f"with {' then '.join(map(show, entries)) or 'nothing'} typed"


class CallBatch:
    """The calls of one request, of which only the last can have been stopped.

    There may be thousands, so one gets a record only when it is asked for, or has more to tell.
    """

    def __init__(self, calls: Calls, first: Call) -> None:
        self._calls, self._records = calls, {0: first}
        self._index = first.index or (0, 0)
        self.values: list[Any] = [None]  # For a live call that raised, the exception.
        self.last = first
        self.printed = ""  # The first thing that any of them printed.

    def __iter__(self) -> Iterator[Call]:
        return (self._records.get(n) or self._new_record(n) for n in range(len(self.values)))

    def read(self, results: CallResults, codec: GraderCodec, most: int) -> None:
        """Fill in the outcomes. Raises `StudentCrash` if they do not fit the request."""
        values = codec.read(results.values, results.side_effects)
        if not self._fits(results, len(values), most):
            raise StudentCrash("crash")
        self.values, self._records[0].value = values, values[0]
        self.last = self._kept(len(values) - 1)
        for number, pieces in results.printed:
            (call := self._kept(number)).pieces = pieces
            self.printed = self.printed or call.printed
        for number, args in results.changed_args:
            self._kept(number).changed_args = codec.read(args)
        for number, state in results.states:
            self._kept(number).state = tuple(codec.read(state))
        for number, problem in results.problems:
            call = self._kept(number)
            call.problem, call.value = problem, None
        if results.library_calls:
            self.last.library_calls = [
                (function, {name: codec.read(arg) for name, arg in args.items()})
                for function, args in results.library_calls
            ]

    def note_crash(self, problem: RunError, count: int) -> None:
        """Blame the loss of the process on the first call, though any may have caused it."""
        self.values, self.last = [None], self._records[0]
        self.last.problem, self.last.value = problem, None
        if count > 1 and len(self._calls.rows) > 1:
            self.last.when = "or a call like it"

    def _fits(self, results: CallResults, made: int, most: int) -> bool:
        entries = [*results.printed, *results.changed_args, *results.states, *results.problems]
        if not (0 < made <= most and all(0 <= number < made for number, _ in entries)):
            return False
        if not self._calls.read:
            return True
        # Variables are read after each call, unless it went wrong or was an assignment.
        read = {number for number, state in results.states if len(state) == len(self._calls.read)}
        failed = {number for number, _ in results.problems}
        others = set(range(made)) - read - failed
        return all(self._calls.step(self._index[1] + n).operation == "assign" for n in others)

    def _kept(self, number: int) -> Call:
        if number not in self._records:
            self._records[number] = self._new_record(number)
        return self._records[number]

    def _new_record(self, number: int) -> Call:
        call = self._calls.record((self._index[0], self._index[1] + number))
        call.value = self.values[number]
        return call
