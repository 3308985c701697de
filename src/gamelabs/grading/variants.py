"""Remedies for a file's top-level code. Each gives a failed exercise a second attempt."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gamelabs.program.leftovers import Leftovers, leftovers
from gamelabs.program.names import Names
from gamelabs.program.program import given_code
from gamelabs.sandbox.student_process import LoadReport, Variant
from gamelabs.wire.messages import StatementReport


@dataclass(frozen=True)
class Remedy:
    leftovers: Leftovers = field(default_factory=Leftovers)  # Statements to leave out.
    answers: Mapping[str, str] = field(default_factory=dict)  # For variables that `input()` sets.

    def variant(self, stand_ins: Mapping[str, Any]) -> Variant:
        return Variant({**self.answers, **stand_ins}, self.leftovers.lines)


AS_WRITTEN = Remedy()


def remedies(load: LoadReport) -> list[Remedy]:
    spec, names = load.spec, load.program.names
    given = given_code(spec.stub, spec.definitions).keys() - spec.given.keys()
    answers = dict.fromkeys(asked_for(names, load.as_written, spec.definitions), "")
    found = [Remedy(each, answers) for each in leftovers(names, spec.definitions, given)]
    return [Remedy(answers=answers), *found] if answers else found


def asked_for(
    names: Names, reports: Iterable[StatementReport], exercises: Collection[str]
) -> Iterator[str]:
    """Yield the variables that functions read, and that an abandoned `input()` was to set."""
    functions = [name for each in names.statements if each.is_definition for name in each.binds]
    for report in reports:
        statement = None if report.module else names.at.get(report.line)
        if statement and report.problem and report.problem.kind == "input":
            read = statement.binds & names.reach(functions) - {*exercises}
            yield from (name for name in sorted(read) if names.builders[name][0] is statement)
