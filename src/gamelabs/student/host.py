"""Carries out the judge's requests on a student's code: load it, call it, read it, set it."""

import copy
import operator
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

from gamelabs.student.alarm import clock
from gamelabs.student.codec import MOST_UNITS, to_json
from gamelabs.student.console import surroundings
from gamelabs.student.loader import Loader
from gamelabs.student.runtime import Message, Runtime

BATCH_SECONDS = 0.25  # A batch is cut short by then, so that the judge hears from us.


class Host(Runtime):
    loader: Loader

    def handle(self, line: str) -> str:
        request = self.codec.decode(line)
        if "seed" in request:
            random.seed(request["seed"])
        started = clock()
        self.known.clear()
        self.breakpoints: set[int] = set()
        with surroundings(self.screen, self.read_line, self.on_breakpoint):
            if request["do"] == "load":
                self.loader = Loader(self, request)
                reply = self.loader.load()
            else:
                reply = self._calls(request)
        return to_json(reply | {"cpu": clock() - started, "breakpoints": sorted(self.breakpoints)})

    def on_breakpoint(self, *_: Any, **__: Any) -> None:
        self.breakpoints.add(sys._getframe(1).f_lineno)

    def _calls(self, request: Message) -> Message:
        """Make calls until they are done, one goes wrong, or the reply is due."""
        self.loader.stand_ins.keep(request["stand_ins"])
        function = self._function(request["do"], request["target"])
        values, printed, changed, seen, problem = [], [], [], list[Any](), None
        if request["watch"]:
            function = partial(self._watched, function, request["watch"], seen)
        encode, screen, rows = self.codec.encode, self.screen, request["args"]
        mutable = any(type(arg) not in (str, int) for row in rows for arg in row)

        def call(index: int) -> Any:
            row = rows[index % len(rows)]
            if not mutable:
                return encode(function(*row))
            args = _fresh(row)
            value = encode(function(*args))
            if (after := encode(args)) != encode(row):
                changed.append((index, after))
            return value

        due, full = time.monotonic() + BATCH_SECONDS, self.codec.units + 5 * MOST_UNITS
        for index in range(request["count"]):
            value, problem = self.run(call, index)
            values.append(value)
            if screen.data or screen.stretches:
                printed.append((index, screen.take()))
                full -= sum(len(text) for text, _ in printed[-1][1])
            if problem or self.codec.units > full or time.monotonic() > due:
                break
        return {
            "values": values,
            "printed": printed,
            "changed": changed,
            "seen": seen,
            "problem": problem,
        }

    def _function(self, action: str, target: Any) -> Any:
        lab = self.loader.module
        if action == "read":
            return lambda name: operator.attrgetter(name)(lab)
        if action == "set":
            owner, _, name = target.rpartition(".")
            return lambda new: setattr(operator.attrgetter(owner)(lab) if owner else lab, name, new)
        if not isinstance(target, str):
            return target
        return lambda *args: getattr(lab, target)(*args)  # A call may rebind its own name.

    def _watched(
        self, function: Callable[..., Any], names: list[str], seen: list[Any], *args: Any
    ) -> Any:
        """Call `function`, and list in `seen` its calls of the library functions in `names`."""

        def profile(frame: FrameType, event: str, _: Any) -> None:
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
            if event == "call" and name in names and len(seen) < 100:
                seen.append((name, self.codec.encode(dict(frame.f_locals))))

        sys.setprofile(profile)
        try:
            return function(*args)
        finally:
            sys.setprofile(None)


def _fresh(value: Any) -> Any:
    """A deep copy, made quickly for lists of strings."""
    if type(value) is list:
        return [item if type(item) is str else _fresh(item) for item in value]
    return value if callable(value) else copy.deepcopy(value)
