"""Words that the rules share."""

import ast

from gamelabs.text import shorten

NOUNS = {
    **{"int": "a number", "float": "a number", "str": "a string", "bool": "True or False"},
    **{"NoneType": "None", "dict": "a dictionary", "type": "a class"},
}


def code(node: ast.AST) -> str:
    """Quote an expression, or the first line of a statement, for use in a sentence."""
    first_line = ast.unparse(node).partition("\n")[0].removesuffix(":")
    return f"`{shorten(first_line, 60)}`"


def noun(kind: str) -> str:
    """Return the words for a type's name, such as "a number" for "int"."""
    return NOUNS.get(kind) or f"{'an' if kind[:1] in 'aeiouAEIOU' else 'a'} {kind}"


def listed(words: list[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
