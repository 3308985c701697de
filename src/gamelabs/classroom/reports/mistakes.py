"""The mistakes that a class made, with who made each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gamelabs.classroom.records import Grade
from gamelabs.records import ExerciseResult


class Outcome(NamedTuple):
    lab: str
    exercise: ExerciseResult
    code: str  # The line that the feedback points to.


class Mistake(NamedTuple):
    name: str
    exercises: list[str]
    students: list[Grade]

    @property
    def example(self) -> tuple[Grade, Outcome]:
        """A short case with a line of code, and with the hint that most of these students got."""
        cases = [
            (grade, outcome)
            for grade in self.students
            for outcome in _mistakes(grade)
            if outcome.exercise.diagnosis == self.name
        ]
        hints = Counter(outcome.exercise.hint for _, outcome in cases)

        def rank(case: tuple[Grade, Outcome]) -> tuple[bool, int, int]:
            _, outcome = case
            return (
                not outcome.code,
                -hints[outcome.exercise.hint],
                len(outcome.exercise.hint + outcome.exercise.message),
            )

        return min(cases, key=rank)


def common_mistakes(grades: Sequence[Grade]) -> list[Mistake]:
    """Each recognised mistake with its exercises and its students, the most common first."""
    where: dict[str, set[str]] = defaultdict(set)
    who: dict[str, dict[str, Grade]] = defaultdict(dict)
    for grade in grades:
        for outcome in _mistakes(grade):
            where[outcome.exercise.diagnosis].add(outcome.exercise.name)
            who[outcome.exercise.diagnosis][grade.page] = grade
    order = sorted(who, key=lambda diagnosis: (-len(who[diagnosis]), diagnosis))
    return [Mistake(name, sorted(where[name]), list(who[name].values())) for name in order]


def _mistakes(grade: Grade) -> list[Outcome]:
    found = []
    for lab in grade.labs:
        for each in lab.exercises:
            if each.diagnosis and each.status == "failed":
                file = grade.files.get(lab.name)
                lines = file.text.split("\n")[each.line - 1 :] if file and each.line else []
                found.append(Outcome(lab.name, each, lines[0].strip() if lines else ""))
    return found
