"""Mutation-test the suites with Cosmic Ray: `python benchmarks/mutation.py [LAB...]`.

Each mutant is a solution with one small change to an exercise. It survives if it still gets
full marks. Given code is not graded, so it is not mutated.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cosmic_ray.work_db import use_db
from cosmic_ray.work_item import TestOutcome, WorkerOutcome, WorkResult

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source

course = installed_course()

CONFIG = """
[cosmic-ray]
module-path = "{lab}.py"
timeout = 120.0
excluded-modules = []
test-command = "{python} -m gamelabs check {lab} --json"
distributor.name = "local"
"""


def graded_lines(suite: LabSpec, text: str) -> set[int]:
    """The lines of each exercise, less a function's signature."""
    lines: set[int] = set()
    for exercise in suite.exercises:
        node = Source(text).definitions[exercise.name][-1]
        lines.update(range(getattr(node, "body", [node])[0].lineno, (node.end_lineno or 0) + 1))
    return lines


def mutate(suite: LabSpec, folder: Path) -> None:
    def cosmic_ray(command: str) -> None:
        arguments = [sys.executable, "-m", "cosmic_ray.cli", command, "config.toml", "session.db"]
        subprocess.run(arguments, cwd=folder, check=True)

    solution = Path(shutil.copy(folders.ROOT / "solutions" / f"{suite.name}.py", folder))
    config = CONFIG.format(lab=suite.name, python=Path(sys.executable).as_posix())
    (folder / "config.toml").write_text(config)
    lines = graded_lines(suite, read_work(solution))
    cosmic_ray("init")
    with use_db(folder / "session.db") as session:
        for item in session.pending_work_items:
            if item.mutations[0].start_pos[0] not in lines:
                session.set_result(item.job_id, WorkResult(worker_outcome=WorkerOutcome.SKIPPED))
    cosmic_ray("exec")
    with use_db(folder / "session.db") as session:
        results = [result for _, result in session.completed_work_items if result.test_outcome]
    survivors = [result for result in results if result.test_outcome == TestOutcome.SURVIVED]
    unscored = sum('"score"' not in (result.output or "") for result in results)
    print(f"{suite.name}: {len(results)} mutants, {len(survivors)} survived, {unscored} unscored")
    changes = (line for result in survivors for line in (result.diff or "").splitlines())
    for line in sorted(change[1:].strip() for change in changes if change.startswith("+ ")):
        print(f"    {line}")


if __name__ == "__main__":
    for each in course.labs(sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            mutate(each, Path(scratch))
