"""Getting a result for each student's work: a stored one if it is still valid, or a new one."""

import pickle
import zlib
from collections.abc import Generator, Mapping
from functools import partial

from gamelabs.classroom.checking.worker import Files, failed_result, open_worker
from gamelabs.classroom.keys import files_key, grader_key
from gamelabs.classroom.plan import GradingPlan
from gamelabs.classroom.roster.students import Student
from gamelabs.classroom.schema import Result
from gamelabs.course.course import Course
from gamelabs.pool import Pool, usual_size


class Checking:
    def __init__(self, plan: GradingPlan) -> None:
        self.results: dict[Student, Result] = {}
        self.reused: set[Student] = set()
        self.waiting: dict[str, list[Student]] = {}  # By the key of their files.
        self._plan, self._grader = plan, grader_key(plan.run)
        stored = {(r.files_key, r.grader_key): r for r in plan.store.results if not r.fault}
        for student, work in plan.work.items():
            key = files_key(plan.run.labs, work.findings.files)
            if work.findings.fault:
                self.results[student] = failed_result(plan.run, work.findings.fault)
            elif result := self._stored_result(student, key, stored):
                self.results[student] = result
                self.reused.add(student)
            else:
                self.waiting.setdefault(key, []).append(student)

    def _stored_result(
        self, student: Student, key: str, stored: Mapping[tuple[str, str], Result]
    ) -> Result | None:
        plan = self._plan
        last = plan.last_grades.get(student)
        result = stored.get((key, last.grader_key)) if last else None
        if result and self._keeps_earlier(student) and _has_todays_points(plan.run.course, result):
            return result
        return None if plan.options.fresh else stored.get((key, self._grader))

    def _keeps_earlier(self, student: Student) -> bool:
        """Whether the student keeps a stored result, though the suites or seed may have changed.

        An update leaves alone those who are not in it. Code that was read back from a page of
        release 0.1 may not be exactly what was handed in.
        """
        if student in self._plan.given_now:
            return False
        return self._plan.options.update or all(each.is_from_page for each in student.submissions)

    def run(self) -> Generator[None, None, None]:
        """Run the checks on the work that is waiting, and yield once for each piece of it."""
        run, options = self._plan.run, self._plan.options
        jobs: list[Files] = [self._plan.work[s[0]].findings.files for s in self.waiting.values()]
        size = min(len(jobs), options.jobs or usual_size())
        packed = []  # Results stay compressed for as long as the workers need memory too.
        with Pool(partial(open_worker, run, unconfined=options.unconfined), size) as pool:
            for result in pool.map(jobs, lambda _, error: failed_result(run, str(error))):
                packed.append(zlib.compress(pickle.dumps(result), level=1))
                yield
        for (key, students), data in zip(self.waiting.items(), packed, strict=True):
            result = pickle.loads(zlib.decompress(data))
            result.files_key, result.grader_key = key, self._grader
            self.results.update(dict.fromkeys(students, result))


def _has_todays_points(course: Course, result: Result) -> bool:
    specs = course.labs([lab.name for lab in result.labs])
    today = [(s.name, name, each.points) for s in specs for name, each in s.all_exercises.items()]
    stored = [
        (lab.name, each.name, each.max_score) for lab in result.labs for each in lab.exercises
    ]
    return {each for each in today if each[2]} == {each for each in stored if each[2]}
