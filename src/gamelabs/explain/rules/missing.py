"""Rules about a cause outside the exercise: a line that did not run, or is not there."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.rules import general
from gamelabs.explain.syntax import diagnose_syntax_error
from gamelabs.program.names import Statement, bound_by
from gamelabs.program.portability import Requirement, library_needs
from gamelabs.program.program import given_code
from gamelabs.program.source import Definition, is_placeholder
from gamelabs.remote.run_errors import headline, what_happened
from gamelabs.results import PYTHON, Mistake
from gamelabs.sandbox.student_process import LoadReport
from gamelabs.wire.messages import RunError

LACKS = re.compile(
    r"(?:NameError: name|ImportError: cannot import name|AttributeError: .* has no attribute"
    r"|ModuleNotFoundError:(?: No module named)?) '([\w.]+)'"
)
MOST_STEPS = 4  # How far to follow a chain of abandoned lines, each needed by the one before.
IN_THE_FILE = "AttributeError: module 'lab' has no"
# No test program is labelled with this mistake, since it depends on the Python and the system.
OTHER_PYTHON = Mistake(
    "needs another Python or system",
    "The lab must work on any Python from 3.10 on, on any system. Can you do without this?",
)


def lacking_name(evidence: Evidence) -> Iterator[Diagnosis]:
    """Explain an error about a missing name that the file or a library should have supplied."""
    problem = evidence.failure.problem
    said = headline(problem) if problem and problem.kind == "error" else ""
    if cause := _behind_error(evidence.load, said):
        yield replace(cause, stands_alone=said.startswith(IN_THE_FILE))


def unfinished_part(evidence: Evidence) -> Iterator[Diagnosis]:
    """Report something that the exercise relies on, and that was not fully built."""
    for cause in _unfinished(evidence.load, evidence.attempt.exercise.name):
        # This is true but may not be the cause, so a mistake with other evidence takes priority.
        has_other = evidence.named_by_suite or general.behind_failure(evidence)
        yield Diagnosis(None, message=cause.message) if has_other else cause


def _behind_error(load: LoadReport, said: str) -> Diagnosis | None:
    """Return why a name is missing, if the error text `said` is about a missing name."""
    if (found := LACKS.match(said)) is None:
        return None
    name = found[1]
    if said.startswith(("NameError", "ImportError", IN_THE_FILE)):
        return _unavailable(load, name) or why_missing(load, name) or _starred(load, name)
    # It is a method, or is in another module.
    return _unavailable(load, name) or _refused(load, name) or _abandoned_elsewhere(load, name)


def why_missing(load: LoadReport, name: str) -> Diagnosis | None:
    """Return why the file has no `name`, though the student or the stub has written it."""
    return (
        _refused(load, name)
        or _abandoned_elsewhere(load, name)
        or abandoned(load, name)
        or _guarded(load, name)
        or _deleted(load, name)
    )


def _unfinished(load: LoadReport, exercise: str) -> Iterator[Diagnosis]:
    """Yield a diagnosis for each thing that an exercise relies on and was not fully built."""
    program, spec = load.program, load.spec
    has_empty = any(map(is_placeholder, load.source.tree.body))
    if not (program.syntax_errors or load.abandoned or has_empty):
        return
    others = {*spec.definitions} - {exercise}
    given = given_code(spec.stub, spec.definitions).keys() | spec.given.keys()
    for name in sorted(program.names.reach([exercise], short_of=others) - others - given):
        for error in program.syntax_errors:
            if name in {error.inside, *error.names}:
                yield diagnose_syntax_error(error)
        cause = abandoned(load, name, asking=False)
        if {is_placeholder(each.node) for each in program.names.builders.get(name, ())} == {True}:
            cause = cause or _guarded(load, name)
        if cause:
            yield cause


def _refused(load: LoadReport, name: str) -> Diagnosis | None:
    """Return the syntax error that kept `name` from being defined, if any."""
    errors = [error for error in load.program.syntax_errors if name in error.names]
    return diagnose_syntax_error(errors[0]) if errors else None


def abandoned(
    load: LoadReport, name: str, *, asking: bool = True, called: str = "", steps: int = MOST_STEPS
) -> Diagnosis | None:
    """Explain why a top-level statement that builds `name` was abandoned, if one was.

    A statement that asked for input counts only if `asking` is set. `called` replaces `name` in the
    message, and `steps` limits how far one missing name is followed to another.
    """
    for line, problem in sorted(load.abandoned.items()):
        statements = [each for each in load.program.names.statements if each.line == line]
        is_builder = any(name in _built_by(load, each) for each in statements)
        if is_builder and (asking or problem.kind != "input"):
            cause = _for_want_of(load, problem, steps - 1) if steps else None
            return cause or _of_abandoned(f"line {line}", called or name, problem, line)
    return None


def _for_want_of(load: LoadReport, problem: RunError, steps: int) -> Diagnosis | None:
    """Return why a name is missing, if that is the `problem` for which a line was abandoned."""
    if (lacking := LACKS.match(headline(problem))) is None:
        return None
    name = lacking[1]
    return (
        _unavailable(load, name)
        or _refused(load, name)
        or _deleted(load, name)
        or abandoned(load, name, steps=steps)
    )


def _starred(load: LoadReport, name: str) -> Diagnosis | None:
    """Blame a failed `import *`, which may have been meant to supply any name."""
    return abandoned(load, "*", called=f"other names, perhaps {name} too")


def _built_by(load: LoadReport, statement: Statement) -> set[str]:
    """Return the names that an abandoned statement was to build.

    For an import of several names, these are only the ones that the error mentions, if any.
    """
    if isinstance(statement.node, ast.Import | ast.ImportFrom):
        said = load.abandoned[statement.line].text
        failed = [alias for alias in statement.node.names if f"'{alias.name}'" in said]
        return {name for alias in failed for name in bound_by(alias)} or statement.binds
    return load.program.names.built_by(statement, load.spec.definitions)


def _abandoned_elsewhere(load: LoadReport, name: str) -> Diagnosis | None:
    """Explain an abandoned statement that binds `name` in another of the student's modules."""
    for event in load.as_written:
        module = load.program.modules.get(event.module)
        nodes = [node for node in module.tree.body if node.lineno == event.line] if module else []
        if event.problem and any(name in bound_by(node) for node in nodes):
            lacking = LACKS.match(headline(event.problem))
            if cause := _unavailable(load, lacking[1]) if lacking else None:
                return cause
            importing = abandoned(load, name)
            line = importing.line if importing else None
            return _of_abandoned(f"line {event.line} of {event.module}", name, event.problem, line)
    return None


def _of_abandoned(where: str, name: str, problem: RunError, line: int | None) -> Diagnosis:
    what = "asks for input()" if problem.kind == "input" else what_happened(problem)
    mistake = general.behind_problem(problem) if problem.kind != "input" else None
    message = f"The code on {where}, which builds {name}, {what}, so it was abandoned."
    return Diagnosis(mistake or mistakes.ABANDONED, line, message=message)


def _guarded(load: LoadReport, name: str) -> Diagnosis | None:
    """Detect that `name` is set up under `if __name__ == "__main__":`."""
    names = load.program.names
    for guard in names.statements:
        if guard.is_guard and name in names.built_by(guard, load.spec.definitions):
            inside = (n for n in getattr(guard.node, "body", []) if name in Statement(n).builds)
            line = next(inside, guard.node).lineno
            message = f'{name} is set up only under `if __name__ == "__main__":`, on line {line}.'
            return Diagnosis(mistakes.UNDER_MAIN_GUARD, line, message=message)
    return None


def _deleted(load: LoadReport, name: str) -> Diagnosis | None:
    """Detect that `name` is given code which the file lacks."""
    given = given_code(load.spec.stub, load.spec.definitions)
    present = {*load.program.names.builders, *load.spec.given}
    missing = [each for each in given if each not in present]
    if name not in missing:
        return None
    # List only names that the file uses: the student's copy of the stub may never have had others.
    used = {read for statement in load.program.names.statements for read in statement.reads}
    message = f"Your file lacks {name}, which is part of the lab's given code."
    if not isinstance(given[name], Definition):
        message = f"Your file lacks the lab's given line `{ast.unparse(given[name])}`."
    elif others := ", ".join(each for each in missing if each != name and each in used):
        message += f" It also lacks {others}."
    return Diagnosis(mistakes.GIVEN_DELETED, message=message)


def _unavailable(load: LoadReport, lacking: str) -> Diagnosis | None:
    """Detect that `lacking` is a part of the standard library that this Python or system lacks."""
    for path, source in load.program.sources.items():
        for need in library_needs(source):
            if lacking.lstrip("_") in (need.what, need.what.rpartition(".")[2]):
                where = f"line {need.line} of {path}" if path else f"line {need.line}"
                line = None if path else need.line
                return Diagnosis(OTHER_PYTHON, line, message=_lacks(need, where))
    return None


def _lacks(need: Requirement, where: str) -> str:
    if need.needs.startswith("Python"):
        return f"{need.what}, on {where}, needs {need.needs} or newer. This is {PYTHON}."
    return f"{need.what}, on {where}, exists only on {need.needs}, and not here."
