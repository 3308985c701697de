"""Folders and zips as lists of entries. Nothing is extracted by name and no link is followed."""

import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from gamelabs.classroom.remarks import Remark
from gamelabs.text import printable, shorten

MB = 1_000_000
ZIP_BYTES = 200 * MB  # All of one student's zips together.
ZIP_ENTRIES = 50_000  # Likewise.
ZIP_DEPTH = 3
FOLDER_DEPTH = 30

# A long name with a leading dot is not hidden: a platform made it from a student's name.
IGNORED = re.compile(r"\._.*|\.\w[\w.-]{0,20}|__MACOSX|__pycache__|site-packages|node_modules")
ENVIRONMENT_FOLDERS = {"bin", "include", "lib", "lib64", "scripts", "share"}
WINDOWS_JUNCTION = 0xA0000003


class Unreadable(Exception):
    """The file itself is at fault. The message completes "It was not read: ..."."""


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
    def is_zip(self) -> bool:
        return self.chunks is not None and self.path[-1].lower().endswith(".zip")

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
        here, info = (*path, _tidy(item.name)), item.stat(follow_symlinks=False)
        if item.is_symlink() or getattr(info, "st_reparse_tag", 0) == WINDOWS_JUNCTION:
            yield _refused(here, "it is a link")
        elif item.is_file():
            yield Entry(here, partial(_file_chunks, item.path), info.st_size, info.st_mtime)
        elif not item.is_dir():
            yield _refused(here, "it is not an ordinary file")
        elif len(here) > FOLDER_DEPTH:
            yield _refused(here, f"it is over {FOLDER_DEPTH} folders deep")
        else:
            yield Entry(here)
            yield from list_folder(Path(item.path), here)


def list_zip(file: IO[bytes]) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except Exception as error:  # Damaged zips raise a dozen kinds.
        raise Unreadable("it is damaged, or not a zip") from error
    entries = (_member(archive, info) for info in archive.infolist())
    return sorted((entry for entry in entries if entry.path), key=lambda entry: entry.path)


class Unpacker:
    """Opens the zips of one student, within the limits."""

    def __init__(self) -> None:
        self.remarks: list[Remark] = []
        self._bytes = self._entries = 0

    def walk(self, entries: Sequence[Entry], depth: int = 0) -> Iterator[Entry]:
        """Every file, those in zips too. Each can be read until the next is asked for."""
        for entry in _without_environments(entries):
            if entry.is_zip:
                with TemporaryFile() as copy:
                    yield from self.walk(self.inside(entry, depth, copy), depth + 1)
            elif entry.chunks:
                yield entry

    def skip(self, entry: Entry, reason: Unreadable) -> None:
        self.remarks.append(Remark(f"{entry.name} was not read: {reason}.", doubt=True))

    def inside(self, entry: Entry, depth: int, copy: IO[bytes]) -> list[Entry]:
        try:
            if depth >= ZIP_DEPTH:
                raise Unreadable(f"zips are opened only {ZIP_DEPTH} deep")
            if self._bytes + entry.size > ZIP_BYTES:
                raise Unreadable(f"it is past the limit of {ZIP_BYTES // MB} MB of zips")
            self._bytes += entry.size
            members = list_zip(self._copy(entry, copy))
        except Unreadable as reason:
            self.skip(entry, reason)
            return []
        return [replace(m, path=entry.path + m.path, upload=entry.upload) for m in members]

    def _copy(self, entry: Entry, copy: IO[bytes]) -> IO[bytes]:
        for chunk in entry.chunks() if entry.chunks else ():
            # Entries are counted by their signature, as zipfile would first load them all.
            self._entries += chunk.count(b"PK\x01\x02")
            if self._entries > ZIP_ENTRIES:
                raise Unreadable(f"it is past the limit of {ZIP_ENTRIES:,} files in zips")
            copy.write(chunk)
        copy.flush()
        return copy


def _without_environments(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Leaves out what a virtual environment installs, but not a lab that was saved beside it."""
    homes = {entry.path[:-1] for entry in entries if entry.path[-1] == "pyvenv.cfg"}
    for entry in entries:
        parts = enumerate(entry.path)
        if not any(p.lower() in ENVIRONMENT_FOLDERS and entry.path[:i] in homes for i, p in parts):
            yield entry


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = tuple(_tidy(part) for part in name.split("/") if part not in ("", "."))
    for depth, part in enumerate(path[:FOLDER_DEPTH]):
        if IGNORED.fullmatch(part):
            return Entry(path[:depth])
    if name.endswith("/"):
        return Entry(path[:FOLDER_DEPTH])
    if path[FOLDER_DEPTH:]:
        return _refused((*path[:FOLDER_DEPTH], path[-1]), f"it is over {FOLDER_DEPTH} folders deep")
    if ".." in path:
        return _refused(path, "its path leads out of its folder")
    if stat.S_ISLNK(info.external_attr >> 16):
        return _refused(path, "it is a link")
    if info.flag_bits & 1:
        return _refused(path, "it needs a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound the memory that the other methods take.
        return _refused(path, "it is compressed by an unusual method")
    saved = 0.0
    with suppress(ValueError, OSError):
        saved = datetime(*info.date_time).timestamp()
    return Entry(path, partial(_member_chunks, archive, info), info.file_size, saved)


def _member_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    try:
        with archive.open(info) as file:  # It never gives more than the size that was declared.
            yield from iter(partial(file.read, MB), b"")
    except Exception as error:
        raise Unreadable("it is damaged") from error


def _file_chunks(path: str) -> Iterator[bytes]:
    with Path(path).open("rb") as file:
        yield from iter(partial(file.read, MB), b"")


def _refused(path: tuple[str, ...], reason: str) -> Entry:
    def refuse() -> Iterator[bytes]:
        raise Unreadable(reason)

    return Entry(path, refuse)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", printable(re.sub("[\t\n]", " ", shorten(name, 500))))
