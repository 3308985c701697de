"""Forks a confined process for each lab file, on Linux.

This server never sees a submission or the grader's environment, so its children inherit neither.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress

from gamelabs.sandbox import protocol
from gamelabs.sandbox.child import confine
from gamelabs.sandbox.child.host import Host
from gamelabs.sandbox.child.serve import end_process, serve, silence_standard_files
from gamelabs.sandbox.protocol import Answer, Batch, Load, Operation, Request, Scene

REHEARSAL = (
    "import random\ndef f(x):\n    if x: raise ValueError(x)\n    return random.randint(1, 2)"
)


def _rehearse() -> None:
    """Python sets much up on first use. What is done here, no child has to do for itself."""
    host = Host(lambda question: protocol.write(Answer()))
    scene = Scene(0, {}, [], "", False)
    requests: list[Request] = [
        Load(REHEARSAL, "rehearsal.py", host.codec.encode({}), ["f"], [], [], True),
        Batch("call", "f", [[""]], {}, None, 10, [], [], scene, "seed", None),
        *(Operation("invoke", [None, "f", x], {}, scene, "", None) for x in ("", "x")),
    ]
    for request in requests * 10:
        host.handle(protocol.read(protocol.write(request)))
    protocol.read(protocol.write(Answer()))


def main(library: list[str]) -> None:
    sys.path[:] = library
    judge = socket.socket(fileno=os.dup(0))
    tempfile.tempdir = os.fsdecode(judge.recv(4096))
    layers = confine.working_layers()
    silence_standard_files()
    _rehearse()
    host = Host(str)
    gc.freeze()  # A child's collections would otherwise copy every page.
    judge.send(json.dumps(confine.unenforced(layers)).encode())
    while True:
        _, files, _, _ = socket.recv_fds(judge, 1, 2)
        if not files:
            return
        scratch = tempfile.mkdtemp(prefix="gamelabs-")
        child = os.fork()
        if child == 0:
            try:
                judge.close()
                os.setsid()
                os.chdir(scratch)
                confine.apply(layers)
                serve(host, *files)
            finally:
                end_process(1)
        try:
            for file in files:
                os.close(file)
            judge.recv(1)  # The judge is done with this child, or is gone.
        finally:
            for kill in (os.killpg, os.kill):
                with suppress(ProcessLookupError):
                    kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            shutil.rmtree(scratch, ignore_errors=True)
        judge.send(b".")
