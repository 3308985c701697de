"""Answering student code, when it calls a stand-in or a function that the test passed to it."""

import builtins
import inspect
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gamelabs import limits
from gamelabs.errors import GraderFault
from gamelabs.remote.call import Failure
from gamelabs.remote.codec import is_withheld, offered_methods
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.patches import Streams
from gamelabs.remote.stand_in_log import refusal
from gamelabs.remote.trace_target import TraceTarget
from gamelabs.results import Mistake
from gamelabs.sandbox.connection import StudentCrash
from gamelabs.wire.messages import (
    Answer,
    ObjectUse,
    PackedFunction,
    Predictions,
    Question,
    StandInCall,
    StatementStarting,
    TracedSteps,
)

ASKED_FOR_MORE = "asked for more input after that."
KEEPS_ASKING = Mistake(
    "keeps asking",
    "The last entry should have been enough. Each input() reads a whole line, and always gives a "
    "string. What should stop the asking?",
)


def nothing_left() -> str:
    raise Failure(ASKED_FOR_MORE, KEEPS_ASKING)


@dataclass
class StandIn:
    function: Callable[..., Any]
    scripted: bool = False  # Part of one check, rather than a prerequisite's replacement.
    first: Sequence[Any] = ()  # Answers that are sent ahead, to save asking.
    progress: bool = False  # Each call of it restarts the student's time limit.
    predictor: PackedFunction | None = None  # It runs in the student's process.

    @cached_property
    def arity(self) -> range:
        parameters = inspect.signature(self.function).parameters.values()
        if any(p.kind is p.VAR_POSITIONAL for p in parameters):
            return range(1000)
        return range(sum(p.default is p.empty for p in parameters), len(parameters) + 1)


class Callbacks:
    """Answers the questions of one test. `prerequisites` are the stand-ins that an attempt has."""

    def __init__(
        self,
        module: RemoteModule,
        prerequisites: Mapping[str, Callable[..., Any]],
        streams: Streams,
        trace_target: TraceTarget | None,
    ) -> None:
        self.module, self.codec, self._log = module, module.codec, module.stand_in_log
        self._prerequisites, self._streams, self._trace_target = (
            prerequisites,
            streams,
            trace_target,
        )
        self.stand_ins: dict[str, StandIn] = {}
        self.got_value = False  # Student code has passed a value to one of the test's functions.
        self.refused: tuple[Exception, str] | None = None  # A scripted stand-in's error, in words.
        self.withheld = ""  # What student code asked of a suite's object, and was refused.
        self.is_checking_predictions = False
        self._interruption: tuple[BaseException, str] | None = None
        self._depth = 0
        self.reset()

    def reset(self) -> None:
        """Leave only the stand-ins for prerequisites."""
        self.stand_ins = {name: StandIn(each) for name, each in self._prerequisites.items()}

    def take_interruption(self) -> tuple[BaseException, str] | None:
        """Return what the suite raised to end the latest call, and the stand-in that raised it."""
        interruption, self._interruption = self._interruption, None
        return interruption

    def while_loading(self, question: Question) -> Answer:
        """Answer a question from the file's top-level code.

        That code is no part of any check, and so gets nothing that a check has scripted.
        """
        if isinstance(question, StandInCall):
            stand_in = self.stand_ins.get(question.name)
            if stand_in and not stand_in.scripted:
                self._log.note_call(question.name, at_load=True)
                return self._answer(question)
        asked = isinstance(question, StandInCall) and question.name == "input"
        return Answer(stop="input" if asked else "stopped")

    def __call__(self, question: Question) -> Answer:
        if isinstance(question, StandInCall):
            stand_in = self.stand_ins.get(question.name)
            if stand_in and not stand_in.scripted:
                self._log.note_call(question.name, at_load=False)
        return self._answer(question)

    def _answer(self, question: Question) -> Answer:
        if isinstance(question, StatementStarting):
            return Answer()
        if isinstance(question, Predictions):
            return self._check_predictions(question)
        if isinstance(question, TracedSteps):
            if self._trace_target is None:
                raise StudentCrash("crash")
            self._trace_target.add_steps(question, self.module.process.folder.path)
            return Answer()
        self._depth += 1
        try:
            if isinstance(question, StandInCall):
                return self._stand_in(question)
            return self._use(question)
        except StudentCrash:
            raise
        except BaseException as error:
            self._interruption = error, question.name if isinstance(question, StandInCall) else ""
            return Answer(stop="stopped")
        finally:
            self._depth -= 1

    def _check_predictions(self, predictions: Predictions) -> Answer:
        """Put each call to the real stand-in, and stop student code if that disagrees."""
        answer, self.is_checking_predictions = Answer(), True
        try:
            for call, predicted in predictions.calls:
                answer = self(call)
                # By `repr`, since `==` takes 1 for the same as True.
                if answer.stop or answer.raises or repr(answer.value) != repr(predicted):
                    self.module.takes_shortcuts = False
                    return Answer(stop="stopped")
        finally:
            self.is_checking_predictions = False
        return Answer(progress=answer.progress)

    def _stand_in(self, question: StandInCall) -> Answer:
        name, args = question.name, self.codec.read(question.args)
        stand_in = self.stand_ins.get(name)
        if stand_in is None:
            if name == "input" and self._streams.typing:
                line = sys.stdin.readline()
                return Answer(self.codec.encode(line.removesuffix("\n") if line else ...))
            return Answer(stop="input" if name == "input" else "stopped")
        if question.fits:  # The student's own version may have optional parameters that ours lacks.
            args = args[: stand_in.arity[-1]]
        if len(args) not in stand_in.arity:
            text = f"{name}() takes {stand_in.arity[0]} positional arguments, not {len(args)}"
            return self._refusing(name, TypeError(text), refusal(name, args, stand_in.arity))
        if stand_in.scripted:
            return self._scripted(question, stand_in, args)
        chance = random.getstate()
        try:
            value = self.codec.encode(stand_in.function(*args))
        except GraderFault:
            raise
        except Exception as error:
            kind = next(t for t in type(error).__mro__ if t is getattr(builtins, t.__name__, None))
            return self._refusing(name, kind(f"{name}(): {error}"), self._refusal(question))
        # One of the student's objects may have changed by the next time that it is passed.
        objects = self.codec.foreign.objects
        return Answer(value, constant=chance == random.getstate() and not objects)

    def _scripted(self, question: StandInCall, stand_in: StandIn, args: list[Any]) -> Answer:
        self.got_value |= bool(args)
        try:
            value = stand_in.function(*args)
        except Exception as error:
            self.refused = (error, self._refusal(question)) if args else None
            raise
        return Answer(self.codec.encode(value), progress=stand_in.progress)

    def _refusal(self, question: StandInCall) -> str:
        """Describe a call that a stand-in has refused.

        The arguments are decoded again, since the stand-in may have changed them.
        """
        return refusal(question.name, self.codec.read(question.args))

    def _refusing(self, name: str, error: Exception, words: str) -> Answer:
        """Return an answer that raises `error` in student code, with `words` for the feedback.

        Student code gets the error unchanged, since it may catch it.
        """
        self._log.note_error(name, error)
        return Answer(self.codec.encode(error), raises=True, refusal=words)

    def _use(self, question: ObjectUse) -> Answer:
        codec, method = self.codec, question.method
        wire = [{"$": "yours", "n": question.number}, question.args, [*question.keywords.values()]]
        target, args, named = codec.read(wire, question.side_effects)
        self._streams.echo(question.side_effects)
        self.got_value |= bool(args or named)
        if method not in offered_methods(target):
            if is_withheld(target, method):
                self.withheld = (
                    f"`{method}` of the test's {type(target).__name__} object, "
                    "but cannot reach it from a separate process"
                )
            return Answer(codec.encode(NotImplemented))
        if self._depth > limits.NESTED_CALLS:
            return self._raising(RecursionError())
        if method == "__exit__" and args:
            args[-1] = None  # A traceback is of use only where it was made.
        function = target if method == "__call__" else getattr(target, method)
        try:
            value, raises = (
                function(*args, **dict(zip(question.keywords, named, strict=True))),
                False,
            )
        except Exception as error:
            ours = isinstance(error, AssertionError | GraderFault)
            if ours and not self.module.origin(error):
                raise
            if target is builtins.input and isinstance(error, StopIteration | IndexError):
                nothing_left()
            value, raises = error, True
        del args, named
        return Answer(codec.encode(value, live=True), raises, side_effects=codec.side_effects())

    def _raising(self, error: BaseException) -> Answer:
        return Answer(self.codec.encode(error), raises=True)
