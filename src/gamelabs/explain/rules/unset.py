"""Rules about a name that had no value."""

import ast
import builtins
import difflib
import importlib
import sys
from collections.abc import Iterable, Iterator

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence.functions import Function, around, looped_over, parts
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.phrases import code, listed
from gamelabs.program.names import bound_by
from gamelabs.program.source import spans
from gamelabs.results import Mistake

# Beginners call the functions of these without the module's name.
MODULES = ("random", "math", "functools", "itertools", "collections", "copy", "string")
OTHER_LANGUAGES = {"true": "True", "false": "False", "none": "None", "null": "None", "nil": "None"}
LIKENESS = 0.75

MISSING_IMPORT = Mistake("missing import", "A module must be imported before it is used.")
NO_MODULE_NAME = Mistake(
    "module's name left out",
    "After `import math`, its functions are still inside it, and are called as in math.sqrt(2).",
)
NO_SELF = Mistake(
    "self left out", "Inside a method, how do you reach what belongs to the object itself?"
)
UNQUOTED = Mistake("text without quotes", "Without quotes, Python takes a word for a variable.")
OTHER_FUNCTIONS = Mistake(
    "variable of another function",
    "A function's variables are its own. What is the value that you want called in this one?",
)
PARAMETER_BY_ANOTHER_NAME = Mistake(
    mistakes.IGNORES_PARAMETER.name,
    "Inside a function, an argument goes by the name that the `def` line gives it.",
)
NEVER_SET = Mistake(
    "name that is never given a value",
    "Did you mean one of your other names, or is a line missing that sets this one?",
)
NEVER_DEFINED = Mistake(
    "calls a function that is not there",
    "Your file must have a `def` or an import for each function that is not built into Python.",
)
NO_NONLOCAL = Mistake(
    "missing nonlocal",
    "Assigning to a name anywhere in a function makes it that function's own. "
    "To change the one of the function around it, look up `nonlocal`.",
)
NO_GLOBAL = Mistake(
    "missing global",
    "Assigning to a name anywhere in a function makes it that function's own. "
    "Should it start afresh in each call? If it must be the file's, look up `global`.",
)
HIDES_FUNCTION = Mistake(
    "variable hides a function",
    "One name cannot stand for both a function and a value. Give the variable one of its own.",
)
LOOP_NEVER_RAN = Mistake(
    "set only in a loop that never ran",
    "A loop over nothing runs no pass, and sets nothing. What should happen in that case?",
)
BRANCH_NOT_TAKEN = Mistake(
    "set only in a branch that was not taken",
    "What should it be when none of those conditions holds?",
)
NO_FIRST_VALUE = Mistake(
    "variable has no starting value",
    "What should it hold before this line runs for the first time?",
)


def closest(name: str, names: Iterable[str]) -> str:
    """Return the one of `names` that `name` is probably a misspelling of, or else ""."""
    spellings = {each.lower().replace("_", ""): each for each in sorted(names) if each != name}
    plain = name.lower().replace("_", "")
    close = difflib.get_close_matches(plain, spellings, 1, LIKENESS)
    is_slip = close and abs(len(close[0]) - len(plain)) <= max(1, len(plain) // 3)
    return spellings[close[0]] if is_slip else ""


def unknown_name(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain a NameError, such as a misspelling, a missing import or a missing `self`."""
    found = site.says(r"NameError: name '(\w+)' is not defined")
    used = [n for n in site.nodes if found and isinstance(n, ast.Name) and n.id == found[1]]
    statements = site.load.program.names.statements
    at_top = {name for statement in statements for name in statement.binds}
    if not used or at_top & {"*", used[0].id} or used[0].id in mistakes.PYTHON_2_NAMES:
        return
    name, word = used[0].id, code(used[0])
    own = {name for function in site.functions for name in function.variables}
    is_called = any(isinstance(n, ast.Call) and n.func is used[0] for n in site.nodes)
    is_owner = any(isinstance(n, ast.Attribute) and n.value is used[0] for n in site.nodes)
    lacks = f"{word} has no value"
    if name in OTHER_LANGUAGES:
        yield site.diagnosis(
            mistakes.MISSPELT, f"{lacks}. Python's word is `{OTHER_LANGUAGES[name]}`"
        )
    if is_owner and _is_module(site, name):
        yield site.diagnosis(MISSING_IMPORT, f"{word} is a module that this file does not import")
    if _is_attribute(site, name):
        yield site.diagnosis(NO_SELF, f"{lacks}, though the object has a `{name}`")
    if is_called and (module := _module_with(name)) and not closest(name, at_top):
        mistake = NO_MODULE_NAME if module in at_top else MISSING_IMPORT
        yield site.diagnosis(mistake, f"{lacks}. The {module} module has a function of that name")
    function = site.function
    unused = [each for each in function.parameters if each not in function.read] if function else []
    unused = [] if is_called else [each for each in unused if each != "self"]
    jumbled = [each for each in ("True", "False") if sorted(each.lower()) == sorted(name.lower())]
    meant = closest(name, {*own, *at_top, *(vars(builtins) if is_called else jumbled)})
    if meant and not (function and unused and meant in function.read):
        yield site.diagnosis(mistakes.MISSPELT, f"{lacks}, but there is a `{meant}`")
    if unused:
        likeliest = difflib.get_close_matches(name, unused, 1, cutoff=0)[0]
        fact = f"{lacks}, and the parameter `{likeliest}` is never used"
        yield site.diagnosis(PARAMETER_BY_ANOTHER_NAME, fact)
    yield from _set_elsewhere(site, name, is_called, is_owner)


def _set_elsewhere(
    site: RaiseSite, name: str, is_called: bool, is_owner: bool
) -> Iterator[Diagnosis]:
    """Explain an unknown name that belongs to another function, or is set nowhere in the file."""
    nodes = [*ast.walk(site.source.tree)]
    functions = [Function(node) for node in nodes if isinstance(node, ast.FunctionDef)]
    if any(isinstance(node, ast.Global) and name in node.names for node in nodes):
        return
    for other in functions:
        if name in other.variables and not spans(other.node, site.line):
            yield site.diagnosis(
                OTHER_FUNCTIONS, f"`{name}` has no value. {other.name} has its own"
            )
    if any(
        getattr(n, "id", "") == name and isinstance(n.ctx, ast.Store)
        for n in nodes
        if isinstance(n, ast.Name)
    ):
        return
    if is_called:
        yield site.diagnosis(
            NEVER_DEFINED, f"`{name}` is called, but nothing in the file defines it"
        )
    if not is_owner and name in _texts(site):
        yield site.diagnosis(
            UNQUOTED, f'`{name}` has no value, but "{name}" is one of the lab\'s words'
        )
    yield site.diagnosis(NEVER_SET, f"`{name}` is used, but nothing in the file gives it a value")


def _texts(site: RaiseSite) -> set[object]:
    """Return the constants in the student's file and the stub, and the string arguments."""
    nodes = [*ast.walk(site.source.tree), *ast.walk(site.load.spec.stub.tree)]
    texts: set[object] = {node.value for node in nodes if isinstance(node, ast.Constant)}
    for parameter in site.function.parameters if site.function else ():
        if type(value := site.evaluate(ast.Name(parameter)).value) is str:
            texts.add(value)
    return texts


def _is_module(site: RaiseSite, name: str) -> bool:
    """Whether `name` is probably meant as a module of the standard library.

    `string.upper()` and `queue.append(1)` are more likely about a variable.
    """
    used = [n.attr for n in site.nodes if isinstance(n, ast.Attribute)]
    is_method = any(hasattr(kind, each) for each in used for kind in (str, list, dict, set))
    return name in sys.stdlib_module_names and (name in ("re", "copy", "os") or not is_method)


def _is_attribute(site: RaiseSite, name: str) -> bool:
    if not site.function or site.function.parameters[:1] != ["self"]:
        return False
    classes = [each for each in around(site.source.tree, site.line) if type(each) is ast.ClassDef]
    members = [member for each in classes for member in each.body]
    stored = [n for m in members for n in ast.walk(m) if isinstance(n, ast.Attribute)]
    return any(name in bound_by(member) for member in members) or any(
        node.attr == name and isinstance(node.ctx, ast.Store) for node in stored
    )


def _module_with(name: str) -> str:
    return next((each for each in MODULES if hasattr(importlib.import_module(each), name)), "")


def unset_variable(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain an UnboundLocalError, such as a missing `nonlocal` or a branch that was not taken."""
    found, function = site.says(r"UnboundLocalError: .*?'(\w+)'"), site.function
    if not (found and function):
        return
    name = found[1]
    if any(isinstance(each, ast.Delete) for each in function.setters(name)):
        return
    setters = [each for each in function.setters(name) if not _needs_itself(each, name)]
    if earlier := [each for each in setters if each.lineno < site.line]:
        yield from _passed_over(site, function, name, earlier)
        return
    line = next((each.lineno for each in function.setters(name)), site.line)
    own = f"`{name}` has no value yet: line {line} makes it a variable of {function.name}"
    is_called = any(
        isinstance(n, ast.Call) and getattr(n.func, "id", "") == name for n in site.nodes
    )
    if is_called and (name in site.source.definitions or hasattr(builtins, name)):
        yield site.diagnosis(HIDES_FUNCTION, f"{own}, and not the function", blame_line=line)
    for outer in site.functions[1:]:
        if name in outer.variables:
            yield site.diagnosis(NO_NONLOCAL, f"{own}, apart from the one in {outer.name}")
    if isinstance(site.source.definition(name), ast.Assign | ast.AnnAssign):
        yield site.diagnosis(NO_GLOBAL, f"{own}, apart from the one at the top of the file")
    if not setters and (meant := closest(name, function.variables)):
        yield site.diagnosis(mistakes.MISSPELT, f"`{name}` has no value, but there is a `{meant}`")
    yield site.diagnosis(NO_FIRST_VALUE, f"`{name}` is read, but no line above gives it a value")


def _needs_itself(statement: ast.stmt, name: str) -> bool:
    """Whether a statement reads the variable that it sets, as `count += 1` does."""
    values = [statement.value] if isinstance(statement, ast.Assign) else []
    reads = any(isinstance(node, ast.Name) and node.id == name for node in parts(values))
    return reads or isinstance(statement, ast.AugAssign)


def _passed_over(
    site: RaiseSite, function: Function, name: str, setters: list[ast.stmt]
) -> Iterator[Diagnosis]:
    """Explain why none of the `setters` above the error ran: an empty loop, or a skipped branch."""
    holders = [around(function.node, each.lineno) for each in setters]
    for loop in holders[0]:
        is_shared = all(loop in each for each in holders) and not spans(loop, site.line)
        items = looped_over(loop) if is_shared and isinstance(loop, ast.For) else None
        if items and site.evaluate(items).size == 0:
            fact = f"the loop on line {loop.lineno} would set it, but {code(items)} is empty"
            yield site.diagnosis(LOOP_NEVER_RAN, f"`{name}` has no value: {fact}")
    lines = listed([str(each.lineno) for each in setters[:6]])
    which = f"lines {lines}, which set it," if setters[1:] else f"line {lines}, which sets it,"
    fact = f"`{name}` has no value, as {which} did not run"
    if all(any(isinstance(node, ast.If | ast.Match) for node in each) for each in holders):
        if not any(isinstance(node, ast.Try) for each in holders for node in each):
            yield site.diagnosis(BRANCH_NOT_TAKEN, fact)
    elif all(any(isinstance(node, ast.For | ast.While) for node in each) for each in holders):
        yield site.diagnosis(None, f"`{name}` has no value. It is set only inside a loop")
