"""Every message between the grader and a student's process. Each is one line of JSON.

The grader sends a `Request`, and gets a `Reply`. Before it replies, the student's process may ask
any number of `Question`s. The grader meets each with an `Answer`, or first with a further request.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from gamelabs.limits import FRAMES, Limits

Wire = Any  # A value, as `codec` writes it.
# A `functools.partial`: its function's bytecode and defaults, then its own arguments and keywords.
PackedFunction = tuple[bytes, tuple[Any, ...] | None, tuple[Any, ...], dict[str, Any]]

# Printed text, the stand-in whose call ended it, and how much of its end is a prompt of `input()`.
Piece = tuple[str, str, int]

ErrorKind = Literal[
    "error", "time", "output", "memory", "slow", "idle", "os._exit", "crash", "huge",
    "endless", "input", "stopped",
]  # fmt: skip


@dataclass
class RunError:
    """An exception in student code, which has the kind "error", or a limit that stopped it."""

    kind: ErrorKind
    types: list[str] = field(default_factory=list)  # The exception's class, then its bases.
    text: str = ""
    frames: list[tuple[int, str]] = field(default_factory=list)  # Line, function; outermost first.
    lost: bool = False  # The process had to be ended from outside, or died.
    number: int = 0  # Of an exception whose variables are kept, for `PostMortemRequest`.
    refusal: str = ""  # The exception is a stand-in's, and this is from its `Answer`.
    depth: int = FRAMES  # The limit on recursion at the time.
    elsewhere: tuple[str, int] | None = None  # Where it was raised, if in another of their files.

    @property
    def runaway(self) -> bool:
        """Whether the code overran a limit."""
        return self.kind in ("time", "output", "memory", "slow", "idle", "endless")

    def is_a(self, name: str) -> bool:
        return self.kind == "error" and name in self.types


@dataclass
class SideEffects:
    """What one side has done since its last message, beside giving a value."""

    changed: list[tuple[int, Wire]]  # Linked containers, with their new contents.
    forgotten: list[int]  # Linked containers that this side has let go of.
    stdout: str = ""  # These two are sent only if the `CallContext` asks for an echo.
    stderr: str = ""


@dataclass
class TraceOrder:
    """An order to record the steps of the one call that it comes with."""

    steps: int  # At most.
    then_stop: bool = True  # Stop the call after so many, or else let it run on.
    at_once: bool = False  # Send each line before it runs, in case it takes the process down.
    with_snapshots: bool = False  # Send the values themselves, and not only their text.


@dataclass
class CallContext:
    """What a test has set up around student code."""

    epoch: int = 0  # When this changes, the grader has let go of all the student's objects.
    stand_ins: dict[str, Wire] = field(default_factory=dict)  # Each with its answers sent ahead.
    # For some of those, a `PackedFunction` that predicts their answers.
    predictors: dict[str, Wire] = field(default_factory=dict)
    patches: list[tuple[str, str, Wire]] = field(default_factory=list)  # Module, name, new value.
    folder: str = ""  # The current folder, or empty for the usual one.
    echo: bool = False  # The test captures what is printed.


@dataclass
class EditedCode:
    """Code to run in place of some top-level statements, within a budget of steps."""

    number: int  # Loads with the same number share one budget.
    statements: list[tuple[int, int, str]]  # The first and the last line that each replaces.
    by_line: bool  # Note which statements run.
    call_steps: int  # The most for one call,
    steps: int  # and for all of them.


@dataclass
class StepCount:
    """What `EditedCode` has used of its budget so far, and which statements have run."""

    steps: int = 0
    longest: int = 0  # The steps of the longest call that came to its end.
    lines: list[int] = field(default_factory=list)  # Of the statements that ran at all,
    loading: list[int] = field(default_factory=list)  # as the file was loaded,
    lately: list[int] = field(default_factory=list)  # in the last request that ran any,
    only_lately: list[int] = field(default_factory=list)  # and in that one alone.


# ---- Requests ----


@dataclass
class Load:
    """Load the student's file afresh, one top-level statement at a time."""

    source: str
    filename: str
    constants: Wire  # Given values, which are put back whenever a statement changes them.
    names: list[str] = field(default_factory=list)  # What the student is to define.
    stand_ins: list[str] = field(default_factory=list)
    skip: list[int] = field(default_factory=list)  # Top-level statements, by line.
    announce: bool = False  # Send `StatementStarting` before each statement that may do harm.
    modules: dict[str, str] = field(default_factory=dict)  # The student's others, by path.
    name: str = ""  # The lab's, under which those may import it.
    edited: EditedCode | None = None
    limits: Limits = field(default_factory=Limits)
    folder: str = ""  # Where the lab's data files are. Its code is to seem to be there too.
    packages: list[str] = field(default_factory=list)  # The top-level modules that it may import.
    further: list[str] = field(default_factory=list)  # The lab's other stubs, as modules to import.
    has_screen: bool = False  # A person is playing it, so `turtle` opens its window.
    lab: str = ""  # A packed `LabSpec`, if its suite is to be imported and run here too.
    text_with_docstrings: str = ""  # That of the `Program`, for that suite.


@dataclass
class CallRequest:
    """Do one of `OPERATIONS` on student code, `count` times, with the rows of arguments in turn.

    A live call has its containers linked. Any other gets a copy of its arguments, and gives a copy.
    """

    operation: str
    target: Wire = None  # One of the student's objects, or None for the file.
    name: str = ""  # For the operations in `BY_NAME`.
    rows: list[Wire] = field(default_factory=lambda: [[]])
    keywords: dict[str, Wire] = field(default_factory=dict)
    count: int = 1
    is_live: bool = False
    # If these three are given, they have an entry for each call.
    steps: list[tuple[str, Wire, str]] = field(default_factory=list)  # Operation, target and name.
    typed: list[Wire] = field(default_factory=list)  # The answers to its `input()` calls.
    giving: dict[str, Wire] = field(default_factory=dict)  # A stand-in's one answer throughout it.
    watch: list[str] = field(default_factory=list)  # Library functions whose calls are listed.
    read: list[str] = field(default_factory=list)  # Variables to copy after each call.
    side_effects: SideEffects | None = None
    context: CallContext | None = None  # None if it is the same as last time.
    seed: Wire = None  # For `random`: a text or a whole state. None carries on.
    starts_test: bool = False  # Undo what the last test has assigned.
    trace: TraceOrder | None = None


@dataclass
class PostMortemRequest:
    """Ask what the variables held when student code raised the exception with this number."""

    number: int


@dataclass
class ItemRequest:
    """Run one item of the suite that came with `Load`. The first three fields are its `ItemId`."""

    names: list[str]
    number: int
    out_of: int
    endless: list[str]  # The functions that have overrun before, and now get less time.
    diagnosed: list[str]  # If it fails, run the suite's diagnoses for this check and exercise.


_BINARY = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**",
    "matmul": "@", "and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FUNCTIONS = (
    "abs", "bool", "bytes", "ceil", "complex", "divmod", "float", "floor", "format", "hash", "int",
    "iter", "len", "next", "repr", "reversed", "round", "str", "trunc",
)  # fmt: skip

# The special methods that cross, each with how it is written. `{all}` is the object and `{args}`.
SPECIAL_METHODS = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in (_BINARY | _COMPARISONS).items()},
    **{f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in _BINARY.items()},
    **{f"__i{name}__": f"{{0}} {sign}= {{1}}" for name, sign in _BINARY.items()},
    **{f"__{name}__": f"{name}({{all}})" for name in _FUNCTIONS},
    "__neg__": "-{0}",
    "__pos__": "+{0}",
    "__invert__": "~{0}",
    "__index__": "int({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__missing__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__enter__": "entering `with {0}`",
    "__exit__": "leaving `with {0}`",
    "__call__": "{0}({args})",
}
OPERATIONS = {
    **SPECIAL_METHODS,
    "get": "{0}.{name}",
    "set": "{0}.{name} = {1}",
    "delete": "del {0}.{name}",
    "invoke": "{name}({args})",  # "get" and "__call__" in one.
    "assign": "{name} = {1}",  # As "set", for a dotted name, until the next test starts.
    "import": "{name}",  # Gives one of the lab's further modules.
    "read": "{name}",  # It does nothing, so that the request's `read` is all that happens.
    "run": "{name}",  # The whole file, as a script.
    "evaluate": "{name}",  # An expression that the student has typed.
    "example": "{name}",  # Its arguments: a `>>>` example, its module, and whether it is the first.
    "shown": "",  # What the latest example has shown.
    "pytest": "{name}",  # The file as a pytest file. Its argument is told how each test ends.
    "drawing": "",  # What turtles have drawn.
    "vars": "vars({0})",
    "dir": "dir({0})",
    "copy": "copy({0})",
    "deepcopy": "deepcopy({0})",
}
BY_NAME = ("get", "set", "delete", "invoke", "assign", "evaluate", "import")

# ---- Replies ----


@dataclass
class Hello:
    """The first line, which is sent before there is any student code to forge it."""

    pid: int  # On Windows, not the pid of the launcher that was started.
    folder: str  # The scratch folder.


@dataclass
class StatementReport:
    """A top-level statement that did more than define something."""

    line: int
    problem: RunError | None = None
    leftover: bool = False  # It prints, or tries out an exercise.
    changed: list[tuple[str, str]] = field(default_factory=list)  # Constants, and their new text.
    module: str = ""  # The path of the student's other module that it is in.


@dataclass
class CompileError:
    """Python cannot compile the file."""

    line: int
    kind: str
    text: str


@dataclass
class ProcessState:
    """What every reply to `Load` and `CallRequest` says of the process as a whole."""

    breakpoints: list[int]  # The lines of the `breakpoint()` calls that were ignored.
    needs_restart: bool  # Student code may have changed what a new load does not put back.
    step_count: StepCount | None


@dataclass
class Loaded:
    statements: list[StatementReport]
    found: dict[str, tuple[int, str]]  # For each name asked about: its line, or its library.
    functions: list[str]
    process: ProcessState | None = None  # None if there is nothing to say.


@dataclass
class StandInCall:
    """Student code has called a stand-in. This is a question, unless its answer was predicted."""

    name: str
    args: list[Wire]
    fits: bool  # The arguments suit the signature of the student's own version.


@dataclass
class Predictions:
    """Calls of stand-ins, each with the predicted answer that student code has been given.

    They come with the reply, or as a question of their own before any other.
    """

    calls: list[tuple[StandInCall, Wire]]


@dataclass
class CallResults:
    """The calls that were made. Any problem but an exception ends a request early."""

    values: list[Wire] = field(default_factory=list)  # Of a live call that raised, the exception.
    # These four have an entry only for the calls that they apply to, each with its call's number.
    printed: list[tuple[int, list[Piece]]] = field(default_factory=list)
    changed_args: list[tuple[int, Wire]] = field(default_factory=list)
    states: list[tuple[int, list[Wire]]] = field(default_factory=list)
    problems: list[tuple[int, RunError]] = field(default_factory=list)
    library_calls: list[tuple[str, dict[str, Wire]]] = field(default_factory=list)
    predictions: Predictions | None = None
    cpu: float = 0.0
    side_effects: SideEffects | None = None
    process: ProcessState | None = None


@dataclass
class PostMortem:
    """The variables at an exception. It is empty if they are no longer kept."""

    # For each line of the traceback, a snapshot of each variable.
    variables: list[tuple[int, dict[str, Wire]]] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)  # Of the object of an AttributeError.


@dataclass
class FailedItem:
    """A `Failure`, and what is known of its call."""

    message: str
    line: int = 0
    mistake: tuple[str, str] | None = None
    has_mistake_function: bool = False
    name: str = ""
    operation: Literal["read", "invoke", "get", "evaluate"] = "read"
    problem: RunError | None = None
    printed: str = ""
    values: Wire = None  # The arguments, the result and what was expected, if all are plain data.
    expected: Literal["", "finish", "value", "shape", "error"] = ""


@dataclass
class ItemReport:
    names: list[str]  # These two are the request's.
    number: int
    passed: bool
    failure: FailedItem | None
    fault: str  # The suite is to blame.
    printed: str
    notes: list[str]
    doubts: list[str]
    stand_ins: list[str]  # Those that were called.
    ran_script: bool
    process: ProcessState | None = None


# ---- Questions ----


@dataclass
class StatementStarting:
    """This top-level statement is next, in case it takes the process down."""

    line: int


@dataclass
class ObjectUse:
    """Student code has called, or otherwise used, one of the suite's objects."""

    number: int
    method: str
    args: list[Wire]
    keywords: dict[str, Wire]
    side_effects: SideEffects | None


@dataclass
class TracedInput:
    """Something that came to student code from outside."""

    source: Literal["typed", "test", "random"]
    call: str
    value: str  # Empty if it raised, or stopped the code.


# A line that makes a call goes on afterwards as "more". An exception makes a function "abandon".
StepKind = Literal["call", "resume", "line", "more", "raise", "return", "yield", "abandon"]


@dataclass
class TraceStep:
    """One step of a trace, with its values as text. `docs/formats.md` describes the fields."""

    kind: StepKind
    line: int
    function: str
    file: str
    depth: int
    code: str
    value: str = ""
    changed: dict[str, str] = field(default_factory=dict)
    parts: dict[str, dict[str, str]] = field(default_factory=dict)
    found: dict[str, str] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    globals: list[str] = field(default_factory=list)
    printed: str = ""
    given: list[TracedInput] = field(default_factory=list)
    # Not in the JSON format: snapshots of `changed` and `found`, and of the result as "return".
    snapshots: dict[str, Wire] = field(default_factory=dict, compare=False)


@dataclass
class TracedSteps:
    """The next steps of a call that is being traced."""

    steps: list[TraceStep]
    is_cut: bool  # A limit has ended the recording.


@dataclass
class Answer:
    value: Wire = None
    raises: bool = False  # The value is an exception to raise.
    stop: ErrorKind | None = None  # Student code is to go no further.
    constant: bool = False  # The same question would always get this answer.
    progress: bool = False  # The time limit starts again.
    side_effects: SideEffects | None = None
    refusal: str = ""  # What was passed to a stand-in that raises, in words for the student.


Request = Load | CallRequest | PostMortemRequest | ItemRequest
Reply = Loaded | CompileError | CallResults | PostMortem | ItemReport
Question = StatementStarting | StandInCall | Predictions | ObjectUse | TracedSteps
Message = Hello | Request | Reply | Question | Answer

# A line that needs no answer. It says that a long turn can still be stopped from within.
HEARTBEAT = "still running\n"

# ---- Writing and reading ----


class BadMessage(Exception):
    """What came from the other side is no message, or no value."""


_KINDS = {kind.__name__: kind for kind in get_args(Message)}
_from_json = json.JSONDecoder().raw_decode
_to_json = json.JSONEncoder(
    check_circular=False, separators=(",", ":"), default=lambda part: [*vars(part).values()]
).encode


def write(message: Message) -> str:
    return _to_json([type(message).__name__, [*vars(message).values()]])


def read(line: str) -> Message:
    """Return the message on this line, checking each field's type. Raises `BadMessage`."""
    try:
        (name, values), _ = _from_json(line)
        message: Message = _reader(_KINDS[name])(values)
    except (LookupError, RecursionError, TypeError, ValueError) as error:
        raise BadMessage from error
    return message


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """Return a function that converts parsed JSON to a `kind`, and raises if it does not fit."""
    origin, inner = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda data: data
    if is_dataclass(kind) and isinstance(kind, type):
        return _record_reader(kind)
    if origin is Literal:
        return lambda data: inner[inner.index(data)]
    if origin is UnionType or type(None) in inner:
        present = _reader(inner[0])
        return lambda data: None if data is None else present(data)
    if kind in (list[Any], dict[str, Any]):
        return _reader(origin)
    readers = [_reader(each) for each in inner]
    if origin is tuple:
        return lambda data: tuple([r(item) for r, item in zip(readers, data, strict=True)])
    if origin is list:
        return lambda data: [*map(readers[0], data)]
    if origin is dict:
        return lambda data: {key: readers[1](item) for key, item in dict.items(data)}
    if kind is float:
        return lambda data: data if type(data) in (int, float) else _refuse(data)
    return lambda data: data if type(data) is kind else _refuse(data)


def _record_reader(kind: Any) -> Callable[[Any], Any]:
    types: list[Any] = [each.type for each in fields(kind)]
    plans = [(each, _reader(each)) for each in types]
    # Most fields are simple or empty, and then need only a look at their type.
    empty = [get_origin(each) if get_origin(each) in (list, dict) else each for each in types]
    empty = [type(None) if type(None) in get_args(each) else each for each in empty]

    def read_record(data: Any) -> Any:
        return kind(
            *[
                item
                if declared is Any or type(item) is (declared if item else if_empty)
                else reader(item)
                for item, (declared, reader), if_empty in zip(data, plans, empty, strict=True)
            ]
        )

    return read_record


def _refuse(data: Any) -> None:
    raise TypeError(type(data))
