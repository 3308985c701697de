"""Starting a process for a student's file: confined on Linux and macOS, plainly elsewhere."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from copy import copy
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeVar

from gamelabs.errors import GraderFault
from gamelabs.lab_spec import BARE, ProcessSetup
from gamelabs.runtime.packages import FONT_CACHE
from gamelabs.sandbox.canary import broken_promises
from gamelabs.sandbox.connection import InfrastructureError, Launcher
from gamelabs.sandbox.folder import temporary_folder
from gamelabs.sandbox.killing import kill, kill_with_parent
from gamelabs.sandbox.packages import packages_for
from gamelabs.sandbox.process import PipeConnection

T = TypeVar("T")

BOOTSTRAP = """
import sys
library = [path for path in sys.path if path]
sys.path[:] = library + sys.argv[2:]
from gamelabs.runtime.packages import Packages
from gamelabs.runtime.{} import main
packages = Packages.from_json(sys.argv[1])
del sys.argv[1:]
main(library, packages)
"""
NEEDED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
STARTS = 3  # Tries at starting a process, which the machine may end before it has said a word.
NO_CONFINEMENT = "any confinement of files, network, signals or processes (needs {})"


@contextmanager
def open_launcher() -> Iterator[Launcher]:
    """Yield the most confining launcher that this system has. It runs one process at a time."""
    system = sys.platform if hasattr(os, "fork") else None
    if system == "linux":
        server = ForkServer()
        try:
            yield server
        finally:
            server.close()
    elif system == "darwin":
        yield _seatbelt_if_it_holds()
    else:
        yield Spawner()


def launcher_for(in_process: bool) -> AbstractContextManager[Launcher]:
    if in_process:
        from gamelabs.sandbox.in_process import InProcess

        return nullcontext(InProcess(debug=True))
    return open_launcher()


def _seatbelt_if_it_holds() -> Launcher:
    """Return the Seatbelt launcher if it passes the canary, or else one with no confinement.

    A profile that is too tight for this Mac would otherwise fail right programs.
    """
    launcher = SeatbeltSpawner()
    if broken := broken_promises(launcher):
        return Spawner(needs=f"Seatbelt: {' '.join(broken)}")
    return launcher


def _start(
    module: str, ours: list[str], setup: ProcessSetup, home: dict[str, str], **options: Any
) -> Any:
    """Start a Python that sees no site-packages, no current folder and none of our environment.

    It can import the packages that are `ours` as it starts, and those of the `setup` at any time.
    """
    specs = [find_spec(package) for package in ours]
    origins = [Path(spec.origin) for spec in specs if spec and spec.origin]
    roots = [str(origin.parents[origin.stem == "__init__"]) for origin in origins]
    environment = {name: os.environ[name] for name in NEEDED_VARIABLES if name in os.environ}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1", **home}
    packages = json.dumps(asdict(packages_for(setup)))
    command = [sys.executable, "-S", "-c", BOOTSTRAP.format(module), packages, *roots]
    try:
        return subprocess.Popen(command, env=environment, start_new_session=True, **options)
    except OSError as error:
        raise GraderFault(f"Python could not be started for the student's code: {error}") from error


def _persist(start: Callable[[], T]) -> T:
    for _ in range(STARTS - 1):
        with suppress(InfrastructureError):
            return start()
    return start()


def _tie(process: PipeConnection, ending: ExitStack) -> None:
    """Make the student's process end when ours does.

    This uses the pid that the process reports: on Windows, `Popen.pid` may be only a virtual
    environment's launcher.
    """
    try:
        ending.enter_context(kill_with_parent(process.pid))
    except OSError as error:
        process.close()
        raise InfrastructureError(
            f"The student's process could not be tied to ours: {error}"
        ) from error


class Spawner:
    """Starts a new Python for each process, and confines nothing."""

    module = "serve"
    setup = BARE
    _cache: tempfile.TemporaryDirectory[str] | None = None  # It is removed with the launcher.

    def __init__(self, needs: str = "Linux or macOS") -> None:
        self.unenforced = [NO_CONFINEMENT.format(needs)]
        self.temp = tempfile.gettempdir()

    def with_setup(self, setup: ProcessSetup) -> "Spawner":
        self._cache = self._cache or temporary_folder(self.temp)
        other = copy(self)
        other.setup = setup
        return other

    def connect(self) -> PipeConnection:
        return _persist(self._connect)

    def _connect(self) -> PipeConnection:
        ending = ExitStack()
        scratch = ending.enter_context(temporary_folder(self.temp))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        home = {FONT_CACHE: self._cache.name} if self._cache else {}
        child = _start(self.module, ["gamelabs"], self.setup, home, cwd=scratch, **pipes)

        @ending.callback
        def end() -> None:
            if child.returncode is None:
                kill(child.pid)
            child.wait()

        process = PipeConnection(child.stdin, child.stdout, ending.close, child.poll, self.setup)
        _tie(process, ending)
        return process


class SeatbeltSpawner(Spawner):
    """Starts a new Python for each process, which confines itself or does not start."""

    module = "seatbelt"

    def __init__(self) -> None:
        super().__init__()
        self.unenforced = []


class ForkServer:
    """Has `runtime.fork_server` start each process, and restarts that server if it is killed.

    A new server must enforce all that the last one did, so that a trial of the first still holds.
    """

    def __init__(self, setup: ProcessSetup = BARE) -> None:
        self.setup, self.temp = setup, tempfile.gettempdir()
        self._others: dict[ProcessSetup, ForkServer] = {}
        if os.geteuid() == 0 and _is_private(Path(self.temp, "scratch")):
            self.temp = "/tmp"  # Student code must be able to follow a path into its folder.
        self._gaps: list[str] | None = None
        self._start()

    def with_setup(self, setup: ProcessSetup) -> "ForkServer":
        if setup != self.setup and setup not in self._others:
            self._others[setup] = ForkServer(setup)
        return self._others.get(setup, self)

    def _start(self) -> None:
        self.socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.socket.send(os.fsencode(self.temp))
        with theirs, ExitStack() as stack:
            home, files = {}, []
            if os.geteuid() == 0 and _is_private(Path(sys.base_prefix)):
                # The unprivileged user cannot walk to Python's library, so open the way first.
                files = [os.open(sys.base_prefix, os.O_PATH)]
                stack.callback(os.close, files[0])
                home = {"PYTHONHOME": f"/proc/self/fd/{files[0]}"}
            ours = ["gamelabs", "py_landlock", "pyseccomp"]
            self.server = _start(
                "fork_server", ours, self.setup, home, stdin=theirs, pass_fds=files, cwd="/"
            )
        self._state: Literal["starting", "ready", "gone"] = "starting"

    @property
    def unenforced(self) -> list[str]:
        return _persist(self._greeting)

    def _greeting(self) -> list[str]:
        """Wait for the server to be ready, restarting it if need be. Return what is not enforced.

        This is put off until it is needed, so that the server starts while pytest does.
        """
        if self._state == "gone":
            self._stop()
            self._start()
        if self._state == "starting":
            if not (greeting := self._hear()):
                raise InfrastructureError(
                    "The server that starts processes for students' code has stopped."
                )
            if isinstance(said := json.loads(greeting), str):
                self._state = "gone"
                raise GraderFault(said)
            gaps, self._allows_processes = said
            if self._gaps is not None and _without_causes(gaps) - _without_causes(self._gaps):
                self._state = "gone"
                raise GraderFault(f"No longer enforced on this system: {', '.join(gaps)}.")
            self._gaps, self._state = gaps, "ready"
        return self._gaps or []

    def connect(self) -> PipeConnection:
        return _persist(self._connect)

    def _connect(self) -> PipeConnection:
        self._greeting()
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        with suppress(OSError):  # Then nobody greets us, and `PipeConnection` asks for the status.
            socket.send_fds(self.socket, [b"."], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        ending, scratch = ExitStack(), list[Path]()
        ending.callback(self._end_child, scratch)
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        process = PipeConnection(*pipes, ending.close, self._status, self.setup)
        scratch.append(process.folder.path)
        if self._allows_processes:  # Unlike the child itself, they would not die with the server.
            _tie(process, ending)
        return process

    def _status(self) -> int | None:
        answer = self._ask(b"?")
        status: int | None = json.loads(answer) if answer else -signal.SIGKILL  # With the server.
        return status

    def _end_child(self, scratch: list[Path]) -> None:
        if not self._ask(b"."):
            for folder in scratch:
                with suppress(RecursionError):
                    shutil.rmtree(folder, ignore_errors=True)

    def _ask(self, question: bytes) -> bytes:
        with suppress(OSError):
            self.socket.send(question)
        return self._hear()

    def _hear(self) -> bytes:
        with suppress(OSError):
            if message := self.socket.recv(8192):
                return message
        self._state = "gone"
        return b""

    def close(self) -> None:
        for each in (*self._others.values(), self):
            each._stop()

    def _stop(self) -> None:
        self.socket.close()
        self.server.wait()


def _without_causes(gaps: list[str]) -> set[str]:
    return {gap.partition(" (")[0] for gap in gaps}


def _is_private(folder: Path) -> bool:
    folders = folder.resolve().parents
    hidden = any(not parent.stat().st_mode & stat.S_IXOTH for parent in folders)
    return hidden and Path("/proc/self/fd").is_dir()
