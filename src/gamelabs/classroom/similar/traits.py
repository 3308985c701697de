"""What a student put into a file, in a form that outlasts a disguise.

shape  a statement without its layout, type hints, values and choice of names
trait  a shape with the one before it, a string, or a line of a comment or docstring
"""

import builtins
import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from hashlib import blake2b
from itertools import pairwise

from gamelabs.classroom.similar.statements import LogicalLine, is_string, lines_of, statements

KEYWORDS = frozenset(keyword.kwlist)
# Not every process has the four that are named here, and every process must agree.
BUILT_IN = frozenset(dir(builtins)) - {"_", "help"} | {"exit", "quit"}
DEFINERS = ("def", "class")
LAYOUT = frozenset("(),:;")  # Formatters add and remove some of these, and they say little.
NAME = "$"  # Marks a name of the student's choosing.
MOST_WEIGHT = 40  # Of one trait.
WORD = re.compile(r"[^\W_]+")
NOT_WORDING = re.compile(r"""^[rRbBfFuU]{1,2}["']|\{[^{}]*\}|\\.""")
FOR_TOOLS = re.compile(
    r"#!|#.{0,9}coding[:=]|#\s*(noqa|(type|pylint|pyright|fmt|ruff):|%%|In\[)"
    r"|\s*(Created on |@author)"
)


class TraitKind(Enum):
    CODE = "code"
    STRING = "string"
    COMMENT = "comment"


@dataclass(frozen=True, slots=True)
class Trait:
    kind: TraitKind
    key: int
    weight: int  # Roughly tokens for code, and letters for the others.
    line: int


class TraitReader:
    """A reader that finds a file's traits, leaving out those of the lab's stubs."""

    def __init__(self, stubs: Sequence[str]) -> None:
        self._lines: set[str] = set()
        self._words: set[str] = set()
        self._phrases: set[tuple[str, str]] = set()
        self._keys: set[int] = set()
        # Read while nothing counts as given, or they would have no traits.
        self._keys = {trait.key for stub in stubs for trait in self.traits(lines_of(stub))}
        for stub in stubs:
            words = WORD.findall(stub.casefold())
            self._lines.update(line.strip() for line in lines_of(stub))
            self._words.update(words)
            self._phrases.update(pairwise(words))

    def is_given(self, line: str) -> bool:
        return line.strip() in self._lines

    def traits(self, lines: list[str]) -> Iterator[Trait]:
        found = statements(lines)
        given = [self.is_given(line) for line in lines]
        defined = {name for s in found if s.tokens[0] in DEFINERS for name in s.tokens[1:2]}
        before: list[str] = []  # The last statement's tokens, unless a definition began or ended.
        is_in_definition = False
        for statement in found:
            tokens = statement.tokens
            defines = tokens[0] in DEFINERS
            is_comment = tokens[0][0] == "#"
            if not (statement.indented or is_comment) and (defines or is_in_definition):
                before, is_in_definition = [], defines
            if is_comment or (len(tokens) == 1 and is_string(tokens[0])):
                yield from self._comments(statement, given)
                continue
            if not defines and not all(given[statement.first : statement.last + 1]):
                shapes = shape_of(before, defined), shape_of(tokens, defined)
                yield from self._code(*shapes, statement.first)
                for string in filter(is_string, tokens):
                    wording = NOT_WORDING.sub(" ", string)
                    yield from self._wording(TraitKind.STRING, wording, statement.first)
            before = tokens

    def _code(self, before: list[str], shape: list[str], line: int) -> Iterator[Trait]:
        numbers: dict[str, str] = {}
        both = [
            numbers.setdefault(part, f"{NAME}{len(numbers)}") if part[0] == NAME else part
            for part in (*before, "\n", *shape)
        ]
        key = digest(" ".join(both))
        if key not in self._keys:
            # Counting each step once keeps a long table of values light.
            steps = set(pairwise(both[len(before) :]))
            yield Trait(TraitKind.CODE, key, min(len(steps), MOST_WEIGHT), line)

    def _comments(self, statement: LogicalLine, given: list[bool]) -> Iterator[Trait]:
        is_example = (
            False  # Students are led to the same few `>>>` examples, so those show nothing.
        )
        for line, text in enumerate(statement.tokens[0].split("\n"), statement.first):
            is_example = text.lstrip().startswith(">>>") or (is_example and bool(text.strip()))
            if not (given[line] or is_example or FOR_TOOLS.match(text)):
                yield from self._wording(TraitKind.COMMENT, text, line)

    def _wording(self, kind: TraitKind, text: str, line: int) -> Iterator[Trait]:
        words = WORD.findall(text.casefold())
        quoted = [phrase in self._phrases for phrase in pairwise(words)]
        if sum(quoted) > len(quoted) / 2 or not words:
            return
        # The stub's words come to anyone's mind. Bytes are fairer than letters to Chinese.
        weight = sum(1 if word in self._words else len(word.encode()) for word in set(words))
        key = digest(" ".join([kind.value, *words]))
        if key not in self._keys:
            yield Trait(kind, key, min(weight, MOST_WEIGHT), line)


def shape_of(tokens: list[str], defined: set[str]) -> list[str]:
    """Return a statement's shape: its tokens without layout or values, and with names marked.

    Only names that a student cannot change stay unmarked: keywords, methods and built-in calls.
    """
    if not tokens or tokens[0] in DEFINERS:
        return tokens[:1]
    if tokens[1:2] == [":"] and tokens[0] not in KEYWORDS and "=" in tokens:
        tokens = [tokens[0], *tokens[tokens.index("=") :]]
    shape = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in LAYOUT:
            continue
        if token in KEYWORDS:
            shape.append(token)
        elif token.isidentifier():
            if before == ".":
                is_fixed = shape[-2:-1] != [f"{NAME}self"]
            else:
                is_fixed = after == "(" and token in BUILT_IN
            shape.append(token if is_fixed and token not in defined else NAME + token)
        elif is_string(token):
            shape.append('"')
        else:
            shape.append("0" if token[0].isdigit() else token)
    return shape


def digest(text: str) -> int:
    """Return a hash of `text` that, unlike `hash`, is the same in every process."""
    data = text.encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=7).digest(), "big")
