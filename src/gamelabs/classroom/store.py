"""The store: every submission and decision that a results folder has been given.

Its file has the header on its first line, and then one record a line, under the record's kind.
"""

import json
from dataclasses import dataclass, field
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
        records: dict[str, list[Any]] = {
            "gradebook": [self.gradebook] if self.gradebook else [],
            "person": self.people,
            "sheet": self.sheets,
            "submission": self.submissions,
            "result": self.results,
            "last_grade": self.last_grades,
        }
        plain = _converter().unstructure
        with path.open("w", encoding="ascii", newline="") as file:
            print(json.dumps(plain(self.header)), file=file)
            for kind, each_of_them in records.items():
                for record in each_of_them:
                    print(json.dumps({kind: plain(record)}), file=file)

    @classmethod
    def load(cls, path: Path) -> "Store":
        with path.open("rb") as file:
            store = cls(structure(json.loads(next(file)), Header))
            for line in file:
                match json.loads(line):
                    case {"gradebook": record}:
                        store.gradebook = structure(record, StoredGradebook)
                    case {"person": record}:
                        store.people.append(structure(record, Person))
                    case {"sheet": record}:
                        store.sheets.append(structure(record, Sheet))
                    case {"submission": record}:
                        store.submissions.append(structure(record, Submission))
                    case {"result": record}:
                        store.results.append(structure(record, Result))
                    case {"last_grade": record}:
                        store.last_grades.append(structure(record, LastGrade))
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
