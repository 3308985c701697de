"""Predicting a stand-in's answers in the student's process, to save asking for each one.

The grader checks every prediction against the real stand-in afterwards.
"""

import marshal
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from time import monotonic
from types import FunctionType
from typing import Any

from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import Answer, PackedFunction, Predictions, StandInCall, Wire
from gamelabs.wire.plain import deep_copy

MOST_PREDICTIONS = 1000


class Predictor:
    """Predicts answers for one request. After `seconds`, or too many, the grader is asked again."""

    def __init__(self, codec: Codec, functions: Mapping[str, Wire], seconds: float) -> None:
        self._codec = codec
        self._functions = {name: _unpacked(codec.decode(each)) for name, each in functions.items()}
        self._deadline, self._left = monotonic() + seconds, MOST_PREDICTIONS
        self._unchecked: list[tuple[StandInCall, Wire]] = []

    def predict(self, question: StandInCall, args: list[Any]) -> Answer | None:
        """Return the predicted answer, or None if the grader has to be asked."""
        function = self._functions.get(question.name)
        if function and self._left and monotonic() < self._deadline:
            with suppress(Exception):  # The real stand-in will say what is wrong.
                value = self._codec.encode(function(*deep_copy(args)))
                self._unchecked.append((question, value))
                self._left -= 1
                return Answer(value)
        return None

    def take_unchecked(self) -> Predictions | None:
        unchecked, self._unchecked = self._unchecked, []
        return Predictions(unchecked) if unchecked else None


def _unpacked(packed: PackedFunction) -> Callable[..., Any]:
    code, defaults, args, keywords = packed
    return partial(FunctionType(marshal.loads(code), {}, argdefs=defaults), *args, **keywords)
