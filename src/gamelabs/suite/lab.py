"""The `lab` fixture: a student's file, with ways to script and to watch a call of it."""

import ast
import inspect
import marshal
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.remote.call import Call
from gamelabs.remote.callbacks import ASKED_FOR_MORE, KEEPS_ASKING, StandIn, nothing_left
from gamelabs.remote.caller import Caller, current_caller
from gamelabs.remote.lazy_import import Deferred, read_name
from gamelabs.remote.requests import Calls, Rows, with_typed
from gamelabs.wire import plain
from gamelabs.wire.messages import PackedFunction

END_OF_INPUT = [...] * 3  # A script may read to the end, but not go on asking there for ever.


class Lab:
    """`lab.NAME` is whatever the student's file has under that name."""

    def __init__(self) -> None:
        vars(self)["_unpatched"] = {}

    @property
    def _caller(self) -> Caller:
        return current_caller()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._caller.load().functions:
            return LabFunction([], read_name, name)
        return read_name(name)

    def __setattr__(self, name: str, value: Any) -> None:
        """Set a name in the student's file.

        `monkeypatch` and `mock` undo a patch by setting back what they read, so that restores the
        original function.
        """
        if type(value) is LabFunction and value._args == (name,) and name in self._unpatched:
            value = self._unpatched.pop(name)
        elif name not in self._unpatched:
            with suppress(AttributeError):
                self._unpatched[name] = self._caller.operate("get", None, name, logged=False)
        self._caller.operate("set", None, name, value, logged=False)

    def __delattr__(self, name: str) -> None:
        if name in self._unpatched:
            self._caller.operate("set", None, name, self._unpatched.pop(name), logged=False)
        else:
            self._caller.operate("delete", None, name, logged=False)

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
        options = {"keywords": keywords, "when": when, "watch": watch, "read": then_read}
        calls = self._calls(target, [args], 1, **options)
        return self._one(calls, typed)

    def run(
        self,
        *misplaced: Any,
        args: Sequence[object] = (),
        typed: Sequence[str] | None = None,
        when: str = "",
    ) -> Call:
        """Run the file as a script, and return a `Call` whose value is the exit status."""
        spec = self._caller.spec
        if misplaced or (typed is None and not args and "run" in spec.definitions):
            raise GraderFault(
                "`lab.run` runs the file as a script, and needs `typed=` or `args=`. To call a "
                'function named run, import it or use `lab.call("run", ...)`'
            )
        if isinstance(args, str) or isinstance(typed, str):
            raise GraderFault('`args` and `typed` are lists, such as ["one", "two"]')
        words = [*map(str, args)]
        command = subprocess.list2cmdline(["python", f"{spec.name}.py", *words])
        call = self._one(Calls("run", command, [words], when=when), typed, END_OF_INPUT)
        if call.raised(EOFError):
            call.fail(ASKED_FOR_MORE, KEEPS_ASKING)
        return call

    def _calls(self, function: Any, rows: Rows, count: int, **options: Any) -> Calls:
        """Describe calls of a function, which is given by its name or as a proxy."""
        if isinstance(function, str):
            return Calls("invoke", function, rows, count, **options)
        name = self._caller.module.call_log.name_of(function) or "function"
        return Calls("__call__", name, rows, count, target=function, **options)

    def _one(self, calls: Calls, typed: Sequence[str] | None, then: Sequence[Any] = ()) -> Call:
        if typed is None:
            return self._caller.one(calls)
        self.stand_in("input", nothing_left, first=[*typed, *then])
        calls.when = calls.when or with_typed(typed)
        try:
            return self._caller.one(calls)
        finally:
            del self._caller.callbacks.stand_ins["input"]

    def call_each(
        self,
        target: Any,
        rows: Iterable[Sequence[Any]],
        *,
        then_read: Sequence[str] = (),
        typed: Sequence[Sequence[str]] | None = None,
        giving: Mapping[str, Sequence[Any]] | None = None,
        enough: int | None = None,
    ) -> Iterator[Call]:
        """Make one call for each row of arguments, in far less time than separate calls take.

        `typed` has the answers to `input()` for each call in turn. `giving` has, for each function
        to stand in for, its answer throughout each call in turn. Their stand-ins last for the rest
        of the test. Of slow code, only `enough` calls or a few more are made.
        """
        rows, giving, typed = list(rows), giving or {}, typed or ()
        if typed:
            if len(typed) != len(rows) or any(isinstance(entries, str) for entries in typed):
                raise GraderFault("`typed` needs one list of entries for each row")
            self.stand_in("input", nothing_left)
        for name, answers in giving.items():
            if len(answers) != len(rows):
                raise GraderFault(f"`giving` needs one answer of {name} for each row")
            self.stand_in(name, lambda: None)  # It is asked only with arguments that do not fit.
        calls = self._calls(
            target, rows, len(rows), read=then_read, typed=typed, giving=giving, enough=enough
        )
        return self._caller.each(calls)

    def call_in_turn(
        self, steps: Iterable[Sequence[Any] | dict[str, Any]], *, then_read: Sequence[str] = ()
    ) -> Iterator[Call]:
        """Make calls of different functions, as quickly as `call_each` makes those of one.

        A step is a function followed by its arguments. A dict among the steps sets variables, as
        `set` does, and gives no `Call`.
        """
        singles: list[Calls] = []
        for step in steps:
            if isinstance(step, dict):
                singles += [Calls("assign", name, [[value]]) for name, value in step.items()]
            elif isinstance(step, list | tuple) and step:
                singles.append(self._calls(step[0], [step[1:]], 1))
            else:
                raise GraderFault(f'a step is a dict, or a tuple such as ("f",), and not {step!r}')
        rows = [each.rows[0] for each in singles]
        calls = Calls("invoke", "", rows, len(rows), read=then_read, steps=singles)
        for call in self._caller.each(calls):
            if call.operation == "assign":
                call.finishes()
            else:
                yield call

    def repeat(
        self, times: int, target: Any, *args: Any, enough: int | None = None
    ) -> Iterator[Call]:
        """Make the same call many times, each with its own copy of the arguments."""
        return self._caller.each(self._calls(target, [args], times, enough=enough))

    def read(self, *names: str) -> Call:
        """Look at a variable such as "LIMIT" or "board.size". Several names give a tuple."""
        call = self._caller.one(Calls("read", ", ".join(names), read=names))
        if call.state:
            call.value = call.state if len(names) > 1 else call.state[0]
        return call

    def set(self, name: str, value: Any) -> None:
        """Set a variable for the rest of this test."""
        self._caller.one(Calls("assign", name, [(value,)])).finishes()

    def stand_in(
        self,
        name: str,
        function: Callable[..., Any],
        *,
        first: Sequence[Any] = (),
        progress: bool = False,
        predict: Callable[..., Any] | None = None,
    ) -> None:
        """Replace the student's function, or "input", for the rest of this check.

        In each call of student code, the answers in `first` are given before `function` is asked.
        With `progress`, each use restarts the time limit, so `function` must end a run that
        goes on too long, by raising `Failure`.

        `predict` saves time: it runs in the student's process, and should give the same answers.
        `function` still gets every call, only later.
        """
        predictor = None if predict is None else _packed(partial(predict))
        self._caller.callbacks.stand_ins[name] = StandIn(function, True, first, progress, predictor)
        self._caller.put_stand_ins_in_place()

    def reload(self, **constants: Any) -> None:
        """Load the file afresh, with other values for given constants, and no stand-ins."""
        process = self._caller.process
        replacements = {**process.variant.replacements, **constants}
        process.choose(replace(process.variant, replacements=replacements), anew=True)
        self._caller.callbacks.reset()

    def note(self, text: str) -> None:
        self._caller.notes.append(text)

    def source(self, name: str = "") -> ast.AST:
        """Return the syntax tree of a top-level definition, or of all the student's code."""
        self._caller.note_value()
        sources = self._caller.process.program.sources.values()
        if name:
            found = (source.definition(name) for source in sources)
            return next(filter(None, found), ast.Module([], []))
        return ast.Module([node for source in sources for node in source.tree.body], [])


def student_folder() -> Path:
    """Return the folder that student code works in, which has the lab's data files."""
    return current_caller().process.folder.share()


def _packed(predict: partial[Any]) -> PackedFunction:
    """Return a function as plain data, so that it can run in the student's process."""
    function = predict.func
    if isinstance(function, FunctionType):
        variables = inspect.getclosurevars(function)
        if not (variables.nonlocals or variables.globals):
            code = marshal.dumps(function.__code__)
            return code, function.__defaults__, predict.args, predict.keywords
    raise GraderFault("`predict` must be a function that uses only its parameters")


class LabFunction(Deferred):
    """`lab.NAME`, for a function. What it returns is a copy that later calls cannot change."""

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        caller = current_caller()
        value = caller.operate("invoke", None, *self._args, *args, keywords=keywords)
        caller.calls[-1].value = value = plain.deep_copy(value, {id(arg): arg for arg in args})
        return value
