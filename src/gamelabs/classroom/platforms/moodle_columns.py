"""Finding the columns of Moodle's grading worksheet: by title in English, and else by place."""

import re
from dataclasses import dataclass

from gamelabs.classroom.platforms.gradebook import pick_column
from gamelabs.classroom.tables import CsvTable, decimal

# A date with its time, but no status that has one in it.
TIME = re.compile(r"-|(?=.*\d ?[:.h] ?\d\d)(?=.*\d{4})(?!.*(: |：| - \D)).{10,60}")


@dataclass
class Columns:
    grade: int
    maximum: int
    name: int | None
    due: int | None
    can_change: int | None
    submitted: int | None
    graded: int | None
    comments: int | None
    is_english: bool


def find_columns(table: CsvTable, rows: list[int], wanted: str) -> Columns:
    if "grade" not in table.header or "maximum grade" not in table.header:
        return _by_place(table, rows, wanted)
    return Columns(
        grade=pick_column(table, {table.header.index("grade"): []}, wanted),
        maximum=table.header.index("maximum grade"),
        name=table.column("full name"),
        due=table.column("due date"),
        can_change=table.column("grade can be changed"),
        submitted=table.column("last modified (submission)"),
        graded=table.column("last modified (grade)"),
        comments=table.column("feedback comments"),
        is_english=True,
    )


def _by_place(table: CsvTable, rows: list[int], wanted: str) -> Columns:
    """Find the columns of a worksheet that is not in English, by their order and contents.

    The grade stands before its maximum, which is one number throughout. Two times follow.
    """
    cells = [{table.cell(row, c) for row in rows} for c in range(len(table.header))]
    grades: dict[int, list[str]] = {
        c: []
        for c in range(1, len(cells) - 1)
        if len(cells[c + 1]) == 1 and decimal(min(cells[c + 1]))
        if all(decimal(cell) is not None for cell in cells[c] if cell)
    }
    grade = pick_column(table, grades, wanted)
    times = [c for c in range(grade + 2, len(cells)) if all(map(TIME.fullmatch, cells[c]))]
    submitted, graded = times if len(times) == 2 else (None, None)
    # Where anyone has an override, three dates follow the status: opening, due and cut-off.
    is_date = [all(map(TIME.fullmatch, column - {""})) for column in cells[:grade]]
    due = [c for c in range(2, grade - 1) if is_date[c - 2 : c + 2] == [False, True, True, True]]
    return Columns(
        grade=grade,
        maximum=grade + 1,
        # The status stands before the grade, and under blind marking no name before that.
        name=1 if grade > 2 and len(cells[1]) > len(rows) / 2 else None,
        due=due[-1] if due else None,
        can_change=submitted - 1 if submitted else grade + 2,
        submitted=submitted,
        graded=graded,
        comments=graded + 1 if graded and graded + 2 == len(cells) else None,
        is_english=False,
    )
