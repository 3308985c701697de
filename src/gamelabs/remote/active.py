"""The test that is running. Proxies and imported names have no other way to find it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, Protocol

from gamelabs.errors import GraderFault


class ActiveTest(Protocol):
    """What proxies need of a `Caller`."""

    @property
    def resolved(self) -> dict[int, tuple[Any, Any]]:
        """Each `Deferred` that has been resolved, with its value, by the id of the `Deferred`."""

    @property
    def is_decoding(self) -> bool:
        """Whether a message is half read, so that nothing may be asked of the other side."""

    def operate(
        self,
        operation: str,
        target: Any,
        *args: Any,
        keywords: Mapping[str, Any] | None = None,
        logged: bool = True,
    ) -> Any:
        """Do one of `OPERATIONS` on a student's object, or with None, on the file."""

    def refuse(self, what: str) -> Exception:
        """Return the error for a test that uses something which cannot cross."""

    def own_module(self, name: str) -> Any:
        """Return one of the lab's further modules, as the student has written it."""

    def knows(self, proxy: Any) -> bool:
        """Whether a proxy's object is still there."""

    def known_hash(self, proxy: Any) -> int | None:
        """Return the hash that came with a proxy, if one did."""

    def is_suite(self, frame: FrameType) -> bool:
        """Whether a frame runs the suite's own code, rather than a library's."""

    def is_class_of_the_lab(self, proxy_class: type) -> bool:
        """Whether a class, or a base of it, is in the stub or has been named by a test."""

    def is_shared(self, path: Path) -> bool:
        """Whether a path is in the folder that the test shares with student code."""

    def seed_student_code(self, state: Sequence[Any]) -> None:
        """Give student code this state of `random`, with the next request."""


_current: ActiveTest | None = None


def current() -> ActiveTest | None:
    return _current


def test() -> ActiveTest:
    """Return the test that is running. Raises `GraderFault` if there is none."""
    if _current is None:
        raise GraderFault(
            "The suite needs a value from the student's file, but that file is loaded only when a "
            "test runs. Move this code into a test or a fixture."
        )
    return _current


@contextmanager
def running(test: ActiveTest | None) -> Iterator[None]:
    global _current
    outer, _current = _current, test
    try:
        yield
    finally:
        _current = outer
