"""One student's file as a suite's tests find it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from gamelabs.program.program import Work
from gamelabs.program.source import Source
from gamelabs.remote.call import Call
from gamelabs.remote.call_log import Story
from gamelabs.remote.codec import Objects
from gamelabs.remote.patches import Library
from gamelabs.remote.stand_in_log import Replaced
from gamelabs.sandbox.student_process import Submission
from gamelabs.suite.declaration import Suite
from gamelabs.wire.messages import Scene


@dataclass
class Stage:
    """What the tests of one student's file have in common."""

    suite: Suite
    work: Work
    submission: Submission
    objects: Objects
    library: Library = field(default_factory=Library)
    replaced: Replaced = field(default_factory=Replaced)
    endless: set[str] = field(default_factory=set)  # Functions whose generators have proved so.
    stand_ins: dict[str, Any] = field(default_factory=dict)  # From the latest import, by name.
    scene: Scene | None = None  # The last that was sent.
    script: bool = False  # A test has run the file as a script.
    doubts: dict[str, None] = field(default_factory=dict)  # For the record, each once.
    # The rest lasts only as long as the student's objects do.
    story: Story = field(default_factory=Story)
    resolved: dict[int, tuple[Any, Any]] = field(default_factory=dict)  # See `imports.resolve`.
    raised: deque[tuple[BaseException, Call]] = field(default_factory=lambda: deque(maxlen=50))

    @property
    def source(self) -> Source:
        return self.work.source

    def renew(self) -> None:
        self.objects.renew()
        self.story, self.resolved = Story(), {}
        self.raised.clear()
