"""The one pool of worker processes, for `check`, `grade` and `verify`.

On Linux a worker is a fork, and so starts with the suites already collected. A worker that is
killed is replaced, and costs no other job. `docs/architecture.md` says why no library does this.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import count
from multiprocessing.connection import wait
from typing import Any, Generic, NoReturn, TypeVar

from gamelabs.errors import GraderFault, UsageError
from gamelabs.interrupts import ignoring_ctrl_c

Job = TypeVar("Job")
Output = TypeVar("Output")
# Takes a worker's number, and gives the function that does its jobs.
OpenWorker = Callable[[int], AbstractContextManager[Callable[[Job], Output]]]

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
MOST_WORKERS = 8  # Unless more are asked for.
BACKLOG = 100  # Finished jobs that may wait in memory behind a slow one.
STARTS = 3  # Tries at starting a worker, which may be killed before it is ready.
STOP_SECONDS = 10  # For a worker to clear up.


class WorkerKilled(GraderFault):
    pass


def usual_size() -> int:
    """Return the number of workers to use: one for each core, up to `MOST_WORKERS`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def _raise(job: object, error: Exception) -> NoReturn:
    raise error


class Pool(Generic[Job, Output]):
    """Use it in a `with` statement, which raises whatever stops a worker from starting."""

    def __init__(self, open_worker: OpenWorker[Job, Output], size: int) -> None:
        self._open_worker, self._size = open_worker, size
        self._numbers = count()
        self._workers: dict[Any, multiprocessing.process.BaseProcess] = {}  # By their pipe.

    def __enter__(self) -> "Pool[Job, Output]":
        gc.freeze()  # A collection writes to every object, and forks would then not share them.
        try:
            pipes = [self._start() for _ in range(self._size)]
            self._pin_to_cores()
            for pipe in pipes:
                self._when_ready(pipe)
        except BaseException as error:
            self.__exit__(error)
            raise
        return self

    def __exit__(self, error: object, *_: object) -> None:
        for pipe in self._workers:
            _send(pipe, None)
        for pipe in [*self._workers]:
            self._stop(pipe, 0 if error else STOP_SECONDS)
        gc.unfreeze()

    def map(
        self, jobs: Iterable[Job], failed: Callable[[Job, Exception], Output] = _raise
    ) -> Iterator[Output]:
        """Yield the outputs in order. A job that fails gets one more try, in a new worker."""
        waiting, idle, given = enumerate(jobs), [*self._workers], 0
        busy: dict[Any, tuple[int, Job, bool]] = {}
        done: dict[int, Output] = {}
        while True:
            while idle and len(done) < BACKLOG and (item := next(waiting, None)):
                _send(pipe := idle.pop(), [item[1]])
                busy[pipe] = (*item, False)
            if given in done:
                yield done.pop(given)
                given += 1
                continue
            if not busy:
                return
            for pipe in wait([*busy], timeout=1):  # Windows takes Ctrl-C only between waits.
                position, job, is_second_try = busy.pop(pipe)
                output, error = _receive(pipe)
                if error:
                    self._stop(pipe, STOP_SECONDS)
                    pipe = self._when_ready(self._start())
                if error and not is_second_try:
                    _send(pipe, [job])
                    busy[pipe] = (position, job, True)
                else:
                    done[position] = failed(job, error) if error else output
                    idle.append(pipe)

    def _start(self) -> Any:
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(
            target=_serve, args=(self._open_worker, next(self._numbers), theirs)
        )
        with theirs, ignoring_ctrl_c():  # A worker inherits this while it starts.
            worker.start()
            self._workers[ours] = worker
        return ours

    def _pin_to_cores(self) -> None:
        """Keep each worker on one core, where it and its student's process take turns quicker."""
        if hasattr(os, "sched_setaffinity") and len(cores := os.sched_getaffinity(0)) == self._size:
            for core, worker in zip(cores, self._workers.values(), strict=True):
                with suppress(OSError):
                    os.sched_setaffinity(worker.pid or 0, {core})

    def _when_ready(self, pipe: Any, starts: int = STARTS) -> Any:
        """Wait for a new worker, and return its pipe, or that of the one which takes its place."""
        _, error = _receive(pipe)
        if isinstance(error, WorkerKilled) and starts > 1:
            self._stop(pipe, 0)
            return self._when_ready(self._start(), starts - 1)
        if isinstance(error, UsageError):
            raise error
        if error:
            raise GraderFault(f"A worker could not start: {error}")
        return pipe

    def _stop(self, pipe: Any, seconds: float) -> None:
        worker = self._workers.pop(pipe)
        pipe.close()
        worker.join(seconds)
        worker.kill()
        worker.join()


def _send(pipe: Any, message: object) -> None:
    with suppress(OSError):  # A dead peer shows at the next receive.
        pipe.send(message)


def _receive(pipe: Any) -> Any:
    """Return a worker's output and None, or else None and its error."""
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return None, WorkerKilled("its process was killed.")


def _serve(open_worker: OpenWorker[Job, Output], number: int, pipe: Any) -> None:
    """Do the jobs that come, each in a list of its own, until None comes or one fails."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with open_worker(number) as work:
            gc.freeze()  # What is loaded by now stays, so collections need not go through it.
            gc.set_threshold(20_000)  # Seldom within a job, and not dozens of times.
            pipe.send((None, None))
            while message := pipe.recv():
                pipe.send((work(*message), None))
                gc.collect()  # Python would let the garbage of dozens of jobs pile up.
    except (GraderFault, UsageError) as error:
        _send(pipe, (None, error))
    except Exception as error:  # It may be one that cannot be pickled.
        _send(pipe, (None, GraderFault(f"{type(error).__name__}: {error}")))


def _end_with_parent() -> None:
    """End this worker once its pool is gone, so that no student's code goes on running."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
