"""The screen of a program that a student runs. The page shows its start and its end."""

from collections.abc import Callable
from typing import Any

from gamelabs.runtime.console import Screen
from gamelabs.runtime.timer import CpuTimer
from gamelabs.text import TERMINAL_CODES, printable

SendToPage = Callable[[str], None]

HEAD_BYTES = 100_000  # Sent as they are printed.
TAIL_BYTES = 20_000  # Sent once the program has ended, or waits.
MOST_LINES = 1_000_000
MOST_BYTES = 100_000_000


class Terminal(Screen):
    def __init__(self, timer: CpuTimer, report: SendToPage) -> None:
        super().__init__(timer)
        self.report = report
        self.size = self.lines = 0
        self.tail = bytearray()
        self.left_out = 0  # Lines between the head and the tail.

    def write(self, data: Any, error: bool = False) -> int:
        if self.timer.reason or self.lines > MOST_LINES or self.size > MOST_BYTES:
            self.timer.stop("output")
        if self.copy is not None:
            self.copy += data
        self.show(bytes(data))
        return len(data)

    def show(self, data: bytes) -> None:
        """Add text to the screen. Unlike `write`, this keeps it out of any trace."""
        if self.size < HEAD_BYTES and len(data) < HEAD_BYTES:
            self._send(data)
        else:
            self.tail += data
            if len(self.tail) > 2 * TAIL_BYTES:
                self._cut_tail()
        self.size += len(data)
        self.lines += data.count(b"\n")

    def finish(self) -> None:
        gap = f"\n[... {self.left_out:,} lines are left out here ...]\n" * bool(self.left_out)
        if self.tail:
            self._send(gap.encode() + self.tail)

    def _cut_tail(self) -> None:
        end = self.tail.find(b"\n", -TAIL_BYTES, -TAIL_BYTES // 2) + 1 or -TAIL_BYTES
        self.left_out += self.tail.count(b"\n", 0, end) or 1
        del self.tail[:end]

    def _send(self, data: bytes) -> None:
        text = TERMINAL_CODES.sub("", data.decode(errors="replace"))
        self.report(printable(text.replace("\r", "")))
