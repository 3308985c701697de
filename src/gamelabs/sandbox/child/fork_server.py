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
from gamelabs.sandbox.child.serve import end_process, serve, silence_standard_files


def main(library: list[str]) -> None:
    sys.path[:] = library
    judge = socket.socket(fileno=os.dup(0))
    tempfile.tempdir = os.fsdecode(judge.recv(4096))
    layers = confine.working_layers()
    silence_standard_files()
    protocol.prepare()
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
                serve(*files)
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
