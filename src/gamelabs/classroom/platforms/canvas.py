"""Canvas. Its import takes any cell that differs as a change, so the upload has few columns."""

import re
from collections.abc import Collection, Sequence

from gamelabs.classroom.names import words
from gamelabs.classroom.platforms.base import Label, Platform, Tops, is_folder, safe_name
from gamelabs.classroom.platforms.gradebook import (
    Gradebook,
    GradebookRow,
    full_name,
    pick_column,
    read_maximum,
    read_row,
)
from gamelabs.classroom.schema import Address, Person, Remark
from gamelabs.classroom.tables import CsvTable, fold

AFTER_THE_NAME = re.compile(r"_(?:(LATE|late)_)?([1-9]\d*)_(?:(\d+)_(.+)|((?:text|link)\.html))")
ANONYMOUS_FILE = re.compile(r"(LATE_)?anon_([^\W_]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
IDENTITY = ["student", "lastname", "firstname", "id", "sis user id", "sis login id"]
IDENTITY += ["integration id", "root account", "section"]
ASSIGNMENT_ID = re.compile(r" ?\((\d+)\)$")
# The import drops a column whose title has such words, as it takes it for a total of its own.
RESERVED_WORDS = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")
ANONYMOUS = (
    "the assignment is graded anonymously, so Canvas hides who wrote each submission, and takes "
    "no upload until its grades are posted. Grade without --gradebook and enter the scores in "
    "SpeedGrader. Or turn anonymous grading off, and download the work and the gradebook again."
)


class Canvas(Gradebook):
    name = "Canvas"
    has_late_policy = has_group_grades = ids_are_internal = True
    which_gradebook = "Canvas's gradebook export"
    how_to_upload = "In Canvas, choose Grades, then Import, and upload {}. Read the preview."
    how_to_return_feedback = (
        'On the assignment\'s page in Canvas, choose "Re-Upload Submissions" and give {}. '
        "Do it once: each upload adds a comment."
    )

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        files = [top for top in tops if not is_folder(tops[top])]
        labels = {top: label for top in files if (label := _read_name(top, ids))}
        # The pattern is loose enough for an odd file among plain folders to fit it by chance.
        if len(labels) < len(Platform.labels(tops, ids).keys() - labels.keys()):
            return {top: label for top, label in labels.items() if label.people[0].id in ids}
        return labels

    @classmethod
    def address(cls, labels: Sequence[Label], lab_files: Collection[str]) -> Address | None:
        """Return where the feedback goes. Canvas names it after an upload, so prefer a lab's."""
        graded = {name.partition("/")[0] for name in lab_files}
        best = max(labels, key=lambda x: (x.file in graded, x.file.endswith(".py"), x.upload))
        return best.address or max(labels, key=lambda label: label.upload).address

    @classmethod
    def is_student(cls, person: Person) -> bool:
        """Whether this is a real student, and not the Test Student of Canvas's student view."""
        return "".join(words(person.called)) not in ("teststudent", "studenttest")

    @classmethod
    def read(cls, table: CsvTable, column: str) -> "Canvas | None":
        if "id" not in table.header or not table.columns(["student", "section", "sis login id"]):
            return None
        maxima = [row for row in table.body if "points possible" in fold(" ".join(table.rows[row]))]
        if not maxima:
            raise table.error(
                'the row "Points Possible" is missing. Export the gradebook again, in English.'
            )
        assignments = {
            place: ASSIGNMENT_ID.split(title)[:2]
            for place, title in enumerate(table.header)
            if ASSIGNMENT_ID.search(title) or re.match(r"\d", table.cell(maxima[0], place))
            if table.cell(maxima[0], place) != "(read only)"
        }
        chosen = pick_column(table, assignments, column)
        title = table.cell(table.top, chosen)
        if RESERVED_WORDS.search(title) and not ASSIGNMENT_ID.search(title):
            raise table.error(
                f'Canvas would ignore the column "{title}", as its title has no id. Export the '
                "gradebook again."
            )
        maximum, rows = read_maximum(table.cell(maxima[0], chosen)), []
        for row in table.body:
            if (user := re.sub(r"[.,]00?$", "", table.get(row, "id"))) and row != maxima[0]:
                split = full_name(table, row, "lastname", "firstname")
                name = table.get(row, "student") or split or table.cell(row, 0)
                rows.append(read_row(table, row, user, name, maximum))
        identity = table.columns(IDENTITY)
        if table.header[0] not in IDENTITY and "student" not in table.header:
            identity.insert(0, 0)  # The names, under a title in another language.
        return cls(table, chosen, rows, [*identity, chosen])

    def prepare(self, people: Sequence[Person], teams: Collection[str]) -> None:
        super().prepare(people, teams)
        is_hidden = {self.old_score(row) for row in self.rows} == {"N/A"}
        if is_hidden or any(person.student == f"anon_{person.id}" for person in people):
            raise self.table.error(ANONYMOUS)

    def why_not_entered(self, row: GradebookRow) -> str:
        if self.old_score(row) == "N/A":
            return (
                "Left out, since the assignment is not assigned to them (N/A) and Canvas would "
                "drop the score"
            )
        return super().why_not_entered(row)

    def upload_cells(self, row: GradebookRow, comment: str) -> dict[int, str]:
        return super().upload_cells(row, comment) | {self.table.header.index("id"): row.id}

    def with_required_columns(
        self, header: list[str], lines: Sequence[list[str]]
    ) -> list[list[str]]:
        header[-1] = self._upload_title
        if "section" in self.table.header:
            return [header, *lines]
        filled = [[*line[:-1], "", line[-1]] for line in lines]
        return [[*header[:-1], "Section", header[-1]], *filled]

    def next_steps(self, upload: str) -> list[str]:
        (step,) = super().next_steps(upload)
        if self._upload_title != self.title:
            step += (
                " Canvas would ignore a column with that title, so the file calls it "
                f'"{self._upload_title}". Canvas finds the assignment by its number.'
            )
        return [step]

    @property
    def _upload_title(self) -> str:
        return RESERVED_WORDS.sub(r"\1-\2", self.title)


def _read_name(name: str, ids: Collection[str]) -> Label | None:
    """Return the label that a Canvas file name gives, or None if it is not one.

    A student's name can end in a number and a file's can start with one, so `ids` decide.
    """
    if found := ANONYMOUS_FILE.fullmatch(name):
        return _label(f"anon_{found[2]}", "anon", found, [])
    readings = [found for at in range(len(name)) if (found := AFTER_THE_NAME.fullmatch(name, at))]
    if readings and readings[0][1]:  # The late mark stands right before the id.
        del readings[1:]
    readings = [each for each in readings if each[2] in ids] or readings
    readings = [each for each in readings if len(each[2]) > 2] or readings
    if not readings:
        return None
    best, *others = readings
    student = name[: best.start()] or best[2]
    doubt = Remark(f"The id in {name} was read as {best[2]}, but may be another.", doubt=True)
    # In a name of feedback, Canvas takes the first two numbers for the student and the file.
    start = re.sub(r"^(?=\d*$)|^(?=anon$)", "s", safe_name(student))
    return _label(student, start, best, [doubt] if others else [])


def _label(student: str, start: str, found: re.Match[str], remarks: list[Remark]) -> Label:
    late, user, upload, file, text_entry = found.groups("")
    return Label(
        (Person(student, user, Canvas.name),),
        file or text_entry,
        upload=int(upload or 0),
        remarks=(Remark("Handed in late."), *remarks) if late else (*remarks,),
        address=Address(Canvas.name, f"{start}_{user}_{upload}_{file}", file) if file else None,
    )
