"""Rules about a failed look-up of an item or a key, a failed conversion or a division by zero."""

import ast
from collections.abc import Iterator

from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.evaluate import UNKNOWN
from gamelabs.explain.evidence.functions import called_name, parts, same
from gamelabs.explain.evidence.raise_site import SEQUENCES, Operand, RaiseSite
from gamelabs.explain.phrases import code, noun
from gamelabs.explain.rules import nones
from gamelabs.explain.rules.misuse import ITEM_AS_INDEX, loop_over_items
from gamelabs.program.names import REMOVING, changed_by
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.text import counted

ASSUMES_AN_ITEM = Mistake(
    "takes an item from an empty sequence",
    "This line needs at least one item. What should happen when there is none?",
)
ONE_EMPTY = Mistake(
    "compares with one kind of empty",
    "An empty list is not equal to an empty tuple. What do all empty sequences have in common?",
)
RUNS_OUT = Mistake(
    "takes more items than there are",
    "Was it empty from the start, or has the loop gone on for too long?",
)
PAST_THE_END = Mistake(
    "index past the end",
    "The last position is one less than the length. "
    "Is the position too large here, or are there fewer items than you expect?",
)
NO_SUCH_POSITION = Mistake(
    "assigns to a position that is not there",
    "Assigning to a position replaces an item, and never adds one. Which method adds one?",
)
CHANGED_IN_LOOP = Mistake(
    "changes a collection while looping over it",
    "A `for` loop does not adjust when items are added or removed under it. "
    "Could you loop over a copy, or build a new collection?",
)
OTHER_FORM = Mistake(
    "looks for a value in another form",
    "A look-up finds only what is exactly equal, in type and in every letter. Compare the two.",
)
ALREADY_REMOVED = Mistake(
    "removes an item that is already gone",
    "An earlier pass may have taken it out. Does each pass choose its item afresh?",
)
NO_FIRST_ENTRY = Mistake(
    "updates a key that is not there yet", "What should happen the first time that a key is met?"
)
DIVIDES_BY_ZERO = Mistake("divides by zero", "What should the result be when that is 0?")


def _shrinking_loop(site: RaiseSite, items: ast.expr, *, only_ranges: bool) -> int | None:
    """Return the line that removes from `items` in a loop around the error, if there is one."""
    name = getattr(items, "id", "")
    for loop in site.function.loops_around(site.line) if site.function else ():
        is_range = isinstance(loop, ast.For) and called_name(loop.iter) == "range"
        for node in parts(loop.body) if is_range or not only_ranges else ():
            is_deletion = isinstance(node, ast.Delete) and name in changed_by(node.targets)
            is_removal = isinstance(node, ast.Call) and name in changed_by([node], REMOVING)
            if is_deletion or is_removal:
                return int(getattr(node, "lineno", 0))
    return None


def bad_index(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain an index that is out of range."""
    node = site.culprit(ast.Subscript) if site.says(r"IndexError: (?!pop).*out of range") else None
    if node is None:
        return
    items, index = site.evaluate(node.value), site.evaluate(node.slice)
    if items.kind not in SEQUENCES or items.size is None:
        return
    if type(index.value) is not int or -items.size <= index.value < items.size:
        return
    has = f"has {counted(items.size, 'item')}" if items.size else "is empty"
    fact = f"{code(node)} asks for position {index.value}, but {items.code} {has}"
    loop = loop_over_items(site, node.slice)
    if loop and same(loop.iter, node.value):
        yield site.diagnosis(ITEM_AS_INDEX, fact)
    is_fixed = isinstance(node.slice, ast.Constant | ast.UnaryOp)
    if not is_fixed and (line := _shrinking_loop(site, node.value, only_ranges=True)):
        fact = f"{fact}. Line {line} takes items out of it during the loop"
        yield site.diagnosis(CHANGED_IN_LOOP, fact, blame_line=line)
    if isinstance(node.ctx, ast.Store) and not items.size:
        yield site.diagnosis(NO_SUCH_POSITION, fact)
    if not items.size:
        yield _of_empty(site, items, fact)
    if items.value is not UNKNOWN:
        fact = f"{fact}: {items.shown}"
    yield site.diagnosis(PAST_THE_END if index.value > 0 else None, fact)


def _of_empty(site: RaiseSite, items: Operand, fact: str) -> Diagnosis:
    """Explain taking an item from an empty sequence.

    The function may have tried to rule that out, by comparing with an empty value of another type.
    """
    nodes = site.function.nodes if site.function else []
    tests = [n for n in nodes if isinstance(n, ast.Compare) and same(n.left, items.node)]
    guards = {ast.unparse(n.comparators[0]): n for n in tests if _place(n) < _place(items.node)}
    other = guards.get({"list": "()", "tuple": "[]"}.get(items.kind, ""))
    if other and repr(items.value) not in guards and isinstance(other.ops[0], ast.Eq | ast.NotEq):
        fact += f". It is {items.shown}, which {code(other)} on line {other.lineno} does not catch"
        return site.diagnosis(ONE_EMPTY, fact, blame_line=other.lineno)
    if line := _shrinking_loop(site, items.node, only_ranges=False):
        return site.diagnosis(
            RUNS_OUT, f"{fact}. Line {line} takes items out of it during the loop"
        )
    return site.diagnosis(ASSUMES_AN_ITEM, fact)


def _place(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def nothing_to_take(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect `pop`, `popleft`, `max`, `min` or `choice` on an empty collection."""
    if not site.says(r"(Index|Key|Value)Error: .*(empty|list index out of range)"):
        return
    for call in (node for node in site.nodes if isinstance(node, ast.Call)):
        if called_name(call) in ("pop", "popleft") and isinstance(call.func, ast.Attribute):
            items = site.evaluate(call.func.value)
            in_loop = site.function and site.function.loops_around(site.line)
            if items.size == 0 and "pop" in site.error:
                fact = f"{code(call)} finds {items.code} empty"
                yield site.diagnosis(RUNS_OUT if in_loop else ASSUMES_AN_ITEM, fact)
        is_choice = called_name(call) in ("max", "min", "choice") and len(call.args) == 1
        if is_choice and (items := site.evaluate(call.args[0])).size == 0:
            yield _of_empty(site, items, f"{code(call)} finds {items.code} empty")


def missing_key(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain a KeyError from a dictionary, such as a key of the wrong type."""
    node = site.culprit(ast.Subscript) if site.says("KeyError") else None
    if node and (table := site.evaluate(node.value)).kind == "dict":
        key = site.evaluate(node.slice)
        fact = f"{table.code} has no key {key.shown}"
        if key.kind and repr(key.value) == site.problem.text:
            yield from _not_found(site, table, key, fact)
            if isinstance(site.statement, ast.AugAssign) and site.statement.target is node:
                yield site.diagnosis(NO_FIRST_ENTRY, fact)
            if not isinstance(node.value, ast.Dict):
                yield site.diagnosis(None, fact)


def missing_item(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain a call of `index` or `remove` that did not find its item."""
    call = (
        site.culprit(ast.Call) if site.says(r"ValueError: .* not in (list|tuple|deque)") else None
    )
    match call:
        case ast.Call(func=ast.Attribute(value=owner, attr="index" | "remove" as how), args=[arg]):
            items, item = site.evaluate(owner), site.evaluate(arg)
            if items.kind and item.kind:
                fact = f"{code(call)} looks for {item.shown} in {items.shown}"
                yield from _not_found(site, items, item, fact)
                if how == "remove" and _is_set_before_loop(site, arg):
                    yield site.diagnosis(ALREADY_REMOVED, fact)
                yield site.diagnosis(None, fact)


def _is_set_before_loop(site: RaiseSite, node: ast.expr) -> bool:
    """Whether a pass of the loop can come to this line with the last pass's value."""
    function = site.function
    loops = function.loops_around(site.line) if function else []
    if not (function and loops and isinstance(node, ast.Name)):
        return False
    setters = function.setters(node.id)
    is_renewed = any(each in loops or any(each in loop.body for loop in loops) for each in setters)
    return bool(setters) and setters[0].lineno < loops[-1].lineno and not is_renewed


def _not_found(site: RaiseSite, items: Operand, item: Operand, fact: str) -> Iterator[Diagnosis]:
    """Explain a failed look-up by a stray None, or by a difference of type, capitals or spaces."""
    if item.kind == "NoneType" and (cause := nones.origin(site.source, site.function, item.node)):
        yield cause
    if UNKNOWN in (items.value, item.value) or not items.size:
        return
    kinds = {type(each).__name__ for each in items.value}
    if len(kinds) == 1 and noun(kind := kinds.pop()) != noun(item.kind):
        yield site.diagnosis(
            OTHER_FORM, f"{fact}. That is {noun(item.kind)}, and each there is {noun(kind)}"
        )
    for each in sorted(items.value, key=repr):
        if str(each).strip().lower() == str(item.value).strip().lower():
            yield site.diagnosis(OTHER_FORM, f"{fact}, though it has {show(each)}")


def not_a_number(site: RaiseSite) -> Iterator[Diagnosis]:
    """Show the text that `int` or `float` could not convert."""
    if site.says(r"ValueError: (invalid literal for int|could not convert string)"):
        call = site.culprit(ast.Call)
        if called_name(call) in ("int", "float") and call.args and site.evaluate(call.args[0]).kind:
            yield site.diagnosis(None, f"{code(call)} is given {site.evaluate(call.args[0]).shown}")


def zero_divisor(site: RaiseSite) -> Iterator[Diagnosis]:
    node = site.culprit(ast.BinOp) if site.says("ZeroDivisionError") else None
    if node is None or not isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod):
        return
    if site.evaluate(node.right).value == 0:
        fact = f"{code(node)} divides by {code(node.right)}, which is 0"
        yield site.diagnosis(DIVIDES_BY_ZERO, fact)


def changed_size(site: RaiseSite) -> Iterator[Diagnosis]:
    """Detect a dictionary, set or deque that was changed while a `for` loop iterated over it."""
    is_said = site.says(r"RuntimeError: .*(changed size|keys changed|mutated) during iteration")
    if is_said and isinstance(loop := site.statement, ast.For):
        yield site.diagnosis(
            CHANGED_IN_LOOP, f"the loop is over {code(loop.iter)}, which it changes"
        )
