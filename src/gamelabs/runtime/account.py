"""A made-up user for student code, so that it can ask for a name or a home and learn nothing."""

import os
import sys

USER = "student"


def log_in() -> None:
    os.environ.update(dict.fromkeys(["USER", "LOGNAME", "USERNAME"], USER))
    os.getlogin = lambda: USER


def move_in(home: str) -> None:
    """It is also the place for temporary files."""
    names = ("USERPROFILE", "APPDATA", "TEMP") if os.name == "nt" else ("HOME", "TMPDIR")
    for name in names:
        os.environ[name] = home
    if tempfile := sys.modules.get("tempfile"):  # It remembers the fork server's.
        vars(tempfile)["tempdir"] = home
