"""What every platform has: a way to name the files of a download, and to take feedback back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from gamelabs.classroom.files import FileEntry
from gamelabs.classroom.schema import Address, Person, Remark
from gamelabs.text import printable

Tops = dict[str, list[FileEntry]]  # A download's entries, by the file or folder at the top.

ARCHIVE = re.compile(r"(.+?)\.(zip|7z|rar|t[gbx]z|tbz2|tar(\.\w+)?)", re.I)


@dataclass(frozen=True)
class Label:
    """What the name of a file or folder says about it."""

    people: tuple[Person, ...]
    file: str = ""  # The student's own name for it.
    time: str = ""
    zone: str = ""
    upload: int = 0
    remarks: tuple[Remark, ...] = ()
    address: Address | None = None


class Platform:
    """The base of all platforms. Used itself, it reads a plain folder or zip for each student."""

    name: ClassVar[str] = ""
    index_file: ClassVar[str] = ""  # What it adds to a download, beside the students' work.
    has_late_policy: ClassVar[bool] = False  # It deducts from an uploaded score by itself.
    id_may_be_a_groups: ClassVar[bool] = False  # The id in a download may be a group's.
    gradebook_ids_differ: ClassVar[bool] = False  # Its gradebook and downloads use different ids.
    has_group_grades: ClassVar[bool] = False  # One member's score and feedback go to the group.
    lists_partners: ClassVar[bool] = False  # Each submission says who handed it in together.
    which_gradebook: ClassVar[str] = ""
    how_to_return_feedback: ClassVar[str] = ""  # Empty if it takes no zip.

    @classmethod
    def labels(cls, tops: Tops, ids: Collection[str]) -> dict[str, Label]:
        """Return a label for each name that is this platform's. `ids` are of known students."""
        labels = {}
        for top, entries in tops.items():
            if is_folder(entries) and top != "..":
                labels[top] = Label((Person(top, top),))
            elif archive := ARCHIVE.fullmatch(top):
                labels[top] = Label((Person(archive[1], archive[1]),), file=top)
        return labels

    @classmethod
    def address(cls, labels: Sequence[Label], lab_files: Collection[str]) -> Address | None:
        """Return where the feedback on one attempt goes. `labels` are those of its files."""
        return labels[0].address

    @classmethod
    def is_student(cls, person: Person) -> bool:
        return True


def is_folder(entries: Sequence[FileEntry]) -> bool:
    return any(entry.path[1:] or not entry.chunks for entry in entries)


def safe_name(name: str, filler: str = "") -> str:
    """Return a student's name as it can stand in the name of a file that a platform reads."""
    return re.sub(r'[_/\\:*?"<>|]', filler, printable(name)).strip(". ")
