"""One student's file in a process: loading it, and loading it again when that is lost."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gamelabs.sandbox.codec import Codec
from gamelabs.sandbox.connection import Answerer, Connection, Launcher, Lost
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.sandbox.protocol import (
    Answer,
    Batch,
    Event,
    Load,
    Loaded,
    Operation,
    Outcome,
    Problem,
    Question,
    Reached,
    Refused,
    Results,
)

MOST_RESTARTS = 10  # For one load.

Reply = TypeVar("Reply", Results, Outcome)


@dataclass(frozen=True)
class Variant:
    """What to load: a source, with these functions and constants in place of its own."""

    source: str
    replacements: Mapping[str, Any] = field(default_factory=dict)

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {name: new for name, new in self.replacements.items() if callable(new)}

    @property
    def constants(self) -> dict[str, Any]:
        return {name: new for name, new in self.replacements.items() if not callable(new)}


class Unloadable(Exception):
    """The file cannot be run at all. With no cause, too many of its statements crash Python."""

    def __init__(self, line: int, cause: Refused | Problem | None) -> None:
        self.line = line
        self.cause = cause


class Submission:
    def __init__(
        self,
        source: str,
        filename: str,
        *,
        given: Mapping[str, Any],
        names: Collection[str],
        launcher: Launcher,
        on_line: Callable[[int], None],
        on_close: Callable[[], None],
    ) -> None:
        self.filename = filename
        self.given = given
        self.names = names
        self.launcher = launcher
        self.on_line = on_line
        self.on_close = on_close
        self.variant = Variant(source)
        self.loads = 0
        self.loaded: Loaded | None = None  # None whenever the next request must load it first.
        self.found: dict[str, tuple[int, str]] = {}  # Each name's line, or its library.
        self.abandoned: dict[int, Problem] = {}  # Top-level statements that went wrong.
        self.events: list[Event] = []  # These two tell of the file as written, at its first load.
        self.restored: list[str] = []
        self.breakpoints: set[int] = set()
        self._skip: set[int] = set()  # Top-level statements not to run again.
        self._line = 0  # The one that is running.
        self._connection: Connection | None = None

    @property
    def folder(self) -> ScratchFolder:
        return self._connect().folder

    def prepare(self, variant: Variant, *, anew: bool = False) -> None:
        """Have the next `load` load this variant, unless it is loaded already."""
        if anew or variant != self.variant:
            self.variant, self.loaded = variant, None

    def load(self, codec: Codec, answer: Answerer) -> Loaded:
        if self.loaded:
            return self.loaded
        for _ in range(MOST_RESTARTS):
            # Only a new process announces each line. If a reload dies, the next try shows where.
            self._line, announce = 0, self._connection is None
            try:
                return self._load(codec, answer, announce)
            except Lost as lost:
                self.close()
                if self._line:
                    self.abandon(self._line, lost.problem)
                elif announce:
                    raise Unloadable(0, lost.problem) from None
        raise Unloadable(self._line, None)

    def abandon(self, line: int, problem: Problem) -> None:
        if problem.runaway or problem.kind == "crash":
            self._skip.add(line)
        self.abandoned.setdefault(line, problem)
        if not self.loads:
            self.events.append(Event(line, problem))

    def _load(self, codec: Codec, answer: Answerer, announce: bool) -> Loaded:
        def answer_or_note(question: Question) -> Answer:
            if not isinstance(question, Reached):
                return answer(question)
            self._line = question.line
            self.on_line(question.line)
            return Answer()

        variant = self.variant
        request = Load(
            source=variant.source,
            filename=self.filename,
            constants=codec.encode({**self.given, **variant.constants}),
            names=list(self.names),
            stand_ins=list(variant.functions),
            skip=sorted(self._skip),
            announce=announce,
        )
        reply = self._connect().exchange(request, answer_or_note)
        if isinstance(reply, Refused):
            raise Unloadable(reply.line, reply)
        if not isinstance(reply, Loaded):
            raise Lost("crash")
        for event in reply.events:
            self._line = event.line
            if event.problem:
                self._name_hoarding(event.problem)
                if event.problem.kind == "memory":
                    raise Lost("memory")
                self.abandon(event.line, event.problem)
            if not self.loads:
                self.events.append(event)
        if not self.loads:
            self.restored = reply.restored
        self.breakpoints.update(reply.breakpoints)
        self.loaded, self.found, self.loads = reply, reply.found, self.loads + 1
        return reply

    def request(self, request: Batch | Operation, answer: Answerer, due: type[Reply]) -> Reply:
        """Raises `Lost` if the process dies or talks nonsense. `close` it then."""
        reply = self._connect().exchange(request, answer)
        if not isinstance(reply, due):
            raise Lost("crash")
        self.breakpoints.update(reply.breakpoints)
        if isinstance(reply, Results):
            for _, problem in reply.problems:
                self._name_hoarding(problem)
        elif reply.problem:
            self._name_hoarding(reply.problem)
        return reply

    def _name_hoarding(self, problem: Problem) -> None:
        """A loop that hoards may reach either limit first, and should read the same both ways."""
        if problem.kind == "time" and self._connect().hoarding:
            problem.kind = "memory"

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self.launcher.connect()
        return self._connection

    def close(self) -> None:
        """End the process. The next load starts another."""
        connection, self._connection, self.loaded = self._connection, None, None
        if connection:
            self.on_close()
            connection.close()
