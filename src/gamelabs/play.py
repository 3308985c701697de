"""`gamelabs play`: a lab's given `play_lab()`, run on the student's code in this process."""

import ast
import io
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO

from gamelabs import course
from gamelabs.errors import UsageError
from gamelabs.judge import feedback
from gamelabs.judge.in_process import LocalHost
from gamelabs.judge.session import Session, Unloadable
from gamelabs.judge.source import Source
from gamelabs.student.alarm import Stop, with_deep_stack
from gamelabs.suite import Suite
from gamelabs.text import TERMINAL_CODES, printable
from gamelabs.work import read_work

ENTRY = "play_lab"


class SafeScreen(io.TextIOWrapper):
    """Passes text on to a stream, without its control characters."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(io.BytesIO(), "utf-8")
        self.stream = stream

    def write(self, text: str) -> int:
        self.stream.write(printable(TERMINAL_CODES.sub("", text).replace("\r", "")))
        return len(text)

    def flush(self) -> None:
        self.stream.flush()


class FiniteKeyboard(io.TextIOBase):
    """Ends the game at the end of input, where an `EOFError` could be caught and retried."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if line := self.stream.readline():
            return line
        raise Stop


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
    _require_exercises(suite, Source(source), namespace)
    keyboard = sys.stdin
    try:
        sys.stdin = FiniteKeyboard(keyboard)
        with redirect_stdout(SafeScreen(sys.stdout)), redirect_stderr(SafeScreen(sys.stderr)):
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
    finally:
        sys.stdin = keyboard


def _require_exercises(suite: Suite, source: Source, namespace: dict[str, Any]) -> None:
    used = source.reachable(ENTRY)
    mentioned = {n.id for node in used.values() for n in ast.walk(node) if isinstance(n, ast.Name)}
    needed = [exercise.name for exercise in suite.exercises if exercise.name in mentioned]
    if missing := [name for name in needed if name not in namespace or source.untouched(name)]:
        raise UsageError(
            f"To play, you still need to write {', '.join(missing)}. "
            f"`gamelabs check {suite.name}` shows the next step."
        )
