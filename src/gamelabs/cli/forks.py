"""Doing a few jobs side by side, in forks of a process that has already collected the suites."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TypeVar

Tool = TypeVar("Tool")
Result = TypeVar("Result")

PR_SET_PDEATHSIG = 1


def can_fork() -> bool:
    return sys.platform == "linux" and hasattr(os, "fork") and len(os.sched_getaffinity(0)) > 1


def share_out(jobs: Sequence[Callable[[Tool], Result]], tools: Sequence[Tool]) -> list[Result]:
    """The jobs' results, in order. Each process has a tool, and takes the next job when free.

    The jobs of a fork that is killed are done again here.
    """
    if len(jobs) < 2 or len(tools) < 2:
        return [job(tools[0]) for job in jobs]
    queue, filling = os.pipe()
    os.write(filling, b"".join(number.to_bytes(2, "big") for number in range(len(jobs))))
    os.close(filling)

    def work(tool: Tool) -> dict[int, Result]:
        numbers = (int.from_bytes(ticket, "big") for ticket in iter(lambda: os.read(queue, 2), b""))
        return {number: jobs[number](tool) for number in numbers}

    with ExitStack() as stack:
        stack.callback(os.close, queue)
        reports = [_fork(stack, work, tool) for tool in tools[1:]]
        results = work(tools[0])
        for report in reports:
            try:
                theirs = pickle.load(report)
            except (EOFError, pickle.UnpicklingError):
                continue
            if isinstance(theirs, Exception):
                raise theirs
            results |= theirs
    return [results[n] if n in results else job(tools[0]) for n, job in enumerate(jobs)]


def _fork(stack: ExitStack, work: Callable[[Tool], object], tool: Tool) -> IO[bytes]:
    """Where the result of `work`, or its exception, will be found. `stack` ends the fork."""
    reading, writing = os.pipe()
    parent = os.getpid()
    if (child := os.fork()) == 0:
        try:
            _end_with(parent)
            with os.fdopen(writing, "wb") as report:
                try:
                    pickle.dump(work(tool), report)
                except Exception as error:
                    pickle.dump(error, report)
        finally:
            os._exit(0)
    os.close(writing)
    stack.callback(_end, child)
    return stack.enter_context(os.fdopen(reading, "rb"))


def _end_with(parent: int) -> None:
    """A fork whose parent was killed would otherwise go on running a student's code."""
    import ctypes  # Only the fork pays for the import.

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(0)


def _end(child: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
