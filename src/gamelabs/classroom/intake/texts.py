"""Reading those of one student's files that could hold a program."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gamelabs.classroom.files import MB, FileEntry
from gamelabs.classroom.intake.archives import Unpacker
from gamelabs.classroom.intake.text_box import TEXT_BOX, pasted_text
from gamelabs.limits import FILE_BYTES
from gamelabs.program.files import NOTEBOOK, Unreadable, read_program, size_limit
from gamelabs.program.own_modules import module_of, module_path, own_modules

TEXT_BYTES = 20 * MB  # All of one student's Python and text files together.

PYTHON = re.compile(r"\.py(?![cdiz])|\.ipynb", re.I)
TEXT = re.compile(r"[^.]*|.*\.(te?xt|[^a-z]*)", re.I)
# What Canvas adds to a name that is handed in again, and a browser to one that it saves again.
COPY_MARK = re.compile(r"(?:-(\d{1,3})| ?\((\d{1,3})\))+(?=\.py$)", re.I)


@dataclass(frozen=True)
class TextFile:
    entry: FileEntry
    text: str

    @property
    def is_plain(self) -> bool:
        name = self.entry.path[-1]
        return not (NOTEBOOK.search(name) or TEXT_BOX.fullmatch(name))


def read_texts(
    unpacker: Unpacker, entries: Sequence[FileEntry]
) -> Iterator[tuple[FileEntry, str | None]]:
    """Yield every file with its text, or with None if it cannot be a lab."""
    total = 0
    for entry in unpacker.walk(sorted(entries, key=lambda e: not PYTHON.search(e.path[-1]))):
        name, text = entry.path[-1], None
        is_code = PYTHON.search(name) or TEXT_BOX.fullmatch(name)
        if not entry.is_archive and (
            is_code or (TEXT.fullmatch(name) and entry.size <= FILE_BYTES)
        ):
            try:
                if total > TEXT_BYTES:
                    raise Unreadable(f"it is past the limit of {TEXT_BYTES // MB} MB of text")
                data = entry.read(size_limit(name))
                total += min(entry.size, FILE_BYTES)
                text = _program(name, data, is_code=bool(is_code))
            except Unreadable as reason:
                unpacker.skip(entry, reason)
        yield entry, text


def _program(name: str, data: bytes, *, is_code: bool) -> str | None:
    try:
        text = read_program(name, data)
    except Unreadable:
        if is_code:
            raise
        return None  # Nothing in its name promised a program.
    return pasted_text(text) if TEXT_BOX.fullmatch(name) else text


class Modules:
    """One student's Python files, as seen from each of their folders."""

    def __init__(self, texts: Sequence[TextFile]) -> None:
        self._files: dict[tuple[tuple[str, ...], str], dict[str, TextFile]] = defaultdict(dict)
        for file in sorted(texts, key=_precedence):
            path = (*file.entry.path[:-1], COPY_MARK.sub("", file.entry.path[-1]))
            for at in range(len(path)):
                if module := module_of(path[at:]):
                    self._files[path[:at], module][module_path(path[at:])] = file

    def imported_by(self, lab: TextFile, further: Sequence[str] = ()) -> dict[str, TextFile]:
        """Return the student's modules that `lab` imports, by the path that Python looks for."""
        seen: dict[str, TextFile] = {}

        def find(name: str) -> dict[str, str]:
            seen.update(files := self._files.get((lab.entry.path[:-1], name), {}))
            return {path: file.text for path, file in files.items()}

        return {path: seen[path] for path in own_modules(lab.text, find, further)}


def _precedence(file: TextFile) -> tuple[int, bool, int]:
    """Return a sort key that puts the preferred copy of a module last.

    The last upload wins, then the name without a copy's number, then the highest number.
    """
    mark = COPY_MARK.search(file.entry.path[-1])
    return file.entry.upload, not mark, int(mark[1] or mark[2]) if mark else 0
