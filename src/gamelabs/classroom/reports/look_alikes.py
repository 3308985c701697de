"""Comparing the work of a class, lab by lab. A team's work is there once."""

from collections.abc import Sequence
from typing import IO

from gamelabs import course
from gamelabs.classroom.rows import LookAlike, Row
from gamelabs.classroom.shelf import Shelved, shelve
from gamelabs.classroom.similar import Comparer
from gamelabs.classroom.state import Final
from gamelabs.classroom.tables import fold


class LookAlikes:
    def __init__(self, labs: Sequence[str], shelf: IO[bytes]) -> None:
        self._comparers = {lab: Comparer(course.every_stub(lab)) for lab in labs}
        self._shelf, self._teams = shelf, set[str]()
        self._added: list[tuple[Row, Shelved[dict[str, str]]]] = []

    def add(self, final: Final) -> None:
        row, files = final.row, final.student.files
        if row.team and fold(row.team) in self._teams:
            return
        self._teams.add(fold(row.team))
        texts = {lab: files[lab].text for lab in row.handed_in if lab in files}
        for lab, text in texts.items():
            self._comparers[lab].add(len(self._added), text)
        self._added.append((row, shelve(self._shelf, texts)))

    def pairs(self) -> list[LookAlike]:
        found = []
        for lab, comparer in self._comparers.items():
            for first, second in comparer.pairs():
                (one, its), (other, theirs) = self._added[first], self._added[second]
                passages = comparer.passages(its.get()[lab], theirs.get()[lab])
                found.append(LookAlike(lab, (one, other), passages))
        return found
