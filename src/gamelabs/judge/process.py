"""Talking to a student's process, and ending it when it will not stop by itself."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.judge.connection import Lost

POLL_SECONDS = 0.05
LINE_BYTES = 40_000_000
OVERHEAD_BYTES = 100_000_000  # Python itself, and its stack.


class Process:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], end: Callable[[], None]) -> None:
        self.requests, self.replies, self.end = requests, replies, end
        self.turn = 0  # Odd while it is the student's turn to speak.
        self.cause = "crash"
        self.closed = threading.Event()
        greeting = replies.readline()
        if not greeting.strip().isdigit():
            self.close()
            raise GraderFault("The process for the student's code did not start.")
        self.pid = int(greeting)  # On Windows, not the pid of the launcher that was started.
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: str, answer: Callable[[str], str]) -> str:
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
        deadline = time.monotonic() + limits.WALL_SECONDS
        turn = -1
        while not self.closed.wait(POLL_SECONDS):
            late = time.monotonic() > deadline
            if late or (turn == self.turn and turn % 2):
                self._watch_turn(turn, deadline)
            turn = self.turn

    def _watch_turn(self, turn: int, deadline: float) -> None:
        import psutil  # Most runs never get here, so they need not pay for the import.

        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            first = last = sum(process.cpu_times()[:2])
            idle = 0.0
            while True:
                cpu = sum(process.cpu_times()[:2])
                idle, last = (0.0, cpu) if cpu - last > 0.1 else (idle + POLL_SECONDS, last)
                causes = {
                    "memory": process.memory_info().rss > limits.MEMORY_BYTES + OVERHEAD_BYTES,
                    "time": cpu - first > limits.KILL_SECONDS,
                    "idle": idle > limits.IDLE_SECONDS,
                    "slow": time.monotonic() > deadline,
                }
                if cause := next((cause for cause in causes if causes[cause]), None):
                    self.cause = cause
                    for doomed in (*process.children(recursive=True), process):
                        doomed.kill()
                    return
                if self.closed.wait(POLL_SECONDS) or self.turn != turn:
                    return
