"""The main loop of a student's process: one line of JSON in, one line out."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from gamelabs.sandbox import protocol
from gamelabs.sandbox.child.host import Host

end_process = os._exit  # Student code gets a different `os._exit`.


def serve(host: Host, requests: int, replies: int) -> NoReturn:
    """Answer on these file descriptors until the judge hangs up."""
    with open(requests, "rb") as incoming, open(replies, "wb") as outgoing:

        def tell(line: str) -> str:
            outgoing.write(line.encode() + b"\n")
            outgoing.flush()
            return incoming.readline().decode() or end_process(0)

        def answer_requests() -> None:
            line = protocol.write(protocol.Hello(os.getpid(), str(Path.cwd())))
            while True:
                line = host.handle(protocol.read(tell(line)))

        host.tell = tell
        try:
            host.alarm.supervise(answer_requests)
        finally:
            end_process(1)


def silence_standard_files() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nothing, standard)
    os.close(nothing)


def main(library: list[str]) -> NoReturn:
    """Serve on stdin and stdout, using nothing that Windows lacks."""
    sys.path[:] = library
    requests, replies = os.dup(0), os.dup(1)
    silence_standard_files()
    serve(Host(str), requests, replies)
