"""The ways in which a file may be helped, each for a second attempt at an exercise that failed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from gamelabs.program.leftovers import Leftovers, leftovers
from gamelabs.program.names import Names
from gamelabs.program.program import given_code
from gamelabs.remote.module import RemoteModule
from gamelabs.sandbox.student_process import Variant
from gamelabs.wire.messages import StatementReport


@dataclass
class Help:
    """With nothing in it, the file as written."""

    leftovers: Leftovers = field(default_factory=Leftovers)
    answers: dict[str, str] = field(default_factory=dict)  # For variables that `input()` would set.

    def variant(self, source: str, stand_ins: dict[str, Any]) -> Variant:
        return Variant(source, self.answers | stand_ins, self.leftovers.lines)


def helps(stage: RemoteModule) -> list[Help]:
    spec, names = stage.spec, stage.work.names
    given = given_code(spec.stub, spec.definitions).keys() - spec.given.keys()
    answers = dict.fromkeys(asked_for(names, stage.submission.events, spec.definitions), "")
    found = leftovers(names, spec.definitions, given)
    return [Help(answers=answers)] * bool(answers) + [Help(each, answers) for each in found]


def asked_for(
    names: Names, events: list[StatementReport], exercises: Collection[str]
) -> Iterator[str]:
    """After `name = input()` is abandoned, a function may still greet the player by name."""
    functions = [name for each in names.statements if each.is_definition for name in each.binds]
    for event in events:
        statement = None if event.module else names.at.get(event.line)
        if statement and event.problem and event.problem.kind == "input":
            read = statement.binds & names.reach(functions) - {*exercises}
            yield from (name for name in sorted(read) if names.builders[name][0] is statement)
