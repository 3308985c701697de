"""Labelled programs: the few lines in which a right or a wrong submission differs from a solution.

A program's first lines are its labels, as in `# loses: first, second`. Each name that it
defines is taken out of the solution, and the program is then added at the end.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from gamelabs.course.lab_files import read_work
from gamelabs.errors import UsageError
from gamelabs.explain.mistakes import BROAD
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.pytest_adapter.assemble import declared_mistakes
from gamelabs.results import LabResult

LABELS = ("loses", "diagnosis", "score", "note", "without")


@dataclass
class LabelledProgram:
    path: Path
    text: str
    labels: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "LabelledProgram":
        text = read_work(path)
        labels = dict(re.findall(r"(?m)^# ([a-z]+): (.*\S)", text))
        if unknown := labels.keys() - LABELS:
            raise UsageError(f"{path} has the unknown label {unknown.pop()!r}.")
        if ("loses" in labels) != ("diagnosis" in labels):
            raise UsageError(f"{path} needs both `# loses:` and `# diagnosis:`, or neither.")
        return cls(path, text, labels)

    def _names(self, label: str) -> list[str]:
        return self.labels.get(label, "").replace(",", " ").split()

    def submission(self, solution: str) -> str:
        base = Source(solution)
        lines = list(base.lines)
        for name in (*Source(self.text).definitions, *self._names("without")):
            for node in base.definitions.get(name, []):
                for number in range(node.lineno - 1, node.end_lineno or 0):
                    lines[number] = ""
        return "\n".join([*lines, self.text])

    def _admits(self, diagnosis: str, spec: LabSpec | None) -> bool:
        """Whether `diagnosis` satisfies the program's `# diagnosis:` label.

        Given `spec`, a broad label or "none" accepts any built-in diagnosis, so that labels keep
        working when the grader's diagnoses become more exact.
        """
        wanted = self.labels["diagnosis"]
        if spec and wanted in ("none", *BROAD) and diagnosis not in ("none", wanted):
            return diagnosis not in [mistake.name for mistake in declared_mistakes(spec)]
        return diagnosis == wanted

    def mismatches(self, result: LabResult, spec: LabSpec | None = None) -> list[str]:
        """Return each way in which `result` differs from the labels.

        Without `spec`, the diagnosis must match its label exactly.
        """
        lost = [exercise for exercise in result.exercises if exercise.status != "passed"]
        due = self._names("loses")
        if due == ["everything"] and result.errors:  # Python could run none of the file either.
            got, wanted = result.errors[0].diagnosis or "none", self.labels["diagnosis"]
            mismatch = f"should get {wanted!r}, not {got!r}: {result.error}"
            return [] if self._admits(got, spec) else [mismatch]
        if due == ["everything"]:
            due = [exercise.name for exercise in result.exercises]
        found = []
        if {exercise.name for exercise in lost} != set(due):
            got = "; ".join(f"{exercise.name}: {exercise.message}" for exercise in lost)
            found.append(f"should lose {', '.join(due) or 'nothing'}, but lost {got or 'nothing'}")
        elif lost and not self._admits(got := lost[0].diagnosis or "none", spec):
            found.append(f"should get {self.labels['diagnosis']!r}, not {got!r}: {lost[0].message}")
        elif lost and self.labels.get("score") == "0" and any(exercise.score for exercise in lost):
            found.append("should earn nothing where it loses")
        if "note" in self.labels and not any(self.labels["note"] in note for note in result.notes):
            found.append(f"should get the note {self.labels['note']!r}, but got {result.notes}")
        return found


def read_programs(root: Path, lab: str) -> list[LabelledProgram]:
    return [
        LabelledProgram.read(path) for path in sorted((root / "tests/programs" / lab).glob("*.py"))
    ]
