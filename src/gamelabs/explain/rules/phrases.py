"""What a rule finds, and the words that the rules share."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from gamelabs.results import Feedback, Mistake
from gamelabs.text import printable, shorten

T = TypeVar("T")

NOUNS = {
    **{"int": "a number", "float": "a number", "str": "a string", "bool": "True or False"},
    **{"NoneType": "None", "dict": "a dictionary", "type": "a class"},
}


@dataclass
class Diagnosis:
    mistake: Mistake | None  # None if the fact is worth telling, but shows no cause.
    line: int
    fact: str  # What was seen, in whole sentences.

    def tell(self, why: Feedback) -> None:
        """Make this the diagnosis, with the fact at the head of the hint."""
        assert self.mistake
        why.hint = printable(f"{shorten(self.fact, 500)} {self.mistake.hint}")
        why.diagnosis, why.line = self.mistake.name, self.line


def first_cause(
    rules: Iterable[Callable[[T], Iterator[Diagnosis]]], evidence: T
) -> Diagnosis | None:
    return next((cause for rule in rules for cause in rule(evidence)), None)


def code(node: ast.AST) -> str:
    """An expression, or the first line of a statement, for use in a sentence."""
    first_line = ast.unparse(node).partition("\n")[0].removesuffix(":")
    return f"`{shorten(first_line, 60)}`"


def noun(kind: str) -> str:
    return NOUNS.get(kind) or f"{'an' if kind[:1] in 'aeiouAEIOU' else 'a'} {kind}"


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
