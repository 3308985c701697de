"""feedback.zip: everyone's feedback, under the names by which their platform takes it in bulk."""

import io
import json
import re
import zipfile
from pathlib import Path

from gamelabs.classroom.reports import plain_feedback
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.rows import Run
from gamelabs.classroom.state import Address, Final, Student
from gamelabs.text import printable

PLATFORMS = ("Canvas", "Moodle", "Brightspace")
OPENING = "Feedback from the autograder\n\n"  # Python reads an encoding from the first two lines.


def address_of(member: Member, student: Student) -> Address | None:
    """Where this run can tell that the student's feedback must go."""
    person = member.person
    if member.seat and member.seat.platform == "Moodle":
        return _moodle(person.called, member.seat.id)
    if not member.own:
        return None
    submission = (member.counted if member.counted in member.own else member.own[0]).submission
    if submission.platform == "Moodle" and member.seat is None and not member.may_be_group:
        return _moodle(submission.student, submission.id)
    if submission.platform == "Brightspace":
        return Address("Brightspace", f"{submission.label.folder}feedback.html")
    if uploads := [entry for entry in submission.entries if entry.upload]:
        graded = [file.name.partition("/")[0] for file in student.files.values()]
        entry = max(uploads, key=lambda e: (e.name in graded, e.name.endswith(".py"), e.upload))
        # Canvas takes the first two numbers between "_" for the student and the file.
        is_anonymous = submission.student == f"anon_{submission.id}"
        start = (
            "anon" if is_anonymous else re.sub(r"^(?=\d*$)|^(?=anon$)", "s", _safe(person.student))
        )
        return Address("Canvas", f"{start}_{submission.id}_{entry.upload}_{entry.name}", entry.name)
    return None


class FeedbackZip:
    def __init__(self, path: Path, platform: str) -> None:
        self.platform = platform if platform in PLATFORMS else ""
        self.unreached: list[str] = []
        self._path = path
        self._archive: zipfile.ZipFile | None = None

    @property
    def exists(self) -> bool:
        return self._archive is not None

    def add(self, run: Run, final: Final, page: str) -> None:
        address = final.student.address
        if not address or address.platform != self.platform:
            self.unreached += [final.student.person.label] if self.platform else []
            return
        self._archive = self._archive or zipfile.ZipFile(self._path, "w")
        data = _as_their_file(run, final, address.file, page) if address.file else page.encode()
        _write(self._archive, address.path, data)

    def close(self) -> None:
        if self._archive:
            self._archive.close()


def _moodle(name: str, participant: str) -> Address:
    folder = f"{_safe(name, ' ') or 'Participant'}_{participant}_assignsubmission_file"
    return Address("Moodle", f"{folder}/feedback.html")


def _safe(name: str, filler: str = "") -> str:
    return re.sub(r'[_/\\:*?"<>|]', filler, printable(name)).strip(". ")


def _as_their_file(run: Run, final: Final, name: str, page: str) -> bytes:
    """Canvas shows feedback under the name of the student's file, so it must be of that kind."""
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            _write(archive, "feedback.html", page.encode())
        return data.getvalue()
    text = f"{OPENING}{plain_feedback.summary(run, final)}\n\n{plain_feedback.details(final)}"
    lines = [f"# {line}".rstrip() for line in printable(text).splitlines()]
    for lab in final.labs:
        if (file := final.student.files.get(lab.name)) and file.name == name:
            failed = [(e.line, e.name) for e in lab.exercises if e.status == "failed"]
            lines += ["", "# Your file follows. Line numbers above are those that it had.", ""]
            for number, line in enumerate(printable(file.text).rstrip().split("\n"), 1):
                lines += [f"# Line {at}, in {what}:" for at, what in failed if at == number][:1]
                lines.append(line)
    text = "\n".join([*lines, ""])
    return (_notebook(text) if name.lower().endswith(".ipynb") else text).encode()


def _notebook(code: str) -> str:
    cell: dict[str, object] = {"cell_type": "code", "source": code, "execution_count": None}
    cells = [cell | {"outputs": [], "metadata": {}}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _write(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """With no date, so that the same results give the same bytes."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
