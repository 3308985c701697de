"""Explains files that parse but do not compile. Every Python words these errors alike."""

import ast
import re
from dataclasses import replace

from gamelabs.explain.syntax.blocks import OUTSIDE_FUNCTION, OUTSIDE_LOOP
from gamelabs.explain.syntax.kinds import UNKNOWN, SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import tree_of
from gamelabs.program.names import bound_by, changed_by
from gamelabs.program.syntax_errors import refusal

IN_THE_MAKER = SyntaxMistake(
    "nonlocal in the outer function",
    "`nonlocal` is in the outer function",
    "The outer function only gives the variable its first value. Move this line to the inner one.",
)
NOT_NESTED = SyntaxMistake(
    "nonlocal with no outer function",
    "`nonlocal` is not in a function that is inside another",
    "Only an inner function needs it, to change a variable of the function around it. Delete this "
    "line, unless you mean to write such a function.",
)
NOT_NEEDED = SyntaxMistake(
    "nonlocal for a top-level name",
    "`$name` comes from the top of the file, so it cannot be `nonlocal`",
    "Every function can already use it. Delete that name here, or the line if it has no other.",
)
AT_THE_TOP = replace(
    NOT_NEEDED,
    hint="If each call of an outer function needs its own, move the line that first sets it into "
    "that function. If the whole file shares it, write `global` in place of `nonlocal`.",
)
RULES = {
    r"no binding for nonlocal '(?P<name>.+)'": SyntaxMistake(
        "nonlocal without a variable",
        "no function around this one has a variable `$name`",
        "Give it a first value in the outer function, and spell it the same in both.",
    ),
    r"name '(?P<name>.+)' is (?:used prior to|assigned to before) (?P<word>\w+)": SyntaxMistake(
        "declared after use",
        "`$name` is used above this `$word`",
        "Move this line to the top of its function, before any use of the name.",
    ),
    r"name '(?P<name>.+)' is parameter and (?P<word>\w+)": SyntaxMistake(
        "parameter declared again",
        "`$name` is a parameter, so it cannot be `$word` as well",
        "A parameter belongs to its function. Take the name off this line, or rename one of them.",
    ),
    r"(?:duplicate \w+ '|keyword argument repeated: )(?P<name>\w+)": SyntaxMistake(
        "name given twice",
        "`$name` is in these brackets twice",
        "Each parameter, and each named argument, needs a name of its own.",
    ),
    r"name capture '(?P<name>.+)' makes remaining": SyntaxMistake(
        "case with a bare name",
        "`case $name` matches everything, so the cases below are never reached",
        "Put quotes round text after `case`. To compare with a variable, use `if`.",
    ),
    r"import \* only allowed|from __future__ imports must": SyntaxMistake(
        "import out of place",
        "this kind of import works only at the top of the file",
        "Move it there, above all other code.",
    ),
    r"'(?P<word>return|yield)' outside function": OUTSIDE_FUNCTION,
    r"'(?P<word>break|continue)' (?:outside|not properly in) loop": OUTSIDE_LOOP,
}


def of_scopes(text: str) -> SyntaxFinding | None:
    tree, error = tree_of(text), refusal(text)
    if tree is None or error is None:
        return None
    if "nonlocal" in error.text:
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        around = [each for each in functions if each.lineno <= error.line <= (each.end_lineno or 0)]
        name = error.text.split("'")[1] if error.text.startswith("no binding") else ""
        if around and any(name in bound_by(statement) for statement in tree.body):
            is_set = any(name in bound_by(statement) for statement in around[-1].body)
            needs_one = is_set and name not in changed_by(ast.walk(tree), methods=set())
            return (AT_THE_TOP if needs_one else NOT_NEEDED).at(error.line, name=name)
        if len(around) < 2:
            is_maker = around and any(node in functions for node in [*ast.walk(around[0])][1:])
            return (IN_THE_MAKER if is_maker else NOT_NESTED).at(error.line)
    for pattern, cause in RULES.items():
        if found := re.match(pattern, error.text):
            return cause.at(error.line, **found.groupdict())
    return UNKNOWN.at(error.line)
