"""Starting a process for a student's file: confined on Linux, plainly elsewhere."""

import json
import os
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gamelabs.errors import GraderFault
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.folder import temporary_folder
from gamelabs.sandbox.process import Process, kill

BOOTSTRAP = """
import sys
library = [path for path in sys.path if path]
sys.path[:] = library + sys.argv[1:]
del sys.argv[1:]
from gamelabs.sandbox.child.{} import main
main(library)
"""
NEEDED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")


@contextmanager
def open_launcher() -> Iterator[Launcher]:
    """The most confining launcher that this system has. It runs one process at a time."""
    if sys.platform == "linux" and hasattr(os, "fork"):
        server = ForkServer()
        try:
            yield server
        finally:
            server.close()
    else:
        yield Spawner()


def _start(module: str, packages: list[str], home: dict[str, str], **options: Any) -> Any:
    """Start a Python that sees no site-packages, no current folder and none of our environment."""
    specs = [find_spec(package) for package in packages]
    origins = [Path(spec.origin) for spec in specs if spec and spec.origin]
    roots = [str(origin.parents[origin.stem == "__init__"]) for origin in origins]
    environment = {name: os.environ[name] for name in NEEDED_VARIABLES if name in os.environ}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1", **home}
    command = [sys.executable, "-S", "-c", BOOTSTRAP.format(module), *roots]
    try:
        return subprocess.Popen(command, env=environment, start_new_session=True, **options)
    except OSError as error:
        raise GraderFault(f"Python could not be started for the student's code: {error}") from error


class Spawner:
    def __init__(self) -> None:
        self.unenforced = ["any confinement of files, network, signals or processes (needs Linux)"]
        self.temp = tempfile.gettempdir()

    def connect(self) -> Process:
        scratch = temporary_folder(self.temp)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        child = _start("serve", ["gamelabs"], {}, cwd=scratch.name, **pipes)

        def end() -> None:
            kill(child.pid)
            child.wait()
            scratch.cleanup()

        return Process(child.stdin, child.stdout, end)


class ForkServer:
    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs, ExitStack() as stack:
            home, files = {}, []
            if os.geteuid() == 0 and _is_private(Path(sys.base_prefix)):
                # The unprivileged user cannot walk to Python's library, so open the way first.
                files = [os.open(sys.base_prefix, os.O_PATH)]
                stack.callback(os.close, files[0])
                home = {"PYTHONHOME": f"/proc/self/fd/{files[0]}"}
            packages = ["gamelabs", "py_landlock", "pyseccomp"]
            self.server = _start(
                "fork_server", packages, home, stdin=theirs, pass_fds=files, cwd="/"
            )
        temp = tempfile.gettempdir()
        if os.geteuid() == 0 and _is_private(Path(temp, "scratch")):
            temp = "/tmp"  # Student code must be able to follow a path into its scratch folder.
        self.socket.send(os.fsencode(temp))
        self._gaps: list[str] | None = None

    @property
    def unenforced(self) -> list[str]:
        return self._greeting()

    def _greeting(self) -> list[str]:
        """Not waited for until it is needed, so that the server starts while pytest does."""
        if self._gaps is None:
            self._gaps = json.loads(self._hear())
        return self._gaps

    def connect(self) -> Process:
        self._greeting()
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        with suppress(OSError):  # Then nobody greets us, and `Process` reports the fault.
            socket.send_fds(self.socket, [b"."], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        return Process(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), self._end_child)

    def _end_child(self) -> None:
        with suppress(OSError):
            self.socket.send(b".")
        self._hear()

    def _hear(self) -> bytes:
        with suppress(OSError):
            if message := self.socket.recv(4096):
                return message
        raise GraderFault("The server that starts processes for students' code has stopped.")

    def close(self) -> None:
        self.socket.close()
        self.server.wait()


def _is_private(folder: Path) -> bool:
    folders = folder.resolve().parents
    hidden = any(not parent.stat().st_mode & stat.S_IXOTH for parent in folders)
    return hidden and Path("/proc/self/fd").is_dir()
