"""`VersionSwitch` answers a student's tests with the right versions, or with a wrong one."""

import ast
import inspect
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.remote.call import Call
from gamelabs.remote.caller import Caller
from gamelabs.suite.student_tests.versions import Function, Versions, WrongVersion
from gamelabs.wire.plain import deep_copy


@dataclass(frozen=True)
class Outcome:
    """How one example or test has ended. `passed` is None if that says nothing about it."""

    source: str
    line: int
    passed: bool | None
    message: str = ""  # Why it has not passed.
    met_a_difference: bool = False  # By then, the wrong version had done something wrong.


class VersionSwitch:
    """With `on_own_code` it replaces nothing, which is how `verify` tries a solution."""

    def __init__(
        self, spec: LabSpec, versions: Collection[Versions], *, on_own_code: bool = False
    ) -> None:
        self.spec, self.versions, self.on_own_code = spec, versions, on_own_code
        self.wrong: WrongVersion | None = None
        self.has_differed = False  # The wrong version has, from the right one.
        self._uncovered = ""

    def put_in_place(self, caller: Caller) -> None:
        """Load the student's file afresh, and replace each function that has versions."""
        caller.process.choose(caller.process.variant, anew=True)
        for each in () if self.on_own_code else self.versions:
            module, parameters = _declaration(self.spec, each.name)
            owner = caller.own_module(module) if module else None
            caller.operate("set", owner, each.name, self._answering(each, parameters), logged=False)

    def choose(self, wrong: WrongVersion | None) -> None:
        self.wrong, self.has_differed, self._uncovered = wrong, False, ""

    def take_uncovered(self) -> str:
        """Return the latest call for which the lab has no rule, if there was one, and forget it."""
        call, self._uncovered = self._uncovered, ""
        return call

    def _answering(self, versions: Versions, parameters: list[str]) -> Function:
        signature = inspect.signature(versions.right)

        def answer(*given: Any, **keywords: Any) -> Any:
            args = [*given]
            while parameters[len(args) :] and parameters[len(args)] in keywords:
                args.append(keywords.pop(parameters[len(args)]))
            try:
                signature.bind(*args, **keywords)
            except TypeError:
                usage = f"{versions.name}({', '.join(parameters)})"
                raise TypeError(f"these arguments do not fit {usage}") from None
            return self._answer(versions, args, keywords)

        answer.__name__ = versions.name
        return answer

    def _answer(self, versions: Versions, args: list[Any], keywords: dict[str, Any]) -> Any:
        if not _is_covered(versions, args, keywords):
            self._uncovered = Call(versions.name, args, None).written()
            raise LookupError(f"the lab does not say what {self._uncovered} should do")
        function = versions.right
        if self.wrong in versions.wrong_versions:
            function = self.wrong.function
            due, done = (_effect(each, args, keywords) for each in (versions.right, function))
            self.has_differed |= done != due
        return function(*args, **keywords)


def _is_covered(versions: Versions, args: list[Any], keywords: dict[str, Any]) -> bool:
    try:
        if versions.covers:
            return bool(versions.covers(*args, **keywords))
        versions.right(*map(deep_copy, args), **deep_copy(keywords))
    except Exception:
        return False
    return True


def _effect(function: Function, args: list[Any], keywords: dict[str, Any]) -> str:
    """Describe what a call returns or raises, and what it leaves of its arguments."""
    args, keywords = [*map(deep_copy, args)], deep_copy(keywords)
    try:
        result = function(*args, **keywords)
    except Exception as error:
        return f"raises {error!r}"
    return repr((result, args, keywords))


def _declaration(spec: LabSpec, name: str) -> tuple[str, list[str]]:
    """Return the module that has a function, and the names of its parameters.

    The module is "" for the lab's own file. A student's test file imports it from another.
    """
    sources = {"": spec.stub}
    if spec.is_test_file:
        texts = spec.with_own({})
        sources = {path.removesuffix(".py"): Source(text) for path, text in texts.items()}
    for module, source in sources.items():
        if isinstance(node := source.definition(name), ast.FunctionDef):
            return module.replace("/", "."), [a.arg for a in node.args.posonlyargs + node.args.args]
    where = "the lab's `files` and `modules` have" if spec.is_test_file else "the lab's stub has"
    raise GraderFault(
        f"{spec.suite.versions_path.name} has versions of {name}, but {where} no such function"
    )
