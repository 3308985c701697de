"""Rules about a call that is missing, is not of a function, or has the wrong arguments."""

import ast
import builtins
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.functions import Function, called_name
from gamelabs.explain.evidence.raise_site import Operand, RaiseSite
from gamelabs.explain.phrases import code
from gamelabs.explain.rules.operands import misused, names_kind
from gamelabs.explain.rules.unset import HIDES_FUNCTION
from gamelabs.results import Mistake
from gamelabs.text import counted

NOT_CALLED = Mistake(
    "function named but not called",
    "A function's name alone stands for the function itself. What makes it run, and give a result?",
)
SQUARE_BRACKETS = Mistake(
    NOT_CALLED.name,
    "Did you mean to call it, or to take an item from something else? Which brackets do which?",
)
CALLED_TOO_SOON = Mistake(
    "calls a function where it should hand it back",
    "Brackets run a function at once. Does the caller want its result, or the function itself?",
)
NO_FUNCTION = Mistake(
    "calls what is no function",
    "Round brackets straight after a value call it. Did you mean square ones, or none, "
    "or is an operator or a comma missing?",
)
LIBRARY_ARGUMENTS = Mistake(
    "wrong arguments for one of Python's functions",
    "help() at Python's prompt tells what a function takes. Compare that with this call.",
)


def function_used(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a function that was used as a value where it should have been called."""
    if names_kind(site, "function", "method", "builtin_function_or_method"):
        used = site.of_kind("function", misused(site, "function"))
        if used is None or site.says("AttributeError"):
            return
        if site.says(".*not subscriptable"):
            yield site.diagnosis(
                SQUARE_BRACKETS, f"{used.code} is a function, but has square brackets"
            )
        yield not_called(site, used)


def not_called(site: RaiseSite, used: Operand) -> Diagnosis:
    """Report an uncalled function. If it was assigned to a variable, blame that assignment."""
    match site.function.setters(ast.unparse(used.node)) if site.function else []:
        case [ast.Assign(value=ast.Name() | ast.Attribute() as value, lineno=line)]:
            fact = f"{used.code} is a function, as line {line} does not call {code(value)}"
            return site.diagnosis(NOT_CALLED, fact, blame_line=line)
    return site.diagnosis(NOT_CALLED, f"{used.code} is a function, and is not called")


def function_passed(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect an uncalled function in a look-up, from a KeyError or ValueError that shows it."""
    if found := site.says(r"(?:Key|Value)Error: .*<(?:function|bound method) (?:\w+\.)*(\w+)"):
        yield from named_not_called(site, found[1])


def named_not_called(site: RaiseSite, name: str) -> Iterator[Diagnosis]:
    """Yield a diagnosis for each place where the function `name` is mentioned but not called."""
    nodes = site.function.nodes if site.function else []
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        if isinstance(node, ast.Name) and node.id == name and node not in called:
            fact = f"On line {node.lineno}, `{name}` is a function, and is not called."
            yield Diagnosis(NOT_CALLED, node.lineno, fact)


def not_callable(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a call of a value that is not a function, such as a variable that hides one."""
    found = site.says(r"TypeError: '(?!NoneType)(\w+)' object is not callable")
    if found and (used := site.of_kind(found[1], misused(site, found[1]))):
        name = ast.unparse(used.node)
        definitions = site.source.definitions.get(name, [])
        is_own = any(isinstance(each, ast.FunctionDef) for each in definitions)
        if is_own or hasattr(builtins, name):
            local = [each for function in site.functions for each in function.setters(name)]
            is_parameter = site.function and name in site.function.parameters
            lines = [site.function.line] if site.function and is_parameter else []
            lines += [each.lineno for each in [*local, *definitions[-1:]]]
            if lines:
                fact = f"{used}, and not the function of that name: line {lines[0]} makes it so"
                yield site.diagnosis(HIDES_FUNCTION, fact, blame_line=lines[0])
        yield site.diagnosis(NO_FUNCTION, f"{used}, but is called like a function")


def wrong_arguments(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a call whose arguments do not fit the function's parameters."""
    found = site.says(
        r"TypeError: (?:[\w<>]+\.)*(\w+)(?:\(\))? (takes|missing|expected|got (an unex|multiple))"
    )
    if found is None or "argument" not in site.error:
        return
    name = found[1]
    calls = [n for n in site.nodes if isinstance(n, ast.Call) and called_name(n) == name]
    calls = [call for call in calls if not site.evaluate(call).kind]
    own = site.source.definition(name) or site.source.nested(name)
    if len(calls) != 1 or any(isinstance(arg, ast.Starred) for arg in calls[0].args):
        if own is None and calls:
            yield site.diagnosis(LIBRARY_ARGUMENTS, f"a call of `{name}` does not fit")
        return
    is_returned = isinstance(site.statement, ast.Return) and site.statement.value is calls[0]
    if is_returned and site.function and own in site.function.node.body and not calls[0].args:
        yield site.diagnosis(CALLED_TOO_SOON, f"{code(calls[0])} calls the inner function")
    count = len(calls[0].args) + len(calls[0].keywords)
    passes = f"{code(calls[0])} passes {counted(count, 'argument')}"
    if isinstance(own, ast.FunctionDef):
        fact = f"{passes}, and line {own.lineno} has `def {name}({ast.unparse(own.args)})`"
        is_method = isinstance(calls[0].func, ast.Attribute) and own.col_offset
        if is_method and "takes" in site.error and Function(own).parameters[:1] != ["self"]:
            fact += ". A method is also passed its object, as `self`"
        yield site.diagnosis(mistakes.WRONG_PARAMETERS, fact)
    elif name not in site.load.spec.definitions:
        yield site.diagnosis(LIBRARY_ARGUMENTS, passes)
