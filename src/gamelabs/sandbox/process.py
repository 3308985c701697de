"""Talking to a student's process, and ending it when it will not stop by itself."""

import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic  # A test may patch the module's.
from typing import IO

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.sandbox import protocol
from gamelabs.sandbox.connection import Answerer, Lost
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.sandbox.protocol import (
    Answer,
    Garbled,
    Hello,
    Message,
    ProblemKind,
    Question,
    Request,
)

POLL_SECONDS = 0.05
IDLE_POLLS = int(limits.IDLE_SECONDS / POLL_SECONDS)
LINE_BYTES = 40_000_000
HOARDING_BYTES = 30_000_000
OVERHEAD_BYTES = 100_000_000  # Python itself, and its stack.


class Process:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], end: Callable[[], None]) -> None:
        self.requests, self.replies, self.end = requests, replies, end
        self.turn = 0  # Odd while it is the student's turn to speak.
        self.cause: ProblemKind = "crash"
        self.hoarding = False
        self.closed = threading.Event()
        hello = None
        with suppress(Garbled):
            hello = protocol.read(replies.readline().decode(errors="replace"))
        if not isinstance(hello, Hello):
            self.close()
            raise GraderFault("The process for the student's code did not start.")
        self.pid, self.folder = hello.pid, ScratchFolder(Path(hello.folder))
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: Request, answer: Answerer) -> Message:
        self.hoarding = False
        message = self._send(request)
        while isinstance(message, Question):
            message = self._send(answer(message))
        return message

    def _send(self, message: Request | Answer) -> Message:
        if self.closed.is_set():  # By a request that was made while answering.
            raise Lost(self.cause)
        line = protocol.write(message).encode() + b"\n"
        self.turn += 1
        try:
            self.folder.hand_over()
            self.requests.write(line)
            self.requests.flush()
            reply = self.replies.readline(LINE_BYTES)
            self.folder.sweep()
            return protocol.read(reply.decode(errors="replace"))
        except (OSError, Garbled):
            raise Lost(self.cause) from None
        finally:
            self.turn += 1

    def close(self) -> None:
        self.closed.set()
        self.end()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()

    def _watch(self) -> None:
        """Kill the process once a single turn of its takes too much, or its time is up."""
        deadline = monotonic() + limits.WALL_SECONDS
        turn, readings, least = -1, list[float](), 0
        while not self.closed.wait(POLL_SECONDS):
            memory = 0
            if turn == self.turn and turn % 2:
                cpu, memory = _usage(self.pid)
                least = least if readings else memory
                self.hoarding |= memory - least > HOARDING_BYTES
                readings.append(cpu)
            else:
                turn, readings = self.turn, []
            recent = readings[-IDLE_POLLS:]
            causes: dict[ProblemKind, object] = {
                "memory": memory > limits.MEMORY_BYTES + OVERHEAD_BYTES,
                "time": readings and readings[-1] - readings[0] > limits.KILL_SECONDS,
                "idle": len(recent) == IDLE_POLLS and recent[-1] - recent[0] < 0.1,
                "slow": monotonic() > deadline,
            }
            if cause := next((cause for cause in causes if causes[cause]), None):
                self.cause = "memory" if self.hoarding else cause
                kill(self.pid)
                return


def _usage(pid: int) -> tuple[float, int]:
    """CPU time and memory. A process that cannot be measured counts as idle."""
    with suppress(Exception):
        import psutil  # Most runs never get here, so they need not pay for the import.

        process = psutil.Process(pid)
        return sum(process.cpu_times()[:2]), process.memory_info().rss
    return 0.0, 0


def kill(pid: int) -> None:
    """End a process, with the group that it leads on systems that have groups."""
    with suppress(OSError):
        getattr(os, "killpg", os.kill)(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
