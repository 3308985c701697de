"""Calls that are made many to an exchange, on copies, and come back as records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gamelabs.sandbox.connection import Lost
from gamelabs.sandbox.protocol import Batch, Results
from gamelabs.suite.call import Call
from gamelabs.suite.caller import Caller


class Run(Call):
    """A run of the whole file. Its value is the exit status."""

    def written(self) -> str:
        return self.name

    def outcome(self) -> str:
        if self.problem:
            return super().outcome()
        return f"ended with the status {self.value}" if self.value else "ran to its end"


@dataclass
class Calls:
    """`count` calls, which take their arguments from `rows` in turn."""

    caller: Caller
    action: Literal["call", "read", "set", "run"]
    target: Any
    rows: Sequence[Sequence[Any]] = ((),)
    count: int = 1
    when: str = ""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    watch: Sequence[str] = ()
    read: Sequence[str] = ()

    def __iter__(self) -> Iterator[Call]:
        for calls in self.in_groups():
            for call in calls:
                self.caller.calls.append(call)
                yield call

    def in_groups(self) -> Iterator[list[Call]]:
        """Those of each exchange. Only the last of a group can have a problem."""
        caller, done = self.caller, 0
        while done < self.count:
            rows = self.rows[done % len(self.rows) :]
            try:
                calls = self._exchange(rows, self.count - done)
            except Lost as lost:
                calls = [self._record()(self._name(), rows[0], None)]
                calls[0].problem = lost.problem
                if self.count > 1 and len(self.rows) > 1:
                    calls[0].when = "or a call like it"
            last = calls[-1]
            last.when, last.keywords = last.when or self.when, self.keywords
            last.made_at = caller.made_at()
            if last.problem:
                caller.calls.append(last)
            caller.settle(last)
            caller.had_value = True
            yield calls
            done += len(calls)

    def _record(self) -> type[Call]:
        return Run if self.action == "run" else Call

    def _name(self) -> str:
        if isinstance(self.target, str):
            return self.target or self.action
        return self.caller.stage.story.name_of(self.target) or "function"

    def _exchange(self, rows: Sequence[Sequence[Any]], count: int) -> list[Call]:
        caller, encode = self.caller, self.caller.objects.encode

        def request() -> Batch:
            return Batch(
                action=self.action,
                target=encode(self.target),
                rows=[[a if type(a) is str else encode(a) for a in row] for row in rows],
                keywords=encode(dict(self.keywords)) if self.keywords else None,
                count=count,
                watch=[*self.watch],
                read=[*self.read],
                scene=caller.scene(),
                news=caller.news(),
            )

        return self._read(caller.request(request, Results), rows, count)

    def _read(self, results: Results, rows: Sequence[Sequence[Any]], most: int) -> list[Call]:
        read, name, record = self.caller.objects.read, self._name(), self._record()
        values, states = read([results.values, results.states], results.news)
        calls = [record(name, rows[n % len(rows)], value) for n, value in enumerate(values)]
        finished = calls[:-1] if results.problem else calls
        numbers = [number for number, _ in (*results.printed, *results.changed)]
        seen = [(f, {key: read(arg) for key, arg in args.items()}) for f, args in results.seen]
        if not (
            0 < len(calls) <= most
            and all(0 <= number < len(calls) for number in numbers)
            and (not self.read or len(states) >= len(finished))
            and all(type(state) is list and len(state) == len(self.read) for state in states)
        ):
            raise Lost("crash")
        for number, pieces in results.printed:
            calls[number].pieces = pieces
            self.caller.printed = self.caller.printed or calls[number].printed
        for number, args in results.changed:
            calls[number].changed_args = read(args)
        for call, state in zip(finished, states, strict=False):
            call.state = tuple(state)
        calls[-1].library_calls, calls[-1].problem = seen, results.problem
        return calls
