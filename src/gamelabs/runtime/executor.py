"""Running a piece of student code, and letting it call the suite's functions."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from opcode import opname
from sys import setrecursionlimit  # Student code gets one that does nothing.
from types import FrameType, TracebackType
from typing import Any

from gamelabs.runtime.codec import StudentCodec
from gamelabs.runtime.console import Screen
from gamelabs.runtime.headless_turtle import HeadlessTurtle
from gamelabs.runtime.post_mortem import RecentErrors
from gamelabs.runtime.predictions import Predictor
from gamelabs.runtime.step_budget import EXCHANGE, StepBudget
from gamelabs.runtime.timer import CpuTimer, Stop, clock
from gamelabs.wire import messages
from gamelabs.wire.codec import TooBig
from gamelabs.wire.messages import (
    Answer,
    Message,
    ObjectUse,
    RunError,
    SideEffects,
    StandInCall,
    StatementStarting,
    TracedSteps,
)
from gamelabs.wire.plain import deep_copy
from gamelabs.wire.snapshot import STUDENT_PACKAGE

FLOOD_BYTES = 100_000  # A call that overruns after printing this much was printing endlessly.
STAND_IN_SECONDS = 0.0001  # Charged for each call of a stand-in, whose work is done elsewhere.
CALLBACK_SECONDS = 0.00001  # Charged for each use of the suite's objects, in place of the exchange.
MOST_REFUND_SECONDS = 0.001  # Any more is student code that the callback has called in turn.
SPARE_FRAMES = 500


class Executor:
    """Runs student code within its limits, and passes its questions to the grader.

    `tell` sends the grader a line in mid-request, and returns the line that comes back.
    """

    def __init__(self, tell: Callable[[str], str], timer: CpuTimer | None = None) -> None:
        self.tell = tell
        self.timer = timer or CpuTimer()
        self.screen = Screen(self.timer)
        self.codec = StudentCodec(self.use)
        self.waiting = 0  # Questions without an answer yet. A request meanwhile is part of a call.
        self.answers_ahead: dict[str, Iterator[Any]] = {}  # By the name of a stand-in.
        self.known_answers: dict[str, Answer] = {}  # Answers that the grader says will not change.
        self.predictor: Predictor | None = None
        self.refused: tuple[Any, str] = None, ""  # The latest error of a stand-in, with its words.
        self.overran: dict[tuple[str, int], RunError] = {}  # Statements of the student's modules.
        self.budget: StepBudget | None = None
        self.errors = RecentErrors()
        self.turtle = HeadlessTurtle()
        self._using = threading.RLock()
        self.reserve = bytes(4_000_000)  # Freed to make room for reporting a MemoryError.

    def handle(self, request: Message) -> str:
        raise NotImplementedError

    def run(self, action: Callable[..., Any], *args: Any) -> tuple[Any, RunError | None]:
        """Return the action's value, or else a description of what went wrong."""
        try:
            return self._timed(action, *args), None
        except BaseException as error:
            return None, self.describe(error)

    def _timed(self, action: Callable[..., Any], *args: Any) -> Any:
        try:
            if not self.waiting:
                self.timer.start()
            self.timer.interruptible = True
            value = action(*args)
        finally:
            self.timer.interruptible = False
        if self.timer.reason:
            raise Stop
        return value

    def describe(self, error: BaseException) -> RunError:
        kind = self.timer.reason or "error"
        if issubclass(type(error), MemoryError):
            self.reserve, kind = b"", "memory"
        elif type(error) is TooBig:
            kind = "huge"
        running, elsewhere = [], None
        link = vars(BaseException)["__traceback__"].__get__(error)  # A class may have its own.
        while link:
            if (path := self.timer.path_of(link.tb_frame)) == "":
                running.append((_line_of(link), link.tb_frame))
            if path is not None:
                elsewhere = (path, _line_of(link)) if path else None
            link = link.tb_next
        if len(running) > 1 and not _has_begun(running[-1][1]):
            running.pop()  # The timer fired just as it was called. Its `def` line is not to blame.
        frames = [(line, frame.f_code.co_name) for line, frame in running]
        if kind == "time":
            frames = frames[: len(self.timer.stuck_frames) or None]
            kind = "output" if len(self.screen.data) > FLOOD_BYTES else kind
        if kind != "error":
            self.screen.trim_echo()
        types, text = ["Exception"], "(its message cannot be shown)"
        with suppress(BaseException):  # Showing an exception runs student code too.
            types = self._timed(lambda: [f"{t.__name__:.100}" for t in type(error).__mro__])
            text = self._timed(lambda: str.__str__(str(error))[:1000])
        distinct = [*dict.fromkeys(reversed(frames))][:50]
        problem = RunError(kind, types, text.replace(f"{STUDENT_PACKAGE}.", ""), distinct[::-1])
        problem.refusal = self.refused[1] if error is self.refused[0] else ""
        problem.depth = self.timer.most_frames
        problem.elsewhere = elsewhere if kind == "error" else None  # Where it is stopped is chance.
        if kind == "error" and running and not self.budget:
            with suppress(Exception):
                self.errors.keep(problem, error, running)
        return problem

    def side_effects(self) -> SideEffects | None:
        side_effects = self.codec.side_effects()
        if any(echo := self.screen.take_echo()):
            side_effects = side_effects or SideEffects([], [])
            side_effects.stdout, side_effects.stderr = echo
        return side_effects

    def announce(self, line: int) -> None:
        self.tell(messages.write(StatementStarting(line)))

    def report(self, steps: TracedSteps) -> None:
        was_interruptible, self.timer.interruptible = self.timer.interruptible, False
        self.tell(messages.write(steps))
        self.timer.interruptible = was_interruptible

    def read_line(self) -> str | None:
        line = self.ask("input", [self.screen.prompt()], True)
        return None if line is ... else str(line)

    def ask(self, name: str, args: list[Any], fits: bool) -> Any:
        """Call the suite's stand-in for `name`."""
        if self.timer.reason:
            raise Stop
        self.screen.mark(name)
        for scripted in self.answers_ahead.get(name, ()) if fits or not args else ():
            return deep_copy(scripted)
        call = StandInCall(name, [*map(self.codec.encode, args)], fits)
        if self.predictor and (answer := self.predictor.predict(call, args)):
            return deep_copy(self._obey(answer))
        question = messages.write(call)
        if (answer := self.known_answers.get(question)) is None:
            answer = self._exchange(question)
            self.timer.seconds_elsewhere += STAND_IN_SECONDS
        if answer.constant:
            self.known_answers[question] = answer
        return deep_copy(self._obey(answer))

    def use(self, number: int, method: str, args: Any, keywords: dict[str, Any]) -> Any:
        """Call a method of one of the suite's objects. Threads take turns."""
        with self._using:
            return self._use(number, method, args, keywords)

    def _use(self, number: int, method: str, args: Any, keywords: dict[str, Any]) -> Any:
        if self.timer.reason:
            raise Stop
        encode, started = self.codec.encode, clock()
        wire = [encode(arg, live=True) for arg in args]
        named = {name: encode(arg, live=True) for name, arg in keywords.items()}
        try:
            question = ObjectUse(number, method, wire, named, self.side_effects())
        except TooBig:
            self.timer.stop("huge")
        answer = self._exchange(messages.write(question))
        # A right program may call a key function very often, and the exchange is not its doing.
        refund = min(clock() - started, MOST_REFUND_SECONDS)
        self.timer.seconds_elsewhere += CALLBACK_SECONDS - refund
        return self._obey(answer)

    def _obey(self, answer: Answer) -> Any:
        if answer.stop:
            self.timer.stop(answer.stop)
        value = self.codec.decode(answer.value)
        self.codec.apply(answer.side_effects)
        if answer.refusal:
            self.refused = value, answer.refusal
        if answer.raises:
            raise value
        if answer.progress:
            self.timer.start()
            self.screen.trim()
        return value

    def _exchange(self, question: str) -> Answer:
        if self.predictor and (unchecked := self.predictor.take_unchecked()):
            self._obey(self._exchange(messages.write(unchecked)))
        if self.budget:
            self.budget.step(EXCHANGE)
        # Neither the timer nor the end of the stack may cut an exchange in two.
        limit = sys.getrecursionlimit()
        setrecursionlimit(limit + SPARE_FRAMES)
        self.timer.interruptible = False
        self.waiting += 1
        while not isinstance(message := messages.read(self.tell(question)), Answer):
            question = self.handle(message)
        self.waiting -= 1
        self.timer.interruptible = True
        setrecursionlimit(limit)
        return message


def _has_begun(frame: FrameType) -> bool:
    """Whether a frame is past `RESUME 0`, a function's first instruction from Python 3.11 on."""
    code, at = frame.f_code.co_code, frame.f_lasti
    return (opname[code[at]], code[at + 1]) != ("RESUME", 0)


def _line_of(link: TracebackType) -> int:
    """Return a frame's line. The jump at the end of a loop may have none, and gets the last."""
    if (link.tb_lineno or 0) > 0:  # Python 3.10 gives -1 for no line, and later ones None.
        return link.tb_lineno
    lines = link.tb_frame.f_code.co_lines()
    earlier = (line for start, _, line in lines if line and start <= link.tb_lasti)
    return [0, *earlier][-1]
