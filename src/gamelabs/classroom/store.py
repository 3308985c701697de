"""The store: every submission and decision that a results folder has been given.

Its file has a line for the header, one for the gradebook, and then one for each other record.
"""

import json
from base64 import b85encode
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gamelabs.classroom.schema import (
    Header,
    LastGrade,
    Person,
    Result,
    Sheet,
    StoredGradebook,
    Submission,
)

if TYPE_CHECKING:
    import cattrs

T = TypeVar("T")

STORE_FILE = ".gamelabs-work.jsonl"
LISTS = {
    "people": Person,
    "sheets": Sheet,
    "submissions": Submission,
    "results": Result,
    "last_grades": LastGrade,
}


@dataclass
class Store:
    header: Header = field(default_factory=Header)
    submissions: list[Submission] = field(default_factory=list)  # In the order they were given.
    sheets: list[Sheet] = field(default_factory=list)  # Likewise.
    gradebook: StoredGradebook | None = None
    # As the last gradebook to list them described them.
    people: list[Person] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    last_grades: list[LastGrade] = field(default_factory=list)

    def save(self, path: Path) -> None:
        with path.open("w", encoding="ascii", newline="") as file:
            print(json.dumps(self.header, default=_plain), file=file)
            print(json.dumps(self.gradebook, default=_plain), file=file)
            for name in LISTS:
                for record in getattr(self, name):
                    print(json.dumps([name, record], default=_plain), file=file)

    @classmethod
    def load(cls, path: Path) -> "Store":
        with path.open("rb") as file:
            store = cls(structure(json.loads(next(file)), Header))
            if gradebook := json.loads(next(file)):
                store.gradebook = structure(gradebook, StoredGradebook)
            for name, record in map(json.loads, file):
                getattr(store, name).append(structure(record, LISTS[name]))
        return store


def _plain(value: Any) -> object:
    """Return a record as `structure` reads it. A first run must work without cattrs."""
    if isinstance(value, bytes):
        return b85encode(value).decode()
    return {each.name: getattr(value, each.name) for each in fields(value) if each.init}


def structure(stored: object, kind: type[T]) -> T:
    """Return the record that some JSON stands for."""
    return _converter().structure(stored, kind)


@cache
def _converter() -> "cattrs.Converter":
    from cattrs.preconf.json import make_converter  # Students' copies of gamelabs go without it.

    converter = make_converter(detailed_validation=False)
    converter.register_structure_hook(float, lambda number, _: number)  # 20 stays 20, not 20.0.
    return converter
