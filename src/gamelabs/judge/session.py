"""One student's file in a process: loading it, restarting it, and answering its questions."""

import builtins
import inspect
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.judge import notes
from gamelabs.judge.call import Failure
from gamelabs.judge.connection import Connection, Launcher, Lost
from gamelabs.judge.problem import Problem
from gamelabs.judge.source import Source
from gamelabs.student.codec import Codec, Handle, to_json

Message = dict[str, Any]

MOST_RESTARTS = 10  # For one load.


class Unloadable(Exception):
    """The file cannot be run at all. The arguments are a line, a kind of error and its text."""


@dataclass
class StandIn:
    function: Callable[..., Any]
    scripted: bool = False  # Part of one check, rather than a prerequisite's replacement.
    first: Sequence[Any] = ()  # Answers that are sent ahead, to save asking.
    progress: bool = False  # Each call of it restarts the student's time limit.

    @cached_property
    def arity(self) -> range:
        parameters = inspect.signature(self.function).parameters.values()
        if any(p.kind is p.VAR_POSITIONAL for p in parameters):
            return range(1000)
        return range(sum(p.default is p.empty for p in parameters), len(parameters) + 1)


class Session:
    def __init__(
        self,
        source: str,
        filename: str,
        *,
        given: Mapping[str, Any],
        exercises: Collection[str],
        launcher: Launcher,
        on_line: Callable[[int], None] = lambda line: None,
    ) -> None:
        self.source = Source(source)
        self.filename = filename
        self.given = given
        self.exercises = exercises
        self.launcher = launcher
        self.on_line = on_line
        self.notes = notes.Notes()
        self.skip: set[int] = set()  # Top-level statements not to run again.
        self.abandoned: dict[int, Problem] = {}  # Top-level statements that went wrong.
        self.found: dict[str, tuple[int, str]] = {}  # Each exercise's line, or its library.
        self.stand_ins: dict[str, StandIn] = {}
        self.interruption: Exception | None = None  # Raised by a scripted stand-in.
        self.invoke: Callable[..., Any] = print  # How a handle makes its call; `Lab` sets it.
        self.seed = ""  # To send with the next request.
        self.codec = Codec(lambda number: Handle(number, lambda *args: self.invoke(*args)))
        self._connection: Connection | None = None
        self._wanted: tuple[str, Mapping[str, Any]] = (source, {})
        self._fresh = False
        self._line: int | None = None  # The top-level statement that is running, while loading.

    def prepare(self, replace: Mapping[str, Any], *, source: str = "", anew: bool = False) -> None:
        """Have the next request find the file loaded with these functions and constants."""
        wanted = (source or self.source.text, replace)
        if anew or wanted != self._wanted:
            self._wanted, self._fresh = wanted, False
        self.stand_ins = {name: StandIn(new) for name, new in replace.items() if callable(new)}

    def reload(self, constants: Mapping[str, Any]) -> None:
        source, replace = self._wanted
        self.prepare({**replace, **constants}, source=source, anew=True)

    def load(self) -> None:
        if self._fresh:
            return
        for _ in range(MOST_RESTARTS):
            # Only a new process announces each line. If a reload dies, the next try shows where.
            self._line, announce = 0, self._connection is None
            try:
                self._load(announce)
                return
            except Lost as lost:
                self.close()
                if self._line:
                    self.abandon(self._line, Problem(lost.args[0]))
                elif announce:
                    raise Unloadable(0, "", Problem(lost.args[0]).explain()[0]) from None
            finally:
                line, self._line = self._line, None
        raise Unloadable(line, "", "has too much top-level code that cannot be stopped")

    def abandon(self, line: int, problem: Problem) -> None:
        if problem.runaway or problem.kind == "crash":
            self.skip.add(line)
        self.abandoned.setdefault(line, problem)
        self.notes.abandoned(line, problem)

    def _load(self, announce: bool) -> None:
        source, replace = self._wanted
        constants = {name: new for name, new in replace.items() if not callable(new)}
        reply = self._exchange(
            do="load",
            seed="load",
            announce=announce,
            source=source,
            filename=self.filename,
            constants=self.codec.encode({**self.given, **constants}),
            exercises=list(self.exercises),
            stand_ins=[name for name in replace if name not in constants],
            skip=sorted(self.skip),
        )
        with untrusted():
            if "syntax" in reply:
                line, kind, text = reply["syntax"]
                raise Unloadable(int(line), str(kind), str(text))
            self.found = {name: (int(at), str(lib)) for name, (at, lib) in reply["found"].items()}
            for event in reply["events"]:
                self._line, problem = int(event["line"]), self.problem(event["problem"])
                if problem and problem.kind == "memory":
                    raise Lost("memory")
                if problem:
                    self.abandon(self._line, problem)
                elif event["leftover"]:
                    self.notes.leftover(self._line)
                for name, found in event["changed"]:
                    if name not in replace:
                        self.notes.put_back(self._line, name, self.given[name], str(found))
            for name in reply["restored"][:5]:
                self.notes.hidden(str(name))
        self.notes.loaded = self._fresh = True

    def request(self, **request: Any) -> Message:
        """Raises `Lost` if the process dies or talks nonsense. `close` it then."""
        self.load()
        seed, self.seed = {"seed": self.seed} if self.seed else {}, ""
        scripts = {name: self.codec.encode([*s.first]) for name, s in self.stand_ins.items()}
        return self._exchange(**request, **seed, stand_ins=scripts)

    def _exchange(self, **request: Any) -> Message:
        self._connection = self._connection or self.launcher.connect()
        line = self._connection.exchange(to_json(request), self._answer)
        with untrusted():
            reply: Message = self.codec.decode(line)
            for number in reply["breakpoints"]:
                self.notes.breakpoint(int(number))
        return reply

    def _answer(self, line: str) -> str:
        with untrusted():
            question = self.codec.decode(line)
            if question["ask"] is None:
                if self._line is not None:
                    self._line = int(question["line"])
                    self.on_line(self._line)
                return "{}"
            name, args, fits = str(question["ask"]), list(question["args"]), question["fits"]
        stand_in = self.stand_ins.get(name)
        if stand_in is None or (stand_in.scripted and self._line is not None):
            return to_json({"stop": "input" if name == "input" else "stopped"})
        if fits:  # The student's own version may have optional parameters that ours lacks.
            args = args[: stand_in.arity[-1]]
        if len(args) not in stand_in.arity:
            text = f"{name}() takes {stand_in.arity[0]} positional arguments, not {len(args)}"
            return to_json({"error": "TypeError", "text": text})
        chance = None if stand_in.scripted else random.getstate()
        try:
            value = self.codec.encode(stand_in.function(*args))
        except Exception as error:
            if stand_in.scripted:
                self.interruption = error
                return to_json({"stop": "stopped"})
            kind = next(t for t in type(error).__mro__ if hasattr(builtins, t.__name__))
            return to_json({"error": kind.__name__, "text": f"{name}(): {error}"})
        constant = chance is not None and chance == random.getstate()
        return to_json({"constant": constant, "value": value, "progress": stand_in.progress})

    def problem(self, data: Any) -> Problem | None:
        """A loop that hoards may reach either limit first, and should read the same both ways."""
        problem = Problem.read(data)
        if problem and problem.kind == "time" and self._connection and self._connection.swelling:
            problem.kind = "memory"
        return problem

    def take_interruption(self) -> Failure | None:
        error, self.interruption = self.interruption, None
        if error is None or isinstance(error, Failure):
            return error
        if isinstance(error, AssertionError):
            return Failure(f"did what the check forbids. {error}".strip())
        raise GraderFault(f"A stand-in of the suite raised {error!r}.") from error

    def close(self) -> None:
        """End the process. The next request starts another."""
        connection, self._connection, self._fresh = self._connection, None, False
        if connection:
            connection.close()


@contextmanager
def untrusted() -> Iterator[None]:
    """A reply that makes no sense is the student's process gone wrong, not a fault of ours."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise Lost("crash") from None
