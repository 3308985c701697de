"""A made-up user for student code, so that it can ask for a name or a home and learn nothing."""

import os
import sys
from pathlib import Path
from typing import Any

USER = "student"


def log_in() -> None:
    os.environ.update(dict.fromkeys(["USER", "LOGNAME", "USERNAME"], USER))
    os.getlogin = lambda: USER


def pretend_to_set(name: str) -> None:
    """Have a function of `os` that the kernel will refuse do nothing, for a file in the home."""
    real = getattr(os, name)

    def pretend(path: Any, *args: Any, **keywords: Any) -> None:
        if type(path) is int or Path.home() not in Path(os.fsdecode(path)).resolve(True).parents:
            real(path, *args, **keywords)

    setattr(os, name, pretend)


def move_in(home: str) -> None:
    """It is also the place for temporary files."""
    names = ("USERPROFILE", "APPDATA", "TEMP") if os.name == "nt" else ("HOME", "TMPDIR")
    for name in names:
        os.environ[name] = home
    if tempfile := sys.modules.get("tempfile"):  # It remembers the fork server's.
        vars(tempfile)["tempdir"] = home
