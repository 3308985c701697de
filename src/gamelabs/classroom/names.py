"""Finding a student by any name that a person might write."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from typing import Generic, TypeVar

from gamelabs.classroom.schema import Person
from gamelabs.classroom.tables import fold

T = TypeVar("T")


class Directory(Generic[T]):
    """An index by name. The closest match wins, so a loose one never hides an exact one."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str], list[T]] = defaultdict(list)

    def add(self, item: T, keys: Iterable[str], aliases: Iterable[str]) -> None:
        keys = [key for key in keys if key]
        names = [form for name in [*keys, *aliases] if name for form in _forms(name)]
        ways = {("exact", key) for key in keys} | {("key", fold(key)) for key in keys}
        ways |= {("alias", fold(name)) for name in names} | {("loose", _loose(n)) for n in names}
        for way in ways:
            if item not in self._found[way]:
                self._found[way].append(item)

    def add_person(self, item: T, person: Person) -> None:
        keys = [person.id, person.student if person.student != person.name else ""]
        self.add(item, keys, [person.name, *person.aliases])

    def find(self, name: str, *, loosely: bool = True) -> list[T]:
        ways = [("exact", name), ("key", fold(name)), ("alias", fold(name))]
        if loosely:
            ways += [("loose", _loose(name)), *(("key", each) for each in _run_together(name))]
        return next((self._found[way] for way in ways if way[1] and way in self._found), [])


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.split(r"[\s,._'’\"#-]+", fold(name)) if word)


def is_same_name(one: str, other: str) -> bool:
    """Whether two names match, ignoring order, accents, and words that one of them leaves out."""
    ours, theirs = ({*words(unaccented(name))} for name in (one, other))
    return ours <= theirs or theirs <= ours


def is_nearly(name: str, other: str) -> bool:
    """Whether `name` could be `other`, mistyped, cut short or read in a wrong encoding."""
    ours, theirs = words(name), words(other)
    if not (ours and theirs):
        return False
    if is_same_name(name, other):
        return True
    (our_stem, one), (their_stem, two) = _stem_and_digits(name), _stem_and_digits(other)
    if our_stem == their_stem:  # As student-01 and student-02 are.
        is_swapped = len(one) > 4 and sorted(one) == sorted(two)
        is_dropped = bool(our_stem) and bool(one) != bool(two)
        return is_swapped or is_dropped or one.lstrip("0") == two.lstrip("0") != ""
    orders = {ours, ours[-1:] + ours[:-1], ours[1:] + ours[:1]}  # The surname may come first.
    spellings, target = map("".join, orders), "".join(theirs)
    return any(_is_typo(each, target) or _is_respelt(each, target) for each in spellings)


@cache
def _stem_and_digits(name: str) -> tuple[str, str]:
    """Split a name into its words and its number. A single letter is only a label, like a digit."""
    parts = [re.sub(r"\d", "", word) for word in words(name) if len(word) > 1]
    return "".join(parts), re.sub(r"\D", "", name)


def _is_respelt(name: str, other: str) -> bool:
    """Whether `name` is `other` with its non-ASCII letters replaced or dropped."""
    parts = re.split(r"(?:i\u0307|[^\x00-\x7f])+", other)  # The first is İ, once it is folded.
    is_mixed = parts[1:] and len("".join(parts)) > 1
    return bool(is_mixed and re.fullmatch(".{0,4}".join(map(re.escape, parts)), name))


def _is_typo(name: str, other: str) -> bool:
    name, other = unaccented(name), unaccented(other)
    if len({*name} ^ {*other}) > 4:  # The quick way to rule out most.
        return False
    same = sum(block.size for block in SequenceMatcher(None, name, other).get_matching_blocks())
    longest = max(len(name), len(other))
    return same > 1 and longest - same <= (1 if longest < 14 else 2)


@cache
def unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def alphabetical(name: str) -> str:
    """Return a sort key that ignores case and accents, and puts 9 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), unaccented(fold(name)))


def _forms(name: str) -> set[str]:
    """Return the name, "First Last" for "Last, First", and an email address's first part."""
    last, _, first = name.partition(",")
    return {name, f"{first} {last}".strip(), name.partition("@")[0]}


def _run_together(name: str) -> list[str]:
    """Return the name as one word, as Canvas writes it: in this order, and with surname first."""
    parts = words(name)
    if not any(map(str.isalpha, parts)):
        return []
    return ["".join(parts), "".join(parts[-1:] + parts[:-1])]


def _loose(name: str) -> str:
    """Return a key for loose matching: a number without its formatting, or the sorted words."""
    if number := re.fullmatch(r"['#]?0*(\d+)(?:[.,]00?)?", name.strip()):
        return number[1]
    return " ".join(sorted(words(name)))
