"""`Evidence`: all that a rule may know about one failure. Costly parts are made when first used."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from gamelabs.explain.evidence.function_runs import TracedCall, TraceReader
from gamelabs.explain.evidence.functions import Function, comments_in
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.grading.records import Attempt, FailureRecord
from gamelabs.program.source import Source, is_given, spans
from gamelabs.remote.call import Call
from gamelabs.results import Mistake
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.traces import Trace

Frame = tuple[int, str]  # A line, and the name of its function.

UNEXPLAINED = ("NotImplementedError", "RecursionError", "SystemExit")  # The line is not the cause.


@dataclass(eq=False)
class Evidence:
    failure: FailureRecord
    attempt: Attempt
    retrace: Callable[[], Trace | None]  # Makes the call again, and gives its first steps.
    named_by_suite: Mistake | None = None
    may_rerun: bool = False  # Whether a rule may make the call again.

    @property
    def call(self) -> Call | None:
        return self.failure.call

    @property
    def load(self) -> LoadReport:
        return self.failure.load

    @property
    def source(self) -> Source:
        return self.load.source

    @property
    def called_function(self) -> Function | None:
        call = self.call
        return Function.named(self.source, call.name) if call and not call.reading else None

    @cached_property
    def own_nodes(self) -> list[ast.AST]:
        """The syntax nodes of what was called and its helpers, or of the whole of a script."""
        source, name = self.source, self.call.name if self.call else ""
        if self.call and self.call.operation == "run":
            return [*ast.walk(source.tree)]
        names = self.load.program.names.reach(
            [name, self.attempt.exercise.name], short_of=self._other_code
        )
        tops = filter(None, map(source.definition, sorted(names - self._other_code)))
        return [node for top in tops for node in ast.walk(top)]

    # ---- Where it happened ----

    @cached_property
    def frames(self) -> list[Frame]:
        """The traceback, outermost first. That of code which overran ends at its loop."""
        problem = self.failure.problem
        if problem is None or not problem.runaway:
            return problem.frames if problem else []
        for kind in (ast.While, ast.For):
            loops = [node for node in ast.walk(self.source.tree) if isinstance(node, kind)]
            for depth, (line, name) in reversed([*enumerate(problem.frames)]):
                for loop in loops:
                    if spans(loop, line):
                        return [*problem.frames[:depth], (loop.lineno, name)]
        return []

    @cached_property
    def own_frames(self) -> list[Frame]:
        """The frames before any other exercise or given code, which fails on what it is passed."""
        return list(takewhile(lambda frame: frame[1] not in self._other_code, self.frames))

    @cached_property
    def _other_code(self) -> set[str]:
        given = {name for name, nodes in self.source.definitions.items() if is_given(nodes[-1])}
        exercises = {each.name for each in self.load.spec.exercises}
        return given | exercises - {self.attempt.exercise.name}

    @cached_property
    def line(self) -> int | None:
        """The line that raised, or else the `def` of what was called, or its only line."""
        if self.failure.line or self.own_frames:
            return self.failure.line or self.own_frames[-1][0]
        exercise, call = self.attempt.exercise, self.call
        own = self.source.definition(exercise.name) if exercise.is_definition else None
        if call and (isinstance(own, ast.ClassDef) or not exercise.is_definition):
            definitions = map(self.source.definition, [call.name, *self.failure.makers])
            own = own or next(filter(None, definitions), None)
            methods = (call.name.rpartition(".")[2], call.operation)
            for node in own.body if isinstance(own, ast.ClassDef) else ():
                if isinstance(node, ast.FunctionDef) and node.name in methods:
                    return node.lineno
        code = [each for each in getattr(own, "body", ()) if own and each not in comments_in(own)]
        is_one_line = len(code) == 1 and isinstance(code[0], ast.Return)
        return code[0].lineno if is_one_line else own.lineno if own else None

    # ---- If it raised ----

    @cached_property
    def raise_site(self) -> RaiseSite | None:
        """The line that raised, if that is in the exercise's own code, and is to blame."""
        return None if self._is_raised_elsewhere else self._last_own_site

    @cached_property
    def calling_site(self) -> RaiseSite | None:
        """The line that called the function which raised, if an argument may be to blame."""
        site = self._last_own_site
        if site is None or self._is_raised_elsewhere:
            return site
        if len(self.own_frames) < 2:
            return None
        parameters = site.function.parameters
        names = [n for n in site.nodes if isinstance(n, ast.Name) and n.id in parameters]
        is_suspect = any(site.evaluate(name).kind in ("NoneType", "function") for name in names)
        return self._site(self.own_frames[-2][0]) if is_suspect else None

    @cached_property
    def _last_own_site(self) -> RaiseSite | None:
        problem = self.failure.problem
        if problem is None or problem.kind != "error" or any(map(problem.is_a, UNEXPLAINED)):
            return None
        return self._site(self.own_frames[-1][0]) if self.own_frames else None

    def _site(self, line: int) -> RaiseSite:
        traced = None if self.named_by_suite else self.traced_call
        runs = [] if traced is None or traced.is_cut else traced.runs
        last = [run.visits[-1] for run in reversed(runs) if run.visits and not run.has_returned]
        visit = next((each for each in last if spans(each.statement, line)), None)
        return RaiseSite(self.failure, line, visit)

    @property
    def _is_raised_elsewhere(self) -> bool:
        problem = self.failure.problem
        is_outside = bool(problem and (problem.refusal or problem.elsewhere))
        return is_outside or self.own_frames != self.frames

    # ---- If it did not ----

    @property
    def has_wrong_result(self) -> bool:
        """Whether a call came to its end, and may be made again to see how."""
        return self.may_rerun and not self.failure.problem

    @cached_property
    def traced_call(self) -> TracedCall | None:
        trace = self.retrace() if self.may_rerun else None
        if trace is None or self.call is None:
            return None
        read = TraceReader(self.source, trace.steps, self._other_code)
        for run in read.runs:
            run.is_cut = trace.cut and not run.has_returned
        expected = self.failure.expected
        return TracedCall(
            self.source, self.call, expected, read.runs, read.visits, read.output, trace.cut
        )
