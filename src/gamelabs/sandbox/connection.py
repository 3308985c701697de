"""What the judge needs from wherever student code runs."""

from collections.abc import Callable
from typing import Protocol

from gamelabs.errors import GraderFault
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.wire.messages import Answer, Message, Problem, ProblemKind, Question, Request

Answerer = Callable[[Question], Answer]


class Lost(Exception):
    """The student's process is gone, or can no longer be believed."""

    def __init__(self, kind: ProblemKind) -> None:
        self.problem = Problem(kind, lost=True)


class Disturbed(GraderFault):
    """The machine ended the student's process, which says nothing about the student's code."""


class Connection(Protocol):
    folder: ScratchFolder  # It is removed on closing.

    @property
    def hoarding(self) -> bool:
        """Whether memory kept growing during the last exchange."""

    def exchange(self, request: Request, answer: Answerer) -> Message:
        """Send a request, `answer` each question on the way, and return what comes next.

        Raises `Lost` or `Disturbed` if the process ends, and again at every later exchange.
        """

    def close(self) -> None: ...


class Launcher(Protocol):
    @property
    def unenforced(self) -> list[str]:
        """The promises of confinement that do not hold here."""

    def connect(self) -> Connection: ...
