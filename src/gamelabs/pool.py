"""Worker processes that can be replaced. The standard pools lose every job when one is killed."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from gamelabs.errors import GraderFault, UsageError
from gamelabs.interrupts import ignoring_ctrl_c

Job = TypeVar("Job")
Result = TypeVar("Result")
# What a worker opens once: the function for its jobs, and a greeting for the pool.
Setup = Callable[[], AbstractContextManager[tuple[Callable[[Job], Result], list[str]]]]

BACKLOG = 100  # Finished jobs that may wait in memory behind a slow one.
STARTS = 3  # Tries at starting a worker, which may be killed before it has said a word.
KILLED = "its process was killed."


class Pool(Generic[Job, Result]):
    def __init__(self, setup: Setup[Job, Result]) -> None:
        self._setup = setup
        self._workers: dict[Any, multiprocessing.process.BaseProcess] = {}  # By their pipe.

    def __enter__(self) -> "Pool[Job, Result]":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        for pipe in list(self._workers):
            self._stop(pipe, patience=0 if error else 10)

    def start(self, size: int) -> list[str]:
        """Starts the workers, and returns their greeting."""
        pipes = [self._spawn() for _ in range(size)]
        # A worker and its student's process take turns, which is quicker on one core than on two.
        if hasattr(os, "sched_setaffinity") and len(cores := os.sched_getaffinity(0)) == size:
            for core, worker in zip(cores, self._workers.values(), strict=True):
                with suppress(OSError):
                    os.sched_setaffinity(worker.pid or 0, {core})
        return [self._greeted(pipe)[1] for pipe in pipes][-1]

    def map(self, jobs: Iterable[Job], failed: Callable[[Job, str], Result]) -> Iterator[Result]:
        """The results in order. A job that fails gets one more try, in a new worker."""
        waiting, idle, given = enumerate(jobs), list(self._workers), 0
        busy: dict[Any, tuple[int, Job, bool]] = {}
        done: dict[int, Result] = {}
        while True:
            while given in done:
                yield done.pop(given)
                given += 1
            while idle and len(done) < BACKLOG and (item := next(waiting, None)):
                busy[_send(idle.pop(), item[1])] = (*item, False)
            if not busy:
                return
            for pipe in wait(list(busy), timeout=1):  # Windows takes Ctrl-C only between waits.
                position, job, retried = busy.pop(pipe)
                result, fault = _receive(pipe)
                if fault:
                    pipe = self._replace(pipe)
                if fault and not retried:
                    busy[_send(pipe, job)] = (position, job, True)
                else:
                    done[position] = failed(job, fault) if fault else result
                    idle.append(pipe)

    def _spawn(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(self._setup, theirs))
        with theirs, ignoring_ctrl_c():  # A worker inherits this while it starts.
            worker.start()
            self._workers[ours] = worker
        return ours

    def _greeted(self, pipe: Any, starts: int = STARTS) -> tuple[Any, list[str]]:
        """The pipe and the greeting of this new worker, or of one that takes its place."""
        greeting, fault = _receive(pipe)
        if fault == KILLED and starts > 1:
            self._stop(pipe, patience=0)
            return self._greeted(self._spawn(), starts - 1)
        if isinstance(greeting, UsageError):
            raise greeting
        if fault:
            raise GraderFault(f"A worker could not start: {fault}")
        return pipe, list(greeting)

    def _replace(self, pipe: Any) -> Any:
        self._stop(pipe, patience=10)
        return self._greeted(self._spawn())[0]

    def _stop(self, pipe: Any, patience: float) -> None:
        worker = self._workers.pop(pipe)
        pipe.close()
        worker.join(patience)
        worker.kill()
        worker.join()


def _send(pipe: Any, message: object) -> Any:
    with suppress(OSError):  # A dead peer shows at the next receive.
        pipe.send(message)
    return pipe


def _receive(pipe: Any) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return None, KILLED


def _serve(setup: Setup[Job, Result], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with setup() as (work, greeting):
            gc.freeze()  # What is loaded by now stays, so collections need not go through it.
            gc.set_threshold(20_000)  # About once a job, and not dozens of times.
            pipe.send((greeting, ""))
            while True:
                try:
                    job = pipe.recv()
                except EOFError:
                    return
                pipe.send((work(job), ""))
    except UsageError as error:
        _send(pipe, (error, str(error)))
    except Exception as error:
        _send(pipe, (None, f"{type(error).__name__}: {error}"))


def _end_with_parent() -> None:
    """A worker whose pool was killed would otherwise go on running its student's code."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
