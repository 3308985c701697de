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
ATOMS = {str, int}


class Host(Runtime):
    loader: Loader

    def handle(self, line: str) -> str:
        request = self.codec.decode(line)
        if "seed" in request:
            random.seed(request["seed"])
        started = clock()
        self.known, self.scripts = {}, {}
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
        self.loader.stand_ins.keep(request["stand_ins"].keys() - {"input"})
        scripts = {name: answers for name, answers in request["stand_ins"].items() if answers}
        readers = [operator.attrgetter(name) for name in request["read"]]
        function = self._function(request["do"], request["target"])
        values, printed, changed, states, seen, problem = [], [], [], [], list[Any](), None
        if request["watch"]:
            function = partial(self._watched, function, request["watch"], seen)
        encode, screen, rows = self.codec.encode, self.screen, request["args"]
        mutable = any(type(arg) not in ATOMS for row in rows for arg in row)

        def call(index: int) -> Any:
            row = rows[index % len(rows)]
            args = _fresh(row) if mutable else row
            if scripts:
                self.scripts = {name: _fresh(answers) for name, answers in scripts.items()}
            value = encode(function(*args))
            if mutable and not _untouched(args, row) and (after := encode(args)) != encode(row):
                changed.append((index, after))
            if readers:
                states.append([encode(read(self.loader.module)) for read in readers])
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
            "states": states,
            "seen": seen,
            "problem": problem,
        }

    def _function(self, action: str, target: Any) -> Any:
        lab = self.loader.module
        if action == "read":
            return lambda: None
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
    """A deep copy, made quickly for flat lists."""
    if type(value) is list:
        return value.copy() if set(map(type, value)) <= ATOMS else [*map(_fresh, value)]
    return value if type(value) in ATOMS or callable(value) else copy.deepcopy(value)


def _untouched(copied: Any, original: Any) -> bool:
    """A quick test that is true only if a copy from `_fresh` holds what it was given."""
    if type(copied) is list and type(original) is list and len(copied) == len(original):
        return all(map(operator.is_, copied, original)) or all(map(_untouched, copied, original))
    return copied is original
