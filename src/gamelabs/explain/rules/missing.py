"""Failures whose cause is outside the exercise: a line that did not run, or is not there."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain import mistakes
from gamelabs.explain.feedback import feedback
from gamelabs.explain.rules import general
from gamelabs.explain.syntax import describe_syntax_error
from gamelabs.program.names import Statement, bound_by
from gamelabs.program.portability import Requirement, library_needs
from gamelabs.program.program import given_code
from gamelabs.program.source import Definition, is_placeholder
from gamelabs.remote.call import Failure
from gamelabs.remote.module import RemoteModule
from gamelabs.remote.run_errors import headline, what_happened
from gamelabs.results import PYTHON, Feedback, Mistake
from gamelabs.wire.messages import RunError

LACKS = re.compile(
    r"(?:NameError: name|ImportError: cannot import name|AttributeError: .* has no attribute"
    r"|ModuleNotFoundError:(?: No module named)?) '([\w.]+)'"
)
MOST_STEPS = 4  # From one abandoned line back to another that it needed.
IN_THE_FILE = "AttributeError: module 'lab' has no"
# Which programs show this depends on the Python and the system, so none is labelled with it.
OTHER_PYTHON = Mistake(
    "needs another Python or system",
    "The lab must work on any Python from 3.10 on, on any system. Can you do without this?",
)


def explain(why: Feedback, failure: Failure, stage: RemoteModule, exercise: str) -> Feedback:
    """`why`, with the cause if the failure has one of these."""
    problem = failure.call.problem if failure.call else None
    said = headline(problem) if problem and problem.kind == "error" else ""
    if cause := _behind_error(stage, said):
        return _adding(replace(why, message="") if said.startswith(IN_THE_FILE) else why, cause)
    if cause := next(_unfinished(stage, exercise), None):
        # It is a fact, but need not be the cause, so a diagnosis that has evidence stands.
        return _adding(why, replace(why, message=cause.message) if why.diagnosis else cause)
    return why


def _adding(why: Feedback, cause: Feedback) -> Feedback:
    message, line = f"{why.message}\n{cause.message}".lstrip(), cause.line or why.line
    return replace(why, message=message, line=line, hint=cause.hint, diagnosis=cause.diagnosis)


def _behind_error(stage: RemoteModule, said: str) -> Feedback | None:
    """Of an exception which says that a name is lacking."""
    if (found := LACKS.match(said)) is None:
        return None
    name = found[1]
    if said.startswith(("NameError", "ImportError", IN_THE_FILE)):
        return _unavailable(stage, name) or why_missing(stage, name) or _starred(stage, name)
    # It is a method, or is in another module.
    return _unavailable(stage, name) or _flawed(stage, name) or _abandoned_elsewhere(stage, name)


def why_missing(stage: RemoteModule, name: str) -> Feedback | None:
    """Why the file has no `name`, though the student or the stub has written it."""
    return (
        _flawed(stage, name)
        or _abandoned_elsewhere(stage, name)
        or abandoned(stage, name)
        or _guarded(stage, name)
        or _deleted(stage, name)
    )


def _unfinished(stage: RemoteModule, exercise: str) -> Iterator[Feedback]:
    """What an exercise relies on that was not fully built."""
    work, spec = stage.work, stage.spec
    has_empty = any(map(is_placeholder, stage.source.tree.body))
    if not (work.flaws or stage.submission.abandoned or has_empty):
        return
    others = {*spec.definitions} - {exercise}
    given = given_code(spec.stub, spec.definitions).keys() | spec.given.keys()
    for name in sorted(work.names.reach([exercise], short_of=others) - others - given):
        yield from (
            describe_syntax_error(flaw) for flaw in work.flaws if name in {flaw.inside, *flaw.names}
        )
        cause = abandoned(stage, name, asking=False)
        if {is_placeholder(each.node) for each in work.names.builders.get(name, ())} == {True}:
            cause = cause or _guarded(stage, name)
        if cause:
            yield cause


def _flawed(stage: RemoteModule, name: str) -> Feedback | None:
    return next(
        (describe_syntax_error(flaw) for flaw in stage.work.flaws if name in flaw.names), None
    )


def abandoned(
    stage: RemoteModule,
    name: str,
    *,
    asking: bool = True,
    called: str = "",
    steps: int = MOST_STEPS,
) -> Feedback | None:
    """Of a top-level statement that builds `name`. One that is `asking` for input counts too."""
    for line, problem in sorted(stage.submission.abandoned.items()):
        statements = [each for each in stage.work.names.statements if each.line == line]
        is_builder = any(name in _built_by(stage, each) for each in statements)
        if is_builder and (asking or problem.kind != "input"):
            cause = _for_want_of(stage, problem, steps - 1) if steps else None
            return cause or _of_abandoned(f"line {line}", called or name, problem, line)
    return None


def _for_want_of(stage: RemoteModule, problem: RunError, steps: int) -> Feedback | None:
    """The cause behind the cause, if a line was abandoned because a name is lacking."""
    if (lacking := LACKS.match(headline(problem))) is None:
        return None
    name = lacking[1]
    return (
        _unavailable(stage, name)
        or _flawed(stage, name)
        or _deleted(stage, name)
        or abandoned(stage, name, steps=steps)
    )


def _starred(stage: RemoteModule, name: str) -> Feedback | None:
    """An `import *` that failed may have been meant to bring any name."""
    return abandoned(stage, "*", called=f"other names, perhaps {name} too")


def _built_by(stage: RemoteModule, statement: Statement) -> set[str]:
    """Of the imports on one line, those that worked have built nothing that is missing."""
    if isinstance(statement.node, ast.Import | ast.ImportFrom):
        said = stage.submission.abandoned[statement.line].text
        failed = [alias for alias in statement.node.names if f"'{alias.name}'" in said]
        return {name for alias in failed for name in bound_by(alias)} or statement.binds
    return stage.work.names.built_by(statement, stage.spec.definitions)


def _abandoned_elsewhere(stage: RemoteModule, name: str) -> Feedback | None:
    for event in stage.submission.events:
        module = stage.work.modules.get(event.module)
        nodes = [node for node in module.tree.body if node.lineno == event.line] if module else []
        if event.problem and any(name in bound_by(node) for node in nodes):
            lacking = LACKS.match(headline(event.problem))
            if cause := _unavailable(stage, lacking[1]) if lacking else None:
                return cause
            importing = abandoned(stage, name)
            line = importing.line if importing else None
            return _of_abandoned(f"line {event.line} of {event.module}", name, event.problem, line)
    return None


def _of_abandoned(where: str, name: str, problem: RunError, line: int | None) -> Feedback:
    what = "asks for input()" if problem.kind == "input" else what_happened(problem)
    mistake = general.behind_problem(problem) if problem.kind != "input" else None
    message = f"The code on {where}, which builds {name}, {what}, so it was abandoned."
    return feedback(message, mistake or mistakes.ABANDONED, line)


def _guarded(stage: RemoteModule, name: str) -> Feedback | None:
    names = stage.work.names
    for guard in names.statements:
        if guard.is_guard and name in names.built_by(guard, stage.spec.definitions):
            inside = (n for n in getattr(guard.node, "body", []) if name in Statement(n).builds)
            line = next(inside, guard.node).lineno
            message = f'{name} is set up only under `if __name__ == "__main__":`, on line {line}.'
            return feedback(message, mistakes.UNDER_MAIN_GUARD, line)
    return None


def _deleted(stage: RemoteModule, name: str) -> Feedback | None:
    given = given_code(stage.spec.stub, stage.spec.definitions)
    present = {*stage.work.names.builders, *stage.spec.given}
    missing = [each for each in given if each not in present]
    if name not in missing:
        return None
    # What the file does not use, the stub that it was begun from may never have had.
    used = {read for statement in stage.work.names.statements for read in statement.reads}
    message = f"Your file lacks {name}, which is part of the lab's given code."
    if not isinstance(given[name], Definition):
        message = f"Your file lacks the lab's given line `{ast.unparse(given[name])}`."
    elif others := ", ".join(each for each in missing if each != name and each in used):
        message += f" It also lacks {others}."
    return feedback(message, mistakes.GIVEN_DELETED, None)


def _unavailable(stage: RemoteModule, lacking: str) -> Feedback | None:
    """Of something in the library that this Python lacks."""
    for path, source in stage.work.sources.items():
        for need in library_needs(source):
            if lacking.lstrip("_") in (need.what, need.what.rpartition(".")[2]):
                where = f"line {need.line} of {path}" if path else f"line {need.line}"
                return feedback(_lacks(need, where), OTHER_PYTHON, None if path else need.line)
    return None


def _lacks(need: Requirement, where: str) -> str:
    if need.needs.startswith("Python"):
        return f"{need.what}, on {where}, needs {need.needs} or newer. This is {PYTHON}."
    return f"{need.what}, on {where}, exists only on {need.needs}, and not here."
