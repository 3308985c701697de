"""What a diagnosis can see of the student's code, before its hint speaks of that code."""

import ast

from gamelabs.program.program import given_code
from gamelabs.remote.call import Call
from gamelabs.remote.caller import current_caller


def failed_line(call: Call) -> str:
    """Return the text of the line on which a call raised, or "" if it did not."""
    frames = call.problem.frames if call.problem else []
    return current_caller().process.program.source.line(frames[-1][0]) if frames else ""


def own_code(name: str) -> list[ast.AST]:
    """Return every node of a definition and its helpers, without given code or other exercises."""
    spec, program = current_caller().spec, current_caller().process.program
    given = given_code(spec.stub, spec.definitions)
    others, names = {*spec.definitions, *given} - {name}, program.names
    used = sorted(names.reach([name], short_of=others) - others)
    statements = [statement for each in used for statement in names.builders.get(each, ())]
    return [node for statement in statements for node in ast.walk(statement.node)]


def mentions(name: str, *words: str) -> bool:
    """Whether `own_code(name)` has any of these words as a name or an attribute."""
    return any(getattr(n, "id", getattr(n, "attr", None)) in words for n in own_code(name))
