"""Rules about a value of the wrong type for what was done with it, and about wrong arguments.

Their hints say how Python works, and advise nothing. Advice comes from an edit that has been tried.
"""

import ast
import builtins
import re
from collections.abc import Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.failure import Evidence
from gamelabs.explain.evidence.functions import Function, called_name
from gamelabs.explain.evidence.raise_site import Operand, RaiseSite
from gamelabs.explain.phrases import code, listed
from gamelabs.explain.rules import nones
from gamelabs.results import Mistake
from gamelabs.text import counted

NOT_CALLED = Mistake(
    "function named but not called", "A function runs only when round brackets follow its name."
)
HIDES_FUNCTION = Mistake(
    "variable hides a function", "One name cannot stand for both a function and a value."
)
NO_FUNCTION = Mistake(
    "calls what is no function", "Round brackets straight after a value try to call it."
)
USES_NONE = Mistake("uses None as a value", "None stands for no value, and cannot be worked with.")
TEXT_AND_NUMBER = Mistake(
    "mixes text and a number", 'Text and numbers are different types: "1" is not 1.'
)
MIXED_COLLECTIONS = Mistake(
    "joins two kinds of collection", "`+` joins a list only to a list, and a tuple only to a tuple."
)
WHOLE_FOR_ITEM = Mistake(
    "whole collection in place of an item",
    "One side is a whole collection, and the other is a single value.",
)
NO_ITEMS = Mistake(
    "takes a single value for a collection", "A number has no items to loop over or take."
)
NO_WHOLE_NUMBER = Mistake(
    "no whole number where one is needed", "Positions and counts must be whole numbers."
)
UNCHANGEABLE = Mistake(
    "changes a tuple or a string", "A tuple or a string cannot be changed, only replaced whole."
)
NO_ATTRIBUTE = Mistake(
    "attribute that is not there", "What may follow a dot depends on the type of value before it."
)
UNPACKING = Mistake(
    "unpacks the wrong number of values", "Each name needs one item, with none left over."
)
WRONG_KIND = Mistake("value of the wrong type", "The line that failed cannot work with that type.")
LIBRARY_ARGUMENTS = Mistake(
    "wrong arguments for one of Python's functions",
    "At Python's prompt, help() tells what a function takes.",
)
OPERATOR = r"(operand|supported between|concatenate|multiply)"
# The first pattern that is found in the error's text names the mistake.
PATTERNS = {
    r"'(function|method|builtin_function_or_method)'": NOT_CALLED,
    r"NoneType": USES_NONE,
    r"'type' ": Mistake(WRONG_KIND.name, "That is the name of a type, and holds no data."),
    r"not callable": NO_FUNCTION,
    r"no attribute": NO_ATTRIBUTE,
    r"values to unpack": UNPACKING,
    r"support item": UNCHANGEABLE,
    r"indices must be|interpreted as an integer": NO_WHOLE_NUMBER,
    r"concatenate (list|tuple) \(not .(list|tuple)": MIXED_COLLECTIONS,
    rf"{OPERATOR}.*\b(list|tuple|set|dict)\b": WHOLE_FOR_ITEM,
    rf"{OPERATOR}(?=.*\b(int|float)\b).*\b(str|sequence)\b|string formatting": TEXT_AND_NUMBER,
    r"\b(int|float|bool)\b.*(iterable|subscriptable|no len)|non-iterable": NO_ITEMS,
    r"": WRONG_KIND,
}
# What else an error may call a type.
OTHER_WORDS = {"string": "str", "sequence": "str", "builtin_function_or_method": "function"}
OTHER_WORDS |= {"method": "function", "integers": "float"}


def wrong_type(site: RaiseSite) -> Iterator[Diagnosis]:
    """Show the values that a TypeError or an AttributeError is about."""
    if not site.says(r"TypeError|AttributeError|ValueError: .* values to unpack"):
        return
    mistake = next(each for pattern, each in PATTERNS.items() if re.search(pattern, site.error))
    for node in site.nodes if mistake is USES_NONE else ():
        may_be_none = site.evaluate(node).kind in ("NoneType", "") and _is_used(site, node)
        if may_be_none and (cause := nones.origin(site.source, site.function, node)):
            yield cause
    if suspects := _suspects(site):
        if mistake is USES_NONE:
            suspects = [each for each in suspects if each.kind == "NoneType"] or suspects
        name = ast.unparse(suspects[0].node)
        is_function = hasattr(builtins, name) or Function.named(site.source, name)
        if mistake is NO_FUNCTION and is_function:
            mistake = HIDES_FUNCTION
        # Where `items` came from says nothing about a method such as `items.append`.
        own = [s for s in suspects if s.kind != "function" or isinstance(s.node, ast.Name)]
        yield site.symptom(mistake, ", and ".join(map(str, suspects)), *own)


def _is_used(site: RaiseSite, node: ast.expr) -> bool:
    """Whether the statement does something with an expression's value."""
    return node in _iterated(site) or any(
        node in _operands(each) and called_name(each) != "print"
        for each in site.nodes
        if not site.evaluate(each).kind
    )


def _suspects(site: RaiseSite) -> list[Operand]:
    """Return the operands of the operation that failed, whose types the error names."""
    words = {*re.findall(r"\w+", site.error)}
    kinds = words | {OTHER_WORDS[word] for word in words & OTHER_WORDS.keys()}
    if "values to unpack" in site.error:
        return [each for each in map(site.evaluate, _iterated(site)[:1]) if each.kind]
    sure = [node for node in site.nodes if site.raises_again(node)]
    unknown = [node for node in site.nodes if not site.evaluate(node).kind]
    if "support item" in site.error:
        unknown = [node for node in site.nodes[::-1] if isinstance(node, ast.Subscript)]
    groups = [*map(_operands, sure or unknown)]
    if "iterable" in words and not sure:
        groups.insert(0, _iterated(site))
    called = [] if "callable" in words else [getattr(node, "func", None) for node in site.nodes]
    for group in groups:
        operands = [site.evaluate(node) for node in group if node not in called]
        if named := [each for each in operands if each.kind in kinds]:
            is_one = words & {"callable", "subscriptable"}
            return named[-1:] if site.says(".*argument of type") else named[: 1 if is_one else 2]
    return [each for node in sure for each in map(site.evaluate, _operands(node)[1:])]


def _operands(node: ast.AST) -> list[ast.expr]:
    """Return an operation's operands. For a call, they are the function and its arguments."""
    match node:
        case ast.Call(function, args):
            return [function, *args]
        case ast.Subscript(items, ast.Slice(lower, upper, step)):
            return [items, *filter(None, [lower, upper, step])]
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript() | ast.Attribute():
            return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return []


def _iterated(site: RaiseSite) -> list[ast.expr]:
    """Return the expressions that the statement loops over or unpacks."""
    found = [each.iter for node in site.nodes for each in getattr(node, "generators", ())]
    match site.statement:
        case ast.For(iter=items) | ast.Assign([ast.Tuple() | ast.List()], items):
            return [items, *found]
    return found


def bad_argument(evidence: Evidence) -> Iterator[Diagnosis]:
    """Detect a None or a function that was passed on, and made the called function raise."""
    if (site := evidence.calling_site) is None:
        return
    said = site.problem.text + site.problem.refusal
    for call in (node for node in site.nodes if isinstance(node, ast.Call)):
        callee = Function.named(site.source, called_name(call))
        if callee is None:
            continue
        called = {called_name(node) for node in ast.walk(callee.node)}
        for parameter, arg in zip(callee.parameters, map(site.evaluate, call.args), strict=False):
            if arg.kind == "function" and "function" in said and parameter not in called:
                yield site.symptom(NOT_CALLED, str(arg), arg)
            may_be_none = arg.kind == "NoneType" or (not arg.kind and called_name(arg.node))
            cause = nones.origin(site.source, site.function, arg.node)
            if "None" in said and may_be_none and cause:
                yield cause


def wrong_arguments(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a call whose arguments do not fit the function's parameters."""
    found = site.says(
        r"TypeError: (?:[\w<>]+\.)*(\w+)(?:\(\))? (takes|missing|expected|got (an unex|multiple))"
    )
    if found is None or "argument" not in site.error:
        return
    name = found[1]
    own = site.source.definition(name) or site.source.nested(name)
    calls = [n for n in site.nodes if isinstance(n, ast.Call) and called_name(n) == name]
    calls = [call for call in calls if not site.evaluate(call).kind]
    passes = listed(
        [f"{code(c)} passes {counted(len(c.args) + len(c.keywords), 'argument')}" for c in calls]
    )
    if calls and isinstance(own, ast.FunctionDef):
        fact = f"{passes}, and line {own.lineno} has `def {name}({ast.unparse(own.args)})`"
        is_method = isinstance(calls[0].func, ast.Attribute) and own.col_offset
        if is_method and "takes" in site.error and Function(own).parameters[:1] != ["self"]:
            fact += ". A method is also passed its object, as `self`"
        yield site.symptom(mistakes.WRONG_PARAMETERS, fact)
    elif calls and name not in site.load.spec.definitions:
        yield site.diagnosis(LIBRARY_ARGUMENTS, passes)
