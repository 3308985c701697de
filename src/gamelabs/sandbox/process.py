"""Talking to a student's process, and finding out whether its code or the machine ended it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import BARE, ProcessSetup
from gamelabs.runtime.exit_status import is_own_ending
from gamelabs.sandbox.connection import Answerer, InfrastructureError, StudentCrash
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.sandbox.killing import kill
from gamelabs.sandbox.watchdog import POLL_SECONDS, ProcessSampler, Watchdog
from gamelabs.wire import messages
from gamelabs.wire.messages import (
    HEARTBEAT,
    Answer,
    BadMessage,
    ErrorKind,
    Hello,
    Load,
    Message,
    Question,
    Request,
)

LINE_BYTES = 40_000_000
DYING_SECONDS = 0.002  # How often a process that has hung up is asked for its status.


class PipeConnection:
    """A connection to a student's process over two pipes, with a thread that enforces limits.

    `end` removes the process. `status` gives its `returncode`, or None while it lives.
    """

    def __init__(
        self,
        requests: IO[bytes],
        replies: IO[bytes],
        end: Callable[[], None],
        status: Callable[[], int | None],
        setup: ProcessSetup = BARE,
    ) -> None:
        self.requests, self.replies, self.end, self.status = requests, replies, end, status
        self.turn = 0  # Odd while it is the student's turn to speak.
        self.request: Request | None = None  # The outermost one that is under way.
        self.cause: ErrorKind | None = None  # What the student's code did to end the process,
        self.machine_error = ""  # or else what the machine did.
        self.watchdog = Watchdog()
        self.closed = threading.Event()
        hello, line = None, self._hear()
        with suppress(BadMessage):
            hello = messages.read(line)
        if not isinstance(hello, Hello):
            self.close()
            if self.machine_error:
                raise InfrastructureError(self.machine_error)
            raise GraderFault(f"The process for the student's code did not start. {line}".strip())
        self.pid, self.folder = hello.pid, ScratchFolder(Path(hello.folder))
        if setup.packages and (reading := ProcessSampler(self.pid).read()):
            self.watchdog.package_bytes = reading.memory
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def memory_growing(self) -> bool:
        return self.watchdog.memory_growing

    def exchange(self, request: Request, answer: Answerer) -> Message:
        self.watchdog.memory_growing = False
        if isinstance(request, Load):
            self.watchdog.limits = request.limits
        outer, self.request = self.request, self.request or request
        try:
            message = self._send(request)
            while isinstance(message, Question):
                message = self._send(answer(message))
            return message
        finally:
            self.request = outer

    def _send(self, message: Request | Answer) -> Message:
        if not self.closed.is_set():  # It may be, by a request that was made while answering.
            line = messages.write(message).encode() + b"\n"
            try:
                self.folder.hand_over()
                reply = self._turn(line)
                while reply == HEARTBEAT:
                    reply = self._turn(b"")
                if not (self.cause or self.machine_error):
                    self.folder.sweep()
                    return messages.read(reply)
            except (OSError, BadMessage):
                pass
        raise (
            InfrastructureError(self.machine_error)
            if self.machine_error
            else StudentCrash(self.cause or "crash")
        )

    def _turn(self, line: bytes) -> str:
        self.turn += 1
        try:
            self.requests.write(line)
            self.requests.flush()
            return self._hear()
        except (OSError, ValueError):  # It has hung up, now or before.
            self._learn_ending()
            return ""
        finally:
            self.turn += 1

    def _hear(self) -> str:
        line = self.replies.readline(LINE_BYTES)
        if line[-1:] != b"\n" and len(line) < LINE_BYTES:
            self._learn_ending()
        return line.decode(errors="replace")

    def _learn_ending(self) -> None:
        """Wait for a process that has hung up. To kill it now would hide how it is ending."""
        with suppress(OSError):
            self.requests.close()
        while not (self.cause or self.machine_error):
            if (status := self.status()) is None:
                self.closed.wait(DYING_SECONDS)
            elif is_own_ending(status):
                self._blame("crash")
            else:
                how = f"signal {-status}" if status < 0 else f"status {status}"
                self._excuse(f"was ended from outside, with {how}")

    def _blame(self, cause: ErrorKind) -> None:
        if not self.machine_error:
            self.cause = self.cause or cause

    def _excuse(self, what: str) -> None:
        if not self.cause:
            self.machine_error = self.machine_error or f"The process for the student's code {what}."

    def close(self) -> None:
        self.closed.set()
        self.end()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()

    def _watch(self) -> None:
        """Kill the process once a turn or a request passes a limit, or the process stalls."""
        sampler, watchdog, turn, request = ProcessSampler(self.pid), self.watchdog, -1, self.request
        while not self.closed.wait(POLL_SECONDS):
            cause = None
            if request is None or request is not self.request:
                request = self.request
                watchdog.new_request()
            if turn == self.turn and turn % 2:
                reading = sampler.read()
                cause = watchdog.of_turn(reading) if turn == self.turn else None
            else:
                turn = self.turn
                watchdog.new_turn()
            if cause := cause or watchdog.of_request(sampler.read):
                self._blame(cause)
            elif watchdog.stalled:
                self._excuse("was paused, or got next to no CPU time, for too long")
            if self.cause or self.machine_error:
                kill(self.pid)
                return
