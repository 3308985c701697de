"""`VersionSwitch` answers a student's tests with the right versions, or with a wrong one."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.remote.call import Call
from gamelabs.remote.caller import Caller
from gamelabs.suite.student_tests.versions import Function, UnknownAnswer, Versions, WrongVersion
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
        self._unknown_call = ""

    def put_in_place(self, caller: Caller) -> None:
        """Load the student's file afresh, and replace each function that has versions."""
        caller.process.choose(caller.process.variant, anew=True)
        for each in () if self.on_own_code else self.versions:
            module, parameters = _declaration(self.spec, each.name)
            owner = caller.own_module(module) if module else None
            caller.operate("set", owner, each.name, self._answering(each, parameters), logged=False)

    def choose(self, wrong: WrongVersion | None) -> None:
        self.wrong, self.has_differed, self._unknown_call = wrong, False, ""

    def take_doubt(self) -> str:
        """Say why the latest example cannot be judged, or return "" if it can. Then forget it."""
        call, self._unknown_call = self._unknown_call, ""
        if not call:
            return ""
        advice = "Is each argument of the kind that the docstring describes?"
        if "\\ufe0f" in call:
            advice = "`\\ufe0f` is an invisible character that makes the one before it an emoji."
        return f"cannot be judged: we do not know what `{call}` should do. {advice}"

    def _answering(self, versions: Versions, parameters: list[str]) -> Function:
        def answer(*given: Any, **keywords: Any) -> Any:
            args = [*given]
            while parameters[len(args) :] and parameters[len(args)] in keywords:
                args.append(keywords.pop(parameters[len(args)]))
            try:
                versions.signature.bind(*args, **keywords)
            except TypeError:
                usage = f"{versions.name}({', '.join(parameters)})"
                raise TypeError(f"these arguments do not fit {usage}") from None
            return self._answer(versions, args, keywords)

        answer.__name__ = versions.name
        return answer

    def _answer(self, versions: Versions, args: list[Any], keywords: dict[str, Any]) -> Any:
        due = _effect(versions.right, args, keywords)
        if due is None:
            self._unknown_call = Call(versions.name, args, None).written()
            raise UnknownAnswer(self._unknown_call)
        function: Function = versions.right
        if self.wrong in versions.wrong_versions:
            function = self.wrong.function
            done = _effect(function, args, keywords)
            if done is None:  # It is built on the right version, which cannot help it here.
                function = versions.right
            self.has_differed |= done not in (None, due)
        return function(*args, **keywords)


def _effect(function: Function, args: list[Any], keywords: dict[str, Any]) -> str | None:
    """Describe a call's result or error and its arguments afterwards, or None if unknown."""
    args, keywords = [*map(deep_copy, args)], deep_copy(keywords)
    try:
        result = function(*args, **keywords)
    except UnknownAnswer:
        return None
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
