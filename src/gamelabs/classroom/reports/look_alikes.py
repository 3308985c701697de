"""Comparing the work of a class, lab by lab. A team's work is there once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gamelabs import course
from gamelabs.classroom.records import Grade
from gamelabs.classroom.similar import Comparer
from gamelabs.classroom.tables import fold


@dataclass
class LookAlikes:
    pairs: list[tuple[str, Grade, Grade]] = field(default_factory=list)  # The lab comes first.
    passages: list[list[tuple[str, str]]] = field(default_factory=list)  # Of each pair.


def find_look_alikes(labs: Sequence[str], grades: Sequence[Grade]) -> LookAlikes:
    """Return the work that looks alike, lab by lab, and the most striking first."""
    found = LookAlikes()
    for lab in labs:
        authors = _authors(lab, grades)
        texts = [grade.files[lab].text for grade in authors]
        comparer = Comparer(course.every_stub(lab))
        for who, text in enumerate(texts):
            comparer.add(who, text)
        for one, other in comparer.pairs():
            found.pairs.append((lab, authors[one], authors[other]))
            found.passages.append(comparer.passages(texts[one], texts[other]))
    return found


def _authors(lab: str, grades: Sequence[Grade]) -> list[Grade]:
    """Return those who handed in a file for the lab, with one member for each team."""
    authors: dict[str | Grade, Grade] = {}
    for grade in grades:
        if lab in grade.handed_in and lab in grade.files:
            authors.setdefault(fold(grade.person.team) or grade, grade)
    return list(authors.values())
