"""The mistakes that a class made, with who made each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamelabs.classroom.records import Grade
from gamelabs.results import HIDDEN, ExerciseResult, LabResult


class FailedExercise(NamedTuple):
    grade: Grade
    lab: str
    exercise: ExerciseResult

    @property
    def code(self) -> str:
        """Return the line of code that the feedback points to, or ""."""
        file, line = self.grade.files.get(self.lab), self.exercise.line
        return "".join(file.text.split("\n")[line - 1 : line]) if file and line else ""


class CommonMistake(NamedTuple):
    name: str
    check: str  # The description of the check that failed, if that is all that is known.
    failures: list[FailedExercise]

    @property
    def students(self) -> list[Grade]:
        return [*dict.fromkeys(failure.grade for failure in self.failures)]

    @property
    def exercises(self) -> list[str]:
        return sorted({f"{failure.lab}.{failure.exercise.name}" for failure in self.failures})

    @property
    def example(self) -> FailedExercise:
        """Return the failure to show, preferring a line of code, the usual hint and brevity."""
        hints = Counter(failure.exercise.hint for failure in self.failures)

        def rank(failure: FailedExercise) -> tuple[bool, int, int]:
            feedback = failure.exercise
            return not feedback.line, -hints[feedback.hint], len(feedback.hint + feedback.message)

        return min(self.failures, key=rank)


def common_mistakes(grades: Sequence[Grade]) -> list[CommonMistake]:
    """Return the mistakes behind the failed exercises, the most common first."""
    mistakes: dict[str, CommonMistake] = {}
    for grade in grades:
        for lab, exercise in _failed(grade):
            name, check = _describe(lab, exercise)
            mistake = mistakes.setdefault(name, CommonMistake(name, check, []))
            mistake.failures.append(FailedExercise(grade, lab.name, exercise))
    return sorted(mistakes.values(), key=lambda mistake: (-len(mistake.students), mistake.name))


def _failed(grade: Grade) -> Iterator[tuple[LabResult, ExerciseResult]]:
    """Yield what failed the checks, in work that was handed in, and was not given full marks."""
    for lab, final in zip(grade.result.labs, grade.labs, strict=True):
        passed = {each.name for each in final.exercises if each.status == "passed"}
        failed = {each.name: each for each in lab.exercises if each.status == "failed"}
        for name, exercise in failed.items():
            # What fails an exercise's open checks will fail its hidden ones too.
            is_repeat = name.endswith(HIDDEN) and name.removesuffix(HIDDEN) in failed
            if is_repeat and not exercise.diagnosis:
                continue
            if lab.name in grade.handed_in and name not in passed:
                yield lab, exercise


def _describe(lab: LabResult, exercise: ExerciseResult) -> tuple[str, str]:
    """Return the mistake's name, and the first failed check's description if undiagnosed.

    Later checks are ignored, since they may fail only because the first does.
    """
    if exercise.diagnosis:
        return exercise.diagnosis, ""
    if any(error.message == exercise.message for error in lab.errors):
        return "Python cannot run the file", ""
    for check in exercise.checks:
        if not check.passed:
            return f"{lab.name}.{exercise.name} fails {check.name}", check.description
    return f"{lab.name}.{exercise.name} fails", ""
