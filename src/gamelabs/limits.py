"""What student code may use. `docs/reference.md` states the same limits.

Sizes are the same in every lab. Times and counts belong to a lab, and are passed as `Limits`.
"""

from dataclasses import dataclass

FILE_BYTES = 1_000_000
MEMORY_BYTES = 256_000_000
OUTPUT_BYTES = 10_000_000  # For one call.
VALUE_UNITS = 1_000_000  # Items and characters in one value that is copied.
VALUE_DEPTH = 100
NESTED_CALLS = 200  # Student code calls the suite's function, which calls student code, and so on.
FRAMES = 20_000
STACK_BYTES = 64 * 2**20  # Enough for that many frames on Python 3.10, where each uses C stack.

IMPORT_SECONDS = 60.0  # In one load and its calls, for importing parts of a lab's packages.

TRACE_STEPS = 5_000  # Recorded of one call, for `gamelabs trace` and the workbench.

LEAST_CALL_SECONDS, MOST_CALL_SECONDS = 0.1, 60.0  # What a course may choose between.


@dataclass(frozen=True)
class Limits:
    call_seconds: float = 1.0  # CPU time for one call or one top-level statement.
    sample_seconds: float = 10.0  # CPU time for repeated calls, once there are `enough` of them.
    check_seconds: float = 300.0  # CPU time for all the calls of one check.
    operations: int = 60_000  # On student code in one test, such as a walk round a circular list.
    drawn_items: int = 20_000  # From one generator, in one test.
    repeat_drawn_items: int = 1_000  # The same, once the generator has proved endless.

    # The watchdog enforces these from outside, on code that cannot be interrupted.
    silent_seconds: float = 1.6  # CPU time without a reply, for each second of a call.
    idle_seconds: float = 5.0  # Time for which the process is seen asleep, without a reply.
    total_idle_seconds: float = 180.0  # The same, added up over the life of the process.
    stall_seconds: float = 300.0  # Silence that no limit explains, and so is the machine's fault.

    # The work of the edit search in one lab, in steps of about one pass of a short loop.
    search_steps: int = 750_000
    line_search_steps: int = 8000  # For each line of code, where only the line is sought.

    @property
    def repeat_seconds(self) -> float:
        """The CPU time for a call inside a function that has already overrun once."""
        return 0.1 * max(1, self.call_seconds)

    @property
    def test_seconds(self) -> float:
        """The CPU time for one test that runs in the student's process. It may wait as long."""
        return 10 * max(1, self.call_seconds)

    @property
    def kill_seconds(self) -> float:
        """The CPU time without a reply after which the student's process is killed."""
        return self.silent_seconds * max(1, self.call_seconds)
