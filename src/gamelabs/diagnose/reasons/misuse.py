"""A value of the wrong type for what was done with it."""

import ast
import builtins
from collections.abc import Iterator
from itertools import pairwise

from gamelabs.diagnose import mistakes
from gamelabs.diagnose.reasons import nones
from gamelabs.diagnose.reasons.cause import Cause, code, counted, noun
from gamelabs.diagnose.reasons.functions import Function, called_name, parts
from gamelabs.diagnose.reasons.site import COLLECTIONS, NUMBERS, SEQUENCES, UNKNOWN, Seen, Site
from gamelabs.diagnose.reasons.unset import HIDES_FUNCTION, closest
from gamelabs.suite import Mistake

NOT_CALLED = Mistake(
    "function named but not called",
    "A function's name alone stands for the function itself. What makes it run, and give a result?",
)
SQUARE_BRACKETS = Mistake(NOT_CALLED.name, "Which kind of brackets calls a function?")
CALLED_TOO_SOON = Mistake(
    "calls a function where it should hand it back",
    "Brackets run a function at once. Does the caller want its result, or the function itself?",
)
NO_FUNCTION = Mistake(
    "calls what is no function",
    "Round brackets straight after a value call it. Did you mean square ones, or none, "
    "or is an operator or a comma missing?",
)
TEXT_AND_NUMBER = Mistake(
    "mixes text and a number",
    'Python never turns one into the other by itself: "1" is not 1. Which of the two is needed?',
)
WHOLE_FOR_ITEM = Mistake(
    "whole collection in place of an item",
    "One side is a whole collection, and the other a single value. Which did you mean on each?",
)
MIXED_COLLECTIONS = Mistake(
    "joins two kinds of collection", "`+` joins a list only to a list, and a tuple only to a tuple."
)
NO_ITEMS = Mistake(
    "takes a single value for a collection",
    "A number has no items and no length. Is this the value that you meant to look inside?",
)
LOOPS_OVER_NUMBER = Mistake(
    "loops over a number",
    "`for` needs something with items in it. What gives all the whole numbers below a number?",
)
NO_WHOLE_NUMBER = Mistake(
    "no whole number where one is needed",
    "Positions and counts are whole numbers. Which one did you mean? `/` never gives one.",
)
ITEM_AS_INDEX = Mistake(
    "uses an item as a position",
    "`for x in items` gives the items themselves, and not their positions. Which do you need?",
)
UNCHANGEABLE = Mistake(
    "changes a tuple or a string",
    "Tuples and strings cannot be changed. Can you replace the whole of it, or build a new one?",
)
OTHER_TYPES_METHOD = Mistake(
    "method of another type",
    "Each type has its own methods. Is this value of the type that you expect, and what does that "
    "type offer?",
)
NO_ATTRIBUTE = Mistake(
    "attribute that is not there",
    "Is this the object that you meant? Where would it get that name?",
)
LIBRARY_ARGUMENTS = Mistake(
    "wrong arguments for one of Python's functions",
    "help() at Python's prompt tells what a function takes. Compare that with this call.",
)
UNPACKING = Mistake(
    "unpacks the wrong number of values",
    "Several names on the left need exactly as many values. What does each one hold here?",
)
UNHASHABLE = Mistake(
    "list as a key", "A key, or a member of a set, must be something that cannot change."
)
TYPES = (list, str, dict, set, tuple)


def _operands(node: ast.AST) -> list[ast.expr]:
    """The values that an operation is done with."""
    match node:
        case ast.Call(func=function, args=args):
            return [function, *args]
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript() | ast.Attribute():
            return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return []


def _iterated(site: Site) -> list[ast.expr]:
    """What the statement loops over, looks through or unpacks."""
    found = [site.statement.iter] if isinstance(site.statement, ast.For) else []
    match site.statement:
        case ast.Assign(targets=[ast.Tuple() | ast.List()], value=value):
            found.append(value)
        case ast.AugAssign(op=ast.Add(), value=value):
            found.append(value)
    for node in site.nodes:
        found += [each.iter for each in getattr(node, "generators", ())]
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            found.append(node.comparators[0])
    return found


def _misused(site: Site, kind: str) -> list[ast.expr]:
    """The expressions that may have had this type, where the error says that it will not do."""
    if found := site.says(r"AttributeError: .* has no attribute '(\w+)'"):
        used = [n.value for n in site.nodes if isinstance(n, ast.Attribute) and n.attr == found[1]]
    elif site.says(r".* is not (subscriptable)|.* item (assignment|deletion)"):
        used = [node.value for node in site.nodes if isinstance(node, ast.Subscript)]
    elif site.says(r".* is not callable"):
        used = [node.func for node in site.nodes if isinstance(node, ast.Call)]
    else:
        failing = [node for node in site.nodes if not site.seen(node).kind]
        calls = [node for node in failing if isinstance(node, ast.Call)]
        used = _iterated(site) if "iterable" in site.error else []
        used += [arg for call in calls if not _is_students(site, call) for arg in call.args]
        operations = [n for n in failing if isinstance(n, ast.BinOp | ast.UnaryOp | ast.Compare)]
        if site.says(r".*(operand|not supported between|concatenate|multiply)"):
            used = [each for node in operations for each in _operands(node)]
        elif site.says(r".* indices must be"):
            used = [node.slice for node in failing if isinstance(node, ast.Subscript)]
    if sure := site.of_kind(kind, used):
        return [sure.node]
    return [node for node in used if not site.seen(node).kind]


def _is_students(site: Site, call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id in site.source.definitions


def _names_kind(site: Site, *kinds: str) -> bool:
    quoted = "|".join(kinds)
    return bool(site.says(rf"""(Type|Attribute)Error: .*(['"]|not |non-iterable )({quoted})\b"""))


def none_used(site: Site) -> Iterator[Cause]:
    if _names_kind(site, "NoneType"):
        suspects = _misused(site, "NoneType")
        for node in suspects:
            is_sure = site.seen(node).kind == "NoneType"
            cause = nones.origin(site.source, site.function, node)
            if cause and isinstance(node, ast.Call):
                yield cause
            elif is_sure:
                said = site.cause(None, f"{code(node)} is None")
                yield (
                    Cause(cause.mistake, cause.line, f"{said.fact} {cause.fact}") if cause else said
                )


def function_used(site: Site) -> Iterator[Cause]:
    if _names_kind(site, "function", "method", "builtin_function_or_method"):
        used = site.of_kind("function", _misused(site, "function"))
        if used is None or site.says("AttributeError"):
            return
        if site.says(".*not subscriptable"):
            yield site.cause(SQUARE_BRACKETS, f"{used.code} is a function, but has square brackets")
        yield not_called(site, used)


def not_called(site: Site, used: Seen) -> Cause:
    """At the line that names the function, if a variable has carried it here."""
    match site.function.setters(ast.unparse(used.node)) if site.function else []:
        case [ast.Assign(value=ast.Name() | ast.Attribute() as value, lineno=line)]:
            fact = f"{used.code} is a function, as line {line} does not call {code(value)}"
            return Cause(NOT_CALLED, line, site.cause(None, fact).fact)
    return site.cause(NOT_CALLED, f"{used.code} is a function, and is not called")


def function_passed(site: Site) -> Iterator[Cause]:
    """To a look-up, whose error shows the function itself."""
    if found := site.says(r"(?:Key|Value)Error: .*<(?:function|bound method) (?:\w+\.)*(\w+)"):
        yield from named_not_called(site, found[1])


def named_not_called(site: Site, name: str) -> Iterator[Cause]:
    """Of a function that has turned up where a value was due."""
    nodes = site.function.nodes if site.function else []
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        if isinstance(node, ast.Name) and node.id == name and node not in called:
            fact = f"On line {node.lineno}, `{name}` is a function, and is not called."
            yield Cause(NOT_CALLED, node.lineno, fact)


def not_callable(site: Site) -> Iterator[Cause]:
    found = site.says(r"TypeError: '(\w+)' object is not callable")
    if found and (used := site.of_kind(found[1], _misused(site, found[1]))):
        name = ast.unparse(used.node)
        definitions = site.source.definitions.get(name, [])
        is_own = any(isinstance(each, ast.FunctionDef) for each in definitions)
        if is_own or hasattr(builtins, name):
            local = [each for function in site.functions for each in function.setters(name)]
            is_parameter = site.function and name in site.function.parameters
            lines = [site.function.line] if site.function and is_parameter else []
            lines += [each.lineno for each in [*local, *definitions[-1:]]]
            fact = f"{used}, and not the function of that name"
            if lines:
                fact = site.cause(None, f"{fact}: line {lines[0]} makes it so").fact
                yield Cause(HIDES_FUNCTION, lines[0], fact)
        yield site.cause(NO_FUNCTION, f"{used}, but is called like a function")


def mixed_types(site: Site) -> Iterator[Cause]:
    if not site.says(r"TypeError: .*(operand|not supported between|concatenate|multiply|as left)"):
        return
    operands = [*map(site.seen, _operands(site.culprit(ast.BinOp | ast.Compare)))]
    for left, right in pairwise(operands):
        kinds, both = {left.kind, right.kind}, f"{left}, and {right}"
        wholes = kinds.intersection(COLLECTIONS)
        if (
            len(kinds) == 1
            or "" in kinds
            or not all(kind in site.error or kind in ("str", "int") for kind in kinds)
        ):
            continue
        if "str" in kinds and kinds.intersection(NUMBERS):
            yield site.cause(TEXT_AND_NUMBER, both)
        elif len(wholes) == 2 and "concatenate" in site.error:
            yield site.cause(MIXED_COLLECTIONS, both)
        elif wholes and kinds & {*NUMBERS, "str"}:
            yield site.cause(WHOLE_FOR_ITEM, both)
        yield site.cause(None, both)
    if operands and site.says(
        r'.*concatenate str \(not "(int|float)"|.*\+=?: \'(int|float)\' and \'str'
    ):
        sum_ = code(site.culprit(ast.BinOp | ast.Compare))
        yield site.cause(TEXT_AND_NUMBER, f"{sum_} adds a string and a number")


def no_items(site: Site) -> Iterator[Cause]:
    found = site.says(
        r"TypeError: (?:'|object of type '|argument of type '|cannot unpack non-iterable )"
        r"(int|float|bool)\b.*(iterable|subscriptable|no len|object$)"
    )
    if found and (used := site.of_kind(found[1], _misused(site, found[1]))):
        is_loop = isinstance(site.statement, ast.For) and site.statement.iter is used.node
        yield site.cause(LOOPS_OVER_NUMBER if is_loop else NO_ITEMS, str(used))


def loop_over_items(site: Site, index: ast.expr) -> ast.For | None:
    """The loop whose variable this index is made of, if that gives a collection's items."""
    names = {node.id for node in parts([index]) if isinstance(node, ast.Name)}
    is_direct = not any(isinstance(node, ast.Call | ast.Subscript) for node in parts([index]))
    for loop in site.function.loops_around(site.line) if site.function and is_direct else ():
        is_its = isinstance(loop, ast.For) and getattr(loop.target, "id", "") in names
        if (
            is_its
            and isinstance(loop, ast.For)
            and site.look_at(loop.iter).kind in ("list", "tuple", "str")
        ):
            return loop
    return None


def no_whole_number(site: Site) -> Iterator[Cause]:
    found = site.says(r"TypeError: '(\w+)' object cannot be interpreted as an integer")
    found = found or site.says(r"TypeError: \w+ indices must be integers.*?(?:not '?(\w+)'?)?$")
    if found is None:
        return
    indexes = [node.slice for node in site.nodes if isinstance(node, ast.Subscript)]
    kinds = [found[1]] if found[1] else [site.seen(index).kind for index in indexes]
    for kind in (kind for kind in kinds if kind not in ("", "int")):
        if used := site.of_kind(kind, _misused(site, kind)):
            if loop := loop_over_items(site, used.node):
                yield site.cause(ITEM_AS_INDEX, f"{used}: one of the items of {code(loop.iter)}")
            yield site.cause(NO_WHOLE_NUMBER, str(used))


def unchangeable(site: Site) -> Iterator[Cause]:
    if found := site.says(r"TypeError: '(tuple|str)' object does(?: not|n't) support item"):
        changed = [
            n for n in site.nodes if isinstance(n, ast.Subscript) and type(n.ctx) is not ast.Load
        ]
        if used := site.of_kind(found[1], [node.value for node in changed]):
            yield site.cause(UNCHANGEABLE, str(used))


def unhashable(site: Site) -> Iterator[Cause]:
    if found := site.says(r"TypeError: .*unhashable type: '(list)'"):
        keys = _operands(site.culprit(ast.Subscript | ast.Compare | ast.Call))
        if used := site.of_kind(found[1], keys):
            yield site.cause(UNHASHABLE, str(used))


def no_attribute(site: Site) -> Iterator[Cause]:
    found = site.says(r"AttributeError: (?:module|type object)? ?'([\w.]+)'.* no attribute '(\w+)'")
    if found is None:
        return
    name = found[2]
    owners = [n.value for n in site.nodes if isinstance(n, ast.Attribute) and n.attr == name]
    for owner in map(site.seen, owners):
        if not owner.kind or name in owner.told.attributes:
            continue
        if owner.kind == "function":
            yield site.cause(NOT_CALLED, f"{owner.code} is a function, and is not called")
        others = [kind.__name__ for kind in TYPES if hasattr(kind, name)]
        if others and owner.kind in (*COLLECTIONS, *SEQUENCES, *NUMBERS):
            yield site.cause(OTHER_TYPES_METHOD, f"{owner}. `{name}` is for {noun(others[0])}")
        if meant := closest(name, owner.told.attributes):
            yield site.cause(mistakes.MISSPELT, f"{owner.code} has no `{name}`, but has `{meant}`")
        yield site.cause(NO_ATTRIBUTE, f"{owner}, which has no `{name}`")


def wrong_arguments(site: Site) -> Iterator[Cause]:
    found = site.says(
        r"TypeError: (?:[\w<>]+\.)*(\w+)(?:\(\))? (takes|missing|expected|got (an unex|multiple))"
    )
    if found is None or "argument" not in site.error:
        return
    name = found[1]
    calls = [n for n in site.nodes if isinstance(n, ast.Call) and called_name(n) == name]
    calls = [call for call in calls if not site.seen(call).kind]
    own = site.source.definition(name) or site.source.nested(name)
    if len(calls) != 1 or any(isinstance(arg, ast.Starred) for arg in calls[0].args):
        if own is None and calls:
            yield site.cause(LIBRARY_ARGUMENTS, f"a call of `{name}` does not fit")
        return
    is_returned = isinstance(site.statement, ast.Return) and site.statement.value is calls[0]
    if is_returned and site.function and own in site.function.node.body and not calls[0].args:
        yield site.cause(CALLED_TOO_SOON, f"{code(calls[0])} calls the inner function")
    count = len(calls[0].args) + len(calls[0].keywords)
    passes = f"{code(calls[0])} passes {counted(count, 'argument')}"
    if isinstance(own, ast.FunctionDef):
        fact = f"{passes}, and line {own.lineno} has `def {name}({ast.unparse(own.args)})`"
        is_method = isinstance(calls[0].func, ast.Attribute) and own.col_offset
        if is_method and "takes" in site.error and Function(own).parameters[:1] != ["self"]:
            fact += ". A method is also passed its object, as `self`"
        yield site.cause(mistakes.WRONG_PARAMETERS, fact)
    elif name not in site.stage.suite.definitions:
        yield site.cause(LIBRARY_ARGUMENTS, passes)


def unpacking(site: Site) -> Iterator[Cause]:
    if not site.says(r"ValueError: (not enough|too many) values to unpack"):
        return
    match site.statement:
        case ast.Assign(targets=[ast.Tuple(elts=names) | ast.List(elts=names)], value=value):
            seen = site.seen(value)
            if seen.size != len(names):
                fact = str(seen) if seen.kind else f"{seen.code} gives another number of values"
                yield site.cause(UNPACKING, f"there are {counted(len(names), 'name')}, but {fact}")
        case ast.For(target=ast.Tuple(elts=names), iter=items) if _has_misfit(
            site.seen(items), names
        ):
            fact = f"each item is to fill {counted(len(names), 'name')}, but {site.seen(items)}"
            yield site.cause(UNPACKING, fact)


def _has_misfit(items: Seen, names: list[ast.expr]) -> bool:
    value = items.value
    return (
        value is not UNKNOWN
        and items.size is not None
        and any(isinstance(item, str | tuple | list) and len(item) != len(names) for item in value)
    )


RULES = (
    *(none_used, function_used, function_passed, not_callable, mixed_types, no_items),
    *(no_whole_number, unchangeable, unhashable, no_attribute, wrong_arguments, unpacking),
)
