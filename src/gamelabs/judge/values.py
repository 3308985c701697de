"""Comparing and showing the plain values that come back from student code."""

from collections import deque
from typing import Any, get_args, get_origin

from gamelabs.judge import mistakes
from gamelabs.judge.mistakes import Mistake, likeliest
from gamelabs.text import is_invisible, reveal, shorten

SEQUENCES = (list, tuple, deque)
SHOWN_ITEMS = 8
NOUNS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "a dictionary",
}
PLURALS = {int: "whole numbers", float: "numbers", str: "strings", list: "lists"}


def same(got: Any, want: Any) -> bool:
    """Equality that minds types, except that a tuple or deque will do for a list."""
    if type(want) in (list, tuple):
        return type(got) in SEQUENCES and len(got) == len(want) and all(map(same, got, want))
    if type(got) is dict and type(want) is dict:
        return got.keys() == want.keys() and all(same(got[key], want[key]) for key in want)
    return type(got) is type(want) and bool(got == want)


def conform(value: Any, shape: Any) -> Any:
    """`value` as a `shape` such as `int` or `list[str]`. Raises `TypeError` if it is not one."""
    if type(value) is shape or (shape is float and type(value) is int):
        return value
    if (get_origin(shape) or shape) is list and type(value) in SEQUENCES:
        (inner,) = get_args(shape) or (None,)
        if inner is None or set(map(type, value)) == {inner}:
            return list(value)
        return [conform(item, inner) for item in value]
    raise TypeError


def noun(shape: Any) -> str:
    """`list[list[str]]` is "a list of lists of strings"."""
    words = NOUNS.get(get_origin(shape) or shape, "a function")
    while get_args(shape):
        shape = get_args(shape)[0]
        words += f" of {PLURALS.get(get_origin(shape) or shape, 'values')}"
    return words


def show(value: Any) -> str:
    """A short `repr` in the labs' style, in which no character is invisible."""
    if isinstance(value, str):
        quoted = shorten(value, 120).replace("\\", "\\\\").replace('"', '\\"')
        return f'"{reveal(quoted)}"'
    if isinstance(value, dict):
        return _collection("{}", [f"{show(key)}: {show(item)}" for key, item in value.items()])
    if isinstance(value, set | frozenset):
        return _collection("{}", sorted(map(show, value))) if value else "set()"
    if isinstance(value, SEQUENCES):
        return _collection("()" if type(value) is tuple else "[]", [*map(show, value)])
    return shorten(repr(value), 120)


def _collection(brackets: str, items: list[str]) -> str:
    if len(items) > SHOWN_ITEMS:
        items = [*items[:4], f"... {len(items) - 4} more"]
    return shorten(brackets[0] + ", ".join(items) + brackets[1], 300)


def near_miss(got: Any, want: Any) -> Mistake | None:
    """The mistake, if `got` is `want` in all but form."""
    if type(got) is str and type(want) is str:
        return likeliest(
            {
                mistakes.INVISIBLE: _visible(got) == _visible(want),
                mistakes.WRONG_CASE: got.casefold() == want.casefold(),
            }
        )
    return likeliest(
        {
            mistakes.TEXT_FOR_VALUE: type(got) is str and got.lower() == str(want).lower(),
            mistakes.WRONG_TYPE: type(got) is not type(want) and got == want,
        }
    )


def _visible(text: str) -> str:
    return "".join(character for character in text if not is_invisible(character))
