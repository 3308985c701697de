"""The scratch folder that the grader and student code share, kept safe and usable for both."""

import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path


def temporary_folder(parent: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="gamelabs-", dir=parent, ignore_cleanup_errors=True)


@contextmanager
def working_in(folder: Path | None) -> Iterator[None]:
    """Work in `folder` for the length of a `with` block. With None, stay in the current one."""
    if folder is None:
        yield
        return
    usual = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(usual)


class ScratchFolder:
    """The folder of one student's process. It is swept only once it is shared with a test."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_shared = False

    def furnish(self, files: Mapping[str, bytes]) -> None:
        """Write a lab's data files into the folder.

        Call this before any student code has run, which could leave a link to write through.
        """
        for name, data in files.items():
            (self.share() / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(data)

    def share(self) -> Path:
        if not self.is_shared:
            self.is_shared = True
            self.sweep()
        return self.path

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self.path) and ".." not in path.parts

    def sweep(self) -> None:
        """Remove all but plain files and folders: a link leads elsewhere, and a pipe can block."""
        for path, info in self._entries():
            if not _is_folder(info) and not (stat.S_ISREG(info.st_mode) and info.st_nlink == 1):
                Path(path).unlink()

    def hand_over(self) -> None:
        """Give the files that the grader has made as root to the user that student code runs as."""
        if self.is_shared and hasattr(os, "geteuid") and os.geteuid() == 0:
            for path, info in self._entries():
                if info.st_uid == 0 and (_is_folder(info) or info.st_nlink == 1):
                    owner = self.path.stat()
                    os.lchown(path, owner.st_uid, owner.st_gid)

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        waiting = [str(self.path)] if self.is_shared else []
        while waiting:
            with suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    info = os.lstat(entry.path)
                    if _is_folder(info):
                        waiting.append(entry.path)
                    yield entry.path, info


def _is_folder(info: os.stat_result) -> bool:
    return stat.S_ISDIR(info.st_mode) and not getattr(info, "st_reparse_tag", 0)  # No junction.
