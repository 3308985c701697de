"""The store: every submission and decision that a results folder has been given.

Its file has a line for the header, one for the gradebook, and then one for each other record.
"""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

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
    people: list[Person] = field(default_factory=list)  # As the last gradebook to list them did.
    results: list[Result] = field(default_factory=list)
    last_grades: list[LastGrade] = field(default_factory=list)

    def save(self, path: Path) -> None:
        plain = _converter().unstructure
        with path.open("w", encoding="ascii", newline="") as file:
            print(json.dumps(plain(self.header)), file=file)
            print(json.dumps(plain(self.gradebook)), file=file)
            for name in LISTS:
                for record in getattr(self, name):
                    print(json.dumps([name, plain(record)]), file=file)

    @classmethod
    def load(cls, path: Path) -> "Store":
        with path.open("rb") as file:
            store = cls(structure(json.loads(next(file)), Header))
            if gradebook := json.loads(next(file)):
                store.gradebook = structure(gradebook, StoredGradebook)
            for name, record in map(json.loads, file):
                getattr(store, name).append(structure(record, LISTS[name]))
        return store


def structure(stored: object, kind: type[T]) -> T:
    """Return the record that some JSON stands for."""
    return _converter().structure(stored, kind)


@cache
def _converter() -> "cattrs.Converter":
    from cattrs.preconf.json import make_converter  # Students' copies of gamelabs go without it.

    converter = make_converter(detailed_validation=False)
    converter.register_structure_hook(float, lambda number, _: number)  # 20 stays 20, not 20.0.
    return converter
