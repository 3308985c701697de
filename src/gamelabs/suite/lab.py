"""The `lab` fixture: a student's file, with ways to script and to watch a call of it."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.remote import active
from gamelabs.remote.batches import Calls
from gamelabs.remote.call import Call
from gamelabs.remote.callbacks import ASKED_FOR_MORE, KEEPS_ASKING, StandIn, nothing_left
from gamelabs.remote.caller import Caller
from gamelabs.remote.lazy_import import Deferred, read_name
from gamelabs.remote.values import show
from gamelabs.wire import plain

END_OF_INPUT = [...] * 3  # A script may read to the end, but not go on asking there for ever.


class Lab:
    """`lab.NAME` is whatever the student's file has under that name."""

    def __init__(self) -> None:
        vars(self)["_unpatched"] = {}

    @property
    def _caller(self) -> Caller:
        return active.caller()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._caller.load().functions:
            return LabFunction([], read_name, name)
        return read_name(name)

    def __setattr__(self, name: str, value: Any) -> None:
        """For `monkeypatch` and `mock`, which undo a patch by setting back what they read."""
        if type(value) is LabFunction and value._args == (name,) and name in self._unpatched:
            value = self._unpatched.pop(name)
        elif name not in self._unpatched:
            with suppress(AttributeError):
                self._unpatched[name] = self._caller.operate("get", (None, name), aside=True)
        self._caller.operate("set", (None, name, value), aside=True)

    def __delattr__(self, name: str) -> None:
        if name in self._unpatched:
            self._caller.operate("set", (None, name, self._unpatched.pop(name)), aside=True)
        else:
            self._caller.operate("delete", (None, name), aside=True)

    def call(
        self,
        target: Any,
        /,
        *args: Any,
        typed: Sequence[str] | None = None,
        when: str = "",
        watch: Sequence[str] = (),
        then_read: Sequence[str] = (),
        **keywords: Any,
    ) -> Call:
        """Make one call, whether or not it ends well.

        `typed` are the answers to its `input()` calls, `when` describes the circumstances for
        messages, `watch` names library functions to list in `Call.library_calls`, and
        `then_read` names variables to copy to `Call.state` afterwards.
        """
        calls = Calls(self._caller, "call", target, [args], 1, when, keywords, watch, then_read)
        return self._one(calls, typed)

    def run(self, *args: Any, typed: Sequence[str] | None = None, when: str = "") -> Call:
        """Run the file as a script, and give a `Call` whose value is the exit status."""
        stage = self._caller.stage
        if typed is None and (args or "run" in stage.spec.definitions):
            raise GraderFault(
                "`lab.run` runs the file as a script, and needs `typed=`. To call a function "
                'named run, import it or use `lab.call("run", ...)`'
            )
        stage.script = True
        target = f"python {stage.spec.name}.py"
        call = self._one(Calls(self._caller, "run", target, when=when), typed, END_OF_INPUT)
        if call.raised(EOFError):
            call.fail(ASKED_FOR_MORE, KEEPS_ASKING)
        return call

    def _one(self, calls: Calls, typed: Sequence[str] | None, then: Sequence[Any] = ()) -> Call:
        if typed is None:
            return next(iter(calls))
        self.stand_in("input", nothing_left, first=[*typed, *then])
        calls.when = calls.when or f"with {' then '.join(map(show, typed)) or 'nothing'} typed"
        try:
            return next(iter(calls))
        finally:
            del self._caller.answers.stand_ins["input"]

    def call_each(
        self,
        target: Any,
        rows: Iterable[Sequence[Any]],
        *,
        then_read: Sequence[str] = (),
        giving: Mapping[str, Sequence[Any]] | None = None,
        enough: int | None = None,
    ) -> Iterator[Call]:
        """One call for each row of arguments, in far less time than separate calls take.

        `giving` has, for each function to stand in for, its answer throughout each call in turn.
        Of slow code, only `enough` calls or a few more are made.
        """
        rows, giving = list(rows), giving or {}
        for name, answers in giving.items():
            if len(answers) != len(rows):
                raise GraderFault(f"`giving` needs one answer of {name} for each row")
            self.stand_in(name, lambda: None)  # It is asked only with arguments that do not fit.
        options: dict[str, Any] = {"read": then_read, "giving": giving, "enough": enough}
        return iter(Calls(self._caller, "call", target, rows, len(rows), **options))

    def repeat(
        self, times: int, target: Any, *args: Any, enough: int | None = None
    ) -> Iterator[Call]:
        """The same call many times, each with its own copy of the arguments."""
        return iter(Calls(self._caller, "call", target, [args], times, enough=enough))

    def read(self, *names: str) -> Call:
        """Look at a variable such as "LIMIT" or "board.size". Several names give a tuple."""
        call = next(iter(Calls(self._caller, "read", "", read=names)))
        call.name, call.reading = ", ".join(names), True
        if call.state:
            call.value = call.state if len(names) > 1 else call.state[0]
        return call

    def set(self, name: str, value: Any) -> None:
        """Set a variable for the rest of this test."""
        self._caller.has_set = True
        next(iter(Calls(self._caller, "set", name, [(value,)]))).finishes()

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
        self._caller.answers.stand_ins[name] = StandIn(function, True, first, progress)

    def reload(self, **constants: Any) -> None:
        """Load the file afresh, with other values for given constants, and no stand-ins."""
        submission = self._caller.submission
        replacements = {**submission.variant.replacements, **constants}
        submission.prepare(replace(submission.variant, replacements=replacements), anew=True)
        self._caller.answers.reset()

    def note(self, text: str) -> None:
        self._caller.notes.append(text)

    def source(self, name: str = "") -> ast.AST:
        """The syntax tree of one top-level definition, or of all the student's files as one."""
        work = self._caller.stage.work
        self._caller.had_value = True
        sources = [work.source, *work.modules.values()]
        if name:
            found = (source.definition(name) for source in sources)
            return next(filter(None, found), ast.Module([], []))
        return ast.Module([node for source in sources for node in source.tree.body], [])


class LabFunction(Deferred):
    """`lab.NAME`, for a function. What it returns is a copy that later calls cannot change."""

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        caller = active.caller()
        value = caller.operate("invoke", (None, *self._args, *args), keywords)
        caller.calls[-1].value = value = plain.deep_copy(value, {id(arg): arg for arg in args})
        return value
