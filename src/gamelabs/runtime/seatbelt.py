"""Confining a student's process on macOS, with a Seatbelt profile."""

import ctypes
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from gamelabs.runtime import serve
from gamelabs.runtime.packages import Packages

# Not all of /System, since /System/Volumes/Data leads to everyone's files.
SYSTEM_FILES = (
    "/usr/lib", "/usr/share", "/System/Library", "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes", "/var/db/timezone", "/etc/apache2/mime.types",
    "/dev/null", "/dev/random", "/dev/urandom",
)  # fmt: skip

# The last rule that matches wins.
PROFILE = r"""(version 1)
(deny default)
; The default does not cover these. The first would show the grader's environment.
(deny process-info* file-link)
(allow process-info* (target self))
(allow signal (target self))
(allow sysctl-read
  (sysctl-name-prefix "hw.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname")
  (sysctl-name "kern.maxfilesperproc")
  (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.version"))
(allow file-read-metadata)
(allow file-read* (literal "/"))
; Homebrew and its like keep the shared libraries of Python's modules in many folders.
(allow file-read* file-map-executable (regex #"\.dylib$") {library})
(allow file-write-data (literal "/dev/null"))
(allow file-read* file-write* {scratch})
; No links or pipes, which could lead the grader out of the scratch folder.
(deny file-write-create (vnode-type SYMLINK) (vnode-type FIFO))
"""


def profile(library: Iterable[str], scratch: str) -> str:
    """Return a profile that allows reading `library` and system files, and using `scratch`."""
    readable = " ".join(map(_subpath, [*library, *SYSTEM_FILES]))
    return PROFILE.format(library=readable, scratch=_subpath(scratch))


def _subpath(path: str) -> str:
    """Return a filter for this path and all below it. Seatbelt sees paths with links followed."""
    escaped = os.path.realpath(path).replace("\\", "\\\\").replace('"', '\\"')
    return f'(subpath "{escaped}")'


def apply(text: str) -> None:
    """Confine this process by a profile, for good."""
    cause, flags = ctypes.c_char_p(), ctypes.c_uint64(0)  # No flags: the profile is text.
    try:
        sandbox_init = ctypes.CDLL(None).sandbox_init
    except AttributeError as error:  # Apple has deprecated the function.
        raise OSError(str(error)) from error
    if sandbox_init(os.fsencode(text), flags, ctypes.byref(cause)):
        raise OSError(f"Seatbelt refused the profile: {os.fsdecode(cause.value or b'no cause')}")


def main(library: list[str], packages: Packages) -> NoReturn:
    """Serve on stdin and stdout, once confined."""
    readable = [*library, f"{sys.base_prefix}/lib", *packages.files]
    serve.main(library, packages, lambda: apply(profile(readable, str(Path.cwd()))))
