"""Forks a confined process for each lab file, on Linux.

This server never sees a submission or the grader's environment, so its children inherit neither.
For each child, the grader sends two pipes, any number of "?" to hear how the child has ended, and
"." to have it removed.
"""

import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from os import setsid  # Student code gets one that does nothing.

from gamelabs.runtime import confine, file_calls
from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.exit_status import CRASHED, end_process
from gamelabs.runtime.packages import FONT_CACHE, PackageError, Packages
from gamelabs.runtime.serve import prepare, serve
from gamelabs.wire import messages
from gamelabs.wire.messages import Answer, CallContext, CallRequest, Load, Request

REHEARSAL = (
    "import random\ndef f(x):\n    if x: raise ValueError(x)\n    return random.randint(1, 2)"
)


def _rehearse() -> None:
    """Serve some sample requests, so that no child repeats what Python sets up on first use."""
    dispatcher = Dispatcher(lambda question: messages.write(Answer()))
    requests: list[Request] = [
        Load(REHEARSAL, "rehearsal.py", dispatcher.codec.encode({}), ["f"], announce=True),
        CallRequest("invoke", None, "f", [[""]], count=10, context=CallContext(), seed="seed"),
        *(CallRequest("invoke", None, "f", [[x]], is_live=True) for x in ("", "x")),
    ]
    for request in requests * 10:
        dispatcher.handle(messages.read(messages.write(request)))
    messages.read(messages.write(Answer()))


def _import(packages: Packages) -> tuple[Dispatcher, confine.Held]:
    """Import the packages. Return a dispatcher, and the memory that they have taken."""
    if not packages.modules:
        return Dispatcher(str), confine.Held(0, 0)
    before = confine.held_memory()
    with tempfile.TemporaryDirectory() as cache:
        os.environ[FONT_CACHE] = cache
        dispatcher = packages.install()()
    after = confine.held_memory()
    return dispatcher, confine.Held(after.mapped - before.mapped, after.data - before.data)


def main(library: list[str], packages: Packages) -> None:
    sys.path[:] = library
    grader = socket.socket(fileno=os.dup(0))
    tempfile.tempdir = os.fsdecode(grader.recv(4096))
    layers, gaps = confine.try_layers(packages.files)
    prepare()
    file_calls.install()
    _rehearse()
    try:
        dispatcher, held = _import(packages)
    except PackageError as error:
        grader.send(json.dumps(str(error)).encode())
        return
    gc.freeze()  # A child's collections would otherwise copy every page.
    grader.send(json.dumps([gaps, confine.allow_processes(layers)]).encode())
    server = os.getpid()
    while True:
        _, files, _, _ = socket.recv_fds(grader, 1, 2)
        if not files:
            return
        scratch = tempfile.mkdtemp(prefix="gamelabs-")
        child = os.fork()
        if child == 0:
            try:
                grader.close()
                setsid()
                os.chdir(scratch)
                confine.apply(layers, server, held)
                serve(dispatcher, *files)
            finally:
                end_process(CRASHED)
        try:
            for file in files:
                os.close(file)
            while grader.recv(1) == b"?":  # Or else the grader is done with this child, or is gone.
                grader.send(json.dumps(_status(child)).encode())
        finally:
            for kill in (os.killpg, os.kill):
                with suppress(ProcessLookupError):
                    kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            _remove(scratch)
        grader.send(b".")


def _status(child: int) -> int | None:
    """Return the child's status as `Popen.poll` does, but unreaped, so its pid is not reused."""
    if ended := os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        return ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
    return None


def _remove(scratch: str) -> None:
    try:
        shutil.rmtree(scratch)
    except (OSError, RecursionError):  # Such as folders that an endless loop has nested.
        subprocess.run(["/bin/rm", "-rf", scratch])
