"""Versions of the file functions of `os` that work under the confinement on Linux.

The kernel refuses the real ones even in the scratch folder, where it cannot tell that folder from
the rest. These use only what student code may call anyway, so they open nothing more to it.
"""

import errno
import os
import pathlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

Function = Callable[..., None]


def install() -> None:
    replacements = {
        "truncate": _truncate,
        "chmod": _doing_nothing_at_home(os.chmod),
        "utime": _doing_nothing_at_home(os.utime),
        "rename": _copying_if_need_be(os.rename),
        "replace": _copying_if_need_be(os.replace),
    }
    for name, function in replacements.items():
        setattr(os, name, function)
        if accessor := getattr(pathlib, "_NormalAccessor", None):  # Python 3.10 keeps copies.
            setattr(accessor, name, staticmethod(function))


def _truncate(path: Any, length: int) -> None:
    """Truncate through an open file. Before Linux 6.2, Landlock governs only the opening."""
    file = os.dup(path) if isinstance(path, int) else os.open(path, os.O_WRONLY)
    try:
        os.ftruncate(file, length)
    finally:
        os.close(file)


def _doing_nothing_at_home(real: Function) -> Function:
    """Wrap `chmod` or `utime` so that, for a scratch file, it succeeds and does nothing.

    Landlock governs neither, so the filter refuses both. `shutil` and `shelve` make such changes.
    """

    def pretend(path: Any, *args: Any, dir_fd: int | None = None, **keywords: Any) -> None:
        os.stat(path, dir_fd=dir_fd)
        is_by_name = dir_fd is None and not isinstance(path, int)
        if is_by_name and not Path(os.fsdecode(path)).resolve().is_relative_to(Path.home()):
            real(path, *args, **keywords)

    return pretend


def _copying_if_need_be(real: Function) -> Function:
    """Wrap a move so that it falls back on copying and removing.

    Before Linux 5.19, Landlock refuses every move to another folder.
    """

    def move(src: Any, dst: Any, **folders: Any) -> None:
        try:
            return real(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or folders:
                raise
        source, copy = Path(os.fsdecode(src)), f"{Path(os.fsdecode(dst))}.moving"
        if source.is_dir():
            real(shutil.copytree(source, copy), dst)
            shutil.rmtree(source)
        else:
            real(shutil.copy(source, copy), dst)
            source.unlink()

    return move
