"""Making the calls of a batch, each on its own copy of its arguments."""

import operator
import sys
from collections.abc import Callable
from functools import partial
from itertools import count, cycle, islice, repeat
from time import monotonic
from types import FrameType
from typing import Any

from gamelabs.runtime.executor import Executor
from gamelabs.runtime.loader import Loader
from gamelabs.runtime.timer import Stop, clock
from gamelabs.wire.messages import Batch, Results, Wire
from gamelabs.wire.plain import ATOMS, deep_copy

# A batch is cut short by then, so that the judge hears from us.
MOST_SECONDS = 0.25
MOST_UNITS = 500_000
MOST_ERRORS = 10

WATCHED_SECONDS = 0.25  # Of CPU. Watching makes a call several times as slow.


class CallRunner:
    def __init__(
        self, executor: Executor, loader: Loader, request: Batch, ahead: dict[str, Wire]
    ) -> None:
        decode = executor.codec.decode
        self.executor, self.loader, self.request = executor, loader, request
        self.results = Results([], [], [], [], [], [], 0.0, [], None)
        self.rows = decode(request.rows)
        self.mutable = any(type(arg) not in ATOMS for row in self.rows for arg in row)
        self.scripts = {name: decode(answers) for name, answers in ahead.items() if answers}
        self.giving = {name: decode(answers) for name, answers in request.giving.items()}
        self.due = monotonic() + MOST_SECONDS
        self.readers = [operator.attrgetter(name) for name in request.read]
        self.function = self._function(decode(request.target), decode(request.keywords) or {})
        if request.watch:
            self.function = partial(self._watched, self.function)

    def make(self) -> Results:
        """Make calls until they are done, one has to be stopped, or the reply is due."""
        results = self.results
        while problem := self.executor.run(self._make)[1]:
            results.problems.append((self.number, problem))
            self._take_printed(self.number)
            results.values.append(None)
            is_over = self.number >= self.request.count or len(results.problems) == MOST_ERRORS
            is_costly = problem.kind != "error" or problem.is_a("RecursionError")
            if is_over or is_costly or monotonic() > self.due:
                break
        if self.number > self.request.count:  # The alarm came just as the last call was over.
            del results.values[-1], results.problems[-1]
        return results

    @property
    def number(self) -> int:
        """That of the call which is under way."""
        return len(self.results.values)

    def _make(self) -> None:
        """This loop runs thousands of times for each student, and so calls as little as it can."""
        executor, values, due = self.executor, self.results.values, self.due
        codec, screen, timer = executor.codec, executor.screen, executor.timer
        is_plain = not (self.mutable or self.scripts or self.giving or self.readers)
        function, full, step = self.function, codec.units + MOST_UNITS, int(not executor.waiting)
        for row in islice(cycle(self.rows), self.number, self.request.count):
            timer.call += step
            if not is_plain:
                value = self._call(row)
            elif type(value := function(*row)) is not int or not 0 <= value < 1000:
                value = codec.encode(value)
            if timer.reason:
                raise Stop
            values.append(value)
            if screen.data or screen.pieces:
                full -= self._take_printed(self.number - 1)
            if codec.units > full or monotonic() > due:
                break

    def _take_printed(self, number: int) -> int:
        pieces = self.executor.screen.take()
        self.results.printed += [(number, pieces)] * bool(pieces)
        return sum(len(text) for text, _ in pieces)

    def _call(self, row: list[Any]) -> Wire:
        encode = self.executor.codec.encode
        args = [*map(deep_copy, row)] if self.mutable else row
        self.executor.scripts = {name: iter(answers) for name, answers in self.scripts.items()}
        for name, answers in self.giving.items():
            self.executor.scripts[name] = repeat(answers[self.number])
        value = encode(self.function(*args))
        if self.mutable and not _untouched(args, row) and (after := encode(args)) != encode(row):
            self.results.changed.append((self.number, after))
        if self.readers:
            state = [encode(read(self.loader.module)) for read in self.readers]
            self.results.states.append((self.number, state))
        return value

    def _function(self, target: Any, keywords: dict[str, Any]) -> Callable[..., Any]:
        lab = self.loader.module
        match self.request.action:
            case "read":
                return lambda: None
            case "run":
                return self.loader.run_as_script
            case "evaluate":
                return lambda: eval(compile(target, "<call>", "eval", dont_inherit=True), vars(lab))
            case "set":
                return partial(self.loader.set, target)
            case "unset":
                return self.loader.unset
        if type(target) is not str:
            return lambda *args: target(*args, **keywords)
        # The name is looked up each time, since a call may rebind it.
        if keywords:
            return lambda *args: getattr(lab, target)(*args, **keywords)
        return lambda *args: getattr(lab, target)(*args)

    def _watched(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call `function`, and list its calls of the library functions that are watched."""
        seen, encode = self.results.seen, self.executor.codec.encode
        events, due = count(1), clock() + WATCHED_SECONDS

        def profile(frame: FrameType, event: str, _: Any) -> None:
            if next(events) % 1000 == 0 and clock() > due:
                sys.setprofile(None)
                self.executor.timer.call += 1  # The rest of the call has its whole time.
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
            if event == "call" and name in self.request.watch and len(seen) < 100:
                seen.append((name, {key: encode(arg) for key, arg in frame.f_locals.items()}))

        sys.setprofile(profile)
        try:
            return function(*args)
        finally:
            sys.setprofile(None)


def _untouched(copied: Any, original: Any) -> bool:
    """A quick test that is true only if a snapshot holds what it was given."""
    if type(copied) is list and type(original) is list and len(copied) == len(original):
        return all(map(operator.is_, copied, original)) or all(map(_untouched, copied, original))
    return copied is original
