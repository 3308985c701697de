"""The Python side of the workbench. It runs in Pyodide, where `worker.js` calls `answer`."""

import gc
import json
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from types import ModuleType
from typing import Any, TypeVar

from gamelabs import course
from gamelabs.commands import play
from gamelabs.course.saved import Unreadable, read_program
from gamelabs.diagnose.wording import parts
from gamelabs.errors import UsageError
from gamelabs.judge.engine import grade_lab
from gamelabs.records import next_step
from gamelabs.sandbox.child.alarm import Alarm, Stop
from gamelabs.sandbox.child.console import Screen, Surroundings
from gamelabs.sandbox.child.library import Chance
from gamelabs.sandbox.connection import Answerer
from gamelabs.sandbox.in_process import InProcess, LocalConnection
from gamelabs.sandbox.protocol import Message, Request
from gamelabs.text import printable

Report = Callable[[str], None]
T = TypeVar("T")

GAME_BYTES = 200_000
FLOOD = "Your game printed too much, so it was stopped. Look for a loop that never ends."


def answer(name: str, request: str, report: Report) -> str:
    """Do a job for the page. `report` tells the page how it is going."""
    jobs: dict[str, Callable[..., Any]] = {
        "check": check,
        "play": replay,
        "evaluate": evaluate,
        "decode": read_upload,
    }
    gc.collect()  # What earlier jobs left behind must not count against this one.
    try:
        with library_repaired():
            return json.dumps({"result": jobs[name](report, **json.loads(request))})
    except Exception:
        return json.dumps({"failed": traceback.format_exc()})


def read_upload(report: Report, name: str, data: list[int]) -> str | None:
    """The program in a file or a notebook, or None if it is neither."""
    try:
        return read_program(name, bytes(data))
    except Unreadable:
        return None


def check(report: Report, lab: str, source: str, fatal: list[str]) -> dict[str, Any]:
    [suite] = course.suites([lab])
    launcher = Heartbeat(report)
    result = grade_lab(suite, source, f"{lab}.py", launcher=launcher, progress=report, fatal=fatal)
    record, step = asdict(result), next_step([result])
    told = [*result.errors, *result.exercises]
    for shown, why in zip(record["errors"] + record["exercises"], told, strict=True):
        shown["parts"] = [*map(asdict, parts(why))]
    return record | {"next": step[1].name if step and not result.errors else None}


def replay(report: Report, lab: str, source: str, seed: int, entries: list[str]) -> dict[str, Any]:
    """Play from the start, until the game ends or wants more than `entries`."""
    [suite] = course.suites([lab])
    terminal = Terminal(report, entries)
    with terminal.attached(seed):
        play.play(suite, source, f"{lab}.py")
    return {"waiting": terminal.alarm.reason == "input", "problem": terminal.problem}


def evaluate(report: Report, lab: str, source: str, expressions: list[str]) -> dict[str, Any]:
    """The text of each expression, worked out among the student's definitions."""
    [suite] = course.suites([lab])
    terminal = Terminal(report, [])
    with terminal.attached():
        namespace = play.load(suite, source, f"{lab}.py")
        return {"values": [printable(str(eval(each, namespace))) for each in expressions]}
    return {"problem": terminal.problem or "Your code stopped before it gave an answer."}


class Heartbeat(InProcess):
    """Reports "" now and then during a check, so that a slow one is not taken for a hung one."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
        self.due = 0.0

    def connect(self) -> LocalConnection:
        connection = super().connect()
        exchange = connection.exchange

        def beating(request: Request, answer: Answerer) -> Message:
            return self.beat(exchange(request, lambda question: self.beat(answer(question))))

        connection.exchange = beating  # type: ignore[method-assign]
        return connection

    def beat(self, reply: T) -> T:
        if time.monotonic() > self.due:
            self.due = time.monotonic() + 1
            self.report("")
        return reply


class Terminal(Screen):
    """A screen that passes its text on to the page, and a keyboard that types `entries`."""

    def __init__(self, report: Report, entries: list[str]) -> None:
        super().__init__(Alarm())
        self.report = report
        self.entries = iter(entries)
        self.room = GAME_BYTES
        self.problem = ""

    def write(self, data: Any, error: bool = False) -> int:
        self.room -= len(data)
        if self.alarm.reason or self.room < 0:
            self.alarm.stop("output")
        self.report(bytes(data).decode(errors="replace"))
        return len(data)

    def read_line(self) -> str:
        entry = next(self.entries, None)
        if entry is None:
            self.alarm.stop("input")
        self.write(f"{entry}\n".encode(errors="replace"))
        return entry

    @contextmanager
    def attached(self, seed: int = 0) -> Iterator[None]:
        """Run student code on this terminal. What goes wrong in it ends up in `problem`."""
        (chance := Chance()).start(str(seed))  # So that replays agree.
        around = Surroundings(self, self.read_line, lambda *_, **__: None, chance.changes)
        try:
            with suppress(Stop), around:
                yield
        except UsageError as error:
            self.problem = re.sub(r"`gamelabs check \w+`", "The Check button", str(error))
        if self.alarm.reason:
            self.problem = FLOOD if self.alarm.reason == "output" else ""


@contextmanager
def library_repaired() -> Iterator[None]:
    """Put back the functions of every module, so that `random.choice = 3` spoils only one job."""
    modules = [vars(module) for module in sys.modules.values() if isinstance(module, ModuleType)]
    saved = [{name: each for name, each in names.items() if callable(each)} for names in modules]
    try:
        yield
    finally:
        for names, functions in zip(modules, saved, strict=True):
            names.update(functions)
