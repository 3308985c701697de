"""feedback.zip: everyone's feedback, under the names by which their platform takes it in bulk."""

import io
import json
import zipfile
from pathlib import Path

from gamelabs.classroom.records import Grade, RunSettings
from gamelabs.classroom.reports import plain_feedback
from gamelabs.classroom.schema import Address
from gamelabs.results import LabResult
from gamelabs.text import printable

OPENING = "Feedback from the autograder\n\n"  # Python reads an encoding from the first two lines.


class FeedbackZip:
    """A zip of feedback, whose file is created only when something is added."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._archive: zipfile.ZipFile | None = None

    def add(self, address: Address, data: bytes) -> None:
        self._archive = self._archive or zipfile.ZipFile(self._path, "w")
        _write(self._archive, address.path, data)

    def close(self) -> None:
        if self._archive:
            self._archive.close()


def feedback_file(run: RunSettings, grade: Grade, page: str, shown_as: str) -> bytes:
    """Return the page, unless the feedback is shown under the name of a file of another kind."""
    if not shown_as:
        return page.encode()
    if shown_as.lower().endswith(".zip"):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            _write(archive, "feedback.html", page.encode())
        return data.getvalue()
    summary, details = plain_feedback.summary(run, grade), plain_feedback.details(grade)
    lines = _as_comments(f"{OPENING}{summary}\n\n{details}")
    for lab in grade.labs:
        if (file := grade.files.get(lab.name)) and file.name == shown_as:
            lines += ["", "# Your file follows. Line numbers above are those that it had.", ""]
            lines += _with_comments(grade, lab, file.text)
    text = "\n".join([*lines, ""])
    return (_notebook(text) if shown_as.lower().endswith(".ipynb") else text).encode()


def _with_comments(grade: Grade, lab: LabResult, code: str) -> list[str]:
    """Return the student's lines, each below what there is to say about it."""
    failed = {e.line: e.name for e in reversed(lab.exercises) if e.status == "failed"}
    comments, lines = grade.line_comments(lab.name), []
    for number, line in enumerate(printable(code).rstrip().split("\n"), 1):
        if number in failed:
            lines.append(f"# Line {number}, in {failed[number]}:")
        for row in comments.get(number, []):
            lines += _as_comments(f"Line {number}, from your marker: {row.comment}")
        lines.append(line)
    return lines


def _as_comments(text: str) -> list[str]:
    return [f"# {line}".rstrip() for line in printable(text).splitlines()]


def _notebook(code: str) -> str:
    cell: dict[str, object] = {"cell_type": "code", "source": code, "execution_count": None}
    cells = [cell | {"outputs": [], "metadata": {}}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _write(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """Add a file with no date, so that the same results give the same bytes."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
