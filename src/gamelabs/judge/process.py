"""Talking to a student's process, and ending it when it will not stop by itself."""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.judge.connection import Lost

POLL_SECONDS = 0.05
IDLE_POLLS = int(limits.IDLE_SECONDS / POLL_SECONDS)
LINE_BYTES = 40_000_000
SWELLING_BYTES = 30_000_000
OVERHEAD_BYTES = 100_000_000  # Python itself, and its stack.


class Process:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], end: Callable[[], None]) -> None:
        self.requests, self.replies, self.end = requests, replies, end
        self.turn = 0  # Odd while it is the student's turn to speak.
        self.cause = "crash"
        self.swelling = False
        self.closed = threading.Event()
        greeting = replies.readline()
        if not greeting.strip().isdigit():
            self.close()
            raise GraderFault("The process for the student's code did not start.")
        self.pid = int(greeting)  # On Windows, not the pid of the launcher that was started.
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: str, answer: Callable[[str], str]) -> str:
        self.swelling = False
        line = self._send(request)
        while line.startswith('{"ask":'):
            line = self._send(answer(line))
        return line

    def _send(self, line: str) -> str:
        self.turn += 1
        try:
            self.requests.write(line.encode() + b"\n")
            self.requests.flush()
            reply = self.replies.readline(LINE_BYTES)
        except OSError:
            reply = b""
        self.turn += 1
        if not reply.endswith(b"\n"):
            raise Lost(self.cause)
        return reply.decode(errors="replace")

    def close(self) -> None:
        self.closed.set()
        self.end()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()

    def _watch(self) -> None:
        """Kill the process once a single turn of its takes too much, or its time is up."""
        deadline = time.monotonic() + limits.WALL_SECONDS
        turn, readings, least = -1, list[float](), 0
        while not self.closed.wait(POLL_SECONDS):
            memory = 0
            if turn == self.turn and turn % 2:
                cpu, memory = _usage(self.pid)
                least = least if readings else memory
                self.swelling |= memory - least > SWELLING_BYTES
                readings.append(cpu)
            else:
                turn, readings = self.turn, []
            recent = readings[-IDLE_POLLS:]
            causes = {
                "memory": memory > limits.MEMORY_BYTES + OVERHEAD_BYTES,
                "time": readings and readings[-1] - readings[0] > limits.KILL_SECONDS,
                "idle": len(recent) == IDLE_POLLS and recent[-1] - recent[0] < 0.1,
                "slow": time.monotonic() > deadline,
            }
            if cause := next((cause for cause in causes if causes[cause]), None):
                self.cause = "memory" if self.swelling else cause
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
