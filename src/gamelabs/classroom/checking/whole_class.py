"""Grading all the work that has no result yet, and then giving every student in order."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import IO

from gamelabs import course
from gamelabs.classroom.checking.assembly import as_decided, handed_in, newly_graded, out_of_reach
from gamelabs.classroom.checking.pool import Pool
from gamelabs.classroom.checking.worker import Files, grader_key, open_marker, unmarked, work_key
from gamelabs.classroom.roll.members import Earlier, Member
from gamelabs.classroom.rows import Run
from gamelabs.classroom.shelf import Shelved, shelve
from gamelabs.classroom.state import Graded, Student

MOST_WORKERS = 8  # Unless more are asked for.


class Marking:
    def __init__(
        self, run: Run, members: Sequence[Member], earlier: Sequence[Earlier], shelf: IO[bytes]
    ) -> None:
        """The results in `earlier` are used again for the same files."""
        self._run, self._members, self._shelf = run, members, shelf
        self._earlier = {student.key: student for student in earlier if student.key}
        self._keys: dict[Member, str] = {}
        self._graded: dict[str, Shelved[Graded]] = {}
        self.waiting: dict[str, Shelved[Files]] = {}  # By key.
        grader = grader_key(run)
        for member in members:
            if member.counted:
                findings, _ = handed_in(member, member.counted)
                key = work_key(grader, findings.files)
                if why := out_of_reach(findings, run.labs):
                    self._graded[key := why + key] = shelve(shelf, unmarked(run, why))
                elif key not in self._earlier and key not in self.waiting:
                    self.waiting[key] = shelve(shelf, findings.files)
                self._keys[member] = key

    @property
    def unchanged(self) -> int:
        """How many students have work that was graded before."""
        return sum(key in self._earlier for key in self._keys.values())

    def grade(
        self, workers: int | None, started: Callable[[list[str]], None], *, unconfined: bool
    ) -> Generator[None, None, None]:
        """Yields once for each piece of work. `started` is told what is not enforced here."""
        if not self.waiting:
            return
        setup = partial(open_marker, self._run, course.stub_texts, course.current(), unconfined)
        with Pool(setup) as pool:
            started(pool.start(min(len(self.waiting), workers or min(_cores(), MOST_WORKERS))))
            jobs: Iterable[Files] = (files.get() for files in self.waiting.values())
            results = pool.map(jobs, lambda _, fault: unmarked(self._run, fault))
            for key, graded in zip(self.waiting, results, strict=True):
                self._graded[key] = shelve(self._shelf, graded)
                yield

    def students(self) -> Iterator[tuple[Member, Student]]:
        for member in self._members:
            if member.counted:
                key = self._keys[member]
                fresh = self._graded.get(key)
                graded = fresh.get() if fresh else self._earlier[key].student.get().graded
                student = newly_graded(member, member.counted, graded)
                student.key = "" if graded.fault else key
                yield member, student
            elif member.base:
                yield member, as_decided(member, member.base.student.get())


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
