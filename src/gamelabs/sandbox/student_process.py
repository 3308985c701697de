"""One student's file in a process: loading it, and loading it again when that is lost."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gamelabs.limits import Limits
from gamelabs.sandbox.connection import (
    Answerer,
    Connection,
    InfrastructureError,
    Launcher,
    StudentCrash,
)
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import (
    Answer,
    Batch,
    CompileError,
    EditedCode,
    Inspect,
    Inspected,
    Load,
    Loaded,
    Message,
    Operation,
    Outcome,
    Question,
    ReadMeter,
    Request,
    Results,
    RunError,
    StatementReport,
    StatementStarting,
    StepCount,
    Value,
)

MOST_RESTARTS = 10  # For one load.

Reply = TypeVar("Reply", Results, Outcome)


@dataclass(frozen=True)
class Variant:
    """What to load: a source, with these functions and constants in place of its own."""

    source: str
    replacements: Mapping[str, Any] = field(default_factory=dict)
    skipped: frozenset[int] = frozenset()  # Top-level statements, by line.
    edited: EditedCode | None = None  # Only in the search for a slip, which earns no points.

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {name: new for name, new in self.replacements.items() if callable(new)}

    @property
    def constants(self) -> dict[str, Any]:
        return {name: new for name, new in self.replacements.items() if not callable(new)}


class Unloadable(Exception):
    """The file cannot be run at all. With no cause, too many of its statements crash Python."""

    def __init__(self, line: int, cause: CompileError | RunError | None) -> None:
        self.line = line
        self.cause = cause


@dataclass
class StudentProcess:
    """`uses` tells which names the top-level statement on a line relies on."""

    variant: Variant
    filename: str
    name: str
    modules: Mapping[str, str]
    given: Mapping[str, Any]
    names: Collection[str]
    files: Mapping[str, bytes]
    limits: Limits
    launcher: Launcher
    uses: Callable[[int], set[str]]
    on_line: Callable[[int], None]
    on_close: Callable[[], None]

    def __post_init__(self) -> None:
        self.loads = 0
        self.loaded: Loaded | None = None  # None whenever the next request must load it first.
        self.found: dict[str, tuple[int, str]] = {}  # Each name's line, or its library.
        self.abandoned: dict[int, RunError] = {}  # The top-level statements of the latest load.
        self.events: list[StatementReport] = []  # Of the file as written, at its first load.
        self.breakpoints: set[int] = set()
        self.machine_error: InfrastructureError | None = None  # Kept, since a test may catch it.
        self._overran: dict[tuple[int, frozenset[str]], RunError] = {}  # With what was replaced.
        self._fatal: dict[int, RunError] = {}
        self._line = 0  # The statement that is running.
        self._is_used = False  # Student code has been called since the last `isolate`.
        self._needs_restart = False
        self._connection: Connection | None = None

    @property
    def folder(self) -> ScratchFolder:
        return self._connect().folder

    def prepare(self, variant: Variant, *, anew: bool = False) -> None:
        """Have the next `load` load this variant, unless it is loaded already."""
        if anew or variant != self.variant:
            self.variant, self.loaded = variant, None

    def isolate(self) -> None:
        """See that nothing which student code has done so far lasts."""
        if self._is_used and self._needs_restart:
            self.close()
        elif self._is_used:
            self.loaded, self._is_used = None, False

    def load(self, codec: Codec, answer: Answerer) -> Loaded:
        if self.loaded:
            return self.loaded
        for _ in range(MOST_RESTARTS):
            # Only a new process announces each line. If a reload dies, the next try shows where.
            self._line, announce = 0, self._connection is None
            try:
                return self._load(codec, answer, announce)
            except StudentCrash as lost:
                self.close()
                if self._line:
                    self._abandon(StatementReport(self._line, lost.problem))
                elif announce:
                    raise Unloadable(0, lost.problem) from None
        raise Unloadable(self._line, None)

    def give_up(self, lines: Iterable[int]) -> None:
        """Never run these top-level statements, which have taken the whole grader down before."""
        self._fatal = dict.fromkeys(lines, RunError("time"))
        self.events += [StatementReport(line, problem) for line, problem in self._fatal.items()]

    def _abandon(self, event: StatementReport) -> None:
        """One that overruns is not waited for again, until something that it uses is replaced."""
        problem = None if self._is_metered(event.line) else event.problem
        if problem and not event.module and (problem.runaway or problem.kind == "crash"):
            self._overran[self._circumstances(event.line)] = problem
        if not self.loads:
            self.events.append(event)

    def _is_metered(self, line: int) -> bool:
        pieces = self.variant.edited.pieces if self.variant.edited else []
        return any(first <= line <= last for first, last, _ in pieces)

    def _circumstances(self, line: int) -> tuple[int, frozenset[str]]:
        replaced = self.variant.replacements
        return line, frozenset(self.uses(line) & replaced.keys() if replaced else ())

    def _load(self, codec: Codec, answer: Answerer, announce: bool) -> Loaded:
        def answer_or_note(question: Question) -> Answer:
            if not isinstance(question, StatementStarting):
                return answer(question)
            self._line = question.line
            self.on_line(question.line)
            return Answer()

        variant = self.variant
        abandoned = self._fatal | {
            line: problem
            for (line, replaced), problem in self._overran.items()
            if (line, replaced) == self._circumstances(line) and not self._is_metered(line)
        }
        request = Load(
            source=variant.source,
            filename=self.filename,
            name=self.name,
            modules=dict(self.modules),
            constants=codec.encode({**self.given, **variant.constants}),
            names=list(self.names),
            stand_ins=list(variant.functions),
            skip=sorted({*abandoned, *variant.skipped}),
            announce=announce,
            edited=variant.edited,
            limits=self.limits,
            folder=str(self.folder.path) if self.files else "",
        )
        reply = self._exchange(request, answer_or_note)
        if isinstance(reply, CompileError):
            raise Unloadable(reply.line, reply)
        if not isinstance(reply, Loaded):
            raise StudentCrash("crash")
        for event in reply.events:
            if event.problem and not event.module:
                self._line = event.line
                self._name_memory_growth(event.problem)
                if event.problem.kind == "memory":
                    raise StudentCrash("memory")
                abandoned.setdefault(event.line, event.problem)
            self._abandon(event)
        self.abandoned = abandoned
        self._needs_restart |= reply.needs_restart
        self.breakpoints.update(reply.breakpoints)
        self.loaded, self.found, self.loads = reply, reply.found, self.loads + 1
        return reply

    def request(self, request: Batch | Operation, answer: Answerer, due: type[Reply]) -> Reply:
        """Raises `StudentCrash` if the process dies or talks nonsense. `close` it then."""
        self._is_used = True
        reply = self._exchange(request, answer)
        if not isinstance(reply, due):
            raise StudentCrash("crash")
        self._needs_restart |= reply.needs_restart
        self.breakpoints.update(reply.breakpoints)
        if isinstance(reply, Results):
            for _, problem in reply.problems:
                self._name_memory_growth(problem)
        elif reply.problem:
            self._name_memory_growth(reply.problem)
        return reply

    def read_meter(self) -> StepCount:
        """Raises `StudentCrash` if the process has ended, and its meter with it."""
        reply = self._connection and self._exchange(ReadMeter(), lambda question: Answer())
        self.loaded = None
        if not isinstance(reply, StepCount):
            raise StudentCrash("crash")
        return reply

    def inspect(self, request: Inspect) -> list[Value]:
        """No student code runs for this. Empty if the values are not to be had."""
        try:
            reply = self.loaded and self._exchange(request, lambda _: Answer(stop="stopped"))
        except StudentCrash:
            self.close()
            return []
        return reply.values if isinstance(reply, Inspected) else []

    def _exchange(self, request: Request, answer: Answerer) -> Message:
        try:
            return self._connect().exchange(request, answer)
        except InfrastructureError as machine_error:
            self.machine_error = machine_error
            self.close()
            raise

    def _name_memory_growth(self, problem: RunError) -> None:
        """A loop that hoards may reach either limit first, and should read the same both ways."""
        if problem.kind == "time" and self._connect().memory_growing:
            problem.kind = "memory"

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self.launcher.connect()
            self._connection.folder.furnish(self.files)
        return self._connection

    def close(self) -> None:
        """End the process. The next load starts another."""
        connection, self._connection, self.loaded = self._connection, None, None
        self._is_used = self._needs_restart = False
        if connection:
            self.on_close()
            connection.close()
