"""One student's file in a process: loading it, and loading it again once that process is lost."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from gamelabs.lab_spec import BARE, LabSpec
from gamelabs.program.names import script_lines
from gamelabs.program.program import Program
from gamelabs.program.source import Source
from gamelabs.progress import Progress, Step
from gamelabs.sandbox.connection import (
    Answerer,
    Connection,
    InfrastructureError,
    Launcher,
    StudentCrash,
)
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.sandbox.packages import packages_for
from gamelabs.sandbox.packed_spec import packed
from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import (
    Answer,
    CallRequest,
    CallResults,
    CompileError,
    EditedCode,
    ItemReport,
    ItemRequest,
    Load,
    Loaded,
    Message,
    PostMortem,
    PostMortemRequest,
    ProcessState,
    Question,
    Request,
    RunError,
    StatementReport,
    StatementStarting,
    StepCount,
)

MOST_RESTARTS = 10  # For one load.


@dataclass(frozen=True)
class Variant:
    """A way to load a program. With nothing in it, the program as written."""

    replacements: Mapping[str, Any] = field(default_factory=dict)  # Functions and constants.
    skipped: frozenset[int] = frozenset()  # Top-level statements, by line.
    edited: EditedCode | None = None  # Only in the edit search, which earns no points.
    # The index of a call to send by itself, so that the edit search can tell which lines it ran.
    lone_call: tuple[int, int] | None = None

    @cached_property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {name: new for name, new in self.replacements.items() if callable(new)}

    @property
    def constants(self) -> dict[str, Any]:
        return {name: new for name, new in self.replacements.items() if not callable(new)}

    def edits_line(self, line: int) -> bool:
        statements = self.edited.statements if self.edited else []
        return any(first <= line <= last for first, last, _ in statements)


@dataclass(frozen=True)
class LoadReport:
    """A program, and what came of loading it."""

    spec: LabSpec
    program: Program
    found: Mapping[str, tuple[int, str]]  # For each definition: its line, or its library.
    abandoned: Mapping[int, RunError]  # The top-level statements that did not finish, by line.
    functions: frozenset[str]
    as_written: tuple[StatementReport, ...]  # From the first load, which has no stand-ins.

    @property
    def source(self) -> Source:
        return self.program.source


class Unloadable(Exception):
    """The file cannot be run at all. With no cause, too many of its statements crash Python."""

    def __init__(self, line: int, cause: CompileError | RunError | None) -> None:
        self.line = line
        self.cause = cause


class StudentProcess:
    """Starts a process when one is needed. `on_close` is called whenever that process ends."""

    def __init__(
        self,
        spec: LabSpec,
        program: Program,
        filename: str,
        launcher: Launcher,
        progress: Progress,
        on_close: Callable[[], None],
    ) -> None:
        self.spec, self.program, self.filename = spec, program, filename
        self.launcher = launcher if spec.setup == BARE else launcher.with_setup(spec.setup)
        self.progress, self._on_close = progress, on_close
        self.variant = Variant()
        self.loads = 0  # How often the file has been loaded.
        self.is_loaded = False  # If not, the next request must load it first.
        self.report = LoadReport(spec, program, {}, {}, frozenset(), ())  # Of the latest load.
        self.breakpoints: set[int] = set()
        self.step_count: StepCount | None = None  # Of the edited code, while its process lives.
        self.machine_error: InfrastructureError | None = None  # Kept, since a test may catch it.
        self._connection: Connection | None = None
        self._is_used = False  # Student code has been called since the last `isolate`.
        self._needs_restart = False
        self._line = 0  # The top-level statement that is running.
        # Statements that have taken the whole grader down before are never run again.
        self._fatal = dict.fromkeys(progress.fatal_lines, RunError("time"))
        self._as_written = [StatementReport(line, each) for line, each in self._fatal.items()]
        # Statements that overran, each with the replaced names that it uses.
        self._overran: dict[tuple[int, frozenset[str]], RunError] = {}

    @property
    def folder(self) -> ScratchFolder:
        return self._connect().folder

    def set_aside_syntax_errors(self) -> None:
        """From now on, load only the statements that Python accepts."""
        self.program = self.program.without_syntax_errors(self.spec.stub, self.spec.definitions)

    def choose(self, variant: Variant, *, anew: bool = False) -> None:
        """Have the next `load` load this variant, unless it is loaded already."""
        if anew or (variant is not self.variant and variant != self.variant):
            if self.spec.same_process and self._needs_restart:
                self.close()
            self.variant, self.is_loaded, self.step_count = variant, False, None

    def isolate(self) -> None:
        """Make sure that nothing which student code has done so far reaches the next load."""
        if self._is_used and self._needs_restart:
            self.close()
        elif self._is_used:
            self.is_loaded = self._is_used = False

    def load(self, codec: Codec, answer: Answerer) -> LoadReport:
        """Load the chosen variant if need be, without any statement that crashes the process."""
        if self.is_loaded:
            return self.report
        for _ in range(MOST_RESTARTS):
            # Only a new process announces each line. If a reload dies, the next try shows where.
            self._line, announce = 0, self._connection is None
            try:
                return self._load(codec, answer, announce)
            except StudentCrash as crash:
                self.close()
                if self._line:
                    self._note(StatementReport(self._line, crash.problem))
                elif announce:
                    raise Unloadable(0, crash.problem) from None
        raise Unloadable(self._line, None)

    def call(self, request: CallRequest, answer: Answerer) -> CallResults:
        """Send a request for calls, and return the results.

        Raises `StudentCrash` if the process dies or sends an invalid reply. `close` it then.
        """
        self._is_used = True
        reply = self._exchange(request, answer)
        if not isinstance(reply, CallResults):
            raise StudentCrash("crash")
        self._note_state(reply.process)
        for _, problem in reply.problems:
            self._name_memory_growth(problem)
        return reply

    def run_item(self, request: ItemRequest) -> ItemReport:
        """Have the process run a test. Raises `StudentCrash` unless it reports on that very one."""
        self._is_used = True
        reply = self._exchange(request, lambda _: Answer(stop="stopped"))
        asked = request.names, request.number
        if not isinstance(reply, ItemReport) or (reply.names, reply.number) != asked:
            raise StudentCrash("crash")
        self._note_state(reply.process)
        if reply.failure and reply.failure.problem:
            self._name_memory_growth(reply.failure.problem)
        return reply

    def post_mortem(self, problem: RunError) -> PostMortem:
        """Return the variables at an exception, if they are kept. No student code runs for this."""
        if not (self.is_loaded and problem.number):
            return PostMortem()
        try:
            request = PostMortemRequest(problem.number)
            reply = self._exchange(request, lambda _: Answer(stop="stopped"))
        except StudentCrash:
            self.close()
            return PostMortem()
        return reply if isinstance(reply, PostMortem) else PostMortem()

    def recover(self) -> None:
        """Be ready for a new process, after the machine has ended this one."""
        self.machine_error = None
        self.close()

    def close(self) -> None:
        """End the process. The next load starts another."""
        connection, self._connection, self.step_count = self._connection, None, None
        self.is_loaded = self._is_used = self._needs_restart = False
        if connection:
            self._on_close()
            connection.close()

    def _load(self, codec: Codec, answer: Answerer, announce: bool) -> LoadReport:
        def answer_or_note(question: Question) -> Answer:
            if not isinstance(question, StatementStarting):
                return answer(question)
            self._line = question.line
            self.progress.report(Step("line", question.line))
            return Answer()

        abandoned = self._fatal | {
            line: problem
            for (line, replaced), problem in self._overran.items()
            if replaced == self._replaced_at(line) and not self.variant.edits_line(line)
        }
        reply = self._exchange(self._request(codec, abandoned, announce), answer_or_note)
        if isinstance(reply, CompileError):
            raise Unloadable(reply.line, reply)
        if not isinstance(reply, Loaded):
            raise StudentCrash("crash")
        for statement in reply.statements:
            if statement.problem and not statement.module:
                self._line = statement.line
                self._name_memory_growth(statement.problem)
                if statement.problem.kind == "memory":
                    raise StudentCrash("memory")
                abandoned.setdefault(statement.line, statement.problem)
            self._note(statement)
        self._note_state(reply.process)
        functions, as_written = frozenset(reply.functions), tuple(self._as_written)
        self.report = LoadReport(
            self.spec, self.program, reply.found, abandoned, functions, as_written
        )
        self.is_loaded, self.loads = True, self.loads + 1
        return self.report

    def _request(self, codec: Codec, abandoned: Mapping[int, RunError], announce: bool) -> Load:
        spec, variant = self.spec, self.variant
        # Loading must not do a script's work, such as writing files, before a test runs it.
        unwanted = script_lines(self.program.source.tree.body) if spec.is_script else ()
        return Load(
            source=self.program.source.text,
            filename=self.filename,
            constants=codec.encode({**spec.given, **variant.constants}),
            names=[*spec.definitions],
            stand_ins=[*variant.functions],
            skip=sorted({*abandoned, *variant.skipped, *unwanted}),
            announce=announce,
            modules=self.program.module_texts,
            name=spec.name,
            edited=variant.edited,
            limits=spec.limits,
            folder=str(self.folder.path) if spec.files else "",
            packages=[*packages_for(spec.setup).modules],
            further=[*spec.suite.modules],
            lab=packed(spec) if spec.same_process else "",
            text_with_docstrings=self.program.text_with_docstrings if spec.same_process else "",
        )

    def _note(self, statement: StatementReport) -> None:
        """Remember a statement that overran, so as not to wait for it again in the same case."""
        line, problem = statement.line, statement.problem
        is_costly = problem and (problem.runaway or problem.kind == "crash")
        if problem and is_costly and not (statement.module or self.variant.edits_line(line)):
            self._overran[line, self._replaced_at(line)] = problem
        if not self.loads:
            self._as_written.append(statement)

    def _replaced_at(self, line: int) -> frozenset[str]:
        """Return the replaced names that the top-level statement on a line relies on."""
        replaced = self.variant.replacements
        return frozenset(self.program.names.used_at(line) & replaced.keys() if replaced else ())

    def _note_state(self, state: ProcessState | None) -> None:
        if state:
            self._needs_restart |= state.needs_restart
            self.breakpoints.update(state.breakpoints)
            self.step_count = state.step_count

    def _name_memory_growth(self, problem: RunError) -> None:
        """Report a time-out as "memory" if memory kept growing: either limit may come first."""
        if problem.kind == "time" and self._connect().memory_growing:
            problem.kind = "memory"

    def _exchange(self, request: Request, answer: Answerer) -> Message:
        try:
            return self._connect().exchange(request, answer)
        except InfrastructureError as error:
            self.machine_error = error
            self.close()
            raise

    def _connect(self) -> Connection:
        if self._connection is None:
            self._connection = self.launcher.connect()
            self._connection.folder.furnish(self._files())
        return self._connection

    def _files(self) -> dict[str, bytes]:
        """Return what lies beside the code. Given code may read the lab's own file, too."""
        spec, text = self.spec, self.program.source.text.encode(errors="replace")
        names = {f"{spec.name}.py", Path(self.filename).name} if spec.given_modules else ()
        return {**dict.fromkeys(names, text), **spec.files, **spec.suite_files}
