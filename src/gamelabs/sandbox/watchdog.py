"""Gathering evidence, from outside, that a student's process will not stop by itself.

No clock is read here. Only CPU time that the process has used counts against it, and polls that
have found it asleep. A process that is paused, or is waiting for a core, gives neither.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gamelabs import limits
from gamelabs.limits import Limits
from gamelabs.wire.messages import ErrorKind

POLL_SECONDS = 0.05
MOST_CPU_SECONDS = 0.25  # From one poll to the next. A virtual machine may count its pause as CPU.
AUDIT_POLLS = 20  # How often the CPU time of a whole request is read.
GROWING_BYTES = 30_000_000
OVERHEAD_BYTES = 100_000_000  # Python itself, and its stack.
THREAD_STATES = sys.platform == "linux"


@dataclass
class Sample:
    cpu: float
    memory: int
    asleep: bool  # It could have run just now, and had nothing to do.


class ProcessSampler:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._before: tuple[float, float] | None = None  # Its CPU time, and the idle time of all.

    def read(self) -> Sample | None:
        import psutil  # Most runs never get here, so they need not pay for the import.

        with suppress(psutil.Error, OSError):
            process = psutil.Process(self.pid)
            cpu = sum(process.cpu_times()[:2])
            if THREAD_STATES:
                asleep = self._threads_sleep()
            else:
                spare = self._left_a_core_idle(cpu, psutil.cpu_times().idle)
                asleep = spare and process.status() != psutil.STATUS_STOPPED
            return Sample(cpu, process.memory_info().rss, asleep)
        return None

    def _threads_sleep(self) -> bool:
        records = [path.read_bytes() for path in Path(f"/proc/{self.pid}/task").glob("*/stat")]
        return {record.rpartition(b")")[2].split()[0] for record in records} == {b"S"}

    def _left_a_core_idle(self, cpu: float, idle: float) -> bool:
        """Whether the process used next to no CPU since the last poll, while a core was idle.

        Only Linux tells a thread that sleeps from one that waits for a core.
        """
        (cpu_before, idle_before), self._before = self._before or (cpu, idle), (cpu, idle)
        return cpu - cpu_before < POLL_SECONDS / 10 and idle - idle_before > POLL_SECONDS / 2


class Watchdog:
    """Adds up the polls of a process, and says which limit it has passed.

    A turn lasts from a message of the grader's to the next message of the process.
    """

    def __init__(self) -> None:
        self.memory_growing = False
        self.limits = Limits()
        self.package_bytes = 0  # What the process held before any student code ran.
        self._all_asleep = 0
        self.new_request()
        self.new_turn()

    def new_request(self) -> None:
        self._audited: Sample | None = None
        self._request_polls, self._request_cpu = 0, 0.0

    def new_turn(self) -> None:
        self._last: Sample | None = None
        self._first_memory = self._polls = self._asleep = 0
        self._cpu = 0.0

    def of_turn(self, reading: Sample | None) -> ErrorKind | None:
        """Count a poll, and return the limit that the process has passed, if any."""
        self._polls += 1
        if reading is None:
            return None
        last, self._last = self._last, reading
        if last is None:
            self._first_memory = reading.memory
        else:
            self._cpu += min(reading.cpu - last.cpu, MOST_CPU_SECONDS)
            # Once is not enough: it also sleeps when it has spoken, until the grader gets a core.
            asleep = last.asleep and reading.asleep
            self._asleep += asleep
            self._all_asleep += asleep
        self.memory_growing |= reading.memory - self._first_memory > GROWING_BYTES
        passed: dict[ErrorKind, bool] = {
            "memory": reading.memory - self.package_bytes > limits.MEMORY_BYTES + OVERHEAD_BYTES,
            "time": self._cpu > self.limits.kill_seconds,
            "idle": self._asleep * POLL_SECONDS >= self.limits.idle_seconds,
            "slow": self._all_asleep * POLL_SECONDS >= self.limits.total_idle_seconds,
        }
        cause = next((cause for cause in passed if passed[cause]), None)
        return "memory" if cause and self.memory_growing else cause

    def of_request(self, read: Callable[[], Sample | None]) -> ErrorKind | None:
        """Count a poll, and return "slow" if the whole request has used too much CPU time.

        A request may consist of short turns that follow one another without end.
        """
        self._request_polls += 1
        if self._request_polls % AUDIT_POLLS == 0 and (reading := read()):
            used, self._audited = reading.cpu - (self._audited or reading).cpu, reading
            self._request_cpu += min(used, AUDIT_POLLS * MOST_CPU_SECONDS)
        return "slow" if self._request_cpu > self.limits.check_seconds else None

    @property
    def stalled(self) -> bool:
        return self._polls * POLL_SECONDS > self.limits.stall_seconds
