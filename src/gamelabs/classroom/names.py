"""Finding a student by any name that a person might write."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Generic, TypeVar

from gamelabs.classroom.schema import Person
from gamelabs.classroom.tables import fold

T = TypeVar("T")


class Directory(Generic[T]):
    """The closest way of writing a name decides, so a loose match never hides an exact one."""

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


def words(name: str) -> list[str]:
    return [word for word in re.split(r"[\s,._'’\"#-]+", fold(name)) if word]


def is_same_name(one: str, other: str) -> bool:
    """But for order, accents, and words that one of them leaves out."""
    ours, theirs = ({*words(unaccented(name))} for name in (one, other))
    return ours <= theirs or theirs <= ours


def is_nearly(name: str, other: str) -> bool:
    """Whether `name` could be `other`, mistyped, cut short or read in a wrong encoding."""
    ours, theirs = words(name), words(other)
    if not (ours and theirs):
        return False
    if is_same_name(name, other) or _ascii_part(name) == _ascii_part(other) != "":
        return True
    if _without_labels(ours) == _without_labels(theirs):  # As student-01 and student-02 are.
        one, two = (re.sub(r"\D", "", each).lstrip("0") for each in (name, other))
        return one == two != "" or (len(one) > 4 and sorted(one) == sorted(two))
    orders = [ours, ours[-1:] + ours[:-1], ours[1:] + ours[:1]]  # The surname may come first.
    return any(_is_typo("".join(order), "".join(theirs)) for order in orders)


def _ascii_part(name: str) -> str:
    """Return what any encoding would leave of a name."""
    return " ".join(sorted(words(re.sub(r"[^\x00-\x7f]|\?", "", name))))


def _without_labels(parts: list[str]) -> list[str]:
    """Return a name's words without their digits, and without single letters."""
    return [re.sub(r"\d", "", word) for word in parts if len(word) > 1 and not word.isdecimal()]


def _is_typo(name: str, other: str) -> bool:
    name, other = unaccented(name), unaccented(other)
    same = sum(block.size for block in SequenceMatcher(None, name, other).get_matching_blocks())
    longest = max(len(name), len(other))
    return same > 1 and longest - same <= (1 if longest < 14 else 2)


def unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def alphabetical(name: str) -> str:
    """A key that passes over case and accents, and puts 9 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), unaccented(fold(name)))


def _forms(name: str) -> set[str]:
    """ "Last, First" is also "First Last", and an address is also its first part."""
    last, _, first = name.partition(",")
    return {name, f"{first} {last}".strip(), name.partition("@")[0]}


def _run_together(name: str) -> list[str]:
    """As Canvas writes a name, with the surname first."""
    parts = words(name)
    if not any(map(str.isalpha, parts)):
        return []
    return ["".join(parts), "".join(parts[-1:] + parts[:-1])]


def _loose(name: str) -> str:
    """A number as a spreadsheet may have changed it, or else the words in any order."""
    if number := re.fullmatch(r"['#]?0*(\d+)(?:[.,]00?)?", name.strip()):
        return number[1]
    return " ".join(sorted(words(name)))
