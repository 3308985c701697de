"""`gamelabs play`: a lab's given `play_lab()`, run on the student's code in this process."""

import ast
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from gamelabs import course
from gamelabs.analysis.flaws import refusal
from gamelabs.analysis.leftovers import leftovers
from gamelabs.analysis.work import Work, given_code
from gamelabs.course.work import read_work
from gamelabs.diagnose.syntax import of_flaw
from gamelabs.diagnose.wording import explanation
from gamelabs.errors import UsageError
from gamelabs.judge.helps import asked_for
from gamelabs.sandbox import protocol
from gamelabs.sandbox.child.alarm import Stop, with_deep_stack
from gamelabs.sandbox.child.console import Keyboard, Output, reader, writer
from gamelabs.sandbox.child.host import Host
from gamelabs.sandbox.plain import ATOMS
from gamelabs.sandbox.protocol import Answer, Load
from gamelabs.source import Source
from gamelabs.suite import Suite
from gamelabs.text import TERMINAL_CODES, printable

ENTRY = "play_lab"


class SafeScreen(Output):
    """Passes text on to a stream, without its control characters."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, data: Any) -> int:
        text = TERMINAL_CODES.sub("", bytes(data).decode(errors="replace"))
        self.stream.write(printable(text.replace("\r", "")))
        self.stream.flush()
        return len(data)


@contextmanager
def _terminal() -> Iterator[None]:
    usual = sys.stdin, sys.stdout, sys.stderr

    def read_line() -> str:
        if line := usual[0].readline():
            return printable(line.rstrip("\r\n"))
        raise Stop  # An EOFError could be caught, and the question asked again for ever.

    sys.stdin = reader(Keyboard(read_line))
    sys.stdout, sys.stderr = writer(SafeScreen(usual[1])), writer(SafeScreen(usual[2]))
    try:
        yield
    finally:
        with suppress(AttributeError, ValueError):
            sys.stdout.flush()
        sys.stdin, sys.stdout, sys.stderr = usual


def _import_again(source: Source, namespace: dict[str, Any]) -> None:
    """While the file was loading, `from time import sleep` got a sleep that does not wait."""
    for node in source.tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in ("sys", "time", "os", "subprocess"):
            module = vars(sys.modules[node.module])
            for alias in node.names:
                if alias.name in module:
                    namespace[alias.asname or alias.name] = module[alias.name]


def load(
    suite: Suite, source: str, filename: str, modules: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The student's globals, with leftover top-level code passed over in silence."""
    work = Work.of(source, modules or {})
    if refusal(source):
        work = work.without_flaws(suite.stub, suite.definitions)
    if work.flaws:
        raise UsageError(f"{filename}: {explanation(of_flaw(work.flaws[0]))}")
    namespace = _loaded(suite, work, filename, [])
    given = given_code(suite.stub, suite.definitions).keys() - suite.given.keys()
    for each in leftovers(work.names, suite.definitions, given)[:1]:
        # Where a number or a text has taken a function's or a module's name, nothing could work.
        if skip := [n for name, n in each.taken.items() if type(namespace.get(name)) in ATOMS]:
            namespace = _loaded(suite, work, filename, skip)
    return namespace


def _loaded(suite: Suite, work: Work, filename: str, skip: list[int]) -> dict[str, Any]:
    host = Host(tell=lambda question: protocol.write(Answer(stop="input")), seeded=False)
    text, given, names = work.source.text, host.codec.encode({}), suite.definitions
    request = Load(text, filename, given, names, [], skip, False, work.module_texts, suite.name)
    host.alarm.supervise(lambda: host.handle(request))
    namespace = host.loader.namespace
    for name in asked_for(work.names, host.loader.events, names):
        namespace.setdefault(name, "")
    return namespace


def play(
    suite: Suite, source: str, filename: str, modules: Mapping[str, str] | None = None
) -> None:
    namespace = load(suite, source, filename, modules)
    if ENTRY not in namespace:  # The student has deleted it.
        given = Source(read_work(course.stub_path(suite.name))).definition(ENTRY)
        if given is None:
            raise UsageError(f"The lab {suite.name} has no {ENTRY}(), so there is nothing to play.")
        exec(ast.unparse(given), namespace)
        source += f"\n{ast.unparse(given)}"
    parsed = Source(source)
    _require_exercises(suite, parsed, namespace)
    try:
        with _terminal():
            _import_again(parsed, namespace)
            with_deep_stack(namespace[ENTRY])
    except Stop:
        print()
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(printable(ending.code))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
        where = "".join(f"\n    line {f.lineno}, in {f.name}: {f.line}" for f in frames[-5:])
        what = traceback.format_exception_only(error)[-1].strip()
        advice = f"`gamelabs check {suite.name}` may tell you more."
        raise UsageError(f"The game stopped with {what}{where}\n{advice}") from None


def _require_exercises(suite: Suite, source: Source, namespace: dict[str, Any]) -> None:
    mentioned = {node.id for node in source.reachable(ENTRY) if isinstance(node, ast.Name)}
    needed = [name for name in suite.definitions if name in mentioned]
    if missing := [name for name in needed if name not in namespace or source.untouched(name)]:
        raise UsageError(
            f"To play, you still need to write {', '.join(missing)}. "
            f"`gamelabs check {suite.name}` shows the next step."
        )
