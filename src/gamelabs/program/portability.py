"""What a file uses that only some Pythons have: newer syntax, newer names, one system's modules."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from gamelabs.program.source import Source
from gamelabs.program.syntax_errors import refusal
from gamelabs.program.type_hints import broken_hints
from gamelabs.results import PYTHON

WINDOWS, UNIX = "Windows", "Linux or macOS"
_LIBRARY = {
    WINDOWS: "winsound msvcrt winreg os.startfile ctypes.windll ctypes.WinDLL",
    UNIX: "curses termios tty fcntl pwd readline resource signal.alarm",
    "Python 3.11": "tomllib math.cbrt math.exp2 enum.StrEnum operator.call datetime.UTC "
    "contextlib.chdir typing.Self typing.Never typing.assert_never typing.LiteralString",
    "Python 3.12": "itertools.batched math.sumprod random.binomialvariate typing.override "
    "calendar.Month calendar.Day",
    "Python 3.13": "copy.replace math.fma typing.TypeIs typing.ReadOnly warnings.deprecated",
    "Python 3.14": "annotationlib string.templatelib functools.Placeholder operator.is_none "
    "heapq.heappush_max heapq.heappop_max heapq.heapify_max",
}
LIBRARY = {name: needs for needs, names in _LIBRARY.items() for name in names.split()}
# Keywords that are newer than their function or method.
KEYWORDS = {("replace", "count"): "Python 3.13", ("map", "strict"): "Python 3.14"}
LAZY_HINTS = "3.14"
F_STRING = re.compile(r"""(?<![\w"'])(?:[fF][rR]?|[rR][fF])(\"\"\"|'''|["'])""")
STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
PROSE = re.compile(
    rf"""(?P<comment>#.*)|(?<![fFrR])(?P<quote>"{{3}}|'{{3}})(?s:.*?)(?P=quote)|{STRING.pattern}"""
)


@dataclass(frozen=True)
class Requirement:
    line: int
    what: str
    needs: str  # A system, or the oldest Python that will do.


def library_needs(source: Source) -> Iterator[Requirement]:
    """Yield each import or use of something in the library that not every Python has."""
    if not any(all(word in source.text for word in name.split(".")) for name in LIBRARY):
        return  # Most files end here, and need not be parsed.
    for node in ast.walk(source.tree):
        match node:
            case ast.Import(names=aliases):
                names = [alias.name for alias in aliases]
            case ast.ImportFrom(module=str(module), names=aliases):
                names = [module, *(f"{module}.{alias.name}" for alias in aliases)]
            case ast.Attribute(value=ast.Name(id=module), attr=attribute):
                names = [f"{module}.{attribute}"]
            case _:
                continue
        yield from (
            Requirement(node.lineno, name, LIBRARY[name]) for name in names if name in LIBRARY
        )


def keyword_needs(source: Source) -> Iterator[Requirement]:
    """Yield each keyword argument that needs a newer Python, such as `count=` in `replace()`."""
    if not any(all(word in source.text for word in words) for words in KEYWORDS):
        return
    for node in ast.walk(source.tree):
        match node:
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), [_, _, *_], keywords):
                for each in keywords:
                    needs = KEYWORDS.get((name, each.arg or ""))
                    if needs and f"def {name}(" not in source.text:
                        yield Requirement(each.lineno, f"`{each.arg}=` in {name}()", needs)


def hint_needs(source: Source) -> list[Requirement]:
    """Return the broken type hints that this Python lets pass, and an older one would not.

    Before 3.14 the list is empty, since Python itself raises an error for each.
    """
    found = broken_hints(source) if PYTHON >= LAZY_HINTS else ()
    return [Requirement(line, what, f"Python {LAZY_HINTS}") for line, what in found]


def _without_new_f_strings(text: str) -> str:
    """Return `text` with a blank string in place of each f-string that needs Python 3.12.

    Before 3.12, the braces could not hold the string's quote, a backslash or a line end.
    """
    for found in reversed([*F_STRING.finditer(text)]):
        quote, position, depth, is_new = found[1], found.end(), 0, False
        while position < len(text) and (depth or not text.startswith(quote, position)):
            rest = text[position : position + 2]
            inner = STRING.match(text, position) if depth else None
            step = inner[0] if inner else rest if rest == "{{" or rest[0] == "\\" else rest[0]
            if step == "\n" and len(quote) == 1 and not depth:
                break
            depth += {"{": 1, "}": -bool(depth)}.get(step, 0)
            banned = ("\\", quote, *["\n"] * (len(quote) == 1))
            is_new |= bool(depth) and any(each in step for each in banned)
            position += len(step)
        if is_new and text.startswith(quote, position):
            ends = "\\\n" * text.count("\n", found.start(), position)
            text = f'{text[: found.start()]}"{ends}"{text[position + len(quote) :]}'
    return text


def _replacing(pattern: str, older: str) -> Callable[[str], str]:
    return partial(re.compile(pattern, re.M).sub, older)


class Construct(NamedTuple):
    what: str
    version: str  # The Python that brought it.
    sign: str  # A pattern that is quick to look for, and is found wherever it is used.
    make_older: Callable[[str], str]  # Writes some older code in its place.


SYNTAX = [
    Construct("`except*`", "3.11", r"except *\*", _replacing(r"^([ \t]*except) *\*", r"\1 ")),
    Construct(
        "a quote, a backslash or a line end inside the braces of an f-string",
        "3.12",
        r"\{",
        _without_new_f_strings,
    ),
    Construct(
        "a `type` statement",
        "3.12",
        r"type +\w+ *[=\[]",
        _replacing(r"^([ \t]*)type +(\w+)(?:\[.*?\])? *=", r"\1\2 ="),
    ),
    Construct(
        "a type parameter",
        "3.12",
        r"def +\w+\[|class +\w+\[",
        _replacing(r"^([ \t]*(?:def|class) +\w+)\[.+?\](?=[(:])", r"\1"),
    ),
    Construct(
        "a t-string", "3.14", r"""t["']""", _replacing(r"""(?<=[ (=,\[])t(?=["'].*\{)""", "f")
    ),
    Construct(
        "`except` with several errors and no brackets",
        "3.14",
        r"except +[\w.]+,",
        _replacing(r"^([ \t]*except) +([\w.]+(?:, *[A-Z][\w.]*)+) *:", r"\1 (\2):"),
    ),
]


def _without_words(found: re.Match[str]) -> str:
    if found["comment"]:
        return ""
    return '"""' + "\n" * found[0].count("\n") + '"""' if found["quote"] else found[0]


def syntax_needs(text: str, *, is_accepted: bool = False) -> list[Requirement]:
    """Return the newer syntax in `text`, newest last, provided that it is otherwise valid.

    Text that `is_accepted` by this Python can hold nothing newer than it.
    """
    known = [each for each in SYNTAX if not is_accepted or each.version <= PYTHON]
    found = [c for c in known if re.search(c.sign, text) and c.make_older(text) != text]
    needs, text = [], PROSE.sub(_without_words, text) if found else ""
    for what, version, _, make_older in found:
        if (older := make_older(text)) != text:
            pairs = zip(text.split("\n"), older.split("\n"), strict=True)
            line = next(number for number, (old, new) in enumerate(pairs, 1) if old != new)
            needs.append(Requirement(line, what, f"Python {version}"))
            text = older
    return [] if needs and refusal(text) else needs
