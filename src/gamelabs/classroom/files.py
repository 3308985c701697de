"""A student's files as a list of entries. No link is followed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gamelabs.program.files import Unreadable
from gamelabs.text import printable, shorten

MB = 1_000_000
FOLDER_DEPTH = 30

# A copy's number goes before the last dot: work.tar-1.gz. Archives that cannot be opened match too,
# so that they get a remark.
ARCHIVE_SUFFIX = re.compile(
    r"\.(zip|rar|7z|tar|t[gbx]z|tbz2|tar[-_ (\d)]*\.(gz|bz2|xz|zst))$", re.I
)
# What tools make (IGNORED) is never listed. Other hidden files (HIDDEN) do not count as work.
IGNORED = re.compile(
    r"\._.*|\.(git|v?env|tox|idea|vscode|ipynb_checkpoints|\w*cache|Trash.*)"
    r"|__MACOSX|__pycache__|site-packages|node_modules"
)
HIDDEN = re.compile(r"\.\w[\w.-]{0,20}")
WINDOWS_JUNCTION = 0xA0000003


class OutOfReach(Unreadable):
    """The system would not open a file, which is no fault of the student's."""

    def __init__(self, error: OSError) -> None:
        super().__init__(f"this computer would not open it ({error.strerror or error})")


@dataclass(frozen=True, slots=True)
class FileEntry:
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

    @property
    def is_hidden(self) -> bool:
        return any(map(HIDDEN.fullmatch, self.path))

    def read(self, most: int) -> bytes:
        if self.size > most:
            raise Unreadable(f"it is over the limit of {most / MB:.0f} MB")
        return b"".join(self.chunks()) if self.chunks else b""


def list_folder(folder: Path, path: tuple[str, ...] = ()) -> Iterator[FileEntry]:
    with os.scandir(folder) as listing:
        items = sorted(listing, key=lambda item: item.name)
    for item in items:
        if not IGNORED.fullmatch(item.name):
            here = (*path, tidy(item.name))
            try:
                yield from _list_item(item, here)
            except OSError as error:
                yield refused((*here, "*") if item.is_dir() else here, OutOfReach(error))


def list_as_one(source: Path) -> Iterator[FileEntry]:
    """Yield the entries of a file or folder, as a listing of its parent would have them."""
    top, info = (tidy(source.resolve().name),), source.stat()
    if source.is_dir():
        yield FileEntry(top)
        yield from list_folder(source, top)
    else:
        yield FileEntry(top, partial(_file_chunks, str(source)), info.st_size, info.st_mtime)


def _list_item(item: os.DirEntry[str], here: tuple[str, ...]) -> Iterator[FileEntry]:
    info = item.stat(follow_symlinks=False)
    if item.is_symlink() or getattr(info, "st_reparse_tag", 0) == WINDOWS_JUNCTION:
        yield refused(here, "it is a link")
    elif item.is_file():
        yield FileEntry(here, partial(_file_chunks, item.path), info.st_size, info.st_mtime)
    elif not item.is_dir():
        yield refused(here, "it is not an ordinary file")
    elif len(here) > FOLDER_DEPTH:
        yield refused(here, f"it is over {FOLDER_DEPTH} folders deep")
    else:
        yield FileEntry(here)
        yield from list_folder(Path(item.path), here)


def _file_chunks(path: str) -> Iterator[bytes]:
    try:
        with Path(path).open("rb") as file:
            yield from iter(partial(file.read, MB), b"")
    except OSError as error:
        raise OutOfReach(error) from error


def refused(path: tuple[str, ...], reason: str | Unreadable) -> FileEntry:
    def refuse() -> Iterator[bytes]:
        raise Unreadable(reason) if isinstance(reason, str) else reason

    return FileEntry(path, refuse)


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", printable(re.sub("[\t\n]", " ", shorten(name, 500))))
