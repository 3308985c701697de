"""Turning what a test raised into a failure that a beginner can read, or a fault of the suite."""

import ast
import os
import re
import traceback
from contextlib import suppress
from pathlib import Path

import pytest

from gamelabs.errors import GraderFault, SeparateProcessFault
from gamelabs.grading.assert_site import AssertSite, suite_frames
from gamelabs.grading.comparisons import Comparison, call_behind, directed, expectation
from gamelabs.grading.scripts import script_failure
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.call_log import is_worth_telling
from gamelabs.remote.caller import Caller
from gamelabs.remote.lazy_import import Deferred, LabModule, resolve
from gamelabs.remote.stand_in_log import REFUSED
from gamelabs.remote.values import ADDRESS, tidy
from gamelabs.sandbox.student_process import Unloadable
from gamelabs.suite import Lab
from gamelabs.text import shorten

# unittest's methods that compare their first two arguments.
OPERATORS = {
    **{f"assert{kind}Equal": "==" for kind in ("", "Almost", "List", "Dict", "Set", "Tuple")},
    **{"assertMultiLineEqual": "==", "assertSequenceEqual": "==", "assertIs": "is"},
    **{"assertIn": "in", "assertNotIn": "not in"},
}
LONG_LINE = 140
UNITTESTS_PART = re.compile(r"^.* is not (true|false) : ")
NOT_RAISED = re.compile(r"DID NOT RAISE|\S.* not raised")
NOT_HEARD = re.compile(r"DID NOT WARN|\S+ not triggered|no logs of level")


def as_failure(error: BaseException, caller: Caller, comparison: Comparison | None) -> Failure:
    """Turn what a test raised into a failure for the student.

    Raises `GraderFault`, with the rest of a sentence, if the student is not to blame.
    """
    sites = [AssertSite(*each) for each in suite_frames(error)]
    where = "".join(f" at {p.frame.f_code.co_filename}:{p.line}" for p in sites[-1:])
    cause = caller.take_ending() or error
    if isinstance(cause, Unloadable):
        raise cause
    if isinstance(cause, GraderFault):
        raise type(cause)(f"cannot be graded{where}: {str(cause).rstrip('.')}")
    if isinstance(cause, Failure) or caller.module.origin(cause):
        failure = _from_student(cause, sites, caller)
    elif missed := _missed(cause, caller):
        raise SeparateProcessFault(f"cannot be graded{where}: {missed}")
    elif sites and is_assertion(cause):
        failure = _from_assertion(cause, sites, caller, comparison)
    elif not (unusable := _from_unusable_value(cause, sites, caller)):
        whose = "The error came from the suite, not from the student's code"
        fault = GraderFault if _is_a_typo(cause, caller) else SeparateProcessFault
        raise fault(f"raised {tidy(repr(cause))}{where}. {whose}")
    else:
        failure = unusable
    if needed := caller.callbacks.withheld or _file_out_of_reach(failure.call, caller):
        raise SeparateProcessFault(f"cannot be graded{where}: the student's code needs {needed}")
    if failure.call and (steps := caller.module.call_log.before(failure.call, [*caller.calls])):
        failure.message += "\nBefore that:" + "".join(f"\n    {step}" for step in steps)
    # The same file is to get the same words, whatever its addresses and its scratch folder.
    failure.message = ADDRESS.sub("", failure.message)
    if caller.process.is_loaded:
        failure.message = failure.message.replace(f"{caller.process.folder.path}{os.sep}", "")
    return failure


def _is_a_typo(error: BaseException, caller: Caller) -> bool:
    """Whether the suite has misspelt a name.

    After `import *` it may not have, since that gives only the names that the stub defines.
    """
    return type(error) is NameError and b"import *" not in caller.spec.suite.path.read_bytes()


def _missed(error: BaseException, caller: Caller) -> str:
    """Describe what a test has looked for in vain, only because it is in another process."""
    if caller.spec.suite.same_process:
        return ""
    if is_assertion(error) and NOT_HEARD.match(str(error)):
        return (
            "it expects warnings or log records, but cannot see them while the student's code "
            "runs in a separate process"
        )
    if isinstance(error, FileNotFoundError) and caller.process.is_loaded:
        name = Path(os.fsdecode(error.filename or ""))
        if not name.is_absolute() and (caller.process.folder.path / name).is_file():
            return f"{name} is in the student's folder, so open it as `student_folder() / NAME`"
    return ""


def is_assertion(error: BaseException) -> bool:
    failed = isinstance(error, AssertionError | pytest.fail.Exception)
    return failed and not isinstance(error, pytest.xfail.Exception)


def _from_student(error: BaseException, sites: list[AssertSite], caller: Caller) -> Failure:
    """Return the failure for a call that raised or was stopped, or the suite's own `Failure`."""
    call = caller.module.origin(error) or getattr(error, "call", None)
    if isinstance(error, Failure) and not (
        call and call.is_live and error.expected == Expected("finish")
    ):
        return error
    assert call
    expectations = (expectation(call, site, caller) for site in reversed(sites))
    return call.failure(next(filter(None, expectations), Expected("finish")))


def _from_assertion(
    error: BaseException, sites: list[AssertSite], caller: Caller, comparison: Comparison | None
) -> Failure:
    text, site = str(error), sites[-1]
    latest, statement, remark = _latest(caller, site), site.statement, ""
    if latest and latest.operation == "run" and latest.problem:
        return latest.failure(Expected("finish"))
    if latest and NOT_RAISED.match(text) and (awaited := site.awaited_error()):
        return latest.failure(Expected("error", awaited))
    if isinstance(statement, ast.Assert):
        remark, _, values = f"\n{text}".rpartition("\nassert ")
        remark = "" if statement.msg is None else (remark or text).strip()
        comparison = comparison if "assert " in text else None
    elif site.operands:
        comparison, remark, values = in_unittest(error, site)
    else:
        return _after(latest, text.strip() or "The check failed.")
    if latest and latest.operation == "run":
        return script_failure(latest, comparison, site, remark)
    if found := directed(comparison, site, caller, latest) if comparison else _truth(site, caller):
        failure, is_whole = found
        if is_whole or not remark:
            failure = failure if is_whole else _after(latest, failure.message)
            failure.message = f"{failure.message} {remark}".rstrip()
            return failure
    if remark:
        return _after(latest, remark)
    values = str(comparison) if comparison and len(site.operands) == 2 else _first_values(values)
    if isinstance(statement, ast.Assert):
        expects = f"The check expects: {ast.unparse(statement.test)}"
        adds_detail = values and not expects.endswith(values)
        return _after(latest, f"{expects}\nHere, that is: {values}" if adds_detail else expects)
    expects = ast.unparse(statement).removeprefix("self.")
    return _after(latest, f"The check expects: {expects}\nHere, that is: {values}")


def in_unittest(error: BaseException, site: AssertSite) -> tuple[Comparison | None, str, str]:
    """Return what a method such as `assertEqual` compared, the test's message, and unittest's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    method = next(iter(frames[frames.index(site.frame) + 1 :]), site.frame)
    remark = str(method.f_locals.get("msg") or "")
    values = str(error).removesuffix(f" : {remark}")
    if remark == values:  # It may be the whole, which unittest has filled in or has left as it is.
        has_own = site.passes_a_message(method.f_code)
        remark = UNITTESTS_PART.sub("", values) if has_own else ""
    if method.f_code.co_name not in OPERATORS:
        return None, remark, values
    left, right = (method.f_locals[name] for name in method.f_code.co_varnames[1:3])
    return Comparison(OPERATORS[method.f_code.co_name], left, right), remark, values


def _truth(site: AssertSite, caller: Caller) -> tuple[Failure, bool] | None:
    """Return the failure for `assert call.raised(E)`, or `assert f(x)` where `f` gave a bool."""
    match site.statement:
        case ast.Assert(test=ast.Call(ast.Attribute(ast.Name(name), "raised"), [error])):
            if isinstance(record := site.variable(name), Call):
                return record.failure(Expected("error", site.class_name(error))), True
            return None
        case ast.Assert(test=ast.UnaryOp(ast.Not(), node) | node):
            pass
        case ast.Expr(ast.Call(ast.Attribute(attr="assertTrue" | "assertFalse"), [node, *_])):
            pass
        case _:
            return None
    call = call_behind(node, site, caller)
    if call and type(call.value) is bool:
        return call.failure(Expected("value", not call.value)), True
    return None


def _first_values(explanation: str) -> str:
    """Return the first line of pytest's explanation that shows values.

    If pytest starts with a bare True or False, the call that gave it is on the next line.
    """
    lines = [line.strip(" +") for line in explanation.split("\n")]
    if lines[0].removeprefix("not ") in ("True", "False"):
        return tidy(lines[1].partition(" = ")[2]) if lines[1:] else ""
    return tidy(lines[0])


def _from_unusable_value(
    error: BaseException, sites: list[AssertSite], caller: Caller
) -> Failure | None:
    """Return a failure for an exception in the test's own code, or None if it is the suite's.

    The student is to blame once their code has given the test a value.
    """
    if type(error) is NameError or not isinstance(error, Exception):
        return None  # No value from a student explains a misspelt name, or a skip.
    mentions = [mention for site in sites for mention in site.mentions()]
    for value, _ in mentions:
        if issubclass(type(value), Deferred):  # It was imported, and could not be worked out.
            try:
                resolve(value)
            except Exception as cause:
                if isinstance(cause, Failure) or caller.module.origin(cause):
                    caller.take_ending()
                    return _from_student(cause, [], caller)
    imported = [value for _, value in caller.resolved.values()]
    used = any(
        (type(value) in (Lab, LabModule) and use == "read from")
        or (any(value is each for each in imported) and not (use == "called" and callable(value)))
        for value, use in mentions
    )
    if not (caller.had_value or used):
        return None
    latest = _latest(caller, sites[-1] if sites else None)
    if latest and (refused := caller.callbacks.refused) and refused[0] is error:
        return Failure(f"{latest} {refused[1]}.", REFUSED, latest)
    what = tidy("".join(traceback.format_exception_only(error)).strip())
    failure = _after(latest, f"The check could not go on with that: {what}")
    if latest and latest.value is None and "NoneType" in what:
        failure.expected = Expected("shape")
    return failure


def _latest(caller: Caller, site: AssertSite | None) -> Call | None:
    """Return the call that a failure is most likely about."""
    if site and isinstance(record := site.frame.f_locals.get("call"), Call):
        return record
    # unittest tells of a failure only after it has torn down.
    own = [c for c in caller.calls if all(code.co_name != "tearDown" for code, _ in c.made_at)]
    telling = [call for call in own if is_worth_telling(call)]
    return next(reversed(telling or own), None)


def _after(call: Call | None, text: str) -> Failure:
    if call is None:
        return Failure(text)
    seen = f"{call} {shorten(call.outcome(), LONG_LINE)}."
    return Failure(("\n" if len(seen) > LONG_LINE else " ").join([seen, text]), None, call)


def _file_out_of_reach(call: Call | None, caller: Caller) -> str:
    """Describe a file that the test passed to student code and only the test can reach, if any."""
    if call and (call.raised(PermissionError) or call.raised(FileNotFoundError)):
        for arg in [*call.args, *call.keywords.values()]:
            with suppress(OSError, ValueError):
                path = Path(arg) if type(arg) is str or issubclass(type(arg), Path) else Path()
                refused = (
                    call.raised(PermissionError) and path.is_absolute() and path.parent.exists()
                )
                if (refused or path.is_file()) and not caller.process.folder.holds(path.absolute()):
                    return (
                        f"{path}, but may not open files outside its own folder. Create the file "
                        "in `tmp_path`, or list it in the lab's `files` and pass only its name"
                    )
    return ""
