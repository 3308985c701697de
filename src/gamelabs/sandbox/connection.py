"""What the grader needs from wherever student code runs."""

from collections.abc import Callable
from typing import Protocol

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import ProcessSetup
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.wire.messages import Answer, ErrorKind, Message, Question, Request, RunError

Answerer = Callable[[Question], Answer]


class StudentCrash(Exception):
    """The student's process has ended, or has sent something that cannot be trusted."""

    def __init__(self, kind: ErrorKind) -> None:
        self.problem = RunError(kind, lost=True)


class InfrastructureError(GraderFault):
    """The machine ended the student's process, which says nothing about the student's code."""


class Connection(Protocol):
    folder: ScratchFolder  # It is removed on closing.

    @property
    def memory_growing(self) -> bool:
        """Whether memory kept growing during the last exchange."""

    def exchange(self, request: Request, answer: Answerer) -> Message:
        """Send a request, `answer` each question on the way, and return what comes next.

        Raises `StudentCrash` or `InfrastructureError` if the process ends, and again
        at every later exchange.
        """

    def close(self) -> None: ...


class Launcher(Protocol):
    @property
    def unenforced(self) -> list[str]:
        """The promises of confinement that do not hold here."""

    def connect(self) -> Connection: ...

    def with_setup(self, setup: ProcessSetup) -> "Launcher":
        """Return a launcher whose processes have these packages. It is closed with this one."""
