"""`gamelabs play`: a lab's given `play_lab()`, run on the student's code in this process."""

import ast
import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from gamelabs import course
from gamelabs.errors import UsageError
from gamelabs.judge import feedback
from gamelabs.judge.in_process import LocalHost
from gamelabs.judge.session import Session, Unloadable
from gamelabs.judge.source import Source, names_in
from gamelabs.student.alarm import Stop, with_deep_stack
from gamelabs.student.console import reader, writer
from gamelabs.suite import Suite
from gamelabs.text import TERMINAL_CODES, printable
from gamelabs.work import read_work

ENTRY = "play_lab"


class SafeScreen(io.RawIOBase):
    """Passes text on to a stream, without its control characters."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open, however often student code wraps this anew."""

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

    sys.stdin = reader(read_line)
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


class OneHost:
    def __init__(self) -> None:
        self.unenforced: list[str] = []
        self.host = LocalHost(debug=False)

    def connect(self) -> LocalHost:
        return self.host


def load(suite: Suite, source: str, filename: str) -> dict[str, Any]:
    """The student's globals, with leftover top-level code passed over in silence."""
    launcher = OneHost()
    names = [exercise.name for exercise in suite.exercises]
    session = Session(source, filename, given={}, exercises=names, launcher=launcher)
    try:
        session.load()
    except Unloadable as error:
        why = feedback.of_unloadable(error, session.source)
        raise UsageError(f"{filename}: {why.message}\nHint: {why.hint}") from None
    return launcher.host.loader.namespace


def play(suite: Suite, source: str, filename: str) -> None:
    namespace = load(suite, source, filename)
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
    mentioned = set(names_in(source.reachable(ENTRY).values()))
    needed = [exercise.name for exercise in suite.exercises if exercise.name in mentioned]
    if missing := [name for name in needed if name not in namespace or source.untouched(name)]:
        raise UsageError(
            f"To play, you still need to write {', '.join(missing)}. "
            f"`gamelabs check {suite.name}` shows the next step."
        )
