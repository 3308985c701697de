"""The ways in which a file may be helped, each for a second attempt at an exercise that failed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gamelabs.analysis.leftovers import Leftovers, leftovers
from gamelabs.analysis.work import given_code
from gamelabs.sandbox.submission import Variant
from gamelabs.suite.stage import Stage


@dataclass
class Help:
    """With nothing in it, the file as written."""

    leftovers: Leftovers = field(default_factory=Leftovers)
    answers: dict[str, str] = field(default_factory=dict)  # For variables that `input()` would set.

    def variant(self, source: str, stand_ins: dict[str, Any]) -> Variant:
        return Variant(source, self.answers | stand_ins, self.leftovers.lines)


def helps(stage: Stage) -> list[Help]:
    suite, names = stage.suite, stage.work.names
    given = given_code(suite.stub, suite.definitions).keys() - suite.given.keys()
    answers = dict.fromkeys(_asked_for(stage), "")
    found = leftovers(names, suite.definitions, given)
    return [Help(answers=answers)] * bool(answers) + [Help(each, answers) for each in found]


def _asked_for(stage: Stage) -> Iterator[str]:
    """After `name = input()` is abandoned, a function may still greet the player by name."""
    names, exercises = stage.work.names, stage.suite.definitions
    for event in stage.submission.events:
        if event.problem and event.problem.kind == "input" and not event.module:
            for name in sorted(names.at[event.line].binds if event.line in names.at else ()):
                is_new = names.builders.get(name, [None])[0] is names.at[event.line]
                if is_new and name in names.reach(exercises) - {*exercises}:
                    yield name
