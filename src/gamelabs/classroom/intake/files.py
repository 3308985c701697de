"""A student's files as a list of entries. No link is followed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gamelabs.course.saved import Unreadable
from gamelabs.text import printable, shorten

MB = 1_000_000
FOLDER_DEPTH = 30

# A copy's number goes before the last dot: work.tar-1.gz. Those that cannot be opened get a remark.
ARCHIVE_SUFFIX = re.compile(
    r"\.(zip|rar|7z|tar|t[gbx]z|tbz2|tar[-_ (\d)]*\.(gz|bz2|xz|zst))$", re.I
)
# A long name with a leading dot is not hidden: a platform made it from a student's name.
IGNORED = re.compile(r"\._.*|\.\w[\w.-]{0,20}|__MACOSX|__pycache__|site-packages|node_modules")
WINDOWS_JUNCTION = 0xA0000003


@dataclass(frozen=True, slots=True)
class Entry:
    path: tuple[str, ...]
    chunks: Callable[[], Iterator[bytes]] | None = None  # None for a folder.
    size: int = 0
    saved: float = 0  # In seconds.
    upload: int = 0  # Higher for a later upload, where the platform tells.

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def is_archive(self) -> bool:
        return self.chunks is not None and bool(ARCHIVE_SUFFIX.search(self.path[-1]))

    def read(self, most: int) -> bytes:
        if self.size > most:
            raise Unreadable(f"it is over the limit of {most / MB:.0f} MB")
        return b"".join(self.chunks()) if self.chunks else b""


def list_folder(folder: Path, path: tuple[str, ...] = ()) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        items = sorted(listing, key=lambda item: item.name)
    for item in items:
        if IGNORED.fullmatch(item.name):
            continue
        here, info = (*path, tidy(item.name)), item.stat(follow_symlinks=False)
        if item.is_symlink() or getattr(info, "st_reparse_tag", 0) == WINDOWS_JUNCTION:
            yield refused(here, "it is a link")
        elif item.is_file():
            yield Entry(here, partial(_file_chunks, item.path), info.st_size, info.st_mtime)
        elif not item.is_dir():
            yield refused(here, "it is not an ordinary file")
        elif len(here) > FOLDER_DEPTH:
            yield refused(here, f"it is over {FOLDER_DEPTH} folders deep")
        else:
            yield Entry(here)
            yield from list_folder(Path(item.path), here)


def _file_chunks(path: str) -> Iterator[bytes]:
    with Path(path).open("rb") as file:
        yield from iter(partial(file.read, MB), b"")


def refused(path: tuple[str, ...], reason: str) -> Entry:
    def refuse() -> Iterator[bytes]:
        raise Unreadable(reason)

    return Entry(path, refuse)


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", printable(re.sub("[\t\n]", " ", shorten(name, 500))))
