"""A student's file, loaded, with a screen and a keyboard.

A worker cannot wait for typing. So code that wants more than has been typed is stopped, and the
page runs it again from the start with one more line, and the same random numbers.
"""

import builtins
import random
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from gamelabs import interactive, limits
from gamelabs.browser.browser_limits import limit_feedback, need_behind
from gamelabs.browser.terminal import MOST_LINES, SendToPage, Terminal
from gamelabs.explain.outside_checks import explain_error
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.render.feedback import ShownFeedback, shown_feedback
from gamelabs.results import Feedback
from gamelabs.runtime.console import FakeConsole, Screen
from gamelabs.runtime.library import SeededRandom
from gamelabs.runtime.timer import CpuTimer, with_deep_stack
from gamelabs.runtime.tracer import Tracer
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.text import printable
from gamelabs.traces import Trace, clean_up
from gamelabs.wire import messages
from gamelabs.wire.messages import Answer, RunError, StandInCall, TracedSteps, TraceOrder
from gamelabs.wire.snapshot import STUDENT_MODULE

Action = Callable[[], object]
Retrace = Callable[[], Trace]  # Does an action again in a new session, with `SHORT_TRACE`.

FULL_TRACE = TraceOrder(limits.TRACE_STEPS)

FLOOD = f"Your code printed too much, so it was stopped. The most is {MOST_LINES:,} lines."


@dataclass
class RunOutcome:
    waiting: bool = False  # For a line to be typed.
    farewell: str = ""  # The text that it gave to `sys.exit`.
    error: ShownFeedback | None = None
    problem: RunError | None = None
    is_long: bool = False  # It printed more than is sent at once.
    returned: str = ""  # The `repr` of each expression's value but None, each with a line break.
    gave_none: bool = False  # The last expression's value was None.


def ignore(*_: object, **__: object) -> None:
    pass


class Session:
    def __init__(self, spec: LabSpec, source: str, seed: int, *, load: bool = True) -> None:
        """Load the file, unless the caller is to run its statements."""
        self.spec, self.filename = spec, f"{spec.name}.py"
        self.program = interactive.valid_part(spec, source)
        self.entries: dict[str, str] = {}  # The prompt's, by the file name that their code has.
        self._text = self.program.source.text  # The file, and then those entries.
        loaded = self.program if load else interactive.valid_part(spec, "")
        self.seeded_random = SeededRandom()
        self.seeded_random.start(str(seed))
        with FakeConsole(Screen(CpuTimer()), lambda: None, ignore, self.seeded_random.changes):
            self.dispatcher = interactive.load(spec, loaded, self.filename)
        self.draws = random.getstate()
        self.namespace = self.dispatcher.loader.namespace
        # The file has builtins of its own, which an example's patch of `input` would not reach.
        self.dispatcher.loader.builtins["input"] = lambda *prompt: builtins.input(*prompt)
        self.dispatcher.tell = self._answer
        self._typed: Iterator[str] = iter(())
        self._trace = Trace()

    def add_entry(self, filename: str, code: str) -> str:
        """Treat code from the prompt as further lines of the file. Return it, padded to there."""
        self._text += "\n"
        self.entries[filename] = "\n" * self._text.count("\n") + code
        self._text += code
        self.dispatcher.timer.paths[filename] = ""
        return self.entries[filename]

    def do(
        self,
        action: Action,
        report: SendToPage,
        typed: Sequence[str] = (),
        *,
        timed: bool = False,
        echo: bool = True,
        retrace: Retrace = Trace,
    ) -> RunOutcome:
        """Run `action` and return how it ended. Unless `timed`, it has no time limit.

        `report` gets what is printed. With `echo`, it gets the values too, as doctest would.
        `retrace` lets the explanation of an error say where a value came from.
        """
        dispatcher, outcome = self.dispatcher, RunOutcome()
        dispatcher.screen = self.terminal = Terminal(dispatcher.timer, report)
        self._typed = iter(typed)
        returned = list[str]()
        values = Terminal(dispatcher.timer, returned.append)

        def show_value(value: object) -> None:
            outcome.gave_none = value is None
            if value is not None:
                dispatcher.loader.builtins["_"] = value
                text = f"{value!r}\n".encode(errors="backslashreplace")
                values.show(text)
                if echo:
                    self.terminal.show(text)

        def attempt() -> None:
            try:
                action()
            except SystemExit as ending:
                outcome.farewell = printable(ending.code) if isinstance(ending.code, str) else ""

        shown = (vars(sys), "displayhook", show_value), (vars(sys), "argv", [self.filename])
        around = FakeConsole(
            self.terminal, dispatcher.read_line, ignore, [*self.seeded_random.changes, *shown]
        )
        around.module_changes = dispatcher.loader.module_changes
        sys.modules[STUDENT_MODULE] = dispatcher.loader.module
        random.setstate(self.draws)

        def in_console() -> RunError | None:
            with around:
                interactive.import_again(self.program, dispatcher)
                return dispatcher.run(attempt)[1]

        # Inside the console, the limit on recursion can no longer be raised.
        problem = (dispatcher.timer.supervise if timed else with_deep_stack)(in_console)
        self.draws = random.getstate()
        self.terminal.finish()
        values.finish()
        outcome.returned = "".join(returned)
        outcome.problem, outcome.is_long = problem, bool(self.terminal.tail)
        outcome.waiting = problem is not None and problem.kind == "input"
        if problem and problem.kind not in ("input", "stopped"):
            outcome.error = shown_feedback(self._feedback(problem, retrace))
        return outcome

    def trace(
        self,
        action: Action,
        typed: Sequence[str] = (),
        entries: Collection[str] = (),
        order: TraceOrder = FULL_TRACE,
    ) -> Trace:
        """Run `action`, and return its steps in the file and in these `entries`."""
        request = replace(
            self.dispatcher.loader.request,
            source=self.program.source.text,
            modules={filename: self.entries[filename] for filename in entries},
        )
        tracer, self._trace = Tracer(self.dispatcher, request, order), Trace()
        self.do(tracer.following(action), ignore, typed)
        tracer.finish()
        for step in self._trace.steps:
            clean_up(step, "")
        return self._trace

    def _answer(self, line: str) -> str:
        answer, question = Answer(), messages.read(line)
        if isinstance(question, TracedSteps):
            self._trace.steps += question.steps
            self._trace.cut = question.is_cut
        elif isinstance(question, StandInCall):
            if (typed := next(self._typed, None)) is None:
                answer.stop = "input"
            else:
                self.terminal.show(f"{typed}\n".encode(errors="replace"))
                answer.value = self.dispatcher.codec.encode(printable(typed))
        return messages.write(answer)

    def _feedback(self, problem: RunError, retrace: Retrace) -> Feedback:
        if need := need_behind(problem):
            return limit_feedback("Your code", need)
        reports = [each for each in self.dispatcher.loader.reports if not each.module]
        load = LoadReport(
            self.spec,
            replace(self.program, source=Source(self._text)),
            found={name: (0, "") for name in self.spec.definitions if name in self.namespace},
            abandoned={each.line: each.problem for each in reports if each.problem},
            functions=frozenset(name for name, value in self.namespace.items() if callable(value)),
            as_written=tuple(reports),
        )
        variables = self.dispatcher.errors.post_mortem(problem.number)
        feedback = explain_error(load, problem, variables, retrace, len(self.program.source.lines))
        return replace(feedback, message=FLOOD) if problem.kind == "output" else feedback
