"""Zips and tars as lists of entries. Nothing is extracted by name and no link is followed."""

import importlib
import math
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from gamelabs.classroom.files import FOLDER_DEPTH, IGNORED, MB, FileEntry, OutOfReach, refused, tidy
from gamelabs.classroom.schema import Remark
from gamelabs.program.files import Unreadable
from gamelabs.text import NAME_ENCODINGS, decode

ARCHIVE_BYTES = 200 * MB  # All of one student's archives together.
ARCHIVE_ENTRIES = 50_000  # Likewise.
ARCHIVE_DEPTH = 3

COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}  # By how a file begins.
UTF8_NAME = 0x800
ENVIRONMENT_FOLDERS = {"bin", "include", "lib", "lib64", "scripts", "share"}

Opener = Callable[[], Any]  # Gives a binary file.


class Unpacker:
    """A reader of one student's archives, within limits that `scale` raises for a download."""

    def __init__(self, scale: float = 1) -> None:
        self.remarks: list[Remark] = []
        self.fault = ""  # The remark on a file that the system would not open.
        self._bytes_left = ARCHIVE_BYTES * scale
        self._entries_left = ARCHIVE_ENTRIES * scale

    def walk(self, entries: Sequence[FileEntry], depth: int = 0) -> Iterator[FileEntry]:
        """Yield every file, those in archives too. Each can be read until the next is asked for.

        An archive that has no readable file is yielded itself.
        """
        for entry in _without_environments([e for e in entries if not e.is_hidden]):
            if entry.is_archive:
                with ExitStack() as stack:
                    members = self.inside(entry, depth, stack)
                    has_files = any(member.chunks and not member.is_hidden for member in members)
                    yield from self.walk(members, depth + 1) if has_files else [entry]
            elif entry.chunks:
                yield entry

    def skip(self, entry: FileEntry, reason: Unreadable) -> None:
        self.remarks.append(Remark(f"{entry.name} was not read: {reason}.", doubt=True))
        if isinstance(reason, OutOfReach):
            self.fault = self.remarks[-1].text

    def inside(self, entry: FileEntry, depth: int, stack: ExitStack) -> list[FileEntry]:
        """Return the entries of an archive. If it cannot be read, add a remark and return []."""
        try:
            if depth >= ARCHIVE_DEPTH:
                raise Unreadable(f"archives are opened only {ARCHIVE_DEPTH} deep")
            self._spend(size=entry.size)
            members = self.open(_copy(entry.chunks() if entry.chunks else (), stack), stack)
        except Unreadable as reason:
            self.skip(entry, reason)
            return []
        return [replace(m, path=entry.path + m.path, upload=entry.upload) for m in members]

    def open(self, file: IO[bytes], stack: ExitStack) -> list[FileEntry]:
        """Return the entries of a zip or tar, which can be read until `stack` closes."""
        start = file.read(tarfile.BLOCKSIZE)
        file.seek(0)
        if compressor := next((c for mark, c in COMPRESSORS.items() if start.startswith(mark)), ""):
            entries = self._tar(_copy(self._expanded(file, compressor), stack))
        else:
            entries = self._tar(file) if start[257:262] == b"ustar" else self._zip(file)
        try:
            return sorted((entry for entry in entries if entry.path), key=lambda entry: entry.path)
        except Unreadable:
            raise
        except Exception as error:  # Damaged archives raise a dozen kinds.
            raise Unreadable("it is damaged, or not a zip or tar") from error

    def _zip(self, file: IO[bytes]) -> Iterator[FileEntry]:
        # Entries are counted by their signature, as zipfile would first load them all.
        while self._entries_left < math.inf and (chunk := file.read(MB)):
            self._spend(entries=chunk.count(b"PK\x01\x02"))
        archive = zipfile.ZipFile(file)
        # A zip does not say how its older names are encoded. Together they tell more than apart.
        old = [info for info in archive.infolist() if not info.flag_bits & UTF8_NAME]
        raw = {info: info.orig_filename.encode("cp437") for info in old}
        unclear = b"\n".join(name for name in raw.values() if not name.isascii())
        encoding = decode(unclear, NAME_ENCODINGS).encoding if unclear else "ascii"
        for info in archive.infolist():
            name = raw[info].decode(encoding, "surrogateescape") if info in raw else info.filename
            yield _zip_member(archive, info, name)

    def _tar(self, file: IO[bytes]) -> Iterator[FileEntry]:
        archive = tarfile.TarFile(fileobj=file, encoding="utf-8")
        for info in archive:
            self._spend(entries=1)
            yield _tar_member(archive, info)

    def _expanded(self, file: IO[bytes], compressor: str) -> Iterator[bytes]:
        """Yield the decompressed chunks of a tar, counting its full size against the limit."""
        for chunk in _chunks(lambda: importlib.import_module(compressor).open(file)):
            self._spend(size=len(chunk))
            yield chunk

    def _spend(self, size: int = 0, entries: int = 0) -> None:
        if size > self._bytes_left:
            raise Unreadable(f"it is past the limit of {ARCHIVE_BYTES // MB} MB of archives")
        if entries > self._entries_left:
            raise Unreadable(f"it is past the limit of {ARCHIVE_ENTRIES:,} files in archives")
        self._bytes_left -= size
        self._entries_left -= entries


def _without_environments(entries: Sequence[FileEntry]) -> Iterator[FileEntry]:
    """Yield the entries, without what a virtual environment installs. A lab beside it stays."""
    homes = {entry.path[:-1] for entry in entries if entry.path[-1] == "pyvenv.cfg"}
    for entry in entries:
        parts = enumerate(entry.path)
        if not any(p.lower() in ENVIRONMENT_FOLDERS and entry.path[:i] in homes for i, p in parts):
            yield entry


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> FileEntry:
    problem, saved = "", 0.0
    if stat.S_ISLNK(info.external_attr >> 16):
        problem = "it is a link"
    elif info.flag_bits & 1:
        problem = "it needs a password"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound the memory that the other methods take.
        problem = "it is compressed by an unusual method"
    with suppress(ValueError, OSError):
        saved = datetime(*info.date_time).timestamp()
    return _member(name, problem, partial(archive.open, info), info.file_size, saved)


def _tar_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> FileEntry:
    name, problem = info.name + "/" * info.isdir(), ""
    if info.issym() or info.islnk():
        problem = "it is a link"
    elif not info.isreg() or info.size < 0:
        problem = "it is not an ordinary file"
    saved = info.mtime if math.isfinite(info.mtime) else 0
    return _member(name, problem, partial(archive.extractfile, info), info.size, saved)


def _member(name: str, problem: str, opener: Opener, size: int, saved: float) -> FileEntry:
    name = name.replace("\\", "/")
    path = tuple(tidy(part) for part in name.split("/") if part not in ("", "."))
    for depth, part in enumerate(path[:FOLDER_DEPTH]):
        if IGNORED.fullmatch(part):
            return FileEntry(path[:depth])
    if name.endswith("/"):
        return FileEntry(path[:FOLDER_DEPTH])
    if path[FOLDER_DEPTH:]:
        return refused((*path[:FOLDER_DEPTH], path[-1]), f"it is over {FOLDER_DEPTH} folders deep")
    if ".." in path:
        return refused(path, "its path leads out of its folder")
    return (
        refused(path, problem)
        if problem
        else FileEntry(path, partial(_chunks, opener), size, saved)
    )


def _chunks(opener: Opener) -> Iterator[bytes]:
    try:
        with opener() as file:  # A member never gives more than the size that was declared.
            yield from iter(partial(file.read, MB), b"")
    except Exception as error:
        raise Unreadable("it is damaged") from error


def _copy(chunks: Iterable[bytes], stack: ExitStack) -> IO[bytes]:
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    copy.writelines(chunks)
    copy.seek(0)
    return copy
