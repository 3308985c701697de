"""Explains files that parse but do not compile. Every Python words these errors alike."""

import ast
import re

from gamelabs.explain.syntax.blocks import OUTSIDE_FUNCTION, OUTSIDE_LOOP
from gamelabs.explain.syntax.kinds import UNKNOWN, SyntaxFinding, SyntaxMistake
from gamelabs.explain.syntax.lines import tree_of
from gamelabs.program.syntax_errors import refusal

IN_THE_MAKER = SyntaxMistake(
    "nonlocal in the outer function",
    "`nonlocal` is in the outer function",
    "The outer function just gives the variable its first value. `nonlocal` goes in the inner "
    "function, which changes it.",
)
NOT_NESTED = SyntaxMistake(
    "nonlocal with no outer function",
    "`nonlocal` is not in a function that is inside another",
    "It is for a variable of the function around this one. For a variable at the top level of "
    "the file, a function says `global`.",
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
        "A parameter is the function's own variable. Which of the two do you mean? "
        "Rename or remove the other.",
    ),
    r"(?:duplicate \w+ '|keyword argument repeated: )(?P<name>\w+)": SyntaxMistake(
        "name given twice",
        "`$name` is in these brackets twice",
        "Each parameter, and each named argument, needs a name of its own.",
    ),
    r"name capture '(?P<name>.+)' makes remaining": SyntaxMistake(
        "case with a bare name",
        "`case $name` matches everything, so the cases below are never reached",
        "A bare name after `case` is a new variable. Put quotes round text, and use `if` to "
        "compare with a variable.",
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
        around = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            and node.lineno <= error.line <= (node.end_lineno or 0)
        ]
        if len(around) < 2:
            inside = [node for outer in around for node in ast.walk(outer) if node is not outer]
            is_maker = any(isinstance(node, ast.FunctionDef) for node in inside)
            return (IN_THE_MAKER if is_maker else NOT_NESTED).at(error.line)
    for pattern, cause in RULES.items():
        if found := re.match(pattern, error.text):
            return cause.at(error.line, **found.groupdict())
    return UNKNOWN.at(error.line)
