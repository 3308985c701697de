"""`gamelabs verify`: the proof that a course's suites grade as they should."""

import multiprocessing
import os
import sys
import textwrap
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from gamelabs.course import course
from gamelabs.course.lab_files import read_work
from gamelabs.course.load import SETTINGS, chosen, in_own_words
from gamelabs.engine import grade_lab
from gamelabs.errors import GraderFault, UsageError
from gamelabs.grading.hidden import with_hidden
from gamelabs.program.source import Source
from gamelabs.publish.drift import drift
from gamelabs.publish.labelled import LabelledProgram, read_programs
from gamelabs.publish.unused_files import orphans, unlisted
from gamelabs.pytest_adapter.assemble import exercises_on_seed, mistakes
from gamelabs.results import LabResult
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.launch import open_launcher
from gamelabs.suite import Suite
from gamelabs.text import printable

SEEDS_TO_COLLECT = 20
BATCH = 8  # Trials for each start of a launcher.

Trial = LabelledProgram | int  # A program, or a seed for the solution.


def verify(names: Sequence[str], seeds: int) -> int:
    with chosen(None if course.is_chosen() else _checkout()):
        problems = [] if names else orphans()
        for notice in unlisted():
            print(printable(notice), file=sys.stderr)
        spawn, workers = multiprocessing.get_context("spawn"), min(os.cpu_count() or 1, 8)
        with ProcessPoolExecutor(workers, spawn, course.use, (course.current(),)) as pool:
            suites, faults = (course.suites(names), {}) if names else course.usable_suites()
            for suite in suites:
                problems += _verify_lab(suite, seeds, pool)
        for problem in problems:
            listed = textwrap.indent(problem, "    ").replace("    ", "  - ", 1)
            print(printable(in_own_words(listed)))
        if faults:
            raise GraderFault("\n".join(map(str, faults.values())))
    return 1 if problems else 0


def _verify_lab(suite: Suite, seeds: int, pool: Executor) -> list[str]:
    programs, solution = read_programs(course.current().home, suite.name), solution_of(suite.name)
    found = _file_problems(suite)
    if solution is None:
        tried = f"only the stub, as there is no solutions/{suite.name}.py"
        if not _is_bundled(suite):
            found.append(f"solutions/{suite.name}.py is missing")
    else:
        found += [] if _is_bundled(suite) else _unproven(suite, programs)
        trials: list[Trial] = [*range(seeds), *programs]
        batches = [trials[start : start + BATCH] for start in range(0, len(trials), BATCH)]
        for batch in pool.map(partial(_try, suite.name, solution), batches):
            found += batch
        wrong = sum("loses" in program.labels for program in programs)
        tried = (
            f"the stub, the solution on {seeds} seed{'s' * (seeds > 1)}, "
            f"{len(programs) - wrong} right and {wrong} wrong programs"
        )
    hidden = f" and {suite.hidden_points:g} hidden" if suite.hidden else ""
    worth = f"{suite.max_score:g} points{hidden}"
    if manual := course.current().settings.of(suite.name).manual_points:
        worth += f", plus {manual:g} from a marker"
    print(f"{suite.name}: {'FAILED' if found else 'ok'} ({worth}; {tried})", flush=True)
    return found


def _is_bundled(suite: Suite) -> bool:
    """Its solution and its labelled programs are in gamelabs' repository, and not in a course."""
    here = course.current()
    return here.file is not None and course.suite_path(suite.name, course.ROOT).is_file()


def solution_of(lab: str) -> str | None:
    path = course.current().home / "solutions" / f"{lab}.py"
    return read_work(path) if path.exists() else None


def _checkout() -> Path:
    for root in (Path.cwd(), *Path.cwd().parents, course.ROOT):
        has_all = (root / "solutions").is_dir() and (root / "tests" / "suites").is_dir()
        if has_all and not (root / SETTINGS).exists():
            return root
    raise UsageError("Run this in a course's folder, or name one with --course.")


def _grade(suite: Suite, text: str, name: str, **options: Any) -> LabResult:
    def grade(part: Suite) -> LabResult:
        return grade_lab(part, text, name, **options)

    return with_hidden(grade(suite), suite, grade)


def stub_problems(suite: Suite, launcher: Launcher) -> list[str]:
    """Whatever makes a stub unfit to hand out."""
    name, solution = f"labs/{suite.name}.py", solution_of(suite.name)
    stub = read_work(course.stub_path(suite.name))
    result = _grade(suite, stub, name, launcher=launcher)
    if result.error:
        return [f"{name}: {result.error}"]
    found = [
        f"{name}: {exercise.name} is no untouched stub worth 0 (it scores {exercise.score:g})"
        for exercise in result.exercises
        if exercise.status != "not_started"
    ]
    found += [f"{name}, {note}" for note in result.notes]
    if solution is not None and (difference := drift(suite, stub, solution)):
        found.append(f"the stub and the solution have drifted apart:\n{difference}")
    return found


def solution_problems(suite: Suite, launcher: Launcher) -> list[str]:
    if (solution := solution_of(suite.name)) is None:
        return []
    name = f"solutions/{suite.name}.py"
    result = _grade(suite, solution, name, launcher=launcher)
    scores = f"{name} scores only {result.score:g} of {result.max_score:g}. Run `gamelabs verify`."
    return [scores] if result.score < result.max_score else []


def require_same_checks_on(seeds: Iterable[int], suite: Suite) -> None:
    """Raise `GraderFault` if a check comes or goes with the seed, which `grade` draws anew."""
    for seed, part in product(seeds, filter(None, (suite, suite.hidden))):
        exercises_on_seed(part, seed)


def _file_problems(suite: Suite) -> list[str]:
    require_same_checks_on(range(SEEDS_TO_COLLECT), suite)
    with open_launcher() as launcher:
        found = stub_problems(suite, launcher) + _repeat_problems(suite, launcher)
    defined = Source(read_work(course.stub_path(suite.name))).definitions
    found += [f"labs/{suite.name}.py lacks the given {n}" for n in suite.given if n not in defined]
    return found + [f"{e.name} has no hints" for e in suite.exercises if e.declared and not e.hints]


def _repeat_problems(suite: Suite, launcher: Launcher) -> list[str]:
    """Grade two files twice. A fresh import does not undo what a test has written to a file."""
    texts = [solution_of(suite.name) or "", read_work(course.stub_path(suite.name))]
    scores = [_grade(suite, text, "lab.py", launcher=launcher).score for text in texts * 2]
    if scores[:2] == scores[2:]:
        return []
    return [f"the suite of {suite.name} scores a file differently once it has been run before"]


def _unproven(suite: Suite, programs: list[LabelledProgram]) -> list[str]:
    shown = {program.labels.get("diagnosis") for program in programs}
    return [
        f"no program in tests/programs/{suite.name} shows the mistake {mistake.name!r}"
        for mistake in mistakes(suite)
        if mistake.name not in shown
    ]


def _try(lab: str, solution: str, trials: list[Trial]) -> list[str]:
    """A program's labels are about the checks that students have, unless it is to lose nothing."""
    (suite,) = course.suites([lab])
    path, home, found = Path("solutions", f"{lab}.py"), course.current().home, []
    with open_launcher() as launcher:
        for trial in trials:
            program, seed = (
                (trial, 0)
                if isinstance(trial, LabelledProgram)
                else (LabelledProgram(path, "", {}), trial)
            )
            grade = grade_lab if "loses" in program.labels else _grade
            text = program.submission(solution)
            result = grade(suite, text, path.name, seed=seed, launcher=launcher)
            name = program.path.relative_to(home) if program is trial else f"{path} on seed {seed}"
            found += [f"{name} {mismatch}" for mismatch in program.mismatches(result, suite)]
    return found
