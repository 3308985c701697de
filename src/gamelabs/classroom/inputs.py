"""Putting a run's sheets and work into the store, and taking out what is dropped."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from gamelabs.classroom.decisions.in_force import is_called, read_given, with_given
from gamelabs.classroom.options import GradeOptions
from gamelabs.classroom.platforms import read_gradebook
from gamelabs.classroom.platforms.gradebook import Gradebook, GradebookRow
from gamelabs.classroom.roster.matching import make_roster
from gamelabs.classroom.roster.students import near_matches
from gamelabs.classroom.schema import Person, StoredGradebook, Submission
from gamelabs.classroom.store import Store
from gamelabs.classroom.tables import read_file
from gamelabs.course.course import Course
from gamelabs.errors import UsageError


def add_sheets(course: Course, store: Store, options: GradeOptions) -> Gradebook | None:
    """Store the gradebook and sheets that were given, and return the gradebook in force."""
    if path := options.gradebook:
        is_same_assignment = {*options.labs} in (set(), {*store.header.labs})
        column = store.gradebook.column if store.gradebook and is_same_assignment else ""
        store.gradebook = StoredGradebook(path.name, read_file(path), options.column or column)
    store.sheets = with_given(store.sheets, read_given(course, options.sheets, store.sheets))
    return read_gradebook(store.gradebook) if store.gradebook else None


def drop_sheet(store: Store, name: str) -> None:
    """Remove a sheet or the gradebook from the store. `name` may also be a path to it."""
    parts = name.replace("\\", "/").split("/")
    names = ["/".join(parts[-2:]), parts[-1]]
    kept = [s for s in store.sheets if not any(is_called(s.name, each) for each in names)]
    if store.gradebook and is_called(store.gradebook.name, parts[-1]):
        book, store.gradebook = read_gradebook(store.gradebook), None
        store.people = [person for person in store.people if not book.lists(person)]
    elif len(kept) == len(store.sheets):
        stored = [each.name for each in (*store.sheets, store.gradebook) if each]
        known = f"The stored sheets are: {', '.join(stored)}." if stored else "No sheet is stored."
        raise UsageError(f'The results folder has no sheet called "{name}" to drop. {known}')
    store.sheets = kept


def drop_student(store: Store, name: str) -> None:
    """Forget the work of a student or a team. Rows of sheets about them stay."""
    book = read_gradebook(store.gradebook) if store.gradebook else None
    roster = make_roster(store.people, store.submissions, book, store.sheets)
    if not (students := roster.find(name)):
        question = near_matches(name, roster.students)
        raise UsageError(f'No student in the results is called "{name}".{question}')
    keys = {person.key for student in students for person in (student.person, *student.known_as)}
    if roster.teams.find(name):
        keys |= {each.people[0].key for student in students for each in student.team_work}
    remaining = [
        replace(each, people=tuple(person for person in each.people if person.key not in keys))
        for each in store.submissions
    ]
    store.submissions = [each for each in remaining if each.people]
    store.people = [person for person in store.people if person.key not in keys]


def add_work(
    store: Store, given: list[Submission], source: Path, book: Gradebook | None, *, is_update: bool
) -> None:
    """Store the submissions that are not stored already."""
    run = 1 + max((each.runs[-1] for each in store.submissions), default=0)
    earlier: dict[tuple[Person, ...], list[Submission]] = defaultdict(list)
    for each in store.submissions:
        earlier[each.people].append(each)
    for each in given:
        each.runs, each.source, each.is_update = [run], str(source.resolve()), is_update
    if book and any(row.is_draft is not None for row in book.rows):
        roster = make_roster(store.people, [*store.submissions, *given], book, store.sheets)
        for student in roster.students:
            for each in [*student.own_work, *student.team_work]:
                if student.row and each.runs == [run] and not each.time:
                    _copy_time(student.row, each, earlier[each.people])
    repeated = [_stored_copy(each, earlier[each.people]) for each in given]
    if not all(repeated):
        store.submissions += [new for new, old in zip(given, repeated, strict=True) if not old]
        for old in filter(None, repeated):
            old.runs.append(run)


def _copy_time(row: GradebookRow, new: Submission, earlier: list[Submission]) -> None:
    """Give `new` the time of handing in and the draft status from its gradebook row.

    The row describes the student's latest work. So if `new` is an old download whose files have
    been replaced since, it keeps the time that those files had.
    """
    new.time, new.is_draft = row.time, row.is_draft
    for old in earlier:
        is_replaced = any(each.files != old.files and each.runs > old.runs for each in earlier)
        if old.time and is_replaced and _as_saved(old) == _as_saved(new):
            new.time, new.is_draft = old.time, old.is_draft


def _as_saved(submission: Submission) -> list[tuple[str, float]]:
    return [(file.version, file.saved) for file in submission.files.values()]


def _stored_copy(new: Submission, earlier: list[Submission]) -> Submission | None:
    """Return the same submission, if it is stored and has not been edited in place since."""
    here = [old for old in earlier if old.place == new.place]
    return next((old for old in here[-1:] or earlier if old.source and old == new), None)
