"""One student's file as a suite's tests find it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from gamelabs.analysis.work import Work
from gamelabs.sandbox.protocol import Scene
from gamelabs.sandbox.submission import Submission
from gamelabs.source import Source
from gamelabs.suite.call import Call
from gamelabs.suite.declaration import Suite
from gamelabs.suite.objects import Objects
from gamelabs.suite.replaced import Replaced
from gamelabs.suite.scene import Library
from gamelabs.suite.story import Story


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
