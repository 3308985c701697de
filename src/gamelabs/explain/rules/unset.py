"""Rules about a name that had no value. Which name was meant is left to an edit that is tried."""

import ast
import importlib
import sys
from collections.abc import Iterator
from dataclasses import replace

from gamelabs.explain import mistakes
from gamelabs.explain.diagnosis import Diagnosis
from gamelabs.explain.evidence import facts
from gamelabs.explain.evidence.functions import Function, called_name, parts
from gamelabs.explain.evidence.raise_site import RaiseSite
from gamelabs.explain.phrases import listed
from gamelabs.explain.rules.misuse import HIDES_FUNCTION
from gamelabs.program.source import is_given, names_in, spans
from gamelabs.results import Mistake

# Beginners call the functions of these without the module's name.
MODULES = ("random", "math", "functools", "itertools", "collections", "copy", "string")
OTHER_LANGUAGES = {"true": "True", "false": "False", "none": "None", "null": "None"}
MOST_NAMES = 8  # That are listed beside an unknown one.

MISSING_IMPORT = Mistake("missing import", "A module must be imported before it is used.")
NO_MODULE_NAME = Mistake(
    "module's name left out",
    "After `import math`, its functions are called with its name in front, as in math.sqrt(2).",
)
OTHER_FUNCTIONS = Mistake(
    "variable of another function", "A function's variables cannot be seen from outside it."
)
PARAMETER_BY_ANOTHER_NAME = Mistake(
    mistakes.IGNORES_PARAMETER.name,
    "Inside a function, an argument goes by the name that the `def` line gives it.",
)
NEVER_SET = Mistake(
    "name that is never given a value",
    "A name must be given a value before it is used, and be spelt the same each time.",
)
NO_NONLOCAL = Mistake(
    "missing nonlocal",
    "Assigning to a name inside a function makes a new variable, unless it is declared `nonlocal`.",
)
NO_GLOBAL = Mistake(
    "missing global",
    "A function that assigns to a name has its own variable, which starts with no value.",
)
LOOP_NEVER_RAN = Mistake(
    "set only in a loop that never ran",
    "A variable has no value until a line that sets it has run.",
)
BRANCH_NOT_TAKEN = Mistake("set only in a branch that was not taken", LOOP_NEVER_RAN.hint)
NO_FIRST_VALUE = Mistake("variable has no starting value", LOOP_NEVER_RAN.hint)
DEFINED_LATER = Mistake(
    "used before it is defined", "Python runs from top to bottom, so a definition must come first."
)


def unknown_name(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain a NameError, such as a missing import or another function's variable."""
    found = site.says(r"NameError: name '(\w+)' is not defined")
    if found is None or (name := found[1]) in mistakes.PYTHON_2_NAMES:
        return
    at_top = {name for each in site.load.program.names.statements for name in each.binds}
    if name in site.function.variables:  # In a script, Python raises no UnboundLocalError.
        yield from _not_set_yet(site, name)
    if at_top & {"*", name}:
        return
    if name in OTHER_LANGUAGES:
        fact = f"`{name}` is not defined. Python's word is `{OTHER_LANGUAGES[name]}`"
        yield site.diagnosis(mistakes.MISSPELT, fact)
    if _is_module(site, name):
        yield site.diagnosis(MISSING_IMPORT, f"`{name}` is a module that this file does not import")
    is_called = name in map(called_name, site.nodes)
    for module in MODULES if is_called else ():
        if hasattr(importlib.import_module(module), name):
            fact = f"`{name}` is not defined. The {module} module has a function of that name"
            yield site.symptom(NO_MODULE_NAME if module in at_top else MISSING_IMPORT, fact)
    lacks = f"`{name}` is not defined in {site.function.name}"
    unused = [
        each for each in site.function.parameters if each not in {*site.function.read, "self"}
    ]
    if unused and not is_called:
        fact = f"{lacks}, and the parameter `{unused[0]}` is never used"
        yield site.symptom(PARAMETER_BY_ANOTHER_NAME, fact)
    for node in site.source.tree.body:
        if isinstance(node, ast.FunctionDef) and _has_its_own(node, name, site.line):
            fact = f"{lacks}. The `{name}` in {node.name} belongs to that function"
            yield site.symptom(OTHER_FUNCTIONS, fact)
    assigned = {*site.function.parameters, *names_in(site.function.node.body, ast.Store)}
    known = [f"`{each}`" for each in sorted(assigned & site.function.variables)]
    if 1 < len(known) <= MOST_NAMES:
        lacks += f", whose variables are {listed(known)}"
    yield site.symptom(NEVER_SET, lacks)


def _has_its_own(other: ast.FunctionDef, name: str, line: int) -> bool:
    return not (is_given(other) or spans(other, line)) and name in Function(other).variables


def _is_module(site: RaiseSite, name: str) -> bool:
    """Whether `name` is a module of the standard library, and is used as one.

    `string.upper()` and `queue.append(1)` are more likely about a variable.
    """
    dotted = [node for node in site.nodes if isinstance(node, ast.Attribute)]
    used = [node.attr for node in dotted if ast.unparse(node.value) == name]
    is_method = all(any(hasattr(kind, each) for kind in (str, list, dict, set)) for each in used)
    is_plain = name in ("re", "copy", "os") and bool(used)
    return name in sys.stdlib_module_names and (is_plain or not is_method)


def unset_variable(site: RaiseSite) -> Iterator[Diagnosis]:
    """Explain an UnboundLocalError, such as a missing `nonlocal` or a branch that was not taken."""
    if found := site.says(r"UnboundLocalError: .*?'(\w+)'"):
        yield from _not_set_yet(site, found[1])


def _not_set_yet(site: RaiseSite, name: str) -> Iterator[Diagnosis]:
    function, all_setters = site.function, site.function.setters(name)
    if not all_setters or any(isinstance(each, ast.Delete) for each in all_setters):
        return
    setters = [each for each in all_setters if not _needs_itself(each, name)]
    if earlier := [each for each in setters if each.lineno < site.line]:
        fact = f"`{name}` has no value, because line {earlier[-1].lineno} has not set it"
        run = site.visit.run if site.visit else None
        # A `for` loop with no pass has itself run, and has not set its variable.
        guard = run and (run.guard_of(earlier[-1]) or next(iter(run.of(earlier[-1])), None))
        is_loop = isinstance(guard.statement if guard else earlier[-1], ast.For | ast.While)
        found = site.symptom(LOOP_NEVER_RAN if is_loop else BRANCH_NOT_TAKEN, fact)
        yield replace(found, fact=facts.of_guard(guard) if guard else "")
    line = all_setters[0].lineno
    if isinstance(all_setters[0], ast.FunctionDef | ast.ClassDef) and line > site.line:
        yield site.diagnosis(DEFINED_LATER, f"`{name}` is used before line {line} defines it")
    own = f"`{name}` has no value yet. Line {line} makes it a variable of {function.name}"
    for outer in (each for each in site.functions[1:] if name in each.variables):
        if outer is site.functions[-1]:
            yield site.symptom(NO_GLOBAL, f"{own}, apart from the one at the top of the file")
        yield site.diagnosis(NO_NONLOCAL, f"{own}, apart from the one in {outer.name}")
    if name in map(called_name, site.nodes):
        yield site.symptom(HIDES_FUNCTION, own)
    yield site.symptom(NO_FIRST_VALUE, f"`{name}` is read before any line has given it a value")


def _needs_itself(statement: ast.stmt, name: str) -> bool:
    """Whether a statement reads the variable that it sets, as `count += 1` does."""
    values = [statement.value] if isinstance(statement, ast.Assign) else []
    return isinstance(statement, ast.AugAssign) or name in names_in(parts(values))
