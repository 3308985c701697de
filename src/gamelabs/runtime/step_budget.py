"""Limiting edited code to a number of steps, so that an endless edit is stopped quickly."""

import ast
from functools import lru_cache
from time import monotonic
from typing import Any

from gamelabs.runtime import compiler
from gamelabs.runtime.compiler import Compiled
from gamelabs.runtime.timer import CpuTimer, clock
from gamelabs.wire.messages import CallRequest, EditedCode, StepCount

# In steps. One is about as much work as a pass of a short loop.
CALL = 5
CONSOLE = 8  # For each `print` or `input` in a loop.
EXCHANGE = 400
SWOLLEN = 150_000  # For a call whose steps grew ever slower.
LOOK_SECONDS = 0.005
SPARE_SECONDS = 0.03  # A list that doubles on each pass fills memory within very few steps.
STEP_SECONDS = 0.000005


class StepBudget:
    def __init__(self, timer: CpuTimer, edited: EditedCode) -> None:
        self.timer, self.edited = timer, edited
        self.steps = self.longest = 0
        self.requests = 0
        self.first_run: dict[int, int] = {}  # For each line, the number of a request.
        self.last_run: dict[int, int] = {}
        self._call, self._start, self._end = -1, 0, 0  # The call under way, and its steps.
        self._next_look, self._since = 0.0, 0.0

    def step(self, steps: int = 1) -> None:
        if self._call != self.timer.call:
            self.longest = max(self.longest, self.steps - self._start)
            self._call, self._start, self._since = self.timer.call, self.steps, 0.0
            self._end = min(self.steps + self.edited.call_steps, self.edited.steps)
        self.steps += steps
        if self.steps > self._end:
            self._start = self.steps
            self.timer.stop("endless")
        if monotonic() > self._next_look:
            self._look()

    def _look(self) -> None:
        self._next_look, self._since = monotonic() + LOOK_SECONDS, self._since or clock()
        if clock() - self._since > SPARE_SECONDS + STEP_SECONDS * (self.steps - self._start):
            self.steps = self._start = self._start + SWOLLEN
            self.timer.stop("endless")

    def line(self, number: int) -> None:
        self.first_run.setdefault(number, self.requests)
        self.last_run[number] = self.requests

    def count_request(self, request: CallRequest) -> None:
        self.requests += 1
        self.steps += EXCHANGE + len(str(request.rows))  # Each character is about a step to copy.

    def count(self) -> StepCount:
        last = max(self.last_run.values(), default=0)
        return StepCount(
            steps=self.steps,
            longest=max(self.longest, self.steps - self._start),
            lines=[*self.last_run],
            loading=[line for line, request in self.first_run.items() if not request],
            lately=[line for line, request in self.last_run.items() if request == last],
            only_lately=[line for line, request in self.first_run.items() if request == last],
        )

    def statements(self, written: Compiled, filename: str) -> Compiled:
        """Return the file's statements, with the step-counting edits in place of the originals."""
        placed, pieces = [], self.edited.statements
        flags = compiler.future_flags(written[-1][1]) if written else 0
        for first, _, text in pieces:
            code = _compiled(first, text, filename, flags, self.edited.by_line)
            placed += [(first, each) for each in code]
        for node, uncounted in written:
            if not any(first <= node.lineno <= last for first, last, _ in pieces):
                placed.append((node.lineno, (node, uncounted)))
        return [each for _, each in sorted(placed, key=lambda each: each[0])]


@lru_cache(maxsize=64)
def _compiled(first: int, text: str, filename: str, flags: int, by_line: bool) -> Compiled:
    found = compiler.compiled(
        "\n" * (first - 1) + text, filename, flags, lambda tree: _mark(tree, by_line)
    )
    for node, _ in found:
        node.lineno = first  # An edit may move lines, and the loader skips statements by line.
    return found


def _mark(node: ast.AST, by_line: bool) -> None:
    """Insert code that counts each loop pass and call and, if `by_line`, notes each statement."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        if isinstance(block := getattr(node, field, None), list):
            for inner in block:
                _mark(inner, by_line)
            if by_line and field not in ("handlers", "cases"):
                block[:] = [new for old in block for new in (_tell("__line__", old), old)]
    if isinstance(node, ast.For | ast.While | ast.FunctionDef):
        steps = CALL if isinstance(node, ast.FunctionDef) else 1 + CONSOLE * _console_uses(node)
        after_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
        node.body.insert(after_docstring, _tell("__step__", node, steps))


def _console_uses(loop: ast.AST) -> int:
    return sum(getattr(node, "id", "") in ("print", "input") for node in ast.walk(loop))


def _tell(function: str, node: ast.stmt, number: int = 0) -> ast.stmt:
    at: dict[str, Any] = {"lineno": node.lineno, "col_offset": 0}
    argument = ast.Constant(number or node.lineno, None, **at)
    call = ast.Call(ast.Name(function, ast.Load(), **at), [argument], [], **at)
    return ast.Expr(call, **at)
