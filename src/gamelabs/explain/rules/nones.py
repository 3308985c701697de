"""Finds where a None came from."""

import ast

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.functions import IN_PLACE, Function, called_name
from gamelabs.explain.phrases import code
from gamelabs.program.source import Source
from gamelabs.results import Mistake

CHANGES_IN_PLACE = Mistake(
    "uses the None of a change in place",
    "sort(), reverse(), append(), shuffle() and their like change the list itself, and give back "
    "None. Where is the changed list afterwards?",
)
HELPER_GIVES_NONE = Mistake(
    "helper returns nothing", "A function hands a value to its caller only through `return`."
)
USES_PRINT = Mistake(
    "uses the result of print", "print() shows a value to a person, and itself gives back None."
)


def origin(source: Source, function: Function | None, node: ast.expr) -> Diagnosis | None:
    """Explain why an expression that is known to have been None had that value, if possible."""
    if isinstance(node, ast.Name):
        return _of_variable(source, function, node)
    name, line = called_name(node), node.lineno
    if not isinstance(node, ast.Call):
        return None
    if isinstance(node.func, ast.Name) and (helper := Function.named(source, name)):
        return None if helper.gives_a_value else _of_helper(helper, node)
    if name in source.definitions or source.nested(name):
        return None
    if name == "print":
        return Diagnosis(USES_PRINT, line, f"On line {line}, {code(node)} gives None.")
    if name == "shuffle" or (name in IN_PLACE and isinstance(node.func, ast.Attribute)):
        return Diagnosis(CHANGES_IN_PLACE, line, f"On line {line}, {code(node)} gives None.")
    return None


def _of_helper(helper: Function, call: ast.Call) -> Diagnosis:
    fact = f"{code(call)}, on line {call.lineno}, gives None: {helper.name}"
    match helper.node.body[-1]:
        case ast.Expr(value=last) if last in helper.prints:
            return Diagnosis(
                mistakes.PRINTS_ANSWER, last.lineno, f"{fact} prints, and has no `return`."
            )
    return Diagnosis(HELPER_GIVES_NONE, helper.line, f"{fact} returns no value.")


def _of_variable(source: Source, function: Function | None, node: ast.Name) -> Diagnosis | None:
    """Explain a variable's None by the first call assigned to it that gives None.

    There is no diagnosis if the variable may have been set to a literal None.
    """
    if function and node.id in function.variables:
        setters = function.setters(node.id)
        loops = function.loops_around(node.lineno)
        last_line = (loops[-1].end_lineno or 0) if loops else node.lineno
        setters = [each for each in setters if each.lineno <= last_line]
    else:
        setters = [*source.definitions.get(node.id, [])]
    values = [each.value for each in setters if isinstance(each, ast.Assign)]
    if any(isinstance(value, ast.Constant) and value.value is None for value in values):
        return None
    calls = [value for value in values if isinstance(value, ast.Call)]
    causes = [cause for call in calls if (cause := origin(source, function, call))]
    return causes[0] if causes else None
