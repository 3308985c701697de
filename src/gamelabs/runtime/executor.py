"""Running a piece of student code, and letting it call the suite's functions."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from opcode import opname
from sys import setrecursionlimit  # Student code gets one that does nothing.
from types import FrameType
from typing import Any

from gamelabs import limits
from gamelabs.runtime.codec import ChildCodec
from gamelabs.runtime.console import Screen
from gamelabs.runtime.importer import PACKAGE
from gamelabs.runtime.post_mortem import Remains
from gamelabs.runtime.step_budget import EXCHANGE, Meter
from gamelabs.runtime.timer import Alarm, Stop, clock
from gamelabs.wire import messages
from gamelabs.wire.codec import TooBig
from gamelabs.wire.messages import (
    Answer,
    Message,
    News,
    ObjectUse,
    Problem,
    Reached,
    StandInCall,
    Traced,
)
from gamelabs.wire.plain import snapshot

FLOOD_BYTES = 100_000  # A call that overruns after printing this much was printing endlessly.
MOST_REFUND_SECONDS = 0.001  # Any more is student code that the callback has called in turn.
SPARE_FRAMES = 500


class Runtime:
    """`tell` sends the judge a line in mid-request, and returns the line that comes back."""

    def __init__(self, tell: Callable[[str], str]) -> None:
        self.tell = tell
        self.alarm = Alarm()
        self.screen = Screen(self.alarm)
        self.codec = ChildCodec(self.use)
        self.waiting = 0  # Questions without an answer yet. A request meanwhile is part of a call.
        self.scripts: dict[str, Iterator[Any]] = {}  # Answers of stand-ins that were sent ahead.
        self.known: dict[str, Answer] = {}  # Answers that the judge says will not change.
        self.refused: tuple[Any, str] = None, ""  # The latest error of a stand-in, with its words.
        self.breakpoints: set[int] = set()
        self.overran: dict[tuple[str, int], Problem] = {}  # Statements of the student's modules.
        self.meter: Meter | None = None
        self.remains = Remains()
        self.reserve = bytes(4_000_000)  # Freed to make room for reporting a MemoryError.

    def handle(self, request: Message) -> str:
        raise NotImplementedError

    def run(self, action: Callable[..., Any], *args: Any) -> tuple[Any, Problem | None]:
        """Return the action's value, or else a description of what went wrong."""
        try:
            return self._timed(action, *args), None
        except BaseException as error:
            problem = self._describe(error)
            problem.refusal = self.refused[1] if error is self.refused[0] else ""
            return None, problem

    def _timed(self, action: Callable[..., Any], *args: Any) -> Any:
        try:
            if not self.waiting:
                self.alarm.start()
            self.alarm.interruptible = True
            value = action(*args)
        finally:
            self.alarm.interruptible = False
        if self.alarm.reason:
            raise Stop
        return value

    def _describe(self, error: BaseException) -> Problem:
        kind = self.alarm.reason or "error"
        if issubclass(type(error), MemoryError):
            self.reserve, kind = b"", "memory"
        elif type(error) is TooBig:
            kind = "huge"
        running, link = [], sys.exc_info()[2]
        while link:
            if link.tb_frame.f_code.co_filename == self.alarm.filename:
                running.append((link.tb_lineno or 0, link.tb_frame))
            link = link.tb_next
        if len(running) > 1 and not _has_begun(running[-1][1]):
            running.pop()  # The alarm looked in as it was called. Its `def` line is not to blame.
        frames = [(line, frame.f_code.co_name) for line, frame in running]
        if kind == "time":
            frames = frames[: len(self.alarm.stuck_frames) or None]
            kind = "output" if len(self.screen.data) > FLOOD_BYTES else kind
        if kind != "error":
            self.screen.trim_echo()
        types, text = ["Exception"], "(its message cannot be shown)"
        with suppress(BaseException):  # Showing an exception runs student code too.
            types = self._timed(lambda: [f"{t.__name__:.100}" for t in type(error).__mro__])
            text = self._timed(lambda: str.__str__(str(error))[:1000])
        distinct = [*dict.fromkeys(reversed(frames))][:50]
        problem = Problem(kind, types, text.replace(f"{PACKAGE}.", ""), distinct[::-1])
        if kind == "error" and running and not self.meter:
            with suppress(Exception):
                self.remains.keep(problem, running)
        return problem

    def news(self) -> News | None:
        news = self.codec.news()
        if any(echo := self.screen.take_echo()):
            news = news or News([], [])
            news.stdout, news.stderr = echo
        return news

    def announce(self, line: int) -> None:
        self.tell(messages.write(Reached(line)))

    def report(self, steps: Traced) -> None:
        was_interruptible, self.alarm.interruptible = self.alarm.interruptible, False
        self.tell(messages.write(steps))
        self.alarm.interruptible = was_interruptible

    def read_line(self) -> str | None:
        line = self.ask("input", [self.screen.prompt()], True)
        return None if line is ... else str(line)

    def ask(self, name: str, args: list[Any], fits: bool) -> Any:
        """Call the suite's stand-in for `name`."""
        if self.alarm.reason:
            raise Stop
        self.screen.mark(name)
        for scripted in self.scripts.get(name, ()) if fits or not args else ():
            return snapshot(scripted)
        question = messages.write(StandInCall(name, [*map(self.codec.encode, args)], fits))
        if (answer := self.known.get(question)) is None:
            answer = self._exchange(question)
            self.alarm.seconds_elsewhere += limits.STAND_IN_SECONDS
        if answer.constant:
            self.known[question] = answer
        return snapshot(self._obey(answer))

    def use(self, number: int, method: str, args: Any, keywords: dict[str, Any]) -> Any:
        """Call a method of one of the suite's objects."""
        if self.alarm.reason:
            raise Stop
        encode, started = self.codec.encode, clock()
        wire = [encode(arg, live=True) for arg in args]
        named = {name: encode(arg, live=True) for name, arg in keywords.items()}
        try:
            question = ObjectUse(number, method, wire, named, self.news())
        except TooBig:
            self.alarm.stop("huge")
        answer = self._exchange(messages.write(question))
        # A right program may call a key function very often, and the exchange is not its doing.
        refund = min(clock() - started, MOST_REFUND_SECONDS)
        self.alarm.seconds_elsewhere += limits.CALLBACK_SECONDS - refund
        return self._obey(answer)

    def _obey(self, answer: Answer) -> Any:
        if answer.stop:
            self.alarm.stop(answer.stop)
        value = self.codec.decode(answer.value)
        self.codec.hear(answer.news)
        if answer.refusal:
            self.refused = value, answer.refusal
        if answer.raises:
            raise value
        if answer.progress:
            self.alarm.start()
            self.screen.trim()
        return value

    def _exchange(self, question: str) -> Answer:
        if self.meter:
            self.meter.step(EXCHANGE)
        # Neither the alarm nor the end of the stack may cut an exchange in two.
        limit = sys.getrecursionlimit()
        setrecursionlimit(limit + SPARE_FRAMES)
        self.alarm.interruptible = False
        self.waiting += 1
        while not isinstance(message := messages.read(self.tell(question)), Answer):
            question = self.handle(message)
        self.waiting -= 1
        self.alarm.interruptible = True
        setrecursionlimit(limit)
        return message


def _has_begun(frame: FrameType) -> bool:
    """From Python 3.11 on, a function's first instruction is `RESUME 0`."""
    code, at = frame.f_code.co_code, frame.f_lasti
    return (opname[code[at]], code[at + 1]) != ("RESUME", 0)
