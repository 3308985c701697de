"""Keeping the scratch folder fit for both sides, each time that the turn passes."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def scratch_folder(parent: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="gamelabs-", dir=parent, ignore_cleanup_errors=True)


def sweep(folder: Path) -> None:
    """Remove all but plain files and folders: a link leads elsewhere, and a pipe can block."""
    for path, info in _entries(folder):
        if not _is_folder(info) and not (stat.S_ISREG(info.st_mode) and info.st_nlink == 1):
            os.unlink(path)  # noqa: PTH108


def hand_over(folder: Path) -> None:
    """What the judge makes as root must belong to the user that student code runs as."""
    if AS_ROOT and os.listdir(folder):  # noqa: PTH208
        for path, info in _entries(folder):
            if info.st_uid == 0 and (_is_folder(info) or info.st_nlink == 1):
                owner = folder.stat()
                os.lchown(path, owner.st_uid, owner.st_gid)


def _entries(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    waiting = [str(folder)]
    while waiting:
        with suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                info = os.lstat(entry.path)
                if _is_folder(info):
                    waiting.append(entry.path)
                yield entry.path, info


def _is_folder(info: os.stat_result) -> bool:
    return stat.S_ISDIR(info.st_mode) and not getattr(info, "st_reparse_tag", 0)  # No junction.
