"""Giving each student the decisions that are about them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from gamelabs.classroom.decisions.comparing import rulings
from gamelabs.classroom.decisions.reading import exercise_points
from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.roster.students import AND, Roster, Student, near_matches
from gamelabs.classroom.row_errors import at_row
from gamelabs.classroom.schema import Decision, Sheet
from gamelabs.classroom.tables import figure, fold
from gamelabs.errors import UsageError
from gamelabs.results import total


def identify_students(
    sheets: Sequence[Sheet],
    stored: Sequence[Sheet],
    roster: Roster,
    run: RunSettings,
    *,
    strict: bool,
) -> None:
    """Note in each row who its student is, so that a namesake who joins later changes nothing.

    A name that no stored sheet had stops the run if it is nearly a student's. If `strict`, it also
    does if it is unknown.
    """
    checked = {(s.kind, row.student, row.lab) for s in stored for row in s.decisions}
    for sheet in sheets:
        passed_over: dict[str, None] = {}
        for row in sheet.decisions:
            if row.lab not in run.labs:  # One file can serve a whole course.
                continue
            if row.made_for and not row.person:  # mark.html gives an id, even if a team has it too.
                row.person = roster.key_with_id(row.student)
            with at_row(sheet, row):
                found = roster.find(row.student, row.person)
                if sheet.is_new and (sheet.kind, row.student, row.lab) not in checked:
                    _check_student(row, found, roster, strict=strict)
                    checked.add((sheet.kind, row.student, row.lab))
            if not found or not (row.due or found[0].submissions):
                passed_over[row.student] = None
            if len(found) == 1 and not roster.teams.find(row.student) and AND not in row.student:
                row.person = found[0].person.key
        if passed_over:
            why = f"Rows of {sheet.name} were ignored, as these students have no submission"
            roster.notices[why] = [*passed_over]


def _check_student(row: Decision, found: list[Student], roster: Roster, *, strict: bool) -> None:
    if not found and ((question := near_matches(row.student, roster.students)) or strict):
        raise UsageError(
            f'no submission belongs to a student with the name or id "{row.student}".{question}'
        )
    if found and strict and not (row.due or found[0].submissions):
        advice = "To give them a score, add an empty folder with their name to the submissions."
        raise UsageError(f"{row.student} handed in nothing. {advice}")


def give_decisions(sheets: Sequence[Sheet], roster: Roster, run: RunSettings) -> None:
    exercises = exercise_points(run.course)
    for sheet in sheets:
        marks: dict[tuple[Student, str, str], list[Decision]] = defaultdict(list)
        for row in sheet.decisions:
            if row.lab not in run.labs:
                continue
            with at_row(sheet, row):
                _check_against_course(row, exercises, run.manual.get(row.lab, {}))
                for student in roster.find(row.student, row.person):
                    _give(student, row, roster)
                    if row.criterion and row.points is not None:
                        marks[student, row.lab, row.criterion].append(row)
        for (_, lab, criterion), rows in marks.items():
            with at_row(sheet, rows[-1]):
                _check_mark(rows, run.manual[lab][criterion])


def _check_against_course(
    row: Decision, exercises: dict[tuple[str, str], float], criteria: dict[str, float]
) -> None:
    """Raise `UsageError` unless the row fits the course, which may have changed since."""
    if row.exercise and (row.lab, row.exercise) not in exercises:
        raise UsageError(f'{row.lab} has no exercise "{row.exercise}".')
    if row.exercise and (row.points or 0) > (most := exercises[row.lab, row.exercise]):
        raise UsageError(f"the score of {row.exercise} must be from 0 to {figure(most)}.")
    if row.criterion and row.criterion not in criteria:
        known = f"It has: {', '.join(criteria)}." if criteria else "It has none."
        raise UsageError(
            f'{row.lab} has no criterion "{row.criterion}" under `manual` in course.toml. {known}'
        )


def _check_mark(rows: list[Decision], most: float) -> None:
    if not 0 <= (points := total(row.points or 0 for row in rows)) <= most:
        raise UsageError(
            f"{rows[0].criterion} comes to {points:g} for {rows[0].student}, but must be from 0 to "
            f"{figure(most)}. For a bonus or a deduction, leave the criterion empty."
        )


def _give(student: Student, new: Decision, roster: Roster) -> None:
    """Add a decision to a student's, or raise `UsageError` if it conflicts with another.

    Adjustments add up. An override or an extension replaces that of an earlier sheet.
    """
    for old in [each for each in student.decisions if _decide_the_same(each, new)]:
        if new.criterion:
            if old.sheet != new.sheet:
                raise UsageError(
                    f"{old.sheet} marks {new.criterion} for {student.person.label} too. Remove the "
                    f"mark from one of the two sheets. If this sheet replaces {old.sheet}, add "
                    f'--drop-sheet "{old.sheet}".'
                )
        elif old.sheet == new.sheet and new.due and fold(old.student) != fold(new.student):
            continue  # One is for their team. The later date counts.
        elif old.sheet == new.sheet and (new.exercise or old != new):
            what = new.exercise or f"another date for {new.lab}"
            raise UsageError(
                f"an earlier row sets {what} for {new.student} too. Keep only one of the rows."
            )
        else:
            student.decisions.remove(old)
            if old != new:
                why = f"{new.sheet} takes the place of {old.sheet} for"
                roster.notices[why].append(student.person.label)
    student.decisions.append(new)


def _decide_the_same(one: Decision, other: Decision) -> bool:
    if (one.lab, one.exercise, one.criterion) != (other.lab, other.exercise, other.criterion):
        return False
    if one.criterion:
        return one.points is not None and other.points is not None
    return bool(one.exercise or (one.due and other.due))


def note_versions(
    sheets: Sequence[Sheet],
    stored: Sequence[Sheet],
    roster: Roster,
    labs: Sequence[str],
    version_seen: Callable[[Student, str], str],
) -> None:
    """Record which version of the file each decision is about. A repeated row keeps its own."""
    earlier = {key: row.made_for for s in stored for key, row in rulings(s, roster, labs).items()}
    for sheet in sheets:
        for ruling, row in rulings(sheet, roster, labs).items():
            if not row.made_for and (row.exercise or row.criterion or row.line):
                row.made_for = earlier.get(ruling) or version_seen(ruling.student, row.lab)
