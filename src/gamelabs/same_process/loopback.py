"""The `lab` fixture's way to student code, when both are in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gamelabs.lab_spec import ProcessSetup
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.lazy_import import resolve
from gamelabs.remote.proxies import NamedProxy
from gamelabs.runtime.codec import StudentCodec
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.sandbox.connection import Answerer
from gamelabs.sandbox.folder import ScratchFolder
from gamelabs.wire import messages
from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import Message, Question, Request, Wire


class SharingCodec(Codec):
    """Passes all but plain data as itself. The two sides have one list of `shared` objects."""

    shared: list[Any]

    def describe(self, value: Any, depth: int = 0, live: bool = False) -> Wire:
        self.shared.append(value)
        return {"$": "object", "n": len(self.shared) - 1}

    describe_oversize = describe

    def represent(self, wire: Wire) -> Any:
        return self.shared[wire["n"]]


class SuiteSide(SharingCodec, GraderCodec):
    def describe(self, value: Any, depth: int = 0, live: bool = False) -> Wire:
        value = value.function if type(value) is NamedProxy else resolve(value)
        return super().describe(value)


class StudentSide(SharingCodec, StudentCodec):
    pass


class Loopback:
    """A launcher and a connection in one, which lead to the dispatcher of this very process."""

    memory_growing = False

    def __init__(self, dispatcher: Dispatcher, home: Path) -> None:
        self.dispatcher, self.folder = dispatcher, ScratchFolder(home)
        self.unenforced: list[str] = []
        self.codec, self._student_codec = SuiteSide(), StudentSide(dispatcher.use)
        self.codec.shared = self._student_codec.shared = []
        self.printed = ""  # By code that the test has called directly.

    def with_setup(self, setup: ProcessSetup) -> "Loopback":
        return self

    def connect(self) -> "Loopback":
        return self

    def close(self) -> None:
        pass

    def exchange(self, request: Request, answer: Answerer) -> Message:
        dispatcher = self.dispatcher
        if not dispatcher.waiting:
            self.take_printed()
        try:
            with self.answering(answer):
                return messages.read(dispatcher.handle(messages.read(messages.write(request))))
        finally:
            if not dispatcher.waiting:  # The test goes on, and is timed as before.
                dispatcher.screen.echo = None
                dispatcher.timer.start()

    def take_printed(self) -> None:
        self.printed += "".join(text for text, *_ in self.dispatcher.screen.take())

    @contextmanager
    def answering(self, answer: Answerer) -> Iterator[None]:
        """Have student code's questions answered here, and not by the grader."""
        dispatcher = self.dispatcher

        def tell(line: str) -> str:
            question = messages.read(line)
            assert isinstance(question, Question)
            with self._streams_of_the_test():
                return messages.write(answer(question))

        usual = dispatcher.tell, dispatcher.codec
        dispatcher.tell, dispatcher.codec = tell, self._student_codec
        try:
            yield
        finally:
            dispatcher.tell, dispatcher.codec = usual

    @contextmanager
    def _streams_of_the_test(self) -> Iterator[None]:
        """Take away the console of a call that `lab` has made. The first console is the test's."""
        inner = self.dispatcher.consoles[1:][-1:]
        for console in inner:
            console.swap()
        try:
            yield
        finally:
            for console in inner:
                console.swap()
