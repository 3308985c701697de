"""Taking a sheet or a student's work out of the store."""

from gamelabs.classroom.decisions.in_force import is_called
from gamelabs.classroom.platforms import read_gradebook
from gamelabs.classroom.roster.matching import make_roster
from gamelabs.classroom.roster.students import near_matches
from gamelabs.classroom.store import Store
from gamelabs.errors import UsageError


def drop_sheet(store: Store, name: str) -> None:
    """`name` may be a path to the sheet, as a shell completes it."""
    parts = name.replace("\\", "/").split("/")
    names = ["/".join(parts[-2:]), parts[-1]]
    kept = [s for s in store.sheets if not any(is_called(s.name, each) for each in names)]
    if store.gradebook and is_called(store.gradebook.name, parts[-1]):
        store.gradebook = None
    elif len(kept) == len(store.sheets):
        stored = [each.name for each in (*store.sheets, store.gradebook) if each]
        known = f"These are: {', '.join(stored)}." if stored else "There is none."
        raise UsageError(f'No sheet called "{name}" is in force. {known}')
    store.sheets = kept


def drop_student(store: Store, name: str) -> None:
    """Forget the work of a student or a team. Rows of sheets about them stay."""
    book = read_gradebook(store.gradebook) if store.gradebook else None
    roster = make_roster(store.people, store.submissions, book, store.sheets)
    if not (students := roster.find(name)):
        question = near_matches(name, roster.students)
        raise UsageError(f'No student in the results is called "{name}".{question}')
    work = [each for student in students for each in student.own_work]
    if roster.teams.find(name):
        work += [each for student in students for each in student.team_work]
    keys = {student.person.key for student in students}
    store.submissions = [each for each in store.submissions if not any(each is w for w in work)]
    store.people = [person for person in store.people if person.key not in keys]
