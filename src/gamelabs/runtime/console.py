"""A fake screen and keyboard for student code, with `sleep` and shell commands disabled."""

import io
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import wraps
from operator import attrgetter, itemgetter
from typing import Any

from gamelabs import limits
from gamelabs.runtime.library import Change, ModuleChanges
from gamelabs.runtime.timer import CpuTimer
from gamelabs.wire.messages import Piece

KEPT_BYTES = 20_000  # Of each piece of output.
KEPT_PIECES = 1000
REAL_INPUT = input  # Before any test can have patched it.
SETTINGS, VALUE = attrgetter("closed", "encoding", "errors", "write_through"), itemgetter(2)


class Output(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # Only so that code can ask whether it is a terminal.

    def close(self) -> None:
        """Stay open, however often student code wraps this anew."""


class Screen(Output):
    """Collects stdout and stderr, and remembers where in them each stand-in was called."""

    def __init__(self, timer: CpuTimer) -> None:
        self.timer = timer
        self.data = bytearray()
        self.pieces: list[Piece] = []
        self.asking = ""  # The prompt of an `input()` that is under way.
        self.keeps_all = False  # A script's output is compared whole.
        self.echo: tuple[bytearray, bytearray] | None = None  # All of stdout and of stderr.
        self.copy: bytearray | None = None  # For a trace.

    def write(self, data: Any, error: bool = False) -> int:
        unsent = self.echo[error] if self.echo else b""
        if max(len(self.data), len(unsent)) + len(data) > limits.OUTPUT_BYTES:
            self.timer.stop("output")
        self.data += data
        if self.echo:
            self.echo[error].extend(data)
        if self.copy is not None:
            self.copy += data
        return len(data)

    def trim_echo(self) -> None:
        for unsent in self.echo or ():
            del unsent[KEPT_BYTES:]

    def take_echo(self) -> tuple[str, str]:
        if self.echo is None:
            return "", ""
        (out, errors), self.echo = self.echo, (bytearray(), bytearray())
        return out.decode(errors="replace"), errors.decode(errors="replace")

    def prompt(self) -> str:
        return self.data[-200:].rpartition(b"\n")[2].decode(errors="replace")

    def mark(self, name: str) -> None:
        if self.keeps_all or len(self.pieces) < KEPT_PIECES:
            self._cut(name)

    def trim(self) -> None:
        del self.data[KEPT_BYTES // 2 : -KEPT_BYTES // 2]

    def take(self) -> list[Piece]:
        """Return each piece printed since last time, with the stand-in whose call ended it."""
        if self.data or self.pieces:
            self._cut("")
        pieces, self.pieces = self.pieces, []
        return pieces

    def _cut(self, name: str) -> None:
        if not self.keeps_all:
            self.trim()
        text = self.data.decode(errors="replace")
        self.pieces.append((text, name, len(self.asking) if text.endswith(self.asking) else 0))
        self.data.clear()


class ErrorScreen(Output):
    """The same screen, as stderr writes to it."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    def write(self, data: Any) -> int:
        return self.screen.write(data, error=True)


class Keyboard(io.RawIOBase):
    """The raw stream behind stdin. Its lines come from `read_line`, which gives None at the end."""

    def __init__(self, read_line: Callable[[], str | None]) -> None:
        self.read_line = read_line
        self.was_read = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.was_read = True
        text = self.read_line()
        line = b"" if text is None else f"{text}\n".encode()[: len(buffer)]
        buffer[: len(line)] = line
        return len(line)


def reader(keyboard: Keyboard) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(keyboard), "utf-8", "replace")


def writer(screen: Any) -> io.TextIOWrapper:
    return io.TextIOWrapper(screen, "utf-8", "backslashreplace", "\n", write_through=True)


class SkippedCommand:
    """What `subprocess` gets in place of a process: one that succeeded and said nothing."""

    returncode = 0

    def __init__(self, args: Any, *_: Any, **__: Any) -> None:
        self.args = args

    def __enter__(self) -> "SkippedCommand":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def communicate(self, *_: Any, **__: Any) -> tuple[str, str]:
        return "", ""

    def wait(self, *_: Any, **__: Any) -> int:
        return 0

    kill = poll = wait


def prompting(screen: Screen) -> Callable[..., str]:
    """Return an `input` that tells the screen what is its prompt, and what is other output."""

    @wraps(REAL_INPUT)
    def ask(*prompt: Any, **keywords: Any) -> str:
        screen.asking = str(prompt[0]) if prompt else ""
        try:
            return REAL_INPUT(*prompt, **keywords)
        finally:
            screen.asking = ""

    return ask


def no_commands(screen: Screen) -> list[Change]:
    """Return changes by which student code neither starts a process nor ends its own."""
    return [
        (vars(os), "system", lambda command: 0),
        (vars(os), "popen", lambda *_, **__: io.StringIO()),
        (vars(os), "get_terminal_size", lambda *_: os.terminal_size((80, 24))),
        (vars(os), "_exit", lambda status: screen.timer.stop("os._exit")),
        (vars(subprocess), "Popen", SkippedCommand),
    ]


class FakeConsole:
    """Replaces the standard streams and some library functions for the length of a `with` block.

    Unless other changes to the `library` are given, it skips commands and `sleep`, and keeps the
    limit on recursion as it is.
    """

    def __init__(
        self,
        screen: Screen,
        read_line: Callable[[], str | None],
        on_breakpoint: Callable[..., None],
        patches: Sequence[Change] = (),
        library: Sequence[Change] | None = None,
    ) -> None:
        if library is None:
            library = [
                (vars(sys), "setrecursionlimit", lambda limit: None),
                (vars(time), "sleep", lambda seconds: None),
                *no_commands(screen),
            ]
        self.keyboard = Keyboard(read_line)
        self.streams = reader(self.keyboard), writer(screen), writer(ErrorScreen(screen))
        self.changes: list[Change] = [
            (vars(sys), "stdin", self.streams[0]),
            (vars(sys), "stdout", self.streams[1]),
            (vars(sys), "stderr", self.streams[2]),
            (vars(sys), "breakpointhook", on_breakpoint),
            *library,
            *patches,
        ]
        self.module_changes = ModuleChanges()  # The student's own. They go on top of these.
        self._is_in_place = False
        self._keys = {(id(namespace), name) for namespace, name, _ in self.changes}
        self._kept = [*self.changes]  # So that no id in the state can be used again.
        self._as_made = self._state()

    def is_as_new(self) -> bool:
        """Whether this can be reused: student code has not replaced, set up or read a stream."""
        try:
            return self._state() == self._as_made and not self.keyboard.was_read
        except ValueError:  # It has detached one.
            return False

    def _state(self) -> list[Any]:
        return [*map(SETTINGS, self.streams), *map(id, map(VALUE, self.changes))]

    def __enter__(self) -> None:
        self.swap()

    def __exit__(self, *_: object) -> None:
        self.swap()

    def swap(self) -> None:
        """Put the changes in place, or take them back if they are."""
        if self._is_in_place:
            self.module_changes.withdraw(self._keys)
        undoing = []
        for namespace, name, value in self.changes:
            undoing.append((namespace, name, namespace.get(name)))
            namespace[name] = value
        self.changes, self._is_in_place = undoing[::-1], not self._is_in_place
        if self._is_in_place:
            self.module_changes.apply()
