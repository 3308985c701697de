"""A student's file, loaded, with a screen and a keyboard.

A worker cannot wait for typing. So code that wants more than has been typed is stopped, and the
page runs it again from the start with one more line, and the same random numbers.
"""

import builtins
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gamelabs import interactive, limits
from gamelabs.browser.terminal import MOST_LINES, SendToPage, Terminal
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.remote.run_errors import headline, what_happened
from gamelabs.render.feedback import ShownFeedback, shown_feedback
from gamelabs.results import Feedback
from gamelabs.runtime.console import FakeConsole, Screen
from gamelabs.runtime.library import SeededRandom
from gamelabs.runtime.timer import CpuTimer, with_deep_stack
from gamelabs.runtime.tracer import Tracer
from gamelabs.text import printable, shorten
from gamelabs.traces import Trace, clean_up
from gamelabs.wire import messages
from gamelabs.wire.messages import Answer, RunError, StandInCall, TracedSteps, TraceOrder
from gamelabs.wire.snapshot import STUDENT_MODULE

Action = Callable[[], object]

FLOOD = (
    f"Your code printed too much, so it was stopped. The most is {MOST_LINES:,} lines. "
    "Look for a print inside a loop."
)
UNWRITTEN = "`{}` is not written yet. Put your code in place of `raise NotImplementedError`."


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
    def __init__(self, spec: LabSpec, source: str, seed: int) -> None:
        self.filename = f"{spec.name}.py"
        self.source = Source(source)
        self.program = interactive.valid_part(spec, source)
        self.seeded_random = SeededRandom()
        self.seeded_random.start(str(seed))
        with FakeConsole(Screen(CpuTimer()), lambda: None, ignore, self.seeded_random.changes):
            self.dispatcher = interactive.load(spec, self.program, self.filename)
        self.draws = random.getstate()
        self.namespace = self.dispatcher.loader.namespace
        # The file has builtins of its own, which an example's patch of `input` would not reach.
        self.dispatcher.loader.builtins["input"] = lambda *prompt: builtins.input(*prompt)
        self.dispatcher.tell = self._answer
        self._typed: Iterator[str] = iter(())
        self._trace = Trace()

    def do(
        self,
        action: Action,
        report: SendToPage,
        typed: Sequence[str] = (),
        *,
        timed: bool = False,
        echo: bool = True,
    ) -> RunOutcome:
        """Run `action` and return how it ended. Unless `timed`, it has no time limit.

        `report` gets what is printed. With `echo`, it gets the values too, as doctest would.
        """
        dispatcher, outcome, guesses = self.dispatcher, RunOutcome(), list[str]()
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
            except (NameError, AttributeError) as error:  # Python may guess the name.
                guesses.extend(traceback.format_exception(error, limit=0, chain=False)[-1:])
                raise

        shown = (vars(sys), "displayhook", show_value), (vars(sys), "argv", [self.filename])
        around = FakeConsole(
            self.terminal, dispatcher.read_line, ignore, [*self.seeded_random.changes, *shown]
        )
        around.module_changes = dispatcher.loader.module_changes
        sys.modules[STUDENT_MODULE] = dispatcher.loader.module
        random.setstate(self.draws)
        with around:
            interactive.import_again(self.program, dispatcher)
            supervise = dispatcher.timer.supervise if timed else with_deep_stack
            _, problem = supervise(lambda: dispatcher.run(attempt))
        self.draws = random.getstate()
        self.terminal.finish()
        values.finish()
        outcome.returned = "".join(returned)
        outcome.problem, outcome.is_long = problem, bool(self.terminal.tail)
        outcome.waiting = problem is not None and problem.kind == "input"
        if problem and problem.kind not in ("input", "stopped"):
            outcome.error = shown_feedback(self._feedback(problem, "".join(guesses).strip()))
        return outcome

    def trace(
        self, action: Action, typed: Sequence[str], others: Mapping[str, str]
    ) -> tuple[Trace, RunOutcome]:
        """Run `action`, and return its trace and how it ended.

        `others` is further code to follow, by the file name that it was compiled with.
        """
        request = replace(self.dispatcher.loader.request, modules=dict(others))
        order = TraceOrder(limits.TRACE_STEPS, then_stop=True, at_once=False)
        tracer, self._trace = Tracer(self.dispatcher, request, order), Trace()
        outcome = self.do(tracer.following(action), ignore, typed)
        tracer.finish()
        for step in self._trace.steps:
            clean_up(step, "")
        return self._trace, outcome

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

    def _feedback(self, problem: RunError, with_guess: str) -> Feedback:
        message = with_guess or headline(problem)
        if problem.kind != "error" or problem.is_a("RecursionError"):
            message = FLOOD if problem.kind == "output" else f"Your code {what_happened(problem)}."
        frames, line, hint = [], None, ""
        for line, name in problem.frames[-6:]:
            where = f"line {line}" if name == "<module>" else f"line {line}, in {name}"
            frames.append(printable(shorten(f"{where}: {self.source.line(line)}", 200)))
        if line and self.source.line(line).startswith("raise NotImplementedError"):
            hint = UNWRITTEN.format(problem.frames[-1][1])
        message = printable(shorten(message, 2000))
        return Feedback(message=message, hint=hint, line=line, traceback=frames)
