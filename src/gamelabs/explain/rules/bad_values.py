"""Rules about a failed look-up of an item or a key, a failed conversion or a division by zero.

Their hints say how Python works, and advise nothing. Advice comes from an edit that has been tried.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.evaluate import UNKNOWN, size_of
from gamelabs.explain.evidence.functions import called_name, same
from gamelabs.explain.evidence.raise_site import Operand, RaiseSite
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules import nones
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.text import counted

ASSUMES_AN_ITEM = Mistake(
    "takes an item from an empty sequence", "The line that failed needs at least one item."
)
PAST_THE_END = Mistake(
    "index past the end", "Positions start at 0, so the last is one less than the length."
)
SHRUNK = Mistake(
    PAST_THE_END.name, "The loop's `range` was worked out at its start, when there were more items."
)
ITEM_AS_INDEX = Mistake(
    "uses an item as a position", "That loop gives the items themselves, and not their positions."
)
NO_SUCH_POSITION = Mistake(
    "assigns to a position that is not there",
    "Assigning to a position replaces an item, and never adds one.",
)
OTHER_FORM = Mistake(
    "looks for a value in another form",
    "A look-up finds only what is exactly equal, in type and in every letter.",
)
NOT_THERE = Mistake(
    "looks for a value that is not there", "A look-up raises an error when it finds nothing."
)
NOT_A_NUMBER = Mistake(
    "converts text that is no number", "Only the text of a single number can be converted."
)
DIVIDES_BY_ZERO = Mistake("divides by zero", "No number can be divided by 0.")


def bad_index(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain an index that is out of range."""
    node = site.culprit(ast.Subscript) if site.says(r"IndexError: (?!pop).*out of range") else None
    if node is None:
        return
    items, index = site.evaluate(node.value), site.evaluate(node.slice)
    if (
        items.size is None
        or type(index.value) is not int
        or -items.size <= index.value < items.size
    ):
        return
    asks = f"{code(node)} asks for position {index.value}, but {items.code}"
    if not items.size and isinstance(node.ctx, ast.Store):
        yield site.symptom(NO_SUCH_POSITION, f"{asks} is empty", items)
    if not items.size:
        yield _emptied(site, f"{asks} is empty", items)
    held = "" if items.value is UNKNOWN else f": {items.shown}"
    size = counted(items.size, "character" if items.kind == "str" else "item")
    mistake = PAST_THE_END
    loop = site.visit.origin(ast.unparse(node.slice)) if site.visit else None
    if loop and isinstance(loop.statement, ast.For):
        at_first = size_of(loop.run.of(loop.statement)[0].value(node.value)) or 0
        if same(loop.statement.iter, node.value):
            mistake = ITEM_AS_INDEX
        elif at_first > abs(index.value) and called_name(loop.statement.iter) == "range":
            mistake = SHRUNK
    yield site.symptom(mistake, f"{asks} has {size}{held}", index, items)


def _emptied(site: RaiseSite, clause: str, items: Operand) -> Diagnosis:
    """Say where an empty collection came from, and why the `while` loop around it went on."""
    found = site.symptom(ASSUMES_AN_ITEM, clause, items)
    loops = [each for each in site.function.loops_around(site.line) if isinstance(each, ast.While)]
    tests = site.visit.run.of(loops[0]) if site.visit and loops else []
    went_on = facts.of_statement(tests[-1]) if tests[1:] else ""
    return replace(found, fact=f"{found.fact} {went_on}".strip())


def nothing_to_take(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect `pop`, `popleft`, `max`, `min` or `choice` on an empty collection."""
    if site.says(r"(Index|Key|Value)Error: .*(empty|list index out of range)"):
        for call in site.nodes:
            match call:
                case ast.Call(ast.Attribute(node, "pop" | "popleft")) if "pop" in site.error:
                    pass
                case ast.Call(args=[node]) if called_name(call) in ("max", "min", "choice"):
                    pass
                case _:
                    continue
            if (items := site.evaluate(node)).size == 0:
                yield _emptied(site, f"{code(call)} finds {items.code} empty", items)


def not_found(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain a key that a dictionary lacks, or an item that `index` or `remove` did not find."""
    if not site.says(r"KeyError|ValueError: .*(not in (list|tuple|deque)|substring not found)"):
        return
    match node := site.culprit(ast.Subscript | ast.Call):
        case ast.Subscript(owner, key) | ast.Call(ast.Attribute(owner, "index" | "remove"), [key]):
            items, item = site.evaluate(owner), site.evaluate(key)
        case _:
            return
    if not (items.kind and item.kind):
        return
    if item.kind == "NoneType" and (cause := nones.origin(site.source, site.function, key)):
        yield cause
    fact = f"{code(node)} looks for {item.shown} in {items.shown}"
    if items.kind == "dict":
        fact = f"{items.code} has no key {item.shown}"
    if difference := _other_form(items, item):
        yield site.symptom(OTHER_FORM, fact + difference, item)
    yield site.symptom(NOT_THERE, fact, item, items)


def _other_form(items: Operand, item: Operand) -> str:
    """Describe how an item differs from those that are there, if only in type or in spelling."""
    if items.value is UNKNOWN or not items.size:
        return ""
    nouns = {noun(type(each).__name__) for each in items.value}
    if len(nouns) == 1 and noun(item.kind) not in nouns:
        return f". That is {noun(item.kind)}, but each item there is {nouns.pop()}"
    for each in sorted(items.value, key=repr):
        if str(each).strip().lower() == str(item.value).strip().lower():
            return f", though it has {show(each)}"
    return ""


def not_a_number(site: RaiseSite) -> Iterator[Diagnosis]:
    """Show the text that `int` or `float` could not convert."""
    found = site.says(r"ValueError: (?:invalid literal for (int)|could not convert str).*?: '(.*)'")
    if found is None:
        return
    text, call = found[2], site.culprit(ast.Call)
    fact = f"{found[1] or 'float'}() is given {show(text)}"
    if len(text.split()) > 1:
        fact += f", which is {len(text.split())} values with spaces between them"
    elif found[1] and text.replace(".", "", 1).isdecimal():
        fact += ", which has a decimal point"
    yield site.symptom(NOT_A_NUMBER, fact, *map(site.evaluate, call.args[:1] if call else []))


def zero_divisor(site: RaiseSite) -> Iterator[Diagnosis]:
    node = site.culprit(ast.BinOp) if site.says("ZeroDivisionError") else None
    if node is None or not isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod):
        return
    if (divisor := site.evaluate(node.right)).value == 0:
        fact = f"{code(node)} divides by {divisor.code}, which is 0"
        yield site.symptom(DIVIDES_BY_ZERO, fact, divisor)
