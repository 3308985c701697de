"""Running a piece of student code, and letting it call the suite's stand-ins."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from sys import setrecursionlimit  # Student code gets one that does nothing.
from typing import Any

from gamelabs import limits
from gamelabs.student.alarm import Alarm, Stop
from gamelabs.student.codec import Codec, to_json
from gamelabs.student.console import Screen

Message = dict[str, Any]

FLOOD_BYTES = 100_000  # A call that overruns after printing this much was printing endlessly.


class Runtime:
    """`tell` sends the judge a line of JSON in mid-request, and returns the answer."""

    def __init__(self, tell: Callable[[str], str]) -> None:
        self.tell = tell
        self.alarm = Alarm()
        self.screen = Screen(self.alarm)
        self.codec = Codec()
        self.scripts: dict[str, list[Any]] = {}  # Answers of stand-ins that were sent ahead.
        self.known: dict[str, str] = {}  # Answers of stand-ins that the judge says will not change.
        self.reserve = bytes(4_000_000)  # Freed to make room for reporting a MemoryError.

    def run(self, action: Callable[..., Any], *args: Any) -> tuple[Any, Message | None]:
        """Return the action's value, or else a description of what went wrong."""
        try:
            return self._timed(action, *args), None
        except BaseException as error:
            return None, self._describe(error)

    def _timed(self, action: Callable[..., Any], *args: Any) -> Any:
        try:
            self.alarm.start()
            value = action(*args)
        finally:
            self.alarm.interruptible = False
        if self.alarm.reason:
            raise Stop
        return value

    def _describe(self, error: BaseException) -> Message:
        kind = self.alarm.reason or "error"
        if issubclass(type(error), MemoryError):
            self.reserve, kind = b"", "memory"
        frames, link = [], sys.exc_info()[2]
        while link:
            if link.tb_frame.f_code.co_filename == self.alarm.filename:
                frames.append((link.tb_lineno or 0, link.tb_frame.f_code.co_name))
            link = link.tb_next
        if kind == "time":
            frames = frames[: len(self.alarm.steady) or None]
            kind = "output" if len(self.screen.data) > FLOOD_BYTES else kind
        types, text = ["Exception"], "(its message cannot be shown)"
        with suppress(BaseException):  # Showing an exception runs student code too.
            types = self._timed(lambda: [f"{t.__name__:.100}" for t in type(error).__mro__])
            text = self._timed(lambda: str.__str__(str(error))[:1000])
        distinct = [*dict.fromkeys(reversed(frames))][:50]
        return {"kind": kind, "types": types, "text": text, "frames": distinct[::-1]}

    def announce(self, line: int) -> None:
        """Say which top-level statement is next, in case it takes the process down."""
        self.tell(to_json({"ask": None, "line": line}))

    def read_line(self) -> str:
        return str(self.ask("input", [self.screen.prompt()], True))

    def ask(self, name: str, args: list[Any], fits: bool) -> Any:
        """Call the suite's stand-in for `name`."""
        alarm = self.alarm
        if alarm.reason:
            raise Stop
        self.screen.mark(name)
        if self.scripts.get(name) and (fits or not args):
            return self.scripts[name].pop(0)
        question = to_json({"ask": name, "args": [*map(self.codec.encode, args)], "fits": fits})
        answer = self.codec.decode(self.known.get(question) or self._exchange(question))
        if "stop" in answer:
            alarm.stop(answer["stop"])
        if "error" in answer:
            raise getattr(builtins, answer["error"])(answer["text"])
        if answer["progress"]:
            alarm.start()
            self.screen.trim()
        return answer["value"]

    def _exchange(self, question: str) -> str:
        # Neither the alarm nor the end of the stack may cut an exchange in two.
        limit = sys.getrecursionlimit()
        setrecursionlimit(limit + 500)
        self.alarm.interruptible = False
        answer = self.tell(question)
        self.alarm.interruptible = True
        setrecursionlimit(limit)
        self.alarm.fees += limits.STAND_IN_SECONDS
        if answer.startswith('{"constant":true'):
            self.known[question] = answer
        return answer
