"""Wording what a test has raised, when it called student code directly.

No record of such a call exists. So the call is read from the test's statement, and an argument is
shown as a value only where that is sure to be what was passed.
"""

import ast
import inspect
import os
import re
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pytest

from gamelabs.errors import GraderFault
from gamelabs.grading.assert_site import UNKNOWN, AssertSite, last_name, suite_frames
from gamelabs.grading.comparisons import Comparison
from gamelabs.grading.failures import NOT_RAISED, as_failure, in_unittest, is_assertion
from gamelabs.grading.scripts import captured_output_failure
from gamelabs.program.source import names_in
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.caller import Caller
from gamelabs.remote.run_errors import headline
from gamelabs.remote.values import ADDRESS, hidden_difference, show
from gamelabs.runtime.timer import CpuTimer
from gamelabs.text import shorten
from gamelabs.wire.messages import RunError
from gamelabs.wire.plain import ATOMS, base_of
from gamelabs.wire.snapshot import is_student_module

EXCUSES = (pytest.skip.Exception, pytest.xfail.Exception)
NOT_THERE = (pytest.FixtureLookupError, ModuleNotFoundError, PermissionError)
ARGUMENT = re.compile(r"(?<=[(=\s])[A-Za-z_]\w*(?=[,)])")
MOST_VARIABLES = 4


def lacking(name: str, problem: RunError) -> Failure:
    """Return the failure of a test that has asked the student's file for a name in vain."""
    call = Call(name, (), None)
    call.operation, call.is_live, call.problem = "get", True, problem
    return call.failure(Expected("finish"))


@dataclass
class FailedTest:
    error: BaseException
    problem: RunError  # The error, with the student's lines that it came through.
    caller: Caller  # It knows only of what the test did through `lab`.
    timer: CpuTimer
    parameters: dict[str, Any]  # Copies, from before the test.
    printed: str

    def failure(self, comparison: Comparison | None) -> Failure:
        """Return the failure for the student. Raises `GraderFault` if the suite is to blame."""
        error, caller = self.error, self.caller
        is_ours = isinstance(error, Failure | GraderFault) or caller.module.origin(error)
        if caller.ending or is_ours:
            return as_failure(error, caller, comparison)
        if self._is_students:
            failure = self._from_student()
        elif isinstance(error, EXCUSES):
            caller.doubts.append("A test skipped itself while running, so it earned no points.")
            failure = Failure(f"The check was skipped, and so earns nothing. {error}".strip())
        elif is_assertion(error) and self._sites:
            failure = self._from_assertion(comparison)
        else:
            failure = self._from_test()
        text = f"{failure.message}{self._variables(failure.message)}"
        failure.message = ADDRESS.sub("", text).replace(f"{caller.process.folder.path}{os.sep}", "")
        return failure

    def without_values(self) -> Failure:
        """Return a failure that needs no student code, for when showing a value has gone wrong."""
        if self._is_students:
            return self._call(None, self.problem).failure(Expected("finish"))
        what = ast.unparse(self._sites[-1].statement) if self._sites else headline(self.problem)
        return Failure(f"The check failed at: {what}\nIts values could not be shown.")

    @cached_property
    def _sites(self) -> list[AssertSite]:
        """The suite's statements that the error came through, short of the student's code."""
        sites, ours = [], suite_frames(self.error)
        for frame, line in traceback.walk_tb(self.error.__traceback__):
            if self.timer.path_of(frame) is not None:
                break
            sites += [AssertSite(frame, line)] * ((frame, line) in ours)
        return sites

    @cached_property
    def _entered(self) -> str:
        """The name of the student's function that the error came out of, if any."""
        frames = (frame for frame, _ in traceback.walk_tb(self.error.__traceback__))
        return next((f.f_code.co_name for f in frames if self.timer.path_of(f) is not None), "")

    @property
    def _is_students(self) -> bool:
        return bool(self._entered) or self.problem.kind != "error"

    # ---- The three kinds of failure ----

    def _from_student(self) -> Failure:
        nodes = [node for node in self._calls_written() if self._is_student_code(node.func)]
        named = [node for node in nodes if last_name(node.func) == self._entered]
        candidates = named or nodes
        node = candidates[0] if len(candidates) == 1 else None
        call = self._call(node, self.problem)
        if is_assertion(self.error) and not self._is_raised_by_student:
            what = f"{call} did what the check forbids. {self.problem.text}".strip()
            call.problem = replace(self.problem, kind="stopped")
            return Failure(what, None, call, Expected("finish"))
        return call.failure(self._expectation(node))

    def _from_assertion(self, comparison: Comparison | None) -> Failure:
        site, text = self._sites[-1], str(self.error)
        if self.caller.calls:
            return as_failure(self.error, self.caller, comparison)
        if NOT_RAISED.match(text) and (awaited := site.awaited_error()):
            inside = [node for each in site.statements[-1:] for node in ast.walk(each)]
            calls = [n for n in inside if isinstance(n, ast.Call) and self._is_student_code(n.func)]
            node = calls[0] if len(calls) == 1 else None
            message = f"{self._call(node)} should raise {awaited}, but raised nothing."
            return Failure(message, line=self._first_line(node))
        if isinstance(site.statement, ast.Assert):
            remark = "" if site.statement.msg is None else text.rpartition("\nassert ")[0] or text
            compared = comparison if "assert " in text else None
        else:
            compared, remark, _ = in_unittest(self.error, site) if site.operands else (None, "", "")
        found = compared and (
            self._wrong_result(site, compared) or captured_output_failure(compared, site)
        )
        if found:
            found.add_remark(remark)
            return found
        return as_failure(self.error, self.caller, comparison)

    def _from_test(self) -> Failure:
        error = self.error
        if isinstance(error, NOT_THERE):
            raise GraderFault(
                "needs a fixture, module or permission that the student's process lacks: "
                f"{headline(self.problem)}. If a package or a pytest plugin is missing, "
                "add it to the lab's `packages` in course.toml"
            )
        owner = getattr(getattr(error, "obj", None), "__name__", "")
        if isinstance(error, AttributeError) and owner == self.caller.spec.name:
            return lacking(error.name or "", self.problem)
        for node in self._calls_written() if isinstance(error, TypeError) else ():
            if f"{last_name(node.func)}() " in self.problem.text and self._is_student_code(
                node.func
            ):
                return self._call(node, self.problem).failure(self._expectation(node))
        steps = [ast.unparse(site.statement) for site in self._sites[-1:]]
        place = "".join(f" at `{step}`" for step in steps if step != "pass")  # Else it is a block.
        return Failure(f"The check could not go on{place}: {headline(self.problem)}")

    @property
    def _is_raised_by_student(self) -> bool:
        *_, (frame, _) = traceback.walk_tb(self.error.__traceback__)
        return self.timer.path_of(frame) is not None

    def _wrong_result(self, site: AssertSite, comparison: Comparison) -> Failure | None:
        """Return "f(1) returned 2, but should return 3", if one side is such a call."""
        if len(site.operands) != 2 or not comparison.asks_for_a_value:
            return None
        calls = [self._call_behind(node, site) for node in site.operands]
        if calls.count(None) != 1:
            return None
        got, wanted = comparison.sides if calls[0] else comparison.sides[::-1]
        if show(got) == show(wanted) and not hidden_difference(got, wanted):
            return None
        call = self._call(node := calls[0] or calls[1])
        call.value = got
        failure = call.failure(Expected("value", wanted))
        failure.line = self._first_line(node)
        return failure

    def _first_line(self, node: ast.Call | None) -> int:
        """Return the `def` line of what is called, if that is in the lab's own file, or else 0."""
        code = getattr(self._looked_up(node.func), "__code__", None) if node else None
        return code.co_firstlineno if code and self.timer.paths.get(code.co_filename) == "" else 0

    def _expectation(self, node: ast.Call | None) -> Expected:
        for site in self._sites[-1:] if node else ():
            if awaited := site.awaited_error():
                return Expected("error", awaited)
            others = [each for each in site.operands if each is not node]
            is_clear = site.asks_for_equality and len(others) == 1
            if is_clear and (value := self._sure_value(others[0], site)) is not UNKNOWN:
                return Expected("value", value)
        return Expected("finish")

    # ---- Reading the test's statement ----

    def _calls_written(self) -> list[ast.Call]:
        nodes = ast.walk(self._sites[-1].statement) if self._sites else ()
        return [node for node in nodes if isinstance(node, ast.Call)]

    def _call_behind(self, node: ast.expr, site: AssertSite) -> ast.Call | None:
        """Return the call of student code that an expression is, or that the line above kept."""
        if isinstance(node, ast.Name):
            node = _kept_just_above(node, site) or node
        return node if isinstance(node, ast.Call) and self._is_student_code(node.func) else None

    def _is_student_code(self, node: ast.expr) -> bool:
        value = self._looked_up(node)
        return value is not UNKNOWN and is_student_module(getattr(value, "__module__", None))

    def _looked_up(self, node: ast.expr) -> Any:
        """Return the value of a name such as `lab.f` or `stack.push`, without running any code."""
        if isinstance(node, ast.Attribute):
            owner = self._looked_up(node.value)
            return owner if owner is UNKNOWN else inspect.getattr_static(owner, node.attr, UNKNOWN)
        return self._sites[-1].variable(node.id) if isinstance(node, ast.Name) else UNKNOWN

    def _call(self, node: ast.Call | None, problem: RunError | None = None) -> Call:
        """Return a record of a call. It has the values, if it could be made again with them."""
        call = Call("Your code", (), None)
        call.operation, call.problem, call.pieces = "evaluate", problem, [(self.printed, "", 0)]
        if node:
            args = [self._sure_value(arg, self._sites[-1]) for arg in node.args]
            function, lab = self._looked_up(node.func), self.caller.spec.name
            is_the_labs = getattr(sys.modules.get(lab), last_name(node.func), None) is function
            if is_the_labs and not node.keywords and not any(arg is UNKNOWN for arg in args):
                call.operation, call.name, call.args = "invoke", last_name(node.func), args
            else:
                call.name = shorten(ast.unparse(node).removeprefix(f"{lab}."), 200)
        return call

    def _sure_value(self, node: ast.expr, site: AssertSite) -> Any:
        """Return the value that an expression had before the call, or `UNKNOWN`."""
        if not isinstance(node, ast.Name):
            with suppress(ValueError, TypeError):
                return ast.literal_eval(node)
            return UNKNOWN
        if isinstance(_kept_just_above(node, site), ast.Call):
            return UNKNOWN  # As in `n = f(n)`.
        value = site.variable(node.id)
        if type(value) in ATOMS:
            return value
        before = self.parameters.get(node.id, UNKNOWN)
        return before if base_of(before) and before is not value and before == value else UNKNOWN

    def _variables(self, message: str) -> str:
        """Return a sentence on the test's variables that a message shows as arguments, by name."""
        if not self._sites:
            return ""
        site, told = self._sites[-1], []
        for name in dict.fromkeys(ARGUMENT.findall(message)):
            is_result = (kept := site.assignment(name)) and name in names_in([kept])  # `n = f(n)`
            if name in site.frame.f_locals and base_of(site.variable(name)) and not is_result:
                told.append(f"{name} is {show(site.variable(name))}")
        return f"\nBy then, {', '.join(told[:MOST_VARIABLES])}." if told else ""


def _kept_just_above(name: ast.Name, site: AssertSite) -> ast.expr | None:
    """Return what the line above the failed statement assigned to a name."""
    kept = site.assignment(name.id)
    return kept if kept and (kept.end_lineno or 0) + 1 == site.statement.lineno else None
