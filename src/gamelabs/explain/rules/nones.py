"""Finds the call behind a None, where that call changes a list in place."""

import ast

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.functions import IN_PLACE, Function, called_name, is_none
from gamelabs.explain.phrases import code
from gamelabs.program.source import Source
from gamelabs.results import Mistake

CHANGES_IN_PLACE = Mistake(
    "uses the None of a change in place",
    "sort(), reverse(), append() and shuffle() change the list itself, and return None.",
)


def origin(source: Source, function: Function, node: ast.expr) -> Diagnosis | None:
    """Explain why an expression that is known to have been None had that value, if possible."""
    values = [node]
    if isinstance(node, ast.Name):
        setters = function.setters(node.id) or source.definitions.get(node.id, [])
        values = [each.value for each in setters if isinstance(each, ast.Assign)]
    for value in () if any(map(is_none, values)) else values:
        name = called_name(value)
        is_own = name in source.definitions or source.nested(name)
        if name in (*IN_PLACE, "shuffle") and not is_own:
            fact = f"On line {value.lineno}, {code(value)} gives None."
            return Diagnosis(CHANGES_IN_PLACE, value.lineno, fact)
    return None
