"""Making the calls of one `CallRequest`."""

import copy
import operator
import sys
from collections.abc import Callable
from functools import partial
from itertools import count, cycle, islice, repeat
from time import monotonic
from types import FrameType, ModuleType
from typing import Any

from gamelabs.runtime.executor import Executor
from gamelabs.runtime.loader import Loader
from gamelabs.runtime.pytest_file import run_test_file
from gamelabs.runtime.timer import Stop, clock
from gamelabs.runtime.tracer import Tracer
from gamelabs.wire.messages import BY_NAME, CallRequest, CallResults, Wire
from gamelabs.wire.plain import ATOMS, deep_copy

# A request is cut short by then, so that the grader hears from this process.
MOST_SECONDS = 0.25
MOST_UNITS = 500_000
MOST_ERRORS = 10

WATCHED_SECONDS = 0.25  # Of CPU. Watching makes a call several times as slow.


def _evaluate(lab: ModuleType, text: str) -> Any:
    return eval(compile(text, "<call>", "eval", dont_inherit=True), vars(lab))


# Each takes the target first. Any other operation is a special method of the target's class.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "read": lambda target: None,
    "evaluate": _evaluate,
    "vars": lambda owner: {k: v for k, v in vars(owner).items() if k != "__builtins__"},
    "dir": dir,
    "__repr__": repr,  # Unlike the methods themselves, these four check what they are given.
    "__str__": str,
    "__len__": len,
    "__bool__": bool,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}


class CallRunner:
    """Makes the calls of one request, and collects their results.

    `ahead` has, for each stand-in, the answers to give in each call before asking the grader.
    """

    def __init__(
        self, executor: Executor, loader: Loader, request: CallRequest, ahead: dict[str, Wire]
    ) -> None:
        self.executor, self.loader, self.request = executor, loader, request
        self.results = CallResults()
        decode = executor.codec.decode
        self._ahead = {name: decode(answers) for name, answers in ahead.items() if answers}
        self._giving = {name: decode(answers) for name, answers in request.giving.items()}
        self._typed = decode(request.typed)
        self._readers = [operator.attrgetter(name) for name in request.read]
        self._deadline = monotonic() + MOST_SECONDS
        self._function: Callable[..., Any] | None = None  # Once the request is decoded.
        self._rows: list[list[Any]] = []
        self._copies_args = False
        self._raised: Wire = None

    def run(self, tracer: Tracer | None) -> CallResults:
        """Make calls until they are done, one has to be stopped, or the reply is due."""
        results, most = self.results, self.request.count
        self.executor.screen.keeps_all = self.request.operation == "run"
        while problem := self.executor.run(self._make_calls, tracer)[1]:
            self.executor.screen.keeps_all &= not problem.runaway
            results.problems.append((self._number, problem))
            self._take_printed(self._number)
            results.values.append(self._raised)
            is_over = self._number >= most or len(results.problems) == MOST_ERRORS
            is_costly = problem.kind != "error" or problem.is_a("RecursionError")
            if is_over or is_costly or monotonic() > self._deadline:
                break
        self.executor.screen.keeps_all = False
        if self._number > most:  # The timer fired just as the last call was over.
            del results.values[-1], results.problems[-1]
        return results

    @property
    def _number(self) -> int:
        """The number of the call that is under way."""
        return len(self.results.values)

    def _make_calls(self, tracer: Tracer | None) -> None:
        """Make the remaining calls. The loop runs thousands of times, so it calls few helpers."""
        executor, request, values, deadline = (
            self.executor,
            self.request,
            self.results.values,
            self._deadline,
        )
        function = self._function = self._function or self._decode(tracer)
        codec, screen, timer = executor.codec, executor.screen, executor.timer
        needs_care = request.is_live or self._copies_args
        needs_care = needs_care or bool(self._ahead or self._giving or self._typed or self._readers)
        full, step = codec.units + MOST_UNITS, int(not executor.waiting)
        for row in islice(cycle(self._rows), self._number, request.count):
            timer.call += step
            if needs_care:
                value = self._call(function, row)
            elif type(value := function(*row)) is not int or not 0 <= value < 1000:
                value = codec.encode(value)
            if timer.reason:
                raise Stop
            values.append(value)
            if screen.data or screen.pieces:
                full -= self._take_printed(self._number - 1)
            if codec.units > full or monotonic() > deadline:
                break

    def _decode(self, tracer: Tracer | None) -> Callable[..., Any]:
        """Read the request's values, which may run student code. Return the function to call."""
        request, codec = self.request, self.executor.codec
        try:
            steps = request.steps or [(request.operation, request.target, request.name)]
            functions = [
                self._operation(operation, codec.decode(target), name)
                for operation, target, name in steps
            ]
            self._rows = codec.decode(request.rows)
            keywords = {name: codec.decode(arg) for name, arg in request.keywords.items()}
        finally:
            codec.apply(request.side_effects)  # Even if an argument cannot be built.
        if not request.is_live:
            self._copies_args = any(type(arg) not in ATOMS for row in self._rows for arg in row)
        function = partial(self._next_step, functions) if request.steps else functions[0]
        if keywords:
            function = partial(function, **keywords)
        if request.watch:
            function = partial(self._watched, function)
        return tracer.following(function) if tracer else function

    def _next_step(self, functions: list[Callable[..., Any]], *args: Any) -> Any:
        return functions[self._number](*args)

    def _operation(self, operation: str, target: Any, name: str) -> Callable[..., Any]:
        target = self.loader.module if target is None else target
        match operation:
            case "invoke":  # The name is looked up each time, since a call may rebind it.
                return lambda *args, **keywords: getattr(target, name)(*args, **keywords)
            case "__call__":
                return lambda *args, **keywords: target(*args, **keywords)
            case "run":
                return self.loader.run_as_script
            case "example":
                return self.loader.run_example
            case "shown":
                return lambda: self.loader.examples.shown
            case "pytest":
                return partial(run_test_file, self.loader)
            case "drawing":
                return self.executor.turtle.marks
            case "import":
                return partial(self.loader.own_module, name)
            case "assign":
                return partial(self.loader.assign, name)
            case _ if operation in BY_NAME:
                return partial(FUNCTIONS[operation], target, name)
            case _ if operation in FUNCTIONS:
                return partial(FUNCTIONS[operation], target)
            case method:
                return lambda *args, **named: getattr(type(target), method)(target, *args, **named)

    def _call(self, function: Callable[..., Any], row: list[Any]) -> Wire:
        executor, encode = self.executor, self.executor.codec.encode
        if not (self.request.is_live and executor.waiting):  # Or else it is part of an outer call.
            executor.answers_ahead = {name: iter(each) for name, each in self._ahead.items()}
        for name, answers in self._giving.items():
            executor.answers_ahead[name] = repeat(answers[self._number])
        if self._typed:
            executor.answers_ahead["input"] = iter(self._typed[self._number])
        if self.request.is_live:
            return self._call_live(function, row)
        args = [*map(deep_copy, row)] if self._copies_args else row
        value = encode(function(*args))
        if not _is_untouched(args, row) and (after := encode(args)) != encode(row):
            self.results.changed_args.append((self._number, after))
        steps = self.request.steps
        if self._readers and not (steps and steps[self._number][0] == "assign"):
            state = [encode(read(self.loader.module)) for read in self._readers]
            self.results.states.append((self._number, state))
        return value

    def _call_live(self, function: Callable[..., Any], args: list[Any]) -> Wire:
        encode = self.executor.codec.encode
        try:
            return encode(function(*args), live=True)
        except (Stop, MemoryError):
            raise
        except BaseException as error:
            self._raised = encode(error, live=True)
            raise

    def _take_printed(self, number: int) -> int:
        """Record what was printed under the call with this number, and return its length."""
        if self.request.is_live and self.executor.waiting:  # The outer call will take it.
            return 0
        if pieces := self.executor.screen.take():
            self.results.printed.append((number, pieces))
        return sum(len(text) for text, *_ in pieces)

    def _watched(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call `function`, and list its calls of the library functions that are watched."""
        seen, encode = self.results.library_calls, self.executor.codec.encode
        events, deadline = count(1), clock() + WATCHED_SECONDS

        def profile(frame: FrameType, event: str, _: Any) -> None:
            if next(events) % 1000 == 0 and clock() > deadline:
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


def _is_untouched(copied: Any, original: Any) -> bool:
    """Whether a copy surely holds what it was given. This is quick, and may miss some that do."""
    if copied is original:
        return True
    if type(copied) is list and type(original) is list and len(copied) == len(original):
        return all(map(operator.is_, copied, original)) or all(map(_is_untouched, copied, original))
    return False
