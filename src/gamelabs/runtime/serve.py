"""The main loop of a student's process: one line of JSON in, one line out."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from gamelabs.runtime.dispatcher import Dispatcher
from gamelabs.runtime.exit_status import CRASHED, end_process, own_up_to_signals
from gamelabs.runtime.packages import PackageError, Packages
from gamelabs.wire import messages

USER = "student"


def serve(dispatcher: Dispatcher, requests: int, replies: int) -> NoReturn:
    """Answer on these file descriptors until the grader hangs up."""
    home, speaking = str(Path.cwd()), threading.Lock()
    move_in(home)
    if hasattr(os, "register_at_fork"):  # A fork by student code must not answer too.
        os.register_at_fork(after_in_child=lambda: _silence(requests, replies))
    with open(requests, "rb") as incoming, open(replies, "wb") as outgoing:

        def tell(line: str) -> str:
            with speaking:
                outgoing.write(line.encode() + b"\n")
                outgoing.flush()
                return incoming.readline().decode() or end_process(0)

        def beat() -> None:
            if speaking.acquire(blocking=False):
                outgoing.write(messages.HEARTBEAT.encode())
                outgoing.flush()
                speaking.release()

        def answer_requests() -> None:
            line = messages.write(messages.Hello(os.getpid(), home))
            while True:
                line = dispatcher.handle(messages.read(tell(line)))

        dispatcher.tell, dispatcher.timer.beat = tell, beat
        try:
            dispatcher.timer.supervise(answer_requests)
        finally:
            end_process(CRASHED)


def prepare() -> None:
    """Do the set-up that every student's process needs. A forked process inherits it."""
    _silence(0, 1, 2)
    sys.dont_write_bytecode = True  # No later process could read it.
    own_up_to_signals()
    log_in()
    for name in {"setsid", "setpgid", "setpgrp"} & vars(os).keys():
        setattr(os, name, lambda *_: None)  # What student code starts is ended with its group.


def _silence(*files: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for file in files:
        os.dup2(nothing, file)
    os.close(nothing)


def main(
    library: list[str], packages: Packages, confine: Callable[[], None] = lambda: None
) -> NoReturn:
    """Serve on stdin and stdout, using nothing that Windows lacks.

    If it cannot begin, it says why in place of a greeting.
    """
    sys.path[:] = library
    requests, replies = os.dup(0), os.dup(1)
    prepare()
    try:
        new_dispatcher = packages.install()
        confine()
    except (PackageError, OSError) as error:
        os.write(replies, " ".join(str(error).split()).encode(errors="replace") + b"\n")
        end_process(CRASHED)
    serve(new_dispatcher(), requests, replies)


def log_in() -> None:
    """Make up a user, so that student code can ask for a name or a home and learn nothing."""
    os.environ.update(dict.fromkeys(["USER", "LOGNAME", "USERNAME"], USER))
    os.getlogin = lambda: USER


def move_in(home: str) -> None:
    """Make a folder the user's home, and the place for temporary files."""
    names = ("USERPROFILE", "APPDATA", "TEMP") if os.name == "nt" else ("HOME", "TMPDIR")
    for name in names:
        os.environ[name] = home
    if tempfile := sys.modules.get("tempfile"):  # It remembers the fork server's.
        vars(tempfile)["tempdir"] = home
