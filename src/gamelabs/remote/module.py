"""One student's file as a suite's tests find it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from gamelabs.lab_spec import LabSpec
from gamelabs.program.program import Program
from gamelabs.program.source import Source
from gamelabs.remote.call import Call
from gamelabs.remote.call_log import CallLog
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.patches import LibraryPatches
from gamelabs.remote.stand_in_log import StandInLog
from gamelabs.sandbox.student_process import StudentProcess
from gamelabs.wire.messages import CallContext


@dataclass
class RemoteModule:
    """What the tests of one student's file have in common."""

    spec: LabSpec
    work: Program
    submission: StudentProcess
    objects: GraderCodec
    library: LibraryPatches = field(default_factory=LibraryPatches)
    replaced: StandInLog = field(default_factory=StandInLog)
    endless: set[str] = field(default_factory=set)  # Functions whose generators have proved so.
    stand_ins: dict[str, Any] = field(default_factory=dict)  # From the latest import, by name.
    context: CallContext | None = None  # The last that was sent.
    script: bool = False  # A test has run the file as a script.
    doubts: dict[str, None] = field(default_factory=dict)  # For the record, each once.
    # The rest lasts only as long as the student's objects do.
    call_log: CallLog = field(default_factory=CallLog)
    resolved: dict[int, tuple[Any, Any]] = field(default_factory=dict)  # See `imports.resolve`.
    raised: deque[tuple[BaseException, Call]] = field(default_factory=lambda: deque(maxlen=50))

    @property
    def source(self) -> Source:
        return self.work.source

    def renew(self) -> None:
        self.objects.renew()
        self.call_log, self.resolved = CallLog(), {}
        self.raised.clear()
