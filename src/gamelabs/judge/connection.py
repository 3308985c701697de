"""What the judge needs from wherever student code runs."""

from collections.abc import Callable
from typing import Protocol


class Lost(Exception):
    """The student's process is gone. Its one argument is the kind of problem that ended it."""


class Connection(Protocol):
    swelling: bool  # Memory kept growing during the last exchange.

    def exchange(self, request: str, answer: Callable[[str], str]) -> str:
        """Send a request, `answer` each question on the way, and return the reply."""

    def close(self) -> None: ...


class Launcher(Protocol):
    unenforced: list[str]  # The promises of confinement that do not hold here.

    def connect(self) -> Connection: ...
