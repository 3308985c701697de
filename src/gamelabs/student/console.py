"""The surroundings of student code: a screen and a keyboard, with no waiting and no commands."""

import io
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gamelabs import limits
from gamelabs.student.alarm import Alarm

KEPT_BYTES = 20_000  # Of each stretch of output.
KEPT_STRETCHES = 1000


class Screen(io.RawIOBase):
    """Collects stdout and stderr, and remembers where in them each stand-in was called."""

    def __init__(self, alarm: Alarm) -> None:
        self.alarm = alarm
        self.data = bytearray()
        self.stretches: list[tuple[str, str]] = []

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # Only so that code can ask whether it is a terminal.

    def close(self) -> None:
        """Stay open for the next call."""

    def write(self, data: Any) -> int:
        if len(self.data) + len(data) > limits.OUTPUT_BYTES:
            self.alarm.stop("output")
        self.data += data
        return len(data)

    def prompt(self) -> str:
        return self.data[-200:].rpartition(b"\n")[2].decode(errors="replace")

    def mark(self, name: str) -> None:
        if len(self.stretches) < KEPT_STRETCHES:
            self._cut(name)

    def trim(self) -> None:
        del self.data[KEPT_BYTES // 2 : -KEPT_BYTES // 2]

    def take(self) -> list[tuple[str, str]]:
        """Each stretch printed since last time, with the stand-in whose call ended it."""
        self._cut("")
        stretches, self.stretches = self.stretches, []
        return stretches

    def _cut(self, name: str) -> None:
        self.trim()
        self.stretches.append((self.data.decode(errors="replace"), name))
        self.data.clear()


class Keyboard(io.RawIOBase):
    def __init__(self, read_line: Callable[[], str]) -> None:
        self.read_line = read_line

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = f"{self.read_line()}\n".encode()[: len(buffer)]
        buffer[: len(line)] = line
        return len(line)


def reader(read_line: Callable[[], str]) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(Keyboard(read_line)), "utf-8", "replace")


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


@contextmanager
def surroundings(
    screen: Screen, read_line: Callable[[], str], on_breakpoint: Callable[..., None]
) -> Iterator[None]:
    """Give student code these surroundings for the length of a `with` block."""
    changes: list[tuple[Any, str, Any]] = [
        (sys, "stdin", reader(read_line)),
        (sys, "stdout", writer(screen)),
        (sys, "stderr", writer(screen)),
        (sys, "breakpointhook", on_breakpoint),
        (sys, "setrecursionlimit", lambda limit: None),
        (time, "sleep", lambda seconds: None),
        (os, "system", lambda command: 0),
        (os, "popen", lambda *_, **__: io.StringIO()),
        (os, "get_terminal_size", lambda *_: os.terminal_size((80, 24))),
        (os, "_exit", lambda status: screen.alarm.stop("os._exit")),
        (subprocess, "Popen", SkippedCommand),
    ]
    originals = [(module, name, getattr(module, name, None)) for module, name, _ in changes]
    library = vars(random).copy()  # `random.seed = 42` is an easy slip, and must not last.
    for module, name, value in changes:
        setattr(module, name, value)
    try:
        yield
    finally:
        vars(random).update(library)
        for module, name, value in originals:
            setattr(module, name, value)
