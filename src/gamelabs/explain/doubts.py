"""Why a person should look at a score: on another machine, it might have been higher."""

from collections.abc import Iterable, Iterator

from gamelabs.explain.rules.missing import OTHER_PYTHON
from gamelabs.program.loops import is_in_endless_loop
from gamelabs.remote.module import RemoteModule
from gamelabs.results import ExerciseResult
from gamelabs.wire.messages import RunError


def of_exercise(
    stage: RemoteModule, result: ExerciseResult, problems: Iterable[RunError]
) -> Iterator[str]:
    """`problems` are those that its failed checks ended in."""
    failed = [check for check in result.checks if not check.passed]
    abandoned = stage.submission.abandoned
    problems = [*problems, *(abandoned[c.line] for c in failed if c.line in abandoned)]
    if any(_may_be_slow(stage, problem) for problem in problems):
        yield f"{result.name} lost points to a time limit, and may be slow rather than endless."
    for check in failed:
        if check.diagnosis == OTHER_PYTHON.name:
            yield f"{result.name} lost points because {check.message.splitlines()[-1]}"


def _may_be_slow(stage: RemoteModule, problem: RunError) -> bool:
    lines = (line for line, _ in problem.frames)
    return problem.kind in ("time", "slow", "idle") and not is_in_endless_loop(stage.source, lines)
