"""Everything that the judge and a student's process say to each other, a line of JSON each.

The judge sends a `Request`, and gets a `Reply`. Before it replies, the other side may ask any
number of `Question`s. The judge meets each with an `Answer`, or first with a further request.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from gamelabs.limits import Limits

Wire = Any  # A value, as `codec` writes it.

ErrorKind = Literal[
    "error", "time", "output", "memory", "slow", "idle", "os._exit", "crash", "huge",
    "endless", "input", "stopped",
]  # fmt: skip


@dataclass
class RunError:
    """What went wrong in student code. An exception is of the kind "error"."""

    kind: ErrorKind
    types: list[str] = field(default_factory=list)  # The exception's class, then its bases.
    text: str = ""
    frames: list[tuple[int, str]] = field(default_factory=list)  # Line, function; outermost first.
    lost: bool = False  # The process had to be ended from outside, or died.
    number: int = 0  # Of an exception whose variables are kept, for `Inspect`.
    refusal: str = ""  # The exception is a stand-in's, and this is from its `Answer`.

    @property
    def runaway(self) -> bool:
        return self.kind in ("time", "output", "memory", "slow", "idle", "endless")

    def is_a(self, name: str) -> bool:
        return self.kind == "error" and name in self.types


@dataclass
class SideEffects:
    """What one side has done since it last spoke, beside giving a value."""

    changed: list[tuple[int, Wire]]  # Linked containers, with their new contents.
    forgotten: list[int]  # Linked containers that this side has let go of.
    stdout: str = ""  # These two are sent only if the scene asks for an echo.
    stderr: str = ""


@dataclass
class TraceOrder:
    """An order to record the steps of the one call that it comes with."""

    steps: int  # At most.
    then_stop: bool  # After so many, or else let the call run on.
    at_once: bool  # Send each line before it runs, in case it takes the process down.


@dataclass
class CallContext:
    """The circumstances in which student code is to run."""

    epoch: int  # When this changes, the judge has let go of all the student's objects.
    stand_ins: dict[str, Wire]  # The functions to replace, each with its answers sent ahead.
    patches: list[tuple[str, str, Wire]]  # A library module, a name in it, and its new value.
    folder: str  # The current folder, or empty for the usual one.
    echo: bool
    tracing: TraceOrder | None = None


@dataclass
class EditedCode:
    """Code to run in place of some top-level statements, with a count of its steps."""

    pieces: list[tuple[int, int, str]]  # The first and the last line that each replaces.
    by_line: bool  # Note which statements run.
    call_steps: int  # The most for one call,
    steps: int  # and for all of them.


# ---- Requests ----


@dataclass
class Load:
    source: str
    filename: str
    constants: Wire
    names: list[str]  # What the student is to define.
    stand_ins: list[str]
    skip: list[int]  # Top-level statements, by line.
    announce: bool  # Say when each is `StatementStarting`.
    modules: dict[str, str] = field(default_factory=dict)  # The student's others, by path.
    name: str = ""  # The lab's, under which those may import it.
    edited: EditedCode | None = None
    limits: Limits = field(default_factory=Limits)
    folder: str = ""  # Where the lab's data files are. Its code is to seem to be there too.


@dataclass
class ReadMeter:
    """Ask for a `StepCount` of all that has run since the last one."""


@dataclass
class Batch:
    """Many calls in one exchange, each on its own copy of the next row of arguments."""

    action: Literal["call", "read", "set", "unset", "run", "evaluate"]
    target: Wire
    rows: list[Wire]
    giving: dict[str, list[Wire]]  # For a stand-in: its one answer throughout each call.
    keywords: Wire
    count: int
    watch: list[str]  # Library functions whose calls are to be listed.
    read: list[str]  # Variables to copy after each call.
    context: CallContext | None  # None if it is the same as last time.
    seed: Wire  # For `random`: a seed, a whole state, or empty text to carry on.
    side_effects: SideEffects | None


@dataclass
class Operation:
    """One thing that a test does to the student's file, or to an object from it."""

    name: str  # One of `OPERATIONS`.
    args: list[Wire]  # The first is what it is done to: an object, or None for the file.
    keywords: dict[str, Wire]
    context: CallContext | None  # None if it is the same as last time.
    seed: Wire  # For `random`: a seed, a whole state, or empty text to carry on.
    side_effects: SideEffects | None


@dataclass
class Inspect:
    """What did these expressions stand for, on this line, when student code raised?"""

    problem: RunError
    line: int
    expressions: list[str]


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
    "vars": "vars({0})",
    "dir": "dir({0})",
    "copy": "copy({0})",
    "deepcopy": "deepcopy({0})",
}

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
class Loaded:
    events: list[StatementReport]
    found: dict[str, tuple[int, str]]  # For each name asked about: its line, or its library.
    functions: list[str]
    breakpoints: list[int]
    needs_restart: bool = False  # It may have changed what a new load does not put back.


@dataclass
class Results:
    """The calls of a batch that were made. Any problem but an exception ends it."""

    values: list[Wire]
    printed: list[tuple[int, list[tuple[str, str]]]]  # By call: text, and the stand-in after it.
    changed: list[tuple[int, Wire]]  # By call: its arguments, if it changed them.
    states: list[tuple[int, list[Wire]]]
    seen: list[tuple[str, dict[str, Wire]]]  # Calls of watched functions, with their arguments.
    problems: list[tuple[int, RunError]]
    cpu: float
    breakpoints: list[int]
    side_effects: SideEffects | None
    needs_restart: bool = False


@dataclass
class Outcome:
    value: Wire  # With a problem of the kind "error", the exception.
    printed: list[tuple[str, str]]
    problem: RunError | None
    cpu: float
    breakpoints: list[int]
    side_effects: SideEffects | None
    needs_restart: bool = False


@dataclass
class StepCount:
    steps: int = 0
    longest: int = 0  # The steps of the longest call that came to its end.
    lines: list[int] = field(default_factory=list)  # Of the statements that ran at all,
    loading: list[int] = field(default_factory=list)  # as the file was loaded,
    lately: list[int] = field(default_factory=list)  # in the last request that ran any,
    only_lately: list[int] = field(default_factory=list)  # and in that one alone.


@dataclass
class Value:
    """All is empty if it cannot be had without running student code."""

    kind: str = ""  # The name of its type. Any method is a "function" too.
    literal: str = ""  # Its `repr`, if it is small and plain.
    size: int | None = None
    attributes: list[str] = field(default_factory=list)  # Only after an AttributeError.
    error: str = ""  # What the expression raises, though all its parts have values.


@dataclass
class Inspected:
    values: list[Value]  # Empty if the variables are no longer kept.


# ---- Questions ----


@dataclass
class StatementStarting:
    """This top-level statement is next, in case it takes the process down."""

    line: int


@dataclass
class StandInCall:
    name: str
    args: list[Wire]
    fits: bool  # The arguments suit the signature of the student's own version.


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
    """`docs/reference.md` describes these keys. All values are text, as they are to be shown."""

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


Request = Load | Batch | Operation | ReadMeter | Inspect
Reply = Loaded | CompileError | Results | Outcome | StepCount | Inspected
Question = StatementStarting | StandInCall | ObjectUse | TracedSteps
Message = Hello | Request | Reply | Question | Answer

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
    """The message on this line, with every field held to its declared type."""
    try:
        (name, values), _ = _from_json(line)
        message: Message = _reader(_KINDS[name])(values)
    except (LookupError, RecursionError, TypeError, ValueError) as error:
        raise BadMessage from error
    return message


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A function that makes a `kind` of some JSON, or raises."""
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
                item if due is Any or type(item) is (due if item else if_empty) else reader(item)
                for item, (due, reader), if_empty in zip(data, plans, empty, strict=True)
            ]
        )

    return read_record


def _refuse(data: Any) -> None:
    raise TypeError(type(data))
