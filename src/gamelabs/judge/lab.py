"""The `lab` that a check is given: a student's file, seen from outside its process."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from gamelabs import limits
from gamelabs.judge import mistakes
from gamelabs.judge.call import Call, Failure
from gamelabs.judge.connection import Lost
from gamelabs.judge.problem import Problem
from gamelabs.judge.session import Message, Session, StandIn, untrusted
from gamelabs.judge.values import show
from gamelabs.student.codec import Handle


class Lab:
    """`lab.NAME(*args)` calls the student's function and gives back plain data."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._cpu = 0.0
        self._last: Call | None = None
        self._printed = ""  # The first thing that any call printed.
        self._problems: list[Problem] = []
        session.invoke = self._value

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._value, name)

    def _value(self, target: str | Handle, *args: Any) -> Any:
        return self.call(target, *args).finishes()

    def call(
        self,
        target: str | Handle,
        *args: Any,
        typed: Sequence[str] | None = None,
        when: str = "",
        watch: Sequence[str] = (),
        then_read: Sequence[str] = (),
    ) -> Call:
        """Make one call, whether or not it ends well.

        `typed` are the answers to its `input()` calls, `when` describes the circumstances for
        messages, `watch` names library functions to list in `Call.library_calls`, and
        `then_read` names variables to copy to `Call.state` afterwards.
        """
        if typed is not None:
            self.stand_in("input", _nothing_left, first=typed)
            when = when or f"with {' then '.join(map(show, typed))} typed"
        try:
            return next(self._calls("call", target, [args], 1, when, watch=watch, read=then_read))
        finally:
            if typed is not None:
                del self._session.stand_ins["input"]

    def call_each(
        self, target: str | Handle, rows: Iterable[Sequence[Any]], *, then_read: Sequence[str] = ()
    ) -> Iterator[Call]:
        """One call for each row of arguments, in far less time than separate calls take."""
        rows = list(rows)
        return self._calls("call", target, rows, len(rows), read=then_read)

    def repeat(self, times: int, target: str | Handle, *args: Any) -> Iterator[Call]:
        """The same call many times, each with its own copy of the arguments."""
        return self._calls("call", target, [args], times)

    def read(self, *names: str) -> Call:
        """Look at a variable such as "LIMIT" or "board.size". Several names give a tuple."""
        call = next(self._calls("read", "", [()], 1, read=names))
        call.name, call.reading = ", ".join(names), True
        if call.state:
            call.value = call.state if len(names) > 1 else call.state[0]
        return call

    def set(self, name: str, value: Any) -> None:
        next(self._calls("set", name, [(value,)], 1)).finishes()

    def stand_in(
        self,
        name: str,
        function: Callable[..., Any],
        *,
        first: Sequence[Any] = (),
        progress: bool = False,
    ) -> None:
        """Replace the student's function, or "input", for the rest of this check.

        In each call of student code, the answers in `first` are given before `function` is asked.
        With `progress`, each use restarts the time limit, so `function` must end a run that
        goes on too long, by raising `Failure`.
        """
        self._session.stand_ins[name] = StandIn(function, True, first, progress)

    def reload(self, **constants: Any) -> None:
        """Load the file afresh, with other values for given constants, and no stand-ins."""
        self._session.reload(constants)

    def note(self, text: str) -> None:
        self._session.notes.add(text)

    def source(self, name: str = "") -> ast.AST:
        """The syntax tree of one top-level definition, or of the whole file."""
        source = self._session.source
        return (source.definition(name) or ast.Module([], [])) if name else source.tree

    def _calls(
        self,
        action: str,
        target: Any,
        rows: Sequence[Sequence[Any]],
        count: int,
        when: str = "",
        *,
        watch: Sequence[str] = (),
        read: Sequence[str] = (),
    ) -> Iterator[Call]:
        encode = self._session.codec.encode
        name = getattr(target, "name", target) or action
        wire = [[a if type(a) in (str, int) else encode(a) for a in row] for row in rows]
        request = {"do": action, "target": encode(target), "watch": [*watch], "read": [*read]}
        done = 0
        while done < count:
            start = done % len(rows)
            try:
                if self._cpu > limits.CHECK_SECONDS:
                    raise Lost("slow")
                reply = self._session.request(**request, args=wire[start:], count=count - done)
                calls = self._read(reply, name, rows[start:], count - done, len(read))
            except Lost as lost:
                calls = [Call(name, rows[start], None)]
                calls[0].problem = Problem(lost.args[0], lost=True)
                if count > 1 and len(rows) > 1:
                    calls[0].when = "or a call like it"
            last = self._last = calls[-1]
            last.when = last.when or when
            self._settle(last)
            for call in calls:
                self._last = call
                yield call
            done += len(calls)

    def _read(
        self, reply: Message, name: str, rows: Sequence[Any], most: int, variables: int
    ) -> list[Call]:
        with untrusted():
            values = reply["values"][:most]
            calls = [Call(name, rows[n % len(rows)], value) for n, value in enumerate(values)]
            for index, stretches in reply["printed"]:
                calls[index].stretches = [(str(text), str(by)) for text, by in stretches]
                self._printed = self._printed or calls[index].printed
            for index, args in reply["changed"]:
                calls[index].changed_args = args
            calls[-1].library_calls = [(str(name), dict(args)) for name, args in reply["seen"]]
            calls[-1].problem = self._session.problem(reply["problem"])
            for index, call in enumerate(calls if variables else ()):
                if not call.problem:
                    call.state = tuple(reply["states"][index][n] for n in range(variables))
            self._cpu += float(reply["cpu"])
        return calls

    def _settle(self, call: Call) -> None:
        """End the check at once if it cannot go on after this call."""
        failure = self._session.take_interruption()
        if call.problem:
            self._problems.append(call.problem)
            if call.problem.lost or call.problem.kind == "memory":
                self._session.close()
                call.finishes()
        if failure:
            call.fail(failure.message, failure.mistake)


def _nothing_left() -> str:
    raise Failure("asked for more input after that.", mistakes.KEEPS_ASKING)
