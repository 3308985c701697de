"""Calls that are made many to an exchange, on copies, and come back as records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from gamelabs.remote.call import Call, CallIndex
from gamelabs.remote.caller import Caller
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.wire.messages import Batch, Results


class Run(Call):
    """A run of the whole file. Its value is the exit status."""

    def written(self) -> str:
        return self.name

    def outcome(self) -> str:
        if self.problem:
            return super().outcome()
        return f"ended with the status {self.value}" if self.value else "ran to its end"


class Expression(Call):
    """One that the student has typed, to have it traced."""

    def written(self) -> str:
        return self.name


@dataclass
class Calls:
    """`count` calls, which take their arguments from `rows` in turn."""

    caller: Caller
    action: Literal["call", "read", "set", "unset", "run", "evaluate"]
    target: Any
    rows: Sequence[Sequence[Any]] = ((),)
    count: int = 1
    when: str = ""
    keywords: Mapping[str, Any] = field(default_factory=dict)
    watch: Sequence[str] = ()
    read: Sequence[str] = ()
    giving: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    enough: int | None = None  # So many will do, if all would take too long.

    def __iter__(self) -> Iterator[Call]:
        for group in self.in_groups():
            for number in range(len(group.values)):
                self.caller.calls.append(call := group.call(number))
                yield call

    def in_groups(self) -> Iterator["Group"]:
        """Those of each exchange."""
        caller, done, turn = self.caller, 0, next(self.caller.turns)
        due = caller.cpu + caller.stage.spec.limits.sample_seconds
        while done < self.count:
            if self.enough is not None and done >= self.enough and caller.cpu > due:
                doubt = f"{self._name()} is so slow that a check made only some of its calls."
                caller.stage.doubts[doubt] = None
                return
            first = turn, done
            count = self._at_once(first)
            rows = self.rows[done % len(self.rows) :][:count]
            try:
                group = self._exchange(rows, first, count)
            except StudentCrash as lost:
                group = Group(self._record(), self._name(), rows, [None], first)
                group.last.problem = lost.problem
                if count > 1 and len(self.rows) > 1:
                    group.last.when = "or a call like it"
            last = group.last
            last.when, last.keywords = last.when or self.when, self.keywords
            last.made_at = caller.made_at()
            done += len(group.values)
            if last.problem and last.problem.kind != "error":
                caller.calls.append(last)
            caller.settle(last)
            caller.had_value = True
            yield group

    def _at_once(self, first: CallIndex) -> int:
        """How many calls to ask for in the next exchange."""
        caller, done = self.caller, first[1]
        count = self.count - done
        if edited := caller.submission.variant.edited:  # Most edits fail within a few calls.
            return min(count, 1 + done // 2 if edited.by_line else 4 + 3 * done)
        return caller.trace_target.before_calls(first, count) if caller.trace_target else count

    def _record(self) -> type[Call]:
        return {"run": Run, "evaluate": Expression}.get(self.action, Call)

    def _name(self) -> str:
        if isinstance(self.target, str):
            return self.target or self.action
        return self.caller.stage.call_log.name_of(self.target) or "function"

    def _exchange(self, rows: Sequence[Sequence[Any]], first: CallIndex, count: int) -> "Group":
        caller, encode, done = self.caller, self.caller.objects.encode, first[1]

        def request() -> Batch:
            return Batch(
                action=self.action,
                target=encode(self.target),
                rows=[[a if type(a) is str else encode(a) for a in row] for row in rows],
                giving={
                    name: [*map(encode, each[done:][:count])] for name, each in self.giving.items()
                },
                keywords=encode(dict(self.keywords)) if self.keywords else None,
                count=count,
                watch=[*self.watch],
                read=[*self.read],
                side_effects=caller.side_effects(),
                context=caller.context(),
                seed=caller.take_seed(),
            )

        return self._read(caller.request(request, Results), rows, first, count)

    def _read(
        self, results: Results, rows: Sequence[Sequence[Any]], first: CallIndex, most: int
    ) -> "Group":
        read = self.caller.objects.read
        values = read(results.values, results.side_effects)
        told = [*results.printed, *results.changed, *results.states, *results.problems]
        finished = {*range(len(values))} - {n for n, _ in results.problems} if self.read else set()
        if not (
            0 < len(values) <= most
            and all(0 <= number < len(values) for number, _ in told)
            and finished <= {n for n, state in results.states if len(state) == len(self.read)}
        ):
            raise StudentCrash("crash")
        group = Group(self._record(), self._name(), rows, values, first)
        for number, pieces in results.printed:
            (call := group.keep(number)).pieces = pieces
            self.caller.printed = self.caller.printed or call.printed
        for number, args in results.changed:
            group.keep(number).changed_args = read(args)
        for number, state in results.states:
            group.keep(number).state = tuple(read(state))
        for number, problem in results.problems:
            group.keep(number).problem = problem
        seen = [(f, {key: read(arg) for key, arg in args.items()}) for f, args in results.seen]
        group.last.library_calls = seen
        return group


class Group:
    """The calls of one exchange. Only the last can have been stopped.

    There may be thousands, so one gets a record only when it is asked for, or has more to tell.
    """

    def __init__(
        self,
        record: type[Call],
        name: str,
        rows: Sequence[Sequence[Any]],
        values: list[Any],
        first: CallIndex,
    ) -> None:
        self.record, self.name, self.rows, self.values = record, name, rows, values
        self.turn, self.done = first
        self.kept: dict[int, Call] = {}
        self.last = self.keep(len(values) - 1)

    def call(self, number: int) -> Call:
        if number in self.kept:
            return self.kept[number]
        call = self.record(self.name, self.rows[number % len(self.rows)], self.values[number])
        call.index = self.turn, self.done + number
        return call

    def keep(self, number: int) -> Call:
        self.kept[number] = self.call(number)
        return self.kept[number]
