"""Telling from a process's exit status whether student code or the machine has ended it."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any

CRASHED = 70  # Not 1, which Windows gives to a process that is ended from outside.
OWN_SIGNALS = (
    "SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP", "SIGSYS",
    "SIGXFSZ", "SIGPIPE", "SIGALRM", "SIGVTALRM", "SIGPROF",
)  # fmt: skip
WINDOWS_ABORT, WINDOWS_CTRL_C = 3, 0xC000013A
WINDOWS_ERRORS = range(0x80000000, 0xD0000000)  # An access violation, a stack overflow and so on.

end_process = os._exit  # Student code gets a different `os._exit`.


def is_own_ending(status: int) -> bool:
    """Whether a process with this `returncode` ended by its own doing."""
    if sys.platform == "win32":
        crashed = status in WINDOWS_ERRORS and status != WINDOWS_CTRL_C
        return crashed or status in (0, WINDOWS_ABORT, CRASHED)
    return status >= 0 or any(-status == getattr(signal, name) for name in OWN_SIGNALS)


def own_up_to_signals() -> None:
    """Have a signal from outside show in the status, and one from student code show as a crash."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def is_own(pid: int) -> bool:
        return abs(pid) in (0, os.getpid())

    _crash_in_place_of(os, "kill", is_own)
    _crash_in_place_of(os, "killpg", is_own)
    _crash_in_place_of(signal, "pthread_kill", lambda thread: True)
    _crash_in_place_of(signal, "raise_signal", lambda: True)


def _crash_in_place_of(module: Any, name: str, is_own: Callable[..., bool]) -> None:
    def send(*args: int) -> None:
        if args[-1] and is_own(*args[:-1]):
            end_process(CRASHED)
        real(*args)

    if hasattr(module, name):
        real = getattr(module, name)
        setattr(module, name, send)
