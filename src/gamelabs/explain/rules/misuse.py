"""Rules about a value of the wrong type for what was done with it."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import UNKNOWN
from gamelabs.explain.evidence.functions import parts
from gamelabs.explain.evidence.raise_site import (
    COLLECTIONS,
    NUMBERS,
    SEQUENCES,
    Operand,
    RaiseSite,
)
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules import nones
from gamelabs.explain.rules.calls import NOT_CALLED
from gamelabs.explain.rules.operands import indexes_in, misused, names_kind, operands_of
from gamelabs.explain.rules.unset import closest
from gamelabs.results import Mistake
from gamelabs.text import counted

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
UNPACKING = Mistake(
    "unpacks the wrong number of values",
    "Several names on the left need exactly as many values. What does each one hold here?",
)
UNHASHABLE = Mistake(
    "list as a key", "A key, or a member of a set, must be something that cannot change."
)
TYPES = (list, str, dict, set, tuple)


def none_used(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a None that was used as a value, and say where it came from if that is known."""
    if names_kind(site, "NoneType"):
        suspects = misused(site, "NoneType")
        for node in suspects:
            is_sure = site.evaluate(node).kind == "NoneType"
            cause = nones.origin(site.source, site.function, node)
            if cause and isinstance(node, ast.Call):
                yield cause
            elif is_sure:
                said = site.diagnosis(None, f"{code(node)} is None")
                yield (
                    Diagnosis(cause.mistake, cause.line, f"{said.fact} {cause.fact}")
                    if cause
                    else said
                )


def mixed_types(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect an operator between types that do not go together, as in `"1" + 1`."""
    if not site.says(r"TypeError: .*(operand|not supported between|concatenate|multiply|as left)"):
        return
    operands = [*map(site.evaluate, operands_of(site.culprit(ast.BinOp | ast.Compare)))]
    for left, right in pairwise(operands):
        kinds, both = {left.kind, right.kind}, f"{left}, and {right}"
        wholes = kinds.intersection(COLLECTIONS)
        if (
            len(kinds) == 1
            or kinds & {"", "NoneType"}
            or not all(kind in site.error or kind in ("str", "int") for kind in kinds)
        ):
            continue
        if "str" in kinds and kinds.intersection(NUMBERS):
            yield site.diagnosis(TEXT_AND_NUMBER, both)
        elif len(wholes) == 2 and "concatenate" in site.error:
            yield site.diagnosis(MIXED_COLLECTIONS, both)
        elif wholes and kinds & {*NUMBERS, "str"}:
            yield site.diagnosis(WHOLE_FOR_ITEM, both)
        yield site.diagnosis(None, both)
    if operands and site.says(
        r'.*concatenate str \(not "(int|float)"|.*\+=?: \'(int|float)\' and \'str'
    ):
        sum_ = code(site.culprit(ast.BinOp | ast.Compare))
        yield site.diagnosis(TEXT_AND_NUMBER, f"{sum_} adds a string and a number")


def no_items(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a number or a bool that was indexed, looped over, unpacked or passed to `len`."""
    found = site.says(
        r"TypeError: (?:'|object of type '|argument of type '|cannot unpack non-iterable )"
        r"(int|float|bool)\b.*(iterable|subscriptable|no len|object$)"
    )
    if found and (used := site.of_kind(found[1], misused(site, found[1]))):
        is_loop = isinstance(site.statement, ast.For) and site.statement.iter is used.node
        yield site.diagnosis(LOOPS_OVER_NUMBER if is_loop else NO_ITEMS, str(used))


def loop_over_items(site: RaiseSite, index: ast.expr) -> ast.For | None:
    """Return the loop over a list, tuple or string whose variable is used in this index."""
    names = {node.id for node in parts([index]) if isinstance(node, ast.Name)}
    is_direct = not any(isinstance(node, ast.Call | ast.Subscript) for node in parts([index]))
    for loop in site.function.loops_around(site.line) if site.function and is_direct else ():
        is_its = isinstance(loop, ast.For) and getattr(loop.target, "id", "") in names
        if (
            is_its
            and isinstance(loop, ast.For)
            and site.evaluate(loop.iter).kind in ("list", "tuple", "str")
        ):
            return loop
    return None


def no_whole_number(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect an index or a count that is not an int."""
    found = site.says(r"TypeError: '(\w+)' object cannot be interpreted as an integer")
    found = found or site.says(r"TypeError: \w+ indices must be integers.*?(?:not '?(\w+)'?)?$")
    if found is None:
        return
    kinds = (
        [found[1]] if found[1] else [site.evaluate(index).kind for index in indexes_in(site.nodes)]
    )
    for kind in (kind for kind in kinds if kind not in ("", "int", "NoneType")):
        if used := site.of_kind(kind, misused(site, kind)):
            if loop := loop_over_items(site, used.node):
                yield site.diagnosis(
                    ITEM_AS_INDEX, f"{used}: one of the items of {code(loop.iter)}"
                )
            yield site.diagnosis(NO_WHOLE_NUMBER, str(used))


def unchangeable(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect an attempt to assign or delete an item of a tuple or a string."""
    if found := site.says(r"TypeError: '(tuple|str)' object does(?: not|n't) support item"):
        changed = [
            n for n in site.nodes if isinstance(n, ast.Subscript) and type(n.ctx) is not ast.Load
        ]
        if used := site.of_kind(found[1], [node.value for node in changed]):
            yield site.diagnosis(UNCHANGEABLE, str(used))


def unhashable(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a list that was used as a dictionary key or as a member of a set."""
    if found := site.says(r"TypeError: .*unhashable type: '(list)'"):
        keys = operands_of(site.culprit(ast.Subscript | ast.Compare | ast.Call))
        if used := site.of_kind(found[1], keys):
            yield site.diagnosis(UNHASHABLE, str(used))


def no_attribute(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain an AttributeError, such as a misspelt name or a method of another type."""
    found = site.says(r"AttributeError: (?:module|type object)? ?'([\w.]+)'.* no attribute '(\w+)'")
    if found is None:
        return
    name = found[2]
    uses = [n for n in site.nodes if isinstance(n, ast.Attribute) and n.attr == name]
    kinds = {found[1].rpartition(".")[2], "module", "type", "function"} - {"NoneType"}
    for owner in (site.evaluate(use.value) for use in uses if not site.evaluate(use).kind):
        if owner.kind not in kinds:
            continue
        if owner.kind == "function":
            yield site.diagnosis(NOT_CALLED, f"{owner.code} is a function, and is not called")
        others = [kind.__name__ for kind in TYPES if hasattr(kind, name)]
        if others and owner.kind in (*COLLECTIONS, *SEQUENCES, *NUMBERS):
            yield site.diagnosis(OTHER_TYPES_METHOD, f"{owner}. `{name}` is for {noun(others[0])}")
        if meant := closest(name, site.attributes):
            yield site.diagnosis(
                mistakes.MISSPELT, f"{owner.code} has no `{name}`, but has `{meant}`"
            )
        yield site.diagnosis(NO_ATTRIBUTE, f"{owner}, which has no `{name}`")


def unpacking(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect unpacking into more or fewer names than there are values."""
    if not site.says(r"ValueError: (not enough|too many) values to unpack"):
        return
    match site.statement:
        case ast.Assign(targets=[ast.Tuple(elts=names) | ast.List(elts=names)], value=value):
            seen = site.evaluate(value)
            if seen.size != len(names):
                fact = str(seen) if seen.kind else f"{seen.code} gives another number of values"
                yield site.diagnosis(
                    UNPACKING, f"there are {counted(len(names), 'name')}, but {fact}"
                )
        case ast.For(target=ast.Tuple(elts=names), iter=items) if _has_misfit(
            site.evaluate(items), names
        ):
            fact = f"each item is to fill {counted(len(names), 'name')}, but {site.evaluate(items)}"
            yield site.diagnosis(UNPACKING, fact)


def _has_misfit(items: Operand, names: list[ast.expr]) -> bool:
    value = items.value
    return (
        value is not UNKNOWN
        and items.size is not None
        and any(isinstance(item, str | tuple | list) and len(item) != len(names) for item in value)
    )
