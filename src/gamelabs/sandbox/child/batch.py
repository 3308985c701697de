"""Making the calls of a batch, each on its own copy of its arguments."""

import operator
import sys
from collections.abc import Callable
from functools import partial
from time import monotonic
from types import FrameType
from typing import Any

from gamelabs.sandbox.child.loader import Loader
from gamelabs.sandbox.child.runtime import Runtime
from gamelabs.sandbox.plain import ATOMS, snapshot
from gamelabs.sandbox.protocol import Batch, News, Results

# A batch is cut short by then, so that the judge hears from us.
MOST_SECONDS = 0.25
MOST_UNITS = 500_000


class Calls:
    def __init__(self, runtime: Runtime, loader: Loader, request: Batch) -> None:
        decode = runtime.codec.decode
        self.runtime, self.loader, self.request = runtime, loader, request
        self.results = Results([], [], [], [], [], None, 0.0, [], News([], []))
        self.rows = decode(request.rows)
        self.mutable = any(type(arg) not in ATOMS for row in self.rows for arg in row)
        self.scripts = {name: decode(ahead) for name, ahead in request.scene.stand_ins.items()}
        self.readers = [operator.attrgetter(name) for name in request.read]
        self.function = self._function(decode(request.target))
        if keywords := decode(request.keywords):
            self.function = partial(self.function, **keywords)
        if request.watch:
            self.function = partial(self._watched, self.function)

    def make(self) -> Results:
        """Make calls until they are done, one goes wrong, or the reply is due."""
        runtime, results, screen = self.runtime, self.results, self.runtime.screen
        due, full = monotonic() + MOST_SECONDS, runtime.codec.units + MOST_UNITS
        for index in range(self.request.count):
            value, results.problem = runtime.run(self._call, index)
            results.values.append(value)
            if screen.data or screen.pieces:
                results.printed.append((index, screen.take()))
                full -= sum(len(text) for text, _ in results.printed[-1][1])
            if results.problem or runtime.codec.units > full or monotonic() > due:
                break
        return results

    def _call(self, index: int) -> Any:
        encode, row = self.runtime.codec.encode, self.rows[index % len(self.rows)]
        args = [*map(snapshot, row)] if self.mutable else row
        if self.scripts:
            self.runtime.scripts = {name: snapshot(ahead) for name, ahead in self.scripts.items()}
        value = encode(self.function(*args))
        if self.mutable and not _untouched(args, row) and (after := encode(args)) != encode(row):
            self.results.changed.append((index, after))
        if self.readers:
            self.results.states.append([encode(read(self.loader.module)) for read in self.readers])
        return value

    def _function(self, target: Any) -> Callable[..., Any]:
        lab = self.loader.module
        match self.request.action:
            case "read":
                return lambda: None
            case "run":
                return self.loader.run_as_script
            case "set":
                path, _, name = target.rpartition(".")
                owner: Any = operator.attrgetter(path) if path else lambda lab: lab
                return lambda new: setattr(owner(lab), name, new)
        if type(target) is not str:
            return lambda *args, **keywords: target(*args, **keywords)
        # The name is looked up each time, since a call may rebind it.
        return lambda *args, **keywords: getattr(lab, target)(*args, **keywords)

    def _watched(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call `function`, and list its calls of the library functions that are watched."""
        seen, encode = self.results.seen, self.runtime.codec.encode

        def profile(frame: FrameType, event: str, _: Any) -> None:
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
