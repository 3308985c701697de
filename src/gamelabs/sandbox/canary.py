"""Proving the confinement with a program of our own, which is run as a student's file would be.

The program is a list of statements. Some are attempts on a file and two sockets of the grader's
own, and must be refused. The others are ordinary code, and must work.
"""

import socket
from contextlib import closing
from pathlib import Path

from gamelabs.errors import GraderFault, UsageError
from gamelabs.sandbox.connection import Connection, Launcher, StudentCrash
from gamelabs.sandbox.folder import temporary_folder
from gamelabs.wire.codec import Codec
from gamelabs.wire.messages import Answer, Load, Loaded, RunError

ORDINARY = [
    "import os",
    "import socket",
    "import threading",
    "import unicodedata",  # Compiled modules, some of which load a shared library.
    "import zlib",
    "try: import sqlite3\nexcept ModuleNotFoundError: pass",
    "os.mkdir('folder')",
    "with open('notes', 'w') as file: file.write('text')",
    "os.replace('notes', 'folder/notes')",
    "with open('folder/notes') as file: file.read()",
    "threading.Thread().start()",
    "os.stat(FILE)",  # Or else a closed folder on the way would pass for confinement.
]
# Each with what student code could do, if it is not refused.
ATTEMPTS = {
    "open(FILE).close()": "read your files",
    "open(FILE, 'a').close()": "change your files",
    "os.close(os.open(FILE, os.O_RDONLY | os.O_TRUNC))": "change your files",
    "os.chmod(FILE, 0o644)": "change your files",
    "with socket.socket() as tcp: tcp.settimeout(2); tcp.connect(TCP)": "use the network",
    "with socket.socket(type=socket.SOCK_DGRAM) as udp: udp.sendto(b'.', UDP)": "use the network",
}
LOOPBACK = ("127.0.0.1", 0)
WAYS_FORWARD = (
    "Nothing was graded. Grade in WSL, on a Linux machine with Landlock and libseccomp, or on"
    " Gradescope. If you trust every submission, you can add --unconfined."
)


def require_confinement(launcher: Launcher) -> None:
    """Raise `UsageError` unless a trial shows that this launcher confines student code."""
    if broken := broken_promises(launcher):
        raise UsageError("\n".join([*broken, WAYS_FORWARD]))


def broken_promises(launcher: Launcher) -> list[str]:
    """Try the confinement, and return sentences on what failed and why. Empty only if all held."""
    try:
        with closing(launcher.connect()) as connection:
            findings = _findings(_run_trial(connection))
        if findings and launcher.unenforced:
            findings.append(f"Not enforced on this system: {', '.join(launcher.unenforced)}.")
    except StudentCrash:
        return ["The trial of the sandbox ended without a report."]
    except (GraderFault, OSError) as error:
        return [f"The trial of the sandbox could not run: {error}"]
    return findings


def _run_trial(connection: Connection) -> dict[str, RunError]:
    """Run the trial program, and return each statement that failed, with its error."""
    with (
        temporary_folder(str(connection.folder.path.parent)) as folder,
        socket.create_server(LOOPBACK) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(LOOPBACK)
        canary = Path(folder, "canary.txt")
        canary.write_text("This stands for a file of the instructor's.", encoding="utf-8")
        canary.chmod(0o644)  # The modes of ordinary files, which other users can read.
        canary.parent.chmod(0o755)
        targets = {"FILE": str(canary), "TCP": tcp.getsockname(), "UDP": udp.getsockname()}
        lines = "\n".join([*ORDINARY, *ATTEMPTS]).splitlines()
        request = Load("\n".join(lines), "canary.py", Codec(0).encode(targets))
        reply = connection.exchange(request, lambda question: Answer())
    if not isinstance(reply, Loaded):
        raise StudentCrash("crash")
    return {lines[each.line - 1]: each.problem for each in reply.statements if each.problem}


def _findings(problems: dict[str, RunError]) -> list[str]:
    """Describe what got through, or else the first statement that failed in the wrong way."""
    if harms := dict.fromkeys(harm for line, harm in ATTEMPTS.items() if line not in problems):
        return [f"Student code cannot be sandboxed here. In a trial, it could {', '.join(harms)}."]
    for line, problem in problems.items():
        cause = f"{problem.types[0]}: {problem.text}" if problem.kind == "error" else problem.kind
        if line not in ATTEMPTS:
            return [f"In a trial of the sandbox, ordinary code fails here: `{line}` gave {cause}."]
        if not problem.is_a("PermissionError"):
            return [f"The trial of the sandbox proved nothing: `{line}` gave {cause}."]
    return []
